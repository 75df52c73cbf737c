"""Links are a stored format: this module alone reads, checks and writes them."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, urlencode

from bayeslab.core.page import HIDE, PIN, PRESENT, Page
from bayeslab.core.settings import Control, Settings
from bayeslab.errors import InputError, quoted

VERSION = "1"
# Mail programs, social sites and Streamlit itself add these.
_FOREIGN = ("utm_", "fbclid", "gclid", "embed")


def write(page: Page, settings: Settings) -> dict[str, str]:
    """Every setting in use, defaults too, so that no later default can change what is shown."""
    used = {control.key for control in page.in_use(settings)}
    return {"v": VERSION} | {
        key: control.to_link(settings[control])
        for key, control in page.controls.items()
        if key in used or settings[control] != page.defaults[control]
    }


def read(page: Page, query: Mapping[str, str]) -> tuple[Settings, list[str]]:
    """The settings in a link, and a message for each part of it that cannot be used."""
    changes, problems = {}, []
    for key, text in query.items():
        if control := page.controls.get(key):
            try:
                changes[control] = control.from_link(text)
            except InputError as error:
                instead = control.show(page.defaults[control]) or "nothing"
                problems.append(f"In the link, {key}: {error} The page uses {instead} instead.")
        elif key == "v" and text != VERSION:
            problems.append(
                f"The link is in format {quoted(text)}, and this BayesLab knows format {VERSION}. "
                "Update BayesLab to be sure of seeing what was shared."
            )
        elif key != "v" and not key.startswith(_FOREIGN):
            problems.append(
                f"In the link, {quoted(key)} is no setting of this page. It is ignored."
            )
    return page.defaults.changed(changes), problems[:8]


def set_by(page: Page, query: Mapping[str, str], settings: Settings) -> set[Control[Any]]:
    """The controls that a link chooses. One that the app wrote names even those left alone."""
    named = {page.controls[key] for key in query if key in page.controls}
    return settings.differences(page.defaults) if "v" in query else named


def address(base: str, query: Mapping[str, str]) -> str:
    return f"{base}?{urlencode(query, safe='/')}"


def pin(page: Page, settings: Settings) -> str:
    """The present settings as the value of the `pin` parameter."""
    bare = settings.changed({PIN: "", HIDE: False, PRESENT: False})
    return urlencode(write(page, bare))


def pinned(page: Page, settings: Settings) -> Settings | None:
    return read(page, dict(parse_qsl(settings[PIN])))[0] if settings[PIN] else None
