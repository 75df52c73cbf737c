"""Things to count, drawn as blocks that stand in columns."""

import numpy as np
from numpy.typing import ArrayLike

from bayeslab.inference.numerics.arrays import Floats, floats

# The share of its place that a block leaves free on each side.
_GAP = 0.07


def stacked(
    lefts: ArrayLike, width: float, levels: ArrayLike, floor: float = 0, height: float = 1
) -> tuple[Floats, Floats]:
    """The outline of one region with a block at each left edge and level, counted from 0.

    From each block it returns to the floor by the way that it came, which encloses nothing.
    """
    across = floats([_GAP, _GAP, 1 - _GAP, 1 - _GAP, _GAP, _GAP])
    up = floats([0, _GAP, _GAP, 1 - _GAP, 1 - _GAP, 0])
    rises = (floats(levels)[:, None] + up) * (up > 0)
    return np.ravel(floats(lefts)[:, None] + width * across), np.ravel(floor + height * rises)
