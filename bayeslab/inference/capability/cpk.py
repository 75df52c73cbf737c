"""The posterior of Cpk, as one integral over the process's sd.

Under the reference prior, w = (sample sd) / sd is distributed as √(χ²/ν), and given w the mean is
normal. So the chance that the mean lies 3c sds inside both limits is a difference of two normal
tails, which is averaged over w.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.inference.numerics.arrays import Floats, elementwise, floats
from bayeslab.inference.numerics.inversion import from_guesses
from bayeslab.inference.numerics.panels import Panels
from bayeslab.inference.numerics.saddle_point import stirling_error
from bayeslab.inference.numerics.validation import chances, finite, tail_of

NO_LIMIT = 1e40
"""The distance, in sds, that stands for a limit that is not there."""

# Panels end at these multiples of a feature's width, and of a decay's length.
_AROUND = floats([-8, -4, 0, 4, 8, 13])
_ONWARD = floats([5, 15, 36])


@dataclass(frozen=True, eq=False)
class Cpk:
    """The distance from a process's mean to its nearer limit, over three of its sds.

    Each shape that the readings may have gives one entry of `near` and `far`, the distances to the
    limits in sample sds, and one of `weights`. Normal readings have a single entry.
    """

    near: Floats
    far: Floats
    weights: Floats
    # How many independent readings the mean is worth, and the sd's degrees of freedom.
    count: float
    freedom: float

    @elementwise
    def sf(self, x: ArrayLike) -> Floats:
        """The chance above each value, with all its digits however small it is."""
        mass, inner, outer = self._nodes(floats(x))
        within = np.maximum(special.ndtr(inner) - special.ndtr(outer), 0)
        return floats(np.minimum((mass * within).sum(axis=-1) @ self.weights, 1))

    @elementwise
    def pdf(self, x: ArrayLike) -> Floats:
        mass, inner, outer = self._nodes(floats(x))
        heights = (mass * (np.exp(-(inner**2) / 2) + np.exp(-(outer**2) / 2))).sum(axis=-1)
        return floats(3 * math.sqrt(self.count / (2 * math.pi)) * heights @ self.weights)

    @elementwise
    def quantile(self, p: ArrayLike) -> Floats:
        p = np.clip(chances("chance", p), 1e-12, 1 - 1e-12)
        below, line = p.ravel(), (-math.inf, math.inf)
        found = from_guesses(self.sf, self.pdf, 1 - below, self._rough(below), line, upper=True)
        return found.reshape(p.shape)

    def prob_above(self, target: float) -> float:
        return self.sf(finite("target", target))

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """The credible interval with equal tails."""
        low, high = self.quantile([tail_of(level), 1 - tail_of(level)])
        return float(low), float(high)

    @property
    def median(self) -> float:
        return self.quantile(0.5)

    @cached_property
    def curve(self) -> tuple[Floats, Floats]:
        """Points to draw the density through, closest where it is highest."""
        x = self._rough(special.ndtr(np.linspace(-4, 4, 61)))
        return x, self.pdf(x)

    def _rough(self, below: Floats) -> Floats:
        """Quantiles by Bissell's normal approximation for each shape."""
        scores = np.linspace(-7, 7, 57)
        errors = np.sqrt(1 / self.count + self.near**2 / (2 * self.freedom))
        points = ((self.near[:, None] + errors[:, None] * scores) / 3).ravel()
        masses = np.outer(self.weights, np.exp(-(scores**2) / 2)).ravel()
        order = points.argsort()
        reached = (masses[order].cumsum() - masses[order] / 2) / masses.sum()
        return floats(np.interp(below, reached, points[order]))

    def _nodes(self, x: Floats) -> tuple[Floats, Floats, Floats]:
        """For each value, shape and node: w's mass, and the scores between which the mean lies."""
        sds = 3 * np.clip(x, -1e3 * NO_LIMIT, 1e3 * NO_LIMIT)[..., None, None]
        near, far = self.near[:, None], self.far[:, None]
        panels, half = Panels(self._edges(sds, near, far)), self.freedom / 2
        w, root = np.maximum(panels.nodes, 1e-300), math.sqrt(self.count)
        # Measured from w = 1, so that a million readings cost no digits.
        logs = self.freedom * (np.log(w) - (w - 1) * (w + 1) / 2) - np.log(w)
        logs += math.log(2 * half / math.pi) / 2 - float(stirling_error(half))
        return panels.weights * np.exp(logs), root * (near * w - sds), root * (sds - far * w)

    def _edges(self, sds: Floats, near: Floats, far: Floats) -> Floats:
        """They follow w's own bulk, the step at each limit, and where a far tail has its mass."""
        count, freedom, root = self.count, self.freedom, math.sqrt(self.count)
        # Below this, no mean is far enough from both limits.
        width = np.maximum(near + far, 1e-100)
        least = np.clip(2 * sds / width, 0, 1e3)
        # The peak of w's density times the nearer limit's normal tail, and its slope at `least`.
        curvature, pull = freedom + count * near**2, count * near * sds
        peak = (pull + np.sqrt(pull**2 + 4 * curvature * (freedom - 1))) / (2 * curvature)
        short = root * np.maximum(sds - near * least, 0)
        slope = freedom * (least - 1 / np.maximum(least, 1)) - root * near * short
        reach = 1 / np.sqrt(curvature + (freedom - 1) / np.maximum(peak, 1e-100) ** 2 / 2)
        bulk = 1 + _AROUND / math.sqrt(2 * freedom)
        parts = [
            least,
            bulk,
            (sds + _AROUND[:-1] / root) / np.where(near == 0, 1e-100, near),
            (sds + _AROUND[2:-1] / root) / np.where(far == 0, 1e-100, far),
            peak + reach * np.append(_AROUND, 30),
            least + _ONWARD / np.maximum(slope, math.sqrt(freedom)),
            least + _ONWARD[:2] / (root * width * np.maximum(short, 1)),
        ]
        edges = [np.broadcast_to(part, (*least.shape[:-1], part.shape[-1])) for part in parts]
        return floats(np.sort(np.clip(np.concatenate(edges, axis=-1), least, 2e3), axis=-1))
