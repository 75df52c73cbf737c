"""What further data would show if the unknown number were known.

Each method takes outcomes as a column and values of the unknown number as rows.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.smooth import SCORES, BetaDensity, GammaDensity
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.saddle_point import (
    LOG_ROOT_TWO_PI,
    log_binomial,
    log_gamma_density,
)
from bayeslab.inference.numerics.tails import binomial_tail, gamma_tail

_PLAIN_COUNTS = 1000
"""Up to here the textbook's formulas keep 12 digits, and they are several times quicker."""


class Outcome(ABC):
    @abstractmethod
    def log_chance(self, x: Floats, value: Floats) -> Floats:
        """The log of the chance of a count, or of the density of any other outcome."""

    @abstractmethod
    def tail(self, x: Floats, value: Floats, *, upper: bool) -> Floats:
        """The chance of less than `x`, or of `x` and more."""

    @abstractmethod
    def landmarks(self, x: Floats) -> Floats:
        """For each outcome, a row of values between which both of those change smoothly."""

    @abstractmethod
    def spread(self, x: Floats, value: float) -> Floats:
        """Roughly how widely outcomes near `x` scatter, if `value` is a usual one."""

    @abstractmethod
    def draw(self, random: np.random.Generator, value: Floats) -> NDArray[np.generic]: ...


class CountOutcome(Outcome):
    @abstractmethod
    def log_rise(self, k: Floats, value: Floats) -> tuple[Floats, float]:
        """The slope of the upper tail in the value, as a log and a factor."""

    @abstractmethod
    def moments(self, mean: float, sd: float) -> tuple[float, float]:
        """The count's mean and sd, from those of the belief."""

    @abstractmethod
    def stop(self, highest: float) -> float:
        """The first count that has no chance, if the value is at most `highest`."""

    def spread(self, x: Floats, value: float) -> Floats:
        return floats(np.sqrt(x + 1))


@dataclass(frozen=True)
class Successes(CountOutcome):
    """Each trial succeeds with the chance `floor` + `slope` × the value."""

    trials: float
    floor: float = 0.0
    slope: float = 1.0

    def _rate(self, value: Floats) -> Floats:
        return np.minimum(np.maximum(self.floor + self.slope * value, 0), 1)

    def log_chance(self, x: Floats, value: Floats) -> Floats:
        return _log_binomial(x, self.trials, self._rate(value))

    def tail(self, x: Floats, value: Floats, *, upper: bool) -> Floats:
        return binomial_tail(x, self.trials, self._rate(value), upper=upper)

    def log_rise(self, k: Floats, value: Floats) -> tuple[Floats, float]:
        return _log_binomial(k - 1, self.trials - 1, self._rate(value)), self.trials * self.slope

    def landmarks(self, x: Floats) -> Floats:
        rates = special.expit(BetaDensity(np.maximum(x, 1), self.trials - x + 1).edges)
        return floats((rates - self.floor) / self.slope)

    def moments(self, mean: float, sd: float) -> tuple[float, float]:
        rate, n = float(self._rate(floats(mean))), self.trials
        return n * rate, math.sqrt(n * rate * (1 - rate) + n * (n - 1) * (self.slope * sd) ** 2)

    def stop(self, highest: float) -> float:
        return self.trials + 1

    def draw(self, random: np.random.Generator, value: Floats) -> NDArray[np.generic]:
        return random.binomial(int(self.trials), self._rate(value))


@dataclass(frozen=True)
class EventCount(CountOutcome):
    exposure: float

    def log_chance(self, x: Floats, value: Floats) -> Floats:
        if x.max(initial=0) <= _PLAIN_COUNTS:
            mean = np.minimum(value * self.exposure, 1e290)
            return floats(x * _log(mean) - mean - special.gammaln(x + 1))
        ratio = np.minimum(value * (self.exposure / (x + 1)), 1e290)
        return floats(log_gamma_density(x + 1, ratio) - np.log(x + 1))

    def tail(self, x: Floats, value: Floats, *, upper: bool) -> Floats:
        return gamma_tail(x, value * self.exposure, upper=not upper)

    def log_rise(self, k: Floats, value: Floats) -> tuple[Floats, float]:
        return self.log_chance(k - 1, value), self.exposure

    def landmarks(self, x: Floats) -> Floats:
        return np.exp(GammaDensity(np.maximum(x, 1), self.exposure).edges)

    def moments(self, mean: float, sd: float) -> tuple[float, float]:
        count = self.exposure * mean
        return count, math.hypot(math.sqrt(count), self.exposure * sd)

    def stop(self, highest: float) -> float:
        most = min(self.exposure * highest, 1e18)
        return float(math.ceil(most + 40 * math.sqrt(most) + 200))

    def draw(self, random: np.random.Generator, value: Floats) -> NDArray[np.generic]:
        return random.poisson(np.minimum(value * self.exposure, 1e18))


class Amount(Outcome):
    """An outcome that has a density."""

    least = -math.inf

    @abstractmethod
    def at_scores(self, scores: Floats, value: Floats) -> Floats:
        """Roughly the outcomes with the tail chances of these normal scores."""

    @abstractmethod
    def moments(self, belief: Distribution) -> tuple[float, float]:
        """The outcome's mean and sd, when the value follows this belief."""

    def spread(self, x: Floats, value: float) -> Floats:
        return floats(np.ptp(self.at_scores(np.array([-1.0, 1.0]), floats(value))))


@dataclass(frozen=True)
class NoisyMean(Amount):
    """The value, plus normal noise with this sd."""

    sd: float

    def log_chance(self, x: Floats, value: Floats) -> Floats:
        score = (x - value) / self.sd
        return -score * score / 2 - (math.log(self.sd) + LOG_ROOT_TWO_PI)

    def tail(self, x: Floats, value: Floats, *, upper: bool) -> Floats:
        return floats(special.ndtr((value - x if upper else x - value) / self.sd))

    def landmarks(self, x: Floats) -> Floats:
        return x + self.sd * SCORES

    def at_scores(self, scores: Floats, value: Floats) -> Floats:
        return value + self.sd * scores

    def moments(self, belief: Distribution) -> tuple[float, float]:
        return belief.mean, math.hypot(belief.sd, self.sd)

    def draw(self, random: np.random.Generator, value: Floats) -> NDArray[np.generic]:
        return random.normal(value, self.sd)


@dataclass(frozen=True)
class TotalWait(Amount):
    """A Gamma with this `shape`, whose rate is the value over `variation`."""

    least = 0.0
    shape: float
    variation: float

    def log_chance(self, x: Floats, value: Floats) -> Floats:
        per_mean = np.maximum(value / (self.variation * self.shape), 1e-300)
        ratio = np.clip(x * per_mean, 1e-300, 1e290)
        return floats(log_gamma_density(self.shape, ratio) + np.log(per_mean))

    def tail(self, x: Floats, value: Floats, *, upper: bool) -> Floats:
        return gamma_tail(self.shape, x * value / self.variation, upper=upper)

    def landmarks(self, x: Floats) -> Floats:
        totals = np.exp(GammaDensity(self.shape, 1.0).edges)
        return floats(totals * self.variation / np.maximum(x, 1e-200))

    def at_scores(self, scores: Floats, value: Floats) -> Floats:
        totals = special.gammaincinv(self.shape, special.ndtr(scores))
        return floats(totals * self.variation / np.maximum(value, 1e-200))

    def moments(self, belief: Distribution) -> tuple[float, float]:
        mean = self.shape * self.variation * belief.mean_of_inverse(1)
        square = self.shape * (self.shape + 1) * self.variation**2 * belief.mean_of_inverse(2)
        return mean, math.sqrt(max(square - mean * mean, 0)) if square < math.inf else math.inf

    def draw(self, random: np.random.Generator, value: Floats) -> NDArray[np.generic]:
        return random.gamma(self.shape, self.variation / np.maximum(value, 1e-200))


def _log_binomial(k: Floats, trials: float, rate: Floats) -> Floats:
    if trials > _PLAIN_COUNTS:
        return log_binomial(k, trials, rate, 1 - rate)
    ways = -math.log1p(trials) - special.betaln(k + 1, trials - k + 1)
    return floats(ways + k * _log(rate) + (trials - k) * _log(1 - rate))


def _log(x: Floats) -> Floats:
    """Finite at 0, so that 0 times it is 0."""
    with np.errstate(divide="ignore"):
        return floats(np.maximum(np.log(x), -1e4))
