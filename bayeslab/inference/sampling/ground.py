"""The line that a chain walks along, and the belief's height at each place on it."""

import math
from functools import lru_cache

import numpy as np

from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics.arrays import Floats, Indices, Mask, floats

_PIECES = 4000
_LOWEST = -1e6
# Amid a density, a single value's stretch is this share of the density's spread.
_STRETCH = 0.5


@lru_cache(maxsize=16)
def spread_of(belief: Distribution) -> float:
    """The sd, or where tails make that huge, half the width of the 95% range."""
    low, high = belief.interval(0.95)
    return min(belief.sd, (high - low) / 2 or math.inf)


class Ground:
    """A random step never lands on a given value, so each with a chance of its own gets a stretch.

    Its height there is its chance over the stretch's length. The stretches of a list adjoin, and
    with no such values a place is simply the value. The log of the height is kept as short
    straight pieces, because a chain asks for one place at a time.
    """

    def __init__(self, belief: Distribution) -> None:
        self.belief = belief
        self._values, self._chances = belief.atoms
        parts, count = belief.smooth_parts, len(self._values)
        if parts:
            spread = sum(weight * spread_of(part) for weight, part in parts)
            self._length = _STRETCH * spread / sum(w for w, _ in parts) / max(count, 1)
            self._starts = self._values + self._length * np.arange(count)
        else:
            gaps = np.diff(self._values)
            self._length = float(np.median(gaps)) if count > 1 else abs(self._values[0]) / 10 or 1.0
            self._starts = self._values[0] + self._length * (np.arange(count) - 0.5)
        marks = np.concatenate([[], *(part.landmarks for _, part in parts), belief.corners])
        marks = self.places(marks[np.isfinite(marks)])
        marks = np.unique(np.concatenate([marks, self._starts, self._starts + self._length]))
        each = max(_PIECES // len(marks), 8 if parts else 1)
        cuts = np.arange((len(marks) - 1) * each + 1) / each
        self.knots = np.unique(np.interp(cuts, np.arange(len(marks)), marks))
        # Each piece is fitted inside its ends, at which the height may jump or be infinite.
        gaps = np.diff(self.knots)
        first, last = (self._log_heights(self.knots[:-1] + at * gaps) for at in (0.21, 0.79))
        self.rises = (last - first) / 0.58
        self.bases = first - 0.21 * self.rises

    def places(self, values: Floats) -> Floats:
        """Where these values lie. One with a stretch lies in the middle of it."""
        below, up_to = (self._values.searchsorted(values, side) for side in ("left", "right"))
        origin = values if self.belief.smooth_parts else self._starts[0]
        return floats(origin + self._length * (below + up_to) / 2)

    def values(self, places: Floats) -> Floats:
        """The value at each place. Past the ends of a list they go on as impossible ones."""
        if not len(self._values):
            return places
        at, within = self._stretch_at(places)
        beyond = places - self._starts[at] - self._length * (places >= self._starts[at])
        return floats(self._values[at] + np.where(within, 0, beyond))

    def _stretch_at(self, places: Floats) -> tuple[Indices, Mask]:
        """The last stretch to start before each place, or the first, and whether it is in it."""
        at = np.maximum(self._starts.searchsorted(places, "right") - 1, 0)
        return at, (places >= self._starts[at]) & (places < self._starts[at] + self._length)

    def _log_heights(self, places: Floats) -> Floats:
        logs = self.belief.logpdf(self.values(places))
        if len(self._values):
            at, within = self._stretch_at(places)
            logs = np.where(within, np.log(self._chances[at]) - math.log(self._length), logs)
        return floats(np.clip(logs, _LOWEST, -_LOWEST))


ground_of = lru_cache(maxsize=16)(Ground)
