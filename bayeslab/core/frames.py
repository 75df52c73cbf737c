"""Scenes packed for the browser, which shows them and computes nothing."""

import base64
import json
import math
import zlib
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from bayeslab.core import markup
from bayeslab.core.charts import Axis
from bayeslab.core.scene import Scene, plain
from bayeslab.inference.numerics.arrays import Floats

# The words above the charts, the words below, then for each chart its heading, layout and traces.
Pieces = tuple[tuple[str, ...], ...]

# In a drag a point lies on a grid of at least so many lines. Only the level axis can be zoomed.
LINES_ACROSS, LINES_UP = 2**14, 2**10

_to_json = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False).encode


class Frame(NamedTuple):
    """A scene for sliders at rest, and for a drag, with its points only as fine as can be seen."""

    exact: Pieces
    rounded: Pieces


def _exact(values: Floats) -> str:
    """Binary, in single precision where that cannot be seen."""
    single = False
    if len(values):
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        size = max(-low, high)
        single = 1e-30 < size < 1e30 and high - low > 1e-2 * size
    kind = "f4" if single else "f8"
    return f'{{"dtype":"{kind}","bdata":"{base64.b64encode(values.astype(kind).data).decode()}"}}'


def _rounded(values: Floats, axis: Axis, lines: int) -> str | None:
    """A grid's step as a power of two, then the second differences of the places on that grid.

    Those are small along a smooth curve and zero along even steps, so they compress well.
    """
    step = abs(axis.high - axis.low) * axis.scale / lines
    # A gap in a line is a NaN, which fails the last test too.
    if axis.kind == "log" or not len(values) or not np.abs(values).max() < 2**48 * step:
        return None
    power = math.frexp(step)[1] - 1
    places = np.zeros(len(values) + 2, np.int64)
    places[2:] = np.rint(np.ldexp(values, -power))
    steps = places[1:] - places[:-1]
    return _to_json([power, *(steps[1:] - steps[:-1]).tolist()])


def pack(scene: Scene) -> Frame:
    words = (markup.above(scene), markup.below(scene))
    exact: list[tuple[str, ...]] = [words]
    rounded = exact.copy()
    for chart in scene.charts:
        figure = chart.figure()
        heading = chart.heading() | {"about": plain(chart.about)}
        fine = [_to_json(heading), _to_json(figure["layout"])]
        coarse = fine.copy()
        for trace in figure["data"]:
            x, y = trace.pop("x"), trace.pop("y")
            style, exact_x, exact_y = _to_json(trace)[:-1], _exact(x), _exact(y)
            short_x = _rounded(x, chart.x, LINES_ACROSS) or exact_x
            short_y = _rounded(y, chart.y, LINES_UP) or exact_y
            fine.append(f'{style},"x":{exact_x},"y":{exact_y}}}')
            coarse.append(f'{style},"x":{short_x},"y":{short_y}}}')
        exact.append(tuple(fine))
        rounded.append(tuple(coarse))
    return Frame(tuple(exact), tuple(rounded))


def weight(frame: Frame) -> int:
    """Roughly the bytes that a frame takes in memory."""
    return 2000 + sum(len(piece) + 60 for form in frame for part in form for piece in part)


def _bundle(frames: Iterable[tuple[Sequence[int], Pieces]]) -> dict[str, Any]:
    """Frames with their slider positions. A piece that several share is sent once."""
    pool: dict[str, int] = {}
    indexed = [
        [at, [[pool.setdefault(piece, len(pool)) for piece in part] for part in pieces]]
        for at, pieces in frames
    ]
    return {"pool": list(pool), "frames": indexed}


def message(
    about: dict[str, Any], frame: Frame | None, swept: Sequence[tuple[Sequence[int], Frame]]
) -> bytes:
    """A line of JSON with any present frame, then any frames for a drag, compressed."""
    line = _to_json(about | {"frame": frame and frame.exact}).encode() + b"\n"
    if not swept:
        return line
    return line + zlib.compress(_to_json(_bundle((at, f.rounded) for at, f in swept)).encode())
