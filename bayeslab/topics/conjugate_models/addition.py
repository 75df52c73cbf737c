"""Updating as a sum, set out as on paper: the prior, plus the data, equals the posterior."""

from collections.abc import Sequence
from dataclasses import replace
from functools import singledispatch
from typing import NamedTuple

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.densities import Curve, with_direction
from bayeslab.core.formats import counted
from bayeslab.core.rounding import tidy
from bayeslab.core.wording import Wording
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.distributions.normal import Normal
from bayeslab.inference.distributions.normal_inverse_gamma import NormalInverseGamma
from bayeslab.inference.observations import Belief, Observations, Readings

# The height of a curve, where rows are 1 apart.
_TALL = 0.62
# With more rows, a phone has no room for words above each, and they go on the axis.
MOST_WITH_ROOM = 4


class Row(NamedTuple):
    words: str
    style: styles.Style
    # Each is drawn at the full height of its row, as only its place and its width matter.
    curves: Sequence[Curve] = ()


def in_rows(about: str, axis: Axis, rows: Sequence[Row]) -> Chart:
    """The rows from the top down. The last stands at a height of 0, and the one above it at 1."""
    crowded, floors = len(rows) > MOST_WITH_ROOM, range(len(rows) - 1, -1, -1)
    heights = Axis("", -0.04, len(rows) + 0.04, kind="bare")
    if crowded:
        heights = Axis("", -0.2, len(rows) - 0.2, names=[row.words for row in reversed(rows)])
    chart = Chart("", about, axis, heights)
    starts, ends = ([(end, floor) for floor in floors] for end in (axis.low, axis.high))
    chart.strokes("", starts, ends, styles.DATA, 0.6)
    for floor, (words, style, curves) in zip(floors, rows, strict=True):
        for curve in curves:
            _draw(chart, curve, floor)
        if not crowded:
            text = with_direction(words, curves[0], axis) if curves else words
            # A pin keeps a result's labels, and these would lie on one another.
            unpinned = replace(style, role="other") if style.role == "result" else style
            chart.label(text, axis.low, floor + _TALL + 0.02, unpinned)
    return chart


def _draw(chart: Chart, curve: Curve, floor: float) -> None:
    y = curve.points[1]
    y = floor + _TALL * np.minimum(y / (min(curve.peak, y.max()) or 1), 1)
    if not curve.shaded:
        chart.band(curve.points[0], floor, y, curve.style, 0.1)
    curve.draw(chart, y, floor)


def _about(count: float, noun: str) -> str:
    return counted(tidy(count) if count >= 1000 else float(f"{count:.4g}"), noun)


def as_data(belief: Belief, seen: Observations, words: Wording) -> str:
    """The data that a belief stands for, after a colon, or nothing if it is not conjugate."""
    tally = _tally(belief, seen, words)
    return tally and f": as if {tally}"


def weighed(seen: Observations, words: Wording) -> str:
    """The data, as far as they count."""
    start = ": " if seen.variation == 1 else ": as if "
    if isinstance(seen, Readings):
        return start + _about(seen.count / seen.variation, words.sizes)
    events, size = (seen.size, seen.outcome) if seen.kind == "wait" else (seen.outcome, seen.size)
    return start + _out_of(events / seen.variation, size / seen.variation, words)


def _out_of(events: float, size: float, words: Wording) -> str:
    return f"{_about(events, words.events)} in {_about(size, words.sizes)}"


@singledispatch
def _tally(belief: object, seen: Observations, words: Wording) -> str:
    return ""


@_tally.register
def _successes(belief: Beta, _: Observations, words: Wording) -> str:
    return _out_of(belief.alpha, belief.worth, words)


@_tally.register
def _events(belief: Gamma, _: Observations, words: Wording) -> str:
    return _out_of(belief.shape, belief.rate, words)


@_tally.register
def _known_noise(belief: Normal, seen: Readings, words: Wording) -> str:
    return _about(((seen.noise or 0) / belief.sd) ** 2, words.sizes)


@_tally.register
def _unknown_noise(belief: NormalInverseGamma, _: Observations, words: Wording) -> str:
    return _about(belief.count, words.sizes)
