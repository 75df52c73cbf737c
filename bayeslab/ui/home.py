"""The home page's way to every other page."""

import streamlit as st

from bayeslab.topics.contents import CONTENTS
from bayeslab.ui import shell, widgets


def page_links() -> None:
    st.subheader("Where to go", anchor=False)
    with st.container(horizontal=True):
        for number, entry in enumerate(CONTENTS, 1):
            with st.container(border=True, width=300, gap=None):
                label = f"**{number}\\. {entry.title}**"
                st.page_link(shell.page_file(entry.address), label=label)
                widgets.remark(entry.blurb)
