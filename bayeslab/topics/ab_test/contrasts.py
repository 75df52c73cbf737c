"""By how much an arm differs from the control: the difference and the relative lift."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import cast

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, snapped
from bayeslab.core.densities import Curve, density_chart, heights, shade, window
from bayeslab.core.formats import PLAIN, Unit, chance, exact_percent, percent, signed
from bayeslab.core.scene import Fact, Scene, Table, strong
from bayeslab.core.settings import Settings
from bayeslab.inference.arms.comparison import difference, has_lift, lift
from bayeslab.inference.arms.contrast import Contrast
from bayeslab.inference.arms.verdict import Verdict
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.models.direction import LOWER
from bayeslab.models.intervals import LEVEL, level, plausible
from bayeslab.topics.ab_test import arms, setup
from bayeslab.topics.ab_test.setup import SMALLEST_LIFT

_IMMENSE = 1e7


def ends_of(contrast: Contrast, s: Settings) -> list[float]:
    """The low end of the plausible range, the median and the high end."""
    tail = (1 - s[LEVEL]) / 2
    return [float(x) for x in contrast.quantile([tail, 0.5, 1 - tail])]


def _lifted(x: float, width: float = 0.01) -> str:
    return (
        "immense"
        if x > _IMMENSE
        else signed(percent(x, width) if abs(x) >= 1e-4 else f"{100 * x:.2f}%".replace("-", "−"))
    )


def _described(contrast: Contrast, s: Settings, show: Callable[[float, float], str]) -> str:
    low, median, high = ends_of(contrast, s)
    width = min(high - low, 1e300)
    return f"{show(median, width)} ({show(low, width)} to {show(high, width)})"


def lift_in_words(control: Distribution, arm: Distribution, s: Settings) -> str:
    return _described(lift(control, arm), s, _lifted)


def _in_things(ends: list[float], name: str, s: Settings) -> tuple[str, float]:
    """The sentence about a difference, and the round number of visitors that it is counted in."""
    words, control = arms.words(s), setup.names(s)[0]
    is_mean, width = words.kind == "measurement", min(ends[2] - ends[0], 1e300)
    powers = math.ceil(-math.log10(max(abs(ends[0]), abs(ends[2]), 1e-12)))
    many = 1 if is_mean else 10 ** max(powers, 2)
    unit, sides = (words.unit, ("lower", "higher")) if is_mean else (PLAIN, ("fewer", "more"))

    def amount(x: float) -> str:
        figure = unit.show(abs(x) * many, width * many, digits=3 if unit.currency else 2)
        return f"{figure} {sides[x >= 0]}"

    low, median, high = map(amount, ends)
    said = f"{name}'s mean is about {strong(median)} than {control}'s"
    if not is_mean:
        said = (
            f"For every {many:,} {words.sizes}, {name} has about"
            f" {strong(f'{median} {words.events}')} than {control}"
        )
    return f"{said} ({level(s)} range: {low} to {high}).", many


def outline_of(contrast: Contrast) -> tuple[Floats, Floats]:
    """Its density, with a stroke up to each atom."""
    # A contrast has all of a belief that those points are made from.
    return Curve("", cast(Distribution, contrast), styles.POSTERIOR).points


def gap_window(x: Floats, ends: list[float], neutral: float = 0) -> tuple[float, float]:
    """The part of a curve to show, with the value of no difference if that is near."""
    reach = (ends[2] - ends[0]) / 2
    low, high = max(x[0], ends[0] - reach), min(x[-1], ends[2] + reach)
    near = abs(x[0] - neutral) < 2 * (x[-1] - x[0])
    return (min(low, neutral), max(high, neutral)) if near else (low, high)


def _gap_chart(gap: Contrast, ends: list[float], title: str, many: float, about: str) -> Chart:
    x, y = outline_of(gap)
    # Stretching the axis lowers the density.
    y = y / many
    low, high = gap_window(x, ends)
    axis = Axis(title, *snapped(low * many, high * many), Unit(suffix=f" in {many:,}"))
    chart = Chart("The difference", about, axis, heights(float(y.max())), "half")
    shade(chart, x * many, y, (ends[0] * many, ends[2] * many), styles.POSTERIOR)
    chart.line("Posterior", x * many, y, styles.POSTERIOR, 3)
    if low <= 0 <= high:
        chart.upright("No difference", 0, styles.DATA)
    return chart


def _each_arm(result: Verdict, s: Settings) -> Table:
    control, unit, rows = result.posteriors[0], arms.unit(s), []
    for i, (name, belief) in enumerate(zip(setup.names(s), result.posteriors, strict=True)):
        gap, lifted = "", ""
        if i:
            gap = _described(difference(control, belief), s, lambda x, w: signed(unit.gap(x, w)))
            lifted = lift_in_words(control, belief, s) if has_lift(control) else "none"
        best = chance(result.comparison.best[i])
        low, high = plausible(belief, s)
        estimate = f"{unit.show(belief.mean, high - low)} ({unit.span(low, high)})"
        rows.append([name, estimate, best, gap, lifted])
    header = ["Arm", f"Estimate ({level(s)} range)", "Chance it is best", "Difference", "Lift"]
    # Between two arms, the sentence and the key numbers have given the last two.
    kept = 5 if len(rows) > 2 else 3
    return Table("Each arm", header[:kept], [row[:kept] for row in rows])


def gaps(s: Settings) -> Scene:
    result, names, words = arms.verdict(s), setup.names(s), arms.words(s)
    rival, control = arms.challenger(result), result.posteriors[0]
    gap = difference(control, result.posteriors[rival])
    ends = ends_of(gap, s)
    answer, many = _in_things(ends, names[rival], s)
    drawn = [
        Curve(
            name,
            belief,
            styles.series(i),
            plausible(belief, s),
            True,
            label=None if i in (0, rival) else "",
        )
        for i, (name, belief) in enumerate(zip(names, result.posteriors, strict=True))
    ]
    counted_in = f"More {words.events} for every {many:,}"
    counted_in = replace(words, subject="difference").axis if many == 1 else counted_in
    charts = [
        density_chart(
            "Each arm", answer, Axis(words.axis, *window(drawn), words.unit), drawn, "half"
        ),
        _gap_chart(gap, ends, counted_in, many, answer),
    ]
    tables = [_each_arm(result, s)]
    if not has_lift(control):
        note = f"A lift is not given, since {names[0]} may be 0 or less."
        return Scene(answer, charts=charts, tables=tables, notes=[note])
    ratio = lift(control, result.posteriors[rival])
    sign = -1 if s[LOWER] else 1
    worthwhile = (ratio.prob_below if s[LOWER] else ratio.prob_above)(sign * s[SMALLEST_LIFT])
    facts = [
        Fact("Median lift", _described(ratio, s, _lifted)),
        *([] if ratio.mean is None else [Fact("Mean lift", _lifted(ratio.mean))]),
        Fact(f"Chance of gaining {exact_percent(s[SMALLEST_LIFT])} or more", chance(worthwhile)),
    ]
    return Scene(answer, facts, charts, tables)
