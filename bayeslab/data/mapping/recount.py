"""Rows that are not yet one observation or total each: running totals, logs and frequencies."""

from dataclasses import replace

import numpy as np
import pandas as pd

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.groups import in_use
from bayeslab.data.mapping.outcomes import are_usual
from bayeslab.data.reading.limits import MAX_ROWS
from bayeslab.data.sample import Ids, Labels, Sample
from bayeslab.errors import InputError, Question, quoted
from bayeslab.inference.numerics.arrays import Floats, floats

# Fewer rows than this rise together too often by chance.
_FEWEST_RISING = 4


def each_rows_own(sample: Sample, columns: Columns) -> Sample:
    """Running totals become what each row added."""
    if sample.kind not in ("rate", "count") or not columns.size or columns.running_totals is False:
        return sample
    series = [each.codes for each in (sample.groups, sample.segments) if each]
    order = np.lexsort([sample.rows if sample.periods is None else sample.periods, *series])
    follows = np.all([np.diff(codes[order]) == 0 for codes in series] or [order[1:] >= 0], axis=0)
    steps = [np.diff(part[order]) for part in (sample.values, sample.sizes)]
    rising = bool((steps[0][follows] >= 0).all() and (steps[1][follows] >= 0).all())
    # A day with no traffic adds nothing, but lots of one size never do.
    rising = rising and 2 * np.count_nonzero(steps[1][follows]) > follows.sum()
    named = known.fit(columns.size, known.RUNNING) or "to date" in columns.size.lower()
    if columns.running_totals is None:
        steps_taken = np.count_nonzero(steps[1][follows])
        if rising and (named or steps_taken >= (_FEWEST_RISING - 1) * (1 + (~follows).sum())):
            raise Question(
                f"{quoted(columns.value)} and {quoted(columns.size)} only ever rise. Are they"
                " running totals?",
                "running_totals",
                {True: "Yes: each row includes those before", False: "No: each row stands alone"},
            )
        return sample
    values, sizes = sample.values.copy(), sample.sizes.copy()
    values[order[1:][follows]], sizes[order[1:][follows]] = (step[follows] for step in steps)
    if (
        not rising
        or (values > (sizes if sample.kind == "rate" else np.where(sizes, np.inf, 0))).any()
    ):
        raise InputError("These are not running totals: a step falls, or gains more than its size.")
    account = f"{sample.account} Each is a running total."
    return replace(sample, values=values, sizes=sizes, account=account).at(np.flatnonzero(sizes))


def any_row(sample: Sample, columns: Columns) -> Sample:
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
        sample.at(first),
        values=floats(np.bincount(units, sample.values) > 0),
        account=f"{sample.account} Each of the {len(first):,} {ids.noun} counts once.",
        ids=None,
        segments=in_use(sample.segments, first) if sample.segments else None,
    )


def repeated(sample: Sample, times: Floats, column: str) -> Sample:
    """A table of frequencies becomes a row for each observation."""
    if (total := times.sum()) > MAX_ROWS:
        raise InputError(
            f"{quoted(column)} adds up to {total:,.0f} observations, and the limit is {MAX_ROWS:,}."
            " Type their totals under “Summary figures”."
        )
    rows = np.repeat(np.arange(len(times)), times.astype(np.intp))
    account = f"{sample.account} They stand for {total:,.0f} observations."
    return replace(sample.at(rows), account=account, in_order=False)


def side_by_side(sample: Sample, block: Floats, columns: Columns, *, as_groups: bool) -> Sample:
    """A row for each cell. With none named, its row is its subgroup, or its column its group."""
    rows, places = np.nonzero(~np.isnan(block))
    if len(rows) > MAX_ROWS:
        raise InputError(f"That is {len(rows):,} readings, and the limit is {MAX_ROWS:,}.")
    if not (as_groups or sample.ids):
        count = len(block)
        sample = replace(sample, ids=Ids(np.arange(count), range(1, count + 1), "subgroups"))
    account = f"{sample.account} They hold {len(rows):,} readings."
    sample = replace(sample.at(rows), values=block[rows, places], account=account)
    if as_groups and not sample.groups:
        labels = Labels(places, (columns.value, *columns.across))
        order = np.argsort(places, kind="stable")
        return replace(sample.at(order), groups=in_use(labels, order))
    return sample


def classes_together(sample: Sample) -> Sample:
    """A lot has a row for each class of defect, and each repeats how many were inspected."""
    keys = [each.codes for each in (sample.ids, sample.segments) if each]
    keys += [] if sample.periods is None else [sample.periods]
    lots = pd.MultiIndex.from_arrays([sample.sizes, *keys]).factorize()[0]
    once = sample.at(np.unique(lots, return_index=True)[1])
    values = floats(np.bincount(lots, sample.values))
    if sample.kind == "rate" and (values > once.sizes).any():
        raise InputError("A lot has more defects than items. Read them as counts of events.")
    return replace(once, values=values, account=f"{sample.account} A lot's items count once.")


def whole_conversions(sample: Sample) -> Sample:
    """Advertisers split a conversion among ads. A row's fraction is carried to its arm's next."""
    if sample.kind != "rate" or not (sample.values % 1).any():
        return sample
    arms = sample.groups.codes if sample.groups else np.zeros(len(sample.values))
    running = pd.Series(sample.values).groupby(arms).cumsum().round()
    whole = (running - running.groupby(arms).shift(fill_value=0)).to_numpy(np.float64)
    account = f"{sample.account} Parts of conversions are added up to whole ones."
    return replace(sample, values=np.minimum(whole, sample.sizes), account=account)
