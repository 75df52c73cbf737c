"""Widgets made from controls. The visit holds the values; a widget only shows and changes one."""

import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bayeslab.core import markup
from bayeslab.core.controls import Choice, Number, Switch
from bayeslab.core.groups import lines
from bayeslab.core.settings import Control, Member
from bayeslab.errors import InputError
from bayeslab.ui.keys import bound, present_key
from bayeslab.ui.visit import Visit

_MARKDOWN = re.compile(r"[\\`*_\[\]<>$~#|&]")
# An escape does not stop an emoji, a link, a dash or a list. An invisible character here does.
_PATTERNS = re.compile(
    r"(?<=:)(?=\S)|(?<=www)(?=\.)|(?=@)|(?<=[-<>~])(?=[-=>])|^(?=[-+]|\d+[.)])", re.I
)


def message(*texts: str) -> None:
    """Not st.error, which would read a user's text as Markdown."""
    st.html(f'<div role="alert">{"".join(map(markup.alert, texts))}</div>')


def remark(text: str) -> None:
    st.html(markup.note(text))


def typeset(html: str) -> None:
    """HTML from `markup` that may hold a formula, which `st.html` would drop."""
    # On one line it is a single block of HTML, in which nothing is read as Markdown.
    st.markdown(f"<div>{' '.join(html.splitlines())}</div>", unsafe_allow_html=True)


def label(text: str) -> str:
    """For a widget, which reads its label as Markdown. A label can hold a user's words."""
    return _MARKDOWN.sub(r"\\\g<0>", _PATTERNS.sub("\u2060", text))


def entry(visit: Visit, place: str, control: Control[Any], *, labelled: bool = True) -> None:
    """A menu, a switch or a box to type in."""
    settings = visit.settings
    value, title = settings[control], control.title(settings)
    shared: dict[str, Any] = {"help": control.help or None}
    shared["label_visibility"] = "visible" if labelled else "collapsed"
    if isinstance(control, Choice | Switch):
        # The browser knows an option by its words, so other nouns call for another widget.
        place += f"{abs(hash(settings.nouns))}" * settings.is_renamed
        shared |= bound(visit, place, control.key, value, lambda now: visit.change({control: now}))
        if isinstance(control, Choice):
            st.selectbox(
                label(title),
                list(control.options),
                list(control.options).index(value),
                format_func=lambda option: settings.say(control.show(option)),
                filter_mode=None,
                **shared,
            )
        else:
            st.toggle(label(title), bool(value), **shared)
        return

    box = control.spelled(settings) if isinstance(control, Number) else control
    text = box.in_box(value) if isinstance(box, Number) else value
    # The same value is respelled in place, "80" as "80%", since a new box would lack the focus.
    with suppress(InputError, KeyError):
        key = present_key(visit, f"{place}-box", control.key)
        if st.session_state[key] != text and box.from_box(st.session_state[key]) == value:
            st.session_state[key] = text
    text = visit.refused.get(control.key, (text,))[0]

    def typed(entered: str) -> None:
        try:
            visit.change({control: box.from_box(entered)})
        except InputError as error:
            visit.refused[control.key] = entered, f"{title}: {error}"

    st.text_input(
        label(title), text, **bound(visit, f"{place}-box", control.key, text, typed), **shared
    )


def entries(
    visit: Visit, place: str, members: Sequence[Member], without: Sequence[Control[Any]] = ()
) -> None:
    """Boxes for these controls, each once, with a message under any entry that cannot be used."""
    seen = {control.key for control in without}
    rows = list(lines(members, visit.settings))
    in_rows = {control.key for line in rows if len(line) > 1 for control in line}
    headed: list[str] = []
    for line in rows:
        fresh = [c for c in line if c.key not in seen and (len(line) > 1 or c.key not in in_rows)]
        seen.update(control.key for control in fresh)
        # The lines of a table share one line of headings.
        headings = [control.heading(visit.settings) for control in fresh]
        in_table = len(fresh) > 1 and all(headings)
        if in_table and headings != headed:
            headed = headings
            st.html(f'<div class="bl-headings">{"".join(map(markup.note, headings))}</div>')
        with (
            st.container(horizontal=True, wrap=False, vertical_alignment="bottom")
            if len(fresh) > 1
            else nullcontext()
        ):
            for control in fresh:
                entry(visit, place, control, labelled=not in_table)
        if fresh:
            refusals(visit, fresh)


def refusals(visit: Visit, controls: Sequence[Control[Any]]) -> None:
    # The place is always kept. If a message moved the next line, its boxes would be made anew, and
    # lose the focus and what is being typed.
    with st.empty():
        if texts := [visit.refused[c.key][1] for c in controls if c.key in visit.refused]:
            message(*texts)


def menu(visit: Visit, label: str, key: str, **options: Any) -> Any:
    """A popover whose content is computed only while it is open."""

    def toggled() -> None:
        visit.drawn = False  # This can come with a request for frames, which runs no menu.

    name = f"{visit.page.address}-{key}-{visit.editions['menu', key]}"
    return st.popover(label, key=name, on_change=toggled, **options)


def closing(visit: Visit, key: str) -> Callable[[], None]:
    """A callback that closes that menu. A new one replaces it, as the browser would reopen it."""
    return lambda: visit.editions.update([("menu", key)])


def drawer(name: str) -> DeltaGenerator:
    """For a long menu. The styles give it the height of the screen, over the sliders."""
    return st.container(key=f"drawer-{name}")
