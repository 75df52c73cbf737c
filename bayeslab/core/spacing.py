"""Where a slider stops.

The stops are laid out round an anchor, the value last typed or linked, so that a slider reaches
44,700 trials or 3 per million as finely as it reaches 10 flips. There are never much over 100,
which bounds the cost of a sweep.
"""

import math
from collections.abc import Callable

from bayeslab.core.rounding import round_up, tidy

Spacing = Callable[[float], list[float]]
MOST_STEPS = 100
_DECADE = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9)


def evenly(low: float, high: float, step: float) -> list[float]:
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return [tidy(i * step) for i in range(first, last + 1)]


def up_to(top: float) -> list[float]:
    """Whole numbers from 0 to `top`, in equal steps."""
    return [*evenly(0, top, round_up(max(top / MOST_STEPS, 1))), top]


def fixed(low: float, high: float, step: float) -> Spacing:
    stops = evenly(low, high, step)
    return lambda _: stops


def counts(top: float = 100) -> Spacing:
    """From 0 to `top`, or further where the anchor needs room."""
    return lambda anchor: up_to(max(top, round_up(1.5 * anchor + 1)))


def ratios(low: float, high: float) -> Spacing:
    """Roughly equal ratios from `low` to `high`, moved by whole decades to hold the anchor."""

    def stops(anchor: float) -> list[float]:
        inside = anchor <= 0 or low <= anchor <= high
        shift = 1.0 if inside else 10.0 ** round(math.log10(anchor / math.sqrt(low * high)))
        decades = range(math.floor(math.log10(low * shift)), round(math.log10(high * shift)) + 1)
        every = (tidy(m * 10.0**d) for d in decades for m in _DECADE)
        return [x for x in every if tidy(low * shift) <= x <= tidy(high * shift)]

    return stops


def sizes(anchor: float) -> list[float]:
    """Sample sizes: every number at first, then ever larger steps."""
    if anchor > 1000:
        return [0, *ratios(100, 100_000)(anchor)]
    return [*range(30), *range(30, 100, 5), *range(100, 300, 10), *range(300, 1001, 50), 1500, 2000]


def shares(top: float = 1.0) -> Spacing:
    """Rates in a hundred equal steps up to `top`, or up to a top that suits a far anchor."""

    def stops(anchor: float) -> list[float]:
        end = top if top / 50 <= anchor <= top or not anchor else min(1, round_up(3 * abs(anchor)))
        return evenly(0, end, round_up(end / MOST_STEPS))

    return stops


def around(centre: float, reach: float) -> list[float]:
    """Equal steps to either side of `centre`."""
    reach = max(reach, abs(centre) * 1e-9, 1e-12)
    return evenly(centre - reach, centre + reach, round_up(2 * reach / MOST_STEPS))
