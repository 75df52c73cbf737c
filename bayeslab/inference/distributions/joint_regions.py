"""The smallest regions of mean and noise, when the belief about the mean has any shape.

Given the mean, let t be the log of the precision over its likeliest value. The joint log density
is then a ridge height that depends on the mean alone, less (shape + 1) (exp(t) - 1 - t).
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import special

from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics import regions
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.validation import inner_chance

_SCORES = np.linspace(0, 8, 161)[1:]
_FALLS = np.linspace(0, 8, 65) ** 2 / 2
_ALONG = (1 - np.cos(np.linspace(0, np.pi, 49))) / 2


class Ridge:
    """Given the mean, the variance is inverse gamma with `shape` + 1/2 and that mean's `scale`."""

    def __init__(self, mean: Distribution, shape: float, scale: Callable[[Floats], Floats]) -> None:
        self._mean, self._shape, self._scale = mean, shape, scale

    def peak(self) -> tuple[float, float]:
        x = self._mean.curve()[0]
        best = regions.summit(self._height, x, self._height(x))
        return best, float(self._sd(floats(best), floats(0)))

    def contours(self, masses: Sequence[float]) -> list[list[Floats]]:
        """For each chance, a closed curve of means and sds round each piece of its region."""
        ends = self._ends(_SCORES**2 / 2)
        below = special.gammainc(self._shape + 0.5, (self._shape + 1) * np.exp(ends))
        values, shares = self._mean.points()
        x = self._mean.curve()[0]
        logs, top = self._log_height(values), float(self._log_height(x).max())
        spare = np.sqrt(2 * np.maximum(logs - top + _FALLS[:, None], 0))
        held = np.interp(spare, np.append(0, _SCORES), np.append(0, below[1] - below[0])) @ shares
        wanted = [inner_chance("chance in a contour", mass) for mass in masses]
        falls = np.interp(-np.log1p(-floats(wanted)), -np.log(np.maximum(1 - held, 1e-300)), _FALLS)
        return [self._outlines(x, top - fall) for fall in falls.tolist()]

    def _outlines(self, x: Floats, level: float) -> list[Floats]:
        over = self._log_height(x) - level
        outlines = []
        for first, last in regions.runs(floats(np.arange(x.size)), over > 0):
            i, j = int(first), int(last)
            low = np.interp(0, over[max(i - 1, 0) : i + 1], x[max(i - 1, 0) : i + 1])
            high = np.interp(0, over[j : j + 2][::-1], x[j : j + 2][::-1])
            means = np.union1d(low + (high - low) * _ALONG, x[i : j + 1])
            sds = self._sd(means, self._ends(np.maximum(self._log_height(means) - level, 1e-12)))
            there, back = np.column_stack([means, sds[0]]), np.column_stack([means, sds[1]])
            outlines.append(np.concatenate([there, back[::-1], there[:1]]))
        return outlines

    def _height(self, x: Floats) -> Floats:
        return floats(self._mean.pdf(x) / np.sqrt(self._scale(x)))

    def _log_height(self, x: Floats) -> Floats:
        return floats(np.log(np.clip(self._height(x), 1e-300, 1e300)))

    def _sd(self, x: Floats, t: Floats) -> Floats:
        return floats(np.sqrt(self._scale(x) / (self._shape + 1)) * np.exp(-t / 2))

    def _ends(self, falls: Floats) -> Floats:
        """The two values of t at which the log density has fallen so far."""
        falls = falls / (self._shape + 1)
        ends = np.stack([-np.sqrt(2 * falls), np.log1p(falls + np.sqrt(2 * falls))])
        for _ in range(6):  # Newton's method, on a convex function.
            ends -= (np.expm1(ends) - ends - falls) / np.expm1(ends)
        return ends
