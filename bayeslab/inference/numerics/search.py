"""Searches over whole numbers: counts of outcomes, and sizes of samples."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from bayeslab.inference.numerics.arrays import Floats, Indices, Mask, floats

LARGEST_SIZE = 1_000_000_000
_FIRST_SIZES = np.unique(np.round(np.geomspace(1, LARGEST_SIZE, 91)))
_BATCH = 48


def last_true(
    holds: Callable[[Floats, Indices], Mask], guess: ArrayLike, most: ArrayLike
) -> Floats:
    """For each row, the last number from 0 to `most` at which a test holds, or -1 if none.

    `holds(numbers, rows)` must turn from true to false once. The search strides out from `guess`,
    so a right guess costs two calls.
    """
    probe = np.clip(np.floor(np.atleast_1d(floats(guess))), 0, most)
    yes = np.full_like(probe, -1)
    no = np.minimum(floats(most), 2.0**52) + np.ones_like(probe)
    stride = 1.0
    while (rows := np.flatnonzero(no - yes > 1)).size:
        held = holds(probe[rows], rows)
        yes[rows[held]], no[rows[~held]] = probe[rows[held]], probe[rows[~held]]
        probe[rows] += np.where(held, stride, -stride)
        probe = np.where((probe > yes) & (probe < no), probe, np.floor((yes + no) / 2))
        stride *= 2
    return yes


def first_size(suffices: Callable[[Floats], Mask], most: int = LARGEST_SIZE) -> int | None:
    """A size from 1 to `most` that suffices when one fewer does not; `None` if none is found.

    It is the smallest whenever a larger size never does worse. With whole defects a larger one
    can, in a sawtooth, and then a narrow earlier tooth may be passed over.
    """
    for sizes in _batches(most):
        if (enough := suffices(sizes)).any():
            break
    else:
        return None
    while True:
        first = int(enough.argmax())
        low, high = sizes[max(first - 2, 0)], sizes[first]
        if high - low <= min(first, 2):
            return int(high)
        sizes = sizes_between(low, high)
        enough = suffices(sizes)
        enough[-1] = True  # Already shown, and rounding must not undo it.


def sizes_between(low: float, high: float) -> Floats:
    """Whole numbers spread evenly from `low` to `high`: all of them, if there are few."""
    return np.unique(np.round(np.linspace(low, high, _BATCH)))


def growing_sizes(most: float) -> Floats:
    """Whole numbers from 1 to `most`, each about a quarter larger than the last."""
    return np.append(_FIRST_SIZES[most > _FIRST_SIZES], most)


def _batches(most: int) -> list[Floats]:
    """Sizes in overlapping parts, so that huge ones are tried only when small ones fail."""
    sizes = growing_sizes(most)
    return [sizes[:_BATCH], sizes[_BATCH - 2 :]] if sizes.size > _BATCH else [sizes]
