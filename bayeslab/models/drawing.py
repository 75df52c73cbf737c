"""The chart on which a prior is drawn, above the posterior that follows from it."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from bayeslab.core import sketches, styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.densities import Curve, crest_of, rate_axis, window
from bayeslab.core.gestures import Pad
from bayeslab.core.model import Model
from bayeslab.core.page import DRAWING
from bayeslab.core.recipes import Part, Recipe
from bayeslab.core.settings import Changes, Settings
from bayeslab.errors import InputError
from bayeslab.inference.observations import VAGUE
from bayeslab.models.blocks import stacked
from bayeslab.models.intervals import plausible

# The posteriors stand at 0 and are this tall. The pad lies above them.
_TALL, _BOTTOM, _TOP = 0.8, 1.1, 2.3
_INVITATION = {"drawn": "Draw your prior here", "chips": "Stack chips here for your prior"}
_KEYS = "Left and right choose a place. Up and down raise and lower the prior there."


def start_drawing(model: Model, s: Settings, family: str) -> Changes:
    """The present prior as a sketch, across all that it and the data find plausible."""
    form = model.prior_form
    if (sketch := form.recipe(s).by_hand) and sketch.family == family:
        return {DRAWING: True}
    prior = model.prior(s)
    before = None if prior is VAGUE else prior.marginal
    beliefs = [before, *(seen.likelihood() for seen in model.data.observations(s))]
    curves = [Curve("", belief, styles.DATA) for belief in beliefs if belief]
    if not curves:
        raise InputError("A drawing needs a scale. Give some data or a guess first.")
    ends = np.array([[c.belief.interval(0.99) for c in curves]]).ravel()
    low, high = window(curves[-1:], ends.tolist())
    if model.data.kind == "rate":
        axis = rate_axis("", model.unit(s), curves[1:] or curves)
        low, high = axis.low, axis.high
    if sketch:
        low, high = sketch.numbers[:2]
    return {**form.shaped(Recipe((sketches.traced(family, low, high, before),))), DRAWING: True}


def drawing_chart(model: Model, s: Settings, about: str) -> Chart:
    recipe = model.prior_form.recipe(s)
    sketch = recipe.by_hand
    assert sketch
    low, high = sorted(sketch.numbers[:2])
    high = max(high, low + max(abs(low), 1e-3) * 1e-6)
    axis = Axis(model.words(s).axis, low, high, model.unit(s))
    chart = Chart("", about, axis, Axis("", -0.03, _TOP + 0.2, kind="bare"))

    def kept(changed: Part) -> Changes:
        return model.prior_form.shaped(recipe.with_part(0, changed))

    chart.pad = Pad(
        *(low, high, _BOTTOM, _TOP),
        sketches.columns(sketch),
        f"{_INVITATION[sketch.family]}. {_KEYS}",
        lambda points: kept(sketches.stroked(sketch, points)),
        lambda column, by: kept(sketches.nudged(sketch, column, by)),
    )
    _sketch(chart, sketch)
    with suppress(InputError):  # The answer says why there is none.
        _posteriors(chart, model, s)
    return chart


def _sketch(chart: Chart, sketch: Part) -> None:
    low, high = chart.x.low, chart.x.high
    heights, rise = sketches.heights_of(sketch), (_TOP - _BOTTOM) / sketches.full_height(sketch)
    chart.band([low, high], _BOTTOM, _TOP, styles.PRIOR, 0.05)
    if sketch.family == "chips" and heights.max() <= 20 and not (heights % 1).any():
        width, counts = (high - low) / len(heights), heights.astype(int)
        lefts = np.repeat(low + width * np.arange(len(counts)), counts)
        levels = np.concatenate([np.arange(count) for count in counts])
        if len(lefts):
            chart.region(*stacked(lefts, width, levels, _BOTTOM, rise), styles.PRIOR, 0.7)
    else:
        x, y = np.linspace(low, high, len(heights)), _BOTTOM + rise * heights
        if sketch.family == "chips":
            x, y = np.repeat(np.linspace(low, high, len(heights) + 1), 2)[1:-1], np.repeat(y, 2)
        chart.band(x, _BOTTOM, y, styles.PRIOR, 0.2)
        chart.line("Prior", x, y, replace(styles.PRIOR, dash="solid"), 3)
    chart.label(_INVITATION[sketch.family], (low + high) / 2, _TOP, styles.PRIOR)


def _posteriors(chart: Chart, model: Model, s: Settings) -> None:
    """Of one set of data, with its likelihood, or of each arm."""
    posteriors, names = model.posteriors(s), model.data.names
    if len(posteriors) > 1 and names:
        arms = enumerate(zip(s[names], posteriors, strict=False))
        curves = [Curve(name, belief, styles.series(i)) for i, (name, belief) in arms]
    else:
        shaded = plausible(posteriors[0], s)
        curves = [Curve("Posterior", posteriors[0], styles.POSTERIOR, shaded, lead=True)]
        if likelihood := model.seen(s).likelihood():
            curves.append(Curve("Data (likelihood)", likelihood, styles.LIKELIHOOD))
    crests = [crest_of(curve, chart.x) for curve in curves]
    scale = _TALL / (max(top for _, top in crests) or 1)
    for curve, (place, top) in zip(curves, crests, strict=True):
        curve.draw(chart, np.minimum(scale * curve.points[1], 1.2 * _TALL))
        chart.label(curve.name, place, scale * top, curve.style)
