"""Three best guesses for a rate: the MLE, the MAP and the posterior mean."""

import math
from contextlib import suppress

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, from_zero, snapped
from bayeslab.core.densities import density_chart
from bayeslab.core.formats import PERCENT, brief, counted, exact_percent, percent
from bayeslab.core.scene import Fact, Scene, Table, strong
from bayeslab.core.settings import Settings
from bayeslab.core.wording import notation
from bayeslab.errors import InputError
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.estimators import Estimator, rate_error
from bayeslab.models.rate import BY_SHAPES as MODEL
from bayeslab.models.rate import TRIALS, counts_of
from bayeslab.models.simulation import TRUE_RATE
from bayeslab.models.updating import after, alerts, axis_for, curves, mark, notes, working_scene

MEAN_STYLE = styles.Style(styles.PURPLE, "dashdot", "square", "result")
_ESTIMATORS: dict[Estimator, tuple[str, styles.Style]] = {
    "mle": ("MLE", styles.FREQUENTIST),
    "map": ("MAP", styles.POSTERIOR),
    "mean": ("Posterior mean", MEAN_STYLE),
}
_SAMPLES = ((7, 10), (70, 100), (3, 10), (30, 100))
_PRIORS = [Beta(a, a) for a in (1, 2, 10, 50)]


def _shown(value: float | None, width: float = 0.0) -> str:
    return "none" if value is None else percent(value, width)


def three_guesses(s: Settings) -> Scene:
    successes, trials = counts_of(MODEL.seen(s))
    posterior, likelihood = MODEL.posterior(s), MODEL.seen(s).likelihood()
    mle, peak = successes / trials if trials else None, posterior.mode
    show = [_shown(x, 4 * posterior.sd) for x in (mle, peak, posterior.mean)]
    data_say = f"the data alone say {strong(show[0])} (MLE)" if trials else "there is no MLE"
    top = f"the most plausible rate is {strong(show[1])} (MAP)"
    if peak is None:
        top = "the posterior has no single peak, so there is no MAP"
    answer = f"{after(MODEL, s)}, {data_say}. With the prior, {top}."
    drawn = curves(MODEL, s, None)
    chart = density_chart("", answer, axis_for(MODEL, s, drawn), drawn)
    chart.labels = [label for label in chart.labels if label.style is styles.PRIOR]
    if likelihood and mle is not None:
        mark(chart, "MLE", likelihood, mle, styles.LIKELIHOOD)
    if peak is not None:
        mark(chart, "MAP", posterior, peak, styles.POSTERIOR)
    mark(chart, "", posterior, posterior.mean, MEAN_STYLE)
    chart.label(
        "Mean",
        posterior.mean,
        0.35 * min(float(posterior.pdf(posterior.mean)), posterior.peak),
        MEAN_STYLE,
    )
    note = "The MLE is the peak of the dotted likelihood, and the MAP that of the solid posterior."
    if trials and successes in (0, trials):
        words = MODEL.words(s)
        never = (
            f"{words.events} never happen"
            if not successes
            else f"nothing but {words.events} can happen"
        )
        note = (
            f"After {counted(trials, words.sizes)} the MLE claims that {never}. The posterior"
            " mean leaves room."
        )
    facts = [
        Fact(name, text, style)
        for (name, style), text in zip(_ESTIMATORS.values(), show, strict=True)
    ]
    return Scene(
        answer, facts, [chart], notes=[note, *notes(MODEL, s, posterior)], alerts=alerts(MODEL, s)
    )


def working(s: Settings) -> Scene:
    successes, trials = counts_of(MODEL.seen(s))
    posterior = MODEL.seen(s).update(MODEL.prior(s))
    peak = (
        f"{_shown(posterior.mode)}: with α or β at 1 or less, the peak is at an end, or there is"
        " none"
    )
    if min(posterior.alpha, posterior.beta) > 1:
        peak = (
            f"{brief(posterior.alpha - 1)} / {brief(posterior.worth - 2)} ="
            f" {_shown(posterior.mode)}"
        )
    mle = f"{successes:,} / {trials:,} = {percent(successes / trials)}" if trials else "none"
    return working_scene(
        MODEL, s, ("MAP, (α − 1) / (α + β − 2)", peak), ("MLE, successes / trials", mle)
    )


def comparison(_: Settings) -> Scene:
    rows = []
    for successes, trials in _SAMPLES:
        posteriors = [prior.update(successes=successes, trials=trials) for prior in _PRIORS]
        cells = [f"{_shown(p.mode)} ({percent(p.mean)})" for p in posteriors]
        rows.append([f"{successes} of {trials}", percent(successes / trials), *cells])
    table = Table(
        "The MAP under each prior, with the posterior mean in brackets",
        ["Data", "MLE", *map(notation, _PRIORS)],
        rows,
    )
    answer = (
        "Under a flat prior the MAP is the MLE. A firmer prior pulls it towards 50%, and more data"
        " pull it back."
    )
    return Scene(answer, tables=[table])


def converging(s: Settings) -> Scene:
    successes, trials = counts_of(MODEL.seen(s))
    if not trials:
        raise InputError(
            "This keeps your share of successes as the data grow, so it needs at least 1 trial."
        )
    rate, prior = successes / trials, MODEL.prior(s)
    last = 10 ** max(4, math.ceil(math.log10(100 * prior.worth)))
    sizes = np.geomspace(2, last, 50)
    posteriors = [
        prior.update(successes=successes, trials=trials, weight=n / trials) for n in sizes
    ]
    needed = max(0, math.ceil(prior.worth * (abs(prior.mean - rate) / 0.01 - 1) - 1e-9))
    answer = (
        f"Keep the share at {percent(rate)} and add data: after"
        f" {strong(counted(needed, MODEL.words(s).sizes))} the posterior mean is within 1 point of"
        " the MLE."
    )
    chart = Chart(
        "",
        answer,
        Axis("Size of the sample", 2, last, kind="log"),
        Axis(
            "Estimate",
            *snapped(min(rate, prior.mean) - 0.02, max(rate, prior.mean) + 0.03),
            PERCENT,
        ),
    )
    paths = [[rate] * len(sizes), [p.mode for p in posteriors], [p.mean for p in posteriors]]
    for i, ((name, style), path) in enumerate(zip(_ESTIMATORS.values(), paths, strict=True)):
        values = np.array(path, dtype=float)
        chart.line(name, sizes, values, style)
        at = (40, 10, 16)[i]
        chart.label(name, sizes[at], values[at], style)
    return Scene(answer, charts=[chart])


def errors(s: Settings) -> Scene:
    trials, truth, prior = s[TRIALS], s[TRUE_RATE], MODEL.prior(s)
    if not trials:
        raise InputError("With 0 trials there is no MLE to judge. Add some trials.")
    rates = np.append(np.linspace(0, 1, 101), truth)
    found = {}
    for key in _ESTIMATORS:
        # With one trial and a U-shaped prior, some outcomes have no MAP.
        with suppress(InputError):
            found[key] = rate_error(prior, key, trials=trials, true_rate=rates)
    verdict = "helps" if found["mean"][-1] < found["mle"][-1] else "hurts"
    answer = (
        f"If the true rate is {exact_percent(truth)}, this prior {strong(verdict)}: over many"
        f" samples of {trials:,}, the posterior mean is typically {PERCENT.gap(found['mean'][-1])}"
        f" off, and the MLE {PERCENT.gap(found['mle'][-1])}."
    )
    y = from_zero("Typical error (RMS)", max(e.max() for e in found.values()), PERCENT)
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
        notes=["A prior helps where it is roughly right, and hurts where it is far off."],
    )
