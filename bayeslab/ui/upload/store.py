"""What a visitor has brought. It stays in memory alone, within a budget that all visitors share."""

import gc
import threading
from collections.abc import Callable, Hashable, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar, cast
from weakref import WeakSet

import pyarrow as pa
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from bayeslab.core.intake import Tables
from bayeslab.data.mapping.columns import LAPSE_WITH, ROLES
from bayeslab.errors import InputError, Question
from bayeslab.ui.visit import Visit

T = TypeVar("T")
BUDGET_BYTES = 250_000_000
# The most that reading takes for each byte of a file, which is for a well-packed workbook.
_PEAK_PER_BYTE = 50
# A class's small files are never given up.
_SLIGHT = 2_000_000
_MANY_ROWS = 50_000


@dataclass(eq=False)
class UploadStore:
    """What the dialog must remember while it is closed, when Streamlit forgets its widgets."""

    files: dict[str, bytes] = field(default_factory=dict)
    # Counts up with each new file or paste, so that choices about the last one lapse.
    version: int = 0
    entries: dict[str, Any] = field(default_factory=dict)
    # The keywords that the user has set about the present tables, and the questions put to them.
    choices: dict[str, Any] = field(default_factory=dict)
    questions: dict[str, Question] = field(default_factory=dict)
    # The page for which those were set.
    page: str = ""
    results: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)
    # The visits that may hold rows from this store, by page.
    visits: dict[str, Visit] = field(default_factory=dict)
    # Roughly the bytes held, and whether they were given up for another visitor's file.
    bytes_held: int = 0
    cleared: bool = False
    # Counts up so that the upload box starts empty again.
    clearings: int = 0
    # Counts up with each reading, so that what was made of earlier tables lapses.
    parses: int = 0
    # Frees Streamlit's own copy of the files, which it would keep as long as the visit lasts.
    release: Callable[[], None] = lambda: None

    def once(self, name: str, inputs: Hashable, work: Callable[[], T]) -> T:
        """The result of `work`, or its complaint, worked out again only when the inputs change.

        A complaint is kept as a copy, whose lack of a traceback lets the tables be freed.
        """
        if name not in self.results or self.results[name][0] != (self.version, inputs):
            self.results.pop(name, None)
            try:
                self.results[name] = (self.version, inputs), work()
            except InputError as error:
                self.results[name] = (self.version, inputs), copy(error)
        result = self.results[name][1]
        if isinstance(result, InputError):
            raise copy(result)
        return cast(T, result)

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
        key, value = f"upload-{name}", self.entries.get(name, start)
        if options and not all(
            v in options[0] for v in (value if isinstance(value, list) else [value])
        ):
            value = start
            st.session_state.pop(key, None)
        # As the default too, to which a widget falls back whenever the browser builds it anew.
        if isinstance(value, list):
            more["default"] = value
        else:
            more |= {"index": options[0].index(value)} if options else {"value": value}
        self.entries[name] = widget(label, *options, key=key, **more)
        return self.entries[name]

    def choose(self, keyword: str, value: object) -> None:
        for dependent in LAPSE_WITH.get(keyword, ()):
            self.choices.pop(dependent, None)
            self.questions.pop(dependent, None)
        self.choices[keyword] = value

    def renew(self) -> None:
        """For a new file or text. Only the chosen columns stay, for a file that was corrected."""
        self.version += 1
        self.choices = {key: self.choices[key] for key in ROLES if key in self.choices}
        self.questions.clear()
        self.results.clear()

    def drop_large_rows(self, keep: Visit | None = None) -> None:
        """Their totals stay, and with them the answer."""
        for visit in list(self.visits.values()):
            rows = visit.settings.upload
            if rows and visit is not keep and len(rows.sample.values) > _MANY_ROWS:
                visit.forget_rows()

    def clear(self) -> None:
        self.files, self.bytes_held = {}, 0
        self.clearings += 1
        self.entries.pop("text", None)
        self.renew()
        self.release()

    def parse(self, size: int, read: Callable[[], Tables]) -> Tables:
        """Read `size` bytes of tables, one visitor at a time, after making room for them."""
        with _parsing:
            needed = min(_PEAK_PER_BYTE * size, BUDGET_BYTES)
            others = sorted(_stores - {self}, key=lambda store: store.bytes_held)
            while (
                others
                and others[-1].bytes_held > _SLIGHT
                and needed + sum(d.bytes_held for d in others) > BUDGET_BYTES
            ):
                other = others.pop()
                other.clear()
                other.drop_large_rows()
                other.cleared = True
            if size > _SLIGHT:
                self.drop_large_rows()
                _return_memory()
            self.bytes_held, self.cleared = size, False
            _stores.add(self)
            self.parses += 1
            tables = read()
            self.bytes_held += 2 * sum(
                int(table.memory_usage(deep=True).sum()) for table in tables.values()
            )
            return tables


# Arrow's own allocator keeps freed memory for the thread that used it, and every run has a new one.
pa.set_memory_pool(pa.system_memory_pool())
_parsing = threading.Lock()
_stores: WeakSet[UploadStore] = WeakSet()


def _return_memory() -> None:
    gc.collect()
    pa.default_memory_pool().release_unused()


def store_of(visit: Visit) -> UploadStore:
    store: UploadStore = st.session_state.setdefault("uploads", UploadStore())
    store.visits[visit.page.address] = visit
    if context := get_script_run_ctx():
        store.release = partial(context.uploaded_file_mgr.remove_session_files, context.session_id)
    return store
