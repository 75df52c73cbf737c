"""Residuals that follow one another, as those of a monthly series do.

Each is taken to be some share of the last, plus fresh noise: an AR(1). A short series says little
of that share, and a slope's doubt depends on it steeply, so the doubt is averaged over its
posterior. Plugging in the best guess would leave the range far too narrow.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from bayeslab.inference.numerics.arrays import Floats, floats

FEWEST = 8
_SHARES, _LAGS = 120, 150
# Quarters, weekdays and months. In a longer series, seasons cannot pass for drift.
_PERIODS, _LONGEST_SEASONAL, _SEASON_ALARM = (4, 7, 12), 2000, 0.005


def _seasons(values: Floats) -> Floats:
    """A column for each season but one, or none. Seasons even out, where drift does not."""
    turns, least, found = np.arange(len(values)), _SEASON_ALARM, 1
    for period in (p for p in _PERIODS if 2 * p <= len(values) <= _LONGEST_SEASONAL):
        season, freedom = turns % period, len(values) - period
        means = (np.bincount(season, values) / np.bincount(season))[season]
        ratio = means.var() / max((values - means).var(), 1e-20) * freedom / (period - 1)
        if (chance := special.fdtrc(period - 1, freedom, ratio)) < least:
            least, found = chance, period
    return floats(turns[:, None] % found == np.arange(1, found))


@dataclass(frozen=True, eq=False)
class Series:
    """`shapes` are orthonormal rows, such as a level and a slope, and `misses` what they leave."""

    shapes: Floats
    misses: Floats

    @classmethod
    def of(cls, z: Floats, values: Floats, degree: int) -> "Series":
        """About a polynomial in z, and about any seasons."""
        seasons = _seasons(values).T
        shapes = np.empty((degree + 1 + len(seasons), len(z)))
        # Gram and Schmidt's way, in place: a QR of a million rows takes several copies of them.
        for at, shape in enumerate(shapes):
            shape[:] = z**at if at <= degree else seasons[at - degree - 1]
            for _ in range(2):
                shape -= (shapes[:at] @ shape) @ shapes[:at]
            shape /= np.linalg.norm(shape) or 1
        return cls(shapes, values - (shapes @ values) @ shapes)

    @property
    def freedom(self) -> int:
        return len(self.misses) - len(self.shapes)

    @property
    def variance(self) -> float:
        return float(self.misses @ self.misses) / self.freedom

    @property
    def chance_if_independent(self) -> float:
        """Of so high a correlation between neighbours: Durbin and Watson's test, nearly."""
        if not self.variance > 1e-20:
            return 1.0
        found = self.misses[1:] @ self.misses[:-1] / (self.misses @ self.misses)
        expected = -(self.shapes[:, 1:] * self.shapes[:, :-1]).sum() / self.freedom
        return float(special.ndtr((expected - found) * math.sqrt(len(self.misses) + 3)))

    def widening(self, shape: int) -> float:
        """What a coefficient's variance must be multiplied by, for its 95% range to be right."""
        _, weights, variances = self._posterior
        sds = np.sqrt(variances * self._sums(shape) / self.variance)[weights > 1e-6]
        reaches = np.geomspace(sds.min(), sds.max(), 24)
        usual = special.stdtrit(self.freedom, 0.975)
        held = special.stdtr(self.freedom, usual * reaches[:, None] / sds) @ weights[weights > 1e-6]
        return float(np.exp(2 * np.interp(0.975, held, np.log(reaches))))

    def level_and_noise(self) -> tuple[float, float]:
        """The same for the level and for one value, at the median share.

        A series that wanders freely has neither, so the fit may have absorbed half at most.
        """
        sums = [self._sums(shape) for shape in range(len(self.shapes))]
        left = (len(self.misses) - np.sum(sums, axis=0)) / self.freedom
        median = int(self._posterior[1].cumsum().searchsorted(0.5))
        at = min(median, max(int((left >= 0.5).sum()) - 1, 0))
        return float(sums[0][at] / left[at]), float(1 / left[at])

    @cached_property
    def _posterior(self) -> tuple[Floats, Floats, Floats]:
        """Shares from 0 to nearly 1, their weights, and the variance of one value given each."""
        shares = np.tanh(np.linspace(0, math.log(len(self.misses)) / 2 + 3, _SHARES))
        rows, share = [*self.shapes, self.misses], shares[:, None, None]

        def products(first: slice, second: slice) -> Floats:
            return floats([[a[first] @ b[second] for b in rows] for a in rows])

        beside, inner = products(np.s_[1:], np.s_[:-1]), products(np.s_[1:-1], np.s_[1:-1])
        squares = products(np.s_[:], np.s_[:]) - share * (beside + beside.T) + share * share * inner
        log_shapes = np.linalg.slogdet(squares[:, :-1, :-1])[1]
        log_left = np.linalg.slogdet(squares)[1] - log_shapes
        # The restricted likelihood and Jeffreys' prior on this grid each give a root of `fresh`.
        fresh = 1 - shares * shares
        weights = special.softmax(np.log(fresh) - (log_shapes + self.freedom * log_left) / 2)
        return shares, weights, np.exp(log_left) / self.freedom / fresh

    def _sums(self, shape: int) -> Floats:
        """For each share, the variance of a coefficient over that of one value."""
        count = len(self.misses)
        # Far lags are taken in bunches, so that the work does not grow with their number.
        edges = np.unique(np.geomspace(1, count, _LAGS).round().astype(int))
        values = self.shapes[shape]
        rest = values[::-1].cumsum()[::-1].copy()
        # For each edge, the sum of the products of all pairs at least that far apart.
        bunches = -np.diff([values[: count - lag] @ rest[lag:] for lag in edges])
        powers = self._posterior[0][:, None] ** ((edges[:-1] + edges[1:] - 1) / 2)
        return floats(np.maximum(1 + 2 * powers @ bunches, 1e-12))
