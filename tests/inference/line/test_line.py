"""A line's posterior, against the textbook and against a plain integral."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from bayeslab import Beta, InputError, Normal
from bayeslab.inference.line import Allowance, fit_line

X, Y = np.array([1.0, 2, 4, 5, 7, 9]), np.array([3.0, 1, 8, 6, 13, 11])


@pytest.mark.parametrize("count", [3, 4, 6])
@pytest.mark.parametrize("offset", [0, 1e9])
def test_a_vague_prior_gives_the_textbooks_ranges_however_far_from_zero(count, offset):
    x, y = X[:count], Y[:count]
    line, book = fit_line(x + offset, y - 1000 * offset), stats.linregress(x, y)
    assert line.slope.interval(0.9) == pytest.approx(
        stats.t.interval(0.9, count - 2, book.slope, book.stderr), rel=1e-10
    )
    design, at = np.c_[np.ones(count), x], np.array([1, 12])
    variance = np.linalg.lstsq(design, y)[1][0] / (count - 2)
    leverage = at @ np.linalg.inv(design.T @ design) @ at
    for belief, own in ((line.height(12 + offset), 0), (line.forecast(12 + offset), 1)):
        # A mean of x near 1e9 is itself stored to seven decimals only.
        exact = pytest.approx(np.sqrt(variance * (own + leverage)), abs=1e-10 + np.spacing(offset))
        assert belief.scale == exact
        assert belief.centre == pytest.approx(
            book.intercept + 12 * book.slope - 1000 * offset, rel=1e-14
        )


def by_integral(x, y, prior, of):
    """The mean of `of(slope, noise)`, from the likelihood with only the height integrated out."""

    def weighted(points):
        slope, noise = points[:, 0], np.exp(points[:, 1])
        squares = (y - slope[:, None] * x).var(axis=1) * len(x)
        density = stats.norm.pdf(slope, prior.mean, prior.sd) / noise ** (len(x) - 1)
        density *= np.exp(-squares / 2 / noise**2)
        return np.c_[density, density * of(slope, noise)]

    ends = [prior.mean - 9 * prior.sd, -3], [prior.mean + 9 * prior.sd, 16]
    area, total = integrate.cubature(weighted, *ends, rtol=1e-9).estimate
    return total / area


@pytest.mark.parametrize("count", [3, 6])
@pytest.mark.parametrize("prior", [Normal(3, 1.5), Normal(0, 0.05), Normal(-6, 2)], ids=str)
def test_a_stated_prior_agrees_with_a_plain_integral(count, prior):
    x, y = X[:count], Y[:count]
    line = fit_line(x, y, slope_prior=prior)
    assert line.slope.mean == pytest.approx(by_integral(x, y, prior, lambda b, _: b), rel=1e-7)
    for own, belief in ((0, line.height(8)), (1, line.forecast(8))):
        low = belief.interval(0.95)[0]

        def below(slope, noise, own=own, low=low):
            centre = y.mean() + slope * (8 - x.mean())
            return stats.norm.cdf(low, centre, noise * np.sqrt(own + 1 / count))

        assert by_integral(x, y, prior, below) == pytest.approx(0.025, rel=1e-6)


def test_a_stated_prior_does_not_scale_with_the_noise():
    line = fit_line(X, 1e7 * Y[::-1] * (-1) ** X, slope_prior=Normal.from_range(0, 6, level=0.95))
    assert line.slope.interval(0.95) == pytest.approx((0, 6), abs=1e-4)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.sampled_from([3, 5, 50, 5000]), st.floats(-50, 50), st.floats(-4, 4), st.booleans())
def test_bands_are_the_ranges_of_heights_and_forecasts(count, mean, log_sd, stated):
    x, noise = np.random.default_rng(count).normal(size=(2, count))
    allowance = Allowance((), 2, 1.5, 0.3, 0.2, 0.1, 0.5, ((-1, 0.5), (1, 2)))
    prior = Normal(mean, 10**log_sd) if stated else None
    line = fit_line(x, x + noise, slope_prior=prior, allowance=allowance)
    for new, belief in ((False, line.height), (True, line.forecast)):
        for at, ends in zip((-3, 0.4), line.band([-3, 0.4], 0.9, new=new).T, strict=True):
            assert belief(at).cdf(ends) == pytest.approx([0.05, 0.5, 0.95], abs=1e-7)


def test_plausible_lines_spread_as_the_posterior_does():
    line = fit_line(X, Y, slope_prior=Normal(0, 0.5), allowance=Allowance((), 2, 1.5, 0.3))
    slopes, heights = line.plausible_lines(2000)
    for at in (0, X.mean(), 12):
        low, high = line.height(at).interval(0.8)
        drawn = heights + slopes * (at - X.mean())
        assert np.mean((low < drawn) & (drawn < high)) == pytest.approx(0.8, abs=0.01)


def test_the_peak_is_the_ridge_estimate():
    line = fit_line(X, Y, slope_prior=Normal(0, 0.7))
    across, penalty = X - X.mean(), line.ridge_penalty(line.slope.mode)
    assert line.slope.mode == pytest.approx(across @ Y / (across @ across + penalty), rel=1e-5)


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [
        ([], [], "at least 3 points, not 0"),
        ([1, 2], [1, 3], "Add 1 more"),
        ([0.1, 0.1, 0.1], [1, 2, 4], "same x, 0.1"),
        ([1, 2, 3], [0.1, 0.2, 0.3], "exactly on a line with a slope of 0.1,"),
        ([2019.1, 2019.2, 2019.3], [1, 2, 3], "exactly on a line"),
        ([1, 2, 3], [5, 5, 5], "slope of 0,"),
        ([1, 2, 3], [1, 2], "3 of x and 2 of y"),
        ([1, 2, 3], [1, np.nan, 2], "finite"),
        ([1, 2, 3e200], [1, 5, 2], "too large"),
    ],
)
@pytest.mark.parametrize("prior", [None, Normal(0, 1)])
def test_points_with_no_posterior_get_a_plain_message(x, y, words, prior):
    with pytest.raises(InputError, match=words):
        fit_line(x, y, slope_prior=prior)


def test_another_shape_of_prior_is_refused():
    with pytest.raises(InputError, match="must be a Normal"):
        fit_line(X, Y, slope_prior=Beta(1, 1))
