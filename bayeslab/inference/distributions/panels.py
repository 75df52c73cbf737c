"""Gauss-Legendre panels, and each family's density on an axis where it is a smooth bell.

Tail chances come from integrating the density panel by panel. That costs the same for ten trials
as for a billion, where the incomplete beta function becomes very slow.
"""

from abc import ABC, abstractmethod

import numpy as np
from numpy.polynomial import legendre
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.distributions.student import StudentT
from bayeslab.inference.numerics.arrays import Floats, floats

_ORDER = 12
_NODES, _WEIGHTS = legendre.leggauss(_ORDER)
# values @ _UP_TO integrates the polynomial through the values from -1 up to each node.
_UP_TO = legendre.legval(
    _NODES, legendre.legint(np.linalg.inv(legendre.legvander(_NODES, _ORDER - 1)), lbnd=-1)
)
_ONWARD = _UP_TO[::-1, ::-1].copy()

# Edges go where the log density has fallen as far as a normal's at these numbers of sds.
_DROPS = np.array([2.25, 4.5, 6.75, 9.0]) ** 2 / 2
_BEND_SIDE = np.array([2.0, 5, 9, 13, 17, 21, 26, 32, 40])
BEND = np.concatenate([-_BEND_SIDE[::-1], [0.0], _BEND_SIDE])
"""Edges around a point where log(1 + exp(z)) turns from flat to straight."""
LARGEST_LOG = 650.0
"""The exponential of this leaves room for a large factor without overflow."""


class Panels:
    """Quadrature between sorted edges. Leading axes of `edges` are separate integrals."""

    def __init__(self, edges: Floats) -> None:
        self._half = (edges[..., 1:] - edges[..., :-1])[..., None] / 2
        self._grid = (self._half.shape[-2], _ORDER)
        self.nodes = self._flat(edges[..., :-1, None] + self._half * (_NODES + 1))
        self.weights = self._flat(self._half * _WEIGHTS)

    def total(self, values: Floats) -> Floats:
        return floats((values * self.weights).sum(axis=-1))

    def up_to(self, values: Floats) -> Floats:
        """The integral from the first edge to each node."""
        scaled = self._by_panel(values)
        running = scaled @ _UP_TO
        running[..., 1:, :] += (scaled @ _WEIGHTS)[..., :-1].cumsum(axis=-1)[..., None]
        return self._flat(running)

    def onward(self, values: Floats) -> Floats:
        """The integral from each node to the last edge."""
        scaled = self._by_panel(values)
        running = scaled @ _ONWARD
        running[..., -2::-1, :] += (scaled @ _WEIGHTS)[..., :0:-1].cumsum(axis=-1)[..., None]
        return self._flat(running)

    def _by_panel(self, values: Floats) -> Floats:
        return values.reshape(*values.shape[:-1], *self._grid) * self._half

    @staticmethod
    def _flat(values: Floats) -> Floats:
        return values.reshape(*values.shape[:-2], -1)


class Bell(ABC):
    """A density on an unbounded axis z. Parameters given as columns make one density a row."""

    edges: Floats
    """Sorted panel edges that resolve the density and leave out less than 1e-15 of it."""

    @abstractmethod
    def log_height(self, z: Floats) -> Floats:
        """The log density of z, less its value at the peak."""

    @abstractmethod
    def value(self, z: Floats) -> Floats:
        """The parameter at z."""

    @abstractmethod
    def place(self, value: float) -> float:
        """The z of a parameter value."""

    @abstractmethod
    def log_slope(self, z: Floats) -> Floats:
        """The log of d value / dz."""

    def density(self, panels: Panels) -> Floats:
        """The density of z at the nodes of panels that cover all of it."""
        heights = np.exp(self.log_height(panels.nodes))
        return heights / panels.total(heights)[..., None]


class BetaBell(Bell):
    """A Beta on the log-odds axis."""

    def __init__(self, alpha: Floats | float, beta: Floats | float) -> None:
        self._peak = np.log(alpha / beta)
        self._sum = alpha + beta
        # Working from the side of the smaller shape avoids cancellation at rates near 1.
        self._side = np.where(alpha <= beta, 1.0, -1.0)
        self._smaller = np.minimum(alpha, beta)
        # The log odds are the difference of two log-Gamma variables, whose reaches add like sds.
        alpha_down, alpha_up = _reach(alpha)
        beta_down, beta_up = _reach(beta)
        self.edges = _edges(
            self._peak,
            np.hypot(alpha_down, beta_up),
            np.hypot(alpha_up, beta_down),
            bend=np.log((alpha + 1) / (beta + 1)) if self._smaller.min() < 1 else None,
        )

    def log_height(self, z: Floats) -> Floats:
        offset = (z - self._peak) * self._side
        capped = np.minimum(offset, LARGEST_LOG)
        growth = np.log1p(self._smaller / self._sum * np.expm1(capped)) + (offset - capped)
        return floats(self._smaller * offset - self._sum * growth)

    def value(self, z: Floats) -> Floats:
        return floats(special.expit(z))

    def place(self, value: float) -> float:
        return float(np.log(value) - np.log1p(-value))

    def log_slope(self, z: Floats) -> Floats:
        far = -np.abs(z)
        return floats(far - 2 * np.log1p(np.exp(far)))


class GammaBell(Bell):
    """A Gamma on the log axis."""

    def __init__(self, shape: Floats | float, rate: Floats | float) -> None:
        self._peak = np.log(shape / rate)
        self._shape = shape
        bend = -np.log(rate) if np.min(shape) < 1 else None
        self.edges = _edges(self._peak, *_reach(shape), bend=bend)

    def log_height(self, z: Floats) -> Floats:
        offset = np.minimum(z - self._peak, LARGEST_LOG)
        return floats(self._shape * (offset - np.expm1(offset)))

    def value(self, z: Floats) -> Floats:
        return np.exp(z)

    def place(self, value: float) -> float:
        return float(np.log(value))

    def log_slope(self, z: Floats) -> Floats:
        return z


class StudentBell(Bell):
    """A Student t on its own axis, with panels that widen geometrically into the tails."""

    def __init__(self, belief: StudentT) -> None:
        self._belief = belief
        # At t = sqrt(df) sinh(u) the tail's share of the mean falls like cosh(u) ** (1 - df).
        reach = np.arccosh(np.exp(40 / max(belief.df - 1, 1)))
        steps = int(np.ceil(reach / min(1.25, 2.25 / np.sqrt(belief.df))))
        spaced = np.sinh(np.arange(-steps, steps + 1) * (reach / steps))
        self.edges = belief.centre + belief.scale * np.sqrt(belief.df) * spaced

    def log_height(self, z: Floats) -> Floats:
        t = (z - self._belief.centre) / self._belief.scale
        return -(self._belief.df + 1) / 2 * np.log1p(t * t / self._belief.df)

    def value(self, z: Floats) -> Floats:
        return z

    def place(self, value: float) -> float:
        return value

    def log_slope(self, z: Floats) -> Floats:
        return np.zeros_like(z)


def bell_of(belief: Distribution) -> Bell:
    if isinstance(belief, Beta):
        return BetaBell(float(belief.alpha), float(belief.beta))
    if isinstance(belief, Gamma):
        return GammaBell(float(belief.shape), float(belief.rate))
    if isinstance(belief, StudentT):
        return StudentBell(belief)
    raise InputError(f"Arms need a Beta, Gamma or Student t belief, not {type(belief).__name__}.")


def _reach(shape: Floats | float) -> tuple[Floats, Floats]:
    """How far below and above its peak a log-Gamma density has dropped by each of `_DROPS`.

    These solve exp(t) - 1 - t = drop / shape roughly, and err on the far side.
    """
    drop = _DROPS / shape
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
