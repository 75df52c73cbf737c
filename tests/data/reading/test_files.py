import copy
import json

import numpy as np
import pytest

from bayeslab.data import AmbiguousDecimal, read_table, sheet_names
from bayeslab.data.reading import limits
from bayeslab.data.reading.cells import as_typed
from bayeslab.errors import InputError


def read(text, **options):
    return read_table(text.encode(), "data.csv", **options)


def cells(table):
    return table.astype(object).where(table.notna(), None).to_dict("list")


ARMS = {"arm": ["A", "B"], "n": [10, 20], "x": [1.5, 2.25]}


@pytest.mark.parametrize(
    "text",
    [
        "arm,n,x\nA,10,1.5\nB,20,2.25",
        "arm;n;x\r\nA;10;1,5\r\nB;20;2,25\r\n",
        "arm\tn\tx\rA\t10\t1,5\rB\t20\t2,25\r",
        "arm|n|x\nA|10|1.5\nB|20|2.25\n",
        "  arm   n    x\n  A    10  1.5 \n  B    20  2.25\n",
        "arm n x\nA 10 1,5\nB 20 2,25\n",
        'arm , n, x\n"A", 10, "1,5"\n"B", 20, "2,25"\n',
        "| arm | n | x |\n|---|---|---|\n| A | 10 | 1.5 |\n| B | 20 | 2.25 |\n",
        "sep=;\narm;n;x\nA;10;1.5\nB;20;2.25\n",
        "```csv\narm,n,x\nA,10,1.5\nB,20,2.25\n```\n",
        ",,,,\n,arm,n,x,\n,A,10,1.5,\n,,,,\n,B,20,2.25,\n,,,,\n",
        "arm,n,x\nA,10,1.5,\nB,20,2.25,\n",
        "Test of May 5, 2024\nBy: Ann\n\narm;n;x\nA;10;1,5\nB;20;2,25\n\nFigures are provisional\n",
        "Report\nShop\nMay\nDraft\narm,n,x\nA,10,1.5\nB,20,2.25\nSource: survey, 2024, page 3, 4\n",
        "Operator,Ann\nSamples,2\n\narm,n,x\nA,10,1.5\nB,20,2.25\n",
        "Exported,2024-03-01\nRows,2\narm,n,x\nA,10,1.5\nB,20,2.25\n",
        "Who,What,\narm,n,x\n,pcs,(mm)\nA,10,1.5\nB,20,2.25\n",
        "arm,n,x\nA,10,1.5\narm,n,x\nB,20,2.25\n",
        "arm,n,x\nA,10,1.5\nB,20,2.25\nThese figures are not final\n",
    ],
)
def test_the_same_table_is_found_in_any_usual_layout(text):
    assert cells(read(text)) == ARMS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_accents_survive_any_usual_encoding(encoding):
    table = read_table("café;°C\nthé;1,5\n".encode(encoding), "data.csv")
    assert cells(table) == {"café": ["thé"], "°C": [1.5]}


@pytest.mark.parametrize(
    ("written", "numbers"),
    [
        (["77.77%", "5 %"], [0.7777, 0.05]),
        (["$1,234.50", "-$5", "$ 7"], [1234.5, -5, 7]),
        (["1.234,50 €", "12,00 €"], [1234.5, 12]),
        (["1\u00a0234,5", "1 000"], [1234.5, 1000]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["(1.5)", "2.5-", "−3", "+4", "1e-3"], [-1.5, -2.5, -3, 4, 0.001]),
        (["12 kg", "3.5kg"], [12, 3.5]),
        (["1.5", "", " --", "n/a", "NA", "#DIV/0!", "-"], [1.5, *[None] * 6]),
        (["1,520", "980"], [1520, 980]),
        (["1.520", "980"], [1520, 980]),
        (["1,234", "1,5"], [1.234, 1.5]),
    ],
)
def test_numbers_are_numbers_however_they_are_dressed(written, numbers):
    assert cells(read("k;v\n" + "".join(f"a;{cell}\n" for cell in written)))["v"] == numbers


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("74.001\n74.030\n", {"Column 1": [74.001, 74.03]}),
        ("37,1\n37,3\n36,9\n", {"Column 1": [37.1, 37.3, 36.9]}),
        ("size\n37,1\n37,3\n", {"size": [37.1, 37.3]}),
        ("Weights in May\nnet weight\n5\n6\n", {"net weight": [5, 6]}),
        ("sales\n1 234\n12 500\n", {"sales": [1234, 12500]}),
        ("x\n1\n2\n\nMeasured by Ann\n", {"x": [1, 2]}),
        ("yes\nno\nno\n", {"Column 1": ["yes", "no", "no"]}),
        ("city\nNew York\nSan Jose\nNew York\n", {"city": ["New York", "San Jose", "New York"]}),
        ("Weight, kg\n37,1\n39\n", {"Weight, kg": [37.1, 39]}),
        ("g,k,n\nA,1,9\nB,,\n", {"g": ["A", "B"], "k": [1, None], "n": [9, None]}),
        ("Mass, g\n12,4\n12,7\n", {"Mass, g": [12.4, 12.7]}),
        ("sep=,\n3,50\n4,48\n", {"Column 1": [3, 4], "Column 2": [50, 48]}),
        ("id,Plan?\n,Response\n1,a\n2,b\n", {"id": [1, 2], "Plan?": ["a", "b"]}),
        ("Plan?\nResponse\na\nb\na\n", {"Plan?": ["a", "b", "a"]}),
        ("Q1,Q2\nYour age,Your score\n31,4\n28,5\n", {"Q1": [31, 28], "Q2": [4, 5]}),
        ("Who,Counts,Counts\narm,n,x\nA,9,1\n", {"arm": ["A"], "n": [9], "x": [1]}),
        ("arm,n\nA,oops\nB,5\nC,6\n", {"arm": ["A", "B", "C"], "n": ["oops", "5", "6"]}),
        ("kg,who\n,Ann\n7,Bo\n8,Cy\n", {"kg": [None, 7, 8], "who": ["Ann", "Bo", "Cy"]}),
        ("fit\nm\nl\ns\nl\n", {"fit": ["m", "l", "s", "l"]}),
        ("T\n1\n2\n", {"T": [1, 2]}),
        ("1,5;2,5\n3,5;4,5\n", {"Column 1": [1.5, 3.5], "Column 2": [2.5, 4.5]}),
        ("A,yes\nB,no\n", {"Column 1": ["A", "B"], "Column 2": ["yes", "no"]}),
        ("a b\n1.5 2\n3.5 4\n", {"a": [1.5, 3.5], "b": [2, 4]}),
        ("A,5\nB,6\n", {"Column 1": ["A", "B"], "Column 2": [5, 6]}),
        ("a,b\n1,5\n2,7\n", {"a": [1, 2], "b": [5, 7]}),
        ("n,tags\n1,a;b\n2,c;d\n", {"n": [1, 2], "tags": ["a;b", "c;d"]}),
        ("Name, first;kg\nLi, A;1\nWu, B;2\n", {"Name, first": ["Li, A", "Wu, B"], "kg": [1, 2]}),
        ("shop,2023,2024\nA,5,6\n", {"shop": ["A"], "2023": [5], "2024": [6]}),
        ("x,x,\n1,2,3\n", {"x": [1], "x (2)": [2], "Column 3": [3]}),
        ('"g";"n"\n"1";"A";5\n"2";"B";6\n', {"Row": [1, 2], "g": ["A", "B"], "n": [5, 6]}),
        ("g,n\nNA,1\nNone,2\n", {"g": ["NA", "None"], "n": [1, 2]}),
        ("arm,n\nNone,1\n10%,2\n20%,3\n", {"arm": ["None", "10%", "20%"], "n": [1, 2, 3]}),
        ("a,b,c\n1,2,3\n4\n5,6,7\n", {"a": [1, 4, 5], "b": [2, None, 6], "c": [3, None, 7]}),
        ("a;b\nx;1,5\ny;oops\nz;2\n", {"a": ["x", "y", "z"], "b": ["1.5", "oops", "2"]}),
    ],
)
def test_headers_and_columns_are_told_from_data(text, expected):
    assert cells(read(text)) == expected


def test_the_index_is_the_row_number_that_a_spreadsheet_shows():
    table = read('Title\n\nname,n\n"two\nlines",1\n\nshort\nlast,3\n')
    assert list(table.index) == [4, 6, 7]


def test_line_ends_that_were_converted_twice_count_once():
    table = read('-1 "19/07/2008 11:55:00"\r\r\n1 "19/07/2008 12:32:00"\r\r\n')
    assert table["Column 1"].to_dict() == {1: -1, 2: 1}


@pytest.mark.parametrize("text", ["k;v\na;1,234\nb;2,500\n", "v\n1,234\n2,500\n"])
def test_a_comma_that_nothing_settles_is_asked_about(text):
    with pytest.raises(AmbiguousDecimal, match='Row 2 has "1,234"'):
        read(text)
    assert list(read(text, decimal=",")["v"]) == [1.234, 2.5]
    assert list(read(text, decimal=".")["v"]) == [1234, 2500]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("v;w\n1,234;0,5\n", 1.234),
        ("v;w\n1,234;0.5\n", 1234),
        ('v,w\n"1,234",7\n', 1234),
        ("v,w\n1.234,7\n", 1.234),
        ("visitors\tw\n1,234\t7\n", 1234),
        ("v;w\n" + "1,234;7\n" * 5000 + "1,234;0,5\n" + "1,234;7\n" * 5000, 1.234),
    ],
    ids=range(6),
)
def test_evidence_anywhere_in_the_file_settles_the_decimal_mark(text, first):
    assert read(text).iloc[0, 0] == first


@pytest.mark.parametrize("text", ["3,50\n4,50\n", "defects, size\n3,50\n4,48\n"])
def test_bare_pairs_that_could_be_counts_are_asked_about(text):
    with pytest.raises(AmbiguousDecimal):
        read(text)
    assert read(text, decimal=".").shape == (2, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("arm,n,x\nA,900,4\nB,1,520,48\nC,800,5\n", "Row 3 has more cells"),
        ("arm,n,x\nA,1,400,4\nB,1,520,48\n", "Row 2 has more cells"),
        ('arm,n\nA,1\n"B,2\nC,3\nD,4\n', "Row 3 has a quotation mark"),
        ("arm,n\n", "no rows of data"),
    ],
)
def test_a_broken_file_is_refused_rather_than_misread(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b" \n\n",
        b"%PDF-1.7\n1 0 obj",
        b"\x89PNG\r\n\x1a\n",
        b"PK\x03\x04broken",
        b"<html><body>1,2</body></html>",
        b'[{"a": 1, "b": 2}]',
        np.random.default_rng(0).bytes(5000),
        b"Dear all, here are the notes from our meeting.\nWe agreed to run the test for 2 weeks.\n",
    ],
    ids=range(9),
)
def test_a_file_that_is_no_table_is_refused(content):
    with pytest.raises(InputError):
        read_table(content, "data.csv")


@pytest.mark.parametrize(
    ("unit", "times", "message"),
    [
        (b"1", limits.MAX_FILE_BYTES + 1, "50 MB"),
        (b"1\n", limits.MAX_ROWS + 1, "rows"),
        (b"1," * limits.MAX_COLUMNS + b"1\n", 2, "columns"),
        (b"1," * 99 + b"1\n", limits.MAX_CELLS // 100 + 1, "cells"),
    ],
    ids=["bytes", "rows", "columns", "cells"],
)
def test_a_file_past_a_limit_is_refused(unit, times, message):
    with pytest.raises(InputError, match=message):
        read_table(unit * times, "data.csv")


def test_a_million_rows_of_five_columns_are_read():
    table = read("a,b,c,d,e\n" + "x,1,2,3,4.5\n" * 1_000_000)
    assert (table.index[-1], table["e"].sum()) == (1_000_001, 4_500_000)


def test_a_text_file_has_no_sheets():
    assert sheet_names(b"a,b\n1,2\n", "data.xlsx") == []


def test_a_file_is_read_from_its_path(tmp_path):
    (path := tmp_path / "arms.csv").write_text("arm,n,x\nA,10,1.5\nB,20,2.25")
    assert cells(read_table(path)) == cells(read_table(str(path))) == ARMS
    for wrong in (tmp_path, tmp_path / "other.csv", "a,b\n1,2" * 999, "\0"):
        with pytest.raises(InputError, match="not a readable file"):
            read_table(wrong)
    with path.open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match=r'"arms\.csv" is larger'):
        read_table(path)


def test_the_separator_can_be_given():
    assert cells(read("a:b\n1:2\n", separator=":")) == {"a": [1], "b": [2]}
    with pytest.raises(InputError, match="one character"):
        read("a:b\n1:2\n", separator="::")


def test_the_header_can_be_given():
    assert cells(read("a,b\n1,2\n3,4\n", header=2)) == {"1": [3], "2": [4]}
    assert cells(read("red\nblue\n", header=0)) == {"Column 1": ["red", "blue"]}
    with pytest.raises(InputError, match="no header"):
        read("a,b\n1,2\n", header=7)


def test_a_second_row_of_names_is_mentioned():
    table = read("id,Plan?\n,Your choice\n1,a\n2,b\n")
    assert table.attrs["remarks"] == ("row 2 is part of the header",)


@pytest.mark.parametrize(
    ("name", "written", "numbers", "unit"),
    [
        ("shift length", ["7:30", "8:00", "n/a"], [7.5, 8, None], "hours"),
        ("hours", ["7:30:00", "8:15"], [7.5, 8.25], "hours"),
        ("wait", ["1:30", "0:45"], [1.5, 0.75], "minutes"),
        ("wait (sec)", ["1:30", "0:45,5"], [90, 45.5], "seconds"),
        ("video", ["7:30", "1:02:03"], [7.5, 62.05], "minutes"),
        ("Time", ["1:02:03", "00:00:10"], [3723, 10], "seconds"),
        ("machine", ["36:30", "12:00"], [36.5, 12], "hours"),
    ],
)
def test_durations_are_numbers_in_a_stated_unit(name, written, numbers, unit):
    table = read(f"k;{name}\n" + "".join(f"a;{cell}\n" for cell in written))
    assert cells(table)[name] == numbers
    assert table.attrs["remarks"] == (f'"{name}" is in {unit}',)


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Time", ["14:30", "9:15", "11:00"]),
        ("shift start", ["6:00", "2:00"]),
        ("hour", ["14:00", "9:00"]),
        ("when", ["09:15:00", "17:40:10", "08:00:00"]),
        ("when", ["9:15", "9:40", "10:05", "13:00"]),
        ("wait", ["1:30 PM", "2:00 PM"]),
    ],
)
def test_a_time_of_day_stays_text(name, written):
    table = read(f"k;{name}\n" + "".join(f"a;{cell}\n" for cell in written))
    assert (cells(table)[name], table.attrs["remarks"]) == (written, ())


def test_a_question_names_its_keyword_and_survives_copying():
    with pytest.raises(AmbiguousDecimal) as raised:
        read("v\n1,234\n")
    question = copy.copy(raised.value)
    assert (type(question), str(question)) == (AmbiguousDecimal, str(raised.value))
    assert (question.keyword, list(question.options)) == ("decimal", [".", ","])


@pytest.mark.parametrize("times", [1, 100_000])
@pytest.mark.parametrize(
    "labels",
    [
        ["2.1", "2.10", "2.9"],
        ["01", "1", "007"],
        ["0%", "10%", "20%"],
        ["1e2", "100", "5"],
        ["2.10", "2.1", "control"],
        ["1234567890123456781", "1234567890123456782", "7"],
    ],
)
def test_labels_that_look_like_numbers_can_be_had_as_typed(labels, times):
    table = read("k,n\n" + "".join(f"{label},-10\n" for label in labels) * times)
    assert list(as_typed(table, "k")[-3:]) == labels
    assert as_typed(table, "n").dtype == np.int64
    assert json.loads(json.dumps(table.attrs))["spellings"] == ["k"]
