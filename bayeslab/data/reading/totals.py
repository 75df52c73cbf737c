"""Rows that sum up other rows, and so are never an arm, a lot or an observation."""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from bayeslab.data.reading.cells import numbers_of, text_of
from bayeslab.data.reading.text import Text, among, mask, matches
from bayeslab.inference.numerics.arrays import Mask

_WORD = r"(?:(?:grand|sub|overall)[- ]?)?totals?|sum|summe|gesamt|insgesamt|totale|totaal|overall"
# "Total: Video" and "Total (all lots)" are totals; "Total Wine" and "Summer" are names.
_TOTAL = rf"(?i:[*= ]*(?:{_WORD})(?:[*=. ]*|\s*[:(].*| - .*| (?:of|for|all) .*))"
_STATISTIC = r"(?i:mean|average|avg|median|st\.? ?dev|std|sd|standard deviation|min|max):?"
_LAST_ROWS = 8


def is_total(cell: str) -> bool:
    return re.fullmatch(_TOTAL, cell) is not None


def total_rows(table: pd.DataFrame) -> Mask:
    """Which rows are labelled as a total, in any column."""
    totals = np.zeros(len(table), dtype=np.bool_)
    for name in table.select_dtypes(exclude=["number", "bool", "datetime"]):
        text = text_of(table[name])
        found = matches(text, _TOTAL)
        # On most rows, the same word is a value: "Budget type" can be Total or Daily.
        if 2 * found.sum() > len(table) and len(text.filter(found).unique()) == 1:
            continue
        totals |= found | _subtotals(text)
    return totals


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
        text = text_of(cells)
        for at in reversed(range(max(2, len(table) - _LAST_ROWS), len(table))):
            label = text[at].as_py() or ""
            if re.fullmatch(_STATISTIC, label) and among(text, (label,)).sum() == 1:
                closing[at] = True
            elif not is_total(label):
                break
    if unlabelled:
        values, _ = numbers_of(table[value])
        rest = np.clip(values[:-1], -1e100, 1e100)
        closing[-1] |= (rest > 0).sum() > 1 and np.isclose(values[-1], np.nansum(rest), 1e-9, 0)
    return closing


def _subtotals(text: Text) -> Mask:
    """A pivot table closes the rows of "North" with one of "North Total"."""
    ending = mask(pc.ends_with(text, " Total"))
    if ending.any():
        stems = pc.utf8_slice_codeunits(text.filter(ending), 0, -len(" Total"))
        ending[ending] = mask(pc.is_in(stems, text.unique()))
    return ending
