"""Frames that another process computes."""

import time

import pytest

from bayeslab.core import frames, links
from bayeslab.core.controls import Number
from bayeslab.core.display import as_shown
from bayeslab.core.groups import flatten
from bayeslab.core.page import HIDE
from bayeslab.ui.workers import Job, Worker, Workers
from tests.catalogue import PAGES


@pytest.fixture(scope="module")
def worker():
    started = Worker()
    yield started
    started.process.communicate(timeout=30)
    assert started.process.returncode == 0


@pytest.mark.parametrize("address", PAGES)
def test_a_worker_gives_the_frames_that_the_server_would(worker, address):
    page, tried = PAGES[address], 0
    for example in page.examples:
        chosen = page.settings_for(example).changed({page.tab: example.tab or "main"})
        settings = links.read(page, links.write(page, chosen))[0].changed({HIDE: tried % 3 == 2})
        panel = page.open_tab(settings)
        for slider in [c for c in flatten(page.beside(panel), settings) if isinstance(c, Number)][
            :1
        ]:
            stops = slider.stops(settings, settings)[-2:]
            made = worker.do(Job.of(page, settings, slider.key, stops))
            view = as_shown(page, panel, settings)
            own = [frames.pack(view(settings.changed({slider: stop}))) for stop in stops]
            assert made in (own, own[:1])
            tried += 1
    assert tried or address == "home"


def test_no_one_waits_for_a_worker_that_is_starting_or_has_died():
    page, workers = PAGES["conjugate_models"], Workers(1)
    job = Job.of(page, page.defaults, "successes", [3])
    assert workers.frames(job) == []
    for _ in range(600):
        if workers.idle:
            break
        time.sleep(0.1)
    assert len(workers.frames(job)) == 1
    workers.idle[0].process.kill()
    assert workers.frames(job) == []
    assert not workers.idle
