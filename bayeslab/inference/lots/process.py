"""A steady process, as its lots show it: a belief about the next lot, and control limits."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.lots.counts import Lots
from bayeslab.inference.lots.predictive import Rate
from bayeslab.inference.numerics.arrays import Floats, Mask, floats
from bayeslab.inference.numerics.search import last_true
from bayeslab.inference.observations import VAGUE, Events, Trials
from bayeslab.inference.variation import variation

_EXACT_SIZES = 50
_EXACT_COUNTS = 50
_WIDEST_GAP = 0.04
_SMALLEST_TAIL = 1e-8


@dataclass(frozen=True, eq=False)
class Process:
    lots: Lots
    # What is known of the dispersion from elsewhere, for lots too few to show their own.
    least_dispersion: float = 0.0

    @cached_property
    def variation(self) -> float:
        """What the weight of the lots' totals must be divided by."""
        found = variation(self.lots.defects, self.lots.sizes, self.lots.kind)
        return max(found, 1 + self.least_dispersion * self._leverage)

    @property
    def shown_dispersion(self) -> float:
        return self.lots.dispersion_for(self.variation - 1, self._leverage)

    @property
    def dispersion(self) -> float:
        """At least half a standard error of `variation`, which lots that agree cannot rule out."""
        unseen = math.sqrt(0.5 / max(len(self.lots) - 1, 1))
        return self.lots.dispersion_for(max(self.variation - 1, unseen), self._leverage)

    @cached_property
    def next_lot(self) -> Distribution:
        """Its variance is that between lots plus the doubt about their average.

        Jeffreys' half a defect keeps a clean history from ruling defects out.
        """
        defects, size = int(self.lots.defects.sum()), float(self.lots.sizes.sum())
        if self.lots.bounded:
            average = Trials(defects, int(size), variation=self.variation).posterior(Beta(0.5, 0.5))
        else:
            average = Events(defects, size, variation=self.variation).posterior(VAGUE)
        return Rate(average).of_one_lot(self.dispersion)

    def limits(self, sizes: Floats, tail: float) -> tuple[Floats, Floats]:
        """The fewest and most defects to expect in lots of these sizes, with `tail` beyond each."""
        if self.variation > 1:
            # The variation is widened for a 95% range. Further out, a t needs more.
            far, near = special.stdtrit(max(len(self.lots) - 1, 2), [tail, 0.025])
            tail = float(special.ndtr(far / near * special.ndtri(0.025)))
        rate, distinct, tail = Rate(self.next_lot), np.unique(sizes), max(tail, _SMALLEST_TAIL)
        where = np.searchsorted(distinct, sizes)
        return _counts_at(rate, distinct, tail)[where], _counts_at(rate, distinct, 1 - tail)[where]

    def outside(self, lots: Lots, tail: float) -> Mask:
        """A lot on a limit is inside."""
        fewest, most = self.limits(lots.sizes, tail)
        return (lots.defects < fewest) | (lots.defects > most)

    @cached_property
    def _leverage(self) -> float:
        """How much each unit of dispersion adds to `variation`."""
        sizes = self.lots.sizes
        return float(sizes @ sizes / sizes.sum()) - self.lots.bounded


def _counts_at(rate: Rate, sizes: Floats, chance: float) -> Floats:
    """The predictive quantile for each of some rising sizes.

    With very many sizes it is solved at a few and interpolated. One defect matters when counts
    are small, so there every step of the staircase is still found exactly.
    """
    counts = np.full(sizes.size, np.nan)
    todo = np.linspace(0, sizes.size - 1, min(sizes.size, _EXACT_SIZES)).round().astype(np.intp)
    while todo.size:
        counts[todo] = _quantiles(rate, sizes[todo], chance)
        known = np.flatnonzero(~np.isnan(counts))
        unsure = (np.diff(known) > 1) & (np.diff(counts[known]) > 0)
        far_apart = np.diff(np.log(sizes[known])) > _WIDEST_GAP
        unsure &= far_apart | (counts[known[:-1]] <= _EXACT_COUNTS)
        todo = (known[:-1] + known[1:])[unsure] // 2
    return floats(np.round(np.interp(sizes, sizes[known], counts[known])))


def _quantiles(rate: Rate, sizes: Floats, chance: float) -> Floats:
    """The least counts whose predictive cdf passes `chance`, from a Cornish-Fisher guess."""
    mean, share, score = rate.belief.mean, sizes / rate.worth, special.ndtri(chance)
    sd = np.sqrt(sizes * mean * (1 - rate.bounded * mean) * (1 + share))
    skew = (score**2 - 1) * (1 - 2 * rate.bounded * mean) * (1 + 2 * share) / 6
    last_short = last_true(
        lambda defects, rows: rate.at_most(defects, sizes[rows]) <= chance,
        sizes * mean + score * sd + skew,
        rate.most_defects(sizes),
    )
    return last_short + 1
