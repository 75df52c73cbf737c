"""What was seen, for each kind of data. Observations update any prior that can learn from them."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum
from typing import Any, ClassVar, Final, TypeAlias

from bayeslab.errors import InputError
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.counts import Counts
from bayeslab.inference.distributions.dirichlet import Dirichlet
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.distributions.normal import Normal
from bayeslab.inference.distributions.normal_inverse_gamma import NormalInverseGamma
from bayeslab.inference.kinds import Kind
from bayeslab.inference.numerics.validation import positive
from bayeslab.inference.variation import model_variance

Forecast = Counts | Distribution
Belief: TypeAlias = Any
"""Whatever has `update`, `predictive`, `scaled`, `marginal` and `notation` for its kind of data."""


class Vague(Enum):
    """The prior that favours no scale or place. It has no curve, but data give it a posterior."""

    PRIOR = "vague"


VAGUE: Final = Vague.PRIOR


@dataclass(frozen=True, kw_only=True)
class Observations(ABC):
    """The totals of some data, and how far to trust them.

    Their weight is divided by `variation`, which was found among so many independent `units`.
    """

    kind: ClassVar[Kind]
    variation: float = 1.0
    units: int = 0

    @property
    @abstractmethod
    def size(self) -> float:
        """The trials, exposure, waits or readings."""

    @property
    @abstractmethod
    def outcome(self) -> float:
        """What a forecast for that size is about: a count, a total wait or a mean."""

    @abstractmethod
    def update(self, prior: Belief) -> Belief:
        """The prior, which may be `VAGUE`, after these data."""

    @abstractmethod
    def likelihood(self) -> Distribution | None:
        """The likelihood scaled to an area of one, or None with too few data."""

    @abstractmethod
    def forecast(self, belief: Belief, size: float) -> Forecast:
        """The outcome to expect of further data of this size."""

    def __post_init__(self) -> None:
        positive("variation", self.variation)

    def marginal(self, belief: Belief) -> Distribution:
        """What a belief says of the one unknown number that these data are about."""
        marginal: Distribution = belief.marginal
        return marginal

    def posterior(self, prior: Belief) -> Distribution:
        return self.marginal(self.update(prior))

    def _loosened(self, belief: Belief, size: float) -> Belief:
        """A belief whose forecast also holds the differences between future units."""
        # One trial has nothing else in its unit to be like, whereas an exposure can be divided.
        one = self.kind == "rate"
        together = max(size, self.size / self.units if self.units else 1) - one
        if self.variation <= 1 or together <= 0:
            return belief
        doubt = belief.sd**2 / model_variance(self.kind, belief.mean)
        worth = 1 / (doubt + (self.variation - 1) / together) - one
        return belief.scaled(min(max(worth, 0.1 * one) / (1 / doubt - one), 1))


@dataclass(frozen=True)
class Trials(Observations):
    kind = "rate"
    successes: int
    trials: int

    @property
    def size(self) -> float:
        return self.trials

    @property
    def outcome(self) -> float:
        return self.successes

    def update(self, prior: Belief) -> Belief:
        start = Beta(1, 1) if prior is VAGUE else prior
        return start.update(successes=self.successes, trials=self.trials, weight=1 / self.variation)

    def likelihood(self) -> Distribution | None:
        return self.posterior(VAGUE) if self.trials else None

    def forecast(self, belief: Belief, size: float) -> Forecast:
        forecast: Counts = self._loosened(belief, size).predictive(int(size))
        return forecast


@dataclass(frozen=True)
class _EventsInTime(Observations):
    """Counts and waits teach the same: events add to a Gamma's shape, and time to its rate."""

    events: int
    exposure: float

    def update(self, prior: Belief) -> Belief:
        if prior is not VAGUE:
            return prior.update(
                events=self.events, exposure=self.exposure, weight=1 / self.variation
            )
        if not self.exposure:
            raise InputError("A vague prior needs some exposure. Add data, or state a prior.")
        # Jeffreys' prior, Gamma(1/2, 0). Its half an event weighs as much as those seen.
        return Gamma((0.5 + self.events) / self.variation, self.exposure / self.variation)

    def likelihood(self) -> Distribution | None:
        if not self.exposure:
            return None
        return Gamma(1 + self.events / self.variation, self.exposure / self.variation)


@dataclass(frozen=True)
class Events(_EventsInTime):
    kind = "count"

    @property
    def size(self) -> float:
        return self.exposure

    @property
    def outcome(self) -> float:
        return self.events

    def forecast(self, belief: Belief, size: float) -> Forecast:
        forecast: Counts = self._loosened(belief, size).predictive(size)
        return forecast


@dataclass(frozen=True)
class Waits(_EventsInTime):
    kind = "wait"

    @property
    def size(self) -> float:
        return self.events

    @property
    def outcome(self) -> float:
        return self.exposure

    def forecast(self, belief: Belief, size: float) -> Forecast:
        forecast: Distribution = belief.waiting_time(int(size), variation=self.variation)
        return forecast


@dataclass(frozen=True)
class Readings(Observations):
    """`noise` is the sd of one reading where that is known. Otherwise `sd` tells of it."""

    kind = "measurement"
    count: int
    mean: float
    sd: float
    noise: float | None = None

    @property
    def size(self) -> float:
        return self.count

    @property
    def outcome(self) -> float:
        return self.mean

    def update(self, prior: Belief) -> Belief:
        seen = {"count": self.count, "sample_mean": self.mean, "weight": 1 / self.variation}
        if self.noise is None:
            start = NormalInverseGamma.reference() if prior is VAGUE else prior
            return start.update(**seen, sample_sd=self.sd)
        if prior is not VAGUE:
            return prior.update(**seen, noise_sd=self.noise)
        if not self.count:
            raise InputError("A vague prior needs at least 1 reading. Add one, or state a prior.")
        return Normal(self.mean, self.noise * math.sqrt(self.variation / self.count))

    def likelihood(self) -> Distribution | None:
        try:
            return self.posterior(VAGUE)
        except InputError:
            return None

    def forecast(self, belief: Belief, size: float) -> Forecast:
        # Readings from one unit are alike, so a mean of several settles more slowly.
        unit_size = self.count / self.units if self.units else 1
        alike = min((size - 1) / (unit_size - 1), 1) if unit_size > 1 else 1
        known = {} if self.noise is None else {"noise_sd": self.noise}
        count = int(size) / (1 + (self.variation - 1) * alike)
        forecast: Distribution = belief.predictive(count=count, **known)
        return forecast


@dataclass(frozen=True)
class Tallies(Observations):
    """Counts of several categories. The one unknown number is the share of the `chosen` one."""

    kind = "category"
    counts: tuple[int, ...]
    chosen: int = 0

    @property
    def size(self) -> float:
        return sum(self.counts)

    @property
    def outcome(self) -> float:
        return self.counts[self.chosen]

    def update(self, prior: Belief) -> Belief:
        start = Dirichlet((1.0,) * len(self.counts)) if prior is VAGUE else prior
        return start.update(counts=self.counts, weight=1 / self.variation)

    def marginal(self, belief: Belief) -> Distribution:
        share: Distribution = belief.marginal(self.chosen)
        return share

    def likelihood(self) -> Distribution | None:
        return self._against_the_rest().likelihood()

    def forecast(self, belief: Belief, size: float) -> Forecast:
        return self._against_the_rest().forecast(self.marginal(belief), size)

    def _against_the_rest(self) -> Trials:
        return Trials(
            self.counts[self.chosen], sum(self.counts), variation=self.variation, units=self.units
        )
