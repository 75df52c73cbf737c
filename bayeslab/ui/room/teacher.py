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
    """The teacher's room, if its round is about just what the page now shows."""
    room, page, now = own_room(), visit.page, visit.settings
    question = room.question if room and room.state != "over" else None
    if not (room and question and question.address == page.address):
        return None
    asked = question.settings
    if page.open_tab(asked) is not page.open_tab(now) or page.model(asked) is not page.model(now):
        return None
    activity = rounds.ACTIVITIES[question.activity]
    follows = room.state == "revealed" and activity.controls(page, now) is not None
    return room if follows or now.differences(asked) <= {*page.viewing} else None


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
        question = rounds.ACTIVITIES[activity].ask(visit.page, visit.settings)
        last = room and room.question
        if not (room and last and replace(last, seed=question.seed) == question):
            begin(visit, question)
        elif room.state == "over":
            set_state(visit, room, "open")
        elif room.state != "revealed":
            _hide_if_guessed(visit, question)


def begin(visit: Visit, question: Question) -> None:
    with saying_why_not():
        STORE.begin(room_key.held(), question)
        _hide_if_guessed(visit, question)


def _hide_if_guessed(visit: Visit, question: Question | None) -> None:
    """The page's other views would give it away, as would the page itself just after a reload."""
    if question and question.activity == "guess":
        visit.change({HIDE: True})


def set_state(visit: Visit, room: Room, state: State) -> None:
    visit.drawn = False
    with saying_why_not():
        STORE.change(room_key.held(), room.round, state)
    if state == "revealed" or (state, room.state) == ("over", "revealed"):
        visit.change({HIDE: False})
    elif state == "open":
        _hide_if_guessed(visit, room.question)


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
