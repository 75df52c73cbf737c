"""What would make a process capable.

Each remedy is a change to the page's settings, rounded as it is shown. It is offered only once the
page's own verdict has been tried on it.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import NamedTuple

from bayeslab.core.controls import Number
from bayeslab.core.formats import chance
from bayeslab.core.scene import strong
from bayeslab.core.settings import Changes, Settings
from bayeslab.inference.capability.process import Capability
from bayeslab.topics.quality_control.parts import findings
from bayeslab.topics.quality_control.parts.controls import (
    COUNT,
    LOWER,
    MEAN,
    SD,
    SURE,
    TARGET,
    UPPER,
)
from bayeslab.topics.quality_control.parts.findings import SHAPES, SHORT_TERM
from bayeslab.topics.quality_control.parts.model import has_spread, judged, words

# A smaller rise in the chance of passing is not worth resetting a machine for.
_WORTH_CENTRING = 0.05
_PERCENTS = range(1, 100)


class _Remedy(NamedTuple):
    words: str
    # What following it may lead to. The process must be capable in each case.
    outcomes: list[Changes]


def advice(found: Capability, s: Settings) -> str:
    """For a process that is not known to be capable."""
    if found.nearer == 0 == s[LOWER] and not found.process.has_a_zero:
        return "If no reading can be under 0, that is no limit: leave the lower one empty."
    centring, now = _centring(found, s), _chance(s, {})
    if simple := _first_that_does(_adjustments(s, centring), s):
        return simple
    if centring and (then := _chance(s, centring)) > max(now + _WORTH_CENTRING, 1 - s[SURE]):
        odds = chance(then, s[SURE], 1 - s[SURE])
        return f"Centring on {_shown(MEAN, centring, s)} would raise that chance to {odds}."
    # Until it is known to fail, more readings cost less than a better process.
    return _first_that_does(_overhauls(found, s, centring), s) if now <= 1 - s[SURE] else ""


def to_settle(found: Capability, s: Settings) -> str:
    further = found.readings_to_settle(s[TARGET], s[SURE], s[COUNT])
    if further is None:
        return "It lies so near the target that no likely number of readings would settle it."
    more = further * s[COUNT]
    more = math.ceil(_rounded(more, more, math.ceil))
    when = ", over a longer time," * findings.drifts(s)
    return f"About {more:,} more{when} would settle it if these figures hold."


def _chance(s: Settings, changes: Changes) -> float:
    after = s.changed(changes)
    return judged(after).cpk.prob_above(s[TARGET]) if has_spread(after) else 0


def _first_that_does(remedies: Iterator[_Remedy], s: Settings) -> str:
    for said, outcomes in remedies:
        if all(_chance(s, changes) >= s[SURE] for changes in outcomes):
            return said
    return ""


def _rounded(x: float, width: float, way: Callable[[float], int] = round) -> float:
    """To the place of the width's second digit."""
    places = 1 - math.floor(math.log10(width))
    return round(way(x * 10.0**places) / 10.0**places, places)


def _shown(figure: Number[float], changes: Changes, s: Settings) -> str:
    return words(s).unit.given(s.changed(changes)[figure])


def _centring(found: Capability, s: Settings) -> Changes:
    """Nothing where the mean cannot be centred, or as good as is."""
    if found.centred is None:
        return {}
    mean = _rounded(found.centred.process.sample_mean, s[SD])
    return {MEAN: mean} if abs(mean - s[MEAN]) > s[SD] / 20 else {}


def _steadied(s: Settings) -> list[Changes]:
    """With the short-term spread alone. Nothing if that is not known, or is no smaller."""
    if not (findings.drifts(s) and 0 < s[SHORT_TERM] < 1):
        return []
    sd = s[SHORT_TERM] * s[SD]
    steady = findings.without_drift(s, _rounded(sd, sd))
    # The readings' shape may be the drift's doing, and go with it, or it may stay.
    return [steady, {**steady, SHAPES: ""}]


def _adjustments(s: Settings, centring: Changes) -> Iterator[_Remedy]:
    """What leaves the process's own precision as it is, the easiest first."""
    move = f"move the mean to {_shown(MEAN, centring, s)}" if centring else ""
    if centring:
        yield _Remedy(f"{strong('Centring alone would do')}: {move}.", [centring])
    if steady := _steadied(s):
        left = f"leaves an sd of {_shown(SD, steady[0], s)}"
        yield _Remedy(f"{strong('Stopping the drift would do')}: that {left}.", steady)
        if centring:
            both = f"{strong('Two things would do')}: {move}, and stop the drift, which {left}."
            yield _Remedy(both, [{**each, **centring} for each in steady])


def _least_cut(s: Settings, changes: Callable[[float], Changes]) -> tuple[int, Changes]:
    """The smallest whole percentage that would do, or else 99. `changes` takes the share kept."""

    def does(percent: int) -> bool:
        return _chance(s, changes(1 - percent / 100)) >= s[SURE]

    cut = _PERCENTS[bisect_left(_PERCENTS[:-1], True, key=does)]
    return cut, changes(1 - cut / 100)


def _overhauls(found: Capability, s: Settings, centring: Changes) -> Iterator[_Remedy]:
    if found.centred:
        cut, changes = _least_cut(s, lambda kept: {**centring, SD: kept * s[SD]})
        move = f"move the mean to {_shown(MEAN, centring, s)} and " if centring else ""
        lead = strong("It takes less spread")
        yield _Remedy(f"{lead}: {move}cut the sd by {cut}%.", [changes])
        return
    side, way = (-1, math.floor) if found.nearer == s[UPPER] else (1, math.ceil)
    mean = found.nearer + side * found.clearance(s[TARGET], s[SURE])
    # A skewed process cannot be moved to below zero.
    if found.process.has_a_zero or (s[SHAPES] and mean < 0 < min(s[MEAN], s[UPPER])):
        cut, changes = _least_cut(s, lambda kept: {MEAN: kept * s[MEAN], SD: kept * s[SD]})
        yield _Remedy(f"It would do if every reading fell by {cut}%.", [changes])
    else:
        changes = {MEAN: _rounded(mean, s[SD], way)}
        place = f"{_shown(MEAN, changes, s)} or {'more' if side > 0 else 'less'}"
        yield _Remedy(f"At this spread, a mean of {place} would do.", [changes])
