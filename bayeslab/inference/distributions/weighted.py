"""Parts with a weight each, and what a mixture of conjugate beliefs predicts of a count."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from bayeslab.errors import InputError
from bayeslab.inference.distributions.counts import Counts
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.validation import not_negative, store
from bayeslab.inference.numerics.weights import logs_of

_Part = TypeVar("_Part", Distribution, Counts)


@dataclass(frozen=True)
class Weighted(Generic[_Part]):
    """Parts with a weight each. The weights are scaled to sum to 1."""

    parts: Sequence[_Part]
    weights: Sequence[float]
    log_weights: Sequence[float] = field(init=False, repr=False)
    """With these a part can fall to a weight of 1e-400 and still recover."""

    def __post_init__(self) -> None:
        if len(self.weights) != len(self.parts):
            raise InputError(
                f"Give one weight for each of the {len(self.parts)} parts, not {len(self.weights)}."
            )
        total = math.fsum(not_negative("weight of a part", weight) for weight in self.weights)
        if total == 0:
            raise InputError("A mixture needs at least one part with a weight above 0.")
        store(self, parts=tuple(self.parts), weights=tuple(float(w) / total for w in self.weights))
        store(self, log_weights=tuple(logs_of(self.weights).tolist()))

    @property
    def mean(self) -> float:
        mean = sum(weight * part.mean for weight, part in self._live)
        if math.isnan(mean):  # tails too heavy for a mean, one on each side
            return sum(weight * part.median for weight, part in self._live)
        return min(mean, max(part.mean for part in self.parts))  # rounding must not pass a bound

    @property
    def sd(self) -> float:
        if not math.isfinite(mean := self.mean):
            return math.inf
        return math.sqrt(sum(w * (part.sd**2 + (part.mean - mean) ** 2) for w, part in self._live))

    def _draw(self, random: np.random.Generator, size: int) -> NDArray[Any]:
        shares = zip(self.parts, random.multinomial(size, self.weights), strict=True)
        return random.permutation(np.concatenate([part._draw(random, n) for part, n in shares]))

    @cached_property
    def _live(self) -> list[tuple[float, _Part]]:
        return [(w, part) for w, part in zip(self.weights, self.parts, strict=True) if w > 0]


class CountsMixture(Weighted[Counts], Counts):
    """What a mixture predicts of a count."""

    @property
    def _stop(self) -> float:
        return max(part._stop for _, part in self._live)

    def _smooth_pmf(self, k: Floats) -> Floats:
        return floats(sum(weight * part._smooth_pmf(k) for weight, part in self._live))

    def _marks(self, focus: float) -> Floats:
        marks = [part._marks(place) for _, part in self._live for place in (focus, part.mean)]
        return np.concatenate(marks)
