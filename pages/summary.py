"""The key ideas on one screen, with a glossary."""

import streamlit as st

from bayeslab.core.markup import prose
from bayeslab.core.page import read_text
from bayeslab.topics.summary.page import PAGE
from bayeslab.ui.layout import show_plain
from bayeslab.ui.widgets import typeset

show_plain(PAGE)
ideas, glossary = st.columns([1, 1.25], gap="large")
for column, name in ((ideas, "idea"), (glossary, "glossary")):
    with column:
        typeset(prose(read_text("summary", name)))
