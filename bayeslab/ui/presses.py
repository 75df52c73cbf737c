"""Buttons that can be pressed faster than the page can answer, with no press lost."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import streamlit as st

from bayeslab.core.page import Panel
from bayeslab.core.settings import Changes, Control, Settings
from bayeslab.errors import InputError
from bayeslab.ui import browser, reports, widgets
from bayeslab.ui.visit import Visit


class Button(NamedTuple):
    # The character that stands for a press, and is its shortcut.
    key: str
    text: str
    main: bool = False
    # Further shortcuts, by their names in the browser.
    also: Sequence[str] = ()


def pressed_buttons(visit: Visit, buttons: Sequence[Button], act: Callable[[str], None]) -> None:
    """`act` takes the characters of the presses, in order."""
    key = f"presses-{visit.page.address}"

    def apply() -> bool:
        if presses := "".join(map(str, reports.take(visit, key))):
            try:
                act(presses)
            except InputError as error:
                st.session_state["press_problem"] = str(error)
        return bool(presses)

    data = {"receipt": reports.receipt(visit, key), "buttons": buttons}
    browser.part("presses", key, data, on_reports_change=apply)
    # The run that brought a press can be cut short before its callback.
    if apply():
        st.rerun()
    if problem := st.session_state.pop("press_problem", ""):
        widgets.message(problem)


def quick_buttons(
    visit: Visit,
    pressed: Callable[[Settings, str], Changes],
    main: Mapping[str, str],
    others: Mapping[str, str],
) -> None:
    """For buttons that change the page's settings."""
    buttons = [
        Button(key, visit.settings.say(text), key in main)
        for key, text in {**main, **others}.items()
    ]
    pressed_buttons(visit, buttons, lambda keys: visit.change(pressed(visit.settings, keys)))


def player(*sliders: Control[int]) -> Callable[[Visit, Panel], None]:
    """Back, Play and Step, for whichever of these sliders stands beside the chart."""

    def buttons(visit: Visit, panel: Panel) -> None:
        for slider in sliders:
            if slider in visit.page.beside(panel):
                browser.part("player", f"player-{slider.key}", {"slider": f"figure-{slider.key}"})

    return buttons
