"""The checked observations that a page takes from a user's table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from bayeslab.data.timeline import Timeline
from bayeslab.inference.kinds import Kind
from bayeslab.inference.numerics.arrays import Floats, Indices, floats

Purpose = Literal["estimate", "arms", "lots", "groups", "line"]
"""What a page does with rows: estimate one thing, compare arms, judge lots or measured parts, pool
many groups, or fit a line."""


@dataclass(frozen=True, eq=False)
class Labels:
    """A label for each row: row `i` has the label `names[codes[i]]`."""

    codes: Indices
    names: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Ids:
    """The user, store or lot of each row, numbered from 0 in order of appearance."""

    codes: Indices
    # As typed in the file. They stay in pandas' own array, as there can be a million.
    names: Sequence[object]
    # What they are, in the plural: "users".
    noun: str
    # Whether the same units met every arm, so that arms are compared within each.
    paired: bool = False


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

    `rows` are the file's own row numbers, and `account` says what was used and what was left out,
    and why. `periods` number the different days, or whatever else the date column holds, such as
    weeks 1 to 8. `days`, with the unit D, are given where it holds real dates.
    """

    kind: Kind
    values: Floats
    sizes: Floats
    rows: NDArray[np.int64]
    account: str
    groups: Labels | None = None
    ids: Ids | None = None
    periods: Indices | None = None
    days: NDArray[np.datetime64] | None = None
    segments: Labels | None = None
    sds: Floats | None = None
    # What the exposures or the waits are in, where their column says: "hours".
    unit_of_time: str = ""
    # Whether each row is a label and how many had it, such as "yes, 61", and so no unit of its own.
    tallied: bool = False
    # False for a table of frequencies, whose order says nothing of time.
    in_order: bool = True
    # Whether the values' name says that less is better.
    unwanted: bool = False
    # What the values' cells or header say that they are in: "€", say.
    currency: str = ""
    # Where each value is an estimate, its standard error.
    errors: Floats | None = None
    # For a line, what the values are plotted against.
    predictor: Floats | None = None
    # Where that is time, the date that each of its numbers stands for.
    timeline: Timeline | None = None
    # What the values and the predictor are called, for the axes.
    value_name: str = ""
    predictor_name: str = ""
    # What many groups are, where their column says: "wards".
    group_noun: str = ""
    # The lower and the upper specification limit, where the table states them.
    limits: tuple[float | None, float | None] = (None, None)

    def at(self, rows: Indices) -> "Sample":
        """These rows, which may repeat. Each id and label must keep one."""

        def picked(part: Any) -> Any:
            if isinstance(part, Labels | Ids):
                return replace(part, codes=part.codes[rows])
            return part[rows] if isinstance(part, np.ndarray) else part

        parts = {name: picked(part) for name, part in vars(self).items()}
        if self.periods is not None:
            parts["periods"] = np.unique(parts["periods"], return_inverse=True)[1]
        return Sample(**parts)

    @property
    def period_noun(self) -> str:
        return "periods" if self.days is None else "days"

    @property
    def rows_can_differ(self) -> bool:
        """Whether the rows could vary more than the model expects. Single outcomes cannot."""
        one_each = self.kind in ("rate", "measurement") and self.sizes.max() == 1
        return not (one_each or self.tallied or self.kind == "category")

    @property
    def totals(self) -> Floats:
        """Each row's sum. Measurements count from the first, so that an offset costs no digits."""
        if self.kind == "measurement":
            return floats((self.values - self.values[0]) * self.sizes)
        return self.values
