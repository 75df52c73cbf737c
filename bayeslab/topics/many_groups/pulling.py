"""Each raw figure pulled towards the rest, and how well that foretold the rest of a season."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Chart
from bayeslab.core.formats import PERCENT, capital, chance, exact_percent, number
from bayeslab.core.guesses import Guessable
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.core.textbook import term
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.models.intervals import LEVEL
from bayeslab.topics.many_groups import pictures
from bayeslab.topics.many_groups.groups import Groups
from bayeslab.topics.many_groups.model import provenance
from bayeslab.topics.many_groups.pictures import MOST_NAMED, SEEN
from bayeslab.topics.many_groups.shipped import REST_OF_THE_SEASON
from bayeslab.topics.many_groups.slider import POOLING, is_fixed

# The chance at which a group is called the best.
_SURE = 0.95
_PROBABLE = 2 / 3
_LATER = replace(styles.LIKELIHOOD, dash="solid")


def _estimates(groups: Groups, s: Settings) -> tuple[Floats, float]:
    """Each group's, and the average that they are pulled towards."""
    pooled = groups.pooled
    return pooled.pulled(s[POOLING]) if is_fixed(s) else (pooled.means, pooled.average)


def _heights(groups: Groups) -> Floats:
    """The smallest groups on top, and those of one size in the order of their figures."""
    seen = groups.seen
    sizes = -seen.spreads if seen.form == "estimate" else seen.sizes
    return pictures.heights(np.lexsort((-groups.sign * groups.pooled.raw, sizes)))


def _chart(
    groups: Groups, about: str, estimates: Floats, average: float, named: Sequence[int] = ()
) -> Chart:
    pooled, names, y = groups.pooled, groups.names, _heights(groups)
    count, order = len(names), np.argsort(-y)
    title = capital(groups.size_name)
    if count > MOST_NAMED:
        ticks = {
            int(row): groups.size(order[row]) for row in np.linspace(0, count - 1, 6, dtype=int)
        }
    elif groups.seen.form != "estimate" and not np.ptp(groups.seen.sizes):
        title, ticks = "", {row: pictures.short(names[at]) for row, at in enumerate(order)}
    else:
        title = f"{capital(groups.one)} ({groups.size_name})"
        ticks = {
            row: f"{pictures.short(names[at])} ({groups.size(at)})" for row, at in enumerate(order)
        }
    x = pictures.value_axis(groups, pictures.in_scale(groups), pooled.means, pooled.average)
    chart = Chart("", about, x, pictures.row_axis(title, count, ticks))
    size = pictures.dot_size(count)
    raw, estimates = (pictures.on_scale(chart, each) for each in (pooled.raw, estimates))
    pictures.along(chart, "", (raw, estimates), y, styles.DERIVED, min(size / 6, 60 / count**0.75))
    chart.dots("Seen", raw, y, SEEN, 0.75 * size, 0.8)
    chart.dots("Pooled", estimates, y, styles.POSTERIOR, size)
    pictures.mark_average(chart, groups, average)
    pictures.mark_off_scale(chart, groups, y)
    pictures.name_rows(chart, groups, [at for at in named if at != groups.found], estimates, y)
    if (at := groups.found) is not None:
        pictures.point_out(chart, names[at] * (count > MOST_NAMED), raw[at], y[at])
    return chart


def _headline(groups: Groups, featured: int, likeliest: int) -> str:
    names, pooled = groups.names, groups.pooled
    sure = groups.ranking.best[likeliest]
    raw, estimate = groups.show(pooled.raw[featured]), groups.show(pooled.means[featured])
    jointly = "joint " * ((pooled.raw == pooled.raw[featured]).sum() > 1).item()
    seems = f"looks {jointly}best, at" if groups.found is None else "shows"
    looks = f"{names[featured]} {seems} {raw}. Pooled with the rest, that " + (
        "still holds." if raw == estimate else f"becomes {strong(estimate)}."
    )
    who = f"{strong(names[likeliest])}, with a {strong(chance(sure, _SURE))} chance."
    if sure >= _SURE:
        return f"{looks} The best is very likely {who}"
    if sure >= _PROBABLE:
        return f"{looks} The best is probably {who}"
    return f"{looks} No one is clearly best. The likeliest is {who}"


def _warning(groups: Groups, worse: list[int]) -> str:
    """A group that does badly can matter more than which does best."""
    figure = f", at {groups.show(groups.pooled.means[worse[0]])}" * (len(worse) == 1)
    return f"{groups.those(worse, 1 + (len(worse) == 2))} clearly worse than average{figure}."


def _what_if(groups: Groups, pooling: float, featured: int, estimates: Floats) -> str:
    names = groups.names
    if pooling == 1:
        return (
            f"With {strong('complete pooling')}, all {len(names):,} {groups.noun} get"
            f" {strong(groups.show(estimates[0]))}, as if every difference were luck."
        )
    raw, merits = groups.show(groups.pooled.raw[featured]), groups.sign * estimates
    leader = featured if merits[featured] >= merits.max() else int(merits.argmax())
    if pooling == 0:
        return (
            f"With {strong('no pooling')}, each figure is taken as it is, as if none of it were"
            f" luck. {names[leader]} leads with {strong(groups.show(estimates[leader]))}."
        )
    return (
        f"With {strong(exact_percent(pooling))} pooling, {names[featured]} goes from {raw} to"
        f" {strong(groups.show(estimates[featured]))}, and "
        + ("it leads." if leader == featured else f"{strong(names[leader])} leads.")
    )


def _spread(groups: Groups, values: Floats) -> str:
    low, high = groups.show(values.min()), groups.show(values.max())
    return low if low == high else f"{low.removesuffix(groups.words.unit.suffix)} to {high}"


def pulled_together(s: Settings) -> Scene:
    groups = Groups.of(s)
    pooled, names = groups.pooled, groups.names
    estimates, average = _estimates(groups, s)
    # The one that looks best, unless the user has asked for another.
    featured = int(np.lexsort((-pooled.precisions, -groups.sign * pooled.raw))[0])
    featured, verdict = featured if groups.found is None else groups.found, None
    # The same along the slider, so that the labels move with it.
    best = groups.ranking.best
    leader = featured if best[featured] >= best.max() - 1e-9 else int(best.argmax())
    worse = groups.clearly(s[LEVEL])[1] if groups.found is None else []
    if is_fixed(s):
        answer = _what_if(groups, s[POOLING], featured, estimates)
    else:
        answer = _headline(groups, featured, leader)
        answer += f" {_warning(groups, worse)}" if worse else ""
        verdict = "clear" if best[leader] >= _SURE else "unclear"
    chart = _chart(groups, answer, estimates, average, [featured, leader, *worse[:2]])
    low, high = pooled.pooling_interval(s[LEVEL])
    facts = [
        Fact(term(s, "Seen", "Unpooled"), _spread(groups, pooled.raw), SEEN),
        Fact(term(s, "Pooled", "Partially pooled"), _spread(groups, estimates), styles.POSTERIOR),
        Fact(
            term(s, "Pull towards the average", "Shrinkage factor"),
            f"{low:.0%} to {high:.0%} of the way",
        ),
    ]
    # Little pooling can leave a figure off the chart's scale.
    x = pictures.value_axis(groups, pooled.raw, pooled.means) if is_fixed(s) else chart.x
    x = x.padded(-0.02 / 1.04)
    label = f"the pooled figure for {names[featured]}"
    ends = (float(f"{end:.12g}") for end in (x.low, x.high))
    asked = Guessable(label, float(estimates[featured]), next(ends), next(ends), x.unit, x.title)
    notes = [f"{groups.allowed_for} {provenance(s)}".strip()]
    return Scene(answer, facts, [chart], [], notes, groups.alerts, verdict=verdict, guessable=asked)


def rest_of_the_season(s: Settings) -> Scene:
    groups = Groups.of(s)
    estimates, average = _estimates(groups, s)
    misses = np.abs(np.stack([groups.pooled.raw, estimates]) - REST_OF_THE_SEASON)
    raw, pooled = np.sqrt((misses**2).mean(axis=1))
    closer = int((misses[1] < misses[0] - 1e-12).sum())
    answer = (
        f"Over the rest of the season, the pooled figure was the closer for {strong(str(closer))}"
        f" of the {len(estimates)} {groups.noun}, and the raw figures' squared error was"
        f" {strong(number((raw / pooled) ** 2, digits=2))} times as large."
    )
    if s[POOLING] == 0:
        answer = f"With {strong('no pooling')} the two sets of figures are the same. Add some."
    chart = _chart(groups, answer, estimates, average)
    chart.dots("Rest of the season", REST_OF_THE_SEASON, _heights(groups), _LATER, 10)
    facts = [
        Fact("Seen: typical miss", PERCENT.gap(raw), replace(SEEN, role="other")),
        Fact("Pooled: typical miss", PERCENT.gap(pooled), styles.POSTERIOR),
        Fact("Rest of the season", _spread(groups, REST_OF_THE_SEASON), _LATER),
    ]
    return Scene(answer, facts, [chart], notes=[provenance(s)])
