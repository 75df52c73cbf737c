"""A round on the teacher's screen, in the place of the view that it is about."""

from collections.abc import Callable
from functools import cache

import streamlit as st

from bayeslab import web
from bayeslab.core.display import scene_of
from bayeslab.core.page import TEXTBOOK, Panel
from bayeslab.core.scene import Scene
from bayeslab.core.settings import Settings
from bayeslab.errors import InputError
from bayeslab.rooms import rounds
from bayeslab.rooms.question import Question
from bayeslab.rooms.store import STORE, Room, Tally
from bayeslab.ui import room_key, widgets
from bayeslab.ui.beside import Controls
from bayeslab.ui.room import controls, teacher, watcher
from bayeslab.ui.stage import Outside, stage
from bayeslab.ui.visit import Visit

_SENT = "question sent to the phones"


@cache
def _styles() -> str:
    return f"<style>{web.asset('projector.css')}</style>"


def _tell_the_phones(visit: Visit, room: Room, question: Question) -> None:
    """Of new data on the page. Only when they change here, or two windows would take turns."""
    if st.session_state.get(_SENT) != (room.round, question):
        st.session_state[_SENT] = room.round, question
        if question != room.question:
            STORE.change(room_key.held(), room.round, question=question)


def _live(visit: Visit, room: Room, question: Question, follows: bool) -> Callable[[], Outside]:
    activity = rounds.ACTIVITIES[question.activity]

    def asked(settings: Settings) -> Question:
        if not follows:
            return question
        if model := visit.page.model(settings):
            model.seen(settings)  # Impossible data raise their message here.
        return activity.ask(visit.page, settings)

    def outside() -> Outside:
        try:
            tally: Tally | None = STORE.tally(room.code)
        except InputError as error:
            problem = Scene(str(error), problem=True)
            return Outside(problem.answer, lambda _: problem)
        # Another window has moved on, so the buttons are outdated too.
        if not tally or tally.room[:3] != room[:3]:
            st.rerun()
        if follows and activity.suits(visit.page, visit.settings):
            with teacher.saying_why_not():
                _tell_the_phones(visit, tally.room, asked(visit.settings))
        watcher.watch(tally.room, projector=True)
        # Phones that join after Reveal change nothing on the screen.
        version = room[:3], room.state == "revealed" or tally.room.arrivals

        def view(at: Settings) -> Scene:
            # A round has the user's nouns already.
            terms = visit.page.defaults.changed(at.only([TEXTBOOK]))
            return scene_of(lambda _: rounds.on_the_projector(tally, asked(at)), terms)

        return Outside((version, hash(tally.answers)), view)

    return outside


def show(visit: Visit, panel: Panel, extra: Callable[[Visit, Panel], None] | None) -> bool:
    """Whether there was a round to show."""
    room = teacher.round_on(visit)
    if problem := st.session_state.pop(teacher.PROBLEM, ""):
        st.toast(widgets.label(problem), duration="long")
    if not (room and (question := room.question)):
        return False
    st.html(_styles())
    followed = rounds.ACTIVITIES[question.activity].controls(visit.page, visit.settings)
    follows, beside = followed is not None and room.state == "revealed", Controls(visit)
    left, right = st.container(key="view").columns([2.3, 1], gap="small")
    with right, st.container(key="beside"):
        with st.container(key="room"):
            controls.buttons(visit, room, question)
            controls.invitation(visit, room, with_qr=not follows)
        if follows:
            with st.container(key="lead-in"):
                if extra:
                    extra(visit, visit.page.main)
            beside.draw(st.container(key="controls"), followed or ())
    with left:
        stage(visit, panel, beside.sliders, _live(visit, room, question, follows))
    visit.sliders = {slider.key: (slider.control, slider.stops) for slider in beside.sliders}
    return True
