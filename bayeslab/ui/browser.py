"""The bridge to the scripts in the browser."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from bayeslab.core import styles
from bayeslab.core.report import asset

# A part's script goes out with every update, so it only hands over to the shell's, sent once.
_HAND_OVER = """
export default (part) => {
  const start = () => window.bayeslab[part.name.slice("bayeslab_".length)](part);
  if (window.bayeslab) start();
  else addEventListener("bayeslab", start, { once: true });
  return () => window.bayeslab?.leave(part.parentElement);
};
"""


@cache
def _shell_script() -> str:
    return asset("figure.js", "patch.js", "chart.js", "stage.js", "room.js", "shell.js")


@cache
def _styles(presenting: bool) -> str:
    names = ["scene.css", "app.css", *(["presenter.css"] if presenting else [])]
    return f"<style>{asset(*names)}</style>"


@cache
def _plotly_file() -> str:
    """Streamlit serves plotly.js for its own charts, with no compression to pay for."""
    return next((Path(st.__file__).parent / "static/static/js").glob("PlotlyChart.*.js")).name


def _component(name: str, script: str) -> Callable[..., Any]:
    return st.components.v2.component(f"bayeslab_{name}", js=script, isolate_styles=False)


def style(presenting: bool) -> None:
    st.html(_styles(presenting))


def start(page: str, jump: tuple[str, int]) -> None:
    data = {"plotly": _plotly_file(), "onDark": styles.ON_DARK, "jump": [*jump, page]}
    _component("shell", _shell_script())(key="shell", data=data)


def part(name: str, key: str, data: Any = None, **callbacks: Callable[[], object]) -> None:
    _component(name, _HAND_OVER)(key=key, data=data, **callbacks)
