"""From a user's rows to a history of lots, and to the totals that the page judges."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from bayeslab.core import spacing
from bayeslab.core.controls import Choice, Number, amount, share
from bayeslab.core.data_form import DataForm
from bayeslab.core.rounding import tidy
from bayeslab.core.rows import Rows
from bayeslab.core.settings import Changes, Settings
from bayeslab.data.sample import Sample
from bayeslab.inference.lots.control_chart import Kind, control_limits, phases
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.models.events import COUNT_DATA, EVENTS, EXPOSURE
from bayeslab.models.rate import RATE_DATA, SUCCESSES, TRIALS
from bayeslab.models.stories import STORY

MEASURE = Choice(
    "measure",
    "What is counted?",
    "items",
    {"items": "Defective items", "units": "Defects per unit"},
)
LIMIT = share("limit", "Limit on the defect rate", 0.1, spacing.shares(0.25))
UNIT_LIMIT = amount("unit_limit", "Limit, in defects a unit", 1, spacing.ratios(0.1, 10))
MOST_LOTS = 20_000
_GROUPS_OF_ITEMS = 30
_MOST_RECORDED_PHASES = 10


@dataclass(frozen=True)
class History:
    defects: Floats
    sizes: Floats
    # What one point is: a "lot", a "day" or a "group" of consecutive rows.
    noun: str
    # Where each phase starts and stops.
    cuts: list[int]
    # For each point, the position in the sample of a row of it.
    firsts: NDArray[np.intp]
    # The lots of the last phase that are too bad to belong with the rest of it.
    strays: list[int]

    def totals(self, start: int = 0, stop: int | None = None) -> tuple[int, float]:
        return int(self.defects[start:stop].sum()), tidy(self.sizes[start:stop].sum())

    def rate(self, start: int = 0, stop: int | None = None) -> float:
        defects, size = self.totals(start, stop)
        return defects / size

    @property
    def judged_from(self) -> int:
        """Lots are judged since their last shift. Single items are one inspection, judged whole."""
        return self.cuts[-2] if self.noun == "lot" else 0


def _recorded_cuts(sample: Sample) -> list[int]:
    """Phases that the file itself marks, by a column whose labels each make one run."""
    if sample.segments is None or not 1 < len(sample.segments.names) <= _MOST_RECORDED_PHASES:
        return []
    changes = np.flatnonzero(np.diff(sample.segments.codes)) + 1
    return (
        [0, *map(int, changes), len(sample.values)]
        if len(changes) < len(sample.segments.names)
        else []
    )


def history(data: Rows) -> History:
    sample, kind = data.sample, data.sample.kind
    rows = len(sample.values)
    single = kind == "rate" and sample.sizes.max() == 1
    lot_of_row: NDArray[np.intp] = np.arange(rows)
    noun = "lot"
    if single and sample.days is not None and sample.days.min() < sample.days.max():
        noun, lot_of_row = "day", np.unique(sample.days, return_inverse=True)[1]
    elif single or rows > MOST_LOTS:
        noun, lot_of_row = (
            "group",
            lot_of_row // -(-rows // (_GROUPS_OF_ITEMS if single else MOST_LOTS)),
        )
    elif sample.days is not None and (np.diff(sample.days) < np.timedelta64(0)).any():
        # An export often has its newest lot first.
        lot_of_row = np.argsort(np.argsort(sample.days, kind="stable"))
    defects, sizes = (
        np.bincount(lot_of_row, part).astype(float) for part in (sample.values, sample.sizes)
    )
    cuts = _recorded_cuts(sample) if np.array_equal(lot_of_row, np.arange(rows)) else []
    cuts = cuts or [0, *(phase.stop for phase in phases(defects, sizes, kind=kind))]
    latest = slice(cuts[-2], None)
    limits = control_limits(defects[latest], sizes[latest], sizes[latest], kind=kind)
    strays = [
        cuts[-2] + int(i) for i in np.flatnonzero(defects[latest] / sizes[latest] > limits.highs)
    ]
    if noun == "lot" and strays[-1:] == [len(sizes) - 1]:
        # The newest lot is the one to decide on, so earlier good lots must not hide it.
        cuts, strays = [*cuts[:-1], len(sizes) - 1, len(sizes)], []
    return History(defects, sizes, noun, cuts, np.unique(lot_of_row, return_index=True)[1], strays)


def kind_of(s: Settings) -> Kind:
    return "rate" if s[MEASURE] == "items" else "count"


def past_rows(s: Settings) -> Rows | None:
    """The history stays on show when the sliders have moved on to a new lot."""
    return next(data(s).at_hand(s), None)


def present_history(s: Settings) -> History | None:
    rows = past_rows(s)
    past = rows.once(history) if rows else None
    return past if past and len(past.sizes) > 1 else None


def _lot_numbers(s: Settings) -> list[float]:
    past = present_history(s)
    return [1, *spacing.up_to(len(past.sizes) if past else 2)]


BASE_FROM: Number[int] = Number(
    "baseline_from", "Baseline starts at", 1, 1, 10**7, placed=_lot_numbers
)
BASE_TO: Number[int] = Number("baseline_to", "Baseline ends at", 30, 1, 10**7, placed=_lot_numbers)


def _form(base: DataForm, kind: Kind, story: str, hint: str) -> DataForm:
    def totals(rows: Rows) -> Changes:
        past = rows.once(history)
        defects, size = past.totals(past.judged_from)
        return (
            {SUCCESSES: defects, TRIALS: int(size)}
            if kind == "rate"
            else {EVENTS: defects, EXPOSURE: size}
        )

    def fresh(rows: Rows) -> Changes:
        return {STORY: story, BASE_FROM: 1, BASE_TO: rows.once(history).cuts[1]}

    asks = [LIMIT if kind == "rate" else UNIT_LIMIT]
    return replace(
        base,
        hint=hint,
        totals=totals,
        fresh=fresh,
        asks=asks,
        purpose="lots",
        findings=replace(base.findings, of=lambda _: {}),
    )


ITEMS_DATA = _form(
    RATE_DATA,
    "rate",
    "defects",
    "A row for each lot, with its defects and its size; or a pass/fail row for each item.",
)
UNITS_DATA = _form(
    COUNT_DATA,
    "count",
    "flaws",
    "A row for each lot, with its defects and the units (or area, or hours) inspected.",
)


def data(s: Settings) -> DataForm:
    return ITEMS_DATA if s[MEASURE] == "items" else UNITS_DATA


def stretch(past: History, start: int, stop: int) -> str:
    return (
        f"{past.noun} {stop:,}" if stop - start == 1 else f"{past.noun}s {start + 1:,} to {stop:,}"
    )


def stretches(past: History) -> list[tuple[int, int]]:
    return list(pairwise(past.cuts))
