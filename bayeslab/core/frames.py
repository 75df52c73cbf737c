"""Scenes packed for the browser, which shows them and computes nothing."""

import base64
import json
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from bayeslab.core import markup
from bayeslab.core.scene import Scene, plain

# The words above the charts, the words below, then for each chart its heading, layout and traces.
Frame = tuple[tuple[str, ...], ...]


def _typed_array(values: Any) -> dict[str, str]:
    """Plotly's binary form, in single precision where that cannot be seen."""
    array = np.asarray(values, dtype=float)
    coarse = False
    if len(array):
        low, high = np.fmin.reduce(array), np.fmax.reduce(array)
        size = max(-low, high)
        coarse = 1e-30 < size < 1e30 and high - low > 1e-2 * size
    kind = "f4" if coarse else "f8"
    return {"dtype": kind, "bdata": base64.b64encode(array.astype(kind).data).decode()}


to_json = json.JSONEncoder(
    separators=(",", ":"), default=_typed_array, allow_nan=False, check_circular=False
).encode


def pack(scene: Scene) -> Frame:
    charts = []
    for chart in scene.charts:
        figure = chart.figure()
        heading = {"title": chart.title, "about": plain(chart.about), "size": chart.size}
        charts.append(tuple(map(to_json, [heading, figure["layout"], *figure["data"]])))
    return ((markup.above(scene), markup.below(scene)), *charts)


def weight(frame: Frame) -> int:
    """Roughly the bytes that a frame takes in memory."""
    return 2000 + sum(len(piece) + 60 for part in frame for piece in part)


def bundle(frames: Iterable[tuple[Sequence[int], Frame]]) -> dict[str, Any]:
    """Frames with their slider positions. A piece that several share is sent once."""
    pool: dict[str, int] = {}
    indexed = [
        [at, [[pool.setdefault(piece, len(pool)) for piece in part] for part in frame]]
        for at, frame in frames
    ]
    return {"pool": list(pool), "frames": indexed}
