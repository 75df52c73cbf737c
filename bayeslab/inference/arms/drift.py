"""Days that are each like the one before hold less evidence than so many separate ones."""

import numpy as np
from scipy import special

from bayeslab.inference.arms.verdict import WIN_CHANCE
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.variation import ALARM

_LIKENESSES = np.linspace(0, 0.99, 100)
_FACTORS = np.geomspace(1, 1e4, 400)


def drift(misses: list[Floats]) -> float:
    """How many times the variance of a mean grows, for series that are each less their mean.

    They are taken to share one first-order autocorrelation. A short series leaves that in much
    doubt, so it is integrated out, and the variance is matched where a winner would be named.
    """
    days, squares = sum(map(len, misses)), sum(float(each @ each) for each in misses)
    if days < 4 * len(misses) or not squares:
        return 1.0
    seen = sum(float(each[1:] @ each[:-1]) for each in misses) / squares
    # Taking a short series' own mean out lowers its autocorrelation by about this (Kendall).
    if seen + (1 + 4 * seen) * len(misses) / days < -special.ndtri(ALARM) / days**0.5:
        return 1.0
    fits = floats([_fit(each) for each in misses])
    residuals, precisions, freedom = fits[:, 0].sum(axis=0), fits[:, 1], days - len(misses)
    # The restricted likelihood, from which the means and the size of a day's step are gone.
    logs = np.log((1 - _LIKENESSES**2) / precisions).sum(axis=0) - freedom * np.log(residuals)
    variances = residuals * (1 / precisions).sum(axis=0)
    reach = special.stdtrit(freedom, WIN_CHANCE) * np.sqrt(
        np.outer(_FACTORS, variances[0] / variances)
    )
    chances = special.stdtr(freedom, reach) @ special.softmax(logs / 2)
    return float(np.interp(WIN_CHANCE, chances, _FACTORS))


def _fit(series: Floats) -> tuple[Floats, Floats]:
    """For each autocorrelation, the squares that its best mean leaves, and that mean's weight."""
    r, first, before, after = _LIKENESSES, series[0], series[:-1], series[1:]
    squares = (1 - r**2) * first**2 + after @ after - 2 * r * (after @ before)
    squares += r**2 * (before @ before)
    summed = (1 - r**2) * first + (1 - r) * (after.sum() - r * before.sum())
    precision = (1 - r**2) + len(after) * (1 - r) ** 2
    return floats(squares - summed**2 / precision), floats(precision)
