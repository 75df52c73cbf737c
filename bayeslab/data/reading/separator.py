"""What separates the fields of a text file."""

import csv
import io
import re
from collections import Counter
from itertools import islice, pairwise

from bayeslab.data.reading.decimal_mark import AmbiguousDecimal
from bayeslab.data.reading.layout import HEAD_ROWS, is_value
from bayeslab.data.reading.numerals import MONEY, UNIT, is_number
from bayeslab.data.vocabulary import OUTCOME_WORDS
from bayeslab.errors import InputError, quoted

#: Stands for the separator of a file of one column: a character that no text holds.
NO_SEPARATOR = "\x1f"


def split(text: str, separator: str) -> list[list[str]]:
    """The first rows of `text`."""
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator or NO_SEPARATOR,
        skipinitialspace=separator == " ",
    )
    try:
        return list(islice(reader, HEAD_ROWS))
    except csv.Error:
        raise InputError(
            f"Row {reader.line_num} ends a cell that is too long for a table. "
            'Look at or above it for a quotation mark (") that is never closed.'
        ) from None


def find_separator(head: str, decimal: str | None) -> str:
    """The separator, " " for any run of spaces, or "" for a single column."""
    if named := re.match(r'"?sep=([\t!#-~])"?\s', head):  # Excel's own way to say it.
        return named[1]
    # A sample of the lines, flattened so that a quoted cell hides its separators and line ends.
    lines = re.sub(r'"[^"]{0,2000}"', '"q"', head).splitlines()[:HEAD_ROWS]
    lines = [line[:2000] for line in lines if line.strip() and not re.match("```|# .*:", line)]
    found = [mark for mark in "\t;|," if _splits_most(lines, mark)]
    if "," in found and _commas_are_in_numbers(lines, found[0], decimal):
        found.remove(",")
    if not found:
        return " " if lines and _is_spaced(lines) else ""
    # The one that gives the most lines the same number of fields.
    counts = {mark: Counter(line.count(mark) for line in lines if mark in line) for mark in found}
    return max(found, key=lambda mark: max(counts[mark].values()))


def _splits_most(lines: list[str], mark: str) -> bool:
    """Titles and notes can outnumber a short table, so a run of like lines counts too."""
    counts = [line.count(mark) for line in lines]
    if 2 * sum(map(bool, counts)) > len(lines):
        return True
    plain = [line for line, count in zip(lines, counts, strict=True) if not count]
    alike = any(count and count == after for count, after in pairwise(counts))
    numbers = any(
        is_value(cell.strip()) for line in lines if mark in line for cell in line.split(mark)
    )
    return alike and numbers and not any(is_value(line.strip()) for line in plain)


def _commas_are_in_numbers(lines: list[str], rival: str, decimal: str | None) -> bool:
    """Whether the commas of the data are decimal or thousands marks, as in 1,5;2,5."""
    if rival != ",":
        cells = [cell.strip() for line in lines if rival in line for cell in line.split(rival)]
        with_comma = [cell for cell in cells if "," in cell]
        return 2 * sum(map(is_number, with_comma)) > len(with_comma)
    # A header such as "Weight, kg" has a space after its comma, which the numbers lack.
    header, *rest = with_comma = [line.strip() for line in lines if "," in line]
    named = ", " in header and bool(rest)
    numbers = [
        ", " not in line
        and (is_number(line) or all(is_number(cell) for cell in line.split() if "," in cell))
        for line in with_comma[named:]
    ]
    if not numbers[0] or sum(numbers) < 0.9 * len(numbers):
        return False
    if named and re.fullmatch(rf".*, [(\[]?(?:{UNIT}|{MONEY}|%)[)\]]?", header):
        return True
    pairs = [line.strip().split(",") for line in lines[named:]]
    if not all(len(pair) == 2 and "".join(pair).isdigit() for pair in pairs):
        return not named or any(is_number(line) for line in lines if "," not in line)
    # Bare lines such as 3,50 can be three and a half, or 3 defects in 50.
    lefts, rights = zip(*pairs, strict=True)
    numbered = len(pairs) > 3 and lefts == tuple(str(n + 1) for n in range(len(pairs)))
    sizes = all(re.fullmatch(r"[1-9]\d*0", right) for right in rights)
    counts = len(pairs) > 1 and (numbered or sizes or {*lefts, *rights} == {"0", "1"})
    if not (named or counts):
        return True
    if decimal is None:
        raise AmbiguousDecimal(
            f"Is {quoted(with_comma[named])} one number with a decimal comma, or two numbers?",
            "decimal",
            {",": "One number on each line", ".": "Two numbers on each line"},
        )
    return decimal == ","


def _is_spaced(lines: list[str]) -> bool:
    """Names such as New York and numbers such as 1 234 or 5 kg have spaces, but are one cell."""
    rows = [line.split() for line in lines]
    width, count = Counter(map(len, rows)).most_common(1)[0]
    if width < 2 or 2 * count <= len(rows):
        return False
    full = [row for row in rows if len(row) == width]
    if all(is_value(" ".join(row)) for row in full[1:] or full):
        counts = all(cell.isdigit() for cell in full[-1])
        return counts and count == len(rows) and not any(row[1].startswith("0") for row in full)
    if width == 2 and len(rows[0]) == 1 and len({row[0] for row in full}) < count:
        return False
    valued = sum(
        2 * sum(is_value(cell) or cell.lower() in OUTCOME_WORDS for cell in column) >= count
        for column in zip(*full, strict=True)
    )
    return 5 * valued >= width if count > 1 else valued == width
