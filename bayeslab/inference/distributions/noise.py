"""Belief about the noise of a normal reading, as a standard deviation."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.distributions.notation import Spelling, plainly
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.saddle_point import stirling_error
from bayeslab.inference.numerics.validation import positive, store


@dataclass(frozen=True)
class Noise(Distribution):
    """The square root of a variance that is InverseGamma(shape, scale)."""

    shape: float
    scale: float

    def __post_init__(self) -> None:
        store(self, shape=positive("shape", self.shape), scale=positive("scale", self.scale))

    def notation(self, spell: Spelling = plainly) -> str:
        return f"√InverseGamma({spell(self.shape, math.inf)}, {spell(self.scale, math.inf)})"

    @property
    def support(self) -> tuple[float, float]:
        return 0.0, math.inf

    @property
    def mean(self) -> float:
        if self.shape <= 0.5:
            return math.inf
        return math.sqrt(self.scale / self.shape) * math.exp(self._log_stretch)

    @property
    def sd(self) -> float:
        if self.shape <= 1:
            return math.inf
        # The mean square over the squared mean, as a log, which is tiny after many readings.
        excess = -math.log1p(-1 / self.shape) - 2 * self._log_stretch
        return self.mean * math.sqrt(math.expm1(excess))

    @property
    def mode(self) -> float:
        return math.sqrt(self.scale / (self.shape + 0.5))

    @property
    def _log_stretch(self) -> float:
        """log(√a Γ(a − ½) / Γ(a)) by Stirling's formula, whose large terms cancel on paper."""
        a = self.shape
        errors = float(stirling_error(a - 0.5) - stirling_error(a))
        return float(special.xlog1py(a - 1, -0.5 / a)) + 0.5 + errors

    @property
    def _precision(self) -> Gamma:
        """Of scale / variance."""
        return Gamma(self.shape, 1)

    def _as_precision(self, x: Floats) -> Floats:
        with np.errstate(divide="ignore", over="ignore"):
            return floats(np.minimum((math.sqrt(self.scale) / x) ** 2, 1e300))

    def _logpdf(self, x: Floats) -> Floats:
        precision = np.maximum(self._as_precision(x), 1e-300)
        log_slope = math.log(2 / math.sqrt(self.scale)) + 1.5 * np.log(precision)
        return floats(self._precision.logpdf(precision) + log_slope)

    def _tail(self, x: Floats, *, upper: bool) -> Floats:
        return self._precision._tail(self._as_precision(x), upper=not upper)

    def _tail_quantile(self, tails: Floats, *, upper: bool) -> Floats:
        precision = self._precision._tail_quantile(tails, upper=not upper)
        with np.errstate(divide="ignore"):
            return floats(math.sqrt(self.scale) / np.sqrt(precision))
