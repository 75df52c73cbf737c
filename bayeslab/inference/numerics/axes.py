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


@dataclass(frozen=True, eq=False)
class Axis:
    """Maps every real z to a value between `low` and `high`."""

    low: float
    high: float
    value: Callable[[Floats], Floats]
    _inverse: Callable[[Floats], Floats]
    log_slope: Callable[[Floats], Floats]
    """The log of d value / dz."""
    log_value: Callable[[Floats], Floats]
    """The log of the value, even where that is too small for a float."""
    reach: tuple[float, float]
    """How far an integral may follow a tail."""

    def __reduce__(self) -> str:
        """There are just three, which are told apart by identity even after pickling."""
        return "LINEAR" if self is LINEAR else "LOG" if self is LOG else "LOG_ODDS"

    def place(self, values: ArrayLike) -> Floats:
        """The z of each value; infinite at the ends of the range and beyond them."""
        if self is LINEAR:
            return floats(values)
        with np.errstate(divide="ignore"):
            return floats(self._inverse(np.minimum(np.maximum(values, self.low), self.high)))

    def place_of(self, other: "Axis", z: Floats) -> Floats:
        """From places on another axis, without rounding them to values on the way."""
        if self is other or LINEAR in (self, other):
            return z if self is other else self.place(other.value(z))
        if self is LOG:
            return other.log_value(z)
        z = np.minimum(z, -1e-300)
        return floats(z - np.log(-np.expm1(z)))

    def grain(self, z: Floats) -> Floats:
        """How far rounding moves each place, or the value there."""
        if self is LOG_ODDS:
            return floats(2e-16 * (np.abs(z) + 1 + np.exp(np.minimum(z, 12))))
        return floats(2e-16 * (np.abs(z) + (self is LOG)))


def _log_odds_slope(z: Floats) -> Floats:
    far = -np.abs(z)
    return floats(far - 2 * np.log1p(np.exp(far)))


def _log_rate(z: Floats) -> Floats:
    return floats(np.minimum(z, 0) - np.log1p(np.exp(-np.abs(z))))


def _capped_exp(z: Floats) -> Floats:
    return floats(np.exp(np.minimum(z, LARGEST_LOG)))


LOG_ODDS = Axis(0.0, 1.0, special.expit, special.logit, _log_odds_slope, _log_rate, (-1e15, 1e15))
LOG = Axis(0.0, math.inf, _capped_exp, np.log, floats, floats, (-1e15, LARGEST_LOG))
LINEAR = Axis(-math.inf, math.inf, floats, floats, np.zeros_like, np.log, (-1e150, 1e150))


def axis_for(low: float, high: float) -> Axis:
    """The axis with the narrowest range that holds this one."""
    return LINEAR if low < 0 else LOG_ODDS if high <= 1 else LOG
