"""A history of lots: the control chart, and a prior for the next lot."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Chart, from_zero
from bayeslab.core.formats import brief, capital, counted, number
from bayeslab.core.groups import flatten
from bayeslab.core.page import Lead
from bayeslab.core.rows import Rows
from bayeslab.core.scene import Fact, Scene, Table, strong
from bayeslab.core.settings import Changes, Settings
from bayeslab.data.mapping.groups import FEWEST_GROUPS, MOST_GROUPS
from bayeslab.data.sample import Labels, Sample
from bayeslab.errors import InputError
from bayeslab.inference.lots.control_chart import Phase
from bayeslab.inference.lots.predictive import Rate
from bayeslab.inference.numerics.arrays import Indices
from bayeslab.topics.quality_control import lots
from bayeslab.topics.quality_control.controls import MEASURE
from bayeslab.topics.quality_control.lots import BASE_FROM, BASE_TO, History
from bayeslab.topics.quality_control.rule import model

_MOST_DRAWN = 600
_MOST_LISTED = 50
# On this chart the lots are given, and the limits are worked out from them.
_LOTS = replace(styles.POSTERIOR, role="given")
_LIMITS = replace(styles.LIMIT, role="other")
_CENTRE = replace(styles.GUIDE, role="other")


def _baseline(past: History, s: Settings) -> tuple[int, int]:
    stop = min(s[BASE_TO], len(past.firsts))
    if s[BASE_FROM] > stop:
        raise InputError(
            f"The baseline cannot start at {s[BASE_FROM]:,} and end at {stop:,}. Move its start"
            " back."
        )
    return s[BASE_FROM] - 1, stop


def has_history(s: Settings) -> bool:
    return lots.present_history(s) is not None


def start_next_lot(s: Settings) -> Changes:
    past, chosen = lots.present_history(s), model(s)
    assert past
    prior = chosen.prior_form.changes(past.chart.now.next_lot, s)
    nothing_seen = dict.fromkeys(flatten(chosen.data.summary), 0)
    return {**prior, **nothing_seen, **chosen.data.findings.anew(None)}


def _can_be_pooled(s: Settings) -> bool:
    past = lots.present_history(s)
    return bool(
        past and past.has_lots and s[MEASURE] == "items" and len(past.firsts) >= FEWEST_GROUPS
    )


def _as_groups(s: Settings) -> Rows:
    past = lots.present_history(s)
    assert past
    every = np.arange(len(past.firsts))
    kept, counts = every[-MOST_GROUPS:], past.chart.lots[-MOST_GROUPS:]
    names = Labels(kept - kept[0], tuple(capital(past.order.span(at, at + 1)) for at in kept))
    account = f"The newest {len(kept):,} only." * (len(kept) < len(every))
    sample = Sample("rate", counts.defects, counts.sizes, kept + 1, account, names)
    sample = replace(sample, group_noun=past.order.noun)
    return Rows(sample, "the quality page", f"each of its {past.order.noun}")


def _pooling_query(s: Settings) -> dict[str, str]:
    words = model(s).words(s)
    return {"kind": "rate", "lower": "true", "event_name": words.events, "trial_name": words.sizes}


TO_GROUPS = Lead(
    "Which lot is really best?", "many_groups", _pooling_query, _can_be_pooled, _as_groups
)


def _chart(past: History, phases: Sequence[Phase], odd: Indices, s: Settings) -> Chart:
    counts, chosen = past.chart.lots, model(s)
    rates = counts.defects / counts.sizes
    # A long history is thinned for drawing, but every unusual lot is counted.
    drawn = np.union1d(
        np.arange(0, len(rates), len(rates) // _MOST_DRAWN + 1),
        [at for phase in phases for at in (phase.start, phase.stop - 1)],
    )
    marked, parts = odd[:: len(odd) // _MOST_DRAWN + 1], []
    for phase in phases:
        sizes = counts.sizes[drawn[(drawn >= phase.start) & (drawn < phase.stop)]]
        fewest, most = phase.usual.limits(sizes, past.chart.tail)
        parts.append([fewest / sizes, most / sizes, np.full(len(sizes), phase.usual.lots.rate)])
    lows, highs, centres = np.concatenate(parts, axis=1)
    y = from_zero(
        chosen.words(s).axis, 1.1 * max(rates.max(), np.median(highs), highs[-1]), chosen.unit(s)
    )
    y = replace(y, low=-0.03 * y.high, high=min(y.high, 1.15) if counts.bounded else y.high)
    chart = Chart(
        "", "", past.order.axis(len(rates), past.order.noun if past.has_lots else "rows"), y
    )
    start, stop = _baseline(past, s)
    chart.band([start + 0.5, stop + 0.5], 0, y.high, styles.DATA, 0.1)
    chart.label("Baseline", (start + stop + 1) / 2, y.high, styles.DATA)
    steps = np.repeat(np.append(drawn, len(rates)) + 0.5, 2)[1:-1]
    chart.line("Lower limit", steps, np.repeat(lows, 2), _LIMITS, 1.5)
    chart.line("Upper limit", steps, np.repeat(highs, 2), _LIMITS, 1.5)
    chart.label("Control limits", len(rates), min(highs[-1], y.high), _LIMITS)
    chart.line("", steps, np.repeat(centres, 2), _CENTRE, 1.5)
    chart.line("", drawn + 1, rates[drawn], _LOTS, 1, 0.5)
    chart.dots("Rate", drawn + 1, rates[drawn], _LOTS, 7 if len(drawn) < 150 else 4)
    chart.dots("Unusual", marked + 1, rates[marked], styles.ALERT, 13)
    return chart


def _unusual(past: History, odd: Indices, s: Settings) -> Table:
    rows, counts = lots.past_rows(s), past.chart.lots
    assert rows
    sample = rows.sample
    body = [
        [
            capital(past.order.span(at, at + 1)),
            f"row {sample.rows[row]:,}" + ("" if sample.days is None else f", {sample.days[row]}"),
            f"{brief(counts.defects[at])} in {brief(counts.sizes[at])}",
            model(s).unit(s).show(counts[at : at + 1].rate),
        ]
        for at, row in zip(odd, past.firsts[odd], strict=True)
    ]
    return Table(f"Unusual {past.order.noun}", ["Which", "In the data", "Defects", "Rate"], body)


def control_chart(s: Settings) -> Scene:
    past, unit = lots.present_history(s), model(s).unit(s)
    assert past
    order, counts, (start, stop) = past.order, past.chart.lots, _baseline(past, s)
    phases = past.chart.with_baseline(start, stop)
    odd = np.concatenate([phase.freaks for phase in phases])
    spans = [
        (order.span(phase.start, phase.stop), unit.show(phase.usual.lots.rate))
        for phase in past.chart.phases
    ]
    spans[-1] = past.judged, spans[-1][1]
    *before, now = (strong(f"{rate} in {span}") for span, rate in spans[-2:])
    answer = f"The process {f'went from {before[0]} to' if before else 'ran at'} {now}."
    crosses = f"Outside the control limits, and marked with a cross: {order.named(odd)}."
    answer += f" {crosses if len(odd) else 'Nothing is outside the control limits.'}"
    chart = _chart(past, phases, odd, s)
    chart.about = answer

    prior, items = Rate(past.chart.now.next_lot), model(s).words(s).sizes
    facts = [
        Fact(
            f"All {counted(len(counts), order.noun)}",
            f"{brief(counts.defects.sum())} in {brief(counts.sizes.sum())}",
        ),
        Fact(
            f"Average defects in the baseline, {order.span(start, stop)}",
            number(counts.defects[start:stop].mean(), digits=5),
        ),
        Fact(
            f"Prior for the next lot, from {past.judged}",
            f"{unit.show(prior.belief.mean)}, worth {number(prior.worth)} {items}",
            replace(styles.PRIOR, role="other"),
        ),
    ]
    tables = []
    if before:
        rows = [[capital(span), rate] for span, rate in spans]
        title = "Lasting shifts, as recorded or else as estimated"
        tables.append(Table(title, ["Stretch", "Rate, without unusual lots"], rows))
    if len(odd):
        tables.append(_unusual(past, odd[-_MOST_LISTED:], s))
    notes = []
    if len(also := np.setdiff1d(start + counts[start:stop].beyond_three_sigma(), odd)):
        notes.append(
            "In the baseline, a textbook chart, which allows for chance alone, would also mark"
            f" {order.named(also)}."
        )
    if phases != list(past.chart.phases):
        notes.append("Your baseline sets the limits on this chart only, and not the verdict.")
    return Scene(answer, facts, [chart], tables, notes)
