"""A normal mean, with the noise known (Normal-Normal) or not (Normal-Inverse-Gamma)."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from bayeslab.core import spacing
from bayeslab.core.controls import Choice, Number, amount, count
from bayeslab.core.data_form import DataForm, Findings
from bayeslab.core.model import Model
from bayeslab.core.prior_form import PARAMETERS, SURE, PriorForm, Statement
from bayeslab.core.rounding import rounded_pair, tidy
from bayeslab.core.rows import Rows
from bayeslab.core.settings import Changes, Label, Settings
from bayeslab.core.shape import Shape
from bayeslab.errors import InputError
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.mean_and_noise import MeanAndNoise
from bayeslab.inference.distributions.normal import Normal
from bayeslab.inference.distributions.normal_inverse_gamma import NormalInverseGamma
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.inference.numerics.validation import positive
from bayeslab.inference.observations import (
    Belief,
    Observations,
    Readings,
)
from bayeslab.inference.variation import beyond_known_noise
from bayeslab.models import allowance
from bayeslab.models.priors import (
    HUGE,
    Quantile,
    by_mean_and_sd,
    by_quantiles,
    by_range,
    vague_switch,
)
from bayeslab.models.stories import OWN, STORY, is_own, rows_for, worded, words_for

PRIOR_SD = amount("prior_sd", "Prior doubt (sd)", 0.5, spacing.ratios(0.02, 10))
NOISE = amount("noise", "Noise of one reading (sd)", 0.2, spacing.ratios(0.02, 10))
NOISE_WORTH = amount("noise_worth", "That noise is a guess worth, in readings", 4, low=1)
PRIOR_MEAN: Number[float] = amount(
    "prior_mean",
    "Prior guess",
    36.5,
    low=-HUGE,
    placed=lambda s: spacing.around(s[PRIOR_MEAN], 4 * max(s[PRIOR_SD], s[NOISE])),
)
MEAN_VAGUE = vague_switch("mean_vague")
MEAN_SHAPE = Shape("mean_prior", "The prior's shape", "")
TERMS = Choice(
    "prior_terms",
    "The prior was stated by",
    "sd",
    {"sd": "its sd", "worth": "its worth in readings", "range": "a range"},
)
READINGS = count("count", worded("measurement", "{sizes}"), 5, spacing.sizes)
SAMPLE_SD = amount(
    "sample_sd", "Their spread (sd)", 0.15811388300842, spacing.ratios(0.02, 10), low=0
)


def on_the_scale(key: str, label: Label, default: float) -> Number[float]:
    control: Number[float] = amount(
        key,
        label,
        default,
        low=-HUGE,
        placed=lambda s: spacing.around(s[control], 5 * (s[SAMPLE_SD] or s[NOISE])),
    )
    return control


SAMPLE_MEAN = on_the_scale("sample_mean", "Their mean", 37.1)


def summary(values: Floats, sizes: Floats, sds: Floats | None) -> tuple[int, float, float]:
    """Count, mean and sd of readings, or of rows that each stand for several readings."""
    total = sizes.sum()
    # Centred on a reading first, so that a large offset costs no digits.
    mean = values[0] + np.dot(values - values[0], sizes) / (total or 1)
    squares = np.dot((values - mean) ** 2, sizes)
    if sds is not None:
        squares += np.dot(sds**2, np.maximum(sizes - 1, 0))
    return int(total), tidy(mean), tidy(math.sqrt(squares / max(total - 1, 1)))


def _summary(rows: Rows) -> tuple[int, float, float]:
    return summary(rows.sample.values, rows.sample.sizes, rows.sample.sds)


def _rough_noise(sd: float) -> float:
    return min(max(float(f"{sd or 1:.2g}"), NOISE.low), NOISE.high)


def guessed_noise(sd: float) -> Changes:
    return {NOISE: _rough_noise(sd)}


def _vague_for(seen: Observations) -> Changes:
    """With the sliders of a stated prior waiting at the scale of the data."""
    assert isinstance(seen, Readings)
    noise = _rough_noise(seen.sd)
    guess = rounded_pair(seen.mean, seen.mean + noise)[0]
    return {MEAN_VAGUE: True, PRIOR_MEAN: guess, PRIOR_SD: noise}


def _doubter(seen: Observations) -> Belief:
    """A prior worth one reading, one standard deviation away from the data."""
    assert isinstance(seen, Readings)
    if seen.noise:
        return Normal(seen.mean + seen.noise, seen.noise)
    return NormalInverseGamma(seen.mean + seen.sd, 1, 0.5, (seen.sd or 1) ** 2 / 2)


def mean_form(
    make: Callable[[float, float, Settings], Belief],
    scale: Callable[[Belief], float],
    joint: Callable[[Distribution, Settings], Belief],
) -> PriorForm:
    """`make` builds the prior from its centre and scale, and `scale` reads the latter back."""

    def from_quantiles(lower: Quantile, upper: Quantile, s: Settings) -> Belief:
        low, high = make(0, 1, s).marginal.quantile([lower[0], upper[0]])
        width = (upper[1] - lower[1]) / (high - low)
        return make(lower[1] - low * width, width, s)

    def from_range(low: float, high: float, s: Settings) -> Belief:
        reach = make(0, 1, s).marginal.interval(SURE)[1]
        return make((low + high) / 2, (high - low) / 2 / reach, s)

    def from_sd(mean: float, sd: float, s: Settings) -> Belief:
        if (standard := make(0, 1, s).marginal.sd) == math.inf:
            raise InputError("With so unsure a noise, this prior has no sd. State it by a range.")
        return make(mean, positive("standard deviation", sd) / standard, s)

    def box(key: str, label: str) -> Number[float]:
        return amount(key, label, 0, low=-HUGE)

    by_guess = Statement(
        "A guess",
        (PRIOR_MEAN, amount("readings", "Prior worth, in readings", 1)),
        lambda prior, s: (prior.marginal.median, (s[NOISE] / scale(prior)) ** 2),
        lambda mean, worth, s: make(mean, s[NOISE] / worth**0.5, s),
    )
    ranged = by_range(box, from_range)
    raw = Statement(
        PARAMETERS, (PRIOR_MEAN, PRIOR_SD), lambda p, _: (p.marginal.median, scale(p)), make
    )
    return PriorForm(
        raw.belief,
        _vague_for,
        [raw, by_guess, ranged, by_mean_and_sd(box, from_sd), by_quantiles(box, from_quantiles)],
        vague=MEAN_VAGUE,
        doubter=_doubter,
        terms=TERMS,
        shape=MEAN_SHAPE,
        joint=joint,
        moved_to=lambda place, s: make(place, s[PRIOR_SD], s),
    )


def _with_noise_in_doubt(mean: float, scale: float, s: Settings) -> NormalInverseGamma:
    shape = s[NOISE_WORTH] / 2
    return NormalInverseGamma(mean, (s[NOISE] / scale) ** 2, shape, shape * s[NOISE] ** 2)


def with_unknown_noise(mean: Distribution, s: Settings) -> Belief:
    return MeanAndNoise(mean, s[NOISE], s[NOISE_WORTH])


NORMAL_PRIOR = mean_form(
    lambda mean, sd, _: Normal(mean, sd), lambda prior: prior.sd, lambda belief, _: belief
)
STUDENT_PRIOR = mean_form(
    _with_noise_in_doubt, lambda prior: prior.marginal.scale, with_unknown_noise
)


def _found(rows: Rows) -> Changes:
    sample, sd = rows.sample, rows.once(_summary)[2]
    found = allowance.found_among(sample, sample.totals, sample.sizes, "measurement", sd)
    return allowance.carried(*found)


def _readings(s: Settings) -> Readings:
    return Readings(s[READINGS], s[SAMPLE_MEAN], s[SAMPLE_SD], **allowance.trust(s))


def _with_known_noise(s: Settings) -> Readings:
    """The user's own readings overrule a noise that is plainly too small for them."""
    seen, noise = _readings(s), s[NOISE]
    if is_own(s):
        noise *= math.sqrt(beyond_known_noise(count=seen.count, sd=seen.sd, noise=noise))
    return replace(seen, noise=noise)


MEAN_DATA = DataForm(
    "measurement",
    "One measurement in each row.",
    [READINGS, SAMPLE_MEAN, SAMPLE_SD],
    lambda s: [_readings(s)],
    lambda rows: dict(zip((READINGS, SAMPLE_MEAN, SAMPLE_SD), rows.once(_summary), strict=True)),
    Findings(allowance.CONTROLS, _found, [READINGS]),
    lambda _: {STORY: OWN},
    rows_for("measurement"),
    lambda s: guessed_noise(s[SAMPLE_SD]),
)
UNKNOWN_NOISE = Model(STUDENT_PRIOR, MEAN_DATA, words_for("measurement"))
KNOWN_NOISE = Model(
    NORMAL_PRIOR,
    replace(MEAN_DATA, observations=lambda s: [_with_known_noise(s)]),
    words_for("measurement"),
)
