"""The form for a page's title, question, note, nouns and unit."""

from collections.abc import Callable, Mapping

import streamlit as st

from bayeslab.core.own_words import NOTE, NOUNS, QUESTION, TITLE, WORDS
from bayeslab.core.settings import Control
from bayeslab.errors import InputError
from bayeslab.ui import widgets
from bayeslab.ui.visit import Visit

_NAME = "Your own words"


def words_button(
    visit: Visit, close: Callable[[], None] = lambda: None, place: str = "menu"
) -> None:
    def ask() -> None:
        visit.open_dialog("words")
        close()

    st.button(_NAME, key=f"words-{place}", on_click=ask)


def proposed_words_button(visit: Visit) -> None:
    if not visit.settings.whose("rows").isdisjoint(NOUNS):
        words_button(visit, place="data")


def words_dialog(visit: Visit) -> None:
    if visit.dialog == "words":
        st.dialog(_NAME, width="medium", on_dismiss=visit.open_dialog)(_form)(visit)


def _form(visit: Visit) -> None:
    page, settings = visit.page, visit.settings
    usual = settings.changed(page.defaults.only(WORDS))
    headings = {TITLE: page.title, QUESTION: page.framing(usual).question, NOTE: ""}
    # An empty box shows the word that the page would use in its place.
    nouns = {c: page.nouns_in_use(settings.changed({c: ""}))[c] for c in page.nouns_in_use(usual)}

    def box(control: Control[str], word: str) -> str:
        return st.text_input(control.title(usual), settings[control], placeholder=word)

    with st.form("words", border=False):
        typed: dict[Control[str], str] = {c: box(c, word) for c, word in headings.items()}
        with st.container(horizontal=True, key="nouns"):
            typed |= {control: box(control, word) for control, word in nouns.items()}
        if nouns:
            widgets.remark("Give nouns in the plural, or give both forms: mouse/mice.")
        with st.container(horizontal=True):
            save = st.form_submit_button("Use these words", type="primary")
            clear = st.form_submit_button("Use the page's own")
    if clear or save:
        _take(visit, dict.fromkeys(WORDS, "") if clear else typed)


def _take(visit: Visit, typed: Mapping[Control[str], str]) -> None:
    """A word that is left as a file proposed it stays the file's."""
    changes, problems = {}, []
    for control, text in typed.items():
        try:
            if (words := control.from_box(text)) != visit.settings[control]:
                changes[control] = words
        except InputError as error:
            problems.append(f"{control.title(visit.settings)}: {error}")
    if problems:
        widgets.message(*problems)
        return
    visit.change(changes)
    visit.open_dialog()
    st.rerun()
