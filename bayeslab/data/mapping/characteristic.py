"""Measured parts are judged one characteristic at a time, and in their subgroups."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np
from scipy import special

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.groups import in_use
from bayeslab.data.mapping.source import Source
from bayeslab.data.sample import Ids, Sample
from bayeslab.errors import Question, quoted
from bayeslab.inference.numerics.arrays import Floats, Indices

_MOST_OPTIONS = 30
# Machines matter once their means add this share to the variance within each.
_WORTH_ASKING = 0.1


def one_characteristic(sample: Sample, source: Source, columns: Columns) -> Sample:
    """A length and a width are never judged together, nor two machines unasked if they differ."""
    if name := columns.filter_column:
        labels = in_use(source.segments(name), source.account.used)
        options: dict[object, str] = {label: label for label in labels.names[:_MOST_OPTIONS]}
        if len(options) > 1 and known.fit(name, known.FEATURES):
            message = f"{quoted(name)} names several things that were measured. Which one?"
            raise Question(message, "filter_values", options)
        if columns.filter_values is None and _lie_apart(sample.values, labels.codes):
            raise Question(
                f"The readings differ by {quoted(name)}. Which one do you want to judge?",
                "filter_values",
                {**options, (): "All together"},
            )
        if len(options) == 1 and known.fit(name, known.FEATURES):
            sample = replace(sample, value_name=labels.names[0])
    return replace(sample, ids=_in_runs(sample.ids)) if sample.ids else sample


def _lie_apart(values: Floats, codes: Indices) -> bool:
    """By more than chance (the F test), and by enough to matter beside their own scatter."""
    counts = np.bincount(codes)
    if not 1 < len(counts) < len(values):
        return False
    values = values - values.mean()
    means = np.bincount(codes, values) / counts
    between, within = counts @ means**2, np.sum((values - means[codes]) ** 2)
    if between <= _WORTH_ASKING * within:
        return False
    freedom = (len(values) - len(counts)) / 2, (len(counts) - 1) / 2
    return bool(special.betainc(*freedom, within / (between + within)) < 0.01)


def _in_runs(ids: Ids) -> Ids:
    """Subgroups 1 to 4 of Monday are not those of Tuesday, so each run of a label is one."""
    starts = np.flatnonzero(np.diff(ids.codes, prepend=-1))
    lengths = np.diff(starts, append=len(ids.codes))
    if len(starts) < 1.5 * len(ids.names) or np.quantile(lengths, 0.2) < 2:
        return ids
    names = np.asarray(ids.names, dtype=object)[ids.codes[starts]]
    codes = np.repeat(np.arange(len(starts)), lengths)
    return Ids(codes, cast(Sequence[object], names), "subgroups")
