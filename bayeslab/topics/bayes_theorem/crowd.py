"""A crowd takes the test, and those whom it flags are gathered together."""

import math
from typing import NamedTuple

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.formats import brief, counted, exact_percent, percent
from bayeslab.core.guesses import a_chance
from bayeslab.core.icons import Icon
from bayeslab.core.rounding import round_up
from bayeslab.core.scene import Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.topics.bayes_theorem.screening import (
    FALSE_ALARM,
    FALSE_ALARMS,
    PREVALENCE,
    SENSITIVITY,
    Case,
    Crowd,
    accuracy,
    after,
    case_of,
    crowd_of,
)

# How far a count of whole people may be from the expected count, as a share of it.
_ROUNDING = 0.025
_MOST_FIGURES = 520
# Heights, from the top: the bar of everyone, the gathering, and the floor that it stands on.
_BAR, _GATHERING, _FLOOR = (0.84, 0.91), (0.14, 0.69), 0.12
# The gathering's width over its height on a usual screen.
_ASPECT = 3.6


class Figures(NamedTuple):
    """How many figures show a group, and how large each is beside a whole one."""

    many: int
    scale: float


def smallest_crowd(s: Settings) -> Crowd:
    """The smallest round crowd in which whole people tell the truth about those flagged."""
    shares = np.array([s[PREVALENCE] * s[SENSITIVITY], (1 - s[PREVALENCE]) * s[FALSE_ALARMS]])
    # Two digits and then zeros. In the last of these decades, each group has at least 100.
    first = np.clip(-np.log10(min(shares[shares > 0], default=1)) // 1 - 1, 2, 300)
    sizes = [digits * 10 ** (int(first) + more) for more in range(3) for digits in range(10, 100)]
    expected = np.outer(np.array(sizes, dtype=float), shares)
    true = (abs(expected.round() - expected) <= _ROUNDING * expected).all(axis=1)
    return crowd_of(s, sizes[true.argmax()])


def _figures(people: int, each: int) -> Figures:
    """Their area is in proportion to the people, even if those are too few for one figure."""
    many = max(round(people / each), min(people, 1))
    return Figures(many, math.sqrt(people / each / max(many, 1)))


def _everyone(chart: Chart, case: Case, crowd: Crowd) -> None:
    """A bar for the whole crowd, from which a funnel leads the flagged down."""
    # The missed come first, so that those who have it adjoin, and so do the flagged.
    start, having = crowd.missed / crowd.size, crowd.having / crowd.size
    end = having + crowd.false_alarms / crowd.size
    chart.band([0, 1], *_BAR, styles.DATA, 0.22)
    chart.band([0, having], *_BAR, styles.PRIOR, 0.9)
    chart.band([start, having], *_BAR, styles.POSTERIOR, 1)
    chart.band([having, end], *_BAR, FALSE_ALARM, 0.5)
    top = _GATHERING[1] + 0.02
    x, y = [start, end, 1, 1, 0, 0], [_BAR[0], _BAR[0], top, _FLOOR, _FLOOR, top]
    chart.region(x, y, styles.DERIVED, 0.09)
    chart.label(counted(crowd.having, case.having), 0, _BAR[1], styles.PRIOR)
    chart.label(f"{brief(crowd.size - crowd.having)} {case.lacking}", 1, _BAR[1], styles.DATA)
    missed = f" ({counted(crowd.missed, case.having)} missed)" if crowd.missed else ""
    chart.label(
        f"{brief(crowd.flagged)} {case.flagged}{missed}", (start + end) / 2, top, styles.DERIVED
    )


def _gathered(chart: Chart, case: Case, crowd: Crowd, each: int) -> None:
    """The flagged in columns from the left, so that their share of the width is the chance."""
    groups = _figures(crowd.caught, each), _figures(crowd.false_alarms, each)
    total = max(sum(group.many for group in groups), 1)
    rows = max(round(math.sqrt(total / _ASPECT)), 1)
    width, height = 0.98 / math.ceil(total / rows), (_GATHERING[1] - _GATHERING[0]) / rows
    column, row = np.divmod(np.arange(total), rows)
    x, y = 0.01 + (column + 0.5) * width, _GATHERING[0] + (row + 0.5) * height
    first = 0
    for (many, scale), style, fade in zip(
        groups, (styles.POSTERIOR, FALSE_ALARM), (1, 0.45), strict=True
    ):
        icon = Icon(case.outline, scale * width, scale * height)
        chart.icons(icon, x[first : first + many], y[first : first + many], style, fade)
        first += many


def one_test(s: Settings) -> Scene:
    case, chance, crowd = case_of(s), after(s, ["positive"]).posteriors[0], smallest_crowd(s)
    each = int(round_up(max(crowd.flagged / _MOST_FIGURES, 1)))
    title = f"Among {brief(crowd.size)} {case.things}"
    about = (
        f"{title}, {brief(crowd.flagged)} {case.flagged}: {counted(crowd.caught, case.having)} and"
        f" {brief(crowd.false_alarms)} {case.lacking}."
    )
    title += f" (each figure stands for {brief(each)})" if each > 1 else ""
    chart = Chart(title, about, Axis("", -0.015, 1.015, kind="bare"), Axis("", 0, 1, kind="bare"))
    _everyone(chart, case, crowd)
    _gathered(chart, case, crowd, each)
    chart.line("", [chance, 1], [_FLOOR] * 2, FALSE_ALARM, 4, 0.5)
    chart.line("", [0, chance], [_FLOOR] * 2, styles.POSTERIOR, 4)
    chart.dots(f"Chance that {case.claim}", [chance], [_FLOOR], styles.POSTERIOR, 11)
    share = (
        f"{brief(crowd.caught)} in {brief(crowd.flagged)} {'is' if crowd.caught == 1 else 'are'}"
    )
    having = counted(crowd.caught, case.having).partition(" ")[2]
    chart.label(f"{share} {having}", chance / 2, 0, styles.POSTERIOR)
    alarms = "is a false alarm" if crowd.false_alarms == 1 else "are false alarms"
    chart.label(f"{brief(crowd.false_alarms)} {alarms}", (1 + chance) / 2, 0, FALSE_ALARM)
    return Scene(
        f"After {case.sign}, the chance that {case.claim} is {strong(percent(chance))}. "
        f"Before, it was {exact_percent(s[PREVALENCE])}.",
        charts=[chart],
        notes=[accuracy(s)],
        guessable=a_chance(f"the chance that {case.claim}", chance),
    )
