import numpy as np
import pytest
from scipy import stats

from bayeslab.errors import InputError
from bayeslab.inference.arms.checks import SPLIT_ALARM, day_spread, reversal, split_p_value


def test_an_uneven_split_raises_the_alarm():
    p_value = split_p_value([44_700, 45_489], [0.5, 0.5])
    assert p_value == pytest.approx(stats.chisquare([44_700, 45_489]).pvalue)
    assert p_value < SPLIT_ALARM


def test_a_split_as_planned_or_with_no_visitors_is_no_surprise():
    assert split_p_value([900, 50, 50], [18, 1, 1]) == 1
    assert split_p_value([0, 0], [1, 1]) == 1


def test_every_arm_needs_a_planned_share():
    with pytest.raises(InputError, match="each of the 2 arms"):
        split_p_value([10, 10], [1, 0])


def test_steady_days_are_rarely_inflated():
    random, sizes = np.random.RandomState(0), np.full(14, 1000)
    spreads = [day_spread(random.binomial(sizes, 0.1), sizes, "rate") for _ in range(500)]
    assert np.mean(np.array(spreads) > 1) < 0.025


@pytest.mark.parametrize(("metric", "variance"), [("rate", 0.09), ("count", 0.1)])
def test_swinging_days_give_the_t_interval_of_the_daily_rates(metric, variance):
    totals, sizes = np.array([60, 140, 90, 150, 60]), np.full(5, 1000)
    half_width = stats.norm.ppf(0.975) * np.sqrt(day_spread(totals, sizes, metric) * variance / 5e3)
    assert half_width == pytest.approx(stats.t.ppf(0.975, 4) * stats.sem(totals / sizes))


def test_means_are_inflated_exactly_when_analysis_of_variance_is_significant():
    random, fired = np.random.RandomState(1), []
    for _ in range(40):
        days = random.normal(random.normal(50, 2, (7, 1)), 10, (7, 40))
        spread = day_spread(days.sum(axis=1), np.full(7, 40), "mean", (days**2).sum(axis=1))
        fired.append(spread > 1)
        assert fired[-1] == (stats.f_oneway(*days).pvalue < 0.01)
    assert 0 < sum(fired) < 40


def test_intervals_cover_the_truth_when_unequal_days_swing():
    random, covered = np.random.RandomState(2), []
    for _ in range(600):
        sizes = random.randint(2000, 9000, 10)
        totals = random.binomial(sizes, random.beta(10, 90, 10))
        rate = totals.sum() / sizes.sum()
        sd = np.sqrt(day_spread(totals, sizes, "rate") * rate * (1 - rate) / sizes.sum())
        covered.append(abs(rate - 0.1) < 1.96 * sd)
    assert np.mean(covered) == pytest.approx(0.95, abs=0.025)


@pytest.mark.parametrize(
    ("totals", "sizes"),
    [([], []), ([5], [50]), ([0, 0], [9, 9]), ([9, 9], [9, 9]), ([5, 0], [50, 0])],
)
def test_days_that_cannot_show_a_swing_are_not_inflated(totals, sizes):
    assert day_spread(np.array(totals), np.array(sizes), "rate") == 1


def test_a_reversal_is_found_when_one_arm_gets_the_easy_segment():
    found = reversal(np.array([[720, 20], [170, 120]]), np.array([[900, 200], [200, 900]]))
    assert found.pooled == pytest.approx((290 - 740) / 1100)
    assert found.adjusted == pytest.approx((0.05 + 120 / 900 - 0.1) / 2)
    assert (found.against, found.segments) == (2, 2)


def test_randomised_arms_rarely_reverse():
    random, rates = np.random.RandomState(3), [0.02, 0.1, 0.3, 0.7]
    tables = random.multinomial(1000, [0.25] * 4, (1000, 2))
    fired = [reversal(random.binomial(sizes, rates), sizes) is not None for sizes in tables]
    assert np.mean(fired) < 0.01


def test_segments_that_hold_one_arm_cannot_reverse_anything():
    assert reversal(np.array([[5, 0], [0, 50]]), np.array([[100, 0], [0, 100]])) is None


def test_means_reverse_only_when_the_shift_stands_out_from_their_noise():
    sizes, means = np.array([[90, 10], [10, 90]]), np.array([[80, 20], [85, 25]])
    assert reversal(sizes * means, sizes, "mean", sizes * (means**2 + 10**2)).adjusted == 5
    assert reversal(sizes * means, sizes, "mean", sizes * (means**2 + 500**2)) is None
