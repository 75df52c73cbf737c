"""A belief that lists the possible values, with a chance for each."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from bayeslab.errors import InputError
from bayeslab.inference.distributions.any_shape import AnyShape
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.notation import Spelling, plainly
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.regions import Pieces, heaviest, runs
from bayeslab.inference.numerics.validation import amounts, positive, readings, store, tail_of
from bayeslab.inference.numerics.weights import TIE, log_shares, normalise

MOST_POINTS = 10_000


@dataclass(frozen=True, init=False, eq=False)
class Points(AnyShape):
    """Values with a weight each. One value alone is a spike.

    `values` come back sorted and distinct, and `weights` scaled to sum to 1.

    >>> Points([0.25, 0.75], [1, 1]).update(successes=1, trials=1).weights.round(2).tolist()
    [0.25, 0.75]
    """

    values: Floats
    weights: Floats
    log_weights: Floats = field(repr=False)
    """With these a value can fall to a chance of 1e-400 and still recover."""

    def __init__(self, values: ArrayLike, weights: ArrayLike) -> None:
        values, weights = readings(values), amounts("weight of a value", weights)
        if values.ndim != 1 or not 1 <= values.size <= MOST_POINTS:
            raise InputError(f"List 1 to {MOST_POINTS:,} values, not {values.size:,}.")
        if weights.shape != values.shape:
            raise InputError(
                f"Give one weight for each of the {values.size:,} values, not {weights.size:,}."
            )
        if not (values[1:] > values[:-1]).all():
            values, places = np.unique(values, return_inverse=True)
            weights = floats(np.bincount(places, weights))
        self._hold(values + 0.0, log_shares(weights))

    def _hold(self, values: Floats, logs: Floats) -> None:
        weights = np.exp(logs)
        values.flags.writeable = weights.flags.writeable = False
        store(self, values=values, weights=weights, log_weights=logs)

    def reweighed(self, logs: Floats) -> tuple[Self, float] | None:
        """With each weight multiplied by exp(log), and the log of the total; `None` if it is 0."""
        logs = self.log_weights + logs
        if logs.max() == -math.inf:
            return None
        total = normalise(logs)[1]
        return self._with(self.values, logs - total), total

    def _with(self, values: Floats, logs: Floats) -> Self:
        points = object.__new__(type(self))
        points._hold(values, logs - normalise(logs)[1])
        return points

    def cut(self, low: float, high: float) -> tuple[Distribution, float] | None:
        inside = (self.values >= low) & (self.values <= high)
        if inside.all():
            return self, 0.0
        logs = self.log_weights[inside]
        if not (logs > -math.inf).any():
            return None
        return self._with(self.values[inside], logs), normalise(logs)[1]

    def scaled(self, factor: float) -> Self:
        """With the weights raised to the power `factor`."""
        return self._with(self.values, self.log_weights * positive("factor", factor))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Points) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @cached_property
    def _key(self) -> bytes:
        return self.values.tobytes() + self.log_weights.tobytes()

    def notation(self, spell: Spelling = plainly) -> str:
        if self.values.size == 1:
            return f"a spike at {spell(float(self.values[0]), math.inf)}"
        return f"a list of {self.values.size:,} values"

    @cached_property
    def atoms(self) -> tuple[Floats, Floats]:
        return self.values[self.weights > 0], self.weights[self.weights > 0]

    @property
    def smooth_parts(self) -> list[tuple[float, Distribution]]:
        return []

    @cached_property
    def support(self) -> tuple[float, float]:
        possible = self.values[self.log_weights > -math.inf]
        return float(possible[0]), float(possible[-1])

    @cached_property
    def mean(self) -> float:
        likeliest = self.values[self.weights.argmax()]
        return float(likeliest + self.weights @ (self.values - likeliest))

    @cached_property
    def sd(self) -> float:
        return math.sqrt(self.weights @ (self.values - self.mean) ** 2)

    @property
    def mode(self) -> float | None:
        """The first of the likeliest values; `None` if there are several and all are alike."""
        likeliest = self.weights >= self.weights.max() * (1 - TIE)
        if likeliest.size > 1 and likeliest.all():
            return None
        return float(self.values[likeliest.argmax()])

    @property
    def peak(self) -> float:
        return 0.0

    @property
    def landmarks(self) -> Floats:
        return self.values

    def densest(self, level: float = 0.95) -> Pieces | None:
        """Runs of neighbouring values, the likeliest first, that hold at least `level`."""
        chosen = heaviest(self.weights, 1 - 2 * tail_of(level))
        return None if self.mode is None else runs(self.values, chosen)

    def _curve_points(self) -> Floats:
        return self.values[[0, -1]]

    def _figure(self) -> dict[str, Any]:
        return {
            "data": [{"type": "bar", "x": self.values, "y": self.weights}],
            "layout": {"yaxis": {"title": "Chance"}},
        }

    def _logpdf(self, x: Floats) -> Floats:
        return np.full(x.shape, -math.inf)

    @cached_property
    def _passed(self) -> Floats:
        """The chance before each value and after the last, then that from each value on."""
        passed = np.zeros((2, self.values.size + 1))
        passed[0, 1:], passed[1, -2::-1] = self.weights.cumsum(), self.weights[::-1].cumsum()
        return floats(passed / passed.max(axis=1, keepdims=True))

    def _clip(self, x: ArrayLike) -> Floats:
        return floats(x)

    def _tail(self, x: Floats, *, upper: bool) -> Floats:
        return floats(self._passed[int(upper), self.values.searchsorted(x, side="right")])

    def prob_below(self, x: float) -> float:
        return float(self._passed[0, self.values.searchsorted(x)])

    def prob_at_least(self, x: float) -> float:
        return float(self._passed[1, self.values.searchsorted(x)])

    def _tail_quantile(self, tails: Floats, *, upper: bool) -> Floats:
        if upper:
            return floats(self.values[(-self._passed[1, 1:]).searchsorted(-tails * (1 + TIE))])
        return floats(self.values[self._passed[0, 1:].searchsorted(tails * (1 - TIE))])
