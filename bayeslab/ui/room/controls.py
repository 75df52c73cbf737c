"""What stands beside a round on the teacher's screen: how to join, and the teacher's buttons."""

from collections.abc import Callable
from html import escape

import streamlit as st

from bayeslab.core.formats import counted
from bayeslab.core.page import HIDE, KEPT_ACROSS_PAGES
from bayeslab.rooms import codes, pooling, rounds
from bayeslab.rooms.question import Question
from bayeslab.rooms.store import STORE, Room, State
from bayeslab.ui import address, share, shell, widgets
from bayeslab.ui.room import teacher
from bayeslab.ui.visit import Visit

_DOUBTED = "room button to confirm"


def _site(visit: Visit) -> str:
    """The app's own address, as this browser has it."""
    return (st.context.url or "").rstrip("/").removesuffix(f"/{(visit.host or visit).page.address}")


def invitation(visit: Visit, room: Room, *, with_qr: bool) -> None:
    join = f"{_site(visit)}/join"
    picture = share.qr_picture(f"{join}?code={room.code}", "the room") if with_qr else ""
    st.html(
        f'<div class="bl-invitation">{picture}<p>{escape(join.partition("://")[2])}</p>'
        f'<p class="bl-code">{codes.spaced(room.code)}</p></div>'
    )
    if share.only_this_computer(join) and with_qr and not visit.presenting:
        widgets.remark(share.UNREACHABLE)
    elif share.only_this_computer(join) and with_qr:
        widgets.remark("For phones, start with --classroom.")


def buttons(visit: Visit, room: Room, question: Question) -> None:
    with st.container(horizontal=True, gap="xsmall", horizontal_alignment="center"):
        if room.state == "revealed":
            st.button("End the round", on_click=teacher.finish, args=(visit,))
        else:
            arguments = visit, room, "revealed"
            st.button(
                "Reveal", "reveal", on_click=teacher.set_state, args=arguments, type="primary"
            )
        with (menu := widgets.menu(visit, "Room", "room")):
            if menu.open:
                _menu(visit, room, question)


def reminder(visit: Visit) -> None:
    """For a round that still takes the class's attention, but is not on screen."""
    room = teacher.own_room()
    if not (room and (question := room.question) and room.state in ("open", "closed")):
        return
    if teacher.round_on(visit):
        return
    with st.container(horizontal=True, vertical_alignment="center", key="room-reminder"):
        widgets.remark("The phones still show another question.")
        if not visit.host and st.button("Back to it"):
            there = address.visit_to(question.page)
            kept = visit.settings.only(KEPT_ACROSS_PAGES)
            there.begin(
                question.settings.changed({**kept, HIDE: question.activity == "guess"}), "that"
            )
            st.switch_page(shell.page_file(question.address))
        st.button("End its round", on_click=teacher.finish, args=(visit,))


def _menu(visit: Visit, room: Room, question: Question) -> None:
    def button(label: str, act: Callable[[], None]) -> None:
        def pressed() -> None:
            act()
            widgets.closing(visit, "room")()

        st.button(label, on_click=pressed)

    def erasing(label: str, act: Callable[[], None]) -> None:
        """With answers to lose, it takes a second press."""
        if not answers:
            button(label, act)
        elif st.session_state.get(_DOUBTED) == (room.round, label):
            button(f"Yes, erase {counted(answers, 'answers')}", act)
            del st.session_state[_DOUBTED]
        else:
            st.button(
                label, on_click=st.session_state.update, args=({_DOUBTED: (room.round, label)},)
            )

    def to(state: State) -> Callable[[], None]:
        return lambda: teacher.set_state(visit, room, state)

    activity, tally = rounds.ACTIVITIES[question.activity], None
    with teacher.saying_why_not():
        tally = STORE.tally(room.code)
    answers = len(tally.answers) if tally else 0
    with st.container(horizontal=True, gap="xsmall"):
        if room.state == "open":
            button("Close the answers", to("closed"))
        else:
            button("Reopen", to("open"))
        erasing("Clear the answers", lambda: teacher.begin(visit, activity.afresh(question)))
        if isinstance(activity, pooling.Pooling):
            other = pooling.with_coin(question, simulated=question.seed is None)
            label = "Use a secret rate" if question.seed is None else "Use real outcomes"
            erasing(label, lambda: teacher.begin(visit, other))
        if room.state != "revealed":
            button("End the round", to("over"))
        erasing("Close the room", teacher.close_room)
    with teacher.saying_why_not():
        if room.state != "revealed":
            widgets.remark("After Reveal, you can download the answers and keep the result here.")
        elif tally and tally.answers and (asked := tally.room.question):
            csv = rounds.as_csv(asked, tally.answers)
            name = f"class-{question.activity}.csv"
            st.download_button(
                "Download the answers (CSV)", csv, name, "text/csv", on_click="ignore"
            )
            widgets.remark(f"This link {activity.in_a_link}. It outlasts the room.")
            st.code(rounds.as_link(_site(visit), asked, tally.answers), language=None)
