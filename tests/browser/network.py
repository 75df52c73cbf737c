"""A relay on loopback between the browser and a test's server, which can be slow, stall or fail."""

import asyncio
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


class Network:
    def __init__(self, port):
        self.port, self.address = port, ""
        # Seconds each way; whether traffic is held up; whether connections are refused.
        self.delay, self.stalled, self.down = 0.0, False, False
        self.loop, self.writers = asyncio.new_event_loop(), set()

    def cut(self):
        """Close every connection, lose what was on its way, and refuse more until `mend`."""
        self.down = True
        self.loop.call_soon_threadsafe(lambda: [w.transport.abort() for w in self.writers])

    def mend(self):
        self.stalled = self.down = False

    async def _carry(self, reader, writer):
        queue = asyncio.Queue()

        async def deliver():
            while (parcel := await queue.get())[1]:
                await asyncio.sleep(parcel[0] - self.loop.time())
                while self.stalled:
                    await asyncio.sleep(0.02)
                if not writer.is_closing():
                    writer.write(parcel[1])
            writer.close()

        delivering = asyncio.ensure_future(deliver())
        with suppress(OSError):
            while data := await reader.read(2**18):
                queue.put_nowait((self.loop.time() + self.delay, data))
        queue.put_nowait((0, b""))
        await delivering

    async def relay(self, reader, writer):
        with suppress(OSError, asyncio.CancelledError):
            if not self.down:
                back, onward = await asyncio.open_connection("127.0.0.1", self.port)
                self.writers |= {writer, onward}
                await asyncio.gather(self._carry(reader, onward), self._carry(back, writer))
                self.writers -= {writer, onward}
        writer.transport.abort()


@contextmanager
def network_to(address):
    network = Network(urlsplit(address).port)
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
