"""From a history of lots to the totals that the page judges, and the findings beside them."""

import math
from dataclasses import dataclass, replace

import numpy as np

from bayeslab.core import spacing
from bayeslab.core.controls import Number
from bayeslab.core.data_form import DataForm
from bayeslab.core.rounding import tidy
from bayeslab.core.rows import Rows
from bayeslab.core.settings import Changes, Settings
from bayeslab.data.sample import Sample
from bayeslab.inference.lots.control_chart import ControlChart, control_chart
from bayeslab.inference.lots.counts import Lots
from bayeslab.inference.numerics.arrays import Indices, floats
from bayeslab.inference.observations import Observations
from bayeslab.inference.variation import ALARM, FURTHER_ALARM
from bayeslab.models import allowance
from bayeslab.models.events import COUNT_DATA, EVENTS, EXPOSURE
from bayeslab.models.rate import RATE_DATA, SUCCESSES, TRIALS
from bayeslab.models.stories import STORY
from bayeslab.topics.quality_control import findings
from bayeslab.topics.quality_control.controls import LIMIT, MEASURE, UNIT_LIMIT
from bayeslab.topics.quality_control.order import Order, order_of

_MOST_RECORDED_PHASES = 10


@dataclass(frozen=True)
class History:
    order: Order
    chart: ControlChart
    # For each lot, the position in the sample of its first row.
    firsts: Indices

    @property
    def has_lots(self) -> bool:
        """Runs are cut from one inspection, so none is set aside, and none is the newest lot."""
        return self.order.noun != "runs"

    @property
    def newest_leads(self) -> bool:
        return self.has_lots and self.chart.newest_is_worse

    @property
    def judged(self) -> str:
        return self.order.span(self.chart.phases[-1].start, len(self.firsts) - self.newest_leads)


def history(rows: Rows) -> History:
    sample, order = rows.sample, order_of(rows.sample)
    defects, sizes = (floats(np.bincount(order.places, x)) for x in (sample.values, sample.sizes))
    firsts = np.empty(len(sizes), dtype=np.intp)
    firsts[order.places[::-1]] = np.arange(len(order.places))[::-1]
    chart = control_chart(
        Lots(defects, sizes, sample.kind), _recorded(sample, firsts), aside=order.noun != "runs"
    )
    return History(order, chart, firsts)


def _recorded(sample: Sample, firsts: Indices) -> list[int]:
    """Phases that the file itself marks, by a column whose labels each make one run."""
    if sample.segments is None or len(sample.segments.names) > _MOST_RECORDED_PHASES:
        return []
    changes = np.flatnonzero(np.diff(sample.segments.codes[firsts])) + 1
    return list(map(int, changes)) if len(changes) < len(sample.segments.names) else []


def _counts(lots: Lots) -> tuple[int, float]:
    return int(lots.defects.sum()), tidy(lots.sizes.sum())


def _totals(rows: Rows) -> Changes:
    past = rows.once(history)
    controls = (SUCCESSES, TRIALS) if rows.sample.kind == "rate" else (EVENTS, EXPOSURE)
    judged = past.chart.lots[-1:] if past.newest_leads else past.chart.now.lots
    return dict(zip(controls, _counts(judged), strict=True))


def _allowance(sample: Sample, past: History) -> Changes:
    """Between the lots that are judged and between their days, or within a lot that is alone."""
    now, noun = past.chart.now, past.order.noun
    if len(past.firsts) == 1:
        return allowance.carried(
            *allowance.found_among(sample, sample.values, sample.sizes, sample.kind)
        )
    periods = sample.periods
    if periods is not None:
        periods = np.unique(periods[past.firsts[past.chart.judged]], return_inverse=True)[1]
    lots = replace(sample, sizes=now.lots.sizes, ids=None, periods=periods, tallied=False)
    # Runs are of our own making, so it takes more to say that they differ.
    tests = 1 if past.has_lots else round(ALARM / FURTHER_ALARM)
    factor, units, among = allowance.found_among(
        lots, now.lots.defects, now.lots.sizes, sample.kind, tests=tests
    )
    if past.has_lots and now.variation > factor:
        factor, units, among = now.variation, len(now.lots), noun
    return allowance.carried(factor, units, noun if among == "rows" else among)


def _findings(rows: Rows) -> Changes:
    past = rows.once(history)
    chart, order, last = past.chart, past.order, len(past.firsts) - 1
    found = dict(_allowance(rows.sample, past))
    start, freaks = chart.phases[-1].start, chart.freaks
    if not last or not (past.has_lots or start or len(freaks)):
        return found
    found[findings.JUDGED], other = past.judged, chart.lots[:start]
    if start:
        before = chart.phases[-2]
        found[findings.EARLIER] = order.span(before.start, before.stop)
        found[findings.EARLIER_RATE] = float(f"{before.usual.lots.rate:.6g}")
    if past.has_lots:
        other = chart.now.lots if past.newest_leads else chart.lots[-1:]
        found[findings.NEWEST] = order.span(last, last + 1)
        found[findings.DISPERSION] = float(f"{chart.now.dispersion:.4g}")
        if last in freaks[-1:]:
            found[findings.NEWEST_IS] = "worse" if past.newest_leads else "better"
            freaks = freaks[:-1]
    found[findings.FREAKS] = order.named(freaks)
    found[findings.FREAKS_KEPT] = bool(np.isin(freaks[freaks >= start], chart.judged).any())
    found[findings.OTHER_DEFECTS], found[findings.OTHER_SIZE] = _counts(other)
    return found


def past_rows(s: Settings) -> Rows | None:
    """The history stays on show when the sliders have moved on to a new lot."""
    return next((ITEMS_DATA if s[MEASURE] == "items" else UNITS_DATA).at_hand(s), None)


def present_history(s: Settings) -> History | None:
    rows = past_rows(s)
    past = rows.once(history) if rows else None
    return past if past and len(past.firsts) > 1 else None


def _places(s: Settings) -> list[float]:
    past = present_history(s)
    return [1, *spacing.up_to(len(past.firsts) if past else 2)]


_COUNTED = "Lots are counted from the oldest, whatever their names."
BASE_FROM: Number[int] = Number(
    "baseline_from", "Baseline starts at", 1, 1, 10**7, placed=_places, help=_COUNTED
)
BASE_TO: Number[int] = Number(
    "baseline_to", "Baseline ends at", 30, 1, 10**7, placed=_places, help=_COUNTED
)


def _form(base: DataForm, story: str, limit: Number[float], hint: str) -> DataForm:
    def observations(s: Settings) -> list[Observations]:
        totals = base.observations(s)[0]
        return [findings.newest(totals, s) if findings.newest_leads(s) else totals]

    def digest(s: Settings) -> str:
        which = s[findings.NEWEST if findings.newest_leads(s) else findings.JUDGED]
        since = ", since a shift" if s[findings.EARLIER] and not findings.newest_leads(s) else ""
        return base.figures(s) + (f" ({which}{since})" if which else "")

    def fresh(s: Settings) -> Changes:
        last = s.upload.once(history).chart.phases[0].stop if s.upload else BASE_TO.default
        return {STORY: story, BASE_FROM: 1, BASE_TO: last}

    return replace(
        base,
        hint=hint,
        observations=observations,
        totals=_totals,
        findings=replace(base.findings, controls=findings.CONTROLS, of=_findings),
        fresh=fresh,
        # The example's limit is nobody's own.
        suggested=lambda s: {**base.suggested(s), limit: math.inf},
        digest=digest,
        asks=[limit],
        in_a_link=(
            "The link carries the totals and what was found among the lots, with the names of a"
            " few. It gives the same answer, without the chart of the lots."
        ),
        purpose="lots",
    )


ITEMS_DATA = _form(
    RATE_DATA,
    "defects",
    LIMIT,
    "A row for each lot, with its defects and its size; or a pass/fail row for each item.",
)
UNITS_DATA = _form(
    COUNT_DATA,
    "flaws",
    UNIT_LIMIT,
    "A row for each lot, with its defects and the units (or area, or hours) inspected.",
)
