"""Moving the points by hand. They then ride in the link, so a file's must first be released."""

from contextlib import suppress
from functools import partial

import numpy as np

from bayeslab.core.charts import Axis, Chart
from bayeslab.core.gestures import Cloud, Point
from bayeslab.core.page import Action
from bayeslab.core.rows import Rows
from bayeslab.core.settings import Changes, Settings
from bayeslab.errors import InputError
from bayeslab.inference.line.patterns import outliers
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.topics.regression.controls import (
    COUNT,
    LEFT_OUT,
    MOST_POINTS,
    NAMES,
    WINDOW,
    Y_NAME,
    X,
    Y,
    listing,
    numbers,
)
from bayeslab.topics.regression.examples import CARS
from bayeslab.topics.regression.model import DATA, points_of
from bayeslab.topics.regression.pictures import axes
from bayeslab.topics.regression.points import (
    Points,
    are_listed,
    columns,
    findings,
    without_outliers,
)


def _pairs(x: Floats, y: Floats) -> list[Point]:
    return list(zip(x.tolist(), y.tolist(), strict=True))


def _listed(points: list[Point]) -> Changes:
    """With no totals left behind, so that to remove the last point leaves none."""
    return {X: listing([x for x, _ in points]), Y: listing([y for _, y in points]), COUNT: 0}


def _placed(across: Axis, up: Axis, points: list[Point]) -> Changes:
    return {**_listed(points), WINDOW: listing([across.low, across.high, up.low, up.high])}


def make_movable(chart: Chart, found: Points, s: Settings) -> None:
    rows = DATA.rows(s)
    if not found.dots or rows not in (None, CARS):
        return
    points = _pairs(found.dots.x, found.dots.y)
    chart.cloud = Cloud(points, MOST_POINTS, partial(_placed, chart.x, chart.y))
    chart.title = "Drag a point, tap to add one, or tap a point to remove it"
    if len(points) >= MOST_POINTS:
        chart.title = f"Drag or remove a point. A link has no room for more than {MOST_POINTS}"


def _is_a_small_file(s: Settings) -> bool:
    return s[COUNT] <= MOST_POINTS and DATA.rows(s) not in (None, CARS)


def _released(s: Settings) -> Changes:
    rows = DATA.rows(s)
    assert rows
    return _listed(_pairs(*columns(rows.sample)))


def _taken_up(rows: Rows | None) -> Changes:
    """The names stay as the user has them."""
    found = DATA.findings.anew(rows)
    return {control: value for control, value in found.items() if control not in NAMES}


def _can_leave_out(s: Settings) -> bool:
    with suppress(InputError):
        return (are_listed(s) or DATA.rows(s) is s.upload) and points_of(s).has_outliers
    return False


def _left_out(s: Settings) -> Changes:
    if s.upload and not are_listed(s):
        kept = s.upload.once(without_outliers)
        return {**_taken_up(kept), LEFT_OUT: len(s.upload.sample.values) - len(kept.sample.values)}
    x, y = numbers(s[X]), numbers(s[Y])
    far = outliers(x, y)
    rest = _listed(_pairs(np.delete(x, far), np.delete(y, far)))
    return {**rest, LEFT_OUT: min(s[LEFT_OUT] + len(far), LEFT_OUT.high)}


def _original(s: Settings) -> Rows | None:
    """The rows that the present points were, before they were changed."""
    is_about_cars = s[Y_NAME] == CARS.once(findings)[Y_NAME]
    rows = s.upload or (CARS if is_about_cars else None)
    return None if rows is DATA.rows(s) else rows


def _cleared(s: Settings) -> Changes:
    return {**_placed(*axes(points_of(s), s), []), LEFT_OUT: 0}


LEAVE_OUT = Action(
    "Leave out the far points", _left_out, _can_leave_out, "The far points are left out."
)
RELEASE = Action(
    "Copy my rows into the link, to drag them",
    _released,
    _is_a_small_file,
    "Your points are now in the link, for anyone who has it to see.",
)
PUT_BACK = Action(
    "Put the points back",
    lambda s: _taken_up(_original(s)),
    lambda s: _original(s) is not None,
    "The points are back as they were.",
)
CLEAR = Action(
    "Clear the points",
    _cleared,
    lambda s: are_listed(s) or DATA.rows(s) is CARS,
    "The points are cleared.",
)
