"""A page's answer in one call, with no browser."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import pandas as pd

from bayeslab.core import editing, intake, links, markup
from bayeslab.core.controls import Bound
from bayeslab.core.display import scene_of
from bayeslab.core.intake import File
from bayeslab.core.own_words import NOTE, NOTE_IS_THEIRS, QUESTION, TITLE
from bayeslab.core.page import Page
from bayeslab.core.report import report_html
from bayeslab.core.scene import Scene, plain
from bayeslab.core.settings import Settings
from bayeslab.core.svg.picture import figure
from bayeslab.errors import InputError, quoted
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.topics.contents import CONTENTS, HOME, page_at

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True, repr=False)
class Answer:
    """What a page shows. `str()` gives all its words, and a notebook shows its charts as well."""

    text: str
    alerts: list[str]
    verdict: str | None
    posteriors: list[Distribution]
    link: str
    _page: Page = field(compare=False)
    _settings: Settings = field(compare=False)
    # The first screen, and then the tab that the link names.
    _scenes: Sequence[Scene] = field(compare=False)

    @cached_property
    def figures(self) -> list["Figure"]:
        from plotly.graph_objects import Figure  # Slow to import, and not always wanted.

        look = {"template": "simple_white", "showlegend": False, "barmode": "overlay"}
        return [
            Figure(chart.figure()).update_layout(look, title=chart.title.replace("\n", "<br>"))
            for scene in self._scenes
            for chart in scene.charts
        ]

    def html(self) -> str:
        """The report that the page's Share menu downloads."""
        return report_html(self._page, self._settings, self.link)

    def __str__(self) -> str:
        s = self._settings
        lines = [s[TITLE], s[QUESTION], s[NOTE] and f"{NOTE_IS_THEIRS}: {s[NOTE]}"]
        for scene in self._scenes:
            lines += [scene.answer, *(f"{fact.label}: {fact.value}" for fact in scene.facts)]
            lines += self.alerts if scene is self._scenes[0] else scene.alerts
            lines += scene.notes
            for table in scene.tables:
                lines += [table.title, *map(" | ".join, (table.header, *table.rows))]
            lines.append(scene.code)
        return plain("\n".join(filter(None, lines)))

    def __repr__(self) -> str:
        return f"<Answer: {self.text}>"

    def _repr_html_(self) -> str:
        s = self._settings
        heading = "".join(markup.note(s[words]) for words in (TITLE, QUESTION) if s[words])
        return (
            heading
            + markup.own_note(s)
            + "".join(
                markup.above(scene) + "".join(map(figure, scene.charts)) for scene in self._scenes
            )
        )


def ask(
    link: str, data: File | Mapping[str, File] | Sequence[File] | None = None, **choices: Any
) -> Answer:
    """The answer of the page at `link`, from its query and from `data`, if that is given.

    `link` is a whole address, or one from the page's name on. `data` is a path, bytes or a
    DataFrame; for a test, also several, one for each arm. Keywords correct the proposed columns
    and answer a `Question`. What the page would refuse raises `InputError`.

    >>> ask("ab_test?a_successes=480&a_trials=5000&b_successes=630&b_trials=5000").verdict
    'switch'
    """
    if unknown := choices.keys() - {"sheet", *intake.READING_KEYWORDS, *intake.KEYWORDS}:
        raise TypeError(f"ask() takes no keyword {unknown.pop()!r}: see docs/api.md")
    parts = urlsplit(link.strip())
    page = _page_named(parts.path)
    query = links.parsed(parts.query)
    settings, problems = links.read(page, query)
    if data is not None:
        settings = _with_limits_stated(page, settings)
        files, sheet = _files(data), choices.pop("sheet", None) or []
        options = {key: choices.pop(key) for key in intake.READING_KEYWORDS if key in choices}
        sheets = dict.fromkeys(files, [sheet] if isinstance(sheet, str) else sheet)
        tables = intake.read_files(files, sheets, **options)
        found = intake.reading(page, settings, tables, intake.survey(page, tables), choices)
        # A link that the app wrote was about the data of that day.
        settings = editing.with_rows(page, found.settings, found.rows(), meant="v" not in query)
    elif choices:
        raise InputError(
            f"The keyword {next(iter(choices))} is about data. Put settings in the link."
        )

    tab = page.open_tab(settings)
    panels = [page.main, *([tab] if query.get("tab") == tab.key and tab is not page.main else [])]
    scenes = [scene_of(panel.view, settings) for panel in panels if panel.view]
    for scene in scenes:
        if scene.problem:
            raise InputError(scene.answer)
    first, model = scenes[0], page.model(settings)
    return Answer(
        plain(first.answer),
        [*problems, *(plain(alert) for alert in first.alerts if alert)],
        first.verdict,
        model.posteriors(settings) if model else [],
        links.address(parts._replace(query="", fragment="").geturl(), links.write(page, settings)),
        page,
        settings,
        scenes,
    )


def _with_limits_stated(page: Page, settings: Settings) -> Settings:
    """The page would ask for a limit. Here nobody can be asked, so the link's own counts."""
    bounds = (c for c in page.controls.values() if isinstance(c, Bound))
    return settings.set_by("user", settings.only(c for c in bounds if settings[c] != c.absent))


def _page_named(path: str) -> Page:
    address = path.rstrip("/").rpartition("/")[2] or HOME
    known = [HOME, *(entry.address for entry in CONTENTS if entry.section != "Review")]
    if address not in known:
        raise InputError(
            f"{quoted(address)} is no page with an answer. Give one of {', '.join(known[1:])}."
        )
    return page_at(address)


def _files(data: object) -> dict[str, File]:
    """Each table under the name to show for it."""

    def name(source: object, otherwise: str) -> str:
        return Path(source).name if isinstance(source, str | PathLike) else otherwise

    def file(source: object) -> File:
        if isinstance(source, pd.Series):
            return source.to_frame()
        if isinstance(source, str | PathLike | bytes | pd.DataFrame):
            return source
        raise InputError(f"Give a path, bytes or a DataFrame as data, not {type(source).__name__}.")

    if isinstance(data, list | tuple) and data:
        titles = [name(each, f"Table {at}") for at, each in enumerate(data, 1)]
        if len(set(titles)) < len(titles):
            titles = [f"{at}. {title}" for at, title in enumerate(titles, 1)]
        data = dict(zip(titles, data, strict=True))
    sources = data if isinstance(data, Mapping) and data else {name(data, "your data"): data}
    return {str(title): file(source) for title, source in sources.items()}
