"""Which column is what: the user's choices, a first guess at them, and the labels on offer."""

from dataclasses import dataclass, replace

import pandas as pd

from bayeslab.data.mapping import roles
from bayeslab.data.mapping.outcomes import Preference, counted_label, without_placeholders
from bayeslab.data.reading.cells import column_of, labels_of
from bayeslab.data.reading.totals import total_rows
from bayeslab.data.sample import Kind


@dataclass(frozen=True)
class Columns:
    """The names of the columns to use, and how to read them.

    `size` holds trials, exposure, the number behind a mean, or a category's count. `positive`
    is the label that counts where `value` holds outcomes. `missing` is a code such as -999.
    Only rows with one of `filter_values` in `filter_column` are used, if both are given.
    """

    value: str
    size: str | None = None
    sd: str | None = None
    positive: str | None = None
    group: str | None = None
    date: str | None = None
    segment: str | None = None
    filter_column: str | None = None
    filter_values: tuple[str, ...] = ()
    missing: str = ""
    day_first: bool | None = None


def propose(
    table: pd.DataFrame, kind: Kind, *, grouped: bool = False, prefer: Preference = "success"
) -> Columns:
    """A first guess from the columns' names and contents, for the user to correct."""
    totals = total_rows(table)
    if totals.any() and not totals.all():
        table = table[~totals]
    profiles = roles.profiles(table)
    value, size, sd = roles.measured(profiles, kind, prefer)
    columns = Columns(
        value.name,
        size=size.name if size else None,
        sd=sd.name if sd else None,
        missing="" if kind == "category" else roles.missing_code(table[value.name]),
    )
    if kind == "category":
        return columns
    if kind == "rate" and value.outcomes and not (size and value.is_numeric):
        names = _outcomes(table[value.name]) or value.outcomes
        columns = replace(columns, positive=counted_label(names, value.name, prefer))
    rest = [profile for profile in profiles if profile not in (value, size, sd)]
    date = roles.date(rest, table)
    columns = replace(columns, date=date.name if date else None)
    rest = [profile for profile in rest if profile is not date]
    if grouped and (group := roles.group(rest)):
        segment = roles.segment(rest, group)
        columns = replace(columns, group=group.name, segment=segment.name if segment else None)
    return columns


def labels(table: pd.DataFrame, column: str, most: int = 50) -> list[str]:
    """The first `most` different values, as `positive` and `filter_values` take them."""
    cells = column_of(table, column)[~total_rows(table)].drop_duplicates()
    # Spellings of one label are merged, so look a good way past the first `most`.
    return list(labels_of(cells.iloc[: 20 * most + 1]).names[:most])


def outcome_labels(table: pd.DataFrame, column: str) -> list[str]:
    """The one or two labels of a column that can be each row's outcome; none for any other."""
    return _outcomes(column_of(table, column)[~total_rows(table)])


def _outcomes(cells: pd.Series) -> list[str]:
    cells = cells.drop_duplicates()
    if len(cells) > 100:
        return []
    names = without_placeholders(labels_of(cells)).names
    if len(names) == 3:
        code = roles.missing_code(cells)
        names = tuple(name for name in names if name != code)
    return list(names) if len(names) <= 2 else []
