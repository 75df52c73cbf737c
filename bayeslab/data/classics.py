"""Data sets that ship with the app. Only the bare measurements are taken, each with its credit."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayeslab.data.sample import Labels, Sample
from bayeslab.inference.kinds import Kind


def shipped(kind: Kind, credit: str, values: Sequence[float], size: float = 1) -> Sample:
    """A sample whose account of itself is its credit."""
    rows = np.arange(1, len(values) + 1)
    sizes = np.full(len(values), float(size))
    return Sample(kind, np.array(values, dtype=float), sizes, rows, credit)


# Deaths in each of 200 corps-years, in order of size.
HORSE_KICKS = shipped(
    "count", "Data: von Bortkiewicz, 1898.", [0] * 109 + [1] * 65 + [2] * 22 + [3] * 3 + [4]
)
PARIS_BIRTHS = shipped(
    "rate", "Data: Laplace, 1778; Paris births from 1745 to 1770.", [251_527], 493_472
)
PLACENTA_PREVIA = shipped(
    "rate",
    "Data: an early German study, as given by Gelman et al., Bayesian Data Analysis, 2013.",
    [437],
    980,
)
EURO_COIN = shipped(
    "rate", "Data: The Guardian, 4 January 2002; posed by MacKay, 2002.", [140], 250
)
AIR_CONDITIONER = shipped(
    "wait",
    "Data: Proschan, 1963; one Boeing 720.",
    [3, 5, 7, 18, 43, 85, 91, 98, 100, 130, 230, 487],
)
MIDGES = shipped(
    "measurement",
    "Data: Grogan and Wirth, 1981, as given by Hoff, 2009.",
    [1.64, 1.70, 1.72, 1.74, 1.82, 1.82, 1.82, 1.90, 2.08],
)
POLL = shipped(
    "category",
    "Data: CBS News, October 1988, as given by Gelman et al., Bayesian Data Analysis, 2013.",
    [727, 583, 137],
)
POLL_ANSWERS = ("Bush", "Dukakis", "Other or no opinion")

# fmt: off
NEWCOMB = shipped(
    "measurement",
    "Data: Newcomb, 1882, in the order of Stigler, 1977; nanoseconds over 24,800.",
    [
        28, 26, 33, 24, 34, -44, 27, 16, 40, -2, 29, 22, 24, 21, 25, 30, 23, 29, 31, 19, 24, 20,
        36, 32, 36, 28, 25, 21, 28, 29, 37, 25, 28, 26, 30, 32, 36, 26, 30, 22, 36, 23, 27, 27,
        28, 27, 31, 27, 26, 33, 26, 32, 32, 24, 39, 28, 24, 25, 32, 25, 29, 27, 28, 29, 16, 23,
    ],
)
_CANS = shipped(
    "rate",
    "Data: Montgomery, Introduction to Statistical Quality Control, 1991.",
    [
        12, 15, 8, 10, 4, 7, 16, 9, 14, 10, 5, 6, 17, 12, 22, 8, 10, 5, 13, 11, 20, 18, 24, 15, 9,
        12, 7, 13, 9, 6, 9, 6, 12, 5, 6, 4, 6, 3, 7, 6, 2, 4, 3, 6, 5, 4, 8, 5, 6, 7, 5, 6, 3, 5,
    ],
    50,
)
# fmt: on
# The machine was adjusted after sample 30.
ORANGE_JUICE = replace(
    _CANS, segments=Labels((_CANS.rows > 30).astype(np.intp), ("before", "after"))
)
