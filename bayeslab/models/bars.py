"""A chart with a row for each choice. Names stand over their bars, so they fit on a phone."""

from collections.abc import Sequence
from typing import NamedTuple

from bayeslab.core.charts import Axis, Chart
from bayeslab.core.styles import Style

# In rows.
_THICKNESS = 0.26


class Bar(NamedTuple):
    """A bar from 0 to `value`, or over a `span` with a dot at `value`."""

    name: str
    figure: str
    value: float
    style: Style
    span: tuple[float, float] | None = None


def bar_chart(about: str, x: Axis, bars: Sequence[Bar], title: str = "") -> Chart:
    """The first bar is on top, under some room for the label of an upright line."""
    chart = Chart(title, about, x, Axis("", 0.5 - len(bars), 0.5 + len(bars) / 8, kind="bare"))
    for row, bar in enumerate(bars):
        start, end = (min(max(at, x.low), x.high) for at in bar.span or (0, bar.value))
        chart.band([start, end], -row - _THICKNESS, -row, bar.style, 0.45)
        dot = min(max(bar.value, x.low), x.high)
        chart.dots(bar.name, [dot], [-row - _THICKNESS / 2], bar.style, 10)
        chart.label(f"{bar.name}: {bar.figure}", dot if bar.span else x.low, -row, bar.style)
    return chart


def threshold(chart: Chart, text: str, x: float, style: Style) -> None:
    """A labelled line across all the rows."""
    chart.line("", [x, x], [chart.y.low, chart.y.high], style, 1.5)
    chart.label(text, x, chart.y.high, style)
