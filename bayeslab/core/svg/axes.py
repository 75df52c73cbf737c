"""The numbers, names and titles along a chart's axes, and the margins that they need."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from bayeslab.core.charts import Axis
from bayeslab.core.formats import exact
from bayeslab.core.rounding import round_up
from bayeslab.core.svg.text import LINE_HEIGHT, element, shortened, width_of, wrapped

_LEAST_OVERHANG = 12
_MOST_TICKS = 8
_GAP = 6
_LONGEST_NAME = 110
_RULE = 'stroke="#808894" stroke-opacity'

# How far along the axis, from 0 to 1, and what to write there.
Ticks = list[tuple[float, str]]


class Margin(NamedTuple):
    pixels: float
    markup: str


def _round_values(axis: Axis, most: int) -> list[float]:
    """At most about `most` round values on the axis, in the unit of its ticks."""
    low, high = axis.low * axis.scale, axis.high * axis.scale
    if axis.kind == "log":
        first, last = math.ceil(math.log10(low) - 1e-9), math.floor(math.log10(high) + 1e-9)
        if last > first:
            return [10.0**power for power in range(first, last + 1, (last - first) // most + 1)]
    step = round_up(max((high - low) / most, abs(high) * 1e-13, 1e-300))
    if axis.kind == "whole":
        step = max(step, 1)
    if axis.measures:
        low = max(low, 0)
    if axis.ends_at_certainty:
        high = 100
    start, stop = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return [i * step for i in range(start, stop + 1)]


def _numbered(axis: Axis, most: int) -> Iterator[Ticks]:
    """Ways to number the axis, with ever fewer ticks."""
    for count in range(max(most, 2), 0, -1):
        values = _round_values(axis, count)
        yield [(float(axis.along(v / axis.scale)), exact(v) + axis.suffix) for v in values]


def _named(axis: Axis, length: float, least_gap: float) -> Ticks:
    """The names, less any that would come within `least_gap` pixels of the one before."""
    ticks: Ticks = []
    for place, name in sorted(zip(axis.places or range(len(axis.names)), axis.names, strict=True)):
        at = float(axis.along(place))
        if 0 <= at <= 1 and (not ticks or (at - ticks[-1][0]) * length >= least_gap):
            ticks.append((at, name))
    return ticks


def _title(axis: Axis, room: float) -> list[str]:
    return [shortened(line, room) for line in wrapped(axis.title, room, 2)]


def left_margin(axis: Axis, height: float) -> Margin:
    """The upright axis of a plot that is at least `height` pixels high."""
    parts = []
    ticks = _named(axis, height, LINE_HEIGHT)
    ticks = [(at, shortened(name, _LONGEST_NAME)) for at, name in ticks]
    if not axis.names and axis.kind != "bare":
        ticks = next(_numbered(axis, min(int(height / 24), 7)))
        for at, _ in ticks:
            y = f"{100 * (1 - at):.4g}%"
            parts.append(f'<line x2="100%" y1="{y}" y2="{y}" {_RULE}=".22"/>')
    parts += [element(text, 0, at, -_GAP, 3, ' text-anchor="end"') for at, text in ticks]
    pixels = max((width_of(text) + _GAP for _, text in ticks), default=0)
    for line in reversed(_title(axis, height)):
        turned = element(line, 0, 1, 0, -pixels - 8, ' transform="rotate(-90)"')
        parts.append(f'<svg y="50%" overflow="visible">{turned}</svg>')
        pixels += LINE_HEIGHT + 3
    return Margin(pixels + 4, "".join(parts))


def overhang(axis: Axis) -> float:
    """How far a number at either end of the level axis could reach past the plot."""
    ticks = [] if axis.names or axis.kind == "bare" else next(_numbered(axis, _MOST_TICKS))
    return max([_LEAST_OVERHANG, *(width_of(text) / 2 + 1 for _, text in ticks)])


def _side_by_side(ticks: Ticks, width: float) -> bool:
    return all(
        (b - a) * width >= (width_of(first) + width_of(second)) / 2 + _GAP
        for (a, first), (b, second) in pairwise(ticks)
    )


def _level(text: str, at: float, line: int = 0) -> str:
    return element(text, at, 0, 0, (line + 1) * LINE_HEIGHT + 3)


def _numbers_below(axis: Axis, width: float) -> Margin:
    ways = _numbered(axis, min(int(width / 40), _MOST_TICKS))
    ticks = next((way for way in ways if _side_by_side(way, width)), [])
    return Margin(LINE_HEIGHT + _GAP, "".join(_level(text, at) for at, text in ticks))


def _names_below(axis: Axis, width: float, left: float) -> Margin:
    """Names level if they fit on three lines, and otherwise at a slant."""
    ticks = _named(axis, width, 1.42 * LINE_HEIGHT)
    gaps = [(b - a) * width for (a, _), (b, _) in pairwise(ticks)]
    edges = [2 * (_LEAST_OVERHANG + min(at, 1 - at) * width) for at, _ in ticks]
    room = min([*gaps, *edges], default=width) - _GAP
    blocks = [(at, wrapped(name, room, 3)) for at, name in ticks]
    if all(width_of(line) <= room for _, lines in blocks for line in lines):
        parts = [_level(t, at, i) for at, lines in blocks for i, t in enumerate(lines)]
        tallest = max((len(lines) for _, lines in blocks), default=0)
        return Margin(tallest * LINE_HEIGHT + _GAP, "".join(parts))
    parts, longest = [], 0.0
    for at, name in ticks:
        name = shortened(name, min(_LONGEST_NAME, 1.41 * (left + at * width) - LINE_HEIGHT))
        turned = element(name, 0, 1, -8, 10, ' transform="rotate(-45)" text-anchor="end"')
        parts.append(f'<svg x="{100 * at:.4g}%" y="100%" overflow="visible">{turned}</svg>')
        longest = max(longest, width_of(name))
    return Margin(0.71 * longest + LINE_HEIGHT + _GAP, "".join(parts))


def bottom_margin(axis: Axis, width: float, left: float) -> Margin:
    """The level axis of a plot that is at least `width` wide, with `left` pixels to its left."""
    pixels, markup = Margin(4, "")
    if axis.names:
        pixels, markup = _names_below(axis, width, left)
    elif axis.kind != "bare":
        pixels, markup = _numbers_below(axis, width)
    if axis.kind != "bare":
        markup += f'<line x2="100%" y1="100%" y2="100%" {_RULE}=".5"/>'
    for line in _title(axis, width):
        pixels += LINE_HEIGHT + 2
        markup += element(line, 0.5, 0, 0, pixels - 4)
    return Margin(pixels, markup)
