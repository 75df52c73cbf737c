"""A belief that rules out every rate outside a range, so that no data can bring them back."""

import math
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.polynomial import legendre
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.inversion import polish, refine
from bayeslab.inference.numerics.log_tails import SMALLEST_TRUSTED, log_beta_mass
from bayeslab.inference.numerics.validation import chance, ordered, store

_NODES, _WEIGHTS = legendre.leggauss(16)
_WIDENING = 2.0 ** np.arange(-2, 64, 0.5)


@dataclass(frozen=True)
class TruncatedBeta(Distribution):
    """`base` between `low` and `high`, scaled up to a total of 1."""

    base: Beta
    low: float
    high: float
    _log_mass: float = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        ordered(chance("low end", self.low), chance("high end", self.high))
        store(self, low=float(self.low), high=float(self.high))
        store(self, _log_mass=float(self._log_base_between(self.low, self.high)))
        if self._log_mass == -math.inf:
            raise InputError(f"The range from {self.low} to {self.high} is too narrow. Widen it.")

    def update(self, *, successes: float, trials: float) -> Self:
        return type(self)(self.base.update(successes=successes, trials=trials), self.low, self.high)

    @property
    def support(self) -> tuple[float, float]:
        return self.low, self.high

    @property
    def mean(self) -> float:
        return self._moments()[0]

    @property
    def sd(self) -> float:
        return self._moments()[1]

    @property
    def mode(self) -> float | None:
        mode = self.base.mode
        if mode is not None:
            return min(max(mode, self.low), self.high)
        if self.base.alpha == 1:
            return None
        trough = (1 - self.base.alpha) / (2 - self.base.worth)
        if self.low < trough < self.high:
            return None
        return self.low if trough >= self.high else self.high

    def _moments(self) -> tuple[float, float]:
        """Mean and sd by quadrature, because the closed forms cancel when the data lie far outside.

        On the logit axis the density has one peak and no pole. Panels widen from there.
        """
        a, b = self.base.alpha, self.base.beta
        bounds = special.logit([self.low, self.high])
        centre = float(np.clip(math.log(a / b), *bounds))
        top, rest = float(special.expit(centre)), float(special.expit(-centre))
        steepness = 1 + abs(a * rest - b * top) + math.sqrt((a + b) * top * rest)
        steps = _WIDENING / steepness
        steps = steps[steps < 100 + 100 / min(a, b)]
        edges = np.unique(np.clip(np.concatenate([-steps, [0], steps]), *(bounds - centre)))
        halves = np.diff(edges)[:, None] / 2
        logits = centre + edges[:-1, None] + halves * (1 + _NODES)
        logs = a * special.log_expit(logits) + b * special.log_expit(-logits)
        weights = halves * _WEIGHTS * np.exp(logs - logs.max())
        weights /= weights.sum()
        x = special.expit(logits)
        mean = min(max(float((weights * x).sum()), self.low), self.high)
        return mean, math.sqrt((weights * (x - mean) ** 2).sum())

    def _log_base_between(self, low: float | Floats, high: float | Floats) -> Floats:
        return log_beta_mass(self.base.alpha, self.base.beta, low, high)

    def _logpdf(self, x: Floats) -> Floats:
        return self.base._logpdf(x) - self._log_mass

    def _tail(self, x: Floats, *, upper: bool) -> Floats:
        logs = (
            self._log_base_between(x, self.high) if upper else self._log_base_between(self.low, x)
        )
        return floats(np.exp(np.minimum(logs - self._log_mass, 0.0)))

    def _tail_quantile(self, tails: Floats, *, upper: bool) -> Floats:
        below, above = (1 - tails, tails) if upper else (tails, 1 - tails)
        mass = math.exp(self._log_mass)
        if mass > SMALLEST_TRUSTED:
            below = self.base.prob_below(self.low) + mass * below
            above = self.base.prob_above(self.high) + mass * above
            x = np.empty(len(tails))
            for side, chosen, shares in (
                (False, below <= above, below),
                (True, below > above, above),
            ):
                if chosen.any():
                    x[chosen] = self.base._tail_quantile(shares[chosen], upper=side)
            return self._clip(x)

        def tail(x: Floats, _: object = None) -> Floats:
            return self._tail(x, upper=upper)

        # So far out, the density falls almost exponentially from the end nearer to the data.
        if self.base.mean > self.high:
            x = self.high + np.log(below) / self.peak
        else:
            x = self.low - np.log(above) / self.peak
        x = polish(tail, self.pdf, tails, self._clip(x), self.support, upper=upper)
        return refine(tail, tails, x, self.support, upper=upper)
