"""The pictures of the teaching pages are to scale: what is seen in them is the answer."""

import random
import re
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from bayeslab.core.svg.picture import svg
from tests.catalogue import PAGES, example_of, scene_at, scene_from, text_of


def icons_of(scene):
    return [trace for trace in scene.charts[0].traces if trace.icon]


def area(trace):
    return len(trace.x) * trace.icon.width * trace.icon.height


def named(scene, name):
    return next(trace for trace in scene.charts[0].traces if trace.name == name)


def test_the_positives_are_one_ill_figure_among_fifty_well_ones():
    scene = scene_at("bayes_theorem")
    assert [len(trace.x) for trace in icons_of(scene)] == [1, 50]
    assert svg(scene.charts[0]).count("<use") == 51


@pytest.mark.parametrize("seed", range(60))
def test_the_ill_take_their_true_share_of_the_gathering_however_rare(seed):
    draw = random.Random(seed).uniform
    prior, hit, false = 10 ** draw(-20 if seed % 3 else -3, 0), draw(0.01, 1), 10 ** draw(-6, 0)
    scene = scene_at("bayes_theorem", prevalence=prior, sensitivity=hit, false_positive=false)
    ill, well = icons_of(scene)
    # Each of the two counts is rounded to within 2.5%.
    odds = prior * hit / ((1 - prior) * false)
    assert area(ill) / area(well) == pytest.approx(odds, rel=0.052, abs=0)
    places = {place for trace in (ill, well) for place in zip(trace.x, trace.y, strict=True)}
    assert len(places) == len(ill.x) + len(well.x) < 525


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({"prevalence": 1e-6}, ["1,000,000 people", "stands for 100", "1 in 50,001 is ill"]),
        ({"prevalence": 0}, ["0 in 50 are ill"]),
        ({"false_positive": 0}, ["1 in 1 is ill", "0 are false alarms"]),
        ({"prevalence": 1, "sensitivity": 0.9}, ["900 test positive (100 ill missed)"]),
    ],
)
def test_the_crowd_at_the_extremes(query, words):
    text = text_of(scene_at("bayes_theorem", **query))
    assert [piece for piece in words if piece not in text] == []


def test_several_pieces_of_evidence_multiply():
    scene = scene_from("bayes_theorem", example_of("bayes_theorem", "5, 9 and 2"), "table")
    ten = Fraction(1, 10**3) / (Fraction(1, 10**3) + Fraction(1, 20**3))
    assert named(scene, "Posterior").x == pytest.approx([0, 0, float(ten), float(1 - ten)])
    assert named(scene, "After evidence 1").x == pytest.approx(np.array([0, 5, 4, 2]) / 11)
    assert "10 sides is the most likely, at \x0288.9%" in scene.answer
    assert all(cell.endswith("%") for row in scene.tables[0].rows for cell in row[1:])


def test_evidence_that_is_not_in_use_counts_for_nothing():
    assert "66.7%" in scene_at("bayes_theorem", "table", likelihood2_2=0).answer
    assert "100%" in scene_at("bayes_theorem", "table", likelihood2_2=0, pieces=2).answer


@pytest.mark.parametrize(("heads", "flips"), [(7, 10), (0, 10), (70, 100), (3, 10**6)])
def test_the_pile_is_a_hundred_equal_chances_with_95_in_the_interval(heads, flips):
    scene = scene_at("frequentist_vs_bayesian", successes=heads, trials=flips)
    inside, outside = icons_of(scene)
    assert (len(inside.x), len(outside.x)) == (95, 5)
    belief, half = stats.beta(heads + 1, flips - heads + 1), 0.5001 * inside.icon.width
    percentiles = belief.ppf((np.arange(100) + 0.5) / 100)
    assert np.sort([*inside.x, *outside.x]) == pytest.approx(percentiles, abs=half)
    assert inside.x == pytest.approx(percentiles[2:97], abs=half)


@pytest.mark.parametrize("seed", range(20))
def test_the_seesaw_balances_on_the_peak_of_the_posterior(seed):
    draws = random.Random(seed)
    alpha, beta, flips = draws.uniform(1, 40), draws.uniform(1, 40), draws.randint(1, 500)
    heads = draws.randint(0, flips)
    scene = scene_at("map_vs_mle", alpha=alpha, beta=beta, successes=heads, trials=flips)
    (pivot,) = named(scene, "MAP").x
    assert pivot == pytest.approx((heads + alpha - 1) / (flips + alpha + beta - 2))
    data, prior = ((trace.x[0] - pivot) * trace.icon.height**2 for trace in icons_of(scene))
    assert data == pytest.approx(-prior)


def test_the_prior_expects_beta_binomial_counts():
    bars = [t for t in scene_at("prior_gallery").charts[0].traces if t.shape == "region"][1]
    heights = bars.y[1::4] - bars.y[::4]
    assert heights / heights.sum() == pytest.approx(stats.betabinom(10, 3, 7).pmf(range(11)))
    assert (bars.x[::4] + bars.x[2::4]) / 2 == pytest.approx(np.arange(11) / 10)


@pytest.mark.parametrize("address", ["frequentist_vs_bayesian", "map_vs_mle"])
def test_the_point_comes_before_any_acronym(address):
    page = PAGES[address]
    for panel in (page.main, *page.tabs):
        scene = scene_at(address, panel.key)
        spoken = " ".join([page.question, panel.title, panel.question, scene.answer])
        assert not re.search("MLE|MAP|p-value|Wald", re.sub(r"\(.*?\)", "", spoken)), panel.key
