"""Small figures that grow and shrink with their chart, and keep their shape."""

from typing import NamedTuple

import numpy as np

from bayeslab.inference.numerics.arrays import Floats

# The corners of a polygon, x and y in turn, in a square from -50 to 50 with y upwards.
Outline = tuple[int, ...]


class Icon(NamedTuple):
    """An outline, drawn as large as fits a box of this size in the units of the axes."""

    outline: Outline
    width: float
    height: float


def _arc(x: float, y: float, radius: float, start: float, end: float, corners: int) -> Floats:
    """Angles are in degrees, anticlockwise from the right."""
    angles = np.radians(np.linspace(start, end, corners))
    return np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)]).ravel()


def _joined(*parts: Floats | Outline) -> Outline:
    return tuple(round(value) for part in parts for value in part)


DISC = _joined(_arc(0, 0, 44, 0, 342, 20))
PERSON = _joined(_arc(0, 24, 21, -90, 270, 15), _arc(0, -36, 36, 90, -15, 6))
PERSON += _joined(_arc(0, -36, 36, 195, 90, 6))
# A run that goes the other way round cuts a hole: the edge of a flap, or the inside of a ring.
ENVELOPE = (-42, 30, 42, 30, 42, -30, -42, -30, -42, 30, -42, 24, 0, -12, 42, 24, 42, 30, 0, -4)
WEIGHT = _joined((-34, 20, -46, -50, 46, -50, 34, 20), _arc(0, 30, 20, -30, 210, 10))
WEIGHT += _joined(_arc(0, 30, 11, 210, -150, 12), _arc(0, 30, 20, 210, 210, 1))
