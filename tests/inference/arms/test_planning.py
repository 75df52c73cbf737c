import numpy as np
import pytest
from scipy import stats

from bayeslab.errors import InputError
from bayeslab.inference.arms.planning import (
    more_needed,
    peeking,
    size_needed,
    verdict_chance,
    verdict_chance_from_here,
)
from bayeslab.inference.arms.verdict import Rule, decide
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.distributions.normal_inverse_gamma import NormalInverseGamma
from bayeslab.inference.observations import Events, Readings, Trials

FLAT, RULE = Beta(1, 1), Rule()
# Evenly spread points in the unit square (a Fibonacci lattice) stand in for random futures.
LATTICE = (np.arange(377)[:, None] * [1, 233] % 377 + 0.5) / 377


def share_decided(futures, prior=FLAT):
    return np.mean([decide(arms, prior, RULE).outcome != "wait" for arms in futures])


@pytest.mark.parametrize(
    ("rate", "lift", "visitors"),
    [(0.1, 0.1, 15_000), (0.1, 0, 300_000), (0.1, 0.02, 300_000), (0.02, -0.5, 2500)],
)
def test_planned_chance_agrees_with_the_exact_rule(rate, lift, visitors):
    draws = stats.binom.ppf(LATTICE, visitors, [rate, rate * (1 + lift)])
    exact = share_decided([Trials(k, visitors) for k in pair] for pair in draws)
    planned = verdict_chance(base=rate, lift=lift, sizes=visitors, rule=RULE)
    assert planned == pytest.approx(exact, abs=0.03)


@pytest.mark.parametrize("more", [500, 5000])
def test_chance_from_here_agrees_with_the_exact_rule(more):
    seen = np.array([48, 63])
    cdfs = [stats.betabinom.pmf(range(more + 1), more, 1 + k, 501 - k).cumsum() for k in seen]
    draws = seen + np.transpose([np.searchsorted(cdfs[i], LATTICE[:, i]) for i in (0, 1)])
    exact = share_decided([Trials(k, 500 + more) for k in pair] for pair in draws)
    planned = verdict_chance_from_here([Trials(k, 500) for k in seen], FLAT, RULE, more)
    assert planned == pytest.approx(exact, abs=0.03)


def test_chance_from_here_carries_over_to_event_rates():
    seen, prior = np.array([100, 120]), Gamma(1, 0.01)
    draws = seen + stats.nbinom.ppf(LATTICE, 1 + seen, 10.01 / 40.01)
    exact = share_decided(([Events(k, 40) for k in pair] for pair in draws), prior)
    planned = verdict_chance_from_here([Events(k, 10) for k in seen], prior, RULE, 30)
    assert planned == pytest.approx(exact, abs=0.03)


def test_chance_from_here_carries_over_to_means():
    seen, prior = np.array([50, 53]), NormalInverseGamma.reference()
    means = (seen + 3 * stats.t.ppf(LATTICE, 199, seen, 20 * np.sqrt(1 / 200 + 1 / 600))) / 4
    exact = share_decided(([Readings(800, m, 20) for m in pair] for pair in means), prior)
    planned = verdict_chance_from_here([Readings(200, m, 20) for m in seen], prior, RULE, 600)
    assert planned == pytest.approx(exact, abs=0.03)


@pytest.mark.parametrize("lift", [0, 0.02, 0.1, 3])
def test_size_needed_is_where_the_chance_is_first_reached(lift):
    needed = size_needed(base=0.1, lift=lift, chance=0.8, rule=RULE)
    before, at = verdict_chance(base=0.1, lift=lift, sizes=[needed - 1, needed], rule=RULE)
    assert before < 0.8 <= at


def test_equal_arms_never_settle_when_any_lift_matters():
    rule = Rule(smallest_lift=0)
    assert size_needed(base=0.1, lift=0, chance=0.8, rule=rule) is None


def test_a_lift_past_a_rate_of_one_is_refused():
    with pytest.raises(InputError, match="smaller lift"):
        verdict_chance(base=0.8, lift=0.5, sizes=100, rule=RULE)


def test_a_decided_test_needs_no_more_and_swinging_days_need_more():
    def needed(*arms):
        return more_needed(arms, FLAT, RULE, chance=0.8)

    assert needed(Trials(480, 5000), Trials(630, 5000)) == 0
    steady = needed(Trials(48, 500), Trials(63, 500))
    swinging = needed(Trials(480, 5000, variation=10), Trials(630, 5000, variation=10))
    assert swinging == pytest.approx(10 * steady, abs=10)


def test_a_close_second_challenger_sets_the_wait():
    arms = [Trials(300, 5000), Trials(630, 5000), Trials(620, 5000)]
    assert more_needed(arms, FLAT, RULE, chance=0.8) > 10_000


@pytest.mark.parametrize("daily", [100, 1000, 10_000, 100_000])
def test_daily_looks_crown_an_equal_arm_under_half_as_often_as_a_p_value(daily):
    found = peeking(rate=0.1, daily_visitors=daily, days=30, tests=4000, seed=1, rule=RULE)
    assert found.p_value[0] == pytest.approx(0.05, abs=0.012)
    # Armitage, McPherson and Rowe's repeated significance tests: 0.19 after ten looks.
    assert found.p_value[9] == pytest.approx(0.19, abs=0.02)
    assert found.bayesian[-1] < found.p_value[-1] / 2


def test_peeking_agrees_with_the_exact_rule_on_the_same_draws():
    days, tests, daily = 6, 150, 40_000
    draws = np.random.RandomState(3).binomial(daily, 0.1, (days, 2, tests)).cumsum(axis=0)

    def crowned(history):
        for day, pair in enumerate(history, 1):
            outcome = decide([Trials(k, day * daily) for k in pair], FLAT, RULE).outcome
            if outcome != "wait":
                return outcome != "same"
        return False

    exact = np.mean([crowned(draws[:, :, test]) for test in range(tests)])
    found = peeking(rate=0.1, daily_visitors=daily, days=days, tests=tests, seed=3, rule=RULE)
    assert found.bayesian[-1] == exact > 0
