"""The key ideas on one screen, with a glossary."""

import streamlit as st

from bayeslab.core.page import read_text
from bayeslab.topics.summary.page import PAGE
from bayeslab.ui.layout import show_plain

show_plain(PAGE)
ideas, glossary = st.columns([1, 1.25], gap="large")
ideas.markdown(read_text("summary"))
glossary.markdown(read_text("summary", "glossary"))
