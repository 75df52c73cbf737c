"""What the page's charts of points share: their axes, the dots, and bundles of lines."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, snapped
from bayeslab.core.rounding import tidy
from bayeslab.core.settings import Settings
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.topics.regression.controls import LARGEST, WINDOW, numbers
from bayeslab.topics.regression.points import Points
from bayeslab.topics.regression.words import LineWords, words_of

NEW_POINT = styles.Style(styles.PURPLE, symbol="diamond", role="result")
_BLANK = (0.0, 10.0)


def axis_over(title: str, values: ArrayLike, room: float = 0.06) -> Axis:
    """Round ends, with this share of the values' range to spare at each."""
    if not (x := floats(values)).size:
        return Axis(title, *_BLANK)
    low, high = float(x.min()), float(x.max())
    margin = room * (high - low) if high - low > 1e-11 * abs(high) else max(abs(high) / 2, 1)
    low, high = snapped(low - margin, high + margin, parts=12)
    return Axis(title, tidy(low), tidy(high))


def along_x(axis: Axis, words: LineWords) -> Axis:
    """With dates for its numbers, where x is time. None stands so near an end as to be cut off."""
    if not words.timeline:
        return axis
    inner = axis.padded(-0.03)
    ticks = words.timeline.ticks(inner.low, inner.high)
    return replace(axis, names=[*ticks.values()], places=[*ticks], spell=words.timeline.show)


def extent(found: Points) -> tuple[Floats, Floats]:
    """Values of x and of y that a chart should hold."""
    if found.dots:
        return found.dots.x, found.dots.y
    pairs, x = found.pairs, floats(found.span)
    return x, pairs.y_mean + np.add.outer(
        pairs.slope * (x - pairs.x_mean), [-2 * pairs.noise, 2 * pairs.noise]
    )


def _holding(axis: Axis, values: Sequence[float]) -> Axis:
    """Longer if these values need it, but never so long that the points become a speck."""
    most = axis.padded(1)
    wanted = np.clip(values, most.low, most.high)
    if ((wanted > axis.low) & (wanted < axis.high)).all():
        return axis
    inner = axis.padded(-0.03)
    return axis_over(axis.title, [inner.low, inner.high, *wanted], 0.03)


def axes(
    found: Points, s: Settings, more_x: Sequence[float] = (), more_y: Sequence[float] = ()
) -> tuple[Axis, Axis]:
    """Those on which a hand last worked, for as long as they hold every point."""
    words, (x, y), edges = words_of(s), extent(found), numbers(s[WINDOW]).tolist()

    def kept(axis: Axis, values: Floats, ends: list[float]) -> Axis:
        if len(edges) != 4 or not ends[1] - ends[0] > max(1e-12 * abs(ends[1]), 1 / LARGEST**2):
            return axis
        fits = ((values >= ends[0]) & (values <= ends[1])).all()
        return replace(axis, low=ends[0], high=ends[1]) if fits else axis

    # Few points leave the line in more doubt, and are the likelier to be dragged.
    room = 0.08 if found.pairs.count > 30 else 0.16
    across, up = axis_over(words.x_axis, x, room), axis_over(words.axis, y, 1.5 * room)
    across, up = _holding(across, more_x), _holding(up, more_y)
    return along_x(kept(across, x, edges[:2]), words), kept(up, y, edges[2:])


def scatter(
    chart: Chart, x: Floats, y: Floats, style: styles.Style = styles.DATA, name: str = "Seen"
) -> None:
    size, fade = (10, 0.9) if len(x) <= 30 else (8, 0.8) if len(x) <= 200 else (5, 0.5)
    chart.dots(name, x, y, style, size, fade)


def bundle(
    chart: Chart, name: str, slopes: Floats, x: float, heights: Floats | float, style: styles.Style
) -> None:
    """Faint lines right across the chart, each with its slope and its height at x."""
    edges = chart.x.low, chart.x.high
    starts, ends = (np.c_[np.full(len(slopes), e), heights + slopes * (e - x)] for e in edges)
    chart.strokes(name, starts, ends, style, 1.2)
    chart.traces[-1] = chart.traces[-1]._replace(fade=0.35)


def label_line(
    chart: Chart, text: str, x: Floats, y: Floats, at: float, style: styles.Style
) -> None:
    """On a line, as near to the share `at` of the chart's width as it is in sight."""
    places = np.linspace(chart.x.low, chart.x.high, 41)[3:-3]
    heights = np.interp(places, x, y)
    up = chart.y.along(heights)
    best = np.argmin(np.abs(chart.x.along(places) - at) + np.where((up > 0.03) & (up < 0.9), 0, 9))
    chart.label(text, places[best], min(max(heights[best], chart.y.low), chart.y.high), style)
