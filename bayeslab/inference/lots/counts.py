"""The counts of a history of lots.

Their dispersion is the variance of the lots' true rates, over the variance of one item.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bayeslab.inference.kinds import Kind
from bayeslab.inference.numerics.arrays import Floats, Indices, Mask, floats

_MOST_BINOMIAL_DISPERSION = 0.9
_ENOUGH_STEPS = 20_000
_MEDIAN_SQUARE = 0.455
"""The median of a squared standard normal."""
_JUMP = 12.0
"""A step between neighbours is a freak's or a shift's from this many times its usual square."""


@dataclass(frozen=True, eq=False)
class Lots:
    """Defects and sizes, oldest first. Every size is above 0."""

    defects: Floats
    sizes: Floats
    kind: Kind

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, which: slice | Indices | Mask) -> Self:
        return type(self)(self.defects[which], self.sizes[which], self.kind)

    @property
    def rate(self) -> float:
        return float(self.defects.sum() / self.sizes.sum())

    @property
    def bounded(self) -> int:
        """1 when an item is defective once at most, else 0. Formulas for both differ by this."""
        return int(self.kind == "rate")

    def beyond_three_sigma(self) -> Indices:
        """The lots outside Shewhart's limits, which allow for chance alone."""
        rate = self.rate
        variances = self.sizes * (rate * (1 - self.bounded * rate))
        return np.flatnonzero((self.defects - rate * self.sizes) ** 2 > 9 * variances)

    def discounted(self, dispersion: float) -> Floats:
        """Defects and items, shrunk to what tells as much with no dispersion (Williams)."""
        inflation = 1 + dispersion * np.maximum(self.sizes - self.bounded, 0)
        return floats([self.defects, self.sizes]) / inflation

    def gain(self, first: Floats, second: Floats) -> Floats:
        """The deviance saved by giving two sets of defects and items a rate each."""
        return 2 * (self._fit(first) + self._fit(second) - self._fit(first + second))

    def dispersion_for(self, excess: float, gain: float) -> float:
        """The dispersion that adds `excess` to a variance, when each unit of it adds `gain`."""
        if excess <= 0 or gain <= 1e-9 * excess:
            return 0.0
        return float(min(excess / gain, _MOST_BINOMIAL_DISPERSION if self.bounded else np.inf))

    def short_term_dispersion(self, shift: int = 0) -> float:
        """From the steps between neighbours, less the jumps that freaks and shifts make.

        The step up to the lot at `shift` is left out however small it is.
        """
        if len(self) < 2:
            return 0.0
        if len(self) > _ENOUGH_STEPS:
            return self[-_ENOUGH_STEPS:].short_term_dispersion()
        pair = self.sizes[1:] + self.sizes[:-1]
        harmonic = self.sizes[1:] * self.sizes[:-1] / pair
        rate = (self.defects[1:] + self.defects[:-1]) / pair
        variance = rate * (1 - self.bounded * rate)
        variance *= pair / np.maximum(pair - self.bounded, pair / 2)
        squares = np.diff(self.defects / self.sizes) ** 2 * harmonic
        ratios = squares / np.maximum(variance, 1e-300)
        gains = np.maximum(2 * harmonic - self.bounded, 1e-12)
        rough = max(float(np.median((ratios / _MEDIAN_SQUARE - 1) / gains)), 0)
        usual = ratios <= _JUMP * (1 + rough * gains)
        usual[shift - 1 : shift] = False
        excess, gain = ((terms * usual).sum() for terms in (squares - variance, variance * gains))
        return self.dispersion_for(excess, gain)

    def _fit(self, counts: Floats) -> Floats:
        defects, items = counts[0], np.maximum(counts[1], 1e-200)
        fit = defects * np.log(np.maximum(defects / items, 1e-300))
        if self.bounded:
            clean = items - defects
            fit += clean * np.log(np.maximum(clean / items, 1e-300))
        return floats(fit)
