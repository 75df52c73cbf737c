"""Beta-Binomial: a rate, from successes among trials."""

from collections.abc import Callable
from dataclasses import dataclass, field

from bayeslab import Beta
from bayeslab.core import spacing
from bayeslab.core.controls import Changes, Settings, count, share
from bayeslab.core.formats import PERCENT, PLAIN, Unit, brief, counted, percent
from bayeslab.core.rows import DataForm
from bayeslab.data.sample import Sample
from bayeslab.errors import InputError
from bayeslab.models.model import Forecast, Model, Steps
from bayeslab.models.priors import ALPHA, BETA, FLAT, GUESS, WORTH, PriorForm, beta_form, notation
from bayeslab.models.stories import OWN, STORY, Story, story, worded

TRIALS = count("trials", worded("rate", "{sizes}"), 10, spacing.sizes)
SUCCESSES = count("successes", worded("rate", "{events}"), 7, spacing.counts(), of=TRIALS)
ASK_FROM = share("from", "From", 0.3, spacing.shares(), low=0, high=1)
ASK_TO = share("to", "To", 0.4, spacing.shares(), low=0, high=1)
FUTURE = count("future", worded("rate", "{sizes} to come"), 20, spacing.sizes, low=1, high=10**9)
FLAT_PRIOR: Changes = {ALPHA: 1.0, BETA: 1.0, GUESS: 0.5, WORTH: 2.0}


def checked_counts(successes: int, trials: int, words: Story, where: str = "") -> tuple[int, int]:
    if successes > trials:
        raise InputError(
            f"{where}{counted(successes, words.events)} cannot come from "
            f"{counted(trials, words.sizes)}. Lower the {words.events} or raise the {words.sizes}."
        )
    return successes, trials


def slider_counts(s: Settings) -> tuple[int, int]:
    return checked_counts(s[SUCCESSES], s[TRIALS], story(s, "rate"))


def _totals(sample: Sample) -> Changes:
    return {SUCCESSES: int(sample.values.sum()), TRIALS: int(sample.sizes.sum())}


def _fresh(sample: Sample) -> Changes:
    seen = FLAT.update(successes=sample.values.sum(), trials=sample.sizes.sum())
    low, high = spacing.rounded_pair(*seen.interval(0.8))
    return {STORY: OWN, ASK_FROM: low, ASK_TO: high}


RATE_DATA = DataForm(
    "rate",
    "A row for each trial (1/0, yes/no or any two labels), or rows of successes and trials.",
    [SUCCESSES, TRIALS],
    _totals,
    _fresh,
    lambda _: FLAT_PRIOR,
    lambda s: story(s, "rate").rows,
)


@dataclass
class RateModel(Model[Beta]):
    form: PriorForm[Beta] = field(default_factory=beta_form)
    data: DataForm = RATE_DATA
    counts: Callable[[Settings], tuple[int, int]] = slider_counts
    units: Callable[[Settings], Unit] = lambda _: PERCENT

    bounds = (ASK_FROM, ASK_TO)
    future = FUTURE

    def unit(self, s: Settings) -> Unit:
        return self.units(s)

    def vague(self, s: Settings) -> Beta:
        return FLAT

    def learn(self, prior: Beta, s: Settings) -> Beta:
        successes, trials = self.counts(s)
        return prior.update(successes=successes, trials=trials)

    def likelihood(self, s: Settings) -> Beta | None:
        return self.learn(FLAT, s) if self.counts(s)[1] else None

    def evidence(self, s: Settings) -> str:
        successes, trials = self.counts(s)
        words = self.story(s)
        return f"{counted(successes, words.events)} in {counted(trials, words.sizes)}"

    def observed(self, s: Settings) -> tuple[float, float]:
        successes, trials = self.counts(s)
        return trials, successes

    def forecast(self, belief: Beta, size: float, s: Settings) -> Forecast:
        return belief.predictive(int(size))

    def outcome(self, size: float, s: Settings) -> tuple[str, Unit]:
        words = self.story(s)
        return f"number of {words.events} in {counted(size, words.sizes)}", PLAIN

    def rule(self, s: Settings) -> Steps:
        successes, trials = self.counts(s)
        prior = self.prior(s)
        posterior = self.learn(prior, s)
        failures = trials - successes
        return [
            ("Prior", f"{notation(prior)}, worth {counted(prior.worth, self.story(s).sizes)}"),
            ("Likelihood", f"rate^{successes} × (1 − rate)^{failures}"),
            (
                "Add the successes to α and the failures to β",
                f"Beta({brief(prior.alpha)} + {successes:,}, {brief(prior.beta)} + {failures:,}) "
                f"= {notation(posterior)}",
            ),
            (
                "Posterior mean, α / (α + β)",
                f"{brief(posterior.alpha)} / {brief(posterior.worth)} = "
                f"{self.unit(s).show(posterior.mean)}",
            ),
            (
                "Weight of the data in that mean",
                f"{trials:,} / {brief(posterior.worth)} = {percent(trials / posterior.worth)}",
            ),
        ]


BY_SHAPES = RateModel()
BY_GUESS = RateModel(beta_form(GUESS))
