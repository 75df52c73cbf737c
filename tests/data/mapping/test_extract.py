import pytest

from bayeslab.data import read_table
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.extract import extract
from bayeslab.data.reading.dates import AmbiguousDate
from bayeslab.errors import InputError


def table(text):
    return read_table(text.replace(" / ", "\n").encode(), "data.csv")


def sample(text, kind, *columns, **choices):
    return extract({"data": table(text)}, kind, Columns(*columns, **choices))


def test_an_empty_cell_is_left_out_and_accounted_for():
    found = sample("k,n / 1,10 / ,20 / 3,30", "rate", "k", "n", empty="skip")
    assert (list(found.values), list(found.sizes), list(found.rows)) == ([1, 3], [10, 30], [2, 4])
    assert found.account == "2 of 3 rows; row 3 has no count."


def test_the_account_stays_short_however_many_rows_are_left_out():
    found = sample("x / 1" + " / -999" * 5000, "measurement", "x", missing="-999")
    assert found.account == (
        '1 of 5,001 rows; rows 3, 4, 5 and 4,997 more have the missing code "-999".'
    )


def test_rows_dropped_while_reading_are_accounted_for():
    found = sample("a,k / x,1 / a,k / y,2 / Source: shop", "count", "k")
    assert found.account == (
        "All 2 rows; row 3 repeats the header; row 5 is a note below the table."
    )


def test_outcomes_match_whatever_their_case():
    found = sample("ok / Yes / no / NA / YES", "rate", "ok", positive="yes")
    assert (list(found.values), list(found.sizes)) == ([1, 0, 1], [1, 1, 1])


def test_a_table_in_which_nothing_failed_has_no_defects():
    assert list(sample("result / pass / pass", "rate", "result", positive="fail").values) == [0, 0]


def test_counts_without_totals_are_not_taken_for_outcomes():
    with pytest.raises(InputError, match="column of totals"):
        sample("defects / 3 / 4", "rate", "defects")


def test_outcomes_can_come_with_how_many_had_them():
    found = sample("bought,n / yes,5 / no,45", "rate", "bought", "n", positive="yes")
    assert (found.values.sum(), found.sizes.sum()) == (5, 50)


@pytest.mark.parametrize(
    "last", ["Total", "TOTAL:", "Grand total", "Sum", "Total: Video", "Summer Total", "Average", ""]
)
def test_a_total_is_left_out_even_when_its_column_is_not_chosen(last):
    found = sample(f"shop,k / Total Wine,1 / Summer,2 / {last},3", "count", "k")
    assert found.account == "2 of 3 rows; row 4 is a total."


def test_a_total_under_lot_numbers_is_not_a_lot():
    found = sample("lot,k / 1,4 / 2,5 / Total,9", "count", "k", group="lot")
    assert found.groups.names == ("1", "2")


def test_a_filter_keeps_the_rows_with_the_chosen_labels():
    found = sample(
        "site,x / a,1 / b,oops / A,3", "wait", "x", filter_column="site", filter_values=("a",)
    )
    assert (list(found.values), found.account) == ([1, 3], "2 of 3 rows; row 3 is filtered out.")


@pytest.mark.parametrize(
    ("arms", "names"),
    [
        ("new Control", ("Control", "new")),
        ("B A", ("A", "B")),
        ("None NA", ("None", "NA")),
        ("variant_b variant_a", ("variant_a", "variant_b")),
    ],
)
def test_groups_keep_their_order_but_the_control_comes_first(arms, names):
    first, second = arms.split()
    groups = sample(f"g,k / {first},1 / {second},2", "count", "k", group="g").groups
    assert groups.names == names
    assert [names[code] for code in groups.codes] == [first, second]


def test_several_tables_are_groups_and_are_named_in_messages():
    tables = {"test": table("k,n / 1,10 / ,5"), "control": table("K,N / 2,20")}
    found = extract(tables, "rate", Columns("k", "n", empty="skip"))
    assert (found.groups.names, list(found.groups.codes)) == (("control", "test"), [1, 0])
    assert found.account == '2 of 3 rows; row 3 of "test" has no count.'
    with pytest.raises(InputError, match='Row 2 of "b" has 9'):
        extract(tables | {"b": table("k,n / 9,5")}, "rate", Columns("k", "n", empty="skip"))
    with pytest.raises(InputError, match='"b": There is no column "n"'):
        extract(tables | {"b": table("k,m / 1,5")}, "rate", Columns("k", "n"))


def test_rows_of_means_carry_their_counts_and_spreads():
    found = sample("m,n,s / 5.5,20,1.5 / 7,1,", "measurement", "m", "n", sd="s")
    assert (list(found.sizes), list(found.sds)) == ([20, 1], [1.5, 0])


def test_categories_are_groups_with_counts():
    found = sample("c,n / red,5 / a,7 / Red,1", "category", "c", "n")
    assert (found.groups.names, list(found.groups.codes)) == (("red", "a"), [0, 1, 0])
    assert list(found.values) == [5, 7, 1]


def test_a_row_without_a_segment_is_still_used():
    found = sample("s,k / a,1 / ,2 / b,4", "count", "k", segment="s")
    assert found.segments.names == ("a", "(empty)", "b")


@pytest.mark.parametrize(
    ("rows", "kind", "size", "message"),
    [
        ("11,10", "rate", "n", 'has 11 under "k" but only 10'),
        ("-1,10", "rate", "n", "has -1 .* below zero"),
        ("1.5,10", "count", None, "has 1.5 .* whole number"),
        ("two,10", "measurement", None, 'has "two" .* not a number'),
        ("2,10", "rate", None, 'has "2" .* third outcome'),
        ("-0.5,10", "wait", None, "has -0.5 .* below zero"),
        ("3,0", "count", "n", "has 0 .* has events"),
        ("1e200,1", "measurement", None, "has 1e.200 .* too large"),
    ],
)
def test_a_wrong_row_is_named(rows, kind, size, message):
    with pytest.raises(InputError, match=f"Row 4 {message}"):
        sample(f"k,n / 1,10 / 0,10 / {rows} / 1,10 / 0,10", kind, "k", size)


def test_a_table_with_no_usable_row_says_why():
    with pytest.raises(InputError, match="rows 2 and 3 have no count"):
        sample(
            "k,n / NA,1 / NA,2 / 4,3",
            "count",
            "k",
            filter_column="n",
            filter_values=("1", "2"),
            empty="skip",
        )
    with pytest.raises(InputError, match='column "k" is empty'):
        sample("k,n / ,1 / ,2", "count", "k")


@pytest.mark.parametrize(
    "days",
    [
        "2024-03-01|2024-03-14", "01/03/2024|14/03/2024", "3/1/24|3/14/24", "1.03.2024|14.03.2024",
        "2024/3/1|2024/3/14", "1 Mar 2024|March 14, 2024", "45352|45365", "20240301|20240314",
        "2024-03-01T23:59:00Z|2024-03-14T00:00:01.5+02:00", "3/1/2024 1:05 PM|3/14/2024 9:00 AM",
        "1709290000|1710410000", "01-Mar-24|14-Mar-24",
    ],
)  # fmt: skip
def test_dates_are_read_in_any_usual_spelling(days):
    first, second = days.split("|")
    found = sample(f"d;k / {first};1 / {second};2", "count", "k", date="d")
    assert list(found.days.astype(str)) == ["2024-03-01", "2024-03-14"]


def test_an_order_of_day_and_month_that_nothing_settles_is_asked_about():
    text = "d,k / 03/04/2024,1 / 05/04/2024,2"
    with pytest.raises(AmbiguousDate, match="03/04/2024"):
        extract({"data": table(text)}, "count", Columns("k", date="d"), "lots")
    assert str(sample(text, "count", "k", date="d", day_first=True).days[0]) == "2024-04-03"
    assert str(sample(text, "count", "k", date="d", day_first=False).days[0]) == "2024-03-04"


def test_a_row_without_a_date_is_accounted_for_and_a_wrong_date_is_named():
    found = sample("d,k / 2024-03-01,1 / ,2", "count", "k", date="d")
    assert found.account == "1 of 2 rows; row 3 has no date."
    with pytest.raises(InputError, match='Row 3 has "2024-02-30"'):
        sample("d,k / 2024-03-01,1 / 2024-02-30,2", "count", "k", date="d")
