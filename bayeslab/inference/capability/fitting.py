"""Which shapes a set of readings may have, and how likely each is.

Every shape on a grid gets the chance that it gives the readings, with its own mean and sd
integrated out. A few of them then stand for all, so that a link can carry them.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from bayeslab.inference.capability.drift import odds_needed
from bayeslab.inference.capability.shapes import CURVES, FROM_ZERO, NORMAL, Family, Shape
from bayeslab.inference.numerics.arrays import Floats, floats

MOST_SHAPES = 8
FEWEST_READINGS = 8
NEAR_ZERO = 6.0
"""Positive readings with a mean under this many sds may take their shape from a natural zero."""
_AT_ZERO = 3.5
"""Under this many, a normal would give negative ones, and so is not presumed."""
_SURELY_NOT = 0.002
_MOST_BELIEVED = 1500
"""No family is exactly right, so more readings than this do not narrow the choice of shape."""
_EXTREMES, _BLOCKS = 100, 200

_LEANS = floats([0.05, 0.1, 0.15, 0.2, 0.27, 0.35, 0.45, 0.55, 0.7, 0.9, 1.2, 1.6])
_TAILS = floats([0.02, 0.12, 0.2, 0.3, 0.4, 0.5, 0.65, 0.85, 1.1, 1.5, 2.2, 3.5, 6])
_POWERS = np.linspace(-0.2, 0.9, 23)
_FREEDOMS = floats([2.5, 3, 3.5, 4.2, 5, 6, 8, 11, 16])
_DIRECTIONS = floats([1, 2])
_SMALLEST_HUMP = 0.15
_FURTHEST = 20


class _Candidates(NamedTuple):
    family: Family
    first: Floats
    second: Floats
    prior: Floats


class Fit(NamedTuple):
    shapes: tuple[Shape, ...]
    # Whether the readings crowd against zero as no normal ones would.
    has_a_zero: bool = False


def fitted_shapes(ordered: Floats, worth: float, zero: float | None) -> Fit:
    """For sorted standard readings, which are `worth` so many independent ones.

    `zero` is where a natural zero lies, if they are near one.
    """
    if len(ordered) < FEWEST_READINGS:
        return Fit(NORMAL)
    u, counts = _thinned(ordered)
    believed, at_zero = min(worth, _MOST_BELIEVED), zero is not None and zero > -_AT_ZERO
    shares, one = counts / counts.sum(), np.ones(1)
    normal = _Candidates("normal", 0 * one, 0 * one, one)
    candidates = [normal, _tailed(ordered), _student(ordered), _wild(len(ordered))]
    candidates.append(_humps(u, shares, believed))
    if zero is not None:
        odds = 4 if at_zero else 0.5
        for family, grid, share in zip(FROM_ZERO, (_POWERS, _DIRECTIONS), (1, 0.5), strict=True):
            prior = np.full(len(grid), odds * share / len(grid))
            candidates.append(_Candidates(family, np.full(len(grid), zero), grid, prior))
    shapes, logs = [], []
    for family, first, second, prior in candidates:
        values, slopes = CURVES[family](u + 0 * first[:, None], first[:, None], second[:, None])
        centres = values @ shares
        squares = (values - centres[:, None]) ** 2 @ shares
        variances = squares * len(ordered) / (len(ordered) - 1)
        # Two humps have their own sd, which readings bunched at each peak must not shrink.
        spreads = np.sqrt(np.maximum(variances, 1 if family == "humps" else 1e-20))
        fit = slopes @ shares - np.log(spreads) - variances / spreads**2 / 2
        logs.append(np.log(prior) + (believed - 1) * fit)
        shapes += [
            Shape(family, 0, *row) for row in zip(centres, spreads, first, second, strict=True)
        ]
    weights = special.softmax(np.concatenate(logs))
    if not at_zero and weights[0] * odds_needed(believed) >= 1 - weights[0]:
        return Fit((shapes[0]._replace(weight=1.0),))
    return Fit(_few(shapes, weights), bool(at_zero and weights[0] < _SURELY_NOT))


def _thinned(ordered: Floats) -> tuple[Floats, Floats]:
    """The extremes as they are and the rest as the means of blocks, with the count behind each."""
    count = len(ordered)
    if count <= 2 * _EXTREMES + _BLOCKS:
        return ordered, np.ones(count)
    edge = special.ndtri(_EXTREMES / count)
    middle = np.round(count * special.ndtr(np.linspace(edge, -edge, _BLOCKS))).astype(int)
    starts = np.unique([*range(_EXTREMES), *middle, *range(count - _EXTREMES, count)])
    counts = floats(np.diff(starts, append=count))
    return np.add.reduceat(ordered, starts) / counts, counts


def _tailed(ordered: Floats) -> _Candidates:
    """Curves whose slope is 1 / √((1 + lean v)² + (tail v)²), at v robust sds from the median."""
    median = float(np.median(ordered))
    distances = np.abs(ordered - median)
    # One reading that is far beyond the rest must not set the scale.
    furthest = _FURTHEST * np.quantile(distances, 0.8) or math.inf
    scale = math.sqrt(math.pi / 2) * float(np.minimum(distances, furthest).mean())
    leans = np.concatenate([-_LEANS[::-1], [0], _LEANS])
    lean, tail = (each.ravel() for each in np.meshgrid(leans, _TAILS))
    # Mild departures are the more common. The gradients are the room that each point stands for.
    room = np.outer(np.gradient(_TAILS), np.gradient(leans)).ravel()
    prior = room / ((1 + (lean / 0.4) ** 2) * (1 + (tail / 0.6) ** 2))
    size = scale / (lean**2 + tail**2)
    return _Candidates("tailed", median - lean * size, tail * size, 0.45 * prior / prior.sum())


def _student(ordered: Floats) -> _Candidates:
    """Each t at about the scale that gives the readings' mean distance from their mean."""
    factors, freedom = (each.ravel() for each in np.meshgrid([0.9, 1, 1.1], _FREEDOMS))
    distance = np.sqrt(freedom / math.pi) / special.poch((freedom - 1) / 2, 0.5)
    scales = factors * np.abs(ordered).mean() / distance
    return _Candidates("student", scales, freedom, np.full(len(scales), 0.3 / len(scales)))


def _wild(count: int) -> _Candidates:
    grids = np.geomspace(3, 1000, 20), np.geomspace(0.5 / count, 0.1, 8)
    times, share = (each.ravel() for each in np.meshgrid(*grids))
    # Wild readings that are too rare to have been seen are no finding.
    prior = np.minimum(share * count / 3, 1) ** 2 / times
    return _Candidates("wild", times, share, 0.02 * prior / prior.sum())


def _humps(u: Floats, shares: Floats, worth: float) -> _Candidates:
    """The best two humps, by the EM algorithm from a few starts."""
    upper = floats(shares.cumsum() > floats([[0.25], [0.5], [0.75]]))
    mean = u @ shares
    variance = (u - mean) ** 2 @ shares
    for _ in range(40):
        share = np.clip(upper @ shares, 1e-6, 1 - 1e-6)[:, None]
        apart = (upper * (u - mean)) @ shares[:, None] / (share * (1 - share))
        noise = np.maximum(variance - share * (1 - share) * apart**2, 1e-6)
        odds = special.logit(share) + apart * (u - mean - (0.5 - share) * apart) / noise
        upper = special.expit(odds)
    gaps, share = (apart / np.sqrt(noise)).ravel(), share.ravel()
    # A small far hump is a few wild readings, beyond which there may be wilder.
    real = (np.minimum(share, 1 - share) >= max(_SMALLEST_HUMP, 4 / worth)) & (gaps > 2)
    # Schwarz's charge for two fitted parameters.
    prior = np.full(real.sum(), 0.3 * 8 / worth / max(real.sum(), 1))
    return _Candidates("humps", gaps[real], share[real], prior)


def _few(shapes: list[Shape], weights: Floats) -> tuple[Shape, ...]:
    """Those that best stand for the rest, each with the weight of all that are nearest to it."""
    kept = np.flatnonzero(weights > 1e-4 * weights.max())
    shapes, weights = [shapes[at] for at in kept], weights[kept]
    # They are told apart by where they put limits at a few distances.
    marks = np.clip([shape.scores([-6, -3, 3, 6, 12]) for shape in shapes], -7, 7)
    apart = ((marks[:, None] - marks) ** 2).sum(axis=-1)
    chosen: list[int] = []
    nearest = np.full(len(shapes), np.inf)
    while len(chosen) < MOST_SHAPES and weights @ nearest > 0.005:
        chosen.append(int((np.minimum(apart, nearest) @ weights).argmin()))
        nearest = np.minimum(nearest, apart[chosen[-1]])
    totals = np.bincount(apart[chosen].argmin(axis=0), weights / weights.sum(), len(chosen))
    ranked = sorted(zip(totals, chosen, strict=True), reverse=True)
    return tuple(shapes[at]._replace(weight=float(total)) for total, at in ranked if total > 1e-3)
