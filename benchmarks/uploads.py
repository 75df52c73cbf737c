"""Files: reading against pandas, and the largest upload while others use the server."""

import asyncio
import io
import random
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from playwright.sync_api import Browser

from bayeslab.data import read_table
from benchmarks.common import best_ms, table
from benchmarks.serving import Server, chromium, serve
from benchmarks.visitor import arrive

_SPELLINGS: dict[str, dict[str, Any]] = {
    "Commas": {},
    "Semicolons and decimal commas": {"sep": ";", "decimal": ","},
    "Tabs, UTF-16": {"sep": "\t", "encoding": "utf-16"},
}


def export(rows: int, wide: bool = False, **spelling: Any) -> bytes:
    draws = np.random.default_rng(rows)
    days = np.datetime64("2026-01-01") + draws.integers(60, size=rows)
    arms = ["control_homepage", "shorter_checkout"] if wide else ["A", "B"]
    frame = pd.DataFrame(
        {
            "user": np.arange(rows),
            "day": days.astype(str),
            "arm": draws.choice(arms, rows),
            "converted": (draws.random(rows) < 0.1).astype(int),
            "spend": draws.gamma(2, 20, rows).round(2),
        }
    )
    out = io.BytesIO()
    frame.to_csv(out, index=False, **spelling)
    return out.getvalue()


def _reading(name: str, rows: int) -> list[object]:
    spelling = _SPELLINGS[name]
    content = export(rows, **spelling)
    theirs = best_ms(lambda: pd.read_csv(io.BytesIO(content), **spelling))
    ours = best_ms(lambda: read_table(content, "export.csv"))
    return [name, f"{rows:,}", ours, ours / theirs]


def _upload(browser: Browser, app: Server, file: Path) -> float:
    """The seconds from choosing the file to the answer."""
    page = browser.new_page()
    page.set_default_timeout(90_000)
    page.goto(f"{app.address}/ab_test")
    page.get_by_role("button", name="Your data").click()
    page.locator("input[type=file]").wait_for(state="attached")
    start = time.perf_counter()
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_role("button", name="Use these data").click()
    page.locator(".bl-stage").get_by_text(file.name).wait_for()
    seconds = time.perf_counter() - start
    page.close()
    return seconds


def _beside_a_visitor(browser: Browser, app: Server, file: Path) -> list[object]:
    responses: list[float] = []
    sizes: list[float] = []
    done = threading.Event()

    async def visit() -> None:
        async with arrive(app.address, "conjugate_models") as visitor:
            await visitor.rerun()
            draws = random.Random(0)
            while not done.is_set():
                responses.append(await visitor.move(0, draws))
                await asyncio.sleep(0.1)

    def weigh() -> None:
        while not done.wait(0.01):
            sizes.append(app.megabytes)

    threads = [
        threading.Thread(target=lambda: asyncio.run(visit())),
        threading.Thread(target=weigh),
    ]
    for thread in threads:
        thread.start()
    try:
        seconds = _upload(browser, app, file)
    finally:
        done.set()
        for thread in threads:
            thread.join()
    return [f"{file.stat().st_size / 1e6:.2g} MB", seconds, 1000 * max(responses), max(sizes)]


def main() -> None:
    sizes = [(name, rows) for name in _SPELLINGS for rows in (100_000, 1_000_000)]
    sizes[-1] = sizes[-1][0], 800_000  # The most that fits in 50 MB of UTF-16.
    table(
        "Reading a table",
        ["File", "Rows", "ms", "Times read_csv"],
        (_reading(*size) for size in sizes),
    )
    with tempfile.TemporaryDirectory() as folder, serve() as app, chromium() as browser:
        small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
        small.write_bytes(export(5000))
        large.write_bytes(export(1_099_000, wide=True))
        header = [
            "Upload, one visitor after another",
            "Seconds to the answer",
            "Another's longest wait, ms",
            "Peak MB",
        ]
        table(
            "Uploads",
            header,
            (_beside_a_visitor(browser, app, f) for f in (small, *[large] * 5)),
        )
