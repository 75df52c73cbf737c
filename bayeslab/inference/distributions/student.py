"""Student's t: belief about a mean when the noise is unknown."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from bayeslab.inference.distributions.any_shape import AnyShape
from bayeslab.inference.distributions.notation import Spelling, plainly
from bayeslab.inference.distributions.smooth import SmoothDensity, StudentDensity
from bayeslab.inference.distributions.symmetric import Symmetric
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.axes import Axis
from bayeslab.inference.numerics.inversion import refine
from bayeslab.inference.numerics.saddle_point import LOG_ROOT_TWO_PI, stirling_error
from bayeslab.inference.numerics.validation import finite, positive, store


@dataclass(frozen=True)
class StudentT(Symmetric, AnyShape):
    """A t distribution with `df` degrees of freedom, moved to `centre` and stretched by `scale`."""

    df: float
    centre: float
    scale: float

    def __post_init__(self) -> None:
        store(
            self,
            df=positive("degrees of freedom", self.df),
            centre=finite("centre", self.centre),
            scale=positive("scale", self.scale),
        )

    @classmethod
    def from_range(cls, low: float, high: float, *, level: float = 0.9, df: float) -> Self:
        """The t with `df` degrees of freedom whose interval at `level` is `low` to `high`."""
        return cls(df, *cls(df, 0, 1)._spanning(low, high, level))

    def scaled(self, factor: float) -> Self:
        """The same centre and tails, with the scale divided by the root of `factor`."""
        return type(self)(self.df, self.centre, self.scale / math.sqrt(positive("factor", factor)))

    def notation(self, spell: Spelling = plainly) -> str:
        df, scale = spell(self.df, math.inf), spell(self.scale, math.inf)
        return f"t({df} df, centre {spell(self.centre, self.scale)}, scale {scale})"

    @property
    def mean(self) -> float:
        """The centre. With `df` of 1 or less that is the mean only by symmetry."""
        return self.centre

    @property
    def sd(self) -> float:
        return self.scale * math.sqrt(self.df / (self.df - 2)) if self.df > 2 else math.inf

    @property
    def has_mean(self) -> bool:
        return self.df > 1

    @property
    def finite_moments(self) -> float:
        return self.df

    @property
    def landmarks(self) -> Floats:
        # At t = sqrt(df) sinh(u) the density falls like a power of cosh(u).
        step = min(1.0, 1.6 / math.sqrt(self.df))
        reach = math.acosh(math.exp(min(44 / self.df, 28)))
        steps = np.arange(-math.ceil(reach / step), math.ceil(reach / step) + 1)
        return floats(self.centre + self.scale * math.sqrt(self.df) * np.sinh(step * steps))

    def smooth_density(self, axis: Axis | None = None) -> SmoothDensity:
        return StudentDensity(self.df, self.centre, self.scale)

    def _draw(self, random: np.random.Generator, size: int) -> Floats:
        return self.centre + self.scale * random.standard_t(self.df, size)

    def _logpdf(self, x: Floats) -> Floats:
        half = self.df / 2
        # Γ(half + ½) / Γ(half) by Stirling's formula, whose large terms cancel on paper.
        errors = stirling_error(half + 0.5) - stirling_error(half)
        height = half * math.log1p(1 / self.df) - 0.5 + errors - LOG_ROOT_TWO_PI
        t = (x - self.centre) / self.scale
        return floats(height - math.log(self.scale) - (half + 0.5) * np.log1p(t * t / self.df))

    def _tail(self, x: Floats, *, upper: bool) -> Floats:
        with np.errstate(over="ignore"):
            return self._above((x - self.centre) / (self.scale if upper else -self.scale))

    def _above(self, t: Floats) -> Floats:
        # scipy squares t, which overflows past 1e154. Out there the tail is a pure power law.
        near = np.clip(t, -1e150, 1e150)
        beyond = special.stdtr(self.df, -np.abs(near))
        beyond = beyond * (1e150 / np.maximum(np.abs(t), 1e150)) ** self.df
        return np.where(t < 0, 1 - beyond, beyond)

    def _tail_quantile(self, tails: Floats, *, upper: bool) -> Floats:
        guesses = np.where(tails == 0.5, 0.0, np.abs(special.stdtrit(self.df, tails)))
        with np.errstate(over="ignore"):
            t = refine(lambda t, _: self._above(t), tails, guesses, (0.0, math.inf), upper=True)
            return self.centre + (self.scale if upper else -self.scale) * t
