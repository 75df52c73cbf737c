"""What ties a widget to a value that the visit holds.

Every message from the browser repeats the value of every widget in it. Until the browser hears of
a change made here, such as Reset, those are old values, and they must not pass for the user's.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st

from bayeslab.ui.visit import Visit


def present_key(visit: Visit, place: str, name: str) -> str:
    return f"{visit.page.address}-{place}-{visit.name}_{visit.editions[place, name]}-{name}"


def bound(
    visit: Visit, place: str, name: str, value: object, take: Callable[[Any], None]
) -> dict[str, Any]:
    """The arguments for a widget that shows `value`, and calls `take` when the user changes it.

    Where that value is not what the user left in it, a new widget takes its place.
    """
    if st.session_state.get(present_key(visit, place, name), value) != value:
        visit.editions[place, name] += 1
    key = present_key(visit, place, name)
    if key not in st.session_state:
        st.session_state[key] = value

    def changed() -> None:
        # Streamlit also calls this for an unchanged widget that the last run left out.
        nonlocal value
        if value != (now := st.session_state[key]):
            value = now
            take(now)

    return {"key": key, "on_change": changed}
