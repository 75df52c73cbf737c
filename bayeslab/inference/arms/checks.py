"""Signs that an A/B test is not the clean experiment that its model assumes."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.arms.verdict import Metric
from bayeslab.inference.checks import dispersion
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.validation import amounts, failures_of, finite

SPLIT_ALARM = 0.01
"""The p-value under which the traffic is off its planned split."""
SWING_ALARM = 0.01
"""The p-value under which an arm's days swing more than chance allows."""
REVERSAL_SDS = 2.0
"""The standard errors by which adjusting for segment must move the result, besides turning it."""


@dataclass(frozen=True)
class Reversal:
    """Second arm minus first, pooled and within segments; `against` of `segments` go the other way.

    Only segments that hold both arms are counted.
    """

    pooled: float
    adjusted: float
    against: int
    segments: int


def split_p_value(sizes: ArrayLike, shares: ArrayLike) -> float:
    """Pearson's test of the arms' sizes against planned shares, which need not sum to 1."""
    seen, planned = amounts("arm's size", sizes), amounts("planned share", shares)
    if seen.shape != planned.shape or seen.size < 2 or not planned.all():
        raise InputError(f"Give a planned share above 0 for each of the {seen.size} arms.")
    if not seen.any():
        return 1.0
    expected = seen.sum() * planned / planned.sum()
    return float(special.chdtrc(seen.size - 1, ((seen - expected) ** 2 / expected).sum()))


def day_spread(
    totals: Floats, sizes: Floats, metric: Metric, squares: Floats | None = None
) -> float:
    """How many times the swings between days inflate the variance of one arm's estimate.

    It is 1 unless the swings are significant. Then it is the cluster-robust variance (CR2, of Bell
    and McCaffrey) over the plain one, widened so that a normal 95% interval is as wide as the t
    interval for so few days.
    """
    totals, sizes = _checked(totals, sizes, metric)
    variance = _unit_variance(totals, sizes, metric, squares)
    totals, sizes = totals[sizes > 0], sizes[sizes > 0]
    days, size = sizes.size, sizes.sum()
    if days < 2 or variance <= 0:
        return 1.0
    misses = (totals - sizes * (totals.sum() / size)) ** 2
    if metric == "mean":
        # One-way analysis of variance, by the share of the squares that lies within days.
        within = max(1 - (misses / sizes).sum() / (variance * size), 0)
        p_value = special.betainc((size - days) / 2, (days - 1) / 2, within) if size > days else 1
    else:
        swing = dispersion(totals, sizes, kind="binomial" if metric == "rate" else "poisson")
        p_value = swing.p_value
    if p_value >= SWING_ALARM:
        return 1.0
    inflation = (misses / (size - sizes)).sum() / variance
    few_days = (special.stdtrit(days - 1, 0.975) / special.ndtri(0.975)) ** 2
    return max(float(inflation * few_days), 1.0)


def reversal(
    totals: Floats, sizes: Floats, metric: Metric = "rate", squares: Floats | None = None
) -> Reversal | None:
    """Simpson's paradox in a 2 x segments table, with Mantel-Haenszel weights for the segments.

    The adjusted difference need not be significant itself (at Berkeley it is not). What must
    stand out from the noise is the distance between it and the pooled one.
    """
    totals, sizes = _checked(totals, sizes, metric)
    if totals.ndim != 2 or len(totals) != 2:
        raise InputError("A reversal is between two arms. Give one row of segments for each.")
    variance = _unit_variance(totals, sizes, metric, squares)
    shared = (sizes > 0).all(axis=0)
    if not shared.any():
        return None
    arm_sizes = sizes.sum(axis=1)
    pooled = float(np.diff(totals.sum(axis=1) / arm_sizes)[0])
    first, second = totals[:, shared] / sizes[:, shared]
    adjusted = float(np.average(second - first, weights=1 / (1 / sizes[:, shared]).sum(axis=0)))
    noise = math.sqrt(max(variance, 0) * (1 / arm_sizes).sum())
    if pooled * adjusted >= 0 or abs(pooled - adjusted) <= REVERSAL_SDS * noise:
        return None
    return Reversal(pooled, adjusted, int(((second - first) * pooled < 0).sum()), first.size)


def _checked(totals: Floats, sizes: Floats, metric: Metric) -> tuple[Floats, Floats]:
    sizes = amounts("size", sizes)
    totals = floats(totals) if metric == "mean" else amounts("count", totals)
    finite("sum of the values", totals.sum())
    if totals.shape != sizes.shape:
        raise InputError(f"{totals.size:,} totals need as many sizes, not {sizes.size:,}.")
    if metric == "rate" and (over := totals > sizes).any():
        failures_of(totals[over][0], sizes[over][0])
    return totals, sizes


def _unit_variance(totals: Floats, sizes: Floats, metric: Metric, squares: Floats | None) -> float:
    """The variance of one visitor, one unit of exposure or one value."""
    size = float(sizes.sum())
    if size == 0:
        return 0.0
    mean = float(totals.sum()) / size
    if metric != "mean":
        return mean * (1 - mean) if metric == "rate" else mean
    if squares is None:
        raise InputError("Checking a mean needs the sums of squares as well as the sums.")
    variance = finite("sum of squares", float(np.sum(squares))) / size - mean**2
    return variance if variance > 1e-13 * mean**2 else 0.0  # Any less is rounding.
