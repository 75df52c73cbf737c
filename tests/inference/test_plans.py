import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from bayeslab.errors import InputError
from bayeslab.inference.plans import Plan, acceptance, lot_acceptance, smallest_plan


def first_plan(good, bad, producer_risk, consumer_risk, most):
    """Try every sample size in turn; `good` and `bad` give the cdf of the defects."""
    sizes = np.arange(1, most + 1)[:, None]
    allowed = np.arange(min(most, 80))
    meets = (good(allowed, sizes) >= 1 - producer_risk) & (bad(allowed, sizes) <= consumer_risk)
    row, column = np.argwhere(meets)[0]
    return Plan(row + 1, column)


@pytest.mark.parametrize(("size", "allowed"), [(80, 2), (50, 0), (5, 5), (5, 9), (10**6, 12)])
def test_acceptance_is_the_binomial_cdf(size, allowed):
    rates = [0, 1e-5, 0.02, 0.5, 1]
    found = acceptance(sample_size=size, accept_up_to=allowed, defect_rate=rates)
    assert found == pytest.approx(stats.binom.cdf(allowed, size, rates), rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("size", "allowed", "lot", "defects"),
    [
        (50, 1, 100, [0, 1, 5, 51, 52, 100]),
        (18, 2, 20, [2, 4, 5]),
        (20, 3, 20, [3, 4]),
        (500, 0, 10**6, [2000, 500_000]),
        (400, 150, 10**9, [1000, 4 * 10**8, 7 * 10**8]),
    ],
)
def test_lot_acceptance_matches_exact_fractions(size, allowed, lot, defects):
    ways = [
        sum(math.comb(d, k) * math.comb(lot - d, size - k) for k in range(allowed + 1))
        for d in defects
    ]
    expected = [float(Fraction(count, math.comb(lot, size))) for count in ways]
    found = lot_acceptance(
        sample_size=size, accept_up_to=allowed, lot_size=lot, lot_defects=defects
    )
    assert found == pytest.approx(expected, rel=1e-10, abs=0)


@pytest.mark.parametrize(
    ("rates", "risks"),
    list(
        itertools.product(
            [(0.01, 0.06), (0, 0.05), (0.01, 0.025), (0.3, 0.5), (0.8, 0.97), (0.6, 1)],
            [(0.05, 0.1), (0.01, 0.2), (0.45, 0.61)],
        )
    ),
)
def test_smallest_plan_matches_trying_every_size(rates, risks):
    good, bad = (lambda c, n, rate=rate: stats.binom.cdf(c, n, rate) for rate in rates)
    found = smallest_plan(
        good_rate=rates[0], bad_rate=rates[1], producer_risk=risks[0], consumer_risk=risks[1]
    )
    assert found == first_plan(good, bad, *risks, found.sample_size)


@pytest.mark.parametrize(("lot", "defects"), [(100, (2, 7)), (130, (2, 10)), (10, (0, 1))])
def test_a_finite_lot_rounds_its_good_count_down_and_its_bad_count_up(lot, defects):
    good, bad = (lambda c, n, d=d: stats.hypergeom.cdf(c, lot, d, n) for d in defects)
    found = smallest_plan(
        good_rate=0.02, bad_rate=0.07, producer_risk=0.05, consumer_risk=0.11, lot_size=lot
    )
    assert found == first_plan(good, bad, 0.05, 0.11, lot)


def test_a_tiny_risk_to_the_producer_is_met():
    found = smallest_plan(good_rate=4e-5, bad_rate=0.0025, producer_risk=1e-20, consumer_risk=0.1)
    assert found == Plan(8514, 15)
    assert stats.binom.sf(15, 8514, 4e-5) <= 1e-20 < stats.binom.sf(14, 8000, 4e-5)


@pytest.mark.parametrize("risks", [(1e-20, 0.1), (0.1, 1e-20), (1e-30, 1e-17)])
@pytest.mark.parametrize("lot", [None, 1000])
def test_tiny_risks_match_trying_every_size(risks, lot):
    sizes, allowed = np.arange(1, 700)[:, None], np.arange(120)
    good, bad = (
        stats.hypergeom(lot, round(rate * lot), sizes) if lot else stats.binom(sizes, rate)
        for rate in (0.04, 0.4)
    )
    meets = (good.sf(allowed) <= risks[0]) & (bad.cdf(allowed) <= risks[1])
    row, column = np.argwhere(meets)[0]
    assert smallest_plan(
        good_rate=0.04, bad_rate=0.4, producer_risk=risks[0], consumer_risk=risks[1], lot_size=lot
    ) == Plan(row + 1, column)


def test_a_plan_at_parts_per_million_is_tight():
    plan = smallest_plan(good_rate=1e-6, bad_rate=2e-6, producer_risk=0.05, consumer_risk=0.1)
    size, allowed = plan.sample_size, plan.accept_up_to
    assert stats.binom.sf(allowed, size, 1e-6) <= 0.05
    assert stats.binom.cdf(allowed, size, 2e-6) <= 0.1 < stats.binom.cdf(allowed, size - 1, 2e-6)


@pytest.mark.parametrize(("bad", "message"), [(0.01, "must be above"), (0.010001, "100,000,000")])
def test_rates_that_cannot_be_told_apart_are_refused(bad, message):
    with pytest.raises(InputError, match=message):
        smallest_plan(good_rate=0.01, bad_rate=bad, producer_risk=0.05, consumer_risk=0.1)


@pytest.mark.parametrize(("size", "defects"), [(101, 5), (10, 101), (10, 2.5), (10, -1)])
def test_samples_and_defects_must_fit_in_the_lot(size, defects):
    with pytest.raises(InputError):
        lot_acceptance(sample_size=size, accept_up_to=1, lot_size=100, lot_defects=defects)
