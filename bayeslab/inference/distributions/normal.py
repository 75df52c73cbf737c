"""The normal distribution: belief about a mean, updated by readings with known noise."""

import math
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from scipy import special

from bayeslab.inference.distributions.notation import Spelling, plainly
from bayeslab.inference.distributions.quantiles import Quantile, two_quantiles
from bayeslab.inference.distributions.smooth import SCORES
from bayeslab.inference.distributions.symmetric import Symmetric
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.saddle_point import LOG_ROOT_TWO_PI
from bayeslab.inference.numerics.validation import counted, finite, not_negative, positive, store


# Slots and bare fields let `mean` and `sd` take the place of the inherited properties.
@dataclass(frozen=True, slots=True)
class Normal(Symmetric):
    """Belief about a mean.

    >>> Normal(0, 1).update(count=3, sample_mean=4, noise_sd=1).sd
    0.5
    """

    mean: float = field()
    sd: float = field()

    def __post_init__(self) -> None:
        store(self, mean=finite("mean", self.mean), sd=positive("standard deviation", self.sd))

    @classmethod
    def from_range(cls, low: float, high: float, *, level: float = 0.9) -> Self:
        """The prior whose interval at `level` runs from `low` to `high`."""
        return cls(*cls(0, 1)._spanning(low, high, level))

    @classmethod
    def from_quantiles(cls, first: Quantile, second: Quantile) -> Self:
        """The prior with each pair's chance below its value, such as (0.5, 100), (0.9, 120)."""
        (below, low), (up_to, high) = two_quantiles(first, second)
        lower, higher = special.ndtri([below, up_to]).tolist()
        sd = (high - low) / (higher - lower)
        return cls(low - lower * sd, sd)

    @classmethod
    def from_mean_sd(cls, mean: float, sd: float) -> Self:
        return cls(mean, sd)

    def update(
        self, *, count: float, sample_mean: float, noise_sd: float, weight: float = 1
    ) -> Self:
        """After `count` readings, each of which counts as `weight` of one."""
        ratio = self._precision_ratio(weighted_count(count, weight), noise_sd)
        mean = weighted_mean(self.mean, 1.0, finite("sample mean", sample_mean), ratio)
        return type(self)(mean, self.sd / math.sqrt(1 + ratio))

    def log_evidence(
        self, *, count: float, sample_mean: float, noise_sd: float, weight: float = 1
    ) -> float:
        """The log density of this sample mean, averaged over this belief."""
        if (worth := weighted_count(count, weight)) == 0:
            return 0.0
        forecast = self.predictive(noise_sd=noise_sd, count=worth)
        return forecast.logpdf(finite("sample mean", sample_mean))

    def scaled(self, factor: float) -> Self:
        """The same mean, with `factor` times the precision."""
        return type(self)(self.mean, self.sd / math.sqrt(positive("factor", factor)))

    def predictive(self, *, noise_sd: float, count: float = 1) -> Self:
        """The mean to expect of `count` further readings."""
        noise = positive("noise sd", noise_sd) / math.sqrt(positive("number of readings", count))
        return type(self)(self.mean, math.hypot(self.sd, noise))

    def notation(self, spell: Spelling = plainly) -> str:
        return f"Normal({spell(self.mean, self.sd)}, sd {spell(self.sd, math.inf)})"

    @property
    def landmarks(self) -> Floats:
        return self.mean + self.sd * SCORES

    def _precision_ratio(self, count: float, noise_sd: float) -> float:
        """The precision of the sample mean over that of this belief."""
        ratio = self.sd / positive("noise sd", noise_sd)
        return not_negative("number of readings", count) * ratio * ratio

    def _logpdf(self, x: Floats) -> Floats:
        z = (x - self.mean) / self.sd
        return -z * z / 2 - (math.log(self.sd) + LOG_ROOT_TWO_PI)

    def _tail(self, x: Floats, *, upper: bool) -> Floats:
        with np.errstate(over="ignore"):
            return floats(special.ndtr((x - self.mean) / (-self.sd if upper else self.sd)))

    def _tail_quantile(self, tails: Floats, *, upper: bool) -> Floats:
        return floats(self.mean + (-self.sd if upper else self.sd) * special.ndtri(tails))


def weighted_count(count: float, weight: float) -> float:
    return counted("number of readings", count) * positive("weight", weight)


def weighted_mean(first: float, first_weight: float, second: float, second_weight: float) -> float:
    """A step from the heavier value, so that a distant light one costs no digits."""
    if first_weight < second_weight:
        return weighted_mean(second, second_weight, first, first_weight)
    return first + (second - first) * (second_weight / (first_weight + second_weight))
