"""Rows that sum up other rows, and so are never an arm, a lot or an observation."""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from bayeslab.data.reading.cells import numbers_of, text_of
from bayeslab.data.reading.text import Text, among, mask, matches
from bayeslab.inference.numerics.arrays import Mask

_WORD = (
    r"(?:(?:grand|sub|overall)[- ]?)?totals?|sum|summe|gesamt|insgesamt|totale|totaal|overall"
    r"|points possible"
)
# "Total: Video" and "Total (all lots)" are totals; "Total Wine" and "Summer" are names.
_TOTAL = rf"(?i:[*= ]*(?:{_WORD})(?:[*=. ]*|\s*[:(].*| - .*| (?:of|for|all) .*))"
_MEAN = r"(?i:mean|average|avg|ave|median):?"
_SPREAD = r"(?:st|std|standard)\.? ?(?:dev|deviation|err|error)?\.?|sd|sem?|variance|cv ?%?|range"
_STATISTIC = rf"{_MEAN}|(?i:{_SPREAD}|min(?:imum)?|max(?:imum)?|highest|lowest|n|count):?"
_WHOLE = r"(?i)all\b.*|both|combined|week|month|year|inspected|checked|tested"
_LAST_ROWS = 12


def is_total(cell: str) -> bool:
    return re.fullmatch(_TOTAL, cell) is not None


def total_rows(table: pd.DataFrame, *, by_sums: bool = True) -> Mask:
    """Which rows are labelled as a total, in any column; `by_sums`, also a last that adds up."""
    totals = np.zeros(len(table), dtype=np.bool_)
    for name in table.select_dtypes(exclude=["number", "bool", "datetime"]):
        text = text_of(table[name])
        found = matches(text, _TOTAL)
        # On most rows, the same word is a value: "Budget type" can be Total or Daily.
        if 2 * found.sum() > len(table) and len(text.filter(found).unique()) == 1:
            continue
        if found.any() and name != table.columns[0]:
            found &= ~_have_own_ids(table.iloc[:, 0], found)
        totals |= found | _subtotals(text, str(name))
    if by_sums and not totals[-1:].any():
        totals[-1:] = _ends_in_its_sum(table[~totals] if totals.any() else table)
    return totals


def _have_own_ids(first: pd.Series, labelled: Mask) -> Mask:
    """A lot whose note reads "Total of 95 cracked" is a lot. Closing rows may be numbered too."""
    closing = np.logical_and.accumulate(labelled[::-1])[::-1] & (first.dtype.kind in "if")
    return np.asarray(first.notna() & ~first.duplicated(keep=False) & ~closing)


def _ends_in_its_sum(table: pd.DataFrame) -> bool:
    """By a name such as "All", or by two unrelated columns that both add up."""
    if len(table) < 3:
        return False
    counts = [c.to_numpy() for _, c in table.select_dtypes("integer").items()]
    summed = [c for c in counts if c[-1] == c[:-1].sum() > c[:-1].max()]
    if summed and re.fullmatch(_WHOLE, str(table.iat[-1, 0])):
        return True
    return len(summed) > 1 and np.ptp([c / c[-1] for c in summed], axis=0).max() > 0.011


def closing_rows(table: pd.DataFrame, value: str) -> Mask:
    """Last rows such as "Average", or one with no label whose `value` is the sum of the rest."""
    closing = np.zeros(len(table), dtype=np.bool_)
    if len(table) < 3:
        return closing
    unlabelled = False
    for name in table.select_dtypes(exclude=["bool", "datetime"]):
        cells = table[name]
        unlabelled |= bool(name != value and pd.isna(cells.iloc[-1]) and cells.count() > 1)
        if pd.api.types.is_numeric_dtype(cells):
            continue
        start = _footer(text_of(cells), table[value])
        closing[start:] = True
    if unlabelled:
        values, _ = numbers_of(table[value])
        rest = np.clip(values[:-1], -1e100, 1e100)
        closing[-1] |= (rest > 0).sum() > 1 and np.isclose(values[-1], np.nansum(rest), 1e-9, 0)
    return closing


def _footer(labels: Text, values: pd.Series) -> int:
    """Where the rows of statistics start. Alone, "N" or "Max" is an outcome or a name."""
    last = {at: labels[at].as_py() or "" for at in range(2, len(labels))[-_LAST_ROWS:]}
    # Whatever follows a row that is the mean of those above is no observation either.
    means = [at for at, label in last.items() if re.search(rf"\b{_MEAN}", label)]
    start = next((at for at in means if _is_mean(values, at)), len(labels))
    while (label := last.get(start - 1, "")) and (
        is_total(label) or (re.fullmatch(_STATISTIC, label) and among(labels, (label,)).sum() == 1)
    ):
        start -= 1
    alone = start == len(labels) - 1 and start not in means
    return len(labels) if alone else start


def _is_mean(cells: pd.Series, at: int) -> bool:
    values = np.clip(numbers_of(cells.iloc[: at + 1])[0], -1e100, 1e100)
    above = values[:-1][~np.isnan(values[:-1])]
    return above.size > 2 and bool(abs(values[-1] - above.mean()) <= 0.05 * above.std())


def _subtotals(text: Text, name: str) -> Mask:
    """Such as "North Total" below rows of "North", "Week 1 total", or Q1 among months."""
    if re.fullmatch("(?i)months?", name):
        return matches(text, r"(?i:(?:q[1-4]|h[12]|ytd)(?: \d+)?)")
    ending = mask(pc.or_(pc.ends_with(text, " Total"), pc.ends_with(text, " total")))
    if ending.any():
        stems = pc.utf8_slice_codeunits(text.filter(ending), 0, -len(" Total"))
        named = pc.starts_with(stems, f"{name} ", ignore_case=True)
        ending[ending] = mask(pc.or_(pc.is_in(stems, text.unique()), named))
    return ending
