"""Pooling by quadrature, against PyMC's default sampler. It needs PyMC installed.

Each side gives every group's mean and 95% range. Errors are from a plain sum over a fine grid.
"""

import time
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

import numpy as np
from scipy import special

from bayeslab import pool_means, pool_rates
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.inference.pooling import Pooled
from bayeslab.topics.many_groups.shipped import RATS, SCHOOLS
from benchmarks.common import table

_TUMOURS, _RATS = RATS.rows.sample.values, RATS.rows.sample.sizes
_EFFECTS, _ERRORS = SCHOOLS.rows.sample.values, np.array(SCHOOLS.rows.sample.errors)
# Each group's mean and sd, and its chance below the value given for it.
Reference = tuple[Floats, Floats, Callable[[Floats], Floats]]


def _rats_on_a_grid() -> Reference:
    odds, worth = np.meshgrid(np.linspace(-3, -0.6, 240), np.exp(np.linspace(0, 12, 240)))
    a, b = ((worth * special.expit(sign * odds)).reshape(-1, 1) for sign in (1, -1))
    first, second = a + _TUMOURS, b + _RATS - _TUMOURS
    logs = (special.betaln(first, second) - special.betaln(a, b)).sum(axis=1)
    weights = special.softmax(logs + np.log(a * b * (a + b) ** -2.5).ravel())
    means = first / (first + second)
    squares = weights @ (means * (first + 1) / (first + second + 1))
    sds = np.sqrt(squares - (weights @ means) ** 2)
    return weights @ means, sds, lambda x: weights @ special.betainc(first, second, x)


def _schools_on_a_grid() -> Reference:
    spread = np.exp(np.linspace(-14, 9, 20_000))[:, None]
    precisions = 1 / (_ERRORS**2 + spread**2)
    total = precisions.sum(axis=1, keepdims=True)
    centre = (precisions * _EFFECTS).sum(axis=1, keepdims=True) / total
    logs = (np.log(precisions) - precisions * (_EFFECTS - centre) ** 2).sum(axis=1) / 2
    weights = special.softmax(logs + np.log(spread / np.sqrt(total)).ravel())
    pull = _ERRORS**2 * precisions
    means, variances = _EFFECTS + pull * (centre - _EFFECTS), pull * spread**2 + pull**2 / total
    sds = np.sqrt(weights @ (variances + means**2) - (weights @ means) ** 2)
    return weights @ means, sds, lambda x: weights @ special.ndtr((x - means) / np.sqrt(variances))


def _rats(pm: Any) -> None:
    shapes = pm.HalfFlat("shapes", shape=2)
    pm.Potential("prior", -2.5 * pm.math.log(shapes.sum()))
    groups = pm.Beta("groups", shapes[0], shapes[1], shape=len(_RATS))
    pm.Binomial("data", _RATS, groups, observed=_TUMOURS)


def _schools(pm: Any) -> None:
    scores = pm.Normal("scores", shape=len(_EFFECTS))
    groups = pm.Deterministic("groups", pm.Flat("centre") + pm.HalfFlat("spread") * scores)
    pm.Normal("data", groups, _ERRORS, observed=_EFFECTS)


def _sampled(model: Callable[[Any], None]) -> tuple[Floats, float]:
    """Rows of means, low ends and high ends; and the seconds, without those for compiling."""
    pm = import_module("pymc")
    with pm.Model():
        model(pm)
        result = pm.sample(random_seed=1, progressbar=False)
    draws = np.concatenate(result.posterior["groups"].values)
    figures = np.vstack([draws.mean(axis=0), np.quantile(draws, [0.025, 0.975], axis=0)])
    return figures, result.posterior.attrs["sampling_time"]


def _integrated(fit: Callable[[], Pooled]) -> tuple[Floats, float, float]:
    """The same rows; and the seconds for the means alone, and for all."""
    start = time.perf_counter()
    pooled = fit()
    fitted = time.perf_counter()
    figures = np.vstack([pooled.means, *pooled.intervals(0.95)])
    return figures, fitted - start, time.perf_counter() - start


def _errors(figures: Floats, reference: Reference) -> list[str]:
    (means, low, high), (exact, sds, below) = figures, reference
    tails = np.abs([below(low) - 0.025, below(high) - 0.975])
    return [f"{(np.abs(means - exact) / sds).max():.0e}", f"{tails.max():.0e}"]


def _rows() -> Iterator[list[object]]:
    for name, fit, model, grid in (
        ("71 groups of rats", lambda: pool_rates(_TUMOURS, _RATS), _rats, _rats_on_a_grid),
        ("Eight schools", lambda: pool_means(_EFFECTS, _ERRORS), _schools, _schools_on_a_grid),
    ):
        reference = grid()
        # The best of three, so that PyMC's compiled code is in its cache.
        theirs, seconds = min((_sampled(model) for _ in range(3)), key=lambda run: run[1])
        ours, for_means, for_all = min((_integrated(fit) for _ in range(3)), key=lambda run: run[2])
        yield [name, "PyMC", 1000 * seconds, "", "", *_errors(theirs, reference)]
        ratios = seconds / for_means, seconds / for_all
        yield [name, "BayesLab", 1000 * for_all, *ratios, *_errors(ours, reference)]


def main() -> None:
    speed = ["ms", "Times faster, for the means", "And with the ranges"]
    errors = ["Worst error of a mean, in sds", "Worst error of a tail's chance"]
    table("Pooling against PyMC", ["Data", "By", *speed, *errors], _rows())
