"""A small class on a server that is held to a part of a core, as Community Cloud may hold it."""

import asyncio
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.classroom import hold_class
from benchmarks.common import table
from benchmarks.serving import Server, serve

# Linux grants a container its quota afresh in each period of this length.
_PERIOD = 0.1
_CLASSES = ((0.6, 16), (0.3, 8), (0.15, 4))


@contextmanager
def held_to(server: Server, cores: float) -> Iterator[None]:
    """Suspend the server for the rest of any period in which it has used up its quota."""
    done = threading.Event()

    def enforce() -> None:
        allowed = server.cpu_seconds
        while not done.is_set():
            end = time.monotonic() + _PERIOD
            allowed = min(allowed, server.cpu_seconds) + cores * _PERIOD
            while time.monotonic() < end and server.cpu_seconds < allowed:
                time.sleep(0.004)
            if (rest := end - time.monotonic()) > 0:
                server.process.suspend()
                time.sleep(rest)
                server.process.resume()

    (thread := threading.Thread(target=enforce)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def main() -> None:
    rows: list[list[object]] = []
    for cores, size in _CLASSES:
        with serve() as app, held_to(app, cores):
            tally = asyncio.run(hold_class(app, size))
        rows.append([cores, size, tally.p95_ms, f"{tally.frames_ready:.0%}", tally.errors])
    header = ["Cores", "Visitors", "95th percentile, ms", "Frames there at release", "Errors"]
    table("A class under a processor quota", header, rows)
