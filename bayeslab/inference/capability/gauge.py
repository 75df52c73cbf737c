"""Readings from a gauge that rounds them, which would otherwise pass for a shape of the process."""

import math

import numpy as np
from scipy import special

from bayeslab.inference.numerics.arrays import Floats, floats

COARSE = 0.5
"""A step of more sds than this adds over 2% to the variance, and is allowed for."""
# Readings that all lie in one or two steps cannot show an sd under this share of a step.
_LEAST_SD = 0.3
_ROUNDS = 30


def step_of(ordered: Floats) -> float:
    """The step to which sorted readings were rounded, or 0 if none shows."""
    gaps = np.diff(ordered)
    gaps = gaps[gaps > 1e-9 * (ordered[-1] - ordered[0])]
    if len(gaps) in (0, len(ordered) - 1):
        return 0.0
    steps = gaps / gaps.min()
    return float(gaps.min()) if np.mean(np.abs(steps - steps.round()) < 0.05) > 0.9 else 0.0


def unrounded(ordered: Floats, step: float, floor: float = -math.inf) -> Floats:
    """Sorted readings, with equal ones spread over their step as a fitted normal would spread them.

    None goes under `floor`.
    """
    cells = np.round((ordered - ordered[0]) / step)
    values, counts = np.unique(cells, return_counts=True)
    lows, highs = np.maximum(values - 0.5, (floor - ordered[0]) / step), values + 0.5
    mean, sd = float(cells.mean()), max(float(cells.std()), _LEAST_SD)
    for _ in range(_ROUNDS if sd < 1 / COARSE else 0):
        # The EM algorithm for a normal that is seen only through its cells.
        ends = _near(floats([lows, highs]), mean, sd)
        heights, mass = (
            np.exp(-(ends**2) / 2) / math.sqrt(2 * math.pi),
            np.ptp(special.ndtr(ends), 0),
        )
        moved = (lows - mean) / sd - ends[0]
        first = (heights[0] - heights[1]) / mass
        second = 1 + (ends[0] * heights[0] - ends[1] * heights[1]) / mass
        shift = counts @ (first + moved) / len(cells)
        square = counts @ (second + 2 * moved * first + moved**2) / len(cells)
        mean, sd = mean + sd * shift, max(sd * math.sqrt(square - shift**2), _LEAST_SD)
    ends = _near(floats([lows, highs]), mean, sd)
    cell = np.repeat(np.arange(len(values)), counts)
    along = (np.arange(len(cells)) - (counts.cumsum() - counts)[cell] + 0.5) / counts[cell]
    below, above = special.ndtr(ends)[:, cell]
    within = sd * (special.ndtri(below + along * (above - below)) - ends[0, cell])
    return floats(ordered[0] + step * (lows[cell] + within))


def _near(ends: Floats, mean: float, sd: float) -> Floats:
    """The scores of the cells' ends. A far cell is brought in to where its chance has digits."""
    scores = (ends - mean) / sd
    return floats(scores + np.maximum(-4 - scores[1], 0) - np.maximum(scores[0] - 4, 0))
