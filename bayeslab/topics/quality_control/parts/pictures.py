"""The readings and the parts to come against their limits, and Cpk against its target."""

import math

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, snapped
from bayeslab.core.controls import Number
from bayeslab.core.densities import heights, shade
from bayeslab.core.formats import capital
from bayeslab.core.rounding import round_up
from bayeslab.core.rows import Rows
from bayeslab.core.settings import Settings
from bayeslab.core.textbook import term
from bayeslab.inference.capability.cpk import Cpk
from bayeslab.inference.capability.gauge import step_of
from bayeslab.inference.capability.process import Process
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.models.handles import handle_for
from bayeslab.topics.quality_control.parts.controls import LIMITS, LOWER, MEAN, SD, TARGET, UPPER
from bayeslab.topics.quality_control.parts.model import DATA, words

NAMES: dict[Number[float], str] = {LOWER: "Lower limit (LSL)", UPPER: "Upper limit (USL)"}
# A limit more sds away than this would squash the readings, and is only pointed to.
_FURTHEST = 40
_MOST_BARS = 200
# In sds from the mean: close together there, and reaching to the furthest limit.
_STEPS = 0.7 * np.sinh(np.linspace(-5, 5, 201))


def scale(s: Settings, low: float, high: float) -> Axis:
    """For the measurement itself: it holds these values, and the limits."""
    near = [s[limit] for limit in LIMITS if abs(s[limit] - s[MEAN]) < _FURTHEST * s[SD]]
    low, high = min([low, *near]), max([high, *near])
    said, rows = words(s), DATA.rows(s)
    # A file's header proposes "the mean diameter", for pages that estimate that.
    title = capital(said.axis.removeprefix("Mean "))
    if rows and not s.nouns.quantity:
        title = rows.sample.value_name or title
    return Axis(title, *snapped(low - (high - low) / 12, high + (high - low) / 12, 8), said.unit)


def _histogram(rows: Rows) -> tuple[Floats, Floats, float]:
    """The bars' middles, their densities and their width, a whole number of the gauge's steps."""
    ordered = np.sort(rows.sample.values)
    low, high = np.quantile(ordered, [0.1, 0.9])
    width = max((high - low) / len(ordered) ** (1 / 3), np.ptp(ordered) / _MOST_BARS)
    step = step_of(ordered)
    width = step * max(round(width / step), 1) if step else round_up(0.7 * width)
    start = ordered[0] - step / 2 if step else math.floor(ordered[0] / width) * width
    bins, counts = np.unique((ordered - start) // width, return_counts=True)
    return start + (bins + 0.5) * width, counts / len(ordered) / width, width


def against_the_limits(process: Process, s: Settings, about: str) -> Chart:
    x = s[MEAN] + s[SD] * _STEPS
    y = process.density(x)
    seen = x[(y > y.max() / 300) & (np.abs(_STEPS) < 10)]
    rows = DATA.rows(s)
    bars = rows.once(_histogram) if rows and rows.sample.sds is None else None
    held = np.concatenate([seen, bars[0] if bars else [s[MEAN]]])
    top = max(float(y.max()), float(bars[1].max()) if bars else 0) or 1
    chart = Chart("", about, scale(s, held.min(), held.max()), heights(1.1 * top))
    if bars:
        chart.bars("Readings", bars[0], bars[1], styles.DATA, 0.92 * bars[2], 0.35)
        chart.label("Readings", bars[0][len(bars[0]) // 4], bars[1][len(bars[0]) // 4], styles.DATA)
    name = term(s, "Parts to come", "Posterior predictive")
    chart.line(name, x, y, styles.POSTERIOR, 3)
    chart.label(name, x[y.argmax()], top, styles.POSTERIOR)  # Clear of the tallest bar.
    for limit, name in NAMES.items():
        if math.isfinite(at := s[limit]):
            shade(chart, x, y, (min(at, limit.default), max(at, limit.default)), styles.ALERT)
            _upright(chart, limit, name, s)
    return chart


def _upright(chart: Chart, control: Number[float], name: str, s: Settings) -> None:
    """A line that can be dragged."""
    at, top = s[control], 0.9 * chart.y.high
    beyond = " →" if at > chart.x.high else " ←" if at < chart.x.low else ""
    chart.line("", [at, at], [0, top], styles.LIMIT, 2)
    chart.label(name + beyond, at, top, styles.LIMIT)
    chart.handles.append(handle_for(control, s, 0.8 * top, styles.LIMIT))


def against_the_target(cpk: Cpk, s: Settings, about: str) -> Chart:
    x, y = cpk.curve
    target, width = s[TARGET], x[-1] - x[0]
    seen = x[y >= y.max() / 150]
    near = min(max(target, x[0] - 10 * width), x[-1] + 10 * width)
    low, high = min(seen[0], near), max(seen[-1], near)
    axis = Axis("Cpk", *snapped(low - (high - low) / 20, high + (high - low) / 20))
    chart = Chart("", about, axis, heights(1.1 * float(y.max())))
    shade(chart, x, y, (target, math.inf), styles.POSTERIOR)
    chart.line("Posterior", x, floats(y), styles.POSTERIOR, 3)
    chart.label(term(s, "Plausible values", "Posterior"), x[y.argmax()], y.max(), styles.POSTERIOR)
    _upright(chart, TARGET, "Target", s)
    return chart
