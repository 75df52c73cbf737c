"""Measures in Chromium how a page's charts follow a slider."""

import statistics
import time
from itertools import cycle, islice

from playwright.sync_api import Browser, Locator, Page

from benchmarks.serving import Server

MARKS = ".js-plotly-plot .main-svg .trace path"
_KEY_PRESSES = 10
_DRAG_SECONDS = 3.0

# Notes, once a screen refresh, when the picture changed and whether a chart was missing.
_WATCH = """([marks, words]) => {
  const stage = document.querySelector('.bl-stage');
  const look = () => {
    const shapes = [...document.querySelectorAll(marks)];
    return {
      charts: new Set(shapes.map(s => s.closest('.js-plotly-plot'))).size,
      picture: words ? stage.innerHTML
        : shapes.map(s => ['d', 'transform', 'style'].map(a => s.getAttribute(a))).join(),
    };
  };
  let last = look();
  const atRest = last.charts;
  const log = window.probe = {changes: [], blanks: 0, began: 0};
  for (const name of ['keydown', 'pointerdown']) {
    addEventListener(name, e => { log.began = e.timeStamp; }, true);
  }
  const tick = () => {
    const now = look();
    if (now.charts < atRest) log.blanks++;
    else if (now.picture !== last.picture) { log.changes.push(performance.now()); last = now; }
    requestAnimationFrame(tick);
  };
  tick();
}"""
_DELAY = """(() => { const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (m) { setTimeout(() => send.call(this, m), %d); }; })()"""
_BARE_SLIDER = """<div data-testid="stSlider" style="width: 300px">
  <input type="range" max="%d" style="width: 100%%"
    oninput="document.querySelector('path').setAttribute('d', `M0 0L${this.value} 99`)"></div>
  <div class="js-plotly-plot"><svg class="main-svg"><g class="trace">
    <path d="M0 0" stroke="red"/></g></svg></div>"""


def open_page(browser: Browser, url: str, delay_ms: int = 0) -> tuple[Page, float]:
    """Open `url` with an empty cache; return the page and the milliseconds to its first chart."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    if delay_ms:
        page.add_init_script(_DELAY % delay_ms)
    start = time.perf_counter()
    page.goto(url)
    page.wait_for_selector(MARKS, state="attached", timeout=60_000)
    return page, (time.perf_counter() - start) * 1000


def watch(page: Page, pause_ms: int = 1500, words: bool = False) -> None:
    """With `words`, any change to the stage counts, for a view that has no chart."""
    page.wait_for_timeout(pause_ms)
    page.evaluate(_WATCH, [MARKS, words])


def position(slider: Locator) -> tuple[int, int]:
    at, steps = slider.evaluate(
        "s => [s.value, s.max].map(v => Math.round((v - s.min) / (Number(s.step) || 1)))"
    )
    return at, steps


def _wait_for_change(page: Page, seen: int) -> float:
    page.wait_for_function(f"probe.changes.length > {seen}", timeout=10_000, polling=50)
    return float(page.evaluate(f"probe.changes[{seen}] - probe.began"))


def key_ms(page: Page, slider: Locator) -> float:
    """The median time from an arrow key to a changed chart."""
    slider.focus()
    at, steps = position(slider)
    out, back = ("ArrowRight", "ArrowLeft") if 2 * at <= steps else ("ArrowLeft", "ArrowRight")
    room = min(_KEY_PRESSES // 2, max(at, steps - at))
    waits = []
    for key in islice(cycle([out] * room + [back] * room), _KEY_PRESSES):
        seen = page.evaluate("probe.changes.length")
        page.keyboard.press(key)
        waits.append(_wait_for_change(page, seen))
        page.wait_for_timeout(500)
    return statistics.median(waits)


def _on_track(slider: Locator, part: float) -> tuple[float, float]:
    thumb = slider.bounding_box()
    track = slider.locator("xpath=ancestor::*[@data-testid='stSlider']").bounding_box()
    assert thumb and track
    return track["x"] + track["width"] * part, thumb["y"] + thumb["height"] / 2


def press_ms(page: Page, slider: Locator, part: float) -> float:
    """From a press on the track, with no hover before it as with a finger, to a changed chart."""
    seen = page.evaluate("probe.changes.length")
    page.mouse.click(*_on_track(slider, part))
    return _wait_for_change(page, seen)


def drag_rate(page: Page, slider: Locator) -> float:
    """Distinct pictures a second during a steady drag across the track and back."""
    (left, y), (right, _) = _on_track(slider, 0.05), _on_track(slider, 0.95)
    page.mouse.move(left, y)
    page.wait_for_timeout(300)
    page.mouse.down()
    seen = page.evaluate("probe.changes.length")
    start = time.perf_counter()
    while (part := (time.perf_counter() - start) / _DRAG_SECONDS) < 1:
        page.mouse.move(right - (right - left) * abs(2 * part - 1), y)
    pictures: int = page.evaluate("probe.changes.length") - seen
    page.mouse.up()
    return pictures / _DRAG_SECONDS


def drag_limit(browser: Browser, steps: int) -> float:
    """The rate of a bare slider with as many steps that moves one SVG path."""
    page = browser.new_page()
    page.set_content(_BARE_SLIDER % steps)
    watch(page, pause_ms=0)
    rate = drag_rate(page, page.locator("input"))
    page.close()
    return rate


def measure(browser: Browser, server: Server, path: str, delay_ms: int) -> dict[str, float]:
    """One pass over a page's first slider."""
    page, first_chart = open_page(browser, f"{server.address}/{path}", delay_ms)
    watch(page)
    slider, before = page.locator("input[type=range]").first, server.cpu_seconds
    figures = {"first chart": first_chart, "key": key_ms(page, slider)}
    figures["cpu"] = (server.cpu_seconds - before) * 1000 / _KEY_PRESSES
    figures["fps"] = drag_rate(page, slider)
    figures |= {"blanks": page.evaluate("probe.blanks"), "steps": position(slider)[1]}
    page.close()
    return figures
