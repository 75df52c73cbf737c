"""Whether a column's decimal mark is the point or the comma, from all that the file shows."""

import re
from collections.abc import Sequence
from statistics import median

import numpy as np
from numpy.typing import NDArray

from bayeslab.data.reading.numerals import (
    EITHER_WAY,
    MONEY,
    digits_pattern,
    dressed,
    mostly_numbers,
)
from bayeslab.data.reading.text import Text, characters, matches, sampled
from bayeslab.data.vocabulary import counts_things
from bayeslab.errors import InputError, Question, quoted

_EITHER_WAY = dressed(EITHER_WAY)
_OTHER = {".": ",", ",": "."}


class AmbiguousDecimal(Question):
    """Nothing settles how to read 1,234. Ask, then read again with `decimal` as "," or "."."""


def check_decimal(decimal: str | None) -> None:
    if decimal not in (None, ".", ","):
        raise InputError(f"The decimal mark is a point or a comma, not {quoted(decimal)}.")


def decimal_marks(
    columns: Sequence[Text],
    names: Sequence[str],
    rows: NDArray[np.int64],
    *,
    separator: str,
    decimal: str | None,
) -> list[str | None]:
    """The mark of each column of numbers, and None for any other column.

    A column's own cells speak first, then the user, then the other columns.
    """
    samples = {at: cells for at, cells in enumerate(map(sampled, columns)) if mostly_numbers(cells)}
    shown = {at: _shown_mark(cells) for at, cells in samples.items()}
    doubtful = [at for at in shown if not shown[at] and matches(samples[at], _EITHER_WAY).any()]
    for at in doubtful if any(shown.values()) else shown if doubtful else ():
        shown[at] = _shown_mark(columns[at])
    agreed = set(shown.values()) - {None}
    usual = decimal or (agreed.pop() if len(agreed) == 1 else None)
    if usual is None:
        hinted = {_hinted_mark(samples[at], names[at], separator) for at in doubtful} - {None}
        usual = hinted.pop() if len(hinted) == 1 else None
    marks: list[str | None] = [None] * len(columns)
    for at, mark in shown.items():
        marks[at] = mark or usual or _unaided_mark(columns[at], rows, separator)
    return marks


def _shown_mark(cells: Text) -> str | None:
    """The mark that most of the cells which can be read in only one way have."""
    marked = cells.filter(matches(cells, ".*[.,].*"))
    point, comma = (int(matches(marked, dressed(digits_pattern(mark))).sum()) for mark in ".,")
    return None if point == comma else "." if point > comma else ","


def _hinted_mark(sample: Text, name: str, separator: str) -> str | None:
    """Visitors and prices have no three decimals, and 1,520 beside 980 is not one and a half."""
    unclear = sample.filter(matches(sample, _EITHER_WAY)).to_pylist()
    parts = [found.groups() for cell in unclear if (found := re.search(r"(\d+)([.,])", cell))]
    mark = parts[0][1]
    if mark == "." and separator in (",", "", " "):
        return None
    bare = [int(cell) for cell in sample.filter(matches(sample, "[1-9][0-9]{1,2}")).to_pylist()]
    smaller = bool(bare) and median(bare) > 10 * median(int(lead) for lead, _ in parts)
    # Fuel does cost 1.859 €, so money vouches for a comma only.
    priced = mark == "," and re.match(MONEY, unclear[0]) is not None
    return _OTHER[mark] if smaller or priced or counts_things(name) else None


def _unaided_mark(cells: Text, rows: NDArray[np.int64], separator: str) -> str:
    """Where commas are decimal, files are separated by semicolons, and never by commas."""
    if separator == ",":
        return "."
    present = bytes(characters(cells))
    if b"," not in present and (separator != ";" or b"." not in present):
        return "."
    if mark := _shown_mark(cells):
        return mark
    unclear = np.flatnonzero(matches(cells, _EITHER_WAY))
    if not unclear.size:
        return "."
    cell = quoted(cells[unclear[0]].as_py())
    raise AmbiguousDecimal(
        f"Row {rows[unclear[0]]} has {cell}. Is the decimal mark a point or a comma?",
        "decimal",
        {".": "A point, as in 1,234.5", ",": "A comma, as in 1.234,5"},
    )
