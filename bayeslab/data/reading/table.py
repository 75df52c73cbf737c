"""From a grid of text to a table, without its empty rows, notes and repeated headers."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from bayeslab.data.reading.cells import SPELLINGS, Spellings
from bayeslab.data.reading.decimal_mark import decimal_marks
from bayeslab.data.reading.durations import to_durations
from bayeslab.data.reading.layout import Layout, is_value
from bayeslab.data.reading.numerals import currency_in, currency_of, says_no_number, to_numbers
from bayeslab.data.reading.text import (
    Text,
    among,
    characters,
    emptied,
    filled,
    mask,
    matches,
    sample_positions,
    sampled,
)
from bayeslab.data.reading.totals import is_total
from bayeslab.data.vocabulary import BLANKS, GROUPS, OUTCOME_WORDS, fit
from bayeslab.errors import InputError
from bayeslab.inference.numerics.arrays import Floats, Mask

#: The key in a table's `attrs` of the rows that reading left out, by reason, for the account.
LEFT_OUT = "left_out"
#: The key in a table's `attrs` of clauses about its reading, such as "2 hidden rows are included".
REMARKS = "remarks"
#: The key in a table's `attrs` of the rows above its header, such as "LSL, 9.95".
DETAILS = "details"
#: The key in a table's `attrs` of the units that a row under the header gives its columns.
UNITS = "units"
#: The key in a reshaped table's `attrs` of the file's own columns behind each new one.
MADE_FROM = "made_from"
#: The key in a table's `attrs` of the currency of each column that is money.
MONEY_COLUMNS = "currencies"

_NOTE = re.compile(r"(?i)```|#|\*|©|\(?\d+ rows|(notes?|sources?|generated|exported|downloaded)\b")
_NOTE_ROWS = 30
_LARGE = 200_000
_LONGEST_BLANK = max(len(blank.encode()) for blank in BLANKS)


@dataclass
class Grid:
    """The cells below the header, as text, with each row's number in the file."""

    columns: list[Text]
    rows: NDArray[np.int64]
    layout: Layout
    separator: str
    #: Rows with a number beyond the last column.
    overfull: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    #: Each column's decimal mark, where the source has settled it.
    marks: list[str] | None = None
    remarks: list[str] = field(default_factory=list)
    #: By position, the currencies that the source shows and the cells' text does not.
    currencies: dict[int, str] = field(default_factory=dict)


def tidied(column: Text) -> Text:
    """One array, without surrounding space, in which an empty cell is null."""
    if isinstance(column, pa.ChunkedArray):
        column = column.combine_chunks()
    codes = np.frombuffer(characters(column), np.uint8)
    if not codes.size:
        return pa.nulls(len(column), pa.string())
    # Most columns hold no space or accent at all, and are spared the work on each cell.
    plain = codes.min() > ord(" ") and codes.max() < 128
    if not plain:
        column = pc.utf8_trim_whitespace(column)
    # Looking a cell up is slow, so only those as short as a blank are.
    blank = mask(
        pc.less_equal(
            pc.binary_length(column), _LONGEST_BLANK if codes.min() <= ord("-") or not plain else 0
        )
    )
    if blank.any():
        short = column.filter(blank)
        maybe = mask(pc.or_(pc.less(short, "."), pc.greater_equal(short, "–")))
        maybe[maybe] = among(short.filter(maybe), BLANKS)
        blank[blank] = maybe
    return emptied(column, blank)


def build_table(grid: Grid, decimal: str | None) -> pd.DataFrame:
    """Use up `grid`, a column at a time to save memory."""
    columns, rows, header = grid.columns, grid.rows, grid.layout.header
    used = np.zeros(len(rows), dtype=np.bool_)
    for at, column in enumerate(columns):
        columns[at] = tidied(column)
        used |= filled(columns[at])
    repeats = _repeats_of(header, columns, len(rows))
    notes = _notes(columns, rows, used & ~repeats)
    keep = used & ~repeats & ~notes
    if not keep.any():
        raise InputError("There are no rows of data, only a header or a title. Add the rows.")
    left_out = {
        "above": grid.layout.passed_over,
        "header": tuple(rows[repeats].tolist()),
        "note": tuple(rows[notes].tolist()),
    }
    if not keep.all():
        rows = rows[keep]
        for at, column in enumerate(columns):
            columns[at] = column[: len(rows)] if keep[: len(rows)].all() else column.filter(keep)
    if grid.overfull.size and (wrong := np.intersect1d(grid.overfull, rows)).size:
        raise InputError(
            f"Row {wrong[0]} has more cells than the table has columns. "
            'Put quotation marks around a value with a separator in it, such as "1,234".'
        )
    grid.rows = rows
    return typed_table(
        grid, decimal, {why: numbers for why, numbers in left_out.items() if numbers}
    )


def typed_table(
    grid: Grid, decimal: str | None, left_out: dict[str, tuple[int, ...]]
) -> pd.DataFrame:
    """Each column as numbers or as text. One that is a numpy array has its type already."""
    columns, header, marks = grid.columns, grid.layout.header, grid.marks
    names = grid.layout.names(len(columns))
    texts = [pa.nulls(0, "string") if isinstance(cells, np.ndarray) else cells for cells in columns]
    found = decimal_marks(
        texts, names, grid.rows, separator=grid.separator, decimal="." if marks else decimal
    )
    del texts
    data: dict[str, Any] = {}
    spelled, currencies = {}, {}
    for at, mark in enumerate(found):
        column, columns[at] = columns[at], None
        name = names[at if header else len(data)]
        written = currency_of(column) if mark else ""
        if currency := written or grid.currencies.get(at) or currency_in(name):
            currencies[name] = currency
        if isinstance(column, np.ndarray):
            data[name] = column
        elif mark and (integers := _plain_integers(column)) is not None:
            data[name] = integers
        elif column.null_count < len(column) or (at < len(header) and header[at]):
            data[name] = _typed(column, name, marks[at] if marks and mark else mark, grid.remarks)
            if (mark or data[name].dtype != "str") and (text := _spelling(column, data[name])):
                spelled[name] = text
    table = pd.DataFrame(data, index=pd.Index(grid.rows), copy=False)
    spellings = Spellings(table, spelled)
    remarks = (*grid.layout.remarks, *grid.remarks)
    table.attrs = {LEFT_OUT: left_out, REMARKS: remarks, SPELLINGS: spellings}
    table.attrs |= {MONEY_COLUMNS: currencies, DETAILS: grid.layout.details}
    table.attrs[UNITS] = {
        n: unit for n, unit in zip(names, grid.layout.units, strict=False) if unit
    }
    if len(table) > _LARGE:
        pa.default_memory_pool().release_unused()  # Or the server keeps the parser's scratch space.
    return table


def _typed(column: Text, name: str, mark: str | None, remarks: list[str]) -> Any:
    """Numbers if every cell is one. Beside a stray word they stay text, in one plain spelling."""
    if column.null_count == len(column):
        return np.full(len(column), np.nan)
    # "None" is an arm's name beside 10% and 20%.
    if mark and not (fit(name, GROUPS) and says_no_number(column.unique()).any()):
        values, words = to_numbers(column, mark)
    elif not mark and (timed := to_durations(column, name, remarks)) is not None:
        values, words = timed, np.isnan(timed) & filled(column) & ~says_no_number(column)
    else:
        return pd.array(column, dtype="str")
    if not words.any():
        return _whole_if_possible(values)
    plain = pa.array(values, from_pandas=True).cast(column.type)
    return pd.array(pc.if_else(words, column, plain), dtype="str")


def _whole_if_possible(values: Floats) -> Floats | NDArray[np.int64]:
    # The second test also fails with an empty cell.
    if (values[:100] % 1).any() or not -(2**53) < values.min() <= values.max() < 2**53:
        return values
    whole = values.astype(np.int64)
    return whole if (whole == values).all() else values


def _plain_integers(column: Text) -> NDArray[np.int64] | None:
    """The commonest column is the quickest to read, and has no spelling to keep."""
    if column.null_count or not matches(sampled(column), "-?[0-9]{1,15}").all():
        return None
    with suppress(pa.ArrowInvalid):
        values = np.array(column.cast(pa.int64()))
        # Any other spelling, such as 007, is longer than the plain one.
        sizes = np.abs(values)
        digits = sum(np.count_nonzero(sizes >= 10**n) for n in range(1, len(str(sizes.max()))))
        if pc.sum(pc.binary_length(column)).as_py() == len(values) + digits + (values < 0).sum():
            return values
    return None


def _spelling(column: Text, values: Any) -> Text | None:
    """The text to keep beside a column's numbers, unless they are many measurements."""
    if len(column) < _LARGE or not isinstance(values, np.ndarray):
        return column
    sample = values[sample_positions(len(values), 1000)]
    if len(np.unique(sample)) < 50:
        encoded = column.dictionary_encode()
        index = pa.from_numpy_dtype(np.min_scalar_type(-len(encoded.dictionary)))
        return encoded.cast(pa.dictionary(index, column.type))
    measured = (sample % 1 > 0).any() and np.nanmax(sample) < 1e9  # Ids can have a point too.
    return None if measured else column


def _repeats_of(header: tuple[str, ...], columns: list[Text], size: int) -> Mask:
    """Files that were joined end to end repeat their header."""
    named = [(name, column) for name, column in zip(header, columns, strict=False) if name]
    repeats = np.full(size, bool(named))
    for name, column in named:
        if repeats.any():
            repeats &= mask(pc.equal(column, name))
    return repeats


def _notes(columns: list[Text], rows: NDArray[np.int64], nonempty: Mask) -> Mask:
    """The remarks below a table. A last row that may be faulty data stays, to be named later."""
    last = np.flatnonzero(nonempty)[-_NOTE_ROWS - 1 :]
    notes = np.zeros(len(rows), dtype=np.bool_)
    used = [column for column in columns if column.null_count < len(column)]
    tail = list(zip(*(column.take(last).to_pylist() for column in used), strict=True))
    numeric = [at for at, column in enumerate(used) if _mostly_values(column)]
    for place in reversed(range(1, len(last))):
        cells = [cell for cell in tail[place] if cell]
        has_values = any(is_value(tail[place][at] or "") for at in numeric)
        marked = _NOTE.match(cells[0]) is not None and (":" in cells[0] or len(cells) == 1)
        apart = rows[last[place]] - rows[last[place - 1]] > 1
        familiar = cells[0].lower() in OUTCOME_WORDS or any(cells[0] in row for row in tail[:place])
        if familiar or is_total(cells[0]) or (has_values and not marked):
            break
        phrase = len(cells[0].split()) > 2 and (bool(numeric) or len(used) > 1)
        if marked or (apart and numeric):
            notes[last[place:]] = True
        elif phrase and len(cells) == 1 and notes[last[place + 1 :]].all():
            notes[last[place]] = True
    return notes


def _mostly_values(column: Text) -> bool:
    cells = sampled(column[:_NOTE_ROWS]).to_pylist()
    return 2 * sum(map(is_value, cells)) >= max(len(cells), 1)
