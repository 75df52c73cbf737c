"""Tables that are laid out otherwise than with a row for each observation or total.

A function that looks for such a layout gives the table in the usual one, or else None.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping.outcomes import are_usual
from bayeslab.data.mapping.profile import Profile
from bayeslab.data.reading.cells import column_of
from bayeslab.data.reading.table import REMARKS
from bayeslab.data.sample import Purpose
from bayeslab.errors import quoted

_ARM_WORDS = frozenset((*known.CONTROLS, *known.GROUPS, "new", "after", "post", *"abcdefghij"))
_PARTS = re.compile(r"[A-Z]?[a-z]+|[^\W\d_]+|\d+|%")


def row_into_column(table: pd.DataFrame, columns: list[Profile], _: Purpose) -> pd.DataFrame | None:
    """A list along one line, or several such lines that each start with their name."""
    if not all(column.name.startswith("Column ") for column in columns):
        return None
    titled = not (columns[0].is_numeric or are_usual(columns[0].outcomes))
    cells = table.iloc[:, int(titled) :]
    alike = all(c.is_numeric or are_usual(c.outcomes) for c in columns[int(titled) :])
    if not alike or cells.shape[1] < 3 + titled or len(table) > (cells.shape[1] if titled else 1):
        return None
    names = table.iloc[:, 0].astype("str") if titled else pd.Series(["Column 1"])
    if not names.is_unique:
        return None
    turned = pd.DataFrame(cells.to_numpy().T, np.arange(cells.shape[1]) + 1, list(names))
    turned.attrs[REMARKS] = ("the values run along a line, and are numbered from its left",)
    return turned.infer_objects()


def into_one_list(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """These columns as one, the last, in the order in which their cells would be read out."""
    columns = [column_of(table, name) for name in names]
    rest = table.drop(columns=[column.name for column in columns])
    title = f"{columns[0].name} to {columns[-1].name}"
    parts = [rest.assign(**{title: column})[column.notna()] for column in columns]
    return pd.concat(parts).sort_index(kind="stable")


def dates_into_outcomes(
    table: pd.DataFrame, columns: list[Profile], _: Purpose
) -> pd.DataFrame | None:
    """A column such as "purchased_at", which is empty for those who never did."""
    results = known.CONVERSIONS + known.UNWANTED
    if any(c.fit(results + known.MEASUREMENTS) and not c.holds_dates for c in columns):
        return None
    dated = [c for c in columns if c.fit(results) and c.cells.isna().any() and c.holds_dates]
    if not dated:
        return None
    changed = table.assign(**{c.name: np.where(table[c.name].notna(), "yes", "no") for c in dated})
    remarks = (f"a date under {quoted(column.name)} counts as yes" for column in dated)
    changed.attrs[REMARKS] = (*table.attrs.get(REMARKS, ()), *remarks)
    return changed


def arms_into_rows(
    table: pd.DataFrame, columns: list[Profile], purpose: Purpose
) -> pd.DataFrame | None:
    """Headers such as "old, new" or "visitors_A, orders_A, visitors_B, orders_B"."""
    figures = _figures_by_arm(columns)
    taken = {name for by_arm in figures.values() for name in by_arm.values()}
    others = [column for column in columns if column.name not in taken]
    # Elsewhere, one column for each arm is simply a choice of columns.
    if len(figures) < (1 if purpose == "arms" else 2) or any(
        column.fit((*known.GROUPS, "value")) or column.name in figures for column in others
    ):
        return None
    plain = table.copy(deep=False)
    plain.attrs = {}
    arms = list(next(iter(figures.values())))
    for column in others if len(figures) == 1 else ():
        names = column.labels.names
        if len(names) == len(table) and any(known.fit(name, known.TRIALS) for name in names):
            # A row for each figure, such as the visitors and the orders.
            turned = plain[[c.name for c in columns if c.name in taken]].set_axis(names).T
            return turned.rename_axis("Arm").reset_index().set_axis(range(1, len(arms) + 1))
    shared = plain[[column.name for column in others]]
    parts = (
        shared.assign(Arm=arm, **{name: plain[by_arm[arm]] for name, by_arm in figures.items()})
        for arm in arms
    )
    return pd.concat(parts).dropna(subset=list(figures), how="all")


def _figures_by_arm(columns: list[Profile]) -> dict[str, dict[str, str]]:
    """For each figure that every arm has, the name of each arm's column."""
    figures: dict[str, dict[str, str]] = defaultdict(dict)
    for column in columns:
        parts = _PARTS.findall(column.name)
        arm = [part for part in parts if part.lower() in _ARM_WORDS or part.isdigit()]
        figure = " ".join(part for part in parts if part not in arm)
        if (column.is_numeric or are_usual(column.outcomes)) and known.words(" ".join(arm)):
            figures[figure or "Value"][" ".join(arm) if figure else column.name] = column.name
    arms = max(map(set, figures.values()), key=len, default=set())
    # "c1" and "c2" are columns that nobody named, unlike "variant 1" and "variant 2".
    said = {word for name in arms for word in known.words(name)}
    if len(arms) < 2 or (len(said) == 1 and not said <= set(known.GROUPS)):
        return {}
    return {figure: by_arm for figure, by_arm in figures.items() if by_arm.keys() == arms}
