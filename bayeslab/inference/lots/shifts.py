"""Lasting shifts in the rate of a process.

Windows of every scale are each split where the likelihood gains most, and the narrowest that
pass a threshold give the shifts (seeded intervals, narrowest over threshold). Splitting only the
whole history would miss a short bad spell in a long one.
"""

import bisect
from itertools import pairwise

import numpy as np
from scipy import special

from bayeslab.inference.lots.counts import Lots
from bayeslab.inference.numerics.arrays import Floats, Indices, Mask

FALSE_SHIFT = 0.01
"""About the chance of finding a shift in a history that has none."""

_SHORTEST = 2
_SHORTEST_SPELL = 5
"""Fewer odd lots than this, with others on both sides, are freaks and no phase."""
_TRUST_IN_A_RISE = 20
"""Further degrees of freedom for a rise. To miss one passes bad lots; to imagine one does not."""
_FREAK_GAIN = 12.0
# A long history is searched coarsely, and for short spells only in its newest part.
_MOST_WINDOWS, _MOST_PLACES = 3000, 64


def shifts(lots: Lots, freaks: Mask) -> list[int]:
    """The first lot after each lasting shift. Freaks and steady scatter make none."""
    usual = np.flatnonzero(~freaks)
    cuts = _cuts(lots[usual])
    spells = [np.arange(a, b) for a, b in pairwise(cuts) if b - a < _SHORTEST_SPELL]
    if spells:
        usual = np.delete(usual, np.concatenate(spells))
        cuts = _cuts(lots[usual])
    return [int(usual[cut]) for cut in cuts]


def stand_out(lots: Lots) -> Mask:
    """The lots that stand far above, or far below, the lots on both sides of them."""
    count, own = len(lots), lots.discounted(lots.short_term_dispersion())
    if count < 3:
        return np.zeros(count, dtype=bool)
    reach = _SHORTEST_SPELL
    sums = np.pad(own, ((0, 0), (reach + 1, reach))).cumsum(axis=1)
    runs = sums[:, reach:] - sums[:, :-reach]
    before, after = runs[:, :count].copy(), runs[:, reach + 1 :].copy()
    # An end has one side only. Its nearest neighbour stands in for the other.
    before[:, 0], after[:, -1] = own[:, 1], own[:, -2]
    odd = np.flatnonzero(lots.gain(own, before) > _FREAK_GAIN)
    own, before, after = own[:, odd], before[:, odd], after[:, odd]
    leads = [own[0] * side[1] - side[0] * own[1] for side in (before, after)]
    found = np.zeros(count, dtype=bool)
    found[odd] = (lots.gain(own, after) > _FREAK_GAIN) & (leads[0] * leads[1] > 0)
    return found


class _Splits:
    """Running sums of lots discounted for their dispersion, to score any split at once."""

    def __init__(self, lots: Lots, dispersion: float) -> None:
        self._lots = lots
        self._sums = np.pad(lots.discounted(dispersion), ((0, 0), (1, 0))).cumsum(axis=1)
        # Bonferroni over the places, on a t because the dispersion comes from the same few lots.
        tail = FALSE_SHIFT / (2 * (len(lots) - 2 * _SHORTEST + 1))
        freedom = len(lots) - 1 + np.array([0, _TRUST_IN_A_RISE])
        self._needed = special.stdtrit(freedom, tail) ** 2

    def best(self, starts: Indices, length: int, step: int = 1) -> tuple[Indices, Floats]:
        """For windows of one length, where best to split each, and its score: over 1 holds."""
        first, offsets = starts[:, None], np.arange(_SHORTEST, length - _SHORTEST + 1, step)
        middle = self._sums[:, first + offsets]
        before, after = middle - self._sums[:, first], self._sums[:, first + length] - middle
        rises = after[0] * before[1] > before[0] * after[1]
        scores = self._lots.gain(before, after) / self._needed[rises.astype(np.intp)]
        return starts + offsets[scores.argmax(axis=1)], scores.max(axis=1)


def _cuts(lots: Lots) -> list[int]:
    count = len(lots)
    if count < 2 * _SHORTEST:
        return []
    # Among few lots, even a modest shift would pass for dispersion and so hide itself.
    likeliest, _ = _Splits(lots, 0).best(np.array([0]), count, count // _MOST_PLACES + 1)
    splits = _Splits(lots, lots.short_term_dispersion(int(likeliest[0])))
    cuts, least = [0, count], min(2 * _SHORTEST_SPELL, count)
    scales = int(np.log2(count / least)) + 2
    for length in np.unique(np.geomspace(least, count, scales).round()).astype(int):
        windows = int(np.ceil(3 * (count - length) / length)) + 1
        starts = np.linspace(0, count - length, windows)[-_MOST_WINDOWS:].astype(np.intp)
        places, scores = splits.best(starts, length, length // _MOST_PLACES + 1)
        for window in np.argsort(-scores)[: (scores > 1).sum()]:
            after = bisect.bisect_right(cuts, starts[window])
            if cuts[after] >= starts[window] + length:
                cuts.insert(after, int(places[window]))
    # A window may have caught only the edge of a shift, so each cut is placed again, and must
    # still hold, between its neighbours.
    settled = [0]
    for stop in cuts[2:]:
        places, scores = splits.best(np.array(settled[-1:]), stop - settled[-1])
        if scores[0] > 1:
            settled.append(int(places[0]))
    return settled[1:]
