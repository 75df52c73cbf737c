"""The contrast between two arms, of which one or both give single values a chance of their own."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Literal

import numpy as np
from scipy import special

from bayeslab.inference.arms.contrast import Contrast
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.mixture import without_atoms
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.weights import TIE

Name = Literal["difference", "lift", "ratio", "odds_ratio"]

_CURVE_CHANCES = special.ndtr(np.linspace(-3.09, 3.09, 61))
_GRID = special.ndtr(np.linspace(-4.5, 4.5, 31))
_MOST_PAIRS, _BINS, _MOST_TRIED, _MOST_STEPS = 20_000, 160, 8, 200
_NEGLIGIBLE = 1e-15
_ROUNDING = 1e-13
"""Values this close are equal: 0.3 - 0.1 must tie with 0.2."""


class AtomContrast(Contrast):
    """A sum over each arm's atoms, plus the contrast that `of_smooth` makes of what is left."""

    def __init__(
        self,
        name: Name,
        control: Distribution,
        arm: Distribution,
        mean: float | None,
        of_smooth: Callable[[Distribution, Distribution], Contrast],
    ) -> None:
        self._name, self._mean, self._beliefs = name, mean, (control, arm)
        self._atoms = [
            (values[chances > _NEGLIGIBLE], chances[chances > _NEGLIGIBLE])
            for values, chances in (control.atoms, arm.atoms)
        ]
        self._rests = [without_atoms(belief, _NEGLIGIBLE) for belief in self._beliefs]
        first, second = self._rests
        self._smooth = (
            (first[0] * second[0], of_smooth(first[1], second[1])) if first and second else None
        )

    @property
    def atoms(self) -> tuple[Floats, Floats]:
        """Where the pairs are too many to list, they are gathered into even bins."""
        if self._pair_count <= _MOST_PAIRS:
            return self._paired
        edges = np.linspace(*self.interval(0.9998), _BINS + 1)
        return (edges[1:] + edges[:-1]) / 2, np.diff(
            self._among_atoms(edges[:, None], strict=False)
        )

    @property
    def _pair_count(self) -> int:
        return self._atoms[0][0].size * self._atoms[1][0].size

    @cached_property
    def _paired(self) -> tuple[Floats, Floats]:
        """The contrast of every pair of atoms; none if they are too many."""
        if self._pair_count > _MOST_PAIRS:
            return np.zeros(0), np.zeros(0)
        (control, first), (arm, second) = self._atoms
        values, chances = self._pairs(control, arm).ravel(), np.outer(first, second).ravel()
        order = np.flatnonzero(np.isfinite(values))
        order = order[values[order].argsort()]
        values, chances = values[order], chances[order]
        if not values.size:
            return values, chances
        is_new = np.diff(values, prepend=-math.inf) > _ROUNDING * (self._size + np.abs(values))
        return values[is_new], np.add.reduceat(chances, np.flatnonzero(is_new))

    def prob_below(self, x: float) -> float:
        return float(self._chances(floats([x]), strict=True)[0][0])

    def curve(self) -> tuple[Floats, Floats]:
        """The part that has a density."""
        if not any(self._rests):
            return self.atoms[0][[0, -1]], np.zeros(2)
        x = np.unique(self._rough(_CURVE_CHANCES, smooth_only=True))
        x = np.union1d(x, (x[1:] + x[:-1]) / 2)
        return x, self._chances(x)[2]

    def _of(self, control: Floats, arm: Floats) -> Floats:
        if self._name == "difference":
            return arm - control
        return self._odds(arm) / self._odds(control) - (self._name == "lift")

    def _pairs(self, control: Floats, arm: Floats) -> Floats:
        with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
            return self._of(control[:, None], arm)

    def _odds(self, x: Floats) -> Floats:
        """What a ratio is taken of."""
        return x / np.maximum(1 - x, 1e-150) if self._name == "odds_ratio" else x

    @cached_property
    def _size(self) -> float:
        """The size of the numbers whose rounding a contrast inherits."""
        if self._name != "difference":
            return float(self._name == "lift")
        return max(float(np.abs(values).max(initial=0)) for values, _ in self._atoms)

    def _evaluate(self, gaps: Floats) -> tuple[Floats, Floats, Floats]:
        return self._chances(gaps)

    def _chances(self, x: Floats, *, strict: bool = False) -> tuple[Floats, Floats, Floats]:
        """The chance of each contrast or less (if `strict`, just less), the rest, the density."""
        below, density = np.zeros((2, x.size))
        (controls, first), (arms, second) = self._atoms
        column = self._gap(x)[:, None]
        if controls.size and arms.size:
            below += self._among_atoms(column, strict=strict)
        if controls.size and self._rests[1]:
            weight, arm = self._rests[1]
            at, slope = self._arm_at(column, controls)
            less = arm.cdf(at)
            below += weight * np.where(self._turns(controls), 1 - less, less) @ first
            density += weight * (np.minimum(arm.pdf(at), 1e150) * slope) @ first
        if arms.size and self._rests[0]:
            weight, control = self._rests[0]
            less, heights = self._over_control(control, column, arms)
            below, density = below + weight * less @ second, density + weight * heights @ second
        if self._smooth and x.size:
            weight, contrast = self._smooth
            less, heights = contrast.cdf_and_pdf(x)
            below, density = below + weight * less, density + weight * heights
        below = np.clip(below, 0, 1)
        return below, 1 - below, density

    def _among_atoms(self, x: Floats, *, strict: bool) -> Floats:
        """The chance that both arms are at atoms whose contrast is up to each of a column."""
        (controls, first), (arms, second) = self._atoms
        nudged = x + (-1 if strict else 1) * _ROUNDING * (self._size + np.abs(x))
        passed = np.append(0, second.cumsum())
        at = self._arm_at(nudged, controls)[0]
        less = passed[arms.searchsorted(at, "left" if strict else "right")]
        return floats(np.where(self._turns(controls), passed[-1] - less, less) @ first)

    def _turns(self, controls: Floats) -> Floats:
        """Dividing by a negative control turns the inequality round."""
        return floats((controls < 0) & (self._name != "difference"))

    def _arm_at(self, x: Floats, control: Floats) -> tuple[Floats, Floats]:
        """The arm's value that gives each contrast, and how fast it moves with that."""
        if self._name == "difference":
            return control + x, np.ones(1)
        level = self._odds(control)
        return self._from_odds((x + (self._name == "lift")) * level, np.abs(level))

    def _from_odds(self, odds: Floats, slope: Floats) -> tuple[Floats, Floats]:
        if self._name != "odds_ratio":
            return odds, slope
        return odds / (1 + np.abs(odds)), slope / (1 + np.abs(odds)) / (1 + np.abs(odds))

    def _over_control(self, control: Distribution, x: Floats, arm: Floats) -> tuple[Floats, Floats]:
        """The chance below each contrast and the density there, for each value of the arm."""
        if self._name == "difference":
            return control.sf(arm - x), np.minimum(control.pdf(arm - x), 1e150)
        ratio = x + (self._name == "lift")
        ratio = np.where(np.abs(ratio) < 1e-60, 1e-60, ratio)
        odds = self._odds(arm) / ratio
        at, slope = self._from_odds(odds, np.abs(odds / ratio))
        # The ratio is further out than this one where the control lies between 0 and `at`.
        further = np.abs(control.cdf(at) - control.cdf(0))
        heights = np.minimum(control.pdf(at), 1e30) * slope
        return np.where(ratio > 0, 1 - further, further), heights

    def _rough(self, chances: Floats, *, smooth_only: bool = False) -> Floats:
        """Quantiles of the contrast between every pair from a small grid on each arm."""
        (control, first, some), (arm, second, others) = self._grids
        values, weights = self._pairs(control, arm), np.outer(first, second)
        if smooth_only:
            weights[:some, :others] = 0
        values, weights = (each[np.isfinite(values) & (weights > 0)] for each in (values, weights))
        order = values.argsort()
        passed = weights[order].cumsum() - weights[order] / 2
        return floats(np.interp(chances * weights.sum(), passed, values[order]))

    @cached_property
    def _grids(self) -> list[tuple[Floats, Floats, int]]:
        """For each arm: values, their chances, and how many of them come first as atoms."""
        grids, shares = [], np.gradient(_GRID) / np.gradient(_GRID).sum()
        for (values, chances), rest in zip(self._atoms, self._rests, strict=True):
            if values.size > 2 * _GRID.size:
                at = chances.cumsum().searchsorted(_GRID * chances.sum())
                values, chances = values[at], shares * chances.sum()
            count = values.size
            if rest:
                values = np.append(values, rest[1].quantile(_GRID))
                chances = np.append(chances, rest[0] * shares)
            grids.append((values, chances, count))
        return grids

    def _solve(self, chances: Floats) -> Floats:
        """The first contrast with each chance at or below it: an atom, or else by Newton."""
        values, sizes = self._paired
        likely = values[sizes.argsort()[-_MOST_TRIED:]]
        upto, before = (self._chances(likely, strict=strict)[0] for strict in (False, True))
        wanted = chances[:, None] * (1 - TIE)
        lows = np.where(upto < wanted, likely, -math.inf).max(axis=1, initial=-1e100)
        highs = np.where(upto >= wanted, likely, math.inf).min(axis=1, initial=1e100)
        rows = np.flatnonzero(~((before < wanted) & (upto >= wanted)).any(axis=1))
        x = highs.copy()
        x[rows] = np.clip(self._rough(chances), lows, highs)[rows]
        unit = float(np.ptp(self._rough(floats([0.001, 0.999])))) or 1.0
        for _ in range(_MOST_STEPS):
            if not rows.size:
                break
            at = x[rows]
            below, _above, density = self._chances(at)
            is_short = below < wanted[rows, 0]
            low = lows[rows] = np.where(is_short, at, lows[rows])
            high = highs[rows] = np.where(is_short, highs[rows], at)
            miss = chances[rows] - below
            moved = at + miss / np.maximum(density, 1e-200)
            is_close = (np.abs(miss) < 1e-8) & (np.abs(moved - at) < 1e-6 * unit) & (density > 0)
            fits = is_close | (moved > low) & (moved < high)
            halfway = unit * np.sinh((np.arcsinh(low / unit) + np.arcsinh(high / unit)) / 2)
            pinned = high - low <= _ROUNDING * (unit + np.abs(at))
            x[rows] = np.where(pinned, high, np.where(fits, moved, halfway))
            rows = rows[~(pinned | is_close)]
        return self._snapped(x, unit)

    def _snapped(self, x: Floats, unit: float) -> Floats:
        """Moved to an atom from which only rounding parts it."""
        values = self._paired[0]
        if not values.size:
            return x
        nearest = values[np.abs(values - x[:, None]).argmin(axis=1)]
        is_same = np.abs(nearest - x) <= 4 * _ROUNDING * (self._size + unit + np.abs(x))
        return np.where(is_same, nearest, x)


def has_atoms(*beliefs: Distribution) -> bool:
    return any(belief.atoms[1].max(initial=0) > _NEGLIGIBLE for belief in beliefs)
