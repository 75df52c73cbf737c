"""Sweeps on a host that grants a part of a core, by a simulated clock."""

from types import SimpleNamespace

import pytest

from bayeslab.ui import sweeps

PERIOD, TICK, ROUND_TRIP, VISITORS = 0.1, 0.002, 0.05, 20


class Host:
    """Like a Linux container, it stops the process for the rest of a period once that is spent."""

    def __init__(self, cores):
        self.cores, self.now, self.used, self.period, self.spent = cores, 0.0, 0.0, 0, 0.0

    def frame(self, _step):
        if self.spent > self.cores * PERIOD - TICK / 2:
            self.now = max(self.now, (self.period + 1.000001) * PERIOD)
        if self.now // PERIOD > self.period:
            self.period, self.spent = self.now // PERIOD, 0.0
        self.now, self.used, self.spent = self.now + TICK, self.used + TICK, self.spent + TICK
        return ()

    def sweep_for(self, seconds):
        """The share of its quota that the server gives to a class that never has enough frames."""
        start, used = self.now, self.used
        while self.now < start + seconds:
            sweeps.instalment(map(self.frame, range(100)))
            self.now += (sweeps.pause_ms() / 1000 + ROUND_TRIP) / VISITORS
        return (self.used - used) / (self.now - start) / self.cores


@pytest.fixture
def host(monkeypatch):
    host = Host(1.0)
    clock = SimpleNamespace(perf_counter=lambda: host.now, process_time=lambda: host.used)
    clock.thread_time = clock.process_time
    monkeypatch.setattr(sweeps, "time", clock)
    monkeypatch.setattr(sweeps, "_allowance", sweeps.Allowance())
    return host


@pytest.mark.parametrize("cores", [1.0, 0.6, 0.3, 0.1])
def test_sweeps_go_on_but_leave_a_part_of_the_quota_free(host, cores):
    host.cores = cores
    host.sweep_for(10)
    assert 0.3 < host.sweep_for(120) < 0.85


def test_sweeps_come_back_when_the_quota_is_lifted(host):
    host.cores = 0.1
    host.sweep_for(30)
    host.cores = 1.0
    host.sweep_for(300)
    assert host.sweep_for(30) > 0.6
