"""Files: reading against pandas, and the server's memory under mixes of real uploads."""

import asyncio
import io
import random
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import openpyxl
import pandas as pd

from bayeslab.data import read_table
from benchmarks.common import ADDRESSES, best_ms, table
from benchmarks.serving import APP, Server, serve, streamlit_run
from benchmarks.visitor import Visitor, arrive

#: A file that has had no answer by then counts as waiting.
_PATIENCE = 90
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


def _repeat_visits(rows: int, long_ids: bool = False) -> bytes:
    """The dearest kind of file found: users who come back, on several days and devices."""
    draws = np.random.default_rng(rows)
    users = draws.integers(rows * 4 // 5, size=rows)
    frame = pd.DataFrame(
        {
            "user_id": [f"u{user * 7919:012x}" for user in users] if long_ids else users,
            "date": np.datetime64("2026-01-01") + draws.integers(60, size=rows),
            "arm": np.array(["A", "B"])[users % 2],
            "device": draws.choice(["i", "w"], rows),
            "revenue": draws.gamma(2, 20, rows).round(6 if long_ids else 0),
        }
    )
    return frame.to_csv(index=False, float_format="%.9g").encode()


def _outcomes(rows: int) -> bytes:
    """The most rows that an A/B file can have for its size."""
    lines = np.random.default_rng(rows).choice(["A,0\n", "A,1\n", "B,0\n", "B,1\n"], rows)
    return ("arm,converted\n" + "".join(lines)).encode()


def _workbook(rows: int) -> bytes:
    book, out = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet, frame = book.create_sheet(), pd.read_csv(io.BytesIO(export(rows)))
    for row in [list(frame), *frame.itertuples(index=False)]:
        sheet.append(row)
    book.save(out)
    return out.getvalue()


@dataclass(frozen=True)
class Group:
    """Visitors who each pick `copies` of a file, spread evenly from `start` over `seconds`."""

    visitors: int
    content: bytes
    start: float = 0
    seconds: float = 0
    copies: int = 1

    def __str__(self) -> str:
        kind = " workbook" if self.content.startswith(b"PK") else ""
        picks = f"{self.copies} files of " if self.copies > 1 else ""
        return f"{self.visitors} × {picks}{len(self.content) / 1e6:.2g} MB{kind}"


async def _use_a_file(visitor: Visitor, group: Group, place: int) -> float | str:
    """The seconds from picking the file to the page's answer, or why there was none."""
    await asyncio.sleep(group.start + group.seconds * place / group.visitors)
    start = time.perf_counter()
    try:
        async with asyncio.timeout(_PATIENCE):
            await visitor.upload({f"export{n}.csv": group.content for n in range(group.copies)})
            if "Use these data" not in visitor.widgets:
                return "refused"
            visitor.sliders.clear()  # Another kind of data has others.
            await visitor.press("Use these data")
    except TimeoutError:
        return "waiting"
    seconds = time.perf_counter() - start
    await visitor.move(0, random.Random(place))
    assert not visitor.errors, visitor.errors
    assert "export0.csv" in str(visitor.stage)
    return seconds


async def _mix(app: Server, groups: Sequence[Group]) -> list[list[float | str]]:
    """Every tab stays open to the end, on a server that has shown each page."""
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(200))
    async with AsyncExitStack() as tabs:

        async def opened(address: str) -> Visitor:
            visitor = await tabs.enter_async_context(arrive(app.address, address))
            await visitor.rerun()
            return visitor

        for address in ADDRESSES:
            await (await opened(address)).sweep(0)
        visitors = [[await opened("ab_test") for _ in range(group.visitors)] for group in groups]
        for visitor in chain(*visitors):
            await visitor.press("Your data")
        return await asyncio.gather(
            *(
                asyncio.gather(*(_use_a_file(v, group, at) for at, v in enumerate(members)))
                for group, members in zip(groups, visitors, strict=True)
            )
        )


def _peak_megabytes(app: Server) -> float:
    """The kernel's own record, which misses no short peak. Linux alone has it."""
    status = Path(f"/proc/{app.process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def _measured(limit: int, *groups: Group) -> list[object]:
    with serve([*streamlit_run(APP), f"--server.maxUploadSize={limit}"]) as app:
        outcomes = []
        for each in asyncio.run(_mix(app, groups)):
            seconds = [x for x in each if isinstance(x, float)]
            words = [f"{each.count(x)} {x}" for x in ("refused", "waiting") if x in each]
            if seconds:
                words.insert(0, f"{len(seconds)} in {np.median(seconds):.1f} ({max(seconds):.1f})")
            outcomes.append(", ".join(words))
        files = "; ".join(map(str, groups))
        return [limit, files, "; ".join(outcomes), app.cpu_seconds, _peak_megabytes(app)]


def _mixes() -> Iterator[tuple[Any, ...]]:
    tiny, one, twenty, book = (
        export(200),
        export(38_000),
        _repeat_visits(700_000),
        _workbook(215_000),
    )
    yield 20, Group(60, one, seconds=20)
    yield 20, Group(60, one)
    yield 20, Group(60, _outcomes(250_000), seconds=20)
    yield 20, Group(1, book), Group(1, tiny, start=1)
    yield 20, Group(5, twenty), Group(1, tiny, start=2)
    yield 20, Group(1, twenty, copies=10)
    yield 20, Group(12, twenty), Group(3, book), Group(60, one, start=5, seconds=20)
    large, dearest = export(1_099_000, wide=True), _repeat_visits(1_099_000, long_ids=True)
    yield 50, Group(5, large, seconds=40)
    yield 50, Group(5, large)
    yield 50, Group(5, dearest), Group(1, tiny, start=3)


def reading() -> None:
    sizes = [(name, rows) for name in _SPELLINGS for rows in (100_000, 1_000_000)]
    sizes[-1] = sizes[-1][0], 800_000  # The most that fits in 50 MB of UTF-16.
    table(
        "Reading a table",
        ["File", "Rows", "ms", "Times read_csv"],
        (_reading(*size) for size in sizes),
    )


def main() -> None:
    if sys.platform == "linux":
        header = [
            "Limit, MB",
            "Visitors and files",
            "Answered in seconds: median (most)",
            "CPU seconds",
            "Peak MB",
        ]
        table("Uploads", header, (_measured(*mix) for mix in _mixes()))
