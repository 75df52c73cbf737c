"""The frames along a slider, computed in instalments so that no visitor holds up the rest."""

import math
import threading
import time
from collections.abc import Hashable, Iterable, Sequence

from cachetools import LRUCache

from bayeslab.core.frames import Frame, weight

# The first is short, since a finger that is already moving waits for it.
FIRST_SECONDS = 0.012
INSTALMENT_SECONDS = 0.04
INSTALMENT_BYTES = 1_500_000
CACHE_BYTES = 20_000_000
# Sweeps stop once the whole server has used more than this share of the core, or the part of one,
# that it is granted, by this many seconds' worth.
BUSIEST = 0.7
BURST_SECONDS = 1.0
# How soon the server notices that it is held back, and how slowly it forgets.
NOTICE_SECONDS = 0.5
RECOVERY_SECONDS = 100.0
FEWEST_CORES = 0.05
BUSY_PAUSE_MS = 2500

_lock = threading.Lock()
_cache: LRUCache[Hashable, Frame] = LRUCache(CACHE_BYTES, getsizeof=weight)


def recalled(key: Hashable | None) -> Frame | None:
    """A frame from the cache that all visitors share."""
    with _lock:
        return _cache.get(key)


def kept(key: Hashable | None, frame: Frame) -> Frame:
    """Put a frame in that cache. With no key, it is private and stays out."""
    if key is not None:
        with _lock:
            _cache[key] = frame
    return frame


def clocks() -> tuple[float, float]:
    """The time, and the processor time that all threads have used."""
    return time.perf_counter(), time.process_time()


class Allowance:
    """Processor time that the server can spare. With none, charts still update on release.

    A host may grant only a part of a core, and tells no one. It shows in an instalment, which
    never waits for anything, taking longer by the clock than the whole process has worked.
    """

    def __init__(self) -> None:
        self.cores = 1.0
        self._seconds = BURST_SECONDS
        self._clocks = clocks()

    def left(self) -> float:
        with _lock:
            (then, used_then), (now, used) = self._clocks, clocks()
            spare = BUSIEST * self.cores * (now - then) - (used - used_then)
            most = BURST_SECONDS * self.cores
            self._seconds = min(max(self._seconds + spare, -INSTALMENT_SECONDS), most)
            # A quota can be lifted, and a busy neighbour can leave.
            self.cores = min(
                max(self.cores, FEWEST_CORES) * (1 + (now - then) / RECOVERY_SECONDS), 1
            )
            self._clocks = now, used
            return self._seconds

    def worked(self, seconds: float, used: float) -> None:
        """Learn from a stretch of work: its length, and the processor time granted in it."""
        with _lock:
            if used < self.cores * seconds:
                self.cores += (used / seconds - self.cores) * -math.expm1(-seconds / NOTICE_SECONDS)


_allowance = Allowance()


def in_order(missing: Sequence[int], at: int) -> list[int]:
    """Neighbours first, for the arrow keys; then coarse to fine, so that any drag finds a frame."""

    def urgency(step: int) -> tuple[int, int]:
        away = abs(step - at)
        return (-1000 if away <= 2 else -min(step & -step or 16, 16)), away

    return sorted(missing, key=urgency)


def within(seconds: float, frames: Iterable[Frame]) -> list[Frame]:
    """The first few, for as long as time and the size of a message allow."""
    taken: list[Frame] = []
    end, size = time.thread_time() + seconds, 0
    for frame in frames if seconds > 0 else ():
        taken.append(frame)
        size += weight(frame)
        if time.thread_time() >= end or size > INSTALMENT_BYTES:
            break
    return taken


def instalment(frames: Iterable[Frame], first: bool = False) -> list[Frame]:
    """As many frames as this process can spare the time to compute."""
    budget = min(FIRST_SECONDS if first else INSTALMENT_SECONDS, _allowance.left() / 4)
    began, used_before = clocks()
    made = within(budget, frames)
    now, used = clocks()
    _allowance.worked(now - began, used - used_before)
    return made


def is_busy() -> bool:
    """Whether half the allowance is spent, which takes more than one visitor's sweep."""
    return _allowance.left() < BURST_SECONDS * _allowance.cores / 2


def pause_ms() -> int:
    """How long the browser should wait before it asks for more."""
    return 0 if _allowance.left() > 2 * INSTALMENT_SECONDS * _allowance.cores else BUSY_PAUSE_MS
