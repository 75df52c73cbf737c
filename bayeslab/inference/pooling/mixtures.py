"""The posteriors of many groups at once. Each is a mixture over what the groups have in common."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import special

from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics.arrays import Floats, Indices, floats
from bayeslab.inference.numerics.saddle_point import log_beta_density, log_gamma_height
from bayeslab.inference.numerics.tails import beta_tail

_MOST_STEPS = 200
# With both shapes past this, scipy's Beta tails are slow, and an expansion is right to 1e-6.
_NEARLY_NORMAL = 3e4


@dataclass(frozen=True, eq=False)
class Mixtures(ABC):
    """Two parameters with a row for each group and a column for each part, and the parts' weights.

    A "place" is a value on an axis with no ends, along which each part is roughly normal.
    """

    weights: Floats
    first: Floats
    second: Floats

    @property
    @abstractmethod
    def support(self) -> tuple[float, float]: ...

    @abstractmethod
    def value(self, places: Floats) -> Floats: ...

    @abstractmethod
    def place(self, values: Floats) -> Floats: ...

    @abstractmethod
    def slope(self, places: Floats) -> Floats:
        """How fast the value grows with the place."""

    @abstractmethod
    def part_tails(self, places: Floats, *, upper: bool) -> Floats:
        """Each part's chance below, or above, places that broadcast against the parameters."""

    @abstractmethod
    def part_densities(self, places: Floats) -> Floats:
        """Along the axis of places."""

    @abstractmethod
    def part_moments(self) -> tuple[Floats, Floats]:
        """The mean and the variance of each part's value."""

    @abstractmethod
    def with_moments(self, means: Floats, variances: Floats) -> Self:
        """Parts of the same family, with these in place of their own."""

    @abstractmethod
    def part_places(self) -> tuple[Floats, Floats]:
        """Roughly the centre and the sd of each part's place."""

    def rows(self, which: Indices) -> Self:
        return replace(self, first=self.first[which], second=self.second[which])

    def part(self, column: int) -> Self:
        first, second = self.first[:, column, None], self.second[:, column, None]
        return replace(self, weights=np.ones(1), first=first, second=second)

    def tails(self, places: Floats, *, upper: bool) -> Floats:
        """With a place for each group, or with any number for a single group."""
        return np.minimum(self.part_tails(places[..., None], upper=upper) @ self.weights, 1)

    def densities(self, places: Floats) -> Floats:
        return self.part_densities(places[..., None]) @ self.weights

    def quantiles(self, tails: float | Floats, *, upper: bool) -> Floats:
        """Newton's steps on the normal score of each tail, kept inside a bracket."""
        sign, (centres, sds) = -1 if upper else 1, self.part_places()
        reach = np.exp(np.log(sds) @ self.weights)
        scores = np.broadcast_to(sign * special.ndtri(tails), reach.shape)
        z = floats(centres[:, self.weights.argmax()] + scores * reach)
        lows, highs, rows = np.full(len(z), -np.inf), np.full(len(z), np.inf), np.arange(len(z))
        for turn in range(_MOST_STEPS):
            part, at = self.rows(rows), z[rows]
            with np.errstate(all="ignore"):
                reached = sign * special.ndtri(part.tails(at, upper=upper))
                miss = scores[rows] - reached
                step = (
                    miss * np.exp(-(reached**2) / 2) / math.sqrt(2 * math.pi) / part.densities(at)
                )
                low = lows[rows] = np.where(miss > 0, at, lows[rows])
                high = highs[rows] = np.where(miss > 0, highs[rows], at)
                longest = 4.0 ** min(turn, 30) * reach[rows]
                fits = (at + step >= low) & (at + step <= high) & (np.abs(step) < longest)
                # Far from the answer the tail is rounding noise, and a step can be a crawl.
                fits &= np.abs(miss) < (0.01 if turn % 4 == 3 else 3)
                outwards = at + np.sign(miss) * longest
                otherwise = np.where(high - low < np.inf, (low + high) / 2, outwards)
                z[rows] = np.where(fits, at + step, otherwise)
                is_pinned = np.abs(self.value(high) - self.value(low)) < 1e-300
            rows = rows[~((fits & (np.abs(miss) < 1e-4)) | is_pinned)]
            if not rows.size:
                break
        return self.value(z)


@dataclass(frozen=True, eq=False)
class Betas(Mixtures):
    """The parameters are the two shapes, and the values run from 0 to `top`."""

    top: float = 1.0

    @property
    def support(self) -> tuple[float, float]:
        return 0.0, self.top

    def value(self, places: Floats) -> Floats:
        return floats(self.top * special.expit(places))

    def place(self, values: Floats) -> Floats:
        return floats(special.logit(np.clip(values / self.top, 0, 1)))

    def slope(self, places: Floats) -> Floats:
        return floats(self.value(places) * special.expit(-places))

    def part_tails(self, places: Floats, *, upper: bool) -> Floats:
        shapes = (self.second, self.first) if upper else (self.first, self.second)
        a, b, z = np.broadcast_arrays(*shapes, -places if upper else places)
        tails, large = np.empty(a.shape), np.minimum(a, b) > _NEARLY_NORMAL
        tails[large] = _nearly_normal_tail(a[large], b[large], z[large])
        # Past odds of a million, the distance from 1 has the digits that the rate has lost.
        near_one = ~large & (z > 14)
        tails[near_one] = beta_tail(
            b[near_one], a[near_one], special.expit(-z[near_one]), upper=True
        )
        rest = ~(large | near_one)
        tails[rest] = beta_tail(a[rest], b[rest], special.expit(z[rest]), upper=False)
        return tails

    def part_densities(self, places: Floats) -> Floats:
        z = np.clip(places, -600, 600)
        x, rest = special.expit(z), special.expit(-z)
        return floats(np.exp(log_beta_density(self.first, self.second, x, rest)) * x * rest)

    def part_moments(self) -> tuple[Floats, Floats]:
        worth = self.first + self.second
        means = self.top * self.first / worth
        return means, means * self.top * self.second / worth / (worth + 1)

    def with_moments(self, means: Floats, variances: Floats) -> Self:
        shares = np.clip(means / self.top, 1e-200, 1 - 1e-15)
        worth = np.maximum(shares * (1 - shares) * self.top**2 / variances - 1, 1e-9)
        return replace(self, first=worth * shares, second=worth * (1 - shares))

    def part_places(self) -> tuple[Floats, Floats]:
        a, b = self.first, self.second
        sds = np.sqrt((1 + 1 / a) / a + (1 + 1 / b) / b)
        return floats(special.digamma(a) - special.digamma(b)), sds


def _nearly_normal_tail(a: Floats, b: Floats, z: Floats) -> Floats:
    """Cornish and Fisher's expansion of the log odds, to the skewness."""
    sd = np.sqrt(1 / (a - 0.5) + 1 / (b - 0.5))
    score = np.clip((z - np.log((a - 0.5) / (b - 0.5))) / sd, -40, 40)
    skew = (1 / b**2 - 1 / a**2) / sd**3
    return floats(special.ndtr(score - skew * (score**2 - 1) / 6))


@dataclass(frozen=True, eq=False)
class Students(Mixtures):
    """The parameters are a centre and a scale. With infinite `df` the parts are normal."""

    df: float = math.inf

    @property
    def support(self) -> tuple[float, float]:
        return -math.inf, math.inf

    def value(self, places: Floats) -> Floats:
        return places

    def place(self, values: Floats) -> Floats:
        return values

    def slope(self, places: Floats) -> Floats:
        return np.ones_like(places)

    def part_tails(self, places: Floats, *, upper: bool) -> Floats:
        t = (places - self.first) / self.second * (-1 if upper else 1)
        return floats(special.ndtr(t) if self.df == math.inf else special.stdtr(self.df, t))

    def part_densities(self, places: Floats) -> Floats:
        squares, df = ((places - self.first) / self.second) ** 2, self.df
        logs = -squares / 2
        if df < math.inf:
            height = log_gamma_height(df / 2) - log_gamma_height((df + 1) / 2)
            logs = height + (df + 1) / 2 * (math.log1p(1 / df) - np.log1p(squares / df)) - 0.5
        return floats(np.exp(logs) / (math.sqrt(2 * math.pi) * self.second))

    def part_moments(self) -> tuple[Floats, Floats]:
        return self.first, self.second**2 * (1 / (1 - 2 / self.df) if self.df > 2 else math.inf)

    def with_moments(self, means: Floats, variances: Floats) -> Self:
        return replace(self, first=means, second=np.sqrt(variances), df=math.inf)

    def part_places(self) -> tuple[Floats, Floats]:
        return self.first, self.second


@dataclass(frozen=True, eq=False)
class GroupPosterior(Distribution):
    """One row of some mixtures, as a belief like any other."""

    mixtures: Mixtures
    row: int = 0

    @cached_property
    def _own(self) -> Mixtures:
        return self.mixtures.rows(np.array([self.row]))

    @property
    def support(self) -> tuple[float, float]:
        return self.mixtures.support

    @property
    def is_numerical(self) -> bool:
        return True

    @cached_property
    def mean(self) -> float:
        return float(self._own.part_moments()[0][0] @ self._own.weights)

    @property
    def sd(self) -> float:
        means, variances = self._own.part_moments()
        return math.sqrt((variances + (means - self.mean) ** 2)[0] @ self._own.weights)

    @cached_property
    def mode(self) -> float:
        low, high = self.interval(0.999)
        for _ in range(6):
            x = np.linspace(low, high, 33)
            best = int(self.logpdf(x).argmax())
            low, high = x[max(best - 1, 0)], x[min(best + 1, 32)]
        return float(x[best])

    def _logpdf(self, x: Floats) -> Floats:
        places = self._own.place(x.ravel())
        if self.support[0] == 0:
            places = np.clip(places, -600, 600)
        with np.errstate(divide="ignore"):
            return np.log(self._own.densities(places) / self._own.slope(places)).reshape(x.shape)

    def _tail(self, x: Floats, *, upper: bool) -> Floats:
        return self._own.tails(self._own.place(x.ravel()), upper=upper).reshape(x.shape)

    def _tail_quantile(self, tails: Floats, *, upper: bool) -> Floats:
        batches = np.array_split(tails, len(tails) // 500 + 1)
        copies = (self._own.rows(np.zeros(len(batch), np.intp)) for batch in batches)
        pairs = zip(copies, batches, strict=True)
        return np.concatenate([each.quantiles(batch, upper=upper) for each, batch in pairs])
