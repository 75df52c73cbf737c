"""Each page's main slider against the conventional page, on a quick network and a slow one."""

import statistics
from collections.abc import Iterator

from playwright.sync_api import Browser

from benchmarks import probe
from benchmarks.common import ADDRESSES, serve_baseline, table
from benchmarks.serving import Server, chromium, serve

_PASSES = 3


def _medians(passes: list[dict[str, float]]) -> dict[str, float]:
    return {name: statistics.median(each[name] for each in passes) for name in passes[0]}


def _rows(browser: Browser, app: Server, baseline: Server, delay_ms: int) -> Iterator[list[object]]:
    passes, between = {}, []
    for address in ADDRESSES:
        passes[address] = [probe.measure(browser, app, address, delay_ms) for _ in range(_PASSES)]
        between.append(probe.measure(browser, baseline, "", delay_ms))
    theirs, names = _medians(between), ("key", "cpu", "first chart")
    for address, own in passes.items():
        ours = _medians(own)
        share = ours["fps"] / probe.drag_limit(browser, int(ours["steps"]))
        ratios = [theirs[name] / max(ours[name], 0.1) for name in names]
        yield [address, share, *ratios, int(max(each["blanks"] for each in own))]
    yield ["Conventional page", theirs["fps"], *(f"{theirs[name]:,.0f} ms" for name in names), ""]


def main() -> None:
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
        for delay_ms in (0, 100):
            table(
                f"Sliders, with {delay_ms} ms added to each round trip",
                header,
                _rows(browser, app, baseline, delay_ms),
            )
