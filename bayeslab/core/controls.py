"""A control is declared once. Its widget, link parameter and drag frames all come from that."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, TypeVar

from bayeslab.core import formats, spacing
from bayeslab.core.rounding import tidy
from bayeslab.core.settings import Control, Label, Settings
from bayeslab.data.typed import parse_number
from bayeslab.errors import InputError, quoted

N = TypeVar("N", int, float)
MOST_TRIALS = 2 * 10**9
_BOX_WIDTH = 13
_NONE = "none"


@dataclass(frozen=True, eq=False)
class Number(Control[N]):
    """A number from `low` to `high`. With `spaced` or `placed` it can be a slider."""

    low: float
    high: float
    spaced: spacing.Spacing | None = None
    percent: bool = False
    # The whole that this is a part of. The slider ends there, but neither value moves the other.
    of: Control[int] | None = None
    # For stops that depend on other controls' anchors, in place of `spaced`.
    placed: Callable[[Settings], list[float]] | None = None
    # When a share is typed and shown in parts per million, and whether this copy of it is.
    in_ppm: Callable[[Settings], bool] | None = None
    ppm: bool = False
    # A stop that is pointed out under the slider, and the words for it.
    mark: tuple[float, str] | None = None

    def spelled(self, settings: Settings) -> "Number[N]":
        """A stand-in that reads and writes values as these settings ask. It is no key to them."""
        return replace(self, ppm=True) if self.in_ppm and self.in_ppm(settings) else self

    @property
    def whole(self) -> bool:
        return isinstance(self.default, int)

    def held(self, value: Any) -> N:
        if isinstance(value, str | bool) or (self.whole and value != int(value)):
            raise TypeError(f"{self.key} cannot hold {value!r}")
        return type(self.default)(value)

    def checked(self, value: float, text: str) -> N:
        if not self.low <= value <= self.high or (self.whole and value != int(value)):
            kind = "a whole number" if self.whole else "a number"
            span = f"{self.show(self.low)} to {self.show(self.high)}"
            raise InputError(f"{quoted(text)} cannot be used: give {kind} from {span}.")
        return type(self.default)(value)

    def from_link(self, text: str) -> N:
        try:
            value = float(text)
        except ValueError:
            value = float("nan")
        return self.checked(value, text)

    def to_link(self, value: N) -> str:
        return repr(type(self.default)(value)).removesuffix(".0")

    def from_box(self, text: str) -> N:
        # No one gives a cost or an exposure to three decimals that are all zero.
        percent = self.percent and not self.ppm
        thousands = not percent and self.low >= 0 and bool(re.fullmatch(r"\D*[\d,]+,000\s*", text))
        whole = self.whole or thousands
        value = parse_number(text, percent=percent, whole=whole)
        # Only a number that names no unit reads differently as a percentage.
        if self.ppm and (thousands or value != parse_number(text, percent=True)):
            value /= 1e6
        return self.checked(tidy(value), text)

    def show(self, value: float) -> str:
        return _spelled(value, self.percent, self.ppm, 12 if self.percent else 14)

    def rounded(self, value: float) -> str:
        return _spelled(value, self.percent, self.ppm, 6)

    def labels(self, stops: tuple[float, ...]) -> Mapping[float, str]:
        return _labels(stops, self.percent, self.ppm)

    def to_box(self, value: float) -> str:
        """A spelling that `from_box` reads back."""
        text = self.show(value)
        if "×" in text:
            return f"{100 * value:.12g}%" if self.percent else f"{value:.12g}"
        return text if self.whole else text.replace(",", "")

    def in_box(self, value: float) -> str:
        """The same for a narrow box: a long fraction, such as a file's mean, is rounded."""
        text = self.to_box(value)
        digits = max(5, len(f"{abs(value):.0f}") + 2)
        long = not self.whole and len(text) > _BOX_WIDTH
        return self.to_box(float(f"{value:.{digits}g}")) if long else text

    def stops(self, anchors: Settings, settings: Settings) -> list[N]:
        """The slider's positions, which always include the present value."""
        marks: list[float] = self.spaced(anchors[self]) if self.spaced else []
        if self.placed:
            marks = self.placed(anchors)
        high = self.high
        if self.of is not None and (high := max(settings[self.of], 1)) < marks[-1]:
            marks = spacing.up_to(high)
        kind = type(self.default)
        usable = {kind(x) for x in [*marks, anchors[self]] if self.low <= x <= high}
        value = settings[self]
        usable.add(value)
        # A slider needs two ends.
        return sorted(usable if len(usable) > 1 else {value, kind(self.low), kind(self.low + 1)})


@dataclass(frozen=True, eq=False)
class Bound(Number[float]):
    """A limit that can be left out. It is then `absent`, an infinity, and its box is empty."""

    absent: float = field(default=math.inf, kw_only=True)

    def from_link(self, text: str) -> float:
        return self.absent if _is_blank(text) else super().from_link(text)

    def to_link(self, value: float) -> str:
        return _NONE if value == self.absent else super().to_link(value)

    def from_box(self, text: str) -> float:
        return self.absent if _is_blank(text) else super().from_box(text)

    def to_box(self, value: float) -> str:
        return "" if value == self.absent else super().to_box(value)

    def in_box(self, value: float) -> str:
        return "" if value == self.absent else super().in_box(value)

    def stops(self, anchors: Settings, settings: Settings) -> list[float]:
        if self.spaced and anchors[self] == self.absent:
            anchors = anchors.changed({self: self.default})
        return super().stops(anchors, settings)


def _is_blank(text: str) -> bool:
    return text.strip().lower() in ("", _NONE)


def _spelled(value: float, percent: bool, ppm: bool, digits: int) -> str:
    if math.isinf(value):
        return _NONE
    if ppm:
        return f"{formats.exact(value * 1e6, digits)} ppm"
    return (formats.exact_percent if percent else formats.exact)(value, digits)


@lru_cache(maxsize=256)
def _labels(stops: tuple[float, ...], percent: bool, ppm: bool) -> Mapping[float, str]:
    """Short labels for a slider's stops, or longer ones where two would look the same."""
    for digits in (5, 12):
        shown = [_spelled(x, percent, ppm, digits) for x in stops]
        if len(set(shown)) == len(stops):
            return dict(zip(stops, shown, strict=True))
    return {stop: repr(stop) for stop in stops}


def count(
    key: str,
    label: Label,
    default: int,
    spaced: spacing.Spacing | None = None,
    *,
    low: int = 0,
    high: int = MOST_TRIALS,
    of: Control[int] | None = None,
    help: str = "",
) -> Number[int]:
    return Number(key, label, default, low, high, spaced, of=of, help=help)


def share(
    key: str,
    label: Label,
    default: float,
    spaced: spacing.Spacing | None = None,
    *,
    low: float = 1e-9,
    high: float = 1 - 1e-9,
    help: str = "",
) -> Number[float]:
    """A rate or a chance: 0.05 in a link, 5% on screen."""
    return Number(key, label, float(default), low, high, spaced, percent=True, help=help)


def amount(
    key: str,
    label: Label,
    default: float,
    spaced: spacing.Spacing | None = None,
    *,
    low: float = 1e-9,
    high: float = 1e12,
    placed: Callable[[Settings], list[float]] | None = None,
    help: str = "",
) -> Number[float]:
    return Number(key, label, float(default), low, high, spaced, placed=placed, help=help)


@dataclass(frozen=True, eq=False)
class Choice(Control[str]):
    """One of a few options. A link stores the key, so that the wording is free to change."""

    options: Mapping[str, str]

    def held(self, value: Any) -> str:
        if value not in self.options:
            raise TypeError(f"{self.key} cannot hold {value!r}")
        return str(value)

    def from_link(self, text: str) -> str:
        if text not in self.options:
            raise InputError(f"{quoted(text)} cannot be used: give {', '.join(self.options)}.")
        return text

    def show(self, value: str) -> str:
        return self.options[value]


@dataclass(frozen=True, eq=False)
class Switch(Control[bool]):
    def from_link(self, text: str) -> bool:
        if text.lower() not in ("true", "false"):
            raise InputError(f"{quoted(text)} cannot be used: give true or false.")
        return text.lower() == "true"

    def to_link(self, value: bool) -> str:
        return str(value).lower()

    def show(self, value: bool) -> str:
        return "yes" if value else "no"


@dataclass(frozen=True, eq=False)
class Text(Control[str]):
    longest: int = 60
    check: Callable[[str], object] | None = None
    names_things: bool = field(default=True, kw_only=True)

    def from_link(self, text: str) -> str:
        if len(text) > self.longest:
            raise InputError(f"{quoted(text)} is too long: keep to {self.longest:,} characters.")
        if self.check:
            self.check(text)
        return self.fitted(text)

    def fitted(self, text: str) -> str:
        return fitted(text, self.longest)


def fitted(text: str, longest: int) -> str:
    """Printable, and cut to the length that a link accepts."""
    return "".join(c if c.isprintable() else " " for c in text[:longest]).strip()
