"""A first reading of a table of many groups: what names them, and what each one's result is."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping import roles
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.doubts import asking, is_telling
from bayeslab.data.mapping.groups import FEWEST_GROUPS, MOST_GROUPS
from bayeslab.data.mapping.outcomes import are_usual
from bayeslab.data.mapping.profile import Profile, missing_code, name_of, named
from bayeslab.data.mapping.proposal import Survey
from bayeslab.data.mapping.roles import Candidates, Measured, Sign
from bayeslab.data.mapping.wide import like_columns, stem_of
from bayeslab.errors import InputError, Question, quoted
from bayeslab.inference.kinds import Kind


class GroupsSurvey(Survey):
    """Rows of totals or of estimates, single observations, or a column for each group."""

    def _look_over(self) -> None:
        self._labels = [c for c in self._filled if _can_name_groups(c)]
        figures = [c for c in self._filled if c not in self._labels and not _tells_when(c)]
        if not self._labels and len(figures) > 1 and _numbers_groups(figures[0]):
            self._labels = [figures.pop(0)]
        # A total that happens to rise from row to row is no id.
        sure = [c for c in figures if not c.is_id]
        figures = sure if len(sure) > 1 else [c for c in figures if not c.counts_off] or sure
        self._usable = figures or self._filled
        self._numeric = [c for c in self._usable if c.is_numeric]

    def sign(self, kind: Kind, value: str | None = None) -> Sign:
        if kind == "rate":
            return self._measured(kind, value).sign
        if kind != "measurement":
            return Sign.NONE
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
        return guess

    def doubt(self, columns: Columns, kind: Kind, chosen: Mapping[str, Any]) -> InputError | None:
        value = self.profile(columns.value)
        if columns.across or columns.error or columns.lower or columns.sd or columns.others:
            return None
        rest = [c for c in self._numeric if c.name not in (value.name, columns.size, columns.group)]
        if not (columns.size or value.outcomes or self._has_repeats() or "group" in chosen):
            return None if "error" in chosen else _whether_errors(value, rest)
        if kind == "rate":
            rest = [c for c in rest if c.is_count and columns.size and not columns.positive]
        if not rest:
            return None
        if not ("value" in chosen or is_telling(value) or value.is_share or value.outcomes):
            return asking("Which column holds the result?", "value", self._numeric)
        if columns.size and "size" not in chosen and not known.fit(columns.size, known.TRIALS):
            totals = [c for c in (self.profile(columns.size), *rest) if roles.is_out_of(value, c)]
            if len(totals) > 1:
                return asking(f"What is {quoted(value.name)} out of?", "size", totals)
        return None

    def pooled(self, columns: Columns) -> str:
        return ""

    def _measured(self, kind: Kind, value: str | None) -> Measured:
        values = [self.profile(value)] if value else self._usable
        columns = self._usable
        if kind == "rate" and not value and not self._numeric:
            values = [*values, *(c for c in self._filled if c.outcomes and c not in values)]
        groups = self._names(None)
        count = len(groups.labels.names) if groups else 1
        found = roles.measured(Candidates(values, columns, self._wanted, count), kind)
        if kind == "measurement":
            # Here several rows of one group are its readings, however few rows there are.
            return roles.measured(Candidates(values, columns, self._wanted), kind)
        is_lone = found.sign == Sign.FAR_FETCHED and found.size and not self._has_repeats()
        if is_lone:
            return replace(found, sign=Sign.SHAPE)
        if found.sign <= Sign.FAR_FETCHED:
            counts = [c for c in columns if c.is_count and c.numbers.max() > 1]
            total = named(counts, known.TRIALS) or next(iter(counts), None)
            for share in (c for c in values if total and c is not total and _is_a_rate(c, total)):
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
        )
        guess = self._with_outcome(replace(guess, **chosen), found.value)
        return replace(guess, **{**chosen, "value": found.value.name})

    def _means(self, chosen: Mapping[str, Any]) -> Columns:
        numeric = self._numeric
        lower, upper = named(numeric, known.LOWER_ENDS), named(numeric, known.UPPER_ENDS)
        if not (lower and upper) or lower is upper:
            lower = upper = None
        rest = [c for c in numeric if c not in (lower, upper)]
        spread = named(rest, known.SDS + known.ERRORS) if len(rest) > 1 else None
        rest = [c for c in rest if c is not spread]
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
        """Like columns are the groups, unless they are numbered readings of each row's group."""
        block = [c for c in self._numeric if not c.fit(known.SUMMARIES + known.COMPARISONS)]
        numbered = like_columns(block)
        names = self._names(None)
        if numbered and names and not known.fit(stem_of(numbered[0].name), known.MEMBERS):
            first, *others = (c.name for c in numbered)
            return Columns(first, across=tuple(others), group=names.name)
        said = (*known.TRIALS, *known.EXPOSURES, *known.MEASUREMENTS, *self._wanted)
        # "A" to "F" are names, although "D" alone can count defects.
        plain = [c for c in block if len(c.name) == 1 or not c.fit(said)]
        block = numbered or (plain if len(plain) == len(block) else [])
        if len(block) < FEWEST_GROUPS or (self._has_repeats() and not numbered):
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
                distinct >= FEWEST_GROUPS,
                not _tells_when(column),
                column.cells.count() > 0.8 * len(column.cells),
                summed or column.repeats,
                distinct <= MOST_GROUPS,
                not is_record,
                summed and not column.repeats,
                column.fit(known.MEMBERS) > 0,
                distinct if summed else column.fit(known.MEMBERS),
                not column.is_numeric,
            )

        labels = self._labels or [c for c in self._filled if _tells_when(c)]
        best = max((c for c in labels if c.name not in used), key=merit, default=None)
        return best


def _tells_when(column: Profile) -> bool:
    said = set(known.words(column.name)) - known.ID_WORDS
    numbered = column.is_numeric and any(map(str.isdigit, column.name))  # "Week 8" holds results.
    return column.holds_dates or (bool(said) and said <= known.CALENDAR and not numbered)


def _can_name_groups(column: Profile) -> bool:
    if not column.is_numeric:
        return not (are_usual(column.outcomes) or column.holds_dates or len(column.outcomes) == 2)
    stem = [word for word in known.words(column.name) if word not in known.ID_WORDS]
    # "Store" and "Ward no." are labels; "Stores", "No. of stores" and "Store 3" are figures.
    is_member = len(stem) == 1 and stem[0] in known.MEMBERS and not column.name.startswith("#")
    is_member = is_member and not any(map(str.isdigit, column.name))
    return bool(column.identifies or is_member) and not (column.numbers % 1).any()


def _numbers_groups(column: Profile) -> bool:
    """Under a name that says nothing, groups are numbered 1, 2, 3, and each number recurs."""
    distinct = np.unique(column.numbers)
    if not column.is_count or is_telling(column) or column.fit(known.TRIALS):
        return False
    in_runs = (np.diff(column.numbers) >= 0).all() or np.ptp(
        np.bincount(column.labels.codes + 1)[1:]
    ) == 0
    return bool(
        FEWEST_GROUPS <= len(distinct) <= len(column.numbers) / 2
        and distinct[0] == 1
        and distinct[-1] == len(distinct)
        and in_runs
    )


def _is_a_rate(share: Profile, total: Profile) -> bool:
    """A batting average is one, as it gives whole hits. Any other average is not."""
    if not share.is_share or not share.fit(known.MEANS + known.QUANTITIES):
        return share.is_share
    counts = share.values * total.values
    return bool(np.nanmax(np.abs(counts - np.rint(counts)) - 0.0005 * total.values) <= 1e-9)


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
