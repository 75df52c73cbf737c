"""Signs that an A/B test is not the clean experiment that its model assumes."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.inference.numerics.validation import amounts
from bayeslab.inference.variation import stratum_weights

SPLIT_ALARM = 0.01
"""The p-value under which the traffic is off its planned split."""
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


def reversal(totals: Floats, sizes: Floats, variance: float) -> Reversal | None:
    """Simpson's paradox in a 2 x segments table, with Mantel-Haenszel weights for the segments.

    The adjusted difference need not be significant itself (at Berkeley it is not). What must
    stand out from the noise is the distance between it and the pooled one. `variance` is that
    of one observation.
    """
    shared = (sizes > 0).all(axis=0)
    if not shared.any():
        return None
    arm_sizes = sizes.sum(axis=1)
    pooled = float(np.diff(totals.sum(axis=1) / arm_sizes)[0])
    first, second = totals[:, shared] / sizes[:, shared]
    adjusted = float((second - first) @ stratum_weights(sizes[:, shared]))
    noise = math.sqrt(max(variance, 0) * (1 / arm_sizes).sum())
    if pooled * adjusted >= 0 or abs(pooled - adjusted) <= REVERSAL_SDS * noise:
        return None
    return Reversal(pooled, adjusted, int(((second - first) * pooled < 0).sum()), first.size)
