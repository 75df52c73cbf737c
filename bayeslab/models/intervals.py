"""The plausible range: its level, and whether it has equal tails or is the shortest."""

from bayeslab.core import spacing
from bayeslab.core.controls import Choice, share
from bayeslab.core.formats import chance, exact_percent
from bayeslab.core.settings import Member, Settings
from bayeslab.core.spans import Span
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


def plausible(belief: Distribution, settings: Settings) -> Span:
    """The chosen credible interval; equal tails where no values are denser than the rest."""
    densest = belief.densest(settings[LEVEL]) if settings[INTERVAL] == "highest" else None
    return Span(densest or [belief.interval(settings[LEVEL])])


def held(belief: Distribution, span: Span, settings: Settings) -> str:
    """The chance inside. It passes the level where single values have a chance of their own."""
    if not len(belief.atoms[0]):
        return level(settings)
    if len(span.pieces) == 1 and tuple(span) == belief.support:
        return "100%"
    return chance(
        sum(1 - belief.prob_below(low) - belief.prob_above(high) for low, high in span.pieces)
    )


def level(settings: Settings) -> str:
    return exact_percent(settings[LEVEL])
