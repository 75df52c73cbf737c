"""The address bar. It is read when a visitor comes to a page, and from then on only written."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from urllib.parse import urlencode

import streamlit as st

from bayeslab.core import links
from bayeslab.core.page import KEPT_ACROSS_PAGES, Page
from bayeslab.core.settings import Settings
from bayeslab.ui.visit import Visit

Query = dict[str, str]


@dataclass
class _Bar:
    """What one browser tab's address says, and has said."""

    query: Query = field(default_factory=dict)
    # The settings that it stands for, less the rows, which this must not keep in memory.
    settings: Settings | None = None
    # When it was set, so that the browser can tell an old message from a new one.
    since: float = 0
    # The hash of each query so far, with the page that it was a link to, or None if we wrote it.
    seen: dict[int, str | None] = field(default_factory=dict)


def _bar() -> _Bar:
    bar: _Bar = st.session_state.setdefault("address bar", _Bar())
    return bar


def _hash(query: Query) -> int:
    return hash(frozenset(query.items()))


def visit_to(page: Page) -> Visit:
    """This visitor's state on the page, whether or not they are on it."""
    visit: Visit = st.session_state.setdefault(
        f"visit/{page.address}", Visit(page, page.start, page.start)
    )
    return visit


_guest: ContextVar[Visit | None] = ContextVar("guest", default=None)


@contextmanager
def hosting(visit: Visit) -> Iterator[None]:
    """Within this, a page's script shows this visit, and the address stays its host's."""
    token = _guest.set(visit)
    try:
        yield
    finally:
        _guest.reset(token)


def arrive(page: Page) -> Visit:
    """This visitor's state on the page, from the link where that is new and else from memory."""
    if guest := _guest.get():
        return guest
    state, bar, visit = st.session_state, _bar(), visit_to(page)
    last: Visit | None = state.get("visit")
    visit.page, state["visit"] = page, visit
    if last is visit:
        return visit
    visit.open_dialog(visit.dialog_on_arrival)
    visit.dialog_on_arrival = ""
    query = st.query_params.to_dict()
    # Back brings a query of ours, which what was entered since then has outdated. In a quick
    # change of page, a query can also be the last page's.
    if not links.is_bare(query) and bar.seen.setdefault(_hash(query), page.address) == page.address:
        _open(visit, query)
    else:
        query = {}
    stands_for = visit.settings if query else page.start
    bar.query, bar.settings, bar.since = query, replace(stands_for, upload=None), time.time()
    if last is not None:
        visit.change(last.settings.only(c for c in KEPT_ACROSS_PAGES if c.key not in query))
    return visit


def _open(visit: Visit, query: Query) -> None:
    page = visit.page
    settings, problems = links.read(page, query)
    rows = visit.settings.upload if settings.whose("rows") else None
    visit.begin(replace(settings, upload=rows), "link" if visit.settings.origins else "")
    visit.link_problems = problems


def write(visit: Visit) -> dict[str, object]:
    """Tell Streamlit the page's query, and give what web/scripts/address.js needs to show it."""
    visit = visit.host or visit
    bar, settings = _bar(), replace(visit.settings, upload=None)
    if settings != bar.settings:
        bar.query, bar.settings = links.fitted(links.write(visit.page, settings)), settings
        bar.since, bar.seen[_hash(bar.query)] = time.time(), None
    # Streamlit passes it to a page that frames the app, and back to a server that has restarted.
    if st.query_params.to_dict() != bar.query:
        st.query_params.from_dict(bar.query)
    return {
        "page": visit.page.address,
        "query": urlencode(bar.query, safe=links.UNESCAPED),
        "since": bar.since,
    }
