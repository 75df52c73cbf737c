"""A first reading of a table, for the user to correct."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

import pandas as pd

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping import roles
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.doubts import doubt, frequency_table, whether_frequencies
from bayeslab.data.mapping.outcomes import (
    are_usual,
    counted_label,
    is_telling,
    names_the_bad,
    names_the_good,
    without_placeholders,
)
from bayeslab.data.mapping.profile import Profile, missing_code, name_of, named, profiles
from bayeslab.data.mapping.roles import Candidates, Measured, Sign
from bayeslab.data.mapping.shorthand import IN_CELLS
from bayeslab.data.mapping.wide import ACROSS, PAIR, into_one_list
from bayeslab.data.reading.cells import as_typed, column_of, keys_of, labels_of
from bayeslab.data.reading.totals import total_rows
from bayeslab.data.sample import Purpose
from bayeslab.data.vocabulary import fit
from bayeslab.errors import InputError, Question, quoted
from bayeslab.inference.kinds import Kind

# An unfamiliar id, such as "country_id", with fewer different values is no sample of units.
_FEWEST_UNITS = 8
_MOST_UNDATED = 0.05

Reshape = Callable[[pd.DataFrame, list[Profile], Purpose], pd.DataFrame | None]


class Survey:
    """A table's columns, looked over once for every kind of data that they might hold."""

    #: What is tried, in turn, to bring a table into the usual layout.
    reshapes: Sequence[Reshape] = (*IN_CELLS, *ACROSS)

    def __init__(self, table: pd.DataFrame, purpose: Purpose, *, one_arm: bool = False) -> None:
        self.grouped, columns = purpose == "arms" and not one_arm, profiles(table)
        for reshape in IN_CELLS if one_arm else self.reshapes:
            if (reshaped := reshape(table, columns, purpose)) is not None:
                table, columns = reshaped, profiles(reshaped)
        #: The table, with a row for each observation or total even if it came otherwise.
        self.table = table
        self.purpose, self._all = purpose, {column.name: column for column in columns}
        filled = [column for column in self._all.values() if column.cells.count()]
        self._filled = filled or list(self._all.values())
        self._wanted = known.SUCCESSES + known.DEFECTS
        if purpose == "lots":
            self._wanted = known.DEFECTS + known.SUCCESSES
        self._wanted += known.UNWANTED
        #: The column that plainly names the arms of a test, if there is one.
        self.arms = _group([column for column in self._filled if _names_arms(column)])

        usable = [c for c in self._filled if not (c.is_id or (self.grouped and c is self.arms))]
        self._usable = [c for c in usable if not c.holds_dates] or usable or self._filled
        self._look_over()

    def _look_over(self) -> None:
        """For a survey with a purpose of its own to sort the columns further."""

    def _frequencies(self) -> tuple[Profile, Profile] | None:
        return frequency_table(self._filled, self.arms)

    def profile(self, name: str) -> Profile:
        return self._all[str(column_of(self.table, name).name)]

    def as_chosen(self, chosen: Mapping[str, Any]) -> tuple["Survey", dict[str, Any]]:
        """The survey and the choices, once several columns of values or frequencies are settled."""
        survey, chosen = self, dict(chosen)
        if isinstance(several := chosen.get("value"), tuple | list) and several:
            if self.purpose in ("lots", "groups", "line"):
                chosen |= {"value": several[0], "across": tuple(several[1:])}
            else:
                survey = Survey(into_one_list(self.table, several), self.purpose)
                chosen["value"] = survey.table.columns[-1]
        if isinstance(both := chosen.get("size"), tuple):
            chosen |= {"value": both[0], "others": both[-1], "size": None, "kind": "rate"}
        found = survey._frequencies()
        if found and found[1].fit(("frequency", "freq")) and not chosen.keys() & {"value", "size"}:
            chosen = {
                "frequency": None if chosen.get("kind") == "category" else found[1].name
            } | chosen
        if chosen.get("frequency"):
            survey, times = copy(survey), column_of(survey.table, str(chosen["frequency"])).name
            rest = [c for c in survey._filled if c.name != times] or survey._filled
            usable = [found[0]] if found else [c for c in survey._usable if c in rest]
            survey._filled, survey._usable = rest, usable or rest
        return survey, chosen

    def doubt(self, columns: Columns, kind: Kind, chosen: Mapping[str, Any]) -> InputError | None:
        if self.purpose == "arms" and self.arms and not (self.grouped or "group" in chosen):
            message = f"{quoted(self.arms.name)} divides the first table. Where are the arms?"
            options: dict[object, str] = {
                self.arms.name: "In that column",
                None: "One in each table",
            }
            return Question(message, "group", options)
        lists_classes = not columns.size and fit(columns.unit or "", known.DEFECT_CLASSES)
        if self.purpose == "lots" and lists_classes and not (columns.others or "unit" in chosen):
            return InputError(
                f"{quoted(columns.unit)} lists sorts of defect, but not how many items were good."
                " Add a row “OK” with their count, or type the totals under “Summary figures”."
            )
        is_open = kind != "category" and not {"frequency", "value", "size"} & chosen.keys()
        if is_open and (found := self._frequencies()):
            return whether_frequencies(*found)
        return doubt(self._all, self._usable, columns, kind, self.purpose, chosen)

    def pooled(self, columns: Columns) -> str:
        """A word on a column that divides the rows, and that the answer takes no account of."""
        unused = [c for c in self._filled if c.name not in vars(columns).values()]
        if self.purpose != "arms" and self.arms and self.arms in unused:
            return f"To compare the groups in {quoted(self.arms.name)}, use the A/B test page."
        if self.purpose == "lots" and columns.filter_column and not columns.filter_values:
            return f"Every {quoted(columns.filter_column)} is judged together."
        return ""

    def sign(self, kind: Kind, value: str | None = None) -> Sign:
        """How well the table, or the column `value`, suits this kind of data."""
        return self._measured(kind, value).sign

    def columns(self, kind: Kind, chosen: Mapping[str, Any]) -> Columns:
        """The fields that are `chosen`, and a guess at the rest that goes with them."""
        found = self._measured(kind, chosen.get("value"))
        value, size, others, sd = found.value, found.size, found.others, found.sd
        guess = Columns(
            value.name,
            size=None if chosen.get("others") else name_of(size),
            others=None if chosen.get("size") else name_of(others),
            sd=name_of(sd),
            positive=found.positive,
            missing="" if kind == "category" else missing_code(self.table[value.name]),
        )
        rest = [column for column in self._filled if column not in (value, size, others, sd)]
        rest = [column for column in rest if column.name not in (chosen.get("across") or ())]
        date = self._date(rest)
        rest = [column for column in rest if column is not date]
        group = segment = None
        if self.grouped:
            group = self._all.get(chosen.get("group", "")) or _group(rest)
        rest = [column for column in rest if column is not group]
        unit = self._unit(rest, group)
        rest = [column for column in rest if column is not unit]
        if group:
            segment = _segment(rest, group)
        elif self.purpose == "lots":
            segment = next((column for column in rest if _marks_phases(column)), None)
            few = [c for c in rest if c is not segment and 1 < len(c.labels.names) <= 20]
            sources = [c for c in few if not c.is_numeric or len(known.words(c.name)) == 1]
            guess = replace(guess, filter_column=name_of(named(sources, known.SOURCES)))
        guess = replace(
            guess,
            date=name_of(date),
            group=name_of(group),
            unit=name_of(unit),
            segment=name_of(segment),
        )
        if PAIR in self._all:
            guess = replace(guess, unit=PAIR, shared_ids="paired")
        guess = replace(guess, **chosen)
        if kind == "rate":
            guess = replace(self._with_outcome(guess, value), **chosen)
        if guess.others and "besides" not in chosen:
            # Beside the good and the bad, a class such as rework is part of the total.
            taken = value.name, guess.others, *guess.plus
            classes = [c.name for c in self._usable if c.is_count and c.fit(known.DEFECTS)]
            guess = replace(guess, besides=tuple(name for name in classes if name not in taken))
        return replace(guess, value=value.name)

    def _measured(self, kind: Kind, value: str | None) -> Measured:
        usable, arms = self._usable, len(self.arms.labels.names) if self.arms else 1
        arms = max(arms, 2) if self.purpose == "arms" else 1
        if value is not None:
            values = [self.profile(value)]
            return roles.measured(Candidates(values, usable, self._wanted, arms), kind)
        found = roles.measured(Candidates(usable, usable, self._wanted, arms), kind)
        # The column that was meant to hold the answer is the one to speak of, even if it is empty.
        blank = [column for column in self._all.values() if not self.table[column.name].count()]
        meant = named(blank, (*self._wanted, *known.MONEY_WORDS))
        if meant and not found.value.fit(self._wanted) and found.sign < Sign.NAMED:
            return Measured(Sign.NAMED, meant)
        return found

    def _with_outcome(self, columns: Columns, value: Profile) -> Columns:
        """With the label that counts and, for lots, what the name says of good and bad."""
        lots, summed = self.purpose == "lots", columns.size or columns.others
        # "Pass/Fail" does not say which 1 is.
        said = names_the_bad(value.name) and (known.denies(value.name) or not value.fit(known.GOOD))
        if value.outcomes and not (summed and value.is_numeric):
            names = _outcomes(self.table[value.name]) or value.outcomes
            # Between labels that say nothing, a guess could turn a test's verdict round.
            telling = are_usual(names) or any(map(is_telling, names))
            if telling or (len(names) == 2 and self.purpose != "arms"):
                columns = replace(columns, positive=counted_label(names, value.name, defects=lots))
            yes_or_no = any(set(keys_of(tuple(names))) <= set(pair) for pair in known.YES_NO)
            said = said or names_the_good(value.name) or (are_usual(names) and not yes_or_no)
        elif lots and names_the_good(value.name):
            return replace(columns, counts="good")
        return replace(columns, counts="defects") if lots and said else columns

    def _date(self, columns: list[Profile]) -> Profile | None:
        """Real dates, or else numbered days. Rows with no date are lost, so few may lack one."""
        allowed = _MOST_UNDATED if self.purpose == "arms" else 0
        dated = [c for c in columns if c.holds_dates and not c.identifies]
        if self.purpose != "lots":
            dated = dated or [c for c in columns if _numbers_periods(c)]
        dated = [c for c in dated if self.table[c.name].isna().mean() <= allowed]
        return max(dated, key=lambda column: column.fit(known.DATES), default=None)

    def _unit(self, columns: list[Profile], arms: Profile | None) -> Profile | None:
        """The id with the fewest different values, such as the store rather than the visitor."""
        # Any other labels that each belong to one arm, such as classes, were given it as a whole.
        ids = [c for c in columns if c.identifies or (arms and (c.is_count or not c.is_numeric))]
        if self.purpose == "lots":
            numbered = filter(_numbers_periods, columns)
            worded = (c for c in columns if not (c.is_numeric or c.holds_dates))
            unique = (c for c in worded if len(c.labels.names) == len(c.cells) > 2)
            return named(ids, (*known.PLACES, "id")) or next(numbered, next(unique, None))
        has_people = any(column.identifies in known.PEOPLE for column in ids)

        def is_unit(column: Profile) -> bool:
            distinct = len(column.labels.names)
            nested = not arms or _meetings(column, arms) == distinct
            if distinct <= (len(arms.labels.names) if arms and nested else 1):
                return False
            if column.identifies in known.PLACES:
                # A store whose visitors are in both arms is a segment, and was not given an arm.
                return nested or not has_people
            most = (0.9 if column.identifies else 0.5) * len(column.cells)
            repeats = (0 if arms else _FEWEST_UNITS) <= distinct <= most and not column.holds_dates
            return column.identifies in known.PEOPLE or (nested and repeats)

        def coarseness(column: Profile) -> tuple[int, float]:
            return -len(column.labels.names), column.fit(known.PEOPLE)

        return max(filter(is_unit, ids), key=coarseness, default=None)


def _has_control(column: Profile) -> bool:
    return any(fit(name, known.SURE_CONTROLS) for name in column.labels.names[:50])


def _names_arms(column: Profile) -> bool:
    if column.is_numeric and not column.fit(known.GROUPS):
        return False
    # "Test result" and "Page views" are no arms.
    measures = column.fit(known.SUCCESSES + known.DEFECTS + known.MEASUREMENTS + known.TRIALS)
    return _has_control(column) or (column.fit(known.GROUPS) > 0 and not measures)


def _group(columns: list[Profile]) -> Profile | None:
    def is_possible(column: Profile) -> bool:
        if column.fit(known.GROUPS):
            return 2 <= len(column.labels.names) <= 50
        return not (column.is_numeric or column.holds_dates) and 2 <= len(column.labels.names) <= 10

    def merit(column: Profile) -> tuple[bool, float, bool, int]:
        usual = are_usual(column.outcomes)
        return _has_control(column), column.fit(known.GROUPS), not usual, -len(column.labels.names)

    return max(filter(is_possible, columns), key=merit, default=None)


def _meetings(column: Profile, arms: Profile) -> int:
    return len(set(zip(column.labels.codes.tolist(), arms.labels.codes.tolist(), strict=True)))


def _crosses(column: Profile, arms: Profile) -> bool:
    """Whether its labels are, on the whole, found in more than one arm."""
    return _meetings(column, arms) >= 1.5 * len(column.labels.names)


def _segment(columns: list[Profile], arms: Profile) -> Profile | None:
    def is_possible(column: Profile) -> bool:
        if (column.is_numeric and not column.identifies) or are_usual(column.outcomes):
            return False
        few = 2 <= len(column.labels.names) <= 60
        return few and _crosses(column, arms) and not column.holds_dates

    return max(filter(is_possible, columns), key=lambda c: c.fit(known.SEGMENTS), default=None)


def _marks_phases(column: Profile) -> bool:
    """Only a name can say so: an inspector's name also comes in runs."""
    if column.is_numeric and not column.fit(known.PHASES):
        return False
    names = column.labels.names
    return 2 <= len(names) <= 10 and any(fit(name, known.PHASES) for name in (column.name, *names))


def _numbers_periods(column: Profile) -> bool:
    said = [word for word in known.words(column.name) if word not in known.ID_WORDS]
    is_period = len(said) == 1 and not any(map(str.isdigit, column.name))
    return is_period and said[0] in known.DATES and said[0] not in ("time", "timestamp")


def labels(table: pd.DataFrame, column: str, most: int = 200) -> list[str]:
    """The first `most` different values, as `positive` and `filter_values` take them."""
    cells = as_typed(table, column)[~total_rows(table)].drop_duplicates()
    # Spellings of one label are merged, so look a good way past the first `most`.
    return list(labels_of(cells.iloc[: 20 * most + 1]).names[:most])


def outcome_labels(table: pd.DataFrame, column: str) -> list[str]:
    """The one or two labels of a column that can be each row's outcome; none for any other."""
    return _outcomes(column_of(table, column)[~total_rows(table)])


def _outcomes(cells: pd.Series) -> list[str]:
    cells = cells.drop_duplicates()
    if len(cells) > 100:
        return []
    names = without_placeholders(labels_of(cells)).names
    if len(names) == 3:
        code = missing_code(cells)
        names = tuple(name for name in names if name != code)
    return list(names) if len(names) <= 2 else []
