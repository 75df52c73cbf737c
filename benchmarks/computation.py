"""The mathematics and the views, with no server."""

import random
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from bayeslab import Beta
from bayeslab.core import editing, frames, links
from bayeslab.core.controls import Choice, Number
from bayeslab.core.display import scene_of
from bayeslab.core.groups import flatten
from bayeslab.core.page import Page, Panel
from bayeslab.core.report import report_html
from bayeslab.core.rows import Rows
from bayeslab.core.settings import Settings
from bayeslab.data.classics import shipped
from bayeslab.inference import regression
from bayeslab.inference.arms.comparison import compare
from bayeslab.topics.contents import page_at
from benchmarks.common import best_ms, table, views

_DRAWS = 100_000
_TRIES = 100
# These change the amount of data, which the comparison keeps the same.
_SIZES = ("arms", "categories", "flips")


def _against_monte_carlo(a: Beta, b: Beta) -> list[object]:
    def simulated() -> tuple[float, float]:
        draws = np.random.default_rng(0)
        first, second = draws.beta(a.alpha, a.beta, _DRAWS), draws.beta(b.alpha, b.beta, _DRAWS)
        return float(np.mean(second > first)), float(np.mean(np.maximum(first - second, 0)))

    ours = best_ms(lambda: compare([a, b]), 20)
    return [f"{a.alpha - 1:,.0f} in {a.worth - 2:,.0f}", ours, best_ms(simulated) / ours]


def frame_ms(page: Page, settings: Settings, tab: str = "main", repeats: int = 3) -> float:
    view = next(panel.view for panel in (page.main, *page.tabs) if panel.key == tab)
    assert view
    return best_ms(lambda: frames.pack(scene_of(view, settings)), repeats)


def _extreme(control: Any, settings: Settings, draws: random.Random) -> Any:
    if isinstance(control, Choice):
        return draws.choice(list(control.options))
    if not isinstance(control, Number) or control.key in _SIZES:
        return settings[control]
    value = draws.choice([control.low, control.high, 10 ** draws.uniform(-6, 9)])
    return type(control.default)(min(max(value, control.low), control.high))


def _dearest(page: Page, panel: Panel, start: Settings) -> tuple[float, str]:
    """The milliseconds of a frame at the dearest of some extreme settings, and which that is."""
    draws = random.Random(page.address + panel.key)
    timed: list[tuple[float, str, Settings]] = []
    for _ in range(_TRIES):
        settings, said = start, {}
        for _ in range(draws.randint(1, 4)):
            control = draws.choice(flatten([*page.main.members, *panel.members], settings))
            settings = settings.changed({control: _extreme(control, settings, draws)})
            if settings[control] != start[control]:
                said[control.key] = control.rounded(settings[control]).split(" (")[0]
        if panel.when(settings):
            where = ", ".join(f"{key} {value}" for key, value in said.items())
            timed.append((frame_ms(page, settings, panel.key, 2), where, settings))
    # The slowest are timed again, as one of so many is slow by chance.
    slowest = sorted(timed, key=lambda each: each[0])[-3:]
    return max((frame_ms(page, settings, panel.key), where) for _, where, settings in slowest)


def _views() -> Iterator[list[object]]:
    for page, panel, settings in views():
        usual = frame_ms(page, settings, panel.key, 10)
        dearest, where = _dearest(page, panel, settings)
        floor = max(usual, frame_ms(page, settings, repeats=10))
        yield [page.address, panel.key, usual, dearest, dearest / floor, where]


def _at(address: str, tab: str, **query: object) -> float:
    page = page_at(address)
    settings, problems = links.read(page, {key: str(value) for key, value in query.items()})
    assert not problems, problems
    return frame_ms(page, settings, tab)


def _lots(count: int, report: bool = False) -> float:
    page, draws = page_at("quality_control"), np.random.default_rng(count)
    sizes = draws.integers(40, 400, count).astype(float)
    sample = replace(
        shipped("rate", "", list(draws.binomial(sizes.astype(int), 0.05))), sizes=sizes
    )

    def shown() -> object:
        settings = editing.with_rows(page, page.defaults, Rows(sample, "lots.csv"))
        return report_html(page, settings, "") if report else frame_ms(page, settings, "history", 1)

    return best_ms(shown, 3)


def _paths(rows: int) -> float:
    x, y = regression.seeded_regression(
        coefficients=(3, -2, 1, 0, 0), rows=rows, noise_sd=2, seed=1
    )
    scales = np.geomspace(0.005, 10, 60)
    return best_ms(
        lambda: regression.coefficient_paths(x, y, noise_sd=2, prior="laplace", scales=scales)
    )


def _features() -> Iterator[list[object]]:
    features: dict[str, Any] = {
        "Planner, 500 visitors an arm": lambda k: _at(
            "ab_test",
            "plan",
            a_trials=500 * k,
            b_trials=500 * k,
            a_successes=48 * k,
            b_successes=48 * k + 15,
        ),
        "Peeking, 30 days": lambda k: _at("ab_test", "peek", days=30 * k),
        "Coverage, 10 flips": lambda k: _at("frequentist_vs_bayesian", "coverage", trials=10 * k),
        "Sampling plan of 110 items": lambda k: _at(
            "quality_control", "plan", good_rate=0.01 / k, bad_rate=0.06 / k
        ),
        "Lasso paths, 40 rows": lambda k: _paths(40 * k),
        "10,000 sequential steps, over time": lambda k: _at(
            "sequential_updates", "time", flips=10_000 * k
        ),
        "5,000 lots, from rows to control chart": lambda k: _lots(5000 * k),
        "Report of 500 lots": lambda k: _lots(500 * k, report=True),
    }
    for name, cost in features.items():
        usual = cost(1)
        yield [name, usual, cost(10) / usual]


def _moving_ms(address: str, tab: str, moved: str, values: list[float], **query: str) -> float:
    """The median frame along a slider. No two are alike, so none finds its posterior kept."""
    page = page_at(address)
    read = [links.read(page, query | {moved: str(value)}) for value in values]
    assert not read[0][1], read[0][1]
    return float(np.median([frame_ms(page, settings, tab, 1) for settings, _ in read]))


def _any_prior() -> Iterator[list[object]]:
    heights = ",".join(str(max(round(40 + 45 * np.sin(at / 7)), 0)) for at in range(101))
    rates = {
        "drawn": f"drawn(0,1,{heights})",
        "cut": "floor(0.05)",
        "spike": "0.5*spike(0.5);0.5*triangle(0,0.5,1)",
        "list": "steps(0.0001,1,0.0001)",
    }
    means = {
        "drawn": f"drawn(35,39,{heights})",
        "cut": "floor(36)",
        "spike": "0.5*spike(37);0.5*laplace(37,1)",
        "list": "steps(35,38.9996,0.0004)",
    }
    few, many = list(range(10, 31)), list(range(10**9 - 21, 10**9))
    rate, billion = ("trials", few, "prior", rates), ("trials", many, "prior", rates)
    mean = ("count", few, "mean_prior", means)
    rows: list[tuple[str, str, str, Any, dict[str, str]]] = [
        ("A rate", "conjugate_models", "main", rate, {"successes": "7"}),
        ("A billion trials", "conjugate_models", "main", billion, {"successes": "300000000"}),
        ("A mean", "conjugate_models", "main", mean, {"model": "normal"}),
        ("A mean, noise unknown", "conjugate_models", "main", mean, {"model": "student"}),
        ("Predicting a count", "conjugate_models", "predict", rate, {"successes": "7"}),
        ("Predicting a mean", "conjugate_models", "predict", mean, {"model": "normal"}),
        ("A lot", "quality_control", "main", ("trials", list(range(90, 111)), *rate[2:]), {}),
        ("An A/B test", "ab_test", "main", ("a_trials", list(range(490, 511)), *rate[2:]), {}),
    ]
    for name, address, tab, (moved, values, key, recipes), query in rows:
        usual = _moving_ms(address, tab, moved, values, **query)
        costs = (
            _moving_ms(address, tab, moved, values, **query | {key: recipe})
            for recipe in recipes.values()
        )
        yield [name, usual, *(cost / usual for cost in costs)]


def any_prior() -> None:
    header = ["View", "Conjugate, ms", "Drawn", "With a floor", "With a spike", "10,000 values"]
    table("A frame under any prior, in conjugate frames", header, _any_prior())


def main() -> None:
    tests = [(48, 63, 500), (3, 9, 10**6), (10**8, 10**8 + 10**4, 10**9)]
    pairs = [[Beta(1, 1).update(successes=k, trials=n) for k in (a, b)] for a, b, n in tests]
    table(
        "Two arms: chance and loss",
        ["Control", "ms", "Times faster than Monte Carlo"],
        (_against_monte_carlo(*pair) for pair in pairs),
    )
    table(
        f"A frame of each view, and at the dearest of {_TRIES} extreme settings",
        ["Page", "View", "ms", "Dearest, ms", "Times its own or its page's default", "At"],
        _views(),
    )
    any_prior()
    table("Other features", ["Feature", "ms", "At ten times the size, times that"], _features())
