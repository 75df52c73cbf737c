"""Looks for what a straight line with even, independent noise would not leave in its residuals.

The line stays that of least squares. Each pattern that is plain widens the doubt about it, or
reshapes the forecast; with none, the answer is the textbook's.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.inference.line import drift
from bayeslab.inference.line.allowance import Allowance, Pattern
from bayeslab.inference.line.drift import Series
from bayeslab.inference.line.pairs import Pairs, paired
from bayeslab.inference.numerics.arrays import Floats, Indices, floats
from bayeslab.inference.variation import ALARM, FURTHER_ALARM, variation

_FEWEST = 6
# Among fewer points, the test cries fan in 1 clean file of 20, and misses 5 real fans of 6.
_FEWEST_FOR_A_FAN = 10
# For a pattern that is seldom there, or whose mending changes much.
_RARE_ALARM = 0.01
# Among very many points, a smaller bend or fan than about this is plain, but harmless.
_SLIGHT = 0.1
# A long series is also looked at in so many stretches, where slow swings stand out from the noise.
_STRETCHES = 30
_MOST_SPREADS = 8


class _Drift(NamedTuple):
    """What variances are multiplied by: of the slope or the bend, the level, and one value."""

    shape: float = 1.0
    level: float = 1.0
    noise: float = 1.0


def allowance_for(x: ArrayLike, y: ArrayLike) -> Allowance:
    """What these points call for. Give them in the order in which they were taken."""
    x, y = paired(x, y)
    if not (whole := _residuals(x, y)):
        return Allowance()
    if not (far := whole.outliers).size:
        return whole.allowance()
    allowed, noise = whole.by_each_point(Allowance()), whole.noise
    del whole  # A million rows leave no room for two sets of residuals.
    # A wild point tilts the line, and then the others seem to drift, bend or fan about it.
    usual, usual_noise = _as_they_are(np.delete(x, far), np.delete(y, far))
    if {"bend", "fan"}.intersection(usual.patterns):
        return _as_they_are(x, y)[0]
    share = usual_noise / noise
    return replace(
        allowed,
        patterns=(*usual.patterns, "outliers"),
        slope_variance=allowed.slope_variance + share**2 * (usual.slope_variance - 1),
        height_variance=allowed.height_variance + share**2 * (usual.height_variance - 1),
    )


def _as_they_are(x: Floats, y: Floats) -> tuple[Allowance, float]:
    """The allowance with no point set aside, and the noise that it is measured in."""
    return (found.allowance(), found.noise) if (found := _residuals(x, y)) else (Allowance(), 0.0)


def outliers(x: Floats, y: Floats) -> Indices:
    """The points that lie too far from the line through the others, the furthest first."""
    return found.outliers if (found := _residuals(x, y)) else np.empty(0, np.intp)


def _residuals(x: Floats, y: Floats) -> "_Residuals | None":
    pairs = Pairs.of(x, y)
    return None if pairs.lack or pairs.count < _FEWEST else _Residuals(pairs, x, y)


def _t_ratio(freedom: float, usual: float) -> float:
    """How much wider a 95% range is on fewer degrees of freedom."""
    return float(special.stdtrit(min(freedom, usual), 0.975) / special.stdtrit(usual, 0.975))


def _chance_of_rise(first: Floats, second: Floats) -> float:
    """Of so high a correlation between two things that are unrelated."""
    first, second = first - first.mean(), second - second.mean()
    size = math.sqrt((first @ first) * (second @ second))
    r = float(first @ second) / size if size > 1e-9 else 0.0
    r, freedom = r * (abs(r) > _SLIGHT / 2), len(first) - 2
    return float(special.stdtr(freedom, -r * math.sqrt(freedom / max(1 - r * r, 1e-12))))


def _ranks(values: Floats) -> Floats:
    """Equal values share the middle of their ranks. `values` is overwritten, to save room."""
    order = values.argsort()
    values.sort()
    # The mean of the first and the last place at which each value stands.
    twice = values.searchsorted(values)
    twice += values.searchsorted(values, "right")
    values[order] = twice
    values /= 2 * len(values)
    return values


class _Residuals:
    """In the units of an `Allowance`."""

    def __init__(self, pairs: Pairs, x: Floats, y: Floats) -> None:
        self.count, self.freedom, self.noise = pairs.count, pairs.freedom, pairs.noise
        self.z = (x - pairs.x_mean) / pairs.x_sd
        self.misses = pairs.residuals(x, y) / pairs.noise
        # The share of its own noise that the fit leaves in each residual.
        self.left = np.maximum(1 - 1 / self.count - self.z**2 / (self.count - 1), 1e-9)
        # The order of a table that is sorted by either column says nothing more.
        self.has_own_order = all(np.diff(v).min() < 0 < np.diff(v).max() for v in (x, y))
        self.places, self.codes, self.sizes = np.unique(
            self.z, return_inverse=True, return_counts=True
        )
        # Where each point has its own x and they are in order, they need no gathering by x.
        self.is_a_series = bool(np.array_equal(self.places, self.z))
        if self.is_a_series:
            self.places = self.z
        gaps = np.diff(self.places)
        is_regular = np.mean(np.abs(gaps / np.median(gaps) - 1) < 0.15) >= 0.75
        self.may_be_time = bool(is_regular) and not self.has_own_order

    def allowance(self) -> Allowance:
        allowed, misses = self._bend()
        found = self._drift(misses, 2 if allowed.bend else 1, 1)
        # In time, a bend may be one slow swing, which says no more of a trend than quick ones.
        slope = self._drift(self.misses, 1, 1) if allowed.bend and self.may_be_time else found
        shared = self._shared(misses)
        is_uneven = self.count >= _FEWEST_FOR_A_FAN and self._is_uneven(misses)
        seen: dict[Pattern, object] = {
            "bend": allowed.bend,
            "drift": found.shape > 1,
            "clusters": shared > found.shape,
            "fan": is_uneven,
        }
        if not (patterns := tuple(name for name, is_there in seen.items() if is_there)):
            return Allowance()
        if allowed.bend or is_uneven:
            allowed = self.by_each_point(allowed)
        spreads = self._spreads(misses) if is_uneven else [(0.0, self._sd(misses, allowed))]
        return replace(
            allowed,
            patterns=patterns,
            slope_variance=max(allowed.slope_variance, slope.shape, shared),
            height_variance=allowed.height_variance + max(found.level, shared) - 1,
            spreads=tuple((z, sd * math.sqrt(found.noise)) for z, sd in spreads),
        )

    @cached_property
    def outliers(self) -> Indices:
        """By externally studentised residuals, with Bonferroni's correction."""
        t = special.stdtrit(self.freedom - 1, _RARE_ALARM / 2 / self.count)
        squares = self.misses**2 / self.left
        far = np.flatnonzero(squares > self.freedom * t * t / (self.freedom - 1 + t * t))
        return far[np.argsort(-squares[far])]

    def _sd(self, misses: Floats, allowed: Allowance) -> float:
        return math.sqrt(misses @ misses / (self.freedom - 1)) if allowed.bend else 1.0

    def _bend(self) -> tuple[Allowance, Floats]:
        """A parabola, if neither drift nor a few wild points explain it; and what that leaves."""
        straight = Allowance(), self.misses
        if len(self.places) < 3:
            return straight
        z, freedom = self.z, self.freedom - 1
        shape = Allowance(skew=float((z * z) @ z) / (self.count - 1))
        bow = shape.bow(z, self.count)
        if (size := float(bow @ bow)) < 1e-9:
            return straight
        bend = float(bow @ self.misses) / size
        misses = self.misses - bend * bow
        each = bow * misses / np.maximum(self.left - bow * bow / size, 1e-9)
        variance = max(misses @ misses / freedom / size, each @ each / size**2)
        del bow, each  # To leave room for the search for drift.
        least = bend * bend / special.stdtrit(freedom, _RARE_ALARM / 2) ** 2
        if variance < least:
            variance *= max(self._drift(misses, 2, 2).shape, self._shared(misses))
        if variance >= least or bend * bend * size / self.count < _SLIGHT**2:
            return straight
        return replace(shape, bend=bend, bend_error=math.sqrt(variance)), misses

    def _middles(self) -> Floats:
        """The rank of each different x, from 0 to 1."""
        return floats((self.sizes.cumsum() - self.sizes / 2) / self.count)

    def _stretches(self, count: int) -> Indices:
        """Each point's stretch of x, of at most so many with about as many points in each."""
        stretches = (self._middles() * count).astype(int)
        return np.sign(np.diff(stretches, prepend=stretches[0])).cumsum()[self.codes]

    def _orders(self, misses: Floats) -> Iterator[tuple[Floats, Floats, float]]:
        """Places and residuals in each order in which these may drift, and that order's alarm."""

        def means(codes: Indices) -> tuple[Floats, Floats]:
            sizes = floats(np.bincount(codes))
            return np.bincount(codes, self.z) / sizes, np.bincount(codes, misses) / sizes

        if self.has_own_order:
            yield self.z, misses, _RARE_ALARM / 2
        alarm = ALARM if self.may_be_time else _RARE_ALARM
        yield *((self.z, misses) if self.is_a_series else means(self.codes)), alarm
        if len(self.places) >= 3 * _STRETCHES:
            yield *means(self._stretches(_STRETCHES)), alarm / 2

    def _drift(self, misses: Floats, degree: int, shape: int) -> _Drift:
        """The most that any order calls for, for the coefficient of z to the power `shape`."""
        found, variance = _Drift(), float(misses @ misses) / (self.count - degree - 1)
        for z, values, alarm in self._orders(misses):
            if len(z) < drift.FEWEST:
                continue
            if (series := Series.of(z, values, degree)).chance_if_independent < alarm:
                share = series.variance / variance
                points = (self.count - 1) / len(z) / float(z.var())
                scale = share * points * _t_ratio(series.freedom, self.freedom) ** 2
                # Where x itself jumps about, drift in the residuals averages out.
                if (widening := scale * series.widening(shape)) > max(found.shape, 1.2):
                    level, noise = series.level_and_noise()
                    found = _Drift(widening, max(scale * level, 1), 1 + min(share, 1) * (noise - 1))
        return found

    def _shared(self, misses: Floats) -> float:
        """For points at one x that are off the line together, as a batch or a day can be."""
        if not 4 <= len(self.places) <= self.count / 2:
            return 1.0
        totals, sizes = floats(np.bincount(self.codes, misses)), floats(self.sizes)
        squares = float(misses @ misses - totals @ (totals / sizes))
        within = max(squares / (self.count - len(sizes)), 1e-12)
        # `variation` allows for a fitted level. The slope takes one more of these few means.
        kept = (len(sizes) - 1) / (len(sizes) - 2)
        more = variation(totals, sizes, "measurement", variance=within / kept, alarm=FURTHER_ALARM)
        return max(more * within * _t_ratio(len(sizes) - 2, len(sizes) - 1) ** 2, 1.0)

    def _is_uneven(self, misses: Floats) -> bool:
        """Whether the noise grows along x, or towards both ends. Ranks keep outliers out of it."""
        sizes = _ranks(np.abs(misses).round(9) / np.sqrt(self.left))
        places = self._middles()[self.codes]
        along = _chance_of_rise(places, sizes)
        outwards = _chance_of_rise(np.abs(places - 0.5), sizes)
        return min(along, 1 - along, outwards) < _RARE_ALARM

    def by_each_point(self, allowed: Allowance) -> Allowance:
        """The sandwich, in which each residual stands for its own noise (HC3)."""
        z, own = self.z, (self.misses / self.left) ** 2
        parts = z * z * own
        if not (slope := float(parts.sum())) > 0:
            return allowed
        # Satterthwaite's, for a sum of squares that a few points may dominate.
        freedom = max(3 * slope**2 / float(parts @ parts), 3)
        wider = _t_ratio(freedom, self.freedom) ** 2
        tilt = float(z @ own)
        height = (own.sum() - tilt * tilt / slope) / self.count
        return replace(
            allowed,
            slope_variance=max(wider * slope / (self.count - 1), 1),
            height_variance=max(wider * float(height), 1 / self.count),
            pivot=-tilt / slope * (self.count - 1) / self.count,
        )

    def _spreads(self, misses: Floats) -> list[tuple[float, float]]:
        """The noise in a few stretches of x, a little more for being known from few points."""
        codes = self._stretches(min(max(round(0.4 * math.sqrt(self.count)), 2), _MOST_SPREADS))
        sizes = np.bincount(codes)
        places = np.bincount(codes, self.z) / sizes
        sds = np.sqrt(np.bincount(codes, misses**2) / np.bincount(codes, self.left))
        return [
            (float(z), float(sd) * _t_ratio(max(size - 1, 2), self.freedom))
            for z, sd, size in zip(places, sds, sizes, strict=True)
        ]
