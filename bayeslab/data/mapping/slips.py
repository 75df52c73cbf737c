"""Readings of parts that lie so far from the rest that they may be slips of the pen.

Only their owner knows, so they are asked about. A reading that is merely wild counts unasked.
"""

import numpy as np

from bayeslab.data.mapping.account import Account
from bayeslab.data.mapping.readers import Read
from bayeslab.errors import Question
from bayeslab.inference.numerics.arrays import Floats, Mask

# A slip lies further from the median than so many widths of the middle 80% of the readings,
# plus so many times the distance of the furthest reading that is none.
_WIDTHS, _TIMES = 10, 3
# Under this many readings, their middle is often narrow by chance.
_FEW, _FEWEST = 10, 5


def _slips(values: Floats) -> Mask:
    """At most a tenth of the values that are not NaN, or else one."""
    ordered = np.sort(values[~np.isnan(values)])
    steps = np.diff(np.unique(ordered))
    if len(ordered) < _FEWEST or not len(steps):
        return np.zeros(values.shape, np.bool_)
    most, median = max(len(ordered) // 10, 1), np.median(ordered)
    # A coarse gauge can give the whole middle one value.
    width = max(ordered[-1 - most] - ordered[most], steps.min()) * (
        10 if len(ordered) < _FEW else 1
    )
    furthest = np.sort(np.abs(ordered - median))[-1 - most :]
    leaps = furthest[1:][furthest[1:] > _WIDTHS * width + _TIMES * furthest[:-1]]
    return np.asarray(np.abs(values - median) >= leaps.min(initial=np.inf))


def _found(read: Read, account: Account) -> tuple[Floats, Mask]:
    """The readings in use, with a row for each of the table's, and which of them are slips."""
    cells = read.values[:, None] if read.block is None else read.block
    cells = np.where(account.used[:, None], cells, np.nan)
    return cells, _slips(cells)


def _named(cells: Floats, slips: Mask, account: Account) -> str:
    first = f"{cells[slips][0]:.15g} in row {account.rows[slips.any(axis=1)][0]:,}"
    return first + f" and {slips.sum() - 1:,} more" * int(slips.sum() > 1)


def ask_about_slips(read: Read, account: Account) -> None:
    cells, slips = _found(read, account)
    if not slips.any():
        return
    rest, one = cells[~slips], slips.sum() == 1
    raise Question(
        f"{_named(cells, slips, account)} {'lies' if one else 'lie'} far from the other readings,"
        f" which run from {np.nanmin(rest):.15g} to {np.nanmax(rest):.15g}."
        f" {'Is it a slip' if one else 'Are they slips'}?",
        "slips",
        {
            "skip": f"Yes: leave {'it' if one else 'them'} out",
            "keep": f"No: {'the part' if one else 'the parts'} really measured that",
        },
    )


def without_slips(read: Read, account: Account) -> Read:
    """A row of several readings keeps its others."""
    cells, slips = _found(read, account)
    cells_left = np.where(slips, np.nan, cells)
    emptied = np.asarray(np.isnan(cells_left).all(axis=1))
    account.leave_out(emptied, "is left out as a slip", "are left out as slips")
    if (slips := slips & ~emptied[:, None]).any():
        said = "is left out as a slip" if slips.sum() == 1 else "are left out as slips"
        account.remark(f"{_named(cells, slips, account)} {said}")
    return read if read.block is None else Read.of_block(cells_left)
