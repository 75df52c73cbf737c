"""The bridge to the scripts in the browser."""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from bayeslab import web
from bayeslab.core import styles
from bayeslab.topics.contents import CONTENTS, HOME, UNLISTED
from bayeslab.ui import address, room_key, static_files
from bayeslab.ui.visit import Visit

_SHELL = (
    web.script("shell.js")
    + "export default async (component) => (await loadedModule).update(component);"
)
_PART = web.asset("scripts/part.js")


@cache
def _styles(layout: str) -> str:
    names = [
        "scene.css",
        "app.css",
        "controls.css",
        "coins.css",
        "hands.css",
        "waiting.css",
        "lesson.css",
        *filter(None, [layout]),
    ]
    return f"<style>{web.asset(*names)}</style>"


def _component(name: str, script: str) -> Callable[..., Any]:
    return st.components.v2.component(f"bayeslab_{name}", js=script, isolate_styles=False)


def style(visit: Visit) -> None:
    st.html(_styles("presenter.css" if visit.presenting else "compact.css" if visit.bare else ""))


def start(visit: Visit) -> None:
    """Load the scripts, and scroll to the top if the visit has newly asked for that."""
    static_files.compress_from_now_on()
    data = {
        # The copy of plotly.js that Streamlit serves for its own charts.
        "plotly": static_files.script("PlotlyChart").name,
        "onDark": styles.ON_DARK,
        "scrolls": [visit.scrolls, visit.page.address],
        "pages": [HOME, *(entry.address for entry in CONTENTS), *UNLISTED],
        "address": address.write(visit),
        "roomKey": room_key.for_browser(),
    }

    def returned() -> None:
        visit.catch_up(st.session_state.get("shell", {}).get("returned"))

    said = _component("shell", _SHELL)(
        key="shell", data=data, on_returned_change=returned, on_room_key_change=lambda: None
    )
    room_key.offered(said.get("room_key"))


@cache
def _alone(script: str) -> str:
    return web.script(script) + "export default () => {};"


def start_alone(script: str) -> None:
    """For a page with a script of its own, which needs neither shell.js nor plotly.js."""
    static_files.compress_from_now_on()
    _component("alone", _alone(script))(key="shell")


def part(name: str, key: str, data: Any = None, **callbacks: Callable[[], object]) -> None:
    """Show one of the parts that web/scripts/shell.js lists."""
    _component(name, _PART)(key=key, data=data, **callbacks)
