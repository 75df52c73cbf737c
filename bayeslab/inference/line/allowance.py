"""What a line's answer allows for, where the points do not fit the textbook's model."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from bayeslab.inference.numerics.arrays import Floats, floats

Pattern = Literal["bend", "drift", "clusters", "fan", "outliers"]


@dataclass(frozen=True)
class Allowance:
    """As it stands, it allows for nothing.

    A place `z` is in sds of x from its mean, and a height is in sds of the residuals.
    """

    patterns: tuple[Pattern, ...] = ()
    # What the textbook's variances are multiplied by: the slope's, and the height's at `pivot`.
    slope_variance: float = 1.0
    height_variance: float = 1.0
    # The place at which the line's height says nothing of its slope.
    pivot: float = 0.0
    # The points follow the line plus `bend` times `bow`, give or take `bend_error`.
    bend: float = 0.0
    bend_error: float = 0.0
    skew: float = 0.0
    # The noise's sd at a few rising places.
    spreads: tuple[tuple[float, float], ...] = ()

    def bow(self, z: Floats, count: int) -> Floats:
        """The parabola that owes nothing to a straight line through so many points."""
        return z * z - self.skew * z - (count - 1) / count

    def spread(self, z: Floats) -> Floats:
        """Straight between the known places and on past them, but never down to nothing."""
        places, sds = floats(self.spreads or [(0, 1)]).T
        found = floats(np.interp(z, places, sds))
        if len(places) > 1:
            rise = (sds[-1] - sds[0]) / (places[-1] - places[0])
            found = np.maximum(found + rise * (z - z.clip(places[0], places[-1])), found / 2)
        return found
