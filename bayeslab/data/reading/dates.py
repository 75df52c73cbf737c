"""A column of dates, in any usual spelling, as days."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from dateutil.parser import parse
from numpy.typing import NDArray

from bayeslab.data.reading.cells import text_of
from bayeslab.errors import InputError, Question, quoted
from bayeslab.inference.numerics.arrays import Indices

#: Over fifty years of them. Each different day is parsed in Python.
MAX_DAYS = 20_000

_TIME = r"(?:T|,? +(?:at )?)\d{1,2}[:.]\d\d[\d:.,]*(?: ?[A-Za-z]{1,4})*(?: ?[-+][\d:]+)?$"
_YEAR_LAST = re.compile(r"(\d{1,2})([-/.]) ?(\d{1,2})[-/.] ?(\d{4}|\d\d)\.?")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d{1,2})(?:[-/.](\d{1,2}))?|((?:19|20)\d\d)(\d\d)(\d\d)")
_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_MONTH_AND_YEAR = re.compile(rf"(?i)((?:{_MONTH})[a-z]*) ?[-'’](\d\d)")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
#: Stands in for a missing year. It has a 29th of February.
_NO_YEAR = 4


class AmbiguousDate(Question):
    """Nothing settles how to read 03/04/2024. Ask, then extract again with `day_first`."""


def days_of(cells: pd.Series, day_first: bool | None) -> NDArray[np.datetime64]:
    """The day of each cell, or NaT where it is no date. The whole column settles the order."""
    codes, spellings = _distinct_days(cells)
    if day_first is None:
        day_first = _is_day_first(spellings)
    days = _parsed(spellings, day_first)
    if any(day and day.year == _NO_YEAR for day in days):
        days = _with_years(days, spellings, str(cells.name))
    return np.array([*days, None], dtype="datetime64[D]")[codes]


def are_dates(cells: pd.Series) -> bool:
    """Whether every cell is a date, in one order or the other."""
    codes, spellings = _distinct_days(cells)
    return bool((codes >= 0).all()) and any(
        all(_parsed(spellings, first)) for first in (True, False)
    )


def _distinct_days(cells: pd.Series) -> tuple[Indices, list[str]]:
    """Times of day are cut off first, which leaves few different cells."""
    if pd.api.types.is_numeric_dtype(cells):
        numbers = cells.astype(np.float64)
        # Unix time, in seconds or milliseconds, becomes a spreadsheet's count of days.
        for per_day in (86_400, 86_400_000):
            numbers = numbers.mask(
                (numbers / per_day).between(7e3, 5e4), numbers / per_day + 25_569
            )
        cells = numbers // 1
    text = text_of(cells)
    if len(text[:1000].unique()) < 500:
        encoded = text.dictionary_encode()
        outer, text = np.asarray(encoded.indices.fill_null(-1)), encoded.dictionary
    else:
        outer = np.arange(len(text))
    encoded = pc.replace_substring_regex(text, _TIME, "").dictionary_encode()
    if len(encoded.dictionary) > MAX_DAYS:
        raise InputError(
            f"{quoted(cells.name)} has over {MAX_DAYS:,} different days, or holds no dates. "
            "Choose another column for the date, or none."
        )
    inner = np.append(np.asarray(encoded.indices.fill_null(-1), dtype=np.intp), -1)
    return inner[outer], encoded.dictionary.to_pylist()


def _is_day_first(spellings: list[str]) -> bool:
    found = [match for spelling in spellings if (match := _YEAR_LAST.fullmatch(spelling))]
    days = sum(int(match[1]) > 12 for match in found)
    months = sum(int(match[3]) > 12 for match in found)
    if days or months:
        return days >= months
    # Nobody puts the month first between dots.
    unclear = [match[0] for match in found if match[2] != "." and int(match[1]) != int(match[3])]
    if unclear:
        raise AmbiguousDate(
            f"The date {quoted(unclear[0])} can be read in two ways. "
            "Does the day or the month come first?",
            "day_first",
            {True: "The day, as in 31/12/2024", False: "The month, as in 12/31/2024"},
        )
    return True


def _parsed(spellings: list[str], day_first: bool) -> list[date | None]:
    """In "Jan-24, Feb-24" the number is the year, but in "Mar-24, Mar-25" it is the day."""
    found = [match for spelling in spellings if (match := _MONTH_AND_YEAR.fullmatch(spelling))]
    if len({match[1] for match in found}) > len({match[2] for match in found}):
        spellings = [_MONTH_AND_YEAR.sub(r"1 \1 \2", spelling) for spelling in spellings]
    return [_day(spelling, day_first) for spelling in spellings]


def _with_years(days: list[date | None], spellings: list[str], name: str) -> list[date | None]:
    """The days start after their longest gap, in the latest past year that fits their weekdays."""
    known = sorted({day for day in days if day})
    gaps = np.diff([day.toordinal() for day in known], prepend=known[-1].toordinal() - 366)
    start, today = known[gaps.argmax()], date.today()
    weekdays = [
        (at, _WEEKDAYS.index(said))
        for at, spelling in enumerate(spellings)
        if days[at] and (said := spelling[:3].lower()) in _WEEKDAYS
    ]
    if known[-1].year == _NO_YEAR and gaps.max() > 60:
        for year in range(today.year, today.year - 28, -1):
            with suppress(ValueError):  # That year has no 29th of February.
                dated = [day and day.replace(year=year + (day < start)) for day in days]
                fits = all((day := dated[at]) and day.weekday() == said for at, said in weekdays)
                if fits and max(filter(None, dated)) <= today:
                    return dated
    raise InputError(
        f"The year is missing from dates under {quoted(name)}. "
        "Write them as 2024-12-31, or choose no date column."
    )


def _day(spelling: str, day_first: bool) -> date | None:
    try:
        if match := _YEAR_LAST.fullmatch(spelling):
            day, month = (int(match[at]) for at in ((1, 3) if day_first else (3, 1)))
            year = int(match[4])
            return date(year + (0 if year > 99 else 2000 if year < 69 else 1900), month, day)
        if match := _YEAR_FIRST.fullmatch(spelling):
            year, month, day = [*(int(part) for part in match.groups() if part), 1][:3]
            return date(year, month, day)
        if re.fullmatch(r"[2-7]\d{4}(\.\d*)?", spelling):  # A spreadsheet's count of days.
            return date(1899, 12, 30) + timedelta(int(spelling[:5]))
        if len(spelling) <= 60 and re.search(rf"(?i)\d.*(?:{_MONTH})|(?:{_MONTH}).*\d", spelling):
            return parse(spelling, default=datetime(_NO_YEAR, 1, 1), ignoretz=True).date()
    except (ValueError, ArithmeticError):
        pass
    return None
