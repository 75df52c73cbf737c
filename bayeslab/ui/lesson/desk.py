"""The lessons that come with the app, and the teacher's own, to edit and to share."""

import base64
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

import streamlit as st

from bayeslab.core import links, markup
from bayeslab.core.controls import Text
from bayeslab.core.formats import counted
from bayeslab.core.settings import Changes
from bayeslab.errors import InputError
from bayeslab.lessons import stored
from bayeslab.lessons.page import NAME, PACKED, PAGE, STEP
from bayeslab.lessons.stored import (
    ACTIVITY,
    LONGEST_LINK,
    POINT,
    PROMPT,
    SHIPPED,
    TITLE,
    Lesson,
    Step,
)
from bayeslab.rooms.rounds import ACTIVITIES
from bayeslab.topics.contents import page_at
from bayeslab.ui import browser, shell, widgets
from bayeslab.ui.keys import bound
from bayeslab.ui.my_lesson.draft import Draft, draft, keep_in_browser
from bayeslab.ui.share import link_box
from bayeslab.ui.visit import Visit

_OPENER = "lesson-opener"


def _play(visit: Visit, changes: Changes) -> None:
    visit.begin(PAGE.start.changed(changes))
    st.session_state.pop("lesson run", None)


def _shipped(visit: Visit, mine: Draft) -> None:
    for name, column in zip(SHIPPED, st.columns(len(SHIPPED), border=True), strict=True):
        lesson = stored.shipped(name)
        column.html(f"<h2>{markup.words(lesson.title)}</h2>")
        with column.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.button(
                "Play", f"play-{name}", on_click=_play, args=(visit, {NAME: name}), type="primary"
            )
            copy = partial(mine.become, lesson)
            st.button("Edit a copy", f"copy-{name}", on_click=copy, disabled=not mine.known)
            widgets.remark(counted(len(lesson.steps), "steps"))


def _box(
    visit: Visit, name: str, control: Text, text: str, put: Callable[[Lesson, str], Lesson]
) -> None:
    """A box whose entry stays, with a message, if it cannot be used."""
    mine = draft()

    def typed(entered: str) -> None:
        visit.refused.pop(name, None)
        if not mine.change(lambda lesson: put(lesson, control.from_link(entered))):
            visit.refused[name], mine.problem = (entered, mine.problem), ""

    text = visit.refused.get(name, (text,))[0]
    binding = bound(visit, "desk", name, text, typed)
    st.text_input(control.title(visit.settings), text, max_chars=control.longest, **binding)
    with st.empty():
        if name in visit.refused:
            widgets.message(visit.refused[name][1])


@lru_cache(maxsize=256)
def _described(link: str) -> tuple[str, list[str]]:
    """The name of a step's view, and the room's activities that suit it."""
    page = page_at(Step(link).address)
    settings = links.read(page, Step(link).query)[0]
    panel, title = page.open_tab(settings), page.named(settings)
    suiting = [key for key, each in ACTIVITIES.items() if panel.view and each.suits(page, settings)]
    return title if panel is page.main else f"{title}: {panel.title}", suiting


def _activity(visit: Visit, at: int, step: Step, put: Callable[[Lesson, str], Lesson]) -> None:
    def chosen(key: str) -> None:
        draft().change(lambda lesson: put(lesson, key))

    if len(offered := list(dict.fromkeys(["", *_described(step.link)[1], step.activity]))) > 1:
        st.selectbox(
            ACTIVITY.title(visit.settings),
            offered,
            offered.index(step.activity),
            ACTIVITY.show,
            filter_mode=None,
            width=260,
            **bound(visit, "desk", f"activity{at}", step.activity, chosen),
        )


def _step(visit: Visit, mine: Draft, at: int, step: Step) -> None:
    def edited(part: str) -> Callable[[Lesson, str], Lesson]:
        return lambda lesson, text: lesson.with_steps(
            at, 1, replace(lesson.steps[at], **{part: text})
        )

    def rearrange(changed: Callable[[Lesson], Lesson]) -> None:
        visit.refused.clear()
        mine.change(changed)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.page_link(
            shell.page_file(step.address),
            label=f"**{at + 1}\\. {widgets.label(_described(step.link)[0])}**",
            query_params=step.query,
            help="Open this view. To change it, add it again in this step's place.",
        )
        st.space("stretch")
        start = {PACKED: mine.lesson.packed(), STEP: at + 1}
        st.button(
            "Play from here", f"from-{at}", on_click=_play, args=(visit, start), type="tertiary"
        )
        buttons: list[tuple[str, bool, Callable[[Lesson], Lesson]]] = [
            ("Up", at > 0, lambda lesson: lesson.swapped(at - 1)),
            ("Down", at + 1 < len(mine.lesson.steps), lambda lesson: lesson.swapped(at)),
            ("Remove", True, lambda lesson: lesson.with_steps(at, 1)),
        ]
        for label, possible, changed in buttons:
            st.button(
                label, f"{label}-{at}", on_click=rearrange, args=(changed,), disabled=not possible
            )
    _box(visit, f"prompt{at}", PROMPT, step.prompt, edited("prompt"))
    if step.query.get("hide") == "true":
        _box(visit, f"point{at}", POINT, step.point, edited("point"))
    _activity(visit, at, step, edited("activity"))


def _opener(visit: Visit, mine: Draft) -> None:
    def opened(read: Callable[[], Lesson]) -> None:
        try:
            mine.become(read())
            widgets.closing(visit, "open")()
        except InputError as error:
            visit.refused[_OPENER] = "", str(error)

    def picked() -> None:
        match st.session_state.get(_OPENER, {}).get("file"):
            case {"url": str(url)}:
                opened(lambda: stored.read(base64.b64decode(url.partition(",")[2])))

    with (menu := widgets.menu(visit, "Open a lesson", "open")):
        if not menu.open:
            return
        data = {"label": "Choose a lesson's file", "most": stored.MOST_BYTES}
        browser.part("opener", _OPENER, data, on_file_change=picked)
        key = f"lesson-link-{mine.edition}"
        st.text_input(
            "Or paste its link",
            key=key,
            on_change=opened,
            args=(lambda: _linked(st.session_state[key]),),
        )
        if _OPENER in visit.refused:
            widgets.message(visit.refused.pop(_OPENER)[1])


def _linked(link: str) -> Lesson:
    query = Step(link.strip()).query
    name = query.get(NAME.key, "")
    if not query.get(PACKED.key) and name in SHIPPED:
        return stored.shipped(name)
    return stored.unpacked(query.get(PACKED.key, ""))


def _sharing(visit: Visit, lesson: Lesson) -> None:
    with (menu := widgets.menu(visit, "Share", "lesson-share")):
        if not menu.open:
            return
        st.download_button(
            "Download the lesson",
            lesson.file(),
            "lesson.json",
            "application/json",
            on_click="ignore",
        )
        link = links.address(
            st.context.url or "", {"v": links.VERSION, PACKED.key: lesson.packed()}
        )
        if len(link) > LONGEST_LINK:
            widgets.remark("This lesson is too long for a link. Send the file.")
        else:
            link_box(link, "This link holds the whole lesson, and plays it.")


def _own(visit: Visit, mine: Draft) -> None:
    lesson = mine.lesson
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.html("<h2>My lesson</h2>", width="content")
        st.space("stretch")
        if mine.earlier:
            st.button("Undo", on_click=mine.undo)
        _opener(visit, mine)
        if lesson.steps:
            st.button("Start afresh", on_click=mine.become, args=(Lesson(),))
            _sharing(visit, lesson)
            start = {PACKED: lesson.packed()}
            st.button("Play my lesson", on_click=_play, args=(visit, start), type="primary")
    mine.show_problem()
    if aside := mine.replaced:
        name = f"“{aside.title}”" if aside.title else "the lesson before"
        label = widgets.label(f"Bring back {name} ({counted(len(aside.steps), 'steps')})")
        st.button(label, on_click=mine.become, args=(aside,), type="tertiary")
    if not lesson.steps:
        widgets.remark(
            "Set up any view of the app, open Teach, and press “Add to my lesson”. This browser"
            " keeps your lesson, and you can share it as a link or a file."
        )
        return
    _box(visit, "title", TITLE, lesson.title, lambda lesson, text: replace(lesson, title=text))
    for at, step in enumerate(lesson.steps):
        with st.container(border=True, gap="xsmall", key=f"lesson-step-{at}"):
            _step(visit, mine, at, step)


def desk(visit: Visit) -> None:
    mine = draft()
    with st.container(key="desk"):
        _shipped(visit, mine)
        if mine.known:
            _own(visit, mine)
    keep_in_browser()
