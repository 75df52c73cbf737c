"""Where to put the points of a density curve. A fixed grid would miss a narrow peak."""

from collections.abc import Callable

import numpy as np

from bayeslab.inference.numerics.arrays import Floats, distinct, floats

_LADDER = 2.0 ** np.arange(-14, 16, 0.25)
_BOTH_WAYS = np.stack([-_LADDER, _LADDER])
_HALF_CURVE = np.linspace(0, 1, 56)
_WHOLE_CURVE = np.linspace(0, 1, 100)
_INVISIBLE = 1e-4
_CHORD_ERROR = 2e-4
_BULK = np.array([0.002, 0.998])
# A density bends like a power of the distance to an end of its support, so points crowd there.
_NEAR_END = np.append(np.geomspace(0.045, 0.0015, 15), [6e-4, 2e-4, 3e-5, 2e-6])


def around_peak(
    pdf: Callable[[Floats], Floats], mode: float, peak: float, support: tuple[float, float]
) -> Floats:
    """Points that are even near a finite peak and spread out until the density is invisible."""
    heights = pdf(mode + _BOTH_WAYS / peak)
    rungs = [(heights > share * peak).sum(axis=1) for share in (0.5, _INVISIBLE)]
    half_widths, reaches = (_LADDER.take(rungs, mode="clip") / peak).tolist()
    steps = _WHOLE_CURVE if mode in support else _HALF_CURVE
    sides, ends = [], []
    for end, sign, width, reach in zip(support, (-1, 1), half_widths, reaches, strict=True):
        room = abs(end - mode)
        ends.append(end if reach >= room else mode + sign * reach)
        stretch = np.arcsinh(min(reach, room) / width)
        sides.append(mode + sign * width * np.sinh(stretch * steps[:-1]))
    return _with_ends(sides, ends[0], ends[1], support)


def across(low: float, high: float, support: tuple[float, float]) -> Floats:
    """Even points, for a density that is flat or rises without bound at an end."""
    return _with_ends([low + (high - low) * _WHOLE_CURVE[1:-1]], low, high, support)


def beside(jumps: Floats) -> Floats:
    """The nearest points on both sides of each jump, so that a line can rise straight up it."""
    return np.nextafter(jumps, [[-np.inf], [np.inf]]).ravel()


def following(x: Floats, heights: Floats, peak: float) -> Floats:
    """Points over the visible part of a finely known curve, closest where it bends."""
    seen = np.flatnonzero(heights > _INVISIBLE * peak)
    if x.size < 3 or not seen.size:
        return x
    areas = np.cumsum(np.diff(x) * (heights[1:] + heights[:-1]))
    bulk = areas.searchsorted(areas[-1] * _BULK)
    visible = slice(max(min(seen[0] - 1, bulk[0]), 0), max(seen[-1], bulk[1]) + 2)
    x, heights = x[visible], heights[visible] / peak
    widths = np.diff(x)
    # A chord's error grows with the square of its length, so even steps in this make them equal.
    with np.errstate(over="ignore", invalid="ignore"):
        bends = np.zeros(x.size)
        bends[1:-1] = np.abs(np.diff(np.diff(heights) / widths)) / (widths[1:] + widths[:-1])
        steps = np.fmin(widths * np.sqrt((bends[1:] + bends[:-1]) / (8 * _CHORD_ERROR)), 3)
    passed = np.append(0, np.cumsum(steps + widths * (20 / (x[-1] - x[0]))))
    count = min(max(int(passed[-1]), 64), 140)
    return floats(np.interp(np.arange(count + 1) * (passed[-1] / count), passed, x))


def _with_ends(
    points: list[Floats], low: float, high: float, support: tuple[float, float]
) -> Floats:
    points = [*points, np.array([low, high])]
    if low == support[0]:
        points.append(low + (high - low) * _NEAR_END)
    if high == support[1]:
        points.append(high - (high - low) * _NEAR_END)
    return distinct(np.concatenate(points))
