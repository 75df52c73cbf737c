"""What a hand can do on a chart. The browser reports where it is, and these say what follows."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from bayeslab.core.settings import Changes
from bayeslab.core.styles import Style

Point = tuple[float, float]


class Handle(NamedTuple):
    """A point that can be dragged sideways."""

    name: str
    x: float
    y: float
    style: Style
    moved: Callable[[float], Changes]


class Pad(NamedTuple):
    """A rectangle to draw on. Its points run from 0 to 1 across it and up it."""

    left: float
    right: float
    bottom: float
    top: float
    # How many places there are for the arrow keys to choose among.
    columns: int
    about: str
    # After the hand has gone through these points, and after a key has raised or lowered a column.
    stroked: Callable[[list[Point]], Changes]
    nudged: Callable[[int, int], Changes]


class Cloud(NamedTuple):
    """Points that can be dragged anywhere on the chart, added and removed."""

    points: Sequence[Point]
    most: int
    # After any of that, with all the points as they then are.
    placed: Callable[[list[Point]], Changes]


class Track(NamedTuple):
    """A chart on which a tap or a drag chooses a place along one axis."""

    upright: bool
    marked: Callable[[float], Changes]


class Pick(NamedTuple):
    """For a chart that is a button."""

    changes: Changes
    chosen: bool
