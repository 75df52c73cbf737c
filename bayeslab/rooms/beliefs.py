"""A whole class's beliefs about a rate, updated together.

A student states a guess and its worth, which is a Beta, or draws a row of heights. Every drawing is
a mixture of the same few triangles, so only those are updated, however large the class is.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy import special

from bayeslab.core.recipes import Recipe, single
from bayeslab.inference.distributions.beta import weighted_trials
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.piecewise import Triangle
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.observations import Trials
from bayeslab.rooms.activity import Answers

HEIGHTS = 21
NO_DATA = Trials(0, 0)
_KNOTS = np.linspace(0, 1, HEIGHTS)
_FEET = np.pad(_KNOTS, 1, mode="edge")
_TRIANGLES = [Triangle(*_FEET[i : i + 3]) for i in range(HEIGHTS)]
_AREAS = (_FEET[2:] - _FEET[:-2]) / 2
_POOLED_AT = np.linspace(0, 1, 101)


@lru_cache(maxsize=256)
def _triangles_after(seen: Trials) -> tuple[list[Distribution], Floats, Floats]:
    """Their posteriors, the means of those, and the log of what each one's height is worth."""
    after = [seen.posterior(each) if seen.trials else each for each in _TRIANGLES]
    evidence = [seen.log_evidence(each) if seen.trials else 0 for each in _TRIANGLES]
    return after, floats([each.mean for each in after]), np.log(_AREAS) + evidence


@lru_cache(maxsize=64)
def _triangle_densities(seen: Trials, x: tuple[float, ...]) -> Floats:
    return floats([each.pdf(x) for each in _triangles_after(seen)[0]])


@dataclass(frozen=True)
class Beliefs:
    """One for each answer, in their order, after the data."""

    answers: Answers
    seen: Trials = NO_DATA

    @cached_property
    def _drawn(self) -> np.ndarray:
        return np.array([len(answer) == HEIGHTS for answer in self.answers])

    @cached_property
    def _shapes(self) -> tuple[Floats, Floats]:
        """The α and β of those that were not drawn."""
        stated = [answer for answer in self.answers if len(answer) != HEIGHTS]
        guess, worth = np.reshape(stated, (-1, 2)).T
        seen = self.seen
        up, down = weighted_trials(seen.successes, seen.trials, 1 / seen.variation)
        return guess * worth + up, (1 - guess) * worth + down

    @cached_property
    def _weights(self) -> Floats:
        """Of each triangle in each drawing."""
        heights = np.reshape([a for a in self.answers if len(a) == HEIGHTS], (-1, HEIGHTS))
        with np.errstate(divide="ignore"):
            return floats(special.softmax(np.log(heights) + _triangles_after(self.seen)[2], axis=1))

    @cached_property
    def means(self) -> Floats:
        means, (alpha, beta) = np.empty(len(self.answers)), self._shapes
        means[~self._drawn] = alpha / (alpha + beta)
        if self._drawn.any():
            means[self._drawn] = self._weights @ _triangles_after(self.seen)[1]
        return means

    def densities(self, x: Floats) -> Floats:
        """A row for each belief. A Beta can be infinite at 0 and 1, so `x` must lie between."""
        rows = np.empty((len(self.answers), len(x)))
        alpha, beta = (shape[:, None] for shape in self._shapes)
        logs = (alpha - 1) * np.log(x) + (beta - 1) * np.log1p(-x) - special.betaln(alpha, beta)
        rows[~self._drawn] = np.exp(logs)
        if self._drawn.any():
            rows[self._drawn] = self._weights @ _triangle_densities(self.seen, tuple(x))
        return rows

    def averaged(self) -> Recipe:
        """The priors with equal weights, as one drawing that a link can hold."""
        edges = np.pad((_POOLED_AT[1:] + _POOLED_AT[:-1]) / 2, 1, constant_values=(0, 1))
        priors = Beliefs(self.answers)
        alpha, beta = (shape[:, None] for shape in priors._shapes)
        # Each cell from its nearer tail, so that no small chance is lost to rounding.
        below, above = special.betainc(alpha, beta, edges), special.betainc(beta, alpha, 1 - edges)
        chances = np.where(below[:, 1:] < 0.5, np.diff(below), -np.diff(above))
        heights = chances.sum(axis=0) / np.diff(edges)
        if self._drawn.any():
            heights += np.interp(_POOLED_AT, _KNOTS, priors._weights.sum(axis=0) / _AREAS)
        return single("drawn", 0, 1, *(float(f"{h:.3g}") for h in 100 * heights / heights.max()))
