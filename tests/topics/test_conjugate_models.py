"""The conjugate page: its sum, its questions, and categories by name."""

import pytest
from scipy import stats

from bayeslab.core import editing
from bayeslab.core.groups import flatten
from bayeslab.topics.conjugate_models.choice import MODELS
from bayeslab.topics.conjugate_models.questions import BOUNDS
from tests.catalogue import PAGES, scene_at, scene_from, settings_at, text_of

ADDRESS = "conjugate_models"
PAGE = PAGES[ADDRESS]


def opening(tab, **query):
    return editing.edited(PAGE, settings_at(ADDRESS, **query), {PAGE.tab: tab})


@pytest.mark.parametrize(
    ("query", "tallies"),
    [
        ({}, ["2 clicks in 10 ", "35 clicks in 100 ", "37 clicks in 110 "]),
        ({"second": True}, ["37 clicks in 110 ", "22 clicks in 50 ", "59 clicks in 160 "]),
        ({"variation": 5}, ["2 clicks in 10 ", "as if 7 clicks in 20 ", "9 clicks in 30 "]),
        ({"model": "student"}, ["0.16 readings", "5 readings", "5.16 readings"]),
        ({"model": "exponential"}, ["2 failures in 200", "12 failures in 1,297", "14 failures"]),
        ({"model": "dirichlet"}, ["1 + 727 = 728", "1 + 583 = 584", "1 + 137 = 138"]),
    ],
)
def test_the_first_screen_sets_the_update_out_as_a_sum(query, tallies):
    (chart,) = scene_at(ADDRESS, **query).charts
    for label, tally in zip(chart.labels, tallies, strict=True):
        assert tally in label.text


@pytest.mark.parametrize("model", MODELS)
def test_the_menu_of_models_comes_first_and_the_row_has_at_most_six_views(model):
    settings = settings_at(ADDRESS, model=model)
    assert flatten(PAGE.main.controls, settings)[0] is PAGE.model_menu
    assert len(PAGE.row(settings)) <= 6


def test_every_category_has_a_slider_a_key_number_and_a_row_by_its_name():
    names = [f"Party {letter}" for letter in "ABCDEFGHI"]
    typed = {f"name{i}": name for i, name in enumerate(names, 1)}
    settings = settings_at(ADDRESS, model="dirichlet", categories=9, **typed)
    sliders = [control.title(settings) for control in flatten(PAGE.main.controls, settings)]
    scene = scene_from(ADDRESS, settings)
    assert sliders[1:10] == [fact.label for fact in scene.facts] == names
    assert scene.charts[0].y.names == names[::-1]


@pytest.mark.parametrize(
    ("side", "said"),
    [
        ("over", f"over 30% is {stats.beta(37, 73).sf(0.3):.1%}"),
        ("under", f"under 40% is {stats.beta(37, 73).cdf(0.4):.1%}"),
    ],
)
def test_a_question_can_have_one_end(side, said):
    assert said in text_of(scene_at(ADDRESS, "ask", side=side))


def test_the_question_follows_the_data_until_the_user_sets_it():
    low, high = BOUNDS["rate"]
    followed = opening("ask", successes=900, trials=1000)
    expected = stats.beta(902, 108).interval(0.68)
    assert [followed[low], followed[high]] == pytest.approx(expected, abs=0.005)
    own = opening("ask", successes=900, trials=1000, to=0.5)
    assert [own[low], own[high]] == [0.3, 0.5]


@pytest.mark.parametrize(
    ("query", "least", "forecast"),
    [
        ({"at_least": 10}, 10, stats.betabinom(20, 37, 73)),
        ({"model": "poisson", "at_least_events": 15}, 15, stats.nbinom(65, 6 / 7)),
        ({"model": "dirichlet", "at_least_answers": 55}, 55, stats.betabinom(100, 728, 722)),
    ],
)
def test_predict_gives_the_chance_of_at_least_so_many(query, least, forecast):
    said = f"Chance of at least {least}: {forecast.sf(least - 1):.1%}"
    assert said in text_of(scene_at(ADDRESS, "predict", **query))


def test_predict_opens_with_a_count_that_is_in_reach():
    least = stats.betabinom(20, 902, 108).ppf(0.8)
    scene = scene_from(ADDRESS, opening("predict", successes=900, trials=1000), "predict")
    assert scene.facts[0].label == f"Chance of at least {least:.0f}"
