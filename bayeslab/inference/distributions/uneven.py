"""Summaries of a density that may have several humps, gaps or plateaus."""

import numpy as np

from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics import regions
from bayeslab.inference.numerics.memory import remembered
from bayeslab.inference.numerics.validation import tail_of


class Uneven(Distribution):
    """A belief whose densest region is found from its curve."""

    def hdi(self, level: float = 0.95) -> tuple[float, float] | None:
        """`None` also when the densest part is not one interval."""
        pieces = self.densest(level)
        return pieces[0] if pieces and len(pieces) == 1 else None

    @remembered
    def densest(self, level: float = 0.95) -> regions.Pieces | None:
        tail = tail_of(level) / 1000
        if self.mode is None:
            return None
        x = np.union1d(self._curve_points(), [*self.interval(1 - 2 * tail), self.mode])
        pieces = regions.densest(self.pdf, self.cdf, x, level)
        if len(pieces) > 1:
            return pieces
        if self.mode in self.support:  # perhaps a pole, which straight lines cannot follow
            shortest = Distribution.hdi(self, level)
            return [shortest] if shortest else None
        # One end is moved so that the piece holds its level exactly, unless it takes in a plateau.
        ((low, high),) = pieces
        below, upto = self.cdf([low, high]).tolist()
        if 0 < abs(upto - below - level) < 1e-3 * min(level, 1 - level) and below + level < 1:
            high = self.quantile(below + level) if high not in self.corners else high
        return [(low, high)]

    def _both_ends_at_once(self, level: float) -> tuple[float, float]:
        """The `interval` by one search, for a family whose `_tail_quantile` takes any chance."""
        if (tail := tail_of(level)) < 1e-4:
            return Distribution.interval(self, level)
        low, high = self._tail_quantile(np.array([tail, 1 - tail]), upper=False).tolist()
        return low, high
