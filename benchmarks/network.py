"""A relay on loopback between a browser and a server, which can be slow, stall or fail."""

import asyncio
import math
import threading
from asyncio import StreamReader, StreamWriter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


class Network:
    """All connections to `address` share one link."""

    def __init__(self, port: int | None, megabits: float, delay: float) -> None:
        self.port, self.address, self.megabits = port, "", megabits
        # Seconds each way; whether traffic is held up; whether connections are refused.
        self.delay, self.stalled, self.down = delay, False, False
        # What the server has sent.
        self.bytes = 0
        self.loop = asyncio.new_event_loop()
        self._writers: set[StreamWriter] = set()
        self._busy_until = 0.0

    def cut(self) -> None:
        """Close every connection, lose what was on its way, and refuse more until `mend`."""

        def abort() -> None:
            for writer in self._writers:
                writer.transport.abort()

        self.down = True
        self.loop.call_soon_threadsafe(abort)

    def mend(self) -> None:
        self.stalled = self.down = False

    async def _take_turn(self, size: int) -> None:
        self.bytes += size
        # The few milliseconds make up for sleeps that run late.
        start = max(self._busy_until, self.loop.time() - 0.005)
        self._busy_until = start + 8 * size / (self.megabits * 1e6)
        await asyncio.sleep(self._busy_until - self.loop.time())

    async def _carry(self, reader: StreamReader, writer: StreamWriter, *, download: bool) -> None:
        queue: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

        async def deliver() -> None:
            while (parcel := await queue.get())[1]:
                await asyncio.sleep(parcel[0] - self.loop.time())
                while self.stalled:
                    await asyncio.sleep(0.02)
                if not writer.is_closing():
                    writer.write(parcel[1])
            writer.close()

        delivering = asyncio.ensure_future(deliver())
        with suppress(OSError):
            while data := await reader.read(2**15):
                if download:
                    await self._take_turn(len(data))
                queue.put_nowait((self.loop.time() + self.delay, data))
        queue.put_nowait((0, b""))
        await delivering

    async def relay(self, reader: StreamReader, writer: StreamWriter) -> None:
        with suppress(OSError, asyncio.CancelledError):
            if not self.down:
                back, onward = await asyncio.open_connection("127.0.0.1", self.port)
                self._writers |= {writer, onward}
                await asyncio.gather(
                    self._carry(reader, onward, download=False),
                    self._carry(back, writer, download=True),
                )
                self._writers -= {writer, onward}
        writer.transport.abort()


@contextmanager
def network_to(address: str, megabits: float = math.inf, delay: float = 0) -> Iterator[Network]:
    network = Network(urlsplit(address).port, megabits, delay)
    loop = network.loop
    threading.Thread(target=loop.run_forever, daemon=True).start()
    starting = asyncio.start_server(network.relay, "127.0.0.1", 0)
    listener = asyncio.run_coroutine_threadsafe(starting, loop).result()
    network.address = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
    try:
        yield network
    finally:
        network.cut()
        loop.call_soon_threadsafe(listener.close)
