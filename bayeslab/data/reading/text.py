"""Columns of text, held by Arrow so that a million cells are handled without a Python loop."""

from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bayeslab.inference.numerics.arrays import Indices, Mask

#: An Arrow array of strings, in which an empty cell is null. Arrow publishes no types.
Text: TypeAlias = Any

_SAMPLE = 400


def mask(flags: Any) -> Mask:
    """Arrow's answer for each cell as a numpy array, with False for an empty cell."""
    return np.asarray(pc.fill_null(flags, False), dtype=np.bool_)


def filled(text: Text) -> Mask:
    return mask(text.is_valid()) if text.null_count else np.ones(len(text), dtype=np.bool_)


def matches(text: Text, pattern: str) -> Mask:
    return mask(pc.match_substring_regex(text, f"^(?:{pattern})$"))


def among(text: Text, options: tuple[str, ...]) -> Mask:
    return mask(pc.is_in(text, pa.array(options, text.type)))


def emptied(text: Text, where: Mask) -> Text:
    return pc.if_else(where, None, text) if where.any() else text


def characters(text: Text) -> memoryview:
    """The bytes behind the cells, end to end: the quickest way to learn that a mark is absent."""
    return memoryview(text.buffers()[2] or b"")


def sample_positions(size: int, most: int) -> Indices:
    """At most `most` positions from first to last, unevenly, since arms often take turns."""
    if size <= most:
        return np.arange(size)
    return np.unique([0, size - 1, *np.random.default_rng(0).integers(size, size=most - 2)])


def sampled(text: Text) -> Text:
    """A few hundred of the filled cells, from all over the column."""
    cells = text.drop_null() if text.null_count > len(text) // 2 else text
    return cells.take(sample_positions(len(cells), _SAMPLE)).drop_null()
