"""Points, as the six totals that are all a straight line needs."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from bayeslab.errors import InputError
from bayeslab.inference.distributions.student import StudentT
from bayeslab.inference.line.allowance import Allowance
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.inference.numerics.validation import readings, written

FEWEST = 3
_ROUNDING = float(np.finfo(float).eps)
_LARGEST = 1e100


def paired(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    x, y = readings(x), readings(y)
    if x.ndim != 1 or x.shape != y.shape:
        raise InputError(f"Give one y for each x: there are {x.size:,} of x and {y.size:,} of y.")
    if (largest := max(np.abs(x).max(initial=0), np.abs(y).max(initial=0))) > _LARGEST:
        raise InputError(f"The value {written(largest)} is too large. Use a larger unit.")
    return x, y


def _centred(values: Floats) -> tuple[float, Floats]:
    """Counted from the first value, so that a large offset costs no digits."""
    offsets = values - values[0]
    return float(values[0] + offsets.mean()), offsets - offsets.mean()


@dataclass(frozen=True)
class Pairs:
    """`slope` is that of least squares, and `noise` the sd of its residuals, on count − 2."""

    count: int
    x_mean: float
    x_sd: float
    y_mean: float
    slope: float
    noise: float
    allowance: Allowance = Allowance()  # noqa: RUF009

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike) -> Self:
        """Of any number of points, even too few for a line."""
        x, y = paired(x, y)
        if not (count := len(x)):
            return cls(0, 0, 0, 0, 0, 0)
        (x_mean, across), (y_mean, up) = _centred(x), _centred(y)
        squares, widest = float(across @ across), float(np.abs(x).max())
        x_sd = math.sqrt(squares / max(count - 1, 1))
        if x_sd <= _ROUNDING * widest:
            return cls(count, x_mean, 0, y_mean, 0, float(up.std()))
        slope = float(across @ up) / squares
        misses = up - slope * across
        noise = math.sqrt(misses @ misses / max(count - 2, 1))
        # What is left of 0.1, 0.2, 0.3 in binary is no noise.
        is_exact = noise <= 4 * _ROUNDING * (np.abs(y).max() + abs(slope) * widest)
        return cls(count, x_mean, x_sd, y_mean, slope, 0.0 if is_exact else noise)

    @property
    def freedom(self) -> int:
        return self.count - 2

    @property
    def x_squares(self) -> float:
        return (self.count - 1) * self.x_sd**2

    def residuals(self, x: Floats, y: Floats) -> Floats:
        return (y - self.y_mean) - self.slope * (x - self.x_mean)

    @property
    def lack(self) -> str:
        """Why these points have no posterior, under any prior on the slope; or nothing."""
        if self.count < FEWEST:
            return (
                f"A line and the noise round it need at least {FEWEST} points, not {self.count}."
                f" Add {FEWEST - self.count} more."
            )
        if not self.x_sd:
            return (
                f"Every point has the same x, {written(self.x_mean)}, so they show no slope."
                " Add a point at another x."
            )
        if not self.noise:
            return (
                f"The points lie exactly on a line with a slope of {written(self.slope)}, so they"
                " show no noise to judge it by. Add a point off the line, or give more digits."
            )
        return ""

    def likelihood(self) -> StudentT:
        """Of the slope, with the height and the noise integrated out."""
        if self.lack:
            raise InputError(self.lack)
        error = self.noise * math.sqrt(self.allowance.slope_variance / self.x_squares)
        return StudentT(self.freedom, self.slope, error)
