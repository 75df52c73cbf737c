"""Tables of many groups, of points and of measured parts, as their pages read them."""

import random
from contextlib import suppress

import numpy as np
import pytest

from bayeslab import InputError, Question, ask
from bayeslab.core import intake
from bayeslab.data import read_pasted
from bayeslab.topics.contents import page_at
from tests.answers.files import file

GROUPS, LINE, PARTS = "many_groups", "regression", "quality_control"


def read(address, text, **choices):
    page, tables = page_at(address), intake.read_files({"table": file(text)}, {})
    found = intake.reading(page, page.defaults, tables, intake.survey(page, tables), choices)
    return found.rows().sample


def by_group(sample, numbers):
    return dict(zip(sample.groups.names, np.bincount(sample.groups.codes, numbers), strict=True))


RATES = [
    "store,orders,visitors / a,2,10 / b,5,20 / c,3,4",
    "ward,operations,deaths / a,10,2 / b,20,5 / c,4,3 / Total,34,10",
    "player,team,hits,at-bats / a,NY,2,10 / b,NY,5,20 / c,LA,3,4",
    "clerk,errors,forms / a,2,10 / b,5,20 / c,3,4",
    "player,AB,H / a,10,2 / b,20,5 / c,4,3",
    "player,avg,AB / a,.200,10 / b,.250,20 / c,.750,4",
    "store,region,orders,visitors / a,N,2,10 / b,N,5,20 / c,S,3,4",
    "name,percentage,total / a,20,10 / b,25,20 / c,75,4",
    "school,pass rate,pupils / a,20,10 / b,25,20 / c,75,4",
    "school,passed,failed / a,2,8 / b,5,15 / c,3,1",
    "store,result / a,2/10 / b,5/20 / c,3/4",
    "week,store,orders,visitors / 1,a,1,6 / 1,b,5,20 / 1,c,3,4 / 2, A ,1,4",
    "store,orders,visitors / a,2,10 / shut,,0 / b,5,20 / c,3,4",
    ",a,b,c / visitors,10,20,4 / orders,2,5,3",
    "a,2,10 / b,5,20 / c,3,4",
]
ESTIMATES = [
    "school,estimate,standard error / a,28,15 / b,8,10 / c,3,16",
    "school,y,sigma / a,28,15 / b,8,10 / c,3,16",
    "study,yi,vi / a,28,225 / b,8,100 / c,3,256",
    "school,effect ± SE / a,28 ± 15 / b,8 ± 10 / c,3 ± 16",
    "school,effect,margin of error / a,28,29.4 / b,8,19.6 / c,3,31.36",
    "school,effect,conf.low,conf.high / a,28,-1.4,57.4 / b,8,-11.6,27.6 / c,3,-28.36,34.36",
    "school,effect,2.5%,97.5% / a,28,-1.4,57.4 / b,8,-11.6,27.6 / c,3,-28.36,34.36",
    "school,effect,90% CI / a,28,3.33 to 52.67 / b,8,-8.45 to 24.45 / c,3,[-23.32; 29.32]",
    ",a,b,c / estimate,28,8,3 / se,15,10,16",
]
READINGS = [
    "machine,reading / 1,83 / 1,92 / 2,117 / 2,109 / 3,101 / 3,93",
    "diet,gain / 1,83 / 1,92 / 2,117 / 2,109 / 3,101 / 3,93",
    "id,school,sex,score / 1,a,f,83 / 2,a,m,92 / 3,b,f,117 / 4,b,m,109 / 5,c,f,101 / 6,c,m,93",
    "machine,reading / a,83 / ,92 / b,117 / ,109 / c,101 / ,93",
    "North,South,East / 83,117,101 / 92,109, / ,,93",
    "run,Machine 1,Machine 2,Machine 3 / 1,83,117,101 / 2,92,109,93",
    "machine,x1,x2 / a,83,92 / b,117,109 / c,101,93",
    "store,Jan,Feb / a,83,92 / b,117,109 / c,101,93",
]


@pytest.mark.parametrize("text", RATES)
def test_groups_rates_in_any_layout(text):
    sample = read(GROUPS, text)
    assert sample.kind == "rate"
    assert by_group(sample, sample.values) == {"a": 2, "b": 5, "c": 3}
    assert by_group(sample, sample.sizes) == {"a": 10, "b": 20, "c": 4}


@pytest.mark.parametrize(
    "text",
    [
        "store,converted / a,yes / A,no / b,no / b,no / c,yes / c,yes",
        "id,hospital,age,died / 1,a,50,1 / 3,b,55,0 / 4,b,70,0 / 5,c,40,1 / 6,c,9,1",
        "a,b,c / yes,no,yes / no,no,yes",
    ],
)
def test_groups_single_outcomes(text):
    sample = read(GROUPS, text)
    assert (sample.kind, by_group(sample, sample.values)) == ("rate", {"a": 1, "b": 0, "c": 2})


@pytest.mark.parametrize("text", ESTIMATES)
def test_groups_estimates_however_their_doubt_is_stated(text):
    sample = read(GROUPS, text)
    assert by_group(sample, sample.values) == {"a": 28, "b": 8, "c": 3}
    assert sample.errors == pytest.approx([15, 10, 16], rel=1e-3)


@pytest.mark.parametrize("text", READINGS)
def test_groups_readings_in_any_layout(text):
    sample = read(GROUPS, text)
    assert list(sample.values) == [83, 92, 117, 109, 101, 93]
    assert list(sample.groups.codes) == [0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize(
    "names",
    ["A,B,C,D", "N,S,E,W", "Mass A,Mass B,Mass C,Mass D", "Store 1,Store 2,Store 3,Store 4"],
)
def test_groups_that_head_columns_are_not_taken_for_figures(names):
    sample = read(GROUPS, f"{names} / 30,8,21,3 / 28,7,25,5 / 33,9,22,4")
    assert (sample.groups.names, len(sample.values)) == (tuple(names.split(",")), 12)


@pytest.mark.parametrize("count", ["n", "pupils"])
def test_groups_means_with_their_spread_and_count(count):
    sample = read(GROUPS, f"name,mean,sd,{count} / a,28,5,10 / b,8,4,12 / c,3,6,9")
    assert (list(sample.sds), list(sample.sizes), sample.errors) == ([5, 4, 6], [10, 12, 9], None)


def test_rows_with_no_names_are_groups_and_an_empty_one_is_accounted_for():
    sample = read(GROUPS, "tumours,rats / 0,20 / 0,0 / 1,19 / 4,20")
    assert sample.groups.names == ("Row 2", "Row 4", "Row 5")
    assert sample.account == "3 of 4 rows; row 3 has no trials. Each row is a group."


@pytest.mark.parametrize(
    ("address", "text", "message"),
    [
        (GROUPS, "name,mean / a,28 / b,8 / c,3", "add its standard error"),
        (GROUPS, "name,rate / a,28% / b,8% / c,3%", "how many it is out of"),
        (GROUPS, "name,avg rating,reviews / a,0.43,10 / b,0.42,8 / c,0.31,2", "how sure"),
        (GROUPS, "store,revenue,margin / a,28.5,3.5 / b,8.5,2.5 / c,3.5,1.5", "how sure"),
        (GROUPS, "weight / 3.1 / 4.2 / 5.5", "No column says which group"),
        (GROUPS, "store,orders,visitors / a,3,100 / b,8,120", "2 groups.*A/B test"),
        (GROUPS, "user,variant,paid / 1,A,0 / 2,B,1 / 3,A,1 / 4,B,0 / 5,B,0", "2 groups"),
        (GROUPS, "name,k,n" + "".join(f" / g{i},1,9" for i in range(1001)), "1,001 groups"),
        (GROUPS, "study,OR,lower,upper / a,2,1,4 / b,1,0.4,2.5 / c,3,1,9", "logarithms"),
        (GROUPS, "study,effect,lower,upper / a,2,1,3 / b,7,0,2 / c,3,1,5", "Row 3.*not inside"),
        (GROUPS, "school,estimate,se / a,2,1 / b,7,0 / c,3,1", "Row 3.*no estimate is exact"),
        (GROUPS, "a,b,c / 1.5,2,3 / 2,oops,4 / 3,4,5", 'Row 3 has "oops" under "b"'),
        (LINE, "weight / 3 / 4 / 5", "needs two columns"),
        (LINE, "date,town / 2024-01-01,a / 2024-01-02,b", "No column holds numbers"),
        (LINE, "month,y / Jan,1 / Feb,2 / Mar,3 / Abr,4 / May,5", 'Row 5 has "Abr"'),
        (PARTS, "lot,xbar,range,n / 1,10.1,0.2,5 / 2,10.2,0.3,5", "holds averages"),
        (PARTS, "lot,defect rate / 1,0.03 / 2,0.04 / 3,0.01", "how many were inspected"),
        (PARTS, "bore,LSL,USL / 10.1,9,11 / 5.1,4,6 / 10.2,9,11", "not all one characteristic"),
        (PARTS, "bore,LSL,USL / 10.1,11,9 / 10.2,11,9", "not below its upper"),
    ],
    ids=lambda value: value[:30],
)
def test_a_table_that_will_not_do_is_told_what_it_lacks(address, text, message):
    with pytest.raises(InputError, match=message):
        read(address, text)


def test_a_yes_or_no_that_says_nothing_does_not_displace_a_measurement():
    text = "county,floor,radon / a,0,1.2 / a,1,0.7 / b,0,2.2 / b,0,1.9 / c,1,0.2 / c,0,0.9"
    with pytest.raises(Question, match="Which column holds the result"):
        read(GROUPS, text)
    assert read(GROUPS, text, value="radon").kind == "measurement"


def test_any_column_can_be_chosen_to_name_the_groups():
    text = "rented,hour,wind / 5,0,9 / 7,1,8 / 6,2,7 / 4,0,9 / 8,1,9 / 9,2,11"
    sample = read(GROUPS, text, group="hour", value="rented")
    assert (sample.kind, sample.groups.names) == ("measurement", ("0", "1", "2"))


def test_an_sd_with_no_count_is_not_taken_for_a_standard_error_unasked():
    text = "name,mean,sd / a,28,5 / b,8,4 / c,3,6"
    with pytest.raises(Question, match="standard error"):
        read(GROUPS, text)
    assert list(read(GROUPS, text, error="sd").errors) == [5, 4, 6]
    with pytest.raises(InputError, match="its count"):
        read(GROUPS, text, error=None)


POINTS = [
    ("speed,dist / 4,2 / 7,3 / 9,5", [4, 7, 9], "speed", "dist"),
    ("y,x / 2,1 / 3,2 / 5,3", [1, 2, 3], "x", "y"),
    ("4,2.0 / 7,3.0 / 9,5.0", [4, 7, 9], "x", "y"),
    (
        "id,sales,ad spend / 1,$2,$4 / 2,$3,$7 / 3,,$8 / 4,$5,$9",
        [4, 7, 9],
        "ad spend ($)",
        "sales ($)",
    ),
    (",foo,bar / 0,4,2 / 1,7,3 / 2,9,5", [4, 7, 9], "foo", "bar"),
    ("year,sales,profit / 2020,2,1 / 2021,3,9 / 2023,5,2", [2020, 2021, 2023], "year", "sales"),
    (
        "date,mass / 2024-01-08,2 kg / 2024-01-01,3 kg / 2024-01-29,5 kg",
        [1, 0, 4],
        "date",
        "mass (kg)",
    ),
    (
        "at,y / 2024-01-01 06:00,2 / 2024-01-01 6:00 PM,3 / 2024-01-02 12:00,5",
        [0, 12, 30],
        "at",
        "y",
    ),
    ("year,month,y / 2020,Nov,2 / 2020,Dec,3 / 2021,Jan,5", [0, 1, 2], "Date", "y"),
    ("month,y / Nov,2 / December,3 / Jan,5", [11, 12, 13], "month", "y"),
    ("month,y / Aug,2 / Feb,3 / Oct,5", [8, 2, 10], "month", "y"),
    ("quarter,y / Q3 2020,2 / Q4 2020,3 / Q1 2021,5", [0, 1, 2], "quarter", "y"),
    ("season,y / 2010-11,2 / 2011-12,3 / 2012-13,5", [2010, 2011, 2012], "season", "y"),
    ("tax,y / 5%,2 / 7%,3 / 9%,5", [5, 7, 9], "tax (%)", "y"),
    ("speed,4,4,9 / dist,2,3,5", [4, 4, 9], "speed", "dist"),
    ("Year,2019,2020,2021 / Sales,2,3,5 / Costs,1,1,2", [2019, 2020, 2021], "Year", "Sales"),
]


@pytest.mark.parametrize(("text", "x", "across", "up"), POINTS)
def test_a_lines_points_in_any_layout(text, x, across, up):
    sample = read(LINE, text)
    assert (list(sample.predictor), list(sample.values)) == (x, [2, 3, 5])
    assert (sample.predictor_name, sample.value_name) == (across, up)


def test_a_lines_columns_and_rows_can_be_chosen():
    text = "kind,speed,dist / a,4,2 / a,7,3 / b,8,8 / a,9,5"
    sample = read(LINE, text, predictor="dist", filter_column="kind", filter_values="a")
    assert (list(sample.predictor), list(sample.values)) == ([2, 3, 5], [4, 7, 9])


@pytest.mark.parametrize(
    "text", ["(4, 2), (7, 3), (9, -.5)", "[(4,2)\n(7,3)\n(9,-0.5)]", "x: 4, 7, 9\ny = [2, 3, -0.5]"]
)
def test_points_can_be_pasted_as_they_are_written(text):
    assert read_pasted(text).to_dict("list") == {"x": [4, 7, 9], "y": [2, 3, -0.5]}


def sheet(header, row="{part},{reading}", before=""):
    """Six readings, in three subgroups."""
    readings = enumerate([10.1, 10.2, 9.9, 10.0, 10.3, 9.8])
    rows = (row.format(part=at + 1, group=at // 2 + 1, reading=x) for at, x in readings)
    return " / ".join([*filter(None, [before]), header, *rows])


SUBGROUPS = [
    sheet("part,subgroup,diameter", "{part},{group},{reading}"),
    sheet("diameter,sample,trial", "{reading},{group},TRUE"),
    "sample,x1,x2,mean,range / 1,10.1,10.2,10.15,0.1 / 2,9.9,10,9.95,0.1 / 3,10.3,9.8,10.05,0.5",
    "Hour,Sample 1,Sample 2,Sample 3 / 8,10.1,10.2, / 9,9.9,,10 / 10,10.3,9.8,",
    "shift,bore / A,10.1 / A,10.2 / B,9.9 / B,10 / A,10.3 / A,9.8",
]
LIMITS = [
    sheet("diameter,LSL,USL", "{reading},9.5,10.5"),
    sheet("diameter,min,max,result", "{reading},9.5,10.5,pass"),
    sheet("diameter,Lower Spec Limit,Upper Spec Limit,Target", "{reading},9.5,10.5,10"),
    sheet("diameter,nominal,tolerance", "{reading},10,±0.5"),
    sheet("diameter,nominal,+tol,-tol", "{reading},10.1,0.4,0.6"),
    sheet("diameter,nominal,upper tol,lower tol", "{reading},9,+1.5,+0.5"),
    sheet("diameter,spec", "{reading},10 ± 0.5"),
    sheet("diameter,spec", "{reading},9.5-10.5"),
    sheet("part,diameter", before="LSL:,9.5 / USL = 10.5 / "),
    sheet("part,diameter / Nominal,10 / Tolerance,0.5") + " / Min,9.8 / Max,10.3",
]


@pytest.mark.parametrize("text", SUBGROUPS)
def test_measured_parts_keep_their_order_and_their_subgroups(text):
    sample = read(PARTS, text)
    assert list(sample.values) == [10.1, 10.2, 9.9, 10, 10.3, 9.8]
    assert (list(sample.ids.codes), sample.limits) == ([0, 0, 1, 1, 2, 2], (None, None))


@pytest.mark.parametrize("text", LIMITS)
def test_a_sheets_limits_are_found_and_are_no_readings(text):
    sample = read(PARTS, text)
    assert list(sample.values) == [10.1, 10.2, 9.9, 10, 10.3, 9.8]
    assert (sample.limits, sample.ids) == ((9.5, 10.5), None)


def test_control_limits_are_no_specification():
    assert read(PARTS, sheet("bore,LCL,UCL", "{reading},9.5,10.5")).limits == (None, None)


@pytest.mark.parametrize(
    ("text", "keyword"),
    [
        ("part,length,width / LSL,9,4 / USL,11,6 / 1,10.1,5.1 / 2,10.2,5", "value"),
        ("length,length USL,width,width LSL,width USL / 10.1,11,5.1,4,6 / 10.2,11,5,4,6", "value"),
        (
            "feature,value,LSL,USL / length,10.1,9,11 / width,5.1,4,6 / length,10,9,11"
            " / width,5,4,6",
            "filter_values",
        ),
    ],
)
def test_characteristics_are_judged_one_at_a_time(text, keyword):
    with pytest.raises(Question) as asked:
        read(PARTS, text)
    assert (asked.value.keyword, list(asked.value.options)) == (keyword, ["length", "width"])
    sample = read(PARTS, text, **{keyword: "width"})
    assert (list(sample.values), sample.limits, sample.value_name) == ([5.1, 5], (4, 6), "width")


def test_machines_that_differ_are_not_judged_together_unasked():
    text = "machine,bore / A,10.1 / B,10.6 / A,10.2 / B,10.5 / A,10.1 / B,10.6"
    with pytest.raises(Question, match='differ by "machine"'):
        read(PARTS, text)
    assert len(read(PARTS, text, filter_values=()).values) == 6


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("part,diameter,result / 1,10.1,pass / 2,10.4,fail / 3,10,pass", "rate"),
        ("lot,defects,inspected,temperature / 1,3,100,20.5 / 2,4,100,21.5", "rate"),
        ("roll,flaws,length / 1,3,100.5 / 2,4,120.2 / 3,0,90", "count"),
        ("a,3,100 / b,4,100 / c,5,120", "rate"),
        ("ward,falls,bed days / a,3,1000.5 / b,4,1200 / c,9,900", "count"),
        ("3 / 4 / 1 / 2 / 7", "count"),
        ("498 / 502 / 501 / 499", "measurement"),
        ("subgroup,mean,sd,n / 1,10.1,0.1,5 / 2,10.2,0.12,5", "measurement"),
    ],
)
def test_the_quality_page_tells_counts_from_readings(text, kind):
    assert read(PARTS, text).kind == kind


def test_a_keyword_of_another_page_is_refused():
    with pytest.raises(InputError, match="no use for predictor"):
        ask("conjugate_models", file("x,y / 1,2.5 / 2,3.5"), value="y", predictor="x")


@pytest.mark.parametrize("address", [GROUPS, LINE, PARTS])
def test_a_spoilt_table_is_read_or_refused_in_words(address):
    chance = random.Random(1)
    texts = [*RATES, *ESTIMATES, *READINGS, *SUBGROUPS, *LIMITS, *(text for text, *_ in POINTS)]
    junk = ["", "NA", "0", "-1", "1e300", "x", "Total", "5%", "2024-01-01", "Jan", "LSL", "±1"]
    for text in texts:
        rows = [line.split(",") for line in text.split(" / ")]
        row = chance.choice(rows)
        row[chance.randrange(len(row))] = chance.choice(junk)
        with suppress(InputError):
            sample = read(address, " / ".join(map(",".join, rows)))
            for numbers in (sample.values, sample.sizes, sample.errors, sample.predictor):
                assert numbers is None or np.isfinite(numbers).all()
