"""Solving for quantiles and parameters, without trusting a first guess."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bayeslab.inference.numerics.arrays import Floats

TailChance = Callable[[Floats, Any], Floats]
"""The tail chance at x for the targets that the second argument picks out, as a numpy index."""

_TOLERANCE = 1e-12
_NEWTON_STEPS = 12
_TINY = float(np.finfo(np.float64).tiny)


def refine(
    chance: TailChance, tails: Floats, guesses: Floats, support: tuple[float, float], *, upper: bool
) -> Floats:
    """The points of a non-negative support where the lower or upper tail chance equals `tails`.

    A guess stands if it gives the right chance, or if the right chance lies between its close
    neighbours. Any other is replaced: scipy's Beta quantile can be wrong in the first digit.
    """
    right = np.abs(chance(guesses, ...) - tails) <= _TOLERANCE * tails
    if right.all():
        return guesses
    sign = -1.0 if upper else 1.0
    doubtful = np.flatnonzero(~right)
    x = np.fmin(np.fmax(guesses, support[0]), support[1])  # these two also replace a NaN
    around = np.stack([x[doubtful] * (1 - _TOLERANCE), x[doubtful] * (1 + _TOLERANCE)])
    around[0] = np.minimum(around[0] - _TINY, 1e300)
    around[1] += _TINY
    before, after = sign * (chance(np.clip(around, *support), doubtful) - tails[doubtful])
    wrong = doubtful[~((before <= 0) & (after >= 0))]
    if wrong.size:
        x[wrong] = _search(
            lambda points: sign * (chance(points, wrong) - tails[wrong]), wrong.size, support
        )
    x[x <= _TINY] = 0.0
    return x


def refine_signed(
    chance: Callable[[Floats], Floats], tails: Floats, guesses: Floats, *, upper: bool
) -> Floats:
    """`refine` on the whole line: points below zero are found as their mirror images."""
    negative = (chance(np.zeros(1)) > tails) != upper
    x, half = np.empty(len(tails)), (0.0, np.inf)
    x[~negative] = refine(
        lambda x, _: chance(x), tails[~negative], guesses[~negative], half, upper=upper
    )
    x[negative] = -refine(
        lambda x, _: chance(-x), tails[negative], -guesses[negative], half, upper=not upper
    )
    return x


def _search(excess: Callable[[Floats], Floats], count: int, support: tuple[float, float]) -> Floats:
    """The first float at which each of `count` rising functions reaches 0.

    Non-negative floats sort like their bit patterns, so cutting those up finds 1e-300 as quickly
    as 0.3. Few functions get many cuts a round, because a numpy call costs more than a point.
    """
    low, high = (np.full(count, end).view(np.int64) for end in map(abs, support))
    pieces = max(2, 32 // count)
    cuts = np.arange(1, pieces)[:, None]
    while (width := high - low).max() > 1:
        step = -(-width // pieces)
        points = np.minimum(low + cuts * step, high)
        low = np.minimum(low + step * (excess(points.view(np.float64)) < 0).sum(axis=0), high)
        high = np.minimum(low + step, high)
    return high.view(np.float64)


def from_guesses(
    chance: Callable[[Floats], Floats],
    density: Callable[[Floats], Floats],
    tails: Floats,
    x: Floats,
    support: tuple[float, float],
    *,
    upper: bool,
) -> Floats:
    """Newton steps on the log of a tail chance, inside a bracket, and a search if those fail."""
    x, sign = x.copy(), -1.0 if upper else 1.0
    lows, highs = (np.full(x.shape, end) for end in support)
    rows = np.arange(x.size)
    for _ in range(_NEWTON_STEPS):
        at = x[rows]
        reached, height = chance(at), density(at)
        with np.errstate(all="ignore"):
            miss = sign * np.log(tails[rows] / reached)
            moved = at + miss * reached / height
            low = lows[rows] = np.where(miss > 0, at, lows[rows])
            high = highs[rows] = np.where(miss > 0, highs[rows], at)
            fits = (moved >= low) & (moved <= high) & np.isfinite(moved) & (height < np.inf)
            x[rows] = np.where(fits, moved, np.where(high - low < np.inf, (low + high) / 2, at))
        rows = rows[~(fits & (np.abs(miss) < 3e-7 * np.minimum(1 / tails[rows] - 1, 1)))]
        if not rows.size:
            return x
    if support[0] < 0:
        x[rows] = refine_signed(chance, tails[rows], x[rows], upper=upper)
    else:
        x[rows] = refine(lambda x, _: chance(x), tails[rows], x[rows], support, upper=upper)
    return x


def solve(rising: Callable[[float], float], start: float, step: float, *, limit: float) -> float:
    """The root of a rising function near `start`, or ±`limit` if there is none before that."""
    from scipy.optimize import brentq  # slow to import, and most pages never need it

    direction = -1.0 if rising(start) > 0 else 1.0
    near = start
    while True:
        far = min(max(near + direction * step, -limit), limit)
        if direction * rising(far) >= 0:
            return float(brentq(rising, near, far, xtol=1e-14, maxiter=200, disp=False))
        if abs(far) == limit:
            return far
        near, step = far, step * 3
