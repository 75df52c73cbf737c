"""What a belief of any shape expects of further data: closed forms where there are any."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.distributions.averaging import Average
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.count_forecasts import CountForecast
from bayeslab.inference.distributions.counts import Counts, NegativeBinomial
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.distributions.learning import in_range
from bayeslab.inference.distributions.mixture import Mixture
from bayeslab.inference.distributions.normal import Normal
from bayeslab.inference.distributions.notation import Spelling, plainly
from bayeslab.inference.distributions.outcomes import (
    Amount,
    EventCount,
    NoisyMean,
    Successes,
    TotalWait,
)
from bayeslab.inference.distributions.uneven import Uneven
from bayeslab.inference.distributions.weighted import CountsMixture
from bayeslab.inference.numerics import regions
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.axes import LOG, LOG_ODDS
from bayeslab.inference.numerics.inversion import from_guesses
from bayeslab.inference.numerics.memory import remembered
from bayeslab.inference.numerics.validation import not_negative, positive, whole

_SCORES = np.linspace(-4, 4, 21)
_PAIR_WEIGHTS = special.softmax(-np.add.outer(_SCORES**2, _SCORES**2) / 2).ravel()
_CURVE_CHANCES = special.ndtr(np.linspace(-3.7, 3.7, 33))
_MOST_HALVINGS = 8
_LIKELY_ATOMS = 24


def predictive(belief: Distribution, **named: float) -> Counts | Distribution:
    """From the keywords of `Beta.predictive`, `Gamma.predictive` or `Normal.predictive`."""
    if "trials" in named:
        return successes(belief, **named)
    if "exposure" in named:
        return events(belief, **named)
    if "noise_sd" in named:
        return sample_mean(belief, **named)
    raise InputError("Say what to predict: give trials, an exposure, or a noise sd.")


def successes(belief: Distribution, trials: float) -> Counts:
    belief, trials = in_range(belief, LOG_ODDS), whole("number of trials", trials)
    closed: Counts | None = _closed(belief, Beta, lambda part: part.predictive(trials))
    return closed or _counts(belief, Successes(trials))


def events(belief: Distribution, exposure: float) -> Counts:
    belief = in_range(belief, LOG)
    if not_negative("exposure", exposure) == 0:
        return NegativeBinomial(1, 0)
    closed: Counts | None = _closed(belief, Gamma, lambda part: part.predictive(exposure))
    return closed or _counts(belief, EventCount(exposure))


def total_wait(belief: Distribution, events: float, variation: float) -> Distribution:
    belief, waits = in_range(belief, LOG), whole("number of events", events, least=1)
    if belief.cdf(0) > 0:
        raise InputError(
            "This belief allows a rate of exactly 0, at which a wait never ends. "
            "Take the weight off 0."
        )
    closed: Distribution | None = _closed(
        belief, Gamma, lambda part: part.waiting_time(events, variation=variation)
    )
    return closed or amount(belief, TotalWait(waits / variation, variation))


def sample_mean(belief: Distribution, noise_sd: float, count: float = 1) -> Distribution:
    closed: Distribution | None = _closed(
        belief, Normal, lambda part: part.predictive(noise_sd=noise_sd, count=count)
    )
    noise = positive("noise sd", noise_sd) / math.sqrt(positive("number of readings", count))
    return closed or amount(belief, NoisyMean(noise))


def _closed(belief: Distribution, family: type, forecast: Callable[[Any], Any]) -> Any:
    """The forecast of the conjugate family, or of a mixture of it; otherwise `None`."""
    if isinstance(belief, family):
        return forecast(belief)
    if belief.atoms[0].size or not all(isinstance(p, family) for _, p in belief.smooth_parts):
        return None
    weights, parts = zip(*((w, forecast(part)) for w, part in belief.smooth_parts), strict=True)
    return (CountsMixture if isinstance(parts[0], Counts) else Mixture)(parts, weights)


@dataclass(frozen=True)
class AmountForecast(Uneven):
    """An `outcome` with a density, when the unknown number follows `belief`."""

    belief: Distribution
    outcome: Amount

    def notation(self, spell: Spelling = plainly) -> str:
        return f"an average over {self.belief.notation(spell)}"

    @cached_property
    def _average(self) -> Average:
        return Average(self.belief, self.outcome)

    @property
    def is_numerical(self) -> bool:
        return bool(self.belief.smooth_parts)

    @property
    def support(self) -> tuple[float, float]:
        return self.outcome.least, math.inf

    @cached_property
    def _moments(self) -> tuple[float, float]:
        return self.outcome.moments(self.belief)

    @property
    def mean(self) -> float:
        return self._moments[0]

    @property
    def sd(self) -> float:
        return self._moments[1]

    @cached_property
    def mode(self) -> float:
        return regions.summit(self._rough_pdf, *self._curve, points=9, rounds=6)

    @property
    def peak(self) -> float:
        x, heights = self._curve
        if heights.argmax() == 0:  # a wait's density may be infinite at 0
            heights = heights[x >= self._pairs_at(floats(0.1))]
        return float(heights.max())

    @remembered
    def interval(self, level: float = 0.95) -> tuple[float, float]:
        return self._both_ends_at_once(level)

    def curve(self) -> tuple[Floats, Floats]:
        return self._curve

    def _curve_points(self) -> Floats:
        return self._curve[0]

    @cached_property
    def _curve(self) -> tuple[Floats, Floats]:
        """From rough quantiles, with a point added wherever the curve bends between two."""
        values, chances = self.belief.atoms
        humps = self.outcome.at_scores(_SCORES[5:16:5, None], values[chances > 1 / _LIKELY_ATOMS])
        x = np.union1d(self._pairs_at(_CURVE_CHANCES), humps)
        heights, unsure = self._rough_pdf(x), np.arange(x.size - 1)
        for _ in range(_MOST_HALVINGS):
            middles = (x[unsure] + x[unsure + 1]) / 2
            found = self._rough_pdf(middles)
            bent = np.abs(found - (heights[unsure] + heights[unsure + 1]) / 2)
            x, heights = np.insert([x, heights], unsure + 1, [middles, found], axis=1)
            moved = (unsure + np.arange(unsure.size))[bent > 0.01 * heights.max()]
            if not (unsure := np.union1d(moved, moved + 1)).size:
                break
        x, first = np.unique(x, return_index=True)
        return x, heights[first]

    @cached_property
    def _pairs(self) -> tuple[Floats, Floats]:
        """Outcomes from a small grid of values and of noise, with the chance passed at each."""
        values = self.belief.quantile(special.ndtr(_SCORES))
        outcomes = self.outcome.at_scores(_SCORES[:, None], values).ravel()
        order = outcomes.argsort()
        return _PAIR_WEIGHTS[order].cumsum() - _PAIR_WEIGHTS[order] / 2, outcomes[order]

    def _pairs_at(self, chances: Floats) -> Floats:
        return floats(np.interp(chances, *self._pairs))

    def _rough_pdf(self, x: Floats) -> Floats:
        return self._average.rough_chance(x.ravel()).reshape(x.shape)

    def _logpdf(self, x: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return floats(np.log(self._average.chance(x.ravel())).reshape(x.shape))

    def _tail(self, x: Floats, *, upper: bool) -> Floats:
        tails, inside = floats((x > self.outcome.least) != upper), np.isfinite(x)
        inside &= x > self.outcome.least
        tails[inside] = self._average.tail(x[inside], upper=upper)
        return tails

    def _tail_quantile(self, tails: Floats, *, upper: bool) -> Floats:
        guesses = self._pairs_at(1 - tails if upper else tails)
        return from_guesses(
            lambda x: self._tail(x, upper=upper),
            self._rough_pdf,
            tails,
            guesses,
            self.support,
            upper=upper,
        )

    def _draw(self, random: np.random.Generator, size: int) -> Floats:
        return floats(self.outcome.draw(random, self.belief._draw(random, size)))


# A prior's forecast is the same from frame to frame, and keeps what it has worked out.
_counts = lru_cache(32)(CountForecast)
amount = lru_cache(32)(AmountForecast)
