"""Any question of a posterior: the chance of lying over, under or between some values."""

import math
from collections.abc import Mapping
from typing import Any

from bayeslab.core import spacing, styles
from bayeslab.core.controls import Choice, Number, amount, count, share
from bayeslab.core.densities import Curve, density_chart
from bayeslab.core.formats import chance
from bayeslab.core.groups import is_, only
from bayeslab.core.guesses import a_chance
from bayeslab.core.model import Model
from bayeslab.core.rounding import rounded_pair
from bayeslab.core.scene import Fact, Scene, Table, strong
from bayeslab.core.settings import Changes, Label, Member, Settings
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.models.intervals import LEVEL, level
from bayeslab.models.mean import on_the_scale
from bayeslab.models.serials import unknown_of
from bayeslab.models.updating import axis_for

Bounds = tuple[Number[Any], Number[Any]]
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


# For each kind of data, the two values that are asked about.
BOUNDS: Mapping[str, Bounds] = {
    "rate": (
        share("from", _FROM, 0.3, spacing.shares(), low=0, high=1),
        share("to", _TO, 0.4, spacing.shares(), low=0, high=1),
    ),
    "count": _rate_bounds("rate", 10, 12),
    "wait": _rate_bounds("wait", 0.005, 0.01),
    "measurement": (on_the_scale("mean_from", _FROM, 37), on_the_scale("mean_to", _TO, 37.2)),
    "size": (
        count("size_from", _FROM, 100, spacing.counts(20)),
        count("size_to", _TO, 200, spacing.counts(20)),
    ),
}
# Beyond these chances, a question that the user did not choose has too plain an answer.
_WORTH_ASKING = 0.02, 0.98


def bounds_in_use(kind: str) -> list[Member]:
    low, high = BOUNDS[kind]
    return [only(is_(SIDE, "between", "over"), low), only(is_(SIDE, "between", "under"), high)]


def _asked(kind: str, s: Settings) -> tuple[float, float]:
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
    posterior, kind = model.posterior(s), unknown_of(model)
    if _WORTH_ASKING[0] < _chance_within(posterior, *_asked(kind, s)) < _WORTH_ASKING[1]:
        return {}
    return bounds_near(kind, *posterior.interval(0.68))


def bounds_near(kind: str, low: float, high: float) -> Changes:
    """Round values to ask about, for new data whose result lies near this range."""
    ends = zip(
        BOUNDS[kind], (low, high) if kind == "size" else rounded_pair(low, high), strict=True
    )
    return {bound: min(max(end, bound.low), bound.high) for bound, end in ends}


def ask(model: Model, s: Settings) -> Scene:
    posterior, unit, subject = model.posterior(s), model.unit(s), model.words(s).subject
    asked = _asked(unknown_of(model), s)
    ends = [end for end in asked if math.isfinite(end)]
    where = f"{s[SIDE]} {' and '.join(map(unit.given, ends))}"
    where += " (ends included)" * (len(ends) == 2 and len(posterior.atoms[0]) > 0)
    within = a_chance(f"the chance that {subject} is {where}", _chance_within(posterior, *asked))
    answer = f"The chance that {subject} is {where} is {strong(chance(within.truth))}."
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
    return Scene(answer, facts, [chart], [table] if len(ends) > 1 else [], guessable=within)
