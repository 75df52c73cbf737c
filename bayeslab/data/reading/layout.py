"""Where a table starts and what its columns are called, judged from its first rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from bayeslab.data import vocabulary as known
from bayeslab.data.reading.numerals import MONEY, UNIT, is_number
from bayeslab.errors import InputError, quoted

#: How many rows are looked at.
HEAD_ROWS = 100

_CLOCK = r"\+?\d+:\d\d[\d:.+\-Z]*( ?[AaPp][Mm]| UTC)?"
_MOMENT = re.compile(rf"\d{{1,4}}([-/]\d\d?|([-/.]\d{{1,4}}){{2}})([ T,]+{_CLOCK})?|{_CLOCK}")
_UNITS = re.compile(rf"[-:= ]*|[(\[].*[)\]]|%|{MONEY}|{UNIT}|(Open-Ended )?Response")
_PLAIN_UNIT = re.compile(rf"[(\[].+[)\]]|%|{MONEY}|{UNIT}|\w{{1,4}}[/·]\w{{1,4}}")
_REMARK = re.compile(r"```|sep=|//|# ?[^:]*:|[^:]*:$")
_FAMILIAR = known.SUCCESSES + known.DEFECTS + known.TRIALS + known.MEASUREMENTS + known.GROUPS
_LONGEST_NAME, _LONGEST_UNIT = 200, 12

Row = Sequence[str]


@dataclass(frozen=True)
class Layout:
    """`header` has "" for a column with no name, and the data begin at the row `start`, from 0."""

    header: tuple[str, ...]
    start: int
    #: Rows above the header that look like data, by their number in the file.
    passed_over: tuple[int, ...] = ()
    remarks: tuple[str, ...] = ()
    #: The first few cells that are filled, in each row above the header.
    details: tuple[tuple[str, ...], ...] = ()
    #: From a row of units under the header, with "" for a column that has none.
    units: tuple[str, ...] = ()

    def names(self, width: int) -> list[str]:
        """A different name for each column."""
        names: dict[str, None] = {}
        for at, given in enumerate([*self.header, *[""] * width][:width], start=1):
            name = stem = given or f"Column {at}"
            copy = 1
            while name in names:
                name = f"{stem} ({(copy := copy + 1)})"
            names[name] = None
        return list(names)


def is_value(cell: str) -> bool:
    """Whether a cell is a number, a date or a time, as a column's name seldom is."""
    return is_number(cell) or _MOMENT.fullmatch(cell) is not None


def find_layout(head: Sequence[Row], header: int | None = None) -> Layout:
    """The header is the row of words with the most names, unless `header` gives its number."""
    width = max(map(len, head), default=0)
    rows = {at: [*map(str.strip, row), *[""] * (width - len(row))] for at, row in enumerate(head)}
    rows = {at: row for at, row in rows.items() if any(cell not in known.BLANKS for cell in row)}
    if not rows:
        raise InputError("There is no table here: it is empty, or it starts too far down.")
    if header is not None:
        if header != 0 and header not in [at + 1 for at in rows]:
            raise InputError(f"Row {quoted(header)} has no header. Give its number, or 0 for none.")
        return Layout(_names(rows, header - 1, head) if header else (), header)

    body = _Body(list(rows.values()))
    data = [at for at, row in rows.items() if body.holds(row)]
    merits: dict[tuple[str, ...], tuple[tuple[int, ...], int]] = {}
    # Among rows with as many names, one after a gap wins, then familiar names, then the first.
    for place, (at, row) in enumerate(rows.items()):
        if at in data or not body.fits_under(row):
            continue
        above = [rows[before] for before in data if before < at]
        # Details such as "Samples, 40" end with an empty row, or with a fuller one.
        restarts = at - 1 not in rows or _filled(row) > 2 >= max(map(_filled, above), default=0)
        restarts &= _filled(row) >= len(body.used) > 1 and len(above) < min(20, len(rows) - place)
        if restarts or not above:
            names = {cell for cell in row[: body.used[-1] + 1] if cell and not is_value(cell)}
            # Over one column, a phrase is a title if another could be the name.
            title = len(body.used) == 1 and len(" ".join(row).split()) > 1 and bool(body.numeric)
            familiar = len(names) > 1 and all(known.fit(name, _FAMILIAR) for name in names)
            count = 0 if _gives_units(row) else min(len(names), len(body.used))
            merit = (count, at - place, familiar, at - HEAD_ROWS if title else 0)
            merits.setdefault(tuple(row), (merit, -at))
    if not merits:
        first = next(iter(data), min(rows))
        if body.is_named_by_numbers(rows[first]):
            return Layout(_names(rows, first, head), first + 1)
        sparse = (at for at, row in rows.items() if body.holds(row, fully=False))
        return Layout((), min(first, next(sparse, first)))

    chosen = -max(merits.values())[1]
    start = chosen + 1
    while start in rows and start < max(rows) and body.continues_header(rows[start], rows[chosen]):
        start += 1
    passed_over = tuple(at + 1 for at in data if at < chosen)
    remarks = tuple(f"row {at + 1} is part of the header" for at in range(chosen + 1, start))
    # Under a name that spans several columns, each has its own.
    spanned = any(rows[start - 1][at] and not rows[chosen][at] for at in body.numeric)
    lowest = start - 1 if spanned and not _gives_units(rows[start - 1]) else chosen
    details = tuple(tuple(filter(None, row))[:12] for at, row in rows.items() if at < chosen)
    units = next(filter(any, (_units_in(rows[at]) for at in range(lowest + 1, start))), ())
    return Layout(_names(rows, lowest, head), start, passed_over, remarks, details, units)


def _units_in(row: Row) -> tuple[str, ...]:
    """One plain unit, such as "mg/L", vouches for the short words beside it, such as "AU"."""
    cells = [cell.strip("()[]-:= ") for cell in row]
    is_plain = any(_PLAIN_UNIT.fullmatch(cell) for cell in row)
    return tuple(cell if is_plain and len(cell) <= _LONGEST_UNIT else "" for cell in cells)


class _Body:
    """What the rows of data look like, taken from the later rows, which are past any titles."""

    def __init__(self, rows: list[list[str]]) -> None:
        later = rows[len(rows) // 3 :] if len(rows) > 2 else rows[-1:]
        widest = max(map(_filled, later))
        later = [row for row in later if 2 * _filled(row) > widest]
        self._rows, self._last, self._fill = rows, later[-1], min(map(_filled, later))
        self._labels = [[cell.lower() for cell in column] for column in zip(*rows, strict=True)]
        cells = [list(filter(_says_something, column)) for column in zip(*later, strict=True)]
        self.used = [at for at, column in enumerate(cells) if column] or [0]
        self.numeric = [at for at in self.used if _share_of_values(cells[at][:40]) >= 1 / 2]
        # Notes below a short list can outnumber it in the later rows.
        if len(self.used) == 1 and _share_of_values(self._labels[self.used[0]]) > 1 / 3:
            self.numeric = self.used
        said = [len(cell.split()) for row in rows for cell in row if cell]
        wordy = sum(said) > max(3 * len(said), 5 * len(rows))
        if wordy and not self.numeric and not any(map(self.holds, later)):
            raise InputError("This looks like running text, not a table. Use rows and columns.")

    def holds(self, row: Row, *, fully: bool = True) -> bool:
        """Whether `row` is like the data; `fully` asks that it also be about as full."""
        if _REMARK.match(row[0]) or (fully and 2 * _filled(row) <= self._fill):
            return False
        if self.numeric:
            share = _share_of_values([row[at] for at in self.numeric if _says_something(row[at])])
            return share >= 1 / 2 if fully else share > 0 and _filled(row) > 1
        # A label recurs in other rows. A "yes" above "no" is data, but "passed" is a header.
        copies = self._rows.count(list(row)) if len(self.used) > 1 else 1
        pairs = known.YES_NO + known.GOOD_BAD if len(self._rows) > 1 or len(self.used) == 1 else []
        return any(
            self._labels[at].count(row[at].lower()) > copies
            or any({row[at].lower(), self._last[at].lower()} <= {*pair} for pair in pairs)
            for at in self.used
            if row[at]
        )

    def fits_under(self, row: Row) -> bool:
        """Whether `row` has a word over the numbers, and names at least half the columns."""
        names = sum(bool(row[at]) for at in self.used)
        if _REMARK.match(row[0]) and max(len(self.used), 3) > _filled(row):
            return False
        worded = any(_says_something(row[at]) for at in self.numeric) or not self.numeric
        return worded and (names > 1 or len(self.used) == 1) and 2 * names >= len(self.used)

    def continues_header(self, row: Row, header: Row) -> bool:
        """A row of units, or of more names: one stray word makes a wrong row of data instead."""
        words = sum(_says_something(row[at]) for at in self.numeric)
        lacks_id = not row[0] and "id" in known.words(header[0])  # As surveys are exported.
        copies = self._rows.count(list(row))
        new = [self._labels[at].count(row[at].lower()) == copies for at in self.used if row[at]]
        if _gives_units(row):
            return all(new) and (words > 0 or not re.fullmatch(UNIT, row[0]))  # "m" can be a size.
        return not any(map(is_value, row)) and any(new) and (words > 1 or lacks_id)

    def is_named_by_numbers(self, row: Row) -> bool:
        """Such as "Lot, 1, 2, 3", "Region, 2023, 2024" or "Estimate, 2.5%, 97.5%"."""
        cells = [row[at] for at in self.numeric]
        if {cell.replace(" ", "") for cell in cells} >= set(known.QUANTILES):
            return not all(map(is_value, cells))
        if len(cells) > 1 and re.fullmatch(r"(19|20)\d\d", cells[0]):
            return cells == [str(int(cells[0]) + step) for step in range(len(cells))]
        return (
            len(cells) > 1
            and 0 in self.numeric
            and _says_something(row[0])
            and not is_value(row[0])
        )


def _names(rows: dict[int, list[str]], at: int, head: Sequence[Row]) -> tuple[str, ...]:
    """The names in a row; a gap or a repeated name draws on a row of group names just above."""
    names = rows[at][: len(head[at])]
    while (at := at - 1) in rows and _filled(rows[at]) > 1 and len(head[at]) == len(names):
        spanning = pd.Series(rows[at]).replace("", None).ffill().fillna("")
        names = [
            f"{span} {name}" if name and names.count(name) > 1 else name or over
            for name, over, span in zip(names, rows[at], spanning, strict=False)
        ]
    return tuple(re.sub(r"\s*[\r\n\t]\s*", " ", name[:_LONGEST_NAME]).strip() for name in names)


def _share_of_values(cells: Row) -> float:
    return sum(map(is_value, cells)) / max(_filled(cells), 1)


def _gives_units(row: Row) -> bool:
    return all(map(_UNITS.fullmatch, row))


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _says_something(cell: str) -> bool:
    return cell not in known.BLANKS and cell.lower() not in known.NO_NUMBER
