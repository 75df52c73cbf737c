"""The small menus beside a chart: further settings, examples, and the presenter's."""

from collections.abc import Callable

import streamlit as st

from bayeslab.core import links
from bayeslab.core.display import can_pin
from bayeslab.core.groups import flatten
from bayeslab.core.page import HIDE, PIN, PRESENT, Example, Panel
from bayeslab.topics.contents import CONTENTS
from bayeslab.ui import shell, widgets
from bayeslab.ui.my_lesson.adding import add_button, lessons_link
from bayeslab.ui.own_words import words_button
from bayeslab.ui.room import teacher
from bayeslab.ui.share import qr_button
from bayeslab.ui.visit import Visit


def more_settings(visit: Visit, panel: Panel) -> None:
    """The settings that bear on a view and are not on screen beside it."""
    page, settings = visit.page, visit.settings
    on_screen = flatten([*page.beside(panel), *panel.table], settings)
    members = [*panel.more, *([] if panel.standalone or not panel.uses_data else page.main.more)]
    further = [control for control in flatten(members, settings) if control not in on_screen]
    if not further:
        return
    with (menu := widgets.menu(visit, "More", "more")):
        if menu.open:
            with widgets.drawer("more"):
                widgets.entries(visit, "more", members, without=on_screen)
            return
    # Clicking away both enters a value and closes the menu, so its message must outlive the menu.
    for control in further:
        if control.key in visit.refused:
            widgets.message(visit.refused[control.key][1])


def example_buttons(visit: Visit, examples: list[Example], then: Callable[[], None]) -> None:
    def choose(example: Example) -> None:
        visit.choose(example)
        then()

    for example in examples:
        st.button(example.title, on_click=choose, args=(example,), type="tertiary")


def examples(visit: Visit) -> None:
    if len(visit.page.examples) > 1:
        with (menu := widgets.menu(visit, "Examples", "examples")), st.container(gap=None):
            if menu.open:
                example_buttons(
                    visit, list(visit.page.examples), widgets.closing(visit, "examples")
                )


def class_buttons(visit: Visit, then: Callable[[], None] = lambda: None) -> None:
    """Hide the result until the class has guessed, and pin a curve to compare with."""
    settings = visit.settings

    def toggle_pin() -> None:
        visit.change({PIN: "" if visit.settings[PIN] else links.pin(visit.page, visit.settings)})
        then()

    def toggle_hide() -> None:
        visit.change({HIDE: not settings[HIDE]})
        visit.scrolls += 1  # On a phone the button lies a screen below the answer.
        then()

    st.button(
        "Reveal" if settings[HIDE] else "Hide the result",
        key="hide",
        on_click=toggle_hide,
        type="primary" if settings[HIDE] else "secondary",
    )
    if settings[PIN] or can_pin(visit.page.open_tab(settings), settings):
        st.button("Unpin" if settings[PIN] else "Pin", key="pin", on_click=toggle_pin)


def class_menu(visit: Visit) -> None:
    with (menu := widgets.menu(visit, "Teach", "teach")):
        if menu.open:
            start = {PRESENT: True}
            st.button("Presenter mode", on_click=visit.change, args=(start,), type="primary")
            widgets.remark("One large chart and its controls, for a projector.")
            if not (visit.settings[HIDE] or visit.settings[PIN]):
                with st.container(horizontal=True, gap="xsmall"):
                    class_buttons(visit, widgets.closing(visit, "teach"))
                widgets.remark("Hide it so that the class guesses first. Pin a curve to compare.")
            teacher.menu_entries(visit, widgets.closing(visit, "teach"))
            words_button(visit, widgets.closing(visit, "teach"))
            with st.container(horizontal=True, vertical_alignment="center"):
                add_button(visit, widgets.closing(visit, "teach"))
                lessons_link("Lessons →")


def presenter_menu(visit: Visit) -> None:
    page, close = visit.page, widgets.closing(visit, "presenter")

    def present(panel: Panel) -> None:
        visit.change({page.tab: panel.key})
        close()

    with (menu := widgets.menu(visit, "Menu", "presenter")):
        if not menu.open:
            return
        with st.container(horizontal=True):
            st.button("Leave presenter mode", on_click=visit.change, args=({PRESENT: False},))
            qr_button(visit, close)
            teacher.start_buttons(visit, close)
            words_button(visit, close)
        charts, examples, pages = st.container(key="presenter-menu").columns(3)
        with charts.container(gap=None):
            st.markdown("**Show**")
            for panel in (page.main, *page.open_tabs(visit.settings)):
                st.button(
                    widgets.label(visit.settings.say(panel.title)),
                    on_click=present,
                    args=(panel,),
                    type="tertiary",
                )
        with examples.container(gap=None):
            st.markdown("**Examples**")
            example_buttons(visit, list(page.examples), close)
        with pages.container(gap=None):
            st.markdown("**Pages**")
            for entry in CONTENTS:
                st.page_link(shell.page_file(entry.address), label=entry.title)
