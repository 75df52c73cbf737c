"""Whether chains have mixed, as Stan and ArviZ judge it (Vehtari et al., 2021).

`chains` has a row for each chain, with its warm-up already left out.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from bayeslab.inference.numerics.arrays import Floats, floats


class Mixing(NamedTuple):
    # 1 if the chains agree, and infinite if none of them moves.
    r_hat: float
    # How many independent draws would say as much about the bulk of the belief.
    effective_size: float


def mixing(chains: Floats) -> Mixing:
    half = chains.shape[1] // 2
    halves = np.concatenate([chains[:, :half], chains[:, -half:]])
    if not np.ptp(halves, axis=1).any():
        return Mixing(math.inf, 1.0)
    scores, distances = _scores(halves), _scores(np.abs(halves - np.median(halves)))
    return Mixing(max(_r_hat(scores), _r_hat(distances)), _effective_size(scores))


def _scores(draws: Floats) -> Floats:
    """The normal score of each draw's rank. Equal draws share their ranks."""
    _, which, counts = np.unique(draws, return_inverse=True, return_counts=True)
    ranks = counts.cumsum() - (counts - 1) / 2
    return floats(special.ndtri((ranks - 3 / 8) / (draws.size + 1 / 4))[which].reshape(draws.shape))


def _variances(chains: Floats) -> tuple[float, float]:
    """That within a chain, and that of all together."""
    within, length = float(chains.var(axis=1, ddof=1).mean()), chains.shape[1]
    return within, within * (length - 1) / length + float(chains.mean(axis=1).var(ddof=1))


def _r_hat(chains: Floats) -> float:
    within, overall = _variances(chains)
    return math.sqrt(overall / within) if within > 1e-20 else 1.0


def _effective_size(chains: Floats) -> float:
    """Correlations are summed in pairs, for as long as those are positive and fall (Geyer)."""
    length, (within, overall) = chains.shape[1], _variances(chains)
    spectra = np.fft.rfft(chains - chains.mean(axis=1, keepdims=True), 2 * length)
    covariances = np.fft.irfft((np.abs(spectra) ** 2).mean(axis=0))[:length] / length
    correlations = 1 - (within - covariances) / overall
    correlations[0] = 1
    pairs = correlations[: length // 2 * 2].reshape(-1, 2).sum(axis=1)
    total = np.minimum.accumulate(np.maximum(pairs, 0)).sum()
    return chains.size / max(2 * float(total) - 1, 1 / math.log10(chains.size))
