"""Adds the view on screen to the teacher's lesson."""

from collections.abc import Callable

import streamlit as st

from bayeslab.core import links
from bayeslab.core.page import COMPACT, HIDE, PRESENT
from bayeslab.lessons.stored import ACTIVITY, POINT, PROMPT, Lesson, Step
from bayeslab.topics.contents import LESSONS
from bayeslab.ui import shell, widgets
from bayeslab.ui.my_lesson.draft import draft, is_begun, keep_in_browser
from bayeslab.ui.room import teacher
from bayeslab.ui.visit import Visit

_DIALOG = "lesson step"


def lessons_link(label: str) -> None:
    st.page_link(shell.page_file(LESSONS), label=label, query_params={"v": links.VERSION})


def add_button(visit: Visit, close: Callable[[], None] = lambda: None) -> None:
    def ask() -> None:
        draft()
        visit.open_dialog(_DIALOG)
        close()

    st.button("Add to my lesson", on_click=ask)


def add_dialog(visit: Visit) -> None:
    """Also keeps the lesson in the browser, for a visitor who has begun one."""
    if visit.dialog == _DIALOG:
        st.dialog("Add to my lesson", on_dismiss=visit.open_dialog)(_form)(visit)
    if is_begun() and not visit.host:
        keep_in_browser()


def _form(visit: Visit) -> None:
    mine, page, settings = draft(), visit.page, visit.settings
    steps = mine.lesson.steps
    places = {len(steps): f"As a new step {len(steps) + 1}"} | {
        at: f"In place of step {at + 1}: {step.prompt[:40]}"
        for at, step in enumerate(steps)
        if step.address == page.address
    }
    at = len(steps)
    if len(places) > 1:
        at = st.selectbox("Where", list(places), format_func=places.__getitem__, filter_mode=None)
    old = steps[at] if at < len(steps) else Step("")
    question = page.asks(settings, page.open_tab(settings))
    with st.form(f"lesson-step-{at}", border=False):
        prompt = st.text_input(
            PROMPT.title(settings), old.prompt, max_chars=PROMPT.longest, placeholder=question
        )
        hidden, point, activity = False, "", ""
        if page.main.view:
            hidden = st.checkbox("Hide the result until Next or Reveal", settings[HIDE])
            point = st.text_input(POINT.title(settings), old.point, max_chars=POINT.longest)
            offered = ["", *teacher.activities_for(visit)]
            kept = offered.index(old.activity) if old.activity in offered else 0
            if offered[1:]:
                activity = st.selectbox(
                    ACTIVITY.title(settings), offered, kept, ACTIVITY.show, filter_mode=None
                )
        if caveat := page.link_caveat(settings):
            widgets.remark(caveat)
        submitted = st.form_submit_button("Add this view", type="primary", disabled=not mine.known)

    def with_the_view(lesson: Lesson) -> Lesson:
        hide = hidden or activity == "guess" or bool(point.strip())
        query = links.write(page, settings.changed({HIDE: hide, PRESENT: False, COMPACT: False}))
        words = PROMPT.from_link(prompt), POINT.from_link(point), ACTIVITY.from_link(activity)
        return lesson.with_steps(at, 1, Step(links.address(page.address, query), *words))

    if submitted and mine.change(with_the_view):
        visit.open_dialog()
        st.toast(f"This is step {at + 1} of your lesson. Find it under Teach, then Lessons.")
        st.rerun()
    mine.show_problem()
