"""Frequentist answers about a rate, and the Bayesian ones that they are compared with."""

import math
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.distributions import learning
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.many_posteriors import posteriors
from bayeslab.inference.numerics.arrays import Floats, Indices, Mask, floats
from bayeslab.inference.numerics.saddle_point import log_binomial
from bayeslab.inference.numerics.search import last_true
from bayeslab.inference.numerics.tails import beta_ends, beta_tail, binomial_tail
from bayeslab.inference.numerics.validation import (
    chance,
    chances,
    failures_of,
    split_trials,
    tail_of,
    whole,
)

Method = Literal["wald", "wilson", "clopper_pearson"]
Rule = Method | Distribution
"""A way to make an interval. A belief means the equal-tailed credible interval under that prior."""


def intervals(
    rule: Rule, *, successes: ArrayLike, trials: float, level: float
) -> tuple[Floats, Floats]:
    """The low and high ends for each number of successes. Wald's are not clipped to 0..1."""
    _check(rule, trials)
    tail = tail_of(level)
    k, failures = split_trials(successes, trials)
    if isinstance(rule, Distribution):
        return posteriors(rule, successes=k, trials=trials).intervals(level)
    if rule == "clopper_pearson":
        lows = beta_ends(np.where(k == 0, 1, k), failures + 1, tail, upper=False)
        highs = beta_ends(k + 1, np.where(failures == 0, 1, failures), tail, upper=True)
        return np.where(k == 0, 0.0, lows), np.where(failures == 0, 1.0, highs)
    return _normal_intervals(rule, k, trials, -float(special.ndtri(tail)))


def confidence_interval(
    method: Method, *, successes: float, trials: float, level: float
) -> tuple[float, float]:
    low, high = intervals(method, successes=successes, trials=trials, level=level)
    return float(low), float(high)


def coverage(rule: Rule, *, trials: float, true_rate: ArrayLike, level: float) -> Floats:
    """The exact chance, at each true rate, that the rule's interval holds that rate.

    The outcomes that cover a rate form one run, so only the run's two ends are searched for.
    """
    _check(rule, trials)
    n, rates = whole("number of trials", trials), chances("true rate", true_rate).ravel()
    tail = tail_of(level)
    z = -float(special.ndtri(tail))

    known: dict[float, tuple[float, float]] = {}

    def credible(k: Floats) -> Floats:
        if new := [each for each in np.unique(k).tolist() if each not in known]:
            lows, highs = intervals(rule, successes=new, trials=n, level=level)
            known.update(zip(new, zip(lows, highs, strict=True), strict=True))
        return floats([known[each] for each in k.tolist()]).reshape(-1, 2).T

    def misses(k: Floats, rate: Floats, *, too_high: bool) -> Mask:
        if isinstance(rule, Beta):
            return beta_tail(rule.alpha + k, rule.beta + (n - k), rate, upper=not too_high) < tail
        if rule == "clopper_pearson":
            return binomial_tail(k if too_high else k + 1, n, rate, upper=too_high) < tail
        if isinstance(rule, Distribution):
            # Outcomes that this rate all but never gives are judged as the nearest that it may.
            far = np.ceil(8 * np.sqrt(n * rate * (1 - rate)) + 20)
            lows, highs = credible(np.clip(k, np.round(n * rate) - far, np.round(n * rate) + far))
        else:
            lows, highs = _normal_intervals(rule, k, n, z)
        return np.asarray(lows > rate if too_high else highs < rate)

    head_start, worth = (rule.alpha, n + rule.worth) if isinstance(rule, Beta) else (0.0, n)
    centre, reach = worth * rates - head_start, z * np.sqrt(worth * rates * (1 - rates))
    before = last_true(lambda k, at: misses(k, rates[at], too_high=False), centre - reach, n)
    last = last_true(lambda k, at: ~misses(k, rates[at], too_high=True), centre + reach, n)
    run = np.stack([before, last]) + 1
    below, above = (binomial_tail(run, n, rates, upper=upper) for upper in (False, True))
    inside = np.where(below[0] < 0.5, below[1] - below[0], above[0] - above[1])
    return floats(np.maximum(inside, 0)).reshape(np.shape(true_rate))


def p_value(*, successes: float, trials: float, null_rate: float) -> float:
    """The exact two-sided binomial test: the chance of all outcomes no likelier than this one."""
    k, n = whole("number of successes", successes), whole("number of trials", trials)
    observed = float(log_likelihood(chance("null rate", null_rate), successes=k, trials=n))
    expected = n * null_rate
    if observed == -math.inf:
        return 0.0
    if k == expected:
        return 1.0
    on_low_side = k < expected

    def before_the_turn(other: Floats, _: Indices) -> Mask:
        logs = log_binomial(other, n, floats(null_rate), floats(1 - null_rate))
        as_rare = logs <= observed + 1e-7  # the allowance for ties that R's binom.test makes
        return (other < expected) | ~as_rare if on_low_side else (other <= expected) & as_rare

    turn = floats(last_true(before_the_turn, 2 * expected - k, n)[0] + 1)
    start, stop = (floats(k + 1), turn) if on_low_side else (turn, floats(k))
    below = binomial_tail(start, n, null_rate, upper=False)
    return min(float(below + binomial_tail(stop, n, null_rate, upper=True)), 1.0)


def log_bayes_factor(
    prior: Distribution, *, successes: float, trials: float, null_rate: float
) -> float:
    """The log of how much better `prior` predicted the data than the one rate `null_rate` did."""
    null = log_likelihood(chance("null rate", null_rate), successes=successes, trials=trials)
    data = learning.likelihood_of({"successes": successes, "trials": trials})
    return learning.log_evidence(prior, data) - float(null)


def log_likelihood(rates: ArrayLike, *, successes: float, trials: float) -> Floats:
    """The log chance of the data at each rate, binomial coefficient included."""
    failures, rates = failures_of(successes, trials), chances("rate", rates)
    if successes == 0 or failures == 0:
        return floats(special.xlogy(successes, rates) + special.xlog1py(failures, -rates))
    return floats(log_binomial(float(successes), float(trials), rates, 1 - rates))


def _check(rule: Rule, trials: float) -> None:
    if isinstance(rule, Distribution):
        return
    if rule not in get_args(Method):
        raise InputError(f"The method must be wald, wilson or clopper_pearson, not {rule}.")
    if rule == "wald" and trials == 0:
        raise InputError("A Wald interval needs at least 1 trial, not 0.")


def _normal_intervals(method: Method, k: Floats, n: float, z: float) -> tuple[Floats, Floats]:
    if n == 0:
        return np.zeros_like(k), np.ones_like(k)
    variance = k * (n - k) / n
    if method == "wald":
        reach = z * np.sqrt(variance)
        return floats((k - reach) / n), floats((k + reach) / n)
    # Wilson's ends are a quadratic's roots. Their product gives the low one without cancelling.
    top = k + z * z / 2 + z * np.sqrt(variance + z * z / 4)
    return floats(k * k / n / top), np.where(k == n, 1.0, top / (n + z * z))
