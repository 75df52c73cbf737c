"""One visitor's state on one page."""

import secrets
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from bayeslab.core import editing, hands, links
from bayeslab.core.charts import Chart
from bayeslab.core.frames import Frame
from bayeslab.core.page import COMPACT, HIDE, KEPT_ACROSS_PAGES, PRESENT, Example, Page
from bayeslab.core.recipes import Recipe
from bayeslab.core.settings import Changes, Control, Settings
from bayeslab.core.shape import Shape

_MOST_UNDONE = 50


@dataclass
class Visit:
    page: Page
    settings: Settings
    # The settings as last typed or linked, round which the sliders are laid out.
    anchors: Settings
    # The steps that can be undone, each with the settings before it; and what Undo last replaced.
    earlier: list[tuple[str, Settings]] = field(default_factory=list)
    later: Settings | None = None
    # Holds what is entered beside new data, until they are used.
    draft: "Visit | None" = None
    # What has been typed under "Summary figures" and is not yet in use, by control.
    figures: dict[str, str] = field(default_factory=dict)
    link_problems: list[str] = field(default_factory=list)
    # For each box whose entry cannot be used: the entry, and why not.
    refused: dict[str, tuple[str, str]] = field(default_factory=dict)
    # The stage's latest frame, and the settings that it shows.
    shown: tuple[object, Frame] | None = None
    # How often the page has been asked to scroll back to its answer.
    scrolls: int = 0
    # The dialog that is open. Streamlit alone would close it at any full run.
    dialog: str = ""
    # The one to open when the visitor next comes to the page.
    dialog_on_arrival: str = ""
    # Tells this visit's widgets and reports from those that the browser had before a restart.
    name: str = field(default_factory=lambda: secrets.token_hex(4))
    # How many reports have been taken from each of our own components.
    reports_taken: Counter[str] = field(default_factory=Counter)
    # Whether a hand on a chart has moved values that the stage's sliders no longer fit.
    in_hand: bool = False
    # Whether a point is on the move. Until it is let go, its moves are one step of Undo.
    moving: bool = False
    # The sliders on screen with their stops, by key, and how often each widget has been replaced.
    sliders: dict[str, tuple[Control[Any], Sequence[Any]]] = field(default_factory=dict)
    editions: Counter[tuple[str, str]] = field(default_factory=Counter)
    # Whether the widgets on screen are all there, and all fit the settings.
    drawn: bool = False
    # For a step of a lesson: the visit to the lesson, and what draws the lesson's bar and prompt.
    host: "Visit | None" = None
    top: Callable[[], None] = lambda: None
    # Lets the dialog for data start again too.
    on_reset: Callable[[], None] = lambda: None

    @property
    def presenting(self) -> bool:
        return self.settings[PRESENT]

    @property
    def bare(self) -> bool:
        """Whether there is only the chart and its controls, on a projector or in a frame."""
        return self.presenting or self.settings[COMPACT]

    @property
    def _kept(self) -> Changes:
        return self.settings.only(KEPT_ACROSS_PAGES)

    def slide(self, control: Control[Any], value: Any) -> None:
        self.settings = editing.slid(self.page, self.settings, control, value)
        self.refused.pop(control.key, None)

    def catch_up(self, positions: object) -> None:
        """Take the browser's word for the sliders. One released in an outage never reports."""
        for key, at in positions.items() if isinstance(positions, dict) else ():
            control, stops = self.sliders.get(key, (None, ()))
            if control and type(at) is int and 0 <= at < len(stops):
                self.slide(control, stops[at])

    def change(self, changes: Changes) -> None:
        before, self.settings = self.settings, editing.edited(self.page, self.settings, changes)
        if any(isinstance(c, Shape) and c.loses_work(before[c], self.settings[c]) for c in changes):
            self._remember("new prior", before)
        moved = {*changes, *self.settings.differences(before)}
        self.anchors = self.anchors.changed(self.settings.only(moved))
        self.drawn = False
        for control in moved:
            self.refused.pop(control.key, None)

    def follow(self, charts: Sequence[Chart], report: object) -> None:
        """Do what a hand has done on these charts."""
        before, step = self.settings, hands.step_of(charts, report)
        continues = self.moving and step == hands.MOVE
        if changes := hands.followed(charts, report):
            self.change(changes)
        if is_new := step and not continues and self.settings != before:
            self._remember(step, before)
            self.later = None
        self.moving = step == hands.MOVE and bool(continues or is_new)

    def _remember(self, step: str, settings: Settings) -> None:
        self.earlier = [*self.earlier[1 - _MOST_UNDONE :], (step, settings)]

    def begin(self, settings: Settings, step: str = "") -> None:
        """Start from other settings. With the name of the `step`, it can be undone."""
        # Looking through several examples must not push the user's own work out of reach.
        if step and (self.settings.origins or not self.earlier):
            self._remember(step, self.settings)
        self.later, self.moving = None, False
        self.settings = self.anchors = settings.changed(self.page.consequences(settings, settings))
        self.refused, self.link_problems, self.figures = {}, [], {}
        self.drawn = False

    def undo(self) -> None:
        if self.earlier:
            left, (_, settings) = self.settings, self.earlier.pop()
            self.begin(settings.changed(self._kept))
            self.later = left if left.origins else None
            self.scrolls += 1

    def redo(self) -> None:
        if self.later:
            self.begin(self.later.changed(self._kept), "redo")
            self.scrolls += 1

    def reset(self) -> None:
        self.on_reset()
        self.begin(self.page.start.changed(self._kept), "reset")
        self.scrolls += 1

    def choose(self, example: Example) -> None:
        page = self.page
        if example.is_prior:
            tab: Changes = {page.tab: example.tab} if example.tab else {}
            model = page.model(self.settings.changed(example.changes))
            plain = model.prior_form.shaped(Recipe()) if model else {}
            settings = editing.edited(page, self.settings, {**plain, **example.changes, **tab})
        else:
            settings = page.settings_for(example).changed({**self._kept, HIDE: self.settings[HIDE]})
        self.begin(settings, "example")
        self.scrolls += 1

    def open_dialog(self, name: str = "") -> None:
        """With no name, close it."""
        self.dialog, self.draft = name, None

    def take_data(self, settings: Settings) -> None:
        # Rows that are replaced leave memory, so Undo brings back only what a link would hold.
        self.begin(settings, "new data" if self.settings.origins else "")
        self.earlier = [
            (step, each if each.upload is settings.upload else replace(each, upload=None))
            for step, each in self.earlier
        ]
        self.scrolls += 1

    @property
    def has_data(self) -> bool:
        """Whether anything of a user's table is on the page, or could be brought back."""
        kept = [self.settings, self.later or self.settings, *(each for _, each in self.earlier)]
        return any(each.upload or each.whose("rows") for each in kept)

    def forget_data(self) -> None:
        """The rows and all that came from them: totals, names, findings and a pinned curve."""
        if self.has_data:
            self.take_data(editing.without_data(self.page, self.settings))
            self.earlier = []

    def link(self, *, compact: bool = False) -> str:
        """The address to share. Whoever opens it is not the presenter."""
        if self.host:
            return self.host.link()
        query = links.write(self.page, self.settings.changed({PRESENT: False, COMPACT: compact}))
        return links.address(st.context.url or "", links.fitted(query))
