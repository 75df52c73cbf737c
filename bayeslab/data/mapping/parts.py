"""A first reading of an inspection sheet, which may hold measurements as well as counts."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.doubts import asking, which_date
from bayeslab.data.mapping.outcomes import are_usual
from bayeslab.data.mapping.profile import Profile, missing_code, name_of, named
from bayeslab.data.mapping.proposal import Survey
from bayeslab.data.mapping.roles import Measured, Sign
from bayeslab.data.mapping.specification import gives_both_limits, part_of_specification
from bayeslab.data.mapping.wide import lie_together, like_columns
from bayeslab.data.reading.cells import keys_of
from bayeslab.errors import InputError, quoted
from bayeslab.inference.kinds import Kind

_FIRST_ROWS = 2000
_MOST_CHARACTERISTICS = 200
# Whole numbers that vary less than this, as a share of their size, are readings and not counts.
_STEADY = 0.12
_COUNTS = known.TRIALS + known.DEFECTS + known.FREQUENCIES


class InspectionSurvey(Survey):
    """Counts and verdicts are read as on any page. What is added here is about measurements."""

    def _look_over(self) -> None:
        self._stated = {c: part for c in self._filled if (part := _states(c))}
        self._numbers = figures_among(self._filled)

    def sign(self, kind: Kind, value: str | None = None) -> Sign:
        if kind != "measurement":
            return super().sign(kind, value)
        columns = self._measurements({"value": value} if value else {})
        first = self.profile(columns.value)
        if not (first.is_numeric and (value or first in self._numbers)):
            return Sign.NONE
        rate, count = self._measured("rate", value), self._measured("count", value)
        is_summed = bool(rate.size or rate.others)
        if columns.sd and columns.size:
            return Sign.STATED
        if columns.lower or columns.upper or columns.tolerance:
            return Sign.NAMED if is_summed and rate.sign == Sign.UNMISTAKABLE else Sign.STATED
        if columns.across and not known.counts_things(first.name) and _are_readings(first):
            return Sign.UNMISTAKABLE
        if not _is_measured(first):
            return Sign.FAR_FETCHED
        if rate.sign > Sign.POSSIBLE and not is_summed and _is_a_verdict(rate):
            return rate.sign  # Beside a pass or a fail, the page's own setting decides.
        if any(each.sign >= Sign.COUNT_NAMED and each.value is not first for each in (rate, count)):
            return Sign.POSSIBLE
        # Under names that we do not know, small counts may be defects, and this what they are in.
        may_be_a_size = first.fit(known.EXPOSURES) or (first.is_count and not _is_named(first))
        counts = [c for c in self._numbers if c.is_count and not _is_measured(c)]
        counts = [c for c in counts if not c.fit(known.TRIALS) and len(c.labels.names) > 1]
        is_in_a_pair = is_summed and rate.sign >= Sign.CONTENTS
        if (may_be_a_size and (counts or is_in_a_pair)) or any(0 in c.numbers for c in counts):
            return Sign.FAR_FETCHED
        return Sign.NAMED

    def columns(self, kind: Kind, chosen: Mapping[str, Any]) -> Columns:
        if kind == "measurement":
            return self._measurements(chosen)
        chosen = dict(chosen)
        if several := chosen.pop("across", ()):
            chosen["plus"] = several
        return super().columns(kind, chosen)

    def doubt(self, columns: Columns, kind: Kind, chosen: Mapping[str, Any]) -> InputError | None:
        if kind != "measurement":
            return super().doubt(columns, kind, chosen)
        sums_up = "value" not in chosen or named(self._numbers, ("range", "r", "count", "n"))
        if known.fit(columns.value, known.MEANS) and sums_up and not columns.size:
            return InputError(
                f"{quoted(columns.value)} holds averages, which vary less than single parts do."
                " Give the readings themselves, or add each row's count and standard deviation."
            )
        if "value" not in chosen and not columns.sd and (doubt := self._which(columns)):
            return doubt
        return None if "date" in chosen else which_date(self._filled, columns)

    def _which(self, columns: Columns) -> InputError | None:
        value, taken = self.profile(columns.value), (columns.value, *columns.across)
        if value.is_share and value.fit(known.DEFECTS):
            return InputError(
                f"{quoted(value.name)} is a rate. Add a column of how many were inspected."
            )
        rivals = [c for c in self._characteristics() if c.name not in taken]
        if columns.across or _is_named(value):
            rivals = [c for c in rivals if _is_named(c)]
        if not rivals:
            return None
        offered = [c for c in self._numbers if c in rivals or (c is value and not columns.across)]
        together = taken if columns.across else tuple(c.name for c in offered)
        more: dict[object, str] = {}
        if columns.across or (lie_together(offered) and not any(map(_is_named, offered))):
            more = {together: f"{together[0]} to {together[-1]}, as readings of one thing"}
        return asking("Which measurement do you want to judge?", "value", offered, more)

    def _characteristics(self) -> list[Profile]:
        """The columns of readings, without what is worked out from them or counted beside them."""
        varied = [c for c in self._numbers if len(c.labels.names) > 1] or self._numbers
        own = [c for c in varied if not c.fit(known.SUMMARIES)]
        own = own or [c for c in varied if c.fit(known.MEANS)] or varied
        return [c for c in own if _is_measured(c)] or own

    def _measurements(self, chosen: Mapping[str, Any]) -> Columns:
        found = self._characteristics() or self._usable
        block = readings_across(self._numbers)
        summary = self._measured("measurement", chosen.get("value"))
        if summary.sd and not block:
            guess = Columns(summary.value.name, name_of(summary.size), sd=summary.sd.name)
        elif chosen.get("value"):
            guess = Columns(self.profile(chosen["value"]).name)
        elif block:
            guess = Columns(block[0].name, across=tuple(c.name for c in block[1:]))
        else:
            guess = Columns(max(found, key=_is_named).name)
        value = self.profile(guess.value)
        rest = [c for c in self._filled if c.name not in (value.name, *guess.across, guess.size)]
        rest = [c for c in rest if c not in self._stated]
        date, divider = self._date(rest), _divider(rest, value)
        rest = [c for c in rest if c not in (date, divider)]
        a_row_each = bool(guess.sd or chosen.get("across", guess.across))
        guess = replace(
            guess,
            unit=name_of(self._subgroup(rest, a_row_each)),
            date=name_of(date),
            filter_column=name_of(divider),
            missing=missing_code(self.table[value.name]),
            empty="skip",
            **self._specification(value),
        )
        return replace(guess, **{**chosen, "value": value.name})

    def _subgroup(self, columns: list[Profile], a_row_each: bool) -> Profile | None:
        labels = [c for c in columns if c.fit(known.SUBGROUPS) and _is_a_label(c)]
        if a_row_each:
            return named(labels, known.SUBGROUPS) or self._unit(columns, None)

        def holds_several(column: Profile) -> bool:
            codes = pd.factorize(self.table[column.name].iloc[:_FIRST_ROWS])[0]
            distinct, runs = codes.max() + 1, np.count_nonzero(np.diff(codes)) + 1
            # 1, 2, 3, 1, 2, 3 under "Sample" numbers the parts within each subgroup.
            within = runs == len(codes) and distinct**2 < len(codes)
            named_so = column.fit(("subgroup", "lot", "batch")) > 0
            return bool(1 < distinct <= len(codes) / 1.5 and (named_so or not within))

        return named(filter(holds_several, labels), known.SUBGROUPS)

    def _specification(self, value: Profile) -> dict[str, Any]:
        """The columns that state this measurement's limits, and not another's."""
        own = set(known.words(value.name))
        others = {
            word for c in self._numbers for word in known.words(c.name) if len(word) > 2
        } - own
        found: dict[str, Profile] = {}
        for column, part in self._stated.items():
            if not others & set(known.words(column.name)) - known.SPECIFICATION:
                found.setdefault(part, column)
        ends = [found[end] for end in ("lower", "upper") if end in found]
        middle = np.median(value.numbers) if value.is_numeric else 0
        levels = [np.median(end.numbers) for end in ends if end.is_numeric]
        are_offsets = all(abs(level) < abs(level - middle) for level in levels)
        are_offsets &= all(end.fit(known.TOLERANCES) for end in ends)
        if ends:
            found.pop("tolerance", None)
        elif "tolerance" in found and gives_both_limits(str(found["tolerance"].labels.names[0])):
            return {"tolerance": found["tolerance"].name}
        if not ("nominal" in found and are_offsets and (ends or "tolerance" in found)):
            found.pop("nominal", None)
            found.pop("tolerance", None)
            if are_offsets and middle:
                return {}
            # One pair of limits beside several measurements belongs to the one that lies near it.
            far = len(levels) == 2 and abs(middle - np.mean(levels)) > 2 * np.ptp(levels)
            if far and len(self._characteristics()) > 1:
                return {}
        return {part: column.name for part, column in found.items()}


def figures_among(columns: list[Profile]) -> list[Profile]:
    """The numeric columns that are no label, verdict or limit."""
    numbers = [c for c in columns if c.is_numeric and not (_states(c) or _is_a_label(c))]
    return [c for c in numbers if not (are_usual(c.outcomes) or c.fit(known.CONTROL_LIMITS))]


def readings_across(figures: list[Profile]) -> list[Profile]:
    """Those that are numbered and measure one thing, such as x1 to x5."""
    block = like_columns([c for c in figures if not c.fit(known.SUMMARIES)])
    return block if block and lie_together(block) else []


def _states(column: Profile) -> str:
    """The part of the specification that a column holds. "Max" can also be a row's largest."""
    part = part_of_specification(column.name)
    is_bare = set(known.words(column.name)) <= set(known.EXTREMES)
    varies = column.is_numeric and len(column.labels.names) > max(1, len(column.cells) / 3)
    has_digits = column.is_numeric or column.cells.astype("str").str.contains(r"\d").any()
    return "" if (is_bare and varies) or not has_digits else part


def _is_a_label(column: Profile) -> bool:
    if not column.is_numeric:
        return True
    stem = set(known.words(column.name)) - known.ID_WORDS
    labels = {*known.SUBGROUPS, *known.SOURCES, *known.CALENDAR, "piece", "cavity", "operator"}
    whole = not (column.numbers % 1).any() and not any(map(str.isdigit, column.name))
    if column.holds_dates or (whole and stem and stem <= labels):
        return True
    # Readings such as 10.02 under "Sample 1" or "Part" identify nothing.
    return column.is_id and not (column.numbers % 1).any() and (whole or column.counts_off)


def _is_named(column: Profile) -> bool:
    return column.fit(known.DIMENSIONS) > 0 and not known.counts_things(column.name)


def _is_measured(column: Profile) -> bool:
    is_counted = known.counts_things(column.name) or column.fit(_COUNTS)
    return _is_named(column) or (not (is_counted and column.is_count) and _are_readings(column))


def _are_readings(column: Profile) -> bool:
    numbers = column.numbers
    steady = 0 < np.std(numbers) < _STEADY * np.mean(numbers)
    return bool(steady or (numbers % 1).any() or numbers.min() < 0)


def _is_a_verdict(rate: Measured) -> bool:
    """Unlike yes and no under a name such as "night shift"."""
    yes_or_no = {word for pair in known.YES_NO for word in pair}
    labels = set(keys_of(tuple(rate.value.outcomes)))
    return (
        rate.sign == Sign.UNMISTAKABLE
        or not labels <= yes_or_no
        or rate.value.name.startswith("Column ")
    )


def _divider(columns: list[Profile], value: Profile) -> Profile | None:
    """A column that says which characteristic a row measures, or else which machine made it."""
    few = [c for c in columns if c.repeats and 1 < len(c.labels.names) <= _MOST_CHARACTERISTICS]
    few = [c for c in few if _is_a_label(c) or c.fit(known.FEATURES)]
    few = [c for c in few if not (are_usual(c.outcomes) or c.holds_dates)]

    def lies_apart(column: Profile) -> bool:
        by_label = pd.Series(value.values).groupby(column.labels.codes)
        return not column.fit(known.SUBGROUPS) and by_label.mean().std() > 5 * by_label.std().mean()

    return (
        named(few, known.FEATURES)
        or next(filter(lies_apart, few), None)
        or named([c for c in few if len(c.labels.names) <= 20], known.SOURCES)
    )
