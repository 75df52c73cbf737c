"""Frequentist and Bayesian answers to the same data."""

import math
from dataclasses import replace
from typing import get_args

import numpy as np

from bayeslab.core import spacing, styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.controls import Choice, share
from bayeslab.core.densities import Curve, density_chart, rate_axis, window
from bayeslab.core.formats import (
    PERCENT,
    brief,
    chance,
    counted,
    exact_percent,
    number,
    odds,
    percent,
)
from bayeslab.core.scene import Fact, Scene, Table, strong
from bayeslab.core.settings import Settings
from bayeslab.core.wording import notation
from bayeslab.errors import InputError
from bayeslab.inference import classical, sequences
from bayeslab.models.intervals import LEVEL, level, plausible
from bayeslab.models.rate import BY_GUESS as MODEL
from bayeslab.models.rate import TRIALS, counts_of
from bayeslab.models.simulation import SEED, TRUE_RATE
from bayeslab.models.updating import alerts, mark, notes, working_scene

_METHODS: dict[str, classical.Method] = {method: method for method in get_args(classical.Method)}
METHOD = Choice(
    "method",
    "Confidence interval",
    "wald",
    {"wald": "Wald", "wilson": "Wilson", "clopper_pearson": "Clopper-Pearson"},
)
NULL_RATE = share("null_rate", "Rate to test", 0.5, spacing.shares())
REPEATS = 100


def _method(s: Settings) -> classical.Method:
    return _METHODS[s[METHOD]]


def _trials(s: Settings) -> int:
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
        _method(s), successes=successes, trials=trials, level=s[LEVEL]
    )


def _bracket(chart: Chart, name: str, span: tuple[float, float], style: styles.Style) -> None:
    """An interval under the curve. Its ends have ticks, which show where another overlaps it."""
    depths = chart.y.low * np.array([0.1, 0.9, 0.5, 0.5, 0.9, 0.1])
    chart.line(name, np.repeat(span, 3), depths, replace(style, dash="solid"), 4)


def side_by_side(s: Settings) -> Scene:
    successes, trials = counts_of(MODEL.seen(s))
    posterior, likelihood = MODEL.posterior(s), MODEL.seen(s).likelihood()
    credible = plausible(posterior, s)
    bayesian = [
        Curve("Posterior", posterior, styles.POSTERIOR, credible, True, labelled=False),
        Curve("Prior", MODEL.prior(s), styles.PRIOR),
    ]
    classic = []
    if likelihood:
        classic = [Curve("Likelihood", likelihood, styles.FREQUENTIST, lead=True, labelled=False)]
    axis = rate_axis(MODEL.words(s).axis, PERCENT, bayesian + classic)
    between = PERCENT.span(*credible)
    claim = f"a {level(s)} chance that {MODEL.words(s).subject} is {strong(between)}"
    right = density_chart(
        "Bayesian: the posterior", f"The posterior gives {claim}.", axis, bayesian, "half", 0.14
    )
    mean = percent(posterior.mean, credible[1] - credible[0])
    mark(right, f"Mean {mean}", posterior, posterior.mean, styles.POSTERIOR)
    _bracket(right, "Credible interval", credible, styles.POSTERIOR)
    facts = [Fact(f"{level(s)} credible interval", between, styles.POSTERIOR)]
    if likelihood is None:
        answer = f"With no data a frequentist has no estimate. A Bayesian has the prior: {claim}."
        return Scene(answer, facts, [right])

    low, high = _confidence(s)
    confident, mle = PERCENT.span(low, high), percent(successes / trials, high - low)
    about = f"The likelihood peaks at {mle}; the confidence interval is {confident}."
    left = density_chart("Frequentist: the likelihood", about, axis, classic, "half", 0.14)
    left.y = Axis("Fits the data better →", left.y.low, left.y.high, kind="bare")
    mark(left, f"Best fit (MLE) {mle}", likelihood, successes / trials, styles.FREQUENTIST)
    _bracket(left, "Confidence interval", (low, high), styles.FREQUENTIST)
    flaw = ""
    if low == high or low < 0 or high > 1:
        flaw = "has no width" if low == high else "runs past what a rate can be"
        flaw = f"The Wald interval {flaw} here, a known flaw. Wilson's does not."
    return Scene(
        f"A Bayesian says there is {claim}. A frequentist says {strong(confident)}, from a "
        f"method that aims to catch the truth in {level(s)} of experiments.",
        [
            Fact(
                f"{level(s)} confidence interval ({METHOD.show(s[METHOD])})",
                confident,
                styles.LIKELIHOOD,
            ),
            *facts,
        ],
        [left, right],
        notes=notes(MODEL, s, posterior),
        alerts=[flaw, *alerts(MODEL, s)],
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
    steps = [
        (
            "Frequentist: the best fit (MLE)",
            f"{brief(successes)} / {brief(trials)} = {percent(rate)}",
        ),
        (
            "Its standard error",
            f"√({number(rate)} × {number(1 - rate)} / {brief(trials)}) = {number(error)}",
        ),
        (
            "Wald interval",
            f"{number(rate)} ± {number((high - low) / 2)} = {PERCENT.span(low, high)}",
        ),
    ]
    return working_scene(MODEL, s, *steps)


def repeated(s: Settings) -> Scene:
    trials, truth = _trials(s), s[TRUE_RATE]
    samples = sequences.repeated_successes(trials=trials, rate=truth, repeats=REPEATS, seed=s[SEED])
    rules: list[tuple[str, classical.Rule, styles.Style]] = [
        (f"{METHOD.show(s[METHOD])} confidence intervals", _method(s), styles.LIKELIHOOD),
        # No pin: a hundred more lines behind these could not be told apart.
        ("Credible intervals", MODEL.prior(s), replace(styles.POSTERIOR, role="other")),
    ]
    ends = [
        classical.intervals(r, successes=samples, trials=trials, level=s[LEVEL])
        for _, r, _ in rules
    ]
    low, high = min(truth, np.min(ends)), max(truth, np.max(ends))
    reach = (0.0, 1.0) if high - low > 0.1 else (low - 1e-9, high + 1e-9)
    axis = Axis(MODEL.words(s).axis, *reach, PERCENT)
    order = np.arange(1, REPEATS + 1)
    charts, caught, facts = [], [], []
    for (name, rule, style), (lows, highs) in zip(rules, ends, strict=True):
        hit = (lows <= truth) & (truth <= highs)
        caught.append(int(hit.sum()))
        chart = Chart(
            name,
            f"{caught[-1]} of {REPEATS} hold the true rate.",
            axis,
            Axis("Experiment", 0, 112),
            "half",
        )
        for label, which, pen in (("Caught", hit, style), ("Missed", ~hit, styles.ALERT)):
            starts, stops = (np.column_stack([end[which], order[which]]) for end in (lows, highs))
            chart.strokes(label, starts, stops, pen, 1.5)
        chart.dots("", np.clip((lows + highs)[~hit] / 2, *reach), order[~hit], styles.ALERT, 7)
        chart.upright("True rate", truth, styles.DATA, 103)
        charts.append(chart)
        exact = classical.coverage(rule, trials=trials, true_rate=truth, level=s[LEVEL])
        facts.append(Fact(f"{name}, in the long run", percent(float(exact)), style))
    return Scene(
        f"In {REPEATS} experiments of {counted(trials, MODEL.words(s).sizes)}, the confidence "
        f"interval caught the true rate {strong(f'{caught[0]} times')} and the credible interval "
        f"{strong(f'{caught[1]} times')}. A cross marks each miss.",
        facts,
        charts,
    )


def coverage(s: Settings) -> Scene:
    trials, truth, prior = _trials(s), s[TRUE_RATE], MODEL.prior(s)
    rules: dict[str, classical.Rule] = {
        METHOD.show(key): method for key, method in _METHODS.items()
    }
    rules[f"Credible, from {notation(prior)}"] = prior
    there = {
        name: float(classical.coverage(rule, trials=trials, true_rate=truth, level=s[LEVEL]))
        for name, rule in rules.items()
    }
    own, credible = METHOD.show(s[METHOD]), list(rules)[-1]
    answer = (
        f"When the true rate is {exact_percent(truth)}, a “{level(s)}” {own} interval catches it "
        f"{strong(percent(there[own]))} of the time, and your credible interval "
        f"{strong(percent(there[credible]))}."
    )
    chart = Chart(
        "", answer, Axis("True rate", 0, 1, PERCENT), Axis("Caught (coverage)", 0, 1.12, PERCENT)
    )
    chart.level(f"Promised: {level(s)}", s[LEVEL], styles.DATA)
    rates = np.linspace(0.0025, 0.9975, 200)
    for name, label, style, at in (
        (own, own, styles.FREQUENTIST, 12),
        (credible, "Credible", styles.POSTERIOR, 70),
    ):
        caught = classical.coverage(rules[name], trials=trials, true_rate=rates, level=s[LEVEL])
        chart.line(label, rates, caught, style, 2)
        chart.label(label, rates[at], caught[at], style)
        chart.dots("", [truth], [there[name]], style, 11)
    rows = [[name, percent(value)] for name, value in there.items()]
    return Scene(
        answer,
        charts=[chart],
        tables=[Table(f"Exact coverage at {exact_percent(truth)}", ["Interval", "Caught"], rows)],
        notes=[
            "Make the prior firm and move the true rate away from it: a confident wrong prior"
            " misses nearly always."
        ],
    )


def p_value_and_bayes_factor(s: Settings) -> Scene:
    _trials(s)
    successes, trials = map(round, _worth(s))
    trials = max(trials, 1)
    null, prior = s[NULL_RATE], MODEL.prior(s)
    p = classical.p_value(successes=successes, trials=trials, null_rate=null)
    log_factor = classical.log_bayes_factor(
        prior, successes=successes, trials=trials, null_rate=null
    )
    exactly, other = f"exactly {exact_percent(null)}", "some other rate"
    favoured, against = (other, exactly) if log_factor > 0 else (exactly, other)
    p_text = number(p, digits=2) if p > 1e-300 else "next to 0"
    answer = (
        f"If the rate were {exactly}, the p-value of {MODEL.evidence(s)} is {strong(p_text)}. "
        f"The Bayes factor says that “{favoured}” explains them "
        f"{strong(odds(abs(log_factor)) + ' times')} as well as “{against}”."
    )
    posterior = MODEL.posterior(s)
    drawn = [
        Curve("Posterior", posterior, styles.POSTERIOR, lead=True),
        Curve("Prior", prior, styles.PRIOR),
    ]
    axis = Axis(MODEL.words(s).axis, *window(drawn, [null]), PERCENT)
    chart = density_chart(
        "The Bayes factor is the ratio of the two heights at the line", answer, axis, drawn
    )
    chart.upright(exact_percent(null), null, styles.LIMIT)
    for curve in drawn:
        chart.dots("", [null], [min(float(curve.belief.pdf(null)), chart.y.high)], curve.style, 11)
    even_odds = 1 / (1 + math.exp(min(log_factor, 700)))
    return Scene(
        answer,
        [Fact(f"From even odds, the chance of {exactly}", chance(even_odds))],
        [chart],
        notes=[
            "The p-value is the chance of data at least this extreme if the tested rate is right."
            " The Bayes factor compares two explanations; “some other rate” means"
            f" {notation(prior)}."
        ],
    )
