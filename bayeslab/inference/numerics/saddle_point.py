"""Log densities that keep their digits at a billion trials.

A difference of log-gammas near 2e10 is wrong in the sixth decimal. Loader's saddle-point form
("Fast and accurate computation of binomial probabilities", 2000) cancels the large terms on paper,
and leaves the error of Stirling's formula and a deviance, both small wherever there is mass.
"""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.inference.numerics.arrays import Floats, floats

LOG_ROOT_TWO_PI = 0.5 * math.log(2 * math.pi)
_SERIES_FROM = 15.0


def log_gamma_height(shape: float | Floats) -> Floats:
    """log(shape^shape e^-shape / Γ(shape)): the log density at 1 of a Gamma with mean 1."""
    return floats(0.5 * np.log(shape) - LOG_ROOT_TWO_PI - stirling_error(shape))


def stirling_error(n: float | Floats) -> float | Floats:
    """log Γ(n) less Stirling's approximation to it."""
    if isinstance(n, float):  # one number is ten times quicker without numpy
        if n >= _SERIES_FROM:
            return _stirling_series(n)
        return math.lgamma(n) - (n - 0.5) * math.log(n) + n - LOG_ROOT_TWO_PI
    error = floats(_stirling_series(np.maximum(n, _SERIES_FROM)))
    is_small = floats(n) < _SERIES_FROM
    if is_small.any():
        small = floats(n)[is_small]
        stirling = (small - 0.5) * np.log(small) - small + LOG_ROOT_TWO_PI
        error[is_small] = special.gammaln(small) - stirling
    return error


def _stirling_series(n: float | Floats) -> float | Floats:
    s = 1 / n / n
    return (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s * (1 / 1680 - s / 1188)))) / n


def log_gamma_density(shape: float | Floats, ratio: ArrayLike) -> Floats:
    """The log density of a Gamma with mean 1, at a finite `ratio` of 0 or more."""
    ratio = floats(ratio)
    return floats(special.xlogy(shape - 1, ratio) - shape * (ratio - 1) + log_gamma_height(shape))


def log_beta_density(a: float | Floats, b: float | Floats, x: Floats, rest: Floats) -> Floats:
    """The Beta(a, b) log density at `x`. `rest` is 1 - x, which the caller may know better."""
    total = a + b
    over_a, over_b = total / a, total / b
    return floats(
        log_gamma_density(a, x * over_a)
        + log_gamma_density(b, rest * over_b)
        + (np.log(over_a * over_b) - log_gamma_height(total))
    )


def log_binomial(successes: float | Floats, trials: float, rate: Floats, rest: Floats) -> Floats:
    """The log binomial chance, which is a Beta density in the rate. `rest` is 1 - rate."""
    density = log_beta_density(successes + 1, trials - successes + 1, rate, rest)
    return density - math.log1p(trials)
