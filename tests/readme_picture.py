"""Records the README's animation: a slider is dragged, and then a prior is drawn.

python -m tests.readme_picture
"""

import io
import math

from PIL import Image

from benchmarks.serving import chromium, serve
from tests.browser.driver import Tab
from tests.catalogue import ROOT

POINTER = """addEventListener("pointermove", ({ clientX, clientY }) => {
  window.dot ??= document.body.appendChild(document.createElement("div"));
  dot.style.cssText = `position: fixed; z-index: 9999999; pointer-events: none; border-radius: 50%;
    width: 26px; height: 26px; background: #0005; left: ${clientX - 13}px; top: ${clientY - 13}px`;
}, true)"""


def pictures(tab):
    def along(points):
        tab.page.mouse.move(*points[0])
        tab.page.mouse.down()
        for point in points:
            tab.page.mouse.move(*point)
            tab.page.wait_for_timeout(250)
            yield Image.open(io.BytesIO(tab.page.screenshot()))
        tab.page.mouse.up()
        tab.settle()

    parts = [0.35 + step / 50 for step in (*range(10), *range(10, -11, -1))]
    yield from along([tab.spot("Clicks", part) for part in parts])
    tab.type("Clicks", "4").type("Visits", "8").press("Your prior")
    tab.app.get_by_text("Draw it").click()
    pad = tab.settle().press("Draw a curve").app.locator(".bl-pad").bounding_box()

    def height(x):
        return (
            0.02
            + 0.9 * math.exp(-(((x - 0.25) / 0.11) ** 2))
            + 0.6 * math.exp(-(((x - 0.7) / 0.11) ** 2))
        )

    across = [step / 32 for step in range(33)]
    yield from along(
        [(pad["x"] + x * pad["width"], pad["y"] + (1 - height(x)) * pad["height"]) for x in across]
    )


if __name__ == "__main__":
    with serve() as app, chromium() as browser:
        tab = Tab(browser).prepare((1280, 700), script=POINTER)
        first, *rest = pictures(tab.open(f"{app.address}/conjugate_models"))
    palette = first.convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE)
    first, *rest = (
        each.convert("RGB").quantize(palette=palette, dither=Image.Dither.NONE)
        for each in (first, *rest)
    )
    pauses = [700, *[90] * (len(rest) - 1), 2000]
    first.save(ROOT / "docs/demo.gif", save_all=True, append_images=rest, duration=pauses, loop=0)
