"""How often the page for many groups is right, on simulated files whose truth is known.

The first group's true value is always `TRUTH`. The population's own centre is drawn anew for each
file, so that this group is as likely as any other to be high or low.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from bayeslab.answers import Answer
from bayeslab.inference.numerics.arrays import Floats, Indices
from benchmarks.calibration.scenario import Columns, Scenario

TRUTH = 0.1
# From the true value of each group, and each row's group, to the columns of results.
Results = Callable[[Generator, Floats, Indices], Columns]


def _file(
    results: Results, groups: int, rows: tuple[int, int], spread: float
) -> Callable[[Generator], Columns]:
    def columns(random: Generator) -> Columns:
        logs = random.normal(0, spread, groups)
        group = np.repeat(np.arange(groups), random.integers(*rows, groups, endpoint=True))
        truths = TRUTH * np.exp(logs - logs[0])
        return {"store": [f"S{at}" for at in group], **results(random, truths, group)}

    return columns


def _totals(random: Generator, truths: Floats, group: Indices) -> Columns:
    visitors = random.lognormal(5, 1, len(group)).astype(int) + 20
    return {"visitors": visitors, "orders": random.binomial(visitors, truths[group].clip(0, 0.9))}


def _uneven_rows(random: Generator, truths: Floats, group: Indices) -> Columns:
    rates = random.beta(60 * truths[group], 60 * (1 - truths[group]))
    return _totals(random, rates, np.arange(len(group)))


def _shared_days(random: Generator, truths: Floats, group: Indices) -> Columns:
    day, lifts = np.arange(len(group)) % 14, random.lognormal(0, 0.3, 14)
    orders = random.binomial(300, (truths[group] * (lifts / lifts.mean())[day]).clip(0, 0.9))
    return {"date": np.datetime64("2026-03-01") + day, "visitors": 300, "orders": orders}


def _normal(random: Generator, truths: Floats, group: Indices) -> Columns:
    return {"weight": random.normal(truths[group], 0.02)}


def _unequal(random: Generator, truths: Floats, group: Indices) -> Columns:
    noise = random.lognormal(np.log(0.02), 0.8, len(truths))
    return {"weight": random.normal(truths[group], noise[group])}


def _spend(random: Generator, truths: Floats, group: Indices) -> Columns:
    return {"spend": truths[group] * random.lognormal(-0.72, 1.2, len(group))}


def _mostly_nothing(random: Generator, truths: Floats, group: Indices) -> Columns:
    buys = random.random(len(group)) < 0.1
    return {"spend": 10 * truths[group] * buys * random.lognormal(-0.32, 0.8, len(group))}


_FILES: dict[str, tuple[Results, int, tuple[int, int]]] = {
    "Rates, 3 groups": (_totals, 3, (1, 1)),
    "Rates, 20 groups": (_totals, 20, (1, 1)),
    "Rates, 6 rows a group that vary more than binomially": (_uneven_rows, 12, (6, 6)),
    "Rates by day, with good and bad days for all": (_shared_days, 12, (14, 14)),
    "Normal readings, 3 to 12 a group": (_normal, 12, (3, 12)),
    "Unequal noise, 5 to 30 readings a group": (_unequal, 12, (5, 30)),
    "Skewed spend, 10 to 200 customers a group": (_spend, 12, (10, 200)),
    "Spend that is 90% zeros, 50 to 300 a group": (_mostly_nothing, 12, (50, 300)),
}


def _holds(answer: Answer) -> bool:
    return abs(answer.posteriors[0].prob_below(TRUTH) - 0.5) <= 0.475


def _crowns_one(answer: Answer) -> bool:
    return answer.verdict == "clear"


def _rare_deaths(random: Generator) -> Columns:
    deaths = random.binomial(2000, 0.001, 3)
    return {
        "ward": ["A", "B", "C"],
        "patients": 2000,
        "deaths": deaths if deaths.any() else [1, 0, 0],
    }


def _scenarios(spread: float, happens: Callable[[Answer], bool]) -> dict[str, Scenario]:
    return {
        name: Scenario("many_groups", _file(*design, spread), happens)
        for name, design in _FILES.items()
    }


TABLES: dict[str, dict[str, Scenario]] = {
    "A pooled group's 95% range holds the truth": _scenarios(0.25, _holds),
    "One of some equal groups is called the best": {
        **_scenarios(0, _crowns_one),
        "Deaths at 0.1% in 3 wards of 2,000": Scenario("many_groups", _rare_deaths, _crowns_one),
    },
}
