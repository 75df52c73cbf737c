"""A first reading of a table of many groups: what names them, and what each one's result is."""

import re
from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping import roles
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.doubts import asking, is_telling
from bayeslab.data.mapping.estimates import doubt_columns
from bayeslab.data.mapping.groups import FEWEST_GROUPS, MOST_GROUPS
from bayeslab.data.mapping.outcomes import are_usual
from bayeslab.data.mapping.predictor import gives_places
from bayeslab.data.mapping.profile import Profile, missing_code, name_of, named
from bayeslab.data.mapping.proposal import Survey
from bayeslab.data.mapping.roles import Candidates, Measured, Sign
from bayeslab.data.mapping.shorthand import interval_ends
from bayeslab.data.mapping.wide import are_short_names, like_columns, outcomes_into_rows, stem_of
from bayeslab.errors import InputError, Question, quoted
from bayeslab.inference.kinds import Kind

_MEMBERS = known.MEMBERS + known.SUBGROUPS


class GroupsSurvey(Survey):
    """Rows of totals or of estimates, single observations, or a column for each group."""

    reshapes = (*Survey.reshapes, interval_ends, outcomes_into_rows)

    def _look_over(self, group: Profile | None = None) -> None:
        self._labels = [
            c for c in self._filled if _can_name_groups(c) or (c is self.arms and not c.is_numeric)
        ]
        figures = [c for c in self._filled if c not in self._labels and not tells_when(c)]
        if group:
            self._labels, figures = [group], [c for c in figures if c is not group]
        elif not self._labels and len(figures) > 1 and _numbers_groups(*figures):
            self._labels = [figures.pop(0)]
        # A total that happens to rise from row to row is no id.
        sure = [c for c in figures if not c.is_id]
        figures = sure if len(sure) > 1 else [c for c in figures if not c.counts_off] or sure
        self._usable = figures or self._filled
        self._numeric = [c for c in self._usable if c.is_numeric]
        # Among many short names, "D", "N" or "SD" is a group like the rest and no figure.
        plain = [c for c in self._numeric if not c.fit(("total", "mean", "average", "sum"))]
        has_names = any(not (c.is_numeric or tells_when(c)) for c in self._labels)
        are_names = are_short_names(plain) or _are_codes(plain)
        self._headed = plain if are_names and not has_names else []

    def as_chosen(self, chosen: Mapping[str, Any]) -> tuple[Survey, dict[str, Any]]:
        survey = copy(self)
        if chosen.get("group"):
            survey._look_over(self.profile(chosen["group"]))
        return Survey.as_chosen(survey, chosen)

    def sign(self, kind: Kind, value: str | None = None) -> Sign:
        if kind == "rate":
            return self._measured(kind, value).sign
        if kind != "measurement":
            return Sign.NONE
        if self._headed and not value:
            return Sign.STATED
        columns = self._means({"value": value} if value else {})
        if columns.sd or columns.error or columns.lower:
            rate = self._measured("rate", value)
            counted = rate.sign == Sign.UNMISTAKABLE and rate.size and not columns.sd
            return Sign.NAMED if counted else Sign.UNMISTAKABLE
        if columns.across:
            return Sign.COUNT_NAMED
        if not self._has_repeats():
            return Sign.FAR_FETCHED
        return self._measured(kind, value).sign

    def columns(self, kind: Kind, chosen: Mapping[str, Any]) -> Columns:
        guess = self._rates(chosen) if kind == "rate" else self._means(chosen)
        if "group" not in chosen and not guess.across:
            guess = replace(guess, group=name_of(self._names(guess)))
        return replace(guess, **{k: v for k, v in self._within(guess).items() if k not in chosen})

    def _within(self, columns: Columns) -> dict[str, Any]:
        """The days and the people among which a group's several rows are divided."""
        if columns.across or not (columns.group and self.profile(columns.group).repeats):
            return {}
        rest = [c for c in self._filled if c.repeats and c.name not in vars(columns).values()]
        people = (c for c in rest if c.identifies in known.PEOPLE)
        return {"date": name_of(self._date(rest)), "unit": name_of(next(people, None))}

    def doubt(self, columns: Columns, kind: Kind, chosen: Mapping[str, Any]) -> InputError | None:
        value = self.profile(columns.value)
        if columns.across or columns.error or columns.lower or columns.sd or columns.others:
            return None
        rest = [c for c in self._numeric if c.name not in (value.name, columns.size, columns.group)]
        if not (columns.size or value.outcomes or self._has_repeats() or "group" in chosen):
            return None if "error" in chosen else _whether_errors(value, rest)
        if kind == "rate":
            # Totals have other counts for rivals, and single outcomes have measurements.
            rest = [c for c in rest if c.is_count == bool(columns.size) and not c.outcomes]
        if not rest or (columns.size and columns.positive):
            return None
        is_plain = is_telling(value) or (columns.size and not value.is_count)
        if not (is_plain or "value" in chosen):
            offered = [c for c in self._usable if c.is_numeric or c is value]
            return asking("Which column holds the result?", "value", offered)
        if columns.size and "size" not in chosen and not known.fit(columns.size, known.TRIALS):
            totals = [c for c in (self.profile(columns.size), *rest) if _is_out_of(value, c)]
            if len(totals) > 1:
                return asking(f"What is {quoted(value.name)} out of?", "size", totals)
        return None

    def pooled(self, columns: Columns) -> str:
        return ""

    def _measured(self, kind: Kind, value: str | None) -> Measured:
        columns = [c for c in self._usable if not c.fit(known.SDS)] or self._usable
        # Beside numbers, two labels such as "male" and "female" are no result unless tallied.
        any_labels = not self._numeric or named(self._numeric, known.TALLIES)
        values = [
            c
            for c in columns
            if c.is_numeric or any_labels or are_usual(c.outcomes) or c.fit(self._wanted)
        ]
        values = [self.profile(value)] if value else values or columns
        groups = self._names(None) if kind == "rate" else None
        count = len(groups.labels.names) if groups else 1
        numbers = [c for c in values if c.is_numeric] or values
        found = roles.measured(Candidates(numbers, columns, self._wanted, count), kind)
        if found.sign < Sign.UNMISTAKABLE:
            found = roles.measured(Candidates(values, columns, self._wanted, count), kind)
        if kind != "rate":
            return found
        # With one row for each group, even a column of 0 and 1 must be out of something.
        if not (self._has_repeats() or found.others) and found.value.is_count:
            sizes = [c for c in columns if _could_be_sizes(c) and c is not found.value]
            size = found.size or named(sizes, known.TRIALS) if found.value.outcomes else found.size
            if size:
                return replace(found, size=size, sign=max(found.sign, Sign.SHAPE))
        if found.sign > Sign.FAR_FETCHED:
            return found
        for total in sorted(filter(_could_be_sizes, columns), key=lambda c: -c.fit(known.TRIALS)):
            for share in values:
                if share is not total and not share.is_count and _is_out_of(share, total):
                    return Measured(Sign.NAMED, share, total)
        return found

    def _rates(self, chosen: Mapping[str, Any]) -> Columns:
        found = self._measured("rate", chosen.get("value"))
        guess = Columns(
            found.value.name,
            size=None if chosen.get("others") else name_of(found.size),
            others=None if chosen.get("size") else name_of(found.others),
            positive=found.positive,
            missing=missing_code(self.table[found.value.name]),
            percent=_is_in_percent(found.value) or None,
        )
        guess = self._with_outcome(replace(guess, **chosen), found.value)
        return replace(guess, **{**chosen, "value": found.value.name})

    def _means(self, chosen: Mapping[str, Any]) -> Columns:
        numeric = self._numeric
        if self._headed and "value" not in chosen:
            first, *others = (c.name for c in self._headed)
            return replace(Columns(first, across=tuple(others)), **chosen)
        spread, lower, upper = doubt_columns(numeric)
        rest = [c for c in numeric if c not in (spread, lower, upper)]
        size = named([c for c in rest if c.is_count], known.FREQUENCIES + known.TRIALS)
        if not (spread or lower):
            value = self._measured("measurement", chosen.get("value")).value
            guess = Columns(value.name) if "value" in chosen else self._across(value)
        else:
            rest = [c for c in rest if c is not size] or rest or numeric
            value = named(rest, known.ESTIMATES + known.MEASUREMENTS) or rest[0]
            value = self.profile(chosen.get("value") or value.name)
            guess = Columns(value.name, empty="skip")
            is_mean = value.fit(known.MEANS) > 0
            if not size and len(rest) == 2:  # "Mean, SD, pupils"
                size = next((c for c in rest if c is not value and _could_be_sizes(c)), None)
            is_error = spread and known.is_standard_error(spread.name)
            if spread and size and size is not value and (is_mean or not is_error):
                guess = replace(guess, size=size.name, sd=spread.name)
            elif spread and (is_error or not (lower or is_mean or self._has_repeats())):
                guess = replace(guess, error=spread.name)
            elif lower and upper:
                guess = replace(guess, lower=lower.name, upper=upper.name)
        # What the user chose takes the place of the other ways to say how sure a result is.
        for way in (("size", "sd"), ("error",), ("lower", "upper")):
            if any(chosen.get(role) for role in way):
                kept = {role: getattr(guess, role) for role in way}
                guess = Columns(guess.value, empty="skip", **kept)
        guess = replace(guess, missing=missing_code(self.table[guess.value]))
        return replace(guess, **{**chosen, "value": guess.value})

    def _across(self, value: Profile) -> Columns:
        """Like columns are the groups, unless they are successive readings of each row's group."""
        block = [c for c in self._numeric if not c.fit(known.SUMMARIES + known.COMPARISONS)]
        series = like_columns(block)
        if gives_places(pd.Series([c.name for c in block], dtype="str")):
            series = block
        names = self._names(None)
        if names and (tells_when(names) or (names.is_numeric and not names.fit(_MEMBERS))):
            names = None
        if len(series) > 1 and names and not known.fit(stem_of(series[0].name), known.MEMBERS):
            first, *others = (c.name for c in series)
            return Columns(first, across=tuple(others), group=names.name)
        said = (*known.TRIALS, *known.EXPOSURES, *known.MEASUREMENTS, *self._wanted)
        are_names = not any(c.fit(said) for c in block)
        spreads = [float(np.std(c.numbers)) for c in block] or [0.0]
        are_alike = not names or (not names.repeats and max(spreads) < 5 * min(spreads))
        block = series if len(series) >= FEWEST_GROUPS else block * (are_names and are_alike)
        if len(block) < FEWEST_GROUPS:
            return Columns(value.name)
        return Columns(block[0].name, across=tuple(c.name for c in block[1:]))

    def _has_repeats(self) -> bool:
        return any(c.repeats and len(c.labels.names) >= FEWEST_GROUPS for c in self._labels)

    def _names(self, columns: Columns | None) -> Profile | None:
        """Totals belong to the finest labels, and single observations to labels that repeat."""
        used = vars(columns).values() if columns else ()
        summed = bool(columns and not columns.positive) and any(
            getattr(columns, role) for role in ("size", "others", "error", "lower")
        )

        def merit(column: Profile) -> tuple[object, ...]:
            distinct, said = len(column.labels.names), set(known.words(column.name))
            is_record = bool(said) and said <= known.IDENTIFIERS | known.RECORDS
            return (
                distinct >= FEWEST_GROUPS or (column is self.arms and not summed),
                not tells_when(column),
                column.cells.count() > 0.8 * len(column.cells),
                summed or column.repeats,
                FEWEST_GROUPS <= distinct <= MOST_GROUPS,
                not is_record,
                summed and not column.repeats,
                column.fit(known.MEMBERS) > 0,
                distinct if summed else column.fit(known.MEMBERS),
                not column.is_numeric,
            )

        labels = self._labels or [c for c in self._filled if tells_when(c)]
        return max((c for c in labels if c.name not in used), key=merit, default=None)


def tells_when(column: Profile) -> bool:
    said = set(known.words(column.name)) - known.ID_WORDS
    numbered = column.is_numeric and any(map(str.isdigit, column.name))  # "Week 8" holds results.
    times = known.CALENDAR if column.is_numeric else known.CALENDAR | {"time", "hour"}
    return column.holds_dates or (bool(said) and said <= times and not numbered)


def _are_codes(columns: list[Profile]) -> bool:
    """Such as the classes 7A, 7B and 8A, and unlike the readings x1, x2 and x3."""
    code = re.compile(r"(\w+ )?(\d{1,2}[A-Za-z]|[A-Za-z]\d{1,2})")
    differ = len(columns) >= FEWEST_GROUPS and len({stem_of(c.name) for c in columns}) > 1
    return differ and all(code.fullmatch(c.name) for c in columns)


def _can_name_groups(column: Profile) -> bool:
    if not column.is_numeric:
        # Among compass points, N and S are not "no" and "success".
        is_result = len(column.labels.names) <= 3 or column.fit(known.SUCCESSES + known.UNWANTED)
        return not (column.holds_dates or (column.outcomes and is_result))
    return numbers_members(column)


def numbers_members(column: Profile) -> bool:
    """ "Store" and "Ward no." are labels; "Stores", "No. of stores" and "Store 3" are figures."""
    stem = [word for word in known.words(column.name) if word not in known.ID_WORDS]
    is_member = (
        len(stem) == 1 and stem[0] in known.MEMBERS and known.words(column.name)[0] == stem[0]
    )
    is_label = (column.identifies or is_member) and not any(map(str.isdigit, column.name))
    return bool(is_label) and not (column.numbers % 1).any()


def _numbers_groups(column: Profile, *others: Profile) -> bool:
    """Whether whole numbers under a name that says nothing recur as the numbers of groups do."""
    if not column.is_count or is_telling(column) or column.fit(known.TRIALS):
        return False
    distinct, times = np.unique(column.numbers, return_counts=True)
    in_order = (np.diff(column.numbers) >= 0).all() or np.ptp(times) == 0
    from_one = distinct[0] == 1 and distinct[-1] == len(distinct)
    # Counts of successes, once sorted, recur in order too.
    are_counts = any(other.is_count and roles.is_out_of(column, other) for other in others)
    recur = FEWEST_GROUPS <= len(distinct) <= len(column.numbers) / 2
    return bool(recur and ((in_order and from_one) or ((in_order or from_one) and not are_counts)))


def _could_be_sizes(column: Profile) -> bool:
    return column.is_count and bool(column.numbers.max() > 1)


def _is_in_percent(column: Profile) -> bool:
    """Such as a pass rate of 45, with no sign to say so."""
    if not column.is_numeric or column.is_share or column.fit(known.NO_SHARES):
        return False
    return bool(
        column.fit(known.SHARES) and column.numbers.min() >= 0 and column.numbers.max() <= 100
    )


def _is_out_of(value: Profile, total: Profile) -> bool:
    """A batting average is a rate, as it gives whole hits. Any other average is not."""
    if value.is_count:
        return roles.is_out_of(value, total)
    if not (value.is_share and value.fit(known.MEANS + known.QUANTITIES)):
        return value.is_share or _is_in_percent(value)
    counts = value.values * total.values
    return not (np.abs(counts - np.rint(counts)) > 0.0005 * total.values + 1e-9).any()


def _whether_errors(value: Profile, rest: list[Profile]) -> Question | None:
    """With one row for each group and no sizes, only a standard error could make it usable."""
    vague = [c for c in rest if c.fit(known.SDS) or c.name.startswith("Column ")]
    if not (possible := [c for c in vague if c.numbers.min() > 0]):
        return None
    return Question(
        f"Each group has one row. Does a column give the standard error of {quoted(value.name)}?",
        "error",
        {**{c.name: f"Yes: {c.name}" for c in possible[:10]}, None: "No"},
    )
