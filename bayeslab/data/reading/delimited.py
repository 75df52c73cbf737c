"""A text file as columns of cells. Python looks at the first rows, and Arrow parses them all."""

import re
from array import array
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from bayeslab.data.reading.layout import Layout, find_layout
from bayeslab.data.reading.limits import MEGABYTE, check_shape
from bayeslab.data.reading.numerals import ANY_NUMBER, is_number
from bayeslab.data.reading.separator import NO_SEPARATOR, find_separator, split
from bayeslab.data.reading.table import Grid
from bayeslab.data.reading.text import Text, mask, matches
from bayeslab.data.vocabulary import DATES, GROUPS, fit
from bayeslab.errors import InputError, quoted

_HEAD_BYTES = 2**17
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f\ufffd]")
_MARKUP = re.compile(r'\s*(<[?!a-zA-Z][^,;\t\n]*>|\[?\s*\{\s*["\\]|\[\s*\[)')


def read_delimited(
    data: bytes, *, decimal: str | None, separator: str | None = None, header: int | None = None
) -> Grid:
    """Split UTF-8 text into cells."""
    data = data.replace(b"\0", b"")
    if b"\r\r\n" in data[:_HEAD_BYTES]:  # Windows line ends that were converted twice.
        data = data.replace(b"\r\r\n", b"\n")
    head = _head(data)
    if len(_CONTROL.findall(head)) > len(head) / 100 or _MARKUP.match(head):
        raise InputError("This is not a table. Save it from a spreadsheet as CSV or xlsx.")
    if separator is None:
        separator = find_separator(head, decimal)
    elif not re.fullmatch(r"[\t !#-~]?", separator):
        raise InputError(f'The separator is one character, such as ";", not {quoted(separator)}.')
    if separator == " ":
        data = _single_spaced(data)
    elif separator and f'{separator} "' in head:
        data = data.replace(f'{separator} "'.encode(), f'{separator}"'.encode())

    first_rows = split(_head(data), separator)
    check_shape(1, max(map(len, first_rows), default=0))
    layout = find_layout(first_rows, header)
    body = [row for row in first_rows[layout.start :] if any(row)]
    usual = Counter(map(len, body)).most_common(1)[0][0] if body else max(len(layout.header), 1)
    layout = _with_row_names(layout, [row for row in body if len(row) == usual], separator)
    width = len(layout.header) or usual
    if separator != ",":  # Only a comma is apt to stand unquoted in a number.
        width = max(width, usual)

    lines = max(_count(data, b"\n"), _count(data, b"\r"))
    check_shape(lines - layout.start, max(width, usual))
    columns, rows, overfull = _parse(data, separator or NO_SEPARATOR, usual, width, layout.start)
    if lines > len(rows) + layout.start and _count(data, b'"') % 2:
        _refuse_open_quote(columns, rows)
    return Grid(columns, rows, layout, separator, overfull)


def read_column(data: bytes, name: str) -> Grid:
    """One cell from each line of UTF-8 text that has no header."""
    check_shape(_count(data, b"\n") + _count(data, b"\r"), 1)
    columns, rows, _ = _parse(data or b"\n", NO_SEPARATOR, usual=1, width=1, start=0)
    return Grid(columns, rows, Layout((name,), 0), "")


def _head(data: bytes) -> str:
    head = data[:_HEAD_BYTES]
    if len(data) > _HEAD_BYTES:
        head = head[: max(head.rfind(b"\n"), head.rfind(b"\r")) + 1] or head
    return head.decode(errors="ignore")


def _count(data: bytes, character: bytes) -> int:
    """Several times as fast as `bytes.count`."""
    codes = np.frombuffer(data, np.uint8)
    blocks = range(0, len(data), MEGABYTE)
    return sum(int(np.count_nonzero(codes[at : at + MEGABYTE] == ord(character))) for at in blocks)


def _single_spaced(data: bytes) -> bytes:
    data = data.replace(b"\t", b" ")
    while (shorter := data.replace(b"  ", b" ")) != data:
        data = shorter
    for line_end in (b"\n", b"\r"):
        if line_end in data:
            data = data.replace(line_end + b" ", line_end).replace(b" " + line_end, line_end)
    return data.strip(b" ")


def _with_row_names(layout: Layout, body: list[list[str]], separator: str) -> Layout:
    """R writes no name over its row names, so that its header is one field short."""
    if not layout.header or not body or len(body[0]) != len(layout.header) + 1:
        return layout
    if not any(row[-1].strip() for row in body) or len({row[0] for row in body}) < len(body):
        return layout
    # "arm,visitors" over "A,1,520" has an unquoted comma, not row names.
    if separator == "," and fit(layout.header[0], GROUPS + DATES) and not is_number(body[0][0]):
        return layout
    return replace(layout, header=("Row", *layout.header), units=("", *layout.units))


def _parse(
    data: bytes, separator: str, usual: int, width: int, start: int
) -> tuple[list[Text], NDArray[np.int64], NDArray[np.int64]]:
    """`width` columns from the row `start` on, their row numbers, and rows with numbers to spare.

    Arrow takes rows of one length only, so the others are set aside and parsed by their length.
    """
    texts: defaultdict[int, bytearray] = defaultdict(bytearray)
    numbers: defaultdict[int, array[int]] = defaultdict(lambda: array("q"))

    def set_aside(row: tuple[int, int, int, str]) -> str:
        _, length, number, text = row
        texts[length] += text.encode() + b"\n"
        numbers[length].append(number)
        return "skip"

    table = _parse_even(data, separator, usual, set_aside)
    even = np.ones(len(table) + sum(map(len, numbers.values())), dtype=np.bool_)
    for taken in numbers.values():
        even[np.asarray(taken) - 1] = False
    check_shape(1, max([width, *texts]))
    parts = [(table, np.flatnonzero(even) + 1)]
    for length, text in texts.items():
        if numbers[length][-1] > start:
            parts.append((_parse_even(text, separator, length), np.asarray(numbers[length])))

    pieces: list[list[Text]] = [[] for _ in range(width)]
    kept, overfull = [], [np.empty(0, np.int64)]
    for table, rows in parts:
        above = int(np.searchsorted(rows, start, side="right"))
        table, rows = table.slice(above), rows[above:]
        kept.append(rows)
        for at, piece in enumerate(pieces):
            piece += table[at].chunks if at < table.num_columns else [pa.nulls(len(rows), "string")]
        for spare in table.columns[width:]:
            overfull.append(rows[matches(pc.utf8_trim_whitespace(spare), ANY_NUMBER)])
    columns = [pa.chunked_array(piece, pa.string()) for piece in pieces]
    rows = np.concatenate(kept)
    if (rows[1:] < rows[:-1]).any():
        order = np.argsort(rows, kind="stable")
        del parts, pieces, table
        for at, column in enumerate(columns):
            columns[at] = column.take(order)
        rows = rows[order]
    return columns, rows, np.concatenate(overfull)


def _parse_even(
    data: bytes | bytearray, separator: str, width: int, on_uneven: object = None
) -> pa.Table:
    from pyarrow import csv

    names = [str(at) for at in range(width)]
    try:
        return csv.read_csv(
            pa.py_buffer(data),
            # With threads, Arrow does not know the number of an uneven row.
            csv.ReadOptions(column_names=names, use_threads=False),
            csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=b'"' in data,
                ignore_empty_lines=False,
                invalid_row_handler=on_uneven,
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        raise InputError(
            "The file has a row that is too long for a table, or a quotation mark that is never "
            "closed. Open it in a spreadsheet and save it again as CSV."
        ) from None


def _refuse_open_quote(columns: list[Text], rows: NDArray[np.int64]) -> None:
    """Such a mark makes one cell of all the rows below it, which must not vanish unnoticed."""
    for column in columns:
        if mask(pc.match_substring_regex(column[-1:], r"[\r\n].")).any():
            raise InputError(
                f'Row {rows[-1]} has a quotation mark (") that is never closed. '
                "Close it or remove it."
            )
