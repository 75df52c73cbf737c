"""Two lessons about a rate: the likelihood, and how data end a disagreement."""

import numpy as np

from bayeslab.core import spacing, styles
from bayeslab.core.charts import Axis, Chart, from_zero
from bayeslab.core.controls import count
from bayeslab.core.densities import Curve, density_chart, rate_axis
from bayeslab.core.formats import PERCENT, PLAIN, counted, number, percent
from bayeslab.core.guesses import an_amount
from bayeslab.core.scene import Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.errors import InputError
from bayeslab.inference.classical import log_likelihood
from bayeslab.models.priors import guess_of, worth_of
from bayeslab.models.rate import BY_SHAPES as MODEL
from bayeslab.models.rate import counts_of, guessed_beta
from bayeslab.models.simulation import TRUE_RATE

SHARED_TRIALS = count("shared_trials", "Flips seen", 20, spacing.sizes)
DOUBTER = guess_of("doubter", "The doubter's guess", 0.2)
BELIEVER = guess_of("believer", "The believer's guess", 0.9)
FIRMNESS = worth_of("firmness", "Each guess is worth, in flips", 30)
AGREEMENT = 0.05


def likelihood(s: Settings) -> Scene:
    successes, trials = counts_of(MODEL.seen(s))
    shape = MODEL.seen(s).likelihood()
    if shape is None:
        raise InputError("With no data, every rate fits equally well. Add some trials.")
    best = successes / trials
    curve = Curve("", shape, styles.LIKELIHOOD, lead=True)
    axis = rate_axis(MODEL.words(s).axis, PERCENT, [curve])
    rates = np.union1d(np.linspace(axis.low, axis.high, 150), [best, *curve.points[0]])
    weight = 1 / MODEL.seen(s).variation
    logs = log_likelihood(rates, successes=weight * successes, trials=weight * trials)
    top = float(logs.max())
    answer = (
        f"The rate that makes {MODEL.evidence(s)} most likely is {strong(percent(best, shape.sd))},"
        " the maximum likelihood estimate (MLE). The logarithm peaks at the same place."
    )
    plain = Chart(
        "Likelihood", answer, axis, from_zero("Chance of these data", np.exp(top), PERCENT), "half"
    )
    logged = Chart("Log-likelihood", answer, axis, Axis("Its logarithm", top - 12, top + 2), "half")
    for chart, heights, peak in (
        (plain, np.exp(logs), np.exp(top)),
        (logged, np.maximum(logs, top - 30), top),
    ):
        chart.line(chart.title, rates, heights, styles.FREQUENTIST)
        chart.dots("MLE", [best], [peak], styles.FREQUENTIST, 11)
        chart.label("MLE", best, peak, styles.FREQUENTIST)
    asked = an_amount("the rate that fits the data best", best, PERCENT, axis=axis.title)
    return Scene(answer, charts=[plain, logged], guessable=asked)


def two_people(s: Settings) -> Scene:
    # The data that the true rate gives on average, so that no luck blurs the lesson.
    trials = s[SHARED_TRIALS]
    heads = round(trials * s[TRUE_RATE])
    seen = f"{counted(heads, 'heads')} in {counted(trials, 'flips')}"
    priors = {
        "Doubter": guessed_beta(s[DOUBTER], s[FIRMNESS]),
        "Believer": guessed_beta(s[BELIEVER], s[FIRMNESS]),
    }
    posteriors = {
        name: prior.update(successes=heads, trials=trials) for name, prior in priors.items()
    }
    start, gap = (
        abs(s[BELIEVER] - s[DOUBTER]),
        abs(posteriors["Believer"].mean - posteriors["Doubter"].mean),
    )
    # With equal worth w, the gap between the two means shrinks by w / (w + n), whatever is seen.
    needed = max(0, int(np.ceil(s[FIRMNESS] * (start / AGREEMENT - 1) - 1e-9)))
    answer = (
        f"They began {PERCENT.gap(start)} apart. After {seen} they are {strong(PERCENT.gap(gap))}"
        f" apart, and {counted(needed, 'flips')} in all bring them within {number(100 * AGREEMENT)}"
        " points."
    )
    drawn = []
    for i, (name, belief) in enumerate(posteriors.items()):
        drawn += [
            Curve(name, belief, styles.series(i), lead=True),
            Curve("", priors[name], styles.PRIOR, fade=0.6),
        ]
    chart = density_chart("", answer, Axis("Rate of heads", 0, 1, PERCENT), drawn)
    chart.upright("True rate", s[TRUE_RATE], styles.GUIDE)
    return Scene(
        answer,
        charts=[chart],
        notes=["The dashed orange curves are their priors."],
        guessable=an_amount(
            f"how many flips bring them within {number(100 * AGREEMENT)} points",
            needed,
            PLAIN,
            whole=True,
        ),
    )
