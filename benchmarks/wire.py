"""The bytes of a sweep: all the frames along the first slider of each view."""

import asyncio
from collections.abc import Iterator

from benchmarks.common import query_of, table, views
from benchmarks.network import Network, network_to
from benchmarks.serving import serve
from benchmarks.visitor import arrive


async def sweep(link: Network, address: str, query: str = "") -> tuple[int, float, float] | None:
    """The slider's stops, then the kB on the wire and before the websocket compressed them."""
    async with arrive(link.address, address, query) as visitor:
        await visitor.rerun()
        if not visitor.stage["sliders"]:
            return None
        wire, messages = link.bytes, visitor.bytes
        await visitor.sweep(0)
        stops = visitor.stage["sliders"][0]["steps"]
        return stops, (link.bytes - wire) / 1000, (visitor.bytes - messages) / 1000


def _rows(link: Network) -> Iterator[list[object]]:
    for page, panel, settings in views():
        if sizes := asyncio.run(sweep(link, page.address, query_of(page, settings))):
            yield [page.address, panel.key, *sizes]


def main() -> None:
    # The delay is a phone's, and gives a server that is asked without pause time to recover.
    with serve() as app, network_to(app.address, delay=0.02) as link:
        header = ["Page", "View", "Stops", "kB on the wire", "Without websocket compression"]
        table("A sweep", header, _rows(link))
