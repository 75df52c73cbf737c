"""The distribution of the difference or the lift between two independent arms."""

import math
from abc import abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.variable import RandomVariable, density_figure
from bayeslab.inference.numerics.arrays import Floats, elementwise, floats
from bayeslab.inference.numerics.axes import LARGEST_LOG
from bayeslab.inference.numerics.panels import Panels
from bayeslab.inference.numerics.validation import tail_of

_SCORES = np.linspace(-4.5, 4.5, 31)
_SCORE_CHANCES = special.ndtr(_SCORES)
_PAIR_WEIGHTS = special.softmax(-np.add.outer(_SCORES**2, _SCORES**2) / 2).ravel()
_CURVE_CHANCES = special.ndtr(np.linspace(-3.09, 3.09, 81))
_MOST_STEPS = 100
_MOST_HALVINGS = 10


class Contrast(RandomVariable):
    """How an arm differs from the control. Chances are right to about 1e-11, absolutely.

    Subclasses work on a "gap" that rises with the contrast: itself, or the log of a ratio.
    """

    _relative = False
    _name = ""

    def __init__(self, control: Distribution, arm: Distribution, mean: float | None) -> None:
        self._mean, self._beliefs = mean, (control, arm)
        self._control, self._arm = _Side(control), _Side(arm)

    def __repr__(self) -> str:
        name = self._name or ("lift" if self._relative else "difference")
        return f"{name}({self._beliefs[0]!r}, {self._beliefs[1]!r})"

    @property
    def mean(self) -> float | None:
        """`None` where there is none, as for a lift over a control that may be next to 0."""
        return self._mean

    @property
    def median(self) -> float:
        return self.quantile(0.5)

    @property
    def atoms(self) -> tuple[Floats, Floats]:
        """The single values that have a chance of their own, rising, and those chances."""
        return np.zeros(0), np.zeros(0)

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        tail = tail_of(level)
        low, high = self.quantile([tail, 1 - tail]).tolist()
        return low, high

    def prob_above(self, x: float) -> float:
        return float(self._tails(floats([x]))[1][0])

    def prob_below(self, x: float) -> float:
        return self.cdf(x)

    @elementwise
    def quantile(self, ps: ArrayLike) -> Floats:
        chances = floats(ps)
        if not ((chances > 0) & (chances < 1)).all():
            raise InputError(f"A quantile needs a chance between 0 and 1, not {chances}.")
        return self._contrast(self._solve(chances.ravel())).reshape(chances.shape)

    def curve(self) -> tuple[Floats, Floats]:
        """Points over roughly the central 99.8%, closest where the chance is, with the density."""
        gaps = self._rough(_CURVE_CHANCES)
        # Rough quantiles come in clumps. Evenly spaced points draw better, and compress better.
        gaps[2:-2] = np.convolve(gaps, np.full(5, 0.2), "valid")
        gaps = gaps[np.unique(self._contrast(gaps), return_index=True)[1]]
        below, _, density = self._evaluate(gaps)
        # A straight line across the valley between two humps would show chance that is not there.
        for _ in range(_MOST_HALVINGS):
            heights = density * self._gap_per_unit(gaps)
            with np.errstate(over="ignore"):
                areas = np.diff(self._contrast(gaps)) * (heights[1:] + heights[:-1]) / 2
            before = np.flatnonzero(areas > 1.04 * np.diff(below) + 5e-4)
            if not before.size:
                break
            middles = (gaps[before] + gaps[before + 1]) / 2
            added = middles, *self._evaluate(middles)[::2]
            gaps, below, density = np.insert([gaps, below, density], before + 1, added, axis=1)
        x, first = np.unique(self._contrast(gaps), return_index=True)
        return x, (density * self._gap_per_unit(gaps))[first]

    def cdf_and_pdf(self, x: Floats) -> tuple[Floats, Floats]:
        if not x.size:
            return x, x
        gaps = self._gap(x)
        below, _, density = self._evaluate(gaps)
        return below, density * self._gap_per_unit(gaps)

    def _cdf(self, x: Floats) -> Floats:
        return self._tails(x.ravel())[0].reshape(x.shape) if x.size else x

    def _tails(self, x: Floats) -> tuple[Floats, Floats]:
        return self._evaluate(self._gap(x))[:2]

    def _draw(self, random: np.random.Generator, size: int) -> Floats:
        control, arm = (belief._draw(random, size) for belief in self._beliefs)
        with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
            return self._of(control, arm)

    def _of(self, control: Floats, arm: Floats) -> Floats:
        """The contrast between values of the two arms."""
        return arm / control - 1 if self._relative else arm - control

    def _figure(self) -> dict[str, Any]:
        x, density = self.curve()
        return density_figure(x, density, density.max())

    @abstractmethod
    def _evaluate(self, gaps: Floats) -> tuple[Floats, Floats, Floats]:
        """The chance below each gap, the chance above it, and the density there."""

    def _between(self, control: Floats, arm: Floats) -> Floats:
        """The gap between places on the two arms' axes."""
        return self._arm.axis.value(arm) - self._control.axis.value(control)

    def _bounds(self) -> Floats:
        return self._between(self._control.edges[[-1, 0]], self._arm.edges[[0, -1]])

    def _gap(self, x: Floats) -> Floats:
        return np.clip(x, -1e100, 1e100)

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
            pinned = high - low < 1e-11 * np.minimum(np.abs(places) + 1e-6, 1)
            solved |= (np.abs(miss) < 1e-12) | pinned | close & (np.abs(step) < 1e-14)
            places = np.where(solved, places, np.where(inside, places + step, (low + high) / 2))
            # The error left after a Newton step is about the square of the one before it.
            solved |= inside & close & (np.abs(step) < 3e-5)
            if solved.all():
                break
        return floats(unit * np.sinh(places))


class _Side:
    """One arm's density, with its normalising constant and a few of its quantiles."""

    def __init__(self, belief: Distribution) -> None:
        self.belief, self.smooth = belief, belief.smooth_density()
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


class AnyContrast(Contrast):
    """Any two beliefs: the arm's tail chance, averaged over the control."""

    def __init__(
        self, control: Distribution, arm: Distribution, mean: float | None, *, relative: bool
    ) -> None:
        super().__init__(control, arm, mean)
        self._relative = relative
        self._arm_edges = self._arm.axis.value(self._arm.smooth.fine_edges())
        self._arm_median = self._arm.axis.value(self._arm.grid[_SCORES.size // 2])
        # Dividing by a negative control turns the inequality round, so zero is an edge.
        self._own_edges = np.append(self._control.smooth.fine_edges(), 0.0)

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
        edges = np.concatenate([own, mapped], axis=1)
        panels = Panels(np.sort(edges.clip(self._control.edges[0], self._control.edges[-1])))
        control, level = np.exp(self._control.log_density(panels.nodes)), axis.value(panels.nodes)
        arm = factor * level + shift
        stretch = level if self._relative else np.ones(1)
        # Tail chances are dear, so they are found only where they count.
        counts = (panels.weights > 0) & (arm > self._arm_edges[0]) & (arm < self._arm_edges[-1])
        high, belief = arm > self._arm_median, self._arm.belief
        tail, height = np.zeros((2, *arm.shape))
        for side, chance in ((counts & high, belief.sf), (counts & ~high, belief.cdf)):
            tail[side] = chance(arm[side])
        z = self._arm.axis.place(arm[counts])
        log_height = self._arm.log_density(z) - self._arm.axis.log_slope(z)
        height[counts] = np.exp(np.minimum(log_height, LARGEST_LOG / 2))
        tail_is_above = high == (stretch >= 0)
        below, above = panels.total(
            control * np.where(tail_is_above, [1 - tail, tail], [tail, 1 - tail])
        ).clip(0, 1)
        return below, above, panels.total(control * height * np.abs(stretch))
