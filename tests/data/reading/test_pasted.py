import pytest

from bayeslab.data import AmbiguousDecimal, read_pasted
from bayeslab.data.reading import limits
from bayeslab.errors import InputError


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("37.1, 37.3, 36.9", [37.1, 37.3, 36.9]),
        ("37.1,37.3,36.9,", [37.1, 37.3, 36.9]),
        ("37,1 37,3 36,9", [37.1, 37.3, 36.9]),
        ("37,1; 37,3; 36,9", [37.1, 37.3, 36.9]),
        ("37,1\n37,3", [37.1, 37.3]),
        ("37.1, 37.3,\n36.9, 37.0", [37.1, 37.3, 36.9, 37]),
        ("8 12 15", [8, 12, 15]),
        ("8\t12\t15", [8, 12, 15]),
        ("100,200,300", [100, 200, 300]),
        ("8 12 15\n9  10 11\n", [8, 12, 15, 9, 10, 11]),
        ("[1, 0, 1]", [1, 0, 1]),
        ("1,0,1\n0,1,1\n1,1,0", [1, 0, 1, 0, 1, 1, 1, 1, 0]),
        ("Weights: 5, 6, 7", [5, 6, 7]),
        ("weight\n5 6 7\n8 9", [5, 6, 7, 8, 9]),
        ("5 kg, 6 kg", [5, 6]),
        ("5 kg\n6 kg", [5, 6]),
        ("1000", [1000]),
        ("10", [10]),
        ("01101", [0, 1, 1, 0, 1]),
        ("H T T H", list("HTTH")),
        ("HTTH", list("HTTH")),
        ("HTT\nTH", list("HTTTH")),
        ("yes no\nno no yes", ["yes", "no", "no", "no", "yes"]),
        ("dark red, blue, dark red", ["dark red", "blue", "dark red"]),
        ("red\nblue\nred", ["red", "blue", "red"]),
        ("5, oops, 7", ["5", "oops", "7"]),
    ],
)
def test_a_list_becomes_one_column(text, items):
    assert read_pasted(text).to_numpy().tolist() == [[item] for item in items]


def test_the_items_of_a_list_are_numbered_in_order():
    assert list(read_pasted("5,  6,\n\n7").index) == [1, 2, 3]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("arm\tn\nA\t5\nB\t6\n", [["A", 5], ["B", 6]]),
        ("arm,n\nA,5\nB,6", [["A", 5], ["B", 6]]),
        ("1.5\t2\n3.5\t4", [[1.5, 2], [3.5, 4]]),
        ("defects size\n3 50\n4 50", [[3, 50], [4, 50]]),
        ("3 50\n4 50\n2 50", [[3, 50], [4, 50], [2, 50]]),
        ("48, 500\n61, 500", [[48, 500], [61, 500]]),
        ("A yes\nB no\nA no", [["A", "yes"], ["B", "no"], ["A", "no"]]),
        ("A 48 500\nB 61 500", [["A", 48, 500], ["B", 61, 500]]),
    ],
)
def test_pasted_cells_stay_a_table(text, rows):
    assert read_pasted(text).to_numpy().tolist() == rows


def test_a_list_that_nothing_settles_is_asked_about():
    with pytest.raises(AmbiguousDecimal):
        read_pasted("1,234 2,345")
    assert read_pasted("1,234 2,345", decimal=".").iloc[0, 0] == 1234


def test_empty_or_oversized_text_and_prose_are_refused():
    prose = "Here is what we found when we ran the test last week"
    for text in (" \n", prose, "1" * (limits.MAX_PASTED_BYTES + 1), "HT" * limits.MAX_ROWS):
        with pytest.raises(InputError):
            read_pasted(text)
