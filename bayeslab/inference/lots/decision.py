"""One lot: accept it, reject it or inspect more. A lot is bad when its rate is above the limit."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.lots.predictive import Belief, at_most, mistakes, most_defects
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.search import (
    LARGEST_SIZE,
    first_size,
    growing_sizes,
    last_true,
    sizes_between,
)
from bayeslab.inference.numerics.tails import beta_tail
from bayeslab.inference.numerics.validation import (
    amounts,
    inner_chance,
    not_negative,
    positive,
    whole,
)

Choice = Literal["accept", "reject", "inspect"]

_MOST_CLEAN_ITEMS = 10**15
_COST_ZOOMS = 2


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


def by_risks(belief: Belief, *, limit: float, consumer_risk: float, producer_risk: float) -> Choice:
    """Accept or reject once the chance of being wrong is within that side's risk."""
    _check_risks(belief, limit, consumer_risk, producer_risk)
    bad, good = belief.prob_above(limit), belief.prob_below(limit)
    return by_chances(bad, good, consumer_risk=consumer_risk, producer_risk=producer_risk)


def by_chances(bad: float, good: float, *, consumer_risk: float, producer_risk: float) -> Choice:
    """The same rule, from the chances that the lot is bad and that it is good."""
    if bad <= consumer_risk:
        return "accept"
    return "reject" if good <= producer_risk else "inspect"


def by_costs(
    belief: Belief,
    *,
    limit: float,
    bad_passed: float,
    good_scrapped: float,
    item: float,
    most: int | None = None,
) -> Costs:
    """The choice with the lowest expected cost; `most` is the number of items left in the lot."""
    _check_limit(belief, limit)
    accept = not_negative("cost of passing a bad lot", bad_passed) * belief.prob_above(limit)
    reject = not_negative("cost of scrapping a good lot", good_scrapped) * belief.prob_below(limit)
    not_negative("cost of inspecting an item", item)
    now: Choice = "accept" if accept <= reject else "reject"
    at_stake, largest = min(accept, reject), _items_left(most)
    if largest == 0:
        return Costs(now, accept, reject, math.inf, 0)
    if at_stake == 0:
        return Costs(now, accept, reject, item, 1)
    if item * largest > at_stake:  # No sample can be worth more than the mistake that it avoids.
        largest = max(int(at_stake / item), 1)
    break_even = good_scrapped / (bad_passed + good_scrapped)
    sizes, inspect, items = growing_sizes(largest), math.inf, 1
    for _ in range(_COST_ZOOMS + 1):
        allowed = _last_count(belief, sizes, limit, break_even, bad=True)
        passed, scrapped = mistakes(belief, allowed, sizes, limit)
        costs = item * sizes + np.minimum(bad_passed * passed + good_scrapped * scrapped, at_stake)
        best = int(costs.argmin())
        if costs[best] < inspect:
            inspect, items = float(costs[best]), int(sizes[best])
        around = sizes[max(best - 2, 0) : best + 3]
        if around[-1] - around[0] < around.size:
            break
        sizes = sizes_between(around[0], around[-1])
    worthwhile = inspect < at_stake * (1 - 1e-9)
    return Costs("inspect" if worthwhile else now, accept, reject, inspect, items)


def settle_chance(
    belief: Belief, *, limit: float, consumer_risk: float, producer_risk: float, more: ArrayLike
) -> Floats:
    """The chance that `by_risks` will accept or reject after each number of further items."""
    _check_risks(belief, limit, consumer_risk, producer_risk)
    sizes = amounts("number of further items", more)
    if sizes.size == 0:
        return sizes
    items = np.round(sizes.ravel()) if isinstance(belief, Beta) else sizes.ravel()
    accepted = _last_count(belief, items, limit, consumer_risk, bad=True)
    not_rejected = np.maximum(_last_count(belief, items, limit, producer_risk, bad=False), accepted)
    below = at_most(belief, np.append(accepted, not_rejected), np.append(items, items))
    undecided = below[items.size :] - below[: items.size]
    return np.clip(1 - undecided, 0, 1).reshape(sizes.shape)


def items_to_settle(
    belief: Belief,
    *,
    limit: float,
    consumer_risk: float,
    producer_risk: float,
    chance: float = 0.8,
    most: int | None = None,
) -> int | None:
    """Further items that settle the lot with this chance; `None` if `most`, or a billion, won't."""
    inner_chance("chance of settling the lot", chance)
    risks = {"limit": limit, "consumer_risk": consumer_risk, "producer_risk": producer_risk}
    if by_risks(belief, **risks) != "inspect":
        return 0
    return first_size(lambda n: settle_chance(belief, **risks, more=n) >= chance, _items_left(most))


def clean_items_needed(belief: Belief, *, limit: float, risk: float) -> int:
    """Further items, all clean, that bring the chance of a bad lot down to `risk`."""
    _check_limit(belief, limit)
    inner_chance("risk", risk)
    events, exposure = _evidence(belief)
    last_short = last_true(
        lambda n, _: _chance_after(belief, np.zeros(1), n, limit, bad=True) > risk,
        float(special.gammainccinv(events, risk)) / limit - exposure,
        _MOST_CLEAN_ITEMS,
    )[0]
    if last_short == _MOST_CLEAN_ITEMS:
        raise InputError(f"No inspection can show a rate under {limit:.3g}. Raise the limit.")
    return int(last_short) + 1


def _last_count(belief: Belief, items: Floats, limit: float, risk: float, *, bad: bool) -> Floats:
    """The most defects that leave P(bad) within `risk`, or with `bad` off, P(good) above it."""
    # P(bad) is a binomial or Poisson cdf of the count, so Cornish-Fisher gives a close guess.
    events, exposure = _evidence(belief)
    rate = limit if isinstance(belief, Beta) else 0.0
    mean = limit * (exposure + items) - rate
    score = np.clip(special.ndtri(risk if bad else 1 - risk), -40, 40)
    guess = mean + score * np.sqrt(np.abs(mean) * (1 - rate)) + (score**2 - 1) * (1 - 2 * rate) / 6
    return last_true(
        lambda k, rows: (_chance_after(belief, k, items[rows], limit, bad=bad) <= risk) == bad,
        guess + 0.5 - events,
        np.where(items > 0, most_defects(belief, items), 0),
    )


def _chance_after(
    belief: Belief, defects: Floats, items: Floats, limit: float, *, bad: bool
) -> Floats:
    """The chance that the lot is bad, or good, after so many defects in further items."""
    if isinstance(belief, Beta):
        return beta_tail(belief.alpha + defects, belief.beta + (items - defects), limit, upper=bad)
    tail = special.gammaincc if bad else special.gammainc
    return floats(tail(belief.shape + defects, (belief.rate + items) * limit))


def _evidence(belief: Belief) -> tuple[float, float]:
    """The defects and the items that a belief is worth."""
    return (belief.alpha if isinstance(belief, Beta) else belief.shape), belief.worth


def _items_left(most: int | None) -> int:
    return LARGEST_SIZE if most is None else min(int(whole("items left", most)), LARGEST_SIZE)


def _check_limit(belief: Belief, limit: float) -> None:
    (inner_chance if isinstance(belief, Beta) else positive)("limit", limit)


def _check_risks(belief: Belief, limit: float, consumer_risk: float, producer_risk: float) -> None:
    _check_limit(belief, limit)
    inner_chance("consumer's risk", consumer_risk)
    inner_chance("producer's risk", producer_risk)
