"""How charts follow a slider: on every view, and on each page against the conventional one."""

import statistics
from collections.abc import Iterator
from functools import cache

from playwright.sync_api import Browser

from bayeslab.core.controls import Number
from bayeslab.core.groups import flatten
from benchmarks import probe
from benchmarks.common import ADDRESSES, query_of, serve_baseline, table, views
from benchmarks.serving import Server, chromium, serve

_limit = cache(probe.drag_limit)


def _drags(browser: Browser, app: Server) -> Iterator[list[object]]:
    tab, _ = probe.open_page(browser, f"{app.address}/{ADDRESSES[0]}")
    for page, panel, settings in views():
        numbers = (c for c in flatten(page.beside(panel), settings) if isinstance(c, Number))
        if not any(number.spaced or number.placed for number in numbers):
            continue
        tab.goto(f"{app.address}/{page.address}?{query_of(page, settings)}")
        tab.wait_for_selector(".bl-stage[data-settled=true][data-missing]")
        probe.watch(tab, pause_ms=300, words=not tab.locator(probe.MARKS).count())
        slider = tab.locator("input[type=range]").first
        rate, steps = probe.drag_rate(tab, slider), probe.position(slider)[1]
        share = rate / _limit(browser, steps)
        yield [page.address, panel.key, steps + 1, f"{share:.2f}", tab.evaluate("probe.blanks")]


def drags() -> None:
    with serve() as app, chromium() as browser:
        header = ["Page", "View", "Stops", "Share of the limit", "Blank frames"]
        table("A drag along each view's first slider", header, _drags(browser, app))


def _rows(browser: Browser, app: Server, baseline: Server, delay_ms: int) -> Iterator[list[object]]:
    before = probe.measure(browser, baseline, "", delay_ms)
    pages = {address: probe.measure(browser, app, address, delay_ms) for address in ADDRESSES}
    after = probe.measure(browser, baseline, "", delay_ms)
    theirs = {name: statistics.mean([before[name], after[name]]) for name in before}
    names = ("key", "cpu", "first chart")
    for address, ours in pages.items():
        share = ours["fps"] / _limit(browser, int(ours["steps"]))
        ratios = [theirs[name] / max(ours[name], 0.1) for name in names]
        yield [address, share, *ratios, int(ours["blanks"])]
    yield ["Conventional page", theirs["fps"], *(f"{theirs[name]:,.0f} ms" for name in names), ""]


def main(delay_ms: int = 0) -> None:
    header = [
        "Page",
        "Drag, share of the limit",
        "Key, times faster",
        "CPU, times less",
        "First chart, times faster",
        "Blank frames",
    ]
    with serve() as app, serve_baseline() as baseline, chromium() as browser:
        for server in (app, baseline):
            probe.open_page(browser, server.address)[0].close()
        table(
            f"Sliders, with {delay_ms} ms added to each round trip",
            header,
            _rows(browser, app, baseline, delay_ms),
        )
