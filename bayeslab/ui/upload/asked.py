"""The settings that go with new data, such as a limit. The page gets them only with the data."""

from dataclasses import replace

import streamlit as st

from bayeslab.core.data_form import DataForm
from bayeslab.core.settings import Origin, Settings
from bayeslab.ui import widgets
from bayeslab.ui.visit import Visit


def ask_and_confirm(
    visit: Visit, data: DataForm, proposed: Settings, whose: Origin
) -> Settings | None:
    """Their boxes, and the button. Once it is pressed, the settings with what was entered."""
    unowned = replace(proposed, upload=None, origins={})
    draft = visit.draft = visit.draft or Visit(visit.page, unowned, unowned)
    entered = draft.settings.only(draft.settings.whose("user"))
    draft.settings = unowned.set_by("user", entered)
    for control in data.asks:
        with st.container(width=200):
            widgets.entries(draft, "asked", [control])
    pressed = st.button("Use these data", type="primary")
    return proposed.set_by(whose, entered) if pressed and not draft.refused else None
