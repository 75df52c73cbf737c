"""Trials with two outcomes or several."""

from dataclasses import dataclass

from bayeslab.errors import InputError
from bayeslab.inference.distributions import forecasting, learning
from bayeslab.inference.distributions.beta import Beta, weighted_trials
from bayeslab.inference.distributions.count_forecasts import CountForecast
from bayeslab.inference.distributions.dirichlet import Dirichlet
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.likelihoods import Binomial, Likelihood, Misreports
from bayeslab.inference.distributions.outcomes import Successes
from bayeslab.inference.numerics.axes import LOG_ODDS
from bayeslab.inference.numerics.validation import chance, whole
from bayeslab.inference.observations.base import (
    VAGUE,
    Belief,
    Forecast,
    Observations,
    after,
    stated,
)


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
        return after(Beta(1, 1) if prior is VAGUE else prior, self._likelihood)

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
