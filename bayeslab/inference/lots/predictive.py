"""The defects that further items will show, for any belief and many sample sizes at once.

A sample holds at most k defects exactly when the true rate is below the rate at which defect
k + 1 would appear, and that rate has a Beta or Gamma distribution of its own. So a predictive
tail is one integral over the rate, whatever the count.

`Counts` gives the same tails one at a time, with relative accuracy however small they are. These
are right only absolutely, which is enough for a search that needs thousands of them.
"""

from functools import cached_property

import numpy as np

from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.smooth import BetaDensity, GammaDensity, SmoothDensity
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.axes import LOG_ODDS
from bayeslab.inference.numerics.panels import Panels


class Rate:
    """A belief about a defect rate, made ready for integrals. Counts come as flat arrays."""

    def __init__(self, belief: Distribution) -> None:
        self.belief = belief
        # 1 where an item is defective once at most, and 0 where a unit can hold any number.
        self.bounded = int(belief.axis is LOG_ODDS)

    @cached_property
    def smooth(self) -> SmoothDensity:
        return self.belief.smooth_density()

    @cached_property
    def worth(self) -> float:
        """How many items a Beta or a Gamma with the same mean and sd counts as."""
        mean, variance = self.belief.mean, max(self.belief.sd**2, 1e-300)
        return max(mean * max(1 - self.bounded * mean, 1e-17) / variance - self.bounded, 1e-12)

    def of_one_lot(self, dispersion: float) -> Distribution:
        """From the rate of a process to that of a lot, where lots differ by `dispersion`."""
        factor = (1 - self.bounded * dispersion) / (1 + dispersion * self.worth)
        widened: Distribution = self.belief.scaled(factor)  # type: ignore[attr-defined]
        return widened

    def most_defects(self, items: Floats) -> Floats:
        return items if self.bounded else np.where(items > 0, np.inf, 0.0)

    def at_most(self, defects: Floats, items: Floats) -> Floats:
        """The chance that each number of `items` shows no more than its number of `defects`."""
        tipping = self.tipping(defects, items)
        panels = self.panels(tipping.edges)
        few = 1 - self.more_than(defects, items, tipping, panels)
        return floats(np.minimum(panels.total(self.smooth.density(panels) * few), 1))

    def tipping(self, defects: Floats, items: Floats) -> SmoothDensity:
        """For each row, the rate at which one defect more than these would appear."""
        order, size = np.maximum(defects, 0)[:, None] + 1, items[:, None]
        if self.bounded:
            return BetaDensity(order, np.maximum(size - order + 1, 1))
        return GammaDensity(order, np.where(size > 0, size, 1))

    def more_than(
        self, defects: Floats, items: Floats, tipping: SmoothDensity, panels: Panels
    ) -> Floats:
        """The chance of more than `defects` in `items`, at each rate among the panels' nodes."""
        more = np.clip(panels.up_to(tipping.density(panels)), 0, 1)
        more[defects >= self.most_defects(items)] = 0
        more[defects < 0] = 1
        return more

    def after(self, defects: Floats, items: Floats, edges: Floats) -> tuple[Panels, Floats]:
        """For each row, panels with these further `edges`, and the posterior's mass at nodes."""
        k, n, mean = defects[:, None], items[:, None], self.belief.mean
        # The conjugate belief with the same moments only says where to put the panels.
        events = mean * self.worth + k
        if self.bounded:
            rest = max(1 - mean, 1e-17) * self.worth + (n - k)
            panels = self.panels(edges, BetaDensity(events, rest).edges)
            fall = np.maximum(panels.nodes, 0) + np.log1p(np.exp(-np.abs(panels.nodes)))
        else:
            panels = self.panels(edges, GammaDensity(events, self.worth + n).edges)
            fall = self.smooth.axis.value(panels.nodes)
        logs = self.smooth.log_height(panels.nodes) + (k * panels.nodes - n * fall)
        logs[panels.weights == 0] = -np.inf
        masses = np.exp(logs - logs.max(axis=1, keepdims=True)) * panels.weights
        return panels, masses / masses.sum(axis=1, keepdims=True)

    def panels(self, *edges: Floats) -> Panels:
        """Panels that resolve the belief and, row by row, whatever has these edges."""
        own = np.tile(self.smooth.edges, (len(edges[0]), 1))
        return Panels(np.sort(np.concatenate([own, *edges], axis=1)))
