"""From a visitor's files or pasted text to tables, each parsed once."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import streamlit as st

from bayeslab.data import read_pasted, read_table, sheet_names
from bayeslab.data.reading.limits import MAX_FILE_BYTES, check_bytes, check_shape
from bayeslab.errors import InputError
from bayeslab.topics.ab_test.setup import MOST_ARMS
from bayeslab.ui import widgets
from bayeslab.ui.upload.store import Tables, UploadStore


def _read(
    store: UploadStore, inputs: Hashable, size: int, read: Callable[..., Tables], *keywords: str
) -> Tables:
    """Read with those of the `keywords` that the user has set."""
    options = {key: store.choices[key] for key in keywords if key in store.choices}
    with st.spinner("Reading the table"):
        return store.once(
            "tables",
            (inputs, *options.items()),
            lambda: store.parse(size, partial(read, **options)),
        )


def pasted_table(store: UploadStore) -> Tables:
    text = store.keep(
        "text",
        st.text_area,
        "A list, or cells copied from a spreadsheet",
        start="",
        placeholder="37.1, 37.3, 36.9",
        on_change=store.renew,
    )
    if not text.strip():
        st.button("Read it")
        return {}
    return _read(
        store,
        ("pasted", text),
        len(text),
        lambda **options: {"the pasted text": read_pasted(text, **options)},
        "decimal",
        "layout",
    )


def file_tables(store: UploadStore, several: bool) -> Tables:
    def arrived() -> None:
        sent = st.session_state[key]
        store.files = {}
        for file in sent if several else filter(None, [sent]):
            # Two arms' files may share a name.
            name = (
                file.name
                if file.name not in store.files
                else f"{file.name} ({len(store.files) + 1})"
            )
            store.files[name] = file.getvalue()
        store.renew()

    key = f"upload-upload-{several}-{store.clearings}"
    label = "CSV, TSV, text or Excel (xlsx)"
    st.file_uploader(label, key=key, on_change=arrived, accept_multiple_files=several)
    files = store.files if several else dict(list(store.files.items())[:1])
    if not files:
        return {}
    if not st.session_state[key]:
        widgets.remark(f"Still open: {', '.join(files)}")
    if (size := sum(map(len, files.values()))) > MAX_FILE_BYTES:
        store.clear()
        check_bytes(size, MAX_FILE_BYTES, "The upload")
    parts: list[tuple[str, str | None]] = []
    for i, (name, content) in enumerate(files.items()):
        sheets = store.once(f"sheets-{i}", name, partial(sheet_names, content, name))
        choice = f"sheet-{store.version}-{i}-{several}"
        if len(sheets) < 2:
            parts.append((name, None))
        elif several:
            parts += [
                (name, sheet)
                for sheet in store.keep(
                    choice,
                    st.multiselect,
                    "Sheet, or one sheet for each arm",
                    sheets,
                    start=sheets[:1],
                )
            ]
        else:
            parts.append(
                (
                    name,
                    store.keep(choice, st.selectbox, "Sheet", sheets, start=sheets[0], width=300),
                )
            )
    if len(parts) > MOST_ARMS:
        raise InputError(f"That is {len(parts)} tables, and the limit is {MOST_ARMS}. Remove some.")

    def read(**options: Any) -> Tables:
        tables: Tables = {}
        for name, sheet in parts:
            title = name if sheet is None else sheet if len(files) == 1 else f"{name}, {sheet}"
            tables[title] = read_table(files[name], name, sheet=sheet, **options)
            check_shape(sum(map(len, tables.values())), tables[title].shape[1])
        return tables

    return _read(store, tuple(parts), size, read, "decimal", "separator")
