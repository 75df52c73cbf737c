"""Checks of a model against the data."""

import math
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.distributions.counts import Counts
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics.arrays import Floats, Indices, floats
from bayeslab.inference.numerics.validation import finite, readings, written

_FEWEST_FOR_SHAPE = 8
# D'Agostino and Stephens, Goodness-of-Fit Techniques, chapter 4. A row serves statistics up to its
# first entry, with the rest a quadratic: for log(1 - p) in the first two rows, then for log p.
_ANDERSON_DARLING = {
    "normal": (
        (0.2, -13.436, 101.14, -223.73),
        (0.34, -8.318, 42.796, -59.938),
        (0.6, 0.9177, -4.279, -1.38),
        (150.0, 1.2937, -5.709, 0.0186),
    ),
    "exponential": (
        (0.26, -12.2204, 67.459, -110.3),
        (0.51, -6.1327, 20.218, -18.663),
        (0.95, 0.9209, -3.353, 0.3),
        (10.0, 0.731, -3.009, 0.15),
    ),
}


def surprise(predictive: Distribution | Counts, observed: float) -> float:
    """Twice the predicted chance of a result at least this far out on its side, capped at 1."""
    finite("observed value", observed)
    below = predictive.prob_at_most(observed)
    # The two tails add up to at least 1, so a small one is the smaller.
    return min(2 * (below if below < 0.5 else min(below, predictive.prob_at_least(observed))), 1.0)


def alarming(predictive: Distribution | Counts, observed: float, level: float) -> float | None:
    """The `surprise`, if it is under `level` and the result is also less likely than most.

    A result at the edge of a flat forecast has a small tail, yet is as likely as any other.
    """
    tail = None
    if isinstance(predictive, Counts):
        middle = predictive.mean if predictive.mean < math.inf else predictive.median
        there, usual = predictive.pmf([observed, round(middle)])
    elif (tail := surprise(predictive, observed)) >= level:
        return None
    else:
        there, usual = predictive.pdf([observed, predictive.median])
    # The middle may lie in the valley between two humps, where nothing is usual.
    if there > usual / 5 and there > 1 / (60 * (predictive.sd + isinstance(predictive, Counts))):
        return None
    tail = surprise(predictive, observed) if tail is None else tail
    return tail if tail < level else None


def outliers(values: ArrayLike) -> Indices:
    """The indices of readings that a normal model cannot explain, with about 1% false alarms.

    Working outwards from the median, each reading in the outer third is tested against those
    nearer than it, so outliers cannot hide one another (after Rosner's generalised ESD test).
    """
    x = readings(values).ravel()
    n = len(x)
    if n < 3 or x.min() == x.max():
        return np.empty(0, dtype=np.intp)
    offsets = x - np.median(x)
    unit = np.abs(offsets).max()
    order = np.argsort(np.abs(offsets))
    offsets, step = offsets[order] / unit, _rounding_step(np.sort(x)) / unit
    inner = np.arange(n - n // 3, n)  # how many readings each candidate is tested against
    means = np.cumsum(offsets)[inner - 1] / inner
    squares = np.cumsum(offsets**2)[inner - 1] - inner * means**2
    # Rounding can hide spread among tied readings, and can move a candidate by half a step.
    variances = np.maximum(squares / (inner - 1), max(step**2 / 12, 1e-300))
    t = (np.abs(offsets[inner] - means) - step / 2) / np.sqrt(variances * (1 + 1 / inner))
    inner, t = inner[t > 3], t[t > 3]
    bonferroni = 2 * (inner + 1) * special.stdtr(inner - 1, -t)
    # The outermost test causes most false alarms, so it gets most of the allowance.
    failed = inner[bonferroni < np.where(inner == n - 1, 0.009, 0.002)]
    if not failed.size:
        return np.empty(0, dtype=np.intp)
    first = np.searchsorted(np.abs(offsets), abs(offsets[failed[0]]))  # ties share one verdict
    return np.sort(order[first:])


def shape_misfit(values: ArrayLike, *, family: Literal["normal", "exponential"]) -> float:
    """The Anderson-Darling p-value for the family with fitted parameters; 1 for under 8 values."""
    if family not in _ANDERSON_DARLING:
        raise InputError(f"The family must be normal or exponential, not {family}.")
    x = np.sort(readings(values), axis=None)
    n = len(x)
    if family == "exponential" and n and x[0] < 0:
        raise InputError(f"A waiting time must be 0 or more, not {written(x[0])}.")
    if n < _FEWEST_FOR_SHAPE or x[0] == x[-1] == 0:
        return 1.0
    x = x / max(-x[0], x[-1])  # the test has no unit, and squares must not overflow
    if family == "normal" and (x[0] == x[-1] or x.std() < 0.65 * _rounding_step(x)):
        return 1.0  # rounded so coarsely that no shape is left to see
    below = np.clip(_fitted_chances(x, family), 1e-16, 1 - 1e-16)
    logs = np.log(below) + np.log1p(-below[::-1])
    statistic = -n - float((np.arange(1, 2 * n, 2) * logs).sum()) / n
    statistic *= 1 + (0.75 / n + 2.25 / n**2 if family == "normal" else 0.6 / n)
    rows = _ANDERSON_DARLING[family]
    statistic = min(statistic, rows[-1][0])  # past this the fitted quadratic turns upwards
    row = sum(statistic > limit for limit, *_ in rows)
    _, constant, slope, bend = rows[row]
    chance = math.exp(constant + slope * statistic + bend * statistic**2)
    return 1 - chance if row < 2 else chance


def _fitted_chances(x: Floats, family: str) -> Floats:
    """The fitted cdf at sorted readings.

    Tied readings are spread evenly over the chance of their rounding step. Otherwise any large
    sample of rounded readings would fail.
    """
    distinct, starts, ties = np.unique(x, return_index=True, return_counts=True)
    is_rounded = len(distinct) < len(x) or (family == "exponential" and x[0] == 0)
    step = _rounding_step(x) if is_rounded and len(distinct) > 1 else 0.0
    cells = distinct + np.array([[-step / 2], [step / 2]])
    mean = float(x.mean())
    if family == "normal":
        # Sheppard's correction takes out the variance that rounding adds.
        variance = float(x.var(ddof=1)) - step**2 / 12
        low, high = special.ndtr((cells - mean) / math.sqrt(variance))
    else:
        # Rounding lowers the mean m of an exponential to step / (2 sinh(step / 2m)).
        mean = step / 2 / math.asinh(step / 2 / mean) if step else mean
        low, high = -np.expm1(-np.maximum(cells, 0) / mean)
    places = np.arange(len(x)) - np.repeat(starts, ties) + 0.5
    return floats(np.repeat(low, ties) + places * np.repeat((high - low) / ties, ties))


def _rounding_step(x: Floats) -> float:
    """The coarsest step that sorted readings, not all equal, could have been rounded to."""
    sizes = np.abs(x)
    float_noise = 1e-14 * np.maximum(sizes, sizes[len(x) // 2])
    gaps = np.stack([np.diff(x, prepend=x[0]), sizes])  # a scale's marks include 0
    return float(gaps[gaps > float_noise].min())
