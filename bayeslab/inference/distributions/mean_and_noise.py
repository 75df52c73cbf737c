"""A belief of any shape about a mean, and an independent one about the noise."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from bayeslab.errors import InputError
from bayeslab.inference.distributions import learning
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.forecasting import amount
from bayeslab.inference.distributions.given_mean import FurtherMean, NoiseSd
from bayeslab.inference.distributions.joint_regions import Ridge
from bayeslab.inference.distributions.likelihoods import SampleMean
from bayeslab.inference.distributions.normal_inverse_gamma import NormalInverseGamma
from bayeslab.inference.distributions.notation import Spelling, plainly
from bayeslab.inference.numerics.arrays import Floats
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
        return (
            after._log_area
            - self._log_area
            + (math.log(weight) - count * math.log(2 * math.pi)) / 2
        )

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
        return amount(self.marginal, NoiseSd(self._pooled))

    def predictive(self, count: float = 1) -> Distribution:
        """The mean to expect of `count` further readings."""
        self._check_noise()
        outcome = FurtherMean(self._pooled, positive("number of readings", count))
        return amount(self.marginal, outcome)

    @property
    def peak(self) -> tuple[float, float]:
        """The mean and the noise sd at which their joint density is highest."""
        return self._ridge.peak()

    def contours(self, masses: Sequence[float]) -> list[list[Floats]]:
        """For each chance, closed curves (rows of mean and noise sd) round its smallest region."""
        return self._ridge.contours(masses)

    @property
    def _ridge(self) -> Ridge:
        self._check_noise()
        if self.marginal.atoms[0].size:
            raise InputError(
                "This prior gives single values of the mean a chance of their own, so there is no "
                "smooth region to outline. Look at the noise alone, or use a prior with no spikes."
            )
        return Ridge(self.marginal, self._pooled.shape, NoiseSd(self._pooled).scale)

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
