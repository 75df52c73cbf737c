"""The table with its columns marked, and the menus that correct which is what."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from bayeslab.core import markup
from bayeslab.core.formats import capital
from bayeslab.core.intake import KIND_NAMES, Reading
from bayeslab.core.scene import Table, strong
from bayeslab.data.mapping.columns import ROLES
from bayeslab.data.mapping.proposal import labels, outcome_labels
from bayeslab.data.reading.cells import as_typed
from bayeslab.inference.kinds import Kind
from bayeslab.ui.upload.store import UploadStore

_LABELS = {
    "rate": ("Outcome, or count of successes", "Out of how many (for rows of totals)"),
    "count": ("Count of events", "Exposure (if it varies)"),
    "wait": ("Waiting time", ""),
    "measurement": ("Measurement, or mean", "How many (for rows of means)"),
    "category": ("Category", "Count (for rows of totals)"),
}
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
    marks = {getattr(reading.columns, role): word for role, word in _role_words(reading).items()}
    marks |= dict.fromkeys(reading.columns.plus, marks[reading.columns.value])
    marks |= dict.fromkeys(reading.columns.besides, ROLES["others"])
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


def _role_words(reading: Reading) -> Mapping[str, str]:
    data = reading.model.data
    words = ROLES | {"size": {"count": "Exposure", "rate": "Out of"}.get(data.kind, "How many")}
    if data.purpose == "lots":
        counted = "Good items" if reading.columns.counts == "good" else "Defects"
        words |= {"value": counted, "unit": "Lot", "segment": "Phase"}
    return words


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


def menus(store: UploadStore, reading: Reading, kinds: list[Kind]) -> None:
    table, columns, data = next(iter(reading.tables.values())), reading.columns, reading.model.data

    def column(role: str, label: str, wanted: object = True) -> None:
        if wanted:
            options = [*([] if role == "value" else [None]), *table.columns]
            choose(
                store,
                role,
                st.selectbox,
                label,
                getattr(columns, role),
                options,
                names={None: "None"},
            )

    def labels_in(name: str, find: Callable[[pd.DataFrame, str], list[str]]) -> list[str]:
        return store.once(f"{find.__name__} {name}", store.parses, lambda: find(table, name))

    if len(kinds) > 1:
        names = {kind: capital(KIND_NAMES[kind]) for kind in kinds}
        choose(store, "kind", st.selectbox, "Kind of data", data.kind, kinds, names=names)
    lots, (value_label, size_label) = data.purpose == "lots", _LABELS[data.kind]
    if lots:
        value_label = value_label.replace("successes", "defects").replace("events", "defects")
    column("value", value_label)
    column("size", size_label, size_label)
    column("others", "Or the count of the others", data.kind == "rate")
    if columns.positive and "positive" not in store.questions:
        options = list(
            dict.fromkeys(
                [
                    *(labels_in(columns.value, outcome_labels) or labels_in(columns.value, labels)),
                    columns.positive,
                ]
            )
        )
        label = "Which label is a defect?" if lots else "Which label counts?"
        choose(store, "positive", st.selectbox, label, columns.positive, options)
    elif lots and not columns.positive and data.kind == "rate" and "counts" not in store.questions:
        sorts = {"defects": "Defective items", "good": "Good items"}
        now = columns.counts or "defects"
        choose(store, "counts", st.selectbox, "That column counts", now, list(sorts), names=sorts)
    column("sd", "Their sd, or standard error", data.kind == "measurement" and columns.size)
    column("frequency", "How often each came up", not columns.size and data.kind != "category")
    column("group", "Arm", data.purpose == "arms")
    column("unit", "Lot" if lots else "Unit (user, store, batch)")
    column("date", "Date")
    column("segment", "Phase (before, after)" if lots else "Segment", data.purpose != "estimate")
    label = "Code that means missing"
    choose(store, "missing", st.text_input, label, columns.missing, placeholder="such as -999")
    column("filter_column", "Keep only rows where")
    if columns.filter_column:
        options = labels_in(columns.filter_column, labels)
        kept = list(columns.filter_values or ())
        choose(store, "filter_values", st.multiselect, "is one of", kept, options)
