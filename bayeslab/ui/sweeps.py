"""The frames along a slider, computed in instalments so that no visitor holds up the rest."""

import threading
import time
from collections.abc import Callable, Hashable, Sequence

from cachetools import LRUCache

from bayeslab.core.frames import Frame, weight

# The first is short, since a finger that is already moving waits for it.
FIRST_SECONDS = 0.012
INSTALMENT_SECONDS = 0.04
INSTALMENT_BYTES = 1_500_000
CACHE_BYTES = 20_000_000
# Sweeps stop once the whole server has used more than this share of a core, by this many seconds.
BUSIEST = 0.7
BURST_SECONDS = 1.0
BUSY_PAUSE_MS = 2500

_lock = threading.Lock()
_cache: LRUCache[Hashable, Frame] = LRUCache(CACHE_BYTES, getsizeof=weight)


def remembered(key: Hashable | None, make: Callable[[], Frame]) -> Frame:
    """A frame from the cache that all visitors share. With no key, it is private and stays out."""
    if key is None:
        return make()
    with _lock:
        frame = _cache.get(key)
    if frame is None:
        frame = make()
        with _lock:
            _cache[key] = frame
    return frame


class Allowance:
    """Processor time that the server can spare. With none, charts still update on release."""

    def __init__(self) -> None:
        self._seconds = BURST_SECONDS
        self._clocks = time.monotonic(), time.process_time()

    def left(self) -> float:
        with _lock:
            (then, used_then), now, used = self._clocks, time.monotonic(), time.process_time()
            spare = BUSIEST * (now - then) - (used - used_then)
            self._seconds = min(max(self._seconds + spare, -INSTALMENT_SECONDS), BURST_SECONDS)
            self._clocks = now, used
            return self._seconds


_allowance = Allowance()


def in_order(missing: Sequence[int], at: int) -> list[int]:
    """Neighbours first, for the arrow keys; then coarse to fine, so that any drag finds a frame."""

    def urgency(step: int) -> tuple[int, int]:
        away = abs(step - at)
        return (-1000 if away <= 2 else -min(step & -step or 16, 16)), away

    return sorted(missing, key=urgency)


def instalment(
    steps: Sequence[int], frame_at: Callable[[int], Frame], first: bool = False
) -> tuple[dict[int, Frame], int]:
    """Frames for the first few steps, and how many milliseconds to wait before asking again."""
    frames: dict[int, Frame] = {}
    budget = min(FIRST_SECONDS if first else INSTALMENT_SECONDS, _allowance.left() / 4)
    start, size = time.thread_time(), 0
    for step in steps:
        if time.thread_time() - start >= budget or size > INSTALMENT_BYTES:
            break
        frames[step] = frame_at(step)
        size += weight(frames[step])
    return frames, 0 if _allowance.left() > 2 * INSTALMENT_SECONDS else BUSY_PAUSE_MS
