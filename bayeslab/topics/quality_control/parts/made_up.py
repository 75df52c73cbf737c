"""Made-up readings for the examples: random draws, rounded as a gauge would round them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayeslab.core.rounding import tidy
from bayeslab.core.rows import Rows
from bayeslab.core.wording import Wording
from bayeslab.data.classics import shipped
from bayeslab.data.sample import Ids

# fmt: off
# Micrometres over 25 mm, from a steady process.
_SHAFTS = [
    6, -1, 0, -20, 22, 15, 1, 12, 7, -1, 14, 1, 1, -4, 8, 3, 9, -2, 5, -5, 12, 6, 7, 8, -6, 12,
    24, -12, -13, -11, 12, 5, 15, 11, 6, 7, 2, 13, -7, 0, 6, 22, -3, -7, -2, 13, 2, 17, -14, 15,
    14, -10, 6, 16, 5, 14, 27, 7, 1, -4, 10, 2, 2, 3, 10, -6, -11, -20, 16, 5, 19, 4, -3, 9, 3,
    -8, -5, 21, 7, 8, 1, -3, 13, 3, -3, 3, -5, 6, 15, -4, 18, -3, 6, -4, 2, 4, 0, -3, -3, -4,
    -11, 1, 8, 13, 10, 28, 7, 0, 22, -6, 13, -5, 7, -15, 13, 2, -5, 20, 12, 4, -3, 4, 2, 11, 12,
]
# Tenths of a gram over 500 g, from a filler that runs light and whose level moves.
_JARS = [
    -26, -31, -30, -44, -16, -21, -31, -23, -18, -24, -13, -22, -27, -30, -21, -25, -23, -31,
    -26, -33, -17, -22, -21, -20, -34, -21, -12, -38, -33, -31, -15, -20, -8, -10, -14, -13,
    -26, -18, -32, -27, -11, 0, -18, -20, -26, -16, -24, -13, -31, -10, -10, -28, -21, -14, -21,
    -15, -2, -16, -20, -24, -12, -18, -18, -17, -14, -26, -29, -35, -11, -18, -8, -19, -23, -15,
    -19, -27, -25, -6, -16, -15,
]
# Micrometres, from a lognormal.
_PLATES = [
    33, 3, 15, 9, 10, 11, 4, 11, 8, 63, 13, 10, 10, 9, 7, 10, 15, 11, 19, 11, 12, 26, 16, 9, 11,
    16, 32, 10, 11, 20, 8, 10, 19, 16, 13, 17, 3, 20, 7, 5, 14, 17, 10, 7, 12, 12, 24, 17, 13,
    21, 11, 8, 16, 16, 11, 8, 13, 3, 17, 15, 5, 12, 7, 18, 4, 8, 17, 21, 4, 9, 14, 9, 27, 7, 14,
    7, 24, 12, 10, 5, 28, 17, 17, 21, 14, 9, 8, 8, 24, 6, 9, 10, 13, 16, 6, 5, 12, 22, 18, 13,
]
# fmt: on


def _rows(steps: Sequence[int], nominal: float, step: float, size: int = 1) -> Rows:
    values = [tidy(nominal + step * each) for each in steps]
    sample = shipped("measurement", "These readings are made up.", values)
    names = range(1, len(values) // size + 1)
    ids = Ids(np.arange(len(values)) // size, list(names), "subgroups") if size > 1 else None
    return Rows(replace(sample, ids=ids))


ROWS = {
    "shafts": _rows(_SHAFTS, 25, 0.001, 5),
    "jars": _rows(_JARS, 500, 0.1, 4),
    "plates": _rows(_PLATES, 0, 1),
}
WORDS = {
    "shafts": Wording("measurement", "the diameter", "", "readings", " mm"),
    "jars": Wording("measurement", "the fill weight", "", "readings", " g"),
    "plates": Wording("measurement", "the flatness", "", "readings", " µm"),
}
