"""Buttons that can be pressed faster than the page can answer, with no press lost."""

from collections.abc import Callable, Mapping

import streamlit as st

from bayeslab.core.settings import Changes, Settings
from bayeslab.errors import InputError
from bayeslab.ui import browser, reports, widgets
from bayeslab.ui.visit import Visit


def quick_buttons(
    visit: Visit,
    pressed: Callable[[Settings, str], Changes],
    main: Mapping[str, str],
    others: Mapping[str, str],
) -> None:
    """Buttons by the letter that is each one's shortcut. `pressed` takes the letters in order."""
    key = f"presses-{visit.page.address}"

    def apply() -> bool:
        if presses := "".join(map(str, reports.take(visit, key))):
            try:
                visit.change(pressed(visit.settings, presses))
            except InputError as error:
                st.session_state["press_problem"] = str(error)
        return bool(presses)

    data = {
        "receipt": reports.receipt(visit, key),
        "buttons": [[*button, button[0] in main] for button in {**main, **others}.items()],
    }
    browser.part("presses", key, data, on_reports_change=apply)
    # The run that brought a press can be cut short before its callback.
    if apply():
        st.rerun()
    if problem := st.session_state.pop("press_problem", ""):
        widgets.message(problem)
