"""What to ask where the columns' names tell too little to go by."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.outcomes import are_usual
from bayeslab.data.mapping.profile import Profile
from bayeslab.data.mapping.roles import is_out_of
from bayeslab.data.sample import Purpose
from bayeslab.errors import Question, quoted
from bayeslab.inference.kinds import Kind

_RESULTS = (*known.SUCCESSES, *known.DEFECTS, *known.UNWANTED, *known.EVENTS, *known.WAITS)
_MOST_OPTIONS = 30


def doubt(
    everything: Mapping[str, Profile],
    usable: Sequence[Profile],
    columns: Columns,
    kind: Kind,
    purpose: Purpose,
    chosen: Mapping[str, Any],
) -> Question | None:
    """The first question about the proposed `columns` that the `chosen` keywords leave open."""
    value = everything[columns.value]
    if kind == "category" or value.name.startswith("Column "):
        return None
    placed = columns.group, columns.unit, columns.date, columns.segment, columns.sd
    numbers = [
        column
        for column in usable
        if (column.is_numeric or are_usual(column.outcomes)) and column.name not in placed
    ]
    question = None
    if "value" not in chosen:
        question = _which_defects(value, numbers, columns) if purpose == "lots" else None
        question = question or _which_result(value, numbers, columns, purpose)
    if not {"size", "kind"} & chosen.keys() and ("value" in chosen or not _is_telling(value)):
        question = question or _which_total(value, numbers, columns)
    if purpose == "lots" and "date" not in chosen:
        question = question or _which_date(list(everything.values()), columns)
    return question


def _asking(message: str, keyword: str, columns: Sequence[Profile]) -> Question:
    return Question(message, keyword, {c.name: c.name for c in columns[:_MOST_OPTIONS]})


def _is_telling(value: Profile) -> bool:
    # "count" can be the result or the number of rows behind a "sum", and "x" can be anything.
    vague = value.name.casefold() in known.TALLIES or len(value.name) == 1
    return not vague and value.fit((*_RESULTS, *known.MEASUREMENTS)) > 0


def _which_defects(value: Profile, numbers: list[Profile], columns: Columns) -> Question | None:
    """Inspection sheets often have several classes of defect, or a verdict beside the count."""
    counts = [c for c in numbers if c.is_count and c.name not in (columns.size, columns.others)]
    sizes = [c for c in counts if c.fit(known.TRIALS) and np.median(c.numbers) >= 10]
    if sizes and value.outcomes and not (columns.size or columns.others):
        rivals = [c for c in counts if c not in sizes and c is not value]
    else:
        rivals = [c for c in counts if c.fit(known.DEFECTS) and c is not value]
    if not rivals or (value.is_share and columns.size):
        return None
    return _asking(
        "Which column counts the defects? To count several, add a column of their sum.",
        "value",
        [c for c in numbers if c is value or c in rivals],
    )


def _which_result(
    value: Profile, numbers: list[Profile], columns: Columns, purpose: Purpose
) -> Question | None:
    if columns.others or value.is_share or _is_telling(value):
        return None
    is_sample_size = purpose == "lots" and value.fit(known.TRIALS) and not columns.size
    is_arm = purpose == "arms" and value.fit(known.GROUPS) and not value.is_numeric
    if value.identifies or is_sample_size or (is_arm and not columns.group):
        return _asking(
            f"{quoted(value.name)} does not look like a result, and no other column does."
            " Add the column of results to the file, or say which it is.",
            "value",
            numbers,
        )
    rivals = [c for c in numbers if not c.fit(known.TRIALS + known.EXPOSURES) or c is value]
    if len(rivals) > 1 and value in rivals:
        return _asking("Which column holds the result?", "value", numbers)
    return None


def _which_date(everything: list[Profile], columns: Columns) -> Question | None:
    dates = [c for c in everything if c.holds_dates and c.name != columns.unit]
    return _asking("Which date puts the lots in order?", "date", dates) if len(dates) > 1 else None


def _which_total(value: Profile, numbers: list[Profile], columns: Columns) -> Question | None:
    totals = [c for c in numbers if c is not value and c.is_count and is_out_of(value, c)]
    if not (value.is_count and totals) or columns.size or columns.others:
        return None
    options: dict[object, str] = {column.name: f"Out of {column.name}" for column in totals[:10]}
    return Question(
        f"Does {quoted(value.name)} count some out of a total?",
        "size",
        {**options, None: "No, it stands alone"},
    )
