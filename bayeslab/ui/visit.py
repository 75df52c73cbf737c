"""One visitor's state on one page, kept in step with the address bar."""

import secrets
from collections import deque
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from bayeslab.core import links
from bayeslab.core.frames import Frame
from bayeslab.core.page import HIDE, PRESENT, Example, Page
from bayeslab.core.settings import Changes, Control, Settings


@dataclass
class Visit:
    page: Page
    settings: Settings
    # The settings as last typed or linked, round which the sliders are laid out.
    anchors: Settings
    # The settings as the last example or file left them, to tell what the user has changed.
    start: Settings
    # The controls that the user or a link has set since then, even back to the same value.
    typed: set[Control[Any]] = field(default_factory=set)
    # The link parameters lately read or written. A run may still carry any of them.
    queries: deque[dict[str, str]] = field(default_factory=lambda: deque([{}], maxlen=40))
    link_problems: list[str] = field(default_factory=list)
    # For each box whose entry cannot be used: the entry, and why not.
    refused: dict[str, tuple[str, str]] = field(default_factory=dict)
    # Each stage's latest frame, and the settings that it shows.
    shown: dict[str, tuple[object, Frame]] = field(default_factory=dict)
    # What should scroll into view, the "top" or the "tabs", and a count that tells a new request.
    jump: tuple[str, int] = ("top", 0)
    # The dialog that is open. Streamlit alone would close it at any full run.
    dialog: str = ""
    # The name of this visit's log of coin presses, and how much of it has been applied. After a
    # restart the browser sends the last visit's log, whose flips are in the link already.
    log_name: str = field(default_factory=lambda: secrets.token_hex(8))
    log_applied: int = 0
    # Whether the widgets on screen are all there, and all fit the settings.
    drawn: bool = False

    @property
    def presenting(self) -> bool:
        return self.settings[PRESENT]

    @property
    def set_by_user(self) -> set[Control[Any]]:
        return self.typed | self.settings.differences(self.start)

    def slide(self, control: Control[Any], value: Any) -> None:
        self.settings = self.settings.changed({control: value})
        self.refused.pop(control.key, None)

    def change(self, changes: Changes) -> None:
        self.typed.update(changes)
        changes = self.page.following(self.settings, changes)
        self.settings = self.settings.changed(changes)
        self.anchors = self.anchors.changed(changes)
        self.drawn = False
        for control in changes:
            self.refused.pop(control.key, None)

    def begin(self, settings: Settings) -> None:
        settings = settings.changed(self.page.consequences(settings, settings))
        self.settings = self.anchors = self.start = settings
        self.refused, self.link_problems, self.typed = {}, [], set()
        self.drawn = False

    def reset(self) -> None:
        self.change({HIDE: False})
        self.choose(self.page.examples[0])

    def scroll(self, to: str) -> None:
        self.jump = to, self.jump[1] + 1

    def choose(self, example: Example) -> None:
        tab = example.tab or ("main" if self.settings[PRESENT] else self.page.tab.default)
        kept: Changes = {
            PRESENT: self.settings[PRESENT],
            HIDE: self.settings[HIDE],
            self.page.tab: tab,
        }
        self.begin(self.page.settings_for(example).changed(kept))
        self.scroll("tabs" if example.tab else "top")

    def open_dialog(self, name: str = "") -> None:
        """With no name, close it."""
        self.dialog = name

    def take_rows(self, settings: Settings) -> None:
        # A prior that the user stated stays theirs when the next file comes.
        changed = {c: v for c, v in settings.values.items() if v != self.settings[c]}
        start, typed = self.start.changed(changed), self.typed
        self.begin(settings)
        self.start, self.typed = start, typed
        self.scroll("top")

    def forget_data(self) -> None:
        """The rows, and all that came from them."""
        if self.settings.upload:
            self.reset()

    def forget_rows(self) -> None:
        self.settings, self.anchors, self.start = (
            replace(each, upload=None) for each in (self.settings, self.anchors, self.start)
        )
        self.drawn = False

    def write_link(self) -> None:
        """Put the settings in the address bar, unless it already says the same."""
        wanted, there = links.write(self.page, self.settings), st.query_params.to_dict()
        if (
            there == self.queries[-1]
            and links.read(self.page, there)[0].values == self.settings.values
        ):
            return
        if wanted != self.queries[-1]:
            self.queries.append(wanted)
        st.query_params.from_dict(wanted)

    def link(self) -> str:
        """The address to share. Whoever opens it is not the presenter."""
        query = links.write(self.page, self.settings.changed({PRESENT: False}))
        return links.address(st.context.url or "", query)


def arrive(page: Page) -> Visit:
    """This visitor's state on the page, from the link where that is new and else from memory."""
    state, query = st.session_state, st.query_params.to_dict()
    visit: Visit = state.setdefault(
        f"visit/{page.address}", Visit(page, page.defaults, page.defaults, page.defaults)
    )
    last: Visit | None = state.get("visit")
    visit.page = page
    if last is not visit:
        visit.dialog, visit.jump = "", ("top", visit.jump[1])
    if query and (last is not visit or query not in visit.queries):
        settings, problems = links.read(page, query)
        visit.begin(replace(settings, upload=visit.settings.upload))
        visit.start, visit.link_problems = page.defaults, problems
        visit.typed = links.set_by(page, query, settings)
        visit.queries.append(query)
        if page.open_tab(settings).key != page.open_tab(page.defaults).key:
            visit.scroll("tabs")
    if last is not None and last is not visit and PRESENT.key not in query:
        visit.change({PRESENT: last.settings[PRESENT]})
    state["visit"] = visit
    return visit
