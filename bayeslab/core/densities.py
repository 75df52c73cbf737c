"""The chart of beliefs: a few densities on one axis, each labelled where it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from bayeslab.core.charts import Axis, Chart, snapped
from bayeslab.core.formats import Unit
from bayeslab.core.styles import Style
from bayeslab.inference.distributions.distribution import Distribution, Floats

HEADROOM = 1.22
# A height at which a flat belief about a rate is seen to rise as the first data come in.
ROOM_TO_GROW = 3.0


@dataclass(frozen=True)
class Curve:
    name: str
    belief: Distribution
    style: Style
    shaded: tuple[float, float] | None = None
    # The axis always holds a lead curve. It holds another unless that would squash the lead.
    lead: bool = False
    fade: float = 1.0
    labelled: bool = True

    @cached_property
    def points(self) -> tuple[Floats, Floats]:
        return self.belief.curve()

    @cached_property
    def bulk(self) -> tuple[float, float]:
        """Where the curve is visibly above zero."""
        x, y = self.points
        visible = np.flatnonzero(y >= min(self.belief.peak, y.max()) / 150)
        return float(x[max(visible[0] - 1, 0)]), float(x[min(visible[-1] + 1, len(x) - 1)])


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


def shade(chart: Chart, x: Floats, y: Floats, span: tuple[float, float], style: Style) -> None:
    """Fill under a curve between two values."""
    low, high = np.clip(span, x[0], x[-1])
    inside = np.concatenate([[low], x[(x > low) & (x < high)], [high]])
    chart.band(inside, 0, np.interp(inside, x, y), style, 0.22)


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
        x, y = curve.points
        y = np.minimum(y, 3 * top)
        if curve.shaded:
            shade(chart, x, y, curve.shaded, curve.style)
        chart.line(curve.name, x, y, curve.style, 3 if curve.lead else 2, curve.fade)
        if curve.name and curve.labelled:
            chart.label(with_direction(curve.name, curve, axis), *crest, curve.style)
    return chart


def crest_of(curve: Curve, axis: Axis) -> tuple[float, float]:
    """The highest point of a curve that is on the axis, which is where its label goes."""
    x, y = curve.points
    margin = 0.1 * (axis.high - axis.low)
    on_axis = x[(x >= axis.low) & (x <= axis.high)]
    xs = np.concatenate([[axis.low + margin, axis.high - margin], on_axis])
    ys = np.minimum(np.interp(xs, x, y, left=0, right=0), curve.belief.peak)
    best = int(np.argmax(ys >= ys.max() * (1 - 1e-9)))
    if x[0] > axis.high - margin and not len(on_axis):
        best = 1
    return float(xs[best]), float(ys[best])


def with_direction(label: str, curve: Curve, axis: Axis) -> str:
    """With an arrow, if the curve lies off the axis."""
    low, high = curve.bulk
    if high < axis.low:
        return f"← {label}"
    return f"{label} →" if low > axis.high else label
