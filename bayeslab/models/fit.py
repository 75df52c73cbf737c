"""Does the model fit? The rows, drawn against what the model expects of them."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayeslab import Distribution, Gamma
from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, from_zero, snapped
from bayeslab.core.controls import Settings
from bayeslab.core.formats import brief, capital, listed, number
from bayeslab.core.rows import Rows
from bayeslab.core.scene import Scene, strong
from bayeslab.data.sample import Kind, Sample
from bayeslab.inference.checks import dispersion, outliers, shape_misfit, surprise
from bayeslab.inference.distributions.counts import Counts
from bayeslab.models.mean import summary
from bayeslab.models.model import Model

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


def _misfit(sample: Sample, kind: Kind) -> Misfit | None:
    values = sample.values
    if len(values) < _FEWEST_ROWS or sample.sds is not None:
        return None
    if kind in ("rate", "count"):
        spread = dispersion(values, sample.sizes, kind="binomial" if kind == "rate" else "poisson")
        if spread.p_value >= UNLIKELY or (kind == "rate" and sample.sizes.max() == 1):
            return None
        return Misfit(
            f"the rows vary {number(spread.ratio)} times as much (in variance) as one steady rate "
            "allows",
            f"The plausible range should be about {number(math.sqrt(spread.ratio), digits=2)} "
            "times as wide. Filter the rows to like conditions, or treat them as measurements.",
        )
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


def _spread(sample: Sample) -> tuple[int, float, float]:
    return summary(sample.values, sample.sizes, sample.sds)


def _found(model: Model[Any], s: Settings, rows: Rows) -> Misfit | None:
    if noise := model.known_noise(s):
        size, _, sd = rows.once(_spread)
        # The squared deviations of normal readings have a chi-squared distribution.
        if (
            size >= _FEWEST_ROWS
            and surprise(Gamma((size - 1) / 2, 0.5), (size - 1) * (sd / noise) ** 2) < UNLIKELY
        ):
            return Misfit(
                f"the readings have an sd of {number(sd)}, not the {brief(noise)} that you gave",
                "Correct the noise, or choose “A mean and its noise”.",
            )
    return rows.once(_misfit, rows.kind)


def misfit_alert(model: Model[Any], s: Settings) -> str:
    rows = model.data.rows(s)
    misfit = _found(model, s, rows) if rows else None
    return f"The model fits badly: {misfit.finding}. {misfit.remedy}" if misfit else ""


def _histogram(sample: Sample, whole: bool) -> tuple[Any, Any]:
    low, high = sample.values.min(), sample.values.max()
    if whole:
        step = math.ceil((high - low + 1) / _BINS)
        edges = np.arange(low - 0.5, high + step, step)
    else:
        bins = min(_BINS, max(6, round(3 * math.sqrt(len(sample.values)))))
        edges = np.linspace(*snapped(low, high if high > low else low + 1, 20), bins + 1)
    return np.histogram(np.clip(sample.values, edges[0], edges[-1]), edges)


def _histogram_chart(model: Model[Any], s: Settings, about: str, strays: tuple[int, ...]) -> Chart:
    rows = model.data.rows(s)
    assert rows
    sample, size = rows.sample, float(rows.sample.sizes[0])
    forecast = model.forecast(model.learn(model.prior(s), s), size, s)
    seen, edges = rows.once(_histogram, isinstance(forecast, Counts))
    if isinstance(forecast, Distribution):
        below = forecast.cdf(edges)
    else:
        below = np.array([forecast.prob_at_most(math.floor(edge)) for edge in edges])
    expected = len(sample.values) * np.diff(below)
    middles = (edges[1:] + edges[:-1]) / 2
    what, unit = model.outcome(size, s)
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


def _rates_chart(model: Model[Any], s: Settings, sample: Sample, about: str) -> Chart:
    """For rows of unequal size, which no one histogram describes."""
    usable = np.flatnonzero(sample.sizes > 0)
    shown = usable[:: len(usable) // _MOST_DOTS + 1]
    sizes, rates = sample.sizes[shown], sample.values[shown] / sample.sizes[shown]
    rate = sample.values.sum() / sample.sizes.sum()
    reach = 2 * np.sqrt(rate * (1 - rate if model.data.kind == "rate" else 1) / sizes)
    order = np.arange(1, len(sample.values) + 1)[shown]
    x = Axis("Rows in order", 0, order[-1] + 1, kind="whole")
    y = from_zero(model.story(s).axis, max(rates.max(), rate), model.unit(s))
    chart = Chart("", about, x, y)
    chart.band(order, np.maximum(rate - reach, 0), rate + reach, styles.POSTERIOR)
    chart.dots("Seen", order, rates, styles.DATA, 7)
    chart.level("About 19 in 20 rows belong in the band", rate, styles.POSTERIOR)
    return chart


def check(model: Model[Any], s: Settings) -> Scene:
    rows = model.data.rows(s)
    if rows is None:
        return Scene(NO_ROWS)
    sample = rows.sample
    single = rows.kind == "rate" and sample.sizes.max() == 1
    if len(sample.values) < _FEWEST_ROWS or sample.sds is not None or single:
        return Scene(
            f"There is nothing to check: that takes at least {_FEWEST_ROWS} rows, each a "
            "measurement, a count or a batch of trials."
        )
    misfit = _found(model, s, rows)
    answer = (
        f"{strong('Yes.')} Nothing in the {len(sample.values):,} rows is at odds with the model."
    )
    if misfit:
        answer = f"{strong('No.')} {capital(misfit.finding)}. {misfit.remedy}"
    if np.ptp(sample.sizes) or not sample.sizes[0]:
        chart = _rates_chart(model, s, sample, answer)
    else:
        chart = _histogram_chart(model, s, answer, misfit.strays if misfit else ())
    return Scene(answer, charts=[chart])
