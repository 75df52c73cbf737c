"""The posterior of a straight line: flat in its height and in the log of the noise.

A prior on the slope is normal, and does not scale with the noise. Given the noise everything is
then normal, so a height or a forecast is a mixture of normals over a grid of noises.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.distributions import learning
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.likelihoods import SampleMean
from bayeslab.inference.distributions.mixture import Mixture
from bayeslab.inference.distributions.normal import Normal
from bayeslab.inference.distributions.student import StudentT
from bayeslab.inference.line.allowance import Allowance
from bayeslab.inference.line.pairs import Pairs
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.validation import finite, readings, tail_of

# A noise is left out if its log density is this far below the highest.
_DEPTH = 30
_MOST_STEPS = 100
_GOLDEN = (math.sqrt(5) - 1) / 2


def fit_line(
    x: ArrayLike,
    y: ArrayLike,
    *,
    slope_prior: Normal | None = None,
    allowance: Allowance | None = None,
) -> "Line":
    """The line through these points. With no `slope_prior`, its ranges are the textbook's.

    `allowance_for(x, y)` gives the `allowance` that the page makes for patterns in the residuals.

    >>> line = fit_line([1, 2, 3, 4], [2, 4, 5, 8])
    >>> round(line.slope.mean, 2), round(line.forecast(5).mean, 2)
    (1.9, 9.5)
    """
    return Line(replace(Pairs.of(x, y), allowance=allowance or Allowance()), slope_prior)


@dataclass(frozen=True)
class Line:
    """What is believed of a line after some points."""

    pairs: Pairs
    slope_prior: Normal | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.slope_prior, Normal | None):
            raise InputError("The prior on the slope must be a Normal, such as Normal(3, 1.5).")
        self.pairs.likelihood()

    @cached_property
    def slope(self) -> Distribution:
        alone = self.pairs.likelihood()
        return learning.learn(self.slope_prior, SampleMean(alone))[0] if self.slope_prior else alone

    @property
    def marginal(self) -> Distribution:
        return self.slope

    def height(self, x: float) -> Distribution:
        """The line's value at x, which is the average of y there."""
        return self._belief(x, new=False)

    def forecast(self, x: float) -> Distribution:
        """One new reading at x."""
        return self._belief(x, new=True)

    def band(self, x: ArrayLike, level: float = 0.95, *, new: bool = False) -> Floats:
        """Rows of low ends, medians and high ends: of `height`, or if `new` of `forecast`."""
        base, lever, own = self._terms(readings(x).ravel(), new)
        tail = tail_of(level)
        if not self.slope_prior:
            reach = -special.stdtrit(self.pairs.freedom, tail) * np.hypot(lever, own)
            return base + np.outer([-1, 0, 1], reach)
        means, sds = self._normals(lever, own)
        return base + _quantiles(self._grid[0], means, sds, floats([tail, 0.5, 1 - tail]))

    def centre(self, x: ArrayLike) -> Floats:
        """The straight line with the median slope, at the height that best suits it."""
        across, slope = floats(x) - self.pairs.x_mean, self.slope.median
        return floats(self._height_given(floats(slope)) + slope * across)

    def intercept(self, x: float = 0.0, level: float = 0.95) -> tuple[float, float]:
        """The range of the straight line's own height at x, which follows no bend."""
        straight = replace(self.pairs.allowance, bend=0.0, bend_error=0.0)
        is_bent = straight != self.pairs.allowance
        line = replace(self, pairs=replace(self.pairs, allowance=straight)) if is_bent else self
        low, _, high = line.band(x, level).ravel().tolist()
        return low, high

    @cached_property
    def surprise(self) -> float:
        """The chance, under the prior, of a slope by least squares this far from its mean."""
        if not self.slope_prior:
            return 1.0
        df, gap, prior_variance = self._standardised()
        logs = _log_noises(df, 0)
        variances = np.exp(2 * logs)
        weights = special.softmax(-df * (logs + 0.5 / variances))
        return float(2 * weights @ special.ndtr(-abs(gap) / np.sqrt(variances + prior_variance)))

    def plausible_lines(self, count: int) -> tuple[Floats, Floats]:
        """Slopes, and heights at the mean of x, at fixed quantiles that cover their posterior."""
        pairs, turn = self.pairs, np.arange(count) + 0.5
        slopes = self.slope.quantile(turn / count)
        own = self.noise_given(slopes) * math.sqrt(pairs.allowance.height_variance / pairs.count)
        scores = special.stdtrit(pairs.freedom + 1, turn * _GOLDEN % 1)
        return slopes, self._height_given(slopes) + own * scores

    def _height_given(self, slope: Floats) -> Floats:
        pairs = self.pairs
        return pairs.y_mean - (slope - pairs.slope) * pairs.allowance.pivot * pairs.x_sd

    def noise_given(self, slope: ArrayLike) -> Floats:
        """The sd of the points about a line with this slope, on count − 1."""
        alone = self.pairs.likelihood()
        gap = (floats(slope) - alone.centre) / alone.scale
        return floats(self.pairs.noise * np.sqrt((alone.df + gap * gap) / (alone.df + 1)))

    def ridge_penalty(self, slope: float) -> float:
        """The λ in RSS + λ (slope − prior mean)². At the posterior's peak, ridge finds the peak."""
        if not self.slope_prior:
            return 0.0
        ratio = float(self.noise_given(slope)) / self.slope_prior.sd
        return ratio * ratio * self.pairs.allowance.slope_variance

    def _terms(self, x: Floats, new: bool) -> tuple[Floats, Floats, Floats]:
        """The value by least squares, its move for one standard error of slope, and other doubt."""
        pairs, allowed = self.pairs, self.pairs.allowance
        across = x - pairs.x_mean
        z = across / pairs.x_sd
        bow = allowed.bow(z, pairs.count) if allowed.bend else np.zeros_like(z)
        base = pairs.y_mean + pairs.slope * across + pairs.noise * allowed.bend * bow
        lever = (across - allowed.pivot * pairs.x_sd) * pairs.likelihood().scale
        own = np.hypot(math.sqrt(allowed.height_variance / pairs.count), allowed.bend_error * bow)
        return base, lever, pairs.noise * (np.hypot(own, allowed.spread(z)) if new else own)

    def _belief(self, x: float, *, new: bool) -> Distribution:
        base, lever, own = self._terms(floats([finite("x", x)]), new)
        if not self.slope_prior:
            return StudentT(self.pairs.freedom, float(base[0]), math.hypot(lever[0], own[0]))
        means, sds = self._normals(lever, own)
        parts = map(Normal, (base + means[0]).tolist(), sds[0].tolist())
        return Mixture(list(parts), self._grid[0].tolist())

    def _normals(self, lever: Floats, own: Floats) -> tuple[Floats, Floats]:
        """Means and sds, with a row for each x and a column for each noise."""
        _, noises, moves, doubts = self._grid
        return np.outer(lever, moves), np.hypot(np.outer(lever, doubts), np.outer(own, noises))

    def _standardised(self) -> tuple[float, float, float]:
        """Degrees of freedom, and the prior's mean and variance in the data's standard errors."""
        assert self.slope_prior
        alone = self.pairs.likelihood()
        gap = (self.slope_prior.mean - alone.centre) / alone.scale
        return alone.df, gap, (self.slope_prior.sd / alone.scale) ** 2

    @cached_property
    def _grid(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Weights; noises over that of the residuals; and given each, the slope's mean and sd.

        The slope is in standard errors from that of least squares. The trapezoid rule in the log
        of the noise converges geometrically.
        """
        df, gap, prior_variance = self._standardised()
        logs = _log_noises(df, gap)
        variances = np.exp(2 * logs)
        both = variances + prior_variance
        heights = -df * (logs + 0.5 / variances) - (np.log(both) + gap * gap / both) / 2
        kept = heights >= heights.max() - _DEPTH
        pull = (variances / both)[kept]
        weights = special.softmax(heights[kept])
        return weights, np.exp(logs[kept]), gap * pull, np.sqrt(prior_variance * pull)


def _log_noises(df: float, gap: float) -> Floats:
    """Over that of the residuals. They reach as high as a slope `gap` errors away calls for."""
    reach = math.sqrt(2 * _DEPTH / df)
    top = math.log1p(gap * gap / df) / 2 + reach + _DEPTH / df
    return floats(np.arange(-min(reach, 3), top, 0.5 / math.sqrt(df + 8)))


def _quantiles(weights: Floats, means: Floats, sds: Floats, chances: Floats) -> Floats:
    """A row for each chance, of mixtures of normals. Newton's method, inside a bracket."""
    wanted = special.ndtri(chances)[:, None]
    each = means + wanted[..., None] * sds
    low, high, x = each.min(axis=-1), each.max(axis=-1), each @ weights
    for _ in range(_MOST_STEPS):
        z = (x[..., None] - means) / sds
        score = special.ndtri(np.minimum(special.ndtr(z) @ weights, 1))
        miss = wanted - score
        low, high = np.where(miss > 0, x, low), np.where(miss > 0, high, x)
        with np.errstate(all="ignore"):
            moved = x + miss * np.exp(-score * score / 2) / (np.exp(-z * z / 2) / sds @ weights)
        x = np.where((moved >= low) & (moved <= high), moved, (low + high) / 2)
        if np.abs(miss).max(initial=0) < 1e-5:
            break
    return floats(x)
