"""The chance of an outcome, averaged over a belief of any shape."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import numpy as np

from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.outcomes import Amount, CountOutcome, Outcome
from bayeslab.inference.distributions.smooth import BEND, SmoothDensity
from bayeslab.inference.numerics.adaptive import Integral
from bayeslab.inference.numerics.arrays import Floats, distinct, floats
from bayeslab.inference.numerics.axes import LOG_ODDS
from bayeslab.inference.numerics.memory import remembered
from bayeslab.inference.numerics.panels import Panels, rounded_together

Given = Callable[[Floats, Floats], Floats]
"""A chance or a density, from a column of outcomes and rows of values."""
_Nodes = tuple[slice, SmoothDensity, Panels, Floats]
"""For some outcomes and one smooth part: its density, panels, and the chance at each node."""

_MOST_CELLS, _FEW = 100_000, 3
_SMALLEST_ROUGH = 1e-8
_DEAR_COUNTS = 1e6
"""From here the incomplete beta function is slow."""


class Average:
    """Atoms are summed. Each smooth part is integrated on panels that also fit the outcome.

    The rough answers, for many outcomes at once, leave out about 1e-16 of the belief. The exact
    ones keep their digits however small they are.
    """

    def __init__(self, belief: Distribution, outcome: Outcome) -> None:
        self._belief, self._outcome = belief, outcome

    def rough_chance(self, x: Floats) -> Floats:
        return self._rough(self._chance, x)

    def chance(self, x: Floats) -> Floats:
        return self._exact(self._outcome.log_chance, self._chance, x)

    def rough_tail(self, x: Floats, *, upper: bool) -> Floats:
        """Right to about 1e-9, absolutely."""
        given = self._tail(upper=upper)
        if not isinstance(outcome := self._outcome, CountOutcome):
            return self._rough(given, x)
        # A count's tail is dear, so it is found at one value and carried on by its slope.
        total = self._over_atoms(given, x)
        for rows, smooth, panels, masses in self._panels(x):
            k, z = x[rows, None], panels.nodes
            logs, factor = outcome.log_rise(k, smooth.axis.value(z))
            risen = factor * panels.up_to(np.exp(logs + smooth.axis.log_slope(z)))
            tails = given(k, smooth.axis.value(smooth.edges[:1])) + (risen if upper else -risen)
            total[rows] += (masses * tails).sum(axis=-1)
        return np.clip(total, 0, 1)

    def tail(self, x: Floats, *, upper: bool) -> Floats:
        if isinstance(self._outcome, CountOutcome) and x.max(initial=0) > _DEAR_COUNTS:
            rough = self.rough_tail(x, upper=upper)
            if rough.min() > 0.01:
                return rough
        given = self._tail(upper=upper)
        return np.minimum(self._exact(lambda x, value: np.log(given(x, value)), given, x), 1.0)

    def _chance(self, x: Floats, value: Floats) -> Floats:
        return np.exp(self._outcome.log_chance(x, value))

    def _tail(self, *, upper: bool) -> Given:
        return lambda x, value: self._outcome.tail(x, value, upper=upper)

    def _rough(self, given: Given, x: Floats) -> Floats:
        total = self._over_atoms(given, x)
        for rows, smooth, panels, masses in self._panels(x):
            with np.errstate(over="ignore"):
                chances = given(x[rows, None], smooth.axis.value(panels.nodes))
            total[rows] += (masses * chances).sum(axis=-1)
        return total

    def _exact(self, log_given: Given, given: Given, x: Floats) -> Floats:
        total = self._rough(given, x)
        if self._parts:
            for row in np.flatnonzero(total < _SMALLEST_ROUGH * self._usual(given, x)):
                at = x[row : row + 1]
                total[row] = self._over_atoms(given, at)[0] + sum(
                    weight * self._far_out(part, log_given, at)
                    for weight, part in self._belief.smooth_parts
                )
        return total

    def _usual(self, given: Given, x: Floats) -> Floats:
        """The size of the largest answer that a value could give: 1 for a tail chance."""
        return 1 / self._outcome.spread(x, self._middle) if given == self._chance else np.ones(1)

    @cached_property
    def _middle(self) -> float:
        return self._belief.median if isinstance(self._outcome, Amount) else 0.0

    def _far_out(self, part: Distribution, log_given: Given, x: Floats) -> float:
        """With panels of its own, as the integrand lies far from both belief and outcome."""
        axis = part.smooth_on
        integral = Integral(
            lambda z: part.log_pdf_on(axis, z) + axis.log_slope(z) + log_given(x, axis.value(z)),
            axis,
            part.support,
            np.append(part.landmarks, self._outcome.landmarks(x[:, None])),
        )
        return math.exp(integral.log_area)

    def _over_atoms(self, given: Given, x: Floats) -> Floats:
        values, chances = self._belief.atoms
        total = np.zeros(x.size)
        if values.size:
            for rows in _batches(x.size, values.size):
                with np.errstate(over="ignore"):
                    total[rows] = given(x[rows, None], values) @ chances
        return total

    @cached_property
    def _parts(self) -> list[tuple[float, SmoothDensity, Floats]]:
        parts = []
        for weight, part in self._belief.smooth_parts:
            smooth = part.smooth_density(part.smooth_on)
            edges = smooth.edges
            if smooth.axis is LOG_ODDS:  # where the value itself bends
                edges = np.union1d(edges, BEND[(edges[0] < BEND) & (edges[-1] > BEND)])
            parts.append((weight, smooth, edges))
        return parts

    def _panels(self, x: Floats) -> Iterable[_Nodes]:
        # A search asks for the chance and then the density at the same few outcomes.
        return self._for_a_few(tuple(x.tolist())) if x.size <= _FEW else self._for_any(x)

    @remembered
    def _for_a_few(self, x: tuple[float, ...]) -> list[_Nodes]:
        return list(self._for_any(floats(x)))

    def _for_any(self, x: Floats) -> Iterator[_Nodes]:
        if not (self._parts and x.size):
            return
        landmarks = self._outcome.landmarks(x[:, None])
        for weight, smooth, own in self._parts:
            places = np.clip(smooth.axis.place(landmarks), own[0], own[-1])
            # Outcomes that are close share their nodes, and so the belief's density at them.
            shared = places.ravel() if x.size <= _FEW else rounded_together(np.sort(places))
            if (
                shared := distinct(np.append(own, shared).clip(own[0], own[-1]))
            ).size < 2 * own.size + 60:
                panels = Panels(shared)
                masses = weight * smooth.density(panels) * panels.weights
                for rows in _batches(x.size, panels.nodes.size):
                    yield rows, smooth, panels, masses
                continue
            for rows in _batches(x.size, 12 * (own.size + places.shape[1])):
                both = [np.broadcast_to(own, (len(places[rows]), own.size)), places[rows]]
                panels = Panels(np.sort(np.concatenate(both, axis=1)))
                yield rows, smooth, panels, weight * smooth.density(panels) * panels.weights


def _batches(rows: int, width: int) -> list[slice]:
    step = max(_MOST_CELLS // width, 1)
    return [slice(start, start + step) for start in range(0, rows, step)]
