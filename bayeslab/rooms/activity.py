"""What every activity of a room answers, and the pieces that they share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.model import Model
from bayeslab.core.page import Page
from bayeslab.core.scene import Scene
from bayeslab.core.settings import Control, Settings
from bayeslab.errors import InputError
from bayeslab.inference.observations import Trials
from bayeslab.rooms.question import Answer, Question

Answers = tuple[Answer, ...]
UNREADABLE = "That answer does not fit the question. Reload the page, and answer again."


class Activity(ABC):
    """The methods that take `answers` are called only after Reveal, with at least one."""

    key: str
    title: str
    # What `kept` shows, as the end of "This link …".
    in_a_link: str

    @abstractmethod
    def suits(self, page: Page, settings: Settings) -> bool: ...

    def ask(self, page: Page, settings: Settings) -> Question:
        return Question.about(self.key, page, settings)

    def afresh(self, question: Question) -> Question:
        """The same question, for a class that may have seen its result."""
        return question

    def controls(self, page: Page, settings: Settings) -> Sequence[Control[Any]] | None:
        """The page's controls that the result follows, or None if it ignores the page."""
        return None

    @abstractmethod
    def prompt(self, question: Question) -> str: ...

    def setting(self, question: Question) -> Scene:
        """What the class needs to see in order to answer. Its `answer` is not used."""
        return Scene("")

    @abstractmethod
    def form(self, question: Question, phone: str) -> dict[str, Any]:
        """For this activity's controls in web/scripts/answers.js. It must not hold the result."""

    @abstractmethod
    def checked(self, question: Question, phone: str, numbers: Answer) -> Answer:
        """What to store for the finite numbers that a phone sent, or an InputError."""

    @abstractmethod
    def result(self, question: Question, answers: Answers) -> Scene:
        """For the projector."""

    @abstractmethod
    def own_result(self, question: Question, answers: Answers, own: Answer) -> Scene:
        """For the phone that gave this one of the answers."""

    @abstractmethod
    def rows(self, question: Question, answers: Answers) -> list[list[str]]:
        """A header, and a row for each answer."""

    @abstractmethod
    def kept(self, question: Question, answers: Answers) -> tuple[Page, Settings]:
        """An ordinary page that shows the class's result, with no room behind it."""


def one_rate(page: Page, settings: Settings) -> Model | None:
    """The page's model, if the open view estimates a single rate from the page's data."""
    model, panel = page.model(settings), page.open_tab(settings)
    if not (model and panel.live and panel.uses_data and model.data.purpose == "estimate"):
        return None
    try:
        seen = model.data.observations(settings)
    except InputError:
        return None
    return model if [type(each) for each in seen] == [Trials] else None


def cell(number: float) -> str:
    return f"{number:.10g}"


def attendance(answered: int, phones: int) -> Chart:
    """A dot for each phone, which fills in when it has answered."""
    places = next(size for size in (32, 72, 200, 512, 1058) if size >= min(phones, 1058))
    rows = round((places / 2) ** 0.5)
    across, down = Axis("", -1, 2 * rows, kind="bare"), Axis("", -rows, 1, kind="bare")
    chart = Chart("", f"{answered:,} of {phones:,} phones have answered.", across, down)
    row, column = np.divmod(np.arange(phones), 2 * rows)
    size = min(150 / rows, 26)
    chart.dots("", column[answered:], -row[answered:], styles.DATA, size, 0.25)
    chart.dots("", column[:answered], -row[:answered], styles.POSTERIOR, size)
    if not phones:
        chart.label("Scan the code, or open the address and type it", rows - 0.5, -1, styles.DATA)
    return chart
