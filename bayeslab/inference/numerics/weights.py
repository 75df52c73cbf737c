"""Weights kept as logs, and turned into shares without underflow."""

import math
from collections.abc import Sequence

import numpy as np

from bayeslab.errors import InputError
from bayeslab.inference.numerics.arrays import Floats, floats

TIE = 1e-12
"""Chances that differ by less than this share are equal: rounding must not settle a tie."""


def normalise(logs: Floats) -> tuple[Floats, float]:
    """Shares in proportion to exp(logs), and the log of their total."""
    largest = float(logs.max())
    weights = np.exp(logs - largest)
    total = float(weights.sum())
    return weights / total, largest + math.log(total)


def log_shares(weights: Sequence[float] | Floats) -> Floats:
    """The logs of weights scaled to sum to 1."""
    if not np.any(weights):
        raise InputError("The prior weights are all 0. Make at least one of them larger.")
    logs = logs_of(weights)
    return logs - normalise(logs)[1]


def logs_of(values: Sequence[float] | Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(floats(values))
