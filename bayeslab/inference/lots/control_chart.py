"""A history of lots, taken apart into phases, freaks, and the process as it runs now."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bayeslab.inference.lots.counts import Lots
from bayeslab.inference.lots.process import Process
from bayeslab.inference.lots.shifts import shifts, stand_out
from bayeslab.inference.numerics.arrays import Indices, Mask

# The chance outside the limits, shared among all the lots so that a long history has no more.
_FALSE_FREAK = 0.02
_SUSPECT_GAIN = 6.0
_REFITS = 6
_FEW_LOTS, _MANY_LOTS = 10, 1000
_MOST_PHASES = 20


@dataclass(frozen=True, eq=False)
class Phase:
    """The lots from `start` up to, but not including, `stop`."""

    start: int
    stop: int
    # What sets its limits: its lots but for the freaks, whose places in the history these are.
    usual: Process
    freaks: Indices


@dataclass(frozen=True, eq=False)
class ControlChart:
    lots: Lots
    phases: Sequence[Phase]
    # The places of the lots that stand for the process as it runs now, and that process.
    judged: Indices
    now: Process

    @property
    def tail(self) -> float:
        return _tail(self.lots)

    @property
    def freaks(self) -> Indices:
        return np.concatenate([phase.freaks for phase in self.phases])

    @property
    def newest_is_worse(self) -> bool:
        return _ends_badly(self.lots, self.phases[-1])

    def with_baseline(self, start: int, stop: int) -> list[Phase]:
        """The phases, where one that holds two or more of these lots takes its limits from them."""
        phases = []
        for phase in self.phases:
            first, last = max(start, phase.start), min(stop, phase.stop)
            if 2 <= last - first < phase.stop - phase.start:
                usual = Process(self.lots[np.setdiff1d(np.arange(first, last), phase.freaks)])
                if len(usual.lots):
                    outside = usual.outside(self.lots[phase.start : phase.stop], self.tail)
                    freaks = phase.start + np.flatnonzero(outside)
                    phases.append(Phase(phase.start, phase.stop, usual, freaks))
                    continue
            phases.append(phase)
        return phases


def control_chart(lots: Lots, recorded: Sequence[int] = (), *, aside: bool = True) -> ControlChart:
    """`recorded` are known starts of phases. With `aside` off, freaks are named but stay in."""
    count, odd = len(lots), stand_out(lots)
    known = recorded[-1] if recorded else 0
    cuts = [*recorded, *(known + cut for cut in shifts(lots[known:], odd[known:]))]
    phases: list[Phase] = []
    for start, stop in pairwise([0, *cuts[1 - _MOST_PHASES :], count]):
        phases.append(_phase(lots, start, stop, odd, phases))
    last = phases[-1]
    if (run := _odd_run_at_end(lots, last)) >= 2 and count - run > last.start:
        phases.pop()
        for start, stop in pairwise([last.start, count - run, count]):
            phases.append(_phase(lots, start, stop, odd, phases))
        last = phases[-1]

    stop = count - (aside and _ends_badly(lots, last))
    judged, freaks = np.arange(last.start, stop), last.freaks[last.freaks < stop]
    in_all = sum(len(phase.freaks) for phase in phases) - (count - stop)
    # Freaks that keep coming are part of the process.
    rare = in_all <= (count + 4) // 12 and len(freaks) <= max(len(judged) // 5, 1)
    if (aside and rare) or not len(freaks):
        return ControlChart(lots, phases, np.delete(judged, freaks - last.start), last.usual)
    return ControlChart(lots, phases, judged, Process(lots[judged], last.usual.least_dispersion))


def _tail(lots: Lots) -> float:
    return _FALSE_FREAK / (2 * len(lots))


def _phase(lots: Lots, start: int, stop: int, odd: Mask, earlier: Sequence[Phase]) -> Phase:
    """Suspects are left out of the limits that judge them, so that none can hide itself."""
    own, least = lots[start:stop], 0.0
    if earlier and len(own) < _FEW_LOTS:
        least = earlier[-1].usual.shown_dispersion
    out = _suspects(own, odd[start:stop])
    for refit in range(_REFITS):
        usual = Process(own[~out], least)
        outside = usual.outside(own, _tail(lots))
        if outside.sum() > len(own) / 2:
            return Phase(start, stop, Process(own, least), np.arange(0))
        if (outside == out).all() or refit == _REFITS - 1:
            break
        out = outside
    return Phase(start, stop, usual, start + np.flatnonzero(out))


def _suspects(lots: Lots, odd: Mask) -> Mask:
    """A minority that lie far from the rest, and the highest of lots so few that it can hide."""
    own = lots.discounted(lots.short_term_dispersion())
    centre = own[:, ~odd].sum(axis=1, keepdims=True)
    gains = lots.gain(own, centre)
    far = gains > max(_SUSPECT_GAIN, 2 * np.log(len(lots)))
    far &= far.sum() < len(lots) / 2
    if 1 < len(lots) < _MANY_LOTS:
        far[np.argmax(gains * (own[0] * centre[1] > centre[0] * own[1]))] = True
    return far


def _odd_run_at_end(lots: Lots, phase: Phase) -> int:
    """How many of the newest lots in a row are outside the limits on one side."""
    freaks = phase.freaks[::-1]
    high = lots.defects[freaks] > phase.usual.lots.rate * lots.sizes[freaks]
    in_a_row = (freaks == len(lots) - 1 - np.arange(len(freaks))) & (high == high[:1])
    return int(np.cumprod(in_a_row).sum())


def _ends_badly(lots: Lots, phase: Phase) -> bool:
    return _odd_run_at_end(lots, phase) > 0 and lots[-1:].rate > phase.usual.lots.rate
