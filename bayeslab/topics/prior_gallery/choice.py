"""The page's three models, and the menu that chooses among them."""

from collections.abc import Callable
from dataclasses import replace

from bayeslab.core.controls import Choice, Switch
from bayeslab.core.groups import is_, only
from bayeslab.core.model import Model
from bayeslab.core.scene import Scene, View
from bayeslab.core.settings import Changes, Member, Settings
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.normal import Normal
from bayeslab.inference.observations import Belief
from bayeslab.models import mean
from bayeslab.models.events import COUNTS, EVENTS, EXPOSURE
from bayeslab.models.mean import KNOWN_NOISE, NOISE, READINGS, SAMPLE_MEAN, UNKNOWN_NOISE
from bayeslab.models.rate import BY_SHAPES, SUCCESSES, TRIALS

KIND = Choice(
    "model",
    "What is unknown?",
    "rate",
    {"rate": "A rate", "count": "A count, per unit", "mean": "A mean"},
)
NOISE_KNOWN = Switch("noise_known", "The noise is known", True)


def _with_noise(belief: Distribution, s: Settings) -> Belief:
    """The same belief about the noise goes with every prior, so that they compare fairly."""
    return belief if s[NOISE_KNOWN] else mean.with_unknown_noise(belief, s)


def _fresh(s: Settings) -> Changes:
    """A user who has not said what the noise is does not know it."""
    return {**KNOWN_NOISE.data.fresh(s), NOISE_KNOWN: NOISE in s.whose("user")}


_MEAN = Model(
    mean.mean_form(
        lambda centre, sd, s: _with_noise(Normal(centre, sd), s),
        lambda prior: prior.marginal.sd,
        _with_noise,
    ),
    replace(
        KNOWN_NOISE.data,
        observations=lambda s: (KNOWN_NOISE if s[NOISE_KNOWN] else UNKNOWN_NOISE).data.observations(
            s
        ),
        fresh=_fresh,
    ),
    KNOWN_NOISE.words,
)
MODELS = {"rate": BY_SHAPES, "count": COUNTS, "mean": _MEAN}
is_rate, is_count, is_mean = (is_(KIND, kind) for kind in MODELS)
DATA: list[Member] = [
    only(is_rate, SUCCESSES, TRIALS),
    only(is_count, EVENTS, EXPOSURE),
    only(is_mean, SAMPLE_MEAN, READINGS),
]


def model(s: Settings) -> Model:
    return MODELS[s[KIND]]


def chosen(view: Callable[[Model, Settings], Scene]) -> View:
    return lambda s: view(model(s), s)
