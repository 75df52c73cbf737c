"""How often each interval catches the true rate, over many experiments."""

from dataclasses import replace

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.formats import PERCENT, counted, exact_percent, percent
from bayeslab.core.guesses import Guessable, a_chance
from bayeslab.core.scene import Fact, Scene, Table, strong
from bayeslab.core.settings import Settings
from bayeslab.inference import classical, sequences
from bayeslab.models.intervals import LEVEL, level
from bayeslab.models.rate import BY_GUESS as MODEL
from bayeslab.models.simulation import SEED, TRUE_RATE
from bayeslab.topics.frequentist_vs_bayesian.intervals import METHOD, METHODS, some_trials

REPEATS = 100
# The room between the two sets of intervals, in experiments.
_GAP = 10


def _schools(s: Settings) -> dict[str, tuple[classical.Rule, styles.Style]]:
    return {
        "Frequentist": (METHODS[s[METHOD]], styles.FREQUENTIST),
        "Bayesian": (MODEL.prior(s), styles.POSTERIOR),
    }


def _caught(rule: classical.Rule, s: Settings) -> float:
    trials, truth = some_trials(s), s[TRUE_RATE]
    return float(classical.coverage(rule, trials=trials, true_rate=truth, level=s[LEVEL]))


def repeated(s: Settings) -> Scene:
    trials, truth, schools = some_trials(s), s[TRUE_RATE], _schools(s)
    samples = sequences.repeated_successes(trials=trials, rate=truth, repeats=REPEATS, seed=s[SEED])
    ends = [
        classical.intervals(rule, successes=samples, trials=trials, level=s[LEVEL])
        for rule, _ in schools.values()
    ]
    hits = [(lows <= truth) & (truth <= highs) for lows, highs in ends]
    first, second = (strong(counted(int(hit.sum()), "times")) for hit in hits)
    answer = (
        f"In {REPEATS} experiments of {counted(trials, MODEL.words(s).sizes)}, the frequentist's"
        f" range caught the true rate {first} and the Bayesian's {second}."
    )
    low, high = min(truth, np.min(ends)), max(truth, np.max(ends))
    reach = (0.0, 1.0) if high - low > 0.1 else (low - 1e-9, high + 1e-9)
    starts = (0, REPEATS + _GAP)
    middles = [start + REPEATS // 2 for start in starts]
    x = Axis("", -2, 2 * REPEATS + _GAP + 2, names=list(schools), places=middles)
    y = Axis(MODEL.words(s).axis, *reach, PERCENT)
    chart = Chart("A line for each range, and a cross on each miss", answer, x, y)
    facts = []
    for (name, (rule, style)), (lows, highs), hit, start in zip(
        schools.items(), ends, hits, starts, strict=True
    ):
        # No pin: two hundred more lines behind these could not be told apart.
        pen, order = replace(style, role="other"), start + np.arange(1, REPEATS + 1)
        for label, which, colour in (("caught", hit, pen), ("missed", ~hit, styles.ALERT)):
            bottoms, tops = (np.column_stack([order[which], end[which]]) for end in (lows, highs))
            chart.strokes(f"{name}, {label}", bottoms, tops, colour, 1.2)
        chart.dots("", order[~hit], np.clip((lows + highs)[~hit] / 2, *reach), styles.ALERT, 7)
        facts.append(Fact(f"{name}, in the long run", percent(_caught(rule, s)), style))
    chart.level("True rate", truth, styles.DATA)
    label = "how many of the frequentist's ranges catch the true rate"
    asked = Guessable(label, int(hits[0].sum()), 0, REPEATS, whole=True)
    return Scene(answer, facts, [chart], guessable=asked)


def coverage(s: Settings) -> Scene:
    trials, truth, schools = some_trials(s), s[TRUE_RATE], _schools(s)
    there = [_caught(rule, s) for rule, _ in schools.values()]
    answer = (
        f"When the true rate is {exact_percent(truth)}, the frequentist's “{level(s)}” range"
        f" catches it {strong(percent(there[0]))} of the time, and the Bayesian's"
        f" {strong(percent(there[1]))}."
    )
    y = Axis("Caught (coverage)", 0, 1.12, PERCENT)
    chart = Chart("", answer, Axis("True rate", 0, 1, PERCENT), y)
    chart.level(f"Promised: {level(s)}", s[LEVEL], styles.DATA)
    rates = np.linspace(0.0025, 0.9975, 200)
    for (name, (rule, style)), here, at in zip(schools.items(), there, (12, 70), strict=True):
        caught = classical.coverage(rule, trials=trials, true_rate=rates, level=s[LEVEL])
        chart.line(name, rates, caught, style, 2)
        chart.label(name, rates[at], caught[at], style)
        chart.dots("", [truth], [here], style, 11)
    others = [
        [METHOD.show(key), percent(_caught(method, s))]
        for key, method in METHODS.items()
        if key != s[METHOD]
    ]
    return Scene(
        answer,
        charts=[chart],
        tables=[Table("The frequentist's other methods", ["Method", "Caught"], others)],
        guessable=a_chance(
            "how often the frequentist's range catches the true rate", there[0], y.title
        ),
    )
