"""Any question of a posterior: chances, bounds, and what the next sample will bring."""

from typing import Any

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, from_zero
from bayeslab.core.controls import Settings
from bayeslab.core.densities import Curve, density_chart, window
from bayeslab.core.formats import PERCENT, Unit, capital, chance, exact_percent, number
from bayeslab.core.scene import Fact, Scene, Table, strong
from bayeslab.inference.distributions.counts import Counts
from bayeslab.models.model import LEVEL, Forecast, Model, level
from bayeslab.models.priors import SURE, notation
from bayeslab.models.updating import axis_for


def ask(model: Model[Any], s: Settings) -> Scene:
    posterior, unit, subject = model.posterior(s), model.unit(s), model.story(s).subject
    low, high = sorted(s[bound] for bound in model.bounds)
    start, end = unit.given(low), unit.given(high)
    between = chance(posterior.prob_between(low, high))
    answer = f"The chance that {subject} is between {start} and {end} is {strong(between)}."
    drawn = [Curve("Posterior", posterior, styles.POSTERIOR, (low, high), lead=True)]
    chart = density_chart("", answer, axis_for(model, s, drawn, [low, high]), drawn)
    chart.upright(start, low, styles.LIMIT)
    chart.upright(end, high, styles.LIMIT)
    at_least, at_most = posterior.quantile([1 - s[LEVEL], s[LEVEL]])
    spread = abs(at_most - at_least)
    rows = [
        [unit.given(x), chance(posterior.prob_below(x)), chance(posterior.prob_above(x))]
        for x in (low, high)
    ]
    facts = [
        Fact(f"{level(s)} sure it is at least", unit.show(at_least, spread)),
        Fact(f"{level(s)} sure it is at most", unit.show(at_most, spread)),
    ]
    table = Table("Chances on either side", ["Value", "Chance below", "Chance above"], rows)
    return Scene(answer, facts, [chart], [table])


def likely(forecast: Forecast, unit: Unit, coverage: float) -> str:
    """The range that a forecast expects, in words."""
    low, high = forecast.interval(coverage)
    if isinstance(forecast, Counts):
        return f"{low:,}" if low == high else f"{low:,} to {high:,}"
    return unit.span(low, high)


def forecast_chart(
    title: str,
    what: str,
    unit: Unit,
    name: str,
    forecast: Forecast,
    style: styles.Style,
    *seen: float,
) -> Chart:
    """A forecast, with the outcome that was `seen` marked if there is one."""
    about = f"{name} for the {what}: 95% of it lies in {likely(forecast, unit, 0.95)}."
    if isinstance(forecast, Counts):
        starts, ends, chances = forecast.bars()
        width = float(ends[0] - starts[0] + 1)
        low, high = min([starts[0], *seen]), max([ends[-1], *seen])
        x = Axis(capital(what), low - 0.6, high + 0.6, kind="whole")
        chart = Chart(title, about, x, from_zero("Chance", 1.1 * float(np.max(chances)), PERCENT))
        chart.bars(name, (starts + ends) / 2, chances, style, 0.85 * width, 0.55)
    else:
        drawn = [Curve(name, forecast, style, forecast.interval(0.95), lead=True)]
        x = Axis(capital(what), *window(drawn, seen), unit)
        chart = density_chart(title, about, x, drawn)
    for outcome in seen:
        chart.upright("Seen", outcome, styles.DATA)
    return chart


def predict(model: Model[Any], s: Settings) -> Scene:
    size = s[model.future]
    what, unit = model.outcome(size, s)
    forecast = model.forecast(model.learn(model.prior(s), s), size, s)
    expected = likely(forecast, unit, s[LEVEL])
    at_least = "at least " if isinstance(forecast, Counts) else ""
    facts = [Fact("On average", number(forecast.mean, forecast.sd) + unit.suffix)]
    if not np.isfinite(forecast.sd):
        facts = []
    if not model.form.is_vague(s):
        before = likely(model.forecast(model.prior(s), size, s), unit, s[LEVEL])
        facts.append(Fact("Before the data, the prior expected", before, styles.PRIOR))
    return Scene(
        f"The {what} will be {strong(expected)}, with a chance of {at_least}{level(s)}.",
        facts,
        [forecast_chart("", what, unit, "Prediction", forecast, styles.POSTERIOR)],
        notes=["This posterior predictive allows for luck and for doubt about the true value."],
    )


def read_back(model: Model[Any], s: Settings) -> str:
    """The prior in a sentence, with what it expects to see."""
    if model.form.is_vague(s):
        return "The prior is vague: it favours no value, and the data alone decide."
    prior, unit = model.marginal(model.prior(s)), model.unit(s)
    size = model.observed(s)[0] or s[model.future]
    what, outcome_unit = model.outcome(size, s)
    expected = likely(model.forecast(model.prior(s), size, s), outcome_unit, SURE)
    return (
        f"This prior, {notation(prior)}, is {exact_percent(SURE)} sure that "
        f"{model.story(s).subject} is {unit.span(*prior.interval(SURE))}. "
        f"Before any data it expects the {what} to be {expected}."
    )
