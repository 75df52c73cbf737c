"""From rows to each group's figures, and to what the rows show of the noise."""

from collections.abc import Iterator

import numpy as np

from bayeslab.core.rows import Rows
from bayeslab.data.sample import Sample
from bayeslab.errors import InputError
from bayeslab.inference.numerics.arrays import Floats, Indices, floats
from bayeslab.inference.pooling import noise
from bayeslab.topics.many_groups.figures import Figures, check_count, usable_names


def figures_of(rows: Rows) -> Figures:
    sample = rows.sample
    if sample.groups is None:
        raise InputError("Choose the column that names each row's group.")
    names, codes = usable_names(sample.groups.names), sample.groups.codes
    check_count(len(names))

    def summed(values: Floats) -> Floats:
        return floats(np.bincount(codes, values, len(names)))

    ones, weights = np.ones(len(names)), sample.sizes
    if sample.errors is not None:
        weights = (sample.errors.min() / sample.errors) ** 2
    sizes, counts = summed(weights), summed(np.ones(len(codes)))
    if sample.kind == "rate":
        successes = summed(sample.values)
        rates = successes / np.maximum(sizes, 1)
        varied = _variations(sample, codes, rates * (1 - rates))
        return Figures("rate", names, successes, sizes, 0 * ones, varied)

    # Centred on a reading first, so that a large offset costs no digits.
    means = sample.values[0] + summed((sample.values - sample.values[0]) * weights) / sizes
    misses = sample.values - means[codes]
    if sample.errors is not None:
        # A group's several estimates may disagree by more than their errors allow.
        excess = ((misses / sample.errors) ** 2).sum() / max(len(codes) - len(names), 1)
        errors = sample.errors.min() * np.sqrt(max(excess, 1) / sizes)
        return Figures("estimate", names, means, ones, errors, ones)
    squares = summed(weights * misses**2)
    if sample.sds is None:  # Each row is then one reading, though it be a mean of many.
        sds = np.sqrt(squares / np.maximum(counts - 1, 1) * counts / sizes)
        varied = _variations(sample, codes, sds**2) if weights.max() == 1 else ones
        if not sample.tallied:
            return Figures("readings", names, means, counts, sds, varied)
    else:
        squares += summed(sample.sds**2 * np.maximum(weights - 1, 0))
    sds = np.sqrt(squares / np.maximum(sizes - 1, 1))
    return Figures("readings", names, means, sizes, sds, _variations(sample, codes, sds**2))


def _units(sample: Sample) -> Iterator[tuple[Indices, bool]]:
    """Each way to gather the rows into units, and whether those are periods."""
    if sample.rows_can_differ and sample.periods is None:
        yield np.arange(len(sample.values)), False
    if sample.periods is not None:
        yield sample.periods, True
    if sample.ids:
        yield sample.ids.codes, False


def _variations(sample: Sample, codes: Indices, variances: Floats) -> Floats:
    found = np.ones(len(variances))
    # A good day multiplies the odds of a rate, and adds to a mean.
    slopes = variances if sample.kind == "rate" else None
    for units, are_periods in _units(sample):
        keys, where = np.unique(units * len(found) + codes, return_inverse=True)
        totals, sizes = (floats(np.bincount(where, x)) for x in (sample.totals, sample.sizes))
        units, groups = np.divmod(keys[sizes > 0], len(found))
        periods = units if are_periods else None
        varied = noise.variations(
            totals[sizes > 0], sizes[sizes > 0], groups, variances, periods, slopes
        )
        found = np.maximum(found, varied)
    return found


def noise_of(rows: Rows) -> str:
    """The option of the noise's control that the rows call for. Summaries leave it to the page."""
    sample, seen = rows.sample, rows.once(figures_of)
    if seen.form != "readings" or sample.sds is not None or not sample.groups:
        return "auto"
    if noise.is_skewed(sample.values, sample.groups.codes):
        return "skewed"
    return "own" if noise.noise_differs(seen.sizes, seen.spreads) else "same"
