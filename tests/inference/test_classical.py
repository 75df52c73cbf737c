"""Confidence intervals, their coverage, and tests of one rate."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bayeslab import Beta, InputError
from bayeslab.inference.classical import (
    confidence_interval,
    coverage,
    intervals,
    log_bayes_factor,
    log_likelihood,
    p_value,
)
from tests.inference.strategies import batches, betas, levels, rates, seeded

METHODS = ["wald", "wilson", "clopper_pearson"]
rules = st.sampled_from(METHODS) | betas


@pytest.mark.parametrize(("method", "name"), [("wilson", "wilson"), ("clopper_pearson", "exact")])
@pytest.mark.parametrize("successes", [0, 1, 17, 40])
def test_intervals_agree_with_scipy(method, name, successes):
    expected = stats.binomtest(successes, 40).proportion_ci(0.9, method=name)
    got = confidence_interval(method, successes=successes, trials=40, level=0.9)
    assert got == pytest.approx(tuple(expected), rel=1e-9)


@seeded
@given(rules, st.integers(1, 300), levels)
def test_coverage_is_the_chance_of_the_outcomes_whose_interval_covers(rule, trials, level):
    k, truths = np.arange(trials + 1)[:, None], np.array([1e-7, 0.0137, 0.3141, 0.7183, 0.9991])
    lows, highs = intervals(rule, successes=k, trials=trials, level=level)
    expected = (stats.binom.pmf(k, trials, truths) * ((lows <= truths) & (truths <= highs))).sum(0)
    got = coverage(rule, trials=trials, true_rate=truths, level=level)
    assert got == pytest.approx(expected, rel=1e-10, abs=1e-250)


@pytest.mark.parametrize("rule", [*METHODS, Beta(0.5, 0.5)], ids=str)
def test_every_rule_covers_as_claimed_at_a_billion_trials(rule):
    covered = coverage(rule, trials=10**9, true_rate=np.linspace(0.01, 0.99, 200), level=0.95)
    assert covered == pytest.approx(0.95, abs=1e-4)


def test_only_confidence_intervals_cover_a_rate_of_zero_or_one():
    for method in METHODS:
        assert coverage(method, trials=10, true_rate=[0, 1], level=0.95).tolist() == [1, 1]
    assert coverage(Beta(1, 1), trials=10, true_rate=[0, 1], level=0.95).tolist() == [0, 0]


@pytest.mark.parametrize("method", ["wilson", "clopper_pearson"])
def test_no_trials_leave_every_rate_possible(method):
    assert confidence_interval(method, successes=0, trials=0, level=0.95) == (0, 1)
    assert coverage(method, trials=0, true_rate=0.3, level=0.95) == 1


@seeded
@given(st.integers(1, 3000), rates, rates)
def test_the_p_value_agrees_with_scipy(trials, share, null_rate):
    successes = round(trials * share)
    expected = stats.binomtest(successes, trials, null_rate).pvalue
    got = p_value(successes=successes, trials=trials, null_rate=null_rate)
    assert got == pytest.approx(expected, rel=1e-9, abs=1e-250)


@seeded
@given(betas, batches, rates)
def test_tests_of_a_rate_are_defined_for_any_data(prior, data, null_rate):
    assert 0 <= p_value(**data, null_rate=null_rate) <= 1
    assert log_bayes_factor(prior, **data, null_rate=null_rate) > -math.inf


def test_the_likelihood_is_the_binomial_chance_up_to_both_ends():
    grid = np.linspace(0, 1, 11)
    for successes in (0, 7, 10):
        got = log_likelihood(grid, successes=successes, trials=10)
        assert got == pytest.approx(stats.binom.logpmf(successes, 10, grid))


@pytest.mark.parametrize(
    ("method", "successes", "trials", "message"),
    [("wald", 0, 0, "1 trial"), ("wilson", 11, 10, "11 successes"), ("exact", 1, 2, "not exact")],
)
def test_an_impossible_interval_gets_a_plain_message(method, successes, trials, message):
    with pytest.raises(InputError, match=message):
        confidence_interval(method, successes=successes, trials=trials, level=0.95)
