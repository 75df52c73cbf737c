"""What quadrature needs to know of a belief, and the integrals that follow from it."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from bayeslab.inference.distributions.smooth import (
    FittedDensity,
    MixtureDensity,
    SmoothDensity,
)
from bayeslab.inference.distributions.variable import RandomVariable
from bayeslab.inference.numerics.adaptive import Integral
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.inference.numerics.axes import Axis, axis_for

_NONE = np.zeros(0)


class Integrable(RandomVariable):
    """Some atoms, and parts whose densities are smooth between their corners."""

    @property
    @abstractmethod
    def support(self) -> tuple[float, float]:
        """The least and greatest possible values."""

    @abstractmethod
    def _logpdf(self, x: Floats) -> Floats:
        """The log density at finite points of the support."""

    @property
    @abstractmethod
    def smooth_parts(self) -> "Sequence[tuple[float, Integrable]]":
        """All but the atoms: parts that have a density, each with its chance."""

    @property
    @abstractmethod
    def landmarks(self) -> Floats:
        """Values to start panels at: the corners, and enough others to show where it lies."""

    @property
    def axis(self) -> Axis:
        """The axis to integrate on: log odds for a rate, log for a positive number, or linear."""
        return axis_for(*self.support)

    @property
    def atoms(self) -> tuple[Floats, Floats]:
        """The single values that have a chance of their own, rising, and those chances."""
        return _NONE, _NONE

    @property
    def smooth_on(self) -> Axis:
        """The widest axis on which the density has no pole, and is smooth between its corners."""
        return self.axis

    @property
    def corners(self) -> Floats:
        """Where the density jumps or turns sharply."""
        return _NONE

    @property
    def jumps(self) -> Floats:
        """The corners at which it jumps, apart from its ends."""
        return _NONE

    @property
    def finite_moments(self) -> float:
        """The order from which its moments are infinite."""
        return math.inf

    def log_pdf_on(self, axis: Axis, z: Floats) -> Floats:
        """The log density at the values of these places. A family with a pole needs its own."""
        return self._logpdf(axis.value(z))

    def smooth_density(self, axis: Axis | None = None) -> SmoothDensity:
        """The density apart from any atoms, scaled to an area of one and ready for quadrature."""
        axis = axis or self.axis
        return _remembered_density(self, axis)

    def points(self) -> tuple[Floats, Floats]:
        """Rising values and their shares of the chance, for the mean of a smooth function."""
        found = [self.atoms]
        for weight, part in self.smooth_parts:
            values, shares = part.smooth_density().points()
            found.append((values, weight * shares))
        values, shares = np.concatenate(found, axis=1)
        order = values.argsort(kind="stable")
        return values[order], shares[order]

    def mean_of_inverse(self, power: int) -> float:
        """The mean of x to the power of minus `power`; `math.inf` if that has none."""
        values, chances = self.atoms
        if self.support[0] < 0 or (values == 0).any():
            return math.inf
        total = float(chances @ values ** float(-power))
        return total + sum(w * part._smooth_inverse(power) for w, part in self.smooth_parts)

    def _smooth_inverse(self, power: int) -> float:
        axis = self.axis

        def log_f(z: Floats) -> Floats:
            return self.log_pdf_on(axis, z) + axis.log_slope(z) - power * axis.log_value(z)

        with np.errstate(all="ignore"):
            nearer, near = log_f(np.array([-300.0, -200.0])).tolist()
            if self.support[0] == 0 and nearer > near - 1e-6 > -math.inf:
                return math.inf  # the integrand does not fall towards 0
            return float(np.exp(Integral(log_f, axis, self.support, self.landmarks).log_area))


@lru_cache(64)
def _remembered_density(belief: Integrable, axis: Axis) -> SmoothDensity:
    if (parts := belief.smooth_parts) != [(1.0, belief)]:
        return MixtureDensity([(weight, part.smooth_density(axis)) for weight, part in parts])
    landmarks = belief.landmarks
    if belief.smooth_on.low > axis.low or belief.smooth_on.high < axis.high:
        # An end that is at infinity on its own axis is not on this one, so panels crowd to it.
        own = belief.smooth_density(belief.smooth_on)
        landmarks = np.append(landmarks, own.axis.value(own.fine_edges()))
    integral = Integral(
        lambda z: belief.log_pdf_on(axis, z) + axis.log_slope(z), axis, belief.support, landmarks
    )
    return FittedDensity(axis, belief.log_pdf_on, integral.edges)
