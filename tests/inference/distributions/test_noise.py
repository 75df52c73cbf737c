"""The noise of a normal reading, alone and jointly with the mean."""

import mpmath
import numpy as np
import pytest
from scipy import integrate, stats

from bayeslab import InputError, Mixture, Normal, NormalInverseGamma, StudentT
from bayeslab.inference.distributions.mean_and_noise import MeanAndNoise


@pytest.mark.parametrize("count", [2, 3, 9, 400, 10**9])
def test_under_the_vague_prior_the_range_is_the_chi_squared_one(count):
    noise = NormalInverseGamma.reference().update(count=count, sample_mean=5, sample_sd=3).noise
    ends = 3 * np.sqrt((count - 1) / stats.chi2(count - 1).ppf([0.975, 0.025]))
    assert noise.interval(0.95) == pytest.approx(ends, rel=1e-9)
    assert integrate.quad(noise.pdf, *ends)[0] == pytest.approx(0.95)


@pytest.mark.parametrize("shape", [1.5, 4, 300, 5e8])
def test_the_mean_and_sd_of_the_noise(shape):
    with mpmath.workdps(50):
        a = mpmath.mpf(shape)
        mean = mpmath.sqrt(7) * mpmath.gammaprod([a - 0.5], [a])
        sd = mpmath.sqrt(7 / (a - 1) - mean**2)
    noise = NormalInverseGamma(0, 1, shape, 7).noise
    assert (noise.mean, noise.sd) == pytest.approx((float(mean), float(sd)), rel=1e-6, abs=0)


@pytest.mark.parametrize("shape", [0.5, 2, 30, 5e8])
def test_a_contour_is_level_and_holds_its_chance(shape):
    variance, masses = stats.invgamma(shape, scale=7), (0.5, 0.95)
    for mass, (outline,) in zip(
        masses, NormalInverseGamma(10, 4, shape, 7).contours(masses), strict=True
    ):
        mean, sd = outline.T
        height = variance.logpdf(sd**2) + np.log(sd) + stats.norm.logpdf(mean, 10, sd / 2)
        assert np.ptp(height) < 1e-4
        # Green's theorem, on the axes where the belief is uniform.
        across, up = stats.norm.cdf(mean, 10, sd / 2), variance.cdf(sd**2)
        assert abs(np.trapezoid(across, up)) == pytest.approx(mass, abs=2e-3)


def test_one_reading_says_nothing_of_the_noise():
    with pytest.raises(InputError, match="at least 2 readings"):
        NormalInverseGamma.reference().update(count=1, sample_mean=5, sample_sd=0).contours([0.5])


@pytest.mark.parametrize(
    ("prior", "density"),
    [
        (StudentT(1, 0, 0.3), stats.cauchy(0, 0.3).pdf),
        (
            Mixture([Normal(0, 0.1), Normal(2, 0.1)], [1, 1]),
            lambda x: stats.norm.pdf(x, 0, 0.1) + stats.norm.pdf(x, 2, 0.1),
        ),
    ],
)
def test_contours_under_any_prior_for_the_mean(prior, density):
    def joint(mean, sd):
        likelihood = sd**-5.0 * np.exp(-(4 * 1.5**2 + 5 * (mean - 1) ** 2) / (2 * sd**2))
        return density(mean) * stats.invgamma(2, scale=2).pdf(sd**2) * sd * likelihood

    heights = np.sort(
        joint(*np.meshgrid(np.linspace(-5, 6, 1500), np.linspace(0.2, 12, 700))), None
    )
    posterior = MeanAndNoise(prior, 1, 4).update(count=5, sample_mean=1, sample_sd=1.5)
    assert joint(*posterior.peak) == pytest.approx(heights[-1], rel=0.01)
    for mass, pieces in zip((0.5, 0.95), posterior.contours((0.5, 0.95)), strict=True):
        # The two tips of a piece are interpolated, and the rest of its outline is solved for.
        inner = [
            piece[~np.isin(piece[:, 0], [min(piece[:, 0]), max(piece[:, 0])])] for piece in pieces
        ]
        level = joint(*np.concatenate(inner).T)
        assert np.ptp(level) < 1e-6 * level[0]
        assert heights[heights > level[0]].sum() / heights.sum() == pytest.approx(mass, abs=0.002)
        assert len(pieces) == 1 + isinstance(prior, Mixture)
