"""What every kind of data can do with a prior."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum
from typing import Any, ClassVar, Final, TypeAlias

from bayeslab.errors import InputError
from bayeslab.inference.distributions import learning
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.counts import Counts
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.distributions.likelihoods import Likelihood
from bayeslab.inference.distributions.widening import widened
from bayeslab.inference.kinds import Kind
from bayeslab.inference.numerics.axes import LOG, LOG_ODDS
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
    def log_evidence(self, prior: Belief) -> float:
        """The log of the chance that a stated prior gave to these data; -inf if it gave none."""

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
        if not isinstance(belief, Beta if one else Gamma):
            belief = learning.in_range(belief, LOG_ODDS if one else LOG)
            return widened(belief, (self.variation - 1) / together, bounded=one)
        doubt = belief.sd**2 / model_variance(self.kind, belief.mean)
        worth = 1 / (doubt + (self.variation - 1) / together) - one
        return belief.scaled(min(max(worth, 0.1 * one) / (1 / doubt - one), 1))


def stated(prior: Belief) -> Belief:
    if prior is VAGUE:
        raise InputError("A vague prior predicts nothing, so it has no evidence. State a prior.")
    return prior


def after(prior: Distribution, likelihood: Likelihood) -> Distribution:
    return likelihood.conjugate(prior) or learning.learn(prior, likelihood)[0]
