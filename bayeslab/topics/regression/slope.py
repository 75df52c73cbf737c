"""The belief about the slope, and its prior as the penalty of ridge regression."""

import math
from collections.abc import Mapping
from contextlib import suppress

from bayeslab.core import styles
from bayeslab.core.charts import Axis
from bayeslab.core.densities import Curve, density_chart, window
from bayeslab.core.formats import chance, number
from bayeslab.core.formulas import formula
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.errors import InputError
from bayeslab.inference.distributions.normal import Normal
from bayeslab.inference.line import Line
from bayeslab.models.handles import handle_for
from bayeslab.models.intervals import LEVEL, level
from bayeslab.topics.regression import remarks
from bayeslab.topics.regression.controls import HIGH, LOW
from bayeslab.topics.regression.lines import slope_to_guess
from bayeslab.topics.regression.model import MODEL, line_of, points_of, words_of


def _as_penalty(line: Line, prior: Normal) -> tuple[float, float]:
    """The noise and the prior's sd, rounded, with which ridge finds the posterior's peak."""
    noise = math.sqrt(line.ridge_penalty(line.slope.mode or 0)) * prior.sd
    return float(f"{noise:.3g}"), float(f"{prior.sd:.3g}")


def _as_ridge(line: Line) -> str:
    if not (prior := line.slope_prior):
        return "A vague prior is no penalty at all, so the peak is the slope by least squares."
    noise, sd = _as_penalty(line, prior)
    size = formula(
        r"\lambda = \likelihood{#1}^2 / \prior{#2}^2 = #3",
        *map(number, (noise, sd, (noise / sd) ** 2)),
    )
    return (
        f"Ridge regression finds the same peak, if it pulls towards {number(prior.mean)} with a"
        f" penalty of noise² over prior sd²: {size}."
    )


def ridge_query(s: Settings) -> Mapping[str, str]:
    """The MAP page's view of a penalty, with this one's λ where its sliders can hold that."""
    query = {"tab": "penalty", "penalty": "normal"}
    with suppress(InputError):
        if prior := (line := line_of(s)).slope_prior:
            noise, sd = _as_penalty(line, prior)
            # λ is a ratio, so both can be given in a unit that suits that page.
            unit = 1 if 0.1 <= noise <= 100 else 10 ** math.floor(math.log10(noise))
            if 1e-4 <= sd / unit <= 1e4:
                query |= {"noise_sd": f"{noise / unit:.3g}", "prior_scale": f"{sd / unit:.3g}"}
    return query


def slope(s: Settings) -> Scene:
    line, words = line_of(s), words_of(s)
    belief, prior, alone = line.slope, line.slope_prior, line.pairs.likelihood()
    low, high = belief.interval(s[LEVEL])
    answer = (
        f"There is a {strong(chance(belief.prob_above(0)))} chance that the slope is positive:"
        f" that each {words.extra} goes with more {words.y_name}."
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
    axis = Axis(f"Slope ({words.slopes.suffix.strip()})", *window(curves, [0]))
    chart = density_chart("", answer, axis, curves)
    chart.upright("No slope", 0, styles.GUIDE)
    if prior:
        chart.handles += [handle_for(end, s, 0, styles.PRIOR) for end in (LOW, HIGH)]
    stated = MODEL.prior_in_words(s) if prior else ""
    notes = [f"{stated} {_as_ridge(line)}".strip(), remarks.allowed_for(points_of(s), s)]
    return Scene(answer, facts, [chart], notes=notes, guessable=slope_to_guess(line, s, axis.title))
