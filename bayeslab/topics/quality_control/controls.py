"""The controls of the quality page's decision."""

from dataclasses import replace

from bayeslab.core import spacing
from bayeslab.core.controls import Bound, Choice, Number, amount, count, share
from bayeslab.core.groups import is_
from bayeslab.core.settings import Changes, Settings
from bayeslab.models.money import priced
from bayeslab.models.priors import guess_of

MEASURE = Choice(
    "measure",
    "What is recorded?",
    "items",
    {"items": "Defective items", "units": "Defects per unit", "readings": "Measurements"},
)
SHOWN_AS = Choice(
    "unit", "Show rates in", "percent", {"percent": "Percent", "ppm": "Parts per million"}
)
in_ppm = is_(SHOWN_AS, "ppm")


def defect_rate(control: Number[float]) -> Number[float]:
    """Typed and shown in the unit that is chosen."""
    return replace(control, in_ppm=in_ppm)


LIMIT = defect_rate(
    Bound(
        "limit", "Limit on the defect rate", 0.1, 1e-9, 1 - 1e-9, spacing.shares(0.25), percent=True
    )
)
UNIT_LIMIT = Bound(
    "unit_limit", "Limit, in defects a unit", 1.0, 1e-9, 1e12, spacing.ratios(0.1, 10)
)
GUESS = defect_rate(guess_of("guess", "Prior guess", 0.05, 0.25))
ALARM = share(
    "alarm",
    "Risk of passing a bad lot",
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
    "cost_passed", priced("Cost of a bad lot passed"), 10_000, spacing.ratios(100, 1e5), low=0
)
COST_SCRAPPED = amount(
    "cost_scrapped", priced("Cost of a good lot scrapped"), 2000, spacing.ratios(100, 1e5), low=0
)
COST_ITEM = amount(
    "cost_item", priced("Cost of inspecting an item"), 2, spacing.ratios(0.1, 100), low=0
)
LOT_SIZE = count(
    "lot_size",
    "Items in the lot (0 is unlimited)",
    0,
    lambda x: [0, *spacing.ratios(100, 1e5)(x)],
    high=10**9,
)


def suit_unit(before: Settings, after: Settings) -> Changes:
    """A limit typed in parts per million calls for answers in them."""
    return {SHOWN_AS: "ppm"} if after[LIMIT] < 0.001 <= before[LIMIT] else {}
