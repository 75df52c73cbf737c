"""The MAP of a linear regression: ridge under a normal prior, lasso under a Laplace prior."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from bayeslab.errors import InputError
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.validation import not_negative, positive, readings, whole
from bayeslab.inference.sequences import stream

Penalty = Literal["normal", "laplace"]
#: The rows on which the app shows a penalty at work.
MADE_UP_ROWS = 40
_ROUNDING = 1e-13


def penalty_strength(*, noise_sd: float, prior: Penalty, prior_scale: float) -> float:
    """The λ in RSS + λ Σw² (normal, with sd `prior_scale`) or RSS + λ Σ|w| (Laplace)."""
    ratio = positive("noise sd", noise_sd) / positive("prior scale", prior_scale)
    if prior == "normal":
        return ratio * ratio
    if prior == "laplace":
        return 2 * noise_sd * ratio
    raise InputError(f"The prior must be normal or laplace, not {prior}.")


def penalised_map(
    x: ArrayLike, y: ArrayLike, *, noise_sd: float, prior: Penalty, prior_scale: float
) -> Floats:
    """The most probable coefficients, with no intercept. `x` has a row for each value of `y`."""
    return coefficient_paths(x, y, noise_sd=noise_sd, prior=prior, scales=[prior_scale]).ravel()


def coefficient_paths(
    x: ArrayLike, y: ArrayLike, *, noise_sd: float, prior: Penalty, scales: ArrayLike
) -> Floats:
    """A row of MAP coefficients for each prior scale."""
    x, y = readings(x), readings(y)
    if x.ndim != 2 or y.shape != x.shape[:1] or x.size == 0:
        raise InputError(f"Give one row of features for each of the {y.size:,} outcomes.")
    strengths = [
        penalty_strength(noise_sd=noise_sd, prior=prior, prior_scale=scale)
        for scale in floats(scales).ravel().tolist()
    ]
    return (_ridge if prior == "normal" else _lasso)(x, y, floats(strengths))


def seeded_regression(
    *, coefficients: Sequence[float] | Floats, rows: int, noise_sd: float, seed: int
) -> tuple[Floats, Floats]:
    """Standard normal features and their noisy outcomes. More rows extend fewer."""
    truth = readings(coefficients)
    shape = int(whole("number of rows", rows, least=1)), len(truth) + 1
    noise = stream("regression", seed).standard_normal(shape)
    x = noise[:, 1:]
    return x, x @ truth + not_negative("noise sd", noise_sd) * noise[:, 0]


def _ridge(x: Floats, y: Floats, strengths: Floats) -> Floats:
    left, singular, right = np.linalg.svd(x, full_matrices=False)
    # What rounding leaves of a repeated column would be blown up by a weak penalty.
    real = singular > 1e-15 * singular[0]
    shrunk = singular[real] / (singular[real] ** 2 + strengths[:, None])
    return floats((shrunk * (y @ left[:, real])) @ right[real])


def _lasso(x: Floats, y: Floats, strengths: Floats) -> Floats:
    """Follow the exact path down from a penalty that zeroes everything (Efron et al., 2004).

    With `limit` = λ / 2, every correlation with the residual lies within ±limit, and those of
    the non-zero coefficients lie on it. Between the kinks where that set changes, all is linear.
    """
    limits = strengths / 2
    paths = np.zeros((len(limits), x.shape[1]))
    signs = np.zeros(x.shape[1])
    noise = _ROUNDING * np.linalg.norm(x, axis=0) * np.linalg.norm(y)
    pending, limit = np.ones(len(limits), dtype=bool), np.inf
    while pending.any():
        active = signs != 0
        basis, triangle = np.linalg.qr(x[:, active])
        tilt = np.linalg.solve(triangle.T, signs[active])
        # coefficients = fit - limit * shrink, and correlations = left_over + limit * pull
        fit, shrink = np.zeros((2, len(signs)))
        fit[active], shrink[active] = np.linalg.solve(triangle, np.c_[y @ basis, tilt]).T
        left_over, pull = (y - basis @ (y @ basis)) @ x, basis @ tilt @ x

        kinks = np.zeros(len(signs))
        room = 1 - np.sign(left_over) * pull
        joins = ~active & (np.abs(left_over) > noise) & (room > _ROUNDING)
        kinks[joins] = np.abs(left_over[joins]) / room[joins]
        leaves = (signs * shrink < 0) & (signs * fit < -noise / np.maximum((x * x).sum(0), 1e-300))
        kinks[leaves] = fit[leaves] / shrink[leaves]
        limit = min(limit, float(kinks.max()))

        reached = pending & (limits >= limit * (1 - _ROUNDING))
        rows = fit[active] - limits[reached, None] * shrink[active]
        is_real = rows * signs[active] > _ROUNDING * np.abs(fit[active])
        paths[np.ix_(reached, active)] = np.where(is_real, rows, 0.0)
        pending &= ~reached
        # Taking the first of tied features is Murty's rule, under which the search cannot cycle.
        changed = int(np.argmax(kinks >= limit * (1 - _ROUNDING)))
        signs[changed] = 0.0 if active[changed] else np.sign(left_over[changed])
    return paths
