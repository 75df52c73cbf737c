"""A prior that is made by hand: a row of heights, which strokes and keys change."""

from itertools import pairwise

import numpy as np

from bayeslab.core.families import ACROSS, FULL_HEIGHT
from bayeslab.core.gestures import Point
from bayeslab.core.recipes import Part
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics.arrays import Floats

# A new sketch leaves room to draw above it.
_TALLEST_AT_FIRST = 0.6
# A key raises a hump of a drawing by this share of the pad's height.
_NUDGE = 0.1
KEY_COLUMNS = 10


def heights_of(sketch: Part) -> Floats:
    return np.array(sketch.numbers[2:])


def full_height(sketch: Part) -> float:
    """A link may have taller ones than a hand can draw."""
    return max(FULL_HEIGHT[sketch.family], *sketch.numbers[2:])


def columns(sketch: Part) -> int:
    return len(sketch.numbers) - 2 if sketch.family == "chips" else KEY_COLUMNS


def traced(family: str, low: float, high: float, belief: Distribution | None) -> Part:
    """As near to the belief as a hand could come, but ruling out nothing that it allows."""
    count = ACROSS[family]
    edges = np.linspace(low, high, count + 1)
    if family == "drawn":
        edges = low + (high - low) * (np.arange(count + 1) - 0.5) / (count - 1)
    chances = np.diff(belief.cdf(np.clip(edges, low, high))) if belief else np.zeros(count)
    densities = chances / np.diff(np.clip(edges, low, high)) if chances.any() else np.ones(count)
    tallest = _TALLEST_AT_FIRST * FULL_HEIGHT[family]
    # A curve's tails are traced more finely than a hand could, or they would gain weight.
    places = 0 if family == "chips" else 2
    heights = np.round(tallest * densities / densities.max(), places)
    heights = np.where(heights > 10, heights.round(), heights)
    return Part(family, (low, high, *np.maximum(heights, (densities > 0) / 10**places).tolist()))


def with_heights(sketch: Part, heights: Floats) -> Part:
    """Those that have changed are rounded, to keep the link short."""
    whole = np.round(np.clip(heights, 0, full_height(sketch))) + 0.0
    whole = np.where(heights == heights_of(sketch), heights, whole)
    return sketch._replace(numbers=(*sketch.numbers[:2], *whole.tolist()))


def stroked(sketch: Part, points: list[Point]) -> Part:
    """Each place that the hand passes takes the height that the hand had there."""
    heights, count = heights_of(sketch), len(sketch.numbers) - 2
    across, up = np.clip(points, 0, 1).T
    if sketch.family == "chips":
        places = np.minimum(across * count, count - 1).astype(int)
    else:
        places = np.round(across * (count - 1)).astype(int)
    path = list(zip(places, up * full_height(sketch), strict=True))
    for (start, first), (end, last) in pairwise([path[0], *path]):
        steps = abs(end - start) + 1
        # From the end backwards, so that a stroke within one place leaves its latest height.
        heights[np.linspace(end, start, steps).round().astype(int)] = np.linspace(
            last, first, steps
        )
    return with_heights(sketch, heights)


def nudged(sketch: Part, column: int, by: int) -> Part:
    """One chip more or fewer, or a small hump added to a drawing or taken from it."""
    heights = heights_of(sketch)
    if sketch.family == "chips":
        return with_heights(sketch, heights + by * (np.arange(len(heights)) == column))
    away = np.abs(np.linspace(0, KEY_COLUMNS, len(heights)) - column - 0.5)
    hump = np.cos(np.pi / 2 * away) ** 2 * (away < 1)
    return with_heights(sketch, heights + by * _NUDGE * full_height(sketch) * hump)
