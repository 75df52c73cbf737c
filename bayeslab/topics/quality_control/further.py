"""Further questions about the lot: how many more to inspect, its rest, and other limits."""

import math
from dataclasses import replace

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.densities import Curve, window
from bayeslab.core.formats import PERCENT, PLAIN, brief, counted, exact_percent, number
from bayeslab.core.rounding import round_up, tidy
from bayeslab.core.scene import Fact, Scene, Table, strong
from bayeslab.core.settings import Settings
from bayeslab.core.wording import likely
from bayeslab.inference.lots import decision as rules
from bayeslab.inference.lots.lot import Lot
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.models.forecasts import forecast_chart
from bayeslab.models.intervals import LEVEL, level
from bayeslab.topics.quality_control.controls import ALARM
from bayeslab.topics.quality_control.judgement import chance_of_bad
from bayeslab.topics.quality_control.rule import decide, judged_lot, judged_model, risks

_SETTLE = 0.8


def next_step(s: Settings) -> Scene:
    judged, lot = judged_model(s), judged_lot(s)
    decision, items = decide(lot, s), judged.words(s).sizes
    if lot.counted_out:
        return Scene(f"{strong(decision.action + '.')} {decision.why}.")
    clean = rules.clean_items_needed(lot, s[ALARM])
    shown = f"Clean {items} in a row that would show it is within {judged.unit(s).given(lot.limit)}"
    how_many = "no number would" if clean is None else f"{clean:,} more"
    facts = [Fact(shown, "none: it is shown" if clean == 0 else how_many)]
    allowed = "These numbers allow for how the lots differ, so take the items from further lots."
    notes = [allowed] if lot.variation > 1 else []
    if costs := decision.costs:
        rows = [["Accept now", number(costs.accept)], ["Reject now", number(costs.reject)]]
        rows.append([f"Inspect {costs.items:,} more, then decide", number(costs.inspect)])
        how_many = f": {counted(costs.items, items)}" if costs.choice == "inspect" else ""
        answer = f"{strong(decision.action + how_many + '.')} {decision.why}."
        table = Table("Each choice", ["Choice", "Expected cost"], rows)
        return Scene(answer, facts, tables=[table], notes=notes)
    if decision.choice != "inspect":
        return Scene(f"{strong(decision.action + '.')} No more inspection is needed.", facts)

    needed, sure = rules.items_to_settle(lot, risks(s), _SETTLE), exact_percent(_SETTLE)
    if needed is None:
        answer = f"No sample has a {sure} chance of settling it."
        answer += f" {strong('It lies too close to the limit.')}"
    elif needed >= lot.left:
        answer = f"{strong(f'Inspect the other {brief(lot.left)}.')} Counting then settles it."
    else:
        answer = (
            f"{strong(f'Inspect {needed:,} more.')} That has a {sure} chance of settling it one"
            " way or the other."
        )
    if even := rules.items_to_settle(lot, risks(s), 0.5):
        facts.insert(0, Fact("For an even chance of settling it", f"{even:,} more"))
    last = min(lot.left, max(10, round_up(1.5 * (needed or 10**6))))
    more = np.union1d(np.round(np.linspace(0, last**0.5, 30) ** 2), [needed or 0, even or 0])
    name = "Chance of settling it"
    chart = Chart(
        "", answer, Axis(f"Further {items} inspected", 0, last), Axis(name, 0, 1.05, PERCENT)
    )
    chart.line(name, more, rules.settle_chance(lot, risks(s), more), styles.POSTERIOR)
    chart.level(sure, _SETTLE, styles.DATA)
    return Scene(answer, facts, [chart], notes=notes)


def rest_of_the_lot(s: Settings) -> Scene:
    judged, lot = judged_model(s), judged_lot(s)
    if not lot.finite:
        return Scene("Set the size of the lot to see what its uninspected rest holds.")
    if not lot.left:
        return Scene("The whole lot has been inspected.")
    forecast = judged.seen(s).forecast(lot.belief, lot.left)
    answer = (
        f"Expect about {strong(number(forecast.mean))} defects in the {brief(lot.left)} uninspected"
        f" {judged.words(s).sizes}: {likely(forecast, PLAIN, s[LEVEL])}, with a chance of at least"
        f" {level(s)}."
    )
    chart = forecast_chart(
        "", "defects in the rest of the lot", PLAIN, "Prediction", forecast, styles.POSTERIOR
    )
    fact = Fact("Chance that this lot's own count is over the limit", chance_of_bad(lot))
    return Scene(answer, [fact], [chart])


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
    answer = f"The lowest limit that this lot meets without an alarm is {strong(unit.given(met))}."
    if not met or (lot.rate.bounded and met >= 1):
        answer = f"This lot meets {strong('no limit' if met else 'any limit')} without an alarm."
    sure = f"{exact_percent(1 - s[ALARM])} sure that the long-run rate is under about"
    facts = [Fact(sure, unit.show(float(belief.quantile(1 - s[ALARM])), belief.sd))]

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
    chart.level(f"Alarm {exact_percent(s[ALARM])}", s[ALARM], styles.DATA)
    chart.upright(f"Your limit, {unit.given(lot.limit)}", lot.limit, styles.LIMIT)
    return Scene(answer, facts, [chart])
