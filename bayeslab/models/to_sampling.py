"""The button that opens a page's prior and data on the sampling page."""

from collections.abc import Callable

from bayeslab.core import links
from bayeslab.core.model import Model
from bayeslab.core.own_words import NOUNS
from bayeslab.core.page import Lead
from bayeslab.core.settings import Changes, Settings
from bayeslab.inference.observations import (
    Events,
    Misreported,
    Observations,
    Readings,
    Serials,
    Trials,
    Waits,
)
from bayeslab.models import allowance, events, mean, misreports, rate, serials
from bayeslab.models.one_number import MODELS
from bayeslab.models.stories import STORY


def _data(seen: Observations, s: Settings) -> tuple[str, Changes]:
    """The model that takes these data, and the settings that state them."""
    match seen:
        case Misreported():
            errors = s.only([misreports.FALSE_YES, misreports.FALSE_NO])
            return "misreported", {**s.only([rate.SUCCESSES, rate.TRIALS]), **errors}
        case Trials():
            return "beta", {rate.SUCCESSES: seen.successes, rate.TRIALS: seen.trials}
        case Events():
            return "poisson", s.only([events.EVENTS, events.EXPOSURE])
        case Waits():
            return "exponential", s.only([events.WAITS, events.WAITED])
        case Readings():
            figures = s.only(
                [mean.READINGS, mean.SAMPLE_MEAN, mean.SAMPLE_SD, mean.NOISE, mean.NOISE_WORTH]
            )
            return "normal" if seen.noise else "student", figures
    assert isinstance(seen, Serials)
    return "serials", s.only([serials.DRAWN])


def _query(model: Model, s: Settings) -> dict[str, str]:
    seen, form = model.seen(s), model.prior_form
    key, data = _data(seen, s)
    there = MODELS[key].prior_form
    prior: Changes = s.only(form.controls)
    if not (form is there or form.is_vague(s)):
        prior = there.shaped(form.as_recipe(s))
    found = allowance.carried(seen.variation, seen.units, s[allowance.VARIED_BY])
    stated: Changes = {**data, **prior, **found, **s.only([STORY, *NOUNS])}
    # Each value keeps its origin: a user's prior outlasts new data, and a file's can be forgotten.
    own = [*(prior if s.whose("user").intersection(form.controls) else ())]
    own += s.whose("user").intersection(NOUNS)
    from_file = [*s.whose("rows").intersection(NOUNS)]
    (from_file if s.whose("rows") else own).extend(data)
    return {
        "v": links.VERSION,
        "model": key,
        "own": ".".join(control.key for control in own),
        "from_file": ".".join(control.key for control in from_file),
        **{control.key: control.to_link(value) for control, value in stated.items()},
    }


def to_sampling(model_of: Callable[[Settings], Model]) -> Lead:
    return Lead(
        "Find it by sampling",
        "sampling",
        lambda s: _query(model_of(s), s),
        lambda s: model_of(s).data.kind != "category",
    )
