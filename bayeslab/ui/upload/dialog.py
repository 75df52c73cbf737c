"""The shared control for a user's own data: a file, pasted text, summary figures or an example."""

import streamlit as st

from bayeslab.core.display import prior_in_words
from bayeslab.core.rows import DataForm
from bayeslab.core.scene import strong
from bayeslab.errors import InputError
from bayeslab.ui import widgets
from bayeslab.ui.upload.columns import choose_columns
from bayeslab.ui.upload.store import Desk, desk_of
from bayeslab.ui.upload.tables import file_tables, pasted_table
from bayeslab.ui.visit import Visit

_SOURCES = ["A file", "Paste", "Summary figures", "An example"]


def data_button(visit: Visit) -> None:
    if visit.page.data(visit.settings):
        st.button("Your data", on_click=visit.open_dialog, args=("data",))


def data_dialog(visit: Visit) -> None:
    if visit.dialog == "data":
        st.dialog("Your data", width="large", on_dismiss=visit.open_dialog)(_dialog)(visit)


def _close(visit: Visit) -> None:
    visit.open_dialog()
    st.rerun()


def _dialog(visit: Visit) -> None:
    desk = desk_of(visit)
    real = [example for example in visit.page.examples if example.real]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if visit.page.data_kind:
            with st.container(width=300):
                widgets.entry(visit, "data", visit.page.data_kind)
        source = desk.keep(
            "source",
            st.radio,
            "Where from?",
            _SOURCES if real else _SOURCES[:-1],
            horizontal=True,
            start=_SOURCES[0],
        )
    form = visit.page.data(visit.settings)
    assert form
    if source == "Summary figures":
        widgets.entries(visit, "data", form.summary)
        if st.button("Done", type="primary"):
            _close(visit)
    elif source == "An example":
        for example in real:
            if st.button(example.title):
                visit.choose(example)
                _close(visit)
    else:
        _from_table(visit, form, desk, pasted=source == "Paste")
    if visit.settings.upload and st.button("Forget my data and go back to the sliders"):
        desk.clear()
        for each in desk.visits.values():
            each.forget_rows()
        _close(visit)


def _from_table(visit: Visit, form: DataForm, desk: Desk, pasted: bool) -> None:
    widgets.remark(f"{form.hint} Your rows stay in this visit: they go into no file and no link.")
    if desk.cleared:
        widgets.message(
            "Your large file was closed to free memory. Its totals stay; upload it again for more."
        )
    outcome = None
    try:
        tables = pasted_table(desk) if pasted else file_tables(desk, several=form.grouped)
        if not tables:
            return
        # What comes of the choices stands above them, where it is seen without scrolling.
        outcome = st.container(border=True)
        rows = choose_columns(desk, tables, form)
        settings = form.taking(rows, visit.settings, visit.start)
    except InputError as error:
        with outcome or st.container():
            widgets.message(str(error))
            if outcome and (kind := visit.page.data_kind):
                widgets.remark(f"If these are another kind of data, change “{kind.label}” above.")
        return
    with outcome, st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(gap=None):
            widgets.remark(form.provenance(settings))
            widgets.remark(strong(form.figures(settings)))
            widgets.remark(prior_in_words(visit.page, settings))
        for control in form.asks:
            with st.container(width=200):
                widgets.entries(visit, "data", [control])
        if st.button("Use these data", type="primary"):
            visit.take_rows(settings)
            desk.drop_large_rows(keep=visit)
            _close(visit)
