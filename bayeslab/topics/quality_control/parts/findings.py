"""What readings show beyond their count, mean and sd, as settings that a link carries."""

from dataclasses import replace
from functools import lru_cache
from typing import cast

import numpy as np

from bayeslab.core.controls import Switch, Text, amount, count
from bayeslab.core.rows import Rows
from bayeslab.core.settings import Changes, Member, Settings
from bayeslab.data.sample import Sample
from bayeslab.errors import InputError, quoted
from bayeslab.inference.capability.drift import Subgroups, Worth
from bayeslab.inference.capability.fitting import MOST_SHAPES
from bayeslab.inference.capability.shapes import NORMAL, Family, Shape
from bayeslab.inference.capability.study import Study, study
from bayeslab.topics.quality_control.order import Order, order_of
from bayeslab.topics.quality_control.parts.controls import SD

# Names that take turns this often are streams that run side by side, such as a mould's cavities.
_TURNS, _MOST_STREAMS = 4, 16
_STREAMS = ("cavit", "head", "spindle", "nozzle", "nest", "lane")


@lru_cache(maxsize=64)
def _shapes(text: str) -> tuple[Shape, ...]:
    try:
        parts = [each.split(":") for each in text.split("/") if text]
        shapes = tuple(Shape(cast(Family, name), *map(float, rest)) for name, *rest in parts)
        if len(shapes) <= MOST_SHAPES and all(shape.is_sound for shape in shapes):
            return shapes or NORMAL
    except (TypeError, ValueError):
        pass
    raise InputError(f"{quoted(text)} is no list of shapes. Upload the readings again.")


def _written(shape: Shape) -> str:
    """The weight needs few digits. The rest need many where a curve is nearly straight."""
    family, weight, *numbers = shape
    return ":".join([family, f"{weight:.3g}", *(f"{x:.6g}".replace("+", "") for x in numbers)])


DRIFT_MEAN = amount("drift_mean", "Readings that count as one, for the mean", 1, low=1)
DRIFT_SD = amount("drift_sd", "The same, for the sd", 1, low=1)
DRIFT_WIDENING = amount("drift_widening", "The long-run sd, over the readings'", 1, low=1, high=1e3)
SUBGROUPS = count("subgroups", "Subgroups of readings", 0)
SHORT_TERM = amount("short_term", "The short-term sd, over the readings'", 0, low=0)
STEP = amount("gauge_step", "The gauge's step in sds, if it is coarse", 0, low=0)
SHAPES = Text(
    "shapes",
    "The shapes that the readings may have",
    "",
    80 * MOST_SHAPES,
    _shapes,
    names_things=False,
)
ZERO = Switch("natural_zero", "No reading can be under 0", False)
_DRIFT = (DRIFT_MEAN, DRIFT_SD, DRIFT_WIDENING)
CONTROLS: list[Member] = [*_DRIFT, SUBGROUPS, SHORT_TERM, STEP, SHAPES, ZERO]


def carried(s: Settings) -> Study:
    drift = Worth(*(s[control] for control in _DRIFT))
    return Study(drift, _shapes(s[SHAPES]), s[STEP], s[ZERO])


def drifts(s: Settings) -> bool:
    return carried(s).drift != Worth()


def without_drift(s: Settings, sd: float) -> Changes:
    """As many readings from a steady process with this sd, by the same gauge."""
    return {**dict.fromkeys(_DRIFT, 1), SD: sd, STEP: s[STEP] * s[SD] / sd}


def _are_streams(sample: Sample) -> bool:
    """Each will go on as it is, so together they make a shape and not a drift."""
    if sample.ids is None or (names := len(sample.ids.names)) > _MOST_STREAMS:
        return False
    turns = int(np.count_nonzero(np.diff(sample.ids.codes)))
    return sample.ids.noun.startswith(_STREAMS) or (names <= _TURNS and turns > _TURNS * names)


def in_time(rows: Rows) -> Order | None:
    """The subgroups, or else the days, or else the rows; `None` for a table in order of size."""
    sample = rows.sample
    if sample.ids and not _are_streams(sample):
        return order_of(sample)
    if sample.periods is not None and 0 < sample.periods.max() < len(sample.values) / 2:
        if sample.days is None:
            return Order(sample.periods, "periods", lambda at: str(at + 1), "period ", "periods ")
        dates, places = np.unique(sample.days, return_inverse=True)
        return Order(places, "days", lambda at: str(dates[at]), "", "")
    steps = np.diff(sample.values)
    if not sample.in_order or (len(steps) > 7 and (steps.min() >= 0 or steps.max() <= 0)):
        return None
    places = order_of(replace(sample, ids=None)).places
    numbers = sample.rows[places.argsort()]
    return Order(places, "rows", lambda at: f"{numbers[at]:,}", "row ", "rows ")


def subgroups(rows: Rows) -> Subgroups | None:
    sample, order = rows.sample, rows.once(in_time)
    return Subgroups.of(sample.values, sample.sizes, sample.sds, order.places) if order else None


def found(rows: Rows) -> Changes:
    sample, order, groups = rows.sample, rows.once(in_time), rows.once(subgroups)
    shown = study(sample.values, sample.sizes, sample.sds, order.places if order else None)
    numbers = {**dict(zip(_DRIFT, shown.drift, strict=True)), STEP: shown.step}
    real = 0
    if groups and len(groups.sizes) > 1 and groups.sd:
        numbers[SHORT_TERM] = groups.short_term_sd / groups.sd
        real = len(groups.sizes) * groups.are_real
    return {
        **{control: float(f"{value:.5g}") for control, value in numbers.items()},
        SUBGROUPS: real,
        ZERO: shown.has_a_zero,
        SHAPES: "" if shown.shapes == NORMAL else "/".join(map(_written, shown.shapes)),
    }
