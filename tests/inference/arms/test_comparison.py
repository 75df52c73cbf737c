import math

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from bayeslab.errors import InputError
from bayeslab.inference.arms.comparison import compare, difference, has_lift, lift
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.distributions.student import StudentT
from tests.inference.strategies import FAMILIES, seeded

# Those that floats can follow: next to none of their chance lies past 1e90 or under 1e-290.
any_beliefs = st.one_of(*FAMILIES.values()).filter(
    lambda b: b.cdf(-1e90) + b.prob_between(0, 1e-290) + b.sf(1e90) < 1e-8
)
quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)
shapes = st.floats(-2, 9).map(lambda power: 10**power)
betas = st.builds(Beta, shapes, shapes)
gammas = st.builds(Gamma, shapes, shapes)
students = st.builds(StudentT, st.floats(1.5, 1e6), st.floats(-50, 50), st.floats(0.01, 10))
families = st.sampled_from([betas, gammas, students])
pairs = families.flatmap(lambda family: st.tuples(family, family))
CHANCES = np.array([0.025, 0.5, 0.975])


def chance_second_is_higher(a, b, c, d):
    """The finite sum for Beta(c, d) > Beta(a, b), which needs a whole c."""
    a, b, d = map(mp.mpf, (a, b, d))
    terms = (mp.beta(a + i, b + d) / ((d + i) * mp.beta(1 + i, d)) for i in range(c))
    return mp.fsum(terms) / mp.beta(a, b)


@pytest.mark.parametrize(
    ("a", "b", "c", "d"),
    [
        (49, 453, 64, 438),
        (11, 991, 41, 961),
        (0.01, 0.01, 1, 0.01),
        (0.01, 1e9, 3, 1e9),
        (1e8, 9e8, 4, 18),
        (1e9, 0.5, 200, 0.01),
        (1000, 9090, 106, 905),
    ],
)
def test_chance_and_loss_of_two_rates_match_the_finite_sum(a, b, c, d):
    with mp.workdps(50):
        a, b, d = map(mp.mpf, (a, b, d))
        higher = chance_second_is_higher(a, b, c, d)
        gain = c / (c + d) * chance_second_is_higher(a, b, c + 1, d)
        gain -= a / (a + b) * chance_second_is_higher(a + 1, b, c, d)
        best, loss = [1 - higher, higher], [gain, gain + a / (a + b) - c / (c + d)]
    found = compare([Beta(float(a), float(b)), Beta(c, float(d))])
    assert found.best == pytest.approx([float(x) for x in best], rel=1e-8, abs=1e-14)
    assert found.loss == pytest.approx([float(x) for x in loss], rel=1e-8, abs=1e-14)


@pytest.mark.parametrize("lower_is_better", [False, True])
def test_several_exponential_arms_match_their_closed_forms(lower_is_better):
    found = compare([Gamma(1, 1), Gamma(1, 2), Gamma(1, 3)], lower_is_better=lower_is_better)
    means = np.array([1, 1 / 2, 1 / 3])
    if lower_is_better:
        best, loss = [1 / 6, 2 / 6, 3 / 6], means - 1 / 6
    else:
        highest = means.sum() - (1 / 3 + 1 / 4 + 1 / 5) + 1 / 6
        best, loss = [7 / 12, 4 / 15, 3 / 20], highest - means
    assert found.best == pytest.approx(best, rel=1e-10)
    assert found.loss == pytest.approx(loss, rel=1e-10)


def test_means_with_many_values_behave_like_normals():
    control, arm = StudentT(1e12, 50, 3), StudentT(1e12, 55, 4)
    found = compare([control, arm])
    assert found.best[1] == pytest.approx(stats.norm.cdf(1), rel=1e-9)
    assert found.loss[1] == pytest.approx(5 * (stats.norm.pdf(1) - stats.norm.sf(1)), rel=1e-9)
    expected = stats.norm.ppf(CHANCES, 5, 5)
    assert difference(control, arm).quantile(CHANCES) == pytest.approx(expected, rel=1e-9)


def test_means_from_two_values_differ_by_a_cauchy_and_have_no_finite_loss():
    control, arm = StudentT(1, 10, 1), StudentT(1, 12, 3)
    gap = difference(control, arm)
    assert gap.quantile(CHANCES) == pytest.approx(stats.cauchy.ppf(CHANCES, 2, 4), rel=1e-8)
    assert gap.mean is None
    assert compare([control, arm]).loss == (math.inf, math.inf)


def test_lift_of_means_counts_the_chance_of_a_negative_control():
    control, arm = stats.t(5, 10, 1.5), stats.t(8, 11, 2)
    positive = integrate.quad(lambda x: control.pdf(x) * arm.sf(1.3 * x), 0, np.inf)[0]
    negative = integrate.quad(lambda x: control.pdf(x) * arm.cdf(1.3 * x), -np.inf, 0)[0]
    found = lift(StudentT(5, 10, 1.5), StudentT(8, 11, 2))
    assert found.prob_above(0.3) == pytest.approx(positive + negative, rel=1e-8)


def test_a_control_that_may_be_negative_has_no_lift():
    control = StudentT(20, 1, 1)
    assert not has_lift(control)
    with pytest.raises(InputError, match="not clearly above zero"):
        lift(control, control)


@pytest.mark.parametrize(("a", "c"), [(50, 60), (0.5, 4.5), (0.05, 0.02), (1e6, 1.001e6)])
def test_lift_of_event_rates_is_a_scaled_beta_prime(a, c):
    ratios = stats.betaprime.ppf(CHANCES, c, a) * 10 / 12
    if a < 0.1:  # scipy's upper quantile runs out of digits, so mirror its lower one.
        ratios[2] = 10 / 12 / stats.betaprime.ppf(CHANCES[0], a, c)
    found = lift(Gamma(a, 10), Gamma(c, 12)).quantile(CHANCES)
    assert found == pytest.approx(ratios - 1, rel=1e-7)


@pytest.mark.parametrize(
    ("a", "b", "c", "d"),
    [(49, 453, 64, 438), (0.5, 0.5, 0.5, 0.5), (0.5, 20.5, 20.5, 0.5), (5.3, 0.3, 0.2, 1)],
)
def test_quantiles_of_two_rates_leave_the_right_chance_below(a, b, c, d):
    control, arm = stats.beta(a, b), stats.beta(c, d)

    def below(factor, shift):
        start, stop = control.cdf([-shift / factor, (1 - shift) / factor])
        inner = integrate.tanhsinh(lambda u: arm.cdf(factor * control.ppf(u) + shift), start, stop)
        return inner.integral + 1 - stop

    beliefs = Beta(a, b), Beta(c, d)
    gaps, lifts = difference(*beliefs).quantile(CHANCES), lift(*beliefs).quantile(CHANCES)
    assert [below(1, gap) for gap in gaps] == pytest.approx(CHANCES, rel=1e-8)
    assert [below(1 + x, 0) for x in lifts] == pytest.approx(CHANCES, rel=1e-8)


def test_two_flat_beliefs_give_a_triangle_and_no_mean_lift():
    flat = Beta(1, 1)
    x, density = difference(flat, flat).curve()
    assert density == pytest.approx(1 - np.abs(x), rel=1e-9)
    x, density = lift(flat, flat).curve()
    assert density == pytest.approx(0.5 / np.maximum(1 + x, 1) ** 2, rel=1e-9)
    assert lift(flat, flat).mean is None


def test_mean_lift_is_the_arms_mean_times_the_controls_mean_reciprocal():
    for control, arm, reference in [
        (Beta(5, 20), Beta(8, 20), stats.beta(5, 20)),
        (Gamma(5, 2), Gamma(8, 3), stats.gamma(5, scale=0.5)),
    ]:
        expected = arm.mean * reference.expect(lambda x: 1 / x) - 1
        assert lift(control, arm).mean == pytest.approx(expected)


@pytest.mark.parametrize("contrast", [difference, lift])
def test_a_curve_leaves_out_a_thousandth_on_each_side(contrast):
    x, density = contrast(Beta(49, 453), Beta(64, 438)).curve()
    assert np.trapezoid(density, x) == pytest.approx(0.998, abs=0.003)


@seeded
@given(any_beliefs, any_beliefs)
def test_beliefs_of_any_shapes_agree_on_who_is_higher(first, second):
    found = compare([first, second])
    assert difference(first, second).prob_above(0) == pytest.approx(found.best[1], abs=1e-6)
    if max(first.sd, second.sd) < math.inf:
        highest = np.add(found.loss, [first.mean, second.mean])
        assert highest[0] == pytest.approx(highest[1], rel=1e-6, abs=1e-6 * max(found.loss))


def test_contrasts_stay_inside_their_range():
    arms = Beta(0.01, 5), Beta(5, 0.01)
    assert difference(*arms).prob_above(1) == 0
    assert difference(*arms).prob_below(-1) == 0
    assert lift(*arms[::-1]).prob_below(-1) == 0


@quick
@given(families.flatmap(lambda family: st.lists(family, min_size=2, max_size=10)))
def test_chances_sum_to_one_and_losses_differ_as_the_means_do(arms):
    found = compare(arms)
    highest = np.add(found.loss, [arm.mean for arm in arms])
    assert sum(found.best) == pytest.approx(1)
    assert highest == pytest.approx(highest[0], rel=1e-8, abs=1e-9)


@quick
@given(pairs)
def test_swapping_the_arms_mirrors_the_result(pair):
    forward, backward = compare(pair), compare(pair[::-1])
    assert forward.best == pytest.approx(backward.best[::-1])
    assert compare(pair, lower_is_better=True).loss == pytest.approx(backward.loss)
    assert difference(*pair).prob_above(0) == pytest.approx(forward.best[1], abs=1e-9)
    mirrored = -difference(*pair[::-1]).quantile(CHANCES)[::-1]
    assert difference(*pair).quantile(CHANCES) == pytest.approx(mirrored, rel=1e-6, abs=1e-9)


@pytest.mark.parametrize("arms", [[Beta(1, 1)], [Beta(1, 1)] * 11])
def test_arms_must_be_two_to_ten(arms):
    with pytest.raises(InputError):
        compare(arms)
