"""Every answer about one lot, against enumeration of what further items can show."""

import math

import numpy as np
import pytest
from scipy import stats

from bayeslab import Points, Uniform
from bayeslab.errors import InputError
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.distributions.mixture import Mixture
from bayeslab.inference.distributions.product import TruncatedBeta
from bayeslab.inference.lots.decision import (
    Risks,
    by_costs,
    by_risks,
    clean_items_needed,
    items_to_settle,
    lowest_limit,
    settle_chance,
)
from bayeslab.inference.lots.lot import Lot
from bayeslab.inference.lots.predictive import Rate

RISKS = Risks(0.05, 0.1)
COSTS = {"bad_passed": 10_000, "good_scrapped": 3000}
BELIEFS = [
    (Beta(10, 130), 0.1),
    (Beta(0.5, 0.5), 0.1),
    (Beta(1, 30), 0.02),
    (Gamma(20, 10), 2.2),
    (Mixture([Beta(4, 96), Beta(30, 170)], [3, 1]), 0.07),
    (TruncatedBeta(Beta(3, 20), 0.04, 0.2), 0.1),
    (Points([0, 0.03, 0.08, 0.1, 0.25], [1, 3, 2, 1, 2]), 0.1),
    (Mixture([Points([0.02], [1]), Beta(10, 90)], [1, 2]), 0.08),
]
LOTS = [Lot(belief, limit) for belief, limit in BELIEFS]
LOTS += [Lot(belief, limit, 220, round(20 * limit), 20) for belief, limit in BELIEFS]
each_lot = pytest.mark.parametrize("lot", LOTS, ids=lambda x: f"{x.belief.notation()} of {x.size}")


def predicted(belief, items):
    """The chance of each count in further items."""
    if isinstance(belief, Gamma):
        k = np.arange(100 + 10 * items)
        return stats.nbinom.pmf(k, belief.shape, belief.rate / (belief.rate + items))
    return between(belief, items, 0)


def between(belief, items, low):
    """The chance of each count together with a rate above `low`."""
    if isinstance(belief, Mixture):
        parts = zip(belief.weights, belief.parts, strict=True)
        return sum(weight * between(part, items, low) for weight, part in parts)
    if isinstance(belief, Points):
        chances = stats.binom.pmf(np.arange(items + 1)[:, None], items, belief.values)
        return chances @ (belief.weights * ((belief.values > low) | (low == 0)))
    (start, end), beta, k = belief.support, getattr(belief, "base", belief), np.arange(items + 1)
    a, b = beta.alpha, beta.beta
    after = [stats.beta.sf(x, a + k, b + items - k) for x in (max(low, start), end)]
    before = stats.beta.sf(start, a, b) - stats.beta.sf(end, a, b)
    return stats.betabinom.pmf(k, items, a, b) * (after[0] - after[1]) / before


def every_outcome(lot, items):
    """The chance of each count in further items, and the chance of a bad lot after it."""
    belief, chances = lot.belief, predicted(lot.belief, items)
    k = np.arange(len(chances))
    if lot.finite:
        left = int(lot.left)
        totals = predicted(belief, left)
        over = np.flatnonzero(lot.found + np.arange(len(totals)) > lot.limit * lot.size + 1e-9)
        if isinstance(belief, Gamma):
            split = stats.binom.pmf(k[:, None], over, items / left)
        else:
            split = np.nan_to_num(
                stats.binom.pmf(k[:, None], over, 0.5)
                * stats.binom.pmf(items - k[:, None], left - over, 0.5)
                / stats.binom.pmf(items, left, 0.5)
            )
        joint = split @ totals[over]
    elif isinstance(belief, Gamma):
        joint = chances * stats.gamma.sf(lot.limit * (belief.rate + items), belief.shape + k)
    else:
        joint = between(belief, items, lot.limit)
    return chances, joint / np.maximum(chances, 1e-300)


def settled_by_enumeration(lot, items, risks=RISKS):
    chances, bad = every_outcome(lot, items)
    return chances[(bad <= risks.consumer) | (bad >= 1 - risks.producer)].sum()


def cost_by_enumeration(lot, items, item):
    chances, bad = every_outcome(lot, items)
    return item * items + chances @ np.minimum(10_000 * bad, 3000 * (1 - bad))


@pytest.mark.parametrize(
    ("belief", "choice"),
    [(Beta(10, 130), "inspect"), (Beta(3, 137), "accept"), (Beta(30, 110), "reject")],
)
def test_risks_decide_only_when_a_mistake_is_unlikely(belief, choice):
    assert by_risks(Lot(belief, 0.1), Risks(0.05, 0.05)) == choice


@each_lot
def test_chances_of_a_bad_lot_and_of_settling_match_enumeration(lot):
    bad = every_outcome(lot, 0)[1][0]
    assert (lot.bad, lot.good) == pytest.approx((bad, 1 - bad), abs=1e-9)
    more = [0, 1, 2, 17, 100, 199, 200 if lot.finite else 3000]
    expected = [settled_by_enumeration(lot, items) for items in more]
    assert settle_chance(lot, RISKS, more) == pytest.approx(expected, abs=1e-9)


@each_lot
@pytest.mark.parametrize("chance", [0.5, 0.8])
def test_no_smaller_sample_has_the_chance_of_settling(lot, chance):
    items = items_to_settle(lot, RISKS, chance)
    assert settled_by_enumeration(lot, items) >= chance
    assert settle_chance(lot, RISKS, np.arange(items)).max() < chance


@each_lot
def test_the_cheapest_inspection_matches_a_search_of_every_size(lot):
    found = by_costs(lot, **COSTS, item=4)
    assert found.inspect == pytest.approx(cost_by_enumeration(lot, found.items, 4), rel=1e-8)
    sizes = range(1, 201, 7 if isinstance(lot.belief, Gamma) and lot.finite else 1)
    assert found.inspect <= min(cost_by_enumeration(lot, n, 4) for n in sizes) * (1 + 1e-8)


@each_lot
def test_clean_items_are_the_fewest_that_would_accept(lot):
    items = clean_items_needed(lot, 0.05)
    assert every_outcome(lot, items)[1][0] <= 0.05 < every_outcome(lot, items - 1)[1][0]


@each_lot
def test_the_lowest_limit_is_met_and_nothing_below_it_is(lot):
    least = lowest_limit(lot, 0.05)
    above, below = (
        every_outcome(Lot(lot.belief, least * nudge, lot.size, lot.found, lot.inspected), 0)[1][0]
        for nudge in (1 + 1e-6, 1 - 1e-6)
    )
    assert above <= 0.05 < below


def test_a_lot_of_a_billion_is_as_good_as_unlimited():
    huge, endless = Lot(Beta(10, 130), 0.1, 10**9, 8, 100), LOTS[0]
    assert huge.bad == pytest.approx(stats.beta.sf(0.1, 10, 130), rel=1e-6)
    assert items_to_settle(huge, RISKS) == items_to_settle(endless, RISKS)
    assert by_costs(huge, **COSTS, item=2).inspect == pytest.approx(
        by_costs(endless, **COSTS, item=2).inspect, rel=1e-6
    )


def test_items_that_tell_a_third_as_much_are_needed_three_times_over():
    plain, varied = LOTS[0], Lot(Beta(10, 130), 0.1, variation=3)
    assert items_to_settle(varied, RISKS) == 3 * items_to_settle(plain, RISKS)
    assert clean_items_needed(varied, 0.05) == 3 * clean_items_needed(plain, 0.05)
    found = by_costs(varied, **COSTS, item=2)
    assert found.inspect == pytest.approx(cost_by_enumeration(plain, found.items // 3, 6))


def test_a_few_clean_items_can_settle_a_lot_more_surely_than_hundreds():
    lot = Lot(Beta(23, 526), stats.beta.isf(0.053, 23, 526))
    first = next(n for n in range(1, 20) if settled_by_enumeration(lot, n) >= 0.8)
    assert settled_by_enumeration(lot, 200) < 0.8
    assert items_to_settle(lot, RISKS) == first


def test_a_settled_lot_needs_no_items():
    assert items_to_settle(Lot(Beta(3, 137), 0.1), RISKS) == 0


def test_dear_inspection_leaves_the_cheaper_mistake():
    found = by_costs(LOTS[0], **COSTS, item=500)
    bad = stats.beta.sf(0.1, 10, 130)
    assert (found.choice, found.items) == ("accept", 1)
    assert (found.accept, found.reject) == pytest.approx((10_000 * bad, 3000 * (1 - bad)))


def test_a_lot_that_is_all_counted_leaves_nothing_to_inspect():
    found = by_costs(Lot(Beta(10, 130), 0.1, 100, 8, 100), **COSTS, item=0)
    assert (found.choice, found.accept, found.inspect) == ("accept", 0, math.inf)


def test_mistakes_that_cost_nothing_are_not_worth_inspecting_for():
    assert by_costs(Lot(Beta(1, 1), 0.1), bad_passed=0, good_scrapped=0, item=0).choice == "accept"


@pytest.mark.parametrize("limit", [0.1, 0.01, 3e-6, 1e-9])
def test_clean_items_follow_the_closed_form_for_a_flat_prior(limit):
    expected = math.ceil(math.log(0.05) / math.log1p(-limit)) - 1
    assert clean_items_needed(Lot(Beta(1, 1), limit), 0.05) == expected


def test_clean_units_follow_the_closed_form_and_cannot_overrule_a_certainty():
    assert clean_items_needed(Lot(Gamma(1, 10), 0.01), 0.05) == 290
    assert clean_items_needed(Lot(Beta(1, 1000), 0.1), 0.05) == 0
    assert clean_items_needed(Lot(TruncatedBeta(Beta(1, 1), 0.2, 0.5), 0.1), 0.05) is None


def test_a_limit_on_a_share_must_be_below_one():
    with pytest.raises(InputError, match="limit"):
        Lot(Beta(1, 1), 2)


@pytest.mark.parametrize("belief", [Beta(0.5, 30), Beta(80, 900), Gamma(0.5, 2), Gamma(40, 500)])
def test_predictive_tails_by_integral_match_those_by_sum(belief):
    defects, items = np.array([0.0, 3, 80, 80_000]), np.array([1.0, 50, 1000, 1e6])
    summed = [belief.predictive(n).prob_at_most(k) for k, n in zip(defects, items, strict=True)]
    assert Rate(belief).at_most(defects, items) == pytest.approx(summed, abs=1e-9)


def test_a_belief_under_one_may_be_about_defects_a_unit():
    lot = Lot(Uniform(0, 0.9), 0.5, 40, kind="count")
    rates = (np.arange(20_000) + 0.5) * 0.9 / 20_000
    assert lot.bad == pytest.approx(stats.poisson.sf(20, 40 * rates).mean(), rel=1e-7)
    assert lot.rate.at_most(np.array([3.0]), np.array([9.0])) == pytest.approx(
        stats.poisson.cdf(3, 9 * rates).mean(), rel=1e-7
    )


def test_a_long_list_advises_nearly_as_the_density_that_it_follows():
    rates = (np.arange(10_000) + 0.5) / 10_000
    listed, smooth = Points(rates, stats.beta.pdf(rates, 10, 130)), Beta(10, 130)
    found, expected = (settle_chance(Lot(b, 0.1), RISKS, [50, 900]) for b in (listed, smooth))
    assert found == pytest.approx(expected, abs=1e-3)
