"""Which rows are still in use, and the sentence that says what was left out and why."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayeslab.data.reading.table import LEFT_OUT
from bayeslab.errors import InputError, quoted
from bayeslab.inference.numerics.arrays import Indices, Mask

_NAMED_ROWS = 3
_WHILE_READING = {
    "above": ("is above the header", "are above the header"),
    "header": ("repeats the header", "repeat the header"),
    "note": ("is a note below the table", "are notes below the table"),
}


class Account:
    """The rows of one or more tables, end to end."""

    def __init__(self, tables: Mapping[str, pd.DataFrame]) -> None:
        self._names = list(tables)
        self.rows = np.concatenate([np.asarray(t.index, dtype=np.int64) for t in tables.values()])
        self.tables = np.repeat(np.arange(len(tables)), [len(t) for t in tables.values()])
        self.used = np.ones(len(self.rows), dtype=np.bool_)
        self._reasons: list[str] = []
        for reason, phrases in _WHILE_READING.items():
            lists = [t.attrs.get(LEFT_OUT, {}).get(reason, ()) for t in tables.values()]
            rows = np.concatenate([np.asarray(numbers, dtype=np.int64) for numbers in lists])
            self._record(rows, np.repeat(np.arange(len(lists)), list(map(len, lists))), *phrases)
        for table in tables.values():
            for remark in table.attrs.get("remarks", ()):
                self.remark(remark)

    def remark(self, clause: str) -> None:
        if clause not in self._reasons:
            self._reasons.append(clause)

    def leave_out(self, where: Mask, one: str, many: str) -> None:
        """Stop using rows, for a reason phrased for one row and for many."""
        where = where & self.used
        self._record(self.rows[where], self.tables[where], one, many)
        self.used &= ~where

    def leave_out_empty(self, where: Mask, what: str) -> None:
        self.leave_out(where, f"has no {what}", f"have no {what}")

    def refuse(self, where: Mask, fault: Callable[[int], str]) -> None:
        """Name the first row in use that is wrong. `fault` describes the row at a position."""
        wrong = np.flatnonzero(where & self.used)
        if wrong.size:
            at, more = int(wrong[0]), wrong.size - 1
            others = f" The same goes for {more:,} more {'row' if more == 1 else 'rows'}."
            place = self._place(self.rows[at], self.tables[at])
            raise InputError(f"Row {place} {fault(at)}{others if more else ''}")

    def sentence(self) -> str:
        used, total = int(self.used.sum()), len(self.used)
        count = f"All {total:,} rows" if used == total else f"{used:,} of {total:,} rows"
        return "; ".join([f"{used} row" if total == used == 1 else count, *self._reasons]) + "."

    def _record(self, rows: NDArray[np.int64], tables: Indices, one: str, many: str) -> None:
        if not rows.size:
            return
        shown = rows.size if rows.size <= _NAMED_ROWS + 1 else _NAMED_ROWS
        places = [self._place(rows[at], tables[at]) for at in range(shown)]
        if rows.size > shown:
            places.append(f"{rows.size - shown:,} more")
        if rows.size == 1:
            self._reasons.append(f"row {places[0]} {one}")
        else:
            self._reasons.append(f"rows {', '.join(places[:-1])} and {places[-1]} {many}")

    def _place(self, row: int, table: int) -> str:
        return f"{row} of {quoted(self._names[table])}" if len(self._names) > 1 else str(row)
