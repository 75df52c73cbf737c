"""What the shared views need to know of a model."""

from abc import ABC, abstractmethod
from typing import Any, Generic, Protocol, Self, TypeVar

from bayeslab import Distribution
from bayeslab.core import spacing
from bayeslab.core.controls import Choice, Member, Number, Settings, share
from bayeslab.core.formats import Unit, exact_percent
from bayeslab.core.rows import DataForm
from bayeslab.inference.distributions.counts import Counts
from bayeslab.models.priors import PriorForm
from bayeslab.models.stories import Story, story

Forecast = Counts | Distribution
Steps = list[tuple[str, str]]

LEVEL = share(
    "level", "Interval level", 0.95, spacing.fixed(0.5, 0.99, 0.01), low=0.01, high=0.999999
)
INTERVAL = Choice(
    "interval",
    "Kind of interval",
    "equal",
    {"equal": "Equal tails", "highest": "Highest density (the shortest)"},
)
INTERVAL_SETTINGS: list[Member] = [LEVEL, INTERVAL]


def plausible(belief: Distribution, settings: Settings) -> tuple[float, float]:
    """The chosen credible interval; equal tails where the density has no single peak."""
    shortest = belief.hdi(settings[LEVEL]) if settings[INTERVAL] == "highest" else None
    return shortest or belief.interval(settings[LEVEL])


def level(settings: Settings) -> str:
    return exact_percent(settings[LEVEL])


class Scalable(Protocol):
    def scaled(self, factor: float) -> Self: ...


P = TypeVar("P", bound=Scalable)


class Model(ABC, Generic[P]):
    """P is the conjugate family: the type of the prior and of the posterior."""

    form: PriorForm[Any]
    data: DataForm
    # The two values that the "Ask" tab asks about, and the size of the sample to predict.
    bounds: tuple[Number[float], Number[float]]
    future: Number[Any]

    def story(self, s: Settings) -> Story:
        return story(s, self.data.kind)

    def unit(self, s: Settings) -> Unit:
        return Unit(suffix=self.story(s).suffix)

    def stated(self, s: Settings) -> P:
        prior: P = self.form.stated(s)
        return prior

    def prior(self, s: Settings) -> P:
        return self.vague(s) if self.form.is_vague(s) else self.stated(s)

    def marginal(self, belief: P) -> Distribution:
        """The belief about the one quantity that the page is about."""
        assert isinstance(belief, Distribution)
        return belief

    def posterior(self, s: Settings) -> Distribution:
        return self.marginal(self.learn(self.prior(s), s))

    def known_noise(self, s: Settings) -> float | None:
        """The sd of one reading, where the model takes the user's word for it."""
        return None

    def mild(self, s: Settings) -> P:
        """A prior worth about one observation that disagrees with the data, to test a vague one."""
        return self.stated(s)

    def alternatives(self, s: Settings) -> dict[str, P]:
        """The user's prior first, then those that it is fair to compare it with."""
        if self.form.is_vague(s):
            mild = self.mild(s)
            return {"Yours": self.vague(s), "Mild doubter": mild, "Firm doubter": mild.scaled(4)}
        own = self.stated(s)
        others = {"Vague": self.vague(s), "Weaker": own.scaled(1 / 4), "Stronger": own.scaled(4)}
        return {"Yours": own} | others

    @abstractmethod
    def vague(self, s: Settings) -> P: ...

    @abstractmethod
    def learn(self, prior: P, s: Settings) -> P:
        """The prior, updated by the page's data."""

    @abstractmethod
    def likelihood(self, s: Settings) -> Distribution | None:
        """The likelihood scaled to an area of one, or None without data."""

    @abstractmethod
    def evidence(self, s: Settings) -> str:
        """The data in words: "7 heads in 10 flips"."""

    @abstractmethod
    def observed(self, s: Settings) -> tuple[float, float]:
        """The size of the sample, and the outcome that a forecast for that size is about."""

    @abstractmethod
    def forecast(self, belief: P, size: float, s: Settings) -> Forecast: ...

    @abstractmethod
    def outcome(self, size: float, s: Settings) -> tuple[str, Unit]:
        """What a forecast is about, such as "heads in 10 flips", and its unit."""

    @abstractmethod
    def rule(self, s: Settings) -> Steps:
        """The update, with the user's numbers filled in."""
