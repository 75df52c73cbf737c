"""From a user's rows to the arms of a test, by day and by segment."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayeslab.core import spacing
from bayeslab.core.controls import Changes, Control, Settings
from bayeslab.core.formats import brief
from bayeslab.core.rows import DataForm, Rows
from bayeslab.data.classics import ORANGE_JUICE
from bayeslab.data.sample import Floats, Kind, Sample
from bayeslab.errors import InputError
from bayeslab.inference.arms.checks import Reversal, day_spread, reversal
from bayeslab.inference.arms.verdict import Metric
from bayeslab.models import events, mean, rate
from bayeslab.models.priors import COUNT_PRIOR, NOISE
from bayeslab.topics.ab_test import setup
from bayeslab.topics.ab_test.setup import (
    ALL_ARMS,
    ARMS,
    LOWER,
    METRIC,
    MOST_ARMS,
    REVERSED,
    SPLIT,
    TABLE,
)

_MOST_SEGMENTS = 1000


@dataclass(frozen=True)
class Sums:
    """A row for each arm, and a column for each day or segment.

    For a mean, values are taken from `centre`, so that their squares lose no digits.
    """

    totals: Floats
    sizes: Floats
    squares: Floats
    centre: float


def _sums(sample: Sample, metric: Metric, columns: NDArray[np.intp]) -> Sums:
    assert sample.groups
    shape = len(sample.groups.names), int(columns.max()) + 1
    cells = sample.groups.codes * shape[1] + columns

    def summed(values: Floats) -> Floats:
        return np.bincount(cells, values, shape[0] * shape[1]).astype(float).reshape(shape)

    if metric != "mean":
        return Sums(summed(sample.values), summed(sample.sizes), np.zeros(shape), 0.0)
    centre = float(sample.values.mean())
    offsets = sample.values - centre
    within = 0 if sample.sds is None else sample.sds**2 * np.maximum(sample.sizes - 1, 0)
    squares = offsets**2 * sample.sizes + within
    return Sums(summed(offsets * sample.sizes), summed(sample.sizes), summed(squares), centre)


def by_day(sample: Sample, metric: Metric) -> tuple[NDArray[np.datetime64], Sums] | None:
    if sample.days is None:
        return None
    days, columns = np.unique(sample.days, return_inverse=True)
    return days, _sums(sample, metric, columns)


def by_segment(sample: Sample, metric: Metric) -> Sums | None:
    return _sums(sample, metric, sample.segments.codes) if sample.segments else None


def reversals(sample: Sample, metric: Metric) -> dict[int, Reversal]:
    """The arms whose difference from the control turns round within segments."""
    sums = by_segment(sample, metric)
    if sums is None:
        return {}
    found = {
        arm: reversal(sums.totals[[0, arm]], sums.sizes[[0, arm]], metric, sums.squares[[0, arm]])
        for arm in range(1, len(sums.totals))
    }
    return {arm: turn for arm, turn in found.items() if turn}


def _totals(sample: Sample, metric: Metric) -> Changes:
    names = sample.groups.names if sample.groups else ()
    if not sample.groups or len(names) < 2:
        raise InputError(
            "A test needs at least 2 arms. Choose the column that names the arm, or add a file or"
            " sheet for each arm."
        )
    if len(names) > MOST_ARMS:
        raise InputError(
            f"That column has {len(names):,} arms, and the limit is {MOST_ARMS}. Choose another, or"
            " filter the rows."
        )
    if sample.segments and (segments := len(sample.segments.names)) > _MOST_SEGMENTS:
        raise InputError(
            f"That column has {segments:,} segments, and the limit is {_MOST_SEGMENTS:,}. Choose"
            " another, or none."
        )
    daily = by_day(sample, metric)
    changes: dict[Control[Any], Any] = {ARMS: len(names), REVERSED: bool(reversals(sample, metric))}
    for i, (arm, name) in enumerate(zip(ALL_ARMS, names, strict=False)):
        own = sample.groups.codes == i
        values, sizes = sample.values[own], sample.sizes[own]
        figures: list[float] = [values.sum(), sizes.sum()]
        if metric == "mean":
            size, centre, sd = mean.summary(
                values, sizes, None if sample.sds is None else sample.sds[own]
            )
            figures = [centre, size, sd]
        for control, value in zip(arm.figures(metric), figures, strict=True):
            changes[control] = type(control.default)(spacing.tidy(value))
        spread = (
            day_spread(daily[1].totals[i], daily[1].sizes[i], metric, daily[1].squares[i])
            if daily
            else 1
        )
        changes |= {arm.name: arm.name.fitted(name), arm.spread: float(f"{spread:.6g}")}
    return changes


def _digest(s: Settings) -> str:
    kind, unit, lines = setup.metric(s), setup.unit(s), []
    for arm, name in zip(ALL_ARMS, setup.names(s), strict=False):
        total, size, *_ = (s[control] for control in arm.figures(kind))
        summed = f"{brief(total)} in {brief(size)} ({unit.show(total / size)})"
        lines.append(f"{name}: {f'mean {brief(total)} of {size:,}' if kind == 'mean' else summed}")
    return "; ".join(lines)


def _form(metric: Metric, kind: Kind, hint: str) -> DataForm:
    hint += " Name the arm in a column, or give a file or sheet for each arm."
    return DataForm(
        kind,
        hint,
        TABLE,
        partial(_totals, metric=metric),
        asks=[SPLIT, LOWER],
        digest=_digest,
        grouped=True,
    )


JUICE = Rows("rate", replace(ORANGE_JUICE, groups=ORANGE_JUICE.segments, segments=None))
_FORMS = {
    "rate": replace(
        _form("rate", "rate", "A row for each visitor, or rows of conversions and visitors."),
        open_mind=lambda _: rate.FLAT_PRIOR,
        shipped=lambda _: JUICE,
    ),
    "count": replace(
        _form("count", "count", "Rows of events, with their exposure."),
        open_mind=lambda sample: events.open_mind(
            COUNT_PRIOR, sample.values.sum(), sample.sizes.sum()
        ),
    ),
    "mean": replace(
        _form("mean", "measurement", "One value in each row."),
        open_mind=mean.open_mind,
        unless_set={NOISE: mean.guessed_noise},
    ),
}


def data(s: Settings) -> DataForm:
    return _FORMS[s[METRIC]]
