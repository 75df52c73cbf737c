"""How soon the posterior follows a hand that draws the prior, or drags it."""

import statistics
from collections.abc import Iterator

from playwright.sync_api import Page

from benchmarks.common import table
from benchmarks.serving import chromium, serve

_FLAT = f"drawing=true&prior=drawn(0,1{',50' * 51})"
_CASES = {
    "Drawing, 10 trials": f"conjugate_models?successes=5&trials=10&{_FLAT}",
    "Drawing, a billion trials": f"conjugate_models?successes=5e8&trials=1e9&{_FLAT}",
    "Drawing, an A/B test": f"ab_test?a_successes=250&b_successes=255&{_FLAT}",
    "Dragging the prior's peak": "conjugate_models?alpha=20&beta=20",
}
_MOVES = 40
# From a move of the pointer to the refresh after the curves next change.
_WATCH = """() => {
  window.waits = [];
  let moved = null;
  addEventListener("pointermove", (event) => (moved ??= event.timeStamp), true);
  new MutationObserver(() => {
    const since = moved;
    moved = null;
    if (since !== null) requestAnimationFrame(() => waits.push(performance.now() - since));
  }).observe(document.querySelector(".scatterlayer"), { subtree: true, attributeFilter: ["d"] });
}"""


def _waits(tab: Page) -> list[float]:
    """The hand rests after each move, so that every change is known to answer the last one."""
    drawing = tab.locator(".bl-pad").count()
    box = tab.locator(".bl-pad" if drawing else ".bl-handle[title*=peak]").bounding_box()
    assert box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    tab.mouse.move(x, y)
    tab.mouse.down()
    tab.wait_for_timeout(500)
    tab.evaluate(_WATCH)
    for step in range(1, _MOVES):
        swing = abs(step % _MOVES - _MOVES / 2) - _MOVES / 4
        tab.mouse.move(x + (swing if drawing else 10 * swing), y + 6 * swing * drawing)
        tab.wait_for_timeout(250)
    tab.mouse.up()
    waits: list[float] = tab.evaluate("waits")
    return waits


def _rows() -> Iterator[list[object]]:
    with serve() as app, chromium() as browser:
        tab = browser.new_page(viewport={"width": 1366, "height": 768})
        for name, link in _CASES.items():
            tab.goto(f"{app.address}/{link}")
            tab.wait_for_selector(".bl-stage[data-settled=true]")
            tab.wait_for_timeout(1500)
            waits = _waits(tab)
            yield [name, statistics.median(waits), statistics.quantiles(waits, n=20)[-1]]


def main() -> None:
    table("From a hand's move to the chart", ["Hand", "Median, ms", "95th percentile"], _rows())
