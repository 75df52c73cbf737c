"""Changes of variable that move the ends of a range to infinity, where they trouble no integral."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.inference.numerics.arrays import Floats, floats

LARGEST_LOG = 650.0
"""The exponential of this leaves room for a large factor without overflow."""


@dataclass(frozen=True)
class Axis:
    """Maps every real z to a value between `low` and `high`."""

    low: float
    high: float
    value: Callable[[Floats], Floats]
    _inverse: Callable[[Floats], Floats]
    log_slope: Callable[[Floats], Floats]
    """The log of d value / dz."""

    def place(self, values: ArrayLike) -> Floats:
        """The z of each value; infinite at the ends of the range and beyond them."""
        if self is LINEAR:
            return floats(values)
        with np.errstate(divide="ignore"):
            return floats(self._inverse(np.clip(floats(values), self.low, self.high)))


def _log_odds_slope(z: Floats) -> Floats:
    far = -np.abs(z)
    return floats(far - 2 * np.log1p(np.exp(far)))


LOG_ODDS = Axis(0.0, 1.0, special.expit, special.logit, _log_odds_slope)
LOG = Axis(0.0, math.inf, lambda z: np.exp(np.minimum(z, LARGEST_LOG)), np.log, floats)
LINEAR = Axis(-math.inf, math.inf, floats, floats, np.zeros_like)


def axis_for(low: float, high: float) -> Axis:
    """The axis with the narrowest range that holds this one."""
    return LINEAR if low < 0 else LOG_ODDS if high <= 1 else LOG
