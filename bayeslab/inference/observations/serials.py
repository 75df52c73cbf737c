"""Numbers drawn from 1 to an unknown N, such as dice throws or serial numbers."""

import math
from dataclasses import dataclass

import numpy as np

from bayeslab.errors import InputError
from bayeslab.inference.distributions import learning
from bayeslab.inference.distributions.count_forecasts import LargestDrawn
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.points import Points
from bayeslab.inference.numerics.validation import whole, written
from bayeslab.inference.observations.base import (
    Belief,
    Forecast,
    Observations,
)


@dataclass(frozen=True)
class Serials(Observations):
    """`count` numbers drawn from 1 to N with replacement. The prior lists the values of N."""

    kind = "count"
    largest: int
    count: int

    def __post_init__(self) -> None:
        super().__post_init__()
        if whole("number of draws", self.count):
            whole("largest number drawn", self.largest, least=1)

    @property
    def size(self) -> float:
        return self.count

    @property
    def outcome(self) -> float:
        return self.largest

    def update(self, prior: Belief) -> Belief:
        if learnt := self._learnt(prior):
            return learnt[0]
        raise InputError(
            f"This prior rules out these data: the number {self.largest:,} was drawn, but it "
            f"allows at most {prior.support[1]:,.0f}. List larger values, or check the data."
        )

    def log_evidence(self, prior: Belief) -> float:
        """Of the chance of the numbers drawn, in their order."""
        learnt = self._learnt(prior)
        return learnt[1] if learnt else -math.inf

    def likelihood(self) -> Distribution | None:
        """None: it has no end, so it may have no area."""
        return None

    def forecast(self, belief: Belief, size: float) -> Forecast:
        """The largest of the next `size` numbers."""
        return LargestDrawn(_sizes(belief), int(whole("number of draws", size, least=1)))

    def _learnt(self, prior: Belief) -> learning.Learnt | None:
        sizes = _sizes(prior)
        if not self.count:
            return sizes, 0.0
        logs = -self.count / self.variation * np.log(sizes.values)
        return sizes.reweighed(np.where(sizes.values >= self.largest, logs, -math.inf))


def _sizes(prior: Belief) -> Points:
    """The prior of `Serials` as one list."""
    if not isinstance(prior, Distribution) or prior.smooth_parts:
        raise InputError("Numbers drawn from 1 to N need a prior that lists the values of N.")
    listed = prior if isinstance(prior, Points) else Points(*prior.atoms)
    if (parts := listed.values[listed.values % 1 != 0]).size:
        raise InputError(f"N must be a whole number, not {written(parts[0])}. List whole numbers.")
    sizes = listed.between(1, math.inf)
    assert isinstance(sizes, Points)
    return sizes
