"""Joint belief about a normal mean and its noise."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.distributions.noise import Noise
from bayeslab.inference.distributions.normal import weighted_count, weighted_mean
from bayeslab.inference.distributions.notation import Spelling, plainly
from bayeslab.inference.distributions.student import StudentT
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.inference.numerics.inversion import solve
from bayeslab.inference.numerics.validation import (
    finite,
    inner_chance,
    not_negative,
    positive,
    store,
    written,
)

_REFERENCE_SHAPE = -0.5
_ANGLES = np.linspace(0, 2 * np.pi, 129)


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
            raise InputError(f"The shape must be -0.5 or more, not {written(self.shape)}.")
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

    @property
    def noise(self) -> Noise:
        """The belief about the sd of one reading, whatever the mean."""
        self._check_proper()
        return Noise(self.shape, self.scale)

    @property
    def peak(self) -> tuple[float, float]:
        """The mean and the noise sd at which their joint density is highest."""
        self._check_proper()
        return self.centre, math.sqrt(self.scale / (self.shape + 1))

    def contours(self, masses: Sequence[float]) -> list[list[Floats]]:
        """For each chance, closed curves (rows of mean and noise sd) round its smallest region."""
        centre, top = self.peak
        outlines = []
        for mass in masses:
            log_precision, score = _contour(self.shape, inner_chance("chance in a contour", mass))
            sd = top * np.exp(-log_precision / 2)
            outlines.append([np.stack([centre + score * sd / math.sqrt(self.count), sd], axis=1)])
        return outlines

    def _student(self, noise_share: float) -> StudentT:
        self._check_proper()
        variance = self.scale / self.shape * (1 / self.count + noise_share)
        return StudentT(2 * self.shape, self.centre, math.sqrt(variance))

    def _check_proper(self) -> None:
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


@lru_cache(maxsize=512)
def _contour(shape: float, mass: float) -> tuple[Floats, Floats]:
    """Points t and z round the level curve of the density of (mean, sd) that holds `mass`.

    t is the log of the precision over that at the peak, and z the mean's standard score given the
    sd. The log density has then fallen by (shape + 1) (exp(t) - 1 - t) + z² / 2.
    """
    peak, precision = shape + 1, Gamma(shape, 1)

    def outline(log_fall: float) -> tuple[Floats, Floats]:
        fall = math.exp(log_fall) / peak
        ends = np.array([-1.0, 1.0]) * math.sqrt(2 * fall)
        for _ in range(8):  # Newton's method, on a convex function.
            ends -= (np.expm1(ends) - ends - fall) / np.expm1(ends)
        t = ends.mean() + np.ptp(ends) / 2 * np.cos(_ANGLES)
        reach = np.sqrt(2 * peak * np.maximum(fall - (np.expm1(t) - t), 0))
        return t, np.copysign(reach, np.sin(_ANGLES))

    def excess(log_fall: float) -> float:
        t, z = outline(log_fall)
        g = peak * np.exp(t)
        # By the angle the integrand is smooth and periodic, which suits the trapezoidal rule.
        slices = precision.pdf(g) * g * special.erf(z / math.sqrt(2)) * np.sin(_ANGLES)
        return float(np.trapezoid(slices, _ANGLES) * np.ptp(t) / 4) - mass

    return outline(solve(excess, math.log(-math.log1p(-mass)), 0.5, limit=30))
