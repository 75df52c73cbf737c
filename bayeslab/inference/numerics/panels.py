"""Gauss-Legendre quadrature on panels, with running integrals as well as totals."""

import numpy as np
from numpy.polynomial import legendre

from bayeslab.inference.numerics.arrays import Floats, floats

_ORDER = 12
NODES, WEIGHTS = legendre.leggauss(_ORDER)
# values @ _UP_TO integrates the polynomial through the values from -1 up to each node.
_UP_TO = legendre.legval(
    NODES, legendre.legint(np.linalg.inv(legendre.legvander(NODES, _ORDER - 1)), lbnd=-1)
)
_ONWARD = _UP_TO[::-1, ::-1].copy()


class Panels:
    """Quadrature between sorted edges. Leading axes of `edges` are separate integrals."""

    def __init__(self, edges: Floats) -> None:
        self._half = (edges[..., 1:] - edges[..., :-1])[..., None] / 2
        self._grid = (self._half.shape[-2], _ORDER)
        self.nodes = self._flat(edges[..., :-1, None] + self._half * (NODES + 1))
        self.weights = self._flat(self._half * WEIGHTS)

    def total(self, values: Floats) -> Floats:
        return floats((values * self.weights).sum(axis=-1))

    def up_to(self, values: Floats) -> Floats:
        """The integral from the first edge to each node."""
        scaled = self._by_panel(values)
        running = scaled @ _UP_TO
        running[..., 1:, :] += (scaled @ WEIGHTS)[..., :-1].cumsum(axis=-1)[..., None]
        return self._flat(running)

    def onward(self, values: Floats) -> Floats:
        """The integral from each node to the last edge."""
        scaled = self._by_panel(values)
        running = scaled @ _ONWARD
        running[..., -2::-1, :] += (scaled @ WEIGHTS)[..., :0:-1].cumsum(axis=-1)[..., None]
        return self._flat(running)

    def _by_panel(self, values: Floats) -> Floats:
        return values.reshape(*values.shape[:-1], *self._grid) * self._half

    @staticmethod
    def _flat(values: Floats) -> Floats:
        return values.reshape(*values.shape[:-2], values.shape[-2] * _ORDER)


def rounded_together(edges: Floats) -> Floats:
    """Rows of sorted edges as one list, each rounded to a step that other rows' edges may share."""
    if edges.shape[1] < 2:
        return edges.ravel()
    gaps = np.diff(edges, prepend=-np.inf, append=np.inf)
    # A repeated edge needs no more room than its other side gives it.
    gaps[gaps == 0] = np.inf
    nearest = np.minimum(gaps[:, 1:], gaps[:, :-1])
    edges, nearest = edges[nearest < np.inf], nearest[nearest < np.inf]
    steps = np.ldexp(0.25, np.frexp(np.maximum(nearest, 1e-15 * np.abs(edges) + 1e-300))[1])
    return floats(np.round(edges / steps) * steps)
