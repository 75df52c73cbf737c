"""The readings, or their subgroups, in the order in which they were made."""

import math
from dataclasses import replace

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Chart
from bayeslab.core.formats import counted
from bayeslab.core.rows import Rows
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.inference.capability.drift import Subgroups
from bayeslab.inference.numerics.arrays import Floats, Indices
from bayeslab.topics.quality_control.order import Order
from bayeslab.topics.quality_control.parts import findings, pictures
from bayeslab.topics.quality_control.parts.controls import MEAN, SD, measured
from bayeslab.topics.quality_control.parts.model import DATA, process, words

_MOST_DRAWN = 600
_BY_CHANCE = 0.0027
_CONTROL_LIMITS = replace(styles.GUIDE, role="other")


def has_order(s: Settings) -> bool:
    rows = DATA.rows(s) if measured(s) else None
    order = rows.once(findings.in_time) if rows else None
    return order is not None and bool(order.places.any())


def _drawn(values: Floats) -> Indices:
    """A long series is thinned to the lowest and the highest of each stretch."""
    length = -(-2 * len(values) // _MOST_DRAWN)
    if length <= 2:
        return np.arange(len(values))
    stretches = np.pad(values, (0, -len(values) % length), "edge").reshape(-1, length)
    starts = length * np.arange(len(stretches))
    return np.union1d(starts + stretches.argmin(axis=1), starts + stretches.argmax(axis=1))


def _control_limits(groups: Subgroups, s: Settings) -> tuple[Floats, Floats]:
    """Three short-term sds from the mean. For single readings they follow the readings' shape."""
    reach = 3 * groups.short_term_sd / np.sqrt(groups.sizes)
    if groups.are_real or not s[findings.SHAPES] or findings.drifts(s):
        return s[MEAN] - reach, s[MEAN] + reach
    u = np.linspace(-12, 12, 481)
    low, high = s[MEAN] + s[SD] * np.interp([-3, 3], process(s).shapes[0].scores(u), u)
    return np.full(len(reach), low), np.full(len(reach), high)


def _series(rows: Rows) -> tuple[Order, Subgroups, Indices, Indices]:
    order, groups = rows.once(findings.in_time), rows.once(findings.subgroups)
    assert order
    assert groups
    return order, groups, _drawn(groups.means), _drawn(rows.sample.values)


def over_time(s: Settings) -> Scene:
    rows, unit = DATA.rows(s), words(s).unit
    assert rows
    process(s)  # Refuses readings with no spread.
    (order, groups, drawn, singles), values = rows.once(_series), rows.sample.values
    lows, highs = _control_limits(groups, s)
    odd = np.flatnonzero((groups.means < lows) | (groups.means > highs))
    over = counted(len(groups.means), order.noun)
    if findings.drifts(s):
        answer = f"{strong('The process drifts')} over these {over}, and the verdict allows for it."
    else:
        answer = f"{strong('No drift shows')} over these {over}."
    crosses = f"Outside the control limits, and marked with a cross: {order.named(odd)}."
    answer += f" {crosses if len(odd) else 'Nothing is outside the control limits.'}"
    if len(odd) and (expected := round(_BY_CHANCE * len(groups.means))):
        answer += f" Chance alone would put about {expected:,} there."

    y = pictures.scale(s, min(values.min(), lows.min()), max(values.max(), highs.max()))
    chart = Chart("", answer, order.axis(len(groups.means), order.noun), y)
    for limit, name in pictures.NAMES.items():
        if math.isfinite(s[limit]) and y.low <= s[limit] <= y.high:
            chart.level(name, s[limit], styles.LIMIT)
    steps = np.repeat(np.append(drawn, len(groups.means)) + 0.5, 2)[1:-1]
    for ends in (lows, highs):
        chart.line("", steps, np.repeat(ends[drawn], 2), _CONTROL_LIMITS, 1.5)
    # At the start, unless the words would hide a cross there.
    at = len(highs) // 2 if (groups.means > highs)[: len(highs) // 3].any() else 0
    chart.label("Control limits", at + 1, highs[at], _CONTROL_LIMITS)
    name = "Means" if groups.are_real else "Readings"
    style = replace(styles.POSTERIOR, role="other" if groups.are_real else "given")
    if len(values) > len(groups.means):
        chart.dots("Readings", order.places[singles] + 1, values[singles], styles.DATA, 5, 0.5)
    chart.line("", drawn + 1, groups.means[drawn], replace(style, role="other"), 1, 0.5)
    chart.dots(name, drawn + 1, groups.means[drawn], style, 7 if len(drawn) < 150 else 4)
    marked = odd[:: len(odd) // _MOST_DRAWN + 1]
    chart.dots("Unusual", marked + 1, groups.means[marked], styles.ALERT, 13)

    basis = f"within {order.noun}" if groups.are_real else "from the moving range"
    facts = [
        Fact("Overall sd", unit.show(s[SD])),
        Fact(f"Short-term sd, {basis}", unit.show(groups.short_term_sd)),
    ]
    notes = ["The control limits are for the means, in blue."] * groups.are_real
    return Scene(answer, facts, [chart], notes=notes)
