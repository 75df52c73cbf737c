"""A user's own data, typed as totals."""

import streamlit as st

from bayeslab.ui import widgets
from bayeslab.ui.visit import Visit


def summary_figures(visit: Visit) -> bool:
    """Whether the user is done."""
    model = visit.page.model(visit.settings)
    assert model
    if visit.page.model_menu:
        with st.container(width=300):
            widgets.entry(visit, "data", visit.page.model_menu)
    widgets.entries(visit, "data", model.data.summary)
    return st.button("Done", type="primary")
