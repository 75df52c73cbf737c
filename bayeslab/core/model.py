"""A model as a page sees it: a prior form, a data form and the words for both."""

from collections.abc import Callable
from dataclasses import dataclass

from bayeslab.core.data_form import DataForm
from bayeslab.core.formats import Unit, exact_percent
from bayeslab.core.prior_form import SURE, PriorForm
from bayeslab.core.settings import Settings
from bayeslab.core.spans import Span
from bayeslab.core.wording import Wording, likely
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.observations import VAGUE, Belief, Observations

# The size of sample that a prior is asked to predict before there is one.
_SOME_TRIALS = 20


@dataclass(frozen=True)
class Model:
    prior_form: PriorForm
    data: DataForm
    words: Callable[[Settings], Wording]

    def prior(self, s: Settings) -> Belief:
        return self.prior_form.belief(s)

    def seen(self, s: Settings) -> Observations:
        """The data; of several arms or categories, the first."""
        return self.data.observations(s)[0]

    def posterior(self, s: Settings) -> Distribution:
        return self.seen(s).posterior(self.prior(s))

    def posteriors(self, s: Settings) -> list[Distribution]:
        prior = self.prior(s)
        return [seen.posterior(prior) for seen in self.data.observations(s)]

    def unit(self, s: Settings) -> Unit:
        return self.words(s).unit

    def evidence(self, s: Settings) -> str:
        return self.words(s).evidence(self.seen(s))

    def size_to_predict(self, s: Settings) -> float:
        return self.seen(s).size or (_SOME_TRIALS if self.data.kind in ("rate", "category") else 1)

    def prior_in_words(self, s: Settings) -> str:
        """The prior in a sentence, with what it expects to see."""
        prior, words = self.prior(s), self.words(s)
        if prior is VAGUE:
            return "The prior is vague: it favours no value, and the data alone decide."
        seen, size = self.seen(s), self.size_to_predict(s)
        low, high = seen.marginal(prior).interval(SURE)
        believed = f"{words.subject} is {Span([(low, high)]).words(words.unit)}"
        what, unit = words.outcome(size)
        if words.kind == "wait" and low:
            believed = f"the mean wait is {unit.span(1 / high, 1 / low)}"
        expected = likely(seen.forecast(prior, size), unit, SURE)
        return (
            f"This prior is {exact_percent(SURE)} sure that {believed}. Before"
            f" any data it expects the {what} to be {expected}."
        )
