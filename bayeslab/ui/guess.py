"""The box and the slider for a guess, while the result is hidden."""

import streamlit as st

from bayeslab.core.display import scene_of
from bayeslab.core.guessing import guess_at, guessed
from bayeslab.core.page import HIDE, MY_GUESS, Panel
from bayeslab.errors import InputError
from bayeslab.ui import widgets
from bayeslab.ui.keys import bound
from bayeslab.ui.visit import Visit

_NONE = "No guess"


def guess_controls(visit: Visit, panel: Panel) -> None:
    page, settings, name = visit.page, visit.settings, MY_GUESS.key
    asked = scene_of(panel.view, settings).guessable if settings[HIDE] and panel.view else None
    if asked is None:
        return
    title, guess = MY_GUESS.title(settings), guess_at(page, settings, asked)
    text = "" if guess is None else asked.to_box(guess)

    def take(entered: str) -> None:
        try:
            value = None if entered.strip() in ("", _NONE) else asked.from_box(entered)
            visit.change(guessed(page, visit.settings, value))
        except InputError as error:
            visit.refused[name], visit.drawn = (entered, f"{title}: {error}"), False

    with st.container(key=f"figure-{name}", gap=None):
        typed = visit.refused.get(name, (text,))[0]
        st.text_input(title, typed, **bound(visit, "guess-box", name, typed, take))
        stops = sorted({*asked.stops, asked.low if guess is None else guess})
        options = list(dict.fromkeys([_NONE, *map(asked.to_box, stops)]))
        st.select_slider(
            title,
            options,
            text or _NONE,
            label_visibility="collapsed",
            **bound(visit, "guess", name, text or _NONE, take),
        )
    widgets.refusals(visit, [MY_GUESS])
