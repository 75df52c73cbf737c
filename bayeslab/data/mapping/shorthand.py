"""Cells that say more than one thing, or say it by staying empty, spelled out as columns.

Each function gives the table so spelled out, or None if it has no such cells.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping.outcomes import are_usual, counted_label, names_the_bad, names_the_good
from bayeslab.data.mapping.predictor import places_of
from bayeslab.data.mapping.profile import Profile
from bayeslab.data.reading.cells import keys_of, labels_of, rows_labelled
from bayeslab.data.reading.table import MADE_FROM, REMARKS
from bayeslab.data.reading.totals import total_rows
from bayeslab.data.sample import Purpose
from bayeslab.errors import InputError, quoted

_NUMBER = r"-?\d+(?:\.\d+)?"
_PLUS_OR_MINUS = rf"({_NUMBER})\s*(?:±|\+/?-)\s*({_NUMBER})"
_OUT_OF = r"(\d+)\s*(?:/|of|out of)\s*(\d+)"
_BETWEEN = rf"[(\[]?\s*({_NUMBER})\s*(?:[,;–-]|to)\s*({_NUMBER})\s*[)\]]?"
_LABELS = (*known.DATES, *known.GROUPS)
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

    worded = [c for c in columns if not (c.is_numeric or c.identifies or c.fit(_LABELS))]
    # Beside another result, these are a tolerance or a dilution.
    alone = all(c.is_id or c.fit(known.TRIALS) for c in columns if c.is_numeric)
    means = [(c, found) for c in worded if (found := parts(c, _PLUS_OR_MINUS)) is not None]
    means = [(column, found) for column, found in means if alone or column.fit(known.SDS)]
    if len(means) > 1:
        names = " and ".join(quoted(column.name) for column, _ in means[:2])
        raise InputError(f"{names} both have cells with ±. Keep only the column to compare.")
    for column, found in means:
        name = column.name
        if not column.fit(known.SDS):
            raise InputError(f"{quoted(name)} has cells with ±. Add “SD” or “SEM” to its name.")
        spread = "SEM" if known.is_standard_error(name) else "SD"
        remark = f"{quoted(name)} gives the mean and the {spread}"
        split = _with(table, {"Mean": found[0], spread: found[1]}, remark)
        return split.drop(columns=list({name} - {"Mean", spread}))
    for column in worded if alone else ():
        if (found := parts(column, _OUT_OF)) is not None:
            cells = {column.name: found[0], "Total": found[1]}
            return _with(table, cells, f"{quoted(column.name)} gives a count and its total")
    return None


def interval_ends(table: pd.DataFrame, columns: list[Profile], _: Purpose) -> pd.DataFrame | None:
    """Such as "(1.2, 3.4)" or "1.2 to 3.4", under a name such as "95% CI"."""
    for column in columns:
        if column.fit(("ci", "interval")) and not column.is_numeric:
            cells = table[column.name].astype("str").str.replace("−", "-")
            found = cells.str.extract(f"^{_BETWEEN}$")
            if found[0].notna().any():
                # A cell of another form stays, for its row to be named.
                ends = {"Lower": found[0].fillna(cells), "Upper": found[1]}
                named = {f"{end} end of {column.name}": each for end, each in ends.items()}
                remark = f"{quoted(column.name)} gives both ends"
                return _with(table, named, remark).drop(columns=column.name)
    return None


def year_and_month(
    table: pd.DataFrame, columns: list[Profile], purpose: Purpose
) -> pd.DataFrame | None:
    """A date that is spread over two columns, or with the day, three. A line takes quarters too."""
    parts = {" ".join(known.words(column.name)): column for column in columns}
    within = "quarter" if purpose == "line" and "month" not in parts else "month"
    if not {"year", within} <= parts.keys() or "date" in parts or not parts["year"].is_numeric:
        return None
    names = {part: parts[part].name for part in ("year", within, "day") if part in parts}
    numbers = {"day": np.ones(len(table))} | {
        part: places_of(table[name]) for part, name in names.items()
    }
    if within == "quarter":
        numbers["month"] = 3 * numbers.pop(within) - 2
    days = pd.to_datetime(pd.DataFrame(numbers, table.index), errors="coerce")
    if days.isna().mean() > 0.5:
        return None
    cells = {"Date": days.dt.strftime("%Y-%m-%d")}
    dated = _with(table, cells, f"the year and the {within} make the date")
    dated.attrs[MADE_FROM] = {"Date": tuple(names.values())}
    return dated


def _marks(table: pd.DataFrame, columns: list[Profile], purpose: Purpose) -> pd.DataFrame | None:
    """A tick, or a date such as "purchased_at", for those who did, and nothing for the rest."""
    figures = [c for c in columns if (c.is_numeric or are_usual(c.outcomes)) and not c.is_id]
    gappy = [c for c in columns if 0 < c.cells.count() < len(c.cells)]
    marked = [c for c in gappy if set(c.cells.dropna()) <= known.TICKS]
    has_result = any(c.fit(_RESULTS + known.MEASUREMENTS) and not c.holds_dates for c in figures)
    if purpose != "lots" and not has_result:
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

    def is_good(label: str) -> bool:
        return names_the_good(label) or label.lower() in known.NO_DEFECT

    def says_it_already(column: Profile) -> bool:
        two = are_usual(column.outcomes) and not all(map(is_good, column.outcomes))
        return two or (column.is_count and column.fit(known.DEFECTS) > 0)

    if purpose != "lots" or any(map(says_it_already, columns)):
        return None
    for column in columns:
        if column.is_numeric or column.is_id or len(column.labels.names) > 50:
            continue
        labels = labels_of(table[column.name])
        empty_is_good = names_the_bad(column.name) and bool(labels.names)
        good = np.array([*map(is_good, labels.names), empty_is_good])
        tallied = len(labels.names) == len(table) and any(c.is_count for c in columns)
        many = len(labels.names) + 2 * (empty_is_good and labels.codes.min() < 0) > 2
        if many and good[labels.codes].mean() > (0 if tallied else 0.3):
            # A status such as "shipped" keeps its name, to be asked about.
            bad = [names_the_bad(name) or not column.fit(known.STATES) for name in labels.names]
            names = np.where(good, "pass", np.where([*bad, False], "fail", [*labels.names, ""]))
            cells = pd.Series(names[labels.codes], table.index).mask(lambda cell: cell == "")
            defects = [
                name for name, now in zip(labels.names, names, strict=False) if now == "fail"
            ]
            said = ", ".join(map(quoted, defects[:6])) + " and so on" * (len(defects) > 6)
            return _with(table, {column.name: cells}, f"the defects are {said or 'none'}")
    return None


def _checklist(
    table: pd.DataFrame, columns: list[Profile], purpose: Purpose
) -> pd.DataFrame | None:
    """A pass or a fail for each of several checks. An item that fails any is defective."""
    if purpose != "lots":
        return None
    good, bad = map(set, zip(*known.GOOD_BAD, strict=True))
    checks = [
        column
        for column in columns
        if are_usual(column.outcomes)
        and (names_the_good(column.name) or {*keys_of(tuple(column.outcomes))} <= good | bad)
    ]
    if len(checks) < 2:
        return None
    fails = {c.name: counted_label(c.outcomes, c.name, defects=True) for c in checks}
    failed = np.any([rows_labelled(labels_of(table[k]), (v,)) for k, v in fails.items()], axis=0)
    outcomes = pd.Series(np.where(failed, "yes", "no"), table.index)
    cells = {"Defective in any": outcomes.where(table[list(fails)].notna().any(axis=1))}
    return _with(table, cells, f"an item is defective if it fails any of the {len(checks)} checks")


def _labels_once(
    table: pd.DataFrame, columns: list[Profile], purpose: Purpose
) -> pd.DataFrame | None:
    """A group or lot that is named on its first row only."""
    names = known.GROUPS + {"groups": known.MEMBERS, "lots": known.FEATURES}.get(purpose, ())
    for column in columns:
        cells = table[column.name]
        if (column.identifies or column.fit(names)) and pd.notna(cells.iloc[0]):
            given = cells.dropna()
            if not 1 < len(given) <= len(cells) / 2:
                continue
            if given.is_unique or not np.ptp(np.diff(np.flatnonzero(cells.notna()))):
                remark = f"each {quoted(column.name)} holds for the rows below it"
                return _with(table, {column.name: cells.ffill()}, remark)
    return None


IN_CELLS = (_two_numbers, _marks, _defect_names, _checklist, _labels_once)
