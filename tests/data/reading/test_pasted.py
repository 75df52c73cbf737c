import pytest

from bayeslab.data import AmbiguousDecimal, read_pasted
from bayeslab.data.reading import limits
from bayeslab.errors import InputError, Question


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
        ("8 12 15\n9  10\n", [8, 12, 15, 9, 10]),
        ("[1, 0, 1]", [1, 0, 1]),
        ("1:30, 2:15, 0:45", [1.5, 2.25, 0.75]),
        ("1:00 1:15 2:30 4:00", [1, 1.25, 2.5, 4]),
        ("3 ppm\n5 ppm", [3e-6, 5e-6]),
        ("Lot 1, Lot 2, Lot 1", ["Lot 1", "Lot 2", "Lot 1"]),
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
        ("defects size\n3 50\n4 50", [[3, 50], [4, 50]]),
        ("Red 312, Blue 330, Lib Dems 140.", [["Red", 312], ["Blue", 330], ["Lib Dems", 140]]),
        ("Red: 312; Blue: 330", [["Red", 312], ["Blue", 330]]),
        ("Red 312,Blue 330", [["Red", 312], ["Blue", 330]]),
        ("Red 312\nLib Dems 140\n", [["Red", 312], ["Lib Dems", 140]]),
        ("Party Votes\nRed - 1,312\nLib Dems - 140", [["Red", 1312], ["Lib Dems", 140]]),
        ("Who gets your vote, if any?\nRed 3\nLib Dems 1", [["Red", 3], ["Lib Dems", 1]]),
        ("Red\t31%\nBlue\t33%", [["Red", 0.31], ["Blue", 0.33]]),
        ("Red 31%, Blue 33%", [["Red", 0.31], ["Blue", 0.33]]),
        ("Red 312 Lib Dems 140", [["Red", 312], ["Lib Dems", 140]]),
        ("Red (312), Blue (330)", [["Red", 312], ["Blue", 330]]),
        ("Option 1: 312, Option 2: 330", [["Option 1", 312], ["Option 2", 330]]),
        ("18-24: 50\n25-34: 70", [["18-24", 50], ["25-34", 70]]),
        ("7 heads, 3 tails", [[7, "heads"], [3, "tails"]]),
        ("A yes\nB no\nA no", [["A", "yes"], ["B", "no"], ["A", "no"]]),
        ("A 48 500\nB 61 500", [["A", 48, 500], ["B", 61, 500]]),
    ],
)
def test_pasted_cells_stay_a_table(text, rows):
    assert read_pasted(text).to_numpy().tolist() == rows


@pytest.mark.parametrize("gap", [" ", "\t", ", ", "; "])
@pytest.mark.parametrize(
    "rows",
    [
        [[12, 15], [14, 18], [11, 19]],
        [[12, 15], [14, 11], [11, 19]],
        [[48, 500], [61, 500]],
        [[1, 0, 1], [0, 1, 1], [1, 1, 0]],
        [[1.5, 2, 3, 4], [5, 6, 7.25, 8], [9, 10, 11, 12]],
    ],
)
def test_a_block_of_numbers_is_asked_about_whatever_its_values(rows, gap):
    text = "\n".join(gap.join(map(str, row)) for row in rows)
    with pytest.raises(Question) as raised:
        read_pasted(text)
    assert (raised.value.keyword, list(raised.value.options)) == ("layout", ["list", "table"])
    assert read_pasted(text, layout="table").to_numpy().tolist() == rows
    assert read_pasted(text, layout="list").to_numpy().tolist() == [
        [x] for row in rows for x in row
    ]


def test_a_list_that_nothing_settles_is_asked_about():
    with pytest.raises(AmbiguousDecimal):
        read_pasted("1,234 2,345")
    assert read_pasted("1,234 2,345", decimal=".").iloc[0, 0] == 1234


def test_empty_or_oversized_text_and_prose_are_refused():
    prose = "Here is what we found when we ran the test last week"
    for text in (" \n", prose, "1" * (limits.MAX_PASTED_BYTES + 1), "HT" * limits.MAX_ROWS):
        with pytest.raises(InputError):
            read_pasted(text)
