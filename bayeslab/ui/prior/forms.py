"""A few boxes that take effect together."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import streamlit as st

from bayeslab.core.controls import Number
from bayeslab.core.settings import Changes
from bayeslab.data.typed import parse_number
from bayeslab.errors import InputError, quoted
from bayeslab.ui import widgets
from bayeslab.ui.visit import Visit

REFUSED = "prior"


class Box(NamedTuple):
    label: str
    text: str
    hint: str = ""
    tall: bool = False


def read(box: Number[float], text: str) -> float:
    """A textbook writes a rate as 0.55, where the app's boxes would take that for 0.55%."""
    try:
        value = box.from_box(text)
    except InputError as error:
        raise InputError(
            f"{box.label}: {error}" if isinstance(box.label, str) else str(error)
        ) from None
    if box.percent and not box.ppm and 0 < value <= 0.01 and (plain := parse_number(text)) != value:
        raise InputError(
            f"{quoted(text)} can be read in two ways. Type {box.show(plain)} or {box.show(value)}."
        )
    return value


def attempt(visit: Visit, changes: Callable[[], Changes], name: str = REFUSED) -> bool:
    """Make the changes if they give a prior. Otherwise leave the reason under this name."""
    try:
        after = visit.settings.changed(wanted := changes())
        if model := visit.page.prior_model(after):
            model.prior(after)
    except InputError as error:
        visit.refused[name] = "", str(error)
        return False
    visit.change(wanted)
    return True


def refusal(visit: Visit, name: str = REFUSED) -> None:
    if name in visit.refused:
        widgets.message(visit.refused.pop(name)[1])


def form(
    visit: Visit,
    name: str,
    lines: Sequence[Sequence[Box]],
    changes: Callable[[list[str]], Changes],
) -> None:
    """`changes` takes the text of every box."""
    boxes = [box for line in lines for box in line]
    # The keys hold the texts, so that the boxes refill when the prior changes, and only then.
    keys = iter(every := [f"prior-{name}-{i}-{hash(tuple(boxes))}" for i in range(len(boxes))])

    def use() -> None:
        attempt(visit, lambda: changes([st.session_state[key] for key in every]), name)

    with st.form(f"prior-{name}", border=False):
        for line in lines:
            with st.container(
                horizontal=True, wrap=False, gap="xsmall", vertical_alignment="bottom"
            ):
                for box in line:
                    widget = st.text_area if box.tall else st.text_input
                    widget(widgets.label(box.label), box.text, key=next(keys), placeholder=box.hint)
        st.form_submit_button("Use this prior", on_click=use, type="primary")
    refusal(visit, name)
