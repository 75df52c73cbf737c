"""Logs of Beta tail chances, for tails too small for a float."""

import numpy as np
from numpy.typing import ArrayLike

from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.saddle_point import log_beta_density
from bayeslab.inference.numerics.tails import beta_tail

SMALLEST_TRUSTED = 1e-250


def log_beta_mass(a: ArrayLike, b: ArrayLike, low: ArrayLike, high: ArrayLike) -> Floats:
    """The log chance that each Beta(a, b) lies between its `low` and `high`."""
    rows = floats(np.broadcast_arrays(a, b, low, high))
    shape, rows = rows.shape[1:], rows.reshape(4, -1)
    shapes, ends = rows[:2], rows[2:]
    logs = np.empty(ends.shape)  # the larger tail of each pair, then the smaller
    past_mean = ends[0] >= shapes[0] / shapes.sum(axis=0)
    for upper, chosen in ((False, ~past_mean), (True, past_mean)):
        if chosen.any():
            pair = ends[:, chosen] if upper else ends[::-1, chosen]
            logs[:, chosen] = _log_tail(shapes[0, chosen], shapes[1, chosen], pair, upper=upper)
    with np.errstate(divide="ignore", invalid="ignore"):
        return floats(logs[0] + np.log(-np.expm1(np.fmin(logs[1] - logs[0], 0)))).reshape(shape)


def _log_tail(a: Floats, b: Floats, x: Floats, *, upper: bool) -> Floats:
    chances = beta_tail(a, b, x, upper=upper)
    with np.errstate(divide="ignore"):
        logs = np.log(chances)
    far = (chances < SMALLEST_TRUSTED) & (x > 0) & (x < 1)
    if far.any():
        a, b, x = (each[far] for each in np.broadcast_arrays(a, b, x))
        logs[far] = _far_lower_tail(b, a, 1 - x, x) if upper else _far_lower_tail(a, b, x, 1 - x)
    return logs


def _far_lower_tail(a: Floats, b: Floats, x: Floats, rest: Floats) -> Floats:
    """The continued fraction DLMF 8.17.22, of which a few terms are enough this far out."""
    fraction = np.ones_like(x)
    for m in range(5, -1, -1):
        even = (m + 1) * (b - m - 1) / ((a + 2 * m + 1) * (a + 2 * m + 2))
        odd = -(a + m) * (a + b + m) / ((a + 2 * m) * (a + 2 * m + 1))
        fraction = 1 + odd * x / (1 + even * x / fraction)
    return floats(log_beta_density(a, b, x, rest) + np.log(x * rest) - np.log(a * fraction))
