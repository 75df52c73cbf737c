"""Rates that come from one Beta(a, b), with a prior proportional to (a + b)^(-5/2).

That prior is flat in the centre a / (a + b) and in the spread (a + b)^(-1/2). The grid has a row
for each spread, and each row is laid out round its own peak in the log odds of the centre.
"""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.validation import split_trials
from bayeslab.inference.numerics.weights import normalise
from bayeslab.inference.pooling import nodes
from bayeslab.inference.pooling.mixtures import Betas, GroupPosterior
from bayeslab.inference.pooling.pooled import Pooled

# In sd from a row's peak: half an sd apart there, and reaching 11 sd for a skewed tail.
_EVEN = np.linspace(-7, 7, 29) / 4
_SCORES, _LOG_WIDTHS = 4 * np.sinh(_EVEN), np.log(np.cosh(_EVEN))
_AROUND = np.array([-1.0, 0.0, 1.0])
_LARGE_WORTH = 1e7


def pool_rates(successes: ArrayLike, trials: ArrayLike, *, scale_free: bool = False) -> Pooled:
    """Counts may be fractions, as when they have been discounted.

    With `scale_free` the prior is flat in the centre and the spread of the log odds instead, so
    that rates near 0.1% are pooled as those near 10% would be.

    >>> pool_rates([0, 4, 30, 9], [5, 20, 100, 60]).means.round(2)
    array([0.15, 0.21, 0.28, 0.17])
    """
    successes, failures = (each.ravel() for each in split_trials(successes, trials))
    if (count := np.count_nonzero(successes + failures)) < 2:
        raise InputError(
            f"It takes at least 2 groups with trials to learn how much groups differ, not {count}."
        )
    if not (successes * failures).any():
        raise InputError(
            "Every group is at 0% or 100%, which cannot show how much the groups differ. It takes"
            " at least one group with both outcomes: add more trials."
        )
    return PooledRates(successes, failures, 1.0, scale_free=scale_free)


def _log_rising(starts: Floats, counts: Floats, repeats: Floats) -> Floats:
    """The sum of log Γ(start + count) - log Γ(start) over counts that each occur so often."""
    large = starts > _LARGE_WORTH
    small = starts[~large, None]
    sums = np.empty(starts.shape)
    sums[~large] = (special.gammaln(small + counts) - special.gammaln(small)) @ repeats
    if large.any():  # There the difference would lose its digits, and Stirling's formula is exact.
        x = starts[large, None]
        sums[large] = (
            (x + counts - 0.5) * np.log1p(counts / x) + counts * (np.log(x) - 1)
        ) @ repeats
    return sums


class PooledRates(Pooled):
    def __init__(
        self, successes: Floats, failures: Floats, top: float, *, scale_free: bool
    ) -> None:
        """The answers are rates times `top`."""
        self._successes, self._failures, self._top = successes, failures, top
        self._power = -0.5 if scale_free else 1.0
        self.precisions = trials = successes + failures
        self.raw = top * successes / np.where(trials > 0, trials, 1)
        tallies = (np.unique(x[x > 0], return_counts=True) for x in (successes, failures, trials))
        self._tallies = [(counts, floats(repeats)) for counts, repeats in tallies]
        self._least = 0.5 / math.sqrt(trials.sum())
        mixed = np.count_nonzero(successes * failures)
        widest = math.sqrt(30 * len(trials) / min(trials[trials > 0].min(), 1))
        reach = math.asinh(widest / self._least) + nodes.NEGLIGIBLE / (2 * mixed - 1)
        self._known: tuple[Floats, Floats] | None = None
        self._places = nodes.spread_nodes(self._roughly, reach, len(trials))
        self._peaks, self._sds, _ = self._row_peaks(self._places)
        self._odds = self._peaks[:, None] + self._sds[:, None] * _SCORES
        logs = self._log_density(self._places, self._odds) + np.log(self._sds)[:, None]
        self._grid = normalise(logs + _LOG_WIDTHS)[0]
        self._weights = self._grid.sum(axis=1)
        worths = self._worths(self._places)
        prior = worths * (self._grid * special.expit(self._odds)).sum(axis=1)
        shares = 1 / (trials[:, None] + worths)
        self.means = top * (shares @ prior + successes * (shares @ self._weights))

    def _worths(self, places: Floats) -> Floats:
        return 1 / (self._least * np.sinh(places)) ** 2

    def _log_density(self, places: Floats, odds: Floats) -> Floats:
        """With a row of log odds for each place."""
        worths = self._worths(places)[:, None]
        centre, rest = special.expit(odds), special.expit(-odds)
        successes, failures, trials = self._tallies
        return floats(
            _log_rising(worths * centre, *successes)
            + _log_rising(worths * rest, *failures)
            - _log_rising(worths, *trials)
            + self._power * np.log(centre * rest)
            + np.log(np.cosh(places))[:, None]
        )

    def _start(self, places: Floats) -> tuple[Floats, Floats]:
        """A guess at each row's peak and sd, from how many observations each count is worth."""
        worths = self._worths(places)[:, None]
        counts = self._successes.sum() + 1, self._failures.sum() + 1
        odds = np.full(len(places), math.log(counts[0] / counts[1]))
        if self._known:
            odds = np.interp(places, *self._known)
        sides = worths * special.expit(odds)[:, None], worths * special.expit(-odds)[:, None]
        yes, no = (
            1 + (1 + (counts - 1) / (1 + counts / side)).clip(0.1) @ repeats
            for side, (counts, repeats) in zip(sides, self._tallies, strict=False)
        )
        return odds, np.sqrt(1 / yes + 1 / no)

    def _row_peaks(self, places: Floats) -> tuple[Floats, Floats, Floats]:
        """Each row's peak, its sd and its log density, by parabolas through three points."""
        (peaks, sds), heights = self._start(places), np.empty(len(places))
        rows, longest = np.arange(len(places)), np.ones(len(places))
        last = np.zeros(len(places))
        for _ in range(60):
            width = sds[rows]
            tried = peaks[rows, None] + width[:, None] * _AROUND
            before, here, after = self._log_density(places[rows], tried).T
            slope, bend = (after - before) / 2, np.maximum(2 * here - before - after, 1e-2)
            longest[rows] *= np.where(slope * last[rows] < 0, 0.5, 1.3)
            last[rows] = slope
            peaks[rows] += np.clip(width * slope / bend, -longest[rows], longest[rows])
            peaks.clip(-100, 100, out=peaks)
            sds[rows] = np.minimum(width / np.sqrt(bend), 1.5)
            heights[rows] = here + np.minimum(slope**2 / bend / 2, 1)
            rows = rows[(slope**2 > bend) | (np.abs(np.log(bend)) > 1.5)]
            if not rows.size:
                break
        self._known = places, peaks
        return peaks, sds, heights

    def _roughly(self, places: Floats) -> Floats:
        _, sds, heights = self._row_peaks(places)
        return floats(heights + np.log(sds))

    def _after(self, successes: Floats, failures: Floats) -> Betas:
        """The posteriors of groups with these counts.

        Where a row's Betas are narrower than the steps between them, their sum would be a comb.
        Such a row, or one whose centre is all but known, is one Beta with its mean and variance.
        That is exact in the limit of groups that are alike.
        """
        worths = self._worths(self._places)
        live = self._weights > 1e-9
        whole = live & ((worths > 4 * self.precisions.sum()) | (self._sds < 0.01))
        grid = self._grid * (live & ~whole)[:, None]
        # A row that is close to normal, under Betas that are wide, needs only every other node.
        coarse = (self._sds < 0.15) & (worths < self.precisions.sum() / 2)
        grid[coarse] *= 2 * (np.arange(len(_SCORES)) % 2 == 0)
        rows, columns = np.nonzero(grid > 1e-9)
        a = successes[:, None] + worths[rows] * special.expit(self._odds[rows, columns])
        b = failures[:, None] + worths[rows] * special.expit(-self._odds[rows, columns])

        centre, rest, variance = (moment[whole] for moment in self._row_moments)
        worth = worths[whole]
        total = (successes + failures)[:, None] + worth
        mean = (successes[:, None] + worth * centre) / total
        other = (failures[:, None] + worth * rest) / total
        matched = total / (1 + variance * worth**2 / total / (mean * other))
        matched *= 1 - variance * (worth / total) ** 2 / (mean * other)
        weights = np.append(grid[rows, columns], self._weights[whole])
        first, second = np.hstack([a, matched * mean]), np.hstack([b, matched * other])
        return Betas(weights / weights.sum(), first, second, self._top)

    @cached_property
    def _row_moments(self) -> tuple[Floats, Floats, Floats]:
        """Of the centre in each row: its mean, one less that, and its variance."""
        chances = self._grid / np.maximum(self._weights, 1e-300)[:, None]
        centres = special.expit(self._odds)
        mean, rest = ((chances * x).sum(axis=1) for x in (centres, special.expit(-self._odds)))
        return mean, rest, (chances * (centres - mean[:, None]) ** 2).sum(axis=1)

    def _each(self) -> Betas:
        return self._after(self._successes, self._failures)

    @cached_property
    def new_group(self) -> Distribution:
        return GroupPosterior(self._after(np.zeros(1), np.zeros(1)))

    @cached_property
    def centre(self) -> Distribution:
        live = self._weights > 1e-9
        mean, rest, variance = (moment[live] for moment in self._row_moments)
        worth = (mean * rest / variance - 1)[None]
        return GroupPosterior(Betas(self._weights[live], worth * mean, worth * rest, self._top))

    def _given(self, places: Floats, weights: Floats, count: int) -> Betas:
        scores, chances = nodes.normal_rule(count)
        within = self._grid / np.maximum(self._weights, 1e-300)[:, None]
        middles = self._peaks + self._sds * (within @ _SCORES)
        middles, sds = (np.interp(places, self._places, x)[:, None] for x in (middles, self._sds))
        odds, worths = (middles + sds * scores).ravel(), np.repeat(self._worths(places), count)
        a = self._successes[:, None] + worths * special.expit(odds)
        b = self._failures[:, None] + worths * special.expit(-odds)
        return Betas(floats(np.kron(weights, chances)), a, b, self._top)
