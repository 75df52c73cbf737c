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
from bayeslab.data.reading.dates import MAX_DAYS, are_dates
from bayeslab.data.reading.numerals import says_no_number
from bayeslab.data.sample import Sample
from bayeslab.data.timeline import Moments, Timeline, period_start
from bayeslab.data.vocabulary import DATES, words
from bayeslab.errors import InputError, quoted
from bayeslab.inference.numerics.arrays import Floats, Mask, floats

_MONTHS = {name.lower(): at for at, name in enumerate(calendar.month_name) if name}
_MONTHS |= {name[:3]: at for name, at in _MONTHS.items()} | {"sept": 9}
_SEASON = re.compile(r"(?i)(?:fy ?)?((?:19|20)\d\d)(?:[-/–](?:19|20)?\d\d)?")
_NUMBERED = re.compile(r"(?i)(?:week|wk|w|day|d|month|m|year|y|quarter|q|period|t)[ _-]?(\d{1,6})")
_AT_ONCE = 50_000
_CLOCK = r"(?i)(?:^|[T ])(?P<h>\d\d?):(?P<m>\d\d)(?::(?P<s>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"


def gives_places(cells: pd.Series) -> bool:
    """Whether a column of words says where on an axis its rows lie."""
    first = cells.dropna().iloc[:50].astype("str")
    return len(first) > 0 and np.isfinite(_places(first)).mean() > 0.7


def read_predictor(source: Source, columns: Columns) -> tuple[Floats, Timeline | None]:
    """Each row's x and, if that is time, the dates that its numbers stand for."""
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
    moments = None
    if _are_periods(first, name, 0.7) and (
        not is_numeric or _are_periods(cells[account.used], name, 1)
    ):
        moments = _period_starts(cells, name)
        _check(source, cells, name, np.isnat(moments))
    elif may_be_dates and len(first) and are_dates(first if seasons else first.iloc[:3]):
        moments = source.days(name, columns.day_first).astype("datetime64[s]")
        if not is_numeric:
            moments += _seconds(cells)
    if moments is not None:
        if not account.used.any():
            return np.zeros(len(cells)), None
        timeline = Timeline.of(moments[account.used])
        return timeline.places(moments), timeline
    if is_numeric or not gives_places(first):
        return source.numbers(name, quoted(name)), None
    places = places_of(cells)
    _check(source, cells, name, np.isnan(places))
    if account.used.any():
        used, start = account.used, int(account.used.argmax())
        if str(cells.iloc[start]).lower().rstrip(".") in _MONTHS:
            places[used] = _across_new_year(places[used])
        account.remark(f"{quoted(cells.iloc[start])} counts as {places[start]:g}")
        if seasons and places[used].min() >= 1:
            return places, Timeline.of_years(min(places[used].min(), 9999))
    return places, None


def _check(source: Source, cells: pd.Series, name: str, unread: Mask) -> None:
    empty = cells.isna().to_numpy() | says_no_number(text_of(cells))
    source.account.leave_out_empty(empty, quoted(name))
    source.account.refuse(
        unread,
        lambda at: (
            f"has {quoted(cells.iloc[at])} under {quoted(name)}, which is not like the others."
            " Correct it, or choose another column."
        ),
    )


def _period_starts(cells: pd.Series, name: str) -> Moments:
    """NaT where a cell names no period. The column's name says what the 03 of 202503 counts."""
    codes, labels = cells.factorize()
    said = set(words(name))
    mark = "W" if said & {"week", "wk"} else "Q" if "quarter" in said else ""

    def spelled(label: object) -> str:
        text = str(label).removesuffix(".0")
        return f"{text[:4]}{mark}{text[4:].lstrip('0')}" if mark and text.isdigit() else text

    starts = [period_start(spelled(label)) for label in labels[:MAX_DAYS]]
    moments: Moments = np.array([*starts, None], "datetime64[s]")[np.minimum(codes, len(starts))]
    return moments


def _are_periods(cells: pd.Series, name: str, share: float) -> bool:
    """Whether so many of the filled cells are. Figures such as 202501 count only if all are."""
    starts = _period_starts(cells.dropna(), name)
    return len(starts) > 0 and bool(np.mean(~np.isnat(starts)) >= share)


def _seconds(cells: pd.Series) -> NDArray[np.timedelta64]:
    """Since midnight. A part at a time, as the text of a million clocks takes much room."""
    parts = (cells.iloc[at : at + _AT_ONCE] for at in range(0, len(cells), _AT_ONCE))
    seconds = [np.rint(3600 * np.nan_to_num(_hours(part))).astype(np.int64) for part in parts]
    return np.concatenate(seconds).view("timedelta64[s]")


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
        if start := period_start(label):
            return start.year + (start.month - 1) / 12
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
