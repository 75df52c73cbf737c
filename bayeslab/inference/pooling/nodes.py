"""Where to evaluate the posterior of how much the groups differ.

Both models have a prior that is flat in a spread, and a likelihood that is even in it. With the
spread written as sinh(u), the midpoint rule in u converges geometrically, reaches a far tail in few
steps, and cuts nothing off at the end where the groups are alike.
"""

import math
from collections.abc import Callable

import numpy as np

from bayeslab.inference.numerics.arrays import Floats, floats

NEGLIGIBLE = 17.0
"""How far below its peak a log density no longer counts."""
_NODES = 24
_GENTLEST_BEND = 16.0


def _midpoints(low: float, high: float, count: int) -> Floats:
    return floats(low + (np.arange(count) + 0.5) * ((high - low) / count))


def spread_nodes(log_density: Callable[[Floats], Floats], top: float, groups: int) -> Floats:
    """Evenly spaced places from 0 to `top` that hold all the mass of a density in u."""
    low, high = 0.0, top
    while True:
        u, step = _midpoints(low, high, _NODES), (high - low) / _NODES
        logs = log_density(u)
        # Each group adds at most 2 to the curvature, which bounds a peak between two places.
        kept = u[logs >= logs.max() - NEGLIGIBLE - groups * step**2 / 4]
        low, high = max(kept[0] - step, low), min(kept[-1] + step, high)
        low *= low > step / 2
        if len(kept) > _NODES / 4 or high - low > 0.7 * _NODES * step:
            bends = -np.diff(np.append(logs[0], logs), 2) / step**2
            bend = bends.max(where=logs[:-1] > logs.max() - 8, initial=0)
            finest = 0.8 / math.sqrt(max(min(bend, 2 * groups), _GENTLEST_BEND))
            return _midpoints(low, high, max(_NODES, math.ceil((high - low) / finest)))


def gauss_rule(places: Floats, weights: Floats, count: int) -> tuple[Floats, Floats]:
    """A few places and weights with the moments of these many (Golub and Welsch, 1969)."""
    centre = weights @ places
    x = places - centre
    basis = np.linalg.qr(np.sqrt(weights)[:, None] * np.vander(x, count, increasing=True))[0]
    nodes, vectors = np.linalg.eigh(basis.T @ (x[:, None] * basis))
    return centre + nodes, vectors[0] ** 2


def normal_rule(count: int) -> tuple[Floats, Floats]:
    """Gauss's places and weights for a standard normal."""
    scores, weights = np.polynomial.hermite_e.hermegauss(count)
    return scores, weights / weights.sum()


def quantiles(places: Floats, weights: Floats, chances: Floats) -> Floats:
    """Of a density whose evenly spaced places each stand for the step around them."""
    half = (places[1] - places[0]) / 2
    edges = np.append(places - half, places[-1] + half)
    return floats(np.interp(chances, np.append(0, weights.cumsum()), edges))
