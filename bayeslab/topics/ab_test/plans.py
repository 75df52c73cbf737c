"""How much more a test needs, and how large and long a new one must be."""

import math
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from bayeslab.core import spacing, styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.controls import amount, share
from bayeslab.core.formats import PERCENT, capital, counted, exact, exact_percent, percent
from bayeslab.core.rounding import tidy
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.inference.arms import planning
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.models.allowance import UNITS
from bayeslab.models.direction import LOWER
from bayeslab.topics.ab_test import arms, priors, setup

POWER = share(
    "power", "Wanted chance of a verdict", 0.8, spacing.fixed(0.5, 0.99, 0.01), low=0.01, high=0.999
)
TRUE_LIFT = share(
    "true_lift", "Lift that a new test should find", 0.2, spacing.shares(), low=0, high=100
)
PLAN_LIFT = share("plan_lift", "Lift to find", 0.1, spacing.shares(0.5), low=0, high=100)
PLAN_DAILY = amount("plan_daily", lambda s: f"{capital(arms.words(s).sizes)} a day, in all", 5000)
BOXES = [*setup.by_metric(setup.PLANNED_FROM.__getitem__), PLAN_DAILY]


def _rounded_up(needed: int) -> int:
    """To two digits: the plan is no more exact than that."""
    step: int = 10 ** max(0, len(str(needed)) - 2)
    return -(-needed // step) * step


def _how_many(needed: int | None, sizes: str) -> str:
    return f"over a billion {sizes}" if needed is None else f"about {_rounded_up(needed):,} {sizes}"


def _chart(
    s: Settings,
    about: str,
    title: str,
    reach: float,
    curves: Mapping[str, tuple[Callable[[Floats], Floats], styles.Style]],
) -> Chart:
    last = 10.0 ** math.ceil(math.log10(3 * max(reach, 1000)))
    sizes = np.unique(np.round(np.geomspace(last / 1000, last, 40)))
    x = Axis(capital(title), sizes[0], last, kind="log")
    chart = Chart("", about, x, Axis("Chance of a verdict", 0, 1.1, PERCENT))
    chart.level(exact_percent(s[POWER]), s[POWER], styles.DATA)
    for name, (chance_at, style) in curves.items():
        chances = chance_at(sizes)
        chart.line(name, sizes, chances, style)
        middle = int(np.abs(chances - 0.5).argmin())
        chart.label(name, sizes[middle], chances[middle], style)
    return chart


def new_test(s: Settings) -> Scene:
    kind, words, rule = setup.kind(s), arms.words(s), setup.rule(s)
    base, sd, *_ = [*(s[box] for box in setup.PLANNED_FROM[kind]), 0.0]
    lift = -s[PLAN_LIFT] if s[LOWER] else s[PLAN_LIFT]
    needed = planning.size_needed(
        base=base, lift=lift, chance=s[POWER], rule=rule, kind=kind, sd=sd
    )
    answer = (
        f"To tell {words.unit.given(base)} from {words.unit.given(tidy(base * (1 + lift)))} with a"
        f" {exact_percent(s[POWER])} chance, a test of two arms needs"
        f" {strong(_how_many(needed, words.sizes))} in each"
    )
    note = ""
    if needed:
        days = math.ceil(2 * _rounded_up(needed) / s[PLAN_DAILY])
        answer += f": {strong(counted(days, 'days'))} at {exact(s[PLAN_DAILY])} a day"
        note = "Run it for whole weeks, so that weekdays and weekends count fairly."
    if s[PLAN_LIFT] < rule.smallest_lift:
        note = (
            "That is under the smallest lift worth having, so expect “no difference that matters”."
        )

    def chance_at(sizes: Floats) -> Floats:
        return planning.verdict_chance(
            base=base, lift=lift, sizes=sizes, rule=rule, kind=kind, sd=sd
        )

    curves = {"A new test": (chance_at, styles.POSTERIOR)}
    chart = _chart(s, answer, f"{words.sizes} in each arm", needed or 0, curves)
    return Scene(f"{answer}.", charts=[chart], notes=[note])


def this_test(s: Settings) -> Scene:
    seen, prior, rule = arms.arms(s), priors.of_each(s), setup.rule(s)
    result, sizes = arms.verdict(s), arms.words(s).sizes
    if result.waiting_for == "balance":
        return Scene("More of the same data would not help: the arms differ in who is in them.")
    if not planning.can_plan(result):
        return Scene(planning.NO_PLAN)
    more = planning.more_needed(seen, prior, rule, chance=s[POWER])
    answer = (
        f"For a {exact_percent(s[POWER])} chance of a verdict, this test needs"
        f" {strong(_how_many(more, 'more ' + sizes))} in each arm."
    )
    if result.outcome != "wait":
        answer = f"This test {strong('already has its verdict')}."
    curves: dict[str, tuple[Callable[[Floats], Floats], styles.Style]] = {
        "This test": (
            partial(planning.verdict_chance_from_here, seen, prior, rule),
            styles.series(1),
        )
    }
    base, fresh, facts = result.posteriors[0].mean, None, []
    lift = -s[TRUE_LIFT] if s[LOWER] else s[TRUE_LIFT]
    # Another test on the same traffic will vary as this one does.
    varied = sum(arm.variation for arm in seen) / len(seen)
    if setup.kind(s) == "rate" and 0 <= base * (1 + lift) <= 1:
        fresh = planning.size_needed(base=base, lift=lift, chance=s[POWER], rule=rule)
        fresh = fresh and round(fresh * varied)
        label = (
            f"Starting again, from {setup.names(s)[0]}'s {percent(base)} to"
            f" {percent(base * (1 + lift))}"
        )
        facts = [Fact(label, f"{_how_many(fresh, sizes)} in each arm", styles.series(0))]
        curves["Starting again"] = (
            lambda n: planning.verdict_chance(base=base, lift=lift, sizes=n / varied, rule=rule),
            styles.series(0),
        )
    chart = _chart(s, answer, f"further {sizes} in each arm", max(more or 0, fresh or 0), curves)
    note = "This allows for how much the rows differ, so it means more rows of the same size."
    return Scene(answer, facts, [chart], notes=[note] * (s[UNITS] > 0))
