"""What holds for every continuous family, over its whole range."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bayeslab import Beta, Gamma, InputError, Normal, StudentT
from bayeslab.inference.numerics.inversion import refine
from tests.inference.strategies import FAMILIES, levels, seeded

every_family = pytest.mark.parametrize("family", FAMILIES)
TWINS = [
    (Beta(8, 4), stats.beta(8, 4)),
    (Beta(0.5, 20.5), stats.beta(0.5, 20.5)),
    (Beta(1.2, 5), stats.beta(1.2, 5)),
    (Gamma(65, 6), stats.gamma(65, scale=1 / 6)),
    (Gamma(1, 3), stats.expon(scale=1 / 3)),
    (Normal(3, 2), stats.norm(3, 2)),
    (StudentT(3, 1, 2), stats.t(3, 1, 2)),
    (Gamma(3, 7).waiting_time(), stats.lomax(3, scale=7)),
    (Gamma(5, 7).waiting_time(4), stats.betaprime(4, 5, scale=7)),
]


def neighbours(belief, x):
    """Points on both sides of x that differ from it by little more than rounding."""
    if math.isinf(x):
        return (1e290, x) if x > 0 else (x, -1e290)
    gap = 1e-11 * abs(x) + 1e-290
    return x - gap, x + gap


@pytest.mark.parametrize(("belief", "twin"), TWINS)
def test_ordinary_values_agree_with_scipy(belief, twin):
    p = np.array([[1e-6, 0.025, 0.3], [0.5, 0.9, 0.999]])
    x = twin.ppf(p)
    assert belief.quantile(p) == pytest.approx(x, rel=1e-9)
    for name in ("pdf", "logpdf", "cdf", "sf"):
        assert getattr(belief, name)(x) == pytest.approx(getattr(twin, name)(x), rel=1e-10)
    assert (belief.mean, belief.sd) == pytest.approx((twin.mean(), twin.std()), rel=1e-12)


@every_family
@seeded
@given(data=st.data())
def test_quantiles_invert_the_cdf(family, data):
    belief = data.draw(FAMILIES[family])
    p = [1e-6, 0.025, 0.5, 0.975]
    for chance, x in zip(p, belief.quantile(p).tolist(), strict=True):
        before, after = belief.cdf(neighbours(belief, x))
        assert before <= chance * (1 + 1e-6)
        assert after >= chance * (1 - 1e-6)
    assert tuple(belief.quantile([0, 1])) == belief.support


@every_family
@seeded
@given(data=st.data())
def test_the_two_tails_are_chances_that_sum_to_one(family, data):
    belief = data.draw(FAMILIES[family])
    x = [-np.inf, -1e300, -1, 0, 1e-300, 0.25, 1, 1e300, np.inf, belief.median, belief.mean]
    below, above = belief.cdf(x), belief.sf(x)
    assert ((below >= 0) & (below <= 1) & (above >= 0) & (above <= 1)).all()
    assert below + above == pytest.approx(1, abs=1e-6 if family == "truncated" else 1e-10)
    assert (belief.pdf(x) >= 0).all()
    assert belief.sd >= 0


@every_family
@seeded
@given(data=st.data())
def test_a_curve_is_finite_and_shows_the_peak(family, data):
    belief = data.draw(FAMILIES[family])
    x, density = belief.curve()
    assert 50 <= len(x) <= (300 if family == "mixture" else 150)
    assert np.isfinite([x, density]).all()
    assert (np.diff(x) > 0).all()
    assert belief.support[0] <= x[0] and x[-1] <= belief.support[1]
    assert 0 < belief.peak < math.inf
    assert density.max() >= 0.99 * belief.peak
    for end, point, height in zip(belief.support, x[[0, -1]], density[[0, -1]], strict=True):
        assert height < 0.01 * belief.peak or abs(point - end) < 1e-3 * (x[-1] - x[0])


@pytest.mark.parametrize("family", [name for name in FAMILIES if name != "mixture"])
@seeded
@given(data=st.data())
def test_straight_segments_stay_close_to_the_density(family, data):
    belief = data.draw(FAMILIES[family])
    x, density = belief.curve()
    truth = belief.pdf((x[1:] + x[:-1]) / 2)
    error = np.abs((density[1:] + density[:-1]) / 2 - truth)
    visible = (truth < belief.peak) & (np.diff(x) > 1e-3 * (x[-1] - x[0]))
    assert (error[visible] < 0.02 * belief.peak).all()


@every_family
@seeded
@given(data=st.data(), level=levels)
def test_the_hdi_holds_its_level_and_is_no_wider_than_equal_tails(family, data, level):
    belief = data.draw(FAMILIES[family])
    hdi = belief.hdi(level)
    if hdi is None:
        assert belief.mode is None or family == "mixture"
        return
    (outer_low, inner_low), (inner_high, outer_high) = (neighbours(belief, end) for end in hdi)
    assert belief.prob_between(outer_low, outer_high) >= level - 1e-6
    assert inner_low > inner_high or belief.prob_between(inner_low, inner_high) <= level + 1e-6
    low, high = belief.interval(level)
    if family != "mixture" and high < math.inf:
        assert inner_high - inner_low <= (high - low) * (1 + 1e-9)


def test_the_hdi_resolves_an_end_next_to_zero():
    belief = Beta(1.01, 30)
    low, high = belief.hdi()
    assert low < 1e-100
    assert stats.beta.pdf(low, 1.01, 30) == pytest.approx(stats.beta.pdf(high, 1.01, 30), rel=1e-9)


def test_a_chance_between_keeps_its_digits_in_both_far_tails():
    expected = pytest.approx(stats.norm.sf(20) - stats.norm.sf(20.1), rel=1e-11, abs=0)
    assert Normal(0, 1).prob_between(20, 20.1) == expected
    assert Normal(0, 1).prob_between(-20.1, -20) == expected
    assert Beta(2, 2).prob_between(-5, 5) == 1


@pytest.mark.parametrize("guess", [0.9, 0.0, np.nan, np.inf])
def test_a_wrong_first_guess_at_a_quantile_is_replaced(guess):
    tails = np.array([1e-200, 0.25])
    x = refine(lambda x, _: x * x, tails, np.full(2, guess), (0.0, 1.0), upper=False)
    assert x == pytest.approx([1e-100, 0.5], rel=1e-14, abs=0)


@pytest.mark.parametrize(
    "ask",
    [
        lambda belief: belief.interval(1),
        lambda belief: belief.hdi(0),
        lambda belief: belief.quantile([0.5, 1.5]),
        lambda belief: belief.prob_between(0.7, 0.2),
    ],
)
def test_an_impossible_question_is_an_input_error(ask):
    with pytest.raises(InputError):
        ask(Beta(2, 3))
