"""The specification limits that a sheet of measurements states, in its columns or in its rows."""

import re

import numpy as np
import pandas as pd

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.source import Source
from bayeslab.data.reading.cells import labels_of
from bayeslab.data.reading.numerals import is_number
from bayeslab.data.reading.table import DETAILS
from bayeslab.data.typed import parse_number
from bayeslab.errors import InputError, quoted
from bayeslab.inference.numerics.arrays import Floats

_PARTS = ("lower", "upper", "nominal", "tolerance")
_PLUS_OR_MINUS = re.compile(r"±|\+ ?/? ?[-−]")
_FROM_TO = re.compile(r"(-?\d[\d.,]*) ?(?:[-–]|to) ?(-?\d[\d.,]*)(?: ?[^\W\d]{1,3})?")
# Rows that state limits stand above the readings or below them.
_OUTER_ROWS = 12
# In widths of the tolerance.
_FAR = 3


def part_of_specification(name: str) -> str:
    """Which of `lower`, `upper`, `nominal` and `tolerance` a name such as "USL" is, if any."""
    said = set(known.words(name))
    if said & set(known.CONTROL_LIMITS):
        return ""
    is_about = bool(said & {*known.TOLERANCES[:2], "spec", "specification", "limit"})
    is_about |= len(known.words(re.sub(r"[(\[].*", "", name))) == 1
    signs = "" if _PLUS_OR_MINUS.search(name) or not said & {*known.TOLERANCES[:2]} else name
    if said & {"lsl", "ltl"} or re.search(r"^[-−]|[-−]\)?$", signs):
        return "lower"
    if said & {"usl", "utl"} or "+" in signs:
        return "upper"
    for part, names in (("lower", known.LOWER_LIMITS), ("upper", known.UPPER_LIMITS)):
        if is_about and said & set(names):
            return part
    if said & {"nominal", "nom", "target"}:
        return "nominal"
    return "tolerance" if said & {*known.TOLERANCES[:2], "spec", "specification"} else ""


def gives_both_limits(cell: str) -> bool:
    """As "10 ± 0.05" and "9.95 - 10.05" do."""
    size, *rest = _PLUS_OR_MINUS.split(cell)
    return bool(_FROM_TO.fullmatch(cell) or (rest and is_number(size.strip())))


def _stated_above(table: pd.DataFrame) -> dict[str, str]:
    """Such as "LSL, 9.95" or "USL: 10.05" above the header, with just one figure."""
    found = {}
    for row in table.attrs.get(DETAILS, ()):
        cells = [part.strip() for cell in row for part in re.split("[:=]", cell) if part.strip()]
        for label, cell, after in zip(cells, cells[1:], [*cells[2:], ""], strict=False):
            is_figure = is_number(_PLUS_OR_MINUS.sub("", cell).strip()) or gives_both_limits(cell)
            if (part := _labelled(label)) and is_figure and not is_number(after):
                found[part] = cell
    return found


def _labelled(label: str) -> str:
    said = set(known.words(re.sub(r"[(\[].*", "", label)))
    return part_of_specification(label) if said <= known.SPECIFICATION else ""


def _stating_rows(table: pd.DataFrame) -> dict[int, str]:
    """The places of rows with a label such as "LSL" or "Nominal", and the part that each states."""
    labels, places = table.iloc[:, 0], range(len(table))
    outer = sorted({*places[:_OUTER_ROWS], *places[-_OUTER_ROWS:]})
    return {at: part for at in outer if (part := _labelled(str(labels.iloc[at])))}


def states_limits(table: pd.DataFrame) -> bool:
    """Whether it does so in its rows or above its header. "Min" and "Max" need be no limits."""
    labels = [str(table.iat[at, 0]) for at in _stating_rows(table)]
    return bool(_stated_above(table)) or any(not known.fit(x, known.EXTREMES) for x in labels)


def stated_in_rows(source: Source, columns: Columns) -> dict[str, str]:
    """Such rows are no readings. They give each column its own limits."""
    cells, found = source.cells(columns.value, typed=True), _stated_above(source.first_table)
    stating = np.zeros(len(cells), dtype=np.bool_)
    for at, part in _stating_rows(source.first_table).items():
        # Below the readings, "Min" and "Max" have been left out as their smallest and largest.
        if source.account.used[at] and cells.name != source.first_table.columns[0]:
            stating[at] = True
            found |= {part: str(cells.iloc[at])} if pd.notna(cells.iloc[at]) else {}
    source.account.leave_out(stating, "states the specification", "state the specification")
    return found


def limits_of(
    source: Source, columns: Columns, in_rows: dict[str, str], readings: Floats
) -> tuple[float | None, float | None]:
    """From the two limits, or from a nominal size and how far either side of it a part may be."""
    typed = in_rows | {
        part: cell
        for part in _PARTS
        if (name := getattr(columns, part)) and (cell := _the_one(source, name))
    }
    if both := _FROM_TO.fullmatch(typed.get("tolerance", "")):
        typed = {"lower": both[1], "upper": both[2]}
    if "tolerance" in typed:  # Also "10 ± 0.05", with the nominal size in the same cell.
        *size, typed["tolerance"] = _PLUS_OR_MINUS.split(typed["tolerance"], maxsplit=1)
        typed |= {"nominal": size[0]} if size and size[0].strip() else {}
    stated = {part: _number(cell, part) for part, cell in typed.items()}
    lower, upper, nominal, tolerance = map(stated.get, _PARTS)
    ends = [end for end in (lower, upper) if end is not None]
    if nominal is not None and not ends and tolerance is not None:
        lower, upper = nominal - abs(tolerance), nominal + abs(tolerance)
    elif nominal is not None and all(abs(end) < abs(end - nominal) for end in ends):
        if lower is not None:  # It lies below the nominal size, unless it is written "+0.02".
            lower = nominal + (lower if typed["lower"].startswith("+") else -abs(lower))
        upper = None if upper is None else nominal + upper
    if lower is not None and upper is not None and lower >= upper:
        raise InputError(
            f"The table's lower limit, {lower:g}, is not below its upper one, {upper:g}. Correct"
            " them, or choose other columns for the limits."
        )
    if lower is not None and upper is not None and typed.keys() <= in_rows.keys():
        apart = abs(np.median(readings) - (lower + upper) / 2)
        if apart > _FAR * (upper - lower):
            return None, None  # A sheet's heading can give the limits of another of its columns.
    # 10.1 - 0.05 is 10.049999999999999 to a computer.
    lower, upper = (None if end is None else float(f"{end:.14g}") for end in (lower, upper))
    return lower, upper


def _the_one(source: Source, name: str) -> str:
    """A column's one value, which it may give on its first row alone."""
    cells = source.cells(name)[source.account.used]
    given = [label for label in labels_of(cells).names if label.lower() not in known.NO_NUMBER]
    if len(given) > 1:
        raise InputError(
            f"{quoted(name)} is {given[0]} in some rows and {given[1]} in others, so these are not"
            " all one characteristic. Keep only the rows of one, or choose no column for the limit."
        )
    if not given:
        return ""
    typed = str(source.cells(name, typed=True)[source.account.used].dropna().iloc[0])
    return "+" * (typed.startswith("+") and given[0][0].isdigit()) + given[0]


def _number(cell: str, part: str) -> float:
    try:
        return parse_number(re.sub(r"(?<=\d) ?[^\W\d]{1,3}$", "", cell.strip()))
    except InputError:
        what = {"nominal": "nominal size", "tolerance": "tolerance"}.get(part, f"{part} limit")
        raise InputError(
            f"The table's {what}, {quoted(cell)}, is not a number. Correct it, or choose no column"
            " for it."
        ) from None
