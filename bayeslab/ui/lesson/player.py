"""Plays a lesson. Each step is its own page, presented, with the lesson's bar on top."""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from bayeslab.core import links
from bayeslab.core.markup import own_note
from bayeslab.core.own_words import QUESTION
from bayeslab.core.page import HIDE, PRESENT
from bayeslab.lessons.page import PAGE, STEP
from bayeslab.lessons.stored import Lesson, Step
from bayeslab.topics.contents import page_at
from bayeslab.ui import address, menus, shell, widgets
from bayeslab.ui.presses import Button, pressed_buttons
from bayeslab.ui.room import teacher
from bayeslab.ui.share import qr_button
from bayeslab.ui.visit import Visit

# A clicker sends Page Up and Page Down, or the arrow keys.
_BACK = Button("<", "Back", also=("ArrowLeft", "PageUp"))
_NEXT = Button(">", "Next", main=True, also=("ArrowRight", "PageDown"))


@dataclass
class _Run:
    """A step keeps what was done on it, and leaves the visitor's own work on its page alone."""

    lesson: Lesson
    visits: dict[int, Visit] = field(default_factory=dict)

    def place(self, host: Visit) -> int:
        return min(host.settings[STEP], len(self.lesson.steps)) - 1

    def visit(self, host: Visit) -> Visit:
        if (at := self.place(host)) not in self.visits:
            step = self.lesson.steps[at]
            page = page_at(step.address)
            settings, problems = links.read(page, step.query)
            visit = self.visits[at] = Visit(page, page.start, page.start, host=host)
            if step.activity == "guess" and 0 < len(step.prompt) <= QUESTION.longest:
                settings = settings.changed({QUESTION: step.prompt})  # For the phones.
            visit.begin(settings.changed({PRESENT: True}))
            visit.link_problems = [*host.link_problems, *problems]
            visit.top = partial(_top, self, visit, step)
        return self.visits[at]

    def go(self, host: Visit, at: int) -> None:
        if at == self.place(host) or at not in range(len(self.lesson.steps)):
            return
        if teacher.round_on(self.visit(host)):
            teacher.finish(self.visit(host))
        host.change({STEP: at + 1})
        host.link_problems = []
        self.visit(host).drawn = False

    def pressed(self, host: Visit, presses: str) -> None:
        """Next shows the room's answers, then the view's own result, and only then moves on."""
        for key in presses:
            visit = self.visit(host)
            room = teacher.round_on(visit)
            if key == _NEXT.key and room:
                teacher.set_state(visit, room, "over" if room.state == "revealed" else "revealed")
            elif key == _NEXT.key and visit.settings[HIDE]:
                visit.change({HIDE: False})
            else:
                self.go(host, self.place(host) + (1 if key == _NEXT.key else -1))


def _menu(run: _Run, visit: Visit, host: Visit) -> None:
    close = widgets.closing(visit, "lesson")

    def go(at: int) -> None:
        run.go(host, at)
        close()

    def again() -> None:
        del run.visits[run.place(host)]

    with (menu := widgets.menu(visit, "Menu", "lesson")):
        if not menu.open:
            return
        with st.container(horizontal=True):
            st.button("Leave the lesson", on_click=leave, args=(host,))
            st.button("Start this step again", on_click=again)
            qr_button(visit, close)
            if visit.page.main.view:
                teacher.start_buttons(visit, close)
        with st.container(gap=None, key="presenter-menu"):
            for at, step in enumerate(run.lesson.steps):
                label = widgets.label(f"{at + 1}. {step.prompt or page_at(step.address).title}")
                st.button(label, key=f"step-{at}", on_click=go, args=(at,), type="tertiary")


def leave(host: Visit) -> None:
    host.begin(PAGE.start)
    st.session_state.pop("lesson run", None)


def _top(run: _Run, visit: Visit, step: Step) -> None:
    host, page = visit.host, visit.page
    assert host
    room = teacher.round_on(visit)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="lesson-bar"):
        pressed_buttons(host, [_BACK, _NEXT], partial(run.pressed, host))
        place = f"{run.place(host) + 1} of {len(run.lesson.steps)}"
        is_last = run.place(host) + 1 == len(run.lesson.steps)
        widgets.remark(
            " · ".join(filter(None, [place, "the last step" * is_last, run.lesson.title]))
        )
        if page.main.view and not room:
            if step.activity in teacher.activities_for(visit):
                st.button(
                    "Ask the room", "ask-room", on_click=teacher.start, args=(visit, step.activity)
                )
            menus.class_buttons(visit)
        _menu(run, visit, host)
    hidden = room.state != "revealed" if room else visit.settings[HIDE]
    revealed = step.query.get(HIDE.key) == "true" and not hidden
    question = page.asks(visit.settings, page.open_tab(visit.settings))
    shell.heading(
        (revealed and step.point) or step.prompt or question, note=own_note(visit.settings)
    )


def play(host: Visit, lesson: Lesson) -> None:
    run: _Run | None = st.session_state.get("lesson run")
    if run is None or run.lesson != lesson:
        run = st.session_state["lesson run"] = _Run(lesson)
    visit = run.visit(host)
    script = shell.page_file(visit.page.address)
    with address.hosting(visit):
        # As Streamlit runs a page. runpy would swap an entry of sys.modules under other visitors.
        exec(compile(script.read_bytes(), script, "exec"), {})
