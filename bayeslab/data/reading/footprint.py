"""How much memory a file will take, judged before it is read."""

import io
import re
import zipfile
from dataclasses import dataclass

from bayeslab.data.reading.limits import MAX_CELLS, MAX_ROWS, MAX_SHEET_CELLS, MAX_UNPACKED_BYTES

_LAST_CELL = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')


@dataclass(frozen=True)
class Footprint:
    # The lines of a text file. A workbook's are not counted.
    lines: int
    # The most bytes in use at once, from reading the file to a page's answer.
    peak: int


def footprint(content: bytes, pasted: bool = False) -> Footprint:
    """An estimate on the high side, whose rates come from the files in benchmarks/uploads.py."""
    size = len(content)
    if not pasted and zipfile.is_zipfile(io.BytesIO(content)):
        return Footprint(0, 2 * size + _workbook_peak(content))
    lines = max(content.count(b"\n"), content.count(b"\r"))
    cells = lines + max(content.count(gap) for gap in (b",", b";", b"\t", b"|", b" "))
    # Pasted text can be a run such as HTTH, with a row for each letter.
    rows = min(size if pasted else lines, MAX_ROWS)
    return Footprint(lines, max(5 * size, 2 * size + 220 * rows + 8 * min(cells, MAX_CELLS)))


def _workbook_peak(content: bytes) -> int:
    """The parser also fills in the empty cells, as far as the last that a sheet uses."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked, cells = sum(part.file_size for part in archive.infolist()), 0
            for part in archive.infolist():
                with archive.open(part) as xml:
                    if last := _LAST_CELL.search(xml.read(2000)):
                        width = sum((c - 64) * 26**at for at, c in enumerate(last[1][::-1]))
                        cells = max(cells, width * int(last[2]))
    except Exception:  # A damaged archive fails in many ways, and reading will refuse it.
        return 0
    return max(4 * min(unpacked, MAX_UNPACKED_BYTES), 130 * min(cells, MAX_SHEET_CELLS))
