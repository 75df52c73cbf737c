"""From tables and the user's choice of columns to checked observations."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.outcomes import are_usual, counted_label, without_placeholders
from bayeslab.data.mapping.source import Source
from bayeslab.data.reading.cells import keys_of, numbers_of, rows_labelled
from bayeslab.data.reading.dates import AmbiguousDate
from bayeslab.data.reading.numerals import is_number
from bayeslab.data.sample import Kind, Labels, Sample
from bayeslab.data.vocabulary import CONTROLS, fit, words
from bayeslab.errors import InputError, quoted
from bayeslab.inference.numerics.arrays import Floats, Mask

__all__ = ["AmbiguousDate", "extract"]


def extract(tables: Mapping[str, pd.DataFrame], kind: Kind, columns: Columns) -> Sample:
    """The usable rows of `tables`, which are keyed by the name to show for each.

    Several tables are stacked, each as a group unless a group column is chosen. An incomplete
    row is left out and accounted for; a wrong one is an `InputError` that names it.
    """
    if not tables:
        raise InputError("There is no table yet. Choose a file or a sheet.")
    source = Source(tables, columns)
    account = source.account
    source.leave_out_totals(statistics_too=kind != "category")
    source.apply_filter()

    groups = None
    if kind == "category":
        groups = source.labels(columns.value, "category", coded=True)
    elif columns.group:
        groups = source.labels(columns.group, "group")
    elif len(tables) > 1:
        groups = Labels(account.tables, tuple(tables))
    values, sizes, sds = _READERS[kind](source, columns)
    days = source.days(columns.date) if columns.date else None

    used = account.used
    if not used.any():
        raise InputError(f"No row can be used: {account.sentence()} Choose other columns.")
    if groups is not None:
        groups = _in_use(groups, used)
    return Sample(
        values=values[used],
        sizes=np.ones(used.sum()) if sizes is None else sizes[used],
        rows=account.rows[used],
        account=account.sentence(),
        groups=groups if groups is None or kind == "category" else _control_first(groups),
        days=None if days is None else days[used],
        segments=_in_use(source.segments(columns.segment), used) if columns.segment else None,
        sds=None if sds is None else sds[used],
    )


_Read = tuple[Floats, Floats | None, Floats | None]


def _rates(source: Source, columns: Columns) -> _Read:
    if not columns.size:
        return _outcomes(source, columns), None, None
    values, worded = numbers_of(source.cells(columns.value).iloc[:1000])
    if columns.positive and worded.any() and np.isnan(values).all():
        # Rows such as "B, yes, 61": an outcome, and how many had it.
        counted = _outcomes(source, columns)
        trials = source.counts(columns.size, "count")
        return counted * trials, trials, None
    successes = source.counts(columns.value, "count")
    trials = source.counts(columns.size, "total")
    source.account.refuse(
        successes > trials,
        lambda at: (
            f"has {successes[at]:,.0f} under {quoted(columns.value)} but only "
            f"{trials[at]:,.0f} under {quoted(columns.size)}. Correct it, or swap the two columns."
        ),
    )
    source.account.leave_out_empty(trials == 0, "trials")
    return successes, trials, None


def _outcomes(source: Source, columns: Columns) -> Floats:
    account = source.account
    labels = without_placeholders(source.labels(columns.value, "outcome", coded=True))
    account.leave_out_empty(labels.codes < 0, "outcome")
    counts = np.bincount(labels.codes[account.used], minlength=len(labels.names))
    commonest = [int(at) for at in np.argsort(-counts, kind="stable")[:2] if counts[at]]
    names = tuple(labels.names[at] for at in sorted(commonest))
    account.refuse(
        ~np.isin(labels.codes, commonest),
        lambda at: (
            f"has {quoted(labels.names[labels.codes[at]])} under {quoted(columns.value)}, "
            f"a third outcome beside {' and '.join(map(quoted, names))}. Correct it, or if the "
            "column holds counts, choose the column of totals too."
        ),
    )
    if not names:
        return np.zeros(len(labels.codes))
    if not columns.positive and all(map(is_number, names)) and not are_usual(names):
        raise InputError(
            f"{quoted(columns.value)} holds {' and '.join(names)}, not 1 and 0. "
            "Choose the column of totals, or the outcome that counts."
        )
    positive = columns.positive or counted_label(names, columns.value, "success")
    if len(names) == 2 and keys_of((positive,))[0] not in keys_of(names):
        raise InputError(
            f"No row has {quoted(positive)} under {quoted(columns.value)}. "
            f"Choose {' or '.join(map(quoted, names))} as the outcome that counts."
        )
    return rows_labelled(labels, (positive,)).astype(np.float64)


def _events(source: Source, columns: Columns) -> _Read:
    events = source.counts(columns.value, "count")
    if not columns.size:
        return events, None, None
    exposure = source.amounts(columns.size, "exposure")
    source.refuse((exposure == 0) & (events > 0), exposure, columns.size, "yet it has events")
    source.account.leave_out_empty(exposure == 0, "exposure")
    return events, exposure, None


def _waits(source: Source, columns: Columns) -> _Read:
    return source.amounts(columns.value, "value"), None, None


def _measurements(source: Source, columns: Columns) -> _Read:
    values = source.numbers(columns.value, "value")
    if not columns.size and not columns.sd:
        return values, None, None
    if not columns.size or not columns.sd:
        raise InputError(
            "Rows of means need both a column of counts and a column of standard deviations. "
            "Choose both, or neither for one measurement in each row."
        )
    sizes = source.counts(columns.size, "count")
    source.account.leave_out_empty(sizes == 0, "observations")
    return values, sizes, source.amounts(columns.sd, "standard deviation", optional=sizes == 1)


def _categories(source: Source, columns: Columns) -> _Read:
    if columns.size:
        return source.counts(columns.size, "count"), None, None
    return np.ones(len(source.account.rows)), None, None


_READERS = {
    "rate": _rates,
    "count": _events,
    "wait": _waits,
    "measurement": _measurements,
    "category": _categories,
}


def _in_use(labels: Labels, used: Mask) -> Labels:
    codes, kept = pd.factorize(labels.codes[used])
    return Labels(codes, tuple(labels.names[at] for at in kept))


def _control_first(groups: Labels) -> Labels:
    def merit(name: str) -> float:
        lettered = words(name)[-1:] == ["a"]
        return fit(name, CONTROLS) or 0.01 * (lettered or name == "0")

    merits = [merit(name) for name in groups.names[:100]]
    control = merits.index(max(merits))
    order = [control, *(at for at in range(len(groups.names)) if at != control)]
    return Labels(np.argsort(order)[groups.codes], tuple(groups.names[at] for at in order))
