"""Tables that sum their observations up, or lay them out another way, give the rows' answer."""

import numpy as np
import pandas as pd
import pytest

from bayeslab import Beta, InputError, ask
from tests.answers.files import TEST, answered, file, repeated


def same(first, second):
    ranges = [[belief.interval(0.95) for belief in each.posteriors] for each in (first, second)]
    return np.allclose(*ranges, rtol=1e-6)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("link", "value", "times", "start"),
    [
        ("conjugate_models", "Goals", "Matches", 0),
        ("conjugate_models", "Rating", "Responses", 1),
        ("conjugate_models", "Height", "Pupils", 160),
        ("quality_control", "defects", "units", 0),
    ],
)
def test_a_table_of_frequencies_stands_for_its_observations(link, value, times, start, seed):
    random = np.random.default_rng(seed)
    values, counts = start + np.arange(5), random.integers(5, 40, 5)
    table = answered(link, pd.DataFrame({value: values, times: counts}), frequency=times)
    rows = pd.DataFrame({value: random.permutation(np.repeat(values, counts))})
    assert same(table, ask(link.replace("quality_control", "conjugate_models"), rows))


def test_ratings_counted_for_each_arm_are_compared_as_means():
    data = file("rating,A,B / 1,20,10 / 2,30,20 / 3,50,50 / 4,40,70")
    medians = [belief.median for belief in answered("ab_test", data, frequency="Value").posteriors]
    assert medians == pytest.approx([390 / 140, 480 / 150])


@pytest.mark.parametrize("header", ["Day,Calls", "Lot,Calls"])
def test_numbered_rows_are_no_frequencies(header):
    assert (
        "26 calls in 4" in ask("conjugate_models", file(f"{header} / 1,5 / 2,8 / 3,4 / 4,9")).text
    )


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("1 4 6 2 3 6", "1 / 4 / 6 / 2 / 3 / 6"),
        ("Rolls / 1 4 6 2 3 6", "1 / 4 / 6 / 2 / 3 / 6"),
        ("1.2,1.4,1.1,1.5", "1.2 / 1.4 / 1.1 / 1.5"),
        ("Weights,1.2,1.4,1.1,1.5", "1.2 / 1.4 / 1.1 / 1.5"),
        ("H,T,H,H,T", "H / T / H / H / T"),
    ],
)
def test_a_list_along_a_line_is_a_list(text, column):
    assert same(ask("conjugate_models", file(text)), ask("conjugate_models", file(column)))


def test_a_block_of_numbers_can_be_one_list():
    columns = ("Column 1", "Column 2", "Column 3")
    answer = answered("conjugate_models", file("1.5,2.5,3.5 / 4.5,0.5,5.5"), value=columns)
    assert "6 readings with a mean of 3" in answer.text


@pytest.mark.parametrize(
    "spread", ["SEM / 0.3 / 0.5", "Std. Error / 0.3 / 0.5", "Variance / 3.24 / 16"]
)
def test_a_spread_is_read_as_its_name_says(spread):
    def table(name, first, second):
        return file(f"Group,N,Mean,{name} / Control,36,5.1,{first} / Drug,64,6.3,{second}")

    assert same(ask("ab_test", table(*spread.split(" / "))), ask("ab_test", table("SD", 1.8, 4)))


@pytest.mark.parametrize(
    "header",
    [
        "day,visitors_A,conversions_A,visitors_B,conversions_B",
        "Day,Control Visitors,Control Orders,Variant Visitors,Variant Orders",
    ],
)
def test_each_arm_can_have_its_own_columns(header):
    answer = ask("ab_test", file(f"{header} / 1,1000,50,1000,70 / 2,900,41,900,66"))
    assert answer.posteriors == [Beta(92, 1810), Beta(137, 1765)]


def test_a_date_or_nothing_is_yes_or_no():
    rows = [f"{i},{'AB'[i % 2]},2026-03-01,{'2026-03-12' * (i % 5 == 0)}" for i in range(400)]
    data = file(" / ".join(["user_id,variant,signup_date,purchased_at", *rows]))
    assert ask("ab_test", data).posteriors == [Beta(41, 161)] * 2


def test_parts_of_conversions_add_up():
    data = file("Campaign,Clicks,Conversions / A,900,40.4 / A,900,40.4 / B,900,45.6 / B,900,45.6")
    assert ask("ab_test", data).posteriors == [Beta(82, 1720), Beta(92, 1710)]


@pytest.mark.parametrize(
    ("text", "value", "defects"),
    [
        ("lot,passed,failed,rework / 1,180,8,12 / 2,185,5,10", "failed", 13),
        ("lot,passed,failed,rework / 1,180,8,12 / 2,185,5,10", ("failed", "rework"), 35),
        ("lot,inspected,scratch,dent / 1,200,3,2 / 2,200,4,", ("scratch", "dent"), 9),
    ],
)
def test_classes_of_defect_can_be_added_up_and_all_are_in_the_total(text, value, defects):
    answer = answered("quality_control", file(text), value=value)
    assert answer.posteriors == [Beta(1 + defects, 401 - defects)]


@pytest.mark.parametrize(
    ("third", "posterior"),
    [("counted", Beta(16, 86)), ("other", Beta(11, 91)), ("skip", Beta(11, 86))],
)
def test_a_third_outcome_is_asked_about(third, posterior):
    data = repeated("result", **{"pass": 85, "fail": 10, "rework": 5})
    assert answered("quality_control", data, third=third).posteriors == [posterior]


def lines(second):
    rows = [f"{i},{'AB'[i % 2]},200,{(3, second)[i % 2] + i % 3}" for i in range(20)]
    return file(" / ".join(["lot,line,inspected,defects", *rows]))


def test_a_good_line_does_not_carry_a_bad_one():
    link = "quality_control?limit=0.06"
    assert answered(link, lines(15), filter_values="B").verdict == "reject"
    assert ask(link, lines(3)).verdict == "accept"


def test_a_column_called_frequency_needs_no_question():
    data = file("Mark,Frequency / 1,2 / 2,5 / 3,9 / 4,4")
    assert "20 readings with a mean of 2.75" in ask("conjugate_models", data).text


MARKS = "Student,Mark / Ann,72 / Ben,65 / Cat,80 / Dan,71"


@pytest.mark.parametrize(
    "footer",
    [
        "Mean,72 / SD,6.2 / SEM,3.1 / n,4",
        "Class average,72",
        "Highest,80 / Lowest,65",
        "Average,72 / Pass mark,50",
    ],
)
def test_statistics_at_the_foot_are_no_observations(footer):
    assert same(*(ask("conjugate_models", file(text)) for text in (MARKS, f"{MARKS} / {footer}")))


@pytest.mark.parametrize(("text", "count"), [(f"{MARKS} / Max,60", 5), ("ok / Y / Y / Y / N", 4)])
def test_one_last_label_that_could_be_a_statistic_is_data(text, count):
    assert f"All {count} rows" in str(ask("conjugate_models", file(text)))


LONG = "Group,Weight / WT,10 / WT,9 / WT,11 / WT,12 / KO,13 / KO,12 / KO,15 / KO,14"


@pytest.mark.parametrize(
    "text",
    [
        "WT,KO / 10,13 / 9,12 / 11,15 / 12,14",
        "Mouse,WT,KO / a,10,13 / b,9,12 / c,11,15 / d,12,14 / Mean,10.5,13.5 / SEM,0.6,0.6",
        "WT,10,9,11,12 / KO,13,12,15,14",
        "Group,Weight / WT,10 / ,9 / ,11 / ,12 / KO,13 / ,12 / ,15 / ,14",
        ",WT,KO / Mean,10.5,13.5 / SD,1.290994449,1.290994449 / n,4,4",
        "Group,mean ± SD,n / WT,10.5 ± 1.290994449,4 / KO,13.5 ± 1.290994449,4",
    ],
)
def test_a_laboratorys_layouts_give_one_answer(text):
    assert same(ask("ab_test?metric=mean", file(text)), ask("ab_test", file(LONG)))


def test_before_and_after_on_one_row_are_a_pair():
    rows = ["46,49", "59,61", "60,64", "41,44", "72,74", "55,59"]
    named = [f"p{at},{row}" for at, row in enumerate(rows)]
    with_ids = ask(
        "ab_test", file(" / ".join(["Patient,Before,After", *named])), shared_ids="paired"
    )
    assert same(ask("ab_test", file(" / ".join(["Before,After", *rows]))), with_ids)


def test_a_later_reading_is_no_date_and_leaves_the_baseline_in_question():
    data = file("Patient,Group,Baseline,Week 8 / 1,a,46,47 / 2,b,59,65 / 3,a,60,63 / 4,b,50,59")
    assert answered("ab_test", data, value="Week 8").posteriors[1].median == pytest.approx(62)


def test_two_counts_can_make_up_the_total():
    data = file("Treatment,Wilted,Upright / Control,22,28 / Sprayed,8,42")
    answer = answered("ab_test", data, value="Wilted", size=("Wilted", "Upright"))
    assert answer.posteriors == [Beta(23, 29), Beta(9, 43)]


def test_the_quicker_version_wins():
    rows = [
        f"{arm},{base + at % 7}" for arm, base in (("old", 57), ("new", 45)) for at in range(40)
    ]
    assert ask("ab_test", file(" / ".join(["v,Time to complete (s)", *rows]))).verdict == "switch"


@pytest.mark.parametrize(
    ("data", "answers"),
    [
        (file("Defect type,Count / Scratch,5 / Dent,3 / No defect,392"), {}),
        (file("Result,Count / Good,392 / Scratch,5 / Dent,3 / Total,400"), {}),
        (file("Type,Count / Good,392 / Scratch,5 / Dent,3 / Inspected,400"), {}),
        (file("Lot,Inspected,Defects,Notes / 1,200,5,Total of 5 cracked / 2,200,3,"), {}),
        (file("Lot,Spec,Inspected,Defects / 1,10 ± 0.1,200,5 / 2,10 ± 0.1,200,3"), {}),
        (file("Month,Inspected,Defects / Jan,200,5 / Feb,200,3 / Q1,400,8"), {}),
        (file("Day,Mon,Tue,Week / Inspected,200,200,400 / Defective,5,3,8"), {}),
        (repeated("Site,Defect", x_=300, x_none=50, x_nil=42, x_dent=8), {}),
        (repeated("Result", OK=300, Good=92, Dent=5, Scratch=3), {}),
        (repeated("Status", Accepted=392, Waiting=30, Scrapped=8), {"third": "skip"}),
        (repeated("Cap OK,Seal OK", Y_Y=392, N_Y=5, Y_N=2, N_N=1), {}),
        (
            repeated("Site,Scratch,Dent", a__=392, a_x_=5, a__x=2, a_x_x=1),
            {"value": ("Scratch", "Dent")},
        ),
        (file("Lot,L1,L2 / Inspected,200,200 / Defective,5,3"), {}),
        (file("Week,Inspected,Defective / 1,200,5 / 1,200,3 / Week 1 total,400,8"), {}),
        (file("Lot,Result / a,5/200 / b,3/200"), {}),
        (file("Batch,Tested,Yield / a,200,97.5% / b,200,98.5%"), {"counts": "good"}),
        (repeated("Site,Defect", x_=392, x_dent=5, x_burr=3), {}),
        (repeated("Result", Pass=392, Rework=5, Fail=3), {"third": "counted"}),
        (repeated("Visual,Leak", Pass_Pass=392, Fail_Pass=5, Pass_Fail=2, Fail_Fail=1), {}),
        (
            file("Lot,Inspected,Type,Defects / 1,200,dent,2 / 1,200,burr,3 / 2,200,dent,3"),
            {"same_items": True},
        ),
    ],
)
def test_an_inspectors_layouts_give_one_answer(data, answers):
    assert answered("quality_control", data, **answers).posteriors == [Beta(9, 393)]


def test_sorts_of_defect_with_no_total_are_no_lots():
    with pytest.raises(InputError, match="not how many items were good"):
        ask("quality_control", file("Defect type,Count / Scratch,34 / Dent,21 / Burr,9"))


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("Metric,A,B,Difference / Visitors,5000,5100,100 / Orders,250,320,70", {}),
        ("Metric,A,B,Total / Visitors,5000,5100,10100 / Orders,250,320,570", {}),
        (
            "Step,A,B / Landing page,5000,5100 / Cart,900,1050 / Thank you page,250,320",
            {"value": "Thank you page", "size": "Landing page"},
        ),
        ("Outcome,A,B / Converted,250,320 / Not converted,4750,4780", {}),
        ("Arm,Visitors,Orders / A,5000,250 / B,5100,320 / All,10100,570", {}),
        (
            "Week,Arm,Cumulative visitors,Cumulative orders / 1,A,2500,125 / 1,B,2550,160"
            " / 2,A,2500,125 / 2,B,2550,160 / 3,A,4000,200 / 3,B,4080,256 / 4,A,5000,250"
            " / 4,B,5100,320",
            {"running_totals": True},
        ),
    ],
)
def test_what_is_worked_out_from_the_arms_is_no_arm(text, answers):
    assert answered("ab_test", file(text), **answers).posteriors == [
        Beta(251, 4751),
        Beta(321, 4781),
    ]


def test_a_category_that_happens_to_be_half_is_no_total():
    data = file("Colour,Votes,Percent / Red,50,25 / Blue,50,25 / Green,100,50")
    assert "200 observations" in ask("conjugate_models", data).text


def test_a_file_added_to_a_file_of_arms_is_one_more_arm():
    files = {"both.csv": TEST, "third.csv": file("visitors,conversions / 5000,500")}
    posteriors = answered("ab_test", files, group="variant").posteriors
    assert posteriors == [Beta(481, 4521), Beta(631, 4371), Beta(501, 4501)]
