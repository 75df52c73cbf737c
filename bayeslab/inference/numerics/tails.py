"""Beta, binomial and Gamma tails and quantiles, mended where scipy 1.17 loses digits."""

import math
from typing import Any

import numpy as np
from scipy import special

from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.inversion import refine

# With both shapes past this, scipy's tails are slow within 3 sd of the mean, and there an expansion
# gives the quantile to 12 digits.
_NEARLY_NORMAL = 1e7


def _nudged(a: float | Floats, b: float | Floats) -> tuple[float | Floats, float | Floats]:
    # With two whole shapes, one of them under 40, scipy raises a rounded 1 - x to the power of the
    # other and is wrong by 3e-8 at a billion. A shape one float further on takes a better route.
    return a * (1 + 2**-52 * ((b < 40) & (a > 1e3))), b * (1 + 2**-52 * ((a < 40) & (b > 1e3)))


def beta_tail(a: float | Floats, b: float | Floats, x: float | Floats, *, upper: bool) -> Floats:
    """The chance that Beta(a, b) lies below `x`, or above it."""
    a, b = _nudged(a, b)
    return floats(special.betaincc(a, b, x) if upper else special.betainc(a, b, x))


def beta_quantile(a: float | Floats, b: float | Floats, tails: Floats, *, upper: bool) -> Floats:
    """The points with `tails` of Beta(a, b) below them, or above. Arrays share one length."""
    if np.all(np.minimum(a, b) < _NEARLY_NORMAL):
        return _solved_beta_quantile(a, b, tails, upper=upper)
    a, b, z = np.broadcast_arrays(a, b, special.ndtri(tails) * (-1 if upper else 1))
    near = (np.minimum(a, b) >= _NEARLY_NORMAL) & (np.abs(z) <= 3)
    points = np.empty(len(tails))
    points[near] = _expanded_beta_quantile(a[near], b[near], z[near])
    points[~near] = _solved_beta_quantile(a[~near], b[~near], tails[~near], upper=upper)
    return points


def _expanded_beta_quantile(a: Floats, b: Floats, z: Floats) -> Floats:
    """Cornish and Fisher's expansion, to the kurtosis, at `z` sd of the normal."""
    n = a + b
    mean, spread = a / n, (a / n) * (b / n)
    skew = 2 * (b - a) / (n + 2) * np.sqrt((n + 1) / n) / np.sqrt(spread * n)
    kurtosis = (1.5 * skew**2 * (n + 2) - 6) / (n + 3)
    shift = skew * (z * z - 1) / 6 + z * (
        kurtosis * (z * z - 3) / 24 - skew**2 * (2 * z * z - 5) / 36
    )
    return floats(mean + np.sqrt(spread / (n + 1)) * (z + shift))


def _solved_beta_quantile(
    a: float | Floats, b: float | Floats, tails: Floats, *, upper: bool
) -> Floats:
    def chance(x: Floats, which: Any) -> Floats:
        a_part, b_part = (s[which] if isinstance(s, np.ndarray) else s for s in (a, b))
        return beta_tail(a_part, b_part, x, upper=upper)

    # scipy's guess goes wrong at a shape of exactly 1000; stepping past it saves a slow search.
    inverse = special.betainccinv if upper else special.betaincinv
    guesses = inverse(*_nudged(a + 2e-13 * (a == 1000), b + 2e-13 * (b == 1000)), tails)
    return refine(chance, tails, floats(guesses), (0.0, 1.0), upper=upper)


def beta_ends(a: Floats, b: Floats, tail: float, *, upper: bool) -> Floats:
    """The point that cuts `tail` off one side, for each pair in arrays of shapes."""
    ends = beta_quantile(np.ravel(a), np.ravel(b), np.full(np.size(a), tail), upper=upper)
    return ends.reshape(np.shape(a))


def beta_interval(a: Floats, b: Floats, tail: float) -> tuple[Floats, Floats]:
    return beta_ends(a, b, tail, upper=False), beta_ends(a, b, tail, upper=True)


def binomial_tail(
    k: Floats, trials: float | Floats, rate: float | Floats, *, upper: bool
) -> Floats:
    """The chance of fewer than `k` successes, or of `k` and more, for any whole `k`."""
    size = np.maximum(trials, 1)
    inner = np.clip(k, 1, size)
    chances = beta_tail(inner, size - inner + 1, rate, upper=not upper)
    return np.where(k <= 0, float(upper), np.where(k > trials, float(not upper), chances))


def gamma_tail(shape: float | Floats, x: Floats, *, upper: bool) -> Floats:
    """The chance that Gamma(shape, 1) lies below `x`, or above it."""
    chances = floats(special.gammaincc(shape, x) if upper else special.gammainc(shape, x))
    if np.max(shape, initial=0) > 1e5:
        # scipy cuts a series short here: five sd below a shape of a billion it is 72% too low.
        shape, x = np.broadcast_arrays(shape, x)
        far = (x < shape - 4 * np.sqrt(shape)) & (x > shape / 2) & (shape > 1e5)
        if far.any():
            below = _far_lower_gamma_tail(shape[far], x[far])
            chances[far] = 1 - below if upper else below
    return chances


def _far_lower_gamma_tail(shape: Floats, x: Floats) -> Floats:
    """Two terms of Temme's uniform expansion (DLMF 8.12)."""
    mu = (x - shape) / shape
    eta = -np.sqrt(2 * (mu - np.log1p(mu)))
    first = 1 / mu - 1 / eta
    second = 1 / eta**3 - 1 / mu**3 - 1 / mu**2 - 1 / (12 * mu)
    z = eta * np.sqrt(shape)
    remainder = np.exp(-z * z / 2) / np.sqrt(2 * math.pi * shape) * (first + second / shape)
    return floats(special.ndtr(z) - remainder)


def gamma_quantile(shape: float, tails: Floats, *, upper: bool) -> Floats:
    """The points with `tails` of Gamma(shape, 1) below them, or above."""
    guesses = special.gammainccinv(shape, tails) if upper else special.gammaincinv(shape, tails)
    return refine(
        lambda x, _: gamma_tail(shape, x, upper=upper),
        tails,
        floats(guesses),
        (0.0, math.inf),
        upper=upper,
    )
