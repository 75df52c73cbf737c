"""The controls of the quality page, and the decision on a lot that follows from them."""

import math
from dataclasses import replace

from bayeslab.core import spacing
from bayeslab.core.controls import Choice, amount, count, share
from bayeslab.core.formats import PERCENT, Unit, brief, chance, exact_percent, number
from bayeslab.core.model import Model
from bayeslab.core.settings import Changes, Settings
from bayeslab.errors import InputError
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.lots import decision as rules
from bayeslab.models.events import COUNTS
from bayeslab.models.priors import guess_of
from bayeslab.models.rate import beta_form
from bayeslab.models.stories import story
from bayeslab.topics.quality_control import lots
from bayeslab.topics.quality_control.lots import LIMIT, MEASURE, UNIT_LIMIT

GUESS = guess_of("guess", "Prior guess", 0.05, 0.25)
ALARM = share(
    "alarm",
    "Alarm (risk of passing a bad lot)",
    0.05,
    spacing.shares(0.4),
    high=0.49,
    help="Accept only when the chance of being over the limit is at most this.",
)
SCRAP_RISK = share(
    "scrap_risk",
    "Risk of rejecting a good lot",
    0.05,
    spacing.shares(0.4),
    high=0.49,
    help="Reject only when the chance of being within the limit is at most this.",
)
BASIS = Choice("basis", "Decide by", "risks", {"risks": "Risks", "costs": "Costs"})
COST_PASSED = amount(
    "cost_passed", "Cost of a bad lot passed", 10_000, spacing.ratios(100, 1e5), low=0
)
COST_SCRAPPED = amount(
    "cost_scrapped", "Cost of a good lot scrapped", 2000, spacing.ratios(100, 1e5), low=0
)
COST_ITEM = amount("cost_item", "Cost of inspecting an item", 2, spacing.ratios(0.1, 100), low=0)
LOT_SIZE = count(
    "lot_size",
    "Items in the lot (0 is unlimited)",
    0,
    lambda x: [0, *spacing.ratios(100, 1e5)(x)],
    high=10**9,
)
SHOWN_AS = Choice(
    "unit", "Show rates in", "percent", {"percent": "Percent", "ppm": "Parts per million"}
)
ACTIONS = {"accept": "Accept", "reject": "Reject", "inspect": "Inspect more"}


ITEMS = Model(
    beta_form(GUESS),
    lots.ITEMS_DATA,
    lambda s: replace(story(s, "rate"), rates=Unit("ppm") if s[SHOWN_AS] == "ppm" else PERCENT),
)
UNITS = replace(COUNTS, data=lots.UNITS_DATA)


def model(s: Settings) -> Model:
    return ITEMS if s[MEASURE] == "items" else UNITS


def limit(s: Settings) -> float:
    return s[LIMIT] if s[MEASURE] == "items" else s[UNIT_LIMIT]


def posterior(s: Settings) -> Beta | Gamma:
    belief: Beta | Gamma = model(s).seen(s).update(model(s).prior(s))
    return belief


def items_left(s: Settings) -> int | None:
    """The items of a finite lot that have not been inspected."""
    seen = model(s).seen(s).size
    if 0 < s[LOT_SIZE] < seen:
        raise InputError(
            f"A lot of {s[LOT_SIZE]:,} cannot have {brief(seen)} inspected. Raise its size, or set"
            " it to 0."
        )
    return math.ceil(s[LOT_SIZE] - seen) if s[LOT_SIZE] else None


def risks(s: Settings) -> dict[str, float]:
    return {"limit": limit(s), "consumer_risk": s[ALARM], "producer_risk": s[SCRAP_RISK]}


def expected_costs(belief: Beta | Gamma, s: Settings) -> rules.Costs:
    return rules.by_costs(
        belief,
        limit=limit(s),
        bad_passed=s[COST_PASSED],
        good_scrapped=s[COST_SCRAPPED],
        item=s[COST_ITEM],
        most=items_left(s),
    )


def _allowed(s: Settings) -> int:
    """The further defects that a finite lot can hold and still be within the limit."""
    return math.floor(limit(s) * s[LOT_SIZE] * (1 + 1e-12) - model(s).seen(s).outcome)


def settled_by_counting(s: Settings) -> tuple[str, str] | None:
    left = items_left(s)
    if left is None:
        return None
    lot = f"this lot of {s[LOT_SIZE]:,}"
    if _allowed(s) < 0:
        return ACTIONS["reject"], f"The defects found already put {lot} over the limit"
    if not left or (s[MEASURE] == "items" and _allowed(s) >= left):
        return ACTIONS["accept"], f"Too little of {lot} is left to put it over the limit"
    return None


def decision(belief: Beta | Gamma, s: Settings) -> tuple[str, str]:
    """What to do, and why."""
    if settled := settled_by_counting(s):
        return settled
    if s[BASIS] == "costs":
        costs = expected_costs(belief, s)
        cheapest = number(getattr(costs, costs.choice))
        return ACTIONS[costs.choice], f"The lowest expected cost is {cheapest}"
    over, within, what = belief.prob_above(limit(s)), belief.prob_below(limit(s)), "That"
    if s[LOT_SIZE]:
        over = own_count_over(belief, s)
        within, what = (
            1 - over,
            f"For this lot of {s[LOT_SIZE]:,} itself it is {chance(over)}, which",
        )
    choice = rules.by_chances(over, within, consumer_risk=s[ALARM], producer_risk=s[SCRAP_RISK])
    alarm = exact_percent(s[ALARM])
    why = {
        "accept": f"is within the {alarm} alarm",
        "inspect": f"sets off the {alarm} alarm",
        "reject": f"leaves under {exact_percent(s[SCRAP_RISK])} for a good lot",
    }
    return ACTIONS[choice], f"{what} {why[choice]}"


def own_count_over(belief: Beta | Gamma, s: Settings) -> float:
    """The chance that a finite lot holds more defects than the limit allows."""
    return float(belief.predictive(items_left(s) or 0).prob_at_least(_allowed(s) + 1))


def suit_unit(before: Settings, after: Settings) -> Changes:
    """A limit typed in parts per million calls for answers in them."""
    return {SHOWN_AS: "ppm"} if after[LIMIT] < 0.001 <= before[LIMIT] else {}
