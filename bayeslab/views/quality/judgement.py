"""One lot: accept it, reject it, or inspect more."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from bayeslab import Beta, Distribution, Gamma
from bayeslab.errors import InputError
from bayeslab.inference import lots as rules
from bayeslab.views import inks, ladders, sensitivity
from bayeslab.views.charts import Axis, Chart
from bayeslab.views.controls import Choice, Settings, amount, count, share
from bayeslab.views.densities import Curve, density_chart, shade, window
from bayeslab.views.formats import (
    PERCENT,
    PLAIN,
    Unit,
    brief,
    chance,
    counted,
    exact_percent,
    listed,
    number,
)
from bayeslab.views.models.events import COUNTS
from bayeslab.views.models.model import LEVEL, Model, level, plausible
from bayeslab.views.models.rate import RateModel
from bayeslab.views.priors import FLAT, beta_form, guess_of
from bayeslab.views.quality import lots
from bayeslab.views.quality.lots import LIMIT, MEASURE, UNIT_LIMIT
from bayeslab.views.questions import forecast_chart, likely
from bayeslab.views.scene import Fact, Scene, Table, strong
from bayeslab.views.updating import after, centre, surprise_alert, working_scene

GUESS = guess_of("guess", "Prior guess", 0.05, 0.25)
ALARM = share(
    "alarm",
    "Alarm (risk of passing a bad lot)",
    0.05,
    ladders.shares(0.4),
    high=0.49,
    help="Accept only when the chance of being over the limit is at most this.",
)
SCRAP_RISK = share(
    "scrap_risk",
    "Risk of rejecting a good lot",
    0.05,
    ladders.shares(0.4),
    high=0.49,
    help="Reject only when the chance of being within the limit is at most this.",
)
BASIS = Choice("basis", "Decide by", "risks", {"risks": "Risks", "costs": "Costs"})
COST_PASSED = amount(
    "cost_passed", "Cost of a bad lot passed", 10_000, ladders.ratios(100, 1e5), low=0
)
COST_SCRAPPED = amount(
    "cost_scrapped", "Cost of a good lot scrapped", 2000, ladders.ratios(100, 1e5), low=0
)
COST_ITEM = amount("cost_item", "Cost of inspecting an item", 2, ladders.ratios(0.1, 100), low=0)
LOT_SIZE = count(
    "lot_size",
    "Items in the lot (0 is unlimited)",
    0,
    lambda x: [0, *ladders.ratios(100, 1e5)(x)],
    high=10**9,
)
SHOWN_AS = Choice(
    "unit", "Show rates in", "percent", {"percent": "Percent", "ppm": "Parts per million"}
)
_SETTLE = 0.8
_ACTIONS = {"accept": "Accept", "reject": "Reject", "inspect": "Inspect more"}


ITEMS = RateModel(
    beta_form(GUESS),
    lots.ITEMS_DATA,
    units=lambda s: Unit("ppm") if s[SHOWN_AS] == "ppm" else PERCENT,
)
UNITS = replace(COUNTS, data=lots.UNITS_DATA)


def model(s: Settings) -> Model[Any]:
    return ITEMS if s[MEASURE] == "items" else UNITS


def limit(s: Settings) -> float:
    return s[LIMIT] if s[MEASURE] == "items" else s[UNIT_LIMIT]


def _belief(s: Settings) -> Beta | Gamma:
    belief: Beta | Gamma = model(s).learn(model(s).prior(s), s)
    return belief


def _left(s: Settings) -> int | None:
    """The items of a finite lot that have not been inspected."""
    seen = model(s).observed(s)[0]
    if 0 < s[LOT_SIZE] < seen:
        raise InputError(
            f"A lot of {s[LOT_SIZE]:,} cannot have {brief(seen)} inspected. Raise its size, or set"
            " it to 0."
        )
    return math.ceil(s[LOT_SIZE] - seen) if s[LOT_SIZE] else None


def _risks(s: Settings) -> dict[str, float]:
    return {"limit": limit(s), "consumer_risk": s[ALARM], "producer_risk": s[SCRAP_RISK]}


def _costs(belief: Beta | Gamma, s: Settings) -> rules.Costs:
    return rules.by_costs(
        belief,
        limit=limit(s),
        bad_passed=s[COST_PASSED],
        good_scrapped=s[COST_SCRAPPED],
        item=s[COST_ITEM],
        most=_left(s),
    )


def _allowed(s: Settings) -> int:
    """The further defects that a finite lot can hold and still be within the limit."""
    return math.floor(limit(s) * s[LOT_SIZE] * (1 + 1e-12) - model(s).observed(s)[1])


def _settled_by_counting(s: Settings) -> tuple[str, str] | None:
    left = _left(s)
    if left is None:
        return None
    lot = f"this lot of {s[LOT_SIZE]:,}"
    if _allowed(s) < 0:
        return _ACTIONS["reject"], f"The defects found already put {lot} over the limit"
    if not left or (s[MEASURE] == "items" and _allowed(s) >= left):
        return _ACTIONS["accept"], f"Too little of {lot} is left to put it over the limit"
    return None


def _decision(belief: Beta | Gamma, s: Settings) -> tuple[str, str]:
    """What to do, and why."""
    if settled := _settled_by_counting(s):
        return settled
    if s[BASIS] == "costs":
        costs = _costs(belief, s)
        cheapest = number(getattr(costs, costs.choice))
        return _ACTIONS[costs.choice], f"The lowest expected cost is {cheapest}"
    choice, alarm = rules.by_risks(belief, **_risks(s)), exact_percent(s[ALARM])
    why = {
        "accept": f"That is within the {alarm} alarm",
        "inspect": f"That sets off the {alarm} alarm",
        "reject": f"That is past the {exact_percent(1 - s[SCRAP_RISK])} at which you reject",
    }
    return _ACTIONS[choice], why[choice]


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
    chosen, belief, bound = model(s), _belief(s), limit(s)
    unit, span = chosen.unit(s), plausible(belief, s)
    action, why = _decision(belief, s)

    answer = (
        f"{after(chosen, s)}, there is a {strong(chance(belief.prob_above(bound)))} chance that the"
        f" defect rate is over the limit of {unit.given(bound)}. {why}: {strong(action.lower())}."
    )
    drawn = [Curve("Posterior", belief, inks.POSTERIOR, lead=True)]
    facts = [
        Fact(
            f"Posterior mean ({level(s)} range)",
            f"{centre(belief, unit, span)} ({unit.span(*span)})",
            inks.POSTERIOR,
        )
    ]
    if not chosen.form.is_vague(s):
        prior: Distribution = chosen.prior(s)
        before, alone = plausible(prior, s), prior.prob_above(bound)
        drawn.append(Curve("Prior", prior, inks.PRIOR))
        facts.insert(
            0,
            Fact(
                f"Prior mean ({level(s)} range)",
                f"{centre(prior, unit, before)} ({unit.span(*before)})",
                inks.PRIOR,
            ),
        )
        already = ", already an alarm" if alone > s[ALARM] and prior != FLAT else ""
        facts.append(Fact("Over the limit, by the prior alone", chance(alone) + already))
    axis = Axis(chosen.story(s).axis, *window(drawn, [bound]), unit)
    chart = density_chart("", answer, axis, drawn)
    shade(chart, *drawn[0].points, (bound, np.inf), inks.ALERT)
    beyond = " →" if bound > axis.high else " ←" if bound < axis.low else ""
    chart.upright(f"Limit {unit.given(bound)}{beyond}", bound, inks.LIMIT)
    return Scene(
        answer,
        facts,
        [chart],
        notes=[chosen.data.provenance(s)],
        alerts=[_shift(s), _strays(s), surprise_alert(chosen, s)],
    )


def working(s: Settings) -> Scene:
    belief = _belief(s)
    action, why = _decision(belief, s)
    tail = (
        f"Area of the posterior above {model(s).unit(s).given(limit(s))}",
        chance(belief.prob_above(limit(s))),
    )
    return working_scene(model(s), s, tail, (why, action))


def next_step(s: Settings) -> Scene:
    belief, chosen, left = _belief(s), model(s), _left(s)
    action, why = _decision(belief, s)
    items, unit = chosen.story(s).sizes, chosen.unit(s)
    if _settled_by_counting(s):
        return Scene(f"{strong(action + '.')} {why}.")
    clean = rules.clean_items_needed(belief, limit=limit(s), risk=s[ALARM])
    shown = f"Clean {items} in a row that would show it is under {unit.given(limit(s))}"
    too_many = ", which the lot does not have" if left and clean > left else ""
    facts = [Fact(shown, f"{clean:,} more{too_many}" if clean else "none: it is shown")]
    if s[BASIS] == "costs":
        costs = _costs(belief, s)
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
    needed = rules.items_to_settle(belief, **_risks(s), chance=_SETTLE, most=left)
    if action != _ACTIONS["inspect"]:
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
    if even := rules.items_to_settle(belief, **_risks(s), chance=0.5, most=left):
        facts.insert(0, Fact("For an even chance of settling it", f"{even:,} more"))
    last = max(10, min(left or 10**9, ladders.round_up(1.5 * (needed or 10**6))))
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
        rules.settle_chance(belief, **_risks(s), more=more),
        inks.POSTERIOR,
    )
    chart.level(exact_percent(_SETTLE), _SETTLE, inks.DATA)
    return Scene(answer, facts, [chart])


def rest_of_the_lot(s: Settings) -> Scene:
    left, chosen = _left(s), model(s)
    if not left:
        return Scene(
            "The whole lot has been inspected."
            if left == 0
            else "Set the size of the lot to see what its uninspected rest holds."
        )
    forecast, allowed = _belief(s).predictive(left), _allowed(s)
    over = forecast.prob_at_least(allowed + 1) if allowed >= 0 else 1.0
    answer = (
        f"Expect about {strong(number(forecast.mean))} defects in the {left:,} uninspected"
        f" {chosen.story(s).sizes}: {likely(forecast, PLAIN, s[LEVEL])}, with a chance of at least"
        f" {level(s)}."
    )
    chart = forecast_chart(
        "", "defects in the rest of the lot", PLAIN, "Prediction", forecast, inks.POSTERIOR
    )
    certain = (
        "certain"
        if allowed < 0
        else "impossible"
        if s[MEASURE] == "items" and allowed >= left
        else ""
    )
    return Scene(
        answer,
        [
            Fact(
                "Chance that this lot's own count is over the limit", certain or chance(float(over))
            )
        ],
        [chart],
    )


def any_limit(s: Settings) -> Scene:
    chosen, belief, bound = model(s), _belief(s), limit(s)
    unit = chosen.unit(s)
    safe = float(belief.quantile(1 - s[ALARM]))
    answer = (
        "The lowest limit that this lot meets without an alarm is"
        f" {strong(unit.show(safe, belief.sd))}."
    )
    axis = Axis("Possible limit", *window([Curve("", belief, inks.POSTERIOR)], [bound]), unit)
    chart = Chart("", answer, axis, Axis("Chance of being over it", 0, 1.1, PERCENT))
    limits = np.union1d(np.linspace(axis.low, axis.high, 60), belief.curve()[0][::2])
    beliefs = {"Posterior": (belief, inks.POSTERIOR)}
    if not chosen.form.is_vague(s):
        beliefs["Prior"] = chosen.prior(s), inks.PRIOR
    for name, (each, ink) in beliefs.items():
        chart.line(name, limits, each.sf(limits), ink)
        at = min(max(each.median, axis.low), axis.high)
        chart.label(name, at, each.prob_above(at), ink)
    chart.level(f"Alarm {exact_percent(s[ALARM])}", s[ALARM], inks.DATA)
    chart.upright(f"Your limit, {unit.given(bound)}", bound, inks.LIMIT)
    return Scene(answer, charts=[chart])


def prior_matters(s: Settings) -> Scene:
    def conclude(belief: Distribution) -> sensitivity.Conclusion:
        assert isinstance(belief, Beta | Gamma)
        return sensitivity.Conclusion(_decision(belief, s)[0], chance(belief.prob_above(limit(s))))

    return sensitivity.prior_matters(model(s), s, conclude, "Chance over the limit")
