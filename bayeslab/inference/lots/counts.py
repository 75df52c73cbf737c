"""A history of lots, and how much they vary beyond chance."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from bayeslab.errors import InputError
from bayeslab.inference.kinds import Kind
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.inference.numerics.validation import amounts

_MOST_BINOMIAL_SPREAD = 0.9


@dataclass(frozen=True)
class Lots:
    """Defects and sizes. Lots' true rates have variance `spread` times that of one item."""

    defects: Floats
    sizes: Floats
    kind: Kind

    @classmethod
    def checked(cls, defects: ArrayLike, sizes: ArrayLike, kind: Kind) -> Self:
        counts, items = amounts("number of defects", defects), checked_lot_sizes(sizes)
        if counts.shape != items.shape or counts.size == 0:
            raise InputError(
                f"There are {counts.size:,} counts of defects and {items.size:,} lot sizes. "
                "Give one of each for at least one lot."
            )
        if kind == "rate" and (over := np.flatnonzero(counts > items)).size:
            raise InputError(
                f"Lot {over[0] + 1:,} has {counts[over[0]]:,.12g} defects in "
                f"{items[over[0]]:,.12g} items. Correct it, or count defects per unit."
            )
        return cls(counts, items, kind)

    @property
    def bounded(self) -> float:
        """1 when an item is defective once at most, else 0. Formulas for both differ by this."""
        return float(self.kind == "rate")

    def item_variance(self, rate: Floats) -> Floats:
        return rate * (1 - self.bounded * rate)

    def discounted(self, spread: float) -> Self:
        """The lots shrunk to the sizes that would be as informative with no spread (Williams)."""
        inflation = 1 + spread * np.maximum(self.sizes - self.bounded, 0)
        return type(self)(self.defects / inflation, self.sizes / inflation, self.kind)

    def spread(self) -> float:
        """The moment estimate from Pearson's statistic, shifts in the process included."""
        size = self.sizes.sum()
        rate = self.defects.sum() / size
        variance = self.item_variance(rate)
        squares = ((self.defects - rate * self.sizes) ** 2 / self.sizes).sum()
        freedom = self.sizes.size - 1
        gain = size - (self.sizes**2).sum() / size - self.bounded * freedom
        return self._spread(squares - freedom * variance, variance * gain if freedom else 0)

    def short_term_spread(self) -> float:
        """The same from neighbouring lots alone, which a lasting shift hardly touches."""
        pair = self.sizes[1:] + self.sizes[:-1]
        harmonic = self.sizes[1:] * self.sizes[:-1] / pair
        variance = self.item_variance((self.defects[1:] + self.defects[:-1]) / pair)
        variance *= pair / np.maximum(pair - self.bounded, pair / 2)
        squares = np.diff(self.defects / self.sizes) ** 2 * harmonic
        return self._spread(
            (squares - variance).sum(), (variance * (2 * harmonic - self.bounded)).sum()
        )

    def _spread(self, excess: float, gain: float) -> float:
        if gain <= 1e-9 * excess or excess <= 0:
            return 0.0
        return float(min(excess / gain, _MOST_BINOMIAL_SPREAD if self.bounded else np.inf))


def checked_lot_sizes(sizes: ArrayLike) -> Floats:
    items = np.atleast_1d(amounts("lot size", sizes))
    if (empty := np.flatnonzero(items == 0)).size:
        raise InputError(f"Lot {empty[0] + 1:,} has a size of 0. Leave it out.")
    return items
