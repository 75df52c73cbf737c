"""The page's settings. Its points are either two lists, or else the totals of some rows."""

from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from bayeslab.core import spacing
from bayeslab.core.controls import Number, Switch, Text, amount, count
from bayeslab.core.own_words import Words
from bayeslab.core.settings import Settings
from bayeslab.core.value_lists import items_of
from bayeslab.data.reading.limits import MAX_ROWS
from bayeslab.data.timeline import Timeline
from bayeslab.data.typed import parse_number
from bayeslab.errors import InputError, quoted
from bayeslab.inference.line.allowance import Pattern
from bayeslab.inference.numerics.arrays import Floats

MOST_POINTS = 200
LARGEST = 1e15


def listing(values: Floats | list[float]) -> str:
    return ",".join(repr(float(value) + 0.0).removesuffix(".0") for value in values)


def numbers(listed: str) -> Floats:
    """Those of a `listing`."""
    return np.array(listed.split(",") if listed else [], float)


@dataclass(frozen=True, eq=False)
class Numbers(Text):
    """Typed in any of the usual ways, and kept as a `listing`."""

    def from_link(self, text: str) -> str:
        items = [item for item in items_of(text) if item]
        if len(items) > MOST_POINTS:
            raise InputError(
                f"That is {len(items):,} numbers, and a link holds {MOST_POINTS}."
                " Paste or upload more than that under “Your data”."
            )
        values = [parse_number(item) for item in items]
        for item, value in zip(items, values, strict=True):
            if abs(value) > LARGEST:
                raise InputError(f"{quoted(item)} is too large. Use a larger unit.")
        return listing(values)


def _numbers(key: str, label: str) -> Numbers:
    return Numbers(key, label, "", names_things=False)


def _signed(key: str, label: str, default: float = 0, most: float = LARGEST) -> Number[float]:
    return amount(key, label, default, low=-most, high=most)


def _check_patterns(text: str) -> None:
    if not set(text.split(",")) <= {"", *get_args(Pattern)}:
        raise InputError(f"{quoted(text)} cannot be used: give {','.join(get_args(Pattern))}.")


X, Y = _numbers("x", "The x values"), _numbers("y", "The y values, in the same order")
# Left, right, bottom and top. Once a hand has moved a point, the axes hold still.
WINDOW = _numbers("window", "The chart's edges")
X_NAME, X_UNIT = Words("x_name", "Name of x", "", 40), Words("x_unit", "Unit of x", "", 12)
Y_NAME, Y_UNIT = Words("y_name", "Name of y", "", 40), Words("y_unit", "Unit of y", "", 12)
NAMES = (X_NAME, X_UNIT, Y_NAME, Y_UNIT)
TIME = Text(
    "time",
    "The step that x counts, and its start",
    "",
    40,
    lambda text: text and Timeline.from_link(text),
    names_things=False,
)
LEFT_OUT = count("left_out", "Far points left out", 0, high=10 * MAX_ROWS)

COUNT = count("count", "Number of points", 0, high=10 * MAX_ROWS)
# Each has the key of its field of `Pairs`.
TOTALS: tuple[Number[Any], ...] = (
    COUNT,
    _signed("x_mean", "Mean of x"),
    amount("x_sd", "Sd of x", 0, low=0, high=LARGEST),
    _signed("y_mean", "Mean of y"),
    _signed("slope", "Slope by least squares"),
    amount("noise", "Sd of the residuals", 0, low=0, high=LARGEST),
)
REACH = (
    _signed("x_least", "Least x, in sds from the mean", -1.7, 1e4),
    _signed("x_most", "Greatest x, in sds from the mean", 1.7, 1e4),
)
PATTERNS = Text(
    "patterns", "Patterns in the residuals", "", 60, _check_patterns, names_things=False
)
# Each has the key and the default of its field of `Allowance`.
ALLOWED = (
    amount("slope_variance", "Extra variance of the slope", 1, low=1, high=1e30),
    amount("height_variance", "Extra variance of the line's height", 1, high=1e30),
    _signed("pivot", "Where the height is best known, in sds of x", 0, 1e6),
    _signed("bend", "Size of the bend", 0, 1e9),
    amount("bend_error", "Standard error of the bend", 0, low=0, high=1e9),
    _signed("skew", "Skew of x", 0, 1e6),
)
SPREADS = _numbers("spreads", "Places along x, each with its noise")
ALLOW = Switch(
    "allow",
    "Allow for patterns in the residuals",
    True,
    help="Switch it off for the textbook's answer, whatever the points look like.",
)

SURE = 0.95
VAGUE = Switch("vague", "Vague prior", True, help="Let the data alone decide.")


def _slopes(s: Settings) -> list[float]:
    low, high = s[LOW], s[HIGH]
    return spacing.around((low + high) / 2, 2 * (abs(high - low) or abs(high) or 1))


LOW: Number[float] = amount(
    "slope_low", "95% sure the slope lies from", 0, low=-LARGEST, high=LARGEST, placed=_slopes
)
HIGH: Number[float] = amount("slope_high", "up to", 6, low=-LARGEST, high=LARGEST, placed=_slopes)
