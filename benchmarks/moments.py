"""The waits that the main slider does not show: first touches, views, pages and a cold start."""

import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager

from playwright.sync_api import Browser, Page

from benchmarks import probe
from benchmarks.common import ADDRESSES, serve_baseline, table
from benchmarks.serving import Server, chromium, serve

_SWEPT = "document.querySelector('.bl-stage').dataset.missing === '0'"
# Clicks, and waits for the first screen refresh that shows new content, its charts drawn.
_UNTIL_DRAWN = """async (target) => {
  const shown = () => document.querySelector('.bl-stage');
  const [before, start] = [shown()?.textContent, performance.now()];
  target.click();
  const ready = (s) => s && s.textContent !== before
    && [...s.querySelectorAll('.bl-plot')].every(plot => plot.querySelector('.main-svg'));
  while (!ready(shown()) && performance.now() - start < 10000) {
    await new Promise(requestAnimationFrame);
  }
  return performance.now() - start;
}"""


def _cold_start_ms(
    browser: Browser, serving: Callable[[], AbstractContextManager[Server]], path: str
) -> float:
    start = time.perf_counter()
    with serving() as server:
        probe.open_page(browser, f"{server.address}/{path}")[0].close()
        return 1000 * (time.perf_counter() - start)


def _slowest_view(page: Page) -> tuple[float, str]:
    times = []
    for tab in page.get_by_role("tab").all()[1:]:
        times.append((tab.evaluate(_UNTIL_DRAWN), tab.inner_text()))
        page.wait_for_timeout(500)
    return max(times)


def _row(
    browser: Browser, app: Server, address: str, step_ms: float, step_cpu: float
) -> list[object]:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    received: list[int] = []
    page.on("websocket", lambda ws: ws.on("framereceived", lambda data: received.append(len(data))))
    page.goto(f"{app.address}/{address}")
    page.wait_for_selector(probe.MARKS, state="attached")
    probe.watch(page)
    sliders = page.locator("input[type=range]")
    first = probe.press_ms(page, sliders.nth(0), 0.4)
    page.wait_for_timeout(800)
    second = probe.press_ms(page, sliders.nth(1), 0.8)
    page.wait_for_timeout(1500)

    received.clear()
    before = app.cpu_seconds
    sliders.last.focus()
    page.wait_for_timeout(100)
    page.wait_for_function(_SWEPT)
    cpu, kilobytes = 1000 * (app.cpu_seconds - before), sum(received) / 1000

    slowest, name = _slowest_view(page)
    onward = "—"
    if address != ADDRESSES[-1]:
        link = page.get_by_role("link", name="Next:")
        onward = f"{link.evaluate(_UNTIL_DRAWN) / step_ms:.2g}"
    page.close()
    return [
        address,
        first / step_ms,
        second / step_ms,
        cpu / step_cpu,
        kilobytes,
        f"{slowest / step_ms:.2g} ({name})",
        onward,
    ]


def main() -> None:
    with chromium() as browser:
        with serve() as app, serve_baseline() as baseline:
            for server in (app, baseline):
                probe.open_page(browser, server.address)[0].close()
            step = probe.measure(browser, baseline, "", 0)
            header = [
                "Page",
                "Press with no hover",
                "Then a second slider",
                "CPU of a whole sweep",
                "Its kB",
                "Slowest view",
                "Next page",
            ]
            rows: Iterator[list[object]] = (
                _row(browser, app, a, step["key"], step["cpu"]) for a in ADDRESSES
            )
            table(
                f"In steps of the conventional page ({step['key']:.0f} ms, {step['cpu']:.0f} ms of"
                " CPU)",
                header,
                rows,
            )
        starts = [
            (
                _cold_start_ms(browser, serve, "conjugate_models"),
                _cold_start_ms(browser, serve_baseline, ""),
            )
            for _ in range(3)
        ]
    ours, theirs = (statistics.median(side) for side in zip(*starts, strict=True))
    table(
        "From starting the server to the first chart",
        ["ms", "Conventional, ms", "Times faster"],
        [[ours, theirs, theirs / ours]],
    )
