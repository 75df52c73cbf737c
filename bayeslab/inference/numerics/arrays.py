"""The array types that the mathematics passes around."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]


def floats(values: ArrayLike) -> Floats:
    return np.asarray(values, dtype=np.float64)
