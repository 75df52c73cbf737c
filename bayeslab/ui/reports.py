"""Input from our own scripts, such as presses and strokes, in order and with none lost.

Streamlit merges messages that come close together. So the browser repeats each report until it
hears that the report was taken. The other end is web/scripts/reports.js.
"""

from typing import Any

import streamlit as st

from bayeslab.ui.visit import Visit


def receipt(visit: Visit, key: str) -> dict[str, Any]:
    """For the data of the component with this key."""
    return {"key": key, "visit": visit.name, "taken": visit.reports_taken[key]}


def take(visit: Visit, key: str) -> list[Any]:
    """The reports from that component which are new."""
    match st.session_state.get(key, {}).get("reports"):
        case {"visit": visit.name, "first": int(first), "list": [*reports]}:
            new = reports[max(visit.reports_taken[key] - first, 0) :]
            if new:
                visit.reports_taken[key] = first + len(reports)
            return new
    return []
