"""From tables and the user's choice of columns to checked observations."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping import groups as grouping
from bayeslab.data.mapping import recount
from bayeslab.data.mapping.characteristic import one_characteristic
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.outcomes import are_usual
from bayeslab.data.mapping.predictor import as_points, read_predictor
from bayeslab.data.mapping.readers import READERS
from bayeslab.data.mapping.slips import ask_about_slips, without_slips
from bayeslab.data.mapping.source import Source
from bayeslab.data.mapping.specification import limits_of, stated_in_rows
from bayeslab.data.nouns import shared_name
from bayeslab.data.reading.dates import AmbiguousDate, are_dates
from bayeslab.data.sample import Labels, Purpose, Sample
from bayeslab.errors import InputError, Question, quoted
from bayeslab.inference.kinds import Kind
from bayeslab.inference.numerics.arrays import Floats, Indices
from bayeslab.inference.variation import Units, groups_differ

# Under this share, a count with no telling name is taken to be of defects.
_SURELY_DEFECTS = 0.3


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
    source.leave_out_totals(statistics_too=kind != "category", by_sums=purpose != "line")
    source.apply_filter()
    of_parts = (purpose, kind) == ("lots", "measurement")
    stated = stated_in_rows(source, columns) if of_parts else {}

    groups = None
    if kind == "category":
        groups = source.labels(columns.value, "category", coded=True)
    elif columns.group:
        groups = source.labels(columns.group, "group")
    elif len(tables) > 1:
        groups = Labels(account.tables, tuple(tables))
    arms = groups if purpose == "arms" else None
    # For measured parts, these two are the specification's limits and no interval.
    read = READERS[kind](source, replace(columns, lower=None, upper=None) if of_parts else columns)
    sizes = np.ones(len(read.values)) if read.sizes is None else read.sizes
    times = source.counts(columns.frequency, "frequency") if columns.frequency else None
    if times is not None:
        account.leave_out(times == 0, "never came up", "never came up")
    periods, days = _periods(source, columns, purpose) if columns.date else (None, None)
    predictor, timeline = read_predictor(source, columns) if purpose == "line" else (None, None)
    if arms and account.used.any():
        grouping.set_strays_aside(account, arms, sizes if times is None else times)
    ids = None
    if columns.unit:
        ids = grouping.ids_of(source.cells(columns.unit, typed=True), account, arms, columns)
        # With a row each, only lots have a use for their ids.
        ids = ids if purpose == "lots" or len(ids.names) < len(ids.codes) else None
    if of_parts and columns.slips == "skip":
        read = without_slips(read, account)

    used = account.used
    if not used.any():
        raise InputError(f"No row can be used: {account.sentence()} Choose other columns.")
    values, sizes = read.values[used], sizes[used]
    if purpose == "lots" and kind == "rate" and _are_the_good(values, sizes, columns):
        values = sizes - values
    if groups:
        groups = grouping.in_use(groups, used)
        if kind != "category" and purpose != "groups":
            groups = grouping.control_first(groups, columns.control)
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
        unit_of_time=known.unit_of_time((columns.value if kind == "wait" else columns.size) or ""),
        tallied=read.tallied,
        unwanted=known.is_unwanted(columns.value, counted),
        currency=source.currency(columns.value),
        errors=None if read.errors is None else read.errors[used],
        value_name=shared_name((columns.value, *columns.across))
        if columns.across
        else source.title(columns.value, "Value"),
    )
    if predictor is not None:
        return as_points(replace(sample, timeline=timeline), predictor[used], source, columns)
    if of_parts:
        sample = one_characteristic(sample, source, columns)
        if columns.slips is None:
            ask_about_slips(read, account)
        sample = replace(sample, limits=limits_of(source, columns, stated, values))
    elif purpose == "lots" and columns.filter_column and columns.filter_values is None:
        name = columns.filter_column
        _unless_they_differ(sample, grouping.in_use(source.segments(name), used), name)
    if read.block is not None:
        as_groups = purpose == "groups"
        sample = recount.side_by_side(sample, read.block[used], columns, as_groups=as_groups)
    elif columns.frequency and times is not None:
        sample = recount.repeated(sample, times[used], columns.frequency)
    elif columns.same_items:
        sample = recount.classes_together(sample)
    else:
        sample = recount.whole_conversions(recount.each_rows_own(sample, columns))
        sample = recount.any_row(sample, columns)
    return grouping.many_groups(sample, columns) if purpose == "groups" else sample


def _unless_they_differ(sample: Sample, sources: Labels, name: str) -> None:
    """A good production line must not carry a bad one under the limit."""
    lots = Units(sample.values, sample.sizes, sources.codes, np.zeros_like(sources.codes))
    if groups_differ(lots, sample.kind):
        options: dict[object, str] = {label: label for label in sources.names}
        raise Question(
            f"The defect rate differs by {quoted(name)}. Which one do you want to judge?",
            "filter_values",
            {**options, (): "All together"},
        )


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
        raise Question(
            f"{columns.result} counts {counts.sum():,.0f} of {sizes.sum():,.0f} items. Are those"
            " the defective ones or the good ones?",
            "counts",
            {"defects": "The defective ones", "good": "The good ones"},
        )
    return columns.counts == "good"
