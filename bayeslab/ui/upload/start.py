"""Start from a file: any table, the questions that it can answer, and the way to their pages."""

from contextlib import suppress
from typing import Literal

import streamlit as st

from bayeslab.core import editing, intake
from bayeslab.core.offers import Offer, offers
from bayeslab.core.page import HIDE
from bayeslab.errors import InputError
from bayeslab.topics.contents import FOR_A_FILE, page_at
from bayeslab.ui import address, shell, widgets
from bayeslab.ui.upload import columns
from bayeslab.ui.upload.dialog import SOURCES, choice_of_source, forget_button, open_dialog, use
from bayeslab.ui.upload.questions import putting_questions
from bayeslab.ui.upload.server import visitors_store
from bayeslab.ui.upload.store import UploadStore
from bayeslab.ui.upload.tables import file_tables, pasted_table
from bayeslab.ui.visit import Visit

_HINT = (
    "Any table will do: a row for each visitor, lot or reading, or just the totals. Your rows stay"
    " in this visit. A link to the answer carries only totals, with their names."
)


def file_button(visit: Visit) -> None:
    st.button("Upload or paste a table", on_click=open_dialog, args=(visit, "file"))


def file_dialog(visit: Visit) -> None:
    if visit.dialog == "file":
        st.dialog("Start from a file", width="medium", on_dismiss=visit.open_dialog)(_dialog)(visit)


def _dialog(visit: Visit) -> None:
    store = visitors_store()
    store.show_on(visit)
    pasted = choice_of_source(store, SOURCES[:2]) == "Paste"
    with putting_questions(store) as (source, outcome):
        with source:
            tables = pasted_table(store) if pasted else file_tables(store, several=True)
        with outcome:
            if tables:
                _questions(store, tables)
            else:
                widgets.remark(_HINT)
    if store.files and not pasted:
        with st.expander("Change how the file is read"), st.container(horizontal=True):
            columns.reading_menus(store)
    forget_button(visit, store)


def _questions(store: UploadStore, tables: intake.Tables) -> None:
    with st.spinner("Looking at the columns"):
        found = store.once(
            "offers", store.parses, lambda: offers([*map(page_at, FOR_A_FILE)], tables)
        )
    st.html('<p class="bl-answer">What do you want to know?</p>')
    for offer in found:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            # By version, so that a press meant for the last file is not taken for this one.
            key = f"offer-{store.version}-{offer.page.address}-{offer.kind}"
            look: Literal["primary", "secondary"] = "primary" if offer is found[0] else "secondary"
            if st.button(offer.question, key, type=look, width=300):
                _go(store, tables, offer)
            widgets.remark(f"From {offer.columns}.")
        if offer.fault:
            widgets.message(offer.fault)


def _go(store: UploadStore, tables: intake.Tables, offer: Offer) -> None:
    """Open the page with the data in; or, if it must ask something, with its dialog open."""
    page, target = offer.page, address.visit_to(offer.page)
    store.hand_to(target, offer.kind)
    target.change({page.tab: page.main.key, HIDE: False})
    target.dialog_on_arrival = "data"
    if not offer.asks:
        with suppress(InputError):  # The page's dialog will say it, beside the means to mend it.
            survey = intake.survey(page, tables)
            reading = intake.reading(page, target.settings, tables, survey, {"kind": offer.kind})
            rows = reading.rows()
            use(target, store, rows, editing.with_rows(page, reading.settings, rows))
            target.dialog_on_arrival = ""
    st.switch_page(shell.page_file(page.address))
