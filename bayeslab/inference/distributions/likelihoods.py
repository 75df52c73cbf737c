"""The chance of some data, as a function of the one unknown number."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from scipy import special

from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.distributions.normal import Normal, weighted_mean
from bayeslab.inference.distributions.smooth import log_odds_fall
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.axes import LINEAR, LOG, LOG_ODDS, Axis


class Likelihood(ABC):
    """A curve with the `shape` of a density, times a constant."""

    axis: ClassVar[Axis]
    """Its range is that of the unknown number, and the curve is smooth on it."""

    @property
    @abstractmethod
    def shape(self) -> Distribution: ...

    @property
    def log_area(self) -> float:
        return 0.0

    @property
    def is_flat(self) -> bool:
        """Whether there are no data. Then it has no shape."""
        return False

    @property
    def landmarks(self) -> Floats:
        return self.shape.landmarks

    def log_at(self, x: Floats) -> Floats:
        return self.shape.logpdf(x) + self.log_area

    def log_on(self, axis: Axis, z: Floats) -> Floats:
        """The same at places on an axis, which can lie closer to an end than a value can."""
        return self.shape.log_pdf_on(axis, z) + self.log_area

    def conjugate(self, prior: Distribution) -> Distribution | None:
        """The posterior, if it is of the prior's own family."""
        return None

    def joined(self, other: "Likelihood") -> "Likelihood | None":
        """One likelihood in proportion to the product of both, if there is one."""
        return None

    @abstractmethod
    def scaled(self, factor: float) -> Self:
        """As if there were `factor` times as many data."""


@dataclass(frozen=True)
class Binomial(Likelihood):
    axis = LOG_ODDS
    successes: float
    failures: float

    @cached_property
    def shape(self) -> Distribution:
        return Beta(self.successes + 1, self.failures + 1)

    @property
    def log_area(self) -> float:
        return -math.log1p(self.successes + self.failures)

    @property
    def is_flat(self) -> bool:
        return self.successes + self.failures == 0

    def log_at(self, x: Floats) -> Floats:
        best, top = self._peak
        with np.errstate(over="ignore"):
            rise = special.xlogy(self.successes, x / (best or 1))
        return floats(top + rise + special.xlog1py(self.failures, (best - x) / (1 - best or 1)))

    def log_on(self, axis: Axis, z: Floats) -> Floats:
        z = LOG_ODDS.place_of(axis, z)
        if not (self.successes and self.failures):
            return (self.successes + self.failures) * LOG_ODDS.log_value(
                z if self.successes else -z
            )
        return self._peak[1] + log_odds_fall(self.successes, self.failures, z)

    @cached_property
    def _peak(self) -> tuple[float, float]:
        """The likeliest rate and the log chance there, from which other rates cost few digits."""
        best = self.successes / (self.successes + self.failures)
        if self.failures:
            best = min(best, math.nextafter(1, 0))
        return best, self.shape.logpdf(best) + self.log_area

    def conjugate(self, prior: Distribution) -> Distribution | None:
        if isinstance(prior, Beta):
            return Beta(prior.alpha + self.successes, prior.beta + self.failures)
        return None

    def joined(self, other: Likelihood) -> Likelihood | None:
        if isinstance(other, Binomial):
            return Binomial(self.successes + other.successes, self.failures + other.failures)
        return None

    def scaled(self, factor: float) -> Self:
        return type(self)(self.successes * factor, self.failures * factor)


@dataclass(frozen=True)
class Misreports(Likelihood):
    """`reported` answers, of which a yes has the chance `floor` + `slope` × the true rate."""

    axis = LOG_ODDS
    reported: Binomial
    floor: float
    slope: float

    @property
    def shape(self) -> Distribution:
        """That of the reported rate."""
        return self.reported.shape

    @property
    def is_flat(self) -> bool:
        return self.reported.is_flat

    @property
    def landmarks(self) -> Floats:
        return (self.reported.landmarks - self.floor) / self.slope

    def log_at(self, x: Floats) -> Floats:
        return self.reported.log_at(np.clip(self.floor + self.slope * x, 0, 1))

    def log_on(self, axis: Axis, z: Floats) -> Floats:
        rate, rest = special.expit(z), special.expit(-z)
        at_one = self.floor + self.slope
        yes = self.floor * rest + at_one * rate
        no = (1 - self.floor) * rest + (1 - at_one) * rate
        return self.reported.log_on(axis, np.clip(np.log(yes) - np.log(no), -1e4, 1e4))

    def joined(self, other: Likelihood) -> Likelihood | None:
        if isinstance(other, Misreports) and (other.floor, other.slope) == (self.floor, self.slope):
            both = self.reported.joined(other.reported)
            assert isinstance(both, Binomial)
            return replace(self, reported=both)
        return None

    def scaled(self, factor: float) -> Self:
        return replace(self, reported=self.reported.scaled(factor))


@dataclass(frozen=True)
class Poisson(Likelihood):
    axis = LOG
    events: float
    exposure: float

    @cached_property
    def shape(self) -> Distribution:
        return Gamma(self.events + 1, self.exposure)

    @property
    def log_area(self) -> float:
        return -math.log(self.exposure)

    @property
    def is_flat(self) -> bool:
        return self.exposure == 0

    def conjugate(self, prior: Distribution) -> Distribution | None:
        if isinstance(prior, Gamma):
            return Gamma(prior.shape + self.events, prior.rate + self.exposure)
        return None

    def joined(self, other: Likelihood) -> Likelihood | None:
        if isinstance(other, Poisson):
            return Poisson(self.events + other.events, self.exposure + other.exposure)
        return None

    def scaled(self, factor: float) -> Self:
        return type(self)(self.events * factor, self.exposure * factor)


@dataclass(frozen=True)
class SampleMean(Likelihood):
    """The density of a sample's mean: a Normal or a t `about` it, or `None` with no readings."""

    axis = LINEAR
    about: Distribution | None

    @property
    def shape(self) -> Distribution:
        assert self.about
        return self.about

    @property
    def is_flat(self) -> bool:
        return self.about is None

    def conjugate(self, prior: Distribution) -> Distribution | None:
        if not (isinstance(prior, Normal) and isinstance(self.about, Normal)):
            return None
        ratio = (prior.sd / self.about.sd) ** 2
        mean = weighted_mean(prior.mean, 1.0, self.about.mean, ratio)
        return Normal(mean, prior.sd / math.sqrt(1 + ratio))

    def joined(self, other: Likelihood) -> Likelihood | None:
        both = self.conjugate(other.shape) if isinstance(other, SampleMean) else None
        return SampleMean(both) if both else None

    def scaled(self, factor: float) -> Self:
        return type(self)(self.shape.scaled(factor))  # type: ignore[attr-defined]
