from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from bayeslab.data.reading.dates import are_dates, days_of
from bayeslab.errors import InputError, Question


def days(written, day_first=None):
    return days_of(pd.Series(written, name="date"), day_first).tolist()


@pytest.mark.parametrize("style", ["%a, %b %d", "%d %B", "%d-%b", "%b-%d"])
@pytest.mark.parametrize("first", [date(2025, 3, 3), date(2024, 12, 20)])
def test_dates_with_no_year_keep_their_distances_in_any_order_of_rows(style, first):
    steps = np.random.default_rng(0).permutation(30).tolist()
    read = days([f"{first + timedelta(step):{style}}" for step in steps])
    assert [(day - min(read)).days for day in read] == steps
    assert (min(read).month, min(read).day) == (first.month, first.day)


def test_a_weekday_settles_the_missing_year():
    assert [day.weekday() for day in days(["Thu, Feb 29", "Fri, Mar 1"])] == [3, 4]


def test_a_short_year_follows_a_month():
    assert days(["Dec-23", "Jan-24", "Mar-24"]) == [
        date(2023, 12, 1),
        date(2024, 1, 1),
        date(2024, 3, 1),
    ]


@pytest.mark.parametrize(
    "written",
    [[f"{date(2024, month, 5):%b %d}" for month in range(1, 13)], ["Mar 3", "4 Mar 2024"]],
)
def test_dates_that_cannot_be_ordered_say_that_the_year_is_missing(written):
    assert are_dates(pd.Series(written))
    with pytest.raises(InputError, match="year is missing"):
        days(written)


def test_an_unclear_order_of_day_and_month_is_a_question():
    with pytest.raises(Question) as raised:
        days(["03/04/2024"])
    assert (raised.value.keyword, list(raised.value.options)) == ("day_first", [True, False])
    assert days(["03/04/2024"], day_first=False) == [date(2024, 3, 4)]
