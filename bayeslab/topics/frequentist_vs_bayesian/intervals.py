"""Frequentist and Bayesian answers to the same data."""

import math
from dataclasses import replace
from typing import get_args

import numpy as np

from bayeslab.core import icons, spacing, styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.controls import Choice, share
from bayeslab.core.densities import Curve, crest_of, density_chart, rate_axis, window
from bayeslab.core.formats import PERCENT, chance, exact, exact_percent, number, odds, percent
from bayeslab.core.formulas import formula
from bayeslab.core.guesses import a_chance, an_amount
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.core.spans import Span
from bayeslab.core.wording import notation
from bayeslab.errors import InputError
from bayeslab.inference import classical
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.models.handles import on_the_range
from bayeslab.models.intervals import LEVEL, held, level, plausible
from bayeslab.models.rate import BY_GUESS as MODEL
from bayeslab.models.rate import TRIALS, counts_of
from bayeslab.models.updating import alerts, notes, working_scene

METHODS: dict[str, classical.Method] = {method: method for method in get_args(classical.Method)}
METHOD = Choice(
    "method",
    "The frequentist's method",
    "wald",
    {"wald": "Wald", "wilson": "Wilson", "clopper_pearson": "Clopper-Pearson"},
)
NULL_RATE = share("null_rate", "Rate to test", 0.5, spacing.shares())
DOTS = 100
_MOST_BRACKETS = 8
# Heights on the first chart: the frequentist's interval, the Bayesian's, and the pile of dots.
_CONFIDENT, _CREDIBLE, _PILE = 0.07, 0.33, (0.38, 0.87)
# The width of the room for the pile over its height, on a usual screen.
_ASPECT = 3.8


def some_trials(s: Settings) -> int:
    if not s[TRIALS]:
        raise InputError(f"This needs some data. Raise the {MODEL.words(s).sizes} above 0.")
    return s[TRIALS]


def _worth(s: Settings) -> tuple[float, float]:
    """The successes and trials that the data count as, allowing for how their rows vary."""
    seen = MODEL.seen(s)
    return seen.outcome / seen.variation, seen.size / seen.variation


def _confidence(s: Settings) -> tuple[float, float]:
    successes, trials = _worth(s)
    return classical.confidence_interval(
        METHODS[s[METHOD]], successes=successes, trials=trials, level=s[LEVEL]
    )


def _bracket(
    chart: Chart, name: str, span: tuple[float, float], height: float, style: styles.Style
) -> None:
    """An interval. Its ends have ticks, which show where a pinned one overlaps it."""
    heights = height + 0.03 * np.array([1, -1, 0, 0, -1, 1])
    chart.line(name, np.repeat(span, 3), heights, replace(style, dash="solid"), 4)


def _dots(chance: float) -> int:
    return round(round(DOTS * chance, 4))


def _pile(chart: Chart, s: Settings, posterior: Distribution, credible: Span) -> None:
    """The posterior as equal chances, of which those in `credible` stand out."""
    axis, (floor, ceiling) = chart.x, _PILE
    reach = axis.high - axis.low
    # So many columns that the tallest fills the room with dots that are about round.
    atoms = posterior.atoms[0]
    steepness = max(posterior.peak * reach, 4 if atoms.size else 1)
    columns = round(min(math.sqrt(DOTS * _ASPECT * steepness), 200))
    width = reach / columns
    passed = np.rint(DOTS * posterior.cdf(axis.low + width * np.arange(1, columns)))
    column = np.searchsorted(passed, np.arange(DOTS), side="right")
    row = np.arange(DOTS) - np.searchsorted(column, column)
    height = (ceiling - floor) / max(row.max() + 1, columns / _ASPECT)
    x, y = axis.low + (column + 0.5) * width, floor + (row + 0.5) * height
    inside, counted, taken = np.zeros(DOTS, dtype=bool), 0, 0.0
    for low, high in credible.pieces:
        # Running totals are rounded, so that the dots of all the pieces add up to their chance.
        taken += posterior.prob_between(low, high)
        first, more = int(DOTS * posterior.prob_below(low) + 0.49), _dots(taken) - counted
        inside[min(first, DOTS - more) :][:more], counted = True, counted + more
    dot = icons.Icon(icons.DISC, width, height)
    if atoms.size:  # A spike's dots stand on its value, and overlap like a stack of coins.
        values = posterior.quantile((np.arange(DOTS) + 0.5) / DOTS)
        x = np.where(np.isin(values, atoms[posterior.atoms[1] > 2 / DOTS]), values, x)
        dot = icons.Icon(icons.DISC, width, (ceiling - floor) * _ASPECT / columns)
    chart.icons(dot, x[inside], y[inside], styles.POSTERIOR, 0.85)
    chart.icons(dot, x[~inside], y[~inside], styles.DERIVED, 0.4)

    prior, scale = Curve("Prior", MODEL.prior(s), styles.PRIOR), DOTS * width * height
    rates, densities = prior.points
    chart.line("Prior", rates, floor + np.minimum(scale * densities, 2), styles.PRIOR, 2)
    rate, density = crest_of(prior, axis)
    chart.label("Prior", rate, min(floor + scale * density, ceiling - 0.1), styles.PRIOR)


def side_by_side(s: Settings) -> Scene:
    successes, trials = counts_of(MODEL.seen(s))
    posterior, likelihood = MODEL.posterior(s), MODEL.seen(s).likelihood()
    credible = plausible(posterior, s)
    both = [Curve("", each, styles.DATA) for each in (posterior, likelihood) if each]
    claim = f"a {held(posterior, credible, s)} chance that {MODEL.words(s).subject} is"
    claim += f" {strong(credible.words(PERCENT))}"
    answer = f"With no data a frequentist has no estimate. A Bayesian has the prior: {claim}."
    axis = rate_axis(MODEL.words(s).axis, PERCENT, both)
    chart = Chart("", answer, axis, Axis("", 0, 1, kind="bare"))
    # A pin keeps the two intervals, but not these long words.
    chances = DOTS * s[LEVEL]
    if posterior.atoms[0].size:
        chances = _dots(sum(posterior.prob_between(*piece) for piece in credible.pieces))
    chart.label(
        f"Bayesian: {exact(chances, 8)} chances in {DOTS} (credible interval)",
        sum(credible) / 2,
        _PILE[1],
        replace(styles.POSTERIOR, role="other"),
    )
    _pile(chart, s, posterior, credible)
    pieces = credible.pieces if len(credible.pieces) <= _MOST_BRACKETS else [credible]
    for piece in pieces:
        _bracket(chart, "Credible interval", piece, _CREDIBLE, styles.POSTERIOR)
    on_the_range(chart, posterior, s, _CREDIBLE)
    if likelihood is None:
        return Scene(answer, charts=[chart])

    low, high = _confidence(s)
    _bracket(chart, "Confidence interval", (low, high), _CONFIDENT, styles.FREQUENTIST)
    chart.dots("Best fit", [successes / trials], [_CONFIDENT], styles.LIKELIHOOD, 12)
    chart.label(
        "Frequentist: a hit or a miss (confidence interval)",
        (low + high) / 2,
        _CONFIDENT + 0.04,
        styles.LIKELIHOOD,
    )
    flaw = ""
    if low == high or low < 0 or high > 1:
        flaw = "has no width" if low == high else "runs past what a rate can be"
        flaw = f"The Wald interval {flaw} here, a known flaw. Wilson's does not."
    chart.about = (
        f"A Bayesian gives {claim}. A frequentist says {strong(PERCENT.span(low, high))}, and only"
        f" claims that the method is right {level(s)} of the time."
    )
    return Scene(
        chart.about,
        charts=[chart],
        notes=notes(MODEL, s),
        alerts=[flaw, *alerts(MODEL, s)],
        guessable=an_amount(
            "the low end of the Bayesian's range",
            credible[0],
            PERCENT,
            successes / trials,
            axis=axis.title,
        ),
    )


def working(s: Settings) -> Scene:
    successes, trials = _worth(s)
    if not trials:
        return working_scene(MODEL, s)
    rate = successes / trials
    low, high = classical.confidence_interval(
        "wald", successes=successes, trials=trials, level=s[LEVEL]
    )
    error = math.sqrt(rate * (1 - rate) / trials)
    return working_scene(
        MODEL,
        s,
        (
            "Frequentist: the best fit (MLE)",
            formula(r"\frac{#1}{#2} = \likelihood{#3}", successes, trials, percent(rate)),
        ),
        (
            "Its standard error",
            formula(
                r"\sqrt{\frac{#1 \times #2}{#3}} = #4",
                *(number(rate), number(1 - rate), trials, number(error)),
            ),
        ),
        (
            "Wald interval",
            formula(
                r"#1 \pm #2 = \likelihood{#3}",
                *(number(rate), number((high - low) / 2), PERCENT.span(low, high)),
            ),
        ),
    )


def p_value_and_bayes_factor(s: Settings) -> Scene:
    some_trials(s)
    successes, trials = map(round, _worth(s))
    trials = max(trials, 1)
    null, prior, posterior = s[NULL_RATE], MODEL.prior(s), MODEL.posterior(s)
    p = classical.p_value(successes=successes, trials=trials, null_rate=null)
    log_factor = classical.log_bayes_factor(
        prior, successes=successes, trials=trials, null_rate=null
    )
    exactly, other = f"exactly {exact_percent(null)}", "some other rate"
    if null in prior.atoms[0]:
        other = "your prior, which includes that rate"
    favoured, against = (other, exactly) if log_factor > 0 else (exactly, other)
    p_text = number(p, digits=2) if p > 1e-300 else "next to 0"
    answer = (
        f"If the rate is {exactly}, data as extreme as {MODEL.evidence(s)} have a chance of"
        f" {strong(p_text)} (the p-value). “{favoured.capitalize()}” explains them"
        f" {strong(odds(abs(log_factor)) + ' times')} as well as “{against}” (the Bayes factor)."
    )
    drawn = [
        Curve("Posterior", posterior, styles.POSTERIOR, lead=True),
        Curve("Prior", prior, styles.PRIOR),
    ]
    axis = Axis(MODEL.words(s).axis, *window(drawn, [null]), PERCENT)
    # Savage and Dickey's ratio needs a prior that has a height at the rate, and no spike there.
    has_heights = prior.pdf(null) > 0 and null not in prior.atoms[0]
    title = "The Bayes factor is the ratio of the dots' heights" if has_heights else ""
    chart = density_chart(title, answer, axis, drawn)
    chart.upright(exact_percent(null), null, styles.LIMIT)
    for curve in drawn if has_heights else ():
        chart.dots("", [null], [min(float(curve.belief.pdf(null)), chart.y.high)], curve.style, 11)
    even_odds = 1 / (1 + math.exp(min(log_factor, 700)))
    facts = [
        Fact(f"From even odds, the chance of {exactly}", chance(even_odds)),
        Fact(f"“{other.capitalize()}”", notation(prior), styles.PRIOR),
    ]
    asked = a_chance("the p-value", p)
    return Scene(answer, facts, [chart], guessable=asked)
