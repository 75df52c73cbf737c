"""Three best guesses for a rate: the MLE, the MAP and the posterior mean."""

import math
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from bayeslab.core import icons, styles
from bayeslab.core.charts import Axis, Chart, from_zero, snapped
from bayeslab.core.densities import Curve, crest_of, rate_axis, shade
from bayeslab.core.formats import PERCENT, PLAIN, brief, counted, exact_percent, percent
from bayeslab.core.formulas import formula
from bayeslab.core.guesses import an_amount
from bayeslab.core.scene import Fact, Scene, Table, strong
from bayeslab.core.settings import Settings
from bayeslab.core.textbook import term
from bayeslab.core.wording import notation
from bayeslab.errors import InputError
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.estimators import Estimator, rate_error, trials_to_agree
from bayeslab.inference.many_posteriors import posteriors
from bayeslab.models.rate import BY_SHAPES as MODEL
from bayeslab.models.rate import TRIALS, counts_of
from bayeslab.models.simulation import TRUE_RATE
from bayeslab.models.updating import alerts, notes, working_scene

MEAN_STYLE = styles.Style(styles.PURPLE, "dashdot", "square", "result")
_ESTIMATORS: dict[Estimator, tuple[str, styles.Style]] = {
    "mle": ("Data alone (MLE)", styles.FREQUENTIST),
    "map": ("With the prior (MAP)", styles.POSTERIOR),
    "mean": ("Average belief", MEAN_STYLE),
}
# On the first chart: the height of the beam, and that of the heavier weight on it.
_BEAM, _HEAVIER = 0.52, 0.3
_SAMPLES = ((7, 10), (70, 100), (3, 10), (30, 100))
_PRIORS = [Beta(a, a) for a in (1, 2, 10, 50)]
_PULL = r"\prior{\alpha + \beta - 2} = #1"


class Weight(NamedTuple):
    name: str
    place: float
    pull: float
    style: styles.Style


def _shown(value: float | None, width: float = 0.0) -> str:
    return "none" if value is None else percent(value, width)


def _hill(chart: Chart, curve: Curve) -> None:
    """A curve whose peak is at the height of the beam."""
    x, y = curve.points
    heights = _BEAM * np.minimum(y / curve.peak, 1)
    if curve.lead:
        shade(chart, x, heights, (x[0], x[-1]), curve.style)
    chart.line(curve.name, x, heights, curve.style, 3 if curve.lead else 1.5, curve.fade)


def _seesaw(chart: Chart, weights: list[Weight], pivot: float) -> None:
    """The weights on a beam, each with an area in proportion to its pull."""
    axis, places = chart.x, [pivot, *(weight.place for weight in weights)]
    reach = axis.high - axis.low
    ends = [min(places) - 0.04 * reach, max(places) + 0.04 * reach]
    chart.line("", ends, [_BEAM] * 2, styles.DERIVED, 4)
    for name, place, pull, style in weights:
        height = _HEAVIER * math.sqrt(pull / (max(weight.pull for weight in weights) or 1))
        middle = _BEAM + 0.008 + height / 2
        chart.icons(icons.Icon(icons.WEIGHT, reach, height), [place], [middle], style, 0.8)
        chart.label(name, place, middle + height / 2, style)


def three_guesses(s: Settings) -> Scene:
    seen, prior, words = MODEL.seen(s), MODEL.prior(s), MODEL.words(s)
    successes, trials = counts_of(seen)
    posterior, likelihood = MODEL.posterior(s), seen.likelihood()
    mle, peak = successes / trials if trials else None, posterior.mode
    alone, pulled, mean = (_shown(x, 4 * posterior.sd) for x in (mle, peak, posterior.mean))
    answer = "With no data yet, the prior decides."
    if trials:
        answer = f"From {MODEL.evidence(s)} alone, the best guess is {strong(alone)}."
    if peak is None:
        answer += " Your belief has no single peak to pick."
    elif pulled == alone:
        answer += " Your prior leaves it there."
    else:
        answer += f" Your prior {'pulls it to' if trials else 'says'} {strong(pulled)}."

    # The posterior's peak is the average of the other two peaks, by these weights.
    weights, pull = [], trials / seen.variation
    if mle is not None:
        weights.append(Weight(_ESTIMATORS["mle"][0], mle, pull, styles.LIKELIHOOD))
    if not isinstance(prior, Beta):
        # Only a Beta's pull is one weight at one place.
        note = "The best guess with the prior is where prior times likelihood is highest."
        if peak in posterior.atoms[0]:
            note = "The best guess with the prior is the single value with the most chance."
    elif min(prior.alpha, prior.beta) < 1:
        note = "This prior favours an extreme, and pushes the peak of your belief towards it."
    elif prior.mode is None:
        note = "A flat prior weighs nothing, so the data have their way."
    else:
        weights.append(Weight("Prior", prior.mode, prior.worth - 2, styles.PRIOR))
        weight = term(s, brief(prior.worth - 2), formula(_PULL, prior.worth - 2))
        note = (
            f"The data weigh {counted(pull, words.sizes)}, and the prior"
            f" {weight}. They balance on the peak of your belief."
        )
    if trials and successes in (0, trials):
        never = f"nothing but {words.events} can" if successes else f"{words.events} never"
        note = f"The data alone claim that {never} happen. The average leaves room."

    drawn = [Curve("Posterior", posterior, styles.POSTERIOR, lead=True)]
    if likelihood:
        drawn.append(Curve("Data (likelihood)", likelihood, styles.LIKELIHOOD, fade=0.7))
    axis = rate_axis(words.axis, PERCENT, drawn)
    if not isinstance(prior, Beta):
        drawn.append(Curve("Prior", prior, styles.PRIOR, fade=0.7))
    places = [axis.low, axis.high, *(weight.place for weight in weights)]
    # A weight at either end needs room beside it.
    axis = replace(axis, low=min(places), high=max(places)).padded(0.045)
    chart = Chart("", answer, axis, Axis("", 0, 1, kind="bare"))
    for curve in drawn:
        _hill(chart, curve)
    if not isinstance(prior, Beta):  # With no weight to balance it, the data's is a mark.
        chart.label("Prior", crest_of(drawn[-1], axis)[0], _BEAM, styles.PRIOR)
        for name, place, _, style in weights:
            chart.upright(name, place, style, _BEAM + _HEAVIER / 2)
    elif peak is not None:
        _seesaw(chart, weights, peak)
    if peak is not None:
        chart.dots("MAP", [peak], [_BEAM], styles.POSTERIOR, 14)
        chart.line("", [peak] * 2, [0, _BEAM], styles.POSTERIOR, 1.5, 0.6)
        chart.label(_ESTIMATORS["map"][0], peak, 0.16, styles.POSTERIOR)
    chart.dots("Posterior mean", [posterior.mean], [0.03], replace(MEAN_STYLE, role="other"))
    return Scene(
        answer,
        [Fact("Average belief (posterior mean)", mean, MEAN_STYLE)],
        [chart],
        notes=[note, *notes(MODEL, s)],
        alerts=alerts(MODEL, s),
        guessable=None
        if peak is None or mle is None
        else an_amount("the peak of your belief (MAP)", peak, PERCENT, mle, axis=axis.title),
    )


def working(s: Settings) -> Scene:
    successes, trials = counts_of(MODEL.seen(s))
    posterior = MODEL.seen(s).update(MODEL.prior(s))
    peak = _shown(posterior.mode)
    if not isinstance(posterior, Beta):
        peak += ": this prior has no formula for it, so it is found by search"
    elif min(posterior.alpha, posterior.beta) <= 1:
        peak += ": with α or β at 1 or less, the peak is at an end, or there is none"
    else:
        peak = formula(
            r"\frac{\alpha - 1}{\alpha + \beta - 2} = \frac{#1}{#2} = \posterior{#3}",
            *(posterior.alpha - 1, posterior.worth - 2, _shown(posterior.mode)),
        )
    mle = "none"
    if trials:
        latex = r"\frac{#1}{#2} = \likelihood{#3}"
        mle = formula(latex, successes, trials, percent(successes / trials))
    return working_scene(
        MODEL, s, ("The peak of the posterior (MAP)", peak), ("The data alone (MLE)", mle)
    )


@cache
def _comparison() -> Table:
    rows = []
    for successes, trials in _SAMPLES:
        beliefs = [prior.update(successes=successes, trials=trials) for prior in _PRIORS]
        cells = [f"{_shown(p.mode)} ({percent(p.mean)})" for p in beliefs]
        rows.append([f"{successes} of {trials}", percent(successes / trials), *cells])
    return Table(
        "The best guess with each prior (MAP), and the average belief in brackets",
        ["Data", "Data alone (MLE)", *map(notation, _PRIORS)],
        rows,
    )


def converging(s: Settings) -> Scene:
    successes, trials = counts_of(MODEL.seen(s))
    if not trials:
        raise InputError(
            "This keeps your share of successes as the data grow, so it needs at least 1 trial."
        )
    rate, prior = successes / trials, MODEL.prior(s)
    needed = trials_to_agree(prior, rate)
    firmness = 100 * prior.worth if isinstance(prior, Beta) else 10 * (needed or 1)
    last = 10 ** max(4, math.ceil(math.log10(firmness)))
    sizes = np.geomspace(2, last, 50)
    path = posteriors(prior, successes=rate * sizes, trials=sizes)
    paths = [np.full(sizes.size, rate), path.modes, path.means]
    answer = f"Keep the share at {percent(rate)} and add data: "
    if needed is None:
        answer += (
            f"your average belief {strong('never')} comes within 1 point of what the data alone"
            " say, because your prior rules that out."
        )
    else:
        answer += (
            f"after {strong(counted(needed, MODEL.words(s).sizes))} your average belief is within"
            " 1 point of what the data alone say."
        )
    shown = [rate, prior.mean, *(() if isinstance(prior, Beta) else np.ravel(paths))]
    chart = Chart(
        "",
        answer,
        Axis("Size of the sample", 2, last, kind="log"),
        Axis(
            "Best guess",
            *snapped(min(shown) - 0.02, max(shown) + 0.03),
            PERCENT,
        ),
    )
    for i, ((name, style), values) in enumerate(zip(_ESTIMATORS.values(), paths, strict=True)):
        chart.line(name, sizes, values, style)
        at = (40, 10, 16)[i]
        chart.label(name, sizes[at], values[at], style)
    label = f"how many {MODEL.words(s).sizes} bring the average belief within 1 point of the data"
    asked = None if needed is None else an_amount(label, needed, PLAIN, whole=True)
    return Scene(answer, charts=[chart], tables=[_comparison()], guessable=asked)


def errors(s: Settings) -> Scene:
    trials, truth, prior = s[TRIALS], s[TRUE_RATE], MODEL.prior(s)
    if not trials:
        raise InputError("With 0 trials the data make no guess to judge. Add some trials.")
    rates = np.append(np.linspace(0, 1, 101), truth)
    found = {}
    for key in _ESTIMATORS:
        # With one trial and a U-shaped prior, some outcomes have no MAP.
        with suppress(InputError):
            found[key] = rate_error(prior, key, trials=trials, true_rate=rates)
    verdict = "helps" if found["mean"][-1] < found["mle"][-1] else "hurts"
    answer = (
        f"If the true rate is {exact_percent(truth)}, this prior {strong(verdict)}. Over many"
        f" samples of {trials:,}, each guess is typically off by:"
    )
    y = from_zero("Typical error", max(e.max() for e in found.values()), PERCENT)
    chart = Chart("", answer, Axis("True rate", 0, 1, PERCENT), y)
    for (key, error), at in zip(found.items(), (50, 12, 88), strict=False):
        name, style = _ESTIMATORS[key]
        chart.line(name, rates[:-1], error[:-1], style)
        chart.label(name, rates[at], error[at], style)
    chart.upright("True rate", truth, styles.GUIDE)
    facts = [
        Fact(_ESTIMATORS[key][0], PERCENT.gap(e[-1]), _ESTIMATORS[key][1])
        for key, e in found.items()
    ]
    return Scene(
        answer,
        facts,
        [chart],
        notes=["A prior helps where it is roughly right. The error is the root mean square."],
    )
