"""Sums of a smooth function over runs of whole numbers, at 16 points a run however long."""

from collections.abc import Callable

import numpy as np
from numpy.polynomial import legendre
from scipy import special

from bayeslab.inference.numerics.arrays import Floats, floats

POINTS = 16
_NODES, _WEIGHTS = legendre.leggauss(POINTS)
_OFFSETS = np.arange(float(POINTS))
_ORDERS = np.arange(0, POINTS, 2)


def _weight_series() -> Floats:
    """Row r holds the nodes' weights in the term of order (2 / length)^2r.

    The midpoint Euler-Maclaurin formula gives the sum of a polynomial exactly, as its integral
    plus odd derivatives at the ends. Here it is applied to the polynomial through the nodes.
    """
    basis = np.linalg.inv(legendre.legvander(_NODES, POINTS - 1))
    bernoulli = special.bernoulli(POINTS)
    rows = [_WEIGHTS]
    for order in _ORDERS[1:].tolist():
        derivative = legendre.legder(basis, order - 1)
        change = legendre.legval(1.0, derivative) - legendre.legval(-1.0, derivative)
        rows.append((2.0 ** (1 - order) - 1) * bernoulli[order] / special.factorial(order) * change)
    return np.array(rows)


_WEIGHT_SERIES = _weight_series()


def run_sums(function: Callable[[Floats], Floats], edges: Floats) -> Floats:
    """The sum of `function` from each edge up to, but not including, the next.

    Runs of up to 16 are summed term by term. Over a longer one the function must be close to a
    polynomial of degree 15.
    """
    starts, lengths = edges[:-1, None], np.diff(edges)[:, None]
    short = lengths <= POINTS
    points = np.where(short, np.minimum(_OFFSETS, lengths - 1), lengths / 2 * (1 + _NODES) - 0.5)
    weights = np.where(
        short, lengths > _OFFSETS, lengths / 2 * ((2 / lengths) ** _ORDERS @ _WEIGHT_SERIES)
    )
    return floats(np.maximum((weights * function(starts + points)).sum(axis=1), 0.0))
