"""Any question of a posterior: chances, bounds, and what the next sample will bring."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from bayeslab.core import spacing, styles
from bayeslab.core.controls import Number, amount, count, share
from bayeslab.core.densities import Curve, density_chart
from bayeslab.core.formats import chance, number
from bayeslab.core.model import Model
from bayeslab.core.rounding import rounded_pair
from bayeslab.core.scene import Fact, Scene, Table, strong
from bayeslab.core.settings import Changes, Settings
from bayeslab.core.wording import likely
from bayeslab.inference.distributions.counts import Counts
from bayeslab.inference.kinds import Kind
from bayeslab.inference.observations import VAGUE
from bayeslab.models.forecasts import forecast_chart
from bayeslab.models.intervals import LEVEL, level
from bayeslab.models.mean import on_the_scale
from bayeslab.models.stories import worded
from bayeslab.models.updating import axis_for

Bounds = tuple[Number[float], Number[float]]


def _rate_bounds(key: str, low: float, high: float) -> Bounds:
    def stops(anchor: float) -> list[float]:
        return spacing.around(anchor, anchor or 1)

    first = amount(f"{key}_from", "From", low, stops, low=0)
    return first, amount(f"{key}_to", "To", high, stops, low=0)


# For each kind of data, the two values that are asked about, and the size of sample to predict.
BOUNDS: Mapping[Kind, Bounds] = {
    "rate": (
        share("from", "From", 0.3, spacing.shares(), low=0, high=1),
        share("to", "To", 0.4, spacing.shares(), low=0, high=1),
    ),
    "count": _rate_bounds("rate", 10, 12),
    "wait": _rate_bounds("wait", 0.005, 0.01),
    "measurement": (on_the_scale("mean_from", "From", 37), on_the_scale("mean_to", "To", 37.2)),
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


def bounds_near(kind: Kind, low: float, high: float) -> Changes:
    """Round values to ask about, for new data whose result lies near this range."""
    ends = zip(BOUNDS[kind], rounded_pair(low, high), strict=True)
    return {bound: min(max(end, bound.low), bound.high) for bound, end in ends}


def ask(model: Model, s: Settings) -> Scene:
    posterior, unit, subject = model.posterior(s), model.unit(s), model.words(s).subject
    low, high = sorted(s[bound] for bound in BOUNDS[model.data.kind])
    start, end = unit.given(low), unit.given(high)
    between = chance(posterior.prob_between(low, high))
    answer = f"The chance that {subject} is between {start} and {end} is {strong(between)}."
    drawn = [Curve("Posterior", posterior, styles.POSTERIOR, (low, high), lead=True)]
    chart = density_chart("", answer, axis_for(model, s, drawn, [low, high]), drawn)
    chart.upright(start, low, styles.LIMIT)
    chart.upright(end, high, styles.LIMIT)
    at_least, at_most = posterior.quantile([1 - s[LEVEL], s[LEVEL]])
    width = abs(at_most - at_least)
    rows = [
        [unit.given(x), chance(posterior.prob_below(x)), chance(posterior.prob_above(x))]
        for x in (low, high)
    ]
    facts = [
        Fact(f"{level(s)} sure it is at least", unit.show(at_least, width)),
        Fact(f"{level(s)} sure it is at most", unit.show(at_most, width)),
    ]
    table = Table("Chances on either side", ["Value", "Chance below", "Chance above"], rows)
    return Scene(answer, facts, [chart], [table])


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
    return Scene(
        f"The {what} will be {strong(expected)}, with a chance of {at_least}{level(s)}.",
        facts,
        [forecast_chart("", what, unit, "Prediction", forecast, styles.POSTERIOR)],
        notes=[
            f"This posterior predictive allows for luck{rows} and for doubt about the true value."
        ],
    )
