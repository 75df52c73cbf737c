import pytest

from bayeslab.data import read_table
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.proposal import Survey, labels, outcome_labels


def table(text):
    return read_table(text.replace(" / ", "\n").encode(), "data.csv")


def propose(table, kind, purpose="estimate"):
    return Survey(table, purpose).columns(kind, {})


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        (
            "userid,version,rounds,kept / 7,g30,3,FALSE / 9,g40,8,TRUE / 12,g30,1,TRUE",
            "rate",
            Columns("kept", positive="TRUE", group="version", unit="userid"),
        ),
        (
            "Date;Views;Clicks;Purchases;Cost / 1.08.2019;900;70;6;5 / 2.08.2019;800;80;5;4",
            "rate",
            Columns("Purchases", "Clicks", date="Date"),
        ),
        (
            "dept,sex,admit,reject,applications / A,m,5,3,8 / A,f,2,1,3 / B,m,3,3,6 / B,f,1,4,5",
            "rate",
            Columns("admit", "applications", group="sex", segment="dept"),
        ),
        ("A,500,48 / B,510,61", "rate", Columns("Column 3", "Column 2", group="Column 1")),
        (
            "arm,visitors,conversions / A,50,60 / B,50,6",
            "rate",
            Columns("conversions", "visitors", group="arm"),
        ),
        (
            "arm,bought,count / A,yes,5 / A,no,45 / B,yes,9 / B,no,41",
            "rate",
            Columns("bought", "count", positive="yes", group="arm"),
        ),
        ("Hour,Rain,Bike Count / 0,0,254 / 1,2,204", "count", Columns("Bike Count")),
        ("hours,failures / 100,2 / 250,3", "count", Columns("failures", "hours")),
        ("part id,mm / 101,74.5 / 107,74.25", "measurement", Columns("mm")),
        ("n,mean,sd / 20,5.5,1.5 / 30,6.5,1.25", "measurement", Columns("mean", "n", sd="sd")),
        ("no,queue,wait / 1,3,2.5 / 2,1,0.5", "wait", Columns("wait")),
        ("colour,votes / red,5 / blue,7", "category", Columns("colour", "votes")),
        ("age,colour / 31,red / 45,blue / 28,red", "category", Columns("colour")),
    ],
)
def test_columns_are_guessed_from_names_and_contents(text, kind, expected):
    assert propose(table(text), kind, "arms") == expected


def test_a_lot_number_is_never_the_count():
    lots = table("Lot,Sample size,No. of defects / 1,50,12 / 2,50,15 / 3,50,8")
    assert propose(lots, "rate", "lots") == Columns(
        "No. of defects", "Sample size", unit="Lot", counts="defects"
    )


@pytest.mark.parametrize(
    ("text", "success", "defect"),
    [
        ("result / Pass / Fail", "Pass", "Fail"),
        ("result / pass / pass", "pass", "fail"),
        ("-1 / 1 / -1", "1", "1"),
        ("passed / no / yes", "yes", "no"),
        ("state / not bought / bought / bought", "bought", "bought"),
    ],
)
def test_the_outcome_that_counts_follows_the_purpose(text, success, defect):
    assert propose(table(text), "rate").positive == success
    assert propose(table(text), "rate", "lots").positive == defect


@pytest.mark.parametrize(
    ("values", "code"),
    [
        ("2.6 / -200 / 2.2", "-200"),
        ("-3 / 4 / -999 / 5", "-999"),
        ("12 / 14 / 11 / 13 / 9999", "9999"),
        ("28 / -44 / 26 / -2", ""),
        ("-150 / -200 / 90", ""),
        ("499 / 999 / 799 / 650 / 300", ""),
    ],
)
def test_only_a_plain_sentinel_is_proposed_as_missing(values, code):
    assert propose(table(f"x / {values}"), "measurement").missing == code


def test_labels_ignore_case_space_and_total_rows():
    arms = table("arm,n / B,1 / a,2 /  b ,1 / A,2.5 / Total,6.5")
    assert labels(arms, "arm") == ["B", "a"]
    assert labels(arms, "n") == ["1", "2", "2.5"]
    assert labels(arms, "n", most=2) == ["1", "2"]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ("1 / 0 / 1", ["1", "0"]),
        ("yes / NA / No / YES", ["yes", "No"]),
        ("None / Scratch / None", ["None", "Scratch"]),
        ("0 / 0", ["0"]),
        ("0 / 1 / -999", ["0", "1"]),
        ("0 / 1 / 2", []),
    ],
)
def test_a_column_of_outcomes_has_at_most_two_labels(values, expected):
    assert outcome_labels(table(f"outcome / {values}"), "outcome") == expected
