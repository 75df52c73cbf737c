"""Joint belief about a normal mean and its noise."""

import math
from dataclasses import dataclass
from typing import Self

from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.distributions.normal import weighted_count, weighted_mean
from bayeslab.inference.distributions.notation import Spelling, plainly
from bayeslab.inference.distributions.student import StudentT
from bayeslab.inference.numerics.validation import finite, not_negative, positive, store

_REFERENCE_SHAPE = -0.5


@dataclass(frozen=True)
class NormalInverseGamma:
    """Variance ~ InverseGamma(shape, scale), and mean ~ Normal(centre, variance / count).

    >>> NormalInverseGamma.reference().update(count=4, sample_mean=10, sample_sd=2).marginal
    StudentT(df=3.0, centre=10.0, scale=1.0)
    """

    centre: float
    count: float
    shape: float
    scale: float

    def __post_init__(self) -> None:
        if self.shape < _REFERENCE_SHAPE:
            raise InputError(f"The shape must be -0.5 or more, not {self.shape:,.12g}.")
        store(
            self,
            centre=finite("centre", self.centre),
            count=not_negative("prior count", self.count),
            shape=finite("shape", self.shape),
            scale=not_negative("scale", self.scale),
        )

    @classmethod
    def reference(cls) -> Self:
        """Flat in the mean and in the log of the noise, so it suits data on any scale."""
        return cls(0, 0, _REFERENCE_SHAPE, 0)

    def update(
        self, *, count: float, sample_mean: float, sample_sd: float, weight: float = 1
    ) -> Self:
        """After `count` readings; `sample_sd` has divisor n - 1 and is unused for one reading.

        For the mean they count as `weight` times as many. What they say of the noise is unchanged.
        """
        if (worth := weighted_count(count, weight)) == 0:
            return self
        scale = self.scale + self._squares(count, worth, sample_mean, sample_sd) / 2
        centre = weighted_mean(self.centre, self.count, sample_mean, worth)
        return type(self)(centre, self.count + worth, self.shape + count / 2, scale)

    def log_evidence(
        self, *, count: float, sample_mean: float, sample_sd: float, weight: float = 1
    ) -> float:
        """The log of the joint density of readings with this mean and sd, averaged over this."""
        if (worth := weighted_count(count, weight)) == 0:
            return 0.0
        if min(self.count, self.shape, self.scale) <= 0:
            raise InputError(
                "A vague prior predicts nothing, so it has no evidence. "
                "State a prior for the mean and the noise."
            )
        growth, half = self._squares(count, worth, sample_mean, sample_sd) / 2, count / 2
        return float(
            special.gammaln(half)
            - special.betaln(self.shape, half)
            - self.shape * math.log1p(growth / self.scale)
            - half * math.log(2 * math.pi * (self.scale + growth))
            + math.log(weight * self.count / (self.count + worth)) / 2
        )

    def _squares(self, count: float, worth: float, sample_mean: float, sample_sd: float) -> float:
        """Gelman et al., Bayesian Data Analysis, section 3.3."""
        gap = finite("sample mean", sample_mean) - self.centre
        sd = not_negative("sample sd", sample_sd) if count > 1 else 0.0
        return (count - 1) * sd * sd + self.count * worth / (self.count + worth) * gap * gap

    def scaled(self, factor: float) -> Self:
        """The same guesses at mean and noise, held `factor` times as firmly."""
        factor = positive("factor", factor)
        shape = self.shape * factor if self.shape > 0 else self.shape
        return type(self)(self.centre, self.count * factor, shape, self.scale * factor)

    def notation(self, spell: Spelling = plainly) -> str:
        return self.marginal.notation(spell)

    @property
    def marginal(self) -> StudentT:
        """The belief about the mean, whatever the noise."""
        return self._student(0.0)

    def predictive(self, count: float = 1) -> StudentT:
        """The mean to expect of `count` further readings."""
        return self._student(1 / positive("number of readings", count))

    def _student(self, noise_share: float) -> StudentT:
        if self.count == 0 or self.shape <= 0:
            raise InputError(
                "With the noise unknown, this prior needs at least 2 readings. "
                "Add readings, or state a prior for the mean and the noise."
            )
        if self.scale == 0:
            raise InputError(
                "The readings have a spread of 0, so they say nothing about the noise. "
                "Add readings that differ, or state a prior for the noise."
            )
        variance = self.scale / self.shape * (1 / self.count + noise_share)
        return StudentT(2 * self.shape, self.centre, math.sqrt(variance))
