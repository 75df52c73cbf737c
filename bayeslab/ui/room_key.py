"""The key to a teacher's room. The browser keeps it, so that it outlasts a reload or a restart.

It travels only over that browser's own connection. The other end is web/scripts/storage.js.
"""

import streamlit as st

_NAME = "room key"


def held() -> str:
    """Empty for a visitor who has no room."""
    key, valid = st.session_state.get(_NAME, ("", False))
    return key if valid else ""


def hold(key: str) -> None:
    st.session_state[_NAME] = key, True


def drop() -> None:
    st.session_state[_NAME] = held(), False


def for_browser() -> tuple[str, bool] | None:
    """The key and whether to keep it, or None if the browser should offer any that it has."""
    return st.session_state.get(_NAME)


def offered(key: object) -> None:
    if isinstance(key, str) and _NAME not in st.session_state:
        hold(key[:100] if key.isascii() else "")
