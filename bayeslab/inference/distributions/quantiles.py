"""Checks on a prior that is stated by two quantiles."""

import math
from typing import TypeVar

from bayeslab.errors import InputError
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics.validation import finite, inner_chance, written

Quantile = tuple[float, float]
"""A chance, and the value that has that chance below it."""
_Family = TypeVar("_Family", bound=Distribution)


def two_quantiles(first: Quantile, second: Quantile) -> tuple[Quantile, Quantile]:
    """The lower, then the higher."""
    lower, higher = sorted(
        (inner_chance("chance below a quantile", p), finite("quantile", x))
        for p, x in (first, second)
    )
    if lower[0] == higher[0]:
        raise InputError(f"Both quantiles are at {100 * lower[0]:.6g}%. Give two different ones.")
    if lower[1] >= higher[1]:
        raise InputError(
            f"The {100 * higher[0]:.6g}% point, {written(higher[1])}, must be above the "
            f"{100 * lower[0]:.6g}% point, {written(lower[1])}."
        )
    return lower, higher


def reached(prior: _Family, *quantiles: Quantile) -> _Family:
    """The prior, if the search for it did meet these quantiles."""
    if not all(math.isclose(prior.cdf(x), p, rel_tol=1e-4) for p, x in quantiles):
        raise InputError(
            f"No {type(prior).__name__} prior has both of these quantiles. "
            "Move the values closer together, or the chances further apart."
        )
    return prior
