"""Links are a stored format: this module alone reads, checks and writes them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

from bayeslab.core import editing
from bayeslab.core.groups import flatten
from bayeslab.core.own_words import WORDS
from bayeslab.core.page import (
    GUESS_FOR,
    HIDE,
    MY_GUESS,
    PIN,
    PRESENT,
    Lead,
    Page,
    fits_a_link,
)
from bayeslab.core.settings import Control, Origin, Settings
from bayeslab.errors import InputError, quoted

VERSION = "1"
# Mail programs, social sites and Streamlit itself add these.
_FOREIGN = ("utm_", "fbclid", "gclid", "embed")
# The parameters that list which values are the user's, and which are a file's.
_ORIGINS: Mapping[Origin, str] = {"user": "own", "rows": "from_file"}
_NONE = "none"
TOO_LONG = "_too_long_"
# These mean nothing special in a query, and a recipe is a third as long with them left alone.
UNESCAPED = "/,:*"


def write(page: Page, settings: Settings) -> dict[str, str]:
    """Every setting in use, defaults too, so that no later default can change what is shown."""
    used = {*page.in_use(settings), *settings.origins}
    query = {"v": VERSION} | {
        key: control.to_link(settings[control])
        for key, control in page.controls.items()
        if control in used or settings[control] != page.defaults[control]
    }
    for origin, parameter in _ORIGINS.items() if page.models else ():
        keys = ".".join(k for k, c in page.controls.items() if settings.origins.get(c) == origin)
        if keys or origin == "user":
            query[parameter] = keys or _NONE
    return query


def fitted(query: Mapping[str, str]) -> dict[str, str]:
    """For an address. A server would answer one that is too long with a bare error page."""
    return {key: text if fits_a_link(text) else TOO_LONG for key, text in query.items()}


def parsed(query: str) -> dict[str, str]:
    """An empty value counts: it can stand for a box that was emptied."""
    return dict(parse_qsl(query, keep_blank_values=True))


def is_bare(query: Mapping[str, str]) -> bool:
    """Whether an address says nothing to the page."""
    return all(key.startswith(_FOREIGN) for key in query)


def read(page: Page, query: Mapping[str, str]) -> tuple[Settings, list[str]]:
    """The settings in a link, and a message for each part of it that cannot be used."""
    settings, problems = _as_written(page, page.upgraded(query))
    model = page.model(settings)
    data = flatten(model.data.summary, settings) if model else []
    if not (lost := [control.key for control in data if query.get(control.key) == TOO_LONG]):
        return settings, problems
    # What went with the data, such as their words, must not describe the example.
    settings, problems = read(page, {key: text for key, text in query.items() if key not in lost})
    what = "groups" if model and model.data.purpose == "groups" else "data"
    notice = (
        f"The {what} did not fit in the link, so this is only an example. To see the real answer,"
        " open “Your data” and give them again."
    )
    return editing.without_data(page, settings), [notice, *problems]


def _as_written(page: Page, query: Mapping[str, str]) -> tuple[Settings, list[str]]:
    changes, problems = {}, []
    for key, text in query.items():
        if control := page.controls.get(key):
            try:
                if text == TOO_LONG:
                    raise InputError("it was too long for a link, and must be entered again.")
                changes[control] = control.from_link(text)
            except InputError as error:
                usual = control.show(page.defaults[control])
                instead = f"The page uses {usual} instead." if usual else "It is left out."
                problems.append(f"In the link, {key}: {error} {instead}")
        elif key == "v" and text != VERSION:
            problems.append(
                f"The link is in format {quoted(text)}, and this BayesLab knows format {VERSION}. "
                "Update BayesLab to be sure of seeing what was shared."
            )
        elif key not in ("v", *_ORIGINS.values()) and not key.startswith(_FOREIGN):
            problems.append(
                f"In the link, {quoted(key)} is no setting of this page. It is ignored."
            )
    settings = page.defaults.changed(changes)
    if settings[MY_GUESS] and not settings[GUESS_FOR]:
        settings = settings.changed({GUESS_FOR: page.stamp(settings)})
    if _ORIGINS["user"] not in query:
        own = _departures(page, settings) if "v" in query else changes
        return settings.set_by("user", settings.only({*own} - {*page.viewing})), problems[:8]
    for origin, parameter in _ORIGINS.items():
        keys = query.get(parameter, "").split(".")
        listed = {page.controls[key] for key in keys if key in page.controls}
        settings = settings.set_by(origin, settings.only(listed - {*page.viewing}))
    return settings, problems[:8]


def _departures(page: Page, settings: Settings) -> set[Control[Any]]:
    """For a link that names every value but no origin: what differs from the nearest example."""
    examples = [page.examples[0], *(example for example in page.examples if example.real)]
    return min((settings.differences(page.settings_for(each)) for each in examples), key=len)


def followed(lead: Lead, settings: Settings, page: Page) -> tuple[Settings, list[str]]:
    """The settings with which a lead opens its page, and a message for each that it cannot."""
    there, problems = read(page, lead.query(settings))
    if not (rows := lead.rows(settings)):
        return there, problems
    # The query describes those rows, and must go with them when other data come.
    described = there.only(there.whose("user") - {page.model_menu})
    there = editing.with_rows(page, replace(there, origins={}), rows)
    return there.set_by("rows", described), problems


def address(base: str, query: Mapping[str, str]) -> str:
    return f"{base}?{urlencode(query, safe=UNESCAPED)}"


def pin(page: Page, settings: Settings) -> str:
    """The present settings as the value of the `pin` parameter."""
    unpinned = page.defaults.only([PIN, HIDE, PRESENT, MY_GUESS, GUESS_FOR, *WORDS])
    bare = replace(settings, origins={}).changed(unpinned)
    return urlencode(write(page, bare))


def pinned(page: Page, settings: Settings) -> Settings | None:
    return read(page, parsed(settings[PIN]))[0] if settings[PIN] else None
