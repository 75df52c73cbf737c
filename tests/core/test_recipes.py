"""A prior as text, as a list that someone types, and as a sketch."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from bayeslab import Beta
from bayeslab.core import sketches
from bayeslab.core.families import FAMILIES, Parameter
from bayeslab.core.recipes import Part, Recipe, parse
from bayeslab.core.value_lists import read_list, written_list
from bayeslab.errors import InputError
from bayeslab.models.mean import MEAN_SHAPE
from bayeslab.models.rate import SHAPE
from tests.catalogue import settings_at

RATE, MEAN = (shape.box("", Parameter("", "place")) for shape in (SHAPE, MEAN_SHAPE))


@pytest.mark.parametrize(
    ("text", "known"),
    [
        ("uniform(2,5)", stats.uniform(2, 3)),
        ("triangle(2,3,6)", stats.triang(0.25, 2, 4)),
        ("beta(3,7)", stats.beta(3, 7)),
        ("gamma(3,7)", stats.gamma(3, scale=1 / 7)),
        ("normal(3,7)", stats.norm(3, 7)),
        ("student(3,7,4)", stats.t(4, 3, 7)),
        ("cauchy(3,7)", stats.cauchy(3, 7)),
        ("laplace(3,7)", stats.laplace(3, 7)),
        ("lognormal(3,0.5)", stats.lognorm(0.5, scale=3)),
        ("drawn(2,6,0,9,6,3,0)", stats.triang(0.25, 2, 4)),
        ("chips(0,3,1,0,3)", stats.rv_histogram(([1, 0, 3], [0, 1, 2, 3]))),
        ("steps(1,6,1)", stats.randint(1, 7)),
        ("steps(0,2,1,1,2,1)", stats.binom(2, 0.5)),
        ("list(2,0,1:2)", stats.binom(2, 0.5)),
        ("3*spike(1);spike(0)", stats.bernoulli(0.75)),
        ("normal(0,1);floor(-1);ceiling(2)", stats.truncnorm(-1, 2)),
    ],
)
def test_each_clause_means_what_the_manual_says(text, known):
    x = known.ppf([0.05, 0.3, 0.6, 0.99])
    assert MEAN_SHAPE.belief(parse(text)).cdf(x) == pytest.approx(known.cdf(x), rel=1e-9)


def test_a_recipe_can_be_typed_as_it_is_printed_in_a_book():
    assert str(parse("0.3 × Beta(2, 8) + 0.7*Triangle(0, 50%, 1)")) == (
        "0.3*beta(2,8);0.7*triangle(0,0.5,1)"
    )


def test_steps_of_a_tenth_land_on_tenths():
    assert SHAPE.belief(parse("steps(0,1,0.1)")).atoms[0].tolist() == [i / 10 for i in range(11)]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("gauss(0,1)", "gauss"),
        ("beta(3)", "alpha, beta"),
        ("beta(3,nan)", "nan"),
        ("spike(1);spike(0);spike(0.5);spike(0.2)", "not 4"),
        ("steps(0,1,0.00001)", "100,001 values"),
        ("steps(0,1,0.5,1,2)", "3 values and 2 weights"),
        ("beta(1,1);floor(0.6);ceiling(0.4)", "60%"),
        ("chips(0,1,0,0)", "empty"),
    ],
)
def test_a_bad_recipe_is_refused_by_name(text, named):
    with pytest.raises(InputError, match=named):
        SHAPE.belief(parse(text))


NUMBERS = st.sampled_from([0, 1, 0.5, 0.25, -1, 3, 1e-9, 1e12, -1e12, 1e-300, 0.999999])


@st.composite
def any_recipe(draw):
    def part():
        name = draw(st.sampled_from(list(FAMILIES)))
        count = len(FAMILIES[name].parameters) + 4 * FAMILIES[name].has_more
        return Part(name, tuple(float(draw(NUMBERS)) for _ in range(count)), float(draw(NUMBERS)))

    ends = draw(st.dictionaries(st.sampled_from(["floor", "ceiling"]), NUMBERS))
    return Recipe(tuple(part() for _ in range(draw(st.integers(1, 3)))), **ends)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(any_recipe())
def test_any_recipe_is_spelled_back_alike_and_gives_a_belief_or_a_message(recipe):
    assert str(parse(str(recipe))) == str(recipe)
    try:
        low, high = SHAPE.belief(parse(str(recipe))).interval(0.9)
    except InputError as error:
        assert len(str(error)) < 300
    else:
        assert 0 <= low <= high <= 1


def test_a_slider_moves_one_number_of_a_recipe_and_makes_the_recipe_the_users():
    s = settings_at("conjugate_models", prior="1*spike(0.5);2*uniform(0,1);1*beta(2,2)")
    chance, alpha, _beta = SHAPE.sliders(s)
    assert s[chance] == 0.25
    moved = s.changed({chance: 0.4}).set_by("rows", {alpha: 9})
    assert moved[SHAPE] == "0.4*spike(0.5);0.4*uniform(0,1);0.2*beta(9,2)"
    assert moved.whose("rows") == {SHAPE}
    other = s.changed({SHAPE: "uniform(0,1)"})
    assert other.changed({alpha: 9}) == other


@pytest.mark.parametrize(
    ("values", "weights", "box", "recipe"),
    [
        ("20%, 50 %, 80%", "", RATE, "list(0.2,0.5,0.8)"),
        ("0.2,0.5,0.8", "1/10 .25 65%", RATE, "list(0.2:0.1,0.5:0.25,0.8:0.65)"),
        ("0,2; 0,5", "", RATE, "list(0.2,0.5)"),
        ("1 20 50", "", RATE, "list(0.01,0.2,0.5)"),
        ("0.2\t1\n0.5\t3\n\n", "", RATE, "list(0.2,0.5:3)"),
        ("0% to 100% by 10%", "", RATE, "steps(0,1,0.1)"),
        ("From 0 to 1 in steps of 0.5", "1,2,1", RATE, "steps(0,1,0.5,1,2,1)"),
        ("1..1000", "", MEAN, "steps(1,1000,1)"),
        ("1 to 10,000", "", MEAN, "steps(1,10000,1)"),
        ("-2, 0, 1.5", "", MEAN, "list(-2,0,1.5)"),
    ],
)
def test_a_list_is_read_as_people_type_it_and_written_back(values, weights, box, recipe):
    part = read_list(values, weights, box)
    assert str(part) == recipe
    assert read_list(*written_list(part, box), box) == part


@pytest.mark.parametrize(
    ("values", "weights", "named"),
    [
        ("", "", "Type"),
        ("0 to 1", "", "by 10%"),
        ("20, 150", "", "150"),
        ("1%, 2%", "1", "2 values"),
    ],
)
def test_a_bad_list_is_refused_by_name(values, weights, named):
    with pytest.raises(InputError, match=named):
        read_list(values, weights, RATE)


def test_a_quick_stroke_leaves_no_gap_and_nothing_else_moves():
    flat = Part("drawn", (0, 1, *[50.0] * 11))
    after = sketches.stroked(flat, [(0.2, 0), (0.6, 1), (0.61, 0.9)])
    assert after.numbers[2:] == (50, 50, 0, 25, 50, 75, 90, 50, 50, 50, 50)


def test_chips_are_whole_and_stay_within_the_pad():
    chips = Part("chips", (0, 1, 0, 10, 4))
    assert sketches.stroked(chips, [(1.2, 0.34)]).numbers[2:] == (0, 10, 3)
    assert [sketches.nudged(chips, i, by).numbers[2:] for i, by in [(0, -1), (1, 1), (2, 1)]] == [
        (0, 10, 4),
        (0, 10, 4),
        (0, 10, 5),
    ]


def test_a_tracing_is_near_the_belief_and_rules_nothing_out():
    sketch = sketches.traced("drawn", 0, 1, Beta(3, 7))
    assert np.all(sketches.heights_of(sketch)[:-1] > 0)
    assert SHAPE.belief(Recipe((sketch,))).mean == pytest.approx(0.3, abs=0.002)
