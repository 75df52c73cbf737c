"""The plausible range: its level, and whether it has equal tails or is the shortest."""

from bayeslab.core import spacing
from bayeslab.core.controls import Choice, share
from bayeslab.core.formats import exact_percent
from bayeslab.core.settings import Member, Settings
from bayeslab.inference.distributions.distribution import Distribution

LEVEL = share(
    "level", "Interval level", 0.95, spacing.fixed(0.5, 0.99, 0.01), low=0.01, high=0.999999
)
INTERVAL = Choice(
    "interval",
    "Kind of interval",
    "equal",
    {"equal": "Equal tails", "highest": "Highest density (the shortest)"},
)
INTERVAL_SETTINGS: list[Member] = [LEVEL, INTERVAL]


def plausible(belief: Distribution, settings: Settings) -> tuple[float, float]:
    """The chosen credible interval; equal tails where the density has no single peak."""
    shortest = belief.hdi(settings[LEVEL]) if settings[INTERVAL] == "highest" else None
    return shortest or belief.interval(settings[LEVEL])


def level(settings: Settings) -> str:
    return exact_percent(settings[LEVEL])
