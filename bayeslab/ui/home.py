"""The home page's three ways in: to learn, to teach, and to start from a file."""

from functools import cache
from urllib.parse import quote

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bayeslab import web
from bayeslab.core import markup
from bayeslab.topics.contents import CONTENTS
from bayeslab.ui import shell, widgets
from bayeslab.ui.my_lesson.adding import lessons_link
from bayeslab.ui.upload.start import file_button, file_dialog
from bayeslab.ui.visit import Visit


@cache
def _styles() -> str:
    """The pictures are saved files, so that this page need not load every other."""
    rules = [web.asset("home.css")]
    for entry in CONTENTS:
        picture = quote(web.asset(f"pictures/{entry.address}.svg").strip(), safe=' "=/:;,()')
        rules.append(
            f".st-key-card-{entry.address} {{ --picture: url('data:image/svg+xml,{picture}') }}"
        )
    return f"<style>{''.join(rules)}</style>"


def _way(column: DeltaGenerator, name: str, title: str, text: str) -> DeltaGenerator:
    way = column.container(key=f"way-{name}", gap="xsmall")
    way.html(f"<h2>{title}</h2>{markup.note(text)}")
    return way


def _cards() -> None:
    with st.container(key="cards"):
        for number, entry in enumerate(CONTENTS, 1):
            with st.container(key=f"card-{entry.address}", gap=None, height="stretch"):
                label = f"**{number}\\. {entry.title}**"
                st.page_link(shell.page_file(entry.address), label=label)
                widgets.remark(entry.blurb)


def ways_in(visit: Visit) -> None:
    st.html(_styles())
    learn, teach, own = st.container(key="ways").columns(3, gap="medium")
    _way(
        learn,
        "learn",
        "Learn",
        "One idea a page, each with a picture that moves. Take them in order, or pick any below.",
    ).page_link(shell.page_file(CONTENTS[0].address), label="Start at the first page")
    with _way(
        teach,
        "teach",
        "Teach",
        "Play a ready lesson on the projector, or make your own. Let the class guess first, on"
        " their phones.",
    ):
        lessons_link("Open the lessons")
    with _way(
        own,
        "file",
        "Start from a file",
        "Upload a spreadsheet or paste some cells, and choose from the questions that they can"
        " answer.",
    ):
        file_button(visit)
    _cards()
    file_dialog(visit)
