"""What a pooled model can answer, written once for rates and for means."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.memory import remembered
from bayeslab.inference.numerics.validation import chance, tail_of
from bayeslab.inference.pooling import nodes
from bayeslab.inference.pooling.mixtures import GroupPosterior, Mixtures
from bayeslab.inference.pooling.ranking import Ranking, above_the_rest, ranking


class Pooled(ABC):
    """The joint posterior of some groups. Each array has an entry for each, in the order given."""

    raw: Floats
    """Each group's own figure."""
    precisions: Floats
    """How much each figure weighs, in any unit."""
    means: Floats
    """Each group's posterior mean."""
    # The nodes for the spread between groups, and their posterior chances.
    _places: Floats
    _weights: Floats

    @property
    @abstractmethod
    def centre(self) -> Distribution:
        """The mean of the population that the groups come from."""

    @property
    @abstractmethod
    def new_group(self) -> Distribution:
        """The true value of a group not yet seen. Quote its median: a far tail can set its mean."""

    @abstractmethod
    def _worths(self, places: Floats) -> Floats:
        """What the population weighs against a group, in the unit of `precisions`."""

    @abstractmethod
    def _each(self) -> Mixtures:
        """Every group's posterior."""

    @abstractmethod
    def _given(self, places: Floats, weights: Floats, count: int) -> Mixtures:
        """At these spreads, with `count` nodes for each other unknown that the groups share."""

    @cached_property
    def _mixtures(self) -> Mixtures:
        return self._each()

    @cached_property
    def posteriors(self) -> list[Distribution]:
        return [GroupPosterior(self._mixtures, row) for row in range(len(self.raw))]

    @cached_property
    def average(self) -> float:
        """Of these groups, each counting once. With few rare rates, `centre` can be above all."""
        return float(self.means.mean())

    @remembered
    def intervals(self, level: float = 0.95) -> tuple[Floats, Floats]:
        """The low and the high ends, with equal tails."""
        # Groups with the same figure and the same size have the same range.
        pairs = self.raw + 1j * self.precisions
        _, firsts, which = np.unique(pairs, return_index=True, return_inverse=True)
        tail, each = tail_of(level), self._mixtures.rows(firsts)
        return each.quantiles(tail, upper=False)[which], each.quantiles(tail, upper=True)[which]

    @cached_property
    def above_average(self) -> Floats:
        """Each group's chance of being above the mean of the true values, which is unsure too."""
        return above_the_rest(self._independent(7 if len(self.raw) <= 12 else 3))

    @remembered
    def ranking(self, *, lowest_first: bool = False) -> Ranking:
        return ranking(self._independent(3), lowest_first=lowest_first)

    def _independent(self, count: int) -> Mixtures:
        """Parts within which the groups are independent. Many groups leave less to sum over."""
        spreads, others = (7, count) if len(self.raw) <= 100 else (4, 1)
        return self._given(*nodes.gauss_rule(self._places, self._weights, spreads), others)

    @cached_property
    def pooling(self) -> float:
        """The share of the way to the average that a group of the median size is pulled."""
        return float(self._pooling_at(self._places) @ self._weights)

    def pooling_interval(self, level: float = 0.95) -> tuple[float, float]:
        tails = floats([1 - tail_of(level), tail_of(level)])
        low, high = self._pooling_at(nodes.quantiles(self._places, self._weights, tails))
        return float(low), float(high)

    def pulled(self, pooling: float) -> tuple[Floats, float]:
        """The estimates, and the mean that they are pulled to, if `pooling` were fixed at this."""
        pull = chance("pooling", pooling) * self._usual_precision
        own = (1 - pooling) * self.precisions
        weights = self.precisions / np.maximum(own + pull, 1e-300)
        centre = float(weights @ self.raw / weights.sum())
        return centre + weights * (1 - pooling) * (self.raw - centre), centre

    @cached_property
    def _usual_precision(self) -> float:
        return float(np.median(self.precisions[self.precisions > 0]))

    def _pooling_at(self, places: Floats) -> Floats:
        return 1 / (1 + self._usual_precision / self._worths(np.maximum(places, 1e-9)))
