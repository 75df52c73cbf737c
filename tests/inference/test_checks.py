"""Checks of a model against the data: they catch misfit, and seldom cry wolf."""

import numpy as np
import pytest
from scipy import stats

from bayeslab import Beta, InputError, Normal
from bayeslab.inference.checks import outliers, shape_misfit, surprise

# Newcomb's 1882 passage times of light, in the order of Stigler (1977).
NEWCOMB = np.fromstring(
    "28 26 33 24 34 -44 27 16 40 -2 29 22 24 21 25 30 23 29 31 19 24 20 36 32 36 28 25 21 28 29 37 "
    "25 28 26 30 32 36 26 30 22 36 23 27 27 28 27 31 27 26 33 26 32 32 24 39 28 24 25 32 25 29 27 "
    "28 29 16 23",
    sep=" ",
)


@pytest.fixture
def random():
    return np.random.RandomState(0)


def test_surprise_is_twice_the_smaller_tail():
    assert surprise(Normal(0, 1), -10) == pytest.approx(2 * stats.norm.sf(10), rel=1e-12, abs=0)
    assert surprise(Beta(1, 1).predictive(10), 10) == pytest.approx(2 / 11)
    assert surprise(Beta(1, 1).predictive(10), 5) == 1


def test_exactly_newcombs_two_outliers_are_found():
    assert NEWCOMB[outliers(NEWCOMB)].tolist() == [-44, -2]
    assert outliers(NEWCOMB + 1e9).tolist() == [5, 9]
    assert shape_misfit(NEWCOMB, family="normal") < 1e-6
    assert shape_misfit(NEWCOMB[NEWCOMB > 0], family="normal") > 0.05


def test_a_cluster_of_outliers_does_not_hide_itself(random):
    values = np.concatenate([np.full(10, 9.0), random.normal(size=30)])
    assert outliers(values).tolist() == list(range(10))


def test_a_wild_value_stands_out_among_ties():
    assert outliers([5.0] * 50 + [100.0]).tolist() == [50]
    assert outliers([5.0] * 50 + [6.0]).size == 0


def test_a_value_of_another_magnitude_is_an_outlier():
    assert outliers([1.1, 2.0, 1.5, 1.2, 1.3, 1e20]).tolist() == [5]


@pytest.mark.parametrize("n", [3, 6, 12, 50, 1000])
def test_about_one_normal_sample_in_a_hundred_shows_an_outlier(random, n):
    alarms = np.mean([outliers(sample).size > 0 for sample in random.normal(size=(1500, n))])
    assert 0.002 < alarms < 0.02


@pytest.mark.parametrize("sd", [0.3, 1, 3])
def test_rounding_adds_no_false_alarms(random, sd):
    for n in (10, 300):
        samples = random.normal(70.2, sd, size=(300, n)).round()
        assert np.mean([outliers(sample).size > 0 for sample in samples]) < 0.02
        assert np.mean([shape_misfit(sample, family="normal") < 0.01 for sample in samples]) < 0.02


@pytest.mark.parametrize("family", ["normal", "exponential"])
def test_the_misfit_p_value_is_uniform_when_the_model_is_right(random, family):
    p = [shape_misfit(row, family=family) for row in getattr(random, family)(size=(1500, 25))]
    marks = np.array([0.01, 0.05, 0.2, 0.5, 0.8])
    assert ((np.array(p)[:, None] < marks).mean(axis=0) / marks) == pytest.approx(1, abs=0.35)


def test_the_wrong_family_misfits(random):
    assert shape_misfit(random.exponential(size=100), family="normal") < 1e-4
    assert shape_misfit(random.normal(10, 2, size=100), family="exponential") < 1e-4
    assert shape_misfit(np.full(100, 3.0), family="exponential") < 1e-4


def test_a_million_rounded_readings_fit_their_family(random):
    readings = random.normal(20, 2, size=10**6).round()
    assert outliers(readings).size == 0
    assert shape_misfit(readings, family="normal") > 0.01
    assert shape_misfit(random.exponential(5, size=10**6).round(), family="exponential") > 0.01


@pytest.mark.parametrize("values", [[], [1.0], [1.0, 90.0], [4.0] * 20])
def test_too_little_variety_raises_no_alarm(values):
    assert outliers(values).size == 0
    assert shape_misfit(values, family="normal") == 1


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: outliers([1, 2, np.nan]),
        lambda: shape_misfit([-1, 2], family="exponential"),
    ],
)
def test_impossible_data_are_an_input_error(attempt):
    with pytest.raises(InputError):
        attempt()
