"""An A/B test in time: how it went, how long it needs, and what peeking does."""

import math
from contextlib import suppress

import numpy as np

from bayeslab.core import spacing, styles
from bayeslab.core.charts import Axis, Chart, from_zero, snapped
from bayeslab.core.controls import Settings, count, share
from bayeslab.core.formats import PERCENT, chance, exact_percent, percent
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.errors import InputError
from bayeslab.inference.arms import planning
from bayeslab.inference.arms.comparison import compare
from bayeslab.inference.arms.verdict import Arm, posterior
from bayeslab.models.model import LEVEL, level
from bayeslab.models.simulation import SEED
from bayeslab.topics.ab_test import setup, uploads

POWER = share(
    "power", "Wanted chance of a verdict", 0.8, spacing.fixed(0.5, 0.99, 0.01), low=0.01, high=0.999
)
TRUE_LIFT = share(
    "true_lift", "Lift that a new test should find", 0.2, spacing.shares(), low=0, high=100
)
BASE_RATE = share(
    "base_rate", "Conversion rate of both arms", 0.1, spacing.shares(0.5), low=1e-6, high=0.999
)
DAILY = count(
    "daily", "Visitors a day in each arm", 200, spacing.ratios(20, 20_000), low=1, high=10**9
)
DAYS = count("days", "Days of peeking", 30, spacing.fixed(2, 100, 2), low=1, high=365)
_MOST_DAYS_DRAWN = 45
_TESTS = 1000


def has_dates(s: Settings) -> bool:
    """By the upload alone, so that the tab does not come and go with a slider."""
    return s.upload is not None and s.upload.sample.days is not None


def over_time(s: Settings) -> Scene:
    rows, metric = uploads.data(s).rows(s), setup.metric(s)
    daily = rows.once(uploads.by_day, metric) if rows else None
    if daily is None:
        return Scene("This needs data with a date column. Open “Your data” to add them.")
    days, sums = daily
    totals, sizes, squares = (
        np.cumsum(part, axis=1) for part in (sums.totals, sums.sizes, sums.squares)
    )
    names, prior, final = setup.names(s), setup.model(s).prior(s), setup.arms(s)

    def arm_on(day: int, i: int) -> Arm:
        total, size = totals[i, day], sizes[i, day]
        if metric != "mean" or not size:
            return Arm(total, size, spread=final[i].spread)
        variance = max(squares[i, day] - total**2 / size, 0) / max(size - 1, 1)
        return Arm(sums.centre + total / size, size, math.sqrt(variance), final[i].spread)

    drawn, beliefs, bests = [], [], []
    for day in sorted({round(x) for x in np.linspace(0, len(days) - 1, _MOST_DAYS_DRAWN)}):
        if sizes[:, day].all():
            # The first days of a mean may have too few values for a posterior.
            with suppress(InputError):
                now = [posterior(arm_on(day, i), metric, prior) for i in range(len(names))]
                bests.append(compare(now, lower_is_better=s[setup.LOWER]).best)
                beliefs.append(now)
                drawn.append(int((days[day] - days[0]).astype(int)) + 1)
    x = Axis(f"Day (1 is {days[0]})", 1, max(drawn[-1], 2), kind="whole")
    spans = np.array([[belief.interval(s[LEVEL]) for belief in now] for now in beliefs])
    settled = spans[len(spans) // 5 :]
    y = Axis(setup.words(s).axis, *snapped(settled.min(), settled.max()), setup.unit(s))
    leader = int(np.argmax(bests[-1]))
    answer = (
        f"By {days[-1]}, the chance that {names[leader]} is best had gone from "
        f"{chance(bests[0][leader])} to {strong(chance(bests[-1][leader]))}."
    )
    left = Chart(f"Each arm so far, with its {level(s)} range", answer, x, y, "half")
    right = Chart("Chance of being best so far", answer, x, Axis("", 0, 1.1, PERCENT), "half")
    for i, name in enumerate(names):
        left.band(drawn, spans[:, i, 0], spans[:, i, 1], styles.series(i), 0.12)
        for chart, path in (
            (left, [now[i].median for now in beliefs]),
            (right, [best[i] for best in bests]),
        ):
            chart.line(name, drawn, path, styles.series(i))
            chart.label(name, drawn[-1], path[-1], styles.series(i))
    return Scene(answer, charts=[left, right])


def _how_many(needed: int | None, sizes: str) -> str:
    """Two digits, rounded up: the plan is no more exact than that."""
    if needed is None:
        return f"over a billion {sizes}"
    step = 10 ** max(0, len(str(needed)) - 2)
    return f"about {-(-needed // step) * step:,} {sizes}"


def planner(s: Settings) -> Scene:
    test = setup.arms(s), setup.metric(s), setup.model(s).prior(s), setup.rule(s)
    result, sizes, wanted = setup.verdict(s), setup.words(s).sizes, exact_percent(s[POWER])
    more = planning.more_needed(*test, chance=s[POWER])
    answer = (
        f"For a {wanted} chance of a verdict, this test needs"
        f" {strong(_how_many(more, 'more ' + sizes))} in each arm."
    )
    if result.outcome != "wait":
        answer = f"This test {strong('already has its verdict')}."
    rate, fresh, facts = result.posteriors[0].mean, None, []
    lift = -s[TRUE_LIFT] if s[setup.LOWER] else s[TRUE_LIFT]
    # A new test on the same traffic will swing from day to day as this one does.
    swings = sum(arm.spread for arm in test[0]) / len(test[0])
    can_restart = setup.metric(s) == "rate" and 0 <= rate * (1 + lift) <= 1
    if can_restart:
        fresh = planning.visitors_needed(rate=rate, lift=lift, chance=s[POWER], rule=test[3])
        fresh = fresh and round(fresh * swings)
        label = f"A new test, from {percent(rate)} to {percent(rate * (1 + lift))}"
        facts = [Fact(label, f"{_how_many(fresh, sizes)} in each arm", styles.series(0))]
    last = 10.0 ** math.ceil(math.log10(3 * max(more or 0, fresh or 0, 1000)))
    ladder = np.unique(np.round(np.geomspace(last / 1000, last, 40)))
    chart = Chart(
        "",
        answer,
        Axis(f"Further {sizes} in each arm", ladder[0], last, kind="log"),
        Axis("Chance of a verdict", 0, 1.1, PERCENT),
    )
    curves = {"This test": (planning.verdict_chance_from_here(*test, ladder), styles.series(1))}
    if can_restart:
        curves["A new test"] = (
            planning.verdict_chance(rate=rate, lift=lift, visitors=ladder / swings, rule=test[3]),
            styles.series(0),
        )
    chart.level(wanted, s[POWER], styles.DATA)
    for name, (chances, style) in curves.items():
        chart.line(name, ladder, chances, style)
        middle = int(np.abs(chances - 0.5).argmin())
        chart.label(name, ladder[middle], chances[middle], style)
    note = "Both allow for the daily swings, so what they need is more days at the same traffic."
    return Scene(answer, facts, [chart], notes=[note] * (swings > 1))


def peeking(s: Settings) -> Scene:
    named = planning.peeking(
        rate=s[BASE_RATE],
        daily_visitors=s[DAILY],
        days=s[DAYS],
        tests=_TESTS,
        seed=s[SEED],
        rule=setup.rule(s),
    )
    answer = (
        f"Of {_TESTS:,} simulated tests between equal arms, checked daily for {s[DAYS]} days, "
        f"{strong(percent(named.p_value[-1]))} named a false winner under p < 0.05, and "
        f"{strong(percent(named.bayesian[-1]))} under this page's rule."
    )
    y = from_zero(
        "Tests that named a winner", max(named.p_value[-1], named.bayesian[-1], 0.3), PERCENT
    )
    chart = Chart("", answer, Axis("Day", 1, max(s[DAYS], 2), kind="whole"), y)
    days = np.arange(1, s[DAYS] + 1)
    chart.level("5%", 0.05, styles.DATA)
    for name, shares, style in (
        ("p < 0.05", named.p_value, styles.LIKELIHOOD),
        ("This page's rule", named.bayesian, styles.POSTERIOR),
    ):
        chart.line(name, days, shares, style)
        chart.label(name, days[len(days) * 2 // 3], shares[len(days) * 2 // 3], style)
    note = (
        "No rule is immune to peeking. This one limits what a wrong choice costs; between equal"
        " arms it costs nothing."
    )
    return Scene(answer, charts=[chart], notes=[note])
