"""The styles and scripts for the browser, as text to put in a page."""

import json
import re
from importlib.resources import files

_IMPORTED = re.compile(r'from "\./([\w.]+)"')


def asset(*names: str) -> str:
    """The text of these files, joined in order."""
    return "\n".join((files(__name__) / name).read_text(encoding="utf-8") for name in names)


def _sources(name: str) -> dict[str, str]:
    """A module and all that it imports, each after those that it needs."""
    text = asset(f"scripts/{name}")
    needed = [_sources(imported) for imported in _IMPORTED.findall(text)]
    return {key: source for each in needed for key, source in each.items()} | {name: text}


def script(name: str) -> str:
    """One script that carries a module and its imports, and loads them as `loadedModule`."""
    sources = json.dumps(_sources(name)).replace("</", r"<\/")
    return f"{asset('scripts/loader.js')}\nconst loadedModule = loadModules({sources});\n"
