"""What the page says beside its answers: what it allowed for, and what to beware of."""

import math

from bayeslab.core.formats import capital, counted, listed, number
from bayeslab.core.rounding import rounded_pair
from bayeslab.core.scene import strong
from bayeslab.core.settings import Settings
from bayeslab.inference.line.allowance import Pattern
from bayeslab.topics.regression.controls import ALLOW, LEFT_OUT
from bayeslab.topics.regression.model import DATA
from bayeslab.topics.regression.place import AT, is_far
from bayeslab.topics.regression.points import Points, are_listed
from bayeslab.topics.regression.words import words_of

_SEEN: dict[Pattern, str] = {
    "bend": "the points bend",
    "drift": "neighbouring points stray from the line together",
    "clusters": "points with the same x stray from the line together",
    "fan": "the noise is larger in some places than in others",
    "outliers": "at least one point lies far from the rest",
}


def patterns_seen(found: Points) -> str:
    return capital(listed([_SEEN[pattern] for pattern in found.pairs.allowance.patterns]))


def allowed_for(found: Points, s: Settings) -> str:
    allowed = found.pairs.allowance
    if not allowed.patterns:
        return ""
    if not s[ALLOW]:
        return f"{patterns_seen(found)}. This is the textbook's answer, which ignores that."
    times = math.sqrt(allowed.slope_variance)
    effects = [
        f"the data's range for the slope is {number(times, digits=2)} times as wide"
        * (times > 1.05),
        "the slope is only an average" * ("bend" in allowed.patterns),
        "predictions follow that" * (not {"bend", "fan"}.isdisjoint(allowed.patterns)),
    ]
    effect = listed(list(filter(None, effects)))
    return f"{patterns_seen(found)}, " + (f"so {effect}." if effect else "which is allowed for.")


def without_outliers(found: Points, s: Settings) -> str:
    if not (found.dots and found.has_outliers):
        return ""
    dots, words = found.dots, words_of(s)
    kind = "row" if (rows := DATA.rows(s)) and rows.source else "point"
    which = f"{kind}{'s' * (dots.far_count > 1)} {listed([str(r) for r in sorted(dots.far_rows)])}"
    which = which if dots.far_count <= 5 else f"those {counted(dots.far_count, kind + 's')}"
    return f"Without {which}, the slope would be {words.slopes.show(dots.slope_of_rest)}."


def far_outside(found: Points, s: Settings) -> str:
    (low, high), words = found.span, words_of(s)
    if not is_far(found, s):
        return ""
    ends = map(
        words.x_value, (round(low), round(high)) if words.timeline else rounded_pair(low, high)
    )
    return (
        f"At {words.at(s[AT])} you are far outside the data, which run from {' to '.join(ends)}."
        " Nothing in them shows that the line goes on so far."
    )


def left_out(s: Settings) -> str:
    if not (count := s[LEFT_OUT]):
        return ""
    gone = f"{counted(count, 'far points')} {'was' if count == 1 else 'were'} left out"
    return f"{strong(gone)} on request, before the line was fitted."


def source(found: Points, s: Settings) -> str:
    return f"{_origin(found, s)} {left_out(s)}".strip()


def _origin(found: Points, s: Settings) -> str:
    """Where the points come from, and whether they are all drawn."""
    if are_listed(s):
        kept = s.upload and s.upload.source
        return f"These points are in the link, and {kept} is kept as it was." if kept else ""
    told = DATA.provenance(s)
    if not found.dots:
        return told or "Only the totals are known, so no points are drawn."
    if len(found.dots.x) < found.pairs.count:
        return f"{told} All count, and {len(found.dots.x):,} are drawn."
    return told
