"""The first screen of each model about one number, and its working."""

from dataclasses import replace
from functools import partial

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Chart
from bayeslab.core.densities import Curve, density_chart
from bayeslab.core.formats import brief, number, percent
from bayeslab.core.formulas import formula
from bayeslab.core.model import Model
from bayeslab.core.page import TEXTBOOK
from bayeslab.core.scene import Fact, Scene
from bayeslab.core.settings import Settings
from bayeslab.core.wording import notation
from bayeslab.inference.distributions.normal import Normal
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.inference.observations import VAGUE, Readings
from bayeslab.models import misreports
from bayeslab.models.mean import NOISE
from bayeslab.models.rate import BY_SHAPES, trials_seen
from bayeslab.models.updating import axis_for, curves, update_scene, working_scene
from bayeslab.topics.conjugate_models.addition import Row, as_data, in_rows, weighed
from bayeslab.topics.conjugate_models.choice import MODEL, SECOND, SUCCESSES_2, TRIALS_2
from bayeslab.topics.conjugate_models.fit import misfit_alert

_MOST_DOTS = 300
_MIDWAY = styles.Style(styles.PURPLE, "dashdot")


def _in_two_batches(s: Settings) -> bool:
    return s[MODEL] == "beta" and s[SECOND]


def _readings(model: Model, s: Settings) -> Floats:
    """Those to draw as dots."""
    rows = model.data.rows(s) if model.data.kind == "measurement" else None
    return rows.sample.values[:: len(rows.sample.values) // _MOST_DOTS + 1] if rows else np.empty(0)


def _midway(s: Settings) -> Curve:
    return Curve("After batch 1", BY_SHAPES.posterior(s), _MIDWAY)


def _terms(model: Model, s: Settings, span: tuple[float, float]) -> list[Row]:
    prior, seen, words = model.prior(s), model.seen(s), model.words(s)

    before, after = Row("Prior: vague, and worth no data", styles.PRIOR), "= Posterior"
    if prior is not VAGUE:
        curve = Curve("Prior", seen.marginal(prior), styles.PRIOR)
        before = Row(f"Prior{as_data(prior, seen, words)}", styles.PRIOR, [curve])
        after += as_data(seen.update(prior), seen, words)
    name, batch = "Data", seen
    if _in_two_batches(s):
        midway = _midway(s)
        so_far = as_data(midway.belief, seen, words)
        before = Row(f"Prior + batch 1{so_far}", _MIDWAY, [midway, *before.curves])
        name = "Batch 2"
        batch = replace(trials_seen(s), successes=s[SUCCESSES_2], trials=s[TRIALS_2])
    likelihood = batch.likelihood()
    drawn = [Curve(name, likelihood, styles.LIKELIHOOD)] if likelihood else []
    added = Row(f"+ {name}{weighed(batch, words)}", styles.LIKELIHOOD, drawn)
    posterior = Curve("Posterior", model.posterior(s), styles.POSTERIOR, span, lead=True)
    return [before, added, Row(after, styles.POSTERIOR, [posterior])]


def _chart(model: Model, s: Settings, about: str, span: tuple[float, float]) -> Chart:
    """The sum, or in textbook terms its three densities on one scale."""
    seen, values = model.seen(s), _readings(model, s)
    mean = [seen.mean] if isinstance(seen, Readings) and seen.count else []
    include = [*mean, *([values.min(), values.max()] if len(values) else [])]
    if s[TEXTBOOK]:
        drawn = [*curves(model, s, span), *([_midway(s)] if _in_two_batches(s) else [])]
        axis = axis_for(model, s, drawn, include)
        chart = density_chart("", about, axis, drawn, below=0.12 if mean else 0)
        height = chart.y.low / 2
    else:
        rows = _terms(model, s, span)
        drawn = [curve for row in reversed(rows) for curve in row.curves]
        chart, height = in_rows(about, axis_for(model, s, drawn, include), rows), 1
    if mean:
        chart.dots("Mean of the readings", mean, [height], styles.LIKELIHOOD, 14)
        chart.dots("Readings", values, np.full(len(values), height), styles.DATA, 8, 0.7)
    return chart


def update(model: Model, s: Settings) -> Scene:
    scene, seen = update_scene(model, s, partial(_chart, model, s)), model.seen(s)
    facts, notes = list(scene.facts), list(scene.notes)
    if s[MODEL] == "misreported":
        facts += misreports.at_face_value(s)
    if len(_readings(model, s)):
        notes.insert(0, "The dots are the readings, and the diamond is their mean.")
    if isinstance(seen, Readings) and seen.noise:
        if isinstance(prior := model.prior(s), Normal):
            pull = min((model.posterior(s).sd / prior.sd) ** 2, 1)
            facts.append(Fact("Prior's weight", percent(pull)))
        if seen.noise > s[NOISE]:
            notes.insert(
                0,
                f"The readings have an sd of {number(seen.sd)}, not the {brief(s[NOISE])} that you"
                " gave, and the range allows for that.",
            )
    alerts = [*scene.alerts, misfit_alert(model, s)]
    return replace(scene, facts=facts, notes=[" ".join(filter(None, notes))], alerts=alerts)


def working(model: Model, s: Settings) -> Scene:
    more = []
    if _in_two_batches(s):
        path = map(notation, [model.prior(s), BY_SHAPES.posterior(s), model.posterior(s)])
        latex = r"\prior{#1} \to #2 \to \posterior{#3}"
        more = [("Batch by batch gives the same", formula(latex, *path))]
    scene = working_scene(model, s, *more)
    if s[MODEL] != "misreported":
        return scene
    table, *others = scene.tables
    return replace(
        scene, tables=[replace(table, rows=[*misreports.steps(s), *table.rows]), *others]
    )
