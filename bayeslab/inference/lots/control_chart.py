"""A history of lots: a prior for the next one, control limits, and lasting shifts."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.kinds import Kind
from bayeslab.inference.lots.counts import Lots, checked_lot_sizes
from bayeslab.inference.lots.predictive import Belief, at_most, most_defects
from bayeslab.inference.lots.shifts import Phase, phases
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.inference.numerics.search import last_true
from bayeslab.inference.numerics.validation import tail_of

__all__ = ["Kind", "Limits", "Phase", "control_limits", "fit_lots", "phases"]

_EXACT_SIZES = 100
_EXACT_COUNTS = 50
_WIDEST_GAP = 0.04


@dataclass(frozen=True)
class Limits:
    """Rates. A lot is unusual when its own is below its low or above its high, not on them."""

    centre: float
    lows: Floats
    highs: Floats


def fit_lots(defects: ArrayLike, sizes: ArrayLike, *, kind: Kind) -> Beta | Gamma:
    """The belief about the next lot's rate, by the method of moments.

    Its variance is that between lots plus the doubt about their average. So it is worth the items
    seen when the lots agree, and less as they differ.
    """
    lots = Lots.checked(defects, sizes, kind)
    spread = lots.spread()
    even = lots.discounted(spread)
    items = float(even.sizes.sum())
    # Jeffreys' half a defect keeps a clean history from ruling defects out.
    rate = (float(even.defects.sum()) + 0.5) / (items + lots.bounded)
    worth = items * (1 - lots.bounded * spread) / (1 + spread * items)
    return (Beta if kind == "rate" else Gamma).from_guess(rate, worth=worth)


def control_limits(
    baseline_defects: ArrayLike,
    baseline_sizes: ArrayLike,
    sizes: ArrayLike,
    *,
    kind: Kind,
    level: float = 0.9973,
) -> Limits:
    """Predictive limits for lots of `sizes`, were the baseline's one steady rate to hold."""
    baseline = Lots.checked(baseline_defects, baseline_sizes, kind)
    defects, items = float(baseline.defects.sum()), float(baseline.sizes.sum())
    belief: Belief = Gamma(defects + 0.5, items)
    if kind == "rate":
        belief = Beta(0.5, 0.5).update(successes=defects, trials=items)
    tail = tail_of(level)
    distinct, where = np.unique(checked_lot_sizes(sizes), return_inverse=True)
    lows, highs = (_counts_at(belief, distinct, chance) / distinct for chance in (tail, 1 - tail))
    return Limits(defects / items, lows[where], highs[where])


def _counts_at(belief: Belief, sizes: Floats, chance: float) -> Floats:
    """The predictive quantile for each of some rising sizes.

    With very many sizes it is solved at a few and interpolated. One defect matters when counts
    are small, so there every step of the staircase is still found exactly.
    """
    counts = np.full(sizes.size, np.nan)
    todo = np.linspace(0, sizes.size - 1, min(sizes.size, _EXACT_SIZES)).round().astype(np.intp)
    while todo.size:
        counts[todo] = _quantiles(belief, sizes[todo], chance)
        known = np.flatnonzero(~np.isnan(counts))
        unsure = (np.diff(known) > 1) & (np.diff(counts[known]) > 0)
        far_apart = np.diff(np.log(sizes[known])) > _WIDEST_GAP
        unsure &= far_apart | (counts[known[:-1]] <= _EXACT_COUNTS)
        todo = (known[:-1] + known[1:])[unsure] // 2
    known = np.flatnonzero(~np.isnan(counts))
    return np.round(np.interp(sizes, sizes[known], counts[known])) if known.size else counts


def _quantiles(belief: Belief, sizes: Floats, chance: float) -> Floats:
    """The least counts whose predictive cdf passes `chance`, from a Cornish-Fisher guess."""
    bounded = int(isinstance(belief, Beta))
    rate, share, score = belief.mean, sizes / belief.worth, special.ndtri(chance)
    sd = np.sqrt(sizes * rate * (1 - bounded * rate) * (1 + share))
    guess = (
        sizes * rate + score * sd + (score**2 - 1) * (1 - 2 * bounded * rate) * (1 + 2 * share) / 6
    )
    last_short = last_true(
        lambda defects, rows: at_most(belief, defects, sizes[rows]) <= chance,
        guess,
        most_defects(belief, sizes),
    )
    return last_short + 1
