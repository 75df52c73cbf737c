"""The first screen: the points, and plausible lines before and after them."""

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Chart
from bayeslab.core.formats import chance
from bayeslab.core.guesses import Guessable, a_place
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.inference.distributions.normal import Normal
from bayeslab.inference.line import Line
from bayeslab.inference.numerics.arrays import floats
from bayeslab.models.intervals import LEVEL, level
from bayeslab.topics.regression import pictures, remarks
from bayeslab.topics.regression.by_hand import make_movable
from bayeslab.topics.regression.model import AT, line_of, points_of, prior_of, words_of
from bayeslab.topics.regression.points import Points

_LINES, _PRIOR_LINES = 24, 12


def slope_to_guess(line: Line, s: Settings, axis: str = "") -> Guessable:
    low, high = line.slope.interval(0.68)
    return a_place("the slope", line.slope.median, words_of(s).slopes, (high - low) / 2, axis)


def _prior_lines(chart: Chart, prior: Normal, found: Points) -> None:
    """It is silent on their height, so they are all drawn through the middle of the points."""
    x, y = found.pairs.x_mean, found.pairs.y_mean
    if not found.pairs.count:
        x, y = ((axis.low + axis.high) / 2 for axis in (chart.x, chart.y))
    slopes = prior.quantile((np.arange(_PRIOR_LINES) + 0.5) / _PRIOR_LINES)
    pictures.bundle(chart, "Prior", slopes, x, y, styles.PRIOR)
    edges = floats([chart.x.low, chart.x.high])
    pictures.label_line(chart, "Prior", edges, y + slopes[0] * (edges - x), 0.1, styles.PRIOR)


def _posterior_lines(chart: Chart, line: Line) -> None:
    pairs, edges = line.pairs, floats([chart.x.low, chart.x.high])
    slopes, heights = line.plausible_lines(_LINES)
    pictures.bundle(chart, "", slopes, pairs.x_mean, heights, styles.POSTERIOR)
    y = line.centre(edges)
    chart.line("Posterior", edges, y, styles.POSTERIOR, 3)
    pictures.label_line(chart, "Posterior", edges, y, 0.95, styles.POSTERIOR)


def _answer(line: Line, s: Settings) -> tuple[str, str]:
    """In a sentence, and in a word."""
    words, slope = words_of(s), line.slope.median
    low, high = line.slope.interval(s[LEVEL])
    size = f"{words.unit.show(abs(slope), high - low)} {'less' if slope < 0 else 'more'}"
    goes = f"{words.extra} goes with {strong(size)} {words.y_name}"
    if low > 0 or high < 0:
        return f"Each {goes}.", "rises" if low > 0 else "falls"
    return f"The line {strong('could rise or fall')}. At a best guess, each {goes}.", "unclear"


def lines(s: Settings) -> Scene:
    found, prior, words = points_of(s), prior_of(s), words_of(s)
    chart = Chart("", "", *pictures.axes(found, s))
    make_movable(chart, found, s)
    if prior:
        _prior_lines(chart, prior, found)
    # The chart stays when there is no answer, as it is where the points are put right.
    line = None if found.pairs.lack else line_of(s)
    if line:
        _posterior_lines(chart, line)
    if found.dots:
        pictures.scatter(chart, found.dots.x, found.dots.y)
    if not line:
        chart.about = found.pairs.lack
        return Scene(found.pairs.lack, charts=[chart], problem=True)

    low, middle, high = line.band(s[AT], s[LEVEL], new=True).ravel().tolist()
    chart.line("", [s[AT], s[AT]], [low, high], pictures.NEW_POINT, 3)
    chart.dots("", [s[AT]], [middle], pictures.NEW_POINT, 10)
    answer, verdict = _answer(line, s)
    chart.about = f"{words.axis} against {words.x_name}, with {_LINES} plausible lines. {answer}"
    slopes = words.slopes.span(*line.slope.interval(s[LEVEL]))
    facts = [
        Fact(f"{level(s)} plausible range", slopes, styles.POSTERIOR),
        Fact("Chance that it rises", chance(line.slope.prob_above(0))),
        Fact(f"A new point at {words.at(s[AT])}", words.unit.span(low, high), pictures.NEW_POINT),
    ]
    allowed = f"{remarks.allowed_for(found, s)} {remarks.without_outliers(found, s)}".strip()
    return Scene(
        answer,
        facts,
        [chart],
        notes=[allowed, remarks.source(found, s)],
        alerts=[remarks.far_outside(found, s)],
        verdict=verdict,
        guessable=slope_to_guess(line, s),
    )
