"""The lesson that a teacher is making. The browser keeps it, so that a reload loses nothing."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import streamlit as st

from bayeslab.errors import InputError
from bayeslab.lessons import stored
from bayeslab.lessons.stored import Lesson
from bayeslab.ui import browser, widgets

_MOST_UNDONE = 30
_KEY = "draft-keeper"


@dataclass
class Draft:
    lesson: Lesson = field(default_factory=Lesson)
    # Counts the changes, in every tab of the browser. The higher count is the newer lesson.
    edition: int = 0
    earlier: list[Lesson] = field(default_factory=list)
    # The last that gave way to another as a whole. The browser keeps that too.
    replaced: Lesson | None = None
    problem: str = ""
    # Whether the browser has said what it holds. Until then a change could overwrite that.
    known: bool = False

    def change(self, changed: Callable[[Lesson], Lesson]) -> bool:
        try:
            lesson = changed(self.lesson)
        except InputError as error:
            self.problem = str(error)
            return False
        if lesson != self.lesson:
            self.earlier = [*self.earlier[1 - _MOST_UNDONE :], self.lesson]
            self.lesson, self.edition = lesson, self.edition + 1
        return True

    def become(self, lesson: Lesson) -> None:
        """Copying one shipped lesson after another does not push the teacher's own out of reach."""
        is_own = self.lesson not in map(stored.shipped, stored.SHIPPED)
        if self.lesson.steps and is_own and lesson != self.lesson:
            self.replaced = self.lesson
        elif lesson == self.replaced:
            self.replaced = None
        self.change(lambda _: lesson)

    def undo(self) -> None:
        if self.earlier:
            self.lesson, self.edition = self.earlier.pop(), self.edition + 1

    def show_problem(self) -> None:
        with st.empty():
            if self.problem:
                widgets.message(self.problem)
        self.problem = ""


def draft() -> Draft:
    mine: Draft = st.session_state.setdefault("my lesson", Draft())
    return mine


def is_begun() -> bool:
    return "my lesson" in st.session_state


def keep_in_browser() -> None:
    """For the end of a run, when the lesson has had its changes."""
    mine = draft()

    def told() -> None:
        mine.known = True
        match st.session_state.get(_KEY, {}).get("kept"):
            case {"edition": int(edition), "texts": [*texts]} if edition > mine.edition:
                mine.edition = edition
                with suppress(InputError):  # Whatever else is there is no lesson to lose.
                    mine.lesson, *replaced = (stored.unpacked(str(text)) for text in texts or [""])
                    mine.replaced = next(iter(replaced), None)

    texts = [lesson.packed() for lesson in (mine.lesson, mine.replaced) if lesson]
    data = {"edition": mine.edition, "texts": texts, "known": mine.known}
    browser.part("keeper", _KEY, data, on_kept_change=told)
