"""A prior cut to a range and multiplied by likelihoods, where no closed form is known."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayeslab.errors import InputError
from bayeslab.inference.distributions.any_shape import AnyShape
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.likelihoods import Likelihood
from bayeslab.inference.distributions.notation import Spelling, plainly
from bayeslab.inference.distributions.smooth import FittedDensity, SmoothDensity
from bayeslab.inference.numerics import curves, regions
from bayeslab.inference.numerics.adaptive import FULL_DEPTH, USUAL_DEPTH, Integral
from bayeslab.inference.numerics.arrays import Floats, Mask, distinct, floats
from bayeslab.inference.numerics.axes import LINEAR, Axis
from bayeslab.inference.numerics.memory import remembered
from bayeslab.inference.numerics.validation import chance, ordered, positive, tail_of

_SMALLEST_USUAL = 1e-8
"""A smaller tail chance needs panels further out than the usual ones."""


@dataclass(frozen=True)
class Product(AnyShape):
    """`base` from `low` to `high`, times `likelihoods`, scaled to an area of one.

    `base` is one smooth family. `between` and `update` make these.
    """

    base: Distribution
    low: float
    high: float
    likelihoods: tuple[Likelihood, ...] = ()

    def cut(self, low: float, high: float) -> tuple[Distribution, float] | None:
        low, high = max(low, self.low), min(high, self.high)
        if (low, high) == self.support:
            return self, 0.0
        kept = Product(self.base, low, high, self.likelihoods)
        if low >= high or kept.integral.is_empty:
            return None
        return kept, kept.integral.log_area - self.integral.log_area

    def times(self, likelihood: Likelihood) -> "Product":
        """After these data. However many batches come, those of one kind stay one factor."""
        if base := likelihood.conjugate(self.base):
            return Product(base, self.low, self.high, self.likelihoods)
        others = []
        for earlier in self.likelihoods:
            if both := earlier.joined(likelihood):
                likelihood = both
            else:
                others.append(earlier)
        return Product(self.base, self.low, self.high, (*others, likelihood))

    def scaled(self, factor: float) -> Distribution:
        """The same range, with the prior and the data each held `factor` times as firmly."""
        base = self.base.scaled(positive("factor", factor))  # type: ignore[attr-defined]
        likelihoods = tuple(each.scaled(factor) for each in self.likelihoods)
        return Product(base, self.low, self.high, likelihoods)

    def notation(self, spell: Spelling = plainly) -> str:
        name, (least, most) = self.base.notation(spell), self.base.support
        width = self.high - self.low
        low, high = (spell(end, width) if math.isfinite(end) else "" for end in self.support)
        if self.low > least or self.high < most:
            if math.isfinite(self.high - self.low):
                name += f" from {low} to {high}"
            else:
                name += f" above {low}" if self.low > least else f" below {high}"
        return f"{name} × the likelihood" if self.likelihoods else name

    @property
    def is_numerical(self) -> bool:
        return True

    @property
    def support(self) -> tuple[float, float]:
        return self.low, self.high

    @cached_property
    def smooth_on(self) -> Axis:
        axes = {self.base.smooth_on, *(each.axis for each in self.likelihoods)}
        return LINEAR if axes == {LINEAR} else self.axis

    @cached_property
    def corners(self) -> Floats:
        corners = np.append(self.base.corners, self.support)
        inside = (corners >= self.low) & (corners <= self.high)
        return floats(corners[inside & np.isfinite(corners)])

    @property
    def landmarks(self) -> Floats:
        return np.append(self.smooth_on.value(self.integral.edges), self.corners)

    @property
    def finite_moments(self) -> float:
        if math.isfinite(self.high - self.low):
            return math.inf
        extra = sum(each.shape.finite_moments + 1 for each in self.likelihoods)
        return self.base.finite_moments + extra

    @cached_property
    def integral(self) -> Integral:
        return self._integrated(USUAL_DEPTH)

    @cached_property
    def _deep(self) -> Integral:
        return self._integrated(FULL_DEPTH)

    def _integrated(self, depth: float) -> Integral:
        axis = self.smooth_on
        landmarks = [self.base.landmarks, *(each.landmarks for each in self.likelihoods)]
        return Integral(
            lambda z: self._log_height(axis, z) + axis.log_slope(z),
            axis,
            self.support,
            np.concatenate(landmarks),
            depth,
        )

    def __getstate__(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def _log_height(self, axis: Axis, z: Floats) -> Floats:
        logs = self.base.log_pdf_on(axis, z)
        for likelihood in self.likelihoods:
            logs = logs + likelihood.log_on(axis, z)
        return logs

    def log_pdf_on(self, axis: Axis, z: Floats) -> Floats:
        if self.smooth_on not in (axis, LINEAR):
            axis, z = self.smooth_on, self.smooth_on.place_of(axis, z)
        return self._log_height(axis, z) - self.integral.log_area

    def smooth_density(self, axis: Axis | None = None) -> SmoothDensity:
        if (axis or self.axis) is not self.smooth_on:
            return super().smooth_density(axis)
        return FittedDensity(self.smooth_on, self.log_pdf_on, self.integral.edges)

    def _logpdf(self, x: Floats) -> Floats:
        logs = self.base._logpdf(x) - self.integral.log_area
        with np.errstate(invalid="ignore"):  # a pole of the prior, where the data have no chance
            for likelihood in self.likelihoods:
                logs = logs + likelihood.log_at(x)
        return floats(np.fmax(logs, -math.inf))

    def _tail(self, x: Floats, *, upper: bool) -> Floats:
        z = self.smooth_on.place(x)
        tails = self.integral.tail(z, upper=upper)
        far = (tails < _SMALLEST_USUAL) & (x < self.high if upper else x > self.low)
        if far.any():
            tails[far] = self._deep.tail(z[far], upper=upper)
        return np.where(x <= self.low if upper else x >= self.high, 1.0, tails)

    def _tail_quantile(self, tails: Floats, *, upper: bool) -> Floats:
        return self._quantiles(tails, np.full(tails.shape, upper))

    def _quantiles(self, tails: Floats, upper: Mask) -> Floats:
        integral = self.integral if tails.min() >= _SMALLEST_USUAL else self._deep
        return self._clip(self.smooth_on.value(integral.quantile(tails, upper)))

    @remembered
    def interval(self, level: float = 0.95) -> tuple[float, float]:
        low, high = self._quantiles(np.full(2, tail_of(level)), np.array([False, True])).tolist()
        return low, high

    @cached_property
    def median(self) -> float:
        return super().median

    @property
    def has_mean(self) -> bool:
        return self.finite_moments > 1

    @property
    def mean(self) -> float:
        """Infinite if one tail is too heavy for a mean."""
        if self.has_mean:
            return self._moments[0]
        if self.low == -math.inf and self.high == math.inf:
            return self.median
        return math.inf if self.high == math.inf else -math.inf

    @property
    def sd(self) -> float:
        return self._moments[1] if self.finite_moments > 2 else math.inf

    @cached_property
    def _moments(self) -> tuple[float, float]:
        mean, spreads = self._spreads(self.integral)
        # Panels that hold no chance to speak of may still hold some of the variance.
        is_open = not math.isfinite(self.high - self.low)
        if is_open and spreads[[0, -1]].max() > 1e-5 * spreads.max():
            mean, spreads = self._spreads(self._deep)
        largest = float(spreads.max())
        sd = largest * math.sqrt(((spreads / largest) ** 2).sum()) if largest else 0.0
        return min(max(mean, self.low), self.high), sd

    def _spreads(self, integral: Integral) -> tuple[float, Floats]:
        """The mean, and the root of what each node adds to the variance."""
        x, shares = self.smooth_on.value(integral.nodes), integral.shares
        near = float(x.flat[shares.argmax()])
        mean = near + float((shares * (x - near)).sum())
        return mean, np.abs(x - mean) * np.exp(integral.log_shares / 2)

    @cached_property
    def _both_sides(self) -> Floats:
        """The corners, and a point on each side of those that are jumps."""
        return self._clip(np.append(self.corners, curves.beside(self.base.jumps)))

    @cached_property
    def _outline(self) -> tuple[Floats, Floats]:
        """Values and densities at the nodes that hold some chance, and each side of a corner."""
        axis, integral = self.smooth_on, self.integral
        z, below = integral.nodes.ravel(), integral.shares.cumsum()
        kept = slice(max(int(below.searchsorted(1e-9)) - 1, 0), below.searchsorted(1 - 1e-9) + 2)
        x = axis.value(z[kept])
        logs = integral.logs.ravel()[kept] - axis.log_slope(z[kept]) - integral.log_area
        margin = 0.05 * (x[-1] - x[0])
        corners = self._both_sides
        corners = corners[(corners >= x[0] - margin) & (corners <= x[-1] + margin)]
        x, first = np.unique(np.concatenate([corners, x]), return_index=True)
        with np.errstate(over="ignore"):
            return x, np.exp(np.concatenate([self._logpdf(corners), logs])[first])

    @cached_property
    def _poles(self) -> Floats:
        """Ends at which the density is infinite, unless the data have made that invisible."""
        x, heights = self._outline
        poles, near = x[heights == math.inf], 0.02 * (x[-1] - x[0])
        return floats([at for at in poles if self.prob_between(at - near, at + near) > 1e-4])

    @cached_property
    def mode(self) -> float | None:
        x, heights = self._outline
        if self._poles.size:
            return float(self._poles[0]) if self._poles.size == 1 else None
        x, heights = x[heights < math.inf], heights[heights < math.inf]
        if heights.min() >= heights.max() * (1 - 1e-10):
            return None if x.size > 1 else float(x[0])
        is_u_shaped = isinstance(self.base, Beta) and self.base.mode is None
        if is_u_shaped and not self.likelihoods and heights[[0, -1]].min() > heights.min():
            return None
        return regions.summit(self.pdf, x, heights)

    @cached_property
    def peak(self) -> float:
        x, heights = self._outline
        if not self._poles.size:
            highest = float(heights[heights < math.inf].max())
            return highest if self.mode is None else max(highest, self.pdf(self.mode))
        low, high = self._span_without_peak()
        clear = np.abs(x - self._poles[:, None]).min(axis=0) > 0.02 * (high - low)
        return float(heights[clear & (heights < math.inf)].max(initial=super().peak))

    def curve(self) -> tuple[Floats, Floats]:
        return self._curve

    @cached_property
    def _curve(self) -> tuple[Floats, Floats]:
        x, heights = self._outline
        x, heights = x[heights < math.inf], heights[heights < math.inf]
        if self._poles.size:
            beside = curves.across(*self._span_without_peak(), self.support)
            # Data may raise a hump beside the pole.
            hump = curves.following(x, np.minimum(heights, self.peak), self.peak)
            x = np.append(beside, hump) if self.likelihoods else beside
        else:
            x = curves.following(x, heights, self.peak)
        corners = self._both_sides[(self._both_sides >= x.min()) & (self._both_sides <= x.max())]
        x = distinct(np.concatenate([x, corners, [] if self.mode is None else [self.mode]]))
        heights = self.pdf(x)
        return x[heights < math.inf], heights[heights < math.inf]

    def _curve_points(self) -> Floats:
        return self._curve[0]


class TruncatedBeta(Product):
    """The same as `base.between(low, high)`, for a Beta."""

    def __init__(self, base: Beta, low: float, high: float) -> None:
        ordered(chance("low end", low), chance("high end", high))
        super().__init__(base, float(low), float(high))
        if self.integral.is_empty:
            raise InputError(f"The range from {low} to {high} is too narrow. Widen it.")
