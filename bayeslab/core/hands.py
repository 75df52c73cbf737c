"""Turns what the browser reports of a hand on the charts into changes of the settings."""

import math
from collections.abc import Sequence

from bayeslab.core.charts import Chart
from bayeslab.core.rounding import round_up, tidy
from bayeslab.core.settings import Changes

# A dragged value is rounded to about this share of its axis.
_FINEST = 1 / 250


def followed(charts: Sequence[Chart], report: object) -> Changes:
    """Nothing, for a report that does not fit these charts. See web/scripts/hands.js."""
    match report:
        case [str(action), int(index), *rest] if index in range(len(charts)):
            chart = charts[index]
        case _:
            return {}
    numbers = [x for x in rest if isinstance(x, int | float) and abs(x) < math.inf]
    match action, rest, numbers:
        case "pick", [], [] if chart.pick:
            return chart.pick.changes
        case "stroke", _, [_, _, *_] if chart.pad:
            return chart.pad.stroked(list(zip(numbers[::2], numbers[1::2], strict=False)))
        case "nudge", [int(column), -1 | 1 as by], _ if chart.pad:
            return chart.pad.nudged(column, int(by))
        case "mark", _, [place] if chart.track:
            return chart.track.marked(place / (chart.y if chart.track.upright else chart.x).scale)
        case "drag", [str(name), *_], [x, width] if width > 0:
            step = round_up(width / chart.x.scale * _FINEST)
            place = tidy(round(x / chart.x.scale / step) * step)
            return next((h.moved(place) for h in chart.handles if h.name == name), {})
    return {}
