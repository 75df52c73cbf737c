"""What to ask where the columns' names tell too little to go by."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.outcomes import are_usual
from bayeslab.data.mapping.profile import Profile, named
from bayeslab.data.mapping.roles import is_out_of
from bayeslab.data.sample import Purpose
from bayeslab.errors import Question, quoted
from bayeslab.inference.kinds import Kind
from bayeslab.inference.numerics.arrays import Floats

_RESULTS = (*known.SUCCESSES, *known.DEFECTS, *known.UNWANTED, *known.EVENTS, *known.WAITS)
_MOST_OPTIONS = 30
_MOST_VALUES = 100
# So few rows are totals, and may be a table of two outcomes.
_FEW_ROWS = 3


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
    unnamed = value.name.startswith("Column ")
    if kind == "category" or (unnamed and (columns.size or "value" in chosen)):
        return None
    placed = columns.group, columns.unit, columns.date, columns.segment, columns.sd
    numbers = [
        column
        for column in usable
        if (column.is_numeric or are_usual(column.outcomes)) and column.name not in placed
    ]
    if unnamed:
        return _which_result(value, numbers, columns, purpose) if len(numbers) > 2 else None
    question = None
    if "value" not in chosen:
        question = _which_defects(value, numbers, columns) if purpose == "lots" else None
        question = question or _which_result(value, numbers, columns, purpose)
    if not {"size", "kind"} & chosen.keys() and ("value" in chosen or not is_telling(value)):
        question = question or _which_total(value, numbers, columns)
    if purpose == "lots" and "same_items" not in chosen:
        question = question or _whether_same_items(everything, columns)
    if purpose == "lots" and "date" not in chosen:
        question = question or which_date(list(everything.values()), columns)
    return question


def frequency_table(
    everything: list[Profile], arms: Profile | None
) -> tuple[Profile, Profile] | None:
    """Values that are listed in order, with the counts that may say how often each came up."""
    numeric = [c for c in everything if c.is_numeric and c is not arms]
    numeric[1:] = [c for c in numeric[1:] if not (c.is_share or c.fit(known.RUNNING))]
    if len(numeric) != 2 or any(column.holds_dates for column in everything):
        return None
    values, times = numeric
    counts = times.numbers.min() >= 0 < np.ptp(times.numbers) and not (times.numbers % 1).any()
    if values.identifies or {*known.words(values.name)} & {*known.PERIODS} or not counts:
        return None
    in_one_arm = values.values[arms.labels.codes == 0] if arms else values.values
    return (values, times) if _are_listed(in_one_arm) else None


def _are_listed(values: Floats) -> bool:
    """A few observations can rise by chance, but hardly in even steps."""
    steps = np.diff(values[~np.isnan(values)])
    if not (2 if 0 in values else 3) <= len(steps) <= _MOST_VALUES or len({*np.sign(steps)}) > 1:
        return False
    even = np.isclose(abs(steps), abs(steps).min()).mean() >= 0.6
    return bool(steps.all() and (even or len(steps) >= 5))


def whether_frequencies(values: Profile, times: Profile) -> Question:
    value, count = quoted(values.name), quoted(times.name)
    return Question(
        f"Does {count} say how many times each value of {value} came up?",
        "frequency",
        {
            times.name: f"Yes: {values.numbers[0]:g} has a count of {times.numbers[0]:,.0f}",
            None: "No: each row is one observation",
        },
    )


def asking(
    message: str, keyword: str, columns: Sequence[Profile], more: Mapping[object, str] | None = None
) -> Question:
    options: dict[object, str] = {c.name: c.name for c in columns[:_MOST_OPTIONS]}
    return Question(message, keyword, {**options, **(more or {})})


def _summed(columns: list[Profile]) -> dict[object, str]:
    """The option to add up the counts that are neither a size, the good ones nor a total."""
    whole = (*known.TRIALS, *known.EXPOSURES, *known.GOOD)
    parts = [c for c in columns if (c.is_count or c.outcomes) and not (c.fit(whole) or c.is_id)]
    names = tuple(column.name for column in parts)
    label = " + ".join(names) if len(names) <= 4 else f"All {len(names)} added up"
    if all(are_usual(column.outcomes) and not column.is_numeric for column in parts):
        label = "Any of them"
    return {names: label} if len(names) > 1 else {}


def _stacked(columns: list[Profile]) -> dict[object, str]:
    return {tuple(column.name for column in columns): "They are all one list"}


def is_telling(value: Profile) -> bool:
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
    offered = [c for c in numbers if c is value or c in rivals]
    return asking("Which column counts the defects?", "value", offered, _summed(offered))


def _which_result(
    value: Profile, numbers: list[Profile], columns: Columns, purpose: Purpose
) -> Question | None:
    if columns.others or (columns.positive and columns.size) or value.is_share or is_telling(value):
        return None
    is_sample_size = purpose == "lots" and value.fit(known.TRIALS) and not columns.size
    is_arm = purpose == "arms" and value.fit(known.GROUPS) and not value.is_numeric
    if value.identifies or is_sample_size or (is_arm and not columns.group):
        return asking(
            f"{quoted(value.name)} does not look like a result, and no other column does."
            " Add the column of results to the file, or say which it is.",
            "value",
            numbers,
        )
    rivals = [c for c in numbers if not c.fit(known.TRIALS + known.EXPOSURES) or c is value]
    if len(rivals) > 1 and value in rivals:
        together = {"lots": _summed(numbers), "estimate": _stacked(rivals), "arms": {}}[purpose]
        return asking("Which column holds the result?", "value", numbers, together)
    return None


def _whether_same_items(everything: Mapping[str, Profile], columns: Columns) -> Question | None:
    lot = [c.cells for c in everything.values() if c.name in (columns.unit, columns.date)]
    worded = [c for c in everything.values() if not c.is_numeric and c.name != columns.value]
    classes = named(worded, known.DEFECT_CLASSES)
    if not (classes and columns.size) or columns.size not in everything or columns.positive:
        return None
    sizes = everything[columns.size].cells
    by_lot = sizes.groupby(lot if lot and classes.name != columns.unit else np.zeros(len(sizes)))
    if by_lot.nunique().max() > 1 or by_lot.size().max() == 1:
        return None
    return Question(
        f"{quoted(columns.size)} is repeated for each {quoted(classes.name)}. Are those rows about"
        " the same items?",
        "same_items",
        {True: "Yes: count the items once", False: "No: each row had its own items"},
    )


def which_date(everything: list[Profile], columns: Columns) -> Question | None:
    dates = [c for c in everything if c.holds_dates and c.name != columns.unit]
    return asking("Which date puts the lots in order?", "date", dates) if len(dates) > 1 else None


def _which_total(value: Profile, numbers: list[Profile], columns: Columns) -> Question | None:
    counts = [c for c in numbers if c is not value and c.is_count]
    options: dict[object, str] = {c.name: f"Out of {c.name}" for c in counts if is_out_of(value, c)}
    if len(counts) == 1 and len(value.cells) <= _FEW_ROWS:
        options[value.name, counts[0].name] = f"Out of {value.name} + {counts[0].name}"
    if not (value.is_count and options) or columns.size or columns.others:
        return None
    return Question(
        f"Does {quoted(value.name)} count some out of a total?",
        "size",
        {**dict(list(options.items())[:10]), None: "No, it stands alone"},
    )
