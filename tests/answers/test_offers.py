"""The questions that a table is offered, and those that it is not."""

import pytest

from bayeslab import InputError, ask
from bayeslab.core.intake import read_files
from bayeslab.core.offers import offers
from bayeslab.topics.contents import FOR_A_FILE, page_at
from tests.answers.files import TEST, file, repeated

COMPARE, JUDGE, ESTIMATE = "ab_test", "quality_control", "conjugate_models"
POOL, LINE = "many_groups", "regression"
ORDERS = " / ".join(
    f"{'AB'[i % 2]},{int(i % 3 == 0)},{(i % 3 == 0) * (i + 0.5)}" for i in range(60)
)
PETALS = " / ".join(f"{name},{i % 7 + 0.5}" for i, name in enumerate(["setosa", "virginica"] * 6))


def offered(*contents):
    files = {f"{n}.csv": content for n, content in enumerate(contents)}
    return offers([*map(page_at, FOR_A_FILE)], read_files(files, {}))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (TEST, [(COMPARE, "rate"), (ESTIMATE, "rate")]),
        (
            file(f"variant,converted,revenue / {ORDERS}"),
            [(page, kind) for page in (COMPARE, ESTIMATE) for kind in ("rate", "measurement")],
        ),
        (
            file(f"species,petal / {PETALS}"),
            [(ESTIMATE, "measurement"), (COMPARE, "measurement"), (ESTIMATE, "category")],
        ),
        (
            file("lot,inspected,defects / 1,200,3 / 2,200,5 / 3,200,4"),
            [(JUDGE, "rate"), (ESTIMATE, "rate")],
        ),
        (
            file("order qty,inspected,defects / 900,200,3 / 700,200,5 / 800,200,4"),
            [(JUDGE, "rate"), (ESTIMATE, "rate")],
        ),
        (
            file("roll,area,flaws / 1,10.5,3 / 2,12,1 / 3,9,4"),
            [(JUDGE, "count"), (ESTIMATE, "count")],
        ),
        (
            file("gender,admit,reject,applications / male,512,313,825 / female,89,19,108"),
            [(COMPARE, "rate"), (ESTIMATE, "rate")],
        ),
        (file("H / T / H / H"), [(ESTIMATE, "rate")]),
        (file("wait / 3.2 / 5.1 / 0.4"), [(ESTIMATE, "wait")]),
        (file("month,accidents / Jan,3 / Feb,5 / Mar,2"), [(ESTIMATE, "count")]),
        (file("colour,votes / red,31 / blue,33 / green,20"), [(ESTIMATE, "category")]),
        (repeated("answer", yes=9, no=4, maybe=3), [(ESTIMATE, "category")]),
        (file("name,age / Ann,31 / Bob,45 / Cy,28"), [(ESTIMATE, "measurement")]),
    ],
)
def test_a_table_is_offered_what_it_can_answer_best_first(content, expected):
    found = offered(content)
    assert [(offer.page.address, offer.kind) for offer in found] == expected
    for offer in found:
        assert ask(offer.page.address, content, kind=offer.kind).text
        assert offer.asks == (offer.page.address == JUDGE)


@pytest.mark.parametrize(
    "text",
    [
        "name,email / Ann,a@example.org / Bob,b@example.org / Cy,c@example.org",
        "name,phone / Ann,5551234 / Bob,5559876 / Cy,5550001",
        "Dear all / please find the file / regards",
        "id / 1 / 2 / 3 / 4 / 5",
        "date / 2024-01-01 / 2024-01-02 / 2024-01-05",
    ],
)
def test_a_table_with_no_results_is_told_so(text):
    with pytest.raises(InputError, match="Nothing here can be counted or measured"):
        offered(file(text))


def rows(header, row):
    return file(" / ".join([header, *map(row, range(1, 13))]))


@pytest.mark.parametrize(
    ("content", "pages"),
    [
        (rows("store,orders,visitors", lambda i: f"s{i},{i % 4},{99 + i % 5}"), [POOL, ESTIMATE]),
        (rows("group,orders,visitors", lambda i: f"s{i},{i % 4},{99 + i % 5}"), [POOL, ESTIMATE]),
        (rows("supplier,defects,n", lambda i: f"s{i},{i % 4},99"), [JUDGE, POOL, ESTIMATE]),
        (
            rows("school,effect,standard error", lambda i: f"s{i},{i % 5},{i % 3 + 9}"),
            [POOL, ESTIMATE],
        ),
        (rows("machine,reading", lambda i: f"{i % 6 + 1},{i * 7 % 5}.5"), [POOL, ESTIMATE]),
        (rows("speed,dist", lambda i: f"{i + 3},{3 * i + i % 4}"), [LINE, ESTIMATE]),
        (rows("year,population", lambda i: f"{2000 + i},{3 * i + i % 4}"), [LINE, ESTIMATE]),
        (rows("year,accidents", lambda i: f"{2000 + i},{i * 7 % 5}"), [ESTIMATE, LINE]),
        (rows("id,weight", lambda i: f"{i},{50 + i * 7 % 5}.5"), [ESTIMATE]),
        (rows("week,visitors,orders", lambda i: f"{i},{99 + i % 5},{i % 4}"), [ESTIMATE]),
        (rows("bore,LSL,USL", lambda i: f"10.{i % 4},9,11"), [JUDGE, ESTIMATE]),
        (rows("part,diameter", lambda i: f"{i},10.{i % 4}"), [ESTIMATE, JUDGE]),
    ],
)
def test_groups_lines_and_parts_are_offered_where_they_make_sense(content, pages):
    assert [offer.page.address for offer in offered(content)] == pages


def test_an_offer_names_its_columns():
    assert [offer.columns for offer in offered(TEST)] == [
        '"conversions" over "visitors", by "variant"',
        '"conversions" over "visitors", all groups together',
    ]


def test_several_tables_are_only_compared():
    (offer,) = offered(file("visitors,orders / 500,40"), file("visitors,orders / 500,60"))
    assert (offer.page.address, offer.asks, offer.fault) == (COMPARE, False, "")


def test_a_doubt_or_a_bad_cell_does_not_hide_the_question():
    blanks = repeated("variant,converted", A_yes=4, A_=20, B_yes=9, B_=20)
    assert (offered(blanks)[0].page.address, offered(blanks)[0].asks) == (COMPARE, True)
    first = offered(file("variant,visitors,conversions / A,50,4 / B,50,60 / C,50,3"))[0]
    assert first.page.address == COMPARE
    assert "Row 3" in first.fault
