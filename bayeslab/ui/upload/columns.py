"""Which column is what: the app proposes, shows the table, and the user corrects."""

from dataclasses import replace
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from bayeslab.core import markup
from bayeslab.core.formats import listed
from bayeslab.core.rows import DataForm, Rows
from bayeslab.core.scene import Table
from bayeslab.data.mapping.columns import Columns, labels, outcome_labels, propose
from bayeslab.data.mapping.extract import AmbiguousDate, extract
from bayeslab.errors import InputError, quoted
from bayeslab.ui.upload.store import Desk, Tables

_ROLES = {
    "rate": ("Outcome, or count of successes", "Out of how many (for rows of totals)"),
    "count": ("Count of events", "Exposure (if it varies)"),
    "wait": ("Waiting time", ""),
    "measurement": ("Measurement, or mean", "How many (for rows of means)"),
    "category": ("Category", "Count (for rows of totals)"),
}
_ORDERS = {"Day first: 31/12": True, "Month first: 12/31": False}
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 4, 30
_WIDTH = 235


def _preview(name: str, table: pd.DataFrame) -> None:
    corner = table.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS]
    rows = [
        [
            str(number),
            *(
                (
                    ""
                    if pd.isna(cell)
                    else f"{cell:.10g}"
                    if isinstance(cell, float)
                    else str(cell)[:30]
                )
                for cell in cells
            ),
        ]
        for number, *cells in corner.itertuples()
    ]
    title = f"The start of {name} ({len(table):,} rows)"
    st.html(
        "<div"
        f' class="bl-preview">{markup.table(Table(title, ["Row", *corner.columns], rows))}</div>'
    )


def _described(columns: Columns) -> str:
    counted = f" = {quoted(columns.positive)}" if columns.positive else ""
    per = f" over {quoted(columns.size)}" if columns.size else ""
    return f"From {quoted(columns.value)}{counted}{per}"


def _proposal(tables: Tables, form: DataForm) -> Columns:
    table = next(iter(tables.values()))
    guess = propose(table, form.kind, grouped=form.grouped or form.phased, prefer=form.prefer)
    if form.phased:
        return replace(guess, group=None, segment=guess.group)
    return replace(guess, group=None) if len(tables) > 1 else guess


def choose_columns(desk: Desk, tables: Tables, form: DataForm) -> Rows:
    name, table = next(iter(tables.items()))
    about = (tuple(tables), tuple(table.columns), desk.parses, form.kind, form.grouped, form.phased)
    guess = desk.once("proposal", about, lambda: _proposal(tables, form))

    def ask(role: str, widget: Any, label: str, *options: Any, start: Any, **more: Any) -> Any:
        # Choices last as long as the columns do, so a corrected file keeps them.
        kept = f"{role}-{hash((about[1], about[3:], len(tables)))}"
        return desk.keep(kept, widget, label, *options, start=start, width=_WIDTH, **more)

    def column(role: str, label: str, wanted: object = True) -> Any:
        if not wanted:
            return None
        options = [*([] if role == "value" else [""]), *table.columns]
        return (
            ask(
                role,
                st.selectbox,
                label,
                options,
                start=getattr(guess, role) or "",
                format_func=lambda c: c or "None",
            )
            or None
        )

    value_label, size_label = _ROLES[form.kind]
    if form.prefer == "defect":
        value_label = value_label.replace("successes", "defects").replace("events", "defects")
    with st.container(horizontal=True):
        value = column("value", value_label)
        size = column("size", size_label, size_label)
        outcomes = (
            desk.once("outcomes", (about, value), lambda: outcome_labels(table, value))
            if form.kind == "rate"
            else []
        )
        positive = None
        if outcomes and not (size and pd.api.types.is_numeric_dtype(table[value])):
            proposed = desk.once(
                "positive",
                (about, value),
                lambda: propose(table[[value]], "rate", prefer=form.prefer).positive,
            )
            options = list(dict.fromkeys([*outcomes, *filter(None, [proposed])]))
            label = "Which label is a defect?" if form.prefer == "defect" else "Which label counts?"
            positive = ask(
                f"positive-{value}", st.selectbox, label, options, start=proposed or outcomes[0]
            )
        sd = column("sd", "Their sd", form.kind == "measurement" and size)
        group = column("group", "Arm", form.grouped)
        date = column("date", "Date", form.grouped or form.phased)
        segment = column(
            "segment",
            "Segment" if form.grouped else "Phase (before, after)",
            form.grouped or form.phased,
        )
        code = (
            guess.missing
            if value == guess.value
            else desk.once(
                "code", (about, value), lambda: propose(table[[value]], form.kind).missing
            )
        )
        missing = ask(
            f"missing-{value}",
            st.text_input,
            "Code that means missing",
            start=code,
            placeholder="such as -999",
        )
        filter_column, kept = column("filter_column", "Keep only rows where"), []
        if filter_column:
            options = desk.once(
                "labels", (about, filter_column), lambda: labels(table, filter_column, 200)
            )
            kept = ask(f"filter-{filter_column}", st.multiselect, "is one of", options, start=[])
    _preview(name, table)
    columns = Columns(
        value, size, sd, positive, group, date, segment, filter_column, tuple(kept), missing
    )

    def rows(chosen: Columns) -> Rows:
        # A file's name serves as its arm's name, without its ending.
        stems = [
            PurePath(key).stem if len(tables) > 1 and PurePath(key).suffix[1:].isalpha() else key
            for key in tables
        ]
        named = (
            dict(zip(stems, tables.values(), strict=True))
            if len(set(stems)) == len(tables)
            else tables
        )
        return Rows(
            form.kind, extract(named, form.kind, chosen), listed(list(tables)), _described(chosen)
        )

    try:
        return desk.once("rows", (about, columns), lambda: rows(columns))
    except AmbiguousDate as doubt:
        order = ask(
            "order",
            st.radio,
            "How are the dates written?",
            ["", *_ORDERS],
            start="",
            format_func=lambda o: o or "Choose one",
        )
        if not order:
            raise InputError(str(doubt)) from doubt
        settled = replace(columns, day_first=_ORDERS[order])
        return desk.once("dated rows", (about, settled), lambda: rows(settled))
