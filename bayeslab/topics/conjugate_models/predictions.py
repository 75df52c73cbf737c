"""What the next sample will bring, and the chance of at least, at most or between some values."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bayeslab.core import spacing, styles
from bayeslab.core.controls import Choice, Number, amount, count
from bayeslab.core.formats import Unit, capital, chance, number
from bayeslab.core.groups import is_, only
from bayeslab.core.guesses import Guessable, a_chance, a_place, an_amount
from bayeslab.core.model import Model
from bayeslab.core.rounding import rounded_pair
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Changes, Label, Member, Settings
from bayeslab.core.textbook import term
from bayeslab.core.wording import likely
from bayeslab.inference.distributions.counts import Counts
from bayeslab.inference.observations import VAGUE, Forecast
from bayeslab.models.forecasts import forecast_chart
from bayeslab.models.intervals import LEVEL, level
from bayeslab.models.mean import on_the_scale
from bayeslab.models.serials import unknown_of
from bayeslab.models.stories import worded

# For each kind of data, the size of sample to predict.
FUTURE: Mapping[str, Number[Any]] = {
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
    "size": count("future_draws", "Numbers to come", 1, spacing.sizes, low=1, high=10**9),
    "category": count(
        "future_answers", "Observations to come", 100, spacing.sizes, low=1, high=10**9
    ),
}
_SIDES = {"at_least": "At least", "at_most": "At most", "between": "Between two values"}
# A count opens at "at least 0", and any other outcome at "none". Neither asks anything.
COUNT_SIDE = Choice("count_is", "The chance of", "at_least", _SIDES | {"exactly": "Exactly"})
VALUE_SIDE = Choice("value_is", "The chance of", "none", {"none": "Choose a question"} | _SIDES)
_ASKED = replace(styles.LIMIT, role="other")


@dataclass(frozen=True)
class _Question:
    side: Choice
    least: Number[Any]
    most: Number[Any]

    def ends(self, s: Settings) -> tuple[float, float] | None:
        """Both are included."""
        least, most = s[self.least], s[self.most]
        return {
            "at_least": (least, math.inf) if least or self.side is VALUE_SIDE else None,
            "at_most": (-math.inf, most),
            "between": (min(least, most), max(least, most)),
            "exactly": (least, least),
        }.get(s[self.side])


def _label(side: Choice, as_an_end: str, alone: str, exactly: str = "") -> Label:
    return lambda s: {"between": as_an_end, "exactly": exactly}.get(s[side], alone)


def _about_a_count(
    key: str, top: int, of: Number[int] | None = None, what: str = "how many?"
) -> _Question:
    least = _label(COUNT_SIDE, "From (included)", f"At least {what}", capital(what))
    most = _label(COUNT_SIDE, "To (included)", f"At most {what}")
    return _Question(
        COUNT_SIDE,
        count(f"at_least{key}", least, 0, spacing.counts(top), of=of),
        count(f"at_most{key}", most, 0, spacing.counts(top), of=of),
    )


def _waits(anchor: float) -> list[float]:
    return spacing.around(anchor, 3 * anchor or 1)


_LEAST, _MOST = _label(VALUE_SIDE, "From", "At least"), _label(VALUE_SIDE, "To", "At most")
_QUESTIONS: Mapping[str, _Question] = {
    "rate": _about_a_count("", 20, FUTURE["rate"]),
    "count": _about_a_count("_events", 20),
    "category": _about_a_count("_answers", 100, FUTURE["category"]),
    "size": _about_a_count("_drawn", 20, what="what number?"),
    "wait": _Question(
        VALUE_SIDE,
        amount("at_least_wait", _LEAST, 50, _waits, low=0),
        amount("at_most_wait", _MOST, 200, _waits, low=0),
    ),
    "measurement": _Question(
        VALUE_SIDE,
        on_the_scale("at_least_value", _LEAST, 37),
        on_the_scale("at_most_value", _MOST, 37.2),
    ),
}


def controls(model: Model) -> list[Member]:
    asked = _QUESTIONS[unknown_of(model)]
    return [
        FUTURE[unknown_of(model)],
        asked.side,
        only(is_(asked.side, "at_least", "between", "exactly"), asked.least),
        only(is_(asked.side, "at_most", "between"), asked.most),
    ]


def worth_predicting(model: Model, s: Settings) -> Changes:
    """Values that the next sample may pass, and more likely will not. The user's own stay."""
    asked = _QUESTIONS[unknown_of(model)]
    seen = max(model.data.observations(s), key=lambda each: each.outcome)
    forecast = seen.forecast(seen.update(model.prior(s)), s[FUTURE[unknown_of(model)]])
    low, high = forecast.interval(0.6)
    low, high = (low, max(high, 1)) if isinstance(forecast, Counts) else rounded_pair(low, high)
    ends = (low, high) if s[asked.side] == "between" else (high, low)
    return {
        box: min(max(end, box.low), box.high)
        for box, end in zip((asked.least, asked.most), ends, strict=True)
        if box not in s.whose("user")
    }


def predict(model: Model, s: Settings) -> Scene:
    size, seen, prior = s[FUTURE[unknown_of(model)]], model.seen(s), model.prior(s)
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
        guessable=_top_of(forecast, what, unit, s),
    )
    return with_question(scene, forecast, unknown_of(model), unit, s)


def _top_of(forecast: Forecast, what: str, unit: Unit, s: Settings) -> Guessable:
    label, (low, high) = f"the top of the range for the {what}", forecast.interval(s[LEVEL])
    if (whole := isinstance(forecast, Counts)) or forecast.support[0] == 0:
        return an_amount(label, high, unit, whole=whole)
    return a_place(label, high, unit, (high - low) / 2)


def _chance_within(forecast: Forecast, low: float, high: float) -> float:
    if not isinstance(forecast, Counts):
        return forecast.prob_between(low, high)
    if low == high:
        return float(forecast.pmf(low))
    # From the nearer end, where the two chances are small and so keep their digits.
    if (before := forecast.prob_at_most(low - 1)) < 0.5:
        return max(forecast.prob_at_most(high) - before, 0)
    return max(forecast.prob_at_least(low) - forecast.prob_at_least(high + 1), 0)


def with_question(scene: Scene, forecast: Forecast, kind: str, unit: Unit, s: Settings) -> Scene:
    """With the chance that was asked for, and those outcomes marked on the chart."""
    if not (ends := _QUESTIONS[kind].ends(s)):
        return scene
    (low, high), chart = ends, scene.charts[0]
    if math.isinf(high):
        what = f"at least {unit.given(low)}"
    elif math.isinf(low):
        what = f"at most {unit.given(high)}"
    elif low == high:
        what = f"exactly {unit.given(low)}"
    else:
        what = f"{replace(unit, suffix='').given(low)} to {unit.given(high)}"
    half_a_bar = 0.5 * isinstance(forecast, Counts)
    edges = np.array([low - half_a_bar, high + half_a_bar])
    shown, top = np.clip(edges, chart.x.low, chart.x.high), 0.88 * chart.y.high
    chart.band(shown, 0, top, _ASKED, 0.08)
    for edge in edges[edges == shown]:
        chart.upright("", edge, styles.LIMIT, top)
    if shown[0] < shown[1]:
        chart.label(capital(what), shown.mean(), top, _ASKED)
    asked = a_chance(f"the chance of {what}", _chance_within(forecast, low, high))
    fact = Fact(f"Chance of {what}", chance(asked.truth))
    return replace(scene, facts=[fact, *scene.facts], guessable=asked)
