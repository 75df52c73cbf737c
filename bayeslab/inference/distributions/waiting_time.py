"""The time until further events, when their rate is uncertain."""

import math
from dataclasses import dataclass

import numpy as np

from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.notation import Spelling, plainly
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.saddle_point import log_beta_density
from bayeslab.inference.numerics.tails import beta_quantile, beta_tail
from bayeslab.inference.numerics.validation import positive, store


@dataclass(frozen=True)
class WaitingTime(Distribution):
    """A scaled beta prime (Lomax for one event): time / (time + scale) is Beta(events, shape)."""

    events: float
    shape: float
    scale: float

    def __post_init__(self) -> None:
        store(
            self,
            events=positive("number of events", self.events),
            shape=positive("shape", self.shape),
            scale=positive("scale", self.scale),
        )

    def notation(self, spell: Spelling = plainly) -> str:
        events, shape, scale = (spell(x, math.inf) for x in (self.events, self.shape, self.scale))
        return f"BetaPrime({events}, {shape}, scale {scale})"

    @property
    def support(self) -> tuple[float, float]:
        return 0.0, math.inf

    @property
    def mean(self) -> float:
        return self.scale * self.events / (self.shape - 1) if self.shape > 1 else math.inf

    @property
    def sd(self) -> float:
        if self.shape <= 2:
            return math.inf
        return self.mean * math.sqrt((1 + (self.shape - 1) / self.events) / (self.shape - 2))

    @property
    def finite_moments(self) -> float:
        return self.shape

    @property
    def mode(self) -> float:
        return self.scale * max(self.events - 1, 0) / (self.shape + 1)

    @property
    def mean_reciprocal(self) -> float:
        return self.shape / self.scale / (self.events - 1) if self.events > 1 else math.inf

    def _shares(self, x: Floats) -> tuple[Floats, Floats]:
        """The Beta variable and its complement, each to full precision."""
        with np.errstate(divide="ignore", over="ignore"):
            return 1 / (1 + self.scale / np.abs(x)), 1 / (1 + x / self.scale)

    def _logpdf(self, x: Floats) -> Floats:
        share, rest = self._shares(x)
        rest = np.maximum(rest, 1e-308)
        log_slope = 2 * np.log(rest) - math.log(self.scale)
        return floats(log_beta_density(self.events, self.shape, share, rest) + log_slope)

    def _tail(self, x: Floats, *, upper: bool) -> Floats:
        share, rest = self._shares(x)
        return np.where(
            share < rest,
            beta_tail(self.events, self.shape, share, upper=upper),
            beta_tail(self.shape, self.events, rest, upper=not upper),
        )

    def _tail_quantile(self, tails: Floats, *, upper: bool) -> Floats:
        share = beta_quantile(self.events, self.shape, tails, upper=upper)
        rest = beta_quantile(self.shape, self.events, tails, upper=not upper)
        with np.errstate(divide="ignore", over="ignore"):
            return self.scale * share / rest
