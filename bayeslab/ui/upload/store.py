"""What a visitor has brought to the dialog, and what they have chosen about it."""

import time
from collections.abc import Callable, Hashable, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import streamlit as st

from bayeslab.core.formats import listed
from bayeslab.data.mapping.columns import LAPSE_WITH
from bayeslab.errors import InputError, Question
from bayeslab.inference.kinds import Kind
from bayeslab.ui.upload.kept import KeptFile
from bayeslab.ui.upload.memory import BUDGET, SMALL_FILE, Account, Claim
from bayeslab.ui.visit import Visit

T = TypeVar("T")


@dataclass(eq=False)
class UploadStore:
    """What the dialog must remember while it is closed, when Streamlit forgets its widgets."""

    account: Account = field(default_factory=BUDGET.open_account)
    # One file, or one for each arm, by the name to show; and the pasted text.
    files: dict[str, KeptFile] = field(default_factory=dict)
    pasted: KeptFile | None = None
    # By Streamlit's id: files that the dialog has yet to take, or the size of one that is refused.
    arrived: dict[str, KeptFile | int] = field(default_factory=dict)
    # How many files are waiting for room on the server.
    waiting: int = 0
    # Streamlit's id of the dialog, by which the server shows it again to say so.
    fragment: str = ""
    # Whether the next file is another arm, and not a replacement.
    adding: bool = False
    # Why the last file or text is not open.
    notice: str = ""
    # Counts up with each new file or paste, so that choices about the last one lapse.
    version: int = 0
    # Counts up so that Streamlit forgets what was in the boxes for a file and for text.
    clearings: int = 0
    entries: dict[str, Any] = field(default_factory=dict)
    # The keywords that the user has set about the present tables, and the questions put to them.
    choices: dict[str, Any] = field(default_factory=dict)
    questions: dict[str, Question] = field(default_factory=dict)
    # The page for which those were set.
    page: str = ""
    # The room for the tables, whose cache holds them and all that was made of them.
    claim: Claim = field(default_factory=lambda: Claim(0, 0))
    # Counts up with each reading, so that what was made of earlier tables lapses.
    parses: int = 0
    # The visits that may hold rows from this store, by page.
    visits: dict[str, Visit] = field(default_factory=dict)
    last_shown: float = field(default_factory=time.monotonic)

    def show_on(self, visit: Visit) -> None:
        address = visit.page.address
        if self.page != address:
            # Another page asks other questions of the same file.
            self.page, self.choices, self.questions = address, {}, {}
        self.visits[address], self.last_shown = visit, time.monotonic()
        visit.on_reset = lambda: self.clear() if self.page == address else None

    def hand_to(self, visit: Visit, kind: Kind) -> None:
        """For that page to read as this kind of data, with what was chosen about the file."""
        self.page = visit.page.address
        self.show_on(visit)
        self.choose("kind", kind)

    def once(self, name: str, inputs: Hashable, work: Callable[[], T]) -> T:
        """The result of `work`, or its complaint, worked out again only when the inputs change.

        A complaint is kept as a copy, whose lack of a traceback lets the tables be freed.
        """
        results = self.claim.cache
        if (kept := results.get(name)) is None or kept[0] != inputs:
            kept = results[name] = None
            try:
                kept = results[name] = inputs, work()
            except InputError as error:
                kept = results[name] = inputs, copy(error)
        if isinstance(kept[1], InputError):
            raise copy(kept[1])
        return cast(T, kept[1])

    def keep(
        self,
        name: str,
        widget: Callable[..., Any],
        label: str,
        *options: Sequence[Any],
        start: Any,
        **more: Any,
    ) -> Any:
        """A widget that reopens as it was left."""
        key, value = more.pop("key", f"upload-{name}"), self.entries.get(name, start)
        if options and value not in options[0]:
            value = start
            st.session_state.pop(key, None)
        # As the default too, to which a widget falls back whenever the browser builds it anew.
        more |= {"index": options[0].index(value)} if options else {"value": value}
        self.entries[name] = widget(label, *options, key=key, **more)
        return self.entries[name]

    def choose(self, keyword: str, value: object) -> None:
        for dependent in LAPSE_WITH.get(keyword, ()):
            self.choices.pop(dependent, None)
            self.questions.pop(dependent, None)
        self.choices[keyword] = value

    def drop_tables(self) -> None:
        """They are read again when they are next needed."""
        BUDGET.release(self.account, self.claim)
        self.claim = Claim(0, 0)

    def put_to_use(self) -> None:
        """The page has its rows now. A large file would take the room of many visitors."""
        self.drop_tables()
        if sum(len(file.content.data) for file in self.files.values()) > SMALL_FILE:
            names = listed(list(self.files))
            self.files = {}
            self.renew()
            self.notice = (
                f"To save memory, {names} was closed once its rows were in use. Upload it again to"
                " read it in another way."
            )

    def renew(self) -> None:
        """For a new file or text, which is proposed afresh."""
        self.version += 1
        self.choices, self.questions, self.notice, self.adding = {}, {}, "", False
        self.drop_tables()

    def new_boxes(self) -> None:
        """Files that are still on their way to the old box are dropped."""
        self.clearings += 1
        self.arrived, self.adding = {}, False

    def clear(self, notice: str = "") -> None:
        """Forget the files, the text and all choices. Rows that a page uses are the page's."""
        self.files, self.pasted = {}, None
        self.entries.pop("text", None)
        self.new_boxes()
        self.renew()
        self.notice = notice

    def forget(self) -> None:
        """All of the visitor's data, here and on every page."""
        self.clear()
        for visit in self.visits.values():
            visit.forget_data()
