"""The lognormal distribution: belief about a positive number, known to within a factor."""

import math
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.distributions.any_shape import AnyShape
from bayeslab.inference.distributions.notation import Spelling, plainly
from bayeslab.inference.distributions.smooth import SCORES
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.axes import LOG, Axis
from bayeslab.inference.numerics.saddle_point import LOG_ROOT_TWO_PI
from bayeslab.inference.numerics.validation import positive, store, written

_WIDEST = 15.0
"""Much beyond this, the sd is too large for a float."""


# Slots and a bare field let `median` take the place of the inherited property.
@dataclass(frozen=True, slots=True)
class LogNormal(AnyShape):
    """A number whose natural log is normal, with the standard deviation `log_sd`."""

    median: float = field()
    log_sd: float = field()

    def __post_init__(self) -> None:
        store(self, median=positive("median", self.median))
        store(self, log_sd=positive("sd of the log", self.log_sd))
        if self.log_sd > _WIDEST:
            raise InputError(
                f"The sd of the log must be at most {_WIDEST:g}, not {written(self.log_sd)}."
            )

    def scaled(self, factor: float) -> Self:
        """The same median, with `factor` times the precision of the log."""
        log_sd = self.log_sd / math.sqrt(positive("factor", factor))
        return type(self)(self.median, min(log_sd, _WIDEST))

    def notation(self, spell: Spelling = plainly) -> str:
        median, log_sd = spell(self.median, math.inf), spell(self.log_sd, math.inf)
        return f"Lognormal(median {median}, log sd {log_sd})"

    @property
    def support(self) -> tuple[float, float]:
        return 0.0, math.inf

    @property
    def mean(self) -> float:
        return self.median * math.exp(self.log_sd**2 / 2)

    @property
    def sd(self) -> float:
        return self.mean * math.sqrt(math.expm1(self.log_sd**2))

    @property
    def mode(self) -> float:
        return self.median * math.exp(-(self.log_sd**2))

    @property
    def mean_reciprocal(self) -> float:
        return math.exp(self.log_sd**2 / 2) / self.median

    @property
    def landmarks(self) -> Floats:
        return floats(self.median * np.exp(self.log_sd * SCORES))

    def log_pdf_on(self, axis: Axis, z: Floats) -> Floats:
        return self._at_log(axis.log_value(z))

    def _logpdf(self, x: Floats) -> Floats:
        return self._at_log(np.maximum(LOG.place(x), -1e300))

    def _at_log(self, logs: Floats) -> Floats:
        score = (logs - math.log(self.median)) / self.log_sd
        return -score * score / 2 - logs - (math.log(self.log_sd) + LOG_ROOT_TWO_PI)

    def _tail(self, x: Floats, *, upper: bool) -> Floats:
        score = (LOG.place(x) - math.log(self.median)) / self.log_sd
        return floats(special.ndtr(-score if upper else score))

    def _tail_quantile(self, tails: Floats, *, upper: bool) -> Floats:
        logs = (-self.log_sd if upper else self.log_sd) * special.ndtri(tails)
        return floats(self.median * np.exp(logs))
