"""The x of each point, from numbers, dates, times of day, or labels such as "Mar" and "Week 3"."""

import calendar
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.source import Source
from bayeslab.data.reading.cells import numbers_of, text_of
from bayeslab.data.reading.dates import are_dates
from bayeslab.data.reading.numerals import says_no_number
from bayeslab.data.sample import Sample
from bayeslab.data.vocabulary import DATES, words
from bayeslab.errors import InputError, quoted
from bayeslab.inference.numerics.arrays import Floats, floats

_MONTHS = {name.lower(): at for at, name in enumerate(calendar.month_name) if name}
_MONTHS |= {name[:3]: at for name, at in _MONTHS.items()} | {"sept": 9}
_QUARTER = re.compile(r"(?i)(?:(\d{4})[-/ ]?q([1-4])|q([1-4])[-/ ]?(\d{4}))")
_SEASON = re.compile(r"(?i)(?:fy ?)?((?:19|20)\d\d)(?:[-/–](?:19|20)?\d\d)?")
_NUMBERED = re.compile(r"(?i)(?:week|wk|w|day|d|month|m|year|y|quarter|q|period|t)[ _-]?(\d{1,6})")
_CLOCK = r"(?i)(?:^|[T ])(?P<h>\d\d?):(?P<m>\d\d)(?::(?P<s>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"


def gives_places(cells: pd.Series) -> bool:
    """Whether a column of words says where on an axis its rows lie."""
    first = cells.dropna().iloc[:50].astype("str")
    return len(first) > 0 and np.isfinite(_places(first)).mean() > 0.7


def read_predictor(
    source: Source, columns: Columns
) -> tuple[Floats, NDArray[np.datetime64] | None]:
    """Each row's x, and its day if x is a date. Dates count in days from the first in use."""
    name, account = columns.predictor, source.account
    if not name:
        raise InputError(
            f"A line needs two columns, and there is only {quoted(columns.value)}. Add a column of"
            " numbers or dates to plot it against."
        )
    if name == columns.value:
        raise InputError(f"{quoted(name)} is both x and y. Choose another column for one of them.")
    cells = source.cells(name)
    first = cells[account.used].dropna().iloc[:20]
    is_numeric = 2 * np.isfinite(numbers_of(first)[0]).sum() >= len(first)
    may_be_dates = not is_numeric or bool(set(words(name)) & set(DATES))
    # "2019-20" is a season, although "2011-12" alone could be December.
    seasons = not is_numeric and all(_SEASON.fullmatch(str(cell)) for cell in first)
    if may_be_dates and len(first) and are_dates(first if seasons else first.iloc[:3]):
        days = source.days(name, columns.day_first)
        since = days.view(np.int64) + (0 if is_numeric else np.nan_to_num(_hours(cells)) / 24)
        start = days[account.used].min().astype(np.int64) if account.used.any() else 0
        return np.asarray(since - start, dtype=np.float64), days
    if is_numeric or not gives_places(first):
        return source.numbers(name, quoted(name)), None
    places = places_of(cells)
    account.leave_out_empty(cells.isna().to_numpy() | says_no_number(text_of(cells)), quoted(name))
    account.refuse(
        np.isnan(places),
        lambda at: (
            f"has {quoted(cells.iloc[at])} under {quoted(name)}, which is not like the others."
            " Correct it, or choose another column."
        ),
    )
    if account.used.any():
        used, start = account.used, int(account.used.argmax())
        if str(cells.iloc[start]).lower().rstrip(".") in _MONTHS:
            places[used] = _across_new_year(places[used])
        account.remark(f"{quoted(cells.iloc[start])} counts as {places[start]:g}")
    return places, None


def as_points(sample: Sample, x: Floats, source: Source, columns: Columns) -> Sample:
    """Percentages stay as written, since a slope is wanted for each point and not for each 100."""
    assert columns.predictor

    def written(numbers: Floats, name: str) -> Floats:
        return np.round(100 * numbers, 10) if source.is_in_percent(name) else numbers

    return replace(
        sample,
        values=written(sample.values, columns.value),
        predictor=written(x, columns.predictor),
        value_name=source.title(columns.value, "y", as_written=True),
        predictor_name=source.title(columns.predictor, "x", as_written=True),
    )


def places_of(cells: pd.Series) -> Floats:
    """Each cell's number, or the one that its label stands for, or else NaN."""
    codes, labels = cells.factorize()
    numbers = numbers_of(pd.Series(labels))[0]
    places = np.where(np.isnan(numbers), _places(pd.Series(labels, dtype="str")), numbers)
    return floats(np.append(places, np.nan)[codes])


def _places(labels: pd.Series) -> Floats:
    def place(label: str) -> float:
        if found := _QUARTER.fullmatch(label):
            return int(found[1] or found[4]) + (int(found[2] or found[3]) - 1) / 4
        if found := _SEASON.fullmatch(label) or _NUMBERED.fullmatch(label):
            return int(found[1])
        return _MONTHS.get(label.lower().rstrip("."), np.nan)

    hours = np.where(labels.str.match(r"\d\d?:"), _hours(labels), np.nan)
    return np.where(np.isnan(hours), [place(label) for label in labels], hours)


def _hours(cells: pd.Series) -> Floats:
    """The time of day in each cell, or NaN."""
    found = pc.extract_regex(text_of(cells), _CLOCK).flatten()
    hours, minutes, seconds = (
        pc.if_else(pc.equal(part, ""), "0", part).cast(pa.float64()).to_numpy(False)
        for part in found[:3]
    )
    half = pc.ascii_lower(found[3]).to_numpy(False)
    hours = np.where(half == "pm", hours % 12 + 12, np.where(half == "am", hours % 12, hours))
    return np.asarray(hours + minutes / 60 + seconds / 3600, dtype=np.float64)


def _across_new_year(months: Floats) -> Floats:
    """In "Nov, Dec, Jan" January is 13. Months that are in no order keep their own numbers."""
    for direction in (1, -1):
        steps = (direction * np.diff(months)) % 12
        if (steps <= 3).all():
            run = months[0] + direction * np.append(0, np.cumsum(steps))
            return np.asarray(run - 12 * ((run.min() - 1) // 12), dtype=np.float64)
    return months
