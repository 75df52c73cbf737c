import pytest

from bayeslab.data import read_table
from bayeslab.data.typed import parse_number
from bayeslab.errors import InputError


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("0.77", 0.77), ("77%", 0.77), ("0,77", 0.77), ("0,774", 0.774), ("24/31", 24 / 31),
        ("44 700", 44700), ("1e-6", 1e-6), ("3 per million", 3e-6), ("3 ppm", 3e-6),
        ("1 in 1,000", 0.001), ("−$5", -5), ("1,234.5", 1234.5), ("1.234,5 €", 1234.5),
        ("1.234", 1.234), ("1,234,567", 1234567), ("2.5k", 2500), (" 7 % ", 0.07),
        ("1 in a million", 1e-6), ("5 per cent", 0.05), ("1e-5%", 1e-7),
    ],
)  # fmt: skip
def test_a_number_is_read_as_people_type_it(text, number):
    assert parse_number(text) == number


@pytest.mark.parametrize(("text", "number"), [("5", 0.05), ("5%", 0.05), ("1/20", 0.05)])
def test_in_a_percent_box_only_a_bare_number_is_scaled(text, number):
    assert parse_number(text, percent=True) == number


@pytest.mark.parametrize("text", ["1,234", "1.234", "1 234", "1234.0"])
def test_in_a_count_either_mark_groups_thousands(text):
    assert parse_number(text, whole=True) == 1234


@pytest.mark.parametrize(
    "text", ["3 ppm", "7%", "0,5 ‰", "12 per cent", "$2.5k", "1.2 million", "−1 234,5", "1e-3"]
)
def test_a_cell_and_a_box_read_the_same_number(text):
    assert read_table(f"k;v\na;{text}".encode())["v"].item() == parse_number(text)


def test_a_count_is_never_a_fraction():
    with pytest.raises(InputError, match="whole number"):
        parse_number("2.5", whole=True)


def test_an_ambiguous_comma_is_refused_with_both_spellings():
    with pytest.raises(InputError, match=r"1234 or 1\.234"):
        parse_number("1,234")


@pytest.mark.parametrize(
    "text", ["", "abc", "nan", "inf", "1e999", "1/0", "1,2,3", "k", "a 234", "1/2%", "9" * 999]
)
def test_anything_but_one_finite_number_is_refused(text):
    with pytest.raises(InputError):
        parse_number(text)
