"""Time as an axis of numbers, counted in the step that the rows have."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

import numpy as np
from dateutil.parser import parse
from numpy.typing import NDArray

from bayeslab.errors import InputError, quoted
from bayeslab.inference.numerics.arrays import Floats, floats

Moments = NDArray[np.datetime64]

_DAY, _MONTH = 86_400, 2_629_800
#: The seconds in each step. A month is a twelfth of 365.25 days.
STEPS = {"second": 1, "minute": 60, "hour": 3600, "day": _DAY, "week": 7 * _DAY}
STEPS |= {"month": _MONTH, "quarter": 3 * _MONTH, "year": 12 * _MONTH}
# Rows with no step of their own get one that goes about so many times into their span, or more.
_FEWEST_STEPS = 30
_MOST_TICKS = 5
_TICK_MONTHS = (1, 2, 3, 6, *(12 * m * 10**power for power in range(4) for m in (1, 2, 5)))
_TICK_SECONDS = (
    *(count * unit for unit in (1, 60) for count in (1, 2, 5, 15, 30)),
    *(hours * 3600 for hours in (1, 2, 3, 6, 12)),
    *(days * _DAY for days in (1, 2, 7, 14)),
)
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_PERIODS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:fy ?)?{_YEAR}[-/ ]?q(?P<quarter>[1-4])",
        r"q(?P<quarter>[1-4])[-/ ]?(?:fy ?|['’])?(?P<year>(?:19|20)?\d\d)",
        rf"{_YEAR}[-/ ]?w(?P<week>\d\d?)",
        rf"(?:w|wk|week) ?(?P<week>\d\d?),?[-/ ]{_YEAR}",
        rf"{_YEAR}(?:[-/ ]?m)?(?P<month>0[1-9]|1[0-2])",
    )
]
_IN_FIGURES = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d\d(?:\d\d)?\b")


def period_start(label: str) -> datetime | None:
    """The first day of "Q1 2027", "2027-W09" or "202703"."""
    for pattern in _PERIODS:
        if found := pattern.fullmatch(label):
            parts = {name: int(digits) for name, digits in found.groupdict().items()}
            year = parts["year"]
            year += 0 if year > 99 else 2000 if year < 69 else 1900
            with suppress(ValueError):
                if "week" in parts:
                    return datetime.fromisocalendar(year, parts["week"], 1)
                return datetime(year, parts.get("month") or 3 * parts["quarter"] - 2, 1)
    return None


def _month_of(moment: datetime) -> int:
    return 12 * moment.year + moment.month - 1


def _first_of(month: int) -> datetime:
    return datetime(month // 12, month % 12 + 1, 1)


@dataclass(frozen=True)
class Timeline:
    """x counts steps from `start`. Only whole years keep their own numbers, such as 2027."""

    step: str
    start: datetime
    # Whether rows stand for whole months, quarters or years, whichever day they are dated.
    whole: bool = False

    @classmethod
    def of(cls, moments: Moments) -> Self:
        """For rows at these moments, in the unit s."""
        distinct = np.unique(moments)
        first: datetime = distinct[0].item()
        gaps = np.diff(distinct).astype(np.int64) if len(distinct) > 1 else np.array([_DAY])
        if gaps.min() >= 21 * _DAY and (months := _months_apart(distinct)):
            size = next(size for size in (12, 3, 1) if months % size == 0)
            step = next(name for name, length in STEPS.items() if length == size * _MONTH)
            return cls(step, _first_of(_month_of(first) // size * size), whole=True)
        longest = max(np.median(gaps), gaps.sum() / _FEWEST_STEPS)
        own = [
            name for name, length in STEPS.items() if np.mean(abs(gaps / length - 1) < 0.1) > 0.5
        ]
        fitting = [
            name for name, length in STEPS.items() if length <= longest and name != "quarter"
        ]
        step = (own or fitting)[-1]
        spare = int(distinct[0].astype(np.int64)) % min(STEPS[step], _DAY)
        return cls(step, first - timedelta(seconds=spare))

    @classmethod
    def of_years(cls, first: float) -> Self:
        return cls("year", datetime(int(first), 1, 1), whole=True)

    @classmethod
    def from_link(cls, text: str) -> Self:
        """ "month,2025-01" for whole periods, and otherwise "week,2025-01-06"."""
        step, _, start = text.partition(",")
        with suppress(ValueError, KeyError):
            whole = STEPS[step] >= _MONTH and len(start) == len("2025-01")
            moment = datetime.fromisoformat(start + "-01" * whole)
            return cls(step, moment.replace(tzinfo=None), whole)
        raise InputError(
            f"{quoted(text)} cannot be used: give a step and a start, such as month,2025-01 or"
            " day,2025-01-31."
        )

    def to_link(self) -> str:
        start = self.start.isoformat().removesuffix("T00:00:00")
        return f"{self.step},{start[:7] if self.whole else start}"

    @property
    def origin(self) -> int:
        """The x of `start`."""
        return self.start.year if self.whole and self.step == "year" else 0

    @property
    def _months(self) -> int:
        return STEPS[self.step] // _MONTH

    def places(self, moments: Moments) -> Floats:
        if self.whole:
            months = moments.astype("datetime64[M]") - np.datetime64(self.start, "M")
            return floats(months.astype(np.int64) // self._months + self.origin)
        seconds = (moments - np.datetime64(self.start, "s")).astype(np.float64)
        return np.round(seconds / STEPS[self.step], 9)

    def place(self, moment: datetime) -> float:
        return float(self.places(np.array([moment], "datetime64[s]"))[0])

    def moment(self, x: float) -> datetime | None:
        """Nothing, beyond the years 1 to 9999."""
        with suppress(ValueError, OverflowError):
            if self.whole:
                return _first_of(_month_of(self.start) + round(x - self.origin) * self._months)
            finest = _DAY if STEPS[self.step] > _DAY else 60 if STEPS[self.step] > 60 else 1
            return self.start + timedelta(seconds=round(x * STEPS[self.step] / finest) * finest)
        return None

    def show(self, x: float) -> str:
        """ "Mar 2027", "Q1 2027" or "1 Mar 2027", which `read` takes back."""
        if not (moment := self.moment(x)):
            return f"{self.step} {x:,.0f}".replace("-", "−")
        if self.whole:
            return _written(moment, STEPS[self.step])
        day, step = _written(moment, _DAY), STEPS[self.step]
        has_time = step < _DAY or moment.hour or moment.minute
        return f"{day} {_written(moment, min(step, 60))}" if has_time else day

    def read(self, text: str) -> float:
        """The x of a date as it is typed. For whole periods, that of the one that holds it."""
        text = text.strip()
        figures = _IN_FIGURES.match(text)
        if figures and int(figures[1]) != int(figures[2]) and max(map(int, figures.groups())) <= 12:
            raise InputError(
                f"{quoted(text)} can be read in two ways. Write it as 2027-03-01 or 1 March 2027."
            )
        if moment := period_start(text):
            return self.place(moment)
        if re.search(r"(?<![\d.])\d{4}(?!\.\d+$)", text) or figures:
            with suppress(ValueError, ArithmeticError):
                return self.place(parse(text[:60], default=datetime(1, 1, 1), ignoretz=True))
        raise InputError(
            f"{quoted(text)} is not a date with its year. Write it as 2027-03-01, March 2027 or"
            " Q1 2027."
        )

    def ticks(self, low: float, high: float) -> dict[float, str]:
        """A few round dates between these two, each at its x."""
        first, last = self.moment(low), self.moment(high)
        if not (first and last):
            return {}
        least = max((high - low) / _MOST_TICKS, float(self.whole)) * STEPS[self.step]
        if least <= _TICK_SECONDS[-1]:
            gap = next(
                gap for gap in _TICK_SECONDS if gap >= max(least, min(STEPS[self.step], _DAY))
            )
            base = self.start.replace(hour=0, minute=0, second=0)
            begin, end = ((moment - base).total_seconds() / gap for moment in (first, last))
            counts = range(math.ceil(begin), math.floor(end) + 1)
            moments = [base + timedelta(seconds=count * gap) for count in counts]
        else:
            size = next(size for size in _TICK_MONTHS if size * _MONTH >= least)
            months = range(-(-_month_of(first) // size) * size, _month_of(last) + 1, size)
            moments = [_first_of(month) for month in months]
            by_year = size > 12 or (size == 12 and not self.whole)
            gap = STEPS["year" if by_year else self.step if self.whole else "month"]
        ticks: dict[float, str] = {}
        year = 0
        for moment in moments:
            if low <= (x := self.place(moment)) <= high:
                text = _tick(moment, gap)
                # Days name their year only when it is new, so that they fit on a phone.
                ticks[x] = text.removesuffix(f" {year}") if gap < _MONTH else text
                year = moment.year if text.endswith(str(moment.year)) else year
        return ticks


def _months_apart(distinct: Moments) -> int:
    """For dates at about the same point of their months, what their gaps are multiples of."""
    months = distinct.astype("datetime64[M]")
    days, gaps = (distinct - months).astype(np.int64) / _DAY, np.diff(months).astype(np.int64)
    return int(np.gcd.reduce(gaps)) if np.ptp(days) < 7 and gaps.all() else 0


def _written(moment: datetime, seconds: int) -> str:
    """The part of a moment that tells it from others so many seconds away."""
    if seconds < _DAY:
        return f"{moment:%H:%M:%S}" if seconds < 60 or moment.second else f"{moment:%H:%M}"
    if seconds < _MONTH:
        return f"{moment.day} {moment:%b} {moment.year}"
    within = {_MONTH: f"{moment:%b} ", 3 * _MONTH: f"Q{(moment.month + 2) // 3} "}
    return f"{within.get(seconds, '')}{moment.year}"


def _tick(moment: datetime, gap: int) -> str:
    """Among times of day, midnight gives the date."""
    is_midnight = not (moment.hour or moment.minute or moment.second)
    return _written(moment, max(gap, _DAY) if is_midnight else gap)
