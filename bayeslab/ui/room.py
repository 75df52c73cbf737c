"""Buttons for a live class: a real coin, and play, pause and step."""

from typing import Any

import streamlit as st

from bayeslab.errors import InputError
from bayeslab.ui import browser, widgets
from bayeslab.ui.visit import Visit
from bayeslab.views import sequence


def room_buttons(visit: Visit) -> None:
    if sequence.takes_presses(visit.settings):
        browser.part("coin", "coin", on_presses_change=lambda: _apply_presses(visit))
        if problem := st.session_state.pop("press_problem", ""):
            widgets.message(problem)
    else:
        slider = f"{visit.page.address}-main-{sequence.STEP.key}"
        browser.part("player", "player", {"slider": slider})


def _apply_presses(visit: Visit) -> None:
    """The browser sends its whole log, so presses that arrive together or late are all counted."""
    sent: Any = st.session_state["coin"].get("presses")
    match sent:
        case {"id": name, "log": str(log)}:
            last_name, applied = st.session_state.get("presses_applied", (None, 0))
            st.session_state["presses_applied"] = name, len(log)
            try:
                visit.change(
                    sequence.pressed(visit.settings, log[applied if name == last_name else 0 :])
                )
            except InputError as error:
                st.session_state["press_problem"] = str(error)
