"""Pasted text: cells from a spreadsheet, or a list that becomes one column."""

import re

import pandas as pd

from bayeslab.data.reading.decimal_mark import check_decimal
from bayeslab.data.reading.delimited import read_column, read_delimited
from bayeslab.data.reading.limits import MAX_PASTED_BYTES, check_bytes, check_shape
from bayeslab.data.reading.numerals import is_number
from bayeslab.data.reading.table import build_table
from bayeslab.data.vocabulary import NO_NUMBER
from bayeslab.errors import InputError

_HEAD = 20_000
_LETTER_RUNS = re.compile(r"(?i)[HT\s]+|[YN\s]+|[PF\s]+|[SF\s]+|[WL\s]+|[TF\s]+")
# 1101 is four outcomes, but 1000 is a number, and so is each of "101 110".
_DIGIT_RUNS = re.compile(r"(?!10+$)[01]{4,}|0[01]{2}|[01]{8,}(\s+[01]+)+")
#: "Weights: 1, 2, 3", or a line of words above the numbers.
_TITLE = re.compile(r"([^\W\d][^\n:,;\t]{0,60})(:[ \t]*\n?|\n)(?=[-+\d.])")


def read_pasted(
    text: str, *, decimal: str | None = None, layout: str | None = None
) -> pd.DataFrame:
    """The table in pasted text. The items of a list are numbered from 1, as if they were rows."""
    check_bytes(len(text), MAX_PASTED_BYTES, "The pasted text")
    data = text.encode(errors="replace").removeprefix(b"\xef\xbb\xbf")
    check_bytes(len(data), MAX_PASTED_BYTES, "The pasted text")
    check_decimal(decimal)
    if not data.strip():
        raise InputError("Nothing is pasted yet. Paste a list of values, or cells from a sheet.")
    listed = (
        None if layout == "table" else _as_list(data.replace(b"\r\n", b"\n").strip().strip(b"[]"))
    )
    if listed is None:
        return build_table(read_delimited(data, decimal=decimal), decimal)
    grid = read_column(listed[1], name=listed[0])
    del data, listed
    return build_table(grid, decimal)


def _as_list(data: bytes) -> tuple[str, bytes] | None:
    """A list's name and its items, one to a line; None for a table or a ready column."""
    head = data[:_HEAD].decode(errors="ignore")
    if len(head) > 1 and (_LETTER_RUNS.fullmatch(head) or _DIGIT_RUNS.fullmatch(head)):
        letters = data.translate(None, b" \t\r\n")
        check_shape(len(letters), 1)
        return "", "\n".join(letters.decode(errors="ignore")).encode()
    title = _TITLE.match(head)
    body = head[title.end() :] if title else head
    lines = [kept for line in body.splitlines() if (kept := line.strip().rstrip(","))]
    if not lines or (len(lines) > 1 and "\t" in body):
        return None
    gaps = _gaps(lines)
    rows = [re.split("|".join(gaps), line) for line in lines]
    rows = [[item.strip() for item in row if item.strip()] for row in rows]
    if not _is_list([row for row in rows if row], titled=title[1] if title else ""):
        return None
    data = data[len(title[0].encode()) :] if title else data
    for gap in gaps:
        data = data.replace(gap.encode(), b"\n")
    data = data.replace(b",\n", b"\n").rstrip(b",")
    while b"\n\n" in data:
        data = data.replace(b"\n\n", b"\n")
    return title[1].strip() if title else "", data.strip()


def _gaps(lines: list[str]) -> tuple[str, ...]:
    """What stands between the items. A comma can also be inside one: "37,1 37,3"."""
    text = "\n".join(lines)
    for gap in "\t;":
        if gap in text:
            return (gap,)
    words = [word.rstrip(",") for word in text.split()]
    with_comma = [word for word in words if "," in word]
    if not all(map(is_number, with_comma)) or (len(words) == 1 and text.count(",") > 1):
        return (",", " ") if all(map(is_number, re.findall(r"[^,\s]+", text))) else (",",)
    return (", ",) if ", " in text and not all(map(is_number, words)) else (", ", " ")


def _is_list(rows: list[list[str]], *, titled: str) -> bool:
    items = [item for row in rows for item in row]
    if not items or max(map(len, rows)) < 2:
        return False
    numbers = sum(is_number(item) or item.lower() in NO_NUMBER for item in items)
    even = len(set(map(len, rows))) == 1
    if titled and even and len(titled.split()) == len(rows[0]):
        return False  # That was a header, with a name for each column.
    if len(rows) == 1:
        # A sentence is no list: its words are many and all different.
        return 2 * numbers >= len(items) or len(set(items)) < max(7, len(items) / 2)
    if any(is_number(" ".join(row)) and not row[-1].isdigit() for row in rows if len(row) > 1):
        return False  # "5 kg" or "1 234,5" on each line.
    if numbers == len(items):
        return not (even and _is_table_of_counts(rows))
    if numbers:
        return numbers > 0.8 * len(items) and not even and all(map(is_number, rows[0]))
    # In a list of labels, the same ones turn up in every position.
    later = {item for row in rows for item in row[1:]}
    return any(row[0] in later for row in rows) and bool(set(rows[0]) & set(items[len(rows[0]) :]))


def _is_table_of_counts(rows: list[list[str]]) -> bool:
    """Lines such as "3 50" and "4 50", in which one column never exceeds its neighbour."""
    if len(rows[0]) > min(3, len(rows)):
        return False
    if not all(item.isdecimal() for row in rows for item in row):
        return [row[0] for row in rows] == [str(n + 1) for n in range(len(rows))]
    gaps = [int(row[-1]) - int(row[-2]) for row in rows]
    return (min(gaps) >= 0 or max(gaps) <= 0) and max(int(max(row, key=int)) for row in rows) > 1
