"""The table with its columns marked, and the menus that correct which is what."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from bayeslab.core import markup
from bayeslab.core.formats import capital
from bayeslab.core.intake import KIND_NAMES, Reading
from bayeslab.core.scene import Table, strong
from bayeslab.data.mapping.proposal import labels, outcome_labels
from bayeslab.data.mapping.purposes import roles_of
from bayeslab.data.reading.cells import as_typed
from bayeslab.inference.kinds import Kind
from bayeslab.ui.upload.store import UploadStore

_SEPARATORS = {
    None: "Find it",
    ",": "Comma",
    ";": "Semicolon",
    "\t": "Tab",
    " ": "Spaces",
    "": "None",
}
# Stands for None in a menu, where None itself would mean that nothing is selected.
_NONE = "\0"
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 4, 30
_WIDTH = 235


def preview(reading: Reading) -> None:
    name, table = next(iter(reading.tables.items()))
    marks = _marks(reading)
    # In a wide table, the columns in use must not fall off the end.
    names = [c for at, c in enumerate(table.columns) if at < _PREVIEW_COLUMNS or c in marks]
    names.sort(key=lambda column: len(names) > 8 and column not in marks)
    cells = [map(_shown, as_typed(table, column).iloc[:_PREVIEW_ROWS]) for column in names]
    rows = [
        ["Used as", *(strong(marks[column]) if column in marks else "" for column in names)],
        *zip(map(str, table.index[:_PREVIEW_ROWS]), *cells, strict=True),
    ]
    shown = Table(f"The start of {name} ({len(table):,} rows)", ["Row", *names], rows)
    st.html(f'<div class="bl-preview">{markup.table(shown)}</div>')


def _marks(reading: Reading) -> Mapping[str, str]:
    """What each column in use is used as."""
    data, columns = reading.model.data, reading.columns
    words = {role: said.mark for role, said in roles_of(data.purpose, data.kind).items()}
    if columns.counts == "good":
        words["value"] = "Good items"
    words |= {"plus": words["value"], "besides": words.get("others", "")}
    named = {role: getattr(columns, role) for role in words}
    return {
        name: words[role]
        for role, names in named.items()
        for name in (names if isinstance(names, tuple) else [names])
    }


def _shown(cell: Any) -> str:
    return "" if pd.isna(cell) else f"{cell:.10g}" if isinstance(cell, float) else str(cell)[:30]


def choose(
    store: UploadStore,
    keyword: str,
    widget: Callable[..., object],
    label: str,
    value: Any,
    *options: Sequence[Any],
    **more: Any,
) -> None:
    """A widget that shows what is in force, proposed or not, and records a change as a choice."""
    key = f"upload-{keyword}"

    def chosen() -> None:
        now = st.session_state[key]
        store.choose(keyword, None if now == _NONE else now)

    st.session_state[key] = _NONE if value is None else value
    shown = [[_NONE if option is None else option for option in each] for each in options]
    names = more.pop("names", {})
    if options:
        more["format_func"] = lambda option: names.get(None if option == _NONE else option, option)
    widget(label, *shown, key=key, on_change=chosen, width=_WIDTH, **more)


def reading_menus(store: UploadStore) -> None:
    """Corrections to how the file became a table."""
    separator, header = store.choices.get("separator"), store.choices.get("header")
    choose(
        store,
        "separator",
        st.selectbox,
        "Separator",
        separator,
        list(_SEPARATORS),
        names=_SEPARATORS,
    )
    rows = {None: "Find it", 0: "None"} | {row: f"Row {row}" for row in range(1, 31)}
    choose(store, "header", st.selectbox, "Header", header, list(rows), names=rows)


def column_menu(store: UploadStore, reading: Reading, role: str) -> None:
    data, now = reading.model.data, getattr(reading.columns, role)
    label = roles_of(data.purpose, data.kind)[role].menu
    names = list(next(iter(reading.tables.values())).columns)
    if isinstance(now, tuple):
        names.remove(reading.columns.value)
        choose(store, role, st.multiselect, label, list(now), names, placeholder="None")
    else:
        options = names if role == "value" else [None, *names]
        choose(store, role, st.selectbox, label, now, options, names={None: "None"})


def swap_button(store: UploadStore, reading: Reading) -> None:
    def swap() -> None:
        store.choose("value", reading.columns.predictor)
        store.choose("predictor", reading.columns.value)

    st.button("Swap x and y", on_click=swap)


def menus(store: UploadStore, reading: Reading, kinds: list[Kind]) -> None:
    table, columns, data = next(iter(reading.tables.values())), reading.columns, reading.model.data

    def labels_in(name: str, find: Callable[[pd.DataFrame, str], list[str]]) -> list[str]:
        return store.once(f"{find.__name__} {name}", store.parses, lambda: find(table, name))

    def what_counts() -> None:
        lots = data.purpose == "lots"
        if columns.positive and "positive" not in store.questions:
            found = labels_in(columns.value, outcome_labels) or labels_in(columns.value, labels)
            options = list(dict.fromkeys([*found, columns.positive]))
            label = "Which label is a defect?" if lots else "Which label counts?"
            choose(store, "positive", st.selectbox, label, columns.positive, options)
        elif lots and not columns.positive and "counts" not in store.questions:
            sorts = {"defects": "Defective items", "good": "Good items"}
            now, label = columns.counts or "defects", "That column counts"
            choose(store, "counts", st.selectbox, label, now, list(sorts), names=sorts)

    if len(kinds) > 1:
        names = {kind: capital(KIND_NAMES[kind]) for kind in kinds}
        choose(store, "kind", st.selectbox, "Kind of data", data.kind, kinds, names=names)
    idle = "frequency" if columns.size else "sd"
    for role in sorted(roles_of(data.purpose, data.kind), key=lambda role: role != "group"):
        if role != idle:
            column_menu(store, reading, role)
        if role == "others":
            what_counts()
    label = "Code that means missing"
    choose(store, "missing", st.text_input, label, columns.missing, placeholder="such as -999")
    label, options = "Keep only rows where", [None, *table.columns]
    choose(
        store,
        "filter_column",
        st.selectbox,
        label,
        columns.filter_column,
        options,
        names={None: "None"},
    )
    if columns.filter_column:
        found = labels_in(columns.filter_column, labels)
        kept = list(columns.filter_values or ())
        choose(store, "filter_values", st.multiselect, "is one of", kept, found)
