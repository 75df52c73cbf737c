"""The first screen's picture: the inspected items and the plausible rates, against the limit."""

import math
from dataclasses import replace

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, snapped
from bayeslab.core.densities import Curve, density_chart, heights, shade, window
from bayeslab.core.model import Model
from bayeslab.core.page import TEXTBOOK
from bayeslab.core.settings import Settings
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.lots.lot import Lot
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.inference.observations import Observations
from bayeslab.models.blocks import stacked
from bayeslab.models.handles import handle_for
from bayeslab.topics.quality_control.rule import limit_control

# The room under the curves, as a share of their height.
_BELOW = 0.5
_MOST_COLUMNS, _MOST_ROWS = 50, 4
_DEFECTIVE = replace(styles.ALERT, role="given")


def _from_zero(axis: Axis) -> Axis:
    """So that the row of items is seen from its start, unless the curve would become a sliver."""
    return replace(axis, low=0) if 0 < axis.low < 0.75 * axis.high else axis


def _rate_chart(
    belief: Distribution, limit: float, judged: Model, s: Settings, about: str
) -> Chart:
    drawn = [Curve("Posterior", belief, styles.POSTERIOR, lead=True, label="")]
    if not judged.prior_form.is_vague(s):
        drawn.append(Curve("Prior", judged.prior(s), styles.PRIOR))
    seen = judged.seen(s)
    marks = [limit, *([seen.outcome / seen.size] if seen.size else [])]
    axis = _from_zero(Axis(judged.words(s).axis, *window(drawn, marks), judged.unit(s)))
    chart = density_chart("", about, axis, drawn, below=_BELOW)
    x, y = drawn[0].points
    shade(chart, x, y, (limit, np.inf), styles.ALERT)
    peak = int(y.argmax())
    name = "Posterior" if s[TEXTBOOK] else "Plausible rates"
    chart.label(name, x[peak], min(y[peak], drawn[0].peak), styles.POSTERIOR)
    return chart


def _count_chart(lot: Lot, judged: Model, s: Settings, about: str) -> Chart:
    """A step for each count that the whole lot may hold, or for each few."""

    def rate(further: Floats | float) -> Floats:
        return np.asarray((lot.found + further * lot.variation) / lot.size)

    firsts, lasts, chances = lot.rest.bars()
    x = np.repeat(rate(np.append(firsts, lasts[-1] + 1) - 0.5), 2)
    y = np.pad(np.repeat(chances / (lasts - firsts + 1) * lot.size / lot.variation, 2), 1)
    width = x[-1] - x[0]
    near = np.clip(lot.limit, x[0] - 5 * width, x[-1] + 5 * width)
    low, high = snapped(min(x[0], near) - width / 10, max(x[-1], near) + width / 10)
    axis = Axis("Defect rate of the whole lot", max(low, x[0] * (x[0] < 0)), high, judged.unit(s))
    chart = Chart("", about, _from_zero(axis), heights(float(y.max()), _BELOW))
    over = rate(lot.allowed // lot.variation + 0.5)
    shaded = np.maximum(np.arange(len(x)), min(int(np.searchsorted(x, over)), len(x) - 1))
    chart.band(np.clip(x, min(over, x[-1]), None), 0, y[shaded], styles.ALERT, 0.22)
    chart.line("This lot", x, y, styles.POSTERIOR, 3)
    chart.label("This lot", x[y.argmax() : y.argmax() + 2].mean(), y.max(), styles.POSTERIOR)
    return chart


def _line_up(chart: Chart, seen: Observations) -> None:
    """The inspected items along the axis, the defective first, so that those reach their rate.

    Each is a block, until there are too many to tell apart. Defects on units have no good ones.
    """
    low, high, size = max(chart.x.low, 0), chart.x.high, seen.size
    floor, height = 0.92 * chart.y.low, -0.45 * chart.y.low
    rows = math.ceil((high - low) * size / _MOST_COLUMNS)
    parts = [("Defects found", 0.0, seen.outcome, _DEFECTIVE, 0.85)]
    if seen.kind == "rate":
        parts.append(("Good items", seen.outcome, size, styles.DATA, 0.35))
    for name, first, stop, style, fade in parts:
        start, end = np.clip([first / size, stop / size], low, high)
        if start >= end:
            continue
        if rows > _MOST_ROWS:
            chart.band([start, end], floor, floor + height, style, fade)
        else:
            items = np.arange(max(first, start * size // rows * rows), min(stop, end * size + rows))
            lefts = items // rows * rows / size
            chart.region(
                *stacked(lefts, rows / size, items % rows, floor, height / rows), style, fade
            )
        beyond = "← " if first / size < low else "", " →" if stop / size > high else ""
        chart.label(name.join(beyond), (start + end) / 2, floor + height, style)


def without_a_limit(belief: Distribution, judged: Model, s: Settings, about: str) -> Chart:
    chart = _rate_chart(belief, math.inf, judged, s, about)
    if judged.seen(s).size:
        _line_up(chart, judged.seen(s))
    return chart


def against_the_limit(lot: Lot, judged: Model, s: Settings, about: str) -> Chart:
    if lot.finite:
        chart = _count_chart(lot, judged, s, about)
    else:
        chart = _rate_chart(lot.belief, lot.limit, judged, s, about)
    if judged.seen(s).size:
        _line_up(chart, judged.seen(s))
    beyond = " →" if lot.limit > chart.x.high else " ←" if lot.limit < chart.x.low else ""
    top = 0.9 * chart.y.high
    chart.line("", [lot.limit] * 2, [chart.y.low, top], styles.LIMIT, 2)
    chart.label(f"Limit{beyond}", lot.limit, top, styles.LIMIT)
    chart.handles.append(handle_for(limit_control(s), s, 0.8 * top, styles.LIMIT))
    if lot.bad > 0.005 and not beyond:
        middle = lot.limit + 0.15 * (chart.x.high - chart.x.low)
        chart.label("Over the limit", middle, 0.25 * top, styles.ALERT)
    return chart
