"""The defects that further items will show, for any belief and many sample sizes at once.

A sample holds at most k defects exactly when the true rate is below the rate at which defect
k + 1 would appear, and that rate has a Beta or Gamma distribution of its own. So a predictive
tail is one integral over the rate, whatever the count.

`Counts` gives the same tails one at a time, with relative accuracy however small they are. These
are right only absolutely, which is enough for a search that needs thousands of them.
"""

import math
from functools import cached_property

import numpy as np
from scipy import special

from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.distributions.learning import in_range
from bayeslab.inference.distributions.mixture import without_atoms
from bayeslab.inference.distributions.smooth import BetaDensity, GammaDensity, SmoothDensity
from bayeslab.inference.distributions.widening import widened
from bayeslab.inference.kinds import Kind
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.axes import LOG, LOG_ODDS
from bayeslab.inference.numerics.panels import Panels
from bayeslab.inference.numerics.tails import binomial_tail, gamma_tail

_MOST_ATOMS = 200


class Rate:
    """A belief about a defect rate, made ready for integrals. Counts come as flat arrays."""

    def __init__(self, belief: Distribution, kind: Kind | None = None, limit: float = 0.0) -> None:
        """With no `kind`, a belief that lies from 0 to 1 is about a share of items."""
        # 1 where an item is defective once at most, and 0 where a unit can hold any number.
        self.bounded = int(kind == "rate" if kind else belief.axis is LOG_ODDS)
        self.axis = LOG_ODDS if self.bounded else LOG
        self.belief, self._limit = in_range(belief, self.axis), limit

    @cached_property
    def _smooth(self) -> tuple[float, SmoothDensity] | None:
        rest = without_atoms(self.belief)
        return rest and (rest[0], rest[1].smooth_density(self.axis))

    @cached_property
    def atoms(self) -> tuple[Floats, Floats]:
        """In a long list, neighbours on one side of the limit are merged at their mean."""
        values, chances = self.belief.atoms
        if values.size <= _MOST_ATOMS:
            return values, chances
        # The middle of a list is merged most, so the few values next to the limit stay apart.
        middle = values.searchsorted(self._limit, side="right")
        passed = chances.cumsum().searchsorted(special.ndtr(np.linspace(-5, 5, _MOST_ATOMS - 40)))
        starts = np.union1d(np.append(passed, 0), middle + np.arange(-16, 17))
        starts = starts[(starts >= 0) & (starts < values.size)]
        merged = np.add.reduceat(chances, starts)
        means = np.add.reduceat(chances * values, starts) / merged
        return np.clip(means, values[starts], np.append(values[starts[1:] - 1], values[-1])), merged

    @cached_property
    def _places(self) -> Floats:
        """Of the atoms. An end of the range moves in a little, so that no data are ruled out."""
        return np.clip(self.axis.place(self.atoms[0]), -600, 600)

    @cached_property
    def mean(self) -> float:
        """The median, where a tail is too heavy for a mean. It only guides searches."""
        return max(self.belief.mean if self.belief.has_mean else self.belief.median, 1e-30)

    @cached_property
    def worth(self) -> float:
        """How many items a Beta or a Gamma with the same mean and sd counts as."""
        if self.belief.sd == math.inf:
            return 1e-12
        mean, variance = self.mean, max(self.belief.sd**2, (1e-10 * self.belief.mean) ** 2, 1e-300)
        return max(mean * max(1 - self.bounded * mean, 1e-17) / variance - self.bounded, 1e-12)

    def of_one_lot(self, dispersion: float) -> Distribution:
        """From the rate of a process to that of a lot, where lots differ by `dispersion`."""
        if isinstance(self.belief, Beta if self.bounded else Gamma):
            factor = (1 - self.bounded * dispersion) / (1 + dispersion * self.worth)
            return self.belief.scaled(factor)
        if not dispersion:
            return self.belief
        return widened(self.belief, dispersion, bounded=bool(self.bounded))

    def most_defects(self, items: Floats) -> Floats:
        return items if self.bounded else np.where(items > 0, np.inf, 0.0)

    def at_most(self, defects: Floats, items: Floats) -> Floats:
        """The chance that each number of `items` shows no more than its number of `defects`."""
        tipping = self.tipping(defects, items)
        panels = self.panels(tipping.edges)
        few = 1 - self.more_than(defects, items, tipping, panels)
        smooth, atoms = self._density(panels) * panels.weights, self.atoms[1]
        masses = np.append(smooth, np.tile(atoms, (len(few), 1)), axis=1) if atoms.size else smooth
        return floats(np.minimum((masses * few).sum(axis=1), 1))

    def above(self, panels: Panels) -> Floats:
        """The chance that the rate is above each node. The atoms must be among the edges."""
        onward = np.append(self.atoms[1][::-1].cumsum()[::-1], 0)
        smooth = panels.onward(self._density(panels))
        return smooth + onward[self._places.searchsorted(panels.nodes)] if onward[0] else smooth

    def _density(self, panels: Panels) -> Floats:
        if not self._smooth:
            return np.zeros_like(panels.nodes)
        return self._smooth[0] * self._smooth[1].density(panels)

    def tipping(self, defects: Floats, items: Floats) -> SmoothDensity:
        """For each row, the rate at which one defect more than these would appear."""
        order, size = np.maximum(defects, 0)[:, None] + 1, items[:, None]
        if self.bounded:
            return BetaDensity(order, np.maximum(size - order + 1, 1))
        return GammaDensity(order, np.where(size > 0, size, 1))

    def more_than(
        self, defects: Floats, items: Floats, tipping: SmoothDensity, panels: Panels
    ) -> Floats:
        """The chance of more than `defects` in `items`, at the panels' nodes and the atoms."""
        more = np.clip(panels.up_to(tipping.density(panels)), 0, 1)
        if (values := self.atoms[0]).size:
            order, size = np.maximum(defects, 0)[:, None] + 1, items[:, None]
            if self.bounded:
                at_atoms = binomial_tail(order, size, values, upper=True)
            else:
                at_atoms = gamma_tail(order, size * values, upper=False)
            more = np.append(more, at_atoms, axis=1)
        more[defects >= self.most_defects(items)] = 0
        more[defects < 0] = 1
        return more

    def after(self, defects: Floats, items: Floats, edges: Floats) -> tuple[Panels, Floats]:
        """For each row, panels with these further `edges`, and the posterior's mass at their nodes
        and then at the atoms."""
        k, n, mean = defects[:, None], items[:, None], self.mean
        # The conjugate belief with the same moments only says where to put the panels.
        events = mean * self.worth + k
        if self.bounded:
            rest = max(1 - mean, 1e-17) * self.worth + (n - k)
            panels = self.panels(edges, BetaDensity(events, rest).edges)
        else:
            panels = self.panels(edges, GammaDensity(events, self.worth + n).edges)

        def log_likelihood(z: Floats) -> Floats:
            return k * z + n * (LOG_ODDS.log_value(-z) if self.bounded else -LOG.value(z))

        logs, weights = np.full(panels.nodes.shape, -np.inf), panels.weights
        if self._smooth:
            logs = self._smooth[1].log_height(panels.nodes) + log_likelihood(panels.nodes)
            logs[weights == 0] = -np.inf
        if self._places.size:
            logs += math.log(self._smooth[0]) - self._smooth[1].log_area if self._smooth else 0
            at_atoms = np.log(self.atoms[1]) + log_likelihood(self._places)
            logs = np.append(logs, at_atoms, axis=1)
            weights = np.append(weights, np.ones_like(at_atoms), axis=1)
        masses = np.exp(logs - logs.max(axis=1, keepdims=True)) * weights
        return panels, masses / masses.sum(axis=1, keepdims=True)

    def panels(self, *edges: Floats, at_atoms: bool = False) -> Panels:
        """Panels that resolve the belief and, row by row, whatever has these edges."""
        own = self._smooth[1].edges if self._smooth else np.zeros(0)
        own = np.tile(np.append(own, self._places) if at_atoms else own, (len(edges[0]), 1))
        return Panels(np.sort(np.concatenate([own, *edges], axis=1)))
