"""The families that a prior can be made of, and what each of their numbers means."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from bayeslab.core.formats import exact
from bayeslab.core.rounding import tidy
from bayeslab.errors import InputError
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.distributions.laplace import Laplace
from bayeslab.inference.distributions.lognormal import LogNormal
from bayeslab.inference.distributions.normal import Normal
from bayeslab.inference.distributions.piecewise import Bars, Outline, Triangle, Uniform
from bayeslab.inference.distributions.points import Points
from bayeslab.inference.distributions.student import StudentT

MOST_VALUES = 10_000
# The height of the pad in each family that is made by hand, and the number of heights across it.
FULL_HEIGHT = {"drawn": 100, "chips": 10}
ACROSS = {"drawn": 51, "chips": 10}


class Parameter(NamedTuple):
    label: str
    # A place and a width are in the unknown's own unit, and anything else is a plain number.
    means: Literal["place", "width", "plain"]


@dataclass(frozen=True)
class Family:
    title: str
    parameters: Sequence[Parameter]
    build: Callable[..., Distribution]
    # Numbers that put about nine tenths of the belief between two values.
    spanning: Callable[[float, float], Sequence[float]] | None = None
    # Whether a run of heights, weights or values follows the parameters.
    has_more: bool = False
    # Whether it rules out all beyond its ends, so that it should start wide.
    has_ends: bool = False


def _steps(low: float, high: float, step: float, *weights: float) -> Distribution:
    if not (step > 0 and low <= high):
        raise InputError("A list must run upwards, in steps above 0. Check its ends and its step.")
    count = math.floor(min((high - low) / step, 1e15) + 1e-9) + 1
    if count > MOST_VALUES:
        raise InputError(
            f"Steps of {exact(step)} make {count:,} values, and a list holds {MOST_VALUES:,}."
            " Take larger steps."
        )
    # To the digits of the ends and the step, so that three steps of 0.1 reach exactly 0.3.
    digits = 13 - math.ceil(math.log10(max(abs(low), abs(high), step)))
    return _weighted(np.round(low + step * np.arange(count), digits).tolist(), weights)


def _weighted(values: Sequence[float], weights: Sequence[float]) -> Distribution:
    return Points(tuple(values), weights_for(values, weights))


def weights_for(values: Sequence[float], weights: Sequence[float]) -> tuple[float, ...]:
    """With none given, all are alike."""
    if len(values) > MOST_VALUES:
        raise InputError(f"A list holds {MOST_VALUES:,} values, not {len(values):,}. Shorten it.")
    if weights and len(weights) != len(values):
        raise InputError(
            f"There are {len(values):,} values and {len(weights):,} weights. Give a weight for"
            " each value, or none."
        )
    return tuple(weights or [1.0] * len(values))


def _by_hand(low: float, high: float, heights: Sequence[float], places: int) -> tuple[float, ...]:
    if low >= high:
        raise InputError("The drawing must start below where it ends. Change one of its ends.")
    if not any(heights):
        raise InputError("The prior is empty. Draw one, or choose another under “Your prior”.")
    return tuple(map(tidy, np.linspace(low, high, places)))


def _drawn(low: float, high: float, *heights: float) -> Distribution:
    return Outline(_by_hand(low, high, heights, len(heights)), heights)


def _chips(low: float, high: float, *chips: float) -> Distribution:
    return Bars(_by_hand(low, high, chips, len(chips) + 1), chips)


def _centred(reach: float, *rest: float) -> Callable[[float, float], Sequence[float]]:
    """For a family with nine tenths of its chance within `reach` scales of its centre."""
    return lambda low, high: ((low + high) / 2, (high - low) / 2 / reach, *rest)


def _lognormal_over(low: float, high: float) -> Sequence[float]:
    high = abs(high) or 1
    low = min(max(low, high / 100), high / 1.0001)
    return math.sqrt(low * high), math.log(high / low) / 3.3


def _beta_over(low: float, high: float) -> Sequence[float]:
    fitted = Beta.from_range(max(low, high * 1e-3), min(high, 0.999999), level=0.9)
    return fitted.alpha, fitted.beta


def _gamma_over(low: float, high: float) -> Sequence[float]:
    fitted = Gamma.from_range(max(low, high * 1e-3), high, level=0.9)
    return fitted.shape, fitted.rate


_LOW, _HIGH = Parameter("lowest value", "place"), Parameter("highest value", "place")
_EDGES = Parameter("left edge", "place"), Parameter("right edge", "place")
_CENTRE, _SCALE = Parameter("centre", "place"), Parameter("scale", "width")

FAMILIES: Mapping[str, Family] = {
    "uniform": Family(
        "Uniform", [_LOW, _HIGH], Uniform, lambda low, high: (low, high), has_ends=True
    ),
    "triangle": Family(
        "Triangle",
        [_LOW, Parameter("peak", "place"), _HIGH],
        Triangle,
        lambda low, high: (low, (low + high) / 2, high),
        has_ends=True,
    ),
    "beta": Family(
        "Beta", [Parameter("alpha", "plain"), Parameter("beta", "plain")], Beta, _beta_over
    ),
    "gamma": Family(
        "Gamma", [Parameter("shape", "plain"), Parameter("rate", "plain")], Gamma, _gamma_over
    ),
    "normal": Family("Normal", [_CENTRE, Parameter("sd", "width")], Normal, _centred(1.64)),
    "student": Family(
        "Student t",
        [_CENTRE, _SCALE, Parameter("degrees of freedom", "plain")],
        lambda centre, scale, df: StudentT(df, centre, scale),
        _centred(2.35, 3),
    ),
    "cauchy": Family(
        "Cauchy", [_CENTRE, _SCALE], lambda centre, scale: StudentT(1, centre, scale), _centred(6.3)
    ),
    "laplace": Family("Laplace", [_CENTRE, _SCALE], Laplace, _centred(2.3)),
    "lognormal": Family(
        "Lognormal",
        [Parameter("median", "place"), Parameter("sd of the logarithm", "plain")],
        LogNormal,
        _lognormal_over,
    ),
    "spike": Family(
        "A spike on one value",
        [Parameter("value", "place")],
        lambda value: Points((value,), (1.0,)),
        lambda low, high: ((low + high) / 2,),
    ),
    "drawn": Family("A drawing", _EDGES, _drawn, has_more=True),
    "chips": Family("Chips", _EDGES, _chips, has_more=True),
    "steps": Family("A list", [_LOW, _HIGH, Parameter("step", "width")], _steps, has_more=True),
    # Each value is followed by its weight.
    "list": Family("A list", [], lambda *pairs: _weighted(pairs[::2], pairs[1::2]), has_more=True),
}
