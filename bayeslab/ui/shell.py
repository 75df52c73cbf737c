"""What every page has round it: the navigation, the styles and the title."""

from html import escape
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from bayeslab import web
from bayeslab.core import markup
from bayeslab.core.own_words import TITLE
from bayeslab.paths import SITE
from bayeslab.topics.contents import CONTENTS, HOME, UNLISTED
from bayeslab.ui import browser
from bayeslab.ui.visit import Visit

_NAVIGATED = "navigated"
_MARK = web.asset("mark.svg")


def page_file(address: str) -> Path:
    return SITE / "pages" / f"{address}.py"


def navigate() -> StreamlitPage:
    """Set up the menu, and return the page that the address asks for."""
    st.session_state[_NAVIGATED] = True
    # Community Cloud overrides the configuration file on this.
    if st.get_option("client.showErrorDetails") != "none":
        st.set_option("client.showErrorDetails", "none")
    sections = {"": [st.Page(page_file(HOME), title="BayesLab", default=True)]}
    for entry in CONTENTS:
        page = st.Page(page_file(entry.address), title=entry.title, url_path=entry.address)
        sections.setdefault(entry.section, []).append(page)
    for address, title in UNLISTED.items():
        sections[""].append(
            st.Page(page_file(address), title=title, url_path=address, visibility="hidden")
        )
    return st.navigation(sections, position="top")


def open_page(title: str) -> None:
    """The first call of every page."""
    # A deep link to a server that has just started runs the page without app.py. Widgets made in
    # such a run would get new identities in the next, and lose their values, so start again.
    if not st.session_state.get(_NAVIGATED):
        navigate()
        st.rerun()
    st.set_page_config(f"{title} · BayesLab", _MARK, layout="wide")


def set_up(visit: Visit) -> None:
    open_page(visit.page.named(visit.settings))
    st.logo(_MARK, size="large")
    browser.style(visit)
    browser.start(visit)


def _place(address: str) -> str:
    """Where a page stands in the teaching order, as a row of dots and in words."""
    addresses = [entry.address for entry in CONTENTS]
    if address not in addresses:
        return ""
    at = addresses.index(address) + 1
    dots = '<i class="bl-passed"></i>' * at + "<i></i>" * (len(addresses) - at)
    return f'<p class="bl-place"><span>{dots}</span>{at} of {len(addresses)}</p>'


def heading(title: str, question: str = "", place: str = "", note: str = "") -> None:
    """`place` and `note` are HTML."""
    asked = f'<p class="bl-question">{escape(question)}</p>' if question else ""
    st.html(f'<div class="bl-title"><h1>{escape(title)}</h1>{place}{asked}{note}</div>')


def page_heading(visit: Visit, question: str) -> None:
    """With the user's own title and note. A projector or a frame has one line for the title."""
    page, settings = visit.page, visit.settings
    title, place = page.named(settings), _place(page.address)
    if visit.bare:
        title = ": ".join(filter(None, [settings[TITLE], question])) or page.title
        question = place = ""
    elif settings[TITLE]:  # The page still says what it is.
        place = f'<p class="bl-place">{escape(page.title)}</p>'
    heading(title, question, place, markup.own_note(settings))


def neighbours(address: str) -> None:
    """Links to the pages before and after, in teaching order."""
    at = [entry.address for entry in CONTENTS].index(address)
    with st.container(horizontal=True, gap="large"):
        for entry in CONTENTS[:at][-1:]:
            st.page_link(page_file(entry.address), label=f"← {entry.title}")
        for entry in CONTENTS[at + 1 :][:1]:
            st.page_link(page_file(entry.address), label=f"Next: {entry.title} →")
