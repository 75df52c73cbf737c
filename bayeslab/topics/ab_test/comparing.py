"""Groups compared with no verdict: their difference, their ratio or their odds ratio."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, snapped
from bayeslab.core.controls import Choice
from bayeslab.core.densities import heights, shade
from bayeslab.core.formats import PLAIN, Unit, capital, chance, listed, number, signed
from bayeslab.core.formulas import formula
from bayeslab.core.groups import is_, only
from bayeslab.core.guesses import a_chance
from bayeslab.core.scene import Fact, Scene, Table, strong, working
from bayeslab.core.settings import Settings
from bayeslab.errors import InputError
from bayeslab.inference.arms import Contrast, difference, has_lift, odds_ratio, ratio
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.models.bars import Bar, bar_chart, threshold
from bayeslab.models.intervals import INTERVAL, level
from bayeslab.models.sensitivity import NOTICEABLE
from bayeslab.topics.ab_test import arms, beliefs, checks, setup
from bayeslab.topics.ab_test.contrasts import ends_of, gap_window, outline_of
from bayeslab.topics.ab_test.setup import METRIC

_WITHOUT_ODDS = {"difference": "The difference", "ratio": "The ratio"}
MEASURE = Choice("measure", "Compare by", "difference", _WITHOUT_ODDS | {"odds": "The odds ratio"})
AMOUNT_MEASURE = Choice("amount_measure", "Compare by", "difference", _WITHOUT_ODDS)
MEASURES = [only(is_(METRIC, "rate"), MEASURE), only(is_(METRIC, "count", "mean"), AMOUNT_MEASURE)]
# A ratio whose range spans a larger factor is drawn on a log axis.
_WIDEST_LINEAR = 100
_IMMENSE = 1e100


@dataclass(frozen=True)
class _Measure:
    name: str
    of: Callable[[Distribution, Distribution], Contrast]
    # Its value where two groups are alike.
    neutral: int
    # Its formula, in terms of two groups' values.
    latex: str


_MEASURES = {
    "difference": _Measure("difference", difference, 0, "#1 - #2"),
    "ratio": _Measure("ratio", ratio, 1, r"\frac{#1}{#2}"),
    "odds": _Measure("odds ratio", odds_ratio, 1, r"\frac{#1 / (1 - #1)}{#2 / (1 - #2)}"),
}


def _measure(s: Settings) -> _Measure:
    return _MEASURES[s[MEASURE if s[METRIC] == "rate" else AMOUNT_MEASURE]]


@dataclass(frozen=True)
class _Compared:
    """One group against the first."""

    name: str
    contrast: Contrast
    # The low end of the range, the median and the high end; and the same as they are written.
    ends: list[float]
    written: list[str]
    above: str

    @property
    def median(self) -> str:
        return self.written[1]

    @property
    def span(self) -> str:
        return f"{self.written[0].removesuffix(' points')} to {self.written[2]}"


def _written(ends: list[float], s: Settings) -> list[str]:
    width = min(ends[2] - ends[0], 1e300)
    if not _measure(s).neutral:
        # Between equal groups the median is 0, but for the last digits of the search for it.
        exact = [x if abs(x) > 1e-8 * width else 0.0 for x in ends]
        return [signed(arms.unit(s).gap(x, width)) if x else "0" for x in exact]
    return [_factor(x, width) for x in ends]


def _factor(x: float, width: float) -> str:
    if abs(x) > _IMMENSE:
        return "immense"
    return "next to 0" if 0 <= x < 1 / _IMMENSE else number(x, width)


def _compared(posteriors: list[Distribution], s: Settings) -> list[_Compared]:
    measure, names, found = _measure(s), setup.names(s), []
    if measure.neutral and not has_lift(posteriors[0]):
        raise InputError(
            f"{names[0]} may be 0 or less, so a ratio to it has no meaning. Compare by the"
            " difference."
        )
    for name, belief in zip(names[1:], posteriors[1:], strict=True):
        contrast = measure.of(posteriors[0], belief)
        ends, above = ends_of(contrast, s), chance(contrast.prob_above(measure.neutral))
        found.append(_Compared(name, contrast, ends, _written(ends, s), above))
    return found


def _what(s: Settings, name: str = "") -> str:
    """Such as "odds ratio of B to A". With no name, of any group."""
    measure, first = _measure(s), setup.names(s)[0]
    if measure.neutral:
        return f"{measure.name} of {name or 'each group'} to {first}"
    return f"difference ({name} − {first})" if name else f"difference from {first}"


def _axis(s: Settings, spans: list[tuple[float, float]], found: list[_Compared]) -> Axis:
    measure, unit = _measure(s), arms.unit(s)
    title = capital(_what(s, found[0].name if s[setup.ARMS] == 2 else ""))
    low, high = min(span[0] for span in spans), max(span[1] for span in spans)
    # The suffix is not drawn. It keeps a pinned curve off the chart of another measure.
    if not measure.neutral:
        within = "points" if unit.style == "percent" else unit.currency
        title += f", in {within}" if within else ""
        return Axis(title, *snapped(low, high), replace(unit, suffix=" difference"))
    least, most = min(each.ends[0] for each in found), max(each.ends[2] for each in found)
    if least > 0 and most > _WIDEST_LINEAR * least:
        first, last = np.log10(np.clip([least / 3, most * 3], 1e-12, 1e12))
        ends = 10.0 ** min(math.floor(first), -1), 10.0 ** max(math.ceil(last), 1)
        return Axis(title, *ends, Unit(suffix=f" log {measure.name}"), "log")
    return Axis(title, *snapped(low, high), replace(PLAIN, suffix=f" {measure.name}"))


def _curves(found: list[_Compared], about: str, s: Settings) -> Chart:
    neutral, points = _measure(s).neutral, [outline_of(each.contrast) for each in found]
    spans = [gap_window(x, each.ends, neutral) for each, (x, _) in zip(found, points, strict=True)]
    axis = _axis(s, spans, found)
    if axis.kind == "log":  # The density of the log, so that equal areas are equal chances.
        points = [(x[x > 0], (y * x * math.log(10))[x > 0]) for x, y in points]
    shown = [np.where((x >= axis.low) & (x <= axis.high), y, 0) for x, y in points]
    top = max(float(y.max()) for y in shown) or 1
    chart = Chart("", about, axis, heights(top))
    if axis.low <= neutral <= axis.high:  # Under the curves, one of which may have a spike there.
        chart.upright("No difference", neutral, styles.DATA)
    for i, (each, (x, y), visible) in enumerate(zip(found, points, shown, strict=True), 1):
        style, y = styles.series(i), np.minimum(y, 3 * top)
        shade(chart, x, y, (each.ends[0], each.ends[2]), style)
        chart.line(each.name, x, y, style, 3)
        if len(found) > 1:
            chart.label(each.name, x[visible.argmax()], visible.max(), style)
    return chart


def headline(s: Settings) -> Scene:
    model, measure = arms.model(s), _measure(s)
    posteriors = model.posteriors(s)
    found, above = _compared(posteriors, s), f"Chance that it is above {measure.neutral}"
    facts, tables = [], []
    if len(found) == 1:
        (only_one,) = found
        answer = (
            f"The {_what(s, only_one.name)} is about {strong(only_one.median)}"
            f" ({level(s)} range: {strong(only_one.span)})."
        )
        # Under a prior with a spike or a list, two groups can be exactly alike.
        contrast = only_one.contrast
        tie = contrast.cdf(measure.neutral) - contrast.prob_below(measure.neutral)
        alike = [Fact(f"Of exactly {measure.neutral}", chance(tie))] * (tie > 1e-9)
        facts = [Fact(above, only_one.above), *alike, *beliefs.estimates(posteriors, s)]
    else:
        medians = listed([f"{strong(each.median)} for {each.name}" for each in found], 4)
        answer = f"Against {setup.names(s)[0]}, the {measure.name} is about {medians}."
        rows = [[each.name, each.span, each.above] for each in found]
        tables = [Table("Each group", ["Group", f"{level(s)} plausible range", above], rows)]
    notes = [
        f"The range of the {measure.name} has equal tails." * (s[INTERVAL] == "highest"),
        checks.allowed_for(s),
        model.data.provenance(s),
    ]
    asked = f"the chance that the {_what(s, found[0].name)} is above {measure.neutral}"
    return Scene(
        answer,
        [*facts, beliefs.prior_fact(s)],
        [_curves(found, answer, s)],
        tables,
        notes,
        checks.alerts(checks.findings(s)),
        guessable=a_chance(asked, found[0].contrast.prob_above(measure.neutral)),
    )


def steps(s: Settings) -> Scene:
    measure, first, rows = _measure(s), setup.names(s)[0], beliefs.steps(s)
    tail = r"\int \posterior{p(x)} \, P(\text{above } #1 \mid #2 = x) \, dx = #3"
    for each in _compared(arms.model(s).posteriors(s), s):
        rows += [
            (capital(_what(s, each.name)), formula(measure.latex, each.name, first)),
            (f"Its median, and {level(s)} range", f"{each.median} ({each.span})"),
            (
                f"Chance that it is above {measure.neutral}",
                formula(tail, measure.neutral, first, each.above),
            ),
        ]
    answer = f"Each group is updated alone. The {measure.name} is integrated numerically."
    return working(answer, rows)


def prior_matters(s: Settings) -> Scene:
    """Among several groups, for the one that the priors move most."""
    measure, priors = _measure(s), beliefs.alternatives(s)
    under = {"Yours": _compared(arms.model(s).posteriors(s), s)}
    for name in list(priors)[1:]:
        with suppress(InputError):  # A vague prior gives no result until there are data.
            under[name] = _compared(arms.updated(s, priors[name]), s)

    def moved(group: int) -> float:
        ends = np.array([found[group].ends[::2] for found in under.values()])
        ends = np.log(ends) if measure.neutral and ends.min() > 0 else ends
        return float(np.abs(ends - ends[0]).max() / (np.ptp(ends[0]) or 1))

    group = max(range(s[setup.ARMS] - 1), key=moved)
    found = {name: each[group] for name, each in under.items()}
    verdict, how = ("Hardly.", "under") if moved(group) <= NOTICEABLE else ("Yes.", "over")
    answer = (
        f"{strong(verdict)} Other reasonable priors move an end of the plausible range of the"
        f" {_what(s, found['Yours'].name)} by {how} a tenth of its width."
    )
    bars = [
        Bar(name, c.span, c.ends[1], styles.series(i), (c.ends[0], c.ends[2]))
        for i, (name, c) in enumerate(found.items(), 1)
    ]
    axis = _axis(s, [(c.ends[0], c.ends[2]) for c in found.values()], list(found.values()))
    chart = bar_chart(answer, axis, bars)
    if axis.low <= measure.neutral <= axis.high:
        threshold(chart, "", measure.neutral, styles.DATA)
    rows = [[name, beliefs.named(priors[name], s), c.median, c.above] for name, c in found.items()]
    header = ["Prior", "Which is", "Median", f"Chance that it is above {measure.neutral}"]
    table = Table("The same data under each prior", header, rows)
    return Scene(answer, charts=[chart], tables=[table], notes=[arms.model(s).prior_in_words(s)])
