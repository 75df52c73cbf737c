"""The budget of memory for visitors' data, by itself and on a real server."""

import asyncio
import gc
import random
import sys
import threading
import tomllib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import openpyxl
import pytest

from bayeslab.core import intake
from bayeslab.data import read_table
from bayeslab.data.reading.footprint import footprint
from bayeslab.data.reading.limits import MEGABYTE
from bayeslab.ui.upload import memory
from bayeslab.ui.upload.kept import KeptRows
from bayeslab.ui.upload.memory import BUDGET, LARGE_JOBS, SMALL_JOB, SMALL_JOBS, Budget, Claim
from benchmarks.serving import serve, streamlit_run
from benchmarks.uploads import export
from benchmarks.visitor import arrive
from tests.catalogue import PAGES, ROOT


class Job:
    """A visitor's run, which holds its room until it is told to end."""

    def __init__(self, budget, size):
        self.account, self.claim = budget.open_account(), Claim(size, size)
        self.waited, self.admitted, self._end = (threading.Event() for _ in range(3))

        def run():
            budget.work_on(self.account, self.claim, self.waited.set)
            self.claim.cache["table"] = size
            self.admitted.set()
            self._end.wait()

        self._thread = threading.Thread(target=run, daemon=True)
        self._thread.start()
        while not (self.admitted.wait(0.001) or self.waited.is_set()):
            pass

    def end(self):
        assert self.admitted.wait(30)
        self._end.set()
        self._thread.join()
        return self


def test_a_large_job_waits_for_another_and_a_small_one_does_not():
    budget = Budget()
    first, second, small = (Job(budget, size) for size in (2 * LARGE_JOBS, LARGE_JOBS, SMALL_JOB))
    assert [job.admitted.is_set() for job in (first, second, small)] == [True, False, True]
    assert first.claim.cache
    first.end()
    assert second.end().claim.cache
    assert not first.claim.cache
    small.end()


@pytest.mark.parametrize("seed", range(3))
def test_any_jobs_all_get_their_turn_and_stay_within_the_budget(seed, monkeypatch):
    monkeypatch.setattr(memory, "hand_back_memory", lambda: None)
    draws, budget, totals = random.Random(seed), Budget(), []
    sizes = [draws.randrange(draws.choice([SMALL_JOB, LARGE_JOBS])) for _ in range(12)]
    visitors = [(budget.open_account(), Claim(size, size)) for size in sizes]

    def work(account, claim):
        budget.work_on(account, claim)
        claim.cache["table"] = claim.peak
        threading.Event().wait(0.005)
        totals.append(sum(each.cache.get("table", 0) for _, each in visitors))
        assert claim.cache

    def run(visitor):
        with ThreadPoolExecutor(1) as own_thread:
            own_thread.submit(work, *visitor).result(60)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(run, draws.choices(visitors, k=40)))
    assert sum(sizes) > LARGE_JOBS + SMALL_JOBS >= max(totals)


def test_a_small_file_fits_where_a_large_one_must_wait_until_data_are_let_go():
    budget, limit = Budget(), 3 * MEGABYTE
    holder, newcomer = budget.open_account(), budget.open_account()
    held = budget.keep(holder, random.Random(0).randbytes(memory.KEPT + MEGABYTE))
    assert not budget.can_keep(newcomer, limit, limit)
    assert budget.can_keep(newcomer, MEGABYTE, limit)
    assert budget.can_keep(holder, limit, limit)
    del held
    assert budget.can_keep(newcomer, limit, limit)


def test_rows_that_gave_way_come_back_the_same_and_are_freed_with_their_last_user():
    page, tables = PAGES["ab_test"], {"a.csv": read_table(export(500))}
    rows = intake.reading(page, page.defaults, tables, intake.survey(page, tables), {}).rows()
    account = BUDGET.open_account()
    kept = KeptRows(rows, account)
    BUDGET.release(account, *account.claims)
    assert kept.sample is not rows.sample
    np.testing.assert_array_equal(kept.sample.values, rows.sample.values)
    np.testing.assert_array_equal(kept.sample.days, rows.sample.days)
    assert (kept.source, kept.sample.groups.names) == ("a.csv", ("A", "B"))
    assert 0 < account.kept < len(export(500))
    del kept
    gc.collect()
    assert (account.kept, account.claimed) == (0, 0)


def test_a_small_workbook_with_a_far_cell_is_known_for_a_large_job(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = 1
    book.save(near := tmp_path / "near.xlsx")
    book.active["Z50000"] = 1
    book.save(far := tmp_path / "far.xlsx")
    assert footprint(near.read_bytes()).peak < SMALL_JOB < footprint(far.read_bytes()).peak
    assert footprint(far.read_bytes()[100:]).peak < SMALL_JOB


def test_a_visit_outlasts_half_an_hour_without_a_connection():
    options = tomllib.loads((ROOT / ".streamlit/config.toml").read_text())["server"]
    assert options["disconnectedSessionTTL"] > 30 * 60


def cramped_server(*flags, **options):
    """A server that takes files of 1 MB, and has room for one such visitor's data."""
    start = (
        "from bayeslab.ui.upload import memory, server; from streamlit.web.cli import main;"
        " memory.KEPT = memory.KEPT_FOR_SMALL = 0; server.TIDY_SECONDS = 0.05; main()"
    )
    arguments = [*streamlit_run(ROOT / "app.py")[3:], "--server.maxUploadSize=1", *flags]
    return serve([sys.executable, "-c", start, *arguments], cwd=ROOT, **options)


@pytest.fixture(scope="module")
def app():
    with cramped_server() as running:
        yield running


async def in_dialog(visitor):
    await visitor.rerun()
    await visitor.press("Your data")


async def told(visitor, words):
    async with asyncio.timeout(60):
        while words not in "".join(visitor.shown):
            await asyncio.sleep(0.02)


FORGET = "Forget my data and go back to the example"


def test_a_newcomer_waits_at_a_full_server_and_nobody_loses_a_file(app):
    async def story():
        async with (
            arrive(app.address, "ab_test") as first,
            arrive(app.address, "ab_test") as second,
        ):
            await asyncio.gather(in_dialog(first), in_dialog(second))
            await first.upload({"first.csv": export(34_000)})
            sending = asyncio.create_task(second.upload({"second.csv": export(34_001)}))
            await told(second, "Please wait")
            await first.press("Use these data")
            assert "first.csv" in str(first.stage)
            assert not sending.done()
            await first.press("Your data")
            await first.press(FORGET)
            await sending
            await second.press("Use these data")
            assert "34,001 rows" in str(second.stage)
            await second.press("Your data")
            await second.press(FORGET)
            assert first.errors == second.errors == []

    asyncio.run(story())


@pytest.mark.parametrize(
    ("files", "refusal"),
    [
        ({f"{n}.csv": export(15_000) for n in range(10)}, "larger than the limit of 1 MB"),
        ({"long.csv": b"x\n" + b"1\n" * 35_001}, "35,001 rows, and the limit is 35,000"),
    ],
    ids=["too large together", "too many rows"],
)
def test_files_past_the_limit_are_all_refused(app, files, refusal):
    async def story():
        async with arrive(app.address, "ab_test") as visitor:
            await in_dialog(visitor)
            await visitor.upload(files)
            assert refusal in "".join(visitor.shown)
            assert FORGET not in visitor.widgets

    asyncio.run(story())


def test_rows_outlast_a_lost_connection_while_many_others_come_and_go(app):
    async def story():
        async with arrive(app.address, "ab_test") as sleeper:
            await in_dialog(sleeper)
            await sleeper.upload({"mine.csv": export(300)})
            await sleeper.press("Use these data")
        for _ in range(140):  # Streamlit keeps 128.
            async with arrive(app.address, "ab_test"):
                await asyncio.sleep(0.002)
        async with arrive(app.address, "ab_test", sleeper.query, sleeper.session_id) as awake:
            await awake.rerun()
            assert "mine.csv" in str(awake.stage)
            await awake.press("Your data")
            await awake.press(FORGET)

    asyncio.run(story())


def test_a_closed_tabs_data_are_freed_with_nobody_else_leaving():
    async def story(address):
        async with arrive(address, "ab_test") as second:
            async with arrive(address, "ab_test") as first:
                await asyncio.gather(in_dialog(first), in_dialog(second))
                await first.upload({"first.csv": export(34_000)})
                await first.press("Use these data")
                sending = asyncio.create_task(second.upload({"second.csv": export(34_001)}))
                await told(second, "Please wait")
            await asyncio.wait_for(sending, 60)
            assert "Use these data" in second.widgets

    with cramped_server("--server.disconnectedSessionTTL=1") as running:
        asyncio.run(story(running.address))
