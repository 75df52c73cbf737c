"""Which readings of a table are worth suggesting to someone who has not said what it holds."""

from collections.abc import Iterator, Sequence

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.outcomes import are_usual, names_the_bad
from bayeslab.data.mapping.proposal import Survey
from bayeslab.data.mapping.roles import Sign
from bayeslab.inference.kinds import Kind

_FEWEST_ROWS = 5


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
            taken |= {columns.value, columns.size, columns.others, columns.sd}
            summed |= bool(columns.size or columns.others)
            if _suits_the_purpose(survey, kind, columns):
                yield kind, columns


def names_a_test(survey: Survey, columns: Columns) -> bool:
    """Whether the groups are plainly meant to be compared, and are not just any labels."""
    return bool(survey.arms or known.fit(columns.group or "", known.GROUPS))


def _measures(survey: Survey, kind: Kind, columns: Columns) -> bool:
    """Whether the value is a result, and not something that tells the rows apart."""
    value = survey.profile(columns.value)
    said = set(known.words(value.name))
    is_contact = said & known.CONTACTS and said <= known.CONTACTS | known.ID_WORDS
    if value.is_id or value.holds_dates or is_contact:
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


def _suits_the_purpose(survey: Survey, kind: Kind, columns: Columns) -> bool:
    if survey.purpose == "lots":
        if _is_the_rest_of_a_success(survey, columns):
            return False
        if kind == "rate":
            return columns.counts == "defects" or (columns.counts == "good" and not survey.arms)
        return kind == "count" and names_the_bad(columns.value)
    if survey.purpose == "arms" and survey.grouped:
        # One number for each label is a tally, with nothing to say how much it could vary.
        group = columns.group and survey.profile(columns.group)
        return bool(group and (columns.size or columns.others or group.repeats))
    return True
