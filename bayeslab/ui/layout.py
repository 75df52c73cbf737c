"""The anatomy of a page, for reading and for presenting."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from bayeslab.core import markup
from bayeslab.core.controls import Number
from bayeslab.core.groups import flatten
from bayeslab.core.page import HIDE, PIN, Action, Page, Panel, read_text
from bayeslab.errors import InputError
from bayeslab.ui import address, menus, shell, widgets
from bayeslab.ui.keys import bound
from bayeslab.ui.prior import prior_menu
from bayeslab.ui.share import qr_dialog, share_menu
from bayeslab.ui.stage import Slider, stage
from bayeslab.ui.upload.dialog import data_button, data_dialog
from bayeslab.ui.visit import Visit

# For a panel on the first screen, what draws any buttons of the page's own under its sliders.
Extra = Callable[[Visit, Panel], Callable[[], None] | None]


@dataclass
class _Screen:
    """What one full run has put on screen."""

    visit: Visit
    extra: Extra | None
    sliders: list[Slider] = field(default_factory=list)
    stages: list[str] = field(default_factory=list)

    def moved(self, control: Number[Any]) -> None:
        """Rerun the stages alone, unless another slider must change too."""
        others = [s.control for s in self.sliders if control in (s.control, s.control.of)]
        if len(others) == 1 and self.visit.drawn and not self.visit.refused:
            st.rerun(self.stages)

    def controls(self, name: str, panel: Panel) -> list[Slider]:
        visit, own = self.visit, []
        for control in flatten(panel.controls, visit.settings):
            if isinstance(control, Number):
                own.append(widgets.slider(visit, name, control, self.moved))
            else:
                widgets.entry(visit, name, control)
        # The stage also follows the first screen's sliders, on a screen tall enough to show both.
        followed = own + [s for s in self.sliders if s.control not in [o.control for o in own]]
        self.sliders += own
        return followed

    def actions(self, name: str, panel: Panel) -> None:
        visit = self.visit
        for action in panel.actions:
            if action.when(visit.settings):
                st.button(
                    action.label,
                    key=f"{name}-{action.label}",
                    on_click=self.act,
                    args=(action,),
                )
                if problem := visit.refused.pop(action.label, None):
                    widgets.message(problem[1])

    def act(self, action: Action) -> None:
        try:
            changes = action.changes(self.visit.settings)
            if action.done:
                self.visit.begin(self.visit.settings, "that")
                st.toast(action.done, duration="long")
            self.visit.change(changes)
        except InputError as error:
            self.visit.refused[action.label] = "", str(error)

    def panel(self, name: str, panel: Panel, buttons: Callable[[], None] | None = None) -> None:
        visit = self.visit
        if panel.view is None:
            text = "\n".join(read_text(visit.page.address, part) for part in ("idea", "try"))
            widgets.typeset(markup.prose(text))
            return
        if panel.live:
            self.stages.append(name)
        presenting = visit.presenting
        boxes = () if presenting else panel.table
        extra = self.extra(visit, panel) if self.extra and name == "main" else None
        if not (panel.controls or panel.more or panel.actions or boxes or buttons or extra):
            stage(visit, name, panel, list(self.sliders) if panel.live else [])
            return
        wide_side = len(flatten(boxes)) > 1
        ratio = 1.3 if wide_side else 2.5 if presenting else 2.9
        left, right = st.columns([ratio, 1], gap="small" if presenting else "medium")
        with right, st.container(key=f"beside-{name}"):
            sliders = self.controls(name, panel)
            if extra:
                extra()
            widgets.entries(visit, f"{name}-table", boxes)
            with st.container(horizontal=True, gap="xsmall"):
                self.actions(name, panel)
                if not presenting:
                    menus.exact_values(visit, name, panel, buttons)
        with left:
            stage(visit, name, panel, sliders)


def undo_button(visit: Visit) -> None:
    if visit.earlier:
        st.button(f"Undo {visit.earlier[-1][0]}", key="undo", on_click=visit.undo)
    if visit.later:
        st.button("Redo", key="redo", on_click=visit.redo)


def _tabs(screen: _Screen) -> None:
    visit = screen.visit
    page = visit.page
    panels, chosen = page.open_tabs(visit.settings), page.open_tab(visit.settings)
    keys = {panel.title: panel.key for panel in panels}
    # To Streamlit, another set of tabs is another widget.
    name = "-".join(keys.values())
    binding = bound(visit, "tabs", name, chosen.title, lambda t: visit.change({page.tab: keys[t]}))
    with st.container(key="tabs"):
        tabs = st.tabs(list(keys), **binding)
        with tabs[list(keys).index(chosen.title)]:
            screen.panel("tab", chosen)


def _read(screen: _Screen) -> None:
    visit = screen.visit
    page = visit.page

    def buttons() -> None:
        prior_menu(visit)
        data_button(visit)
        if visit.settings[HIDE] or visit.settings[PIN]:
            menus.class_buttons(visit)
        # On a wide screen the styles lift these into the title's row.
        with st.container(horizontal=True, gap="xsmall", key="toolbar"):
            menus.examples(visit)
            share_menu(visit)
            menus.class_menu(visit)
            st.button("Reset", on_click=visit.reset)
            undo_button(visit)

    shell.heading(page.title, page.question)
    with st.container():
        for problem in visit.link_problems:
            widgets.message(problem)
        screen.panel("main", page.main, buttons)
    if page.tabs:
        _tabs(screen)
        shell.link_onward(page.address)


def _present(screen: _Screen) -> None:
    visit = screen.visit
    panel = visit.page.presented(visit.settings)
    with st.container(
        horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall", key="top"
    ):
        shell.heading(panel.question or visit.page.question)
        undo_button(visit)
        menus.class_buttons(visit)
        menus.presenter_menu(visit)
    for problem in visit.link_problems:
        widgets.message(problem)
    screen.panel("main", panel)


def show_plain(page: Page) -> Visit:
    """The top of a page that has no chart."""
    visit = address.arrive(page)
    shell.set_up(visit)
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", key="top"):
        shell.heading(page.title, "" if visit.presenting else page.question)
        if visit.presenting:
            menus.presenter_menu(visit)
    for problem in visit.link_problems:
        widgets.message(problem)
    qr_dialog(visit)
    return visit


def show(page: Page, extra: Extra | None = None) -> Visit:
    visit = address.arrive(page)
    visit.drawn = False
    shell.set_up(visit)
    screen = _Screen(visit, extra)
    (_present if visit.presenting else _read)(screen)
    qr_dialog(visit)
    data_dialog(visit)
    visit.sliders = {slider.key: (slider.control, slider.stops) for slider in screen.sliders}
    visit.drawn = True
    return visit
