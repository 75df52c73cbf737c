"""The conjugate page: which model is chosen, and what each adds to the shared update view."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bayeslab.core import spacing, styles
from bayeslab.core.controls import Choice, Member, Settings, Switch, count, is_, only
from bayeslab.core.densities import Curve
from bayeslab.core.formats import percent
from bayeslab.core.rows import DataForm
from bayeslab.core.scene import Fact, Scene, View
from bayeslab.models.events import COUNTS, WAITING
from bayeslab.models.mean import (
    KNOWN_NOISE,
    MEAN_DATA,
    READINGS,
    SAMPLE_MEAN,
    UNKNOWN_NOISE,
    guessed_noise,
)
from bayeslab.models.model import Model
from bayeslab.models.priors import NOISE, notation
from bayeslab.models.rate import BY_SHAPES, RateModel, checked_counts, slider_counts
from bayeslab.models.stories import story, worded
from bayeslab.models.updating import update_scene, working_scene
from bayeslab.topics.conjugate_models import categories as shares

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
    },
)
SECOND = Switch("second", "A second batch", False)
TRIALS_2 = count("trials2", worded("rate", "second batch: {sizes}"), 50, spacing.sizes)
SUCCESSES_2 = count(
    "successes2", worded("rate", "second batch: {events}"), 22, spacing.counts(), of=TRIALS_2
)
_MOST_DOTS = 300


def _both_batches(s: Settings) -> tuple[int, int]:
    successes, trials = slider_counts(s)
    if not s[SECOND]:
        return successes, trials
    more = checked_counts(s[SUCCESSES_2], s[TRIALS_2], story(s, "rate"), "Second batch: ")
    return successes + more[0], trials + more[1]


MODELS: dict[str, Model[Any]] = {
    "beta": RateModel(counts=_both_batches),
    "normal": KNOWN_NOISE,
    "student": UNKNOWN_NOISE,
    "poisson": COUNTS,
    "exponential": WAITING,
}
# A user who has not said what the noise is does not know it.
_MEASUREMENTS = replace(
    MEAN_DATA, unless_set={NOISE: lambda sample: {**guessed_noise(sample), MODEL: "student"}}
)
_RATES = replace(
    BY_SHAPES.data, fresh=lambda sample: {**BY_SHAPES.data.fresh(sample), SECOND: False}
)


def model(s: Settings) -> Model[Any] | None:
    return MODELS.get(s[MODEL])


def one_number(s: Settings) -> bool:
    return s[MODEL] in MODELS


def data(s: Settings) -> DataForm:
    own = {
        "beta": _RATES,
        "normal": _MEASUREMENTS,
        "student": _MEASUREMENTS,
        "dirichlet": shares.DATA,
    }
    return own.get(s[MODEL]) or MODELS[s[MODEL]].data


def either(view: Callable[[Model[Any], Settings], Scene], for_shares: View | None = None) -> View:
    """A view for whichever model is chosen."""

    def chosen(s: Settings) -> Scene:
        return for_shares(s) if for_shares and not one_number(s) else view(MODELS[s[MODEL]], s)

    return chosen


def when(*keys: str) -> Callable[[Settings], bool]:
    return is_(MODEL, *keys)


def of_each(pick: Callable[[Model[Any]], Sequence[Member]]) -> list[Member]:
    """For each model, the controls that `pick` takes from it."""
    return [only(when(key), *pick(each)) for key, each in MODELS.items()]


def _measurements(chosen: Model[Any], s: Settings) -> Scene:
    rows = MEAN_DATA.rows(s)
    values = (
        rows.sample.values[:: len(rows.sample.values) // _MOST_DOTS + 1] if rows else np.empty(0)
    )
    seen = [s[SAMPLE_MEAN]] if s[READINGS] else []
    scene = update_scene(
        chosen, s, include=[*seen, *([min(values), max(values)] if len(values) else [])]
    )
    chart = scene.charts[0]
    if seen:
        chart.dots(
            "Mean of the readings",
            seen,
            [chart.y.low / 2],
            styles.Style(styles.GREEN, symbol="diamond"),
            14,
        )
        chart.dots("Readings", values, np.full(len(values), chart.y.low / 2), styles.DATA, 8, 0.7)
    facts = list(scene.facts)
    if chosen is KNOWN_NOISE:
        weight = KNOWN_NOISE.data_weight(s)
        facts.append(
            Fact("Weight of prior and data", f"{percent(1 - weight)} and {percent(weight)}")
        )
    key = "The dots are the readings, and the diamond is their mean." if len(values) else ""
    return replace(scene, facts=facts, notes=[" ".join(filter(None, [key, *scene.notes]))])


def update(s: Settings) -> Scene:
    chosen = model(s)
    if chosen is None:
        return shares.update(s)
    if chosen.data.kind == "measurement":
        return _measurements(chosen, s)
    between = []
    if s[MODEL] == "beta" and s[SECOND]:
        between = [
            Curve("After batch 1", BY_SHAPES.posterior(s), styles.Style(styles.PURPLE, "dashdot"))
        ]
    scene = update_scene(chosen, s, between)
    return replace(scene, facts=[*scene.facts, Fact("Posterior", notation(chosen.posterior(s)))])


def working(s: Settings) -> Scene:
    chosen = model(s)
    if chosen is None:
        return shares.steps(s)
    more = []
    if s[MODEL] == "beta" and s[SECOND]:
        path = [chosen.prior(s), BY_SHAPES.posterior(s), chosen.posterior(s)]
        more = [("Batch by batch gives the same", " → ".join(map(notation, path)))]
    return working_scene(chosen, s, *more)
