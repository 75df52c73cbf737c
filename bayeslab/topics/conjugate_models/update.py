"""What each model adds to the shared view of an update, and to its working."""

from dataclasses import replace

import numpy as np

from bayeslab.core import styles
from bayeslab.core.densities import Curve
from bayeslab.core.formats import brief, number, percent
from bayeslab.core.model import Model
from bayeslab.core.scene import Fact, Scene
from bayeslab.core.settings import Settings
from bayeslab.core.wording import notation
from bayeslab.inference.observations import VAGUE, Readings
from bayeslab.models.mean import NOISE
from bayeslab.models.rate import BY_SHAPES
from bayeslab.models.updating import update_scene, working_scene
from bayeslab.topics.conjugate_models.choice import MODEL, SECOND
from bayeslab.topics.conjugate_models.fit import misfit_alert

_MOST_DOTS = 300


def _measurements(model: Model, seen: Readings, s: Settings) -> Scene:
    rows = model.data.rows(s)
    values = rows.sample.values if rows else np.empty(0)
    values = values[:: len(values) // _MOST_DOTS + 1]
    mean = [seen.mean] if seen.count else []
    extremes = [min(values), max(values)] if len(values) else []
    scene = update_scene(model, s, include=[*mean, *extremes])
    chart = scene.charts[0]
    if mean:
        diamond = styles.Style(styles.GREEN, symbol="diamond")
        chart.dots("Mean of the readings", mean, [chart.y.low / 2], diamond, 14)
        chart.dots("Readings", values, np.full(len(values), chart.y.low / 2), styles.DATA, 8, 0.7)
    facts, notes = list(scene.facts), list(scene.notes)
    if len(values):
        notes.insert(0, "The dots are the readings, and the diamond is their mean.")
    if seen.noise:
        prior = model.prior(s)
        pull = 0 if prior is VAGUE else min((model.posterior(s).sd / prior.sd) ** 2, 1)
        facts.append(Fact("Weight of prior and data", f"{percent(pull)} and {percent(1 - pull)}"))
        if seen.noise > s[NOISE]:
            notes.insert(
                0,
                f"The readings have an sd of {number(seen.sd)}, not the {brief(s[NOISE])} that you"
                " gave, and the range allows for that.",
            )
    return replace(scene, facts=facts, notes=[" ".join(filter(None, notes))])


def _in_two_batches(s: Settings) -> bool:
    return s[MODEL] == "beta" and s[SECOND]


def update(model: Model, s: Settings) -> Scene:
    if isinstance(seen := model.seen(s), Readings):
        scene = _measurements(model, seen, s)
    else:
        between = []
        if _in_two_batches(s):
            style = styles.Style(styles.PURPLE, "dashdot")
            between = [Curve("After batch 1", BY_SHAPES.posterior(s), style)]
        scene = update_scene(model, s, between)
        scene = replace(
            scene, facts=[*scene.facts, Fact("Posterior", notation(model.posterior(s)))]
        )
    return replace(scene, alerts=[*scene.alerts, misfit_alert(model, s)])


def working(model: Model, s: Settings) -> Scene:
    more = []
    if _in_two_batches(s):
        path = [model.prior(s), BY_SHAPES.posterior(s), model.posterior(s)]
        more = [("Batch by batch gives the same", " → ".join(map(notation, path)))]
    return working_scene(model, s, *more)
