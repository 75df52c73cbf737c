"""A lecture hall in a live room, over real websockets on loopback."""

import asyncio
import os
import random
import re
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from bayeslab.rooms import rounds
from bayeslab.rooms.beliefs import HEIGHTS
from bayeslab.rooms.database import PLACE, Database
from bayeslab.rooms.outlines import WORTHS
from bayeslab.rooms.store import Store
from bayeslab.topics.contents import page_at
from benchmarks.common import table
from benchmarks.serving import BAYESLAB, serve
from benchmarks.visitor import Visitor, arrive

SIZES = 200, 500
_SECONDS, _PATIENCE = 10, 60
_PAGE = "conjugate_models"
_HEADER = [
    "Phones",
    "Answers at the projector, 95th percentile, ms",
    "Within a second",
    "Lost",
    "Counted twice",
    "Reveal on every phone, s",
    "New data on the projector, ms",
    "New data on every phone, s",
    "MB",
    "Errors",
]


async def _until(done: Callable[[], bool]) -> float:
    start = time.perf_counter()
    async with asyncio.timeout(_PATIENCE):
        while not done():
            await asyncio.sleep(0.02)
    return time.perf_counter() - start


@dataclass
class Phone:
    """Speaks as web/scripts/phone.js does."""

    visitor: Visitor
    code: str

    @property
    def screen(self) -> Any:
        return self.visitor.parts["phone"][2]

    async def say(self, **more: object) -> None:
        said = {"id": str(random.random()), "key": self.screen["key"], "code": self.code, **more}
        await self.visitor.tell("phone", said=said)


@dataclass
class Hall:
    """The teacher opens rounds through the store, and does the rest through the page."""

    store: Store
    key: str
    projector: Visitor
    phones: list[Phone] = field(default_factory=list)
    delays: list[float] = field(default_factory=list)
    lost: int = 0
    doubled: int = 0

    @property
    def words(self) -> str:
        return str(self.projector.stage["frame"][0][0])

    async def on_every_phone(self, text: str) -> float:
        return await _until(lambda: all(text in p.screen.get("result", "") for p in self.phones))

    async def hold_round(
        self, activity: str, answers: Sequence[list[float]], seconds: float
    ) -> None:
        """The phones answer at random moments, and every tenth repeats itself."""
        page = page_at(_PAGE)
        self.store.begin(self.key, rounds.ACTIVITIES[activity].ask(page, page.start))
        await _until(lambda: all(p.screen.get("activity") == activity for p in self.phones))
        await _until(lambda: "<strong>0 of" in self.words)
        sent: list[float] = []
        shown: list[float] = []

        def counted() -> None:
            if count := re.search(r"<strong>([\d,]+) of", self.words):
                shown.extend([time.perf_counter()] * (int(count[1].replace(",", "")) - len(shown)))

        async def answer(seat: int, phone: Phone) -> None:
            await asyncio.sleep(random.Random(seat).uniform(0, seconds))
            sent.append(time.perf_counter())
            for _ in range(1 if seat % 10 else 2):
                await phone.say(round=phone.screen["round"], answer=answers[seat])

        self.projector.on_update = counted
        await asyncio.gather(*(answer(*each) for each in enumerate(self.phones)))
        await _until(lambda: len(shown) >= len(sent))
        self.projector.on_update = lambda: None
        # The projector shows only a count, so the nth answer has arrived when that reaches n.
        self.delays += [there - here for here, there in zip(sent, shown, strict=False)]
        tally = self.store.tally(self.phones[0].code)
        assert tally
        given, kept = Counter(map(tuple, answers)), Counter(tally.answers)
        self.lost += (given - kept).total()
        self.doubled += (kept - given).total()


def _prior(draws: random.Random) -> list[float]:
    if draws.random() < 0.5:
        return [draws.randint(1, 99) / 100, draws.choice(WORTHS)]
    return [draws.randint(1, 100) for _ in range(HEIGHTS)]


async def lecture(
    address: str, store: Store, size: int, megabytes: Callable[[], float], seconds: float = _SECONDS
) -> list[object]:
    """A guess and a round of priors, each answered within `seconds`. Gives a row of the table."""
    key, draws = store.open(), random.Random(0)
    room = store.room_of(key)
    assert room
    async with AsyncExitStack() as present:
        hall = Hall(store, key, await present.enter_async_context(arrive(address, _PAGE)))
        page = page_at(_PAGE)
        store.begin(key, rounds.ACTIVITIES["data"].ask(page, page.start))
        await hall.projector.rerun()
        await hall.projector.tell("shell", room_key=key)

        async def join(seat: int) -> None:
            await asyncio.sleep(seconds * seat / size)
            phone = Phone(await present.enter_async_context(arrive(address, "join")), room.code)
            await phone.visitor.rerun(lambda: "phone" in phone.visitor.parts)
            await phone.say()
            hall.phones.append(phone)

        await asyncio.gather(*map(join, range(size)))
        await hall.hold_round(
            "guess", [[draws.randint(0, 1000) / 1000] for _ in range(size)], seconds
        )
        revealing, _ = await asyncio.gather(
            hall.on_every_phone("Your guess"), hall.projector.press("Reveal")
        )
        await hall.hold_round("priors", [_prior(draws) for _ in range(size)], seconds)
        hall.projector.sliders.clear()
        await hall.projector.press("Reveal")
        await hall.on_every_phone("Your best guess")
        moving = await hall.projector.move(0, draws)
        data = re.search(r"After [^,]+,", hall.words)
        assert data
        following = moving + await hall.on_every_phone(data[0])
        errors = sum(len(v.errors) for v in (hall.projector, *(p.visitor for p in hall.phones)))
        return [
            size,
            1000 * float(np.percentile(hall.delays, 95)),
            f"{np.mean(np.less(hall.delays, 1)):.1%}",
            *(hall.lost, hall.doubled, revealing, 1000 * moving, following, megabytes(), errors),
        ]


def _row(size: int) -> list[object]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        file = Path(folder) / "rooms.sqlite"
        with serve(BAYESLAB, env={**os.environ, PLACE: str(file)}) as server:
            store = Store(Database(file))
            return asyncio.run(lecture(server.address, store, size, lambda: server.megabytes))


def main() -> None:
    table("A live room", _HEADER, map(_row, SIZES))
