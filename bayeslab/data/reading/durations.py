"""Cells such as 7:30 and 1:02:03 as numbers, unless they are times of day."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bayeslab.data import vocabulary as known
from bayeslab.data.reading.text import Text, matches, sampled
from bayeslab.errors import quoted
from bayeslab.inference.numerics.arrays import Floats

DURATION = r"\+?(?P<a>\d{1,6}):(?P<b>[0-5]\d)(?::(?P<c>[0-5]\d))?(?P<d>[.,]\d{1,9})?"
_SECONDS = {"hours": 3600, "minutes": 60, "seconds": 1}


def in_one_unit(seconds: Floats, name: str, remarks: list[str], usual: str = "seconds") -> Floats:
    """The name settles the unit, not the sizes, so that the files of two arms agree on it."""
    named = (unit for unit, words in known.TIME_UNITS.items() if known.fit(name, words))
    unit = next(named, usual)
    remarks.append(f"{quoted(name)} is in {unit}")
    return seconds / _SECONDS[unit]


def to_durations(column: Text, name: str, remarks: list[str]) -> Floats | None:
    """Each cell's length or else NaN, if most are durations. A plus sign marks a sure one."""
    if 2 * matches(sample := sampled(column), DURATION).sum() <= len(sample):
        return None
    parts = pc.extract_regex(pc.replace_substring(column, ",", "."), f"^{DURATION}$").flatten()
    first, second, third, fraction = (
        np.asarray(pc.if_else(pc.equal(part, ""), None, part).cast(pa.float64())) for part in parts
    )
    read, short = ~np.isnan(first), np.isnan(third)
    if _are_times_of_day(sample, (first + second / 60)[read], name):
        return None
    # Two fields are hours and minutes, unless the name or a cell with three speaks of seconds.
    brief = known.SHORT_DURATIONS + known.TIME_UNITS["minutes"] + known.TIME_UNITS["seconds"]
    hours = known.fit(name, known.TIME_UNITS["hours"]) or (
        short.all() and np.isnan(fraction).all() and not known.fit(name, brief)
    )
    last = 60 * first + second
    seconds = np.where(short, last * (60 if hours else 1), 60 * last + third)
    usual = "hours" if hours else "minutes" if short[read].any() else "seconds"
    return in_one_unit(seconds + np.nan_to_num(fraction), name, remarks, usual)


def _are_times_of_day(sample: Text, hours: Floats, name: str) -> bool:
    if hours.max() >= 24 or matches(sample, r"\+.*").any():
        return False
    if known.fit(name, known.MOMENTS) or known.fit(name, known.DURATIONS):
        return known.fit(name, known.MOMENTS) > 0
    # With no such name, it takes two of these signs.
    rising = len(hours) > 3 and (np.diff(hours) >= 0).mean() > 0.8 and hours.max() >= 1
    like_a_clock = known.fit(name, (*known.DATES, "hour")) or matches(sample, "0[1-9]:.*").any()
    return sum(map(bool, (rising, like_a_clock, np.median(hours) >= 6))) >= 2
