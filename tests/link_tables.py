"""The tables of docs/links.md, made from the controls. Run this module to renew them."""

import re

from bayeslab.core.controls import Choice, Number, Switch
from bayeslab.core.own_words import WORDS
from bayeslab.topics.contents import CONTENTS, HOME
from tests.catalogue import LINKABLE, ROOT

DOC = ROOT / "docs/links.md"
MARK = "<!-- The rest is made from the controls: python -m tests.link_tables -->\n"


def _spelled(number):
    return f"{number:.9g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")


def _values(control, default):
    if isinstance(control, Number):
        return f"{_spelled(control.low)} to {_spelled(control.high)}"
    if isinstance(control, Choice):
        return ", ".join(key for key in control.options if key != default)
    if isinstance(control, Switch):
        return control.to_link(not default)
    return control.help or f"up to {control.longest:,} characters"


def _section(page):
    # The cells of a list differ only by their number, or by their arm's letter.
    lists = {}
    for key, control in page.controls.items():
        stem = re.sub(r"^[a-j]_", "a_", re.sub(r"\d+$", "1", key))
        lists.setdefault(stem if stem in page.controls else key, []).append(control)
    tabs = ", ".join(f"`{tab.key}`" for tab in page.tabs)
    lines = [
        "## The home page" if page.address == HOME else f"## `{page.address}`",
        *(["", f"Tabs: {tabs}."] if tabs else []),
        "",
        "| Parameter | Meaning | Default | Other values |",
        "|---|---|---|---|",
    ]
    for cells in lists.values():
        if (control := cells[0]) not in (*page.viewing, *WORDS):
            keys = " to ".join(dict.fromkeys(f"`{cell.key}`" for cell in (cells[0], cells[-1])))
            default = page.defaults[control]
            row = (
                keys,
                control.title(page.defaults),
                control.to_link(default),
                _values(control, default),
            )
            lines.append(f"| {' | '.join(row)} |")
    return "\n".join(lines) + "\n"


def renewed():
    addresses = [HOME, *(entry.address for entry in CONTENTS if entry.address in LINKABLE)]
    head = DOC.read_text(encoding="utf-8").partition(MARK)[0]
    return "\n".join([head + MARK, *(_section(LINKABLE[address]) for address in addresses)])


if __name__ == "__main__":
    DOC.write_text(renewed(), encoding="utf-8")
