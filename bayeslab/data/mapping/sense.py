"""Which readings of a table are worth suggesting to someone who has not said what it holds."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import IntEnum

import numpy as np

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.groups import FEWEST_GROUPS
from bayeslab.data.mapping.many import tells_when
from bayeslab.data.mapping.outcomes import are_usual, names_the_bad
from bayeslab.data.mapping.pairs import LineSurvey, Use, leaning
from bayeslab.data.mapping.proposal import Survey
from bayeslab.data.mapping.roles import Sign
from bayeslab.data.mapping.specification import states_limits
from bayeslab.data.mapping.wide import MAY_BE_POINTS
from bayeslab.data.sample import Purpose
from bayeslab.inference.arms.comparison import MOST_ARMS
from bayeslab.inference.kinds import Kind

_FEWEST_ROWS = 5
# With fewer groups than this, there is little for each to learn from the others.
_MANY = 5
# The correlation from which figures plainly follow the time.
_TREND = 0.7
_IN_A_UNIT = re.compile(r"[(\[]\w+[/·]\w+[)\]]$")
_LOTS = ("subgroup", "sample", "lot", "batch")


class Standing(IntEnum):
    """How a table stands to a page's question."""

    UNSUITED = 0
    ALLOWED = 1
    # The table is plainly about it.
    EVIDENT = 2
    # No other page can make sense of the table.
    ALONE = 3


def _graded(*, allowed: object, evident: object = True) -> Standing:
    return Standing(bool(allowed) + bool(allowed and evident))


def sensible(survey: Survey, kinds: Sequence[Kind]) -> Iterator[tuple[Kind, Columns]]:
    """The surest first, and each column in one reading only. Earlier `kinds` win a tie."""
    taken: set[str | None] = set()
    summed = False
    for kind in sorted(kinds, key=lambda kind: -survey.sign(kind)):
        sign = survey.sign(kind)
        if sign < Sign.POSSIBLE:
            continue
        columns = survey.columns(kind, {})
        value = survey.profile(columns.value)
        # Beside a surer reading, numbers need a telling name, and labels a row for each individual.
        holds_up = not (summed or columns.size) if kind == "category" else sign >= Sign.COUNT_NAMED
        if taken and not (holds_up and len(value.cells) >= _FEWEST_ROWS):
            continue
        if value.name not in taken and _measures(survey, kind, columns):
            taken |= {columns.value, columns.size, columns.others, columns.sd, *columns.across}
            summed |= bool(columns.size or columns.others)
            if standing(survey, kind, columns):
                yield kind, columns


def standing(survey: Survey, kind: Kind, columns: Columns) -> Standing:
    return _STANDINGS[survey.purpose](survey, kind, columns)


def _measures(survey: Survey, kind: Kind, columns: Columns) -> bool:
    """Whether the value is a result, and not something that tells the rows apart."""
    value = survey.profile(columns.value)
    if columns.across or columns.predictor:
        return True
    said = set(known.words(value.name))
    is_contact = said & known.CONTACTS and said <= known.CONTACTS | known.ID_WORDS
    is_spread = {"standard", "error"} <= said or said in ({"se"}, {"sd"})
    if value.is_id or value.holds_dates or is_contact or is_spread:
        return False
    if kind == "category":
        is_label = not value.is_numeric and value is not survey.arms
        return is_label and bool(columns.size or value.repeats)
    return value.is_numeric or are_usual(value.outcomes) or value.repeats or not value.cells.count()


def _is_the_rest_of_a_success(survey: Survey, columns: Columns) -> bool:
    """Beside those who were admitted or who bought, the rejected are no defects."""
    if not columns.size:
        return False
    rest = survey.profile(columns.size).values - survey.profile(columns.value).values
    return any(
        known.fit(name, known.CONVERSIONS) and (survey.profile(name).values == rest).all()
        for name in survey.table.columns
    )


def _to_arms(survey: Survey, kind: Kind, columns: Columns) -> Standing:
    if not (survey.grouped and columns.group):
        return _graded(allowed=not survey.grouped)
    group = survey.profile(columns.group)
    is_a_test = (survey.arms or group.fit(known.GROUPS)) and not survey.table.attrs.get(
        MAY_BE_POINTS
    )
    # One number for each label is a tally, with nothing to say how much it could vary.
    return _graded(
        allowed=columns.size or columns.others or group.repeats,
        evident=is_a_test and len(group.labels.names) <= MOST_ARMS,
    )


def _to_lots(survey: Survey, kind: Kind, columns: Columns) -> Standing:
    if kind == "measurement":
        has_limits = (
            columns.lower or columns.upper or columns.tolerance or states_limits(survey.table)
        )
        in_subgroups = known.fit(columns.unit or "", _LOTS)
        of_parts = any(known.fit(name, known.INSPECTED) for name in survey.table.columns)
        return _graded(
            allowed=has_limits or of_parts or (in_subgroups and not columns.sd),
            evident=has_limits or (in_subgroups and (of_parts or columns.across)),
        )
    if _is_the_rest_of_a_success(survey, columns):
        return Standing.UNSUITED
    if kind == "rate":
        are_good = columns.counts == "good" and not survey.arms
        return _graded(allowed=columns.counts == "defects" or are_good)
    return _graded(allowed=names_the_bad(columns.value))


def _to_groups(survey: Survey, kind: Kind, columns: Columns) -> Standing:
    if columns.error or columns.lower:
        rows = survey.profile(columns.group or columns.value)
        is_other = tells_when(rows) or (rows is survey.arms and len(rows.cells) < _MANY)
        return (
            Standing.ALONE
            if len(rows.cells) >= FEWEST_GROUPS and not is_other
            else Standing.UNSUITED
        )
    if not columns.group:
        names = columns.value, *columns.across
        are_members = columns.across and all(known.fit(name, known.MEMBERS) for name in names)
        return _graded(allowed=are_members, evident=len(names) >= _MANY)
    group, value = survey.profile(columns.group), survey.profile(columns.value)
    count = len(group.labels.names)
    # Days, lots and the arms of a test have pages of their own.
    is_taken = bool(
        tells_when(group) or group.fit(_LOTS) or (group is survey.arms and count < _MANY)
    )
    # A weight can be less than a height without being out of it, unless the rows are players'.
    is_guess = kind == "rate" and survey.sign(kind) == Sign.SHAPE
    is_named = group.fit(known.MEMBERS) and (not is_guess or "name" not in known.words(group.name))
    is_a_tally = value.is_share and np.isclose(value.numbers.sum(), (1, 100), rtol=0.01).any()
    # "Concentration (mol/L)" is no share of anything, however small its figures are.
    is_taken |= kind == "rate" and not value.is_count and bool(_IN_A_UNIT.search(value.name))
    is_summed = (columns.size and not columns.positive) or columns.others or columns.across
    return _graded(
        allowed=count >= FEWEST_GROUPS
        and (is_named or not (group.is_numeric or is_guess))
        and not (is_taken or is_a_tally)
        # One yes or no for each name is no rate.
        and (is_summed or group.repeats or not value.outcomes),
        evident=count >= _MANY and (is_summed or len(survey.table.columns) == 2),
    )


def _to_a_line(survey: Survey, kind: Kind, columns: Columns) -> Standing:
    assert isinstance(survey, LineSurvey)
    x, y = survey.profile(columns.predictor or columns.value), survey.profile(columns.value)
    uses = survey.uses
    if len(y.numbers) < _FEWEST_ROWS or uses.get(y) != Use.FIGURE or survey.holds_totals():
        return Standing.UNSUITED
    figures = [column for column, use in uses.items() if use == Use.FIGURE]
    if uses[x] == Use.FIGURE:
        are_all = len(figures) == 2 and len(survey.table.columns) <= 3
        # A few whole numbers that recur may stand for groups, unless their name says otherwise.
        are_codes = x.is_count and 2 * len(x.labels.names) <= len(x.cells) and leaning(x) <= 0
        is_other = are_codes or y.fit(known.DEFECTS) or survey.arms or states_limits(survey.table)
        are_named = leaning(x) > 0 > leaning(y)
        return _graded(allowed=True, evident=(are_all or are_named) and not is_other)
    order = np.arange(len(y.numbers))
    follows = not x.repeats and abs(np.corrcoef(order, y.numbers)[0, 1]) > _TREND
    is_unnamed = x.name.startswith("Column ") and len(survey.table.columns) == 2
    return _graded(allowed=uses[x] == Use.TIME or (is_unnamed and follows), evident=follows)


_STANDINGS: Mapping[Purpose, Callable[[Survey, Kind, Columns], Standing]] = {
    "estimate": lambda *_: Standing.EVIDENT,
    "arms": _to_arms,
    "lots": _to_lots,
    "groups": _to_groups,
    "line": _to_a_line,
}
