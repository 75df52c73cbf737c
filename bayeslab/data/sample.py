"""The checked observations that a page takes from a user's table."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from bayeslab.inference.numerics.arrays import Floats, Indices

__all__ = ["Floats", "Kind", "Labels", "Sample"]

Kind = Literal["rate", "count", "wait", "measurement", "category"]


@dataclass(frozen=True, eq=False)
class Labels:
    """A label for each row: row `i` has the label `names[codes[i]]`."""

    codes: Indices
    names: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Sample:
    """The usable rows of a table, in the file's order.

    ===========  ====================  ===========================================
    kind         values                sizes
    ===========  ====================  ===========================================
    rate         successes             trials (1 for one row per observation)
    count        events                exposure (1 without a column)
    wait         the wait              1
    measurement  the value, or a mean  1, or how many are behind the mean and `sds`
    category     how many              1 (the category itself is in `groups`)
    ===========  ====================  ===========================================

    `rows` are the file's own row numbers, `days` have the unit D, and `account` says what was
    used and what was left out, and why.
    """

    values: Floats
    sizes: Floats
    rows: NDArray[np.int64]
    account: str
    groups: Labels | None = None
    days: NDArray[np.datetime64] | None = None
    segments: Labels | None = None
    sds: Floats | None = None
