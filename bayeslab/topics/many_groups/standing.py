"""Where each group stands: against the average, among the others, and before it has been seen."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.formats import capital, chance, counted
from bayeslab.core.page import HIDE
from bayeslab.core.scene import Scene, Table, strong
from bayeslab.core.settings import Settings
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics.arrays import Floats, Indices
from bayeslab.models.intervals import LEVEL, level
from bayeslab.topics.many_groups import pictures
from bayeslab.topics.many_groups.groups import Groups
from bayeslab.topics.many_groups.pictures import MOST_NAMED, SEEN
from bayeslab.topics.many_groups.slider import is_fixed

_MOST_RANKED = 15
_MOST_LISTED = 3
# Past this, the ranges lie too close for a line each.
_MOST_LINES = 100


def _notes(s: Settings) -> list[str]:
    return ["This uses the data's own pooling, and not the slider's."] * is_fixed(s)


def _best_first(s: Settings, merits: Floats) -> Indices:
    """While the result is hidden, the order must not give it away."""
    return np.arange(len(merits)) if s[HIDE] else np.argsort(-merits, kind="stable")


def _ticks(groups: Groups, s: Settings, order: Indices, chances: Floats) -> dict[int, str]:
    def rough(x: float) -> str:
        return (
            "" if s[HIDE] else " · " + ("<1%" if x < 0.005 else ">99%" if x > 0.995 else f"{x:.0%}")
        )

    names = groups.names
    return {row: pictures.short(names[at]) + rough(chances[at]) for row, at in enumerate(order)}


def _ranks(first: int, last: int) -> str:
    return f"{first:,}" if first == last else f"{first:,} to {last:,}"


def _ranges(groups: Groups, s: Settings) -> tuple[Floats, Floats]:
    lows, highs = groups.pooled.intervals(s[LEVEL])
    return _flushed(lows, highs), highs


def _flushed(lows: ArrayLike, highs: ArrayLike) -> Floats:
    """With no event yet, a range can start at 10⁻⁷⁰. A reader is better served by 0."""
    return np.where(np.abs(lows) < 1e-4 * np.abs(highs), 0.0, lows)


def _chance_title(groups: Groups) -> str:
    return f"Chance {'better than' if groups.lower_is_better else 'above'} average"


def _chances(chances: Floats) -> list[str]:
    """To one decimal place, as a column should be."""
    return [
        "under 0.1%" if x < 0.0005 else "over 99.9%" if x > 0.9995 else f"{x:.1%}"
        for x in chances.tolist()
    ]


def _table(groups: Groups, s: Settings, order: Indices) -> Table:
    pooled, ranking = groups.pooled, groups.ranking
    (lows, highs), (firsts, lasts) = _ranges(groups, s), ranking.intervals(s[LEVEL])
    header = [
        *(capital(groups.one), capital(groups.size_name), "Seen", "Pooled"),
        *(f"{level(s)} range: from", "To", _chance_title(groups), "Rank", "Chance best"),
    ]
    values, count = np.concatenate([pooled.raw, pooled.means, lows, highs]), len(order)
    shown = groups.words.unit.column(values.tolist(), float((highs - lows).min()))
    better, best = _chances(groups.better_than_average), _chances(ranking.best)
    rows = [
        [
            *(groups.names[at], groups.size(at).removeprefix("±"), *shown[at::count]),
            *(better[at], _ranks(firsts[at], lasts[at]), best[at]),
        ]
        for at in order.tolist()
    ]
    return Table(f"All {count:,} {groups.noun}, the best first", header, rows)


def _against_the_average(groups: Groups, better: list[int], worse: list[int]) -> str:
    count = len(groups.names)
    if not (better or worse):
        return f"{strong('Not one')} of the {count:,} {groups.noun} can be told from the average."
    sides = [(better, "better than average"), (worse, "worse" + " than average" * (not better))]
    clear = [f"{groups.those(each, _MOST_LISTED)} clearly {side}" for each, side in sides if each]
    rest = count - len(better) - len(worse)
    others = f" {capital(counted(rest, groups.noun))} cannot be told from it."
    return f"{', and '.join(clear)}.{others * bool(rest)}"


def each_group(s: Settings) -> Scene:
    groups = Groups.of(s)
    pooled, names, chances = groups.pooled, groups.names, groups.better_than_average
    lows, highs = _ranges(groups, s)
    order, count = _best_first(s, groups.sign * pooled.means), len(names)
    better, worse = groups.clearly(s[LEVEL])
    answer = _against_the_average(groups, better, worse)
    title, ticks = _chance_title(groups), _ticks(groups, s, order[:MOST_NAMED], chances)
    if count > MOST_NAMED:
        title, ticks = f"{count:,} {groups.noun}", {0: "Best", count - 1: "Worst"}
    if s[HIDE]:
        title, ticks = "", ticks if count <= MOST_NAMED else {0: ""}
    x = pictures.value_axis(groups, lows, highs, pictures.in_scale(groups))
    chart = Chart("", answer, x, pictures.row_axis(title, count, ticks))
    y, size = pictures.heights(order), pictures.dot_size(count)
    if count <= _MOST_LINES:
        pictures.along(chart, "Plausible range", (lows, highs), y, styles.POSTERIOR, 0.3 * size)
    else:
        chart.region(*_outline(lows[order], highs[order]), styles.POSTERIOR, 0.45)
    chart.dots("Seen", pictures.on_scale(chart, pooled.raw), y, SEEN, 0.65 * size, 0.7)
    chart.dots("Pooled", pooled.means, y, styles.POSTERIOR, size)
    pictures.mark_average(chart, groups, pooled.average)
    pictures.mark_off_scale(chart, groups, y)
    if (at := groups.found) is None:
        pictures.name_rows(chart, groups, better[:_MOST_LISTED], highs, y)
        pictures.name_rows(chart, groups, worse[:_MOST_LISTED], lows, y)
    else:
        pictures.point_out(chart, names[at] * (count > MOST_NAMED), highs[at], y[at])
        span = groups.words.unit.span(lows[at], highs[at])
        side = "better than" if groups.lower_is_better else "above"
        answer = chart.about = (
            f"{names[at]} is plausibly {strong(span)}, with a {strong(chance(chances[at]))} chance"
            f" of being {side} the average."
        )
    key = (
        f"A line is a {level(s)} plausible range, and a square is what was seen. The chances allow"
        " for doubt about the average too."
    )
    return Scene(answer, [], [chart], [_table(groups, s, order)], [key, *_notes(s)], groups.alerts)


def _outline(lows: Floats, highs: Floats) -> tuple[Floats, Floats]:
    """Round ranges that lie too close for lines: down their low ends and up their high ones."""
    y = (0.5 - np.repeat(np.arange(len(lows) + 1.0), 2))[1:-1]
    return np.repeat(np.append(lows, highs[::-1]), 2), np.append(y, y[::-1])


def ranks(s: Settings) -> Scene:
    groups = Groups.of(s)
    ranking, names = groups.ranking, groups.names
    count, leader = len(names), int(ranking.best.argmax())
    firsts, lasts = ranking.intervals(s[LEVEL])
    needed = min(int((np.sort(ranking.best)[::-1].cumsum() < s[LEVEL]).sum()) + 1, count)
    answer = (
        f"{strong(names[leader])} is the likeliest to be best, but its true rank could be anywhere"
        f" from {strong(_ranks(firsts[leader], lasts[leader]))}. To be {level(s)} sure of having"
        f" the best, keep {strong(f'{needed:,}')} of the {count:,} {groups.noun}."
    )
    if needed == count:
        answer = (
            f"Any of the {count:,} {groups.noun} could be the best. {strong(names[leader])} is the"
            f" likeliest, and its true rank could be from"
            f" {strong(_ranks(firsts[leader], lasts[leader]))}."
        )
    elif needed == 1:
        sure = strong(chance(ranking.best[leader], s[LEVEL]))
        answer = f"{strong(names[leader])} has a {sure} chance of being the best of the {count:,}."
    if groups.found is not None:
        leader = groups.found
        answer = (
            f"The true rank of {names[leader]} is plausibly"
            f" {strong(_ranks(firsts[leader], lasts[leader]))} of {count:,}, and it has a"
            f" {strong(chance(ranking.best[leader]))} chance of being the best."
        )
    order = _best_first(s, -ranking.expected)
    if count > MOST_NAMED:
        # The one in the sentence is always drawn. Even the likeliest can have a modest mean rank.
        kept = [at for at in order if at != leader][: _MOST_RANKED - 1]
        order = order[:_MOST_RANKED] if s[HIDE] else order[np.isin(order, [*kept, leader])]
    last = count if s[HIDE] or count <= MOST_NAMED else int(lasts[order].max()) + 1
    x = Axis("True rank (1 is the best)", 1, last, kind="whole").padded(0.03)
    ticks = _ticks(groups, s, order, ranking.best)
    title = f"The leading {len(order)}" * (len(order) < count and not s[HIDE])
    y_axis = pictures.row_axis("Chance of being best" * (not s[HIDE]), len(order), ticks)
    chart, y = Chart(title, answer, x, y_axis), -np.arange(float(len(order)))
    inner = ranking.intervals(0.5)
    for name, (first, final), width in (("Plausible ranks", (firsts, lasts), 2), ("", inner, 7)):
        ends = first[order] - 0.15, final[order] + 0.15
        pictures.along(chart, name, ends, y, styles.POSTERIOR, width)
    chart.dots("Mean rank", ranking.expected[order], y, styles.POSTERIOR, 13)
    key = f"A dot is a mean rank, a thick line a 50% range and a thin line a {level(s)} range."
    return Scene(answer, charts=[chart], notes=[key, *_notes(s)], alerts=groups.alerts)


@lru_cache(maxsize=16)
def _curve(belief: Distribution) -> tuple[Floats, Floats, float]:
    """Points, densities, and the height to leave room for, which a pole at 0 does not set."""
    low, high = belief.interval(0.95)
    margin, (floor, ceiling) = (high - low) / 3, belief.support
    x = np.linspace(max(low - margin, floor), min(high + margin, ceiling), 161)[1:-1]
    x = np.unique(np.append(x, belief.quantile(np.linspace(0.1, 0.9, 33)).clip(x[0], x[-1])))
    densities = belief.pdf(x)
    return x, densities, float(densities.max()) or 1


def new_group(s: Settings) -> Scene:
    groups = Groups.of(s)
    belief, one = groups.pooled.new_group, groups.one
    (low, high), median, unit = belief.interval(s[LEVEL]), belief.median, groups.words.unit
    answer = (
        f"For a new {one}, of which nothing is known yet, expect about"
        f" {strong(unit.show(median, high - low))}. There is a {level(s)} chance that its true"
        f" figure lies from {strong(unit.span(float(_flushed(low, high)), high))}."
    )
    x, densities, top = _curve(belief)
    y_axis = Axis("", -0.08 * top, 1.2 * top, kind="bare", measures="Density")
    chart = Chart("", answer, pictures.value_axis(groups, x), y_axis)
    inside = x.clip(min(low, x[-1]), max(high, x[0]))
    chart.band(inside, 0, np.interp(inside, x, densities), styles.POSTERIOR)
    chart.line(f"A new {one}", x, densities, styles.POSTERIOR)
    chart.label(f"A new {one}", x[densities.argmax()], top, styles.POSTERIOR)
    raw = groups.pooled.raw
    chart.dots("Seen", raw, np.full(len(raw), -0.04 * top), SEEN, 6, 0.6)
    notes = [
        f"Each square is one {one}'s raw figure, with its luck still in it. The curve is the prior"
        f" that the {groups.noun} give to the next, and the first number is its median."
    ]
    return Scene(answer, charts=[chart], notes=notes + _notes(s))
