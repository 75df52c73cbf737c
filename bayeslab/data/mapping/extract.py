"""From tables and the user's choice of columns to checked observations."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping import groups as grouping
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.outcomes import are_usual, counted_label, opposite, without_placeholders
from bayeslab.data.mapping.source import Source
from bayeslab.data.reading.cells import keys_of, numbers_of, rows_labelled
from bayeslab.data.reading.dates import AmbiguousDate, are_dates
from bayeslab.data.reading.numerals import is_number
from bayeslab.data.sample import Labels, Purpose, Sample
from bayeslab.errors import InputError, Question, quoted
from bayeslab.inference.kinds import Kind
from bayeslab.inference.numerics.arrays import Floats, Indices, Mask

# Under this share, a count with no telling name is taken to be of defects.
_SURELY_DEFECTS = 0.3
# A few gaps among readings are readings not taken. From this share on they may be zeros.
_MANY_GAPS = 0.2


@dataclass(frozen=True)
class _Read:
    values: Floats
    sizes: Floats | None = None
    sds: Floats | None = None
    tallied: bool = False


def extract(
    tables: Mapping[str, pd.DataFrame], kind: Kind, columns: Columns, purpose: Purpose = "estimate"
) -> Sample:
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
    arms = groups if purpose == "arms" else None
    read = _READERS[kind](source, columns)
    values, sizes = read.values, np.ones(len(read.values)) if read.sizes is None else read.sizes
    periods, days = _periods(source, columns, purpose) if columns.date else (None, None)
    if arms and account.used.any():
        grouping.set_strays_aside(account, arms, sizes)
    ids = None
    if columns.unit:
        ids = grouping.ids_of(source.cells(columns.unit, typed=True), account, arms, columns)
        # With a row each, only lots have a use for their ids.
        ids = ids if purpose == "lots" or len(ids.names) < len(ids.codes) else None

    used = account.used
    if not used.any():
        raise InputError(f"No row can be used: {account.sentence()} Choose other columns.")
    values, sizes = values[used], sizes[used]
    if purpose == "lots" and kind == "rate" and _are_the_good(values, sizes, columns):
        values = sizes - values
    if groups:
        groups = grouping.in_use(groups, used)
        groups = groups if kind == "category" else grouping.control_first(groups, columns.control)
    segments = grouping.in_use(source.segments(columns.segment), used) if columns.segment else None
    counted = columns.positive if columns.positive and not are_usual([columns.positive]) else ""
    return Sample(
        kind,
        values,
        sizes,
        account.rows[used],
        account.sentence(),
        groups,
        ids,
        periods=None if periods is None else pd.factorize(periods[used], sort=True)[0],
        days=None if days is None else days[used],
        segments=segments,
        sds=None if read.sds is None else read.sds[used],
        tallied=read.tallied,
        unwanted=_is_unwanted(columns.value, counted),
    )


def _is_unwanted(*names: str) -> bool:
    """ "Errors" and "not converted" are, and "Pass/Fail" is not."""
    name = " ".join(names)
    bad, good = known.fit(name, known.UNWANTED), known.fit(name, known.GOOD + known.CONVERSIONS)
    return bool(good and not bad if known.denies(name) else bad and not known.fit(name, known.GOOD))


def _periods(
    source: Source, columns: Columns, purpose: Purpose
) -> tuple[Indices, NDArray[np.datetime64] | None]:
    """A number for each row's day, rising with time, and the days if they are real dates."""
    assert columns.date
    first = source.cells(columns.date).dropna().iloc[:1]
    if not are_dates(first):
        return source.labels(columns.date, "date").codes, None
    try:
        days = source.days(columns.date, columns.day_first)
    except AmbiguousDate:
        if purpose != "estimate":
            raise
        # Either reading puts the same rows together, and here the dates are not shown.
        days = source.days(columns.date, True)
    return days.view(np.int64), days


def _are_the_good(counts: Floats, sizes: Floats, columns: Columns) -> bool:
    share = counts.sum() / sizes.sum()
    if columns.counts is None and (
        share >= _SURELY_DEFECTS or known.fit(columns.value, known.CONVERSIONS)
    ):
        what = quoted(columns.value) + (
            f" = {quoted(columns.positive)}" if columns.positive else ""
        )
        raise Question(
            f"{what} counts {counts.sum():,.0f} of {sizes.sum():,.0f} items. Are those the"
            " defective ones or the good ones?",
            "counts",
            {"defects": "The defective ones", "good": "The good ones"},
        )
    return columns.counts == "good"


def _zeros(source: Source, columns: Columns, likely_from: float | None = 0) -> Mask:
    """The empty values to read as zero. A column that spells its zeros out means none by them."""
    spelled = (numbers_of(source.cells(columns.value))[0] == 0).any()
    return source.empty_is_zero(columns.value, "zero", likely_from=None if spelled else likely_from)


def _rates(source: Source, columns: Columns) -> _Read:
    if columns.others:
        others = source.counts(columns.others, "count")
        successes = source.counts(columns.value, "count", optional=_zeros(source, columns))
        source.account.leave_out_empty(successes + others == 0, "trials")
        return _Read(successes, successes + others)
    if not columns.size:
        return _Read(_outcomes(source, columns))
    values, worded = numbers_of(source.cells(columns.value).iloc[:1000])
    if columns.positive and worded.any() and np.isnan(values).all():
        # Rows such as "B, yes, 61": an outcome, and how many had it.
        counted = _outcomes(source, columns)
        trials = source.counts(columns.size, "count")
        source.account.leave_out_empty(trials == 0, "trials")
        return _Read(counted * trials, trials, tallied=True)
    trials = source.counts(columns.size, "total")
    successes = source.counts(columns.value, "count", optional=_zeros(source, columns))
    source.account.refuse(
        successes > trials,
        lambda at: (
            f"has {successes[at]:,.0f} under {quoted(columns.value)} but only "
            f"{trials[at]:,.0f} under {quoted(columns.size)}. Correct it, swap the two columns, or"
            " count them per unit."
        ),
    )
    source.account.leave_out_empty(trials == 0, "trials")
    return _Read(successes, trials)


def _outcomes(source: Source, columns: Columns) -> Floats:
    account = source.account
    labels = without_placeholders(source.outcomes(columns.value))
    # A column that says only "yes" may say "no" by staying empty.
    only = len(labels.names) == 1
    meaning = opposite(labels.names[0]) if only else "no"
    blank = source.empty_is_zero(columns.value, meaning, likely_from=0 if only else None)
    account.leave_out_empty((labels.codes < 0) & ~blank, "outcome")
    counts = np.bincount(labels.codes[account.used & ~blank], minlength=len(labels.names))
    commonest = [int(at) for at in np.argsort(-counts, kind="stable")[:2] if counts[at]]
    names = tuple(labels.names[at] for at in sorted(commonest))
    account.refuse(
        ~np.isin(labels.codes, commonest) & ~blank,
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
    positive = columns.positive or counted_label(names, columns.value, defects=False)
    if len(names) == 2 and keys_of((positive,))[0] not in keys_of(names):
        raise InputError(
            f"No row has {quoted(positive)} under {quoted(columns.value)}. "
            f"Choose {' or '.join(map(quoted, names))} as the outcome that counts."
        )
    counted = rows_labelled(labels, (positive,))
    # Where only the other outcome is spelled out, the empty cells are the ones that count.
    return (counted if counted.any() or not only else blank).astype(np.float64)


def _events(source: Source, columns: Columns) -> _Read:
    exposure = source.amounts(columns.size, "exposure") if columns.size else None
    events = source.counts(columns.value, "count", optional=_zeros(source, columns))
    if columns.size and exposure is not None:
        source.refuse((exposure == 0) & (events > 0), exposure, columns.size, "yet it has events")
        source.account.leave_out_empty(exposure == 0, "exposure")
    return _Read(events, exposure)


def _waits(source: Source, columns: Columns) -> _Read:
    return _Read(source.amounts(columns.value, "value", optional=_zeros(source, columns, None)))


def _measurements(source: Source, columns: Columns) -> _Read:
    money = known.fit(columns.value, known.MONEY_WORDS)
    zeros = _zeros(source, columns, 0 if money else _MANY_GAPS)
    values = source.numbers(columns.value, "value", optional=zeros)
    if not columns.size and not columns.sd:
        return _Read(values)
    if not columns.size or not columns.sd:
        raise InputError(
            "Rows of means need both a column of counts and a column of standard deviations. "
            "Choose both, or neither for one measurement in each row."
        )
    sizes = source.counts(columns.size, "count")
    source.account.leave_out_empty(sizes == 0, "observations")
    sds = source.amounts(columns.sd, "standard deviation", optional=sizes == 1)
    return _Read(values, sizes, sds)


def _categories(source: Source, columns: Columns) -> _Read:
    if not columns.size:
        return _Read(np.ones(len(source.account.rows)))
    shares = source.amounts(columns.size, "count")
    used = shares[source.account.used]
    as_percent = known.fit(columns.size, ("%", "percent", "pct", "share")) and used.sum() > 1.05
    if not as_percent and (used.max(initial=0) > 1 or (used == np.rint(used)).all()):
        return _Read(source.counts(columns.size, "count"))
    if columns.total is None:
        raise Question(
            f"{quoted(columns.size)} holds shares, and how sure they are depends on their total."
            " How many were counted in all?",
            "total",
            {},
        )
    source.account.remark(f"the shares are of {columns.total:,} in all")
    return _Read(np.rint(shares / (100 if as_percent else 1) * columns.total))


_READERS = {
    "rate": _rates,
    "count": _events,
    "wait": _waits,
    "measurement": _measurements,
    "category": _categories,
}
