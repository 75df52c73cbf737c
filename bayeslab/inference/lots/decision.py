"""What to do with one lot: accept it, reject it or inspect more, and how many."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.inference.lots.lot import Lot
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.search import (
    LARGEST_SIZE,
    growing_sizes,
    last_true,
    sizes_between,
)
from bayeslab.inference.numerics.validation import amounts, inner_chance, not_negative

Choice = Literal["accept", "reject", "inspect"]

_MOST_CLEAN_ITEMS = 1e15
_COST_ZOOMS = 2
_FIRST_TRIED = 4.0 ** np.arange(15)
_PROBES, _TEETH, _LOOKS_BACK = 9, 8, 4


@dataclass(frozen=True)
class Risks:
    """The largest chances of passing a bad lot and of rejecting a good one."""

    consumer: float
    producer: float

    def __post_init__(self) -> None:
        inner_chance("consumer's risk", self.consumer)
        inner_chance("producer's risk", self.producer)


@dataclass(frozen=True)
class Costs:
    """Expected costs. `inspect` is that of inspecting `items` more and then deciding.

    With nothing left to inspect, `items` is 0 and `inspect` is infinite.
    """

    choice: Choice
    accept: float
    reject: float
    inspect: float
    items: int


def by_risks(lot: Lot, risks: Risks) -> Choice:
    """Accept or reject once the chance of being wrong is within that side's risk."""
    if lot.bad <= risks.consumer:
        return "accept"
    return "reject" if lot.good <= risks.producer else "inspect"


def by_costs(lot: Lot, *, bad_passed: float, good_scrapped: float, item: float) -> Costs:
    """The choice with the lowest expected cost."""
    accept = not_negative("cost of passing a bad lot", bad_passed) * lot.bad
    reject = not_negative("cost of scrapping a good lot", good_scrapped) * lot.good
    block = not_negative("cost of inspecting an item", item) * lot.variation
    now: Choice = "accept" if accept <= reject else "reject"
    at_stake, largest = min(accept, reject), _most_blocks(lot)
    if largest == 0:
        return Costs(now, accept, reject, math.inf, 0)
    if at_stake == 0:
        return Costs(now, accept, reject, item, 1)
    if block * largest > at_stake:  # No sample can be worth more than the mistake that it avoids.
        largest = max(int(at_stake / block), 1)
    break_even = good_scrapped / (bad_passed + good_scrapped)
    sizes, inspect, items = growing_sizes(largest), math.inf, 1
    for _ in range(_COST_ZOOMS + 1):
        blocks = np.minimum(sizes, lot.blocks_left)
        allowed = lot.most_defects_within(blocks, np.full(blocks.size, break_even))
        passed, scrapped = lot.mistakes(allowed, blocks)
        costs = item * np.ceil(np.minimum(blocks * lot.variation, lot.left))
        costs += np.minimum(bad_passed * passed + good_scrapped * scrapped, at_stake)
        best = int(costs.argmin())
        if costs[best] < inspect:
            inspect, items = float(costs[best]), lot.items(sizes[best])
        around = sizes[max(best - 2, 0) : best + 3]
        if around[-1] - around[0] < around.size:
            break
        sizes = sizes_between(around[0], around[-1])
    worthwhile = inspect < at_stake * (1 - 1e-9)
    return Costs("inspect" if worthwhile else now, accept, reject, inspect, items)


def settle_chance(lot: Lot, risks: Risks, more: ArrayLike) -> Floats:
    """The chance that `by_risks` will accept or reject after each number of further items."""
    items = amounts("number of further items", more)
    return _settles(lot, risks, np.where(items < lot.left, items // lot.variation, lot.blocks_left))


def items_to_settle(lot: Lot, risks: Risks, chance: float = 0.8) -> int | None:
    """Further items that settle the lot with this chance; `None` if a billion will not."""
    inner_chance("chance of settling the lot", chance)
    if by_risks(lot, risks) != "inspect":
        return 0

    def first_among(sizes: Floats) -> float | None:
        """The first that suffices, moved back to where the chance is first reached on the way."""
        low, high = 0.0, None
        while sizes.size:
            enough = _settles(lot, risks, sizes) >= chance
            failed = int(enough.argmax()) if enough.any() else sizes.size
            low = sizes[failed - 1] if failed else low
            high = sizes[failed] if enough.any() else high
            if high is None:
                break
            sizes = np.setdiff1d(np.round(np.linspace(low, high, _PROBES)), [low, high])
        return high

    most = _most_blocks(lot)
    sizes = np.append(_FIRST_TRIED[most > _FIRST_TRIED], most)
    if (blocks := first_among(sizes)) is None:
        return None
    # Defects are whole, so the chance rises in a sawtooth, and an earlier tooth may reach it too.
    for _ in range(_LOOKS_BACK):
        if (earlier := first_among(_teeth_before(lot, risks, blocks))) is None:
            break
        blocks = earlier
    return lot.items(blocks)


def clean_items_needed(lot: Lot, risk: float) -> int | None:
    """Further items, all clean, that bring the chance of a bad lot down to `risk`, if any do."""
    if lot.bad <= inner_chance("risk", risk):
        return 0
    if lot.rate.bounded and lot.belief.support[0] == 1:  # no item can be clean
        return None
    most, worth = min(np.ceil(lot.blocks_left), _MOST_CLEAN_ITEMS), lot.rate.worth
    guess = float(special.gammainccinv(lot.rate.mean * worth, risk)) / lot.limit - worth
    too_few = last_true(
        lambda blocks, _: floats([lot.after_clean(blocks[0]).bad]) > risk, guess, most
    )[0]
    return None if too_few == most else lot.items(too_few + 1)


def lowest_limit(lot: Lot, risk: float) -> float:
    """The least limit at which the chance of a bad lot is within `risk`."""
    if not lot.finite:
        return float(lot.belief.quantile(1 - risk))
    further = math.ceil(lot.rest.interval(1 - 2 * risk)[1] * lot.variation)
    return (lot.found + min(further, float(lot.rate.most_defects(floats(lot.left))))) / lot.size


def _settles(lot: Lot, risks: Risks, sizes: Floats) -> Floats:
    blocks = np.tile(np.minimum(sizes, lot.blocks_left), 2)
    chances = np.repeat([risks.consumer, 1 - risks.producer], sizes.size)
    accepted, not_rejected = np.split(
        lot.rate.at_most(lot.most_defects_within(blocks, chances), blocks), 2
    )
    return floats(np.clip(1 - (not_rejected - accepted), 0, 1))


def _teeth_before(lot: Lot, risks: Risks, blocks: float) -> Floats:
    """Smaller samples at which a count first accepts, or last rejects: the nearest and least."""
    chances = floats([risks.consumer, 1 - risks.producer])
    counts = lot.most_defects_within(np.full(2, min(blocks, lot.blocks_left)), chances)
    accepting, rejecting = (
        np.union1d([0.0, 1.0], np.arange(max(k - _TEETH, 0), k + 1)) for k in counts
    )
    teeth = np.union1d(
        lot.most_blocks_beyond(accepting, chances[0], blocks) + 1,
        lot.most_blocks_beyond(rejecting, chances[1], blocks),
    )
    return floats(teeth[(teeth > 0) & (teeth < blocks)])


def _most_blocks(lot: Lot) -> int:
    return math.ceil(min(lot.blocks_left, LARGEST_SIZE))
