"""From the rows of a test to a fair comparison: within days, and by what is independent."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import special

from bayeslab.inference.arms.drift import drift
from bayeslab.inference.kinds import Kind
from bayeslab.inference.numerics.arrays import Floats, Indices, Mask, floats
from bayeslab.inference.variation import (
    ALARM,
    FURTHER_ALARM,
    Units,
    model_variance,
    scatter,
    stratum_weights,
)

UNEVEN_SPLIT = 0.01
"""The p-value under which the arms' shares of the traffic are taken to differ between strata."""
# Comparing within strata that hold few rows wastes data. With a steady split it is not needed.
_CHEAP = 1.1
# Arms that share less of their traffic than this ran at different times.
_LEAST_OVERLAP = 0.25
# A correction under this share of a standard error is left out, so that clean totals stay as seen.
_SLIGHT = 0.1

Level = Literal["rows", "ids", "strata"]


@dataclass(frozen=True, eq=False)
class Allowance:
    """For each arm, what to add to its plain mean, and what to divide its data's weight by."""

    adjustments: Floats
    variations: Floats
    # The coarsest units that were found to differ, and how many there are.
    level: Level | None
    units: int
    within_strata: bool
    # Without `within_strata`, this means that the arms ran at different times.
    uneven_split: bool
    # The rows of strata that lack an arm, which say nothing about the gap.
    unmatched: int
    # Whether each id counts once, however many rows it has.
    ids_count_once: bool


def allowance(
    rows: Units, kind: Kind, sds: Floats, *, levels: list[Level], ids: Indices | None = None
) -> Allowance:
    """`levels` are the groupings, finest first, whose units may differ. `sds` are for means."""
    plain_sizes = rows.by_cell(rows.sizes).sum(axis=1)
    plain_means = rows.by_cell(rows.totals).sum(axis=1) / plain_sizes
    shared, uneven = _matched_strata(rows, kind)
    within, strata, unmatched = bool(shared.any()), rows.strata, 0
    if within:
        kept = shared[rows.strata]
        unmatched, ids = int((~kept).sum()), None if ids is None else ids[kept]
        strata = (np.cumsum(shared) - 1)[rows.strata[kept]]
        rows = Units(rows.totals[kept], rows.sizes[kept], rows.arms[kept], strata)
    else:
        # Days that the arms do not share are units like any other. Shared ones move all arms alike.
        levels = [level for level in levels if uneven or level != "strata"]
        rows = replace(rows, strata=np.zeros_like(strata))

    def unit_variances(means: Floats) -> Floats:
        return floats([model_variance(kind, *pair) for pair in zip(means, sds, strict=True)])

    means, variance_factors = _means(rows)
    variances = unit_variances(means) * variance_factors
    freedom = max(plain_sizes.min() - 1, 1) if kind == "measurement" else np.inf
    if within and kind == "measurement" and "rows" not in levels:
        levels = ["rows", *levels]
    # Ids were given their arm as a whole, so they are the likeliest to matter.
    main_level = "ids" if "ids" in levels else "rows" if within or "rows" in levels else "strata"
    found: Level | None = None
    count, units_tested, count_once = 0, 0, False
    for level in levels:
        codes = {"rows": None, "ids": ids, "strata": strata}[level]
        units = rows if codes is None else rows.merged(codes)
        seen = scatter(units, kind)
        if seen.units.sum() == units_tested:
            continue
        alarm = ALARM if level == main_level else FURTHER_ALARM
        if seen.exceeds(variances, kind, alarm):
            if level == "ids" and kind == "rate" and rows.sizes.max() == 1:
                count_once, rows, strata = True, _counted_once(units), units.strata
                means, seen = _means(rows)[0], scatter(rows, kind)
                variances = unit_variances(means) * variance_factors
            widened = np.maximum(seen.widened(variances, freedom), variances)
            # An arm of one unit shows nothing of its own, and is taken to vary as the others' do.
            between = ((widened - variances) * seen.units).max()
            variances = np.where(seen.units > 1, widened, variances + between)
            found, count = level, int(seen.units.sum())
        elif (
            kind == "measurement"
            and within
            and not units_tested
            and seen.falls_short(variances, kind)
        ):
            # A mean's sd holds the differences between days, which a fair comparison is free of.
            variances = np.clip(seen.widened(variances, freedom), 1e-9 * variances, variances)
        units_tested = int(seen.units.sum())

    if found and uneven and not within and "strata" in levels:
        variances = variances * _drift(replace(rows, strata=strata))

    adjustments, plain = means - plain_means, unit_variances(means) / plain_sizes
    if np.ptp(adjustments) <= _SLIGHT * np.sqrt(2 * variances.min()):
        adjustments = np.zeros_like(means)
    variations = np.divide(variances, plain, out=np.ones_like(plain), where=plain > 0)
    if found is None:
        variations[np.abs(variations - 1) < 0.02] = 1
    return Allowance(adjustments, variations, found, count, within, uneven, unmatched, count_once)


def _means(units: Units) -> tuple[Floats, Floats]:
    """Each arm's mean over the same mix of strata, and its variance over that of one value."""
    sizes = units.by_cell(units.sizes)
    weights = stratum_weights(sizes)
    return (units.by_cell(units.totals) / sizes) @ weights, (1 / sizes) @ weights**2


def _drift(rows: Units) -> float:
    totals, sizes = rows.by_cell(rows.totals), rows.by_cell(rows.sizes)
    misses = totals - sizes * (totals.sum(axis=1) / sizes.sum(axis=1))[:, None]
    return drift([miss[size > 0] for miss, size in zip(misses, sizes, strict=True)])


def _counted_once(units: Units) -> Units:
    """A user with thirty visits weighs as much as a user with one."""
    assert units.ids is not None
    visits = np.bincount(units.ids, units.sizes)[units.ids]
    return replace(units, totals=units.totals / visits, sizes=units.sizes / visits)


def _matched_strata(rows: Units, kind: Kind) -> tuple[Mask, bool]:
    """The strata within which to compare, if any, and whether the split differs between strata."""
    sizes = rows.by_cell(rows.sizes)
    shared, arm_sizes = np.asarray((sizes > 0).all(axis=0)), sizes.sum(axis=1)
    if len(shared) < 2:
        return np.zeros_like(shared), False
    even = np.outer(arm_sizes, sizes.sum(axis=0)) / sizes.sum()
    # An exposure has no natural unit, so it is counted in rows or in events, whichever are more.
    scale = max(len(rows.sizes), rows.totals.sum()) / sizes.sum() if kind == "count" else 1
    misfit = max(scale, 1) * ((sizes - even) ** 2 / even).sum()
    uneven = bool(special.chdtrc((len(sizes) - 1) * (len(shared) - 1), misfit) < UNEVEN_SPLIT)
    if (sizes[:, shared].sum(axis=1) / arm_sizes).max() < _LEAST_OVERLAP:
        return np.zeros_like(shared), uneven
    cost = (arm_sizes * ((1 / sizes[:, shared]) @ stratum_weights(sizes[:, shared]) ** 2)).max()
    return shared & (uneven or cost < _CHEAP), uneven
