"""The one way in for a user's file."""

from os import PathLike
from pathlib import Path

import pandas as pd

from bayeslab.data.reading.decimal_mark import check_decimal
from bayeslab.data.reading.delimited import read_delimited
from bayeslab.data.reading.limits import MAX_DECODED_BYTES, MAX_FILE_BYTES, check_bytes
from bayeslab.data.reading.pasted import list_on_one_line
from bayeslab.data.reading.table import build_table
from bayeslab.data.reading.workbook import read_workbook, workbook_sheets
from bayeslab.errors import InputError, quoted

_ZIP = b"PK\x03\x04"
_NOT_TABLES = {
    b"%PDF": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
    b"\x1f\x8b": "a compressed archive",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
}


def read_table(
    content: bytes | str | PathLike[str],
    name: str = "",
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    separator: str | None = None,
    header: int | None = None,
) -> pd.DataFrame:
    """The table in a text file or an xlsx workbook, indexed by the file's own row numbers.

    `content` is the file's bytes or its path; `name` serves only in messages. A column with a
    stray word among its numbers stays text. `decimal` answers an `AmbiguousDecimal`.
    `separator` and `header`, a row's number or 0 for none, correct what is otherwise guessed.
    """
    data = _checked(content, name)
    check_decimal(decimal)
    if data.startswith(_ZIP):
        return read_workbook(data, sheet, decimal, header)
    text = _as_utf8(data)
    grid = list_on_one_line(text) if separator is None and header is None else None
    grid = grid or read_delimited(text, decimal=decimal, separator=separator, header=header)
    del text  # The grid has its own copy.
    return build_table(grid, decimal)


def sheet_names(content: bytes | str | PathLike[str], name: str = "") -> list[str]:
    """The visible sheets of a workbook; a text file has none."""
    data = _checked(content, name)
    return workbook_sheets(data) if data.startswith(_ZIP) else []


def _checked(content: bytes | str | PathLike[str], name: str) -> bytes:
    if isinstance(content, str | PathLike):
        path = Path(content)
        name = name or path.name
        try:
            check_bytes(path.expanduser().stat().st_size, MAX_FILE_BYTES, quoted(name))
            with path.expanduser().open("rb") as file:
                content = file.read(MAX_FILE_BYTES + 1)  # A pipe does not tell its size.
        except InputError:
            raise
        except (OSError, ValueError, RuntimeError):
            raise InputError(f"{quoted(name)} is not a readable file. Check its path.") from None
    called = quoted(name) if name else "The file"
    check_bytes(len(content), MAX_FILE_BYTES, called)
    if not content:
        raise InputError(f"{called} is empty. Export it again.")
    for signature, what in _NOT_TABLES.items():
        if content.startswith(signature):
            raise InputError(f"{called} is {what}. Save the table as CSV or xlsx.")
    return content


def _as_utf8(content: bytes) -> bytes:
    from bs4 import UnicodeDammit

    text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup
    data = (text or "").encode(errors="replace")
    check_bytes(len(data), MAX_DECODED_BYTES, "The file's text, once decoded,")
    return data
