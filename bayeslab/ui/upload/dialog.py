"""The shared control for a user's own data: a file, pasted text, summary figures or an example."""

from dataclasses import replace

import streamlit as st

from bayeslab.core import editing, intake, markup
from bayeslab.core.data_form import DataForm
from bayeslab.core.display import prior_in_words
from bayeslab.core.rows import Rows
from bayeslab.core.scene import strong
from bayeslab.core.settings import Origin, Settings
from bayeslab.data.mapping.columns import ROLES
from bayeslab.ui import widgets
from bayeslab.ui.upload import columns
from bayeslab.ui.upload.asked import ask_and_confirm
from bayeslab.ui.upload.figures import summary_figures
from bayeslab.ui.upload.kept import KeptRows
from bayeslab.ui.upload.questions import putting_questions
from bayeslab.ui.upload.server import drop_streamlits_copies, visitors_store
from bayeslab.ui.upload.store import UploadStore
from bayeslab.ui.upload.tables import file_tables, pasted_table
from bayeslab.ui.visit import Visit

SOURCES = ["A file", "Paste", "Summary figures", "An example"]


def data_button(visit: Visit) -> None:
    if visit.page.models and visit.page.takes_rows:
        st.button("Your data", on_click=open_dialog, args=(visit, "data"))


def data_dialog(visit: Visit) -> None:
    if visit.dialog == "data":
        st.dialog("Your data", width="large", on_dismiss=visit.open_dialog)(_dialog)(visit)


def open_dialog(visit: Visit, name: str) -> None:
    visitors_store().new_boxes()
    drop_streamlits_copies()
    visit.open_dialog(name)


def _close(visit: Visit) -> None:
    visit.open_dialog()
    st.rerun()


def _dialog(visit: Visit) -> None:
    store = visitors_store()
    store.show_on(visit)
    real = [example for example in visit.page.examples if example.real]
    source = choice_of_source(store, SOURCES if real else SOURCES[:-1])
    if source == "Summary figures":
        if summary_figures(visit):
            _close(visit)
    elif source == "An example":
        for example in real:
            if st.button(example.title):
                visit.choose(example)
                _close(visit)
    else:
        _from_table(visit, store, pasted=source == "Paste")
    forget_button(visit, store)


def choice_of_source(store: UploadStore, sources: list[str]) -> str:
    source: str = store.keep(
        "source",
        st.radio,
        "Where from?",
        sources,
        horizontal=True,
        start=sources[0],
        on_change=store.renew,
        label_visibility="collapsed",
    )
    return source


def forget_button(visit: Visit, store: UploadStore) -> None:
    anything = store.files or store.pasted or any(v.has_data for v in store.visits.values())
    if anything and st.button("Forget my data and go back to the example"):
        store.forget()
        drop_streamlits_copies()
        _close(visit)


def _data_form(visit: Visit) -> DataForm:
    model = visit.page.model(visit.settings)
    assert model
    return model.data


def _from_table(visit: Visit, store: UploadStore, pasted: bool) -> None:
    reading = None
    with putting_questions(store) as (source, outcome):
        with source:
            form = _data_form(visit)
            if pasted:
                tables = pasted_table(store, may_be_a_list=form.purpose not in ("groups", "line"))
            else:
                tables = file_tables(store, form.purpose == "arms")
        if not tables:
            with source:
                private = "Your rows stay in this visit, and go into no link."
                widgets.remark(f"{form.hint} {form.in_a_link if form.links_rows else private}")
            return
        reading = _reading(visit, store, tables)
        about = (
            store.parses,
            reading.model.data.kind,
            form.purpose,
            reading.columns,
            str(reading.doubt),
        )
        rows = store.once("rows", about, reading.rows)
        settings = editing.with_rows(visit.page, reading.settings, rows)
        with outcome.container(border=True):
            _offer(visit, store, reading, rows, settings)
    if reading or not pasted:
        with st.expander("Change"), st.container(horizontal=True):
            if reading:
                columns.menus(store, reading, intake.kinds_of(visit.page))
            if not pasted:
                columns.reading_menus(store)
    if reading:
        columns.preview(reading)


def _reading(visit: Visit, store: UploadStore, tables: intake.Tables) -> intake.Reading:
    page = visit.page
    looked_over = store.once(
        "survey", (store.parses, page.address), lambda: intake.survey(page, tables)
    )
    # Another sheet, header or separator may lack a column that was chosen.
    chosen = [store.choices.get(role) for role in ROLES]
    named = {
        name for each in chosen for name in (each if isinstance(each, tuple | list) else [each])
    }
    if not named <= {None, *looked_over.table.columns}:
        store.choices = {key: value for key, value in store.choices.items() if key not in ROLES}
    choices = {key: value for key, value in store.choices.items() if key in intake.KEYWORDS}
    return intake.reading(page, visit.settings, tables, looked_over, choices)


def _offer(
    visit: Visit, store: UploadStore, reading: intake.Reading, rows: Rows, settings: Settings
) -> None:
    """What the table was taken to say, and the button that uses it."""
    model = visit.page.model(settings)
    assert model
    data, arms = model.data, rows.sample.groups
    with st.container(gap=None):
        read_as = f"Read as {intake.KIND_NAMES[data.kind]}: {rows.columns}."
        st.html(f'<p class="bl-answer">{markup.words(read_as)}</p>')
        widgets.remark(strong(data.figures(settings)))
        stays = not settings.whose("user").isdisjoint(model.prior_form.controls)
        widgets.remark(f"{rows.sample.account} {prior_in_words(visit.page, settings) * stays}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if arms and data.purpose == "arms":
            columns.choose(store, "control", st.selectbox, "The control", arms.names[0], arms.names)
        if reading.columns.predictor and not rows.sample.timeline:
            columns.swap_button(store, reading)
        # A direction or a split describes one file. A limit is the user's, whatever the lot.
        whose: Origin = "rows" if data.purpose in ("arms", "groups") else "user"
        if confirmed := ask_and_confirm(visit, data, settings, whose):
            use(visit, store, rows, confirmed)
            _close(visit)


def use(visit: Visit, store: UploadStore, rows: Rows, settings: Settings) -> None:
    visit.take_data(replace(settings, upload=KeptRows(rows, store.account)))
    store.put_to_use()
