"""What the page judges, and the decision on it. Every view takes its chances from this `Lot`."""

import math
from dataclasses import dataclass, replace

from bayeslab.core.controls import Number
from bayeslab.core.formats import PERCENT, Unit, chance, exact_percent, listed
from bayeslab.core.model import Model
from bayeslab.core.prior_form import PriorForm
from bayeslab.core.scene import strong
from bayeslab.core.settings import Settings
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.lots.decision import Choice, Costs, Risks, by_costs, by_risks
from bayeslab.inference.lots.lot import Lot
from bayeslab.inference.lots.predictive import Rate
from bayeslab.models.events import COUNTS
from bayeslab.models.money import money
from bayeslab.models.rate import beta_form
from bayeslab.models.stories import story
from bayeslab.topics.quality_control import controls, findings, lots
from bayeslab.topics.quality_control.controls import ALARM, BASIS, LOT_SIZE, MEASURE, SCRAP_RISK

_ACTIONS = {"accept": "Accept", "reject": "Reject", "inspect": "Inspect more", None: "No verdict"}


ITEMS = Model(
    beta_form(controls.GUESS),
    lots.ITEMS_DATA,
    lambda s: replace(story(s, "rate"), rates=Unit("ppm") if controls.in_ppm(s) else PERCENT),
)
UNITS = replace(COUNTS, data=lots.UNITS_DATA)


def model(s: Settings) -> Model:
    """Of the totals on the sliders."""
    return ITEMS if s[MEASURE] == "items" else UNITS


def limit_control(s: Settings) -> Number[float]:
    return controls.LIMIT if s[MEASURE] == "items" else controls.UNIT_LIMIT


def limit(s: Settings) -> float:
    return s[limit_control(s)]


def risks(s: Settings) -> Risks:
    return Risks(s[ALARM], s[SCRAP_RISK])


def newest_model(s: Settings) -> Model:
    """Of the newest lot. Unless it is unusual, its prior is what the lots before it taught."""
    base = model(s)
    totals, form = base.seen(s), base.prior_form
    newest = findings.newest(totals, s)
    size = totals.size - newest.size
    if s[findings.NEWEST_IS] == "usual" and size > 0:
        rate = base.data.kind == "rate"
        defects = min(max(totals.outcome - newest.outcome, 0), size if rate else math.inf)
        before = findings.process(findings.like(totals, defects, size), s)
        dispersion = min(s[findings.DISPERSION], 0.99 if rate else math.inf)
        taught = Rate(before.posterior(base.prior(s)), before.kind).of_one_lot(dispersion)
        form = PriorForm(lambda _: taught, form.vague_for)
    return Model(form, replace(base.data, observations=lambda _: [newest]), base.words)


def about_newest(s: Settings) -> bool:
    """A lot size is that of each lot, so with one the verdict is on the newest."""
    return findings.newest_leads(s) or bool(s[findings.NEWEST] and s[LOT_SIZE])


def judged_model(s: Settings) -> Model:
    return newest_model(s) if about_newest(s) else model(s)


def judged_lot(s: Settings, belief: Distribution | None = None) -> Lot:
    """With the page's posterior, or another."""
    judged = judged_model(s)
    seen = judged.seen(s)
    found, inspected = seen.outcome, seen.size
    if not s[findings.NEWEST]:
        # Rows from before a shift say nothing of the rest of their lot, but are part of it.
        found, inspected = found + s[findings.OTHER_DEFECTS], inspected + s[findings.OTHER_SIZE]
    belief, size = belief or judged.posterior(s), s[LOT_SIZE] or math.inf
    return Lot(belief, limit(s), size, found, inspected, seen.variation, seen.kind)


def expected_costs(lot: Lot, s: Settings) -> Costs:
    return by_costs(
        lot,
        bad_passed=s[controls.COST_PASSED],
        good_scrapped=s[controls.COST_SCRAPPED],
        item=s[controls.COST_ITEM],
    )


@dataclass(frozen=True)
class Decision:
    # `None` where the prior has settled it before anything was inspected.
    choice: Choice | None
    # The reason, as a sentence without its capital and its full stop.
    why: str
    costs: Costs | None = None

    @property
    def action(self) -> str:
        return _ACTIONS[self.choice]


def chance_of_bad(lot: Lot, s: Settings) -> str:
    if lot.counted_out:
        return "certain" if lot.bad else "none"
    return chance(lot.bad, s[ALARM], 1 - s[SCRAP_RISK])


def cost(amount: float, s: Settings) -> str:
    return "next to nothing" if 0 < amount < 0.005 else money(s).show(round(amount, 2))


def _counted(lot: Lot, s: Settings) -> Decision:
    this, limit = f"this lot of {s[LOT_SIZE]:,}", f"the limit of {_limit(s)}"
    if lot.allowed < 0:
        return Decision("reject", f"the defects found already put {this} over {limit}")
    if not lot.left:
        return Decision("accept", f"all of {this} is counted, and it is within {limit}")
    return Decision("accept", f"too little of {this} is left to put it over {limit}")


def _cheapest(lot: Lot, s: Settings) -> Decision:
    costs = expected_costs(lot, s)
    acts = {"accept": "accepting", "reject": "rejecting", "inspect": "inspecting"}
    others = [f"{cost(getattr(costs, c), s)} for {acts[c]}" for c in acts if c != costs.choice]
    act = acts[costs.choice] + f" {costs.items:,} more" * (costs.choice == "inspect")
    least = cost(getattr(costs, costs.choice), s)
    why = f"{act} costs {strong(least)} on average, mistakes included, against {listed(others)}"
    return Decision(costs.choice, why, costs)


def _safe(lot: Lot, s: Settings) -> Decision:
    choice = by_risks(lot, risks(s))
    allowed = f"the {exact_percent(s[ALARM])} risk you allow"
    needed = f"the {exact_percent(1 - s[SCRAP_RISK])} needed to reject"
    against = {
        "accept": f"within {allowed}",
        "inspect": f"more than {allowed} but short of {needed}",
        "reject": f"past {needed}",
    }
    what = "its defect rate" if about_newest(s) else "the defect rate"
    what = f"this lot of {s[LOT_SIZE]:,}" if lot.finite else what
    why = (
        f"there is a {strong(chance_of_bad(lot, s))} chance that {what} is over the limit of"
        f" {_limit(s)}, {against[choice]}"
    )
    return Decision(choice, why)


def _limit(s: Settings) -> str:
    return model(s).unit(s).given(limit(s))


def _ruled_out(belief: Distribution, limit: float) -> str:
    """The side of the limit on which a belief allows no rate, if there is one."""
    low, high = belief.support
    if high <= limit:
        return "over"
    return "within" if low >= limit and limit not in belief.atoms[0] else ""


def decide(lot: Lot, s: Settings) -> Decision:
    if lot.counted_out:
        return _counted(lot, s)
    # The lot's belief may come from another prior than the page's, to compare with it.
    side = _ruled_out(lot.belief, lot.limit)
    form = model(s).prior_form
    if side and not form.is_vague(s) and side == _ruled_out(model(s).prior(s), lot.limit):
        why = (
            f"your prior rules out every rate {side} the limit of {_limit(s)}, so no inspection"
            " could change its mind. Widen it under “Your prior”"
        )
        return Decision(None, why)
    return (_cheapest if s[BASIS] == "costs" else _safe)(lot, s)
