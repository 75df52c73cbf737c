"""The shapes that readings may have. Each is a rising curve that makes them normal.

A curve takes standard readings: those less the sample's mean, over its sd. So a shape found in one
file still serves when a slider moves that mean or that sd.
"""

import math
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.inference.numerics.arrays import Floats, floats

Family = Literal["normal", "tailed", "bounded", "humps"]
Curve = Callable[[Floats, Floats, Floats], tuple[Floats, Floats]]
"""From readings and two parameters to the curve's values, and the logs of its slopes."""

UNREACHABLE = 30.0
"""The score of a limit that no reading can pass, such as a flatness of 0."""


def _normal(u: Floats, _first: Floats, _second: Floats) -> tuple[Floats, Floats]:
    return u, np.zeros_like(u)


def _tailed(u: Floats, middle: Floats, core: Floats) -> tuple[Floats, Floats]:
    """Johnson's SU. A narrow core gives heavy tails, and one that is off centre a skew."""
    return np.arcsinh((u - middle) / core), -np.log(np.hypot(u - middle, core))


def _bounded(u: Floats, floor: Floats, power: Floats) -> tuple[Floats, Floats]:
    """Box and Cox's power of the height above a natural zero."""
    above, height = u > floor, np.maximum(u - floor, 1e-100)
    values = np.where(above, special.boxcox(height, power), -np.inf)
    return values, np.where(above, (power - 1) * np.log(height), -np.inf)


def _humps(u: Floats, gap: Floats, share: Floats) -> tuple[Floats, Floats]:
    """Two normals with one sd, `gap` of those apart. The upper has this share of the readings."""
    stretch = np.sqrt(1 + share * (1 - share) * gap**2)
    lower = np.clip(u * stretch + share * gap, -1e4, 1e4)

    def mixed(log_of: Callable[[Floats], Floats]) -> Floats:
        parts = np.log1p(-share) + log_of(lower), np.log(share) + log_of(lower - gap)
        return floats(np.logaddexp(*parts))

    below, above = mixed(special.log_ndtr), mixed(lambda z: special.log_ndtr(-z))
    scores = np.where(below < above, 1, -1) * special.ndtri_exp(np.minimum(below, above))
    return scores, mixed(lambda z: -(z**2) / 2) + scores**2 / 2 + np.log(stretch)


CURVES: Mapping[Family, Curve] = {
    "normal": _normal,
    "tailed": _tailed,
    "bounded": _bounded,
    "humps": _humps,
}


class Shape(NamedTuple):
    family: Family = "normal"
    weight: float = 1.0
    # The mean and the sd of the readings, once they have been through the curve.
    centre: float = 0.0
    spread: float = 1.0
    first: float = 0.0
    second: float = 0.0

    def scores(self, u: ArrayLike) -> Floats:
        """The normal scores of standard readings."""
        return self.scored(u)[0]

    def scored(self, u: ArrayLike) -> tuple[Floats, Floats]:
        """The scores, and the logs of their slopes."""
        values, slopes = CURVES[self.family](floats(u), floats(self.first), floats(self.second))
        scores = (values - self.centre) / self.spread
        if self.family == "bounded":
            scores = np.maximum(scores, -UNREACHABLE)
        return scores, slopes - math.log(self.spread)


NORMAL = (Shape(),)
