"""Further processes that compute frames on the other cores, once the server has become busy."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any, NamedTuple, Self

from bayeslab.core import frames
from bayeslab.core.display import as_shown
from bayeslab.core.frames import Frame
from bayeslab.core.groups import flatten
from bayeslab.core.page import Page
from bayeslab.core.settings import Origin, Settings
from bayeslab.topics.contents import CONTENTS, page_at
from bayeslab.ui import sweeps

# A visitor's next answer waits behind their job, so there is no long wait for a starved worker.
PATIENCE_SECONDS = 0.2


class Job(NamedTuple):
    """The frames of a page's open view along one slider. Controls cannot be pickled; keys can."""

    address: str
    values: Mapping[str, Any]
    origins: Mapping[str, Origin]
    slider: str
    stops: Sequence[Any]

    @classmethod
    def of(cls, page: Page, settings: Settings, slider: str, stops: Sequence[Any]) -> Self:
        origins = {control.key: origin for control, origin in settings.origins.items()}
        return cls(page.address, settings.by_key(), origins, slider, stops)

    def frames(self) -> list[Frame]:
        """For as many of the stops as an instalment has time for."""
        page = page_at(self.address)
        controls = {control.key: control for control in page.defaults.values}
        settings = Settings(
            {controls[key]: value for key, value in self.values.items()},
            origins={controls[key]: origin for key, origin in self.origins.items()},
        )
        panel = page.open_tab(settings)
        view = as_shown(page, panel, settings)
        # Not all are the page's own controls: a slider can stand for one number of a prior.
        slider = next(c for c in flatten(page.beside(panel), settings) if c.key == self.slider)
        every = (frames.pack(view(settings.changed({slider: stop}))) for stop in self.stops)
        return sweeps.within(sweeps.INSTALMENT_SECONDS, every)


def _prepare() -> None:
    """Runs first in each worker."""

    def end_with_the_server() -> None:
        if server := multiprocessing.parent_process():
            server.join()
            os._exit(0)

    # Ctrl+C is for the server. If that is killed, the pool has no chance to end its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_the_server, daemon=True).start()
    for entry in CONTENTS:
        page_at(entry.address)


class Workers:
    """A pool with a short queue. With no place in it, the server does what it has time for."""

    def __init__(self, count: int, patience: float = PATIENCE_SECONDS) -> None:
        self._count, self._patience = count, patience
        self._pool: ProcessPoolExecutor | None = None
        self._places = threading.Semaphore(0)
        self._starting = threading.Lock()

    def _started(self) -> ProcessPoolExecutor:
        with self._starting:
            if self._pool is None:
                # A server has threads, which a fork would not survive.
                spawn = multiprocessing.get_context("spawn")
                self._pool = ProcessPoolExecutor(self._count, spawn, _prepare)
                # Once it has started, each has a place for the job in hand and one for the next.
                for _ in range(self._count):
                    self._pool.submit(int).add_done_callback(lambda _: self._places.release(2))
            return self._pool

    def frames(self, job: Job) -> list[Frame]:
        if not self._count:
            return []
        pool = self._started()
        if not self._places.acquire(blocking=False):
            return []
        try:
            work = pool.submit(job.frames)
            work.add_done_callback(lambda _: self._places.release())
            return work.result(self._patience)
        except (TimeoutError, BrokenExecutor):
            # A killed worker breaks the pool. It most likely lacked memory, so none replaces it.
            return []


# None unless asked for, as a host's own cores and memory say nothing of what it grants an app.
WORKERS = Workers(int(os.environ.get("BAYESLAB_WORKERS", "0")))
