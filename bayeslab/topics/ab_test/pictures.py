"""The first screen's picture: who is ahead, and by how much."""

from dataclasses import replace

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, snapped
from bayeslab.core.formats import PERCENT
from bayeslab.core.rounding import round_up
from bayeslab.core.settings import Settings
from bayeslab.inference.arms.comparison import difference, has_lift, lift
from bayeslab.inference.arms.contrast import Contrast
from bayeslab.inference.arms.verdict import Verdict
from bayeslab.inference.numerics.arrays import Floats, Indices
from bayeslab.models.bars import Bar, bar_chart, threshold
from bayeslab.models.blocks import stacked
from bayeslab.models.direction import LOWER
from bayeslab.models.intervals import level, plausible
from bayeslab.topics.ab_test import arms, setup
from bayeslab.topics.ab_test.setup import SMALLEST_LIFT

_BLOCKS = 100
_MOST_COLUMNS = 45
# Beside a control of almost 0, a lift has too long a tail to draw.
_LONGEST_LIFT = 10
_OUTLINE = replace(styles.DERIVED, role="result")


def _columns(contrast: Contrast, ends: Floats, margin: float) -> tuple[Floats, Indices]:
    """The edges of the columns, one of which is at 0, and the blocks in each."""
    low, high = min(ends[0], 0), max(ends[1], 0)
    reach = min(1.2 * margin, 2 * (high - low))
    low, high = min(low, -reach), max(high, reach)
    step = round_up(max(high - low, 1e-300) / _MOST_COLUMNS)
    edges = step * np.arange(np.floor(low / step) - 1, np.ceil(high / step) + 2)
    below = np.where(edges > ends[0], float(_BLOCKS), 0.0)
    inside = (edges > ends[0]) & (edges < ends[1])
    below[inside] = np.round(_BLOCKS * contrast.cdf(edges[inside]))
    return edges, np.diff(np.maximum.accumulate(below)).astype(np.intp)


def pile(result: Verdict, s: Settings, about: str) -> Chart:
    """A block for each 1% of the chance, on the side of the arm that it favours."""
    control, rival = result.posteriors
    bulk = [0.5 / _BLOCKS, 1 - 0.5 / _BLOCKS]
    contrast = lift(control, rival) if has_lift(control) else None
    ends = contrast.quantile(bulk) if contrast else np.full(2, np.inf)
    title, unit, margin = "Lift", PERCENT, s[SMALLEST_LIFT]
    if not contrast or np.abs(ends).max() > _LONGEST_LIFT:
        contrast, title, unit = difference(control, rival), "Difference", arms.unit(s)
        ends, margin = contrast.quantile(bulk), margin * abs(control.mean)
    edges, counts = _columns(contrast, ends, margin)
    # The suffix is not drawn. It keeps a pinned lift off a chart of the difference.
    unit = replace(unit, suffix=f" {title}")
    x = Axis(f"{title} (each block is a 1% chance)", *snapped(edges[0], edges[-1], 10), unit)
    top = max(int(counts.max()), 10)
    chart = Chart("", about, x, Axis("", 0, 1.35 * top, kind="bare"))

    chart.band(np.clip([-margin, margin], x.low, x.high), 0, 1.2 * top, styles.DERIVED, 0.14)
    chart.upright("", 0, styles.DATA, 1.2 * top)
    if 10 * margin > x.high - x.low:
        chart.label("Too small to matter", 0, 1.2 * top, styles.DERIVED)
    else:
        chart.label("No difference", 0, 1.2 * top, styles.DATA)
    lefts = np.repeat(edges[:-1], counts)
    levels = np.concatenate([np.arange(count) for count in counts])
    for arm, name in enumerate(setup.names(s)):
        own = (lefts >= 0) == (bool(arm) != s[LOWER])
        style = replace(styles.series(arm), role="other")
        chart.region(*stacked(lefts[own], edges[1] - edges[0], levels[own]), style, 0.85)
        if own.any():
            middle = (lefts[own].min() + lefts[own].max() + edges[1] - edges[0]) / 2
            chart.label(f"{name} is better", middle, levels[own].max() + 1.2, style)
    chart.line(title, np.repeat(edges, 2)[1:-1], np.repeat(counts, 2), _OUTLINE, 0)
    return chart


def ranges(result: Verdict, s: Settings, about: str) -> Chart:
    """Each arm's plausible range, against a line at the control."""
    names, unit = setup.names(s), arms.unit(s)
    spans = [plausible(belief, s) for belief in result.posteriors]
    bars = [
        Bar(name, unit.show(belief.mean, span[1] - span[0]), belief.mean, styles.series(i), span)
        for i, (name, belief, span) in enumerate(zip(names, result.posteriors, spans, strict=True))
    ]
    title = f"{arms.words(s).axis}, with its {level(s)} range"
    chart = bar_chart(about, Axis(title, *snapped(np.min(spans), np.max(spans)), unit), bars)
    threshold(chart, "To beat", result.posteriors[0].mean, styles.DERIVED)
    return chart
