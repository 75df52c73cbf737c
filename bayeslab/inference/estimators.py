"""Point estimates: how far they fall from the truth, and finding one by search."""

import math
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from bayeslab.errors import InputError
from bayeslab.inference.classical import log_likelihood
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.normal import Normal
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.validation import chances, finite, not_negative, positive, whole

Estimator = Literal["mle", "map", "mean"]


def rate_error(prior: Beta, estimator: Estimator, *, trials: float, true_rate: ArrayLike) -> Floats:
    """The exact root mean squared error over repeated samples, at each true rate."""
    n, rate = whole("number of trials", trials), chances("true rate", true_rate)
    if estimator == "mle":
        if n == 0:
            raise InputError("The MLE needs at least 1 trial, not 0.")
        squared = _linear_error(0.0, 0.0, n, rate)
    elif estimator == "mean":
        squared = _linear_error(prior.alpha, prior.beta, n, rate)
    elif estimator == "map":
        squared = _map_error(prior, n, rate)
    else:
        raise InputError(f"The estimator must be mle, map or mean, not {estimator}.")
    return floats(np.sqrt(np.maximum(squared, 0.0)))


def _linear_error(a: float, b: float, n: float, rate: Floats) -> Floats:
    """Variance plus squared bias of (successes + a) / (n + a + b)."""
    total = n + a + b
    return n * rate * (1 - rate) / total**2 + ((a * (1 - rate) - b * rate) / total) ** 2


def _map_error(prior: Beta, n: float, rate: Floats) -> Floats:
    def chance_of(successes: float) -> Floats:
        return np.exp(log_likelihood(rate, successes=successes, trials=n))

    if n <= 1:
        squared = np.zeros_like(rate)
        for successes in range(int(n) + 1):
            mode = prior.update(successes=successes, trials=n).mode
            if mode is None:
                raise InputError("A flat or U-shaped prior has no MAP. Add at least 1 trial.")
            squared += chance_of(successes) * (mode - rate) ** 2
        return squared
    a, b = prior.alpha - 1, prior.beta - 1
    squared = _linear_error(a, b, n, rate)
    # With a shape below 1, the linear formula overshoots for one outcome, whose MAP is the end.
    for shift, outcome, distance in ((a, 0.0, rate), (b, n, 1 - rate)):
        if shift < 0:
            squared += chance_of(outcome) * (distance**2 - (shift / (n + a + b) - distance) ** 2)
    return squared


def optimised_map(prior: Normal, *, count: float, sample_mean: float, noise_sd: float) -> float:
    """The MAP of a normal mean, found by Brent's method on the log posterior.

    The search starts from both the prior mean and the data, and is bounded by neither.
    """
    from scipy.optimize import minimize_scalar  # slow to import, and only this page needs it

    root_precision = math.sqrt(not_negative("number of readings", count)) / positive(
        "noise sd", noise_sd
    )
    gap = prior.mean - finite("sample mean", sample_mean)
    if count == 0 or gap == 0:
        return prior.mean

    def minus_log_posterior(share: float) -> float:
        # The candidate lies `share` of the way from the data to the prior mean, on any scale.
        from_data, from_prior = share * gap * root_precision, (share - 1) * gap / prior.sd
        return (from_data * from_data + from_prior * from_prior) / 2

    best = minimize_scalar(minus_log_posterior, bracket=(0.0, 1.0), method="brent")
    return sample_mean + float(best.x) * gap
