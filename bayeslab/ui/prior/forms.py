"""A few boxes that take effect together."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import streamlit as st

from bayeslab.core.settings import Changes
from bayeslab.errors import InputError
from bayeslab.ui import widgets
from bayeslab.ui.visit import Visit

REFUSED = "prior"


class Box(NamedTuple):
    label: str
    text: str
    hint: str = ""
    tall: bool = False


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
    button: str = "Use this prior",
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
        st.form_submit_button(
            button, on_click=use, type="primary" if name != "cuts" else "secondary"
        )
    refusal(visit, name)
