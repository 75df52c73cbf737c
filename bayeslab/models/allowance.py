"""The allowance for rows that vary more than the model expects: found, carried and put in words."""

import math
from typing import TypedDict

import numpy as np

from bayeslab.core.controls import Text, amount, count
from bayeslab.core.data_form import Findings
from bayeslab.core.formats import counted, number
from bayeslab.core.groups import only
from bayeslab.core.rows import Rows
from bayeslab.core.settings import Changes, Member, Settings
from bayeslab.data.sample import Sample
from bayeslab.inference.kinds import Kind
from bayeslab.inference.numerics.arrays import Floats, Indices, floats
from bayeslab.inference.observations import Observations
from bayeslab.inference.variation import ALARM, FURTHER_ALARM, model_variance, variation

VARIATION = amount("variation", "Extra variance between rows", 1, low=1, high=1e30)
UNITS = count("units", "Units that differ", 0)
VARIED_BY = Text("varied_by", "What those units are", "", 30)


def _allowed(s: Settings) -> bool:
    return s[VARIATION] > 1


EXTRA_VARIANCE = only(_allowed, VARIATION)
CONTROLS: list[Member] = [only(_allowed, VARIATION, UNITS, VARIED_BY)]


class Trust(TypedDict):
    variation: float
    units: int


def trust(s: Settings) -> Trust:
    """The allowance in the settings, as `Observations` take it."""
    return {"variation": s[VARIATION], "units": s[UNITS]}


def carried(factor: float, units: int, noun: str) -> Changes:
    """The settings that carry an allowance."""
    if (factor := float(f"{factor:.4g}")) <= 1:
        return {}
    return {VARIATION: factor, UNITS: units, VARIED_BY: VARIED_BY.fitted(noun)}


def found_among(
    sample: Sample, totals: Floats, sizes: Floats, kind: Kind, sd: float = 0.0, *, tests: int = 1
) -> tuple[float, int, str]:
    """The variation, and the number and name of the coarsest units that showed some.

    Rows, ids and days are tested in turn, each against what the last has already explained.
    `tests` is how many such questions share one allowance for false alarms.
    """
    groupings: list[tuple[str, Indices | None]] = [("rows", None)] if sample.rows_can_differ else []
    if sample.ids:
        groupings.append((sample.ids.noun, sample.ids.codes))
    if sample.periods is not None:
        groupings.append((sample.period_noun, sample.periods))
    variance = model_variance(kind, float(totals.sum() / sizes.sum()), sd)
    factor, units, name, tested = 1.0, 0, "", 0
    for noun, codes in groupings:
        sums = [x if codes is None else floats(np.bincount(codes, x)) for x in (totals, sizes)]
        filled = sums[1] > 0
        if (size := int(filled.sum())) in (1, tested):
            continue
        main = codes is sample.ids.codes if sample.ids else not tested
        alarm = (ALARM if main else FURTHER_ALARM) / max(tests, 1)
        more = variation(
            sums[0][filled], sums[1][filled], kind, variance=factor * variance, alarm=alarm
        )
        if more > 1:
            factor, units, name = factor * more, size, noun
        tested = size
    return factor, units, name


def findings(*sizes: Member) -> Findings:
    """For trials, events and waits, whose model says how much they should vary."""

    def of(rows: Rows) -> Changes:
        sample = rows.sample
        return carried(*found_among(sample, sample.totals, sample.sizes, sample.kind))

    return Findings(CONTROLS, of, sizes)


def in_words(factor: float, units: int, noun: str, what: str = "the range is") -> str:
    """The line that says what was allowed for."""
    if factor <= 1:
        return ""
    which = counted(units, noun or "rows") if units else noun or "rows"
    times = number(max(math.sqrt(factor), 1.01), digits=2 if factor > 1.2 else 3)
    return f"The {which} differ by more than chance, so {what} {times} times as wide."


def note(seen: Observations, s: Settings) -> str:
    return in_words(seen.variation, seen.units, s[VARIED_BY])
