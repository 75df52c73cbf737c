"""Bayes' rule for a prior of any shape: a closed form where there is one, or else quadrature."""

import math
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from bayeslab.errors import InputError
from bayeslab.inference.distributions.beta import weighted_trials
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.gamma import weighted_events
from bayeslab.inference.distributions.likelihoods import Binomial, Likelihood, Poisson, SampleMean
from bayeslab.inference.distributions.mixture import Mixture
from bayeslab.inference.distributions.normal import Normal, weighted_count
from bayeslab.inference.distributions.points import Points
from bayeslab.inference.distributions.product import Product
from bayeslab.inference.numerics.axes import Axis
from bayeslab.inference.numerics.validation import finite, positive

Learnt = tuple[Distribution, float]
"""A posterior, and the log of the chance that the prior gave to the data."""

RULED_OUT = (
    "This prior rules out these data: no value that it allows could have produced them. "
    "Give more values a chance above 0, or check the data."
)
_REMEMBERED = 64


def likelihood_of(data: Mapping[str, float]) -> Likelihood:
    """From the keywords of `Beta.update`, `Gamma.update` or `Normal.update`."""
    if "trials" in data:
        return Binomial(*weighted_trials(**data))
    if "exposure" in data:
        return Poisson(*weighted_events(**data))
    if "noise_sd" in data:
        return _sample_mean(**data)
    raise InputError(
        "Give successes and trials, events and an exposure, or a count, a sample mean and a noise "
        f"sd, not {', '.join(data) or 'nothing'}."
    )


def _sample_mean(
    count: float, sample_mean: float, noise_sd: float, weight: float = 1
) -> SampleMean:
    worth, noise = weighted_count(count, weight), positive("noise sd", noise_sd)
    mean = finite("sample mean", sample_mean)
    return SampleMean(Normal(mean, noise / math.sqrt(worth)) if worth else None)


def learn(prior: Distribution, likelihood: Likelihood) -> Learnt:
    if learnt := _times(in_range(prior, likelihood.axis), likelihood):
        return learnt
    raise InputError(RULED_OUT)


def log_evidence(prior: Distribution, likelihood: Likelihood) -> float:
    """Minus infinity for data that the prior rules out."""
    learnt = _times(in_range(prior, likelihood.axis), likelihood)
    return learnt[1] if learnt else -math.inf


def in_range(prior: Distribution, axis: Axis) -> Distribution:
    """Cut to the values that the unknown number can take."""
    return prior.between(axis.low, axis.high)


# A view asks for the same posterior several times, and each then keeps its own panels.
@lru_cache(_REMEMBERED)
def _times(prior: Distribution, likelihood: Likelihood) -> Learnt | None:
    if likelihood.is_flat:
        return prior, 0.0
    if isinstance(prior, Points):
        return prior.reweighed(likelihood.log_at(prior.values))
    if isinstance(prior, Mixture):
        return prior.reweighed([_times(part, likelihood) for part in prior.parts])
    # Prior times likelihood over posterior is the evidence at every value. All three are well
    # scaled where the posterior lies.
    if posterior := likelihood.conjugate(prior):
        axis = posterior.axis
        z = np.clip(axis.place([posterior.mean]), *axis.reach)
    else:
        start = prior if isinstance(prior, Product) else Product(prior, *prior.support)
        posterior = start.times(likelihood)
        if posterior.integral.is_empty:
            return None
        axis = posterior.smooth_on
        z = posterior.integral.nodes.ravel()[[posterior.integral.shares.argmax()]]
    logs = prior.log_pdf_on(axis, z) - posterior.log_pdf_on(axis, z) + likelihood.log_on(axis, z)
    return posterior, float(logs[0])
