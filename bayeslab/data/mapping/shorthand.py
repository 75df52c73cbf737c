"""Cells that say more than one thing, or say it by staying empty, spelled out as columns.

Each function gives the table so spelled out, or None if it has no such cells.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping.outcomes import are_usual, names_the_bad, names_the_good
from bayeslab.data.mapping.profile import Profile
from bayeslab.data.reading.cells import keys_of, labels_of, rows_labelled
from bayeslab.data.reading.table import REMARKS
from bayeslab.data.reading.totals import total_rows
from bayeslab.data.sample import Purpose
from bayeslab.errors import InputError, quoted

_NUMBER = r"-?\d+(?:\.\d+)?"
_PLUS_OR_MINUS = rf"({_NUMBER})\s*(?:±|\+/?-)\s*({_NUMBER})"
_OUT_OF = r"(\d+)\s*(?:/|of|out of)\s*(\d+)"
_RESULTS = (*known.CONVERSIONS, *known.UNWANTED)


def _with(table: pd.DataFrame, cells: Mapping[str, Any], remark: str) -> pd.DataFrame:
    changed, totals = table.copy(deep=False), total_rows(table)
    for name, column in cells.items():
        changed[name] = column
        if name in table and totals.any():  # A row of totals keeps the label that says so.
            changed[name] = changed[name].astype("str").mask(totals, table[name].astype("str"))
    changed.attrs[REMARKS] = (*table.attrs.get(REMARKS, ()), remark)
    return changed


def _two_numbers(table: pd.DataFrame, columns: list[Profile], _: Purpose) -> pd.DataFrame | None:
    """Such as "21.3 ± 2.1" and "14/20"."""

    def parts(column: Profile, pattern: str) -> pd.DataFrame | None:
        typed = column.cells.dropna().astype("str")
        if typed.empty or not typed.iloc[:50].str.fullmatch(pattern).all():
            return None
        cells = table[column.name].astype("str")
        found = cells.str.extract(f"^{pattern}$")
        return found.fillna({0: cells})  # A cell of another form stays, for its row to be named.

    for column in columns:
        name = column.name
        if column.is_numeric or column.fit(known.DATES + known.GROUPS) or column.identifies:
            continue
        if (found := parts(column, _PLUS_OR_MINUS)) is not None:
            if not column.fit(known.SDS):
                raise InputError(
                    f"{quoted(name)} has cells with ±. Add “SD” or “SEM” to its name, to say which."
                )
            spread = "SEM" if known.is_standard_error(name) else "SD"
            split = _with(table, {"Mean": found[0], spread: found[1]}, f"± gives the {spread}")
            return split.drop(columns=list({name} - {"Mean", spread}))
        if (found := parts(column, _OUT_OF)) is not None:
            cells = {name: found[0], "Total": found[1]}
            return _with(table, cells, f"{quoted(name)} gives a count and its total")
    return None


def _marks(table: pd.DataFrame, columns: list[Profile], _: Purpose) -> pd.DataFrame | None:
    """A tick, or a date such as "purchased_at", for those who did, and nothing for the rest."""
    figures = [c for c in columns if (c.is_numeric or are_usual(c.outcomes)) and not c.is_id]
    gappy = [c for c in columns if 0 < c.cells.count() < len(c.cells)]
    marked = [c for c in gappy if set(c.cells.dropna()) <= known.TICKS]
    if not any(c.fit(_RESULTS + known.MEASUREMENTS) and not c.holds_dates for c in figures):
        marked += [c for c in gappy if (c.fit(_RESULTS) or not figures) and c.holds_dates]
    for column in marked:
        cells = np.where(table[column.name].notna(), "yes", "no")
        remark = f"any entry under {quoted(column.name)} counts as yes"
        table = _with(table, {column.name: cells}, remark)
    return table if marked else None


def _defect_names(
    table: pd.DataFrame, columns: list[Profile], purpose: Purpose
) -> pd.DataFrame | None:
    """Labels that name each defect, beside one such as "OK", or an empty cell, for the good."""
    if purpose != "lots" or any(
        are_usual(c.outcomes) or (c.is_count and c.fit(known.DEFECTS)) for c in columns
    ):
        return None
    for column in columns:
        if column.is_numeric or column.is_id or len(column.labels.names) > 50:
            continue
        labels = labels_of(table[column.name])
        good = [names_the_good(name) or name.lower() in ("none", "-") for name in labels.names]
        empty_is_good = names_the_bad(column.name) and 0.5 < (labels.codes < 0).mean() < 1
        tallied = len(good) == len(table) and any(c.is_count for c in columns)
        common = np.array([*good, False])[labels.codes].mean() > 0.3
        if empty_is_good or (sum(good) == 1 and len(good) > 2 and (tallied or common)):
            said = quoted(labels.names[good.index(True)]) if any(good) else "an empty cell"
            cells = np.array([*(["fail", "pass"][each] for each in good), "pass"])[labels.codes]
            outcomes = pd.Series(cells, table.index).where((labels.codes >= 0) | empty_is_good)
            remark = f"under {quoted(column.name)}, all but {said} is a defect"
            return _with(table, {column.name: outcomes}, remark)
    return None


def _checklist(
    table: pd.DataFrame, columns: list[Profile], purpose: Purpose
) -> pd.DataFrame | None:
    """A pass or a fail for each of several checks. An item that fails any is defective."""
    good, bad = map(set, zip(*known.GOOD_BAD, strict=True))
    checks = [c.name for c in columns if c.outcomes and {*keys_of(tuple(c.outcomes))} <= good | bad]
    if purpose != "lots" or len(checks) < 2:
        return None
    failed = np.any([rows_labelled(labels_of(table[name]), tuple(bad)) for name in checks], axis=0)
    outcomes = pd.Series(np.where(failed, "fail", "pass"), table.index)
    cells = {"Result of all checks": outcomes.where(table[checks].notna().any(axis=1))}
    return _with(table, cells, f"“Result of all checks” is a fail if any of the {len(checks)} is")


def _labels_once(table: pd.DataFrame, columns: list[Profile], _: Purpose) -> pd.DataFrame | None:
    """A group or lot that is named on its first row only."""
    for column in columns:
        cells = table[column.name]
        if (column.identifies or column.fit(known.GROUPS)) and pd.notna(cells.iloc[0]):
            given = cells.dropna()
            if 1 < len(given) <= len(cells) / 2 and given.is_unique:
                remark = f"each {quoted(column.name)} holds for the rows below it"
                return _with(table, {column.name: cells.ffill()}, remark)
    return None


IN_CELLS = (_two_numbers, _marks, _defect_names, _checklist, _labels_once)
