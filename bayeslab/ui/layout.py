"""The anatomy of a page, for reading and for presenting."""

from collections.abc import Callable

import streamlit as st

from bayeslab.core import markup
from bayeslab.core.groups import flatten, lines
from bayeslab.core.own_words import QUESTION
from bayeslab.core.page import DRAWING, HIDE, PIN, TEXTBOOK, Action, Page, Panel, read_text
from bayeslab.core.settings import Member
from bayeslab.errors import InputError
from bayeslab.topics.contents import LESSONS
from bayeslab.ui import address, menus, shell, widgets
from bayeslab.ui.beside import Controls
from bayeslab.ui.guess import guess_controls
from bayeslab.ui.keys import bound
from bayeslab.ui.leads import lead_buttons
from bayeslab.ui.my_lesson.adding import add_dialog
from bayeslab.ui.own_words import proposed_words_button, words_dialog
from bayeslab.ui.prior.menu import prior_menu, sketch_buttons
from bayeslab.ui.room import controls as room_controls
from bayeslab.ui.room import projector
from bayeslab.ui.share import qr_dialog, share_menu
from bayeslab.ui.stage import stage
from bayeslab.ui.upload.dialog import data_button, data_dialog
from bayeslab.ui.visit import Visit

# Draws any buttons of a page's own, above a panel's controls.
Extra = Callable[[Visit, Panel], None]
# With more controls than this, a projector has no room for the prior's menu.
_WITH_ROOM = 6


def _act(visit: Visit, action: Action) -> None:
    try:
        changes = action.changes(visit.settings)
        if action.done:
            visit.begin(visit.settings, "that")
            st.toast(action.done, duration="long")
        visit.change(changes)
        visit.scrolls += visit.page.tab in changes
    except InputError as error:
        visit.refused[action.label] = "", str(error)


def _buttons(visit: Visit, panel: Panel) -> None:
    main = visit.page.main
    for action in panel.actions or (
        main.actions if visit.page.beside(panel) is main.controls else ()
    ):
        if action.when(visit.settings):
            st.button(
                widgets.label(visit.settings.say(action.label)),
                key=f"action-{action.label}",
                on_click=_act,
                args=(visit, action),
            )
            if problem := visit.refused.pop(action.label, None):
                widgets.message(problem[1])
    if not visit.bare:
        data_button(visit)
        proposed_words_button(visit)
    if not visit.presenting or len(flatten(visit.page.beside(panel), visit.settings)) <= _WITH_ROOM:
        prior_menu(visit)
    if not visit.presenting:
        menus.more_settings(visit, panel)
        if visit.settings[HIDE] or visit.settings[PIN]:
            menus.class_buttons(visit)
    if not (visit.bare or visit.host):
        lead_buttons(visit, panel)


def _row_of_views(visit: Visit) -> None:
    page = visit.page
    say, shown = visit.settings.say, page.open_tab(visit.settings)
    row = {widgets.label(say(entry)): panels for entry, panels in page.row(visit.settings).items()}
    chosen = next(entry for entry, panels in row.items() if shown in panels)

    def choose(entry: str) -> None:
        visit.change({page.tab: row[entry][0].key})

    # To Streamlit, another set of tabs is another widget. The view itself stands outside them, so
    # that its chart and the controls that views share stay on the page.
    name = "-".join(panels[0].key for panels in row.values())
    with st.container(key="views"):
        st.tabs(list(row), **bound(visit, "views", name, chosen, choose))


def _choice_of_panel(visit: Visit, shown: Panel) -> None:
    """For an entry of the row that several panels share."""
    page = visit.page
    titles = {p.key: p.title for p in page.row(visit.settings)[shown.under or shown.title]}
    if len(titles) > 1:
        name = "-".join(titles)
        binding = bound(visit, "panels", name, shown.key, lambda key: visit.change({page.tab: key}))
        st.radio(
            "Show",
            list(titles),
            list(titles).index(shown.key),
            titles.__getitem__,
            horizontal=True,
            label_visibility="collapsed",
            **binding,
        )


def _beside(visit: Visit, panel: Panel) -> list[Member]:
    """While a prior is drawn, the pad's edges come first, on a page that keeps them in a menu."""
    page, settings = visit.page, visit.settings
    members, model = list(page.beside(panel)), page.prior_model(settings)
    if not (settings[DRAWING] and panel is page.main and model):
        return members
    form, there = model.prior_form, flatten(members, settings)
    edges = flatten([form.sliders], settings) if form.recipe(settings).by_hand else []
    return [*(edge for edge in edges if edge not in there), *members]


def _view(visit: Visit, panel: Panel, extra: Extra | None) -> None:
    if projector.show(visit, panel, extra):
        return
    controls, presenting = Controls(visit), visit.presenting
    boxes = () if presenting else panel.table
    wide_side = any(len(line) > 2 for line in lines(boxes, visit.settings))
    ratio = 1.3 if wide_side else 2.3 if presenting else 2.7
    left, right = st.container(key="view").columns(
        [ratio, 1], gap="small" if presenting else "medium"
    )
    with right, st.container(key="beside"):
        with st.container(key="lead-in"):
            if not visit.bare:
                _choice_of_panel(visit, panel)
            if extra:
                extra(visit, panel)
            sketch_buttons(visit)
        with st.container(key="guess", gap=None):
            guess_controls(visit, panel)
        figures = st.container(key="controls")
        buttons = st.container(horizontal=True, gap="xsmall", key="buttons")
    controls.draw(figures, _beside(visit, panel))
    with figures:
        widgets.entries(visit, "table", boxes)
    with buttons:
        _buttons(visit, panel)
    with left:
        stage(visit, panel, controls.sliders)
    visit.sliders = {slider.key: (slider.control, slider.stops) for slider in controls.sliders}


def undo_button(visit: Visit) -> None:
    if visit.earlier:
        st.button(f"Undo {visit.earlier[-1][0]}", key="undo", on_click=visit.undo)
    if visit.later:
        st.button("Redo", key="redo", on_click=visit.redo)


def _toolbar(visit: Visit) -> None:
    """On a wide screen the styles lift this into the title's row."""
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="toolbar"):
        menus.examples(visit)
        share_menu(visit)
        menus.class_menu(visit)
        st.button("Reset", on_click=visit.reset)
        widgets.entry(visit, "toolbar", TEXTBOOK)
        undo_button(visit)


def _read(visit: Visit, panel: Panel, extra: Extra | None) -> None:
    page, framing = visit.page, visit.page.framing(visit.settings)
    shell.page_heading(visit, page.asks(visit.settings, None if panel is page.main else panel))
    with st.container(gap=None):
        for problem in visit.link_problems:
            widgets.message(problem)
        if page.tabs:
            _row_of_views(visit)
    _view(visit, panel, extra)
    _toolbar(visit)
    if page.tabs:
        with st.container(key="idea"):
            st.header("The idea", anchor=False)
            text = "\n".join(
                read_text(page.address, part) for part in (framing.idea, framing.exercise)
            )
            widgets.typeset(markup.prose(text, visit.settings))
        shell.neighbours(page.address)


def _top_line(visit: Visit, panel: Panel) -> None:
    """Above a chart that stands alone, on a projector or in a frame."""
    with st.container(
        horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall", key="top"
    ):
        shell.page_heading(visit, visit.page.asks(visit.settings, panel))
        if visit.presenting:
            undo_button(visit)
            menus.class_buttons(visit)
            menus.presenter_menu(visit)
        else:
            st.link_button("Open in BayesLab", visit.link(), type="tertiary")


def _present(visit: Visit, panel: Panel, extra: Extra | None) -> None:
    if visit.host:
        visit.top()
    else:
        _top_line(visit, panel)
    for problem in visit.link_problems:
        widgets.message(problem)
    _view(visit, panel, extra)


def show_plain(page: Page) -> Visit:
    """The top of a page that has no chart."""
    visit = address.arrive(page)
    shell.set_up(visit)
    if visit.host:
        visit.top()
    else:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", key="top"):
            settings = visit.settings
            shell.page_heading(visit, settings[QUESTION] if visit.bare else page.asks(settings))
            if visit.presenting:
                menus.presenter_menu(visit)
    for problem in visit.link_problems:
        widgets.message(problem)
    qr_dialog(visit)
    words_dialog(visit)
    if page.address != LESSONS:
        add_dialog(visit)
    return visit


def show(page: Page, extra: Extra | None = None) -> Visit:
    visit = address.arrive(page)
    visit.drawn = False
    shell.set_up(visit)
    (_present if visit.bare else _read)(visit, page.open_tab(visit.settings), extra)
    qr_dialog(visit)
    data_dialog(visit)
    room_controls.reminder(visit)
    words_dialog(visit)
    add_dialog(visit)
    visit.drawn = True
    return visit
