"""The first screen: the points, and plausible lines before and after them."""

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Chart
from bayeslab.core.formats import chance, in_powers
from bayeslab.core.guesses import Guessable, a_place
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.inference.distributions.normal import Normal
from bayeslab.inference.line import Line
from bayeslab.inference.numerics.arrays import floats
from bayeslab.models.intervals import LEVEL, level
from bayeslab.models.updating import surprising
from bayeslab.topics.regression import pictures, remarks
from bayeslab.topics.regression.by_hand import make_movable
from bayeslab.topics.regression.model import line_of, points_of, prior_of
from bayeslab.topics.regression.place import AT, is_far
from bayeslab.topics.regression.points import Points
from bayeslab.topics.regression.words import words_of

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
    size = f"a {'fall' if slope < 0 else 'rise'} of {words.unit.show(abs(slope), high - low)}"
    goes = f"{words.extra} goes with {strong(size)} in {words.y_name}"
    if low > 0 or high < 0:
        return f"Each {goes}.", "rises" if low > 0 else "falls"
    return f"The line {strong('could rise or fall')}. At a best guess, each {goes}.", "unclear"


def _equation(line: Line, found: Points, s: Settings) -> str:
    """With the digits that it takes to work out y from it, even where x is far from zero."""
    words, slope, noise = words_of(s), line.slope.median, line.pairs.noise
    origin = words.timeline.origin if words.timeline else 0
    x = f"{words.step}s since {words.at(origin)}" if words.timeline else words.x_name
    furthest = max(abs(end - origin) for end in found.span)
    height = in_powers(float(line.centre(origin)), noise)
    rise = f"{'−' if slope < 0 else '+'} {in_powers(abs(slope), noise / furthest)}"
    return (
        f"The line: {words.y_name} = {height} {rise} × {x}. Its intercept has a {level(s)} range of"
        f" {words.unit.span(*line.intercept(origin, s[LEVEL]))}."
    )


def lines(s: Settings) -> Scene:
    found, prior, words = points_of(s), prior_of(s), words_of(s)
    # The chart stays when there is no answer, as it is where the points are put right.
    line = None if found.pairs.lack else line_of(s)
    new = line.band(s[AT], s[LEVEL], new=True).ravel().tolist() if line else []
    in_sight = ([s[AT]], new) if line and not is_far(found, s) else ()
    chart = Chart("", "", *pictures.axes(found, s, *in_sight))
    make_movable(chart, found, s)
    if prior:
        _prior_lines(chart, prior, found)
    if line:
        _posterior_lines(chart, line)
    if found.dots:
        pictures.scatter(chart, found.dots.x, found.dots.y)
    if not line:
        chart.about = found.pairs.lack
        return Scene(found.pairs.lack, charts=[chart], problem=True)

    low, middle, high = new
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
        notes=[_equation(line, found, s), allowed, remarks.source(found, s)],
        alerts=[surprising(line.surprise), remarks.far_outside(found, s)],
        verdict=verdict,
        guessable=slope_to_guess(line, s),
    )
