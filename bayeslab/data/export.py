"""Results as CSV that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_NUMBER = re.compile(r"[+-]?[\d,]*\.?\d+%?")


def _cell(text: str) -> str:
    """An apostrophe keeps a spreadsheet from reading a label as a formula."""
    if _NUMBER.fullmatch(number := text.replace("−", "-")):
        return number.removeprefix("+")
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def to_csv(rows: Iterable[Sequence[str]]) -> bytes:
    out = io.StringIO()
    # Every cell is quoted, so that a semicolon in a label cannot start a new cell either.
    csv.writer(out, quoting=csv.QUOTE_ALL).writerows([_cell(c) for c in row] for row in rows)
    return out.getvalue().encode("utf-8-sig")
