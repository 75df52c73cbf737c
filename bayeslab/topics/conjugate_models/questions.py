"""Any question of a posterior: chances, bounds, and what the next sample will bring."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from bayeslab.core import spacing, styles
from bayeslab.core.controls import Choice, Number, amount, count, share
from bayeslab.core.densities import Curve, density_chart
from bayeslab.core.formats import chance, number
from bayeslab.core.groups import is_, only
from bayeslab.core.model import Model
from bayeslab.core.rounding import rounded_pair
from bayeslab.core.scene import Fact, Scene, Table, strong
from bayeslab.core.settings import Changes, Label, Member, Settings
from bayeslab.core.textbook import term
from bayeslab.core.wording import likely
from bayeslab.inference.distributions.counts import Counts
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.kinds import Kind
from bayeslab.inference.observations import VAGUE, Forecast
from bayeslab.models.forecasts import forecast_chart
from bayeslab.models.intervals import LEVEL, level
from bayeslab.models.mean import on_the_scale
from bayeslab.models.stories import worded
from bayeslab.models.updating import axis_for

Bounds = tuple[Number[float], Number[float]]
SIDE = Choice(
    "side",
    "The chance that it is",
    "between",
    {"between": "Between two values", "over": "Over a value", "under": "Under a value"},
)


def _label(as_an_end: str) -> Label:
    return lambda s: as_an_end if s[SIDE] == "between" else s[SIDE].capitalize()


_FROM, _TO = _label("From"), _label("To")


def _rate_bounds(key: str, low: float, high: float) -> Bounds:
    def stops(anchor: float) -> list[float]:
        return spacing.around(anchor, anchor or 1)

    first = amount(f"{key}_from", _FROM, low, stops, low=0)
    return first, amount(f"{key}_to", _TO, high, stops, low=0)


# For each kind of data, the two values that are asked about, and the size of sample to predict.
BOUNDS: Mapping[Kind, Bounds] = {
    "rate": (
        share("from", _FROM, 0.3, spacing.shares(), low=0, high=1),
        share("to", _TO, 0.4, spacing.shares(), low=0, high=1),
    ),
    "count": _rate_bounds("rate", 10, 12),
    "wait": _rate_bounds("wait", 0.005, 0.01),
    "measurement": (on_the_scale("mean_from", _FROM, 37), on_the_scale("mean_to", _TO, 37.2)),
}
FUTURE: Mapping[Kind, Number[Any]] = {
    "rate": count(
        "future", worded("rate", "{sizes} to come"), 20, spacing.sizes, low=1, high=10**9
    ),
    "count": amount(
        "future_exposure", worded("count", "{sizes} to come"), 1, spacing.ratios(0.5, 100), high=1e9
    ),
    "wait": count(
        "future_waits",
        worded("wait", "{events} to wait for"),
        1,
        spacing.counts(20),
        low=1,
        high=10**6,
    ),
    "measurement": count(
        "future_count",
        worded("measurement", "{sizes} to come"),
        1,
        spacing.sizes,
        low=1,
        high=10**9,
    ),
    "category": count(
        "future_answers", "Observations to come", 100, spacing.sizes, low=1, high=10**9
    ),
}
AT_LEAST: Mapping[Kind, Number[int]] = {
    "rate": count("at_least", "At least how many?", 0, spacing.counts(20), of=FUTURE["rate"]),
    "count": count("at_least_events", "At least how many?", 0, spacing.counts(20)),
    "category": count(
        "at_least_answers", "At least how many?", 0, spacing.counts(), of=FUTURE["category"]
    ),
}
# Beyond these chances, a question that the user did not choose has too plain an answer.
_WORTH_ASKING = 0.02, 0.98


def bounds_in_use(kind: Kind) -> list[Member]:
    low, high = BOUNDS[kind]
    return [only(is_(SIDE, "between", "over"), low), only(is_(SIDE, "between", "under"), high)]


def to_predict(model: Model) -> list[Member]:
    return [each[model.data.kind] for each in (FUTURE, AT_LEAST) if model.data.kind in each]


def _asked(kind: Kind, s: Settings) -> tuple[float, float]:
    low, high = (s[bound] for bound in BOUNDS[kind])
    if s[SIDE] == "between":
        return min(low, high), max(low, high)
    return (low, math.inf) if s[SIDE] == "over" else (-math.inf, high)


def _chance_within(belief: Distribution, low: float, high: float) -> float:
    if math.isinf(low):
        return belief.prob_below(high)
    return belief.prob_above(low) if math.isinf(high) else belief.prob_between(low, high)


def worth_asking(model: Model, s: Settings) -> Changes:
    """Bounds near the posterior, where the present ones are far from it."""
    posterior, kind = model.posterior(s), model.data.kind
    if _WORTH_ASKING[0] < _chance_within(posterior, *_asked(kind, s)) < _WORTH_ASKING[1]:
        return {}
    return bounds_near(kind, *posterior.interval(0.68))


def worth_predicting(model: Model, s: Settings) -> Changes:
    """A count that the next sample may reach, and more likely will not."""
    if not (control := AT_LEAST.get(model.data.kind)):
        return {}
    seen = max(model.data.observations(s), key=lambda each: each.outcome)
    forecast = seen.forecast(seen.update(model.prior(s)), s[FUTURE[model.data.kind]])
    return {control: min(max(forecast.interval(0.6)[1], 1), control.high)}


def bounds_near(kind: Kind, low: float, high: float) -> Changes:
    """Round values to ask about, for new data whose result lies near this range."""
    ends = zip(BOUNDS[kind], rounded_pair(low, high), strict=True)
    return {bound: min(max(end, bound.low), bound.high) for bound, end in ends}


def ask(model: Model, s: Settings) -> Scene:
    posterior, unit, subject = model.posterior(s), model.unit(s), model.words(s).subject
    asked = _asked(model.data.kind, s)
    ends = [end for end in asked if math.isfinite(end)]
    where = f"{s[SIDE]} {' and '.join(map(unit.given, ends))}"
    within = chance(_chance_within(posterior, *asked))
    answer = f"The chance that {subject} is {where} is {strong(within)}."
    drawn = [Curve("Posterior", posterior, styles.POSTERIOR, asked, lead=True)]
    chart = density_chart("", answer, axis_for(model, s, drawn, ends), drawn)
    for end in ends:
        chart.upright(unit.given(end), end, styles.LIMIT)
    at_least, at_most = posterior.quantile([1 - s[LEVEL], s[LEVEL]])
    width = abs(at_most - at_least)
    rows = [
        [unit.given(x), chance(posterior.prob_below(x)), chance(posterior.prob_above(x))]
        for x in ends
    ]
    facts = [
        Fact(f"{level(s)} sure it is at least", unit.show(at_least, width)),
        Fact(f"{level(s)} sure it is at most", unit.show(at_most, width)),
    ]
    table = Table("Chances on either side", ["Value", "Chance below", "Chance above"], rows)
    return Scene(answer, facts, [chart], [table] if len(ends) > 1 else [])


def predict(model: Model, s: Settings) -> Scene:
    size, seen, prior = s[FUTURE[model.data.kind]], model.seen(s), model.prior(s)
    what, unit = model.words(s).outcome(size)
    forecast = seen.forecast(seen.update(prior), size)
    expected = likely(forecast, unit, s[LEVEL])
    at_least = "at least " if isinstance(forecast, Counts) else ""
    facts = []
    if np.isfinite(forecast.sd):
        facts.append(Fact("On average", number(forecast.mean, forecast.sd) + unit.suffix))
    if prior is not VAGUE:
        before = likely(seen.forecast(prior, size), unit, s[LEVEL])
        facts.append(Fact("Before the data, the prior expected", before, styles.PRIOR))
    rows = ", for the differences between rows" if seen.variation > 1 else ""
    name = term(s, "forecast", "posterior predictive")
    scene = Scene(
        f"The {what} will be {strong(expected)}, with a chance of {at_least}{level(s)}.",
        facts,
        [forecast_chart("", what, unit, "Prediction", forecast, styles.POSTERIOR)],
        notes=[f"This {name} allows for luck{rows} and for doubt about the true value."],
    )
    control = AT_LEAST.get(model.data.kind)
    return with_at_least(scene, forecast, s[control]) if control else scene


def with_at_least(scene: Scene, forecast: Forecast, least: int) -> Scene:
    """With the chance of reaching a count, which is no question at 0."""
    if not least:
        return scene
    assert isinstance(forecast, Counts)
    chart = scene.charts[0]
    if chart.x.low < least - 0.5 < chart.x.high:
        chart.upright(f"{least:,} or more →", least - 0.5, styles.LIMIT)
    fact = Fact(f"Chance of at least {least:,}", chance(forecast.prob_at_least(least)))
    return replace(scene, facts=[fact, *scene.facts])
