"""The page's models, and the menu that chooses among them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from bayeslab.core import spacing
from bayeslab.core.controls import Choice, Switch, count
from bayeslab.core.groups import is_, only
from bayeslab.core.model import Model
from bayeslab.core.scene import Scene, View
from bayeslab.core.settings import Changes, Member, Settings
from bayeslab.inference.observations import Observations, Readings, Trials
from bayeslab.inference.variation import model_variance
from bayeslab.models import serials
from bayeslab.models.one_number import under
from bayeslab.models.rate import BY_SHAPES, RATE_DATA, check_counts, trials_seen
from bayeslab.models.stories import story, worded
from bayeslab.topics.conjugate_models import categories
from bayeslab.topics.conjugate_models.questions import bounds_near

MODEL = Choice(
    "model",
    "What is unknown?",
    "beta",
    {
        "beta": "A rate (Beta-Binomial)",
        "normal": "A mean (Normal-Normal)",
        "student": "A mean and its noise",
        "poisson": "Counts (Gamma-Poisson)",
        "exponential": "Waits (Gamma-Exponential)",
        "dirichlet": "Shares (Dirichlet)",
        "serials": "How many are there? (dice, serial numbers)",
        "misreported": "A rate, from answers that may be wrong",
    },
)
SECOND = Switch("second", "A second batch", False)
TRIALS_2 = count("trials2", worded("rate", "second batch: {sizes}"), 50, spacing.sizes)
SUCCESSES_2 = count(
    "successes2", worded("rate", "second batch: {events}"), 22, spacing.counts(), of=TRIALS_2
)


def _both_batches(s: Settings) -> Trials:
    first = trials_seen(s)
    if not s[SECOND]:
        return first
    check_counts(s[SUCCESSES_2], s[TRIALS_2], story(s, "rate"), "Second batch: ")
    return replace(
        first, successes=first.successes + s[SUCCESSES_2], trials=first.trials + s[TRIALS_2]
    )


def near_the_result(seen: Observations) -> Changes:
    """A range worth asking about."""
    if not seen.size:
        return {}
    if isinstance(seen, Readings):
        mean, error = seen.mean, (seen.sd or 1 / math.sqrt(seen.size)) / math.sqrt(seen.size)
    else:
        mean = (seen.outcome or 1) / seen.size
        error = math.sqrt((model_variance(seen.kind, mean) or 1 / seen.size) / seen.size)
    if seen.kind == "wait":
        mean, error = 1 / mean, error / mean**2
    return bounds_near(seen.kind, mean - error, mean + error)


def _on_this_page(model: Model) -> Model:
    data = model.data

    def fresh(s: Settings) -> Changes:
        return {**data.fresh(s), SECOND: False}

    def suggested(s: Settings) -> Changes:
        return {**data.suggested(s), **near_the_result(model.seen(s.changed({SECOND: False})))}

    return replace(model, data=replace(data, fresh=fresh, suggested=suggested))


_IN_BATCHES = replace(RATE_DATA, observations=lambda s: [_both_batches(s)])
ABOUT_ONE_NUMBER = {
    key: model if model is serials.MODEL else _on_this_page(model)
    for key, model in (under(MODEL) | {"beta": replace(BY_SHAPES, data=_IN_BATCHES)}).items()
}
MODELS = {**ABOUT_ONE_NUMBER, "dirichlet": categories.MODEL}


def one_number(s: Settings) -> bool:
    return s[MODEL] in ABOUT_ONE_NUMBER


def either(view: Callable[[Model, Settings], Scene], **own: View) -> View:
    """A view for whichever model is chosen. Keywords name the models that have their `own`."""
    return lambda s: own[s[MODEL]](s) if s[MODEL] in own else view(MODELS[s[MODEL]], s)


def when(*keys: str) -> Callable[[Settings], bool]:
    return is_(MODEL, *keys)


def of_each(pick: Callable[[Model], Sequence[Member]]) -> list[Member]:
    """For each model about one number, the controls that `pick` takes from it."""
    return [only(when(key), *pick(each)) for key, each in ABOUT_ONE_NUMBER.items()]
