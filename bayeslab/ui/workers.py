"""Further processes that compute frames on the other cores, once the server has become busy.

They are not multiprocessing's, which would start each by running the page script that Streamlit
has made `__main__`. A worker reads pickled jobs from its input, and ends when that closes.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

import bayeslab
from bayeslab.core import frames
from bayeslab.core.display import as_shown
from bayeslab.core.frames import Frame
from bayeslab.core.page import Page
from bayeslab.core.settings import Origin, Settings
from bayeslab.topics.contents import CONTENTS, page_at
from bayeslab.ui import sweeps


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
        view, slider = as_shown(page, page.open_tab(settings), settings), controls[self.slider]
        every = (frames.pack(view(settings.changed({slider: stop}))) for stop in self.stops)
        return sweeps.within(sweeps.INSTALMENT_SECONDS, every)


class Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=Path(bayeslab.__file__).parent.parent,
        )

    def do(self, job: Job | None) -> list[Frame] | None:
        """`None` if the process has ended. With no job, this waits until it is ready for one."""
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump(job, self.process.stdin)
            self.process.stdin.flush()
            made: list[Frame] = pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.process.kill()
            self.process.wait()
            return None
        return made


class Workers:
    """No one waits for a worker: with none idle, the server does what it has time for."""

    def __init__(self, count: int) -> None:
        self.idle: deque[Worker] = deque()
        self._unstarted = deque(range(count))

    def _start(self) -> None:
        if (worker := Worker()).do(None) is not None:
            self.idle.append(worker)

    def frames(self, job: Job) -> list[Frame]:
        try:
            worker = self.idle.pop()
        except IndexError:
            with suppress(IndexError):
                self._unstarted.pop()
                threading.Thread(target=self._start, daemon=True).start()
            return []
        if (made := worker.do(job)) is not None:
            self.idle.append(worker)
        return made or []


# None unless asked for, as a host's own cores and memory say nothing of what it grants an app.
WORKERS = Workers(int(os.environ.get("BAYESLAB_WORKERS", "0")))


def _work() -> None:
    # Ctrl+C is for the server, whose end closes the input.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for entry in CONTENTS:
        page_at(entry.address)
    with suppress(EOFError, BrokenPipeError):
        while True:
            job = pickle.load(sys.stdin.buffer)
            pickle.dump(job.frames() if job else [], sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _work()
