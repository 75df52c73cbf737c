"""The quick and exact way to contrast two rates, even where a density is infinite."""

import math
from abc import abstractmethod

import numpy as np

from bayeslab.inference.arms.contrast import Contrast
from bayeslab.inference.distributions.smooth import BEND
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.inference.numerics.axes import LARGEST_LOG, LOG, LOG_ODDS
from bayeslab.inference.numerics.panels import Panels


class _RateContrast(Contrast):
    """Two arms on the log or log-odds axis, integrated along the line of a constant gap.

    That line ends where one arm reaches an end of its range, and a density may be infinite there.
    So the integral runs over w, the log odds of the place along the line, which moves both ends
    to infinity. The higher arm is then at z = logaddexp(w + shift, floor), and the lower arm at
    the mirror image of such a map.
    """

    @abstractmethod
    def _maps(self, size: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """The shift and floor of the lower arm, then of the higher, for a gap of this size."""

    @abstractmethod
    def _log_slope(self, z: Floats) -> Floats:
        """The log of d gap / dz for the higher arm."""

    def _evaluate(self, gaps: Floats) -> tuple[Floats, Floats, Floats]:
        rising = gaps[:, None] >= 0
        with np.errstate(divide="ignore"):  # A floor of log 0 means that there is none.
            low_shift, low_floor, high_shift, high_floor = self._maps(np.abs(gaps)[:, None])
        control_edges, arm_edges = _same_length(self._control.edges, self._arm.edges)
        panels = _panels_along(
            -_unmap(-np.where(rising, control_edges, arm_edges), low_shift, low_floor),
            _unmap(np.where(rising, arm_edges, control_edges), high_shift, high_floor),
            bends=(low_shift - low_floor, high_floor - high_shift),
        )
        low_line, high_line = low_shift - panels.nodes, high_shift + panels.nodes
        low, high = -_bend(low_line, low_floor), _bend(high_line, high_floor)
        control = self._control.log_density(np.where(rising, low, high))
        arm = self._arm.log_density(np.where(rising, high, low))
        log_low = np.where(rising, control, arm) + (low_line + low)
        log_high = np.where(rising, arm, control)
        higher = panels.onward(np.exp(log_high + (high_line - high)))
        beyond = np.clip(panels.total(np.exp(log_low) * higher), 0, 1)
        log_density = np.minimum(log_low + log_high - self._log_slope(high), LARGEST_LOG / 2)
        below, above = np.where(rising[:, 0], [1 - beyond, beyond], [beyond, 1 - beyond])
        return below, above, panels.total(np.exp(log_density))


class RateDifference(_RateContrast):
    def _maps(self, size: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        if self._control.axis is LOG:
            zero = np.zeros_like(size)
            return zero, zero - np.inf, zero, np.log(size)
        size = np.minimum(size, np.nextafter(1, 0))
        shift = -np.log1p(-size)
        floor = np.log(size) + shift
        return shift, floor, shift, floor

    def _log_slope(self, z: Floats) -> Floats:
        return self._arm.axis.log_slope(z)

    def _tails(self, x: Floats) -> tuple[Floats, Floats]:
        below, above = np.where(
            np.abs(x) >= self._control.axis.high, [x > 0, x < 0], super()._tails(x)
        )
        return below, above


class RateLift(_RateContrast):
    """The gap is the log of the ratio."""

    _relative = True

    @property
    def _bounded(self) -> bool:
        return self._control.axis is LOG_ODDS

    def _maps(self, size: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        zero = np.zeros_like(size)
        floor = size + np.log(-np.expm1(-size)) if self._bounded else zero - np.inf
        return size, floor, zero, zero - np.inf

    def _log_slope(self, z: Floats) -> Floats:
        return -_softplus(z) if self._bounded else np.zeros_like(z)

    def _between(self, control: Floats, arm: Floats) -> Floats:
        return _softplus(-control) - _softplus(-arm) if self._bounded else arm - control

    def _gap(self, x: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return super()._gap(np.log1p(np.maximum(x, -1)))

    def _contrast(self, gaps: Floats) -> Floats:
        return np.expm1(np.minimum(gaps, LARGEST_LOG))

    def _gap_per_unit(self, gaps: Floats) -> Floats:
        return np.exp(np.minimum(-gaps, LARGEST_LOG / 2))


def _softplus(z: Floats) -> Floats:
    return _bend(z, 0.0)


def _bend(line: Floats, floor: Floats | float) -> Floats:
    """logaddexp, which numpy does not vectorise."""
    return np.maximum(line, floor) + np.log1p(np.exp(-np.abs(line - floor)))


def _unmap(z: Floats, shift: Floats, floor: Floats) -> Floats:
    """The w that maps to z. A z under the floor gets the w beyond which nothing is left."""
    z = np.maximum(z, floor)
    return z - shift + np.log(np.maximum(-np.expm1(floor - z), math.exp(-BEND[-1])))


def _same_length(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    places = np.arange(max(first.size, second.size))
    return first.take(places, mode="clip"), second.take(places, mode="clip")


def _panels_along(low: Floats, high: Floats, bends: tuple[Floats, Floats]) -> Panels:
    """Panels from where the lower arm starts to where the higher arm ends, a row for each gap."""
    start = low[:, :1]
    stop = np.maximum(high[:, -1:], start)
    edges = np.concatenate([low, high, bends[0] + BEND, bends[1] + BEND], axis=1)
    inside = (edges > start) & (edges < stop)
    kept = np.sort(np.where(inside, edges, stop))[:, : inside.sum(axis=1).max() + 1]
    return Panels(np.concatenate([start, kept], axis=1))
