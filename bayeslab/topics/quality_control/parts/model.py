"""How readings and their limits reach the page, and the process that every view judges."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from bayeslab.core.data_form import DataForm, Findings
from bayeslab.core.formats import counted
from bayeslab.core.model import Model
from bayeslab.core.own_words import renamed
from bayeslab.core.prior_form import PriorForm
from bayeslab.core.rounding import rounded_pair
from bayeslab.core.rows import Rows
from bayeslab.core.settings import Changes, Control, Settings
from bayeslab.core.wording import Wording
from bayeslab.errors import InputError
from bayeslab.inference.capability.process import Capability, Process
from bayeslab.inference.observations import VAGUE, Readings
from bayeslab.models.mean import summary
from bayeslab.topics.quality_control.controls import MEASURE
from bayeslab.topics.quality_control.parts import findings, made_up
from bayeslab.topics.quality_control.parts.controls import (
    COUNT,
    FIGURES,
    LIMITS,
    LOWER,
    MEAN,
    PART,
    SD,
    UPPER,
    measured,
)

_OWN_WORDS = Wording("measurement", "the measurement", "", "readings")
# A mean that is typed so many sds from an example's is that of some other part.
_ANOTHER_PART = 15
_EXAMPLE_LIMITS = {"shafts": (24.95, 25.05), "jars": (495.5, 504.5), "plates": (-math.inf, 40)}


def _totals(rows: Rows) -> Changes:
    sample = rows.sample
    return dict(zip(FIGURES, summary(sample.values, sample.sizes, sample.sds), strict=True))


def example(part: str) -> dict[Control[Any], Any]:
    limits: Changes = dict(zip(LIMITS, _EXAMPLE_LIMITS[part], strict=True))
    return {MEASURE: "readings", PART: part, **_totals(made_up.ROWS[part]), **limits}


def has_limit(s: Settings) -> bool:
    return any(math.isfinite(s[limit]) for limit in LIMITS)


def _has_no_readings(s: Settings) -> bool:
    return all(s[figure] == figure.default for figure in FIGURES)


def of_the_part(before: Settings, after: Settings) -> Changes:
    """What an example's part brings to the page, and takes away with it."""
    if not measured(after):
        return {}
    # A limit that a link leaves out is none, so the first example's cannot be the defaults.
    opened = before is after or not measured(before)
    if opened and _has_no_readings(after) and not has_limit(after):
        return {**example("shafts"), **DATA.findings.anew(made_up.ROWS["shafts"])}
    if after[PART] == PART.default or before[MEAN] == after[MEAN]:
        return {}
    theirs = example(after[PART])
    if abs(after[MEAN] - theirs[MEAN]) < _ANOTHER_PART * theirs[SD]:
        return {}
    limits: Changes = {limit: limit.default for limit in LIMITS if after[limit] == theirs[limit]}
    return {PART: PART.default, **limits, **DATA.findings.anew(None)}


def _same_file(first: Rows | None, second: Rows | None) -> bool:
    """Whether they differ only in which of its readings are left out."""
    if not (first and second and (first.source, first.columns) == (second.source, second.columns)):
        return False
    fewer, more = sorted((first.sample.values, second.sample.values), key=len)
    return bool(np.isin(fewer, more).all())


def _limits_for(before: Settings, after: Settings) -> Changes:
    """The table's, or none. Those on the page stay only if they were set for these readings."""
    in_table = after.upload.sample.limits if after.upload else ()
    limits = {c: value for c, value in zip(LIMITS, in_table, strict=False) if value is not None}
    again = before.only(FIGURES) == after.only(FIGURES) or _same_file(before.upload, after.upload)
    retyped = after.upload is None and before.whose("user") >= {*FIGURES}
    if before[PART] == PART.default and (_has_no_readings(before) or again or retyped):
        limits |= {limit: before[limit] for limit in LIMITS if math.isfinite(before[limit])}
    for limit, value in limits.items():
        limit.checked(value, limit.show(value))
    return dict(limits.items())


def _readings(s: Settings) -> Readings:
    return Readings(s[COUNT], s[MEAN], s[SD], variation=s[findings.DRIFT_MEAN])


def evidence(s: Settings) -> str:
    """With the mean to the digits that matter beside the spread and the limits."""
    scale = min(s[SD], abs(s[UPPER] - s[LOWER]) or math.inf)
    said, mean = words(s), rounded_pair(s[MEAN], s[MEAN] + scale)[0]
    return f"{counted(s[COUNT], said.sizes)} with a mean of {said.unit.given(mean)}"


def words(s: Settings) -> Wording:
    return renamed(made_up.WORDS.get(s[PART], _OWN_WORDS), s)


DATA = DataForm(
    "measurement",
    "A reading in each row, with its subgroup or date if it has one; or a row for each subgroup.",
    FIGURES,
    lambda s: [_readings(s)],
    _totals,
    Findings(findings.CONTROLS, findings.found, [COUNT]),
    fresh=lambda _: {PART: PART.default},
    shipped=lambda s: made_up.ROWS.get(s[PART]),
    asks=LIMITS,
    answers=_limits_for,
    in_a_link=(
        "The link carries the readings' count, mean and sd, their drift and their shape. It gives"
        " the same answer, without the charts of single readings."
    ),
    purpose="lots",
)
READINGS = Model(PriorForm(lambda _: VAGUE, lambda _: {}), DATA, words)


def has_spread(s: Settings) -> bool:
    return s[SD] > max(1e-13 * abs(s[MEAN]), 1e-100)


def process(s: Settings) -> Process:
    if not has_spread(s):
        raise InputError(
            "The readings are all the same, so they show no spread to judge. Measure with a finer"
            " gauge, or give an sd above 0."
        )
    return findings.carried(s).process(s[COUNT], s[MEAN], s[SD])


# So that a slider for the target, and each further view, finds the work done.
_judged = lru_cache(maxsize=64)(Capability)


def judged(s: Settings) -> Capability:
    return _judged(process(s), s[LOWER], s[UPPER])
