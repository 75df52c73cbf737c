"""The belief about the slope, and its prior as the penalty of ridge regression."""

import math
from collections.abc import Mapping
from contextlib import suppress

from bayeslab.core import styles
from bayeslab.core.charts import Axis
from bayeslab.core.densities import Curve, density_chart, window
from bayeslab.core.formats import chance, in_powers, percent
from bayeslab.core.formulas import formula
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.errors import InputError
from bayeslab.inference.distributions.normal import Normal
from bayeslab.inference.line import Line
from bayeslab.inference.regression import MADE_UP_ROWS
from bayeslab.models.handles import handle_for
from bayeslab.models.intervals import LEVEL, level
from bayeslab.models.updating import surprising
from bayeslab.topics.regression import remarks
from bayeslab.topics.regression.controls import HIGH, LOW
from bayeslab.topics.regression.lines import slope_to_guess
from bayeslab.topics.regression.model import MODEL, line_of, points_of
from bayeslab.topics.regression.words import words_of


def _as_penalty(line: Line, prior: Normal) -> tuple[float, float]:
    """The noise and the prior's sd, rounded, with which ridge finds the posterior's peak."""
    noise = math.sqrt(line.ridge_penalty(line.slope.mode or 0)) * prior.sd
    return float(f"{noise:.3g}"), float(f"{prior.sd:.3g}")


def _strength(line: Line) -> float:
    """λ over the sum of squares of x. Unlike λ, it means the same in any units and for any rows."""
    return line.ridge_penalty(line.slope.mode or 0) / line.pairs.x_squares


def _as_ridge(line: Line) -> str:
    if not (prior := line.slope_prior):
        return "A vague prior is no penalty at all, so the peak is the slope by least squares."
    noise, sd = _as_penalty(line, prior)
    size = formula(
        r"\lambda = \likelihood{#1}^2 / \prior{#2}^2 = #3",
        *map(in_powers, (noise, sd, (noise / sd) ** 2)),
    )
    strength = _strength(line)
    return (
        f"Ridge regression finds the same peak with a penalty of noise² over prior sd²: {size}."
        f" On these points, that pulls the slope {percent(strength / (1 + strength))} of the way"
        f" to {in_powers(prior.mean)}."
    )


def ridge_query(s: Settings) -> Mapping[str, str]:
    """The MAP page's view of a penalty, with one that pulls as hard on that page's own data."""
    query = {"tab": "penalty", "penalty": "normal"}
    with suppress(InputError):
        if strength := _strength(line_of(s)):
            # Its features have an sd of 1, so the sum of squares of each is about their count.
            scale = min(max(1 / math.sqrt(strength * MADE_UP_ROWS), 1e-4), 1e4)
            query |= {"noise_sd": "1", "prior_scale": f"{scale:.3g}"}
    return query


def slope(s: Settings) -> Scene:
    line, words = line_of(s), words_of(s)
    belief, prior, alone = line.slope, line.slope_prior, line.pairs.likelihood()
    low, high = belief.interval(s[LEVEL])
    answer = (
        f"There is a {strong(chance(belief.prob_above(0)))} chance that the slope is positive:"
        f" that each {words.extra} goes with a rise in {words.y_name}."
    )
    curves = [Curve("Posterior", belief, styles.POSTERIOR, (low, high), lead=True)]
    facts = [
        Fact("Best guess", words.slopes.show(belief.median, high - low)),
        Fact(f"{level(s)} plausible range", words.slopes.span(low, high), styles.POSTERIOR),
    ]
    if prior:
        curves += [
            Curve("Prior", prior, styles.PRIOR),
            Curve("Data (likelihood)", alone, styles.LIKELIHOOD),
        ]
        by_data = words.slopes.span(*alone.interval(s[LEVEL]))
        facts.append(Fact("From the data alone", by_data, styles.LIKELIHOOD))
    axis = Axis(words.slope_axis, *window(curves, [0]))
    chart = density_chart("", answer, axis, curves)
    if axis.low <= 0 <= axis.high:
        chart.upright("No slope", 0, styles.GUIDE)
    if prior:
        chart.handles += [handle_for(end, s, 0, styles.PRIOR) for end in (LOW, HIGH)]
    stated = MODEL.prior_in_words(s) if prior else ""
    notes = [f"{stated} {_as_ridge(line)}".strip(), remarks.allowed_for(points_of(s), s)]
    return Scene(
        answer,
        facts,
        [chart],
        notes=[*notes, remarks.left_out(s)],
        alerts=[surprising(line.surprise)],
        guessable=slope_to_guess(line, s, axis.title),
    )
