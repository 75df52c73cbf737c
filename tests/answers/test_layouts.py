"""Files as people really make them give one answer, or a question."""

import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest

from bayeslab import Beta, Question, ask
from bayeslab.topics.ab_test import setup
from tests.answers.files import TEST, answered, file, repeated


@pytest.mark.parametrize(
    ("link", "text", "setting"),
    [
        ("conjugate_models", "calls / 8 / 12 / 15", "model=poisson"),
        ("conjugate_models", "mm / 74.01 / 73.98 / 74.03", "model=student"),
        ("conjugate_models", "wait (min) / 3.5 / 12 / 0.4", "model=exponential"),
        ("conjugate_models", "colour / red / blue / green / red", "model=dirichlet"),
        ("conjugate_models", "party,votes / Red,312 / Blue,330", "model=dirichlet"),
        ("conjugate_models", "CO(GT) / 2.6 / 2.2", "model=student"),
        ("conjugate_models?model=student", "calls / 8 / 12 / 15", "model=student"),
        ("conjugate_models?v=1&model=beta", "calls / 8 / 12 / 15", "model=poisson"),
        ("ab_test", "arm,revenue / A,0 / A,9.5 / B,3 / B,0", "metric=mean"),
        ("ab_test", "arm,crashes,shift length / A,4,7.5 / B,9,8", "a_exposure=7.5"),
        ("ab_test", "arm,crashes,hours / A,4,100 / B,9,80", "metric=count&lower=true"),
        ("quality_control", "lot,defects,units / 1,10,5 / 2,12,5", "measure=units"),
    ],
)
def test_the_kind_of_data_comes_from_the_file_unless_the_link_chose_it(link, text, setting):
    assert set(setting.split("&")) <= set(re.split("[?&]", ask(link, file(text)).link))


@pytest.mark.parametrize(
    "text",
    [
        "lot,inspected,defects / 1,200,5 / 2,200,3",
        "lot,inspected,passed / 1,200,195 / 2,200,197",
        "Lot,OK,Not OK / 1,195,5 / 2,197,3",
        "Lot,Passed,Failed,Lot size / 1,195,5,9000 / 2,197,3,9000",
        "Lot,Lot size,Sample size,No. of defects / 1,9000,200,5 / 2,9000,200,3",
    ],
)
def test_defects_can_be_counted_in_any_usual_way(text):
    assert ask("quality_control", file(text)).posteriors == [Beta(9, 393)]


@pytest.mark.parametrize(
    ("link", "data", "keyword", "answer", "medians"),
    [
        (
            "ab_test",
            repeated("arm,bought", A_yes=9, A_=91, B_yes=19, B_=81),
            "empty",
            "zero",
            [0.1, 0.2],
        ),
        (
            "ab_test",
            repeated("arm,revenue", A_10=50, A_=50, B_30=50, B_=50),
            "empty",
            "zero",
            [5, 15],
        ),
        (
            "quality_control",
            file("lot,n,count / 1,500,490 / 2,500,490"),
            "counts",
            "good",
            [0.0206],
        ),
        (
            "ab_test?metric=rate",
            file("arm,kg / A,1.5 / A,2.5 / B,3.5 / B,4.5"),
            "kind",
            "measurement",
            [2, 4],
        ),
        (
            "conjugate_models",
            file("party\tshare / Red\t40% / Blue\t60%"),
            "total",
            1000,
            [0.4, 0.6],
        ),
    ],
)
def test_what_the_file_does_not_settle_is_asked(link, data, keyword, answer, medians):
    with pytest.raises(Question) as asked:
        ask(link, data)
    assert asked.value.keyword == keyword
    found = [belief.median for belief in ask(link, data, **{keyword: answer}).posteriors]
    assert found == pytest.approx(medians, rel=0.06)


@pytest.mark.parametrize(
    ("labels", "choices", "names"),
    [
        ("2.10 2.1 2.9", {}, "2.1 2.10 2.9"),
        ("20% 0% 10%", {}, "0% 20% 10%"),
        ("02 01", {}, "01 02"),
        ("Variant_2 Variant_1", {}, "Variant_1 Variant_2"),
        ("red blue", {"control": "Blue"}, "blue red"),
    ],
)
def test_arms_keep_their_spelling_and_the_control_comes_first(labels, choices, names):
    rows = "".join(f" / {label},1000,50" for label in labels.split())
    answer = ask("ab_test", file(f"variant,visitors,conversions{rows}"), **choices)
    assert setup.names(answer._settings) == names.split()


def test_a_stray_label_is_set_aside_but_a_small_holdout_is_not():
    assert '"(not set)", with next to no' in str(ask("ab_test", TEST + b"\n(not set),3,0"))
    assert len(ask("ab_test", TEST + b"\nholdout,120,9").posteriors) == 3


def test_each_arm_can_have_its_own_table_or_sheet():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    for name, conversions in (("old", 480), ("new", 630)):
        sheet = book.create_sheet(name)
        sheet.append(["visitors", "conversions"])
        sheet.append([5000, conversions])
    book.save(content)
    apart = {
        name: file(f"visitors,conversions / 5000,{k}") for name, k in (("old", 480), ("new", 630))
    }
    assert (
        ask("ab_test", content.getvalue(), sheet=["old", "new"]).text == ask("ab_test", TEST).text
    )
    assert ask("ab_test", apart).text == ask("ab_test", TEST).text


RUNNING = "day,arm,visitors,orders" + "".join(
    f" / {day},{arm},{1000 * day},{daily * day}"
    for day in range(1, 6)
    for arm, daily in (("old", 96), ("new", 126))
)


EVENT_LOG = "user_id,variant,event" + "".join(
    f" / {arm}{user},{arm},{event}"
    for arm, buyers in (("old", 480), ("new", 630))
    for user in range(5000)
    for event in ("view", "scroll", *["purchase"] * (user < buyers))
)


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        (
            "Grupo,Visitas,Compras / old,5000,480 / new,5000,630",
            {"value": "Compras", "size": "Visitas"},
        ),
        ("variant,sessions,conversion rate / old,5000,9.6% / new,5000,12.6%", {}),
        ("variant,sessions,conversion rate (%) / old,5000,9.6 / new,5000,12.6", {}),
        ("figure,Control,Variant / Visitors,5000,5000 / Orders,480,630", {}),
        (
            "arm,tier,users / old,red,4520 / old,gold,480 / new,red,4370 / new,gold,630",
            {"positive": "gold"},
        ),
        ("arm,converted,count / old,0,4520 / old,1,480 / new,0,4370 / new,1,630", {}),
        ("arm,converted,users / old,0,4520 / old,1,480 / new,0,4370 / new,1,630", {}),
        ("arm,Sum of bought,Count of bought / old,480,5000 / new,630,5000", {}),
        ("arm,sum,count / old,480,5000 / new,630,5000", {"value": "sum", "size": "count"}),
        ("grp,c1,c2 / old,5000,480 / new,5000,630", {"value": "c2", "size": "c1"}),
        ("group,x,y / old,5000,480 / new,5000,630", {"value": "y", "size": "x"}),
        (RUNNING, {"running_totals": True}),
        (EVENT_LOG, {"any_row": True}),
    ],
    ids=lambda given: str(given)[:30],
)
def test_one_test_gives_one_answer_however_it_was_exported(text, answers):
    assert answered("ab_test", file(text), **answers).posteriors == ask("ab_test", TEST).posteriors


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("lot,tested,defect % / 1,1000,0.5 / 2,1000,0.7", {"percent": True}),
        ("lot,tested,defect % / 1,1000,0.5% / 2,1000,0.7%", {}),
        ("lot,tested,defects ppm / 1,1000,5000 / 2,1000,7000", {}),
        ("lot,tested,defect free / 1,1000,995 / 2,1000,993", {}),
        ("lot,sample,defects / 1,1000,5 / 2,1000,7", {}),
        ("lot,sample,found,result / 1,1000,5,accept / 2,1000,7,reject", {"value": "found"}),
        (
            "lot,tested,minor defects,total defects / 1,1000,1,5 / 2,1000,0,7",
            {"value": "total defects"},
        ),
        ("lot,date,result, / ,,good,bad / L1,2026-03-01,995,5 / L2,2026-03-02,993,7", {}),
        (
            "expires,made,n,defects / 2028-05-09,2026-03-01,1000,5 / 2027-01-01,2026-03-02,1000,7",
            {"date": "made"},
        ),
    ],
    ids=lambda given: str(given)[:40],
)
def test_an_inspection_sheet_gives_its_defects_or_asks(text, answers):
    answer = answered("quality_control", file(text), **answers)
    assert answer.posteriors == [Beta(1 + 12, 1 + 1988)]
    assert "It has 7 defects in 1,000 items" in str(answer)


def test_a_column_for_each_arm_can_be_paired_by_its_id():
    before = np.arange(40) % 13 * 5.0 + 40
    after = before + 2 + np.arange(40) % 3 - 1
    frame = pd.DataFrame({"student": range(40), "before": before, "after": after})
    assert answered("ab_test", frame, shared_ids="paired").verdict == "switch"
    assert ask("ab_test", pd.DataFrame({"old": before, "new": after})).verdict == "wait"


def test_two_labels_with_their_counts_are_a_rate():
    assert ask("conjugate_models", file("Yes\t520 / No\t480")).posteriors == [Beta(521, 481)]


def test_lots_that_are_named_only_by_their_week_go_in_its_order():
    weeks = np.arange(30, 0, -1)
    frame = pd.DataFrame({"week": weeks, "inspected": 500, "defects": np.where(weeks > 20, 30, 8)})
    assert ask("quality_control?limit=0.04", frame).verdict == "reject"
