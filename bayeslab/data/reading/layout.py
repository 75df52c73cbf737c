"""Where a table starts and what its columns are called, judged from its first rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bayeslab.data import vocabulary as known
from bayeslab.data.reading.numerals import MONEY, is_number
from bayeslab.errors import InputError

#: How many rows are looked at.
HEAD_ROWS = 100

Row = Sequence[str]

_CLOCK = r"\d{1,2}:\d\d[\d:.+\-Z]*( ?[AaPp][Mm]| UTC)?"
_MOMENT = re.compile(rf"\d{{1,4}}([-/]\d\d?|([-/.]\d{{1,4}}){{2}})([ T,]+{_CLOCK})?|{_CLOCK}")
_UNITS = re.compile(rf"[-:= ]+|[(\[].*[)\]]|%|°.|{MONEY}|[mck]?[mgs]|min|h|pcs")
_REMARK = re.compile(r"```|sep=|//|# ?[^:]*:|[^:]*:$")
_FAMILIAR = known.SUCCESSES + known.DEFECTS + known.TRIALS + known.MEASUREMENTS + known.GROUPS
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Layout:
    """`header` has "" for a column with no name, and the data begin at the row `start`, from 0."""

    header: tuple[str, ...]
    start: int
    #: Rows above the header that look like data, by their number in the file.
    passed_over: tuple[int, ...] = ()

    def names(self, width: int) -> list[str]:
        """A different name for each column."""
        names: list[str] = []
        taken: set[str] = set()
        for at in range(width):
            name = stem = (self.header[at] if at < len(self.header) else "") or f"Column {at + 1}"
            copy = 1
            while name in taken:
                copy += 1
                name = f"{stem} ({copy})"
            names.append(name)
            taken.add(name)
        return names


def is_value(cell: str) -> bool:
    """Whether a cell is a number, a date or a time, as a column's name seldom is."""
    return is_number(cell) or _MOMENT.fullmatch(cell) is not None


def find_layout(head: Sequence[Row]) -> Layout:
    rows = {at: [cell.strip() for cell in row] for at, row in enumerate(head)}
    rows = {at: row for at, row in rows.items() if any(cell not in known.BLANKS for cell in row)}
    if not rows:
        raise InputError("There is no table here: it is empty, or it starts too far down.")
    body = _Body(list(rows.values()))
    if body.is_prose():
        raise InputError("This looks like running text, not a table. Use rows and columns.")

    restart = _after_details(rows, body)
    data = [at for at, row in rows.items() if body.holds(row)]
    first = next((at for at in data if at >= restart), len(head))
    above = [at for at in rows if restart <= at < first and body.could_be_named_by(rows[at])]
    if not above:
        if first in rows and _is_header_of_numbers(rows[first], body):
            return Layout(_header(rows, first), first + 1)
        sparse = [at for at in rows if at < first and body.holds(rows[at], fully=False)]
        return Layout((), min([*sparse, first]) if first in rows else min(rows))

    chosen = max(above, key=lambda at: _merit(at, rows, above, body))
    start = chosen + 1
    if start < first and start in rows and _gives_units(rows[start]):
        start += 1
    return Layout(_header(rows, chosen), start, tuple(at + 1 for at in data if at < chosen))


class _Body:
    """What the rows of data look like, taken from the later rows, which are past any titles."""

    def __init__(self, rows: list[list[str]]) -> None:
        later = rows[len(rows) // 3 :] if len(rows) > 2 else rows[-1:]
        widest = max(map(_filled, later))
        self._rows = rows
        self._later = [row for row in later if 2 * _filled(row) > widest]
        cells = [_column(self._later, at) for at in range(max(map(len, self._later)))]
        self.used = [at for at, column in enumerate(cells) if column]
        self.numeric = [
            at for at in self.used if 2 * sum(map(is_value, cells[at][:40])) >= len(cells[at][:40])
        ]
        if not self.numeric and len(self.used) == 1:
            # Notes below a short list can outnumber it in the later rows.
            column = _column(rows, self.used[0])
            self.numeric = self.used if 3 * sum(map(is_value, column)) > len(column) else []
        self._fill = min(map(_filled, self._later))
        self._labels = {at: Counter(map(str.lower, _column(rows, at))) for at in self.used}

    def holds(self, row: Row, *, fully: bool = True) -> bool:
        """Whether `row` is like the data; `fully` asks that it also be about as full."""
        if _REMARK.match(row[0]) or (fully and 2 * _filled(row) <= self._fill):
            return False
        if not self.numeric:
            return any(self._is_outcome(row, at) for at in self.used) or self._recurs(row)
        cells = [_cell(row, at) for at in self.numeric]
        values = sum(map(is_value, cells))
        if not fully:
            return values > 0 and _filled(row) > 1
        return values > 0 and values >= sum(map(_is_word, cells)) - values

    def could_be_named_by(self, row: Row) -> bool:
        names = sum(bool(_cell(row, at)) for at in self.used)
        if _REMARK.match(row[0]) and (_filled(row) < len(self.used) or len(self.used) < 3):
            return False
        worded = any(_is_word(_cell(row, at)) for at in self.numeric) or not self.numeric
        return worded and (names > 1 or len(self.used) == 1) and 2 * names >= len(self.used)

    def is_prose(self) -> bool:
        cells = [cell for row in self._rows for cell in row if cell]
        said = sum(len(cell.split()) for cell in cells)
        wordy = said > 3 * len(cells) and said > 5 * len(self._rows)
        return wordy and not self.numeric and not any(map(self._recurs, self._later))

    def _is_outcome(self, row: Row, at: int) -> bool:
        """A "yes" above "no" is data, but "passed" above "no" is a header."""
        label, last = _cell(row, at).lower(), _cell(self._later[-1], at).lower()
        paired = any(label in pair and last in pair for pair in known.YES_NO + known.GOOD_BAD)
        alone = len(self._rows) == 1 and len(self.used) > 1
        return (paired and not alone) or (len(self.used) == 1 and self._labels[at][label] > 1)

    def _recurs(self, row: Row) -> bool:
        """Whether a cell is also in a different row, which a repeated header's cell is not."""
        copies = self._rows.count(list(row))
        return any(self._labels[at][_cell(row, at).lower()] > copies for at in self.used)


def _after_details(rows: dict[int, list[str]], body: _Body) -> int:
    """The header's row, where a short block such as "Samples, 40" stands above it."""
    order = list(rows)
    for place, at in enumerate(order[1:20], start=1):
        row, earlier = rows[at], [rows[before] for before in order[:place]]
        if (
            (at - 1 not in rows or _filled(row) > 2 >= max(map(_filled, earlier)))
            and len(body.used) > 1
            and all(_is_word(_cell(row, column)) for column in body.used)
            and not body.holds(row)
            and row not in earlier
            and sum(map(body.holds, earlier)) < len(order) - place
        ):
            return at
    return 0


def _merit(at: int, rows: dict[int, list[str]], above: list[int], body: _Body) -> tuple[float, ...]:
    """A header is fuller than a title, nearer to the data, and free of numbers.

    Between equals the first wins, so that a first row with a stray word stays in the data.
    """
    row = rows[at]
    names = _filled(row[: body.used[-1] + 1])
    apart = any(between not in rows for between in range(at, max(above)))
    numbered = any(is_value(word) for cell in row for word in cell.split()[:20])
    phrase = len(body.used) == 1 and bool(body.numeric) and len(" ".join(row).split()) > 1
    familiar = len(body.used) > 1 and all(known.fit(cell, _FAMILIAR) for cell in row if cell)
    units = at - 1 in above and _gives_units(row)
    return (not units, names, not apart, not numbered, familiar, not phrase, at if phrase else -at)


def _is_header_of_numbers(row: Row, body: _Body) -> bool:
    """Such as "Lot, 1, 2, 3" or "Region, 2023, 2024"."""
    if len(body.numeric) < 2:
        return False
    if _is_word(row[0]) and not is_value(row[0]) and 0 in body.numeric:
        return True
    cells = [_cell(row, at) for at in body.numeric]
    if not re.fullmatch(r"(19|20)\d\d", cells[0]):
        return False
    return cells == [str(int(cells[0]) + step) for step in range(len(cells))]


def _gives_units(row: Row) -> bool:
    return all(_UNITS.fullmatch(cell) for cell in row if cell)


def _header(rows: dict[int, list[str]], at: int) -> tuple[str, ...]:
    """The names in a row; a gap takes its name from a row of group names just above."""
    names = list(rows[at])
    while (at := at - 1) in rows and _filled(rows[at]) > 1 and len(rows[at]) == len(names):
        names = [name or over for name, over in zip(names, rows[at], strict=True)]
    return tuple(re.sub(r"\s*[\r\n\t]\s*", " ", name[:_LONGEST_NAME]).strip() for name in names)


def _cell(row: Row, at: int) -> str:
    return row[at] if at < len(row) else ""


def _column(rows: Sequence[Row], at: int) -> list[str]:
    return [cell for row in rows if _is_word(cell := _cell(row, at))]


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _is_word(cell: str) -> bool:
    """Whether a cell says anything."""
    return cell not in known.BLANKS and cell.lower() not in known.NO_NUMBER
