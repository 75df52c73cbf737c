"""Moving the points by hand. They then ride in the link, so a file's must first be released."""

from functools import partial

from bayeslab.core.charts import Axis, Chart
from bayeslab.core.gestures import Cloud, Point
from bayeslab.core.page import Action
from bayeslab.core.rows import Rows
from bayeslab.core.settings import Changes, Settings
from bayeslab.topics.regression.controls import COUNT, MOST_POINTS, NAMES, WINDOW, X, Y, listing
from bayeslab.topics.regression.examples import CARS
from bayeslab.topics.regression.model import DATA, points_of
from bayeslab.topics.regression.pictures import axes
from bayeslab.topics.regression.points import Points, are_listed, columns, findings


def _listed(points: list[Point]) -> Changes:
    """With no totals left behind, so that to remove the last point leaves none."""
    return {X: listing([x for x, _ in points]), Y: listing([y for _, y in points]), COUNT: 0}


def _placed(across: Axis, up: Axis, points: list[Point]) -> Changes:
    return {**_listed(points), WINDOW: listing([across.low, across.high, up.low, up.high])}


def make_movable(chart: Chart, found: Points, s: Settings) -> None:
    rows = DATA.rows(s)
    if not found.dots or rows not in (None, CARS):
        return
    points = list(zip(found.dots.x.tolist(), found.dots.y.tolist(), strict=True))
    chart.cloud = Cloud(points, MOST_POINTS, partial(_placed, chart.x, chart.y))


def _is_a_small_file(s: Settings) -> bool:
    return s[COUNT] <= MOST_POINTS and DATA.rows(s) not in (None, CARS)


def _released(s: Settings) -> Changes:
    assert s.upload
    x, y = columns(s.upload.sample)
    return _listed(list(zip(x.tolist(), y.tolist(), strict=True)))


def _original(s: Settings) -> Rows | None:
    """The rows that the present points were, before they were changed."""
    if DATA.rows(s):
        return None
    is_about_cars = s[NAMES[2]] == CARS.once(findings)[NAMES[2]]
    return s.upload or (CARS if is_about_cars else None)


def _restored(s: Settings) -> Changes:
    found = DATA.findings.anew(_original(s))
    return {control: value for control, value in found.items() if control not in NAMES}


ACTIONS = [
    Action(
        "Copy my rows into the link, to drag them",
        _released,
        _is_a_small_file,
        "Your points are now in the link, for anyone who has it to see.",
    ),
    Action(
        "Put the points back",
        _restored,
        lambda s: _original(s) is not None,
        "The points are back as they were.",
    ),
    Action(
        "Clear the points",
        lambda s: _placed(*axes(points_of(s), s), []),
        lambda s: are_listed(s) or DATA.rows(s) is CARS,
        "The points are cleared.",
    ),
]
