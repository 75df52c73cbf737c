"""The highest point of a curve, and the pieces of its highest-density region."""

from collections.abc import Callable

import numpy as np

from bayeslab.inference.numerics.arrays import Floats, Mask, floats
from bayeslab.inference.numerics.weights import TIE

Pieces = list[tuple[float, float]]
Function = Callable[[Floats], Floats]

_LEVELS = np.linspace(0, 1, 17)
_AROUND = np.array([[-0.01], [0.0], [0.01]])
_MOST_ROUNDS = 12


def summit(pdf: Function, x: Floats, heights: Floats, points: int = 129, rounds: int = 3) -> float:
    """Where the curve is highest, near the highest of these rising points."""
    level = heights >= heights.max() * (1 - TIE)
    first = int(level.argmax())
    last = first + int(np.append(level[first:], False).argmin()) - 1
    middle = (x[first] + x[last]) / 2
    if last > first + 1:
        return float(middle)
    best, height = x[heights.argmax()], heights.max()
    for _ in range(rounds):
        at = int(heights.argmax())
        low, high = x[max(at - 1, 0)], x[min(at + 1, len(x) - 1)]
        x = low + (high - low) * (np.arange(points) / (points - 1))
        heights = pdf(x)
    # A corner or an end is known exactly, and must not give way to rounding.
    return float(x[heights.argmax()] if heights.max() > height * (1 + 1e-14) else best)


def heaviest(chances: Floats, level: float) -> Mask:
    """The fewest chances that add up to `level`, and any that tie with the last of them."""
    falling = np.sort(chances)[::-1]
    last = min(int(falling.cumsum().searchsorted(level * (1 - TIE))), falling.size - 1)
    return np.asarray(chances >= falling[last] * (1 - TIE))


def runs(values: Floats, chosen: Mask) -> Pieces:
    """The first and last value of each run of chosen ones."""
    turns = np.flatnonzero(np.diff(chosen, prepend=False, append=False))
    return list(zip(values[turns[::2]].tolist(), values[turns[1::2] - 1].tolist(), strict=True))


def densest(pdf: Function, cdf: Function, x: Floats, level: float) -> Pieces:
    """The pieces that hold `level`, with the density higher inside them than outside.

    The curve is taken as straight between the points `x`, and gains points round each crossing
    until those settle. A flat stretch at the threshold is taken whole.
    """
    heights, below = np.minimum(pdf(x), 1e150), cdf(x)
    for _ in range(_MOST_ROUNDS):
        threshold = _threshold(heights, np.maximum(np.diff(below), 0), level)
        inside = heights >= threshold * (1 - TIE)
        cells = np.flatnonzero(inside[1:] != inside[:-1])
        widths, rises = x[cells + 1] - x[cells], heights[cells + 1] - heights[cells]
        crossings = x[cells] + widths * np.clip((threshold - heights[cells]) / rises, 0, 1)
        ends = np.concatenate([x[:1][inside[:1]], crossings, x[-1:][inside[-1:]]])
        is_straight = widths <= 1e-5 * np.diff(ends)[::2].sum()
        is_straight &= np.abs(rises) <= 1e-3 * threshold
        if (is_straight | (widths <= 1e-15 * np.abs(crossings) + 1e-300)).all():
            break
        added = np.clip(crossings + _AROUND * widths, x[cells], x[cells + 1]).ravel()
        x, kept = np.unique(np.concatenate([x, added]), return_index=True)
        heights = np.concatenate([heights, np.minimum(pdf(added), 1e150)])[kept]
        below = np.concatenate([below, cdf(added)])[kept]
    return list(zip(ends[::2].tolist(), ends[1::2].tolist(), strict=True))


def _threshold(heights: Floats, masses: Floats, level: float) -> float:
    """The greatest height with `level` of the chance at or above it."""
    lows, highs = np.minimum(heights[1:], heights[:-1]), np.maximum(heights[1:], heights[:-1])
    spans = np.maximum((highs - lows) * (highs + lows), 1e-300)

    def held(tried: Floats) -> Floats:
        tried = tried[:, None]
        with np.errstate(over="ignore"):
            shares = np.maximum((highs - tried) * (highs + tried) / spans, 0)
        return floats(np.where(lows >= tried * (1 - TIE), 1.0, shares) @ masses)

    ranked = np.unique(heights)
    while ranked.size > 2:
        tried = np.unique((_LEVELS * (ranked.size - 1)).astype(np.intp))
        enough = int((held(ranked[tried[1:-1]]) >= level * (1 - TIE)).sum())
        ranked = ranked[tried[enough] : tried[enough + 1] + 1]
    low, high = ranked[[0, -1]].tolist()
    # Between two neighbouring heights, the chance held is straight in the square of the height.
    halfway, at_high = held(np.sqrt([(low * low + high * high) / 2, high * high])).tolist()
    way = (level - at_high) / max(2 * (halfway - at_high), 1e-300)
    return float(np.sqrt(high * high + min(max(way, 0), 1) * (low * low - high * high)))
