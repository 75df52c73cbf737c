"""From a visitor's files or pasted text to tables, each parsed once."""

from collections.abc import Callable, Hashable
from functools import partial

import streamlit as st

from bayeslab.core.intake import READING_KEYWORDS, Tables, read_files
from bayeslab.data import read_pasted, sheet_names
from bayeslab.data.reading.limits import MAX_FILE_BYTES, check_bytes
from bayeslab.ui import widgets
from bayeslab.ui.upload.columns import choose
from bayeslab.ui.upload.store import UploadStore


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

    key = f"upload-files-{several}-{store.clearings}"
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
    chosen = {name: store.choices.get(f"sheet-{i}") for i, name in enumerate(files)}
    sheets = {name: [s] if isinstance(s, str) else s for name, s in chosen.items() if s}
    menus = st.container(horizontal=True)
    tables: Tables = {}
    try:
        read = partial(read_files, files, sheets)
        tables = _read(store, (*files, repr(sheets)), size, read, *READING_KEYWORDS)
    finally:
        # Another sheet can be chosen even when this one cannot be read.
        with menus:
            for i, name in enumerate(files):
                found = [tables[name].attrs.get("sheet")] if name in tables else []
                _sheet_menu(store, i, name, sheets.get(name, found), several)
    return tables


def _sheet_menu(store: UploadStore, at: int, name: str, shown: list[str], several: bool) -> None:
    names = store.once(f"sheets-{at}", name, partial(sheet_names, store.files[name], name))
    if len(names) > 1 and several:
        choose(
            store, f"sheet-{at}", st.multiselect, "Sheet, or one sheet for each arm", shown, names
        )
    elif len(names) > 1:
        choose(store, f"sheet-{at}", st.selectbox, "Sheet", (shown or names)[0], names)
