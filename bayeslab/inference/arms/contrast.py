"""The distribution of the difference or the lift between two independent arms."""

import math
from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.smooth import BEND
from bayeslab.inference.numerics.arrays import Floats, elementwise, floats
from bayeslab.inference.numerics.axes import LARGEST_LOG, LOG, LOG_ODDS
from bayeslab.inference.numerics.panels import Panels

_SCORES = np.linspace(-4.5, 4.5, 31)
_SCORE_CHANCES = special.ndtr(_SCORES)
_PAIR_WEIGHTS = special.softmax(-np.add.outer(_SCORES**2, _SCORES**2) / 2).ravel()
_CURVE_CHANCES = special.ndtr(np.linspace(-3.09, 3.09, 81))
_MOST_STEPS = 100


class Contrast(ABC):
    """How an arm differs from the control. Chances are right to about 1e-11, absolutely.

    Subclasses work on a "gap" that rises with the contrast: itself, or the log of a ratio.
    """

    def __init__(self, control: Distribution, arm: Distribution, mean: float | None) -> None:
        self.mean = mean
        self._control, self._arm = _Side(control), _Side(arm)

    def prob_above(self, x: float) -> float:
        return float(self._evaluate(self._gap(x))[1][0])

    def prob_below(self, x: float) -> float:
        return float(self._evaluate(self._gap(x))[0][0])

    @elementwise
    def quantile(self, ps: ArrayLike) -> Floats:
        chances = floats(ps)
        if not ((chances > 0) & (chances < 1)).all():
            raise InputError(f"A quantile needs a chance between 0 and 1, not {chances}.")
        return self._contrast(self._solve(chances.ravel())).reshape(chances.shape)

    def curve(self) -> tuple[Floats, Floats]:
        """Points over roughly the central 99.8%, closest where the chance is, with the density."""
        x, first = np.unique(self._contrast(self._rough(_CURVE_CHANCES)), return_index=True)
        gaps = self._rough(_CURVE_CHANCES[first])
        return x, self._evaluate(gaps)[2] * self._gap_per_unit(gaps)

    @abstractmethod
    def _evaluate(self, gaps: Floats) -> tuple[Floats, Floats, Floats]:
        """The chance below each gap, the chance above it, and the density there."""

    def _between(self, control: Floats, arm: Floats) -> Floats:
        """The gap between places on the two arms' axes."""
        return self._arm.axis.value(arm) - self._control.axis.value(control)

    def _bounds(self) -> Floats:
        return self._between(self._control.edges[[-1, 0]], self._arm.edges[[0, -1]])

    def _gap(self, x: float) -> Floats:
        return np.clip([x], -1e100, 1e100)

    def _contrast(self, gaps: Floats) -> Floats:
        return gaps

    def _gap_per_unit(self, gaps: Floats) -> Floats:
        return np.ones_like(gaps)

    def _rough(self, chances: Floats) -> Floats:
        """Quantiles of the gap between every pair from a small grid on each arm."""
        gaps = self._between(self._control.grid[:, None], self._arm.grid).ravel()
        order = gaps.argsort()
        weights = _PAIR_WEIGHTS[order]
        return np.interp(chances, weights.cumsum() - weights / 2, gaps[order])

    def _solve(self, chances: Floats) -> Floats:
        """Newton's method on the normal score, inside a bracket.

        It steps in asinh(gap / unit): straight for a normal, and logarithmic for heavy tails and
        for the spike at zero that shapes under 1 give.
        """
        rough = self._rough(np.append(chances, [0.35, 0.45, 0.55, 0.65]))
        bounds = self._bounds()
        unit = max(10 * np.diff(rough[-4:]).min(), 1e-24 * np.ptp(rough[-4:]), 1e-100)
        places = np.arcsinh(rough[:-4] / unit)
        low, high = (np.full_like(places, end) for end in np.arcsinh(bounds / unit))
        scores = special.ndtri(chances)
        solved = np.zeros(chances.shape, dtype=bool)
        for _ in range(_MOST_STEPS):
            below, above, density = self._evaluate(unit * np.sinh(places))
            score = special.ndtri(np.maximum(np.minimum(below, above), 1e-300))
            score = np.where(below < above, score, -score)
            miss = scores - score
            low, high = np.where(miss > 0, places, low), np.where(miss > 0, high, places)
            slope = np.maximum(density * unit * np.cosh(places), 1e-300)
            step = miss * np.exp(-score * score / 2) / (math.sqrt(2 * math.pi) * slope)
            inside = (places + step > low) & (places + step < high)
            close = np.abs(miss) < 3e-6
            solved |= (np.abs(miss) < 1e-12) | (high - low < 1e-11) | close & (np.abs(step) < 1e-14)
            places = np.where(solved, places, np.where(inside, places + step, (low + high) / 2))
            # The error left after a Newton step is about the square of the one before it.
            solved |= inside & close & (np.abs(step) < 3e-5)
            if solved.all():
                break
        return floats(unit * np.sinh(places))


class _Side:
    """One arm's density, with its normalising constant and a few of its quantiles."""

    def __init__(self, belief: Distribution) -> None:
        self.smooth = belief.smooth_density()
        self.axis, self.edges = self.smooth.axis, self.smooth.edges
        panels = Panels(self.edges)
        masses = np.exp(self.smooth.log_height(panels.nodes)) * panels.weights
        running = masses.cumsum()
        self._log_area = math.log(running[-1])
        self.grid: Floats = np.interp(
            _SCORE_CHANCES * running[-1], running - masses / 2, panels.nodes
        )

    def log_density(self, z: Floats) -> Floats:
        return self.smooth.log_height(z) - self._log_area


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

    def prob_above(self, x: float) -> float:
        return float(x < 0) if self._out_of_range(x) else super().prob_above(x)

    def prob_below(self, x: float) -> float:
        return float(x > 0) if self._out_of_range(x) else super().prob_below(x)

    def _out_of_range(self, x: float) -> bool:
        return abs(x) >= self._control.axis.high


class RateLift(_RateContrast):
    """The gap is the log of the ratio."""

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

    def _gap(self, x: float) -> Floats:
        return np.array([min(math.log1p(x), 1e100) if x > -1 else -1e100])

    def _contrast(self, gaps: Floats) -> Floats:
        return np.expm1(np.minimum(gaps, LARGEST_LOG))

    def _gap_per_unit(self, gaps: Floats) -> Floats:
        return np.exp(np.minimum(-gaps, LARGEST_LOG / 2))


class AnyContrast(Contrast):
    """Any two beliefs: the arm's tail chance, averaged over the control."""

    def __init__(
        self, control: Distribution, arm: Distribution, mean: float | None, *, relative: bool
    ) -> None:
        super().__init__(control, arm, mean)
        self._relative, self._belief = relative, arm
        self._arm_edges = self._arm.smooth.fine_edges()
        self._arm_median = self._arm.axis.value(self._arm.grid[_SCORES.size // 2])
        # Dividing by a negative control turns the inequality round, so zero is an edge.
        places = self._control.axis.place(np.append(self._control.smooth.fine_edges(), 0.0))
        self._own_edges = np.union1d(self._control.edges, self._within_control(places))

    def _within_control(self, z: Floats) -> Floats:
        return np.clip(z, self._control.edges[0], self._control.edges[-1])

    def _between(self, control: Floats, arm: Floats) -> Floats:
        gaps = super()._between(control, arm)
        if not self._relative:
            return gaps
        level = self._control.axis.value(control)
        return gaps / np.where(np.abs(level) < 1e-100, 1e-100, level)

    def _bounds(self) -> Floats:
        return np.array([-1e100, 1e100]) if self._relative else super()._bounds()

    def _evaluate(self, gaps: Floats) -> tuple[Floats, Floats, Floats]:
        column, axis = gaps[:, None], self._control.axis
        factor, shift = (1 + column, 0 * column) if self._relative else (1 + 0 * column, column)
        mapped = axis.place((self._arm_edges - shift) / np.where(factor == 0, 1, factor))
        own = np.broadcast_to(self._own_edges, (gaps.size, self._own_edges.size))
        panels = Panels(np.sort(np.concatenate([own, self._within_control(mapped)], axis=1)))
        control, level = np.exp(self._control.log_density(panels.nodes)), axis.value(panels.nodes)
        arm = factor * level + shift
        stretch = level if self._relative else np.ones(1)
        high, tail = arm > self._arm_median, np.empty_like(arm)
        tail[high], tail[~high] = self._belief.sf(arm[high]), self._belief.cdf(arm[~high])
        tail_is_above = high == (stretch >= 0)
        below, above = panels.total(
            control * np.where(tail_is_above, [1 - tail, tail], [tail, 1 - tail])
        ).clip(0, 1)
        density = control * np.minimum(self._belief.pdf(arm), 1e100) * np.abs(stretch)
        return below, above, panels.total(density)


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
