"""Places a chart's labels: inside the plot, off each other, and if possible off the curves.

A label keeps its distance in pixels from the point that it names. So labels that are clear of each
other on the narrowest plot and on the widest are clear at every width between.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bayeslab.core.charts import Chart
from bayeslab.core.svg.shapes import coloured
from bayeslab.core.svg.text import LINE_HEIGHT, element, shortened, width_of, wrapped
from bayeslab.inference.numerics.arrays import Floats

_WIDEST = 1600
# What a position costs, where moving by one line of text costs 1.
_HALF_WIDTH_ASIDE, _CROSSED_CURVE, _BELOW = 0.7, 1.5, 0.3
_HALO = (
    'font-weight="600" paint-order="stroke" stroke-width="3" stroke-linejoin="round"'
    ' style="stroke:var(--st-background-color,Canvas)"'
)


class _Box(NamedTuple):
    # The point's place across the plot, from 0 to 1. The rest is in pixels.
    across: float
    aside: float
    bottom: float
    half: float
    height: float

    def covers(self, other: "_Box", width: float) -> bool:
        gaps = [
            (self.across - other.across) * w + self.aside - other.aside for w in (width, _WIDEST)
        ]
        reach = self.half + other.half
        level = 0.01 - self.height < self.bottom - other.bottom < other.height - 0.01
        return level and min(gaps) < reach and max(gaps) > -reach


def _positions(start: _Box, width: float, height: float) -> Iterator[tuple[float, _Box]]:
    """Where a label might go, each with the cost of the move."""
    x, half, top = start.across * width, start.half, height - start.height
    bottom = min(max(start.bottom, 2), top)
    lines = int(height / LINE_HEIGHT)
    for lift in (0.5, *range(-lines, lines)):
        if 0 <= (y := bottom + lift * LINE_HEIGHT) <= top:
            for aside in (0, half, -half, half + LINE_HEIGHT, -half - LINE_HEIGHT):
                cost = abs(lift) + _BELOW * (lift < 0) + _HALF_WIDTH_ASIDE * abs(aside) / half
                inside = min(max(x + aside, half), width - half)
                yield cost, start._replace(aside=inside - x, bottom=y)


def _crossings(curves: list[Floats], box: _Box, width: float) -> int:
    """How many curves pass through a box. A curve is the four edges of each of its steps."""
    x = box.across * width + box.aside
    left, right, top = x - box.half + 3, x + box.half - 3, box.bottom + box.height - 2
    return sum(
        bool(((x1 > left) & (x0 < right) & (y1 > box.bottom + 1) & (y0 < top)).any())
        for x0, x1, y0, y1 in curves
    )


def _curves(chart: Chart, width: float, height: float) -> list[Floats]:
    """A label may cover faint lines, and lines that are drawn in pieces."""
    curves = []
    for trace in chart.traces:
        if trace.shape == "line" and trace.fade == 1:
            both = width * chart.x.along(trace.x), height * chart.y.along(trace.y)
            ends = [end(v[:-1], v[1:]) for v in both for end in (np.minimum, np.maximum)]
            curves.append(np.array(ends))
    return curves


def labels(chart: Chart, width: float, height: float) -> str:
    """The labels of a plot of at least this size. One for which no room is left is left out."""
    curves, parts = _curves(chart, width, height), []
    placed: list[_Box] = []
    for label in chart.labels:
        lines = wrapped(label.text, width - 4, 2, bold=True)
        lines = [shortened(line, width - 4, bold=True) for line in lines]
        half = max((width_of(line, bold=True) for line in lines), default=0) / 2 + 2
        x, y = float(np.clip(chart.x.along(label.x), 0, 1)), float(chart.y.along(label.y))
        start = _Box(x, 0, height * y + 3, half, LINE_HEIGHT * len(lines))
        best, least = None, np.inf
        for cost, box in sorted(_positions(start, width, height)):
            if cost >= least:
                break
            if not any(box.covers(other, width) for other in placed):
                cost += _CROSSED_CURVE * _crossings(curves, box, width)
                if cost < least:
                    best, least = box, cost
        if best:
            placed.append(best)
            colour = f" {coloured(label.style)}"
            for at, line in enumerate(lines, 1 - len(lines)):
                dy = at * LINE_HEIGHT - 3
                parts.append(element(line, x, best.bottom / height, best.aside, dy, colour))
    return f"<g {_HALO}>{''.join(parts)}</g>"
