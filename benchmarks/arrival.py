"""A phone's first visit at 10 Mbit/s, against the conventional page."""

import statistics
from contextlib import ExitStack

from playwright.sync_api import Browser

from benchmarks.common import serve_baseline, table
from benchmarks.network import Network, network_to
from benchmarks.probe import MARKS
from benchmarks.serving import BAYESLAB, chromium, serve

_PAGE = "conjugate_models"
_PASSES = 3
# Notes when each selector first matches, in milliseconds from the start of the visit.
_WATCH = """window.seen = {};
new MutationObserver(() => {
  for (const [name, marks] of Object.entries(%r)) {
    if (!seen[name] && document.querySelector(marks)) seen[name] = performance.now();
  }
}).observe(document, {childList: true, subtree: true});"""


def _visit(browser: Browser, link: Network, path: str) -> tuple[float, float, float]:
    """Seconds to any picture of the chart and to Plotly's, and the MB until all is quiet."""
    page = browser.new_page(viewport={"width": 390, "height": 844}, is_mobile=True, has_touch=True)
    page.add_init_script(_WATCH % {"picture": f".bl-picture svg, {MARKS}", "plotly": MARKS})
    before = link.bytes
    page.goto(f"{link.address}/{path}", wait_until="commit")
    page.wait_for_function("window.seen?.plotly", timeout=120_000, polling=200)
    page.wait_for_timeout(3000)
    seen = page.evaluate("seen")
    page.close()
    return seen["picture"] / 1000, seen["plotly"] / 1000, (link.bytes - before) / 1e6


def main() -> None:
    servers = {
        "Conventional page": (serve_baseline(), ""),
        "`bayeslab`": (serve(BAYESLAB), _PAGE),
        "`streamlit run app.py`": (serve(), _PAGE),
    }
    with ExitStack() as stack:
        browser = stack.enter_context(chromium())
        sides = {}
        for name, (server, path) in servers.items():
            link = network_to(stack.enter_context(server).address, megabits=10, delay=0.02)
            sides[name] = stack.enter_context(link), path
        first, *later = [
            {name: _visit(browser, *side) for name, side in sides.items()}
            for _ in range(1 + _PASSES)
        ]
    usual = {
        name: tuple(map(statistics.median, zip(*(each[name] for each in later), strict=True)))
        for name in sides
    }
    header = ["Server", "A picture, s", "Times sooner", "Plotly's, s", "Times sooner", "MB"]
    for title, visits in (("A first visit", usual), ("The first since the server started", first)):
        theirs = visits["Conventional page"][1]
        rows = [
            [name, picture, theirs / picture, plotly, theirs / plotly, f"{megabytes:.2f}"]
            for name, (picture, plotly, megabytes) in visits.items()
        ]
        table(title, header, rows)
