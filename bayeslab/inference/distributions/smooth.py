"""Densities made ready for quadrature: on an axis where they have no pole, with panel edges.

Tail chances come from integrating the density panel by panel. That costs the same for ten trials
as for a billion, where the incomplete beta function becomes very slow.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from bayeslab.inference.numerics.adaptive import NOTHING
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.axes import LARGEST_LOG, LINEAR, LOG, LOG_ODDS, Axis
from bayeslab.inference.numerics.panels import Panels

# Edges go where the log density has fallen as far as a normal's at these numbers of sds.
_DROPS = np.array([2.25, 4.5, 6.75, 9.0]) ** 2 / 2
_BEND_SIDE = np.array([2.0, 5, 9, 13, 17, 21, 26, 32, 40])
BEND = np.concatenate([-_BEND_SIDE[::-1], [0.0], _BEND_SIDE])
"""Edges around a point where log(1 + exp(z)) turns from flat to straight."""
_SCORE_SIDE = np.array([1.7, 3.4, 5, 6.4, 7.6, 8.6, 9.6])
SCORES: Floats = np.concatenate([-_SCORE_SIDE[::-1], [0.0], _SCORE_SIDE])
"""Edges for a normal curve, in sds."""


class SmoothDensity(ABC):
    """The density of z, a place on `axis`. It is smooth between its `edges`, and may jump at them.

    Get one from `Distribution.smooth_density()`. Those of a Beta and a Gamma also take parameters
    as columns, for one density a row.
    """

    axis: Axis
    edges: Floats
    """Sorted panel edges that resolve the density and leave out less than 1e-15 of it."""

    @abstractmethod
    def log_height(self, z: Floats) -> Floats:
        """The log density of z, plus a constant that makes it about 0 at the peak."""

    @cached_property
    def log_area(self) -> float:
        """That constant."""
        panels = Panels(self.edges)
        return math.log(panels.total(np.exp(self.log_height(panels.nodes))))

    def log_density(self, z: Floats) -> Floats:
        return self.log_height(z) - self.log_area

    def density(self, panels: Panels) -> Floats:
        """The density of z at the nodes of panels that cover all of it."""
        heights = np.exp(self.log_height(panels.nodes))
        return heights / panels.total(heights)[..., None]

    def points(self) -> tuple[Floats, Floats]:
        """Values and their shares of the chance, for the mean of a function of the value."""
        panels = Panels(self.edges)
        return self.axis.value(panels.nodes), self.density(panels) * panels.weights

    def fine_edges(self) -> Floats:
        """Edges whose values resolve the cdf on any axis, by crowding towards the range's ends."""
        if self.axis is LINEAR:
            return self.edges
        steps = np.arange(max(self.edges[0], -60), min(self.edges[-1], 60), 1.5)
        return np.union1d(self.edges, steps)


class BetaDensity(SmoothDensity):
    axis = LOG_ODDS

    def __init__(self, alpha: Floats | float, beta: Floats | float) -> None:
        self._shapes = alpha, beta
        # The log odds are the difference of two log-Gamma variables, whose reaches add like sds.
        alpha_down, alpha_up = _reach(alpha)
        beta_down, beta_up = _reach(beta)
        self.edges = _edges(
            np.log(alpha / beta),
            np.hypot(alpha_down, beta_up),
            np.hypot(alpha_up, beta_down),
            bend=np.log((alpha + 1) / (beta + 1)) if np.minimum(alpha, beta).min() < 1 else None,
        )

    def log_height(self, z: Floats) -> Floats:
        return log_odds_fall(*self._shapes, z)


class GammaDensity(SmoothDensity):
    axis = LOG

    def __init__(self, shape: Floats | float, rate: Floats | float) -> None:
        self._peak = np.log(shape / rate)
        self._shape = shape
        bend = -np.log(rate) if np.min(shape) < 1 else None
        self.edges = _edges(self._peak, *_reach(shape), bend=bend)

    def log_height(self, z: Floats) -> Floats:
        offset = np.minimum(z - self._peak, LARGEST_LOG)
        return floats(self._shape * (offset - np.expm1(offset)))


class StudentDensity(SmoothDensity):
    """Its panels widen geometrically into the tails."""

    axis = LINEAR

    def __init__(self, df: float, centre: float, scale: float) -> None:
        self._df, self._centre, self._scale = df, centre, scale
        # At t = sqrt(df) sinh(u) the tail's share of the mean falls like cosh(u) ** (1 - df),
        # and its share of the chance like cosh(u) ** -df.
        reach = np.arccosh(np.exp(min(40 / max(df - 1, min(df, 1)), 230)))
        steps = int(np.ceil(reach / min(1.25, 2.25 / np.sqrt(df))))
        spaced = np.sinh(np.arange(-steps, steps + 1) * (reach / steps))
        self.edges = centre + scale * np.sqrt(df) * spaced

    def log_height(self, z: Floats) -> Floats:
        t = (z - self._centre) / self._scale
        return -(self._df + 1) / 2 * np.log1p(t * t / self._df)


class MixtureDensity(SmoothDensity):
    def __init__(self, parts: Sequence[tuple[float, SmoothDensity]]) -> None:
        self._parts = parts
        self.axis = parts[0][1].axis
        self.edges = np.unique(np.concatenate([part.edges for _, part in parts]))

    def log_height(self, z: Floats) -> Floats:
        logs = [math.log(weight) + part.log_density(z) for weight, part in self._parts]
        return floats(np.logaddexp.reduce(logs))


class FittedDensity(SmoothDensity):
    """From a belief's `log_pdf_on`, and edges that were fitted to it."""

    def __init__(
        self, axis: Axis, log_pdf_on: Callable[[Axis, Floats], Floats], edges: Floats
    ) -> None:
        self.axis, self._log_pdf_on, self.edges = axis, log_pdf_on, edges

    def log_height(self, z: Floats) -> Floats:
        inside = np.minimum(np.maximum(z, self.edges[0]), self.edges[-1])
        with np.errstate(all="ignore"):
            logs = self._log_pdf_on(self.axis, inside) + self.axis.log_slope(inside)
        return np.where((inside == z) & (np.abs(logs) < -NOTHING), logs, NOTHING)


def log_odds_fall(a: Floats | float, b: Floats | float, z: Floats) -> Floats:
    """The log of rate^a (1 - rate)^b at the log odds `z`, less its highest value."""
    # Working from the side of the smaller power avoids cancellation at rates near 1.
    smaller, total = np.minimum(a, b), a + b
    offset = (z - np.log(a / b)) * (2.0 * (a <= b) - 1)
    capped = np.minimum(offset, LARGEST_LOG)
    growth = np.log1p(smaller / total * np.expm1(capped)) + (offset - capped)
    return floats(smaller * offset - total * growth)


def gamma_landmarks(shape: float) -> Floats:
    """The logs of a Gamma's landmarks, over its mean. They are closer than its `edges`."""
    down, up = _reach(shape, _SCORE_SIDE**2 / 2)
    return np.concatenate([-down[::-1], [0.0], up])


def _reach(shape: Floats | float, drops: Floats = _DROPS) -> tuple[Floats, Floats]:
    """How far below and above its peak a log-Gamma density has dropped by each of `drops`.

    These solve exp(t) - 1 - t = drop / shape roughly, and err on the far side.
    """
    drop = drops / shape
    far = drop + np.sqrt(2 * drop)
    return drop - np.expm1(-far), np.log1p(far)


def _edges(peak: ArrayLike, down: Floats, up: Floats, *, bend: ArrayLike | None) -> Floats:
    """A shape under 1 gives a long straight side, whose bend needs edges of its own."""
    offsets = np.concatenate([-down[..., ::-1], np.zeros_like(up[..., :1]), up], axis=-1)
    edges: Floats = floats(peak) + offsets
    if bend is None:
        return edges
    around = np.clip(floats(bend) + BEND, edges[..., :1], edges[..., -1:])
    return np.sort(np.concatenate([edges, around], axis=-1))
