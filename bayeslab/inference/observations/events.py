"""Events in an exposure, or the waits between them."""

import math
from dataclasses import dataclass

from bayeslab.errors import InputError
from bayeslab.inference.distributions import forecasting, learning
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.gamma import Gamma, weighted_events
from bayeslab.inference.distributions.likelihoods import Likelihood, Poisson
from bayeslab.inference.observations.base import (
    VAGUE,
    Belief,
    Forecast,
    Observations,
    after,
    stated,
)


@dataclass(frozen=True)
class _EventsInTime(Observations):
    """Counts and waits teach the same: events add to a Gamma's shape, and time to its rate."""

    events: int
    exposure: float

    def update(self, prior: Belief) -> Belief:
        if prior is not VAGUE:
            return after(prior, self._likelihood)
        if not self.exposure:
            raise InputError("A vague prior needs some exposure. Add data, or state a prior.")
        # Jeffreys' prior, Gamma(1/2, 0). Its half an event weighs as much as those seen.
        return Gamma((0.5 + self.events) / self.variation, self.exposure / self.variation)

    def log_evidence(self, prior: Belief) -> float:
        return learning.log_evidence(stated(prior), self._likelihood)

    @property
    def _likelihood(self) -> Likelihood:
        return Poisson(*weighted_events(self.events, self.exposure, 1 / self.variation))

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
        return forecasting.events(self._loosened(belief, size), size)


@dataclass(frozen=True)
class Waits(_EventsInTime):
    kind = "wait"

    @property
    def size(self) -> float:
        return self.events

    @property
    def outcome(self) -> float:
        return self.exposure

    def log_evidence(self, prior: Belief) -> float:
        """Of the density of the total wait."""
        as_count = super().log_evidence(prior)
        if not self.events:
            return as_count
        return as_count + math.log(self.events / self.variation / self.exposure)

    def forecast(self, belief: Belief, size: float) -> Forecast:
        return forecasting.total_wait(belief, int(size), self.variation)
