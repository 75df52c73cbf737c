"""An A/B test in time: how it went, and what peeking does."""

import math
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from bayeslab.core import spacing, styles
from bayeslab.core.charts import Axis, Chart, from_zero, snapped
from bayeslab.core.controls import count, share
from bayeslab.core.formats import PERCENT, chance, percent
from bayeslab.core.guesses import a_chance
from bayeslab.core.rows import Rows
from bayeslab.core.scene import Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.errors import InputError
from bayeslab.inference.arms import planning
from bayeslab.inference.arms.comparison import compare
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.observations import Observations
from bayeslab.inference.variation import stratum_weights
from bayeslab.models.allowance import Trust
from bayeslab.models.direction import LOWER
from bayeslab.models.intervals import LEVEL, level
from bayeslab.models.simulation import SEED
from bayeslab.topics.ab_test import arms, priors, setup, uploads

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


def _days(rows: Rows) -> NDArray[np.datetime64]:
    assert rows.sample.days is not None
    return np.unique(rows.sample.days)


def _shifts_so_far(sums: uploads.Sums, final: list[float]) -> Floats:
    """For each arm and day, what comparing within days adds, ending at the verdict's own figure."""
    shared = (sums.sizes > 0).all(axis=0)
    if not any(final):
        return np.zeros_like(sums.sizes)
    sizes = np.where(shared, sums.sizes, 1)
    weights = stratum_weights(sizes) * shared
    fair = np.cumsum(weights * sums.totals / sizes, axis=1) / np.maximum(weights.cumsum(), 1e-300)
    plain = sums.totals.cumsum(axis=1) / np.maximum(sums.sizes.cumsum(axis=1), 1e-300)
    shifts = np.where(weights.cumsum() > 0, fair - plain, 0)
    return floats(shifts + (floats(final) - shifts[:, -1])[:, None])


def over_time(s: Settings) -> Scene:
    rows, kind = arms.model(s).data.rows(s), setup.kind(s)
    sums = rows.once(uploads.by_day) if rows else None
    if rows is None or sums is None:
        return Scene("This needs data with a date column. Open “Your data” to add them.")
    days = rows.once(_days)
    totals, sizes, squares = (
        np.cumsum(part, axis=1) for part in (sums.totals, sums.sizes, sums.squares)
    )
    names, each, final = setup.names(s), priors.of_each(s), arms.arms(s)
    best, lower = ("best", s[LOWER]) if setup.judges(s) else ("highest", False)
    shifts = _shifts_so_far(sums, s[setup.ADJUSTMENTS])

    def arm_on(day: int, i: int) -> Observations:
        total, size, sd = totals[i, day], sizes[i, day], 0.0
        if kind == "measurement":
            sd = math.sqrt(max(squares[i, day] - total**2 / size, 0) / max(size - 1, 1))
            total = sums.centre + total / size
        trust: Trust = {"variation": final[i].variation, "units": 0}
        return arms.arm(kind, total, size, sd, shifts[i, day], trust)

    drawn, beliefs, bests = [], [], []
    for day in sorted({round(x) for x in np.linspace(0, len(days) - 1, _MOST_DAYS_DRAWN)}):
        if sizes[:, day].all():
            # The first days of a mean may have too few values for a posterior.
            with suppress(InputError):
                now = [arm_on(day, i).posterior(prior) for i, prior in enumerate(each)]
                bests.append(compare(now, lower_is_better=lower).best)
                beliefs.append(now)
                drawn.append(int((days[day] - days[0]).astype(int)) + 1)
    x = Axis(f"Day (1 is {days[0]})", 1, max(drawn[-1], 2), kind="whole")
    spans = np.array([[belief.interval(s[LEVEL]) for belief in now] for now in beliefs])
    settled = spans[len(spans) // 5 :]
    y = Axis(arms.words(s).axis, *snapped(settled.min(), settled.max()), arms.unit(s))
    leader = int(np.argmax(bests[-1]))
    answer = (
        f"By {days[-1]}, the chance that {names[leader]} is {best} had gone from "
        f"{chance(bests[0][leader])} to {strong(chance(bests[-1][leader]))}."
    )
    left = Chart(f"Each {setup.noun(s)} so far, with its {level(s)} range", answer, x, y, "half")
    right = Chart(f"Chance of being {best} so far", answer, x, Axis("", 0, 1.1, PERCENT), "half")
    for i, name in enumerate(names):
        left.band(drawn, spans[:, i, 0], spans[:, i, 1], styles.series(i), 0.12)
        for chart, path in (
            (left, [now[i].median for now in beliefs]),
            (right, [chances[i] for chances in bests]),
        ):
            chart.line(name, drawn, path, styles.series(i))
            # Each on another day, or arms that end close together would swap labels.
            at = len(drawn) - 1 - i * len(drawn) // len(names)
            chart.label(name, drawn[at], path[at], styles.series(i))
    return Scene(answer, charts=[left, right])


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
        f"{strong(percent(named.p_value[-1]))} named a false winner by the usual test, and "
        f"{strong(percent(named.bayesian[-1]))} by this page's rule."
    )
    y = from_zero(
        "Tests that named a winner", max(named.p_value[-1], named.bayesian[-1], 0.3), PERCENT
    )
    chart = Chart("", answer, Axis("Day", 1, max(s[DAYS], 2), kind="whole"), y)
    days = np.arange(1, s[DAYS] + 1)
    chart.level("5%", 0.05, styles.DATA)
    for name, shares, style in (
        ("The usual test, p < 0.05", named.p_value, styles.FREQUENTIST),
        ("This page's rule", named.bayesian, styles.POSTERIOR),
    ):
        chart.line(name, days, shares, style)
        chart.label(name, days[len(days) * 2 // 3], shares[len(days) * 2 // 3], style)
    note = (
        "No rule is immune to peeking. This one limits the average cost of a wrong choice, which"
        " between equal arms is nothing."
    )
    asked = a_chance("how often the usual test names a false winner", named.p_value[-1])
    return Scene(answer, charts=[chart], notes=[note], guessable=asked)
