"""Bayes' rule for a short list of hypotheses."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bayeslab.errors import InputError
from bayeslab.inference.arrays import Floats, floats
from bayeslab.inference.validation import not_negative


class Beliefs(NamedTuple):
    """The chance of each hypothesis after the data, and the chance that the data had."""

    posteriors: tuple[float, ...]
    evidence: float


def bayes_rule(
    priors: Sequence[float] | Floats, likelihoods: Sequence[Sequence[float]] | Floats
) -> Beliefs:
    """Prior times likelihood, normalised. `likelihoods` has a row for each observation.

    The product is taken in logs, so a hypothesis can fall to 1e-400 and still recover.

    >>> round(bayes_rule([0.001, 0.999], [[0.99, 0.05]]).posteriors[0], 4)
    0.0194
    """
    logs = log_shares([not_negative("prior of a hypothesis", prior) for prior in priors])
    for number, row in enumerate(likelihoods, start=1):
        if np.shape(row) != logs.shape:
            raise InputError(
                f"Observation {number} needs a likelihood for each of the {len(logs)} hypotheses."
            )
        logs = logs + _logs([not_negative("likelihood", value) for value in row])
        if logs.max() == -np.inf:
            raise InputError(
                f"Every hypothesis rules out observation {number}. Give it a chance above 0 "
                "under a hypothesis that is still possible."
            )
    posteriors, log_evidence = normalise(logs)
    with np.errstate(over="ignore"):
        return Beliefs(tuple(posteriors.tolist()), float(np.exp(log_evidence)))


def normalise(logs: Floats) -> tuple[Floats, float]:
    """Shares in proportion to exp(logs), and the log of their total."""
    largest = float(logs.max())
    weights = np.exp(logs - largest)
    total = float(weights.sum())
    return weights / total, largest + math.log(total)


def log_shares(weights: Sequence[float]) -> Floats:
    """The logs of weights scaled to sum to 1."""
    if not any(weights):
        raise InputError("The prior weights are all 0. Make at least one of them larger.")
    logs = _logs(weights)
    return logs - normalise(logs)[1]


def _logs(values: Sequence[float]) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(floats(values))
