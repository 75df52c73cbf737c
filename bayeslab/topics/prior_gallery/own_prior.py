"""One prior in three rows: what it believes, what it expects to see, and what the data leave."""

import math
from dataclasses import replace

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.densities import Curve, crest_of, with_direction
from bayeslab.core.formats import counted
from bayeslab.core.model import Model
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.counts import Counts
from bayeslab.models.handles import on_the_range
from bayeslab.models.intervals import level, plausible
from bayeslab.models.rivals import rivals
from bayeslab.models.updating import (
    alerts,
    axis_for,
    centre,
    estimate_to_guess,
    notes,
    update_scene,
)

# Rows are one unit apart, and their shapes this high.
_BEFORE, _EXPECTED, _AFTER, _HEIGHT = 2, 1, 0, 0.66
_MOST_BARS = 30


def _belief(chart: Chart, curve: Curve, row: int, words: str) -> None:
    """A belief, scaled to the height of its row and shaded over its plausible range."""
    y = curve.points[1]
    place, top = crest_of(curve, chart.x)
    heights = row + _HEIGHT * np.minimum(y / (top or 1), 1.3)
    curve.draw(chart, heights, row)
    chart.label(with_direction(words, curve, chart.x), place, row + _HEIGHT, curve.style)


def _bars(chart: Chart, forecast: Counts, size: float) -> None:
    """A bar for each count, placed at that count over the size."""
    firsts, lasts, chances = forecast.bars(_MOST_BARS)
    # The last bar may hold fewer counts than the rest.
    each = chances / (lasts - firsts + 1)
    tops = _EXPECTED + _HEIGHT * each / each.max()
    middles = (firsts + lasts) / 2 / size
    halves = np.minimum(0.4 * (lasts - firsts + 1) / size, 0.02 * (chart.x.high - chart.x.low))
    floor = np.full_like(tops, _EXPECTED)
    x = np.column_stack([middles - halves] * 2 + [middles + halves] * 2).ravel()
    chart.region(x, np.column_stack([floor, tops, tops, floor]).ravel(), styles.PRIOR, 0.55)


def _expected(chart: Chart, model: Model, s: Settings) -> None:
    """What the prior expects the data to be, and what they were."""
    seen, words, size = model.seen(s), model.words(s), model.size_to_predict(s)
    forecast = seen.forecast(model.prior(s), size)
    if isinstance(forecast, Counts):
        _bars(chart, forecast, size)
        expects = f"The {words.events} that it expects in {counted(size, words.sizes)}"
        middle = np.clip(sum(forecast.interval(0.5)) / 2 / size, chart.x.low, chart.x.high)
        chart.label(expects, middle, _EXPECTED + _HEIGHT, styles.PRIOR)
        place, name = seen.outcome / size, f"Seen: {seen.outcome:,}"
    else:
        expects = f"The mean that it expects in {counted(size, words.sizes)}"
        _belief(chart, Curve("", forecast, styles.PRIOR, forecast.support), _EXPECTED, expects)
        place, name = seen.outcome, "Seen"
    if seen.size:
        chart.line("Seen", [place] * 2, [_EXPECTED, _EXPECTED + 0.35], styles.DATA, 4)
        chart.label(name, place, _EXPECTED + 0.35, styles.DATA)


def own_prior(model: Model, s: Settings) -> Scene:
    if model.prior_form.is_vague(s):
        return update_scene(model, s)
    prior, posterior = model.prior(s).marginal, model.posterior(s)
    words, unit = model.words(s), model.unit(s)
    before, after = plausible(prior, s), plausible(posterior, s)
    answer = f"Your prior guesses {strong(centre(prior, unit, before))} for {words.subject}"
    if isinstance(prior, Beta):
        answer += f", and counts as much as {counted(prior.worth, words.sizes)}"
    if model.seen(s).size:
        answer += (
            f". After {model.evidence(s)}, the guess is {strong(centre(posterior, unit, after))}"
        )
    curves = [
        Curve("Posterior", posterior, styles.POSTERIOR, after, lead=True),
        Curve("Prior", prior, styles.PRIOR, before, lead=prior.sd < math.inf),
    ]
    axis = axis_for(model, s, curves)
    # A bar at either end needs room beside it.
    chart = Chart("", f"{answer}.", axis.padded(0.025), Axis("", -0.04, _BEFORE + 1, kind="bare"))
    for row in (_BEFORE, _EXPECTED, _AFTER):
        chart.line("", [axis.low, axis.high], [row] * 2, styles.DATA, 1, 0.3)
    _belief(chart, curves[1], _BEFORE, "Your prior believes")
    _expected(chart, model, s)
    _belief(chart, curves[0], _AFTER, "After the data (posterior)")
    on_the_range(chart, posterior, s)
    spread = Fact("Give or take (sd)", replace(unit, suffix="").gap(posterior.sd))
    facts = [
        Fact(f"{level(s)} plausible range before", before.words(unit), styles.PRIOR),
        Fact("And after", after.words(unit), styles.POSTERIOR),
        *(rivals(model, s) or [spread] * (posterior.sd < math.inf)),
    ]
    return Scene(
        chart.about,
        facts,
        [chart],
        notes=notes(model, s),
        alerts=alerts(model, s),
        guessable=estimate_to_guess(model, s),
    )
