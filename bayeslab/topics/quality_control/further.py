"""Further questions about the lot: how many more to inspect, its rest, and other limits."""

import math
from dataclasses import replace

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, snapped
from bayeslab.core.densities import Curve, window
from bayeslab.core.formats import PERCENT, PLAIN, brief, capital, exact_percent, number
from bayeslab.core.rounding import round_up, tidy
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.core.wording import likely
from bayeslab.inference.lots import decision as rules
from bayeslab.inference.lots.lot import Lot
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.models.bars import Bar, bar_chart
from bayeslab.models.forecasts import forecast_chart
from bayeslab.models.intervals import LEVEL, level
from bayeslab.models.money import CURRENCY
from bayeslab.topics.quality_control.controls import ALARM, SCRAP_RISK
from bayeslab.topics.quality_control.judgement import subject, verdict_on
from bayeslab.topics.quality_control.rule import (
    chance_of_bad,
    cost,
    decide,
    judged_lot,
    judged_model,
    risks,
)

_SETTLE = 0.8
# The items to look ahead to, where no lot size says how many are left.
_NEXT = 1000
_CLEAN_POINTS = 16
_DEARER = replace(styles.DERIVED, role="result")


def _if_clean(lot: Lot, clean: int | None, s: Settings, about: str) -> Chart:
    """The chance of a bad lot as clean items come in, between the two lines that settle it."""
    last = min(lot.left, round_up(max(1.5 * (clean or lot.inspected), 10)))
    blocks = np.unique(np.round(np.linspace(0, np.ceil(last / lot.variation), _CLEAN_POINTS)))
    bad = [lot.after_clean(float(each)).bad for each in blocks]
    x = Axis(f"Further {judged_model(s).words(s).sizes}, all clean", 0, last)
    y = Axis("Chance of being over the limit", 0, 1.15, PERCENT)
    chart = Chart("If no more defects turn up", about, x, y)
    chart.level("Accept below", s[ALARM], styles.GUIDE)
    chart.level("Reject above", 1 - s[SCRAP_RISK], styles.LIMIT)
    chart.line(y.title, np.minimum(blocks * lot.variation, lot.left), bad, styles.POSTERIOR)
    chart.label("Now", 0, bad[0], styles.POSTERIOR)
    return chart


def _each_cost(costs: rules.Costs, s: Settings, about: str) -> Chart:
    choices = {
        "accept": ("Accept now", costs.accept),
        "reject": ("Reject now", costs.reject),
        "inspect": (f"Inspect {costs.items:,} more, then decide", costs.inspect),
    }
    bars = [
        Bar(name, cost(amount, s), amount, styles.POSTERIOR if key == costs.choice else _DEARER)
        for key, (name, amount) in choices.items()
    ]
    top = snapped(0, 1.05 * max(bar.value for bar in bars) or 1)[1]
    return bar_chart(about, Axis(f"Average cost ({s[CURRENCY]})", 0, top), bars)


def _to_settle(lot: Lot, s: Settings, items: str) -> tuple[str, list[Fact], Chart]:
    needed, sure = rules.items_to_settle(lot, risks(s), _SETTLE), exact_percent(_SETTLE)
    if needed is None:
        answer = f"{strong('It lies too close to the limit.')} No sample has a {sure} chance of"
        answer += " settling it."
    elif needed >= lot.left:
        answer = f"{strong(f'Inspect the other {brief(lot.left)}.')} Counting then settles it."
    else:
        answer = (
            f"{strong(f'Inspect {needed:,} more.')} That has a {sure} chance of settling it one"
            " way or the other."
        )
    even = rules.items_to_settle(lot, risks(s), 0.5)
    last = min(lot.left, max(10, round_up(1.5 * (needed or 10**6))))
    more = np.union1d(np.round(np.linspace(0, last**0.5, 30) ** 2), [needed or 0, even or 0])
    name = "Chance of settling it"
    chart = Chart(
        name, answer, Axis(f"Further {items} inspected", 0, last), Axis("", 0, 1.15, PERCENT)
    )
    chart.line(name, more, rules.settle_chance(lot, risks(s), more), styles.POSTERIOR)
    chart.level(sure, _SETTLE, styles.DATA)
    return answer, [Fact("For an even chance", f"{even:,} more")] if even else [], chart


def next_step(s: Settings) -> Scene:
    judged, lot = judged_model(s), judged_lot(s)
    decision, items = decide(lot, s), judged.words(s).sizes
    verdict = verdict_on(decision, s)
    if lot.counted_out or decision.choice is None:
        answer = f"{verdict} {capital(decision.why)}."
        return Scene(answer, charts=[_if_clean(lot, None, s, answer)] if lot.left else [])
    facts = []
    if clean := rules.clean_items_needed(lot, s[ALARM]):
        shown = f"Clean {items} to be {exact_percent(1 - s[ALARM])} sure it is good"
        facts = [Fact(shown, f"{clean:,} more")]
    notes = ["These numbers allow for how the lots differ, so take the items from further lots."]
    notes = notes * (lot.variation > 1)
    if costs := decision.costs:
        answer = f"{verdict} That costs least on average, with the mistakes that it may make."
        return Scene(answer, facts, [_each_cost(costs, s, answer)], notes=notes)
    if decision.choice != "inspect":
        answer = f"{verdict} No more inspection is needed."
        return Scene(answer, facts, [_if_clean(lot, clean, s, answer)])
    answer, even, chart = _to_settle(lot, s, items)
    charts = [replace(each, size="half") for each in (_if_clean(lot, clean, s, answer), chart)]
    return Scene(answer, [*even, *facts], charts, notes=[*notes, subject(s)])


def rest_of_the_lot(s: Settings) -> Scene:
    judged, lot = judged_model(s), judged_lot(s)
    if not lot.left:
        return Scene("The whole lot has been inspected.")
    size, items = lot.left if lot.finite else _NEXT, judged.words(s).sizes
    which = f"the {brief(size)} uninspected {items}" if lot.finite else f"the next {size:,} {items}"
    forecast = judged.seen(s).forecast(lot.belief, size)
    answer = (
        f"Expect about {strong(number(forecast.mean))} defects in {which}:"
        f" {likely(forecast, PLAIN, s[LEVEL])}, with a chance of at least {level(s)}."
    )
    chart = forecast_chart(
        "", f"defects in {which}", PLAIN, "Prediction", forecast, styles.POSTERIOR
    )
    if not lot.finite:
        note = "Give the size of the lot to see what its uninspected rest holds."
        return Scene(answer, charts=[chart], notes=[note])
    fact = Fact("Chance that the lot is over the limit", chance_of_bad(lot, s))
    return Scene(answer, [fact], [chart], notes=[subject(s)])


def _over(lot: Lot, limits: Floats) -> Floats:
    """The chance of a bad lot at each limit."""
    if not lot.finite:
        return floats(lot.belief.sf(limits))
    allowed = (np.floor(limits * lot.size + 1e-6) - lot.found) // lot.variation
    return 1 - lot.rate.at_most(allowed, np.full(limits.size, lot.blocks_left))


def any_limit(s: Settings) -> Scene:
    judged, lot = judged_model(s), judged_lot(s)
    unit, belief, least = judged.unit(s), lot.belief, rules.lowest_limit(lot, s[ALARM])
    # Rounded up, so that it is still met when it is typed in.
    scale = min(belief.sd / 10, least or 1)
    step = 10.0 ** (math.floor(math.log10(max(scale, least * 1e-9, 1e-300))) - 1)
    met = tidy(math.ceil(tidy(least / step)) * step)
    sure, lowest = exact_percent(1 - s[ALARM]), strong(unit.given(met))
    under = f"about {unit.show(float(belief.quantile(1 - s[ALARM])), belief.sd)}"
    answer = f"You can be {sure} sure that the defect rate is under {under}, so the lowest limit"
    answer += f" that it meets is {lowest}."
    if lot.finite:
        answer = f"The lowest limit that this lot is {sure} sure to meet is {lowest}."
    if not met or (lot.rate.bounded and met >= 1):
        answer = f"This lot is {sure} sure to meet {strong('no limit' if met else 'any limit')}."
    facts = [Fact("As sure that the long-run rate is under", under)] * lot.finite

    posterior = Curve("", belief, styles.POSTERIOR)
    axis = Axis("Possible limit", *window([posterior], [lot.limit, least]), unit)
    chart = Chart("", answer, axis, Axis("Chance of being over it", 0, 1.1, PERCENT))
    limits = np.union1d(np.linspace(axis.low, axis.high, 60), posterior.points[0][::2])
    curves = {"This lot" if lot.finite else "Posterior": (lot, styles.POSTERIOR)}
    if not judged.prior_form.is_vague(s):
        unseen = replace(lot, belief=judged.prior(s), found=0, inspected=0)
        curves["Prior"] = unseen, styles.PRIOR
    for name, (each, style) in curves.items():
        over = _over(each, limits)
        chart.line(name, limits, over, style)
        shown = (limits >= axis.low) & (limits <= axis.high)
        at = np.abs(over - 0.5 + 9 * ~shown).argmin()
        chart.label(name, limits[at], over[at], style)
    chart.level("Risk you allow", s[ALARM], styles.DATA)
    chart.upright("Your limit", lot.limit, styles.LIMIT)
    return Scene(answer, facts, [chart], notes=[subject(s)])
