"""The chosen columns of one or more tables, read and checked cell by cell."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayeslab.data.mapping.account import Account
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.reading.cells import (
    as_typed,
    column_of,
    labels_of,
    numbers_of,
    rows_labelled,
    text_of,
)
from bayeslab.data.reading.dates import days_of
from bayeslab.data.reading.numerals import currency_in, says_no_number, usual_unit
from bayeslab.data.reading.table import MONEY_COLUMNS, UNITS
from bayeslab.data.reading.text import Text, matches
from bayeslab.data.reading.totals import closing_rows, total_rows
from bayeslab.data.sample import Labels
from bayeslab.data.typed import parse_number
from bayeslab.errors import InputError, Question, quoted
from bayeslab.inference.numerics.arrays import Floats, Mask

#: Counts are exact in a float up to about here, and squares of measurements stay finite.
_LARGEST_COUNT = 1e15
_LARGEST_VALUE = 1e100
_MOST_CODES = 5


class Source:
    """Reads the stacked tables' columns, and tells the account of each row that it cannot use."""

    def __init__(self, tables: Mapping[str, pd.DataFrame], columns: Columns) -> None:
        self._tables, self._columns = tables, columns
        self._codes = [code.strip() for code in columns.missing.split(";") if code.strip()]
        self.account = Account(tables)
        self.first_table = next(iter(tables.values()))

    def cells(self, name: str, *, typed: bool = False) -> pd.Series:
        """A column of all the tables. With `typed`, numbers keep the file's spelling."""
        parts = [self._column(key, name) for key in self._tables]
        if typed:
            tables = zip(self._tables.values(), parts, strict=True)
            parts = [as_typed(t, part.name) if part.name in t else part for t, part in tables]
        if len(parts) == 1:
            return parts[0]
        if not all(map(pd.api.types.is_numeric_dtype, parts)):
            parts = [pd.Series(pd.array(text_of(part), dtype="str")) for part in parts]
        return pd.concat(parts, ignore_index=True).rename(name)

    def is_in_percent(self, name: str) -> bool:
        """Whether its cells have the sign, so that 5% has been read as 0.05."""
        return bool(matches(self._first_cells(name), ".*%").any())

    def title(self, name: str, unnamed: str, *, as_written: bool = False) -> str:
        """A column's name for an axis, with the unit that only its cells give."""
        unit = self.currency(name) or usual_unit(self._first_cells(name))
        unit = unit or self.first_table.attrs.get(UNITS, {}).get(name, "")
        title = unnamed if re.fullmatch(r"Column \d+", name) else name
        if self.is_in_percent(name):
            title, unit = re.sub(r" *\(?%\)?", "", title) or unnamed, "%" * as_written
        said = not unit or unit in title.split() or title.endswith((")", "]")) or currency_in(title)
        return title if said else f"{title} ({unit})"

    def _first_cells(self, name: str) -> Text:
        return text_of(self.cells(name, typed=True).iloc[:100]).drop_null()

    def currency(self, name: str) -> str:
        """That of a column, unless the tables disagree."""
        found = {
            table.attrs.get(MONEY_COLUMNS, {}).get(self._column(key, name).name, "")
            for key, table in self._tables.items()
        } - {""}
        return str(found.pop()) if len(found) == 1 else ""

    def leave_out_totals(self, *, statistics_too: bool, by_sums: bool) -> None:
        found = [total_rows(table, by_sums=by_sums) for table in self._tables.values()]
        if statistics_too:
            for totals, (key, table) in zip(found, self._tables.items(), strict=True):
                totals |= closing_rows(table, str(self._column(key, self._columns.value).name))
        self.account.leave_out(np.concatenate(found), "is a total", "are totals")

    def apply_filter(self) -> None:
        name, wanted = self._columns.filter_column, self._columns.filter_values
        if name and wanted:
            chosen = rows_labelled(labels_of(self.cells(name, typed=True)), wanted)
            self.account.leave_out(~chosen, "is filtered out", "are filtered out")

    def numbers(self, name: str, what: str, *, optional: Mask | None = None) -> Floats:
        """A column's numbers. Rows marked `optional` read an empty cell as zero."""
        cells = self.cells(name)
        self._leave_out_coded(cells)
        values = self._numbers(cells, name)
        if optional is not None:
            values = np.where(optional & np.isnan(values), 0, values)
        self.account.leave_out_empty(np.isnan(values), what)
        return values

    def block(self, names: Sequence[str]) -> Floats:
        """Several columns side by side. A missing reading is NaN, and costs its row nothing."""
        columns = [self.cells(name) for name in names]
        columns = [cells.mask(self._coded(cells)) for cells in columns]
        block = np.column_stack([*map(self._numbers, columns, names)])
        self.account.leave_out_empty(np.asarray(np.isnan(block).all(axis=1)), "value")
        if gaps := np.isnan(block[self.account.used]).sum():
            self.account.remark(f"{gaps:,} {'cell has' if gaps == 1 else 'cells have'} no reading")
        return block

    def _numbers(self, cells: pd.Series, name: str) -> Floats:
        values, words = numbers_of(cells)
        if (words := words & self.account.used).any():
            self._refuse_words(cells, words, name, among=int((~np.isnan(values)).sum()))
        self.refuse(np.abs(values) > _LARGEST_VALUE, values, name, "which is too large")
        return values

    def _refuse_words(self, cells: pd.Series, words: Mask, name: str, *, among: int) -> None:
        """A word such as "absent" may mean that there is no value. "<5" and "1O" do not."""
        found = labels_of(cells[words]).names
        may_be_codes = (
            len(found) <= _MOST_CODES
            and words.sum() <= among
            and not any(re.search(r"[\d;]", word) for word in found)
        )
        remedy = "Correct it, empty the cell, or enter it as the code for a missing value."
        if may_be_codes:
            remedy = "Correct the file, or say here that there is no value."
        try:
            self.account.refuse(
                words,
                lambda at: (
                    f"has {quoted(cells.iloc[at])} under {quoted(name)}, which is not a number. "
                    + remedy
                ),
            )
        except InputError as error:
            if not may_be_codes:
                raise
            label = f"Leave out those with {' or '.join(map(quoted, found))}"
            raise Question(
                str(error), "missing", {"; ".join([*self._codes, *found]): label}
            ) from None

    def amounts(self, name: str, what: str, *, optional: Mask | None = None) -> Floats:
        values = self.numbers(name, what, optional=optional)
        self.refuse(values < 0, values, name, "which cannot be below zero")
        return values

    def counts(self, name: str, what: str, *, optional: Mask | None = None) -> Floats:
        values = self.amounts(name, what, optional=optional)
        self.refuse(values > _LARGEST_COUNT, values, name, "which is too large for a count")
        whole = np.rint(values)
        # A formula such as 0.07 * 100 misses its whole number by a rounding error.
        fraction = np.abs(values - whole) > 1e-9
        self.refuse(fraction, values, name, "but a count must be a whole number")
        return whole

    def labels(self, name: str, what: str, *, coded: bool = False) -> Labels:
        cells = self.cells(name, typed=True)
        if coded:
            self._leave_out_coded(cells)
        labels = labels_of(cells)
        self.account.leave_out_empty(labels.codes < 0, what)
        return labels

    def outcomes(self, name: str) -> Labels:
        cells = self.cells(name)
        self._leave_out_coded(cells)
        return labels_of(cells)

    def empty_is_zero(self, name: str, meaning: str, *, likely_from: float | None) -> Mask:
        """The empty cells to read as zero, or as "no".

        Where a column has empty cells and never says zero, only its owner knows what they mean.
        They are asked once empty cells are `likely_from` of the rows in use, or with None, never.
        """
        empty, used = self.cells(name).isna().to_numpy(), self.account.used
        if not (~empty).any():
            raise InputError(f"The column {quoted(name)} is empty. Fill it in, or choose another.")
        count = int((empty & used).sum())
        likely = likely_from is not None and count > 0 and count >= likely_from * used.sum()
        if likely and self._columns.empty is None:
            raise Question(
                f"{quoted(name)} is empty in {count:,} of {used.sum():,} rows. Does an empty cell"
                f" mean {meaning}, or that the value is not known?",
                "empty",
                {"zero": f"It means {meaning}", "skip": "Not known: leave those rows out"},
            )
        zero = empty & used & (self._columns.empty == "zero")
        if zero.any():
            self.account.remark(f"an empty cell counts as {meaning}")
        return np.asarray(zero)

    def segments(self, name: str) -> Labels:
        """A row with no segment still belongs in the overall result."""
        labels = labels_of(self.cells(name, typed=True))
        codes = np.where(labels.codes < 0, len(labels.names), labels.codes)
        return Labels(codes, (*labels.names, "(empty)"))

    def days(self, name: str, day_first: bool | None) -> NDArray[np.datetime64]:
        cells = self.cells(name)
        self._leave_out_coded(cells)
        empty = cells.isna().to_numpy() | says_no_number(text_of(cells))
        self.account.leave_out_empty(empty, "date")
        days = days_of(cells.where(self.account.used), day_first)
        self.account.refuse(
            np.isnat(days),
            lambda at: (
                f"has {quoted(cells.iloc[at])} under {quoted(name)}, which is not a date "
                "like the others. Write it as 2024-12-31, or choose no date column."
            ),
        )
        return days

    def refuse(self, where: Mask, values: Floats, name: str, why: str) -> None:
        self.account.refuse(
            where,
            lambda at: (
                f"has {values[at]:.15g} under {quoted(name)}, {why}. "
                "Correct it, or choose another column."
            ),
        )

    def _column(self, key: str, name: str) -> pd.Series:
        table = self._tables[key]
        several = len(self._tables) > 1
        if several and table.shape[1] == 1 and name == self._columns.value:
            return table.iloc[:, 0]  # A list for each arm is often headed by the arm's name.
        try:
            return column_of(table, name)
        except InputError as error:
            if several and name == self._columns.group:  # A file with no arms in it is one.
                return pd.Series(key, table.index, "str", name)
            raise InputError(f"{quoted(key)}: {error}" if several else str(error)) from None

    def _coded(self, cells: pd.Series) -> Mask:
        coded = np.zeros(len(cells), dtype=np.bool_)
        for code in self._codes:
            if not pd.api.types.is_numeric_dtype(cells):
                coded |= rows_labelled(labels_of(cells), (code,))
            with suppress(InputError):
                number = parse_number(code)
                coded |= numbers_of(cells)[0] == number
        return coded

    def _leave_out_coded(self, cells: pd.Series) -> None:
        code = f"the missing code {' or '.join(map(quoted, self._codes))}"
        self.account.leave_out(self._coded(cells), f"has {code}", f"have {code}")
