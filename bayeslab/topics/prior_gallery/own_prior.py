"""One prior in three rows: what it believes, what it expects to see, and what the data leave."""

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.densities import Curve, crest_of, rate_axis
from bayeslab.core.formats import PERCENT, counted
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.inference.distributions.counts import Counts
from bayeslab.models.intervals import level, plausible
from bayeslab.models.rate import BY_SHAPES as MODEL
from bayeslab.models.rate import counts_of
from bayeslab.models.updating import alerts, centre, notes

# Rows are one unit apart, and their shapes this high.
_BEFORE, _EXPECTED, _AFTER, _HEIGHT = 2, 1, 0, 0.66
_MOST_BARS = 30


def _belief(chart: Chart, curve: Curve, row: int, words: str) -> None:
    """A belief, scaled to the height of its row and shaded over its plausible range."""
    assert curve.shaded
    x, y = curve.points
    place, top = crest_of(curve, chart.x)
    heights = row + _HEIGHT * np.minimum(y / (top or 1), 1.3)
    inside = np.clip(x, *curve.shaded)
    chart.band(inside, row, np.interp(inside, x, heights), curve.style, 0.25)
    chart.line(curve.name, x, heights, curve.style, 2.5)
    chart.label(words, place, row + _HEIGHT, curve.style)


def _expected(chart: Chart, s: Settings) -> None:
    """A bar for each count that the prior expects, placed at that share of the trials."""
    seen, words = MODEL.seen(s), MODEL.words(s)
    successes, trials = counts_of(seen)
    size = trials or int(MODEL.size_to_predict(s))
    forecast = seen.forecast(MODEL.prior(s), size)
    assert isinstance(forecast, Counts)
    firsts, lasts, chances = forecast.bars(_MOST_BARS)
    # The last bar may hold fewer counts than the rest.
    each = chances / (lasts - firsts + 1)
    tops = _EXPECTED + _HEIGHT * each / each.max()
    middles = (firsts + lasts) / 2 / size
    halves = np.minimum(0.4 * (lasts - firsts + 1) / size, 0.02)
    floor = np.full_like(tops, _EXPECTED)
    x = np.column_stack([middles - halves] * 2 + [middles + halves] * 2).ravel()
    chart.region(x, np.column_stack([floor, tops, tops, floor]).ravel(), styles.PRIOR, 0.55)
    expects = f"The {words.events} that it expects in {counted(size, words.sizes)}"
    chart.label(expects, forecast.mean / size, _EXPECTED + _HEIGHT, styles.PRIOR)
    if trials:
        share, top = successes / trials, _EXPECTED + 0.35
        chart.line("Seen", [share] * 2, [_EXPECTED, top], styles.DATA, 4)
        chart.label(f"Seen: {successes:,}", share, top, styles.DATA)


def own_prior(s: Settings) -> Scene:
    prior, posterior, words = MODEL.prior(s), MODEL.posterior(s), MODEL.words(s)
    before, after = plausible(prior, s), plausible(posterior, s)
    answer = (
        f"Your prior guesses {strong(centre(prior, PERCENT, before))} for {words.subject}, and"
        f" counts as much as {counted(prior.worth, words.sizes)}."
    )
    if MODEL.seen(s).size:
        guess = centre(posterior, PERCENT, after)
        answer += f" After {MODEL.evidence(s)}, the guess is {strong(guess)}."
    curves = [
        Curve("Prior", prior, styles.PRIOR, before),
        Curve("Posterior", posterior, styles.POSTERIOR, after),
    ]
    axis = rate_axis(words.axis, PERCENT, curves)
    # A bar at either end needs room beside it.
    chart = Chart("", answer, axis.padded(0.025), Axis("", 0, _BEFORE + 1, kind="bare"))
    for row in (_BEFORE, _EXPECTED):
        chart.line("", [axis.low, axis.high], [row] * 2, styles.DATA, 1, 0.3)
    _belief(chart, curves[0], _BEFORE, "Your prior believes")
    _expected(chart, s)
    _belief(chart, curves[1], _AFTER, "After the data (posterior)")
    facts = [
        Fact(f"{level(s)} plausible range before", PERCENT.span(*before), styles.PRIOR),
        Fact("And after", PERCENT.span(*after), styles.POSTERIOR),
        Fact("Give or take (sd)", PERCENT.gap(posterior.sd)),
    ]
    return Scene(answer, facts, [chart], notes=notes(MODEL, s, posterior), alerts=alerts(MODEL, s))
