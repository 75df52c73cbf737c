"""The downloads: an HTML report with no script and a CSV, both made from the scenes on screen."""

from collections.abc import Iterator, Sequence
from datetime import date
from html import escape
from typing import Any

from bayeslab.core import markup
from bayeslab.core.controls import Choice, Number
from bayeslab.core.display import prior_in_words, scene_of
from bayeslab.core.groups import flatten
from bayeslab.core.own_words import NOTE, NOTE_IS_THEIRS
from bayeslab.core.page import Page, Panel, read_text
from bayeslab.core.scene import Scene, Table, plain
from bayeslab.core.settings import Control, Settings
from bayeslab.core.svg.picture import figure
from bayeslab.data.export import to_csv
from bayeslab.web import asset


def _scenes(page: Page, s: Settings) -> list[tuple[Panel, Scene]]:
    """A tab with only a sentence to show, such as what it would need, is left out."""
    opened = page.open_tab(s)
    tabs = [tab for tab in page.open_tabs(s) if tab.in_report or tab is opened]
    panels = [opened] if opened.standalone else [page.main, *tabs]
    scenes = [(panel, scene_of(panel.view, s)) for panel in panels if panel.view]
    return scenes[:1] + [
        (panel, scene)
        for panel, scene in scenes[1:]
        if scene.facts or scene.charts or scene.tables or scene.code or scene.problem
    ]


def _value(control: Control[Any], s: Settings) -> str:
    shown = (control.spelled(s) if isinstance(control, Number) else control).rounded(s[control])
    return s.say(shown) if isinstance(control, Choice) else shown


def _inputs(scenes: Sequence[tuple[Panel, Scene]], s: Settings) -> Table:
    rows = [
        [c.title(s), _value(c, s)]
        for c in flatten([member for panel, _ in scenes for member in panel.members], s)
    ]
    return Table("Inputs", ["Setting", "Value"], rows)


def _question(page: Page, first: Panel, s: Settings) -> str:
    return page.asks(s, first if first.standalone else None)


def _rows(page: Page, s: Settings) -> Iterator[Sequence[str]]:
    scenes = _scenes(page, s)
    yield [page.named(s), _question(page, scenes[0][0], s), str(date.today())]
    if s[NOTE]:
        yield [NOTE_IS_THEIRS, s[NOTE]]
    titled = [(s.say(panel.title), scene) for panel, scene in scenes]
    for title, scene in [*titled, ("", Scene("", tables=[_inputs(scenes, s)]))]:
        if scene.answer:
            yield from ([], [title, scene.answer])
        yield from ([fact.label, fact.value] for fact in scene.facts)
        yield from (["Note", text] for text in (*scene.alerts, *scene.notes) if text)
        for table in scene.tables:
            yield from ([], [table.title], table.header, *table.rows)
        yield from ([line] for line in scene.code.splitlines())


def results_csv(page: Page, s: Settings) -> bytes:
    return to_csv([plain(cell) for cell in row] for row in _rows(page, s))


def report_html(page: Page, s: Settings, link: str) -> str:
    sections, scenes = [], _scenes(page, s)
    for panel, scene in scenes:
        charts = "".join(map(figure, scene.charts))
        sections.append(
            f"<section><h2>{escape(s.say(panel.title))}</h2>{markup.above(scene)}"
            f'<div class="bl-charts">{charts}</div>{markup.below(scene)}</section>'
        )
    first = scenes[0][0]
    prior = "" if first.standalone else prior_in_words(page, s)
    sections.insert(
        1, f"<section>{markup.table(_inputs(scenes, s))}<p>{escape(prior)}</p></section>"
    )
    method = markup.prose(read_text(page.address, page.framing(s).idea), s)
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(page.named(s))}: BayesLab report</title><link rel="icon" href="data:,">
<style>{asset("scene.css", "report.css")}</style></head>
<body><main><h1>{escape(page.named(s))}</h1>{markup.note(f"Made on {date.today()}.")}
<p class="bl-question">{escape(_question(page, first, s))}</p>{markup.own_note(s)}
{"".join(sections)}
<section><h2>Method</h2>{method}</section>
<section><h2>Open this in BayesLab</h2>{markup.note(page.link_caveat(s))}
<p><a href="{escape(link)}">{escape(link)}</a></p></section></main></body></html>"""
