"""Single sampling plans: the chance that a lot is accepted, and the smallest plan for two risks."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.numerics.arrays import Floats, Indices, Mask, floats
from bayeslab.inference.numerics.search import last_true
from bayeslab.inference.numerics.tails import binomial_tail
from bayeslab.inference.numerics.validation import (
    amounts,
    chance,
    chances,
    inner_chance,
    whole,
    written,
)

LARGEST_PLAN = 100_000_000
LARGEST_LOT_SAMPLE = 10_000_000
"""The largest sample from a finite lot, whose chances are summed term by term."""

# An exact tie with a risk meets it, and rounding must not say otherwise.
_TIE = 1e-12

_Chance = Callable[[Floats, Floats], Floats]


@dataclass(frozen=True)
class Plan:
    """Inspect `sample_size` items, and accept the lot with up to `accept_up_to` defective."""

    sample_size: int
    accept_up_to: int


def acceptance(*, sample_size: int, accept_up_to: int, defect_rate: ArrayLike) -> Floats:
    """The chance of accepting an unlimited lot: the operating characteristic."""
    size, allowed = _checked_plan(sample_size, accept_up_to)
    return _binomial(size, allowed, rate=chances("defect rate", defect_rate))


def lot_acceptance(
    *, sample_size: int, accept_up_to: int, lot_size: int, lot_defects: ArrayLike
) -> Floats:
    """The chance of accepting a finite lot that holds exactly `lot_defects`."""
    size, allowed = _checked_plan(sample_size, accept_up_to)
    defects = amounts("number of defects in the lot", lot_defects)
    if sample_size > whole("lot size", lot_size, least=1):
        raise InputError(f"A sample of {sample_size:,} needs a lot that large, not {lot_size:,}.")
    if sample_size > LARGEST_LOT_SAMPLE:
        raise InputError(
            f"A sample of {sample_size:,} from a finite lot is past the limit of "
            f"{LARGEST_LOT_SAMPLE:,}. Treat the lot as unlimited."
        )
    wrong = (defects > lot_size) | (defects != np.floor(defects))
    if wrong.any():
        raise InputError(
            f"The defects in the lot must be a whole number up to {lot_size:,}, "
            f"not {written(defects[wrong][0])}."
        )
    return _hypergeometric(size, allowed, lot=lot_size, defects=defects)


def smallest_plan(
    *,
    good_rate: float,
    producer_risk: float,
    bad_rate: float,
    consumer_risk: float,
    lot_size: int | None = None,
) -> Plan:
    """The smallest sample that rejects a good lot, and accepts a bad one, within the two risks.

    A finite lot is good with up to `good_rate` defective and bad from `bad_rate` on, so the first
    count is rounded down and the second up.
    """
    inner_chance("producer's risk", producer_risk)
    inner_chance("consumer's risk", consumer_risk)
    if chance("good rate", good_rate) >= chance("bad rate", bad_rate):
        raise InputError(
            f"The bad rate, {bad_rate:.12g}, must be above the good rate, {good_rate:.12g}."
        )
    if lot_size is None:
        lot, most = math.inf, float(LARGEST_PLAN)
        good: _Chance = partial(_binomial, rate=floats(good_rate), reject=True)
        bad: _Chance = partial(_binomial, rate=floats(bad_rate))
    else:
        lot = whole("lot size", lot_size, least=1)
        most = min(lot, LARGEST_LOT_SAMPLE)
        fewer = min(math.floor(good_rate * lot * (1 + _TIE)), lot - 1)
        more = max(math.ceil(bad_rate * lot * (1 - _TIE)), fewer + 1)
        good_rate, bad_rate = fewer / lot, more / lot
        good = partial(_hypergeometric, lot=lot, defects=floats(fewer), reject=True)
        bad = partial(_hypergeometric, lot=lot, defects=floats(more))
    search = _PlanSearch(good, bad, good_rate, bad_rate, producer_risk, consumer_risk, lot, most)
    return search.smallest()


@dataclass(frozen=True)
class _PlanSearch:
    """A larger sample can fail where a smaller one passes, so plain bisection would be wrong.

    A plan that may toss a coin at its boundary never does worse with more items (Neyman-Pearson).
    Bisection on those gives a lower bound, and the true plan lies a short scan above it.
    """

    rejects_good: _Chance
    accepts_bad: _Chance
    good_rate: float
    bad_rate: float
    producer_risk: float
    consumer_risk: float
    lot: float
    most: float

    def smallest(self) -> Plan:
        size = last_true(self._fails_with_a_coin, self._normal_size(), self.most) + 1
        batch = 2
        while size[0] <= self.most:
            allowed = self._least_allowed(size) + np.arange(batch)
            sizes = self._least_sizes(allowed, size + np.arange(batch) / self.bad_rate)
            meets = ~self._unfair(np.minimum(sizes, self.most), allowed) & (sizes <= self.most)
            if meets.any():
                return Plan(int(sizes[meets][0]), int(allowed[meets][0]))
            size, batch = sizes[-1:], min(2 * batch, 16)
        raise InputError(
            f"These rates and risks need a sample of more than {self.most:,.0f}. "
            "Move the rates further apart, or allow larger risks."
        )

    def _unfair(self, sizes: Floats, allowed: Floats) -> Mask:
        return self.rejects_good(sizes, allowed) > self.producer_risk * (1 + _TIE)

    def _least_allowed(self, sizes: Floats) -> Floats:
        """The fewest defects that a sample must allow to be fair to the producer."""
        mean = sizes * self.good_rate
        sd = np.sqrt(mean * (1 - self.good_rate) * (1 - sizes / self.lot))
        guess = mean - special.ndtri(self.producer_risk) * sd - 0.5
        return last_true(lambda c, rows: self._unfair(sizes[rows], c), guess, sizes) + 1

    def _least_sizes(self, allowed: Floats, guess: Floats) -> Floats:
        """The smallest samples that protect the consumer while allowing so many defects."""
        risk = self.consumer_risk * (1 + _TIE)
        return (
            last_true(lambda n, rows: self.accepts_bad(n, allowed[rows]) > risk, guess, self.most)
            + 1
        )

    def _fails_with_a_coin(self, size: Floats, _: Indices) -> Mask:
        either_side = self._least_allowed(size) + np.array([0, -1])
        passed = np.interp(
            self.producer_risk,
            self.rejects_good(size, either_side),
            self.accepts_bad(size, either_side),
        )
        return np.array([size[0] == 0 or passed > self.consumer_risk * (1 + 1e-9)])

    def _normal_size(self) -> float:
        rates = np.array([self.good_rate, self.bad_rate])
        scores = -special.ndtri([self.producer_risk, self.consumer_risk])
        root = scores @ np.sqrt(rates * (1 - rates)) / max(self.bad_rate - self.good_rate, 1e-100)
        return float(root**2 / (1 + root**2 / self.lot))


def _checked_plan(sample_size: int, accept_up_to: int) -> tuple[Floats, Floats]:
    size = whole("sample size", sample_size, least=1)
    return floats(size), floats(whole("number of defects to accept", accept_up_to))


def _binomial(size: Floats, allowed: Floats, *, rate: Floats, reject: bool = False) -> Floats:
    return binomial_tail(allowed + 1, size, rate, upper=reject)


def _hypergeometric(
    size: Floats, allowed: Floats, *, lot: float, defects: Floats, reject: bool = False
) -> Floats:
    if reject:  # Too many defects are too few good items. 1 - acceptance would lose a small risk.
        allowed, defects = size - allowed - 1, lot - defects
    rows = np.broadcast(size, allowed, defects)
    return floats([_at_most(float(n), float(c), lot, float(d)) for n, c, d in rows]).reshape(
        rows.shape
    )


def _at_most(size: float, allowed: float, lot: float, defects: float) -> float:
    """Built from the ratios of neighbouring terms, because log factorials of a lot lose digits."""
    fewest, most = max(0.0, size + defects - lot), min(size, defects)
    mode = (size + 1) * (defects + 1) // (lot + 2)
    sd = math.sqrt(size * defects / lot * (1 - defects / lot) * (1 - size / lot))
    margin = math.ceil(9 * sd) + 30
    if allowed >= min(most, mode + margin):
        return 1.0
    if allowed < max(fewest, mode - 40 * sd - 200):
        return 0.0
    k = np.arange(max(fewest, min(allowed, mode) - margin), min(most, mode + margin))
    ratios = (defects - k) * (size - k) / ((k + 1) * (lot - defects - size + k + 1))
    logs = np.append(0.0, np.log(ratios).cumsum())
    terms = np.exp(logs - logs.max())
    return min(float(terms[: int(allowed - k[0]) + 1].sum() / terms.sum()), 1.0)
