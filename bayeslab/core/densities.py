"""The chart of beliefs: a few densities on one axis, each labelled where it is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from bayeslab.core.charts import Axis, Chart, snapped
from bayeslab.core.formats import Unit
from bayeslab.core.spans import Piece, pieces_of
from bayeslab.core.styles import Style
from bayeslab.inference.distributions.distribution import Distribution, Floats

HEADROOM = 1.22
# A height at which a flat belief about a rate is seen to rise as the first data come in.
ROOM_TO_GROW = 3.0
# A spike amid a density is as tall as its chance would be over this share of the density's width.
_SPIKE_SHARE = 0.15
_MOST_SPIKES, _MOST_JOINED = 120, 240


@dataclass(frozen=True)
class Curve:
    name: str
    belief: Distribution
    style: Style
    shaded: tuple[float, float] | None = None
    # The axis always holds a lead curve. It holds another unless that would squash the lead.
    lead: bool = False
    fade: float = 1.0
    # What it is labelled with, where that is not its name. An empty one leaves it unlabelled.
    label: str | None = None

    @cached_property
    def spikes(self) -> tuple[Floats, Floats]:
        """The single values that have a chance of their own, and how tall to draw each.

        A chance becomes a height when it is spread over a value's share of the axis.
        """
        values, chances = self.belief.atoms
        if not len(values):
            return values, chances
        x, y = self.belief.curve()
        if y.any():
            low, high = self.belief.interval(0.999)
            share = _SPIKE_SHARE * max(np.ptp(x[y >= y.max() / 150]), high - low)
            return values, np.interp(values, x, y, left=0, right=0) + chances / share
        share = (
            np.median(np.diff(values)) if len(values) > 1 else _SPIKE_SHARE * (abs(values[0]) or 1)
        )
        return values, chances / share

    @cached_property
    def points(self) -> tuple[Floats, Floats]:
        """The density, with a stroke up to each spike. Spikes too many to tell apart are joined."""
        (x, y), (values, tops) = self.belief.curve(), self.spikes
        if not len(values):
            return x, y
        seen = np.flatnonzero(tops >= tops.max() / 1000)
        values, tops = values[seen[0] : seen[-1] + 1], tops[seen[0] : seen[-1] + 1]
        if len(values) > _MOST_SPIKES and not y.any():
            starts = np.unique(np.linspace(0, len(values) - 1, _MOST_JOINED).astype(int))
            return values[starts], np.maximum.reduceat(tops, starts)
        feet = np.interp(values, x, y, left=0, right=0)
        apart = ~np.isin(x, values) & y.any()
        every = np.concatenate([x[apart], np.repeat(values, 3)])
        order = np.argsort(every, kind="stable")
        heights = np.concatenate([y[apart], np.column_stack([feet, tops, feet]).ravel()])
        return every[order], heights[order]

    @cached_property
    def peak(self) -> float:
        """The height to leave room for."""
        return float(self.points[1].max()) if len(self.spikes[0]) else self.belief.peak

    @cached_property
    def bulk(self) -> tuple[float, float]:
        """Where the curve is visibly above zero."""
        x, y = self.points
        visible = np.flatnonzero(y >= min(self.peak, y.max()) / 150)
        low, high = x[max(visible[0] - 1, 0)], x[min(visible[-1] + 1, len(x) - 1)]
        # A spike needs room on both sides.
        room = 0.04 * (high - low or 5 * abs(high) or 1) if len(self.spikes[0]) else 0
        return float(low - room), float(high + room)

    def draw(self, chart: Chart, y: Floats, floor: float = 0.0) -> None:
        """`y` is the height of each of its points on that chart."""
        x, values = self.points[0], self.spikes[0]
        if self.shaded:
            shade(chart, x, y, self.shaded, self.style, floor)
        tips = np.flatnonzero(x[:-2] == x[2:]) + 1 if len(values) else np.empty(0, int)
        if not 0 < len(tips) <= _MOST_SPIKES:
            chart.line(self.name, x, y, self.style, 3 if self.lead else 2, self.fade)
            return
        # Dashes would break up a stroke that goes up and comes down again.
        style, width = replace(self.style, dash="solid"), 3 if self.lead else 2
        if len(x) == 3 * len(tips):
            feet, tops = np.column_stack([x, y])[[tips - 1, tips]]
            chart.strokes(self.name, feet, tops, style, width)
        else:
            chart.line(self.name, x, y, style, width, self.fade)
        chart.dots("", x[tips], y[tips], self.style, 9 if len(tips) < 25 else 5, self.fade)


def window(curves: Sequence[Curve], include: Sequence[float] = ()) -> tuple[float, float]:
    """The stretch of the axis that shows these curves best."""
    leads = [curve for curve in curves if curve.lead] or curves
    low, high = min(c.bulk[0] for c in leads), max(c.bulk[1] for c in leads)
    width = high - low
    spans = [(low, high)]
    for start, end in [curve.bulk for curve in curves] + [(x, x) for x in include]:
        if max(end, high) - min(start, low) < (6 if start < high and end > low else 30) * width:
            spans.append((start, end))
        elif start < high and end > low:
            spans.append((max(start, low - width / 2), min(end, high + width / 2)))
    low, high = snapped(min(s[0] for s in spans), max(s[1] for s in spans))
    floor, ceiling = leads[0].belief.support
    return (max(low, 0.0) if floor >= 0 else low), (min(high, 1.0) if ceiling <= 1 else high)


def rate_axis(title: str, unit: Unit, curves: Sequence[Curve]) -> Axis:
    """All of 0% to 100%, unless that would make the lead curves a sliver."""
    low, high = window([curve for curve in curves if curve.lead] or curves)
    low, high = (0, 1) if high - low > 0.07 else window(curves)
    return Axis(title, low, high, unit)


def shade(chart: Chart, x: Floats, y: Floats, span: Piece, style: Style, floor: float = 0) -> None:
    """Fill under a curve, over each piece of a range."""
    across: list[ArrayLike] = []
    up: list[ArrayLike] = []
    for piece in pieces_of(span)[:_MOST_SPIKES]:
        low, high = min(max(piece[0], x[0]), x[-1]), min(max(piece[1], x[0]), x[-1])
        inside, (first, last) = (x > low) & (x < high), np.interp([low, high], x, y)
        across += [[low, low], x[inside], [high, high]]
        up += [[floor, first], y[inside], [last, floor]]
    chart.region(np.concatenate(across), np.concatenate(up), style, 0.22)


def heights(top: float, below: float = 0.0) -> Axis:
    """The axis of a density. It has numbers only in textbook terms, but they must be true."""
    return Axis("More plausible →", -below * top, HEADROOM * top, kind="bare", measures="Density")


def density_chart(
    title: str,
    about: str,
    axis: Axis,
    curves: Sequence[Curve],
    size: Literal["full", "half", "card"] = "full",
    below: float = 0.0,
    at_least: float = 0.0,
) -> Chart:
    """`below` is the share of the height to leave under the curves, for data or intervals."""
    crests = [crest_of(curve, axis) for curve in curves]
    top = max(at_least, *(y for _, y in crests)) or 1.0
    chart = Chart(title, about, axis, heights(top, below), size)
    for curve, crest in zip(curves, crests, strict=True):
        curve.draw(chart, np.minimum(curve.points[1], 3 * top))
        if text := curve.name if curve.label is None else curve.label:
            chart.label(with_direction(text, curve, axis), *crest, curve.style)
    # A spike has a chance, and no density to number.
    if any(len(curve.spikes[0]) for curve in curves):
        chart.y = replace(chart.y, title="Chance →", measures="")
    return chart


def crest_of(curve: Curve, axis: Axis) -> tuple[float, float]:
    """The highest point of a curve that is on the axis, which is where its label goes."""
    x, y = curve.points
    margin = 0.1 * (axis.high - axis.low)
    on_axis, ends = (x >= axis.low) & (x <= axis.high), [axis.low + margin, axis.high - margin]
    xs = np.concatenate([ends, x[on_axis]])
    ys = np.minimum(np.concatenate([np.interp(ends, x, y, 0, 0), y[on_axis]]), curve.peak)
    best = int(np.argmax(ys >= ys.max() * (1 - 1e-9)))
    if x[0] > axis.high - margin and not on_axis.any():
        best = 1
    return float(xs[best]), float(ys[best])


def with_direction(label: str, curve: Curve, axis: Axis) -> str:
    """With an arrow, if the curve lies off the axis."""
    low, high = curve.bulk
    if high < axis.low:
        return f"← {label}"
    return f"{label} →" if low > axis.high else label
