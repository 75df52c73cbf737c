"""The Laplace distribution: a sharp peak, with exponential tails."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from bayeslab.inference.distributions.any_shape import AnyShape
from bayeslab.inference.distributions.notation import Spelling, plainly
from bayeslab.inference.distributions.symmetric import Symmetric
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.validation import finite, positive, store

_SIDE = np.array([2.5, 6, 11, 18, 26, 34, 42])
_LANDMARKS = np.concatenate([-_SIDE, [0.0], _SIDE])


@dataclass(frozen=True)
class Laplace(Symmetric, AnyShape):
    """A density that falls by a factor of e with each `scale` from its `centre`."""

    centre: float
    scale: float

    def __post_init__(self) -> None:
        store(self, centre=finite("centre", self.centre), scale=positive("scale", self.scale))

    def scaled(self, factor: float) -> Self:
        """The same centre, with `factor` times the precision."""
        return type(self)(self.centre, self.scale / math.sqrt(positive("factor", factor)))

    def notation(self, spell: Spelling = plainly) -> str:
        return f"Laplace({spell(self.centre, self.scale)}, scale {spell(self.scale, math.inf)})"

    @property
    def mean(self) -> float:
        return self.centre

    @property
    def sd(self) -> float:
        return math.sqrt(2) * self.scale

    @property
    def corners(self) -> Floats:
        return floats([self.centre])

    @property
    def landmarks(self) -> Floats:
        return floats(self.centre + self.scale * _LANDMARKS)

    def _logpdf(self, x: Floats) -> Floats:
        return floats(-np.abs(x - self.centre) / self.scale - math.log(2 * self.scale))

    def _tail(self, x: Floats, *, upper: bool) -> Floats:
        with np.errstate(over="ignore"):
            beyond = np.exp(-np.abs(x - self.centre) / self.scale) / 2
        return np.where((x > self.centre) == upper, beyond, 1 - beyond)

    def _tail_quantile(self, tails: Floats, *, upper: bool) -> Floats:
        return floats(self.centre + (-self.scale if upper else self.scale) * np.log(2 * tails))
