"""A belief that rules out every rate outside a range, so that no data can bring them back."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bayeslab.errors import InputError
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.counts import Counts, log_beta_binomial
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.notation import Spelling, plainly
from bayeslab.inference.distributions.smooth import SmoothDensity, TruncatedBetaDensity
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.inversion import polish, refine
from bayeslab.inference.numerics.log_tails import SMALLEST_TRUSTED, log_beta_mass
from bayeslab.inference.numerics.validation import chance, ordered, store, whole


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

    def update(self, *, successes: float, trials: float, weight: float = 1) -> Self:
        base = self.base.update(successes=successes, trials=trials, weight=weight)
        return replace(self, base=base)

    def log_evidence(self, *, successes: float, trials: float, weight: float = 1) -> float:
        """The log chance of exactly this many successes, averaged over this belief."""
        data = {"successes": successes, "trials": trials, "weight": weight}
        return self.base.log_evidence(**data) + (self.update(**data)._log_mass - self._log_mass)

    def scaled(self, factor: float) -> Self:
        """The same range, with the Beta inside it held `factor` times as firmly."""
        return replace(self, base=self.base.scaled(factor))

    def predictive(self, trials: float) -> Counts:
        """The successes to expect in `trials` further trials."""
        return TruncatedBetaBinomial(whole("number of trials", trials), self)

    def notation(self, spell: Spelling = plainly) -> str:
        low, high = (spell(end, self.high - self.low) for end in self.support)
        return f"{self.base.notation(spell)} from {low} to {high}"

    def smooth_density(self) -> SmoothDensity:
        return TruncatedBetaDensity(self.base.alpha, self.base.beta, self.low, self.high)

    @property
    def support(self) -> tuple[float, float]:
        return self.low, self.high

    @property
    def mean(self) -> float:
        return self._moments[0]

    @property
    def sd(self) -> float:
        return self._moments[1]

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

    @property
    def mean_reciprocal(self) -> float:
        if self.low > 0 or self.base.alpha <= 1:
            return super().mean_reciprocal
        log_mass = log_beta_mass(self.base.alpha - 1, self.base.beta, 0, self.high)
        return self.base.mean_reciprocal * math.exp(log_mass - self._log_mass)

    @cached_property
    def _moments(self) -> tuple[float, float]:
        """Mean and sd by quadrature: the closed forms cancel when the data lie far outside."""
        x, shares = self.smooth_density().points()
        mean = min(max(float(shares @ x), self.low), self.high)
        return mean, math.sqrt(shares @ (x - mean) ** 2)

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


@dataclass(frozen=True)
class TruncatedBetaBinomial(Counts):
    """Successes in `trials`, when their `rate` follows a truncated Beta."""

    trials: float
    rate: TruncatedBeta

    @property
    def mean(self) -> float:
        return self.trials * self.rate.mean

    @property
    def sd(self) -> float:
        between = self.trials * (self.trials - 1) * self.rate.sd**2
        return math.sqrt(self.mean * (1 - self.rate.mean) + between)

    @property
    def _stop(self) -> float:
        return self.trials + 1

    def _smooth_pmf(self, k: Floats) -> Floats:
        a, b = self.rate.base.alpha, self.rate.base.beta
        kept = log_beta_mass(a + k, b + (self.trials - k), *self.rate.support) - self.rate._log_mass
        return floats(np.exp(log_beta_binomial(k, self.trials, a, b) + kept))

    def _draw(self, random: np.random.Generator, size: int) -> NDArray[np.int64]:
        return random.binomial(int(self.trials), self.rate._draw(random, size))

    def _marks(self, focus: float) -> Floats:
        cliffs = [self.trials * end for end in self.rate.support]
        places = {0.0, self._stop, focus, self.mean, *cliffs}
        return np.concatenate([self._around(place) for place in places])
