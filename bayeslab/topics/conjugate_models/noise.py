"""What the readings say of their own noise: alone, and together with the mean."""

from dataclasses import replace

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, snapped
from bayeslab.core.densities import Curve, density_chart, window
from bayeslab.core.formats import PLAIN, exact_percent
from bayeslab.core.model import Model
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.core.textbook import term
from bayeslab.inference.distributions.mean_and_noise import MeanAndNoise
from bayeslab.inference.distributions.normal_inverse_gamma import NormalInverseGamma
from bayeslab.inference.observations import VAGUE
from bayeslab.models.intervals import level, plausible
from bayeslab.models.updating import after, alerts

_HELD = (0.5, 0.8, 0.95)
_UNPINNED = replace(styles.POSTERIOR, role="other")


def _posterior(model: Model, s: Settings) -> NormalInverseGamma | MeanAndNoise:
    posterior: NormalInverseGamma | MeanAndNoise = model.seen(s).update(model.prior(s))
    return posterior


def _title(model: Model, s: Settings) -> str:
    return replace(model.words(s), subject=term(s, "noise, as an sd", "noise sd, σ")).axis


def alone(model: Model, s: Settings) -> Scene:
    noise, prior, unit = _posterior(model, s).noise, model.prior(s), model.unit(s)
    low, high = plausible(noise, s)
    between = strong("between " + unit.span(low, high).replace(" to ", " and "))
    answer = f"{after(model, s)}, " + term(
        s,
        f"there is a {level(s)} chance that the noise of one reading (its sd) is {between}.",
        f"the {level(s)} credible interval for σ is {strong(unit.span(low, high))}.",
    )
    drawn = [Curve("Posterior", noise, styles.POSTERIOR, (low, high), lead=True)]
    facts = [
        Fact("Median", unit.show(noise.median, high - low), styles.POSTERIOR),
        Fact(term(s, "Peak", "Mode"), unit.show(noise.mode or noise.median, high - low)),
        Fact(term(s, "The same range as a variance", "For σ²"), PLAIN.span(low**2, high**2)),
    ]
    if prior is not VAGUE:
        drawn.append(Curve("Prior", prior.noise, styles.PRIOR))
    chart = density_chart("", answer, Axis(_title(model, s), *window(drawn), unit), drawn)
    return Scene(answer, facts, [chart], alerts=alerts(model, s))


def with_the_mean(model: Model, s: Settings) -> Scene:
    posterior, words = _posterior(model, s), model.words(s)
    if len(posterior.marginal.atoms[0]):
        return Scene(
            "This prior gives single values of the mean a chance of their own, so there is no"
            " smooth map to draw. “The noise” and “The update” show each belief alone."
        )
    regions, peak = posterior.contours(_HELD), posterior.peak
    widest = np.concatenate(regions[-1])
    (left, bottom), (right, top) = widest.min(axis=0), widest.max(axis=0)
    mean = words.unit.show(peak[0], (right - left) / 4)
    noise = words.unit.show(peak[1], (top - bottom) / 2)
    answer = (
        f"The most plausible pair is a mean of {strong(mean)} and a noise of {strong(noise)}."
        " The greater the noise, the less sure the mean."
    )
    x = Axis(words.axis, *snapped(left, right), words.unit)
    y = Axis(_title(model, s), *snapped(bottom, top + 0.1 * (top - bottom)), words.unit)
    chart = Chart("", answer, x, y)
    for held, outlines in zip(_HELD, regions, strict=True):
        style = styles.POSTERIOR if held == _HELD[-1] else _UNPINNED
        for means, sds in (outline.T for outline in outlines):
            chart.region(means, sds, styles.POSTERIOR, 0.16)
            chart.line(exact_percent(held), means, sds, style, 1.5)
        means, sds = np.concatenate(outlines).T
        chart.label(exact_percent(held), means[sds.argmax()], sds.max(), _UNPINNED)
    chart.dots(term(s, "Peak", "Joint mode"), [peak[0]], [peak[1]], _UNPINNED)
    note = "Each outline is the smallest region with that chance of holding the true pair."
    return Scene(answer, charts=[chart], notes=[note], alerts=alerts(model, s))
