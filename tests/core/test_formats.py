import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslab.core import formats, markup
from bayeslab.core.controls import amount, count, share
from bayeslab.data.export import to_csv


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0%"),
        (1, "100%"),
        (0.336364, "33.6%"),
        (3e-6, "3 per million"),
        (0.99996, "99.996%"),
        (0.001, "0.10%"),
        (-0.078, "−7.8%"),
    ],
)
def test_a_rate_reads_as_a_person_would_say_it(value, text):
    assert formats.percent(value) == text


def test_a_computed_chance_is_never_called_certain_or_impossible():
    assert (formats.chance(1.0), formats.chance(0.0)) == ("over 99.9999%", "under 0.0001%")


@settings(derandomize=True)
@given(
    st.floats(1e-6, 0.99),
    st.floats(1e-8, 1e-3),
    st.sampled_from([formats.PERCENT, formats.PLAIN, formats.Unit("ppm")]),
)
def test_the_two_ends_of_a_range_never_look_alike(low, width, unit):
    start, end = unit.span(low, low + width).split(" to ")
    assert start.split()[0] != end.split()[0]


@settings(derandomize=True)
@given(st.floats(1e-9, 0.999), st.floats(-1e9, 1e9), st.integers(0, 10**9))
def test_a_box_reads_back_what_it_shows(rate, size, whole):
    for control, value in (
        (share("a", "", 0.5), rate),
        (amount("b", "", 0, low=-1e12), size),
        (count("c", "", 0), whole),
    ):
        assert control.from_box(control.to_box(value)) == pytest.approx(value, rel=1e-5)


def test_html_in_a_label_is_escaped():
    assert markup.words("<b>\x02x\x03</b> \x02") == "&lt;b&gt;<strong>x</strong>&lt;/b&gt; "


def test_a_label_cannot_become_a_formula_but_a_number_stays_a_number():
    line = to_csv([["=1+2", " @x", "-2+3", "−7.8%", "+30.8%", "a;=b"]]).decode("utf-8-sig")
    assert line.strip() == '''"'=1+2","' @x","'-2+3","-7.8%","30.8%","a;=b"'''
