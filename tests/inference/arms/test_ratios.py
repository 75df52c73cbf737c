"""Ratios and odds ratios, against closed forms and scipy's quadrature."""

import pytest
from scipy import integrate, special, stats

from bayeslab import Beta, Gamma, InputError, Mixture, StudentT, TruncatedBeta, odds_ratio, ratio


def odds_below(control, arm_cdf, x):
    def given(p):
        return arm_cdf(special.expit(special.logit(control.ppf(p)) + special.log1p(x - 1)))

    return integrate.quad(given, 0, 1, epsabs=1e-11, limit=200)[0]


@pytest.mark.parametrize(
    ("control", "arm"),
    [((40, 636), (23, 659)), ((1, 1), (1, 1)), ((0.5, 10.5), (9.5, 0.5)), ((1e8, 9e8), (1e8, 9e8))],
)
def test_the_odds_ratios_quantiles_hold_their_chances(control, arm):
    found = odds_ratio(Beta(*control), Beta(*arm))
    for p in (0.025, 0.5, 0.975):
        below = odds_below(stats.beta(*control), stats.beta(*arm).cdf, found.quantile(p))
        assert below == pytest.approx(p, abs=1e-7)


def test_the_odds_ratio_takes_any_two_beliefs_about_a_rate():
    humps = Mixture((Beta(2, 20), Beta(30, 10)), (0.3, 0.7))
    cut, whole = TruncatedBeta(Beta(3, 5), 0.2, 0.6), stats.beta(3, 5)
    cdfs = {
        humps: lambda x: 0.3 * stats.beta.cdf(x, 2, 20) + 0.7 * stats.beta.cdf(x, 30, 10),
        cut: lambda x: (
            (whole.cdf(min(max(x, 0.2), 0.6)) - whole.cdf(0.2)) / (whole.cdf(0.6) - whole.cdf(0.2))
        ),
    }
    for belief, cdf in cdfs.items():
        for x in (0.3, 1, 4):
            expected = odds_below(stats.beta(4, 6), cdf, x)
            assert odds_ratio(Beta(4, 6), belief).cdf(x) == pytest.approx(expected, abs=1e-8)
            assert odds_ratio(belief, Beta(4, 6)).prob_above(1 / x) == pytest.approx(
                expected, abs=1e-8
            )


def test_the_ratio_of_event_rates_is_a_beta_prime_even_when_it_is_tiny():
    found, exact = ratio(Gamma(7, 1e-10), Gamma(3, 1e10)), stats.betaprime(3, 7, scale=1e-20)
    assert found.interval(0.9) == pytest.approx(exact.interval(0.9), rel=1e-7, abs=0)
    x, density = found.curve()
    assert density == pytest.approx(exact.pdf(x), rel=1e-7)


def test_the_ratio_of_two_flat_rates_and_of_two_means():
    assert ratio(Beta(1, 1), Beta(1, 1)).cdf([-1, 0.5, 4]) == pytest.approx([0, 0.25, 0.875])
    control, arm = stats.t(30, 50, 2), stats.t(20, 55, 3)
    expected = integrate.quad(lambda x: control.pdf(x) * arm.cdf(1.2 * x), 0, 100)[0]
    assert ratio(StudentT(30, 50, 2), StudentT(20, 55, 3)).cdf(1.2) == pytest.approx(expected)


@pytest.mark.parametrize("contrast", [ratio, odds_ratio])
def test_draws_follow_the_distribution(contrast):
    found = contrast(Beta(4, 6), Beta(7, 3))
    assert (found.sample(20_000, seed=1) < found.median).mean() == pytest.approx(0.5, abs=0.015)


def test_only_rates_have_odds():
    with pytest.raises(InputError, match="Only rates"):
        odds_ratio(Gamma(2, 1), Gamma(3, 1))
