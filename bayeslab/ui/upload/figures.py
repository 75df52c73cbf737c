"""A user's own data, typed as totals. Nothing changes until all of them are there."""

from typing import Any

import streamlit as st

from bayeslab.core import editing
from bayeslab.core.controls import Number
from bayeslab.core.groups import lines
from bayeslab.core.settings import Control, Settings
from bayeslab.errors import InputError
from bayeslab.models.stories import OWN, STORY
from bayeslab.ui import widgets
from bayeslab.ui.visit import Visit


def summary_figures(visit: Visit) -> bool:
    """Whether the user has put them to use."""
    page = visit.page
    if page.model_menu:
        with st.container(width=300):
            widgets.entry(visit, "data", page.model_menu)
    model = page.model(visit.settings)
    assert model
    data, before = model.data, visit.settings
    rows_in_use = [data.names.length] if data.names else []
    draft = before.changed({**page.defaults.only(rows_in_use), STORY: OWN})
    draft = draft.changed(before.only(before.origins.keys() & rows_in_use))

    totals: dict[Control[Any], object] = {}
    problems, empty = [], []

    def box(control: Control[Any]) -> None:
        title = control.title(draft)
        text = _typed(visit, control, title, draft, given=control in rows_in_use)
        try:
            if text or not isinstance(control, Number):
                totals[control] = control.from_box(text)
            else:
                empty.append(title)
        except InputError as error:
            problems.append(f"{title}: {error}")

    for length in rows_in_use:
        with st.container(width=120):
            box(length)
    draft = draft.changed(totals)
    for line in lines(data.summary, draft):
        if line != rows_in_use:
            with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
                for control in line:
                    box(control)
    asks = editing.without_data(page, before)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for asked in data.asks:
            with st.container(width=200):
                widgets.entries(visit, "figures", [asked], shown=asks)
        pressed = st.button("Use these data", type="primary")
    if pressed and empty:
        problems.append(f"“{empty[0]}” is empty. Fill in every number.")
    if pressed and not problems:
        try:
            # Figures that are still a file's keep its rows, and what was found in them.
            if totals != before.only(totals) or before.whose("rows").isdisjoint(totals):
                visit.take_data(editing.with_figures(page, before, totals))
            return True
        except InputError as error:
            problems.append(str(error))
    for problem in problems:
        widgets.message(problem)
    return False


def _typed(visit: Visit, control: Control[Any], title: str, draft: Settings, *, given: bool) -> str:
    """A box that starts empty, lest an example's number pass for the user's."""
    value = draft[control]
    start = control.to_box(value) if isinstance(control, Number) else value
    start = start if given or control in draft.origins else ""
    shown = visit.figures.get(control.key, start)
    text = st.text_input(title, shown, key=f"figure-{visit.page.address}-{control.key}", width=300)
    if text != shown:
        visit.figures[control.key] = text
    return str(text).strip()
