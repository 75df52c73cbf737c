"""Point estimates: how far they fall from the truth, and finding one by search."""

import math
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from bayeslab.errors import InputError
from bayeslab.inference.classical import log_likelihood
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.learning import in_range
from bayeslab.inference.distributions.normal import Normal
from bayeslab.inference.many_posteriors import posteriors
from bayeslab.inference.numerics.arrays import Floats, Mask, floats
from bayeslab.inference.numerics.axes import LOG_ODDS
from bayeslab.inference.numerics.saddle_point import log_binomial
from bayeslab.inference.numerics.search import first_size
from bayeslab.inference.numerics.validation import chances, finite, not_negative, positive, whole

Estimator = Literal["mle", "map", "mean"]

_MOST_SUMMED = 500
_CLOSE = 0.01
_NO_MAP = "A flat or U-shaped prior has no MAP. Add at least 1 trial."


def rate_error(
    prior: Distribution, estimator: Estimator, *, trials: float, true_rate: ArrayLike
) -> Floats:
    """The root mean squared error over repeated samples, at each true rate.

    It is exact for a Beta, and for any other prior up to 500 trials.
    """
    n, rate = whole("number of trials", trials), chances("true rate", true_rate)
    if estimator == "mle":
        if n == 0:
            raise InputError("The MLE needs at least 1 trial, not 0.")
        squared = _linear_error(0.0, 0.0, n, rate)
    elif estimator not in get_args(Estimator):
        raise InputError(f"The estimator must be mle, map or mean, not {estimator}.")
    elif not isinstance(prior, Beta):
        squared = _summed_error(prior, estimator, n, rate)
    elif estimator == "mean":
        squared = _linear_error(prior.alpha, prior.beta, n, rate)
    else:
        squared = _map_error(prior, n, rate)
    return floats(np.sqrt(np.maximum(squared, 0.0)))


def trials_to_agree(prior: Distribution, rate: float) -> int | None:
    """Trials at this share that bring the posterior mean within 0.01 of it; `None` if none do."""
    if isinstance(prior, Beta):
        return max(0, math.ceil(prior.worth * (abs(prior.mean - rate) / _CLOSE - 1) - 1e-9))

    def agrees(sizes: Floats) -> Mask:
        means = posteriors(prior, successes=rate * sizes, trials=sizes).means
        return np.abs(means - rate) <= _CLOSE * (1 + 1e-9)

    return 0 if agrees(np.zeros(1))[0] else first_size(agrees)


def _summed_error(prior: Distribution, estimator: Estimator, n: float, rate: Floats) -> Floats:
    """A sum over the outcomes. Of many, it takes evenly spaced ones, under an sd apart."""
    column = rate.reshape(-1, 1)
    if n <= _MOST_SUMMED:
        outcomes = np.arange(n + 1)[None]
    else:
        sd = np.sqrt(n * column * (1 - column))
        stride = 2.0 ** np.floor(np.log2(np.maximum(sd / 1.1, 1)))
        outcomes = stride * (np.round(n * column / stride) + np.arange(-14, 15))
    possible = np.clip(outcomes, 0, n)
    chances = np.exp(log_binomial(possible, n, column, 1 - column)) * (possible == outcomes)
    if n == 0 and estimator == "map":
        if (mode := in_range(prior, LOG_ODDS).mode) is None:
            raise InputError(_NO_MAP)
        return (mode - rate) ** 2
    found = posteriors(prior, successes=possible, trials=n)
    misses = (found.means if estimator == "mean" else found.modes) - column
    return floats((chances * misses**2).sum(axis=1) / chances.sum(axis=1)).reshape(rate.shape)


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
                raise InputError(_NO_MAP)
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
