"""Buttons for a live class: a real coin, and play, pause and step."""

from functools import partial

import streamlit as st

from bayeslab.core.page import Panel
from bayeslab.errors import InputError
from bayeslab.topics.sequential_updates import flips as sequence
from bayeslab.ui import browser, widgets
from bayeslab.ui.visit import Visit


def coin_buttons(visit: Visit, panel: Panel) -> None:
    if sequence.takes_presses(visit.settings):
        _coin(visit)
    elif sequence.STEP in visit.page.beside(panel):
        browser.part("player", "player", {"slider": f"figure-{sequence.STEP.key}"})


def _coin(visit: Visit) -> None:
    data = {"log": visit.name, "applied": visit.log_applied}
    browser.part("coin", "coin", data, on_presses_change=partial(_apply_presses, visit))
    # The run that brought a press can be cut short before its callback.
    if _apply_presses(visit):
        st.rerun()
    if problem := st.session_state.pop("press_problem", ""):
        widgets.message(problem)


def _apply_presses(visit: Visit) -> bool:
    """The browser sends its whole log, so presses that arrive together or late are all counted."""
    match st.session_state.get("coin", {}).get("presses"):
        case {"id": visit.name, "log": str(log)}:
            if unseen := log[visit.log_applied :]:
                visit.log_applied = len(log)
                try:
                    visit.change(sequence.pressed(visit.settings, unseen))
                except InputError as error:
                    st.session_state["press_problem"] = str(error)
                return True
    return False
