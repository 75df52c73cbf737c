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

Family = Literal["normal", "tailed", "bounded", "radial", "humps", "wild", "student"]
FROM_ZERO: tuple[Family, ...] = ("bounded", "radial")
"""The families that measure from a natural zero."""
Curve = Callable[[Floats, Floats, Floats], tuple[Floats, Floats]]
"""From readings and two parameters to the curve's values, and the logs of its slopes."""

_LOWEST = 1e-5


def _normal(u: Floats, _first: Floats, _second: Floats) -> tuple[Floats, Floats]:
    return u, np.zeros_like(u)


def _tailed(u: Floats, middle: Floats, core: Floats) -> tuple[Floats, Floats]:
    """Johnson's SU. A narrow core gives heavy tails, and one that is off centre a skew."""
    return np.arcsinh((u - middle) / core), -np.log(np.hypot(u - middle, core))


def _bounded(u: Floats, floor: Floats, power: Floats) -> tuple[Floats, Floats]:
    """Box and Cox's power of the height above a natural zero."""
    height = np.maximum(u - floor, _LOWEST)
    return _continued(special.boxcox(height, power), (power - 1) * np.log(height), u - floor)


def _radial(u: Floats, floor: Floats, directions: Floats) -> tuple[Floats, Floats]:
    """The length of a normal error in so many directions: a runout in 1, a position in 2."""
    half = directions / 2
    scale = special.poch(half, 0.5) / -floor
    height = np.maximum(u - floor, _LOWEST)
    radius = np.minimum(height * scale, 25)
    below, beyond = special.gammainc(half, radius**2), special.gammaincc(half, radius**2)
    scores = np.where(below < beyond, 1, -1) * special.ndtri(np.minimum(below, beyond))
    density = (directions - 1) * np.log(radius) - (height * scale) ** 2 - special.gammaln(half)
    slopes = density + np.log(2 * scale * math.sqrt(2 * math.pi)) + scores**2 / 2
    return _continued(scores, slopes, u - floor)


def _continued(values: Floats, slopes: Floats, height: Floats) -> tuple[Floats, Floats]:
    """Below zero a curve goes straight on, for readings that only happened to stay above it."""
    return values + np.minimum(height - _LOWEST, 0), np.where(height < _LOWEST, 0, slopes)


def _humps(u: Floats, gap: Floats, share: Floats) -> tuple[Floats, Floats]:
    """Two normals with one sd, `gap` of those apart. The upper has this share of the readings."""
    stretch = np.sqrt(1 + share * (1 - share) * gap**2)
    lower = u * stretch + share * gap
    return _mixture(share, (lower, stretch), (lower - gap, stretch))


def _wild(u: Floats, times: Floats, share: Floats) -> tuple[Floats, Floats]:
    """A normal, of whose readings this share have so many times the sd."""
    stretch = np.sqrt(1 - share + share * times**2)
    return _mixture(share, (u * stretch, stretch), (u * stretch / times, stretch / times))


def _mixture(share: Floats, *parts: tuple[Floats, Floats]) -> tuple[Floats, Floats]:
    """Of two normals, each given by its scores and their slope. The second has this share."""
    (one, slope_one), (two, slope_two) = ((np.clip(z, -1e4, 1e4), slope) for z, slope in parts)

    def mixed(first: Floats, second: Floats) -> Floats:
        return floats(np.logaddexp(np.log1p(-share) + first, np.log(share) + second))

    below, above = (mixed(special.log_ndtr(k * one), special.log_ndtr(k * two)) for k in (1, -1))
    scores = np.where(below < above, 1, -1) * special.ndtri_exp(np.minimum(below, above))
    density = mixed(np.log(slope_one) - one**2 / 2, np.log(slope_two) - two**2 / 2)
    return scores, density + scores**2 / 2


def _student(u: Floats, scale: Floats, freedom: Floats) -> tuple[Floats, Floats]:
    """Student's t, whose tails fall as a power."""
    t = np.clip(u / scale, -1e8, 1e8)
    scores = -np.sign(t) * special.ndtri(special.stdtr(freedom, -np.abs(t)))
    peak = special.poch(freedom / 2, 0.5) / np.sqrt(freedom / 2) / scale
    return scores, np.log(peak) - (freedom + 1) / 2 * np.log1p(t**2 / freedom) + scores**2 / 2


CURVES: Mapping[Family, Curve] = {
    "normal": _normal,
    "tailed": _tailed,
    "bounded": _bounded,
    "radial": _radial,
    "humps": _humps,
    "wild": _wild,
    "student": _student,
}


class Shape(NamedTuple):
    family: Family = "normal"
    weight: float = 1.0
    # The mean and the sd of the readings, once they have been through the curve.
    centre: float = 0.0
    spread: float = 1.0
    first: float = 0.0
    second: float = 0.0

    @property
    def is_sound(self) -> bool:
        """Whether its numbers, which a link may have garbled, make a rising curve."""
        if self.family not in CURVES or not all(abs(x) < 1e12 for x in self[1:]):
            return False
        if self.weight <= 0 or self.spread <= 1e-12:
            return False
        with np.errstate(all="ignore"):
            scores = self.scores([-1e40, -1, 0, 1, 1e40])
            # Between two humps that are far apart it is level.
            rises = (np.diff(scores) > -1e-6).all() and scores[-1] > scores[0]
        return bool(rises and np.isfinite(scores).all())

    def scores(self, u: ArrayLike) -> Floats:
        """The normal scores of standard readings."""
        return self.scored(u)[0]

    def scored(self, u: ArrayLike) -> tuple[Floats, Floats]:
        """The scores, and the logs of their slopes."""
        values, slopes = CURVES[self.family](floats(u), floats(self.first), floats(self.second))
        return (values - self.centre) / self.spread, slopes - math.log(self.spread)


NORMAL = (Shape(),)
