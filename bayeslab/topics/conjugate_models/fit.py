"""Does the model fit? The rows, drawn against what the model expects of them."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, from_zero, snapped
from bayeslab.core.formats import brief, capital, listed, number
from bayeslab.core.model import Model
from bayeslab.core.rows import Rows
from bayeslab.core.scene import Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.data.sample import Sample
from bayeslab.inference.checks import outliers, shape_misfit
from bayeslab.inference.distributions.counts import Counts
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.variation import model_variance
from bayeslab.models import allowance

UNLIKELY = 0.01
_FEWEST_ROWS = 4
_MOST_DOTS = 2000
_BINS = 40
NO_ROWS = "This check needs the rows behind the totals. Open “Your data”, or choose an example."


@dataclass(frozen=True)
class Misfit:
    finding: str
    remedy: str
    strays: tuple[int, ...] = ()


def _misfit(rows: Rows) -> Misfit | None:
    """What is amiss with the rows' shape. How much they vary is allowed for elsewhere."""
    sample, values, kind = rows.sample, rows.sample.values, rows.sample.kind
    if len(values) < _FEWEST_ROWS or sample.sds is not None or kind in ("rate", "count"):
        return None
    if kind == "measurement" and len(strays := outliers(values)):
        named = [f"{brief(values[i])} (row {sample.rows[i]:,})" for i in strays[:5]]
        named += [f"{len(strays) - 5:,} more"] if len(strays) > 5 else []
        rest = np.delete(values, strays)
        return Misfit(
            f"{listed(named)} {'lies' if len(strays) == 1 else 'lie'} too far from the rest",
            "The other rows have a mean of"
            f" {number(rest.mean(), rest.std() / math.sqrt(len(rest)))}. Check whether the outliers"
            " are mistakes.",
            tuple(strays[:_MOST_DOTS]),
        )
    if shape_misfit(values, family="normal" if kind == "measurement" else "exponential") < UNLIKELY:
        shape = "a bell curve" if kind == "measurement" else "waits at one steady rate"
        return Misfit(
            f"the rows are not shaped like {shape}", "Trust the mean more than any prediction."
        )
    return None


def misfit_alert(model: Model, s: Settings) -> str:
    rows = model.data.rows(s)
    misfit = rows.once(_misfit) if rows else None
    return f"The model fits badly: {misfit.finding}. {misfit.remedy}" if misfit else ""


def _histogram(rows: Rows, whole: bool) -> tuple[Any, Any]:
    sample = rows.sample
    low, high = sample.values.min(), sample.values.max()
    if whole:
        step = math.ceil((high - low + 1) / _BINS)
        edges = np.arange(low - 0.5, high + step, step)
    else:
        bins = min(_BINS, max(6, round(3 * math.sqrt(len(sample.values)))))
        edges = np.linspace(*snapped(low, high if high > low else low + 1, 20), bins + 1)
    return np.histogram(np.clip(sample.values, edges[0], edges[-1]), edges)


def _histogram_chart(model: Model, s: Settings, about: str, strays: tuple[int, ...]) -> Chart:
    rows = model.data.rows(s)
    assert rows
    sample, size = rows.sample, float(rows.sample.sizes[0])
    forecast = model.seen(s).forecast(model.seen(s).update(model.prior(s)), size)
    seen, edges = rows.once(_histogram, isinstance(forecast, Counts))
    if isinstance(forecast, Distribution):
        below = forecast.cdf(edges)
    else:
        below = np.array([forecast.prob_at_most(math.floor(edge)) for edge in edges])
    expected = len(sample.values) * np.diff(below)
    middles = (edges[1:] + edges[:-1]) / 2
    what, unit = model.words(s).outcome(size)
    title = capital(what.removeprefix("next "))
    x = Axis(
        title, edges[0], edges[-1], unit, "whole" if isinstance(forecast, Counts) else "linear"
    )
    chart = Chart("", about, x, from_zero("Rows", max(seen.max(), expected.max())))
    chart.bars("Seen", middles, seen, styles.DATA, 0.9 * (edges[1] - edges[0]), 0.55)
    chart.line("Expected by the model", middles, expected, styles.POSTERIOR)
    chart.label("Seen", middles[seen.argmax()], seen.max(), styles.DATA)
    chart.label(
        "Expected by the model", middles[expected.argmax()], expected.max(), styles.POSTERIOR
    )
    if strays:
        far = sample.values[list(strays)]
        chart.dots("Outliers", far, np.full(len(far), 0.12 * chart.y.high), styles.ALERT, 11)
        chart.label("Outlier", far[0], 0.15 * chart.y.high, styles.ALERT)
    return chart


def _rates_chart(model: Model, s: Settings, sample: Sample, about: str) -> Chart:
    """For rows of unequal size, which no one histogram describes."""
    usable = np.flatnonzero(sample.sizes > 0)
    shown = usable[:: len(usable) // _MOST_DOTS + 1]
    sizes, rates = sample.sizes[shown], sample.values[shown] / sample.sizes[shown]
    rate = sample.values.sum() / sample.sizes.sum()
    reach = 2 * np.sqrt(model_variance(sample.kind, rate) / sizes)
    order = np.arange(1, len(sample.values) + 1)[shown]
    x = Axis("Rows in order", 0, order[-1] + 1, kind="whole")
    y = from_zero(model.words(s).axis, max(rates.max(), rate), model.unit(s))
    chart = Chart("", about, x, y)
    chart.band(order, np.maximum(rate - reach, 0), rate + reach, styles.POSTERIOR)
    chart.dots("Seen", order, rates, styles.DATA, 7)
    chart.level("By chance alone, 19 in 20 rows lie in the band", rate, styles.POSTERIOR)
    return chart


def check(model: Model, s: Settings) -> Scene:
    rows = model.data.rows(s)
    if rows is None:
        return Scene(NO_ROWS)
    sample = rows.sample
    single = sample.kind == "rate" and not sample.rows_can_differ
    if len(sample.values) < _FEWEST_ROWS or sample.sds is not None or single:
        return Scene(
            f"There is nothing to check: that takes at least {_FEWEST_ROWS} rows, each a "
            "measurement, a count or a batch of trials."
        )
    misfit, seen = rows.once(_misfit), model.seen(s)
    answer = (
        f"{strong('Yes.')} Nothing in the {len(sample.values):,} rows is at odds with the model."
    )
    if misfit:
        answer = f"{strong('No.')} {capital(misfit.finding)}. {misfit.remedy}"
    elif seen.variation > 1:
        answer = f"{strong('No.')} {allowance.note(seen, s)}"
    if np.ptp(sample.sizes) or not sample.sizes[0]:
        chart = _rates_chart(model, s, sample, answer)
    else:
        chart = _histogram_chart(model, s, answer, misfit.strays if misfit else ())
    return Scene(answer, charts=[chart])
