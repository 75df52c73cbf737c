"""What a teacher can do to their room. Each function can be a button's callback."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import streamlit as st

from bayeslab.core.page import HIDE
from bayeslab.errors import InputError
from bayeslab.rooms import rounds
from bayeslab.rooms.question import Question
from bayeslab.rooms.store import STORE, Room, State
from bayeslab.ui import room_key, widgets
from bayeslab.ui.visit import Visit

ACTIVITIES = {key: activity.title for key, activity in rounds.ACTIVITIES.items()}
PROBLEM = "room problem"


@contextmanager
def saying_why_not() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        st.session_state[PROBLEM] = str(error)


def own_room() -> Room | None:
    """The store is not touched for a visitor who has opened no room."""
    if key := room_key.held():
        with saying_why_not():
            if room := STORE.room_of(key):
                return room
            room_key.drop()
    return None


def round_on(visit: Visit) -> Room | None:
    """The teacher's room, if it has a round about the view that is open."""
    room, page, now = own_room(), visit.page, visit.settings
    if not (
        room and room.question and room.state != "over" and room.question.address == page.address
    ):
        return None
    asked = room.question.settings
    same = page.open_tab(asked) is page.open_tab(now) and page.model(asked) is page.model(now)
    return room if same else None


def activities_for(visit: Visit) -> list[str]:
    """Those that suit the open view."""
    return [k for k, each in rounds.ACTIVITIES.items() if each.suits(visit.page, visit.settings)]


def start(visit: Visit, activity: str) -> None:
    """Begin a round on the present view, in a new room if need be.

    If the last round asked the very same, it comes back with its answers.
    """
    visit.drawn = False
    with saying_why_not():
        if activity not in activities_for(visit):
            raise InputError(f"“{ACTIVITIES[activity]}” does not suit this view. Open another.")
        if not (room := own_room()):
            room_key.hold(STORE.open())
        if activity == "guess":  # After a reload, the page shows for a moment without its room.
            visit.change({HIDE: True})
        question = rounds.ACTIVITIES[activity].ask(visit.page, visit.settings)
        last = room and room.question
        if not (room and last and replace(last, seed=question.seed) == question):
            begin(question)
        elif room.state == "over":
            set_state(visit, room, "open")


def begin(question: Question) -> None:
    with saying_why_not():
        STORE.begin(room_key.held(), question)


def set_state(visit: Visit, room: Room, state: State, question: Question | None = None) -> None:
    visit.drawn = False
    with saying_why_not():
        STORE.change(room_key.held(), room.round, state, question)
    if state == "revealed":
        visit.change({HIDE: False})


def finish(visit: Visit) -> None:
    """End the round, if there is one. The page comes back, and the phones wait for the next."""
    if (room := own_room()) and room.state != "over":
        set_state(visit, room, "over")


def close_room() -> None:
    with saying_why_not():
        STORE.close(room_key.held())
        room_key.drop()


def start_buttons(visit: Visit, then: Callable[[], None]) -> bool:
    """A button for each activity that suits the view. Whether there was any."""

    def choose(activity: str) -> None:
        start(visit, activity)
        then()

    for key in (suitable := activities_for(visit)):
        st.button(ACTIVITIES[key], key=f"room-{key}", on_click=choose, args=(key,))
    return bool(suitable)


def menu_entries(visit: Visit, then: Callable[[], None]) -> None:
    """For the Teach menu."""
    with st.container(horizontal=True, gap="xsmall"):
        offered = start_buttons(visit, then)
    if offered:
        widgets.remark("Ask the room: the class scans a code, and answers by phone.")
