"""Guess the answer: the class's guesses at a hidden result, against the truth."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from bayeslab.core import guessing, styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.controls import Choice
from bayeslab.core.display import as_shown, scene_of
from bayeslab.core.formats import capital
from bayeslab.core.groups import flatten
from bayeslab.core.guesses import Guessable
from bayeslab.core.page import HIDE, Page
from bayeslab.core.rounding import tidy
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.errors import InputError
from bayeslab.rooms.activity import UNREADABLE, Activity, Answers, cell
from bayeslab.rooms.question import Answer, Question

_COLUMNS = 50
# A taller pile of dots is drawn as bars.
_MOST_PILED = 12


def _guessable(page: Page, settings: Settings) -> Guessable | None:
    view = page.open_tab(settings).view
    return scene_of(view, settings).guessable if view else None


@lru_cache(maxsize=256)
def _asked(question: Question) -> Guessable:
    if asked := _guessable(question.page, question.settings):
        return asked
    raise InputError("This round no longer has a number to guess. Start another.")


def _givens(page: Page, settings: Settings, shown: Sequence[Fact]) -> list[Fact]:
    """The facts of a hidden view, and what else its controls would have told, each once."""
    model, facts = page.model(settings), [fact for fact in shown if fact.value]
    panel = page.open_tab(settings)
    own_problem = panel.standalone or panel.table or not panel.uses_data
    borrowed = () if own_problem else page.main.controls
    controls = flatten([*page.beside(panel), *borrowed], settings)
    controls = [c for c in controls if c is not page.model_menu and settings[c] is not False]
    if model:
        data = model.data
        if any(fact.style == styles.DATA for fact in facts):
            controls = [c for c in controls if c not in flatten(data.summary)]
            if data.names and data.kind != "category":
                arms = map(model.words(settings).evidence, data.observations(settings))
                others = [fact for fact in facts if fact.style != styles.DATA]
                facts = [*map(Fact, settings[data.names], arms), *others]
        if any(c.stored in model.prior_form.controls for c in controls):
            facts = [fact for fact in facts if fact.style != styles.PRIOR]
    labels, values = {fact.label for fact in facts}, {fact.value for fact in facts}
    for control in controls:
        fact = Fact(settings.say(control.title(settings)), control.rounded(settings[control]))
        repeats = fact.label in labels or (isinstance(control, Choice) and fact.value in values)
        if fact.value and not repeats:
            facts.append(fact)
    return facts


@lru_cache(maxsize=128)
def _setting(question: Question) -> Scene:
    """The view with its result hidden and nothing to drag, and the values of its controls."""
    page, settings = question.page, question.settings.changed({HIDE: True})
    panel = page.open_tab(settings)
    view = panel.view
    assert view
    unasked = replace(panel, view=lambda s: replace(view(s), guessable=None))
    hidden = as_shown(page, unasked, settings)(settings)
    charts = [replace(c, handles=[], pad=None, pick=None) for c in hidden.charts if c.traces]
    return replace(hidden, facts=_givens(page, settings, hidden.facts), charts=charts)


def _middle(answers: Answers) -> float:
    return tidy(float(np.median(answers)))


def _chart(asked: Guessable, answers: Answers, about: str) -> Chart:
    guesses = np.ravel(answers)
    width = max((asked.high - asked.low) / _COLUMNS, asked.step)
    width = asked.step * round(width / asked.step)
    columns = np.floor((guesses - asked.low) / width + 0.5 + 1e-9).astype(int)
    counts = np.bincount(columns)
    ends = min(asked.low, asked.truth), max(asked.high, asked.truth)
    x = Axis(capital(asked.label), *ends, asked.unit).padded(0.03)
    y = Axis("Guesses", 0, 1.3 * max(counts.max(), 4), kind="whole")
    chart, style = Chart("", about, x, y), replace(styles.GUESS, symbol="circle")
    if counts.max() <= _MOST_PILED:
        levels = np.concatenate([np.arange(count) + 1 for count in counts])
        chart.dots("Guesses", guesses, levels, style, 13, 0.85)
    else:
        chart.bars(
            "Guesses", asked.low + width * np.arange(len(counts)), counts, style, 0.9 * width
        )
    chart.upright("The answer", asked.truth, styles.ANSWER)
    chart.upright("Middle guess", _middle(answers), styles.GUIDE, 0.8 * y.high)
    return chart


class Guess(Activity):
    key, title = "guess", "Guess the answer"
    in_a_link = "shows the answer, with the class's middle guess beside it"

    def suits(self, page: Page, settings: Settings) -> bool:
        # A round is asked of a link, which holds no uploaded rows.
        linked = self.ask(page, settings).settings
        same_view = page.open_tab(linked) is page.open_tab(settings)
        return same_view and _guessable(page, linked) is not None

    def prompt(self, question: Question) -> str:
        return f"Guess {_asked(question).label}."

    def setting(self, question: Question) -> Scene:
        return _setting(question)

    def form(self, question: Question, phone: str) -> dict[str, Any]:
        asked = _asked(question)
        unit = asked.unit
        scale, sign = {"percent": (100, "%"), "ppm": (1e6, "ppm")}.get(unit.style, (1, ""))
        return {
            "low": tidy(asked.low * scale),
            "high": tidy(asked.high * scale),
            "step": tidy(asked.step * scale),
            "scale": scale,
            "unit": sign or f"{unit.currency}{unit.suffix}".strip(),
            "ends": [unit.given(asked.low), unit.given(asked.high)],
        }

    def checked(self, question: Question, phone: str, numbers: Answer) -> Answer:
        if len(numbers) != 1:
            raise InputError(UNREADABLE)
        asked, guess = _asked(question), tidy(numbers[0])
        return (asked.checked(guess, asked.to_box(guess)),)

    def result(self, question: Question, answers: Answers) -> Scene:
        asked, middle = _asked(question), _middle(answers)
        answer = (
            f"{capital(asked.label)} is {strong(asked.unit.show(asked.truth))}. The class's middle"
            f" guess was {strong(asked.unit.given(middle))}, {asked.miss(middle)}."
        )
        guesses = np.ravel(answers)
        nearest = guesses[np.abs(guesses - asked.truth).argmin()]
        facts = [
            Fact("Guesses", f"{len(answers):,}"),
            Fact("Too low", f"{(guesses < asked.truth).sum():,}"),
            Fact("Too high", f"{(guesses > asked.truth).sum():,}"),
            Fact("The closest", asked.unit.given(nearest)),
        ]
        return Scene(answer, facts, [_chart(asked, answers, answer)])

    def own_result(self, question: Question, answers: Answers, own: Answer) -> Scene:
        asked, (guess,) = _asked(question), own
        closer = sum(abs(other - asked.truth) < abs(guess - asked.truth) for (other,) in answers)
        facts = [
            Fact("Your guess", f"{asked.unit.given(guess)}, {asked.miss(guess)}"),
            Fact("Closer than yours", f"{closer:,} of {len(answers):,}" if closer else "None"),
        ]
        return Scene(f"{capital(asked.label)} is {strong(asked.unit.show(asked.truth))}.", facts)

    def rows(self, question: Question, answers: Answers) -> list[list[str]]:
        truth = _asked(question).truth
        return [
            ["guess", "answer", "too high by"],
            *([cell(guess), cell(truth), cell(guess - truth)] for (guess,) in answers),
        ]

    def kept(self, question: Question, answers: Answers) -> tuple[Page, Settings]:
        page, settings = question.page, question.settings
        return page, settings.changed(guessing.guessed(page, settings, _middle(answers)))
