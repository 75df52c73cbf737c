"""The key ideas on one screen, with a glossary."""

import streamlit as st

from bayeslab.ui.layout import show_plain
from bayeslab.views.page import Page, Panel, read_text

show_plain(Page("summary", "Summary and glossary", "", Panel("main", "Summary")))
ideas, glossary = st.columns([1, 1.25], gap="large")
ideas.markdown(read_text("summary"))
glossary.markdown(read_text("glossary"))
