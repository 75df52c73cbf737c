"""The downloads: a self-contained HTML report and a CSV, both made from the scenes on screen."""

from collections.abc import Iterator, Sequence
from html import escape

from bayeslab.core import frames, markup
from bayeslab.core.display import prior_in_words, scene_of
from bayeslab.core.groups import flatten
from bayeslab.core.page import Page, Panel, read_text
from bayeslab.core.scene import Scene, Table, plain
from bayeslab.core.settings import Settings
from bayeslab.data.export import to_csv
from bayeslab.web import asset, script


def _panels(page: Page, s: Settings) -> list[Panel]:
    chosen = [tab for tab in page.open_tabs(s) if tab.in_report or tab is page.open_tab(s)]
    return [page.main, *chosen]


def _scenes(page: Page, s: Settings) -> list[tuple[str, Scene]]:
    return [(panel.title, scene_of(panel.view, s)) for panel in _panels(page, s) if panel.view]


def _inputs(page: Page, s: Settings) -> Table:
    controls = flatten([m for panel in _panels(page, s) for m in panel.members], s)
    return Table("Inputs", ["Setting", "Value"], [[c.title(s), c.rounded(s[c])] for c in controls])


def _rows(page: Page, s: Settings) -> Iterator[Sequence[str]]:
    yield [page.title, page.question]
    for title, scene in [*_scenes(page, s), ("", Scene("", tables=[_inputs(page, s)]))]:
        if scene.answer:
            yield from ([], [title, scene.answer])
        yield from ([fact.label, fact.value] for fact in scene.facts)
        yield from (["Note", text] for text in (*scene.alerts, *scene.notes) if text)
        for table in scene.tables:
            yield from ([], [table.title], table.header, *table.rows)


def results_csv(page: Page, s: Settings) -> bytes:
    return to_csv([plain(cell) for cell in row] for row in _rows(page, s))


def report_html(page: Page, s: Settings, link: str) -> str:
    # Only a report needs these two, and Plotly is slow to import.
    from markdown_it import MarkdownIt
    from plotly.offline import get_plotlyjs

    sections, figures = [], []
    for title, scene in _scenes(page, s):
        charts = "".join(
            '<figure class="bl-chart'
            f' bl-{chart.size}"><figcaption>{escape(chart.title)}</figcaption><div class="bl-plot"'
            f' role="img" aria-label="{escape(plain(chart.about))}"></div></figure>'
            for chart in scene.charts
        )
        figures += [chart.figure() for chart in scene.charts]
        sections.append(
            f"<section><h2>{escape(title)}</h2>{markup.above(scene)}"
            f'<div class="bl-charts">{charts}</div>{markup.below(scene)}</section>'
        )
    prior = prior_in_words(page, s)
    sections.insert(1, f"<section>{markup.table(_inputs(page, s))}<p>{escape(prior)}</p></section>")
    method = MarkdownIt("commonmark").enable("table").render(read_text(page.address))
    data = frames.to_json(figures).replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(page.title)}: BayesLab report</title><link rel="icon" href="data:,">
<style>{asset("scene.css", "report.css")}</style></head>
<body><main><h1>{escape(page.title)}</h1><p class="bl-question">{escape(page.question)}</p>
{"".join(sections)}
<section><h2>Method</h2>{method}</section>
<section><h2>Open this in BayesLab</h2>{markup.note(page.link_caveat(s))}
<p><a href="{escape(link)}">{escape(link)}</a></p></section></main>
<script>{get_plotlyjs()}</script>
<script type="application/json" id="figures">{data}</script>
<script type="module">{script("report.js")}</script></body></html>"""
