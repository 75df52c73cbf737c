"""Pooling data whose noise is not the textbook's.

Pooling takes whatever the noise does not explain for a real difference. So noise that is
understated crowns a lucky group, and noise that is overstated flattens real leaders.
"""

import numpy as np
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.numerics.arrays import Floats, Indices, floats
from bayeslab.inference.numerics.inversion import solve
from bayeslab.inference.numerics.validation import written
from bayeslab.inference.pooling.means import pool_means, pool_readings
from bayeslab.inference.pooling.pooled import Pooled
from bayeslab.inference.pooling.rates import PooledRates, pool_rates
from bayeslab.inference.variation import ALARM

# How many skewed readings it takes for a group's own sd to count as much as the others' pattern.
_SD_WORTH = 2000
# Amounts are pooled as rates of a ceiling this many times the highest, which is as good as none.
_HEADROOM = 1e4
_MUCH_MORE = 0.15


def noise_differs(counts: Floats, sds: Floats) -> bool:
    """Bartlett's test. It leaves out groups with an sd of 0, which rounding can give."""
    freedom, variances = _usable(counts, sds)
    if len(freedom) < 2:
        return False
    total = freedom.sum()
    statistic = -freedom @ np.log(variances / (freedom @ variances / total))
    correction = 1 + ((1 / freedom).sum() - 1 / total) / (3 * (len(freedom) - 1))
    return bool(special.chdtrc(len(freedom) - 1, statistic / correction) < ALARM / 2)


def _usable(counts: Floats, sds: Floats) -> tuple[Floats, Floats]:
    usable = (counts > 1) & (sds > 0)
    return counts[usable] - 1, sds[usable] ** 2


def pool_unequal(counts: Floats, means: Floats, sds: Floats) -> Pooled:
    """Each group has a noise of its own, and those are pooled too (Smyth, 2004)."""
    freedom, variances = _usable(counts, sds)
    if len(freedom) < 2:
        return pool_readings(counts, means, sds)
    logs = np.log(variances) - special.digamma(freedom / 2) + np.log(freedom / 2)
    doubts = special.polygamma(1, freedom / 2)
    excess = max(logs.var(ddof=1) - doubts.mean(), 0.02)
    half = np.exp(solve(lambda x: excess - special.polygamma(1, np.exp(x)), 0, 1, limit=10))
    usual = np.exp(np.average(logs, weights=1 / (doubts + excess)) + special.digamma(half)) / half
    own = np.maximum(counts - 1, 0)
    squares, worth = 2 * half * usual + own * sds**2, 2 * half + own
    # The posterior mean of each variance, where there is one.
    return pool_means(means, np.sqrt(squares / np.maximum(worth - 2, worth / 3) / counts))


def pool_amounts(counts: Floats, means: Floats, sds: Floats) -> Pooled:
    """Readings of 0 or more with a long tail, such as spend, whose noise grows with their mean.

    A total is worth so many events as would have its relative error (a quasi-likelihood), and those
    are pooled as rare rates are. A group's level comes from a first pass, not from its own luck.
    """
    if means.min() < 0 or not means.any():
        raise InputError(
            f"Skewed amounts cannot have a mean of {written(means.min())}. Choose another noise."
        )
    levels = np.maximum(pool_readings(counts, means, sds).means, means.max() / _HEADROOM)
    own = np.maximum(counts - 1, 0)
    squares = np.maximum(means**2 - sds**2 / counts, means**2 / (counts + 1))
    relative = own @ (sds / levels) ** 2 / max(own @ (squares / levels**2), 1e-30)
    variances = (own * sds**2 + _SD_WORTH * relative * levels**2) / (own + _SD_WORTH)
    variances = variances.clip(1e-3 * levels**2, 1e6 * levels**2)
    worth, top = counts * levels / variances, _HEADROOM * means.max()
    return PooledRates(worth * means, worth * (top - means), top, scale_free=True)


def pool_if_rare(successes: Floats, trials: Floats, textbook: Pooled) -> Pooled | None:
    """The scale-free posterior, if it pools much more than the `textbook` one does.

    With a few groups of rare rates the textbook's prior all but forbids pooling, and crowns
    whichever group has had no event yet.
    """
    found = pool_rates(successes, trials, scale_free=True)
    return found if found.pooling > textbook.pooling + _MUCH_MORE else None


def is_skewed(values: Floats, groups: Indices) -> bool:
    """Whether single readings are amounts with a long tail above their group's mean."""
    misses = values - (np.bincount(groups, values) / np.bincount(groups))[groups]
    if values.min() < 0 or not misses.any() or misses.std() < 0.3 * values.mean():
        return False
    return bool(np.mean((misses / misses.std()) ** 3) > max(0.5, 2 * (6 / len(values)) ** 0.5))


def seems_skewed(counts: Floats, means: Floats, sds: Floats) -> bool:
    """The same from summaries: sds too large for a bell above 0, and that rise with the means."""
    if means.min() < 0 or not (np.ptp(sds) and np.ptp(means)):
        return False
    return bool(counts @ sds > 0.6 * (counts @ means) and np.corrcoef(means, sds)[0, 1] > 0.4)


def variations(
    totals: Floats,
    sizes: Floats,
    groups: Indices,
    variances: Floats,
    periods: Indices | None = None,
    slopes: Floats | None = None,
) -> Floats:
    """What each group's weight must be divided by, because its units differ by more than chance.

    A unit is a row, a day or a user. `variances` are those of one observation in each group. A
    period that lifts every group alike hides no difference between them, and does not count. It
    lifts each in proportion to its entry in `slopes`, if there are any.
    """
    size = np.maximum(np.bincount(groups, sizes, len(variances)), 1e-300)
    misses = totals / sizes - (np.bincount(groups, totals, len(size)) / size)[groups]
    used = (variances > 0)[groups]
    freedom = free = int(used.sum()) - np.count_nonzero(variances)
    if periods is not None and len(sizes) >= 0.8 * len(size) * (periods.max() + 1):
        slope = 1.0 if slopes is None else slopes[groups]
        weights = np.maximum(np.bincount(periods, sizes * slope), 1e-300)
        misses -= slope * (np.bincount(periods, sizes * misses) / weights)[periods]
        freedom -= int(periods.max())
    pearson = (sizes * misses**2)[used] @ (1 / variances[groups][used])
    if freedom < 2 or special.chdtrc(freedom, pearson) > ALARM:
        return np.ones(len(size))
    together = np.bincount(groups, sizes**2, len(size)) / size
    room = (size - together) @ (variances > 0) - free
    # Few units tell their variance poorly, and this is its posterior mean.
    excess = free * (pearson / max(freedom - 2, freedom / 2) - 1)
    alike = min(excess / room, 1) if room > 0 else 0
    return floats(1 + alike * np.maximum(together - 1, 0))
