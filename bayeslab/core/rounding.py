"""Numbers made round enough for a link, a slider or an axis."""

import math


def tidy(x: float) -> float:
    """Without the float noise that would show in a label or a link."""
    return float(f"{x:.14g}")


def round_up(x: float) -> float:
    """The next of 1, 2, 5, 10, 20, ... at or above x."""
    power = 10.0 ** math.floor(math.log10(x))
    return next(tidy(m * power) for m in (1, 2, 5, 10) if m * power >= x * (1 - 1e-9))


def rounded_pair(low: float, high: float) -> tuple[float, float]:
    """Two values, with no more digits than their distance calls for."""
    places = 1 - math.floor(math.log10(max(high - low, abs(high) * 1e-12, 1e-300)))
    return round(float(low), places), round(float(high), places)
