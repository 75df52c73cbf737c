"""From belief about a long-run rate to belief about one unit's own, where units differ."""

import numpy as np

from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.distributions.mixture import Mixture

_SLICES = np.array([0.03, 0.25, 0.75, 0.97])
_MOST_GAPS = 4


def widened(belief: Distribution, dispersion: float, *, bounded: bool) -> Distribution:
    """A unit's rate differs from the long-run one by `dispersion` times the variance of one item.

    Each slice of the belief becomes a Beta (if `bounded`) or a Gamma with the mean and variance
    that this gives it. So the whole has the right mean and variance, and keeps its humps.
    """
    values, shares = belief.points()
    values, shares = values[shares > 1e-14], shares[shares > 1e-14]
    passed = shares.cumsum() - shares / 2
    # The widest gaps in the bulk, where they are wider than the difference between units.
    gaps = np.diff(values) ** 2 / (dispersion * values[1:] * (1 - bounded * values[:-1]))
    gaps[(passed[1:] < _SLICES[0] / 10) | (passed[:-1] > 1 - _SLICES[0] / 10)] = 0
    widest = gaps.argsort()[-_MOST_GAPS:]
    cuts = np.union1d(passed.searchsorted(_SLICES), widest[gaps[widest] > 1] + 1)
    parts: list[Distribution] = []
    weights = []
    for x, share in zip(np.split(values, cuts), np.split(shares, cuts), strict=True):
        if not x.size:
            continue
        weights.append(float(share.sum()))
        mean = max(float(share @ x) / weights[-1], 1e-15)
        mean = min(mean, 1 - 1e-15) if bounded else mean
        doubt = float(share @ (x - mean) ** 2) / weights[-1] / (mean * (1 - bounded * mean))
        worth = max(1 / (doubt + dispersion * (1 - bounded * doubt)) - bounded, 0.1 * bounded)
        parts.append((Beta if bounded else Gamma).from_guess(mean, worth=worth))
    return Mixture(parts, weights)
