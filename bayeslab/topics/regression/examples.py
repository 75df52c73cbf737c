"""The data that come with the page."""

from dataclasses import replace

from bayeslab.core.rows import Rows
from bayeslab.core.settings import Changes
from bayeslab.data.classics import shipped
from bayeslab.inference.numerics.arrays import floats
from bayeslab.topics.regression.controls import X_NAME, X_UNIT, Y_NAME, Y_UNIT, X, Y, listing

# fmt: off
_SPEEDS = [
    4, 4, 7, 7, 8, 9, 10, 10, 10, 11, 11, 12, 12, 12, 12, 13, 13, 13, 13, 14, 14, 14, 14, 15, 15,
    15, 16, 16, 17, 17, 17, 18, 18, 18, 18, 19, 19, 19, 20, 20, 20, 20, 20, 22, 23, 24, 24, 24, 24,
    25,
]
_DISTANCES = [
    2, 10, 4, 22, 16, 10, 18, 26, 34, 17, 28, 14, 20, 24, 28, 26, 34, 34, 46, 26, 36, 60, 80, 20,
    26, 54, 32, 40, 32, 40, 50, 42, 56, 76, 84, 36, 46, 68, 32, 48, 52, 56, 64, 66, 54, 70, 92, 93,
    120, 85,
]
_SALES = [
    96, 93, 95, 91, 92, 96, 95, 99, 103, 101, 104, 108, 106, 103, 104, 100, 98, 101, 100, 104, 107,
    105, 109, 106,
]
# fmt: on
CARS = Rows(
    replace(
        shipped("measurement", "Data: 50 cars, from Ezekiel, 1930.", _DISTANCES),
        predictor=floats(_SPEEDS),
        predictor_name="speed (mph)",
        value_name="stopping distance (ft)",
    )
)

# These are made up.
FEW: Changes = {
    X: "1,3,4,7",
    Y: "58,71,60,77",
    X_NAME: "revision",
    X_UNIT: "days",
    Y_NAME: "exam score",
    Y_UNIT: "marks",
}
STRAY: Changes = {X: "1,2,2.5,3,4,4.5,5,6,7,16", Y: "3.1,3.6,5.2,4.8,6.5,6.1,7.6,7.9,9.4,4"}
MONTHS: Changes = {
    X: listing(list(range(1, len(_SALES) + 1))),
    Y: listing(floats(_SALES)),
    X_NAME: "month",
    Y_NAME: "sales",
}
