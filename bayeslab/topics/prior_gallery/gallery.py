"""Priors: what they believe, and what the same data make of them."""

import numpy as np

from bayeslab.core import spacing, styles
from bayeslab.core.charts import Axis, Chart, from_zero
from bayeslab.core.controls import count, share
from bayeslab.core.densities import Curve, density_chart, rate_axis
from bayeslab.core.formats import PERCENT, chance, counted, exact_percent, number, percent
from bayeslab.core.scene import Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.core.wording import notation
from bayeslab.errors import InputError
from bayeslab.inference.classical import log_likelihood
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.mixture import Mixture
from bayeslab.inference.distributions.product import TruncatedBeta
from bayeslab.models.intervals import LEVEL
from bayeslab.models.priors import guess_of, worth_of
from bayeslab.models.rate import BY_SHAPES as MODEL
from bayeslab.models.rate import FLAT, counts_of, guessed_beta
from bayeslab.models.simulation import TRUE_RATE
from bayeslab.models.updating import beliefs_table

CARDS = {
    Beta(1, 1): ("Flat", "Every rate is as plausible as any other. Use it when you know nothing."),
    Beta(0.5, 0.5): ("Jeffreys", "Leans on the data as little as it can. Use it for rare events."),
    Beta(2, 2): ("Mild", "Probably not near 0% or 100%. Use it to steady a small sample."),
    Beta(3, 7): (
        "Low",
        "About 30%, worth 10 trials. Use it when success is usually the exception.",
    ),
    Beta(7, 3): ("High", "About 70%, worth 10 trials. Use it when success is usually the rule."),
    Beta(30, 30): ("Firm", "Close to 50%, worth 60 trials. Use it for a coin that looks ordinary."),
}
_COMPARED = [Beta(a, a) for a in (1, 0.5, 2, 5, 20)]

SHARED_TRIALS = count("shared_trials", "Flips seen", 20, spacing.sizes)
DOUBTER = guess_of("doubter", "The doubter's guess", 0.2)
BELIEVER = guess_of("believer", "The believer's guess", 0.9)
FIRMNESS = worth_of("firmness", "Each guess is worth, in flips", 30)
FAIR_WEIGHT = share("fair_weight", "Prior chance that it is fair", 0.5, spacing.shares())
TRICK_RATE = guess_of("trick_rate", "Rate of a trick coin", 0.7)
CEILING = share("ceiling", "The prior allows at most", 0.5, spacing.shares(), low=0.01, high=1)
AGREEMENT = 0.05
_HUMP_WORTH = 300


def cards(_: Settings) -> Scene:
    charts = []
    for prior, (name, blurb) in CARDS.items():
        title = f"{name}: {notation(prior)}\n{blurb}"
        curve = Curve("", prior, styles.PRIOR, (0, 1), lead=True)
        chart = density_chart(title, title, Axis("", 0, 1, PERCENT), [curve], "card")
        chart.y = Axis("", 0, 6.5, kind="bare")
        charts.append(chart)
    return Scene("Six common priors for a rate. Try each from the Examples menu.", charts=charts)


def same_data(s: Settings) -> Scene:
    posteriors = {notation(prior): MODEL.seen(s).update(prior) for prior in _COMPARED}
    drawn = [
        Curve(name, belief, styles.series(i), lead=True)
        for i, (name, belief) in enumerate(posteriors.items())
    ]
    means = [belief.mean for belief in posteriors.values()]
    answer = (
        f"After {MODEL.evidence(s)}, five priors give means from "
        f"{strong(PERCENT.span(min(means), max(means)))}. More data bring them together."
    )
    chart = density_chart(
        "Each posterior, named by its prior",
        answer,
        rate_axis(MODEL.words(s).axis, PERCENT, drawn),
        drawn,
    )
    rows = {f"From {name}": belief for name, belief in posteriors.items()}
    return Scene(
        answer,
        charts=[chart],
        tables=[beliefs_table("The five posteriors", dict(rows), PERCENT, s)],
    )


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
    return Scene(answer, charts=[plain, logged])


def _typical(s: Settings) -> tuple[dict[str, float], str]:
    """The data that the true rate gives on average, so that no luck blurs the lesson."""
    trials = s[SHARED_TRIALS]
    successes = round(trials * s[TRUE_RATE])
    return {
        "successes": successes,
        "trials": trials,
    }, f"{counted(successes, 'heads')} in {counted(trials, 'flips')}"


def _coin_chart(s: Settings, answer: str, drawn: list[Curve]) -> Chart:
    chart = density_chart("", answer, Axis("Rate of heads", 0, 1, PERCENT), drawn)
    chart.upright("True rate", s[TRUE_RATE], styles.GUIDE)
    return chart


def two_people(s: Settings) -> Scene:
    data, seen = _typical(s)
    priors = {
        "Doubter": guessed_beta(s[DOUBTER], s[FIRMNESS]),
        "Believer": guessed_beta(s[BELIEVER], s[FIRMNESS]),
    }
    posteriors = {name: prior.update(**data) for name, prior in priors.items()}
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
    return Scene(
        answer,
        charts=[_coin_chart(s, answer, drawn)],
        notes=["The dashed orange curves are their priors."],
    )


def two_humps(s: Settings) -> Scene:
    data, seen = _typical(s)
    parts = guessed_beta(0.5, _HUMP_WORTH), guessed_beta(s[TRICK_RATE], _HUMP_WORTH)
    prior = Mixture(parts, (s[FAIR_WEIGHT], 1 - s[FAIR_WEIGHT]))
    posterior = prior.update(**data)
    answer = (
        f"The coin is either about fair or a trick coin. After {seen}, the chance that it is the"
        f" fair one goes from {exact_percent(s[FAIR_WEIGHT])} to"
        f" {strong(chance(posterior.weights[0]))}."
    )
    drawn = [
        Curve("Posterior", posterior, styles.POSTERIOR, (0, 1), True),
        Curve("Prior", prior, styles.PRIOR),
    ]
    note = (
        "A mixture updates each hump as usual, and shifts weight to the one that predicted the data"
        " better."
    )
    return Scene(answer, charts=[_coin_chart(s, answer, drawn)], notes=[note])


def ruled_out(s: Settings) -> Scene:
    data, seen = _typical(s)
    prior = TruncatedBeta(FLAT, 0, s[CEILING])
    posterior, open_minded = prior.update(**data), FLAT.update(**data)
    lesson = (
        "No amount of data can revive what the prior gave no chance."
        if s[TRUE_RATE] > s[CEILING]
        else "This prior allows the truth, so the data can find it."
    )
    answer = (
        f"After {seen}, this belief says {strong(PERCENT.span(*posterior.interval(s[LEVEL])))}."
        f" {lesson}"
    )
    drawn = [
        Curve("Posterior", posterior, styles.POSTERIOR, (0, 1), True),
        Curve("Prior", prior, styles.PRIOR),
        Curve("Data (likelihood)", open_minded, styles.LIKELIHOOD),
    ]
    return Scene(answer, charts=[_coin_chart(s, answer, drawn)])
