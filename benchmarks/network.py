"""A slow network on loopback, which counts the bytes that it carries to the browser."""

import asyncio
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from benchmarks.serving import Server, free_port


class Network:
    """All connections to `address` share one link to the server."""

    def __init__(self, server: Server, megabits: float, round_trip: float) -> None:
        self.port = free_port()
        self.address = f"http://127.0.0.1:{self.port}"
        self.bytes = 0
        self._server_port = urlsplit(server.address).port
        self._bytes_a_second, self._round_trip = megabits * 1e6 / 8, round_trip
        self._busy_until = 0.0

    async def carry(self, browser: asyncio.StreamReader, back: asyncio.StreamWriter) -> None:
        server, onward = await asyncio.open_connection("127.0.0.1", self._server_port)

        async def requests() -> None:
            while sent := await browser.read(2**16):
                # Browsers offer the newer codings to loopback and HTTPS, but not in a classroom.
                sent = sent.replace(b"gzip, deflate, br, zstd", b"gzip, deflate")
                asyncio.get_running_loop().call_later(self._round_trip, onward.write, sent)
            onward.close()

        async def answers() -> None:
            while sent := await server.read(2**15):
                self.bytes += len(sent)
                # The few milliseconds make up for sleeps that run late.
                start = max(self._busy_until, time.monotonic() - 0.005)
                self._busy_until = start + len(sent) / self._bytes_a_second
                await asyncio.sleep(self._busy_until - time.monotonic())
                back.write(sent)
            back.close()

        with suppress(asyncio.CancelledError):
            await asyncio.gather(requests(), answers(), return_exceptions=True)


@contextmanager
def network(server: Server, megabits: float = 10, round_trip: float = 0.04) -> Iterator[Network]:
    link = Network(server, megabits, round_trip)
    listening, done = threading.Event(), threading.Event()

    async def listen() -> None:
        async with await asyncio.start_server(link.carry, "127.0.0.1", link.port):
            listening.set()
            await asyncio.to_thread(done.wait)

    threading.Thread(target=asyncio.run, args=[listen()], daemon=True).start()
    listening.wait()
    try:
        yield link
    finally:
        done.set()
