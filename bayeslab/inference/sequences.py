"""Seeded data, and beliefs followed step by step.

Seeds are stored in links, so all draws come from `RandomState`, whose streams numpy has frozen.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.inference.classical import log_likelihood
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.learning import in_range
from bayeslab.inference.many_posteriors import posteriors
from bayeslab.inference.numerics.arrays import Floats, Indices, floats
from bayeslab.inference.numerics.axes import LOG_ODDS
from bayeslab.inference.numerics.log_tails import log_beta_mass
from bayeslab.inference.numerics.search import last_true
from bayeslab.inference.numerics.tails import binomial_tail
from bayeslab.inference.numerics.validation import (
    chance,
    finite,
    not_negative,
    whole,
)
from bayeslab.inference.numerics.weights import logs_of, normalise


def stream(purpose: str, seed: int) -> np.random.RandomState:
    """A stream for each purpose, so that one seed's flips say nothing about its hidden rate."""
    whole("seed", seed)
    return np.random.RandomState(list(f"{purpose} {int(seed)}".encode()))


def flips(*, rate: float, count: int, seed: int) -> Floats:
    """Ones and zeros. A longer run extends a shorter; a higher rate only turns zeros to ones."""
    uniforms = stream("flips", seed).random_sample(int(whole("number of flips", count)))
    return floats(uniforms < chance("true rate", rate))


def draws(*, mean: float, sd: float, count: int, seed: int) -> Floats:
    """Normal readings. A longer run extends a shorter one."""
    noise = stream("draws", seed).standard_normal(int(whole("number of draws", count)))
    return finite("mean", mean) + not_negative("standard deviation", sd) * noise


def repeated_successes(*, trials: float, rate: float, repeats: int, seed: int) -> Floats:
    """The successes in each of `repeats` experiments.

    Each is a fixed quantile of the binomial, so it moves steadily with `trials` and `rate`.
    """
    n, rate = whole("number of trials", trials), chance("true rate", rate)
    z = stream("repeats", seed).standard_normal(int(whole("number of repeats", repeats)))
    sd = np.sqrt(n * rate * (1 - rate))
    guess = floats(n * rate + sd * z + (1 - 2 * rate) * (z * z - 1) / 6)  # Cornish and Fisher
    if sd > 1000:  # the guess is now within a hundredth of a count, and the exact cdf is slow
        return np.round(guess)
    above = special.ndtr(-z)
    return last_true(lambda k, at: binomial_tail(k, n, rate, upper=True) >= above[at], guess, n)


def shuffled(count: int, *, seed: int) -> Indices:
    """A permutation of 0 to `count` - 1."""
    return stream("shuffle", seed).permutation(int(whole("count", count))).astype(np.intp)


@lru_cache(256)
def hidden_rate(seed: int) -> float:
    """A rate from 0.15 to 0.85 for a class to guess."""
    return int(stream("hidden rate", seed).randint(15, 86)) / 100


def belief_path(
    prior: Distribution, *, successes: ArrayLike, trials: ArrayLike, level: float
) -> tuple[Floats, Floats, Floats]:
    """The posterior means, lows and highs after each pair of cumulative totals."""
    path = posteriors(prior, successes=successes, trials=trials)
    return path.means, *path.intervals(level)


def grid_posterior(
    prior: Distribution, *, successes: float, trials: float, cells: int
) -> tuple[Floats, Floats]:
    """The midpoints of equal cells from 0 to 1, and the posterior chance of each cell.

    A cell starts with the prior's mass, not its density, which may be infinite at an end.
    """
    edges = np.linspace(0, 1, int(whole("number of cells", cells, least=1)) + 1)
    midpoints = (edges[:-1] + edges[1:]) / 2
    log_prior = _log_masses(in_range(prior, LOG_ODDS), edges)
    chances, _ = normalise(
        log_prior + log_likelihood(midpoints, successes=successes, trials=trials)
    )
    return midpoints, chances


def _log_masses(prior: Distribution, edges: Floats) -> Floats:
    """A cell includes its upper edge, and the first includes 0 as well."""
    if isinstance(prior, Beta):
        return log_beta_mass(prior.alpha, prior.beta, edges[:-1], edges[1:])
    inner = edges[1:-1] * (1 + 1e-14)  # so that rounding does not move an atom on an edge
    below = np.concatenate([[0.0], prior.cdf(inner), [1.0]])
    above = np.concatenate([[1.0], prior.sf(inner), [0.0]])
    return logs_of(np.maximum(np.where(below[1:] < 0.5, np.diff(below), -np.diff(above)), 0))
