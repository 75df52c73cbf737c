"""The sheets of an xlsx workbook as tables."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from bayeslab.data import vocabulary as known
from bayeslab.data.reading.decimal_mark import decimal_marks
from bayeslab.data.reading.layout import HEAD_ROWS, find_layout
from bayeslab.data.reading.limits import (
    MAX_SHEET_CELLS,
    MAX_UNPACKED_BYTES,
    check_bytes,
    check_shape,
)
from bayeslab.data.reading.numerals import is_number
from bayeslab.data.reading.sheet_xml import SheetXml, check_extent
from bayeslab.data.reading.table import Grid, build_table, tidied
from bayeslab.data.reading.totals import is_total
from bayeslab.errors import InputError, Question, quoted

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

_SHEETS_TRIED = 10
_RATES = ("rate", "ratio", "percent", "pct", "%", "share")


class _UnsavedFormulas(InputError):
    """The sheet has a table, so that no other sheet may be read in its place."""


def workbook_sheets(content: bytes) -> list[str]:
    with _opened(content) as (book, _):
        return _sheets(book)


def read_workbook(
    content: bytes, sheet: str | None, decimal: str | None, header: int | None
) -> pd.DataFrame:
    """The sheet of that name, or else the first with a table: a cover sheet often comes first."""
    with _opened(content) as (book, archive):
        check_extent(archive)
        if sheet not in (None, *book.sheet_names):
            raise InputError(f"The workbook has no sheet {quoted(sheet)}. Choose another.")
        fallback: pd.DataFrame | None = None
        refusal: InputError | None = None
        for name in [sheet] if sheet else _sheets(book)[:_SHEETS_TRIED]:
            try:
                table = build_table(_grid(book, archive, name, decimal, header), decimal)
            except (Question, _UnsavedFormulas):
                raise
            except InputError as error:
                refusal = refusal or error
                continue
            table.attrs["sheet"] = name
            if len(table) > 20 or not table.select_dtypes("number").empty:
                return table
            if fallback is None or table.size > fallback.size:
                fallback = table
    if fallback is None:
        raise refusal or InputError("The workbook has no sheet with a table. Choose another file.")
    return fallback


@contextmanager
def _opened(content: bytes) -> Iterator[tuple["CalamineWorkbook", zipfile.ZipFile]]:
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
                yield book, archive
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


def _grid(
    book: "CalamineWorkbook",
    archive: zipfile.ZipFile,
    name: str,
    decimal: str | None,
    header: int | None,
) -> Grid:
    xml = SheetXml.read(archive, book.sheet_names.index(name))
    sheet = book.get_sheet_by_name(name, load_merged_cells=xml.has_merges)
    height, width = (last + 1 for last in sheet.end or (0, 0))
    check_shape(height, width, MAX_SHEET_CELLS)
    cells: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    merges = sheet.merged_cell_ranges if xml.has_merges else None
    del sheet
    head = [[_shown(cell) for cell in row] for row in cells[:HEAD_ROWS]]
    if not head:
        _refuse_unsaved(xml.unsaved, [], [])
    layout = find_layout(head, header)
    names = layout.names(width)
    _refuse_unsaved([place for place in xml.unsaved if place[0] >= layout.start], cells, names)
    for (top, at), (bottom, _) in merges or ():
        if layout.start <= top < height and at < width and _is_label(cells[top][at], names[at]):
            for merged in filter(_is_filled, cells[top + 1 : bottom + 1]):
                merged[at] = cells[top][at]
    hidden = sum(_is_filled(cells[row]) for row in xml.hidden if layout.start <= row < len(cells))
    remarks = [f"{hidden:,} hidden {'row is' if hidden == 1 else 'rows are'} included"]
    del cells[: layout.start]
    rows = np.arange(len(cells), dtype=np.int64) + layout.start + 1

    # Only numbers that were typed as text can be in doubt; stored ones then follow their mark.
    typed = [
        tidied(pa.array([row[at] if isinstance(row[at], str) else "" for row in cells], "string"))
        for at in range(width)
    ]
    found = decimal_marks(typed, names, rows, separator="\t", decimal=decimal)
    marks = [mark or "." for mark in found]
    del typed
    percents = {at for at, count in xml.percents.items() if 2 * count > len(cells)}
    columns = [
        pa.array([_shown(row[at], mark, percent=at in percents) for row in cells], "string")
        for at, mark in enumerate(marks)
    ]
    remarks = remarks if hidden else []
    return Grid(
        columns, rows, layout, "\t", marks=marks, remarks=remarks, currencies=xml.currencies
    )


def _refuse_unsaved(
    places: list[tuple[int, int]], cells: list[list[Any]], names: list[str]
) -> None:
    """A total or a rate is worked out from the rest of the table, and can be spared."""
    rates = {at for at, name in enumerate(names) if known.fit(name, _RATES)}
    for row, at in places:
        if at not in rates and not (row < len(cells) and any(map(is_total, map(str, cells[row])))):
            raise _UnsavedFormulas(
                f"Row {row + 1} has a formula with no saved value. Open the workbook in a "
                "spreadsheet, let it calculate, and save it again."
            )


def _is_filled(row: list[Any]) -> bool:
    return any(cell != "" for cell in row)


def _is_label(cell: object, name: str) -> bool:
    """A merged label holds for each of its rows, but a merged amount must count only once."""
    names_rows = known.fit(name, known.GROUPS) or set(known.words(name)) <= known.IDENTIFIERS
    amount = isinstance(cell, timedelta) or is_number(_shown(cell).strip())
    return not amount or bool(names_rows and not known.counts_things(name))


def _shown(cell: object, mark: str = ".", *, percent: bool = False) -> str:
    if isinstance(cell, float):
        digits = f"{Decimal(repr(cell)).scaleb(2):f}%" if percent else repr(cell).removesuffix(".0")
        return digits.replace(".", mark)
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:+.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
