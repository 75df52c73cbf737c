"""A visitor without a browser: it speaks Streamlit's websocket protocol as the page would."""

import asyncio
import http.client
import json
import random
import time
import uuid
import zlib
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from http.cookies import SimpleCookie
from typing import Any
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

_PATIENCE = 120


class Visitor:
    def __init__(self, socket: ClientConnection, server: str, address: str, query: str) -> None:
        self.socket, self.server, self.address, self.query = socket, server, address, query
        self.session_id, self.bytes = "", 0
        # The ids of a button or a box for files and of its fragment, by its label.
        self.widgets: dict[str, tuple[str, str]] = {}
        # Every piece of HTML that has been shown.
        self.shown: list[str] = []
        self.sliders: dict[str, Any] = {}
        self.states: dict[str, WidgetState] = {}
        self.errors: list[str] = []
        # The ids of each of our other components and of its fragment, and its data, by its name.
        self.parts: dict[str, tuple[str, str, Any]] = {}
        # Called whenever the stage or one of those has new data.
        self.on_update: Callable[[], None] = lambda: None
        # What the stage last sent, where the page has one.
        self.stage: dict[str, Any] = {}
        self._stage_ids = "", ""
        self._page_hash = ""
        self._have: set[tuple[int, ...]] = set()
        # How many runs have begun, whether one is under way, and a signal that one has ended.
        self._runs, self._running = 0, False
        self._finished = asyncio.Event()
        self._answered = asyncio.Event()
        self._request_id = 0.0
        self.frames_wanted = self.frames_there = 0

    async def listen(self) -> None:
        async for raw in self.socket:
            assert isinstance(raw, bytes)
            self.bytes += len(raw)
            message = ForwardMsg.FromString(raw)
            match message.WhichOneof("type"):
                case "new_session":
                    self.session_id = message.new_session.initialize.session_id
                    self._runs, self._running = self._runs + 1, True
                case "navigation":
                    self._page_hash = message.navigation.page_script_hash
                case "page_info_changed":
                    self.query = message.page_info_changed.query_string
                case "script_finished" if (
                    message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
                ):
                    self._running = False
                    self._finished.set()
                case "delta":
                    self._take(message.delta.new_element, message.delta.fragment_id)

    def _take(self, element: Any, fragment: str) -> None:
        if element.HasField("exception"):
            self.errors.append(element.exception.message)
        elif element.HasField("html"):
            self.shown.append(element.html.body)
        elif element.HasField("button"):
            self.widgets[element.button.label] = element.button.id, fragment
        elif element.HasField("file_uploader"):
            self.widgets["files"] = element.file_uploader.id, fragment
        elif element.HasField("slider"):
            self.sliders[element.slider.id] = element.slider
        elif element.HasField("bidi_component") and "-stage-" in element.bidi_component.id:
            line, _, swept = element.bidi_component.bytes.partition(b"\n")
            stage = json.loads(line)
            stage["frame"] = stage["frame"] or self.stage["frame"]
            if stage["context"] != self.stage.get("context"):
                self._have.clear()
            self._have.add(tuple(stage["at"]))
            if swept:
                self._have.update(
                    tuple(at) for at, _ in json.loads(zlib.decompress(swept))["frames"]
                )
            self.stage, self._stage_ids = stage, (element.bidi_component.id, fragment)
            if stage["answered"] == self._request_id:
                self._answered.set()
            self.on_update()
        elif (part := element.bidi_component).json:
            name = part.component_name.removeprefix("bayeslab_")
            self.parts[name] = part.id, fragment, json.loads(part.json)
            self.on_update()

    async def _send(self, *triggers: WidgetState, fragment: str = "") -> None:
        message = BackMsg()
        run = message.rerun_script
        run.page_name, run.page_script_hash = self.address, self._page_hash
        run.query_string, run.fragment_id = self.query, fragment
        run.widget_states.widgets.extend([*self.states.values(), *triggers])
        await self.socket.send(message.SerializeToString())

    async def _run(
        self, *triggers: WidgetState, fragment: str = "", until: Callable[[], bool] = lambda: True
    ) -> None:
        """Ask for a run, and wait until the server is at rest with `until` true.

        The end of a run is not enough. The server starts runs of its own, to ask an uploader to
        wait, and hands a visitor who comes back the end of the run that they left in.
        """
        before = self._runs
        await self._send(*triggers, fragment=fragment)
        async with asyncio.timeout(_PATIENCE):
            while self._running or self._runs == before or not until():
                self._finished.clear()
                await self._finished.wait()

    async def rerun(self, until: Callable[[], bool] = lambda: True) -> float:
        """The seconds until the server has finished."""
        start = time.perf_counter()
        await self._run(until=until)
        return time.perf_counter() - start

    async def tell(self, part: str, **state: object) -> None:
        """Set a component's state, as its script would, and wait for no answer."""
        component, fragment, _ = self.parts[part]
        self.states[component] = WidgetState(id=component, json_value=json.dumps(state))
        await self._send(fragment=fragment)

    async def press(self, label: str) -> None:
        button, fragment = self.widgets.pop(label)
        await self._run(WidgetState(id=button, trigger_value=True), fragment=fragment)

    async def upload(self, files: dict[str, bytes]) -> None:
        """Pick these files together in the open dialog, and wait for what it makes of them."""
        state = WidgetState(id=self.widgets["files"][0])
        sending = []
        for name, content in files.items():
            file_id = str(uuid.uuid4())
            state.file_uploader_state_value.uploaded_file_info.add(file_id=file_id, name=name)
            sending.append(asyncio.to_thread(self._put, file_id, name, content))
        await asyncio.gather(*sending)
        # Taking a file renews the box.
        await self._run(
            state,
            fragment=self.widgets["files"][1],
            until=lambda: self.widgets["files"][0] != state.id,
        )

    def _put(self, file_id: str, name: str, content: bytes) -> None:
        host = urlsplit(self.server).netloc
        with closing(http.client.HTTPConnection(host, timeout=_PATIENCE)) as connection:
            connection.request("GET", "/_stcore/health")
            with connection.getresponse() as greeting:
                greeting.read()
                (cookie,) = SimpleCookie(greeting.headers["Set-Cookie"]).values()
            start = f'--{file_id}\r\nContent-Disposition: form-data; name="f"; filename="{name}"'
            body = [f"{start}\r\n\r\n".encode(), content, f"\r\n--{file_id}--\r\n".encode()]
            headers = {
                "Content-Type": f"multipart/form-data; boundary={file_id}",
                "Content-Length": str(sum(map(len, body))),
                "Cookie": f"{cookie.key}={cookie.coded_value}",
                "X-Xsrftoken": cookie.value,
            }
            path = f"/_stcore/upload_file/{self.session_id}/{file_id}"
            connection.request("PUT", path, body, headers)
            if (status := connection.getresponse().status) != 204:
                raise ConnectionError(f"The upload of {name} got the status {status}.")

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
                "has": self.stage["at"],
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
        return await self.rerun(lambda: not self.stage or self.stage["at"][slider] == to)


@asynccontextmanager
async def arrive(
    server: str, address: str, query: str = "", session_id: str = ""
) -> AsyncIterator[Visitor]:
    """With the `session_id` of an earlier visit, come back to that."""
    url = f"{server.replace('http', 'ws', 1)}/_stcore/stream"
    protocols = ["streamlit", "no-token", session_id] if session_id else []
    async with connect(
        url,
        subprotocols=[Subprotocol(p) for p in protocols] or None,
        max_size=None,
        proxy=None,
        ping_interval=None,
        open_timeout=_PATIENCE,
    ) as socket:
        visitor = Visitor(socket, server, address, query)
        listening = asyncio.create_task(visitor.listen())
        try:
            yield visitor
        finally:
            listening.cancel()
