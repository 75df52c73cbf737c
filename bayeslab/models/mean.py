"""A normal mean, with the noise known (Normal-Normal) or not (Normal-Inverse-Gamma)."""

import math

import numpy as np

from bayeslab import Distribution, Normal, NormalInverseGamma
from bayeslab.core import spacing
from bayeslab.core.controls import Changes, Number, Settings, amount, count
from bayeslab.core.formats import Unit, brief, counted, number, percent
from bayeslab.core.rows import DataForm
from bayeslab.data.sample import Floats, Sample
from bayeslab.errors import InputError
from bayeslab.models.model import Forecast, Model, P, Steps
from bayeslab.models.priors import (
    HUGE,
    MEAN_VAGUE,
    NOISE,
    NOISE_WORTH,
    NORMAL_PRIOR,
    PRIOR_MEAN,
    PRIOR_SD,
    STUDENT_PRIOR,
    notation,
)
from bayeslab.models.stories import OWN, STORY, story, worded

READINGS = count("count", worded("measurement", "{sizes}"), 5, spacing.sizes)
SAMPLE_SD = amount(
    "sample_sd", "Their spread (sd)", 0.15811388300842, spacing.ratios(0.02, 10), low=0
)


def _on_the_scale(key: str, label: str, default: float) -> Number[float]:
    control: Number[float] = amount(
        key,
        label,
        default,
        low=-HUGE,
        placed=lambda s: spacing.around(s[control], 5 * (s[SAMPLE_SD] or s[NOISE])),
    )
    return control


SAMPLE_MEAN = _on_the_scale("sample_mean", "Their mean", 37.1)
BOUNDS = _on_the_scale("mean_from", "From", 37), _on_the_scale("mean_to", "To", 37.2)


def summary(values: Floats, sizes: Floats, sds: Floats | None) -> tuple[int, float, float]:
    """Count, mean and sd of readings, or of rows that each stand for several readings."""
    total = sizes.sum()
    # Centred on a reading first, so that a large offset costs no digits.
    mean = values[0] + np.dot(values - values[0], sizes) / (total or 1)
    squares = np.dot((values - mean) ** 2, sizes)
    if sds is not None:
        squares += np.dot(sds**2, np.maximum(sizes - 1, 0))
    return int(total), spacing.tidy(mean), spacing.tidy(math.sqrt(squares / max(total - 1, 1)))


def _totals(sample: Sample) -> Changes:
    figures = summary(sample.values, sample.sizes, sample.sds)
    return dict(zip((READINGS, SAMPLE_MEAN, SAMPLE_SD), figures, strict=True))


def _fresh(sample: Sample) -> Changes:
    size, mean, sd = summary(sample.values, sample.sizes, sample.sds)
    reach = (sd or 1) / math.sqrt(size or 1)
    low, high = spacing.rounded_pair(mean - reach, mean + reach)
    return {STORY: OWN, BOUNDS[0]: low, BOUNDS[1]: high}


def _noise(sample: Sample) -> float:
    sd = summary(sample.values, sample.sizes, sample.sds)[2]
    return min(max(float(f"{sd or 1:.2g}"), NOISE.low), NOISE.high)


def guessed_noise(sample: Sample) -> Changes:
    return {NOISE: _noise(sample)}


def open_mind(sample: Sample) -> Changes:
    """Vague, with the sliders of a stated prior waiting at the scale of the data."""
    mean, noise = summary(sample.values, sample.sizes, sample.sds)[1], _noise(sample)
    guess = spacing.rounded_pair(mean, mean + noise)[0]
    return {MEAN_VAGUE: True, PRIOR_MEAN: guess, PRIOR_SD: noise}


MEAN_DATA = DataForm(
    "measurement",
    "One measurement in each row.",
    [READINGS, SAMPLE_MEAN, SAMPLE_SD],
    _totals,
    _fresh,
    open_mind,
    lambda s: story(s, "measurement").rows,
)
_FUTURE = count(
    "future_count", worded("measurement", "{sizes} to come"), 1, spacing.sizes, low=1, high=10**9
)


class _MeanModel(Model[P]):
    data = MEAN_DATA
    bounds = BOUNDS
    future = _FUTURE

    def likelihood(self, s: Settings) -> Distribution | None:
        try:
            return self.marginal(self.learn(self.vague(s), s))
        except InputError:
            return None

    def evidence(self, s: Settings) -> str:
        error = (s[SAMPLE_SD] or s[NOISE]) / math.sqrt(s[READINGS] or 1)
        mean = self.unit(s).given(
            spacing.rounded_pair(s[SAMPLE_MEAN], s[SAMPLE_MEAN] + error / 10)[0]
        )
        return f"{counted(s[READINGS], self.story(s).sizes)} with a mean of {mean}"

    def observed(self, s: Settings) -> tuple[float, float]:
        return s[READINGS], s[SAMPLE_MEAN]

    def outcome(self, size: float, s: Settings) -> tuple[str, Unit]:
        sizes = counted(size, self.story(s).sizes)
        return ("next value" if size == 1 else f"mean of {sizes}"), self.unit(s)


class KnownNoise(_MeanModel[Normal]):
    form = NORMAL_PRIOR

    def vague(self, s: Settings) -> Normal:
        if not s[READINGS]:
            raise InputError("A vague prior needs at least 1 reading. Add one, or state a prior.")
        return Normal(s[SAMPLE_MEAN], 1e8 * s[NOISE])

    def mild(self, s: Settings) -> Normal:
        return Normal(s[SAMPLE_MEAN] + s[NOISE], s[NOISE])

    def learn(self, prior: Normal, s: Settings) -> Normal:
        return prior.update(count=s[READINGS], sample_mean=s[SAMPLE_MEAN], noise_sd=s[NOISE])

    def forecast(self, belief: Normal, size: float, s: Settings) -> Forecast:
        return belief.predictive(noise_sd=s[NOISE], count=int(size))

    def known_noise(self, s: Settings) -> float:
        return s[NOISE]

    def data_weight(self, s: Settings) -> float:
        if self.form.is_vague(s):
            return 1.0
        return self.prior(s).data_weight(count=s[READINGS], noise_sd=s[NOISE])

    def rule(self, s: Settings) -> Steps:
        prior, weight = self.prior(s), self.data_weight(s)
        posterior = self.learn(prior, s)
        before = "0 (vague)" if self.form.is_vague(s) else f"1 / {brief(prior.sd)}²"
        return [
            ("Precision of the prior, 1 / sd²", before),
            ("Precision of the data, n / noise²", f"{s[READINGS]:,} / {brief(s[NOISE])}²"),
            (
                "Precisions add",
                f"{number(posterior.sd**-2, digits=4)}, so sd = {number(posterior.sd)}",
            ),
            (
                "Each pulls the mean by its share of the precision",
                f"{percent(1 - weight)} × {brief(prior.mean)} + {percent(weight)} × "
                f"{brief(s[SAMPLE_MEAN])} = {number(posterior.mean, posterior.sd)}",
            ),
            ("Posterior", notation(posterior)),
        ]


class UnknownNoise(_MeanModel[NormalInverseGamma]):
    form = STUDENT_PRIOR

    def stated(self, s: Settings) -> NormalInverseGamma:
        shape = s[NOISE_WORTH] / 2
        worth = (s[NOISE] / s[PRIOR_SD]) ** 2
        return NormalInverseGamma(s[PRIOR_MEAN], worth, shape, shape * s[NOISE] ** 2)

    def vague(self, s: Settings) -> NormalInverseGamma:
        return NormalInverseGamma.reference()

    def mild(self, s: Settings) -> NormalInverseGamma:
        return doubter(s[SAMPLE_MEAN], s[SAMPLE_SD])

    def marginal(self, belief: NormalInverseGamma) -> Distribution:
        return belief.marginal

    def learn(self, prior: NormalInverseGamma, s: Settings) -> NormalInverseGamma:
        return prior.update(count=s[READINGS], sample_mean=s[SAMPLE_MEAN], sample_sd=s[SAMPLE_SD])

    def forecast(self, belief: NormalInverseGamma, size: float, s: Settings) -> Forecast:
        return belief.predictive(int(size))

    def rule(self, s: Settings) -> Steps:
        prior = self.prior(s)
        after = self.learn(prior, s)
        size = s[READINGS]
        return [
            ("Readings that the belief is worth", f"{brief(prior.count)} + {size:,}"),
            (
                "Centre: the weighted mean",
                f"({brief(prior.count)} × {brief(prior.centre)} + {size:,} × "
                f"{brief(s[SAMPLE_MEAN])}) / {brief(after.count)} = {brief(after.centre)}",
            ),
            ("Noise: add n / 2 to the shape", f"{brief(prior.shape)} + {size:,} / 2"),
            (
                "Noise: add half the squared deviations to the scale",
                f"{brief(prior.scale)} + {brief(after.scale - prior.scale)} = {brief(after.scale)}",
            ),
            ("Posterior of the mean", notation(after.marginal)),
        ]


def doubter(mean: float, sd: float) -> NormalInverseGamma:
    """A prior worth one reading, one standard deviation away from the data."""
    return NormalInverseGamma(mean + sd, 1, 0.5, (sd or 1) ** 2 / 2)


KNOWN_NOISE = KnownNoise()
UNKNOWN_NOISE = UnknownNoise()
