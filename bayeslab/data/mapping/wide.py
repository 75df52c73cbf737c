"""Tables that run across, where the usual one has a row for each observation or total.

A function that looks for such a layout gives the table in the usual one, or else None.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence, Set
from string import ascii_uppercase

import numpy as np
import pandas as pd

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping.outcomes import are_usual
from bayeslab.data.mapping.profile import Profile
from bayeslab.data.mapping.roles import are_opposite
from bayeslab.data.reading.cells import column_of
from bayeslab.data.reading.table import MADE_FROM, MONEY_COLUMNS, REMARKS, UNITS
from bayeslab.data.reading.totals import closing_rows, total_rows
from bayeslab.data.sample import Purpose

_ARM_WORDS = frozenset((*known.CONTROLS, *known.GROUPS, "new", "after", "post", *"abcdefghij"))
_RESULTS = (*known.SUCCESSES, *known.UNWANTED, *known.EVENTS, *known.MEANS)
_MOST_FIGURES = 8
_MANY_CODES = 10
_SETS_OF_NAMES = ({"N", "S", "E", "W"}, {"LOW", "MEDIUM", "HIGH"})
_COLUMNS_ARE = {"lots": "Lot", "groups": "Group"}
#: The column that is added to tie a row's "before" to its "after".
PAIR = "Pair id"
#: The key in `attrs` that marks two columns, stacked as arms, that are more likely an x and a y.
MAY_BE_POINTS = "may_be_points"
ALONG_A_LINE = "the values run along a line, and are numbered from its left"
_BRACKETED = re.compile(r"[(\[].+[)\]]$")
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
    turned.attrs[REMARKS] = (ALONG_A_LINE,)
    return turned.infer_objects()


def into_one_list(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """These columns as one, the last, in the order in which their cells would be read out."""
    columns = [column_of(table, name) for name in names]
    rest = table.drop(columns=[column.name for column in columns])
    title = f"{columns[0].name} to {columns[-1].name}"
    parts = [rest.assign(**{title: column})[column.notna()] for column in columns]
    return pd.concat(parts).sort_index(kind="stable")


def stem_of(name: str) -> str:
    """ "Reading" for "Reading 3 (mm)"."""
    return " ".join(known.words(name))


def like_columns(columns: Sequence[Profile]) -> list[Profile]:
    """Numbered columns, such as x1 to x5, whose readings are near enough to be of one thing."""
    by_stem: dict[str, list[Profile]] = defaultdict(list)
    for column in columns:
        if re.search(r"\d", column.name):
            by_stem[stem_of(column.name)].append(column)
    stem = max(by_stem, key=lambda stem: len(by_stem[stem]), default="")
    # Two columns with no header are more likely a count and its total.
    return by_stem[stem] if len(by_stem[stem]) >= (3 if stem == "column" else 2) else []


def are_short_names(columns: Sequence[Profile]) -> bool:
    """Whether they are headed A, B, C; by compass points or levels; or by many codes."""
    names = [column.name.upper() for column in columns]
    ends = [re.split("[ _]", name)[-1] for name in names]
    are_letters = ends == list(ascii_uppercase[: len(names)]) or set(names) in _SETS_OF_NAMES
    are_codes = len(names) >= _MANY_CODES and all(len(name) == 2 for name in names)
    return len(names) > 2 and (are_letters or are_codes)


def lie_together(columns: Sequence[Profile]) -> bool:
    """Whether they could be readings of one thing, unlike a length and a width."""
    middles = [np.median(column.numbers) for column in columns]
    spread = np.median([np.std(column.numbers) for column in columns])
    return bool(np.ptp(middles) <= 5 * spread or len(columns[0].numbers) < 3)


def _figures_into_columns(
    table: pd.DataFrame, columns: list[Profile], purpose: Purpose
) -> pd.DataFrame | None:
    """A row for each figure, such as visitors and orders, and a column for each arm or lot."""
    first, *rest = columns
    rest = [column for column in rest if not _is_comparison(column)]
    if first.is_numeric or len(rest) < 2 or len(table) > _MOST_FIGURES:
        return None
    names = first.labels.names
    sizes = [name for name in names if known.fit(name, known.TRIALS)]
    results = [name for name in names if known.fit(name, _RESULTS)]
    two_outcomes = len(names) == 2 and are_opposite(*names)
    is_funnel = purpose == "arms" and first.fit(known.FUNNELS)
    has_errors = purpose == "groups" and any(map(known.is_standard_error, names))
    figures = (
        has_errors
        or two_outcomes
        or is_funnel
        or (sizes and results and len({*sizes, *results}) > 1)
    )
    if len(names) < len(table) or not figures:
        return None
    if not all(c.is_numeric and not c.fit((*known.TRIALS, *_RESULTS)) for c in rest):
        return None
    cells = table[[column.name for column in rest]].to_numpy().T
    turned = pd.DataFrame(cells, np.arange(len(rest)) + 1, list(names))
    label = _COLUMNS_ARE.get(purpose, "Arm")
    turned.insert(0, label, [column.name for column in rest], True)
    turned.attrs[MADE_FROM] = {label: ()}
    return turned.infer_objects() if turned.columns.is_unique else None


def _arms_into_rows(
    table: pd.DataFrame, columns: list[Profile], purpose: Purpose
) -> pd.DataFrame | None:
    """Headers such as "old, new" or "visitors_A, orders_A, visitors_B, orders_B"."""
    if purpose == "arms":
        columns = [column for column in columns if not _is_comparison(column)]
    figures = _figures_by_arm(columns, _ARM_WORDS | set(known.SOURCES * (purpose == "lots")))
    may_be_points = False
    if (
        purpose == "arms"
        and len(figures) < 2
        and (plain := _nothing_but_arms(columns, table.attrs.get(UNITS, {})))
    ):
        may_be_points = _may_be_points([column for column in columns if column.name in plain])
        figures = {"Value": {name: name for name in plain}}
    taken = {name for by_arm in figures.values() for name in by_arm.values()}
    others = [column for column in columns if column.name not in taken]
    # Elsewhere, one column for each arm is simply a choice of columns.
    if len(figures) < (1 if purpose == "arms" else 2) or any(
        column.fit((*known.GROUPS, "value")) or column.name in figures for column in others
    ):
        return None
    arms = list(next(iter(figures.values())))
    closing = total_rows(table) | closing_rows(table, min(taken))
    rows = table[~closing]
    rows.attrs = {}
    shared = rows[[column.name for column in others]]
    is_complete = rows[list(taken)].notna().all(axis=None)
    # Columns that were each sorted have lost their pairs.
    in_pairs = is_complete and not all(rows[name].is_monotonic_increasing for name in taken)
    if in_pairs and not others and all(known.fit(arm, known.TIMES) for arm in arms):
        shared = shared.assign(**{PAIR: rows.index})
    sources = (word.title() for word in known.SOURCES if known.fit(arms[0], [word]))
    label = next(sources, "Group" if purpose == "groups" else "Arm")
    parts = (
        shared.assign(**{label: arm}, **{name: rows[each[arm]] for name, each in figures.items()})
        for arm in arms
    )
    stacked = pd.concat(parts).dropna(subset=list(figures), how="all")
    money = table.attrs.get(MONEY_COLUMNS, {})
    stacked.attrs[MONEY_COLUMNS] = {n: money.get(each[arms[0]], "") for n, each in figures.items()}
    stacked.attrs[MADE_FROM] = {label: (), **{n: tuple(by.values()) for n, by in figures.items()}}
    stacked.attrs[MAY_BE_POINTS] = may_be_points
    summing = ", ".join(map(str, table.index[closing][:12]))
    stacked.attrs[REMARKS] = (
        *table.attrs.get(REMARKS, ()),
        f"each {label.lower()}'s cells are read as rows of their own",
        *([f"the totals or averages in row {summing} are left out"] if summing else []),
    )
    return stacked


def outcomes_into_rows(
    table: pd.DataFrame, columns: list[Profile], _: Purpose
) -> pd.DataFrame | None:
    """A column of yes and no for each of many groups, with nothing beside them but an id."""
    names = [c.name for c in columns if not (c.is_id or c.holds_dates)]
    if len(names) < 3 or not all(are_usual(c.outcomes) for c in columns if c.name in names):
        return None
    rows = table.loc[~total_rows(table), names]
    rows.attrs = {}
    turned = rows.set_axis(range(len(names)), axis=1).melt(ignore_index=False).dropna()
    turned = pd.DataFrame(
        {"Group": np.take(names, turned["variable"].astype(int)), "Outcome": turned["value"]}
    ).infer_objects()
    turned.attrs[REMARKS] = ("each group's cells are read as rows of their own",)
    return turned


def _is_comparison(column: Profile) -> bool:
    """Such as "Lift (%)", and unlike "Total visitors"."""
    return set(known.words(column.name) or "?") <= set(known.COMPARISONS)


def _nothing_but_arms(columns: list[Profile], units: Mapping[str, str]) -> list[str]:
    """Like columns of values whose names say nothing else, where no column could name the arm."""
    values = [c for c in columns if (c.is_numeric or are_usual(c.outcomes)) and not c.is_id]
    values = [column for column in values if not column.holds_dates]
    said = (*known.TRIALS, *known.EXPOSURES, *known.MEASUREMENTS, *known.EVENTS, *_RESULTS)
    rest = [column for column in columns if column not in values and not column.holds_dates]
    if (
        any(column.fit(said) or column.name.startswith("Column ") for column in values)
        or any(len(column.labels.names) < column.cells.count() for column in rest)
        or len({bool(column.outcomes) for column in values}) > 1
        or not 2 <= len(values) <= 10 - len(rest)
        or len(columns[0].cells) <= 2 + len(rest)
    ):
        return []
    names = [column.name for column in values]
    stated = {units.get(name) or "".join(_BRACKETED.findall(name)) for name in names} - {""}
    # Amounts in different units, and of different sizes, cannot be compared.
    differ = len(stated) > 1 and all(c.is_numeric for c in values) and not _are_alike(values)
    return names if _are_names(names) and not differ else []


def _are_alike(columns: list[Profile]) -> bool:
    spreads = [np.std(column.numbers) for column in columns]
    return lie_together(columns) and bool(max(spreads) <= 5 * min(spreads))


def _may_be_points(columns: list[Profile]) -> bool:
    """Two columns of figures, neither named as an arm is, that are no two samples of one thing."""
    if len(columns) != 2 or any(
        not c.is_numeric or c.outcomes or c.fit(tuple(_ARM_WORDS)) for c in columns
    ):
        return False
    pairs = pd.DataFrame(np.column_stack([column.values for column in columns])).dropna()
    is_paired = len(pairs) > 0.7 * max(len(column.numbers) for column in columns)
    return is_paired and (not _are_alike(columns) or abs(pairs.corr().to_numpy()[0, 1]) > 0.5)


def _are_names(arms: Collection[str]) -> bool:
    """ "c1" and "c2" are columns that nobody named, unlike "variant 1" and "variant 2"."""
    said = {word for name in arms for word in known.words(name)}
    return len(arms) > 1 and (len(said) > 1 or said <= {*known.GROUPS, *known.SOURCES} - {"test"})


def _figures_by_arm(columns: list[Profile], words: Set[str]) -> dict[str, dict[str, str]]:
    """For each figure that every arm has, the name of each arm's column."""
    figures: dict[str, dict[str, str]] = defaultdict(dict)
    for column in columns:
        parts = _PARTS.findall(column.name)
        arm = [part for part in parts if part.lower() in words or part.isdigit()]
        figure = " ".join(part for part in parts if part not in arm)
        if (column.is_numeric or are_usual(column.outcomes)) and known.words(" ".join(arm)):
            figures[figure or "Value"][" ".join(arm) if figure else column.name] = column.name
    arms = max(map(set, figures.values()), key=len, default=set())
    whole = {figure: by_arm for figure, by_arm in figures.items() if by_arm.keys() == arms}
    return whole if _are_names(arms) else {}


ACROSS = (row_into_column, _figures_into_columns, _arms_into_rows)
