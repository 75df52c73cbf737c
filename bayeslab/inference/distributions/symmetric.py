"""What beliefs that are symmetric about their mean have in common."""

import math

from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics import regions
from bayeslab.inference.numerics.validation import ordered


class Symmetric(Distribution):
    """A belief on the whole line that falls away alike on both sides of its mean."""

    @property
    def support(self) -> tuple[float, float]:
        return -math.inf, math.inf

    @property
    def mode(self) -> float:
        return self.mean

    def hdi(self, level: float = 0.95) -> tuple[float, float]:
        return self.interval(level)

    def densest(self, level: float = 0.95) -> regions.Pieces:
        return [self.interval(level)]

    def _spanning(self, low: float, high: float, level: float) -> tuple[float, float]:
        """The centre and scale that take this standard belief's interval to `low` and `high`."""
        ordered(low, high)
        return (low + high) / 2, (high - low) / 2 / self.interval(level)[1]
