"""The band for the line against the band for a new point, and what the line leaves over."""

import numpy as np
from scipy import special

from bayeslab.core import styles
from bayeslab.core.charts import Chart
from bayeslab.core.guesses import a_place
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.models.handles import handle_for
from bayeslab.models.intervals import LEVEL, level
from bayeslab.models.updating import surprising
from bayeslab.topics.regression import pictures, remarks
from bayeslab.topics.regression.model import line_of, points_of
from bayeslab.topics.regression.pictures import NEW_POINT
from bayeslab.topics.regression.place import AT, outlook
from bayeslab.topics.regression.words import words_of

_PLACES = 41
_FEWEST_TO_JUDGE = 10


def prediction(s: Settings) -> Scene:
    line, found, words, at = line_of(s), points_of(s), words_of(s), s[AT]
    across = pictures.along_x(pictures.axis_over(words.x_axis, outlook(s), 0.02), words)
    x = np.linspace(across.low, across.high, _PLACES)
    of_line, of_point = (line.band([*x, at], s[LEVEL], new=new) for new in (False, True))
    # At the usual level, so that the axis holds still while the bands grow and shrink.
    held = np.append(line.band(x[[0, _PLACES // 2, -1]], new=True), pictures.extent(found)[1])
    low, middle, high = of_point[:, -1].tolist()
    answer = (
        f"At {words.at(at)}, expect {words.y_name} to be about"
        f" {strong(words.unit.show(middle, high - low))}. The line is surer than any one point,"
        " which has its own noise too."
    )
    chart = Chart("", answer, across, pictures.axis_over(words.axis, held, 0.02))
    chart.band(x, of_point[0, :-1], of_point[2, :-1], NEW_POINT, 0.12)
    chart.band(x, of_line[0, :-1], of_line[2, :-1], styles.POSTERIOR, 0.25)
    for end, name in ((0, "Low end for a new point"), (2, "High end for a new point")):
        chart.line(name, x, of_point[end, :-1], NEW_POINT, 1)
    chart.line("The line", x, of_line[1, :-1], styles.POSTERIOR)
    pictures.label_line(chart, "A new point", x, of_point[2, :-1], 0.25, NEW_POINT)
    pictures.label_line(chart, "The line", x, of_line[2, :-1], 0.9, styles.POSTERIOR)
    if found.dots:
        pictures.scatter(chart, found.dots.x, found.dots.y)
    chart.line("", [at, at], [chart.y.low, chart.y.high], styles.GUIDE, 1)
    chart.line("", [at, at], [low, high], NEW_POINT, 3)
    chart.line("", [at, at], of_line[[0, 2], -1], styles.POSTERIOR, 7)
    chart.handles.append(handle_for(AT, s, chart.y.low, styles.GUIDE))
    facts = [
        Fact(f"A new point ({level(s)} range)", words.unit.span(low, high), NEW_POINT),
        Fact(
            "The line, or the average there",
            words.unit.span(*of_line[[0, 2], -1]),
            styles.POSTERIOR,
        ),
    ]
    doubt = float(np.ptp(line.band(at, 0.68, new=True))) / 2
    return Scene(
        answer,
        facts,
        [chart],
        notes=[remarks.allowed_for(found, s), remarks.left_out(s)],
        alerts=[surprising(line.surprise), remarks.far_outside(found, s)],
        guessable=a_place(
            f"{words.subject} at {words.at(at)}", middle, words.unit, doubt, words.axis
        ),
    )


def residuals(s: Settings) -> Scene:
    found, words, pairs = points_of(s), words_of(s), line_of(s).pairs
    allowed, dots = pairs.allowance, found.dots
    if found.pairs.allowance.patterns:
        answer = remarks.allowed_for(found, s)
    elif pairs.count < _FEWEST_TO_JUDGE:
        answer = f"So few points can show {strong('hardly any pattern')}, even if there is one."
    else:
        answer = (
            f"What the line leaves over shows {strong('no plain pattern')}. A clear bend, fan,"
            " drift or wild point would change the answer."
        )
    across = pictures.axes(found, s)[0]
    x = np.linspace(*found.span, _PLACES)
    z = (x - pairs.x_mean) / pairs.x_sd
    middle, spread = (
        pairs.noise * allowed.bend * allowed.bow(z, pairs.count),
        pairs.noise * allowed.spread(z),
    )
    misses = pairs.residuals(dots.x, dots.y) if dots else np.empty(0)
    most = max(np.abs(misses).max(initial=0), (np.abs(middle) + 2.6 * spread).max())
    title = "Above or below the line" + (f" ({words.y_unit})" if words.y_unit else "")
    chart = Chart("", answer, across, pictures.axis_over(title, [-most, most], 0.03))
    reach = special.ndtri((1 + s[LEVEL]) / 2) * spread
    chart.band(x, middle - reach, middle + reach, NEW_POINT, 0.12)
    chart.label(
        f"Where {level(s)} should lie", x[_PLACES // 5], (middle + reach)[_PLACES // 5], NEW_POINT
    )
    chart.level("", 0, styles.GUIDE)
    if dots:
        if "drift" in found.pairs.allowance.patterns and (np.diff(dots.x) > 0).all():
            chart.line("", dots.x, misses, styles.DERIVED, 1, 0.5)
        pictures.scatter(chart, dots.x, misses, styles.DERIVED, "Residuals")
        if found.has_outliers:
            chart.dots("Far from the rest", dots.x[dots.far], misses[dots.far], styles.ALERT, 11)
    notes = [remarks.without_outliers(found, s), remarks.source(found, s)]
    return Scene(
        answer, [Fact("A typical miss (sd)", words.unit.show(pairs.noise))], [chart], notes=notes
    )
