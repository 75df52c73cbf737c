"""What readings imply, given their mean: their noise, and the mean of further ones."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import special

from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.normal_inverse_gamma import NormalInverseGamma
from bayeslab.inference.distributions.outcomes import Amount
from bayeslab.inference.distributions.smooth import GammaDensity
from bayeslab.inference.distributions.student import StudentT
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.saddle_point import log_gamma_density
from bayeslab.inference.numerics.tails import gamma_tail


@dataclass(frozen=True)
class _GivenMean(Amount):
    """Given the mean, the variance is inverse gamma with this shape and scale."""

    pooled: NormalInverseGamma

    @property
    def _shape(self) -> float:
        return self.pooled.shape + 0.5

    def scale(self, value: Floats) -> Floats:
        gap = np.clip(value - self.pooled.centre, -1e140, 1e140)
        return self.pooled.scale + self.pooled.count / 2 * gap * gap

    def _mean_variance(self, belief: Distribution) -> float:
        if self._shape <= 1:
            return math.inf
        spread = self.pooled.count / 2 * belief.sd**2 if self.pooled.count else 0.0
        return (float(self.scale(floats(belief.mean))) + spread) / (self._shape - 1)


@dataclass(frozen=True)
class FurtherMean(_GivenMean):
    count: float

    @cached_property
    def _standard(self) -> StudentT:
        return StudentT(2 * self._shape, 0, 1)

    def _width(self, value: Floats) -> Floats:
        return np.sqrt(self.scale(value) / (self._shape * self.count))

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
class NoiseSd(_GivenMean):
    least = 0.0

    def _ratio(self, x: Floats, value: Floats) -> Floats:
        """The scale over the variance, which is a standard Gamma."""
        return floats(np.clip(self.scale(value) / np.maximum(x, 1e-140) ** 2, 1e-300, 1e280))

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
        return floats(np.sqrt(self.scale(value) / ratios))

    def moments(self, belief: Distribution) -> tuple[float, float]:
        if self._shape <= 0.5:
            return math.inf, math.inf
        values, shares = belief.points()
        mean = float(shares @ np.sqrt(self.scale(values)) / special.poch(self._shape - 0.5, 0.5))
        return mean, math.sqrt(max(self._mean_variance(belief) - mean * mean, 0))

    def draw(self, random: np.random.Generator, value: Floats) -> NDArray[np.generic]:
        return np.sqrt(self.scale(value) / random.gamma(self._shape, 1, value.size))
