"""What the page says beside its answers: what it allowed for, and what to beware of."""

import math

from bayeslab.core.formats import capital, counted, listed, number
from bayeslab.core.rounding import rounded_pair
from bayeslab.core.settings import Settings
from bayeslab.inference.line.allowance import Pattern
from bayeslab.topics.regression.controls import ALLOW
from bayeslab.topics.regression.model import AT, DATA, words_of
from bayeslab.topics.regression.points import Points, are_listed

_SEEN: dict[Pattern, str] = {
    "bend": "the points bend",
    "drift": "neighbouring points stray from the line together",
    "clusters": "points with the same x stray from the line together",
    "fan": "the noise is larger in some places than in others",
    "outliers": "at least one point lies far from the rest",
}
# A prediction is far out once it is this share of the points' width beyond them.
_FAR = 0.2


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
    if max(low - s[AT], s[AT] - high) <= _FAR * (high - low):
        return ""
    ends = (words.x_value(end) for end in rounded_pair(low, high))
    return (
        f"At {words.at(s[AT])} you are far outside the data, which run from {' to '.join(ends)}."
        " Nothing in them shows that the line goes on so far."
    )


def source(found: Points, s: Settings) -> str:
    """Where the points come from, and whether they are all drawn."""
    if are_listed(s):
        return (
            f"These points are in the link. {s.upload.source} is kept as it was."
            if s.upload
            else ""
        )
    told = DATA.provenance(s)
    if not found.dots:
        return told or "Only the totals are known, so no points are drawn."
    if len(found.dots.x) < found.pairs.count:
        return f"{told} All count, and {len(found.dots.x):,} are drawn."
    return told
