"""The key to a teacher's room. The browser keeps it, so that it outlasts a reload or a restart.

It travels only over that browser's own connection. The other end is web/scripts/storage.js.
"""

from typing import Literal

import streamlit as st

from bayeslab.rooms.codes import is_key

_HELD, _OFFERED = "room key", "room key last offered"


def for_browser() -> tuple[str, Literal["opened", "offered", "gone"]] | None:
    """The key, and whether it was made here, came from the browser, or has no room any more."""
    return st.session_state.get(_HELD)


def held() -> str:
    """Empty for a visitor who has no room."""
    key, status = for_browser() or ("", "gone")
    return "" if status == "gone" else key


def hold(key: str) -> None:
    st.session_state[_HELD] = key, "opened"


def drop() -> None:
    st.session_state[_HELD] = held(), "gone"


def offered(key: object) -> None:
    """The browser repeats its last offer with every message, so only a new one counts."""
    if is_key(key) and key != st.session_state.get(_OFFERED):
        st.session_state[_OFFERED], st.session_state[_HELD] = key, (key, "offered")
