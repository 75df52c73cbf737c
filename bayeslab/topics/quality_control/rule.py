"""What the page judges, and the decision on it. Every view takes its chances from this `Lot`."""

import math
from dataclasses import dataclass, replace

from bayeslab.core.formats import PERCENT, Unit, exact_percent, number
from bayeslab.core.model import Model
from bayeslab.core.prior_form import PriorForm
from bayeslab.core.settings import Settings
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.lots.decision import Choice, Costs, Risks, by_costs, by_risks
from bayeslab.inference.lots.lot import Lot
from bayeslab.inference.lots.predictive import Rate
from bayeslab.models.events import COUNTS
from bayeslab.models.rate import beta_form
from bayeslab.models.stories import story
from bayeslab.topics.quality_control import controls, findings, lots
from bayeslab.topics.quality_control.controls import ALARM, BASIS, LOT_SIZE, MEASURE, SCRAP_RISK

_ACTIONS = {"accept": "Accept", "reject": "Reject", "inspect": "Inspect more"}


def _prior_form() -> PriorForm:
    """The ends of a range are defect rates too."""
    form = beta_form(controls.GUESS)
    by_guess, ranged, raw = form.statements
    low, high = map(controls.defect_rate, ranged.boxes)
    return replace(form, statements=[by_guess, replace(ranged, boxes=(low, high)), raw])


ITEMS = Model(
    _prior_form(),
    lots.ITEMS_DATA,
    lambda s: replace(story(s, "rate"), rates=Unit("ppm") if controls.in_ppm(s) else PERCENT),
)
UNITS = replace(COUNTS, data=lots.UNITS_DATA)


def model(s: Settings) -> Model:
    """Of the totals on the sliders."""
    return ITEMS if s[MEASURE] == "items" else UNITS


def limit(s: Settings) -> float:
    return s[controls.LIMIT] if s[MEASURE] == "items" else s[controls.UNIT_LIMIT]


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
        taught = Rate(before.posterior(base.prior(s))).of_one_lot(dispersion)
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
    return Lot(belief, limit(s), size, found, inspected, seen.variation)


def expected_costs(lot: Lot, s: Settings) -> Costs:
    return by_costs(
        lot,
        bad_passed=s[controls.COST_PASSED],
        good_scrapped=s[controls.COST_SCRAPPED],
        item=s[controls.COST_ITEM],
    )


@dataclass(frozen=True)
class Decision:
    choice: Choice
    why: str
    costs: Costs | None = None

    @property
    def action(self) -> str:
        return _ACTIONS[self.choice]


def decide(lot: Lot, s: Settings) -> Decision:
    if lot.counted_out:
        this = f"this lot of {s[LOT_SIZE]:,}"
        if lot.allowed < 0:
            return Decision("reject", f"The defects found already put {this} over the limit")
        if not lot.left:
            return Decision("accept", f"All of {this} is counted, and it is within the limit")
        return Decision("accept", f"Too little of {this} is left to put it over the limit")
    if s[BASIS] == "costs":
        costs = expected_costs(lot, s)
        cheapest = number(getattr(costs, costs.choice))
        return Decision(costs.choice, f"The lowest expected cost is {cheapest}", costs)
    choice, alarm = by_risks(lot, risks(s)), exact_percent(s[ALARM])
    why = {
        "accept": f"That is within the {alarm} alarm",
        "inspect": f"That sets off the {alarm} alarm",
        "reject": f"That leaves under {exact_percent(s[SCRAP_RISK])} for a good lot",
    }
    return Decision(choice, why[choice])
