"""What every belief can answer, written once for all families."""

import math
from abc import abstractmethod
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.distributions.integrable import Integrable
from bayeslab.inference.distributions.notation import Spelling, plainly
from bayeslab.inference.distributions.smooth import (
    SCORES,
)
from bayeslab.inference.distributions.variable import density_figure
from bayeslab.inference.numerics import curves, regions
from bayeslab.inference.numerics.arrays import Floats, elementwise, floats
from bayeslab.inference.numerics.inversion import solve
from bayeslab.inference.numerics.validation import chances, tail_of, written

__all__ = ["Distribution", "Floats"]

_LARGEST_LOGIT = 700.0
_LANDMARK_TAILS = special.ndtr(SCORES[SCORES <= 0])


class Distribution(Integrable):
    """A belief about one number.

    A family gives its moments, mode, log density, tail chances and tail quantiles.
    """

    @property
    @abstractmethod
    def mean(self) -> float: ...

    @property
    @abstractmethod
    def sd(self) -> float:
        """The standard deviation; `math.inf` when it is infinite."""

    @property
    @abstractmethod
    def mode(self) -> float | None:
        """Where the density is highest, an end included; `None` if it is flat or U-shaped."""

    @abstractmethod
    def _tail(self, x: Floats, *, upper: bool) -> Floats:
        """The chance below, or above, points of the support. An atom there counts as below."""

    @abstractmethod
    def _tail_quantile(self, tails: Floats, *, upper: bool) -> Floats:
        """The inverse of `_tail`, for a flat array of chances above 0 and up to a half."""

    def notation(self, spell: Spelling = plainly) -> str:
        """The name that a textbook would give it."""
        return f"a belief with median {spell(self.median, math.inf)}"

    @property
    def marginal(self) -> "Distribution":
        """Itself. A belief about several numbers gives that about the main one."""
        return self

    def between(self, floor: float = -math.inf, ceiling: float = math.inf) -> "Distribution":
        """The same belief with every value outside this range ruled out."""
        if not floor <= ceiling:
            raise InputError(
                f"The floor, {written(floor)}, must be below the ceiling, {written(ceiling)}."
            )
        low, high = self.support
        if floor <= low and high <= ceiling and not self.atoms[0].size:
            return self
        if kept := _remembered_cut(self, float(floor), float(ceiling)):
            return kept[0]
        span = f"from {written(floor)} " + (
            "up" if ceiling == math.inf else f"to {written(ceiling)}"
        )
        span = f"up to {written(ceiling)}" if floor == -math.inf else span
        raise InputError(
            f"This prior gives no chance to any value {span}. Move the prior, or widen that range."
        )

    def cut(self, low: float, high: float) -> "tuple[Distribution, float] | None":
        """The part in this range, and the log of its chance; `None` if it has none."""
        from bayeslab.inference.distributions.product import Product  # which builds on this

        low, high = max(low, self.support[0]), min(high, self.support[1])
        if (low, high) == self.support:
            return self, 0.0
        kept = Product(self, low, high)
        return None if low >= high or kept.integral.is_empty else (kept, kept.integral.log_area)

    @property
    def smooth_parts(self) -> "list[tuple[float, Distribution]]":
        return [(1.0, self)]

    @property
    def is_numerical(self) -> bool:
        """Whether quadrature gives it, and not a closed form or a finite sum."""
        return False

    @property
    def landmarks(self) -> Floats:
        sides = [self._tail_quantile(_LANDMARK_TAILS, upper=upper) for upper in (False, True)]
        return np.concatenate(sides)

    @property
    def has_mean(self) -> bool:
        return math.isfinite(self.mean)

    @property
    def mean_reciprocal(self) -> float:
        """The mean of 1 / x; `math.inf` if x comes near 0 too often."""
        return self.mean_of_inverse(1)

    @property
    def median(self) -> float:
        return self._point(0.5, 0.5)

    @elementwise
    def logpdf(self, x: ArrayLike) -> Floats:
        x = floats(x)
        low, high = self.support
        inside = (x >= low) & (x <= high) & np.isfinite(x)
        with np.errstate(over="ignore"):
            if inside.all():
                return self._logpdf(x)
            logs = np.full(x.shape, -np.inf)
            logs[inside] = self._logpdf(x[inside])
        return logs

    @elementwise
    def pdf(self, x: ArrayLike) -> Floats:
        with np.errstate(over="ignore"):
            return floats(np.exp(self.logpdf(x)))

    def _cdf(self, x: Floats) -> Floats:
        return self._tail(self._clip(x), upper=False)

    @elementwise
    def sf(self, x: ArrayLike) -> Floats:
        """The chance above `x`, which keeps its digits where `1 - cdf` gives 0."""
        return self._tail(self._clip(x), upper=True)

    @elementwise
    def quantile(self, p: ArrayLike) -> Floats:
        """The values with chance `p` below them."""
        p = chances("chance below a quantile", p)
        x = np.where(p < 0.5, *self.support)
        lower, upper = (p > 0) & (p <= 0.5), (p > 0.5) & (p < 1)
        if lower.any():
            x[lower] = self._tail_quantile(p[lower], upper=False)
        if upper.any():
            x[upper] = self._tail_quantile(1 - p[upper], upper=True)
        return x

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """The credible interval with equal tails."""
        tail = tail_of(level)
        return self._point(tail, 1 - tail), self._point(1 - tail, tail)

    def hdi(self, level: float = 0.95) -> tuple[float, float] | None:
        """The shortest interval that holds `level`; `None` when there is no mode."""
        outside = 2 * tail_of(level)
        mode = self.mode
        if mode is None:
            return None

        def ends(logit: float) -> tuple[float, float]:
            # The logit of the lower tail's share resolves a tail of 1e-200 on either side.
            below, above = outside / (1 + math.exp(-logit)), outside / (1 + math.exp(logit))
            low = self.support[0] if logit == -_LARGEST_LOGIT else self._point(below, level + above)
            high = self.support[1] if logit == _LARGEST_LOGIT else self._point(level + below, above)
            return low, high

        def imbalance(logit: float) -> float:
            at_low, at_high = np.clip(self.logpdf(ends(logit)), -1e300, 1e300)
            # Closer than this is rounding noise, which the search would chase for dozens of steps.
            return (
                0.0 if abs(at_low - at_high) < 1e-9 * level else float(np.arcsinh(at_low - at_high))
            )

        if mode in self.support:
            return ends(-_LARGEST_LOGIT if mode == self.support[0] else _LARGEST_LOGIT)
        return ends(solve(imbalance, 0.0, 1.0, limit=_LARGEST_LOGIT))

    def densest(self, level: float = 0.95) -> regions.Pieces | None:
        """The pieces of the highest-density region that holds `level`; `None` with no mode."""
        shortest = self.hdi(level)
        return [shortest] if shortest else None

    def prob_above(self, x: float) -> float:
        return self.sf(x)

    def prob_below(self, x: float) -> float:
        return self.cdf(x)

    def prob_at_most(self, x: float) -> float:
        return self.cdf(x)

    def prob_at_least(self, x: float) -> float:
        return self.sf(x)

    def prob_between(self, low: float, high: float) -> float:
        """With both ends included."""
        if not low <= high:
            raise InputError(
                f"The low end, {written(low)}, must not pass the high end, {written(high)}."
            )
        below = self.prob_below(low)
        if below > 0.5:
            return max(self.prob_at_least(low) - self.prob_above(high), 0.0)
        return max(self.prob_at_most(high) - below, 0.0)

    @property
    def peak(self) -> float:
        """The height that a chart should leave room for; finite even when the density is not."""
        height = self._height_at_mode()
        if height < math.inf:
            return height
        low, high = self._span_without_peak()
        margin = 0.02 * (high - low)
        return float(self.pdf([low + margin, high - margin]).max())

    def curve(self) -> tuple[Floats, Floats]:
        """Rising points and their finite densities, to be joined by straight lines."""
        x = self._curve_points()
        density = self.pdf(x)
        drawable = density < math.inf
        return x[drawable], density[drawable]

    def _draw(self, random: np.random.Generator, size: int) -> Floats:
        return self.quantile(random.random(size))

    def _figure(self) -> dict[str, Any]:
        return density_figure(*self.curve(), self.peak)

    def _curve_points(self) -> Floats:
        mode, height = self.mode, self._height_at_mode()
        if mode is None or height == math.inf:
            return curves.across(*self._span_without_peak(), self.support)
        return curves.around_peak(self.pdf, mode, height, self.support)

    def _height_at_mode(self) -> float:
        mode = self.mode
        if mode is None:
            return math.inf
        with np.errstate(over="ignore"):
            return float(np.exp(self._logpdf(floats(mode))))

    def _span_without_peak(self) -> tuple[float, float]:
        """The visible part of a flat, U-shaped or J-shaped density."""
        low, high = self.support
        mode = self.mode
        if mode is None:
            return low, high
        # A J falls away on the scale variance / mean (1 / rate for a Gamma), even when its shape
        # is so small that every usual quantile is 0.
        reach = 9 * self.sd * (self.sd / max(abs(self.mean - mode), math.ulp(mode)))
        reach = max(reach, 1000 * math.ulp(mode))
        return max(low, mode - reach), min(high, mode + reach)

    def _point(self, below: float, above: float) -> float:
        """The quantile with these chances on its two sides, found from the smaller of them."""
        return float(self._tail_quantile(np.array([min(below, above)]), upper=above < below)[0])

    def _clip(self, x: ArrayLike) -> Floats:
        low, high = self.support
        return floats(np.minimum(np.maximum(floats(x), low), high))


@lru_cache(64)
def _remembered_cut(
    belief: Distribution, low: float, high: float
) -> tuple[Distribution, float] | None:
    return belief.cut(low, high)
