"""Priors made of straight lines: a range, a triangle, chips on bins, or a drawing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.distributions.any_shape import AnyShape
from bayeslab.inference.distributions.notation import Spelling, plainly
from bayeslab.inference.numerics import curves
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.axes import LINEAR, LOG_ODDS, Axis
from bayeslab.inference.numerics.validation import (
    amounts,
    finite,
    ordered,
    positive,
    readings,
    store,
    written,
)

_OUTLINE_STEPS = np.linspace(0, 1, 51)


class _Lines(AnyShape):
    """A density that runs straight from each knot to the next, and may jump at a knot."""

    _knots: Floats
    _starts: Floats
    _stops: Floats
    _masses: Floats

    def _join(self, knots: ArrayLike, starts: ArrayLike, stops: ArrayLike) -> None:
        """Keep each line's heights at its two ends, scaled to an area of one."""
        knots, heights = floats(knots), np.stack([floats(starts), floats(stops)])
        filled = np.flatnonzero(heights.any(axis=0))
        if not filled.size:
            raise InputError("This prior is 0 everywhere. Give some values a height above 0.")
        knots, heights = knots[filled[0] : filled[-1] + 2], heights[:, filled[0] : filled[-1] + 1]
        heights = heights / heights.max()
        masses = np.diff(knots) * heights.mean(axis=0)
        starts, stops = heights / masses.sum()
        store(self, _knots=knots, _starts=starts, _stops=stops, _masses=masses / masses.sum())

    @property
    def support(self) -> tuple[float, float]:
        return float(self._knots[0]), float(self._knots[-1])

    @property
    def smooth_on(self) -> Axis:
        return LINEAR

    @property
    def corners(self) -> Floats:
        return self._knots

    @property
    def landmarks(self) -> Floats:
        return self._knots

    @property
    def mean(self) -> float:
        return self._moments[0]

    @property
    def sd(self) -> float:
        return self._moments[1]

    @cached_property
    def _moments(self) -> tuple[float, float]:
        """Two Gauss points on each line are exact for both."""
        steps = 0.5 + np.array([[-0.5], [0.5]]) / math.sqrt(3)
        widths = np.diff(self._knots)
        x = (self._knots[:-1] - self._knots[0]) + widths * steps
        shares = widths / 2 * (self._starts + (self._stops - self._starts) * steps)
        mean = float((shares * x).sum())
        return self.support[0] + mean, math.sqrt((shares * (x - mean) ** 2).sum())

    @property
    def mode(self) -> float | None:
        """The middle of the first highest stretch."""
        heights = np.stack([self._starts, self._stops], axis=1).ravel()
        highest = heights >= heights.max() * (1 - 1e-12)
        if highest.all():
            return None
        first = int(highest.argmax())
        last = first + int(np.append(highest[first:], False).argmin()) - 1
        return float(self._knots[(first + 1) // 2] + self._knots[(last + 1) // 2]) / 2

    @property
    def peak(self) -> float:
        return float(max(self._starts.max(), self._stops.max()))

    @property
    def jumps(self) -> Floats:
        return floats(self._knots[1:-1][self._stops[:-1] != self._starts[1:]])

    def _curve_points(self) -> Floats:
        return np.union1d(self._knots, curves.beside(self.jumps))

    def _height(self, x: Floats, rest: Floats | None = None) -> Floats:
        """`rest` is 1 - x, where the caller knows it better."""
        line = self._knots[1:-1].searchsorted(x, side="right")
        left, right = self._knots[line], self._knots[line + 1]
        to_go = right - x if rest is None else np.where(right == 1, rest, right - x)
        height = self._starts[line] * to_go + self._stops[line] * (x - left)
        return floats(np.maximum(height, 0) / (right - left))

    def _logpdf(self, x: Floats) -> Floats:
        # At a jump the higher side counts, so that a bar includes both of its ends.
        before = np.maximum(self._knots.searchsorted(x) - 1, 0)
        arriving = np.where(x == self._knots[before + 1], self._stops[before], 0.0)
        with np.errstate(divide="ignore"):
            return floats(np.log(np.maximum(self._height(x), arriving)))

    def log_pdf_on(self, axis: Axis, z: Floats) -> Floats:
        rest = special.expit(-z) if axis is LOG_ODDS and self._knots[-1] == 1 else None
        return floats(np.log(self._height(axis.value(z), rest)))

    def _from_one_end(self, *, upper: bool) -> tuple[Floats, Floats, Floats, Floats]:
        """Knots, heights at both ends and the chance passed, mirrored for the upper side."""
        if upper:
            lines = -self._knots[::-1], self._stops[::-1], self._starts[::-1]
        else:
            lines = self._knots, self._starts, self._stops
        return *lines, np.append(0.0, self._masses[:: -1 if upper else 1].cumsum())

    def _tail(self, x: Floats, *, upper: bool) -> Floats:
        knots, starts, stops, passed = self._from_one_end(upper=upper)
        x = -x if upper else x
        line = knots[1:-1].searchsorted(x, side="right")
        way = x - knots[line]
        half = way / (knots[line + 1] - knots[line]) / 2
        chance = passed[line] + way * (starts[line] * (1 - half) + stops[line] * half)
        return np.where(x >= knots[-1], 1.0, np.minimum(chance, 1.0))

    def _tail_quantile(self, tails: Floats, *, upper: bool) -> Floats:
        knots, starts, stops, passed = self._from_one_end(upper=upper)
        # A chance that is reached across a whole gap belongs to the gap's low end.
        line = passed[1:-1].searchsorted(tails * (1 + 1e-14 if upper else 1 - 1e-14))
        left, width = np.maximum(tails - passed[line], 0), knots[line + 1] - knots[line]
        start, slope = starts[line], (stops[line] - starts[line]) / width
        reached = np.sqrt(np.maximum(start * start + 2 * slope * left, 0))
        x = knots[line] + np.minimum(2 * left / np.maximum(start + reached, 1e-300), width)
        return floats(0.0 - x if upper else x)


@dataclass(frozen=True)
class Uniform(_Lines):
    """Every value from `low` to `high` alike."""

    low: float
    high: float

    def __post_init__(self) -> None:
        ordered(self.low, self.high)
        store(self, low=float(self.low), high=float(self.high))
        self._join([self.low, self.high], [1], [1])

    def scaled(self, factor: float) -> Self:
        positive("factor", factor)
        return self

    def notation(self, spell: Spelling = plainly) -> str:
        return f"Uniform({', '.join(spell(x, self.high - self.low) for x in self.support)})"


@dataclass(frozen=True, init=False, repr=False)
class Triangle(_Lines):
    """Rising from `low` to `peak`, and falling to `high`. The peak's place is its `mode`."""

    low: float
    _top: float
    high: float

    # Not a field, because every belief's `peak` is a height.
    def __init__(self, low: float, peak: float, high: float) -> None:
        ordered(low, high)
        if not low <= finite("peak", peak) <= high:
            raise InputError(
                f"The peak, {written(peak)}, must lie from {written(low)} to {written(high)}. "
                "Move it, or widen the range."
            )
        store(self, low=float(low), _top=float(peak), high=float(high))
        knots = np.unique(floats([low, peak, high]))
        self._join(knots, knots[:-1] == peak, knots[1:] == peak)

    def __repr__(self) -> str:
        return f"Triangle(low={self.low}, peak={self._top}, high={self.high})"

    def scaled(self, factor: float) -> "Outline":
        sides = [self._top + (end - self._top) * _OUTLINE_STEPS for end in self.support]
        values = np.unique(self._clip(sides))
        return Outline(values.tolist(), self.pdf(values).tolist()).scaled(factor)

    def notation(self, spell: Spelling = plainly) -> str:
        places = (spell(x, self.high - self.low) for x in (self.low, self._top, self.high))
        return f"Triangle({', '.join(places)})"


@dataclass(frozen=True)
class Bars(_Lines):
    """Chips on bins: each weight is spread evenly between two neighbouring edges."""

    edges: Sequence[float]
    weights: Sequence[float]

    def __post_init__(self) -> None:
        edges, weights = _rising("edges", self.edges), amounts("weight of a bar", self.weights)
        if weights.shape != (edges.size - 1,):
            raise InputError(
                f"Give one weight for each of the {edges.size - 1} bars, not {weights.size}."
            )
        store(self, edges=tuple(edges.tolist()), weights=tuple(weights.tolist()))
        self._join(edges, weights / np.diff(edges), weights / np.diff(edges))

    def scaled(self, factor: float) -> Self:
        widths = np.diff(self.edges)
        return type(self)(self.edges, (_raised(self.weights / widths, factor) * widths).tolist())

    def notation(self, spell: Spelling = plainly) -> str:
        return "a prior of chips"


@dataclass(frozen=True)
class Outline(_Lines):
    """A drawn prior: straight lines between the heights at rising values, and 0 outside them."""

    values: Sequence[float]
    heights: Sequence[float]

    def __post_init__(self) -> None:
        values, heights = _rising("values", self.values), amounts("height", self.heights)
        if heights.shape != values.shape:
            raise InputError(
                f"Give one height for each of the {values.size} values, not {heights.size}."
            )
        store(self, values=tuple(values.tolist()), heights=tuple(heights.tolist()))
        self._join(values, heights[:-1], heights[1:])

    def scaled(self, factor: float) -> Self:
        return type(self)(self.values, _raised(floats(self.heights), factor).tolist())

    def notation(self, spell: Spelling = plainly) -> str:
        return "a drawn prior"


def _rising(name: str, values: ArrayLike) -> Floats:
    values = readings(values)
    if values.ndim != 1 or values.size < 2:
        raise InputError(f"Give a list of at least 2 {name}, not {values.size}.")
    wrong = np.flatnonzero(values[1:] <= values[:-1])
    if wrong.size:
        before, after = values[wrong[0] : wrong[0] + 2]
        raise InputError(f"The {name} must rise, but {written(after)} follows {written(before)}.")
    return values


def _raised(heights: Floats, factor: float) -> Floats:
    """A shape is held more firmly by raising it to a power. What it rules out stays ruled out."""
    return floats((heights / heights.max()) ** positive("factor", factor))
