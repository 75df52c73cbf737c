"""The memory that visitors' data may take between them.

What a visitor would miss, their files and rows, is kept packed and is never taken away. What is
unpacked or worked out from that can be made again, so an idle visitor's gives way to a busy one's.
Where that is not enough, the newcomer waits. docs/sharing-a-server.md adds up the budget.
"""

import ctypes
import gc
import platform
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self
from weakref import WeakSet

import pyarrow as pa

from bayeslab.data.reading.limits import MEGABYTE

#: Packed data, beyond one file of the largest size allowed; and the more that small files may add.
KEPT, KEPT_FOR_SMALL = 26 * MEGABYTE, 30 * MEGABYTE
SMALL_FILE = 2 * MEGABYTE
#: Work on unpacked data. Small jobs have a share of their own, so as not to wait for large ones.
LARGE_JOBS, SMALL_JOBS = 230 * MEGABYTE, 40 * MEGABYTE
SMALL_JOB = 30 * MEGABYTE
POLL_SECONDS = 0.02


@dataclass(frozen=True, eq=False)
class Packed:
    """Compressed bytes, and how many they were."""

    data: bytes = field(repr=False)
    size: int

    @classmethod
    def of(cls, content: bytes) -> Self:
        return cls(pa.compress(content, "zstd", asbytes=True), len(content))

    def unpacked(self) -> bytes:
        return bytes(pa.decompress(self.data, self.size, "zstd", asbytes=True))


@dataclass(frozen=True, eq=False)
class Claim:
    """The bytes that something unpacked takes: at rest, and at most while it is worked on."""

    at_rest: int
    peak: int
    # What was unpacked, and what has been worked out from it. Emptied when the room is needed.
    cache: dict[Any, Any] = field(default_factory=dict)


@dataclass(eq=False)
class Account:
    """One visitor's part of the budget."""

    packed: WeakSet[Packed] = field(default_factory=WeakSet)
    # Files on their way in, which are not packed yet.
    expected: int = 0
    claims: WeakSet[Claim] = field(default_factory=WeakSet)
    # The run that last worked on the claims. Until it ends, they cannot be taken back.
    worker: threading.Thread | None = None
    # What that run has made room for.
    working_on: WeakSet[Claim] = field(default_factory=WeakSet)
    last_used: float = 0.0

    @property
    def kept(self) -> int:
        return self.expected + sum(len(each.data) for each in self.packed)

    @property
    def busy(self) -> bool:
        return self.worker is not None and self.worker.is_alive()

    @property
    def claimed(self) -> int:
        working_on = self.working_on if self.busy else ()
        return sum(claim.peak if claim in working_on else claim.at_rest for claim in self.claims)

    @property
    def weight(self) -> int:
        """A job too large for the share of large jobs fills it, and so runs alone."""
        return min(self.claimed, LARGE_JOBS)


class Budget:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._accounts: WeakSet[Account] = WeakSet()
        # The small jobs and the large ones that are waiting.
        self._queues: tuple[list[threading.Event], ...] = [], []

    def open_account(self) -> Account:
        with self._lock:
            self._accounts.add(account := Account())
            return account

    def keep(self, account: Account, content: bytes) -> Packed:
        """Pack `content`. It counts for as long as anything refers to the result."""
        packed = Packed.of(content)
        with self._lock:
            account.packed.add(packed)
        return packed

    def can_keep(self, account: Account, size: int, largest_file: int) -> bool:
        """Whether `size` more bytes fit. Nobody waits for their own data to go."""
        most = largest_file + KEPT + KEPT_FOR_SMALL * (size <= SMALL_FILE)
        with self._lock:
            others = sum(each.kept for each in self._accounts if each is not account)
            return others + account.kept + size <= most or others + account.expected == 0

    def hold(self, account: Account, claim: Claim) -> None:
        """Count something that is unpacked already."""
        with self._lock:
            account.claims.add(claim)
            account.last_used = time.monotonic()

    def work_on(
        self, account: Account, claim: Claim, waiting: Callable[[], object] = lambda: None
    ) -> None:
        """Make room for `claim` until this thread ends, calling `waiting` while there is none."""
        thread = threading.current_thread()
        if account.worker is thread and claim in account.working_on:
            return
        while account.busy and account.worker is not thread:  # An earlier run has yet to stop.
            waiting()
            time.sleep(POLL_SECONDS)
        # Only the first in a queue keeps looking for room, or the looking would fill a processor.
        queue, turn = self._queues[claim.peak > SMALL_JOB], threading.Event()
        with self._lock:
            # What is unpacked already goes next, before it is cleared for those in the queue.
            queue.insert(1 if claim.cache else len(queue), turn)
            queue[0].set()
            if not turn.is_set():
                self._step_back(account)
        try:
            while not turn.wait(10 * POLL_SECONDS):
                waiting()
            while not self._admit(account, claim):
                waiting()
                time.sleep(POLL_SECONDS)
        finally:
            with self._lock:
                queue.remove(turn)
                if queue:
                    queue[0].set()
        if claim.peak > LARGE_JOBS / 2 and not claim.cache:
            hand_back_memory()

    def _step_back(self, account: Account) -> None:
        """Two runs that each held on to their room while waiting for more would wait for ever."""
        if account.worker is threading.current_thread():
            account.worker = None

    def _admit(self, account: Account, claim: Claim) -> bool:
        with self._lock:
            if account.worker is not threading.current_thread():
                if account.busy:
                    return False
                account.working_on.clear()
            held = claim in account.claims
            self.hold(account, claim)
            account.worker = threading.current_thread()
            account.working_on.add(claim)
            # A small job would otherwise count as a large one, and hold up its queue.
            if account.claimed > (LARGE_JOBS if claim.peak > SMALL_JOB else SMALL_JOB):
                self.release(account, *(other for other in account.claims if other is not claim))
            if self._make_room(account):
                return True
            self._step_back(account)
            if not held:
                account.claims.discard(claim)
            return False

    def _make_room(self, account: Account) -> bool:
        large = account.weight > SMALL_JOB
        busy = [each.weight for each in self._accounts if each.busy]
        if sum(w for w in busy if (w > SMALL_JOB) == large) > (LARGE_JOBS if large else SMALL_JOBS):
            return False
        free = LARGE_JOBS + SMALL_JOBS - sum(each.weight for each in self._accounts)
        # A small job clears small ones first: a large table takes seconds to read again.
        idle = [each for each in self._accounts if free < 0 and not each.busy]
        for other in sorted(idle, key=lambda a: (not large and a.weight > SMALL_JOB, a.last_used)):
            if free < 0:
                free += other.weight
                self.release(other, *other.claims)
        return True

    def release(self, account: Account, *claims: Claim) -> None:
        """Give up what was unpacked."""
        with self._lock:
            for claim in claims:
                account.working_on.discard(claim)
                account.claims.discard(claim)
                claim.cache.clear()

    def release_idle(self, seconds: float) -> bool:
        """Whether there was anything to give up."""
        with self._lock:
            since = time.monotonic() - seconds
            idle = [a for a in self._accounts if a.claims and not a.busy and a.last_used < since]
            for account in idle:
                self.release(account, *account.claims)
            return bool(idle)


def hand_back_memory() -> None:
    """Free what refers only to itself, such as an ended visit, and tell the system."""
    gc.collect()
    pa.default_memory_pool().release_unused()


def return_memory_promptly() -> None:
    """Left alone, the allocators keep freed memory for the thread that used it, and every run has
    a new thread."""
    pa.set_memory_pool(pa.system_memory_pool())
    if platform.libc_ver()[0] == "glibc":
        m_mmap_threshold, m_arena_max = -3, -8  # From malloc.h.
        ctypes.CDLL(None).mallopt(m_mmap_threshold, MEGABYTE // 8)
        ctypes.CDLL(None).mallopt(m_arena_max, 2)


BUDGET = Budget()
