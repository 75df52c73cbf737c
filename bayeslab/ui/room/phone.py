"""The page `join`. A lecture hall runs it at once, so it is one fragment with one component.

The browser repeats its last message, web/scripts/phone.js's `said`, until that has been heard.
"""

import time
from collections import deque
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

import streamlit as st

from bayeslab import web
from bayeslab.errors import InputError
from bayeslab.rooms import codes, rounds
from bayeslab.rooms.activity import Answers
from bayeslab.rooms.store import GONE, STORE
from bayeslab.ui import browser, shell
from bayeslab.ui.room import watcher

# On one connection. It spares the server, and is not what keeps a code from being guessed.
MOST_WRONG_CODES_A_MINUTE = 10
_PART = "phone"


@cache
def _styles() -> str:
    return f"<style>{web.asset('scene.css', 'waiting.css', 'phone.css')}</style>"


@lru_cache(maxsize=32)
def _revealed(code: str, edition: int) -> Answers:
    """They stand still until the teacher changes the room, so a class needs them read once."""
    tally = STORE.tally(code)
    return tally.answers if tally else ()


@dataclass
class Phone:
    """One connection's state. The browser keeps the key and the code, and the store the answer."""

    key: str = field(default_factory=codes.new_key)
    code: str = ""
    round: int = 0
    heard: object = None
    problem: str = ""
    wrong_at: deque[float] = field(default_factory=lambda: deque(maxlen=MOST_WRONG_CODES_A_MINUTE))

    def hear(self, said: object) -> None:
        match said:
            case {"id": str(name), "key": str(key), "code": str(typed), **rest} if (
                name != self.heard
            ):
                self.heard, self.problem = name[:40], ""
                self.key = key if codes.is_key(key) else self.key
                try:
                    self._enter(typed)
                    if self.code and rest.get("answer") is not None:
                        self._answer(rest.get("round"), rest["answer"])
                except InputError as error:
                    self.problem = str(error)

    def _enter(self, typed: str) -> None:
        if typed == self.code:
            return
        self.code, now = "", time.monotonic()
        if not typed:
            return
        code = codes.read_code(typed)
        if len(self.wrong_at) == self.wrong_at.maxlen and now - self.wrong_at[0] < 60:
            raise InputError("That was too many wrong codes. Wait a minute, and try again.")
        if not STORE.seat(code, self.key):
            self.wrong_at.append(now)
            raise InputError(f"No open room has the code {codes.spaced(code)}. Check the screen.")
        self.code = code

    def _answer(self, round: object, sent: object) -> None:
        room, _ = STORE.seat(self.code, self.key) or (None, None)
        # An answer to an earlier round is dropped, as the phone is about to show the new one.
        if room and room.question and room.round == round:
            answer = rounds.checked(room.question, self.key, sent)
            STORE.answer(self.code, self.key, room.round, answer)

    def screen(self) -> dict[str, Any]:
        shown: dict[str, Any] = {"state": "outside"}
        try:
            if self.code and (seat := STORE.seat(self.code, self.key)):
                room, own = seat
                if room.round != self.round:
                    self.round, self.problem = room.round, ""
                watcher.watch(room)
                answers = _revealed(room.code, room.edition) if room.state == "revealed" else ()
                shown = rounds.on_a_phone(room, self.key, own, answers)
            elif self.code:
                self.code, self.problem = "", GONE
        except InputError as error:
            self.problem = str(error)
        about = {"key": self.key, "code": self.code, "heard": self.heard, "problem": self.problem}
        return shown | about


@st.fragment
def _screen(linked: str) -> None:
    phone: Phone = st.session_state.get("phone state") or Phone()
    st.session_state["phone state"] = phone
    phone.hear(st.session_state.get(_PART, {}).get("said"))
    data = phone.screen() | {"linked": linked}
    # So that a reload comes back to this room, and not to that of an earlier link.
    if phone.code and st.query_params.get("code") != phone.code:
        st.query_params["code"] = phone.code
    elif phone.heard and not (phone.code or phone.problem) and "code" in st.query_params:
        del st.query_params["code"]
    browser.part(_PART, _PART, data, on_said_change=lambda: None)


def show() -> None:
    shell.open_page("Join a room")
    st.html(_styles())
    browser.start_alone("phone.js")
    _screen(st.query_params.get("code", "")[:100])
