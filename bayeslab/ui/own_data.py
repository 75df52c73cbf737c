"""The shared control for a user's own data: a file, pasted text, summary figures or an example."""

import streamlit as st

from bayeslab.errors import InputError
from bayeslab.ui import widgets
from bayeslab.ui.columns import choose_columns
from bayeslab.ui.tables import Desk, file_tables, pasted_table
from bayeslab.ui.visit import Visit
from bayeslab.views.controls import flatten
from bayeslab.views.rows import DataForm

_SOURCES = ["A file", "Paste", "Summary figures", "An example"]


def data_button(visit: Visit) -> None:
    if visit.page.data(visit.settings) and st.button("Your data"):
        st.dialog("Your data", width="large", on_dismiss="rerun")(_dialog)(visit)


def _dialog(visit: Visit) -> None:
    desk: Desk = st.session_state.setdefault("desk", Desk())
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
            st.rerun()
    elif source == "An example":
        for example in real:
            if st.button(example.title):
                visit.choose(example)
                st.rerun()
    else:
        _from_table(visit, form, desk, pasted=source == "Paste")
    if visit.settings.upload and st.button("Forget my data and go back to the sliders"):
        del st.session_state["desk"]
        visit.forget_rows()
        st.rerun()


def _from_table(visit: Visit, form: DataForm, desk: Desk, pasted: bool) -> None:
    widgets.remark(f"{form.hint} Your rows stay in this visit: they go into no file and no link.")
    try:
        tables = pasted_table(desk) if pasted else file_tables(desk, several=form.grouped)
        if not tables:
            return
        rows = choose_columns(desk, tables, form)
        settings = form.taking(rows, visit.settings, visit.start)
    except InputError as error:
        widgets.message(str(error))
        return
    totals = [
        f"{c.title(settings)} {c.show(settings[c])}"
        for c in flatten(form.summary, settings)
        if c in rows.once(form.totals)
    ]
    widgets.remark(f"Using {rows.sample.account}")
    widgets.remark(" · ".join(totals))
    if st.button("Use these data", type="primary"):
        visit.take_rows(settings)
        st.rerun()
