"""What a view returns. Screen, drag frames, report and download all show this and nothing else."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bayeslab.core.charts import Chart
from bayeslab.core.formulas import spelled
from bayeslab.core.guesses import Guessable
from bayeslab.core.settings import Settings
from bayeslab.core.styles import Style

# Text is plain, so a user's label needs no escaping. Two unprintable characters mark emphasis, and
# `formulas.formula` puts a formula in it.
STRONG_START, STRONG_END = "\x02", "\x03"


# "an 80% chance", "an 11.2% chance", "an under 0.0001% chance".
_BEFORE_A_VOWEL = re.compile(rf"\b(a) (?={STRONG_START}?(?:8|1[18][.%]|over \d|under \d))")


def _with_articles(text: str) -> str:
    return _BEFORE_A_VOWEL.sub(r"\1n ", text)


def strong(text: str) -> str:
    return f"{STRONG_START}{text}{STRONG_END}"


def plain(text: str) -> str:
    return spelled(text).replace(STRONG_START, "").replace(STRONG_END, "")


@dataclass(frozen=True)
class Fact:
    """A key number. With a style, it doubles as the legend for what is drawn in that style."""

    label: str
    value: str
    style: Style | None = None


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    # How many of the first columns state the problem. A table with any stays on a projector, and
    # those columns stay when the result is hidden.
    given: int = 0


@dataclass(frozen=True)
class Scene:
    answer: str
    facts: Sequence[Fact] = ()
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()
    notes: Sequence[str] = ()
    alerts: Sequence[str] = ()
    # The settings cannot be used, and the answer says why.
    problem: bool = False
    # What a decision page concludes, in a word that a program can test.
    verdict: str | None = None
    # The data, where they are flips, in the letters of `coins`.
    coins: str = ""
    # A program to copy.
    code: str = ""
    # The one number to guess while the result is hidden. It is never sent to a browser.
    guessable: Guessable | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "answer", _with_articles(self.answer))


View = Callable[[Settings], Scene]


def working(answer: str, steps: Sequence[tuple[str, str]], *more: Table) -> Scene:
    """The calculation step by step, with the user's numbers filled in."""
    steps = [(_with_articles(step), numbers) for step, numbers in steps]
    return Scene(
        answer, tables=[Table("Step by step", ["Step", "With your numbers"], steps), *more]
    )
