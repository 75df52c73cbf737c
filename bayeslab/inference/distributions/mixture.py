"""A belief with several humps: the rate follows one of a few Betas, and we do not know which."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from bayeslab.errors import InputError
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.inversion import polish, refine
from bayeslab.inference.numerics.tails import beta_quantile
from bayeslab.inference.numerics.validation import not_negative, store
from bayeslab.inference.numerics.weights import log_shares, normalise

_ZOOM = np.linspace(0, 1, 129)


@dataclass(frozen=True)
class BetaMixture(Distribution):
    """Betas with a weight each. The weights are scaled to sum to 1."""

    parts: tuple[Beta, ...]
    weights: tuple[float, ...]

    def __post_init__(self) -> None:
        if len(self.weights) != len(self.parts):
            raise InputError(
                f"Give one weight for each of the {len(self.parts)} parts, not {len(self.weights)}."
            )
        total = math.fsum(not_negative("weight of a part", weight) for weight in self.weights)
        if total == 0:
            raise InputError("A mixture needs at least one part with a weight above 0.")
        store(self, parts=tuple(self.parts), weights=tuple(float(w) / total for w in self.weights))

    def update(self, *, successes: float, trials: float) -> Self:
        """Each part updates alone, and gains weight by how well it predicted the data."""
        evidence = [part.log_evidence(successes=successes, trials=trials) for part in self.parts]
        weights, _ = normalise(log_shares(self.weights) + floats(evidence))
        parts = tuple(part.update(successes=successes, trials=trials) for part in self.parts)
        return type(self)(parts, tuple(weights.tolist()))

    @property
    def support(self) -> tuple[float, float]:
        return 0.0, 1.0

    @property
    def mean(self) -> float:
        return min(sum(weight * part.mean for weight, part in self._live), 1.0)

    @property
    def sd(self) -> float:
        mean = self.mean
        return math.sqrt(sum(w * (part.sd**2 + (part.mean - mean) ** 2) for w, part in self._live))

    @property
    def mode(self) -> float | None:
        x = self._curve_points()
        density = self.pdf(x)
        if np.isinf(density).sum() > 1 or density.min() >= density.max() * (1 - 1e-12):
            return None
        for _ in range(3):
            best = int(density.argmax())
            if x[best] in self.support:
                return float(x[best])
            low, high = x[max(best - 1, 0)], x[min(best + 1, len(x) - 1)]
            x = low + (high - low) * _ZOOM
            density = self.pdf(x)
        return float(x[density.argmax()])

    @property
    def peak(self) -> float:
        height = self._height_at_mode()
        if height < math.inf:
            return height
        humps = self.pdf([part.mode for _, part in self._live if part.mode is not None])
        alone = max(weight * part.peak for weight, part in self._live)
        return float(humps[humps < math.inf].max(initial=max(alone, super().peak)))

    def hdi(self, level: float = 0.95) -> tuple[float, float] | None:
        """`None` when there are several visible humps, whose densest part is not one interval."""
        _, density = self.curve()
        banks = np.minimum(
            np.maximum.accumulate(density), np.maximum.accumulate(density[::-1])[::-1]
        )
        return None if (banks - density).max() > 1e-3 * self.peak else super().hdi(level)

    @property
    def _live(self) -> list[tuple[float, Beta]]:
        return [(w, part) for w, part in zip(self.weights, self.parts, strict=True) if w > 0]

    def _curve_points(self) -> Floats:
        # A part that the data have written off must not stretch the curve.
        visible = 1e-6 * max(weight * part.peak for weight, part in self._live)
        points = [
            part._curve_points()
            for weight, part in self._live
            if weight > 1e-6 or weight * part._height_at_mode() > visible
        ]
        return np.unique(np.concatenate(points))

    def _span_without_peak(self) -> tuple[float, float]:
        x = self._curve_points()
        return float(x[0]), float(x[-1])

    def _logpdf(self, x: Floats) -> Floats:
        logs = [math.log(weight) + part._logpdf(x) for weight, part in self._live]
        return floats(np.logaddexp.reduce(logs))

    def _tail(self, x: Floats, *, upper: bool) -> Floats:
        total = sum(weight * part._tail(x, upper=upper) for weight, part in self._live)
        return floats(np.minimum(total, 1.0))

    def _tail_quantile(self, tails: Floats, *, upper: bool) -> Floats:
        def chance(x: Floats, _: object = None) -> Floats:
            return self._tail(x, upper=upper)

        # Each part offers two guesses: right if the parts coincide, and right if they lie apart.
        offers, passed = [], 0.0
        for weight, part in sorted(self._live, key=lambda pair: pair[1].mean, reverse=upper):
            shares = np.concatenate([tails, np.clip(tails - passed, 0, weight) / weight])
            offers.append(beta_quantile(part.alpha, part.beta, shares, upper=upper))
            passed += weight
        guesses = np.concatenate(offers).reshape(-1, len(tails))
        best = np.abs(chance(guesses) - tails).argmin(axis=0)
        x = polish(
            chance, self.pdf, tails, guesses[best, np.arange(len(tails))], (0, 1), upper=upper
        )
        return refine(chance, tails, x, self.support, upper=upper)
