"""One task for each server process, which reruns the screens whose room has changed.

A timer on each phone would cost a run for every phone at every tick, changed or not.
"""

import asyncio
import sys
import threading
import time
from contextlib import suppress
from typing import Any, NamedTuple

from streamlit import runtime
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState

from bayeslab.errors import InputError
from bayeslab.rooms.store import STORE, Room

_POLL_SECONDS = 0.1
# A projector is redrawn no oftener than this while answers pour in.
_REDRAW_SECONDS = 0.2
# So many phones are rerun at a time, which leaves the teacher's own runs a share of the processor.
_AT_ONCE = 4
_PACE_SECONDS = 0.004
# Streamlit opens four files for each visitor, and many systems start a process with 256 or 1,024.
_OPEN_FILES = 10_240


class _Watch(NamedTuple):
    fragment: str
    room: Room
    projector: bool
    since: float

    def is_outdated(self, editions: dict[str, tuple[int, int]], read_at: float) -> bool:
        if self.since > read_at:
            return False
        edition, arrivals = editions.get(self.room.code, (None, None))
        rested = self.projector and read_at - self.since > _REDRAW_SECONDS
        return edition != self.room.edition or (rested and arrivals != self.room.arrivals)


# By session. Each is used once: the run that it brings about sets the next.
_watches: dict[str, _Watch] = {}
_lock = threading.Lock()
_task: Any = None


def watch(room: Room, *, projector: bool = False) -> None:
    """Rerun the present fragment when the teacher changes the room, or a projector's answers do."""
    global _task
    # Under AppTest there is no server.
    if not runtime.exists() or type(server := runtime.get_instance()) is not runtime.Runtime:
        return
    context, fragment = get_script_run_ctx(), ThreadState.get().fragment_id
    assert context and fragment
    with _lock:
        _watches[context.session_id] = _Watch(fragment, room, projector, time.monotonic())
        if _task is None or _task.done():
            _allow_more_files()
            loop = server._get_async_objs().eventloop
            _task = asyncio.run_coroutine_threadsafe(_keep_watch(server._session_mgr), loop)


def _allow_more_files() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < _OPEN_FILES:
            with suppress(ValueError, OSError):
                most = min(hard, _OPEN_FILES) if hard > 0 else _OPEN_FILES
                resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


async def _keep_watch(sessions: Any) -> None:
    global _task
    running: list[Any] = []
    while True:
        with _lock:
            if not _watches:
                _task = None
                return
        read_at = time.monotonic()
        try:
            editions = await asyncio.to_thread(STORE.editions)
        except InputError:  # The next run of each screen says what is wrong.
            editions = {}
        outdated = []
        for session_id, each in _watches.copy().items():
            if not (found := sessions.get_active_session_info(session_id)):
                _forget(session_id, each)  # A browser that comes back asks for a run itself.
            elif each.is_outdated(editions, read_at):
                if each.projector:
                    _rerun(found.session, each)
                else:
                    outdated.append((found.session, each))
        # Those who have waited longest go first, until it is time to look at the rooms again.
        outdated.sort(key=lambda pair: -pair[1].since)
        until = time.monotonic() + _POLL_SECONDS
        while outdated and time.monotonic() < until:
            running = [session for session in running if session._scriptrunner]
            if len(running) < _AT_ONCE:
                running.append(outdated[-1][0])
                _rerun(*outdated.pop())
            else:
                await asyncio.sleep(_PACE_SECONDS)
        await asyncio.sleep(max(read_at + _POLL_SECONDS - time.monotonic(), 0))


def _forget(session_id: str, watched: _Watch) -> bool:
    with _lock:
        return _watches.get(session_id) is watched and bool(_watches.pop(session_id))


def _rerun(session: Any, watched: _Watch) -> None:
    """Only at rest: Streamlit would let this request replace a waiting one, and lose its input."""
    if session._scriptrunner or not _forget(session.id, watched):
        return
    request = ClientState(fragment_id=watched.fragment)
    request.MergeFrom(session._client_state)
    session.request_rerun(request)
