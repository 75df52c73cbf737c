"""The chance of each rank, with no sampling.

Once what the groups have in common is given, they are independent. So each group's rank is an
integral over its own value, of the number of others that lie above that value.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from bayeslab.inference.numerics.arrays import Floats, Indices, floats
from bayeslab.inference.numerics.validation import tail_of
from bayeslab.inference.pooling.mixtures import Mixtures

# Up to so many groups, the number above a value is found exactly. Past it, that is nearly normal.
_FEW = 30
_FEWEST_CELLS, _MOST_CELLS = 120, 300
# Past so many groups, tails are found at every few edges, and joined across short gaps in score.
_MANY, _STRIDE, _LONGEST_GAP = 100, 5, 0.6
_SCORES = np.linspace(-5, 5, 31)[:, None, None]


@dataclass(frozen=True, eq=False)
class Ranking:
    """`chances[j, r]` is the chance that group j has r groups ahead of it."""

    chances: Floats

    @property
    def best(self) -> Floats:
        return self.chances[:, 0]

    @property
    def expected(self) -> Floats:
        """Each group's mean rank, where 1 is the best."""
        return floats(self.chances @ np.arange(1, len(self.chances) + 1))

    def intervals(self, level: float = 0.95) -> tuple[Indices, Indices]:
        """The best and the worst rank that each group may plausibly have."""
        running, tail = self.chances.cumsum(axis=1)[:, :-1], tail_of(level)
        return 1 + (running <= tail).sum(axis=1), 1 + (running < 1 - tail).sum(axis=1)


def ranking(independent: Mixtures, *, lowest_first: bool) -> Ranking:
    """Within each part of these mixtures the groups must be independent."""
    count = len(independent.first)
    chances = np.zeros((count, count))
    for column, weight in enumerate(independent.weights):
        behind = _behind_each_edge(independent.part(column), lowest_first)
        at_most = (_counted if count <= _FEW else _approximated)(behind).cumsum(axis=1)
        # First place matters most, and is known better.
        at_most[:, 0] = _best(behind)
        chances += weight * np.diff(np.maximum.accumulate(at_most, axis=1), axis=1, prepend=0)
    return Ranking(chances)


def above_the_rest(independent: Mixtures) -> Floats:
    """Each group's chance of being above the mean of the others.

    In each part, that mean is taken to be of the groups' own family, with its true mean and sd.
    """
    means, variances = independent.part_moments()
    others = len(means) - 1
    doubts = np.maximum(variances.sum(axis=0) - variances, 1e-12 * variances.min(axis=0))
    rest = independent.with_moments((means.sum(axis=0) - means) / others, doubts / others**2)
    both = independent, rest
    places = (each.part_places() for each in both)
    edges = np.sort(np.concatenate([centres + sds * _SCORES for centres, sds in places]), axis=0)
    own, theirs = (
        np.pad(
            each.part_tails(edges, upper=False), [(1, 1), (0, 0), (0, 0)], constant_values=(0, 1)
        )
        for each in both
    )
    chances = (np.diff(own, axis=0) * (theirs[1:] + theirs[:-1]) / 2).sum(axis=0)
    return floats(chances @ independent.weights).clip(0, 1)


def _behind_each_edge(groups: Mixtures, lowest_first: bool) -> Floats:
    """Each group's chance of being worse than the edges of some cells, from worst to best."""
    centres, sds = groups.part_places()
    count = len(centres)
    # Each group has scores of its own, so that like groups do not put their edges together.
    each = max(math.ceil(_FEWEST_CELLS / count), 10)
    scores = np.linspace(-5, 5, each * count).reshape(each, count).T
    edges = np.sort(centres + sds * scores, axis=None)
    edges = edges[np.linspace(0, len(edges) - 1, min(len(edges), _MOST_CELLS)).astype(int)]
    behind = _tails_at(groups, edges[::-1] if lowest_first else edges, upper=lowest_first)
    rising = np.maximum.accumulate(behind, axis=1)
    return np.hstack([np.zeros((count, 1)), rising, np.ones((count, 1))])


def _tails_at(groups: Mixtures, edges: Floats, *, upper: bool) -> Floats:
    """A tail's normal score is nearly straight along the edges, so most need not be worked out."""
    if len(groups.first) <= _MANY:
        return groups.part_tails(edges, upper=upper)
    knots = np.append(np.arange(0, len(edges) - 1, _STRIDE), len(edges) - 1)
    scores = special.ndtri(groups.part_tails(edges[knots], upper=upper).clip(1e-13, 1 - 1e-13))
    gaps, spans = np.diff(scores, axis=1), np.diff(edges[knots])
    cell = np.minimum(np.arange(len(edges)) // _STRIDE, len(spans) - 1)
    along = (edges - edges[knots[cell]]) / np.where(spans == 0, 1, spans)[cell]
    tails = floats(special.ndtr(scores[:, cell] + gaps[:, cell] * along))
    rows, columns = np.nonzero((np.abs(gaps) > _LONGEST_GAP)[:, cell])
    tails[rows, columns] = groups.rows(rows).part_tails(edges[columns, None], upper=upper)[:, 0]
    return tails


def _best(behind: Floats) -> Floats:
    """The chance that the best value is in a cell is exact. Groups share it by their hazards."""
    logs = np.log(np.maximum(behind, 1e-300))
    hazards = np.diff(logs, axis=1)
    in_cell = np.diff(np.exp(logs.sum(axis=0)))
    return floats(hazards @ (in_cell / np.maximum(hazards.sum(axis=0), 1e-300))).clip(0, 1)


def _counted(behind: Floats) -> Floats:
    """From the generating function of the number ahead, at the roots of unity."""
    count, middle = len(behind), (behind[:, 1:] + behind[:, :-1]) / 2
    size = count | 1  # An odd number of roots leaves out -1, where a factor can be 0.
    roots = np.exp(-2j * np.pi * np.arange(size // 2 + 1) / size)
    factors = middle[..., None] * (1 - roots) + roots
    each = np.diff(behind, axis=1)[:, None] @ (factors.prod(axis=0) / factors)
    return np.maximum(np.fft.irfft(each[:, 0], size)[:, :count], 0)


def _approximated(behind: Floats) -> Floats:
    """A group's own term in the number ahead has, on average, mean 1/2 and variance 1/6."""
    middle = (behind[:, 1:] + behind[:, :-1]) / 2
    ahead = (1 - middle).sum(axis=0) - 0.5
    sds = np.sqrt(np.maximum((middle * (1 - middle)).sum(axis=0) - 1 / 6, 0.01))
    at_most = special.ndtr((np.arange(len(behind) - 1) + 0.5 - ahead[:, None]) / sds[:, None])
    return floats(np.diff(behind, axis=1) @ np.diff(at_most, axis=1, prepend=0, append=1))
