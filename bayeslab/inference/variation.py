"""How much more the rows vary than the model expects, and what that does to their weight.

A model of trials, events or waits fixes the variance once the mean is known. Users, ads, lots and
days often differ by more, and then the evidence is that of the units and not of their totals. Every
page measures that here, by the cluster-robust variance of Bell and McCaffrey (2002).
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from bayeslab.inference.kinds import Kind
from bayeslab.inference.numerics.arrays import Floats, Indices, floats

ALARM = 0.1
"""Units are taken to differ under this p-value. At 0.01, eight rows would hide too much."""
FURTHER_ALARM = 0.02
"""The same for a further grouping of rows that have been tested once, such as by day."""


def model_variance(kind: Kind, mean: float, sd: float = 0.0) -> float:
    """The variance that the model gives one trial, unit of exposure, wait or reading."""
    if kind == "measurement":
        return sd * sd
    return mean * mean if kind == "wait" else mean if kind == "count" else mean * (1 - mean)


@dataclass(frozen=True, eq=False)
class Units:
    """Totals and sizes, each in an arm and in a stratum such as a day, both numbered from 0.

    Every stratum holds every arm. Entries that share an `id` are one unit, seen in several strata.
    """

    totals: Floats
    sizes: Floats
    arms: Indices
    strata: Indices
    ids: Indices | None = None

    @classmethod
    def alone(cls, totals: Floats, sizes: Floats) -> "Units":
        """Units in one arm and one stratum."""
        zeros = np.zeros(len(sizes), dtype=np.intp)
        return cls(floats(totals), floats(sizes), zeros, zeros)

    def merged(self, ids: Indices) -> "Units":
        """The entries that share an id, an arm and a stratum, added up."""
        key = ids * (int(self.arms.max()) + 1) + self.arms
        cells, where = _numbered(key * (int(self.strata.max()) + 1) + self.strata)
        first = np.empty(cells, dtype=np.intp)
        first[where] = np.arange(len(where))
        totals, sizes = (floats(np.bincount(where, part)) for part in (self.totals, self.sizes))
        return Units(totals, sizes, self.arms[first], self.strata[first], _numbered(key[first])[1])

    def by_cell(self, values: Floats) -> Floats:
        """Sums, with a row for each arm and a column for each stratum."""
        shape = int(self.arms.max()) + 1, int(self.strata.max()) + 1
        cells = self.arms * shape[1] + self.strata
        return floats(np.bincount(cells, values, shape[0] * shape[1])).reshape(shape)


def _numbered(keys: Indices) -> tuple[int, Indices]:
    """How many different keys there are, and each one's rank among them."""
    if keys.max() > 8 * len(keys):
        distinct, where = np.unique(keys, return_inverse=True)
        return len(distinct), where
    ranks = np.cumsum(np.bincount(keys) > 0) - 1
    return int(ranks[-1]) + 1, ranks[keys]


def stratum_weights(sizes: Floats) -> Floats:
    """The share that each stratum has in every arm's mean. For two arms, Mantel and Haenszel's."""
    weights = 1 / (1 / sizes).sum(axis=0)
    return floats(weights / weights.sum())


@dataclass(frozen=True, eq=False)
class Scatter:
    """The variance of each arm's mean, as the differences between its units show it."""

    # How many units each arm has.
    units: Indices
    # One estimate is unbiased if the units are alike, and the other if they differ widely.
    if_alike: Floats
    if_different: Floats
    # How evenly the units share each of those variances, as a number of equal units less one.
    freedom_if_alike: Floats
    freedom_if_different: Floats
    # The degrees of freedom that the arms' and strata's own means leave in all.
    most_freedom: float

    def exceeds(self, expected: Floats, kind: Kind, alarm: float = ALARM) -> bool:
        # Among two or three units, a false alarm would widen a range many times over.
        return self._chance_of_more(expected, kind) < (
            alarm if self.most_freedom >= 3 else min(alarm, FURTHER_ALARM)
        )

    def falls_short(self, expected: Floats, kind: Kind) -> bool:
        return self._chance_of_more(expected, kind) > 1 - FURTHER_ALARM

    def widened(self, expected: Floats, model_freedom: float = np.inf) -> Floats:
        """Variances whose 95% interval is as wide as the t interval for so few units.

        A posterior that is itself a t has `model_freedom`, and needs less widening.
        """
        alike = np.minimum(expected / np.maximum(self.if_alike, 1e-300), 1)
        variances = alike * self.if_alike + (1 - alike) * self.if_different
        each = alike * self.freedom_if_alike + (1 - alike) * self.freedom_if_different
        wanted, given = special.stdtrit(
            [max(self._freedom(variances, each), 2), model_freedom], 0.975
        )
        return floats(variances * max(wanted / given, 1) ** 2)

    def _chance_of_more(self, expected: Floats, kind: Kind) -> float:
        expected = np.where(self.units > 1, expected, 0)
        if self.most_freedom < 1 or not expected.sum() > 0:
            return 0.5
        freedom = self._freedom(expected, self.freedom_if_alike)
        if kind == "wait":
            # Many exponential waits tell their variance half as well as normal readings do.
            freedom *= (freedom + 20) / (2 * freedom + 20)
        return float(special.chdtrc(freedom, freedom * self.if_alike.sum() / expected.sum()))

    def _freedom(self, variances: Floats, each: Floats) -> float:
        """Satterthwaite's for the control against the arm that leaves least, or for one arm."""
        shares = np.maximum(variances / max(variances.max(), 1e-300), 1e-100)
        parts = shares**2 / each
        pairs = (shares[0] + shares[1:]) ** 2 / (parts[0] + parts[1:])
        return float(min(pairs.min() if pairs.size else each[0], self.most_freedom))


def scatter(units: Units, kind: Kind) -> Scatter:
    """What is left of each unit once its arm's mean and its strata's own levels are taken out."""
    cell_totals, cell_sizes = units.by_cell(units.totals), units.by_cell(units.sizes)
    weights = stratum_weights(cell_sizes)
    means = (cell_totals / cell_sizes) @ weights
    stratum_sizes = cell_sizes.sum(axis=0)
    # A good day multiplies a rate, or its odds, and adds to a mean.
    slopes = np.maximum([model_variance(kind, mean, sd=1) for mean in means], 1e-100)
    levels = np.outer(
        slopes, (cell_totals.sum(axis=0) - means @ cell_sizes) / (slopes @ cell_sizes)
    )
    arms, at = units.arms, (units.arms, units.strata)
    shares = (weights / cell_sizes)[at] * units.sizes
    misses = shares * (units.totals / units.sizes - (means[:, None] + levels)[at])
    if len(weights) > 1:
        misses /= np.sqrt(1 - units.sizes / stratum_sizes[units.strata])
    if units.ids is not None:
        shares, misses = (floats(np.bincount(units.ids, part)) for part in (shares, misses))
        arms = np.empty(len(shares), dtype=np.intp)
        arms[units.ids] = units.arms

    def summed(values: Floats) -> Floats:
        return floats(np.bincount(arms, values))

    counts, squares, misses = np.bincount(arms), shares**2, misses**2
    evenness = summed(squares)
    fewest = np.clip(counts - 1, 1, 2)
    return Scatter(
        counts,
        summed(misses / np.maximum(1 - shares, 1e-12)),
        summed(misses / np.maximum(1 - 2 * shares + evenness[arms], 1e-12)),
        np.maximum(1 / evenness - 1, fewest),
        np.maximum(evenness**2 / summed(squares**2) - 1, fewest),
        float(min(counts.sum(), len(units.sizes) - len(weights) + 1) - len(means)),
    )


def variation(
    totals: Floats,
    sizes: Floats,
    kind: Kind,
    *,
    variance: float | None = None,
    alarm: float = ALARM,
) -> float:
    """What the weight of these units' data must be divided by: exactly 1 unless they differ.

    `variance` is that of one observation, where it is not the model's for their mean.
    """
    size = float(np.sum(sizes))
    if variance is None:
        variance = model_variance(kind, float(np.sum(totals)) / size)
    expected, found = floats([variance / size]), scatter(Units.alone(totals, sizes), kind)
    if not found.exceeds(expected, kind, alarm):
        return 1.0
    freedom = max(size - 1, 1) if kind == "measurement" else np.inf
    return max(float(found.widened(expected, freedom)[0] / expected[0]), 1.0)


def beyond_known_noise(*, count: int, sd: float, noise: float) -> float:
    """The same for readings with this sd, whose noise was said to be known."""
    if count < 2:
        return 1.0
    seen, freedom, expected = floats([sd * sd]), floats([count - 1]), floats([noise * noise])
    found = Scatter(np.array([count]), seen, seen, freedom, freedom, count - 1)
    # A stated noise is knowledge, so it takes more to overrule it.
    if not found.exceeds(expected, "measurement", FURTHER_ALARM):
        return 1.0
    return float(found.widened(expected)[0] / expected[0])


def groups_differ(units: Units, kind: Kind) -> bool:
    """Whether the arms' means lie further apart than chance and their own units explain."""
    totals, sizes = (units.by_cell(part).sum(axis=1) for part in (units.totals, units.sizes))
    overall, means = totals.sum() / sizes.sum(), totals / sizes
    between = sizes @ (means - overall) ** 2 / max(len(sizes) - 1, 1)
    within = units.sizes @ (units.totals / units.sizes - means[units.arms]) ** 2
    variance = max(model_variance(kind, overall), within / max(len(units.sizes) - len(sizes), 1))
    freedom = len(sizes) - 1
    return bool(between and special.chdtrc(freedom, freedom * between / variance) < ALARM)
