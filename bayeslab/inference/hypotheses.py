"""Bayes' rule for a short list of hypotheses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bayeslab.errors import InputError
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.inference.numerics.validation import not_negative
from bayeslab.inference.numerics.weights import log_shares, logs_of, normalise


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
        logs = logs + logs_of([not_negative("likelihood", value) for value in row])
        if logs.max() == -np.inf:
            raise InputError(
                f"Every hypothesis rules out observation {number}. Give it a chance above 0 "
                "under a hypothesis that is still possible."
            )
    posteriors, log_evidence = normalise(logs)
    with np.errstate(over="ignore"):
        return Beliefs(tuple(posteriors.tolist()), float(np.exp(log_evidence)))
