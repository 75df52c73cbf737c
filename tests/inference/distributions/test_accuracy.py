"""Extreme inputs against mpmath, with no absolute tolerance to hide a small answer."""

import mpmath as mp
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayeslab import Beta, Gamma, StudentT
from bayeslab.inference.classical import log_likelihood
from bayeslab.inference.numerics.log_tails import log_beta_mass
from tests.inference.strategies import batches, betas, gammas, scales, seeded, shapes

deviations = st.integers(-8, 30)


@pytest.fixture(autouse=True, scope="module")
def many_digits():
    with mp.workdps(50):
        yield


def close(expected, rel=1e-10):
    return pytest.approx(float(expected), rel=rel, abs=1e-300)


def log_beta(a, b):
    return mp.loggamma(a) + mp.loggamma(b) - mp.loggamma(a + b)


def log_choose(n, k):
    return mp.loggamma(n + 1) - mp.loggamma(k + 1) - mp.loggamma(n - k + 1)


def log_beta_binomial(belief, k, n):
    a, b = mp.mpf(belief.alpha), mp.mpf(belief.beta)
    return log_choose(n, k) + log_beta(a + k, b + n - k) - log_beta(a, b)


def beta_log_density(a, b):
    a, b = mp.mpf(a), mp.mpf(b)
    constant = log_beta(a, b)
    return lambda x: (a - 1) * mp.log(x) + (b - 1) * mp.log1p(-x) - constant


def log_tail(log_density, x, step):
    """The log of the area from x onwards, for a density that dies out within 64 steps."""
    x, top = mp.mpf(x), log_density(mp.mpf(x))
    with mp.workdps(28):
        area = mp.quad(
            lambda t: mp.exp(log_density(x + t * step) - top),
            [0, 4, 16, 64],
            method="gauss-legendre",
            maxdegree=3,
        )
    return top + mp.log(area * abs(step))


@seeded
@given(betas, batches)
def test_the_evidence_keeps_its_digits(prior, data):
    expected = log_beta_binomial(prior, data["successes"], data["trials"]) if data["trials"] else 0
    assert prior.log_evidence(**data) == close(expected)


@seeded
@given(betas, batches, deviations)
def test_the_beta_binomial_chance_keeps_its_digits(belief, data, z):
    n = data["trials"]
    counts = belief.predictive(n)
    for k in (data["successes"], min(max(round(counts.mean + z * counts.sd), 0), n)):
        assert counts.pmf(k) == close(mp.exp(log_beta_binomial(belief, k, n)), rel=5e-10)


@seeded
@given(gammas, scales, deviations)
def test_the_negative_binomial_chance_keeps_its_digits(belief, exposure, z):
    counts = belief.predictive(exposure)
    k = mp.mpf(float(max(round(counts.mean + z * counts.sd), 0)))
    r, odds = mp.mpf(belief.shape), mp.mpf(exposure) / belief.rate
    log_chance = log_choose(k + r - 1, k) + k * mp.log(odds) - (k + r) * mp.log1p(odds)
    assert counts.pmf(float(k)) == close(mp.exp(log_chance), rel=5e-10)


@seeded
@given(betas, deviations)
def test_the_beta_density_keeps_its_digits(belief, z):
    x = min(max(belief.mean + z * belief.sd, 1e-30), 1 - 1e-15)
    expected = mp.exp(beta_log_density(belief.alpha, belief.beta)(mp.mpf(x)))
    assert belief.pdf(x) == close(expected, rel=5e-10)


@seeded
@given(shapes, st.sampled_from([0.01, 1, 5, 30, 1e4, 1e200]))
def test_the_student_tail_keeps_its_digits(df, t):
    df, t = mp.mpf(df), mp.mpf(t)
    constant = -log_beta(df / 2, 0.5) - mp.log(df) / 2

    def log_density(t):
        return constant - (df + 1) / 2 * mp.log1p(t * t / df)

    if df < 500:
        expected = mp.betainc(df / 2, 0.5, 0, df / (df + t * t), regularized=True) / 2
    else:
        expected = mp.exp(log_tail(log_density, t, (df + t * t) / (df + 1) / (t + 2)))
    assert StudentT(float(df), 0, 1).prob_above(float(t)) == close(expected)


@pytest.mark.parametrize("shape", [2e5, 1e7, 1e9])
@pytest.mark.parametrize("z", [-30, -5, -3, 6])
def test_gamma_tails_are_right_at_huge_shapes(shape, z):
    x, constant = shape + z * shape**0.5, mp.loggamma(shape)
    tail = mp.exp(log_tail(lambda t: (shape - 1) * mp.log(t) - t - constant, x, shape**0.5 / z))
    belief = Gamma(shape, 1)
    assert belief.prob_below(x) == close(tail if z < 0 else 1 - tail)
    assert belief.prob_above(x) == close(1 - tail if z < 0 else tail)
    if z < 0:
        assert belief.quantile(float(tail)) == close(x, rel=1e-12)


@pytest.mark.parametrize("successes", [4, 30])
def test_beta_tails_are_right_for_a_few_successes_in_a_billion(successes):
    belief = Beta(successes, 1e9)
    x, n = 1.1 * belief.mean, successes + 10**9 - 1
    above = mp.fsum(
        mp.binomial(n, k) * mp.mpf(x) ** k * (1 - mp.mpf(x)) ** (n - k) for k in range(successes)
    )
    assert belief.prob_above(x) == close(above, rel=1e-13)
    assert belief.prob_below(x) == close(1 - above, rel=1e-13)


@pytest.mark.parametrize(
    ("a", "b", "x"), [(7e5, 3e5, 0.5), (7e8, 3e8, 0.6994), (2000, 2000, 0.1), (0.5, 1e9, 7e-7)]
)
def test_a_tail_too_small_for_a_float_has_the_right_log(a, b, x):
    slope = (a - 1) / x - (b - 1) / (1 - x)
    expected = log_tail(beta_log_density(a, b), x, -1 / slope)
    assert log_beta_mass(a, b, *((0.0, x) if slope > 0 else (x, 1.0))) == close(expected, rel=1e-12)


def test_the_likelihood_keeps_its_digits_at_a_billion_trials():
    k, n, rate = 123_456_789, 10**9, mp.mpf(0.12347)
    expected = log_choose(n, k) + k * mp.log(rate) + (n - k) * mp.log1p(-rate)
    assert log_likelihood(float(rate), successes=k, trials=n) == close(expected, rel=1e-11)


@pytest.mark.parametrize(("a", "b"), [(1e7, 1e7), (1e7, 2e9), (2e9, 1e7), (6e8, 1.4e9)])
def test_quantiles_of_a_nearly_normal_beta_hold_their_chance(a, b):
    belief, chances = Beta(a, b), [1e-4, 0.0014, 0.3, 0.5, 0.9986]
    scale = mp.loggamma(a + b) - mp.loggamma(a) - mp.loggamma(b)

    def density(x):
        return mp.exp(scale + (a - 1) * mp.log(x) + (b - 1) * mp.log1p(-x))

    for chance, point in zip(chances, belief.quantile(chances), strict=True):
        below = mp.quad(density, [belief.mean - 12 * belief.sd, point])
        assert abs(below - chance) / density(point) < 1e-12 * point
