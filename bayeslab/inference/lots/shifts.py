"""Lasting shifts in the rate of a process.

Windows of every scale are each split where the likelihood gains most, and the narrowest that
pass a threshold give the shifts (seeded intervals, narrowest over threshold). Splitting only the
whole history would miss a short bad spell in a long one.
"""

import bisect
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.inference.kinds import Kind
from bayeslab.inference.lots.counts import Lots
from bayeslab.inference.numerics.arrays import Floats, Indices, floats

SHORTEST_PHASE = 5
FALSE_SHIFT = 0.01
"""About the chance of finding a shift in a history that has none."""

_FREAK_GAIN = 12.0


@dataclass(frozen=True)
class Phase:
    """The lots from `start` up to, but not including, `stop`, with their pooled rate."""

    start: int
    stop: int
    rate: float


def phases(defects: ArrayLike, sizes: ArrayLike, *, kind: Kind) -> list[Phase]:
    """The history cut at each lasting shift. Odd single lots and steady scatter make no cut."""
    lots = Lots.checked(defects, sizes, kind)
    cuts = [0, lots.sizes.size]
    if lots.sizes.size >= 2 * SHORTEST_PHASE:
        usual = _usual(lots)
        kept = Lots(lots.defects[usual], lots.sizes[usual], kind)
        cuts[1:1] = usual[_shifts(kept)].tolist()
    return [
        Phase(start, stop, float(lots.defects[start:stop].sum() / lots.sizes[start:stop].sum()))
        for start, stop in pairwise(cuts)
    ]


class _Runs:
    """Running sums of lots discounted for their spread, to score any split at once."""

    def __init__(self, lots: Lots) -> None:
        even = lots.discounted(lots.short_term_spread())
        self._sums = np.zeros((2, lots.sizes.size + 1))
        np.cumsum([even.defects, even.sizes], axis=1, out=self._sums[:, 1:])
        self._bounded = lots.bounded

    def between(self, start: Indices, stop: Indices) -> Floats:
        """Defects and items, on the first axis."""
        return self._sums[:, stop] - self._sums[:, start]

    def gain(self, before: Floats, after: Floats) -> Floats:
        """The deviance saved by giving two runs a rate each."""
        return 2 * (self._fit(before) + self._fit(after) - self._fit(before + after))

    def best_splits(self, starts: Indices, length: int) -> tuple[Indices, Floats]:
        """For windows of one length, the best place to split each, and what it gains."""
        first = starts[:, None]
        places = first + np.arange(SHORTEST_PHASE, length - SHORTEST_PHASE + 1)
        fits = self._fit(self.between(first, places)) + self._fit(
            self.between(places, first + length)
        )
        whole = self._fit(self.between(starts, starts + length))
        return starts + SHORTEST_PHASE + fits.argmax(axis=1), 2 * (fits.max(axis=1) - whole)

    def _fit(self, run: Floats) -> Floats:
        defects, items = run[0], np.maximum(run[1], 1e-300)
        fit = special.xlogy(defects, defects / items)
        if self._bounded:
            clean = np.maximum(items - defects, 0)
            fit += special.xlogy(clean, clean / items)
        return floats(fit)


def _usual(lots: Lots) -> Indices:
    """The lots that do not stand far above, or far below, the lots on both sides of them."""
    runs, count = _Runs(lots), lots.sizes.size
    lot = np.arange(count)
    own = runs.between(lot, lot + 1)
    above, below = np.ones((2, count), dtype=bool)
    for side in (
        runs.between(np.maximum(lot - SHORTEST_PHASE, 0), lot),
        runs.between(lot + 1, np.minimum(lot + 1 + SHORTEST_PHASE, count)),
    ):
        lead = (own[0] * side[1] - side[0] * own[1]) * (runs.gain(own, side) > _FREAK_GAIN)
        above &= (lead > 0) | (side[1] == 0)
        below &= (lead < 0) | (side[1] == 0)
    return np.flatnonzero(~(above | below))


def _shifts(lots: Lots) -> list[int]:
    count = lots.sizes.size
    if count < 2 * SHORTEST_PHASE:
        return []
    runs = _Runs(lots)
    # Bonferroni over the places, on a t because the spread comes from the same few lots.
    threshold = special.stdtrit(count - 1, FALSE_SHIFT / (2 * count)) ** 2
    cuts = [0, count]
    scales = int(np.log2(count / (2 * SHORTEST_PHASE))) + 2
    for length in np.unique(np.geomspace(2 * SHORTEST_PHASE, count, scales).round()).astype(int):
        windows = int(np.ceil(3 * (count - length) / length)) + 1
        starts = np.linspace(0, count - length, windows).astype(np.intp)
        places, gains = runs.best_splits(starts, length)
        for window in np.argsort(-gains)[: (gains > threshold).sum()]:
            after = bisect.bisect_right(cuts, starts[window])
            if cuts[after] >= starts[window] + length:
                cuts.insert(after, int(places[window]))
    # A window may have caught only the edge of a shift, so each cut is placed again, and must
    # still hold, between its neighbours.
    settled = [0]
    for stop in cuts[2:]:
        places, gains = runs.best_splits(np.array(settled[-1:]), stop - settled[-1])
        if gains[0] > threshold:
            settled.append(int(places[0]))
    return settled[1:]
