"""Charts with a row for each group, for three groups or a thousand."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, snapped
from bayeslab.inference.numerics.arrays import Floats, Indices, floats
from bayeslab.topics.many_groups.groups import Groups

MOST_NAMED = 30
SEEN = replace(styles.DATA, symbol="square")
AVERAGE = replace(styles.DERIVED, dash="dash")
_LONGEST_NAME = 16
# How far the axis goes for a raw figure, in lengths of the range that most of them lie in.
_REACH = 1.5


def short(name: str) -> str:
    """Long names often differ only at the end, so the middle goes."""
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 7]}…{name[-6:]}"


def value_axis(groups: Groups, *values: ArrayLike) -> Axis:
    every = np.concatenate([np.ravel(each) for each in values])
    low, high = float(every.min()), float(every.max())
    if high - low <= 1e-12 * abs(high):
        low, high = low - (abs(low) or 1) / 100, high + (abs(low) or 1) / 100
    return Axis(groups.words.axis, *snapped(low, high, 10), groups.words.unit).padded(0.02)


def in_scale(groups: Groups) -> Floats:
    """The raw figures, less those of tiny groups that would squeeze the rest into a sliver."""
    raw = groups.pooled.raw
    usual = np.append(np.quantile(raw, [0.1, 0.9]), groups.pooled.means)
    reach = _REACH * np.ptp(usual) or np.inf
    return floats(raw[(raw >= usual.min() - reach) & (raw <= usual.max() + reach)])


def on_scale(chart: Chart, values: Floats) -> Floats:
    return chart.x.within(values, 0.01)


def mark_off_scale(chart: Chart, groups: Groups, y: Floats) -> None:
    """The true figure of the furthest that was stopped at each end."""
    raw = groups.pooled.raw
    drawn = on_scale(chart, raw)
    for at, text in ((raw.argmin(), "← {}"), (raw.argmax(), "{} →")):
        if drawn[at] != raw[at]:
            chart.label(text.format(groups.show(raw[at])), drawn[at], y[at], SEEN)


def name_rows(chart: Chart, groups: Groups, chosen: list[int], x: Floats, y: Floats) -> None:
    """Those that the answer names, where the axis has no room for every name."""
    for at in dict.fromkeys(chosen) if len(y) > MOST_NAMED else ():
        chart.label(short(groups.names[at]), x[at], y[at], styles.POSTERIOR)


def row_axis(title: str, count: int, names: dict[int, str]) -> Axis:
    """Row 0 is on top, at height 0, under some room for a label. `names` go by row."""
    low, high = 0.4 - count - count / 60, 0.8 + count / 9
    places = [-row for row in names]
    return Axis(title, low, high, names=list(names.values()), places=places)


def heights(order: Indices) -> Floats:
    """Each group's height, when the groups stand in this order from the top."""
    return -floats(np.argsort(order))


def dot_size(count: int) -> float:
    return 10 if count <= 20 else 8 if count <= MOST_NAMED else 5.5 if count <= 150 else 3.5


def along(
    chart: Chart,
    name: str,
    ends: tuple[ArrayLike, ArrayLike],
    y: Floats,
    style: styles.Style,
    width: float,
) -> None:
    """A line along each row."""
    starts, stops = (np.column_stack([end, y]) for end in ends)
    chart.strokes(name, starts, stops, style, width)


def point_out(chart: Chart, name: str, x: float, y: float) -> None:
    """A band along a group's row, and its name where the axis has no room for that."""
    reach = max(0.5, (chart.y.high - chart.y.low) / 90)
    chart.band([chart.x.low, chart.x.high], y - reach, y + reach, styles.DERIVED, 0.2)
    if name:
        chart.label(short(name), x, y + reach, styles.DERIVED)


def mark_average(chart: Chart, groups: Groups, at: float) -> None:
    top = (chart.y.high + 0.8) / 4
    chart.line("", [at, at], [chart.y.low, top], AVERAGE, 1.5)
    chart.label(f"Average: {groups.show(at)}", at, top, AVERAGE)
