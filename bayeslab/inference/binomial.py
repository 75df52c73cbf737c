"""Tail chances of a binomial count, and searches over its outcomes."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from bayeslab.inference.arrays import Floats
from bayeslab.inference.tails import beta_tail

Flags = NDArray[np.bool_]


def binomial_tail(k: Floats, trials: float, rate: float | Floats, *, upper: bool) -> Floats:
    """The chance of fewer than `k` successes, or of `k` and more, for any whole `k`."""
    inner = np.clip(k, 1, max(trials, 1))
    chances = beta_tail(inner, max(trials, 1) - inner + 1, rate, upper=not upper)
    return np.where(k <= 0, float(upper), np.where(k > trials, float(not upper), chances))


def first_count(holds: Callable[[Floats], Flags], guess: Floats, trials: float) -> Floats:
    """The least count from which `holds` stays true, or `trials` + 1, for many searches at once.

    A guess within 4 of the answer takes five calls, whatever the number of trials.
    """
    low, high = (np.clip(np.round(guess) + shift, 0, trials) for shift in (-4, 4))
    too_high, too_low = holds(low), ~holds(high)
    low, high = (
        np.where(too_high, -1.0, np.where(too_low, high, low)),
        np.where(too_high, low, np.where(too_low, trials + 1, high)),
    )
    while True:
        middle = np.floor((low + high) / 2)
        unsettled = (low < middle) & (middle < high)
        if not unsettled.any():
            return high
        true = holds(np.clip(middle, 0, trials))
        low, high = (
            np.where(unsettled & ~true, middle, low),
            np.where(unsettled & true, middle, high),
        )
