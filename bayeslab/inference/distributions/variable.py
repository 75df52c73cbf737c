"""The interface that beliefs, predictions and contrasts share."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayeslab.inference.numerics.arrays import Floats, elementwise, floats
from bayeslab.inference.numerics.validation import whole

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class RandomVariable(ABC):
    """An uncertain number."""

    @property
    @abstractmethod
    def mean(self) -> float | None: ...

    @property
    @abstractmethod
    def median(self) -> float: ...

    @abstractmethod
    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """The range that leaves half of 1 - `level` on each side."""

    @elementwise
    def cdf(self, x: ArrayLike) -> Floats:
        """The chance of `x` or less."""
        return self._cdf(floats(x))

    def sample(self, size: int, *, seed: int | np.random.Generator | None = None) -> NDArray[Any]:
        """Independent draws. The same seed gives the same draws."""
        if isinstance(seed, int | float):
            seed = int(whole("seed", seed))
        return self._draw(np.random.default_rng(seed), int(whole("number of draws", size)))

    def plot(self) -> "Figure":
        """A Plotly figure of the density, or of the chance of each count."""
        from plotly.graph_objects import Figure  # only here, so that the library loads without it

        return Figure(self._figure())

    @abstractmethod
    def _cdf(self, x: Floats) -> Floats: ...

    @abstractmethod
    def _draw(self, random: np.random.Generator, size: int) -> NDArray[Any]: ...

    @abstractmethod
    def _figure(self) -> dict[str, Any]:
        """The figure in Plotly's schema."""


def density_figure(x: Floats, density: Floats, peak: float) -> dict[str, Any]:
    return {
        "data": [{"type": "scatter", "x": x, "y": density, "mode": "lines", "fill": "tozeroy"}],
        "layout": {"yaxis": {"title": "Density", "range": [0, 1.05 * peak]}},
    }
