"""The sheets of an xlsx workbook as tables."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa

from bayeslab.data.reading.decimal_mark import AmbiguousDecimal, decimal_marks
from bayeslab.data.reading.layout import HEAD_ROWS, find_layout
from bayeslab.data.reading.limits import (
    MAX_SHEET_CELLS,
    MAX_UNPACKED_BYTES,
    check_bytes,
    check_shape,
)
from bayeslab.data.reading.table import Grid, build_table, tidied
from bayeslab.errors import InputError, quoted

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)?r=["']([A-Za-z]+)(\d+)[^<>]*(?<!/)>""")
_SHARED_CELL = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d+)""")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s/>]")
_SHEETS_TRIED = 10


def workbook_sheets(content: bytes) -> list[str]:
    with _opened(content) as book:
        return _sheets(book)


def read_workbook(content: bytes, sheet: str | None, decimal: str | None) -> pd.DataFrame:
    """The sheet of that name, or else the first with a table: a cover sheet often comes first."""
    with _opened(content) as book:
        _check_extent(content)
        if sheet is not None:
            if sheet not in book.sheet_names:
                raise InputError(f"The workbook has no sheet {quoted(sheet)}. Choose another.")
            return _read_sheet(book, sheet, decimal)
        fallback: pd.DataFrame | None = None
        refusal: InputError | None = None
        for name in _sheets(book)[:_SHEETS_TRIED]:
            try:
                table = _read_sheet(book, name, decimal)
            except AmbiguousDecimal:
                raise
            except InputError as error:
                refusal = refusal or error
                continue
            if len(table) > 20 or not table.select_dtypes("number").empty:
                return table
            if fallback is None or table.size > fallback.size:
                fallback = table
    if fallback is None:
        raise refusal or InputError("The workbook has no sheet with a table. Choose another file.")
    return fallback


@contextmanager
def _opened(content: bytes) -> Iterator["CalamineWorkbook"]:
    from python_calamine import CalamineWorkbook

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                raise InputError(
                    "This is an archive or a document, not an xlsx workbook. "
                    "Unpack it, or save the table as CSV or xlsx."
                )
            unpacked = sum(part.file_size for part in archive.infolist())
            check_bytes(unpacked, MAX_UNPACKED_BYTES, "The workbook, once unpacked,")
            if archive.testzip():  # The sizes above are only claims until they are checked.
                raise zipfile.BadZipFile
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            yield book
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # A panic in the Rust parser is not an Exception.
        raise InputError(
            "The workbook is damaged or locked. Open it and save it again as xlsx or CSV."
        ) from None


def _sheets(book: "CalamineWorkbook") -> list[str]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    wanted = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    return [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == wanted]


def _check_extent(content: bytes) -> None:
    """The parser fills the rectangle out to the farthest cell, and copies a shared text each time.

    Either can turn a small file into gigabytes, so both are measured before it starts.
    """
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        shared = b"".join(archive.read(p) for p in parts if "sharedstrings" in p.filename.lower())
        starts = np.fromiter((found.start() for found in _SHARED_TEXT.finditer(shared)), np.int64)
        lengths = np.diff(starts, append=len(shared))
        for part in parts:
            xml = archive.read(part)
            if b"sheetData" not in xml:
                continue
            height, widest = 0, b""
            for found in _FILLED_CELL.finditer(xml):
                letters, height = found[1], max(height, int(found[2]))
                if (len(letters), letters) > (len(widest), widest):
                    widest = letters
            width = sum((code - 64) * 26**at for at, code in enumerate(widest.upper()[::-1][:5]))
            check_shape(height, width, MAX_SHEET_CELLS)
            used = np.fromiter((int(found[1]) for found in _SHARED_CELL.finditer(xml)), np.int64)
            text = int(lengths[used[used < len(lengths)]].sum())
            check_bytes(text, MAX_UNPACKED_BYTES, "The workbook's text, once unpacked,")


def _read_sheet(book: "CalamineWorkbook", name: str, decimal: str | None) -> pd.DataFrame:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    last_row, last_column = sheet.end or (0, 0)
    check_shape(last_row + 1, last_column + 1, MAX_SHEET_CELLS)
    cells = sheet.to_python(skip_empty_area=False)
    del sheet
    layout = find_layout([[_shown(cell) for cell in row] for row in cells[:HEAD_ROWS]])
    del cells[: layout.start]
    rows = np.arange(len(cells), dtype=np.int64) + layout.start + 1
    width = last_column + 1

    # Only numbers that were typed as text can be in doubt; stored ones then follow their mark.
    typed = [
        tidied(pa.array([row[at] if isinstance(row[at], str) else "" for row in cells], "string"))
        for at in range(width)
    ]
    found = decimal_marks(typed, layout.names(width), rows, separator="\t", decimal=decimal)
    marks = [mark or "." for mark in found]
    del typed
    columns = [
        pa.array([_shown(row[at], mark) for row in cells], "string")
        for at, mark in enumerate(marks)
    ]
    del cells
    return build_table(Grid(columns, rows, layout, "\t", marks=marks), decimal)


def _shown(cell: object, mark: str = ".") -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", mark)
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
