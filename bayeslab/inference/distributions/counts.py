"""Predictions of a count: the beta-binomial and the negative binomial."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayeslab.inference.distributions.variable import RandomVariable
from bayeslab.inference.numerics.arrays import Floats, elementwise, floats
from bayeslab.inference.numerics.saddle_point import log_beta_density, log_binomial
from bayeslab.inference.numerics.summation import POINTS, run_sums
from bayeslab.inference.numerics.validation import not_negative, positive, store, tail_of, whole

_DOUBLINGS = POINTS * 2.0 ** np.arange(200)
_CUTS = np.linspace(0, 1, 33)
_FEW = 512
_MOST_AT_ONCE = 1e6
_LEFT_OFF_CHART = 1e-4


class Counts(RandomVariable):
    """A belief about a whole number, 0 or more.

    A family gives a pmf that is smooth between the whole numbers. Every other answer is a sum of
    it over runs that double in length, so the work grows with the log of the largest count.
    """

    @property
    @abstractmethod
    def mean(self) -> float: ...

    @property
    @abstractmethod
    def sd(self) -> float: ...

    @property
    @abstractmethod
    def _stop(self) -> float:
        """The first count from which every chance is 0, or too small for a float."""

    @abstractmethod
    def _smooth_pmf(self, k: Floats) -> Floats:
        """The pmf's formula, for any real `k` from 0 to `_stop` - 1."""

    @elementwise
    def pmf(self, k: ArrayLike) -> Floats:
        """The chance of exactly `k`."""
        k = floats(k)
        possible = (k >= 0) & (k < self._stop) & (k == np.floor(k))
        chances = np.minimum(self._smooth_pmf(np.where(possible, k, 0.0)), 1.0)
        return np.where(possible, chances, 0.0)

    def prob_at_most(self, k: float) -> float:
        return self._split(float(np.floor(k)) + 1)[0]

    def prob_at_least(self, k: float) -> float:
        return self._split(float(np.ceil(k)))[1]

    @property
    def median(self) -> int:
        """The least count with at least half of the chance at or below it."""
        return self._end(*self._runs(0.0, self._stop, self.mean), 0.5 - 1e-11, upper=False)

    def interval(self, level: float = 0.95) -> tuple[int, int]:
        """The narrowest range of counts that leaves at most half of 1 - `level` on each side."""
        tail = tail_of(level)
        runs = self._runs(0.0, self._stop, self.mean)
        return self._end(*runs, tail, upper=False), self._end(*runs, tail, upper=True)

    def bars(self, most: int = 60) -> tuple[Floats, Floats, Floats]:
        """First counts, last counts and chances of at most `most` bars, for a chart.

        The bars hold at least 99.98% of the chance. They are equally wide, except that the last
        stops at the largest possible count.
        """
        whole("number of bars", most, least=1)
        low, high = self.interval(1 - 2 * _LEFT_OFF_CHART)
        width = -((low - high - 1) // int(most))
        count = -((low - high - 1) // width)
        bounds = np.unique(np.minimum(float(low) + float(width) * np.arange(count + 1), self._stop))
        edges, chances = self._runs(bounds[0], bounds[-1], self.mean, bounds)
        sums = np.add.reduceat(chances, np.searchsorted(edges, bounds[:-1]))
        return bounds[:-1], bounds[1:] - 1, np.minimum(sums, 1.0)

    def _cdf(self, x: Floats) -> Floats:
        counts, places = np.unique(np.clip(np.floor(x), -1, self._stop), return_inverse=True)
        if len(counts) > 1 and counts[-1] - counts[0] <= min(_FEW * len(counts), _MOST_AT_ONCE):
            # Counts that lie close together share one running sum.
            steps = self.pmf(np.arange(counts[0] + 1, counts[-1] + 1))
            sums = np.cumsum(np.append(self.prob_at_most(counts[0]), steps))
            chances = np.minimum(sums[(counts - counts[0]).astype(int)], 1.0)
            chances[counts >= self._stop - 1] = 1.0
        else:
            chances = floats([k if np.isnan(k) else self.prob_at_most(k) for k in counts])
        return floats(chances[places]).reshape(x.shape)

    def _figure(self) -> dict[str, Any]:
        firsts, lasts, chances = self.bars()
        return {
            "data": [{"type": "bar", "x": (firsts + lasts) / 2, "y": chances}],
            "layout": {"yaxis": {"title": "Chance"}},
        }

    def _split(self, k: float) -> tuple[float, float]:
        """The chances below `k` and from `k` on. The side away from the mean is the one summed."""
        if k <= 0:
            return 0.0, 1.0
        if k >= self._stop:
            return 1.0, 0.0
        upper = k > self.mean
        _, chances = self._runs(k, self._stop, k) if upper else self._runs(0.0, k, k)
        tail = min(float(chances.sum()), 1.0)
        return (1 - tail, tail) if upper else (tail, 1 - tail)

    def _runs(
        self, start: float, stop: float, focus: float, breaks: ArrayLike = ()
    ) -> tuple[Floats, Floats]:
        """Edges and chances of runs that are short near `focus` and near the support's ends."""
        if stop - start <= _FEW:
            return self._singles(start, stop)
        marks = np.concatenate([[start, stop], floats(breaks), self._marks(focus)])
        edges = np.unique(np.clip(marks, start, stop))
        return edges, run_sums(self._smooth_pmf, edges)

    def _marks(self, focus: float) -> Floats:
        """Whole numbers between which the pmf is smooth enough to sum."""
        # Within half an sd of the focus the pmf changes little, unless that lies far in a tail.
        z = abs(focus - self.mean) / self.sd
        ends = [self._around(end) for end in (0.0, self._stop)]
        return np.concatenate([*ends, self._around(focus, self.sd / 2 / (1 + z))])

    def _around(self, place: float, least: float = 0.0) -> Floats:
        """Whole numbers at distances from `place` that double, from `least` on."""
        steps = _DOUBLINGS[slice(*np.searchsorted(_DOUBLINGS, [least, self._stop]))]
        return floats(np.floor(place) + np.concatenate([-steps, [0.0], steps]))

    def _singles(self, start: float, stop: float) -> tuple[Floats, Floats]:
        edges = start + np.arange(stop - start + 1)
        return edges, self._smooth_pmf(edges[:-1])

    def _end(self, edges: Floats, chances: Floats, tail: float, *, upper: bool) -> int:
        """The count at which the chance summed from one side passes `tail`."""
        tail *= 1 + 1e-12  # an exact tie must not be settled by rounding
        while True:
            passed = np.cumsum(chances[::-1] if upper else chances)
            whole_runs = min(int(np.searchsorted(passed, tail, side="right")), len(passed) - 1)
            tail -= passed[whole_runs - 1] if whole_runs else 0.0
            run = len(passed) - 1 - whole_runs if upper else whole_runs
            start, stop = edges[run : run + 2].tolist()
            if stop - start <= max(1.0, 1e-13 * stop):
                return int(start)
            edges, chances = self._finer(start, stop)

    def _finer(self, start: float, stop: float) -> tuple[Floats, Floats]:
        """Edges and chances of shorter runs that make up this one."""
        if stop - start <= _FEW:
            return self._singles(start, stop)
        edges = np.unique(start + np.floor((stop - start) * _CUTS))
        return edges, run_sums(self._smooth_pmf, edges)


@dataclass(frozen=True)
class BetaBinomial(Counts):
    """Successes in `trials`, when their rate follows Beta(alpha, beta)."""

    trials: float
    alpha: float
    beta: float

    def __post_init__(self) -> None:
        store(
            self,
            trials=whole("number of trials", self.trials),
            alpha=positive("alpha", self.alpha),
            beta=positive("beta", self.beta),
        )

    @property
    def mean(self) -> float:
        return self.trials * self.alpha / (self.alpha + self.beta)

    @property
    def sd(self) -> float:
        worth = self.alpha + self.beta
        return math.sqrt(self.mean * self.beta / worth * (worth + self.trials) / (worth + 1))

    @property
    def _stop(self) -> float:
        return self.trials + 1

    def _smooth_pmf(self, k: Floats) -> Floats:
        return floats(np.exp(log_beta_binomial(k, self.trials, self.alpha, self.beta)))

    def _draw(self, random: np.random.Generator, size: int) -> NDArray[np.int64]:
        return random.binomial(int(self.trials), random.beta(self.alpha, self.beta, size))


@dataclass(frozen=True)
class NegativeBinomial(Counts):
    """A Poisson count whose mean follows a Gamma with this `shape` and `scale`."""

    shape: float
    scale: float

    def __post_init__(self) -> None:
        store(self, shape=positive("shape", self.shape), scale=not_negative("scale", self.scale))

    @property
    def mean(self) -> float:
        return self.shape * self.scale

    @property
    def sd(self) -> float:
        return math.sqrt(self.mean * (1 + self.scale))

    @property
    def _stop(self) -> float:
        if self.scale == 0:
            return 1.0
        # The tail is normal, then geometric; 40 sd or 750 e-foldings each pass the least float.
        return float(math.ceil(self.mean + 40 * self.sd + 750 / math.log1p(1 / self.scale) + 200))

    def _smooth_pmf(self, k: Floats) -> Floats:
        return floats(np.exp(log_negative_binomial(k, self.shape, self.scale)))

    def _draw(self, random: np.random.Generator, size: int) -> NDArray[np.int64]:
        return random.poisson(random.gamma(self.shape, self.scale, size))


def log_negative_binomial(k: Floats, shape: float, scale: float) -> Floats:
    rest = floats(1 / (1 + scale))
    return floats(log_beta_density(k + 1, shape, scale * rest, rest) + np.log(rest / (k + shape)))


def log_beta_binomial(k: float | Floats, trials: float, alpha: float, beta: float) -> Floats:
    """Likelihood times prior over posterior, at the posterior mean, where each is well scaled."""
    a, b = alpha + k, beta + (trials - k)
    rate, rest = floats(a / (a + b)), floats(b / (a + b))
    return (
        log_binomial(k, trials, rate, rest)
        + log_beta_density(alpha, beta, rate, rest)
        - log_beta_density(a, b, rate, rest)
    )
