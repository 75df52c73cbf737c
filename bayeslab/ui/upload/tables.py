"""From a visitor's files or pasted text to tables, each parsed once."""

from collections.abc import Callable, Hashable
from functools import partial

import streamlit as st

from bayeslab.data import AmbiguousDecimal, read_pasted, read_table, sheet_names
from bayeslab.data.reading.limits import MAX_FILE_BYTES, check_bytes, check_shape
from bayeslab.errors import InputError
from bayeslab.topics.ab_test.setup import MOST_ARMS
from bayeslab.ui import widgets
from bayeslab.ui.upload.store import Desk, Tables

_MARKS = {"A thousands separator: 1,234.5": ".", "A decimal comma: 1.234,5": ","}


def _read(desk: Desk, inputs: Hashable, size: int, read: Callable[[str | None], Tables]) -> Tables:
    """Read, and ask about the decimal mark where the reader cannot tell."""
    try:
        with st.spinner("Reading the table"):
            return desk.once("tables", inputs, lambda: desk.parse(size, lambda: read(None)))
    except AmbiguousDecimal as doubt:
        widgets.message(str(doubt))
        mark = desk.keep(
            f"decimal-{desk.version}",
            st.radio,
            "What does the comma mean?",
            [None, *_MARKS],
            start=None,
            format_func=lambda m: m or "Choose one",
        )
        return (
            desk.once(
                "settled", (inputs, mark), lambda: desk.parse(size, lambda: read(_MARKS[mark]))
            )
            if mark
            else {}
        )


def pasted_table(desk: Desk) -> Tables:
    text = desk.keep(
        "text",
        st.text_area,
        "A list, or cells copied from a spreadsheet",
        start="",
        placeholder="37.1, 37.3, 36.9",
    )
    if not text.strip():
        st.button("Read it")
        return {}
    return _read(
        desk,
        ("pasted", text),
        len(text),
        lambda mark: {"the pasted text": read_pasted(text, decimal=mark)},
    )


def file_tables(desk: Desk, several: bool) -> Tables:
    def arrived() -> None:
        sent = st.session_state[key]
        desk.files = {}
        for file in sent if several else filter(None, [sent]):
            # Two arms' files may share a name.
            name = (
                file.name if file.name not in desk.files else f"{file.name} ({len(desk.files) + 1})"
            )
            desk.files[name] = file.getvalue()
        desk.renew()

    key = f"desk-upload-{several}-{desk.clearings}"
    label = "CSV, TSV, text or Excel (xlsx)"
    st.file_uploader(label, key=key, on_change=arrived, accept_multiple_files=several)
    files = desk.files if several else dict(list(desk.files.items())[:1])
    if not files:
        return {}
    if not st.session_state[key]:
        widgets.remark(f"Still open: {', '.join(files)}")
    if (size := sum(map(len, files.values()))) > MAX_FILE_BYTES:
        desk.clear()
        check_bytes(size, MAX_FILE_BYTES, "The upload")
    parts: list[tuple[str, str | None]] = []
    for i, (name, content) in enumerate(files.items()):
        sheets = desk.once(f"sheets-{i}", name, partial(sheet_names, content, name))
        choice = f"sheet-{desk.version}-{i}-{several}"
        if len(sheets) < 2:
            parts.append((name, None))
        elif several:
            parts += [
                (name, sheet)
                for sheet in desk.keep(
                    choice,
                    st.multiselect,
                    "Sheet, or one sheet for each arm",
                    sheets,
                    start=sheets[:1],
                )
            ]
        else:
            parts.append(
                (name, desk.keep(choice, st.selectbox, "Sheet", sheets, start=sheets[0], width=300))
            )
    if len(parts) > MOST_ARMS:
        raise InputError(f"That is {len(parts)} tables, and the limit is {MOST_ARMS}. Remove some.")

    def read(mark: str | None) -> Tables:
        tables: Tables = {}
        for name, sheet in parts:
            title = name if sheet is None else sheet if len(files) == 1 else f"{name}, {sheet}"
            tables[title] = read_table(files[name], name, sheet=sheet, decimal=mark)
            check_shape(sum(map(len, tables.values())), tables[title].shape[1])
        return tables

    return _read(desk, tuple(parts), size, read)
