"""What the workbook parser does not tell, from the XML: sizes, hidden rows, formulas, formats."""

import re
from collections import Counter
from dataclasses import dataclass
from html import unescape
from typing import Self
from zipfile import ZipFile

import numpy as np

from bayeslab.data.reading.limits import (
    MAX_SHEET_CELLS,
    MAX_UNPACKED_BYTES,
    check_bytes,
    check_shape,
)
from bayeslab.data.reading.numerals import currency_in

_FILLED = rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)?r=["']([A-Za-z]+)(\d+)[^<>]*(?<!/)>"""
_SHARED_CELL = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d+)""")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s/>]")
_HIDDEN = re.compile(rb'row r="(\d+)"[^<>]* hidden="(?:1|true)"')
#: A formula's cell, and its saved value. One whose type is text can rightly be empty.
_FORMULA = re.compile(rb'c r="([A-Z]+)(\d+)"([^<>]*)><f[^<]*(?:</f>)?(?:<v>([^<]*))?')


@dataclass(frozen=True)
class SheetXml:
    """Rows and columns count from 0."""

    hidden: list[int]
    #: The row and column of each formula that was never calculated.
    unsaved: list[tuple[int, int]]
    #: How many cells of each column show a percentage.
    percents: Counter[int]
    #: The currency that each column's cells show.
    currencies: dict[int, str]
    has_merges: bool

    @classmethod
    def read(cls, archive: ZipFile, position: int) -> Self:
        book = _part(archive, "xl/workbook.xml")
        link = re.findall(rb"""sheet\s[^<]*?:id=(["'][^"']*.)""", book)[position]
        links = _part(archive, "xl/_rels/workbook.xml.rels").split(b"<")
        target = re.findall(rb"""Target=.([^"']*)""", next(tag for tag in links if link in tag))
        xml = _part(archive, target[0].decode().lstrip("./"))
        formulas = _FORMULA.findall(xml) if b"<f" in xml else []
        # Some programs save 0 for every formula, and ask the spreadsheet to calculate on opening.
        zeros = b"fullCalcOnLoad" in book and all(value == b"0" for *_, value in formulas)
        marks = _marks(_part(archive, "xl/styles.xml"))
        cell = rb'c r="([A-Z]+)\d+" s="(%b)"[^/>]*>' % b"|".join(marks)
        shown = Counter(re.findall(cell, xml) if marks else [])
        percents: Counter[int] = Counter()
        currencies: dict[int, str] = {}
        for (letters, style), cells in shown.most_common():
            if marks[style] == "%":
                percents[_column(letters)] += cells
            else:
                currencies.setdefault(_column(letters), marks[style])
        return cls(
            hidden=[int(row) - 1 for row in _HIDDEN.findall(xml)],
            unsaved=[
                (int(row) - 1, _column(letters))
                for letters, row, kind, value in formulas
                if zeros or not (value or b't="str"' in kind)
            ],
            percents=percents,
            currencies=currencies,
            has_merges=b"mergeCell" in xml,
        )


def check_extent(archive: ZipFile) -> None:
    """The parser fills the rectangle out to the farthest cell, and copies a shared text each time.

    Either can turn a small file into gigabytes, so both are measured before it starts.
    """
    parts = archive.infolist()
    shared = b"".join(archive.read(p) for p in parts if "sharedstrings" in p.filename.lower())
    starts = np.fromiter((found.start() for found in _SHARED_TEXT.finditer(shared)), np.int64)
    lengths = np.diff(starts, append=len(shared))
    for xml in map(archive.read, parts):
        if b"sheetData" in xml:
            height, columns = 0, {b"A"}
            for found in re.finditer(_FILLED, xml):
                height = max(height, int(found[2]))
                columns.add(found[1][-5:])
            check_shape(height, max(map(_column, columns)) + 1, MAX_SHEET_CELLS)
            used = np.fromiter((int(found[1]) for found in _SHARED_CELL.finditer(xml)), np.int64)
            text = int(lengths[used[used < len(lengths)]].sum())
            check_bytes(text, MAX_UNPACKED_BYTES, "The workbook's text, once unpacked,")


def _part(archive: ZipFile, path: str) -> bytes:
    found = (name for name in archive.namelist() if name.lower().endswith(path.lower()))
    return next(map(archive.read, found), b"")


def _marks(styles: bytes) -> dict[bytes, str]:
    """ "%" or a currency, for each style whose numbers show one."""
    marks = {b"9": "%", b"10": "%"}  # These two formats are built in.
    for number, code in re.findall(rb'numFmt numFmtId="(\d+)" formatCode="([^"]*)"', styles):
        # "[$" opens a currency and a locale, either of which can be missing.
        words = code.replace(b"[$", b"[").decode(errors="replace")
        marks[number] = "%" if code.endswith(b"0%") else currency_in(unescape(words))
    formats = re.findall(rb'<xf [^<]*?numFmtId="(\d+)', styles.partition(b"<cellXfs")[2])
    return {b"%d" % at: marks[number] for at, number in enumerate(formats) if marks.get(number)}


def _column(letters: bytes) -> int:
    return sum((code - 64) * 26**at for at, code in enumerate(letters.upper()[:-6:-1])) - 1
