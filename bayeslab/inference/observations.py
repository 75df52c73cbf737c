"""What was seen, for each kind of data. Observations update any prior that can learn from them."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum
from typing import Any, ClassVar, Final, TypeAlias

import numpy as np

from bayeslab.errors import InputError
from bayeslab.inference.distributions import forecasting, learning
from bayeslab.inference.distributions.beta import Beta, weighted_trials
from bayeslab.inference.distributions.count_forecasts import CountForecast, LargestDrawn
from bayeslab.inference.distributions.counts import Counts
from bayeslab.inference.distributions.dirichlet import Dirichlet
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.gamma import Gamma, weighted_events
from bayeslab.inference.distributions.likelihoods import Binomial, Likelihood, Misreports, Poisson
from bayeslab.inference.distributions.mean_and_noise import MeanAndNoise
from bayeslab.inference.distributions.normal import Normal
from bayeslab.inference.distributions.normal_inverse_gamma import NormalInverseGamma
from bayeslab.inference.distributions.outcomes import Successes
from bayeslab.inference.distributions.points import Points
from bayeslab.inference.distributions.widening import widened
from bayeslab.inference.kinds import Kind
from bayeslab.inference.numerics.axes import LOG, LOG_ODDS
from bayeslab.inference.numerics.validation import chance, positive, whole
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
        return _after(Beta(1, 1) if prior is VAGUE else prior, self._likelihood)

    def log_evidence(self, prior: Belief) -> float:
        return learning.log_evidence(stated(prior), self._likelihood)

    @property
    def _likelihood(self) -> Likelihood:
        return Binomial(*weighted_trials(self.successes, self.trials, 1 / self.variation))

    def likelihood(self) -> Distribution | None:
        return self.posterior(VAGUE) if self.trials else None

    def forecast(self, belief: Belief, size: float) -> Forecast:
        return forecasting.successes(self._loosened(belief, size), int(size))


@dataclass(frozen=True)
class Misreported(Trials):
    """Answers that are wrong at known rates. The unknown number is the rate of true yeses.

    A true no is reported as yes with the chance `false_yes`, and a true yes as no with `false_no`.
    """

    false_yes: float
    false_no: float

    def __post_init__(self) -> None:
        super().__post_init__()
        chance("chance of a false yes", self.false_yes)
        chance("chance of a false no", self.false_no)
        if abs(self._slope) < 1e-9:
            raise InputError(
                f"With false yeses at {100 * self.false_yes:.6g}% and false noes at "
                f"{100 * self.false_no:.6g}%, a yes is as likely whatever the truth, so the "
                "answers say nothing. Make the two add up to less than 100%."
            )

    @property
    def _slope(self) -> float:
        return 1 - self.false_yes - self.false_no

    @property
    def _likelihood(self) -> Likelihood:
        reported = Binomial(*weighted_trials(self.successes, self.trials, 1 / self.variation))
        if self.false_yes == self.false_no == 0:
            return reported
        return Misreports(reported, self.false_yes, self._slope)

    def forecast(self, belief: Belief, size: float) -> Forecast:
        """The yeses that will be reported."""
        reports = Successes(whole("number of trials", int(size)), self.false_yes, self._slope)
        return CountForecast(learning.in_range(self._loosened(belief, size), LOG_ODDS), reports)


@dataclass(frozen=True)
class _EventsInTime(Observations):
    """Counts and waits teach the same: events add to a Gamma's shape, and time to its rate."""

    events: int
    exposure: float

    def update(self, prior: Belief) -> Belief:
        if prior is not VAGUE:
            return _after(prior, self._likelihood)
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
        if self.noise is None:
            return _with_noise(prior).update(**self._keywords)
        if prior is not VAGUE:
            return _after(prior, learning.likelihood_of(self._keywords))
        if not self.count:
            raise InputError("A vague prior needs at least 1 reading. Add one, or state a prior.")
        return Normal(self.mean, self.noise * math.sqrt(self.variation / self.count))

    def log_evidence(self, prior: Belief) -> float:
        """Of the density of the sample mean; with the noise unknown, of all the readings."""
        if self.noise is None:
            return float(_with_noise(stated(prior)).log_evidence(**self._keywords))
        return learning.log_evidence(stated(prior), learning.likelihood_of(self._keywords))

    @property
    def _keywords(self) -> dict[str, float]:
        noise = {"sample_sd": self.sd} if self.noise is None else {"noise_sd": self.noise}
        return {"count": self.count, "sample_mean": self.mean, "weight": 1 / self.variation} | noise

    def likelihood(self) -> Distribution | None:
        try:
            return self.posterior(VAGUE)
        except InputError:
            return None

    def forecast(self, belief: Belief, size: float) -> Forecast:
        # Readings from one unit are alike, so a mean of several settles more slowly.
        unit_size = self.count / self.units if self.units else 1
        alike = min((size - 1) / (unit_size - 1), 1) if unit_size > 1 else 1
        count = int(size) / (1 + (self.variation - 1) * alike)
        if self.noise is not None:
            return forecasting.sample_mean(belief, self.noise, count)
        forecast: Distribution = _with_noise(belief).predictive(count=count)
        return forecast


@dataclass(frozen=True)
class Serials(Observations):
    """`count` numbers drawn from 1 to N with replacement. The prior lists the values of N."""

    kind = "count"
    largest: int
    count: int

    def __post_init__(self) -> None:
        super().__post_init__()
        if whole("number of draws", self.count):
            whole("largest number drawn", self.largest, least=1)

    @property
    def size(self) -> float:
        return self.count

    @property
    def outcome(self) -> float:
        return self.largest

    def update(self, prior: Belief) -> Belief:
        if learnt := self._learnt(prior):
            return learnt[0]
        raise InputError(
            f"This prior rules out these data: the number {self.largest:,} was drawn, but it "
            f"allows at most {prior.support[1]:,.0f}. List larger values, or check the data."
        )

    def log_evidence(self, prior: Belief) -> float:
        """Of the chance of the numbers drawn, in their order."""
        learnt = self._learnt(prior)
        return learnt[1] if learnt else -math.inf

    def likelihood(self) -> Distribution | None:
        """None: it has no end, so it may have no area."""
        return None

    def forecast(self, belief: Belief, size: float) -> Forecast:
        """The largest of the next `size` numbers."""
        return LargestDrawn(_sizes(belief), int(whole("number of draws", size, least=1)))

    def _learnt(self, prior: Belief) -> learning.Learnt | None:
        sizes = _sizes(prior)
        if not self.count:
            return sizes, 0.0
        logs = -self.count / self.variation * np.log(sizes.values)
        return sizes.reweighed(np.where(sizes.values >= self.largest, logs, -math.inf))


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

    def log_evidence(self, prior: Belief) -> float:
        return float(stated(prior).log_evidence(counts=self.counts, weight=1 / self.variation))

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


def stated(prior: Belief) -> Belief:
    if prior is VAGUE:
        raise InputError("A vague prior predicts nothing, so it has no evidence. State a prior.")
    return prior


def _after(prior: Distribution, likelihood: Likelihood) -> Distribution:
    return likelihood.conjugate(prior) or learning.learn(prior, likelihood)[0]


def _with_noise(prior: Belief) -> Belief:
    """A prior that says nothing of the noise is flat in its log."""
    if prior is VAGUE:
        return NormalInverseGamma.reference()
    return MeanAndNoise(prior, 1, 0) if isinstance(prior, Distribution) else prior


def _sizes(prior: Belief) -> Points:
    """The prior of `Serials` as one list."""
    if not isinstance(prior, Distribution) or prior.smooth_parts:
        raise InputError("Numbers drawn from 1 to N need a prior that lists the values of N.")
    listed = prior if isinstance(prior, Points) else Points(*prior.atoms)
    if (parts := listed.values[listed.values % 1 != 0]).size:
        raise InputError(f"N must be a whole number, not {parts[0]:,.12g}. List whole numbers.")
    sizes = listed.between(1, math.inf)
    assert isinstance(sizes, Points)
    return sizes
