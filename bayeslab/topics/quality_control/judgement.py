"""The views of one lot: the verdict, what to do next, and what the rest of it holds."""

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.densities import Curve, density_chart, shade, window
from bayeslab.core.formats import (
    PERCENT,
    PLAIN,
    brief,
    chance,
    counted,
    exact_percent,
    listed,
    number,
)
from bayeslab.core.rounding import round_up
from bayeslab.core.scene import Fact, Scene, Table, strong
from bayeslab.core.settings import Settings
from bayeslab.core.wording import likely
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.lots import decision as rules
from bayeslab.models import sensitivity
from bayeslab.models.forecasts import forecast_chart
from bayeslab.models.intervals import LEVEL, level, plausible
from bayeslab.models.rate import FLAT
from bayeslab.models.updating import after, centre, surprise_alert, working_scene
from bayeslab.topics.quality_control import lots
from bayeslab.topics.quality_control.rule import (
    ACTIONS,
    ALARM,
    BASIS,
    decision,
    expected_costs,
    items_left,
    limit,
    model,
    own_count_over,
    posterior,
    risks,
    settled_by_counting,
)

_SETTLE = 0.8


def _shift(s: Settings) -> str:
    past, unit = lots.present_history(s), model(s).unit(s)
    if past is None or len(past.cuts) == 2:
        return ""
    rates = [
        f"{unit.show(past.rate(*span))} in {lots.stretch(past, *span)}"
        for span in lots.stretches(past)
    ]
    defects, size = past.totals()
    judged = (
        f"the latest stretch, not all {defects:,} in {brief(size)}"
        if past.judged_from
        else "all the rows together"
    )
    return (
        f"The process has changed: {listed(rates[-4:])}. This answer is about {judged}. See Lot"
        " history."
    )


def _strays(s: Settings) -> str:
    past = lots.present_history(s)
    if past is None or not past.strays:
        return ""
    return (
        f"This answer is about the process as a whole, and does not hold for {past.noun} "
        f"{listed([f'{i + 1:,}' for i in past.strays])}, where the rate was far higher."
    )


def verdict(s: Settings) -> Scene:
    chosen, belief, bound = model(s), posterior(s), limit(s)
    unit, span = chosen.unit(s), plausible(belief, s)
    action, why = decision(belief, s)

    answer = (
        f"{after(chosen, s)}, there is a {strong(chance(belief.prob_above(bound)))} chance that the"
        f" defect rate is over the limit of {unit.given(bound)}. {why}: {strong(action.lower())}."
    )
    drawn = [Curve("Posterior", belief, styles.POSTERIOR, lead=True)]
    facts = [
        Fact(
            f"Posterior mean ({level(s)} range)",
            f"{centre(belief, unit, span)} ({unit.span(*span)})",
            styles.POSTERIOR,
        )
    ]
    if not chosen.prior_form.is_vague(s):
        prior: Distribution = chosen.prior(s)
        before, alone = plausible(prior, s), prior.prob_above(bound)
        drawn.append(Curve("Prior", prior, styles.PRIOR))
        facts.insert(
            0,
            Fact(
                f"Prior mean ({level(s)} range)",
                f"{centre(prior, unit, before)} ({unit.span(*before)})",
                styles.PRIOR,
            ),
        )
        already = ", already an alarm" if alone > s[ALARM] and prior != FLAT else ""
        facts.append(Fact("Over the limit, by the prior alone", chance(alone) + already))
    axis = Axis(chosen.words(s).axis, *window(drawn, [bound]), unit)
    chart = density_chart("", answer, axis, drawn)
    shade(chart, *drawn[0].points, (bound, np.inf), styles.ALERT)
    beyond = " →" if bound > axis.high else " ←" if bound < axis.low else ""
    chart.upright(f"Limit {unit.given(bound)}{beyond}", bound, styles.LIMIT)
    return Scene(
        answer,
        facts,
        [chart],
        notes=[chosen.data.provenance(s)],
        alerts=[
            *([_shift(s), _strays(s)] if chosen.data.rows(s) else []),
            surprise_alert(chosen.prior(s), chosen.seen(s)),
        ],
        verdict=action.split()[0].lower(),
    )


def working(s: Settings) -> Scene:
    belief = posterior(s)
    action, why = decision(belief, s)
    tail = (
        f"Area of the posterior above {model(s).unit(s).given(limit(s))}",
        chance(belief.prob_above(limit(s))),
    )
    return working_scene(model(s), s, tail, (why, action))


def next_step(s: Settings) -> Scene:
    belief, chosen, left = posterior(s), model(s), items_left(s)
    action, why = decision(belief, s)
    items, unit = chosen.words(s).sizes, chosen.unit(s)
    if settled_by_counting(s):
        return Scene(f"{strong(action + '.')} {why}.")
    clean = rules.clean_items_needed(belief, limit=limit(s), risk=s[ALARM])
    shown = f"Clean {items} in a row that would show it is under {unit.given(limit(s))}"
    too_many = ", which the lot does not have" if left and clean > left else ""
    facts = [Fact(shown, f"{clean:,} more{too_many}" if clean else "none: it is shown")]
    if s[BASIS] == "costs":
        costs = expected_costs(belief, s)
        rows = [["Accept now", number(costs.accept)], ["Reject now", number(costs.reject)]]
        rows += [[f"Inspect {costs.items:,} more, then decide", number(costs.inspect)]] * bool(
            costs.items
        )
        how_many = f": {counted(costs.items, items)}" if costs.choice == "inspect" else ""
        return Scene(
            f"{strong(action + how_many + '.')} {why}.",
            facts,
            tables=[Table("Each choice", ["Choice", "Expected cost"], rows)],
        )
    needed = rules.items_to_settle(belief, **risks(s), chance=_SETTLE, most=left)
    if action != ACTIONS["inspect"]:
        return Scene(f"{strong(action + '.')} No more inspection is needed.", facts)
    if needed is None:
        rest = (
            f"Inspect the other {left:,}, and judge the lot by its own count."
            if left
            else "It lies too close to the limit."
        )
        answer = f"No sample has a {exact_percent(_SETTLE)} chance of settling it. {strong(rest)}"
    else:
        answer = (
            f"{strong(f'Inspect {needed:,} more.')} That has a {exact_percent(_SETTLE)} chance of"
            " settling the lot one way or the other."
        )
    if even := rules.items_to_settle(belief, **risks(s), chance=0.5, most=left):
        facts.insert(0, Fact("For an even chance of settling it", f"{even:,} more"))
    last = max(10, min(left or 10**9, round_up(1.5 * (needed or 10**6))))
    more = np.unique(np.round(np.linspace(1, last**0.5, 30) ** 2))
    chart = Chart(
        "",
        answer,
        Axis(f"Further {items} inspected", 0, last),
        Axis("Chance of settling it", 0, 1.05, PERCENT),
    )
    chart.line(
        "Chance of settling it",
        more,
        rules.settle_chance(belief, **risks(s), more=more),
        styles.POSTERIOR,
    )
    chart.level(exact_percent(_SETTLE), _SETTLE, styles.DATA)
    return Scene(answer, facts, [chart])


def rest_of_the_lot(s: Settings) -> Scene:
    left, chosen = items_left(s), model(s)
    if not left:
        return Scene(
            "The whole lot has been inspected."
            if left == 0
            else "Set the size of the lot to see what its uninspected rest holds."
        )
    forecast = posterior(s).predictive(left)
    answer = (
        f"Expect about {strong(number(forecast.mean))} defects in the {left:,} uninspected"
        f" {chosen.words(s).sizes}: {likely(forecast, PLAIN, s[LEVEL])}, with a chance of at least"
        f" {level(s)}."
    )
    chart = forecast_chart(
        "", "defects in the rest of the lot", PLAIN, "Prediction", forecast, styles.POSTERIOR
    )
    counted_out = settled_by_counting(s)
    over = chance(own_count_over(posterior(s), s))
    if counted_out:
        over = "certain" if counted_out[0] == ACTIONS["reject"] else "none"
    return Scene(
        answer, [Fact("Chance that this lot's own count is over the limit", over)], [chart]
    )


def any_limit(s: Settings) -> Scene:
    chosen, belief, bound = model(s), posterior(s), limit(s)
    unit = chosen.unit(s)
    safe = float(belief.quantile(1 - s[ALARM]))
    answer = (
        "The lowest limit that this lot meets without an alarm is"
        f" {strong(unit.show(safe, belief.sd))}."
    )
    axis = Axis("Possible limit", *window([Curve("", belief, styles.POSTERIOR)], [bound]), unit)
    chart = Chart("", answer, axis, Axis("Chance of being over it", 0, 1.1, PERCENT))
    limits = np.union1d(np.linspace(axis.low, axis.high, 60), belief.curve()[0][::2])
    beliefs = {"Posterior": (belief, styles.POSTERIOR)}
    if not chosen.prior_form.is_vague(s):
        beliefs["Prior"] = chosen.prior(s), styles.PRIOR
    for name, (each, style) in beliefs.items():
        chart.line(name, limits, each.sf(limits), style)
        at = min(max(each.median, axis.low), axis.high)
        chart.label(name, at, each.prob_above(at), style)
    chart.level(f"Alarm {exact_percent(s[ALARM])}", s[ALARM], styles.DATA)
    chart.upright(f"Your limit, {unit.given(bound)}", bound, styles.LIMIT)
    return Scene(answer, charts=[chart])


def prior_matters(s: Settings) -> Scene:
    def conclude(belief: Distribution) -> sensitivity.Conclusion:
        assert isinstance(belief, Beta | Gamma)
        return sensitivity.Conclusion(decision(belief, s)[0], chance(belief.prob_above(limit(s))))

    return sensitivity.prior_matters(model(s), s, conclude, "Chance over the limit")
