"""From a visitor's files or pasted text to tables."""

import time
from collections.abc import Callable, Collection, Hashable
from itertools import count
from typing import Any

import streamlit as st

from bayeslab import web
from bayeslab.core import markup
from bayeslab.core.formats import listed
from bayeslab.core.intake import READING_KEYWORDS, Tables, read_files
from bayeslab.data import read_pasted, sheet_names
from bayeslab.data.reading.limits import MEGABYTE, check_bytes, check_shape
from bayeslab.errors import InputError, Question
from bayeslab.ui import widgets
from bayeslab.ui.upload.columns import choose
from bayeslab.ui.upload.kept import KeptFile
from bayeslab.ui.upload.memory import BUDGET, Claim
from bayeslab.ui.upload.server import NOTICE_SECONDS, drop_streamlits_copies, largest_upload
from bayeslab.ui.upload.store import UploadStore

PLEASE_WAIT = (
    "The server is busy with other visitors' data. Please wait: yours will be read as soon as there"
    " is room. A smaller file gets in sooner, and summary figures never wait."
)
MOST_PASTED = 1_000_000
# Streamlit holds several copies of what is in a box, and the browser sends it with every click.
_MOST_IN_THE_BOX = 20_000
# The work on a table grows with its rows, so a server that takes smaller files takes fewer rows.
_ROWS_PER_MEGABYTE = 35_000
_PASTED = "the pasted text"
_PASTE_LIMIT = web.asset("scripts/paste_limit.js")


def _make_room(store: UploadStore, sources: Collection[KeptFile]) -> None:
    if not store.claim.peak:
        peak = sum(source.footprint.peak for source in sources)
        store.claim = Claim(peak, peak)
    notice, since = st.empty(), time.monotonic()

    def waiting() -> None:
        nonlocal since
        # Each time, as only a call of Streamlit's lets the visitor's next click end this run.
        if time.monotonic() - since > NOTICE_SECONDS and not store.waiting:
            since = time.monotonic()
            with notice:
                widgets.message(PLEASE_WAIT)

    BUDGET.work_on(store.account, store.claim, waiting)
    notice.empty()


def _read(
    store: UploadStore, inputs: Hashable, read: Callable[..., Tables], *keywords: str
) -> Tables:
    """Read with those of the `keywords` that the user has set."""
    options = {key: store.choices[key] for key in keywords if key in store.choices}

    def afresh() -> Tables:
        store.parses += 1
        store.claim.cache.clear()  # The room is for one reading at a time.
        return read(**options)

    with st.spinner("Reading the table"):
        return store.once("tables", (inputs, *options.items()), afresh)


def pasted_table(store: UploadStore, *, may_be_a_list: bool = True) -> Tables:
    """Where a list would be of no use, a block of numbers is a table without our asking."""

    def arrived(key: str) -> None:
        text = st.session_state[key]
        store.pasted = None
        store.renew()
        if len(text) > _MOST_IN_THE_BOX:
            store.entries.pop("text", None)
            store.new_boxes()
            if not BUDGET.can_keep(store.account, len(text), largest_upload()):
                store.notice = "The server is full just now. Please wait, and paste again."
                return
        if text.strip():
            content = text.encode(errors="replace")
            store.pasted = KeptFile.of(store.account, _PASTED, content, pasted=True)

    key = f"upload-text-{store.clearings}"
    with st.container(gap=None):
        in_box = store.keep(
            "text",
            st.text_area,
            "A list, or cells copied from a spreadsheet"
            if may_be_a_list
            else "Cells copied from a spreadsheet, or a line for each row",
            start="",
            key=key,
            placeholder="37.1, 37.3, 36.9" if may_be_a_list else None,
            max_chars=MOST_PASTED,
            on_change=arrived,
            args=(key,),
        )
        _refuse_long_text()
    if store.notice:
        widgets.message(store.notice)
    st.button("Read it")  # A press anywhere hands the text over, and a phone has no Ctrl+Enter.
    if not (pasted := store.pasted):
        return {}
    if not in_box:
        widgets.remark(f"Open: {_PASTED}, which is too long to show. New text replaces it.")
    _make_room(store, [pasted])

    def read(**options: Any) -> Tables:
        text = pasted.content.unpacked().decode()
        try:
            return {_PASTED: read_pasted(text, **options)}
        except Question as question:
            if may_be_a_list or question.keyword != "layout":
                raise
            return {_PASTED: read_pasted(text, layout="table", **options)}

    return _read(store, (_PASTED, may_be_a_list), read, "decimal", "layout")


def _refuse_long_text() -> None:
    refusal = markup.alert(
        f"That is more than {MOST_PASTED:,} characters, so it was not pasted. Save it as a CSV"
        " file, and upload that."
    )
    st.components.v2.component(
        "bayeslab_paste_limit",
        html='<div class="bl-refusal" role="alert"></div>',
        js=_PASTE_LIMIT,
        isolate_styles=False,
    )(key="paste-limit", data={"most": MOST_PASTED, "refusal": refusal})


def _take_files(store: UploadStore, key: str) -> None:
    """What was picked replaces the open files, unless the user asked to add an arm."""
    sent = st.session_state[key]
    if not (sent := sent if isinstance(sent, list) else [sent] * bool(sent)):
        return
    if store.adding:
        store.notice = ""
        store.drop_tables()
    else:
        store.files = {}
        store.renew()
    arrived, files = store.arrived, store.files
    store.new_boxes()
    drop_streamlits_copies()
    try:
        # A host may deliver files by a way of its own, and so past `server.py`.
        new = [
            arrived.get(file.file_id) or KeptFile.of(store.account, file.name, file.getvalue())
            for file in sent
            if file.file_id in arrived or hasattr(file, "name")
        ]
        if len(new) < len(sent):
            raise InputError("The file did not arrive. Upload it again.")
        every = [*files.values(), *new]
        kept = [file for file in every if isinstance(file, KeptFile)]
        size = sum(file.content.size if isinstance(file, KeptFile) else file for file in every)
        check_bytes(size, largest_upload(), "The upload")
        most_rows = _ROWS_PER_MEGABYTE * largest_upload() // MEGABYTE
        check_shape(sum(file.footprint.lines - 1 for file in kept), 1, most_rows=most_rows)
    except InputError as error:
        store.notice = str(error)
        return
    for file in kept[len(files) :]:
        # Two arms' files may share a name.
        names = (f"{file.name} ({n})" if n > 1 else file.name for n in count(1))
        files[next(name for name in names if name not in files)] = file


def _upload_box(store: UploadStore, several: bool) -> None:
    key = f"upload-files-{several}-{store.clearings}"
    store.adding &= several
    st.file_uploader(
        "The file of another arm" if store.adding else "CSV, TSV, text or Excel (xlsx)",
        key=key,
        on_change=_take_files,
        args=(store, key),
        accept_multiple_files=several,
    )
    if notice := PLEASE_WAIT if store.waiting else store.notice:
        widgets.message(notice)
    if store.files:
        with st.container(horizontal=True, vertical_alignment="center"):
            then = "The next file joins" if store.adding else "A new file replaces"
            them = "it" if len(store.files) == 1 else "them"
            widgets.remark(f"Open: {listed(list(store.files))}. {then} {them}.")
            if several:
                st.button(
                    "Do not add an arm" if store.adding else "Add a file as another arm",
                    on_click=setattr,
                    args=(store, "adding", not store.adding),
                )


def file_tables(store: UploadStore, several: bool) -> Tables:
    _upload_box(store, several)
    if not (files := store.files):
        return {}
    chosen = {name: store.choices.get(f"sheet-{i}") for i, name in enumerate(files)}
    sheets = {name: [s] if isinstance(s, str) else s for name, s in chosen.items() if s}

    def read(**options: object) -> Tables:
        contents = {name: file.content.unpacked() for name, file in files.items()}
        return read_files(contents, sheets, **options)

    _make_room(store, files.values())
    menus = st.container(horizontal=True)
    tables: Tables = {}
    try:
        tables = _read(store, repr(sheets), read, *READING_KEYWORDS)
    finally:
        # Another sheet can be chosen even when this one cannot be read.
        with menus:
            for i, (name, file) in enumerate(files.items()):
                found = [tables[name].attrs.get("sheet")] if name in tables else []
                _sheet_menu(store, i, file, sheets.get(name, found), several)
    return tables


def _sheet_menu(
    store: UploadStore, at: int, file: KeptFile, shown: list[str], several: bool
) -> None:
    names = store.once(f"sheets-{at}", at, lambda: sheet_names(file.content.unpacked(), file.name))
    if len(names) > 1 and several:
        choose(
            store, f"sheet-{at}", st.multiselect, "Sheet, or one sheet for each arm", shown, names
        )
    elif len(names) > 1:
        choose(store, f"sheet-{at}", st.selectbox, "Sheet", (shown or names)[0], names)
