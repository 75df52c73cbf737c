"""Frames that another process computes."""

import asyncio
import multiprocessing
import sys
import time

import psutil
import pytest

from bayeslab.core import frames, links
from bayeslab.core.controls import Number
from bayeslab.core.display import as_shown
from bayeslab.core.groups import flatten
from bayeslab.core.page import HIDE
from bayeslab.ui.workers import Job, Workers
from benchmarks.serving import serve
from benchmarks.visitor import arrive
from tests.catalogue import PAGES

JOB = Job.of(PAGES["conjugate_models"], PAGES["conjugate_models"].defaults, "successes", [3])


def started():
    workers = Workers(1, patience=60)
    assert workers.frames(JOB) == []
    for _ in range(600):
        if workers.frames(JOB):
            return workers
        time.sleep(0.1)
    raise AssertionError("The worker did not start.")


@pytest.fixture(scope="module")
def workers():
    return started()


@pytest.mark.parametrize("address", PAGES)
def test_a_worker_gives_the_frames_that_the_server_would(workers, address):
    page, tried = PAGES[address], 0
    for example in page.examples:
        chosen = page.settings_for(example).changed({page.tab: example.tab or "main"})
        settings = links.read(page, links.write(page, chosen))[0].changed({HIDE: tried % 3 == 2})
        panel = page.open_tab(settings)
        numbers = [c for c in flatten(page.beside(panel), settings) if isinstance(c, Number)]
        for slider in [c for c in numbers if c.spaced or c.placed]:
            stops = slider.stops(settings, settings)[-2:]
            made = workers.frames(Job.of(page, settings, slider.key, stops))
            view = as_shown(page, panel, settings)
            own = [frames.pack(view(settings.changed({slider: stop}))) for stop in stops]
            assert made in (own, own[:1])
            tried += 1
    assert tried or address == "home"


def test_no_one_waits_for_a_worker_that_is_starting_or_has_died():
    others, workers = set(multiprocessing.active_children()), started()
    (process,) = set(multiprocessing.active_children()) - others
    process.kill()
    assert workers.frames(JOB) == workers.frames(JOB) == []


def test_a_busy_server_gets_frames_from_a_worker_which_ends_when_it_is_killed():
    start = (
        "from bayeslab import cli; from bayeslab.ui import sweeps;"
        " sweeps.Allowance.left = lambda _: 0; sweeps.BUSY_PAUSE_MS = 50; cli.main()"
    )

    async def sweep(address):
        async with arrive(address, "conjugate_models") as visitor, asyncio.timeout(90):
            await visitor.rerun()
            await visitor.sweep(0)
            assert visitor.errors == []

    with serve([sys.executable, "-c", start, "--workers=1"]) as app:
        asyncio.run(sweep(app.address))
        children = app.process.children()
        app.process.kill()
    assert children
    # An orphan that has ended is a zombie until the system collects it.
    for _ in range(600):
        try:
            children = [c for c in children if c.is_running() and c.status() != "zombie"]
        except psutil.NoSuchProcess:
            continue
        if not children:
            return
        time.sleep(0.1)
    raise AssertionError("A worker outlived the server.")
