"""The Gamma distribution: belief about how often events happen, updated by counts or waits."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from bayeslab.errors import InputError
from bayeslab.inference.distributions.counts import NegativeBinomial, log_negative_binomial
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.notation import Spelling, plainly
from bayeslab.inference.distributions.quantiles import Quantile, reached, two_quantiles
from bayeslab.inference.distributions.smooth import GammaDensity, SmoothDensity, gamma_landmarks
from bayeslab.inference.distributions.waiting_time import WaitingTime
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.axes import LARGEST_LOG, LOG, Axis
from bayeslab.inference.numerics.inversion import solve
from bayeslab.inference.numerics.saddle_point import log_gamma_density, log_gamma_height
from bayeslab.inference.numerics.tails import gamma_quantile, gamma_tail
from bayeslab.inference.numerics.validation import (
    counted,
    not_negative,
    ordered,
    positive,
    store,
    tail_of,
    whole,
    written,
)


@dataclass(frozen=True)
class Gamma(Distribution):
    """Belief about events per unit of exposure: `shape` events seen in an exposure of `rate`.

    >>> Gamma(10, 1).update(events=55, exposure=5)
    Gamma(shape=65.0, rate=6.0)
    """

    shape: float
    rate: float

    def __post_init__(self) -> None:
        store(self, shape=positive("shape", self.shape), rate=positive("rate", self.rate))

    @classmethod
    def from_guess(cls, rate: float, *, worth: float) -> Self:
        """The prior with mean `rate` that counts as much as an exposure of `worth`."""
        return cls(positive("best guess", rate) * positive("weight of the guess", worth), worth)

    @classmethod
    def from_range(cls, low: float, high: float, *, level: float = 0.9) -> Self:
        """The prior whose equal-tailed interval at `level` runs from `low` to `high`."""
        tail = tail_of(level)
        ordered(positive("low end", low), high)
        return cls._with_tails(low, tail, high, tail)

    @classmethod
    def from_quantiles(cls, first: Quantile, second: Quantile) -> Self:
        """The prior with each pair's chance below its value, such as (0.5, 3), (0.9, 8)."""
        (below, low), (up_to, high) = two_quantiles(first, second)
        prior = cls._with_tails(positive("lower rate", low), below, high, 1 - up_to)
        return reached(prior, first, second)

    @classmethod
    def from_mean_sd(cls, mean: float, sd: float) -> Self:
        ratio = positive("mean", mean) / positive("standard deviation", sd)
        return cls(ratio * ratio, ratio / sd)

    @classmethod
    def _with_tails(cls, low: float, below_low: float, high: float, above_high: float) -> Self:
        def matching_rate(shape: float) -> float:
            return float(gamma_quantile(shape, np.array([above_high]), upper=True)[0]) / high

        def shortfall_below(log_shape: float) -> float:
            shape = math.exp(log_shape)
            if (
                matching_rate(shape) * high < 1e-300
            ):  # so small a shape that its quantile underflows
                return -1.0
            return below_low - float(
                gamma_tail(shape, np.array(low * matching_rate(shape)), upper=False)
            )

        # On the log axis a Gamma is near normal, with variance 1 / shape.
        start = math.log(11 / min(math.log1p((high - low) / low), 10) ** 2)
        shape = math.exp(solve(shortfall_below, start, 0.5, limit=700))
        rate = matching_rate(shape)
        if min(rate, rate * high) < 1e-290:
            raise InputError(
                f"No Gamma prior spreads so little chance from {written(low)} to {written(high)}. "
                "Narrow the range or raise the level."
            )
        return cls(shape, rate)

    @property
    def worth(self) -> float:
        """How much exposure this belief counts as."""
        return self.rate

    def update(self, *, events: float, exposure: float, weight: float = 1) -> Self:
        """After `events` in `exposure`; for waiting times, their number and their total."""
        events, exposure = weighted_events(events, exposure, weight)
        return type(self)(self.shape + events, self.rate + exposure)

    def log_evidence(self, *, events: float, exposure: float, weight: float = 1) -> float:
        """The log chance of exactly this many events, averaged over this belief."""
        events, exposure = weighted_events(events, exposure, weight)
        if events == 0:
            return -self.shape * math.log1p(exposure / self.rate)
        return float(log_negative_binomial(floats(events), self.shape, exposure / self.rate))

    def scaled(self, factor: float) -> Self:
        """The same mean, held `factor` times as firmly."""
        factor = positive("factor", factor)
        return type(self)(self.shape * factor, self.rate * factor)

    def predictive(self, exposure: float) -> NegativeBinomial:
        """The events to expect in a further `exposure`."""
        return NegativeBinomial(self.shape, not_negative("exposure", exposure) / self.rate)

    def waiting_time(self, events: float = 1, *, variation: float = 1) -> Distribution:
        """The total time to expect until `events` more have happened.

        With a `variation`, each wait is a Gamma with that many times an exponential's variance.
        """
        waits = whole("number of events", events, least=1)
        return WaitingTime(waits / variation, self.shape, self.rate * variation)

    def notation(self, spell: Spelling = plainly) -> str:
        return f"Gamma({spell(self.shape, math.inf)}, {spell(self.rate, math.inf)})"

    @property
    def support(self) -> tuple[float, float]:
        return 0.0, math.inf

    @property
    def mean(self) -> float:
        return self.shape / self.rate

    @property
    def sd(self) -> float:
        return math.sqrt(self.shape) / self.rate

    @property
    def mode(self) -> float:
        return max(self.shape - 1, 0.0) / self.rate

    @property
    def mean_reciprocal(self) -> float:
        return self.rate / (self.shape - 1) if self.shape > 1 else math.inf

    def smooth_density(self, axis: Axis | None = None) -> SmoothDensity:
        if axis in (None, LOG):
            return GammaDensity(self.shape, self.rate)
        return super().smooth_density(axis)

    @property
    def landmarks(self) -> Floats:
        shape = max(self.shape, 1)
        return floats(shape / self.rate * np.exp(gamma_landmarks(shape)))

    def log_pdf_on(self, axis: Axis, z: Floats) -> Floats:
        logs = axis.log_value(z)
        offset = np.minimum(logs - math.log(self.mean), LARGEST_LOG)
        return floats(
            self.shape * (offset - np.expm1(offset)) + log_gamma_height(self.shape) - logs
        )

    def _draw(self, random: np.random.Generator, size: int) -> Floats:
        return random.gamma(self.shape, 1 / self.rate, size)

    def _logpdf(self, x: Floats) -> Floats:
        ratio = np.minimum(x / self.mean, 1e300)
        return log_gamma_density(self.shape, ratio) - math.log(self.mean)

    def _tail(self, x: Floats, *, upper: bool) -> Floats:
        with np.errstate(over="ignore"):
            return gamma_tail(self.shape, x * self.rate, upper=upper)

    def _tail_quantile(self, tails: Floats, *, upper: bool) -> Floats:
        return gamma_quantile(self.shape, tails, upper=upper) / self.rate


def weighted_events(events: float, exposure: float, weight: float = 1) -> tuple[float, float]:
    """The events and exposure that these data count as."""
    events, exposure = counted("event count", events), not_negative("exposure", exposure)
    if events > 0 and exposure == 0:
        raise InputError(f"An event count of {written(events)} needs an exposure above 0.")
    return positive("weight", weight) * events, weight * exposure
