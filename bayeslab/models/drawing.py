"""The chart on which a prior is drawn, above the posterior that follows from it."""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from bayeslab.core import sketches, styles
from bayeslab.core.charts import Axis, Chart, snapped
from bayeslab.core.densities import Curve, crest_of
from bayeslab.core.gestures import Pad
from bayeslab.core.model import Model
from bayeslab.core.page import DRAWING
from bayeslab.core.recipes import Part, Recipe
from bayeslab.core.settings import Changes, Settings
from bayeslab.errors import InputError
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.observations import Readings
from bayeslab.models.blocks import stacked
from bayeslab.models.intervals import plausible

# The posteriors stand at 0 and are this tall. The pad lies above them.
_TALL, _BOTTOM, _TOP = 0.8, 1.2, 2.4
_INVITATION = {"drawn": "Draw your prior here", "chips": "Stack your chips here"}
_KEYS = "Left and right choose a place. Up and down raise and lower the prior there."


def start_drawing(model: Model, s: Settings, family: str) -> Changes:
    """The present prior as a sketch."""
    form = model.prior_form
    if (sketch := form.recipe(s).by_hand) and sketch.family == family:
        return {DRAWING: True}
    before = None
    with suppress(InputError):  # What cannot be used leaves nothing to trace.
        before = None if form.is_vague(s) else model.prior(s).marginal
    low, high = sketch.numbers[:2] if sketch else _stretch(model, s, before)
    return {**form.shaped(Recipe((sketches.traced(family, low, high, before),))), DRAWING: True}


def _stretch(model: Model, s: Settings, prior: Distribution | None) -> tuple[float, float]:
    """Of the scale of the prior and the data, and wide, since a sketch rules out all beyond it."""
    places = list(prior.interval(0.998 if prior.sd < math.inf else 0.9)) if prior else []
    for seen in model.data.observations(s):
        if likelihood := seen.likelihood():
            places += likelihood.interval(0.98)
        if isinstance(seen, Readings) and seen.count:
            places += [seen.mean + side * (seen.noise or seen.sd) for side in (-2, 2)]
    if not places:
        raise InputError("A drawing needs a scale. Give some data or a guess first.")
    low, high = min(places), max(places)
    if model.data.kind == "measurement":
        return snapped(low - (high - low) / 4, high + (high - low) / 4)
    top = snapped(0, 1.3 * high or 1)[1]
    return 0, (1 if model.data.kind == "rate" and top >= 0.5 else top)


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
    _sketch(chart, sketch, _invitation(model, s, sketch))
    with suppress(InputError):  # The answer says why there is none.
        _posteriors(chart, model, s)
    return chart


def _invitation(model: Model, s: Settings, sketch: Part) -> str:
    """With a warning, where the unknown could lie beyond the pad."""
    shape, (low, high) = model.prior_form.shape, sketch.numbers[:2]
    inside = shape and low <= shape.low and high >= shape.high
    return _INVITATION[sketch.family] + ("" if inside else ". It is zero past the edges")


def _sketch(chart: Chart, sketch: Part, invitation: str) -> None:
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
    chart.label(invitation, (low + high) / 2, _TOP, styles.PRIOR)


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
