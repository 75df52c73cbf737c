"""Numbers drawn from 1 to N, and answers that may be wrong."""

import numpy as np
import pytest
from scipy import integrate, stats

from bayeslab import InputError, ask
from bayeslab.models.serials import read
from tests.catalogue import example_of, scene_at, scene_from, text_of

PAGE = "conjugate_models"
DICE = {"model": "serials", "size_prior": "list(4,6,8,12,20)"}


def test_which_die_after_a_six():
    s = example_of(PAGE, "Which die")
    # 1/6 : 1/8 : 1/12 : 1/20 is 20 : 15 : 10 : 6.
    assert "most likely 6, with a chance of 39.2%" in text_of(scene_from(PAGE, s))
    rows = scene_from(PAGE, s, "working").tables[1].rows
    assert [row[-1] for row in rows] == ["0%", *(f"{n / 51:.1%}" for n in (20, 15, 10, 6))]
    assert rows[2] == ["8", "20.0%", "0.125", "0.025", "29.4%"]


def test_questions_about_a_die_include_their_ends():
    between = scene_at(PAGE, "ask", **DICE, drawn=6, size_from=8, size_to=12)
    assert f"{25 / 51:.1%}" in between.answer
    over = scene_at(PAGE, "ask", **DICE, drawn=6, size_from=8, side="over")
    assert f"{16 / 51:.1%}" in over.answer
    next_throw = scene_at(PAGE, "predict", **DICE, drawn=6, at_least_drawn=9)
    assert next_throw.facts[0].value == f"{(10 * 4 / 12 + 6 * 12 / 20) / 51:.1%}"


def test_the_locomotive_depends_on_where_the_prior_ends():
    def mean(top, tilt=0):
        sizes = np.arange(60.0, top + 1)
        return np.average(sizes, weights=sizes ** (-1 - tilt))

    s = example_of(PAGE, "locomotive")
    assert f"Best guess now: {mean(1000):.0f}" in text_of(scene_from(PAGE, s))
    check = scene_from(PAGE, s, "prior")
    assert "Yes." in check.answer
    expected = mean(1000), mean(1000, 1), mean(2000)
    assert [row[2] for row in check.tables[0].rows] == [f"{each:.0f}" for each in expected]


@pytest.mark.parametrize(
    ("text", "largest", "count"),
    [
        ("6, 8, 7", 8, 3),
        ("6,8,7", 8, 3),
        ("1,523 40", 1523, 2),
        ("1,523, the largest of 2,000", 1523, 2000),
        ("60 (largest of 5)", 60, 5),
        ("", 0, 0),
    ],
)
def test_numbers_as_people_type_them(text, largest, count):
    assert (read(text).largest, read(text).count) == (largest, count)


@pytest.mark.parametrize(
    ("text", "message"),
    [("0, 3", "from 1"), ("2.5", "whole"), ("six", "not a number"), ("1,523", "two ways")],
)
def test_numbers_that_cannot_have_been_drawn(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_number_that_no_die_has_is_refused():
    with pytest.raises(InputError, match="allows at most 20"):
        ask(f"{PAGE}?model=serials&size_prior=list(4,6,20)&drawn=21")


@pytest.mark.parametrize(("top", "count"), [(300, 5), (4000, 12), (3_000_000, 400)])
def test_an_uploaded_column_gets_a_prior_that_reaches_past_it(top, count):
    numbers = np.random.default_rng(1).integers(1, top + 1, count)
    answer = ask(f"{PAGE}?model=serials", "\n".join(["serial", *map(str, numbers)]).encode())
    # The median of the Pareto tail that a flat prior with no end gives.
    median = numbers.max() * 2 ** (1 / (count - 1))
    assert answer.posteriors[0].median == pytest.approx(median, abs=0.03 * (median - numbers.max()))
    assert ask(answer.link).text == answer.text


@pytest.mark.parametrize(
    ("title", "yeses", "asked", "false_yes", "false_no"),
    [("imperfect test", 80, 1000, 0.05, 0.1), ("Randomised", 35, 100, 0.25, 0.25)],
)
def test_a_rate_from_answers_that_may_be_wrong(title, yeses, asked, false_yes, false_no):
    # Under a flat prior the reported rate is a Beta, cut to what the errors allow.
    reported, slope = stats.beta(yeses + 1, asked - yeses + 1), 1 - false_yes - false_no
    first, last = reported.cdf([false_yes, 1 - false_no])
    low, high = (
        reported.ppf(first + (last - first) * np.array([0.025, 0.975])) - false_yes
    ) / slope
    text = text_of(scene_from(PAGE, example_of(PAGE, title)))
    assert f"between {low:.1%} and {high:.1%}" in text
    assert f"At face value: {yeses / asked:.1%}" in text


def test_misreported_answers_under_any_prior():
    def height(rate):
        return stats.triang.pdf(rate, 0.25, 0, 0.4) * stats.binom.pmf(3, 100, 0.05 + 0.85 * rate)

    link = f"{PAGE}?model=misreported&successes=3&trials=100&prior=triangle(0,0.1,0.4)"
    expected = integrate.quad(height, 0, 0.02)[0] / integrate.quad(height, 0, 0.4, points=[0.1])[0]
    assert ask(link).posteriors[0].prob_below(0.02) == pytest.approx(expected)
    with pytest.raises(InputError, match="say nothing"):
        ask(f"{link}&false_yes=0.4&false_no=0.6")
