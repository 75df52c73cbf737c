"""A whole class at once, over real websockets on loopback, and memory over a long day."""

import asyncio
import random
import subprocess
import sys
import time
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np

from bayeslab.core import frames, links
from bayeslab.core.display import as_shown
from bayeslab.topics.contents import page_at
from benchmarks.common import ADDRESSES, serve_baseline, table
from benchmarks.serving import BAYESLAB, Server, serve
from benchmarks.visitor import Visitor, arrive

_ARRIVAL_SECONDS, _MOVES, _EVERY, _APPROACH = 10, 12, 2.0, 0.3
_CONVENTIONAL = "Conventional page"
_HEADER = [
    "Server",
    "Visitors",
    "95th percentile, ms",
    "Frames there at release",
    "MB",
    "Errors",
    "Wrong screens",
]
_RERUNS = 10_000
# Another version's stage speaks another protocol, so it needs that version's visitors.
_IN_A_CHECKOUT = """import asyncio
from benchmarks.classroom import hold_class
from benchmarks.serving import serve
with serve() as app:
    tally = asyncio.run(hold_class(app, %d))
print(tally.p95_ms, tally.frames_ready, tally.megabytes, tally.errors, tally.strangers)"""


@dataclass
class Tally:
    responses: list[float] = field(default_factory=list)
    visitors: list[tuple[Visitor, str]] = field(default_factory=list)
    timeouts: int = 0
    megabytes: float = 0.0

    @property
    def p95_ms(self) -> float:
        return 1000 * float(np.percentile(self.responses, 95))

    @property
    def errors(self) -> int:
        return self.timeouts + sum(len(visitor.errors) for visitor, _ in self.visitors)

    @property
    def frames_ready(self) -> float:
        return sum(v.frames_there for v, _ in self.visitors) / max(
            1, sum(v.frames_wanted for v, _ in self.visitors)
        )

    @property
    def strangers(self) -> int:
        """The visitors whose last screen is not the one that their own link gives."""
        count = 0
        for visitor, own in self.visitors:
            page = page_at(visitor.address)
            settings, _ = links.read(page, dict(parse_qsl(visitor.query, keep_blank_values=True)))
            shown = visitor.stage["frame"][0][0]
            right = frames.pack(as_shown(page, page.main, settings)(settings)).exact[0][0]
            count += shown != right or own not in visitor.query
        return count


async def attend(server: Server, seat: int, size: int, tally: Tally, conventional: bool) -> None:
    draws = random.Random(seat)
    await asyncio.sleep(_ARRIVAL_SECONDS * seat / size)
    address = "" if conventional else ADDRESSES[seat % len(ADDRESSES)]
    # A setting of the visitor's own, so that no two can share a cached frame.
    own = f"{'sensitivity' if address == 'bayes_theorem' else 'level'}=0.{900001 + 10 * seat}"
    async with arrive(server.address, address, own) as visitor:
        tally.visitors.append((visitor, own))
        try:
            await visitor.rerun()
            for _ in range(_MOVES):
                began = time.perf_counter()
                slider = draws.choice(
                    [0, 2] if address == "bayes_theorem" else range(len(visitor.sliders))
                )
                sweeping = asyncio.create_task(visitor.sweep(slider))
                await asyncio.sleep(_APPROACH)
                tally.responses.append(await visitor.move(slider, draws))
                await asyncio.sleep(max(0, began + _EVERY - time.perf_counter()))
                sweeping.cancel()
            tally.megabytes = max(tally.megabytes, server.megabytes)
        except TimeoutError:
            tally.timeouts += 1


async def hold_class(server: Server, size: int, conventional: bool = False) -> Tally:
    for address in [""] if conventional else ADDRESSES:
        async with arrive(server.address, address) as early:
            await early.rerun()
    tally = Tally()
    await asyncio.gather(*(attend(server, seat, size, tally, conventional) for seat in range(size)))
    return tally


async def _long_day(server: Server) -> list[float]:
    sizes, draws = [], random.Random(0)
    async with arrive(server.address, "conjugate_models") as visitor:
        await visitor.rerun()
        for rerun in range(1, _RERUNS + 1):
            await visitor.move(draws.randrange(4), draws)
            if rerun % (_RERUNS // 5) == 0:
                sizes.append(server.megabytes)
    return sizes


def _row(name: str, serving: AbstractContextManager[Server], size: int) -> list[object]:
    conventional = name == _CONVENTIONAL
    with serving as server:
        tally = asyncio.run(hold_class(server, size, conventional))
    ready, wrong = ("", "") if conventional else (f"{tally.frames_ready:.0%}", tally.strangers)
    return [name, size, tally.p95_ms, ready, tally.megabytes, tally.errors, wrong]


def _row_of(checkout: Path, size: int) -> list[object]:
    printed = subprocess.check_output([sys.executable, "-c", _IN_A_CHECKOUT % size], cwd=checkout)
    p95_ms, ready, megabytes, errors, wrong = map(float, printed.split())
    return [checkout.name, size, p95_ms, f"{ready:.0%}", megabytes, int(errors), int(wrong)]


def main(against: Path | None = None) -> None:
    """With the checkout of another version, that is measured too."""
    rows = [_row("`bayeslab`", serve(BAYESLAB), 60), _row("`streamlit run app.py`", serve(), 60)]
    table("A class", _HEADER, [*rows, _row_of(against, 60)] if against else rows)


def conventional() -> None:
    table("A class on the conventional page", _HEADER, [_row(_CONVENTIONAL, serve_baseline(), 60)])


def crowds() -> None:
    table("Other sizes", _HEADER, (_row("`bayeslab`", serve(BAYESLAB), n) for n in (30, 120)))


def long_day() -> None:
    with serve() as app:
        header = [f"{(i + 1) * _RERUNS // 5:,}" for i in range(5)]
        table("Megabytes after so many reruns", header, [asyncio.run(_long_day(app))])
