import math

import numpy as np
import pytest
from scipy import stats

from bayeslab.errors import InputError
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.lots.decision import (
    by_costs,
    by_risks,
    clean_items_needed,
    items_to_settle,
    settle_chance,
)
from bayeslab.inference.lots.predictive import at_most

RISKS = {"consumer_risk": 0.05, "producer_risk": 0.1}
COSTS = {"bad_passed": 10_000, "good_scrapped": 3000}
BELIEFS = [(Beta(10, 130), 0.1), (Beta(0.5, 0.5), 0.1), (Beta(1, 30), 0.02), (Gamma(20, 10), 2.2)]


def every_outcome(belief, limit, items):
    """The chance of each count in further items, and the chance of a bad lot after it."""
    if isinstance(belief, Beta):
        k = np.arange(items + 1)
        bad = stats.beta.sf(limit, belief.alpha + k, belief.beta + items - k)
        return stats.betabinom.pmf(k, items, belief.alpha, belief.beta), bad
    k = np.arange(100 + 10 * items)
    bad = stats.gamma.sf(limit * (belief.rate + items), belief.shape + k)
    return stats.nbinom.pmf(k, belief.shape, belief.rate / (belief.rate + items)), bad


def settled_by_enumeration(belief, limit, items):
    chances, bad = every_outcome(belief, limit, items)
    return chances[(bad <= 0.05) | (bad >= 0.9)].sum()


def cost_by_enumeration(belief, limit, items, item):
    chances, bad = every_outcome(belief, limit, items)
    return item * items + chances @ np.minimum(10_000 * bad, 3000 * (1 - bad))


@pytest.mark.parametrize(
    ("belief", "choice"),
    [(Beta(10, 130), "inspect"), (Beta(3, 137), "accept"), (Beta(30, 110), "reject")],
)
def test_risks_decide_only_when_a_mistake_is_unlikely(belief, choice):
    assert by_risks(belief, limit=0.1, consumer_risk=0.05, producer_risk=0.05) == choice


@pytest.mark.parametrize(("belief", "limit"), BELIEFS)
def test_chance_of_settling_matches_enumeration(belief, limit):
    more = [0, 1, 2, 17, 100, 3000]
    expected = [settled_by_enumeration(belief, limit, items) for items in more]
    found = settle_chance(belief, limit=limit, **RISKS, more=more)
    assert found == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("belief", "limit"), BELIEFS)
def test_items_to_settle_reach_the_chance_when_one_fewer_does_not(belief, limit):
    items = items_to_settle(belief, limit=limit, **RISKS)
    assert settled_by_enumeration(belief, limit, items - 1) < 0.8
    assert settled_by_enumeration(belief, limit, items) >= 0.8


def test_a_settled_lot_needs_no_items_and_a_small_one_may_have_too_few():
    assert items_to_settle(Beta(3, 137), limit=0.1, **RISKS) == 0
    assert items_to_settle(Beta(10, 130), limit=0.1, **RISKS, most=50) is None
    assert items_to_settle(Beta(10, 130), limit=0.1, **RISKS, most=0) is None


@pytest.mark.parametrize(("belief", "limit"), BELIEFS)
def test_the_cheapest_inspection_matches_a_search_of_every_size(belief, limit):
    found = by_costs(belief, limit=limit, **COSTS, item=2)
    costs = [cost_by_enumeration(belief, limit, items, 2) for items in range(1, 250)]
    assert (found.choice, found.items) == ("inspect", np.argmin(costs) + 1)
    assert found.inspect == pytest.approx(min(costs), rel=1e-8)


def test_dear_inspection_leaves_the_cheaper_mistake():
    found = by_costs(Beta(10, 130), limit=0.1, **COSTS, item=500)
    bad = stats.beta.sf(0.1, 10, 130)
    assert (found.choice, found.items) == ("accept", 1)
    assert (found.accept, found.reject) == pytest.approx((10_000 * bad, 3000 * (1 - bad)))


def test_inspection_stops_at_the_end_of_the_lot():
    assert by_costs(Beta(10, 130), limit=0.1, **COSTS, item=0, most=60).items <= 60
    nothing_left = by_costs(Beta(10, 130), limit=0.1, **COSTS, item=0, most=0)
    assert (nothing_left.choice, nothing_left.inspect) == ("accept", math.inf)


def test_mistakes_that_cost_nothing_are_not_worth_inspecting_for():
    found = by_costs(Beta(1, 1), limit=0.1, bad_passed=0, good_scrapped=0, item=0)
    assert found.choice == "accept"


@pytest.mark.parametrize("limit", [0.1, 0.01, 3e-6, 1e-9])
def test_clean_items_follow_the_closed_form_for_a_flat_prior(limit):
    expected = math.ceil(math.log(0.05) / math.log1p(-limit)) - 1
    assert clean_items_needed(Beta(1, 1), limit=limit, risk=0.05) == expected


def test_clean_units_follow_the_closed_form_and_stop_at_zero():
    assert clean_items_needed(Gamma(1, 10), limit=0.01, risk=0.05) == 290
    assert clean_items_needed(Beta(1, 1000), limit=0.1, risk=0.05) == 0


def test_a_limit_on_a_share_must_be_below_one():
    with pytest.raises(InputError, match="limit"):
        by_risks(Beta(1, 1), limit=2, **RISKS)


@pytest.mark.parametrize("belief", [Beta(0.5, 30), Beta(80, 900), Gamma(0.5, 2), Gamma(40, 500)])
def test_predictive_tails_by_integral_match_those_by_sum(belief):
    defects, items = np.array([0.0, 3, 80, 80_000]), np.array([1.0, 50, 1000, 1e6])
    summed = [belief.predictive(n).prob_at_most(k) for k, n in zip(defects, items, strict=True)]
    assert at_most(belief, defects, items) == pytest.approx(summed, abs=1e-9)
