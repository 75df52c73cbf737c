"""Turns what the browser reports of a hand on the charts into changes of the settings."""

import math
from collections.abc import Sequence

from bayeslab.core.charts import Axis, Chart
from bayeslab.core.gestures import Cloud
from bayeslab.core.rounding import round_up, tidy
from bayeslab.core.settings import Changes

# A dragged value is rounded to about this share of its axis.
_FINEST = 1 / 250
# An arrow key moves a point by about this share.
_KEY_STEP = 1 / 80
MOVE = "move"
_STEPS = {"add": "new point", "remove": "removal", "drag": MOVE, "nudge": MOVE}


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
            place = _rounded(x / chart.x.scale, width / chart.x.scale)
            return next((h.moved(place) for h in chart.handles if h.name == name), {})
    return _in_cloud(chart, chart.cloud, action, numbers) if chart.cloud else {}


def step_of(charts: Sequence[Chart], report: object) -> str:
    """What Undo calls a report that changes a chart's points. Other gestures are no step of it."""
    match report:
        case [str(action), int(index), *_] if index in range(len(charts)) and charts[index].cloud:
            return _STEPS.get(action, "")
    return ""


def _rounded(value: float, width: float) -> float:
    step = round_up(width * _FINEST)
    return tidy(round(value / step) * step)


def _on(axis: Axis, value: float) -> float:
    """The round value nearest to this one that the axis shows."""
    near = _rounded(min(max(value, axis.low), axis.high), axis.high - axis.low)
    return min(max(near, axis.low), axis.high)


def _stepped(axis: Axis, value: float, steps: float) -> float:
    step = round_up((axis.high - axis.low) * _KEY_STEP)
    return _on(axis, value + steps * step) if steps else value


def _in_cloud(chart: Chart, cloud: Cloud, action: str, numbers: list[float]) -> Changes:
    points, across, up = list(cloud.points), chart.x, chart.y
    match action, numbers:
        case "add", [x, y] if len(points) < cloud.most:
            points.append((_on(across, x / across.scale), _on(up, y / up.scale)))
        case "drag", [int(i), x, y] if i in range(len(points)):
            points[i] = _on(across, x / across.scale), _on(up, y / up.scale)
        case "nudge", [int(i), right, higher] if i in range(len(points)):
            points[i] = _stepped(across, points[i][0], right), _stepped(up, points[i][1], higher)
        case "remove", [int(i)] if i in range(len(points)):
            del points[i]
        case _:
            return {}
    return cloud.placed(points)
