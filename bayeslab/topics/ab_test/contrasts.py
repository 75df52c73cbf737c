"""By how much an arm differs from the control: the difference and the relative lift."""

from collections.abc import Callable

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, snapped
from bayeslab.core.densities import heights, shade
from bayeslab.core.formats import PERCENT, Unit, chance, exact_percent, percent, signed
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.inference.arms.comparison import difference, has_lift, lift
from bayeslab.inference.arms.contrast import Contrast
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.models.intervals import LEVEL, level
from bayeslab.topics.ab_test import arms, setup
from bayeslab.topics.ab_test.setup import LOWER, SMALLEST_LIFT

_IMMENSE = 1e7


def _quantiles(contrast: Contrast, s: Settings) -> list[float]:
    tail = (1 - s[LEVEL]) / 2
    return [float(x) for x in contrast.quantile([tail, 0.5, 1 - tail])]


def _lifted(x: float, width: float = 0.01) -> str:
    return (
        "immense"
        if x > _IMMENSE
        else signed(percent(x, width) if abs(x) >= 1e-4 else f"{100 * x:.2f}%".replace("-", "−"))
    )


def _described(contrast: Contrast, s: Settings, show: Callable[[float, float], str]) -> str:
    low, median, high = _quantiles(contrast, s)
    width = min(high - low, 1e300)
    return f"{show(median, width)} ({show(low, width)} to {show(high, width)})"


def gap_in_words(control: Distribution, arm: Distribution, s: Settings) -> str:
    unit = arms.unit(s)
    return _described(difference(control, arm), s, lambda x, width: signed(unit.gap(x, width)))


def lift_in_words(control: Distribution, arm: Distribution, s: Settings) -> str:
    return _described(lift(control, arm), s, _lifted)


def _contrast_chart(
    title: str, axis_title: str, contrast: Contrast, unit: Unit, s: Settings
) -> Chart:
    x, y = contrast.curve()
    low, _, high = _quantiles(contrast, s)
    start, end = contrast.quantile([0.001, 0.99])
    reach = min(end - start, 1e12)
    near_zero = -2 * reach < start < 2 * reach
    ends = snapped(
        min(start, 0) if near_zero else start, max(start + 1.2 * reach, 0 if near_zero else start)
    )
    chart = Chart(title, title, Axis(axis_title, *ends, unit), heights(float(y.max())), "half")
    shade(chart, x, y, (low, high), styles.POSTERIOR)
    chart.line("Posterior", x, y, styles.POSTERIOR, 3)
    if near_zero:
        chart.upright("No difference", 0, styles.DATA)
    return chart


def gaps(s: Settings) -> Scene:
    result, names, unit = arms.verdict(s), setup.names(s), arms.unit(s)
    rival, control = arms.challenger(result), result.posteriors[0]
    gap = difference(control, result.posteriors[rival])
    pair = f"{names[rival]} against {names[0]}"
    answer = (
        f"{pair}: {strong(gap_in_words(control, result.posteriors[rival], s))}, as the median and"
        f" its {level(s)} range."
    )
    in_points = " (percentage points)" if unit == PERCENT else ""
    charts = [
        _contrast_chart("Difference", f"{names[rival]} minus {names[0]}{in_points}", gap, unit, s)
    ]
    if not has_lift(control):
        return Scene(
            answer,
            charts=charts,
            notes=[f"A lift is not given, since {names[0]} may be 0 or less."],
        )
    ratio = lift(control, result.posteriors[rival])
    # Next to a control of almost 0, a ratio spans too many powers of ten to draw.
    if ratio.quantile(0.99) < _IMMENSE:
        charts.append(_contrast_chart("Relative lift", pair, ratio, PERCENT, s))
    sign = -1 if s[LOWER] else 1
    worthwhile = (ratio.prob_below if s[LOWER] else ratio.prob_above)(sign * s[SMALLEST_LIFT])
    facts = [
        Fact("Median lift", _described(ratio, s, _lifted)),
        *([] if ratio.mean is None else [Fact("Mean lift", _lifted(ratio.mean))]),
        Fact(f"Chance of gaining {exact_percent(s[SMALLEST_LIFT])} or more", chance(worthwhile)),
    ]
    return Scene(answer, facts, charts)
