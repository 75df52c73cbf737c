"""The summary of the readings, their specification limits, and what is asked of the process."""

import math

from bayeslab.core import spacing
from bayeslab.core.controls import Bound, Choice, Number, amount, count, share
from bayeslab.core.groups import is_
from bayeslab.core.rounding import round_up
from bayeslab.core.settings import Settings
from bayeslab.models.priors import HUGE
from bayeslab.topics.quality_control.controls import MEASURE
from bayeslab.topics.quality_control.parts import made_up

measured = is_(MEASURE, "readings")


def _places(s: Settings) -> list[float]:
    """Round the readings, and past each limit that is not very far from them."""
    mean, sd = s[MEAN], s[SD] or abs(s[MEAN]) / 100 or 1
    gaps = [abs(s[limit] - mean) for limit in LIMITS]
    return spacing.around(mean, max([8 * sd, *(1.3 * gap for gap in gaps if gap < 100 * sd)]))


def _spreads(anchor: float) -> list[float]:
    step = round_up((anchor or 1) / 40)
    return spacing.evenly(step, 2.5 * (anchor or 1), step)


def _limit(key: str, label: str, absent: float) -> Bound:
    help = "The specification's. Leave it empty if there is none on this side."
    return Bound(key, label, absent, -HUGE, HUGE, placed=_places, absent=absent, help=help)


PART = Choice("part", "The example's part", "none", {k: k for k in ("none", *made_up.ROWS)})
COUNT = count("count", "Readings", 125, spacing.sizes, low=2)
MEAN: Number[float] = amount("sample_mean", "Their mean", 25.004288, low=-HUGE, placed=_places)
SD = amount("sample_sd", "Their spread (sd)", 0.0095409271207038, _spreads, low=0)
FIGURES = (COUNT, MEAN, SD)
LOWER = _limit("lower", "Lower limit", -math.inf)
UPPER = _limit("upper", "Upper limit", math.inf)
LIMITS = (LOWER, UPPER)
TARGET = amount("target", "Target for Cpk", 1.33, spacing.fixed(0.5, 2.5, 0.02), low=0.01, high=100)
SURE = share(
    "sure",
    "How sure a verdict must be",
    0.95,
    spacing.fixed(0.6, 0.99, 0.01),
    low=0.51,
    high=0.9999,
)
