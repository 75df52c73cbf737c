"""How often the page about a line is right, on simulated files whose truth is known."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

from bayeslab.answers import Answer
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.topics.regression.model import line_of
from benchmarks.calibration.scenario import Columns, Scenario

Noise = Callable[[Generator, Floats], Floats]
Shape = Callable[[Floats], Floats]
File = Callable[[Generator], Columns]
_SLOPE = 2.0


def _straight(x: Floats) -> Floats:
    return _SLOPE * x


def _bent(x: Floats) -> Floats:
    """From 1 to 10, its average slope is the same."""
    return _SLOPE * x + (x - 5.5) ** 2 / 3


def _even(random: Generator, x: Floats) -> Floats:
    return random.normal(size=x.shape)


def _fan(random: Generator, x: Floats) -> Floats:
    return x * _even(random, x)


def _wild(random: Generator, x: Floats) -> Floats:
    return _even(random, x) * np.where(random.random(x.shape) < 0.05, 10, 1)


def _points(count: int, shape: Shape, noise: Noise, *, skewed: bool = False) -> File:
    def columns(random: Generator) -> Columns:
        x = random.lognormal(1, 0.8, count) if skewed else random.uniform(1, 10, count)
        return {"x": x, "y": shape(x) + noise(random, x)}

    return columns


def _mistyped(random: Generator) -> Columns:
    columns = _points(30, _straight, _even)(random)
    columns["x"][0] *= 10
    return columns


def _batches(random: Generator) -> Columns:
    x = np.repeat(np.arange(8.0), 10)
    return {"x": x, "y": _straight(x) + np.repeat(random.normal(size=8), 10) + _even(random, x)}


def _drift(random: Generator, count: int, share: float) -> Floats:
    return floats(lfilter([1], [1, -share], random.normal(size=count + 100))[100:])


def _months(count: int, share: float, trend: float = 0, season: float = 0) -> File:
    def columns(random: Generator) -> Columns:
        month = np.arange(count)
        seasons = season * np.sin(month * np.pi / 6 + random.uniform(0, 2 * np.pi))
        sales = 100 + trend * month + seasons + _drift(random, count, share)
        return {"date": (np.datetime64("2020-01") + month).astype("M8[D]"), "sales": sales}

    return columns


def _days(random: Generator) -> Columns:
    sales = 100 + _drift(random, 365, 0.95) + random.normal(0, 4, 365)
    return {"date": np.datetime64("2025-01-01") + np.arange(365), "sales": sales}


def _unrelated(random: Generator) -> Columns:
    return {"x": _drift(random, 60, 0.9), "y": _drift(random, 60, 0.9)}


def _holds_the_slope(answer: Answer) -> bool:
    return abs(answer.posteriors[0].prob_below(_SLOPE) - 0.5) <= 0.475


def _holds_a_new_point(at: float, shape: Shape, noise: Noise, answer: Answer) -> bool:
    line, x = line_of(answer._settings), floats([at])
    # Seeded by the file, so that a run can be repeated.
    new = shape(x) + noise(np.random.default_rng(abs(hash(line.pairs.slope))), x)
    return abs(line.forecast(at).prob_below(float(new[0])) - 0.5) <= 0.475


def _is_confident(answer: Answer) -> bool:
    return answer.verdict != "unclear"


def _is_the_textbooks(answer: Answer) -> bool:
    return not line_of(answer._settings).pairs.allowance.patterns


def _each(files: dict[str, File], happens: Callable[[Answer], bool]) -> dict[str, Scenario]:
    return {name: Scenario("regression", file, happens) for name, file in files.items()}


def _predicting(count: int, shape: Shape, noise: Noise, at: float) -> Scenario:
    holds = partial(_holds_a_new_point, at, shape, noise)
    return Scenario("regression", _points(count, shape, noise), holds)


SLOPES = _each(
    {
        "30 points that fit": _points(30, _straight, _even),
        "50 points that fan out": _points(50, _straight, _fan),
        "50 that fan out, x skewed": _points(50, _straight, _fan, skewed=True),
        "500 that fan out, x skewed": _points(500, _straight, _fan, skewed=True),
        "40 points, 5% wild": _points(40, _straight, _wild),
        "30 points, one x mistyped": _mistyped,
        "40 points on a curve": _points(40, _bent, _even),
        "8 batches of 10": _batches,
    },
    _holds_the_slope,
)
NEW_POINTS = {
    "30 points that fit": _predicting(30, _straight, _even, 9.5),
    "20 that fan out, at the wide end": _predicting(20, _straight, _fan, 9.5),
    "50 that fan out, at the wide end": _predicting(50, _straight, _fan, 9.5),
    "50 that fan out, at the narrow end": _predicting(50, _straight, _fan, 1.5),
    "40 points, 5% wild": _predicting(40, _straight, _wild, 9.5),
    "40 points on a curve, at its end": _predicting(40, _bent, _even, 10),
}
TRENDLESS = _each(
    {
        "36 independent months": _months(36, 0),
        "12 months, each half the last": _months(12, 0.5),
        "24 months, each half the last": _months(24, 0.5),
        "36 months, each 0.8 of the last": _months(36, 0.8),
        "36 months of a random walk": _months(36, 1),
        "365 days, a slow drift under noise": _days,
        "two unrelated series that drift": _unrelated,
    },
    _is_confident,
)
TRENDS = _each(
    {
        "36 independent months, 0.1 sd a month": _months(36, 0, 0.1),
        "the same, with seasons": _months(36, 0, 0.1, 2),
        "the same, each half the last": _months(36, 0.5, 0.1),
    },
    _is_confident,
)
CLEAN = _each(
    {
        "30 points": _points(30, _straight, _even),
        "300 points": _points(300, _straight, _even),
        "36 months": _months(36, 0, 0.1),
    },
    _is_the_textbooks,
)
TABLES: dict[str, dict[str, Scenario]] = {
    "A line: the 95% range holds the slope": SLOPES,
    "A line: the 95% range holds a new point": NEW_POINTS,
    "A line: no trend gets a confident slope": TRENDLESS,
    "A line: a real trend is found": TRENDS,
    "A line: clean points get the textbook's answer": CLEAN,
}
