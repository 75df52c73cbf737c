"""A visitor without a browser: it speaks Streamlit's websocket protocol as the page would."""

import asyncio
import json
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

_PATIENCE = 60


class Visitor:
    def __init__(self, socket: ClientConnection, address: str, query: str) -> None:
        self.socket, self.address, self.query = socket, address, query
        self.sliders: dict[str, Any] = {}
        self.states: dict[str, WidgetState] = {}
        self.errors: list[str] = []
        # What the main stage last sent, where the page has one.
        self.stage: dict[str, Any] = {}
        self._stage_ids = "", ""
        self._page_hash = ""
        self._have: set[tuple[int, ...]] = set()
        self._finished = asyncio.Event()
        self._answered = asyncio.Event()
        self._request_id = 0.0
        self.frames_wanted = self.frames_there = 0

    async def listen(self) -> None:
        async for raw in self.socket:
            assert isinstance(raw, bytes)
            message = ForwardMsg.FromString(raw)
            match message.WhichOneof("type"):
                case "navigation":
                    self._page_hash = message.navigation.page_script_hash
                case "page_info_changed":
                    self.query = message.page_info_changed.query_string
                case "script_finished" if (
                    message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
                ):
                    self._finished.set()
                case "delta":
                    self._take(message.delta.new_element, message.delta.fragment_id)

    def _take(self, element: Any, fragment: str) -> None:
        if element.HasField("exception"):
            self.errors.append(element.exception.message)
        elif element.HasField("slider"):
            self.sliders[element.slider.id] = element.slider
        elif element.HasField("bidi_component") and element.bidi_component.id.endswith("-main"):
            stage = json.loads(element.bidi_component.bytes)
            if stage["context"] != self.stage.get("context"):
                self._have.clear()
            self._have.update(tuple(at) for at, _ in stage["frames"])
            self.stage, self._stage_ids = stage, (element.bidi_component.id, fragment)
            if stage["answered"] == self._request_id:
                self._answered.set()

    async def _send(self, *triggers: WidgetState, fragment: str = "") -> None:
        message = BackMsg()
        run = message.rerun_script
        run.page_name, run.page_script_hash = self.address, self._page_hash
        run.query_string, run.fragment_id = self.query, fragment
        run.widget_states.widgets.extend([*self.states.values(), *triggers])
        await self.socket.send(message.SerializeToString())

    async def rerun(self, until: tuple[int, int] | None = None) -> float:
        """The seconds until the server has finished, and has a slider at that position."""
        start = time.perf_counter()
        self._finished.clear()
        await self._send()
        async with asyncio.timeout(_PATIENCE):
            await self._finished.wait()
            while until and self.stage and self.stage["at"][until[0]] != until[1]:
                self._finished.clear()
                await self._finished.wait()
        return time.perf_counter() - start

    def _along(self, slider: int) -> list[tuple[int, ...]]:
        at, steps = self.stage["at"], self.stage["sliders"][slider]["steps"]
        return [(*at[:slider], step, *at[slider + 1 :]) for step in range(steps)]

    async def sweep(self, slider: int) -> None:
        """Ask for a slider's frames until all have come, pausing when the server says so."""
        while self.stage and (
            missing := [at[slider] for at in self._along(slider) if at not in self._have]
        ):
            self._request_id = random.random()
            request = {
                "id": self._request_id,
                "context": self.stage["context"],
                "slider": slider,
                "at": self.stage["at"],
                "missing": missing,
            }
            component, fragment = self._stage_ids
            trigger = WidgetState(id=f"$$STREAMLIT_INTERNAL_KEY_{component}__events")
            trigger.json_trigger_value = json.dumps([{"event": "want", "value": request}])
            self._answered.clear()
            await self._send(trigger, fragment=fragment)
            await self._answered.wait()
            await asyncio.sleep(self.stage["pause"] / 1000)

    async def move(self, slider: int, draws: random.Random) -> float:
        """Release a slider somewhere else."""
        proto = list(self.sliders.values())[slider]
        state = WidgetState(id=proto.id)
        if proto.options:
            along = self._along(slider)
            self.frames_wanted += len(along)
            self.frames_there += sum(at in self._have for at in along)
            to = draws.choice([i for i in range(len(along)) if i != self.stage["at"][slider]])
            state.string_array_value.data.append(proto.options[to])
        else:
            to = draws.randrange(round((proto.max - proto.min) / proto.step))
            state.double_array_value.data.append(proto.min + to * proto.step)
        self.states[proto.id] = state
        return await self.rerun((slider, to))


@asynccontextmanager
async def arrive(server: str, address: str, query: str = "") -> AsyncIterator[Visitor]:
    url = f"{server.replace('http', 'ws', 1)}/_stcore/stream"
    async with connect(
        url, max_size=None, proxy=None, compression=None, ping_interval=None, open_timeout=_PATIENCE
    ) as socket:
        visitor = Visitor(socket, address, query)
        listening = asyncio.create_task(visitor.listen())
        try:
            yield visitor
        finally:
            listening.cancel()
