"""The Beta distribution: belief about a rate, updated by successes in trials."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from bayeslab.errors import InputError
from bayeslab.inference.distributions.counts import BetaBinomial, log_beta_binomial
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.notation import Spelling, plainly
from bayeslab.inference.distributions.quantiles import Quantile, reached, two_quantiles
from bayeslab.inference.distributions.smooth import (
    BetaDensity,
    SmoothDensity,
    gamma_landmarks,
    log_odds_fall,
)
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.inference.numerics.axes import LOG_ODDS, Axis
from bayeslab.inference.numerics.inversion import solve
from bayeslab.inference.numerics.saddle_point import (
    log_beta_density,
    log_gamma_height,
    stirling_error,
)
from bayeslab.inference.numerics.tails import beta_quantile, beta_tail
from bayeslab.inference.numerics.validation import (
    counted,
    failures_of,
    inner_chance,
    ordered,
    positive,
    store,
    tail_of,
    written,
)


@dataclass(frozen=True)
class Beta(Distribution):
    """Belief about a rate between 0 and 1.

    >>> Beta(2, 8).update(successes=35, trials=100)
    Beta(alpha=37.0, beta=73.0)
    """

    alpha: float
    beta: float

    def __post_init__(self) -> None:
        store(self, alpha=positive("alpha", self.alpha), beta=positive("beta", self.beta))

    @classmethod
    def from_guess(cls, rate: float, *, worth: float) -> Self:
        """The prior with mean `rate` that counts as much as `worth` observations."""
        rate, worth = inner_chance("best guess", rate), positive("weight of the guess", worth)
        return cls(rate * worth, (1 - rate) * worth)

    @classmethod
    def from_range(cls, low: float, high: float, *, level: float = 0.9) -> Self:
        """The prior whose equal-tailed interval at `level` runs from `low` to `high`."""
        tail = tail_of(level)
        ordered(inner_chance("low end", low), inner_chance("high end", high))
        return cls._with_tails(low, tail, high, tail)

    @classmethod
    def from_quantiles(cls, first: Quantile, second: Quantile) -> Self:
        """The prior with each pair's chance below its value, such as (0.5, 0.55), (0.9, 0.8)."""
        (below, low), (up_to, high) = two_quantiles(first, second)
        low, high = inner_chance("lower rate", low), inner_chance("higher rate", high)
        return reached(cls._with_tails(low, below, high, 1 - up_to), first, second)

    @classmethod
    def from_mean_sd(cls, mean: float, sd: float) -> Self:
        widest = math.sqrt(inner_chance("mean", mean) * (1 - mean))
        if positive("standard deviation", sd) >= widest:
            raise InputError(
                f"A rate with a mean of {written(mean)} has an sd below {widest:.4g}, "
                f"not {written(sd)}. Lower it."
            )
        return cls.from_guess(mean, worth=(widest / sd) * (widest / sd) - 1)

    @classmethod
    def _with_tails(cls, low: float, below_low: float, high: float, above_high: float) -> Self:
        # On the logit axis a Beta is near normal, with mean log(α/β) and variance 1/α + 1/β.
        width = math.log1p((high - low) / low) + math.log1p((high - low) / (1 - high))
        centre = math.log(low / (1 - low)) + width / 2

        def matching_beta(log_alpha: float) -> float:
            def excess_below(log_beta: float) -> float:
                below = beta_tail(math.exp(log_alpha), math.exp(log_beta), low, upper=False)
                return float(below) - below_low

            return math.exp(solve(excess_below, log_alpha - centre, width / 4, limit=700))

        def shortfall_above(log_alpha: float) -> float:
            above = beta_tail(math.exp(log_alpha), matching_beta(log_alpha), high, upper=True)
            return above_high - float(above)

        start = math.log((1 + math.exp(centre)) * 11 / width**2)
        log_alpha = solve(shortfall_above, start, 0.5, limit=700)
        return cls(math.exp(log_alpha), matching_beta(log_alpha))

    @property
    def worth(self) -> float:
        """How many observations this belief counts as."""
        return self.alpha + self.beta

    def update(self, *, successes: float, trials: float, weight: float = 1) -> Self:
        """After `successes` in `trials`, each of which counts as `weight` of an observation."""
        successes, failures = weighted_trials(successes, trials, weight)
        return type(self)(self.alpha + successes, self.beta + failures)

    def scaled(self, factor: float) -> Self:
        """The same mean, held `factor` times as firmly."""
        factor = positive("factor", factor)
        return type(self)(self.alpha * factor, self.beta * factor)

    def predictive(self, trials: float) -> BetaBinomial:
        """The successes to expect in `trials` further trials."""
        return BetaBinomial(trials, self.alpha, self.beta)

    def log_evidence(self, *, successes: float, trials: float, weight: float = 1) -> float:
        """The log chance of exactly this many successes, averaged over this belief."""
        successes, failures = weighted_trials(successes, trials, weight)
        if trials == 0:
            return 0.0
        if successes == 0:
            return _log_chance_of_none(self.alpha, self.beta, failures)
        if failures == 0:
            return _log_chance_of_none(self.beta, self.alpha, successes)
        return float(log_beta_binomial(successes, successes + failures, self.alpha, self.beta))

    def notation(self, spell: Spelling = plainly) -> str:
        return f"Beta({spell(self.alpha, math.inf)}, {spell(self.beta, math.inf)})"

    @property
    def support(self) -> tuple[float, float]:
        return 0.0, 1.0

    @property
    def mean(self) -> float:
        return self.alpha / self.worth

    @property
    def sd(self) -> float:
        return math.sqrt(self.mean * (self.beta / self.worth) / (self.worth + 1))

    @property
    def mode(self) -> float | None:
        a, b = self.alpha, self.beta
        if a > 1 and b > 1:
            # Rounding must not move the mode to 1, where this density is 0.
            return min((a - 1) / ((a - 1) + (b - 1)), math.nextafter(1, 0))
        if a == b or max(a, b) < 1:
            return None
        return 0.0 if a < b else 1.0

    @property
    def mean_reciprocal(self) -> float:
        return (self.worth - 1) / (self.alpha - 1) if self.alpha > 1 else math.inf

    def smooth_density(self, axis: Axis | None = None) -> SmoothDensity:
        if axis in (None, LOG_ODDS):
            return BetaDensity(self.alpha, self.beta)
        return super().smooth_density(axis)

    @property
    def landmarks(self) -> Floats:
        # The log odds are the difference of two log-Gamma variables, whose reaches add like sds.
        a, b = max(self.alpha, 1), max(self.beta, 1)
        own, other = gamma_landmarks(a), gamma_landmarks(b)[::-1]
        return LOG_ODDS.value(math.log(a / b) + np.sign(own) * np.hypot(own, other))

    def log_pdf_on(self, axis: Axis, z: Floats) -> Floats:
        z = LOG_ODDS.place_of(axis, z)
        return log_odds_fall(self.alpha, self.beta, z) + self._log_top - LOG_ODDS.log_slope(z)

    @cached_property
    def _log_top(self) -> float:
        """The log density of the log odds at their peak."""
        first, second, both = map(log_gamma_height, (self.alpha, self.beta, self.worth))
        return float(first + second - both)

    def _draw(self, random: np.random.Generator, size: int) -> Floats:
        return random.beta(self.alpha, self.beta, size)

    def _logpdf(self, x: Floats) -> Floats:
        return log_beta_density(self.alpha, self.beta, x, 1 - x)

    def _tail(self, x: Floats, *, upper: bool) -> Floats:
        return beta_tail(self.alpha, self.beta, x, upper=upper)

    def _tail_quantile(self, tails: Floats, *, upper: bool) -> Floats:
        return beta_quantile(self.alpha, self.beta, tails, upper=upper)


def weighted_trials(successes: float, trials: float, weight: float = 1) -> tuple[float, float]:
    """The successes and failures that these data count as."""
    successes = counted("number of successes", successes)
    failures = failures_of(successes, counted("number of trials", trials))
    return positive("weight", weight) * successes, weight * failures


def _log_chance_of_none(a: float, b: float, n: float) -> float:
    """log B(a, b + n) / B(a, b) by Stirling's formula, with relative accuracy even next to 0."""
    errors = (stirling_error(b + n) - stirling_error(a + b + n)) - (
        stirling_error(b) - stirling_error(a + b)
    )
    return (
        (b - 0.5) * math.log1p(a / b * n / (a + b + n))
        - n * math.log1p(a / (b + n))
        - a * math.log1p(n / (a + b))
        + float(errors)
    )
