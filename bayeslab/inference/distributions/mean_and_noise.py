"""A belief of any shape about a mean, and an independent one about the noise."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.distributions import learning
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.forecasting import AmountForecast
from bayeslab.inference.distributions.likelihoods import SampleMean
from bayeslab.inference.distributions.normal_inverse_gamma import NormalInverseGamma
from bayeslab.inference.distributions.notation import Spelling, plainly
from bayeslab.inference.distributions.outcomes import Amount
from bayeslab.inference.distributions.smooth import GammaDensity
from bayeslab.inference.distributions.student import StudentT
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.saddle_point import log_gamma_density
from bayeslab.inference.numerics.tails import gamma_tail
from bayeslab.inference.numerics.validation import not_negative, positive, store


@dataclass(frozen=True)
class MeanAndNoise:
    """The prior `mean`, and a noise sd near `noise_guess`, a guess worth so many readings.

    The variance is scaled inverse chi-squared. A `worth` of 0 is flat in the log of the noise.
    After an update these three still state the prior, and `marginal` and `noise` are the beliefs.
    """

    mean: Distribution
    noise_guess: float
    worth: float
    seen: NormalInverseGamma = field(default=NormalInverseGamma.reference(), kw_only=True)
    """What the readings alone have taught."""

    def __post_init__(self) -> None:
        if not isinstance(self.mean, Distribution):
            raise InputError("The prior for the mean must be a belief about one number.")
        store(self, noise_guess=positive("guess at the noise", self.noise_guess))
        store(self, worth=not_negative("worth of the guess at the noise", self.worth))

    def update(
        self, *, count: float, sample_mean: float, sample_sd: float, weight: float = 1
    ) -> Self:
        """After `count` readings, as for a `NormalInverseGamma`."""
        seen = self.seen.update(
            count=count, sample_mean=sample_mean, sample_sd=sample_sd, weight=weight
        )
        return replace(self, seen=seen)

    def log_evidence(
        self, *, count: float, sample_mean: float, sample_sd: float, weight: float = 1
    ) -> float:
        """The log of the joint density of readings with this mean and sd, averaged over this."""
        after = self.update(
            count=count, sample_mean=sample_mean, sample_sd=sample_sd, weight=weight
        )
        if count == 0:
            return 0.0
        self._check_noise()
        return after._log_area - self._log_area + (math.log(weight) - count * _LOG_TWO_PI) / 2

    def scaled(self, factor: float) -> Self:
        """The same guesses at mean and noise, held `factor` times as firmly."""
        mean = self.mean.scaled(factor)  # type: ignore[attr-defined]
        return replace(self, mean=mean, worth=self.worth * factor, seen=self.seen.scaled(factor))

    def notation(self, spell: Spelling = plainly) -> str:
        return self.marginal.notation(spell)

    @property
    def marginal(self) -> Distribution:
        """The belief about the mean, whatever the noise."""
        return self._learnt[0]

    @property
    def noise(self) -> Distribution:
        """The belief about the sd of one reading, whatever the mean."""
        self._check_noise()
        return AmountForecast(self.marginal, _NoiseSd(self._pooled))

    def predictive(self, count: float = 1) -> Distribution:
        """The mean to expect of `count` further readings."""
        self._check_noise()
        outcome = _FurtherMean(self._pooled, positive("number of readings", count))
        return AmountForecast(self.marginal, outcome)

    @cached_property
    def _pooled(self) -> NormalInverseGamma:
        """The readings and the guess at the noise, under a flat prior for the mean."""
        shape = self.seen.shape + self.worth / 2
        return replace(
            self.seen, shape=shape, scale=self.seen.scale + self.worth * self.noise_guess**2 / 2
        )

    @cached_property
    def _learnt(self) -> learning.Learnt:
        """With the noise integrated out, the likelihood of the mean has the shape of a t."""
        shape = self._pooled.marginal if self.seen.count else None
        return learning.learn(self.mean, SampleMean(shape))

    @property
    def _log_area(self) -> float:
        """The log integral of the unscaled joint density, over both mean and noise."""
        pooled = self._pooled
        log_area = math.lgamma(pooled.shape + 0.5) - (pooled.shape + 0.5) * math.log(pooled.scale)
        if not self.seen.count:
            return log_area
        return log_area + self._learnt[1] - pooled.marginal.logpdf(pooled.centre)

    def _check_noise(self) -> None:
        if self._pooled.scale == 0:
            raise InputError(
                "With no guess at the noise, this prior predicts nothing. "
                "Give that guess a worth above 0, or add readings that differ."
            )


_LOG_TWO_PI = math.log(2 * math.pi)


@dataclass(frozen=True)
class _GivenMean(Amount):
    """Given the mean, the variance is inverse gamma with this shape and scale."""

    pooled: NormalInverseGamma

    @property
    def _shape(self) -> float:
        return self.pooled.shape + 0.5

    def _scale(self, value: Floats) -> Floats:
        gap = np.clip(value - self.pooled.centre, -1e140, 1e140)
        return self.pooled.scale + self.pooled.count / 2 * gap * gap

    def _mean_variance(self, belief: Distribution) -> float:
        if self._shape <= 1:
            return math.inf
        spread = self.pooled.count / 2 * belief.sd**2 if self.pooled.count else 0.0
        return (float(self._scale(floats(belief.mean))) + spread) / (self._shape - 1)


@dataclass(frozen=True)
class _FurtherMean(_GivenMean):
    count: float

    @cached_property
    def _standard(self) -> StudentT:
        return StudentT(2 * self._shape, 0, 1)

    def _width(self, value: Floats) -> Floats:
        return np.sqrt(self._scale(value) / (self._shape * self.count))

    def log_chance(self, x: Floats, value: Floats) -> Floats:
        width = self._width(value)
        return floats(self._standard._logpdf((x - value) / width) - np.log(width))

    def tail(self, x: Floats, value: Floats, *, upper: bool) -> Floats:
        return self._standard._tail((x - value) / self._width(value), upper=upper)

    def landmarks(self, x: Floats) -> Floats:
        return x + self._width(x) * self._standard.landmarks

    def at_scores(self, scores: Floats, value: Floats) -> Floats:
        t = special.stdtrit(self._standard.df, special.ndtr(scores))
        return floats(value + self._width(value) * t)

    def moments(self, belief: Distribution) -> tuple[float, float]:
        return belief.mean, math.sqrt(belief.sd**2 + self._mean_variance(belief) / self.count)

    def draw(self, random: np.random.Generator, value: Floats) -> NDArray[np.generic]:
        return value + self._width(value) * self._standard._draw(random, value.size)


@dataclass(frozen=True)
class _NoiseSd(_GivenMean):
    least = 0.0

    def _ratio(self, x: Floats, value: Floats) -> Floats:
        """The scale over the variance, which is a standard Gamma."""
        return floats(np.clip(self._scale(value) / np.maximum(x, 1e-140) ** 2, 1e-300, 1e280))

    def log_chance(self, x: Floats, value: Floats) -> Floats:
        ratio = self._ratio(x, value) / self._shape
        log_slope = np.log(2 * ratio) - np.log(np.maximum(x, 1e-140))
        return floats(log_gamma_density(self._shape, ratio) + log_slope)

    def tail(self, x: Floats, value: Floats, *, upper: bool) -> Floats:
        return gamma_tail(self._shape, self._ratio(x, value), upper=not upper)

    def landmarks(self, x: Floats) -> Floats:
        if not self.pooled.count:
            return 0 * x
        scales = np.exp(GammaDensity(self._shape, 1.0).edges) * np.minimum(x, 1e140) ** 2
        gaps = np.sqrt(np.maximum(scales - self.pooled.scale, 0) * 2 / self.pooled.count)
        return floats(self.pooled.centre + np.concatenate([-gaps, gaps], axis=1))

    def at_scores(self, scores: Floats, value: Floats) -> Floats:
        ratios = np.maximum(special.gammainccinv(self._shape, special.ndtr(scores)), 1e-200)
        return floats(np.sqrt(self._scale(value) / ratios))

    def moments(self, belief: Distribution) -> tuple[float, float]:
        if self._shape <= 0.5:
            return math.inf, math.inf
        values, shares = belief.points()
        mean = float(shares @ np.sqrt(self._scale(values)) / special.poch(self._shape - 0.5, 0.5))
        return mean, math.sqrt(max(self._mean_variance(belief) - mean * mean, 0))

    def draw(self, random: np.random.Generator, value: Floats) -> NDArray[np.generic]:
        return np.sqrt(self._scale(value) / random.gamma(self._shape, 1, value.size))
