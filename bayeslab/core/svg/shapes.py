"""A chart's traces as SVG shapes. They stretch with the picture, and their lines keep their width.

However many points a trace has, only so many are written as can be told apart.
"""

import numpy as np

from bayeslab.core.charts import Chart, Trace
from bayeslab.core.icons import Icon
from bayeslab.core.styles import ON_DARK, Style
from bayeslab.inference.numerics.arrays import Floats

# Lengths of dash and gap, in widths of the line.
_DASHES = {"dot": (1, 1), "dash": (3, 3), "longdash": (5, 5), "dashdot": (3, 1, 1, 1)}
# A stroke of no length is a dot in the shape of its cap.
_CAPS = {"circle": "round", "square": "square"}
# Other symbols, in a square from -10 to 10.
_OUTLINES = {
    "diamond": "M0-13 13 0 0 13-13 0z",
    "x": "M0 6l6 5 5-5-5-6 5-6-5-5-6 5-6-5-5 5 5 6-5 6 5 5z",
}
_POINTS_A_CHART = 6000
_POINTS_A_TRACE = 1200


def coloured(style: Style) -> str:
    """The attribute that sets `currentColor`, for a light page and for a dark one."""
    light, dark = style.colour, ON_DARK.get(style.colour, style.colour)
    return f'style="color:{light};color:light-dark({light},{dark})"'


def _outline(points: Floats, grid: int, most: int) -> Floats:
    """The points of a line that show: none far off the plot, and every peak and trough."""
    if len(points) > 2:
        sides = np.hstack([points < 0, points > grid])
        hidden = (sides[:-2] & sides[1:-1] & sides[2:]).any(axis=1)
        points = points[np.concatenate([[True], ~hidden, [True]])]
    if len(points) > most:
        runs = np.array_split(np.arange(len(points)), max(most // 2, 1))
        extremes = [run[pick(points[run, 1])] for run in runs for pick in (np.argmin, np.argmax)]
        points = points[np.unique([0, *extremes, len(points) - 1])]
    return points


def _path(points: Floats) -> str:
    """Each step from the point before, with steps in one direction joined."""
    steps: list[list[int]] = []
    for dx, dy in np.diff(points, axis=0).astype(int).tolist():
        x, y = steps[-1] if steps else (0, 0)
        if dx * y == dy * x and dx * x + dy * y > 0:
            steps[-1] = [x + dx, y + dy]
        elif dx or dy:
            steps.append([dx, dy])
    rest = " ".join(f"{dx} {dy}" for dx, dy in steps).replace(" -", "-")
    return f"M{points[0, 0]:.0f} {points[0, 1]:.0f}l{rest or '0 0'}"


def _distinct(rows: Floats, most: int) -> Floats:
    """At most `most` rows, one for each cell of a grid that is as fine as that allows."""
    cell = 1
    while len(kept := np.unique(rows // cell, axis=0, return_index=True)[1]) > most:
        cell *= 2
    return rows[np.sort(kept)]


def _stretched(grid: int, path: str, paint: str, overflow: str = "hidden") -> str:
    return (
        f'<svg viewBox="0 0 {grid} {grid}" preserveAspectRatio="none" overflow="{overflow}">'
        f'<path d="{path}" {paint}/></svg>'
    )


def _pen(width: float, more: str = "") -> str:
    return (
        f'fill="none" stroke="currentColor" stroke-width="{width:.3g}"'
        f' vector-effect="non-scaling-stroke"{more}'
    )


def _dots(points: Floats, symbol: str, size: float, grid: int, most: int) -> str:
    points = _distinct(points[((points >= 0) & (points <= grid)).all(axis=1)], most)
    if symbol in _CAPS:
        path = "".join(f"M{x:.0f} {y:.0f}h.01" for x, y in points.tolist())
        return _stretched(grid, path, _pen(size, f' stroke-linecap="{_CAPS[symbol]}"'), "visible")
    # Pictures on one page may repeat an id, but then they mean the same shape by it.
    name = f"bl-{symbol}-{size:.3g}"
    shape = f'<path id="{name}" d="{_OUTLINES[symbol]}" transform="scale({size / 20:.3g})"/>'
    places = (100 * points / grid).tolist()
    uses = "".join(f'<use href="#{name}" x="{x:.4g}%" y="{y:.4g}%"/>' for x, y in places)
    return f"<defs>{shape}</defs>{uses}"


def _icons(chart: Chart, trace: Trace, icon: Icon) -> str:
    # Pictures on one page may repeat an id, but then they mean the same shape by it.
    name, corners = f"bl-icon{hash(icon.outline)}", " ".join(map(str, icon.outline))
    shape = f'<path d="M{corners}z" transform="scale(1 -1)"/>'
    lefts = 100 * chart.x.along(trace.x - icon.width / 2)
    tops = 100 - 100 * chart.y.along(trace.y + icon.height / 2)
    width = 100 * icon.width / (chart.x.high - chart.x.low)
    height = 100 * icon.height / (chart.y.high - chart.y.low)
    use = f'<use href="#{name}" width="{width:.3g}%" height="{height:.3g}%"'
    uses = "".join(f'{use} x="{x:.4g}%" y="{y:.4g}%"/>' for x, y in zip(lefts, tops, strict=True))
    return f'<symbol id="{name}" viewBox="-50 -50 100 100">{shape}</symbol>{uses}'


def _bars(chart: Chart, trace: Trace, grid: int, most: int) -> str:
    sides = [chart.x.along(trace.x + side * trace.size / 2) for side in (-1, 1)]
    edges = np.column_stack([*sides, 1 - chart.y.along(trace.y)])
    edges = np.rint(grid * np.clip(edges[~np.isnan(edges).any(axis=1)], 0, 1))
    base = grid * (1 - np.clip(chart.y.along(0), 0, 1))
    shown = edges[(edges[:, 0] < grid) & (edges[:, 1] > 0)]
    path = "".join(
        f"M{left:.0f} {base:.0f}V{top:.0f}h{max(right - left, 1):.0f}V{base:.0f}z"
        for left, right, top in _distinct(shown, most).tolist()
    )
    return _stretched(grid, path, "")


def _shape(chart: Chart, trace: Trace, grid: int, most: int, weight: float) -> str:
    points = np.rint(grid * np.column_stack([chart.x.along(trace.x), 1 - chart.y.along(trace.y)]))
    size, known = weight * trace.size, ~np.isnan(points).any(axis=1)
    match trace.shape:
        case "dots" if trace.icon:
            return _icons(chart, trace, trace.icon)
        case "dots":
            return _dots(points, trace.style.symbol, size, grid, most)
        case "bars":
            return _bars(chart, trace, grid, most)
        case "strokes":
            ends = points.reshape(-1, 6)[:, :4]
            ends = _distinct(ends[~np.isnan(ends).any(axis=1)], most)
            path = "".join("M{:.0f} {:.0f} {:.0f} {:.0f}".format(*row) for row in ends.tolist())
            return _stretched(grid, path, _pen(size))
    # A point that is not a number breaks a line or a region.
    stretches = np.split(
        np.flatnonzero(known), np.flatnonzero(np.diff(np.flatnonzero(known)) > 1) + 1
    )
    path = "".join(
        _path(_outline(points[at], grid, max(most * len(at) // len(points), 8)))
        for at in stretches[:: len(stretches) // most + 1]
        if len(at)
    )
    if trace.shape == "region":
        return _stretched(grid, path, "")
    dashes = " ".join(f"{max(size, 3 * weight) * n:.3g}" for n in _DASHES.get(trace.style.dash, ()))
    dashed = f' stroke-dasharray="{dashes}"' if dashes else ""
    return _stretched(grid, path, _pen(size, f' stroke-linejoin="round"{dashed}'))


def shapes(chart: Chart, grid: int, weight: float = 1) -> str:
    """Every trace, to one part in `grid` of the plot. `weight` scales lines and dots."""
    large = sum(len(trace.x) > 20 for trace in chart.traces)
    most = max(min(_POINTS_A_CHART // max(large, 1), _POINTS_A_TRACE), 20)
    # As on screen, bars lie under everything else.
    return "".join(
        f'<g {coloured(trace.style)} opacity="{trace.fade:.2g}">'
        f"{_shape(chart, trace, grid, most, weight)}</g>"
        for trace in sorted(chart.traces, key=lambda trace: trace.shape != "bars")
        if len(trace.x)
    )
