"""The array types that the mathematics passes around."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Protocol, cast, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]


def floats(values: ArrayLike) -> Floats:
    return np.asarray(values, dtype=np.float64)


def distinct(values: Floats) -> Floats:
    """Sorted, with no repeats. For a few hundred values this is twice as quick as `np.unique`."""
    values = np.sort(values, axis=None)
    return values.compress(np.concatenate([[True], values[1:] > values[:-1]])[: values.size])


class Elementwise(Protocol):
    """A method that gives a float for a number, and an array for an array or a list."""

    @overload
    def __call__(self, x: float, /) -> float: ...
    @overload
    def __call__(self, x: ArrayLike, /) -> Floats: ...


def elementwise(method: Callable[[Any, ArrayLike], Floats]) -> Elementwise:
    @wraps(method)
    def plain(*args: Any, **named: Any) -> float | Floats:
        values = method(*args, **named)
        return values if values.ndim else float(values)

    return cast(Elementwise, plain)
