"""Predictions of a count, from a belief of any shape."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from bayeslab.inference.distributions.averaging import Average
from bayeslab.inference.distributions.counts import Counts
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.outcomes import CountOutcome
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.memory import remembered

_FEW = 64
_BERNOULLI = special.bernoulli(16)
_CUTS = np.linspace(0, 1, 9)[1:-1]
_SDS = np.array([-4.0, -2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 4])


class _ByTails(Counts):
    """For a count whose tail chances cost no more than its pmf, so that nothing is summed."""

    @abstractmethod
    def _below(self, k: Floats) -> Floats:
        """The chance of less than each `k`, from 1 to `_stop` - 1, to about 1e-9."""

    @abstractmethod
    def _beyond(self, k: float, *, upper: bool) -> float:
        """The chance of less than `k`, or of `k` and more, however small."""

    def _split(self, k: float) -> tuple[float, float]:
        if k <= 0 or k >= self._stop:
            return super()._split(k)
        upper = k > self.mean
        if (tail := self._beyond(k, upper=upper)) > 0.99:
            upper = not upper
            tail = self._beyond(k, upper=upper)
        return (1 - tail, tail) if upper else (tail, 1 - tail)

    def _runs(
        self, start: float, stop: float, focus: float, breaks: ArrayLike = ()
    ) -> tuple[Floats, Floats]:
        # Most forecasts lie among the first few counts, whose chances are then found just once.
        edges, chances = self._first_counts
        if stop <= edges[-1]:
            return edges[int(start) : int(stop) + 1], chances[int(start) : int(stop)]
        if start == 0 and stop == self._stop and chances.sum() > 1 - 1e-9:
            return edges, chances
        return self._wide_runs(start, stop, tuple(floats(breaks).tolist()))

    @cached_property
    def _first_counts(self) -> tuple[Floats, Floats]:
        stop = min(self._stop, np.ceil(self.mean + 12 * self.sd + 12))
        return self._singles(0, stop) if stop <= 2 * _FEW else (np.zeros(1), np.zeros(0))

    @remembered
    def _wide_runs(
        self, start: float, stop: float, breaks: tuple[float, ...]
    ) -> tuple[Floats, Floats]:
        if stop - start <= _FEW:
            return self._singles(start, stop)
        marks = floats(breaks) if breaks else self._marks(self.mean)
        edges = np.unique(np.clip(np.append(marks, [start, stop]), start, stop))
        return edges, self._between(edges)

    @remembered
    def interval(self, level: float = 0.95) -> tuple[int, int]:
        return super().interval(level)

    @remembered
    def _finer(self, start: float, stop: float) -> tuple[Floats, Floats]:
        if stop - start <= _FEW:
            return self._singles(start, stop)
        # Steps in proportion where the run spans many doublings, as it does in a heavy tail.
        is_long = stop > 16 * (start + _FEW)
        inner = (start + 1) * (stop / (start + 1)) ** _CUTS if is_long else (stop - start) * _CUTS
        edges = np.unique(np.append(np.floor(inner + start * (not is_long)), [start, stop]))
        return edges, self._between(edges)

    def _between(self, edges: Floats) -> Floats:
        below, inner = floats(edges > 0), (edges > 0) & (edges < self._stop)
        below[inner] = self._below(edges[inner])
        return np.maximum(np.diff(below), 0)

    def _marks(self, focus: float) -> Floats:
        marks = np.floor(self.mean + self.sd * _SDS) if self.sd < np.inf else np.zeros(0)
        return floats(marks)


@dataclass(frozen=True)
class CountForecast(_ByTails):
    """The count of an `outcome`, when its rate follows `belief`."""

    belief: Distribution
    outcome: CountOutcome

    @cached_property
    def _average(self) -> Average:
        return Average(self.belief, self.outcome)

    @property
    def mean(self) -> float:
        return self.outcome.moments(self.belief.mean, 0.0)[0]

    @property
    def sd(self) -> float:
        return self.outcome.moments(self.belief.mean, self.belief.sd)[1]

    @property
    def _stop(self) -> float:
        return self.outcome.stop(self.belief.support[1])

    def _smooth_pmf(self, k: Floats) -> Floats:
        return self._average.chance(k.ravel()).reshape(k.shape)

    @remembered
    def _singles(self, start: float, stop: float) -> tuple[Floats, Floats]:
        edges = start + np.arange(stop - start + 1)
        return edges, self._average.rough_chance(edges[:-1])

    def _below(self, k: Floats) -> Floats:
        return self._average.rough_tail(k, upper=False)

    def _beyond(self, k: float, *, upper: bool) -> float:
        return float(self._average.tail(floats([k]), upper=upper)[0])

    def _draw(self, random: np.random.Generator, size: int) -> NDArray[Any]:
        return self.outcome.draw(random, self.belief._draw(random, size))


@dataclass(frozen=True)
class LargestDrawn(_ByTails):
    """The largest of `count` numbers drawn from 1 to N with replacement. `belief` lists each N."""

    belief: Distribution
    count: int

    @cached_property
    def _moments(self) -> tuple[float, float]:
        sizes, chances = self.belief.atoms
        short, square = _shortfall(sizes, self.count)
        mean = float(chances @ (sizes - short))
        return mean, float(np.sqrt(np.abs(chances @ (square + (sizes - short - mean) ** 2))))

    @property
    def mean(self) -> float:
        return self._moments[0]

    @property
    def sd(self) -> float:
        return self._moments[1]

    @property
    def _stop(self) -> float:
        return self.belief.support[1] + 1

    def _log_at_most(self, k: Floats) -> Floats:
        """For each count and each N."""
        with np.errstate(divide="ignore"):
            return floats(self.count * np.log(np.minimum(k[..., None] / self.belief.atoms[0], 1.0)))

    def _smooth_pmf(self, k: Floats) -> Floats:
        sizes, chances = self.belief.atoms
        # (k / N) ** count, summed from the largest N down. In logs, as the powers overflow.
        sums = np.logaddexp.accumulate((np.log(chances) - self.count * np.log(sizes))[::-1])[::-1]
        drawn: Floats = np.maximum(k, 1)
        at_most = np.append(sums, -np.inf)[sizes.searchsorted(drawn)] + self.count * np.log(drawn)
        with np.errstate(divide="ignore"):
            return np.where(
                k < 1, 0, np.exp(at_most) * -np.expm1(self.count * np.log1p(-1 / drawn))
            )

    def _below(self, k: Floats) -> Floats:
        return floats(np.exp(self._log_at_most(k - 1)) @ self.belief.atoms[1])

    def _beyond(self, k: float, *, upper: bool) -> float:
        logs = self._log_at_most(floats(k - 1))
        return min(float((-np.expm1(logs) if upper else np.exp(logs)) @ self.belief.atoms[1]), 1)

    def _draw(self, random: np.random.Generator, size: int) -> NDArray[Any]:
        shares = (1 - random.random(size)) ** (1 / self.count)
        return np.ceil(self.belief._draw(random, size) * shares).astype(np.int64)


def _shortfall(sizes: Floats, count: int) -> tuple[Floats, Floats]:
    """The mean and variance of how far the largest number drawn falls short of each size.

    Both come from sums of (k / size) ** count over k below the size: term by term where those
    fall quickly, and otherwise by the Euler-Maclaurin formula.
    """

    def power_sum(power: int) -> Floats:
        total, term = sizes / (power + 1) - 0.5, power / sizes / 2
        for order in range(2, min(power, _BERNOULLI.size - 1) + 1, 2):
            total = total + _BERNOULLI[order] * term
            term = (
                term * (power - order + 1) * (power - order) / (order + 1) / (order + 2) / sizes**2
            )
        return total

    steps = np.arange(1.0, 41)
    chances = np.maximum(1 - steps / sizes[:, None], 0) ** count
    is_steep, mean = sizes < count, power_sum(count)
    square = np.where(
        is_steep, chances @ (2 * steps - 1), 2 * sizes * (mean - power_sum(count + 1)) - mean
    )
    mean = np.where(is_steep, chances.sum(axis=1), mean)
    return mean, square - mean * mean
