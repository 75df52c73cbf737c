"""What the benchmarks share: the pages, the baseline, timing and printing."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from urllib.parse import urlencode

from bayeslab.core import links
from bayeslab.core.page import Page, Panel
from bayeslab.core.settings import Settings
from bayeslab.topics.contents import CONTENTS, page_at
from benchmarks.serving import Server, serve, streamlit_run

ADDRESSES = [entry.address for entry in CONTENTS if entry.section != "Review"]


def views() -> Iterator[tuple[Page, Panel, Settings]]:
    """Every view, with the settings of the first example in which it is open."""
    for page in map(page_at, ADDRESSES):
        examples = [page.defaults, *map(page.settings_for, page.examples[1:])]
        for panel in (page.main, *page.tabs):
            for settings in [each for each in examples if panel.view and panel.when(each)][:1]:
                yield page, panel, settings.changed({page.tab: panel.key})


def query_of(page: Page, settings: Settings) -> str:
    return urlencode(links.write(page, settings))


def serve_baseline() -> AbstractContextManager[Server]:
    """From its own folder, so that it runs with Streamlit's defaults and not the app's settings."""
    script = Path(__file__).with_name("conventional.py")
    return serve(streamlit_run(script), cwd=script.parent)


def best_ms(work: Callable[[], object], repeats: int = 5) -> float:
    """By processor time, which other programs hardly change."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return 1000 * min(times)


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        cells = [
            (f"{c:,.0f}" if c >= 100 else f"{c:.2g}" if c < 10 else f"{c:.0f}")
            if isinstance(c, float)
            else str(c)
            for c in row
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
