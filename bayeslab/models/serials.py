"""How many are there? Numbers drawn from 1 to N, such as a die's throws or serial numbers."""

import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayeslab.core import recipes
from bayeslab.core.controls import MOST_TRIALS, Text
from bayeslab.core.data_form import DataForm, Findings
from bayeslab.core.families import Parameter
from bayeslab.core.formats import Unit, counted, exact
from bayeslab.core.groups import Varying
from bayeslab.core.model import Model
from bayeslab.core.prior_form import PriorForm
from bayeslab.core.rounding import round_up
from bayeslab.core.rows import Rows
from bayeslab.core.settings import Changes, Control, Settings, Within
from bayeslab.core.shape import Shape
from bayeslab.core.value_lists import items_of, read_list, written_list
from bayeslab.core.wording import Wording
from bayeslab.data.typed import parse_number
from bayeslab.errors import InputError, quoted
from bayeslab.inference.distributions.points import MOST_POINTS
from bayeslab.inference.observations import Observations, Serials

_SUMMARY = re.compile(r"(.+?)[ ,(]+(?:is )?(?:the )?largest of (.+?)\)?", re.IGNORECASE)
_MOST_IN_A_BOX = 12
_USUAL_TOP = 1000
_USUAL = str(recipes.single("steps", 1, _USUAL_TOP, 1))


def _whole(text: str) -> int:
    number = parse_number(text, whole=True)
    if not 1 <= number <= MOST_TRIALS:
        raise InputError(f"{quoted(text)} cannot be used: give numbers from 1 to {MOST_TRIALS:,}.")
    return int(number)


def read(text: str) -> Serials:
    """From the numbers themselves, or from all that matters of them: "60, the largest of 5"."""
    if summary := _SUMMARY.fullmatch(text.strip()):
        return Serials(_whole(summary[1]), _whole(summary[2]))
    if re.fullmatch(r"\s*\d{1,3}(,\d{3})+\s*", text):
        one, several = text.strip().replace(",", ""), text.strip().replace(",", ", ")
        raise InputError(f"{quoted(text)} can be read in two ways. Type {one} or {several}.")
    numbers = [_whole(item) for item in items_of(text) if item]
    return Serials(max(numbers, default=0), len(numbers))


DRAWN = Text(
    "drawn",
    "Numbers seen",
    "60",
    2000,
    read,
    help="Such as 6, 8, 7. For many, “60, the largest of 25” says all that matters.",
)
SHAPE = Shape("size_prior", "What N could be", _USUAL, low=1)
_SIZE = SHAPE.box("N", Parameter("values", "place"))


def _as_typed(recipe: str) -> str:
    return written_list(recipes.parse(recipe).parts[0], _SIZE)[0]


def _as_recipe(typed: str) -> str:
    return str(recipes.Recipe((read_list(typed, "", _SIZE),)))


_LISTED = Text(
    "size_values",
    "What N could be, all alike at first",
    "",
    200,
    _as_recipe,
    within=Within(SHAPE, _as_typed, lambda _, typed: _as_recipe(typed)),
)


def _beside_the_chart(s: Settings) -> list[Control[Any]]:
    """The top of evenly spaced values, or a short list. Weights are given under "Your prior"."""
    match SHAPE.recipe(s).parts:
        case [part] if part.family == "steps":
            return [*SHAPE.places(s)[1:2]]
        case [part] if part.family == "list" and len(set(part.numbers[1::2])) == 1:
            return [_LISTED] * (len(part.numbers) <= 2 * _MOST_IN_A_BOX)
    return []


PRIOR_CONTROLS = Varying(_beside_the_chart)


@dataclass(frozen=True)
class _Whole(Unit):
    """A possible N has no decimals, though an average of them does."""

    def show(self, x: float, width: float = 0.0, digits: int = 3) -> str:
        return exact(x) if x % 1 == 0 else super().show(x, width, digits)


@dataclass(frozen=True)
class _Words(Wording):
    @property
    def unit(self) -> Unit:
        return _Whole()

    @property
    def axis(self) -> str:
        return "How many there are (N)"

    def evidence(self, seen: Observations) -> str:
        if seen.size < 2:
            return f"1 number ({seen.outcome:,})" if seen.size else "0 numbers"
        return f"{counted(seen.size, self.sizes)} with a largest of {seen.outcome:,}"

    def outcome(self, size: float) -> tuple[str, Unit]:
        return "number drawn" if size == 1 else f"largest of {counted(size, self.sizes)}", self.unit


def _totals(rows: Rows) -> Changes:
    sample = rows.sample
    if sample.values.min() < 1:
        raise InputError(
            f"Row {sample.rows[sample.values.argmin()]:,} holds 0, but the numbers must run from 1."
            " Add 1 to every number, or choose another column."
        )
    return {DRAWN: f"{sample.values.max():.0f}, the largest of {len(sample.values)}"}


def _flat_for(seen: Observations) -> Changes:
    """Every value alike, well past the largest seen.

    Where those are too many to list, the list starts at the largest. No result depends on the
    values below it.
    """
    low, high = 1.0, max(_USUAL_TOP, round_up(2 * seen.outcome or 1))
    if high > MOST_POINTS:
        # The likelihood has fallen to a millionth by then.
        low, high = seen.outcome, min(high, np.ceil(seen.outcome * 1e6 ** (1 / seen.size)))
    step = math.ceil((high - low + 1) / MOST_POINTS)
    return {SHAPE: str(recipes.single("steps", low, low + (high - low) // step * step, step))}


PRIOR = PriorForm(lambda _: SHAPE.belief(recipes.parse(_USUAL)), _flat_for, shape=SHAPE)
MODEL = Model(
    PRIOR,
    DataForm(
        Serials.kind,
        "One whole number in each row, such as a serial number.",
        [DRAWN],
        lambda s: [read(s[DRAWN])],
        _totals,
        Findings([], lambda _: {}, []),
        in_a_link="The link carries how many numbers there were, and the largest.",
    ),
    lambda _: _Words(Serials.kind, "N", "", "numbers"),
)


def unknown_of(model: Model) -> str:
    """What questions are put in terms of: the kind of data, or for this model "size"."""
    return "size" if model is MODEL else model.data.kind
