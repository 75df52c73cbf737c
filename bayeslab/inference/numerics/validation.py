"""Checks on numbers where they enter. Each returns floats or raises an `InputError`."""

import math
from decimal import Decimal

import numpy as np
from numpy.typing import ArrayLike

from bayeslab.errors import InputError
from bayeslab.inference.numerics.arrays import Floats, floats


def written(value: float) -> str:
    """A number for a message: with no exponent, unless it would take a line of zeros."""
    text = f"{value:,.12g}"
    return f"{Decimal(text):,f}" if "e" in text and 1e-30 < abs(value) < 1e30 else text


def finite(name: str, value: float) -> float:
    if not math.isfinite(value):
        raise InputError(f"The {name} must be a finite number, not {value}.")
    return float(value)


def positive(name: str, value: float) -> float:
    if not 0 < value < math.inf:
        raise InputError(f"The {name} must be a number above 0, not {written(value)}.")
    return float(value)


def not_negative(name: str, value: float) -> float:
    if not 0 <= value < math.inf:
        raise InputError(f"The {name} must be 0 or more, not {written(value)}.")
    return float(value)


def whole(name: str, value: float, *, least: int = 0) -> float:
    if not (least <= value < math.inf and value == int(value)):
        raise InputError(
            f"The {name} must be a whole number, {least} or more, not {written(value)}."
        )
    return float(value)


def counted(name: str, value: float) -> float:
    """A count of things seen. A fraction here is usually a share given in its place."""
    if not_negative(name, value) != int(value):
        raise InputError(
            f"The {name} must be a whole number, not {written(value)}. Give the count itself, "
            "and a weight if each observation should count for less."
        )
    return float(value)


def chance(name: str, value: float) -> float:
    if not 0 <= value <= 1:
        raise InputError(f"The {name} must be from 0 to 1, not {written(value)}.")
    return float(value)


def inner_chance(name: str, value: float) -> float:
    if not 0 < value < 1:
        raise InputError(f"The {name} must be above 0 and below 1, not {written(value)}.")
    return float(value)


def tail_of(level: float) -> float:
    """The chance left on each side of an equal-tailed interval."""
    return (1 - inner_chance("level", level)) / 2


def ordered(low: float, high: float) -> None:
    if not finite("low end", low) < finite("high end", high):
        raise InputError(
            f"The low end, {written(low)}, must be below the high end, {written(high)}."
        )


def failures_of(successes: float, trials: float) -> float:
    """The failures among `trials`, once the two counts are known to fit together."""
    if not_negative("number of successes", successes) > not_negative("number of trials", trials):
        raise InputError(
            f"{written(successes)} successes need at least as many trials, not {written(trials)}."
        )
    return float(trials - successes)


def split_trials(successes: ArrayLike, trials: ArrayLike) -> tuple[Floats, Floats]:
    """Successes and failures, for arrays of counts that fit together."""
    k, n = floats(successes), floats(trials)
    if n.ndim and k.shape != n.shape:
        raise InputError(
            f"Give one number of trials for each of {k.size:,} counts, not {n.size:,}."
        )
    unfit = ~((k >= 0) & (k <= n) & (n < math.inf))
    if unfit.any():
        failures_of(k[unfit][0], np.broadcast_to(n, k.shape)[unfit][0])
    return k, floats(n - k)


def chances(name: str, values: ArrayLike) -> Floats:
    values = floats(values)
    outside = ~((values >= 0) & (values <= 1))
    if outside.any():
        chance(name, values[outside][0])
    return values


def amounts(name: str, values: ArrayLike) -> Floats:
    values = floats(values)
    wrong = ~((values >= 0) & (values < math.inf))
    if wrong.any():
        not_negative(name, values[wrong][0])
    return values


def readings(values: ArrayLike) -> Floats:
    values = floats(values)
    if not np.isfinite(values).all():
        finite("value", values[~np.isfinite(values)][0])
    return values


def store(frozen: object, **fields: object) -> None:
    """Put checked values back into a frozen dataclass from its `__post_init__`."""
    for name, value in fields.items():
        object.__setattr__(frozen, name, value)
