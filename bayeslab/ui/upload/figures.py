"""A user's own data, typed as totals. Nothing changes until all of them are there."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from bayeslab.core import editing
from bayeslab.core.controls import Number
from bayeslab.core.data_form import DataForm
from bayeslab.core.groups import lines
from bayeslab.core.settings import Control, Settings
from bayeslab.errors import InputError
from bayeslab.ui import widgets
from bayeslab.ui.upload.asked import ask_and_confirm
from bayeslab.ui.visit import Visit


@dataclass
class _Boxes:
    """The boxes drawn so far, and what they hold."""

    visit: Visit
    totals: dict[Control[Any], object] = field(default_factory=dict)
    empty: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def draw(self, control: Control[Any], shown: Settings, *, filled: bool = False) -> None:
        """A box starts empty unless its value is the user's, lest an example's pass for theirs."""
        title, value, typed = control.title(shown), shown[control], self.visit.figures
        start = control.to_box(value) if isinstance(control, Number) else value
        start = typed.get(control.key, start if filled or control in shown.origins else "")
        text = st.text_input(title, start, key=f"summary-{self.visit.page.address}-{control.key}")
        if text != start:
            typed[control.key] = text
        try:
            if text.strip() or not isinstance(control, Number):
                self.totals[control] = control.from_box(text.strip())
            else:
                self.empty.append(f"“{title}” is empty. Fill in every number.")
        except InputError as error:
            self.problems.append(f"{title}: {error}")


def summary_figures(visit: Visit) -> bool:
    """Whether the user has put them to use."""
    page = visit.page
    with st.container(width=640):
        if page.model_menu:
            widgets.entry(visit, "data", page.model_menu)
        model = page.model(visit.settings)
        assert model
        boxes = _boxes(visit, model.data)
    proposed, problems = editing.awaiting_figures(page, visit.settings), boxes.problems
    if not (problems or boxes.empty):
        try:
            proposed = editing.with_figures(page, visit.settings, boxes.totals)
        except InputError as error:
            problems.append(str(error))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        confirmed = ask_and_confirm(visit, model.data, proposed, "user")
    if problems := problems + boxes.empty[:1] * bool(confirmed):
        widgets.message(*problems)
    elif confirmed:
        visit.take_data(confirmed)
    return bool(confirmed and not problems)


def _boxes(visit: Visit, data: DataForm) -> _Boxes:
    before, boxes = visit.settings, _Boxes(visit)
    blank = editing.without_data(visit.page, before)
    # In the words that own data get.
    shown = before.changed(data.fresh(blank))
    length = [data.names.length] if data.names else []
    for control in length:
        with st.container(width=120):
            boxes.draw(control, before if control in before.origins else blank, filled=True)
    for line in lines(data.summary, shown.changed(boxes.totals)):
        if line != length:
            with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
                for control in line:
                    boxes.draw(control, shown)
    return boxes
