"""Rates, means and A/B tests whose rows vary more than the model expects."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

from bayeslab.answers import Answer
from benchmarks.calibration.scenario import Columns, Scenario

COUNTS, WAITS = "conjugate_models?model=poisson", "conjugate_models?model=exponential"


def _holds(truth: float) -> Callable[[Answer], bool]:
    return lambda answer: bool(abs(answer.posteriors[0].prob_below(truth) - 0.5) <= 0.475)


def _names_a_winner(answer: Answer) -> bool:
    return answer.verdict in ("switch", "keep")


def _finds_it(answer: Answer) -> bool:
    return answer.verdict == "switch"


def _allows_for_nothing(answer: Answer) -> bool:
    return "differ by more than chance" not in str(answer)


def _batches(count: int, firmness: float, unevenness: float = 0) -> Callable[[Generator], Columns]:
    def columns(random: Generator) -> Columns:
        sizes = random.lognormal(7, unevenness, count).astype(int) + 1
        rates = random.beta(0.1 * firmness, 0.9 * firmness, count)
        return {"trials": sizes, "successes": random.binomial(sizes, rates)}

    return columns


def _counts(rows: int, shape: float) -> Callable[[Generator], Columns]:
    return lambda random: {"calls": random.poisson(random.gamma(shape, 40 / shape, rows))}


def _waits(rows: int) -> Callable[[Generator], Columns]:
    return lambda random: {"wait": random.gamma(0.4, 25, rows)}


def _items_in_batches(random: Generator) -> Columns:
    batch = np.repeat(np.arange(20), 150)
    return {"batch": batch, "faulty": random.binomial(1, random.beta(3, 27, 20)[batch])}


def _readings_by_day(random: Generator) -> Columns:
    day = np.repeat(np.arange(10), 30)
    weights = random.normal(random.normal(50, 1, 10)[day], 2)
    return {"date": np.datetime64("2026-03-01") + day, "weight": weights}


def _arms(each: int) -> Any:
    return np.repeat(["control", "new"], each)


def _ads(each: int) -> Callable[[Generator], Columns]:
    return lambda random: {"variant": _arms(each), **_batches(2 * each, 150, 0.7)(random)}


def _events(each: int, lift: float = 0) -> Callable[[Generator], Columns]:
    def columns(random: Generator) -> Columns:
        keenness = random.gamma(0.3, 20, 2 * each) * np.repeat([1, 1 + lift], each)
        return {"variant": _arms(each), "events": random.poisson(keenness)}

    return columns


def _visits(random: Generator) -> Columns:
    user = np.repeat(np.arange(800), random.geometric(0.2, 800))
    converted = random.binomial(1, random.beta(0.4, 2, 800)[user])
    return {"user_id": user, "variant": _arms(400)[user], "converted": converted}


def _stores(random: Generator) -> Columns:
    store = np.repeat(np.arange(12), 100)
    spend = random.lognormal(random.normal(3, 0.2, 12)[store], 0.5)
    return {"store": store, "variant": _arms(6)[store], "revenue": spend}


def _stores_by_day(random: Generator) -> Columns:
    store, day = np.indices((8, 21)).reshape(2, -1)
    rates = random.beta(20, 180, 8)[store] * random.lognormal(0, 0.2, 21)[day]
    return {
        "store": store,
        "day": day,
        "variant": _arms(4)[store],
        "visitors": 800,
        "orders": random.binomial(800, rates),
    }


def _before_and_after(random: Generator) -> Columns:
    """Each day is four fifths the day before."""
    drift = lfilter([0.6], [1, -0.8], random.normal(0, 0.1, 86))[30:]
    orders = random.binomial(3000, 0.1 * np.exp(drift))
    return {"day": np.arange(56), "variant": _arms(28), "visitors": 3000, "orders": orders}


def _one_against_five(random: Generator) -> Columns:
    return {"variant": _arms(5)[4:], **_batches(6, 150)(random)}


def _days(lift: float, *, ramp: bool = False, swing: float = 0) -> Callable[[Generator], Columns]:
    """Two weeks whose weekends convert twice as well, and whose second is a sale."""

    def columns(random: Generator) -> Columns:
        day = np.tile(np.arange(14), 2)
        share = np.where(ramp & (day < 7), np.repeat([0.9, 0.1], 14), 0.5)
        visitors = random.poisson(3000 * share)
        rates = 0.04 * np.where(day % 7 > 4, 2, 1) * np.where(day < 7, 1, 1.5)
        rates *= np.repeat([1, 1 + lift], 14) * random.lognormal(0, swing, 28)
        return {
            "date": np.datetime64("2026-03-02") + day,
            "variant": _arms(14),
            "visitors": visitors,
            "conversions": random.binomial(visitors, rates),
        }

    return columns


def _daily_revenue(lift: float) -> Callable[[Generator], Columns]:
    def columns(random: Generator) -> Columns:
        level = np.tile(random.normal(1000, 250, 10), 2) * np.repeat([1, 1 + lift], 10)
        days = np.tile(np.arange(1, 11), 2)
        revenue = random.normal(np.repeat(level, 4), 80)
        return {"day": np.repeat(days, 4), "variant": _arms(40), "revenue": revenue}

    return columns


def _saw_both(random: Generator) -> Columns:
    score = random.normal(np.tile(random.normal(60, 15, 60), 2), 4)
    return {"user_id": np.tile(np.arange(60), 2), "variant": _arms(60), "score": score}


RANGES = {
    "8 batches that differ": Scenario("conjugate_models", _batches(8, 100), _holds(0.1)),
    "8 batches that differ a little": Scenario("conjugate_models", _batches(8, 1000), _holds(0.1)),
    "30 batches of very unequal size": Scenario(
        "conjugate_models", _batches(30, 100, 1.2), _holds(0.1)
    ),
    "pass/fail rows in 20 batches": Scenario("conjugate_models", _items_in_batches, _holds(0.1)),
    "8 counts that swing": Scenario(COUNTS, _counts(8, 4), _holds(40)),
    "8 counts, very skewed": Scenario(COUNTS, _counts(8, 0.3), _holds(40)),
    "200 counts, very skewed": Scenario(COUNTS, _counts(200, 0.3), _holds(40)),
    "8 waits with a long tail": Scenario(WAITS, _waits(8), _holds(0.1)),
    "100 waits with a long tail": Scenario(WAITS, _waits(100), _holds(0.1)),
    "readings on 10 days that differ": Scenario("conjugate_models", _readings_by_day, _holds(50)),
}
EQUAL_ARMS = {
    "4 ads an arm": Scenario("ab_test", _ads(4), _names_a_winner),
    "40 ads an arm": Scenario("ab_test", _ads(40), _names_a_winner),
    "skewed events, 30 users an arm": Scenario("ab_test", _events(30), _names_a_winner),
    "skewed events, 1,000 users an arm": Scenario("ab_test", _events(1000), _names_a_winner),
    "several visits a user": Scenario("ab_test", _visits, _names_a_winner),
    "6 stores an arm": Scenario("ab_test", _stores, _names_a_winner),
    "4 stores an arm, by day": Scenario("ab_test", _stores_by_day, _names_a_winner),
    "1 ad against 5": Scenario("ab_test", _one_against_five, _names_a_winner),
    "before and after, on days that drift": Scenario("ab_test", _before_and_after, _names_a_winner),
    "a split that changes in a sale": Scenario("ab_test", _days(0, ramp=True), _names_a_winner),
    "days that swing in each arm": Scenario("ab_test", _days(0, swing=0.2), _names_a_winner),
    "revenue on days that differ": Scenario("ab_test", _daily_revenue(0), _names_a_winner),
    "everyone saw both": Scenario("ab_test", _saw_both, _names_a_winner, {"shared_ids": "paired"}),
}
REAL_LIFTS = {
    "20% under shared weekends": Scenario("ab_test", _days(0.2), _finds_it),
    "20% with a split that changes": Scenario("ab_test", _days(0.2, ramp=True), _finds_it),
    "45% in skewed events": Scenario("ab_test", _events(1000, 0.45), _finds_it),
    "8% in revenue on days that differ": Scenario("ab_test", _daily_revenue(0.08), _finds_it),
}
CLEAN = {
    "8 batches": Scenario("conjugate_models", _batches(8, 1e12), _allows_for_nothing),
    "200 counts": Scenario(COUNTS, _counts(200, 1e12), _allows_for_nothing),
    "14 days of a test": Scenario("ab_test", _days(0.2), _allows_for_nothing),
}


TABLES = {
    "The 95% range holds the truth": RANGES,
    "Equal arms get a winner": EQUAL_ARMS,
    "A real lift is found": REAL_LIFTS,
    "Clean data are left as they are": CLEAN,
}
