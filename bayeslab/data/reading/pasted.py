"""Pasted text: cells from a spreadsheet, labels with their counts, or a list as one column."""

import re
from contextlib import suppress

import pandas as pd

from bayeslab.data.reading.decimal_mark import check_decimal
from bayeslab.data.reading.delimited import read_column, read_delimited
from bayeslab.data.reading.durations import DURATION
from bayeslab.data.reading.layout import is_value
from bayeslab.data.reading.limits import MAX_PASTED_BYTES, check_bytes, check_shape
from bayeslab.data.reading.numerals import ANY_NUMBER, is_number
from bayeslab.data.reading.table import Grid, build_table
from bayeslab.data.vocabulary import NO_NUMBER
from bayeslab.errors import InputError, Question, quoted

_HEAD = 20_000
_LAYOUTS: dict[object, str] = {
    "list": "One list: all the numbers measure the same thing",
    "table": "A table: each column holds something different",
}
# Outcomes in a run. 1101 is four of them, but 1000 is a number, and so is each of "101 110".
_RUNS = re.compile(
    r"(?i)[HT\s]{2,}|[YN\s]{2,}|[PF\s]{2,}|[SF\s]{2,}|[WL\s]{2,}|[TF\s]{2,}"
    r"|(?!10+$)[01]{4,}|0[01]{2}|[01]{8,}(\s+[01]+)+"
)
#: "Weights: 1, 2, 3", or a line of words above the numbers.
_TITLE = re.compile(r"([^\W\d][^\n:,;\t]{0,60})(:[ \t]*\n?|\n)(?=[-+\d.])|")
_LABEL = r"[^\W\d](?:[^\t,;:|]{0,80}?[^\s\d,;:|%-])?\d*"
_COUNT = rf"((?!\d+ \d)(?:{ANY_NUMBER})(?<!\))|(?i:n/?a))"
#: "Lib Dems 140", "Red (312)", "Age 18-24: 50" or "7 heads".
_COUNTED = re.compile(
    rf"(?:({_LABEL})(?: +[-–] +| +\(?)|([^\t:=]+)[:=] *(?<!\d:)){_COUNT}\)?|(\d+) +({_LABEL})"
)
_PLAIN = r"-?(?:\d{1,20}(?:\.\d{0,20})?|\.\d{1,20})"
_POINT = re.compile(rf"[(\[] ?({_PLAIN}) ?[,;] ?({_PLAIN}) ?[)\]]")
# A comma with no space after it may be a decimal one, and is left to the other readers.
_SERIES = re.compile(rf"([^\W\d][^:=\t]{{0,60}}?) ?[:=] *\[?((?:{_PLAIN}[,;]? +)*+{_PLAIN})\]?")


def read_pasted(
    text: str, *, decimal: str | None = None, layout: str | None = None
) -> pd.DataFrame:
    """The table in pasted text. The items of a list are numbered from 1, as if they were rows.

    `layout`, "list" or "table", answers the `Question` about a block of numbers with no header.
    """
    data = text[: MAX_PASTED_BYTES + 1].encode(errors="replace")
    check_bytes(len(data), MAX_PASTED_BYTES, "The pasted text")
    check_decimal(decimal)
    if layout not in (None, *_LAYOUTS):
        raise InputError(f'The layout is "list" or "table", not {quoted(layout)}.')
    data = data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    if not data.strip():
        raise InputError("Nothing is pasted yet. Paste a list of values, or cells from a sheet.")
    if layout != "list" and (
        cells := _as_points(data.decode()) or (len(data) < _HEAD and _as_counts(data.decode()))
    ):
        grid = read_delimited(cells.encode(), decimal=decimal, separator="\t")
    elif layout != "table" and (listed := _as_list(data.strip().strip(b"[]"), layout)):
        grid = read_column(*listed)
    else:
        grid = read_delimited(data, decimal=decimal)
    return build_table(grid, decimal)


def list_on_one_line(data: bytes) -> Grid | None:
    """For a file that holds what might have been pasted, such as "H T T H" under a title."""
    lines = data[:_HEAD].decode(errors="ignore").strip().splitlines()
    titled = len(lines) == 2 and _TITLE.split("\n".join(lines), maxsplit=1)[1]
    if not (len(lines) == 1 or titled) or re.search(rb"[\r\n]\s*\S", data[_HEAD:]):
        return None
    with suppress(Question):
        if listed := _as_list(data.strip().replace(b"\r\n", b"\n"), None):
            items = listed[0][:_HEAD].decode(errors="ignore").splitlines()
            if len(items) > 3 and not is_value(items[0]) and all(map(is_value, items[1:])):
                return read_column(listed[0].partition(b"\n")[2], items[0].strip())
            # Different words are a header, and a few numbers may be one row of totals.
            if len(items) > 3 and (len(set(items)) < len(items) or all(map(is_value, items))):
                return read_column(*listed)
    return None


def _as_points(text: str) -> str | None:
    """ "(1, 2), (2, 4)", or the lines "x: 1, 2" and "y: 2, 4", as two columns, with tabs."""
    text = text.strip()
    points = _POINT.findall(text)
    if len(points) > 1 and not _POINT.sub("", text).strip("[],; \t\n"):
        return "\n".join(map("\t".join, [("x", "y"), *points]))
    lines = [_SERIES.fullmatch(line.strip()) for line in text.split("\n", 2)]
    series = [[line[1], *re.split("[,; ]+", line[2].strip(" ,"))] for line in lines if line]
    if len(lines) == len(series) == 2 and len(series[0]) == len(series[1]) > 3:
        return "\n".join(map("\t".join, zip(*series, strict=True)))
    return None


def _as_counts(text: str) -> str | None:
    """Text such as "Red 312, Lib Dems 140" or "7 heads, 3 tails" as two columns, with tabs."""
    _, title, body = re.split(r"^(?:([^\d\n]*)\n)?", text.strip(), maxsplit=1)
    if re.fullmatch(r"[^\W\d][^\n,;:]*", body):  # "Red 312 Blue 330"
        body = re.sub(r"(?<=[\d%]) +(?=[^\W\d])", "\n", body)
    items = [
        item.strip(" ,;").removesuffix(".") for item in re.split(r"\n|[,;] |[,;](?=[^\W\d])", body)
    ]
    found = [not is_value(item) and _COUNTED.fullmatch(item) for item in items if item]
    rows = [[cell for cell in match.groups() if cell] for match in found if match]
    labels = {row[is_number(row[0])] for row in rows}
    if not all(found) or len(labels) < 2:
        return None
    header = [title.split() if len(title.split()) == 2 else [title]] if title else []
    return "\n".join("\t".join(row) for row in header + rows)


def _as_list(data: bytes, layout: str | None) -> tuple[bytes, str] | None:
    """A list's items, one to a line, and its name; None for a table or a ready column."""
    head = data[:_HEAD].decode(errors="ignore")
    if _RUNS.fullmatch(head):
        letters = data.translate(None, b" \t\r\n")
        check_shape(len(letters), 1)
        return "\n".join(letters.decode(errors="ignore")).encode(), ""
    _, name, colon, body = _TITLE.split(head, maxsplit=1)
    gaps = _gaps(body)
    rows = [re.split("|".join(gaps), line.strip().rstrip(",")) for line in body.splitlines()]
    rows = [kept for row in rows if (kept := [item.strip() for item in row if item.strip()])]
    if not layout and not _is_list(rows, name if colon == "\n" else "", body):
        return None
    data = data[len(f"{name}{colon}".encode()) :] if name else data
    for gap in gaps:
        data = data.replace(gap.encode(), b"\n")
    data = data.replace(b",\n", b"\n").rstrip(b",")
    while b"\n\n" in data:
        data = data.replace(b"\n\n", b"\n")
    return data.strip(), (name or "").strip()


def _gaps(text: str) -> tuple[str, ...]:
    """What stands between the items. A comma can also be inside one: "37,1 37,3"."""
    for gap in "\t;":
        if gap in text:
            return (gap,)
    words = [word.rstrip(",") for word in text.split()]
    with_comma = [word for word in words if "," in word]
    if not all(map(is_number, with_comma)) or (len(words) == 1 and words[0].count(",") > 1):
        return (",", " ") if all(map(is_value, re.findall(r"[^,\s]+", text))) else (",",)
    return (", ",) if ", " in text and not all(map(is_value, words)) else (", ", " ")


def _is_list(rows: list[list[str]], header: str, body: str) -> bool:
    items = [item for row in rows for item in row]
    even = len(set(map(len, rows))) == 1
    if len(items) == len(rows) or (even and len(header.split()) == len(rows[0])):
        return False  # One item to a line, or a header with a name for each column.
    numeric = [
        is_number(item) or item.lower() in NO_NUMBER or bool(re.fullmatch(DURATION, item))
        for item in items
    ]
    if len(rows) == 1:
        # A sentence is no list: its words are many and all different.
        return 2 * sum(numeric) >= len(items) or len(set(items)) < max(7, len(items) / 2)
    if not any(numeric) and "\t" not in body:
        # In a list of labels, the same ones turn up in every position.
        later = {item for row in rows for item in row[1:]}
        return any(row[0] in later for row in rows) and bool({*rows[0]} & {*items[len(rows[0]) :]})
    spaced = (row for row in rows if len(row) > 1 and " ".join(row) in body)
    if any(is_number(" ".join(row)) and not row[-1].isdigit() for row in spaced):
        return False  # "5 kg" or "1 234,5" on each line.
    if sum(numeric) <= 0.8 * len(items) or not all(numeric[: len(rows[0])]):
        return False
    # Lines of several lengths, or ones that run on after a comma, are no columns.
    if "\t" not in body and (not even or ",\n" in body):
        return True
    raise Question("Are these numbers one list, or a table with no header?", "layout", _LAYOUTS)
