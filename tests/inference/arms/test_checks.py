import numpy as np
import pytest
from scipy import stats

from bayeslab.errors import InputError
from bayeslab.inference.arms.checks import SPLIT_ALARM, reversal, split_p_value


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


def test_a_reversal_is_found_when_one_arm_gets_the_easy_segment():
    found = reversal(np.array([[720, 20], [170, 120]]), np.array([[900, 200], [200, 900]]), 0.25)
    assert found.pooled == pytest.approx((290 - 740) / 1100)
    assert found.adjusted == pytest.approx((0.05 + 120 / 900 - 0.1) / 2)
    assert (found.against, found.segments) == (2, 2)


def test_randomised_arms_rarely_reverse():
    random, rates = np.random.RandomState(3), [0.02, 0.1, 0.3, 0.7]
    tables = random.multinomial(1000, [0.25] * 4, (1000, 2))
    fired = [reversal(random.binomial(sizes, rates), sizes, 0.2) is not None for sizes in tables]
    assert np.mean(fired) < 0.01


def test_segments_that_hold_one_arm_cannot_reverse_anything():
    assert reversal(np.array([[5, 0], [0, 50]]), np.array([[100, 0], [0, 100]]), 0.2) is None


def test_means_reverse_only_when_the_shift_stands_out_from_their_noise():
    sizes, means = np.array([[90, 10], [10, 90]]), np.array([[80, 20], [85, 25]])
    assert reversal(sizes * means, sizes, 30**2 + 10**2).adjusted == 5
    assert reversal(sizes * means, sizes, 30**2 + 500**2) is None
