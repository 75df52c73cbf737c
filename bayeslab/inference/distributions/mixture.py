"""A belief with several humps: one of a few beliefs is right, and we do not know which."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from bayeslab.errors import InputError
from bayeslab.inference.distributions.counts import Counts
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.notation import Spelling, plainly
from bayeslab.inference.distributions.smooth import MixtureDensity, SmoothDensity
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.inversion import polish, refine, refine_signed
from bayeslab.inference.numerics.validation import not_negative, store
from bayeslab.inference.numerics.weights import log_shares, normalise

_Part = TypeVar("_Part", Distribution, Counts)
_ZOOM = np.linspace(0, 1, 129)


@dataclass(frozen=True)
class _Weighted(Generic[_Part]):
    """Parts with a weight each. The weights are scaled to sum to 1."""

    parts: Sequence[_Part]
    weights: Sequence[float]

    def __post_init__(self) -> None:
        if len(self.weights) != len(self.parts):
            raise InputError(
                f"Give one weight for each of the {len(self.parts)} parts, not {len(self.weights)}."
            )
        total = math.fsum(not_negative("weight of a part", weight) for weight in self.weights)
        if total == 0:
            raise InputError("A mixture needs at least one part with a weight above 0.")
        store(self, parts=tuple(self.parts), weights=tuple(float(w) / total for w in self.weights))

    @property
    def mean(self) -> float:
        mean = sum(weight * part.mean for weight, part in self._live)
        return min(mean, max(part.mean for part in self.parts))  # rounding must not pass a bound

    @property
    def sd(self) -> float:
        if (mean := self.mean) == math.inf:
            return math.inf
        return math.sqrt(sum(w * (part.sd**2 + (part.mean - mean) ** 2) for w, part in self._live))

    def _draw(self, random: np.random.Generator, size: int) -> NDArray[Any]:
        shares = zip(self.parts, random.multinomial(size, self.weights), strict=True)
        return random.permutation(np.concatenate([part._draw(random, n) for part, n in shares]))

    @property
    def _live(self) -> list[tuple[float, _Part]]:
        return [(w, part) for w, part in zip(self.weights, self.parts, strict=True) if w > 0]


class CountsMixture(_Weighted[Counts], Counts):
    """What a mixture predicts of a count."""

    @property
    def _stop(self) -> float:
        return max(part._stop for _, part in self._live)

    def _smooth_pmf(self, k: Floats) -> Floats:
        return floats(sum(weight * part._smooth_pmf(k) for weight, part in self._live))

    def _marks(self, focus: float) -> Floats:
        marks = [part._marks(place) for _, part in self._live for place in (focus, part.mean)]
        return np.concatenate(marks)


class Mixture(_Weighted[Distribution], Distribution):
    """Beliefs about the same number, with a weight each. It takes the data that its parts take.

    >>> from bayeslab import Beta
    >>> Mixture([Beta(1, 1), Beta(3, 1)], [1, 2]).update(successes=1, trials=1).notation()
    '0.25 × Beta(2, 1) + 0.75 × Beta(4, 1)'
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        if not all(isinstance(part, Distribution) for part in self.parts):
            raise InputError("Each part of a mixture must be a belief about one number.")
        if len({part.axis for part in self.parts}) > 1:
            raise InputError(
                f"The parts of {self.notation()} are about different kinds of number. "
                "Mix beliefs of one family."
            )

    def update(self, **data: float) -> Self:
        """Each part updates alone, and gains weight by how well it predicted the data."""
        weights, _ = self._reweighed(data)
        return type(self)(self._each("update", **data), weights.tolist())

    def log_evidence(self, **data: float) -> float:
        return self._reweighed(data)[1]

    def scaled(self, factor: float) -> Self:
        """The same weights, with each part held `factor` times as firmly."""
        return type(self)(self._each("scaled", factor), self.weights)

    def predictive(self, *size: float, **named: float) -> "Counts | Mixture":
        parts = self._each("predictive", *size, **named)
        return (CountsMixture if isinstance(parts[0], Counts) else Mixture)(parts, self.weights)

    def waiting_time(self, events: float = 1, *, variation: float = 1) -> Distribution:
        return Mixture(self._each("waiting_time", events, variation=variation), self.weights)

    def notation(self, spell: Spelling = plainly) -> str:
        terms = [(spell(w, math.inf), part.notation(spell)) for w, part in self._live]
        return " + ".join(f"{w} × ({t})" if " + " in t else f"{w} × {t}" for w, t in terms)

    def _each(self, method: str, *args: float, **named: float) -> list[Any]:
        """The answers of the parts, whose family settles what the arguments are."""
        return [getattr(part, method)(*args, **named) for part in self.parts]

    def _reweighed(self, data: dict[str, float]) -> tuple[Floats, float]:
        return normalise(log_shares(self.weights) + floats(self._each("log_evidence", **data)))

    @property
    def support(self) -> tuple[float, float]:
        lows, highs = zip(*(part.support for _, part in self._live), strict=True)
        return min(lows), max(highs)

    @property
    def has_mean(self) -> bool:
        return all(part.has_mean for _, part in self._live)

    @property
    def mean_reciprocal(self) -> float:
        return sum(weight * part.mean_reciprocal for weight, part in self._live)

    def smooth_density(self) -> SmoothDensity:
        return MixtureDensity([(weight, part.smooth_density()) for weight, part in self._live])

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

    def _curve_points(self) -> Floats:
        # A part that the data have written off must not stretch the curve.
        visible = 1e-6 * max(weight * part.peak for weight, part in self._live)
        points = [
            part._curve_points()
            for weight, part in self._live
            if weight > 1e-6 or weight * part._height_at_mode() > visible
        ]
        # The density drops where a truncated part ends, so a point goes just outside it.
        outside = np.nextafter([part.support for _, part in self._live], [-np.inf, np.inf])
        x = np.concatenate(points)
        return np.union1d(x, outside[(outside > x.min()) & (outside < x.max())])

    def _span_without_peak(self) -> tuple[float, float]:
        x = self._curve_points()
        return float(x[0]), float(x[-1])

    def _logpdf(self, x: Floats) -> Floats:
        logs = [math.log(weight) + part.logpdf(x) for weight, part in self._live]
        return floats(np.logaddexp.reduce(logs))

    def _tail(self, x: Floats, *, upper: bool) -> Floats:
        total = sum(weight * part._tail(part._clip(x), upper=upper) for weight, part in self._live)
        return floats(np.minimum(total, 1.0))

    def _tail_quantile(self, tails: Floats, *, upper: bool) -> Floats:
        def chance(x: Floats, _: object = None) -> Floats:
            return self._tail(x, upper=upper)

        # Each part offers two guesses: right if the parts coincide, and right if they lie apart.
        offers, passed = [], 0.0
        for weight, part in sorted(self._live, key=lambda pair: pair[1].mean, reverse=upper):
            shares = np.concatenate([tails, np.clip(tails - passed, 0, weight) / weight])
            offers.append(part.quantile(1 - shares if upper else shares))
            passed += weight
        guesses = np.concatenate(offers).reshape(-1, len(tails))
        best = np.abs(chance(guesses) - tails).argmin(axis=0)
        x = guesses[best, np.arange(len(tails))]
        x = polish(chance, self.pdf, tails, x, self.support, upper=upper)
        if self.support[0] < 0:
            return refine_signed(chance, tails, x, upper=upper)
        return refine(chance, tails, x, self.support, upper=upper)
