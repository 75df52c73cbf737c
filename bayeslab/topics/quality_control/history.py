"""A history of lots: the control chart, and a prior for the next lot."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, from_zero
from bayeslab.core.formats import brief, capital, listed, number
from bayeslab.core.groups import flatten
from bayeslab.core.scene import Fact, Scene, Table, strong
from bayeslab.core.settings import Changes, Settings
from bayeslab.errors import InputError
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.lots.control_chart import Kind, Limits, control_limits, fit_lots
from bayeslab.topics.quality_control import lots
from bayeslab.topics.quality_control.lots import BASE_FROM, BASE_TO, MEASURE, History
from bayeslab.topics.quality_control.rule import model

_MOST_DRAWN = 600
_MOST_LISTED = 50


def _baseline(past: History, s: Settings) -> tuple[int, int]:
    last = len(past.sizes)
    if s[BASE_FROM] > min(s[BASE_TO], last):
        raise InputError(
            f"The baseline cannot start at {s[BASE_FROM]:,} and end at {min(s[BASE_TO], last):,}."
            " Move its start back."
        )
    return s[BASE_FROM] - 1, min(s[BASE_TO], last)


def _fitted(past: History, kind: Kind) -> Beta | Gamma:
    """From the latest phase, since the next lot comes from the process as it is now."""
    return fit_lots(past.defects[past.cuts[-2] :], past.sizes[past.cuts[-2] :], kind=kind)


def has_history(s: Settings) -> bool:
    return lots.present_history(s) is not None


def start_next_lot(s: Settings) -> Changes:
    past, chosen = lots.present_history(s), model(s)
    assert past
    nothing_seen = {c: type(c.default)(0) for c in flatten(chosen.data.summary)}
    return {**chosen.prior_form.changes(_fitted(past, lots.kind_of(s)), s), **nothing_seen}


def _chart(
    past: History, limits: Limits, odd: NDArray[np.intp], baseline: tuple[int, int], s: Settings
) -> Chart:
    rates, chosen = past.defects / past.sizes, model(s)
    numbers = np.arange(1, len(rates) + 1)
    # A long history is thinned for drawing, but every unusual lot is counted.
    drawn = np.arange(0, len(rates), len(rates) // _MOST_DRAWN + 1)
    marked = odd[:: len(odd) // _MOST_DRAWN + 1]
    y = from_zero(
        chosen.words(s).axis, 1.1 * max(rates.max(), np.median(limits.highs)), chosen.unit(s)
    )
    y = replace(y, low=-0.03 * y.high, high=min(y.high, 1.15) if s[MEASURE] == "items" else y.high)
    chart = Chart("", "", Axis(capital(past.noun), 0, len(rates) + 1, kind="whole"), y)
    start, stop = baseline
    chart.band([start + 0.5, stop + 0.5], 0, y.high, styles.DATA, 0.1)
    chart.label("Baseline", (start + stop + 1) / 2, y.high, styles.DATA)
    steps = np.repeat(numbers[drawn], 2) + np.tile([-0.5, 0.5], len(drawn))
    for name, bound in (("Lower limit", limits.lows), ("Upper limit", limits.highs)):
        chart.line(name, steps, np.repeat(bound[drawn], 2), styles.LIMIT, 1.5)
    chart.label("Limits", len(rates), min(limits.highs[drawn[-1]], y.high), styles.LIMIT)
    chart.level("", limits.centre, styles.GUIDE)
    chart.line("", numbers[drawn], rates[drawn], styles.POSTERIOR, 1, 0.5)
    chart.dots("Rate", numbers[drawn], rates[drawn], styles.POSTERIOR, 7 if len(drawn) < 150 else 4)
    chart.dots("Unusual", numbers[marked], rates[marked], styles.ALERT, 13)
    return chart


def _unusual(past: History, odd: NDArray[np.intp], s: Settings) -> Table:
    rows = lots.past_rows(s)
    assert rows
    sample = rows.sample
    body = [
        [
            f"{i + 1:,}",
            f"row {sample.rows[at]:,}" + ("" if sample.days is None else f", {sample.days[at]}"),
            f"{brief(past.defects[i])} in {brief(past.sizes[i])}",
            model(s).unit(s).show(past.rate(i, i + 1)),
        ]
        for i, at in zip(odd, past.firsts[odd], strict=True)
    ]
    return Table(
        f"Unusual {past.noun}s", [capital(past.noun), "In the data", "Defects", "Rate"], body
    )


def control_chart(s: Settings) -> Scene:
    past, unit, kind = lots.present_history(s), model(s).unit(s), lots.kind_of(s)
    if past is None:
        return Scene(
            "This needs a row for each past lot. Open “Your data”, or try the orange-juice example."
        )
    start, stop = _baseline(past, s)
    limits = control_limits(past.defects[start:stop], past.sizes[start:stop], past.sizes, kind=kind)
    rates = past.defects / past.sizes
    odd = np.flatnonzero((rates > limits.highs) | (rates < limits.lows))
    was = f"{unit.show(limits.centre)} in {lots.stretch(past, start, stop)}"
    story = f"The process ran at {strong(was)}."
    if stop < len(rates):
        since = f"{unit.show(past.rate(stop))} in {lots.stretch(past, stop, len(rates))}"
        story = f"The process went from {strong(was)} to {strong(since)}."
    unusual = f"No {past.noun} is outside the limits."
    if len(odd):
        unusual = (
            f"Outside the limits, and marked with a cross: {listed([f'{i + 1:,}' for i in odd])}."
        )
    chart = _chart(past, limits, odd, (start, stop), s)
    chart.about = answer = f"{story} {unusual}"
    prior = _fitted(past, kind)
    defects, size = past.totals()
    facts = [
        Fact(f"All {len(rates):,} {past.noun}s", f"{defects:,} in {brief(size)}"),
        Fact(
            f"Defects in an average baseline {past.noun}",
            number(past.defects[start:stop].mean(), digits=5),
        ),
        Fact(
            f"Prior for the next lot, from {lots.stretch(past, past.cuts[-2], len(rates))}",
            f"{unit.show(prior.mean)}, worth {number(prior.worth)} {model(s).words(s).sizes}",
            styles.PRIOR,
        ),
    ]
    phases = [
        [capital(lots.stretch(past, *span)), unit.show(past.rate(*span))]
        for span in lots.stretches(past)
    ]
    tables = [
        Table(
            "Lasting shifts, as recorded or else as estimated",
            ["Stretch", "Rate"],
            phases[-_MOST_LISTED:],
        )
    ] * (len(phases) > 1)
    if len(odd):
        tables.append(_unusual(past, odd[:_MOST_LISTED], s))
    return Scene(
        answer,
        facts,
        [chart],
        tables,
        ["A steady process stays within the limits 997 times in 1,000."],
    )
