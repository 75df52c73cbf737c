"""From tables and the user's choice of columns to checked observations."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping import groups as grouping
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.outcomes import are_usual
from bayeslab.data.mapping.readers import READERS
from bayeslab.data.mapping.source import Source
from bayeslab.data.reading.dates import AmbiguousDate, are_dates
from bayeslab.data.sample import Labels, Purpose, Sample
from bayeslab.errors import InputError, Question, quoted
from bayeslab.inference.kinds import Kind
from bayeslab.inference.numerics.arrays import Floats, Indices, floats

# Under this share, a count with no telling name is taken to be of defects.
_SURELY_DEFECTS = 0.3
# Fewer rows than this rise together too often by chance.
_FEWEST_RISING = 4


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
    read = READERS[kind](source, columns)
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
    sample = Sample(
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
    return _any_row(_each_rows_own(sample, columns), columns)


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


def _each_rows_own(sample: Sample, columns: Columns) -> Sample:
    """Running totals become what each row added."""
    if sample.kind not in ("rate", "count") or not columns.size or columns.running_totals is False:
        return sample
    series = [each.codes for each in (sample.groups, sample.segments) if each]
    order = np.lexsort([sample.rows if sample.periods is None else sample.periods, *series])
    follows = np.all([np.diff(codes[order]) == 0 for codes in series] or [order[1:] >= 0], axis=0)
    steps = [np.diff(part[order]) for part in (sample.values, sample.sizes)]
    rising = bool((steps[0][follows] >= 0).all() and (steps[1][follows] > 0).all())
    if columns.running_totals is None:
        if rising and follows.sum() >= (_FEWEST_RISING - 1) * (1 + (~follows).sum()):
            raise Question(
                f"{quoted(columns.value)} and {quoted(columns.size)} only ever rise. Are they"
                " running totals?",
                "running_totals",
                {True: "Yes: each row includes those before", False: "No: each row stands alone"},
            )
        return sample
    values, sizes = sample.values.copy(), sample.sizes.copy()
    values[order[1:][follows]], sizes[order[1:][follows]] = (step[follows] for step in steps)
    if not rising or (sample.kind == "rate" and (values > sizes).any()):
        raise InputError("These are not running totals: a step falls, or gains more than its size.")
    return replace(
        sample, values=values, sizes=sizes, account=f"{sample.account} Each is a running total."
    )


def _any_row(sample: Sample, columns: Columns) -> Sample:
    """In a log of events, a user who bought once among many page views is one buyer."""
    ids = sample.ids
    if ids is None or ids.paired or sample.kind != "rate" or sample.sizes.max() > 1:
        return sample
    label = columns.positive
    if columns.any_row is None and label and sample.groups and not are_usual([label]):
        raise Question(
            f"The {ids.noun} have several rows each. Which rate do you want?",
            "any_row",
            {True: f"The share of {ids.noun} with any {quoted(label)}", False: "The share of rows"},
        )
    if not columns.any_row:
        return sample
    arms = sample.groups
    units = pd.factorize(ids.codes * len(arms.names) + arms.codes)[0] if arms else ids.codes
    # A unit belongs to the day and the segment in which it was first seen.
    order = np.argsort(sample.rows if sample.periods is None else sample.periods, kind="stable")
    first = order[np.unique(units[order], return_index=True)[1]]
    return replace(
        sample,
        values=floats(np.bincount(units, sample.values) > 0),
        sizes=np.ones(len(first)),
        rows=sample.rows[first],
        account=f"{sample.account} Each of the {len(first):,} {ids.noun} counts once.",
        groups=Labels(arms.codes[first], arms.names) if arms else None,
        ids=None,
        periods=None if sample.periods is None else pd.factorize(sample.periods[first], True)[0],
        days=None if sample.days is None else sample.days[first],
        segments=grouping.in_use(sample.segments, first) if sample.segments else None,
    )
