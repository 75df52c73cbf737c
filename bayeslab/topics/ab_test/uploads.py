"""From a user's rows to the arms of a test, and to what makes their comparison fair."""

from dataclasses import dataclass, replace

import numpy as np

from bayeslab.core.rounding import tidy
from bayeslab.core.rows import Rows
from bayeslab.core.settings import Changes
from bayeslab.data.sample import Sample
from bayeslab.errors import InputError
from bayeslab.inference.arms.allowance import Allowance, Level, allowance
from bayeslab.inference.arms.checks import Reversal, reversal
from bayeslab.inference.arms.comparison import MOST_ARMS
from bayeslab.inference.numerics.arrays import Floats, Indices, floats
from bayeslab.inference.variation import Units, model_variance
from bayeslab.models.allowance import UNITS, VARIED_BY
from bayeslab.models.mean import summary
from bayeslab.topics.ab_test import setup

_MOST_SEGMENTS = 1000


@dataclass(frozen=True)
class Sums:
    """A row for each arm, and a column for each day or segment.

    For a mean, values are taken from `centre`, so that their squares lose no digits.
    """

    totals: Floats
    sizes: Floats
    squares: Floats
    centre: float


def _units(sample: Sample, strata: Indices) -> Units:
    assert sample.groups
    return Units(sample.totals, sample.sizes, sample.groups.codes, strata)


def _sums(sample: Sample, columns: Indices) -> Sums:
    units = _units(sample, columns)
    totals, sizes = units.by_cell(units.totals), units.by_cell(units.sizes)
    if sample.kind != "measurement":
        return Sums(totals, sizes, np.zeros_like(sizes), 0.0)
    within = 0 if sample.sds is None else sample.sds**2 * np.maximum(sample.sizes - 1, 0)
    squares = units.by_cell(units.totals**2 / units.sizes + within)
    return Sums(totals, sizes, squares, float(sample.values[0]))


def by_day(rows: Rows) -> Sums | None:
    periods = rows.sample.periods
    return None if periods is None or rows.sample.days is None else _sums(rows.sample, periods)


def by_segment(rows: Rows) -> Sums | None:
    return _sums(rows.sample, rows.sample.segments.codes) if rows.sample.segments else None


def reversals(rows: Rows) -> dict[int, Reversal]:
    """The arms whose difference from the control turns round within segments."""
    sums, found = rows.once(by_segment), {}
    for arm in range(1, len(sums.totals)) if sums else ():
        assert sums
        totals, sizes = sums.totals[[0, arm]], sums.sizes[[0, arm]]
        mean = totals.sum() / sizes.sum()
        sd = max(sums.squares[[0, arm]].sum() / sizes.sum() - mean**2, 0) ** 0.5
        if turn := reversal(totals, sizes, model_variance(rows.sample.kind, mean, sd)):
            found[arm] = turn
    return found


def _figures(rows: Rows) -> list[list[float]]:
    """For each arm, the values of its `FIGURES`."""
    sample, figures = rows.sample, []
    assert sample.groups
    for arm in range(len(sample.groups.names)):
        own = sample.groups.codes == arm
        values, sizes = sample.values[own], sample.sizes[own]
        if sample.kind == "measurement":
            size, mean, sd = summary(values, sizes, None if sample.sds is None else sample.sds[own])
            figures.append([mean, size, sd])
        else:
            figures.append([tidy(values.sum()), tidy(sizes.sum())])
    return figures


def totals(rows: Rows) -> Changes:
    sample = rows.sample
    arms = len(sample.groups.names) if sample.groups else 0
    if arms < 2:
        raise InputError(
            "A test needs at least 2 arms. Choose the column that names the arm, or add a file or"
            " sheet for each arm. One group alone suits the Conjugate models page, and"
            " lots suit Quality control."
        )
    if arms > MOST_ARMS:
        raise InputError(
            f"That column has {arms:,} arms, and the limit is {MOST_ARMS}. Choose another, or"
            " filter the rows."
        )
    if sample.segments and (segments := len(sample.segments.names)) > _MOST_SEGMENTS:
        raise InputError(
            f"That column has {segments:,} segments, and the limit is {_MOST_SEGMENTS:,}. Choose"
            " another, or none."
        )
    changes: Changes = {setup.ARMS: arms}
    by_figure = zip(*rows.once(_figures), strict=True)
    for column, values in zip(setup.FIGURES[sample.kind], by_figure, strict=True):
        changes = {**changes, **column.filled(values)}
    return changes


def _strata(sample: Sample) -> tuple[Indices, str]:
    """What the arms share, so that it cancels out of their comparison, and its name."""
    if sample.ids and sample.ids.paired:
        return sample.ids.codes, sample.ids.noun
    codes, nouns = np.zeros(len(sample.values), dtype=np.intp), []
    if sample.periods is not None:
        codes, nouns = sample.periods, [sample.period_noun]
    # Rows of totals were drawn up by segment. A single row's segment may be an effect of its arm.
    if sample.segments and sample.sizes.max() > 1:
        both = codes * len(sample.segments.names) + sample.segments.codes
        codes, nouns = np.unique(both, return_inverse=True)[1], [*nouns, "segments"]
    return codes, " and ".join(nouns)


def allowed(rows: Rows) -> tuple[Allowance, str, str]:
    """The allowance, with the names of the units that differ and of what the arms share."""
    sample, (strata, shared) = rows.sample, _strata(rows.sample)
    units, ids = _units(sample, strata), sample.ids
    levels: list[Level] = []
    # One row for each arm in each of a few segments is a breakdown, and no sample of units.
    breakdown = shared == "segments" and units.by_cell(np.ones(len(strata))).max() == 1
    if sample.rows_can_differ and not breakdown:
        levels.append("rows")
    if ids and not ids.paired:
        levels.append("ids")
    if shared not in ("", "segments"):
        levels.append("strata")
    sds = floats([each[-1] for each in rows.once(_figures)])
    found = allowance(units, sample.kind, sds, levels=levels, ids=ids.codes if ids else None)
    nouns = {"rows": "rows", "ids": ids.noun if ids else "", "strata": shared, None: ""}
    if found.level == "strata":
        found = replace(found, units=int(strata.max()) + 1)
    return found, nouns[found.level], shared if found.within_strata else ""


def findings(rows: Rows) -> Changes:
    found, noun, shared = rows.once(allowed)
    return {
        **setup.VARIATIONS.filled(float(f"{factor:.4g}") for factor in found.variations),
        **setup.ADJUSTMENTS.filled(float(f"{shift:.8g}") for shift in found.adjustments),
        UNITS: found.units,
        VARIED_BY: VARIED_BY.fitted(noun),
        setup.WITHIN: setup.WITHIN.fitted(shared),
        setup.UNEVEN: found.uneven_split,
        setup.REVERSED: bool(rows.once(reversals)) and "segments" not in shared,
    }
