"""What can be done by hand on a page's main chart: draw the prior, or drag it or the range."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Chart
from bayeslab.core.controls import Number
from bayeslab.core.gestures import Handle
from bayeslab.core.model import Model
from bayeslab.core.page import DRAWING
from bayeslab.core.scene import Scene, View
from bayeslab.core.settings import Changes, Settings
from bayeslab.errors import InputError
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.models.drawing import drawing_chart
from bayeslab.models.intervals import LEVEL, plausible

_LEVELS = [percent / 100 for percent in range(10, 100)]


def by_hand(view: View, model_of: Model | Callable[[Settings], Model]) -> View:
    """The view, with handles on its prior. While that is being drawn, the pad is its chart."""

    def shown(s: Settings) -> Scene:
        model = model_of if isinstance(model_of, Model) else model_of(s)
        if not (s[DRAWING] and model.prior_form.recipe(s).by_hand):
            scene = view(s)
            for chart in scene.charts[:1]:
                _on_the_prior(chart, model, s)
            return scene
        try:
            scene = view(s)
        except InputError as error:  # The pad must stay, as it is where the prior is put right.
            scene = Scene(str(error), problem=True)
        # The words above a pad have a fixed height, so an alert takes the key numbers' place.
        facts = () if any(scene.alerts) else scene.facts
        chart = drawing_chart(model, s, scene.answer)
        return replace(scene, facts=facts, charts=[chart], tables=(), notes=())

    return shown


def handle_for(control: Number[float], s: Settings, y: float, style: styles.Style) -> Handle:
    """For a control whose value is a place on the axis."""

    def moved(x: float) -> Changes:
        return {control: min(max(x, control.low), control.high)}

    return Handle(control.title(s), s[control], y, style, moved)


def _on_the_prior(chart: Chart, model: Model, s: Settings) -> None:
    form = model.prior_form
    line = next((t for t in chart.traces if t.name == "Prior" and t.shape == "line"), None)
    if line is None or not form.shape or chart.x.title != model.words(s).axis:
        return

    def height(x: float) -> float:
        """On a spike or a cliff, its top."""
        at = line.y[line.x == x]
        return float(min(at.max() if len(at) else np.interp(x, line.x, line.y), chart.y.high))

    def while_it_is_a_prior(handle: Handle) -> Handle:
        """A corner stops at the next one, as the InputError leaves the last good place."""

        def moved(x: float) -> Changes:
            model.posterior(s.changed(changes := handle.moved(x)))
            return changes

        return handle._replace(moved=moved)

    if not form.recipe(s).by_hand:
        for control in form.shape.places(s):
            handle = handle_for(control, s, height(s[control]), styles.PRIOR)
            chart.handles.append(while_it_is_a_prior(handle))
    if (moved_to := form.moved_to) and form.on_the_sliders(s):
        prior = form.stated(s).marginal
        peak = prior.mean if prior.mode in (None, *prior.support) else prior.mode

        def moved(x: float) -> Changes:
            changes = form.changes(moved_to(x, s), s)
            return {c: value for c, value in changes.items() if c is not form.terms}

        chart.handles.append(Handle("The prior's peak", peak, height(peak), styles.PRIOR, moved))


def on_the_range(chart: Chart, belief: Distribution, s: Settings, y: float = 0.0) -> None:
    """Handles at the ends of the plausible range, which choose its level."""

    def moved(end: int, x: float) -> Changes:
        def reach(level: float) -> float:
            at = plausible(belief, s.changed({LEVEL: level}))[end]
            return at if end else -at

        return {
            LEVEL: _LEVELS[bisect_left(_LEVELS, x if end else -x, hi=len(_LEVELS) - 1, key=reach)]
        }

    for end, (name, x) in enumerate(zip(("low", "high"), plausible(belief, s), strict=True)):
        chart.handles.append(
            Handle(f"The range's {name} end", x, y, styles.POSTERIOR, partial(moved, end))
        )
