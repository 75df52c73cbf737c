"""What Streamlit's server does not do by itself: hold an upload back until there is room for it,
and free the data of visitors who have gone. Both reach into Streamlit, as `streamlit run` takes
no middleware."""

import asyncio
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import streamlit as st
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Route
from starlette.types import Message, Receive, Scope, Send
from streamlit import runtime
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState

from bayeslab.data.reading.limits import MAX_FILE_BYTES, MEGABYTE
from bayeslab.ui.upload.kept import KeptFile
from bayeslab.ui.upload.memory import (
    BUDGET,
    POLL_SECONDS,
    Claim,
    hand_back_memory,
    return_memory_promptly,
)
from bayeslab.ui.upload.store import UploadStore

#: A wait shorter than this is not worth a word.
NOTICE_SECONDS = 1.0
#: An upload that sends nothing for this long gives up its place.
STALLED_SECONDS = 60
TIDY_SECONDS = 5
#: An idle visitor's tables are dropped, and later their open file.
TABLES_SECONDS, FILE_SECONDS = 600, 3600
CLOSED_WHEN_IDLE = (
    "What was open here was closed after an hour without use. Data that you put to use stay."
)

_stores: dict[str, UploadStore] = {}
_starting = threading.Lock()
_streamlits_handle = Route.handle


def largest_upload() -> int:
    return min(int(st.get_option("server.maxUploadSize")) * MEGABYTE, MAX_FILE_BYTES)


def visitors_store() -> UploadStore:
    if "uploads" not in st.session_state:
        st.session_state["uploads"] = UploadStore()
    store: UploadStore = st.session_state["uploads"]
    context = get_script_run_ctx()
    # Under AppTest there is no server.
    if context and runtime.exists() and type(runtime.get_instance()) is runtime.Runtime:
        _stores[context.session_id] = store
        store.fragment = ThreadState.get().fragment_id or store.fragment
        with _starting:
            if Route.handle is _streamlits_handle:
                return_memory_promptly()
                Route.handle = _handle  # type: ignore[method-assign,assignment]
                runtime.get_instance()._get_async_objs().eventloop.call_soon_threadsafe(_tidy)
    return store


def drop_streamlits_copies() -> None:
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


async def _handle(route: Route, scope: Scope, receive: Receive, send: Send) -> None:
    address = scope.get("path_params", {})
    if scope["method"] != "PUT" or "session_id" not in address:
        await _streamlits_handle(route, scope, receive, send)
    elif store := _stores.get(address["session_id"]):
        await _Upload(store, scope, receive, send).through(route)
    else:
        raise HTTPException(400, "No upload was asked for.")


class _Upload:
    """One file on its way in. Until there is room its body is not read, so the browser keeps it."""

    def __init__(self, store: UploadStore, scope: Scope, receive: Receive, send: Send) -> None:
        self.store, self.scope, self._receive, self._send = store, scope, receive, send
        self.session_id, self.file_id = (scope["path_params"][k] for k in ("session_id", "file_id"))
        length = dict(scope["headers"]).get(b"content-length", b"")
        # Streamlit refuses a longer body.
        self.size = min(int(length), largest_upload()) if length.isdigit() else largest_upload()
        # For the file as Streamlit reads it, and as it is packed. The thread holds the room.
        self.claim = Claim(0, 2 * self.size)
        self.thread = ThreadPoolExecutor(1)
        self._box = store.clearings

    @property
    def wanted(self) -> bool:
        """Whether the box in which the file was picked is still there."""
        return self.store.clearings == self._box

    async def through(self, route: Route) -> None:
        account = self.store.account
        with self._saying_so():
            while not BUDGET.can_keep(account, self.size, largest_upload()):
                if not (self.wanted and runtime.get_instance().is_active_session(self.session_id)):
                    raise HTTPException(400, "The upload is no longer wanted.")
                await asyncio.sleep(10 * POLL_SECONDS)
        account.expected += self.size
        try:
            await _streamlits_handle(route, self.scope, self.receive, self.send)
        except (TimeoutError, ClientDisconnect):
            raise HTTPException(408) from None
        finally:
            account.expected -= self.size
            self.thread.shutdown(wait=False)

    async def receive(self) -> Message:
        """Starlette spools a large body to a temporary file, and reads that after the last part."""
        async with asyncio.timeout(STALLED_SECONDS):
            message = await self._receive()
        if message["type"] == "http.request" and not message.get("more_body"):
            with self._saying_so():
                await asyncio.wrap_future(
                    self.thread.submit(BUDGET.work_on, self.store.account, self.claim)
                )
        return message

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            await asyncio.wrap_future(self.thread.submit(self._pack))
        await self._send(message)

    def _pack(self) -> None:
        """Take the content, and leave Streamlit an empty file by which to tell the dialog."""
        files, store = runtime.get_instance().uploaded_file_mgr, self.store
        for file in files.get_files(self.session_id, [self.file_id]):
            files.add_file(self.session_id, file._replace(data=b""))  # type: ignore[attr-defined]
            picked_with = [
                f.content.size for f in store.arrived.values() if isinstance(f, KeptFile)
            ]
            if sum(picked_with) + len(file.data) > largest_upload():
                store.arrived[self.file_id] = len(file.data)
            elif self.wanted:
                store.arrived[self.file_id] = KeptFile.of(store.account, file.name, file.data)

    @contextmanager
    def _saying_so(self) -> Iterator[None]:
        """Show the dialog again, with a request to wait, if this takes a while."""
        said = False

        def say() -> None:
            nonlocal said
            said = True
            self.store.waiting += 1
            if found := _sessions().get_active_session_info(self.session_id):
                # The dialog alone: in a full run the browser would forget the file in its box.
                request = ClientState(fragment_id=self.store.fragment)
                request.MergeFrom(found.session._client_state)
                found.session.request_rerun(request)

        timer = asyncio.get_running_loop().call_later(NOTICE_SECONDS, say)
        try:
            yield
        finally:
            timer.cancel()
            self.store.waiting -= said


def _sessions() -> Any:
    return runtime.get_instance()._session_mgr


def _tidy() -> None:
    """Streamlit lets go of an expired visit only when another visitor leaves."""
    asyncio.get_running_loop().call_later(TIDY_SECONDS, _tidy)
    _sessions()._session_storage._cache.expire()
    # It also keeps just the 128 disconnected visits last asked for, so those with data come last.
    visits = sorted(_stores.copy(), key=lambda each: bool(_stores[each].account.packed))
    ended = [each for each in visits if not _sessions().get_session_info(each)]
    for session_id in ended:
        # Not left to the garbage collector: Streamlit's loop still refers to the last visit.
        _stores.pop(session_id).forget()
        runtime.get_instance().uploaded_file_mgr.remove_session_files(session_id)
    for store in list(_stores.values()):
        idle = time.monotonic() - store.last_shown > FILE_SECONDS
        if idle and not store.waiting and (store.files or store.pasted or store.arrived):
            store.clear(CLOSED_WHEN_IDLE)
    if BUDGET.release_idle(TABLES_SECONDS) or ended:
        hand_back_memory()
