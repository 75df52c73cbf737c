"""Priors of any shape, as the pages show them and as a hand changes them."""

import math
import random
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from scipy import integrate, stats

from bayeslab import ask
from bayeslab.core import editing, hands, links
from bayeslab.core.display import as_shown, scene_of
from bayeslab.core.page import DRAWING, HIDE
from bayeslab.errors import InputError
from bayeslab.models.drawing import start_drawing
from bayeslab.models.rate import GUESS, SHAPE
from bayeslab.topics.prior_gallery import kept
from bayeslab.ui.prior import forms
from bayeslab.ui.visit import Visit
from tests.catalogue import PAGES, random_settings, scene_at, scene_from, settings_at, text_of
from tests.topics.test_every_view import ROUNDS, assert_sound

RATES = [
    "drawn(0,1,5,60,90,10,0,0,40,70,20)",
    "chips(0,1,1,5,2,0,3)",
    "list(0.02,0.08:2,0.12,0.6)",
    "steps(0,1,0.001)",
    "0.5*spike(0.1);0.5*triangle(0,0.5,1)",
    "cauchy(0.1,0.05);ceiling(0.8)",
    "floor(0.05)",
]
OTHERS = [
    ("conjugate_models", {"model": model, key: recipe})
    for model, key, recipes in [
        ("poisson", "rate_prior", ["lognormal(10,1)", "steps(1,30,1)", "floor(9)"]),
        ("exponential", "wait_prior", ["uniform(0,0.05)", "list(0.005,0.01)"]),
        ("normal", "mean_prior", ["cauchy(36.5,0.2)", "spike(37);laplace(37,1)", "ceiling(37)"]),
        ("student", "mean_prior", ["chips(36,38,1,4,2)", "steps(36,38,0.25)", "floor(37)"]),
    ]
    for recipe in recipes
] + [
    ("quality_control", {"measure": "units", "rate_prior": "triangle(0,0.5,3)"}),
    ("prior_gallery", {"model": "count", "rate_prior": "cauchy(0,10)"}),
    ("prior_gallery", {"model": "mean", "noise_known": "false", "mean_prior": "cauchy(36,1)"}),
]
WITH_A_PRIOR = [address for address, page in PAGES.items() if "prior" in page.controls]


def after(address, s, *report):
    page = PAGES[address]
    charts = as_shown(page, page.open_tab(s), s)(s).charts
    return editing.edited(page, s, hands.followed(charts, list(report)))


@pytest.mark.parametrize(
    ("address", "query"),
    [*((address, {"prior": recipe}) for address in WITH_A_PRIOR for recipe in RATES), *OTHERS],
    ids=str,
)
def test_every_view_a_link_and_a_report_take_any_prior(address, query):
    page = PAGES[address]
    for interval in ("equal", "highest"):
        s = settings_at(address, interval=interval, **query)
        for panel in (page.main, *page.open_tabs(s)):
            scene = scene_of(panel.view, s)
            assert not scene.problem, (panel.key, scene.answer)
            assert_sound(scene)
    link = links.address(address, links.write(page, s))
    assert links.read(page, dict(parse_qsl(urlsplit(link).query)))[0].values == s.values
    assert len(ask(link).html()) < 500_000


@pytest.mark.parametrize(
    ("address", "query"),
    [*((address, {"prior": recipe}) for address in WITH_A_PRIOR for recipe in RATES), *OTHERS],
    ids=str,
)
def test_random_settings_under_any_prior_give_a_picture_or_a_message(address, query):
    page, start = PAGES[address], settings_at(address, **query)
    draws = random.Random(f"{address}{query}")
    for _ in range(ROUNDS // 6):
        panel = draws.choice([page.main, *page.open_tabs(start)])
        s = random_settings(page, panel, draws, [start]).changed({DRAWING: draws.random() < 0.3})
        try:
            if panel.when(s):
                assert_sound(as_shown(page, panel, s)(s))
        except Exception as error:
            error.add_note(f"{panel.key} with { {c.key: s[c] for c in s.differences(start)} }")
            raise


def test_a_triangle_on_the_euro_coin_agrees_with_quadrature_and_says_how_it_was_found():
    def height(rate):
        return stats.triang.pdf(rate, 0.5) * stats.binom.pmf(140, 250, rate)

    evidence = integrate.quad(height, 0, 1, points=[0.5, 0.56])[0]
    query = {"prior": "triangle(0,0.5,1)", "successes": 140, "trials": 250}
    working = text_of(scene_at("conjugate_models", "working", **query))
    assert "Integrated numerically" in working
    assert f"{evidence:.3g}" in working
    assert "between 49.7% and 61.8%" in text_of(scene_at("conjugate_models", **query))


def test_a_list_gives_the_true_chance_of_its_range_and_of_each_value():
    weights = np.array([0.1, 0.25, 0.65]) * stats.binom.pmf(1, 6, [0.2, 0.5, 0.8])
    first, second, third = 100 * weights / weights.sum()
    query = {"prior": "list(0.2:0.1,0.5:0.25,0.8:0.65)", "successes": 1, "trials": 6}
    shown = text_of(scene_at("conjugate_models", **query))
    assert f"most likely 20%, with a chance of {first:.1f}%" in shown
    longer = {
        **query,
        "prior": "list(0.2:0.1,0.5:0.25,0.8:0.65"
        + ",0.9:1e-9,0.91:1e-9,0.92:1e-9,0.93:1e-9,0.94:1e-9,0.95:1e-9)",
    }
    assert f"{first + second:.1f}% chance" in text_of(scene_at("conjugate_models", **longer))
    likelihood = stats.binom.pmf(1, 6, 0.8)
    assert f"80% | 65.0% | {likelihood:.3g} | {0.65 * likelihood:.3g} | {third:.1f}%" in text_of(
        scene_at("conjugate_models", "working", **query)
    )


def test_a_spike_gains_or_loses_by_the_bayes_factor():
    fair = stats.binom.pmf(140, 250, 0.5)
    query = {"prior": "spike(0.5);uniform(0,1)", "successes": 140, "trials": 250}
    shown = text_of(scene_at("conjugate_models", **query))
    assert f"50.0% before, {100 * fair / (fair + 1 / 251):.1f}% now" in shown


def test_the_densest_region_of_two_humps_is_named_in_two_pieces():
    query = {"prior": "uniform(0.1,0.2);uniform(0.8,0.9)", "successes": 5, "trials": 10}
    answer = text_of(scene_at("conjugate_models", interval="highest", **query))
    assert "and 20.0%, or between 80.0% and" in answer


def test_opening_the_pad_leaves_a_flat_prior_flat_for_whatever_data_follow():
    page = PAGES["quality_control"]
    s = settings_at("quality_control", successes=36, trials=2400, limit=0.05, guess=0.5, worth=2)
    s = editing.edited(page, s, start_drawing(page.model(s), s, "drawn"))
    s = s.changed({page.controls["successes"]: 14, page.controls["trials"]: 200})
    assert f"{100 * stats.beta.sf(0.05, 15, 187):.1f}%" in scene_from("quality_control", s).answer


@pytest.mark.parametrize(("defects", "warning"), [(14, "data point to"), (2, "")])
def test_a_prior_that_decides_a_lot_by_itself_gets_no_verdict(defects, warning):
    query = {"prior": "uniform(0,0.05)", "limit": 0.05, "successes": defects, "trials": 200}
    scene = scene_at("quality_control", **query)
    assert scene.verdict is None
    assert "rules out every rate over the limit" in scene.answer
    assert warning in scene.alerts[0]


def test_a_corner_cannot_be_dragged_past_the_peak():
    s = settings_at("conjugate_models", prior="triangle(0.1,0.3,0.6)")
    with pytest.raises(InputError, match="44%, must be below its peak, 30%"):
        after("conjugate_models", s, "drag", 0, "Prior's lowest value", 44, 100)


def test_a_drawing_that_is_cleared_or_replaced_can_be_brought_back_but_a_stroke_adds_no_step():
    s = settings_at("conjugate_models", prior="chips(0,1,1,2)")
    visit = Visit(PAGES["conjugate_models"], s, s)
    visit.change({SHAPE: "chips(0,1,5,2)"})
    assert not visit.earlier
    for other in ("chips(0,1,0,0)", ""):
        visit.change({SHAPE: other})
        visit.undo()
        assert visit.settings[SHAPE] == "chips(0,1,5,2)"


def test_a_bare_fraction_in_the_priors_menu_is_not_taken_for_a_percentage():
    with pytest.raises(InputError, match=r"55% or 0\.55%"):
        forms.read(GUESS, "0.55")
    assert [forms.read(GUESS, text) for text in ("55", "0.55%", "1/200")] == [0.55, 0.0055, 0.005]


def test_data_that_the_prior_rules_out_get_a_message():
    scene = scene_at("conjugate_models", prior="spike(0)", successes=1, trials=2)
    assert scene.problem
    assert "prior" in scene.answer


@pytest.mark.parametrize(
    "link",
    [
        *WITH_A_PRIOR,
        "conjugate_models?model=poisson",
        "conjugate_models?model=exponential",
        "conjugate_models?model=normal&mean_vague=true",
        "conjugate_models?model=student",
        "ab_test?metric=mean",
        "quality_control?successes=2&trials=1000000&guess=0.000005&worth=200000",
    ],
)
@pytest.mark.parametrize("family", ["drawn", "chips"])
def test_a_stroke_moves_the_posterior_and_an_empty_pad_can_still_be_drawn_on(link, family):
    address, _, query = link.partition("?")
    page, s = PAGES[address], settings_at(address, **dict(parse_qsl(query)))
    model = page.model(s)
    smooth = model.posterior(s)
    s = editing.edited(page, s, start_drawing(model, s, family))
    # A chip is a coarse thing, and a bin that the prior allows gets at least one.
    if family == "drawn":
        assert abs(model.posterior(s).mean - smooth.mean) < smooth.sd / 2
    assert_sound(scene_from(address, s))
    rising, falling = (after(address, s, "stroke", 0, 0, a, 1, b) for a, b in [(0, 1), (1, 0)])
    assert model.posterior(falling).mean < model.posterior(rising).mean
    empty = after(address, s, "stroke", 0, 0, 0, 1, 0)
    assert "empty" in scene_from(address, empty).answer
    assert not scene_from(address, after(address, empty, "stroke", 0, 0, 1, 1, 1)).problem
    assert not scene_from(address, s.changed({DRAWING: False})).charts[0].pad


@pytest.mark.parametrize(
    ("query", "to"),
    [
        ({}, 0.6),
        ({"model": "poisson"}, 14),
        ({"model": "exponential"}, 0.008),
        ({"model": "normal"}, 37.2),
        ({"model": "student"}, 37.2),
    ],
)
def test_the_priors_peak_goes_where_it_is_dragged_and_stays_as_firm(query, to):
    s = settings_at("conjugate_models", **query)
    model, axis = PAGES["conjugate_models"].model(s), scene_from("conjugate_models", s).charts[0].x
    drag = ["The prior's peak", to * axis.scale, (axis.high - axis.low) * axis.scale]
    moved = after("conjugate_models", s, "drag", 0, *drag)
    assert model.prior(moved).marginal.mode == pytest.approx(to, rel=0.005)
    if not query:
        assert model.prior(moved).worth == pytest.approx(10)
    else:
        assert len(moved.differences(s)) == 1


def test_the_ranges_end_and_a_limit_go_where_they_are_dragged():
    s, end = settings_at("conjugate_models"), 100 * stats.beta.ppf(0.9, 37, 73)
    moved = after("conjugate_models", s, "drag", 0, "The range's high end", end - 1e-6, 1e-4)
    assert moved.by_key()["level"] == 0.8
    s = settings_at("quality_control")
    moved = after("quality_control", s, "drag", 0, "Limit on the defect rate", 15.03, 25)
    assert moved.by_key()["limit"] == 0.15


def test_a_hidden_result_has_no_handles_to_give_it_away():
    page, s = PAGES["conjugate_models"], settings_at("conjugate_models").changed({HIDE: True})
    assert [h.name for h in as_shown(page, page.main, s)(s).charts[0].handles] == [
        "The prior's peak"
    ]


@pytest.mark.parametrize(
    "report",
    [
        None,
        [],
        ["stroke", 0, 0.5, 0.5],
        ["drag", 7, "x", 1, 1],
        ["drag", 0, "The prior's peak", math.nan, 1],
        ["pick", 0],
    ],
)
def test_a_report_that_does_not_fit_the_chart_changes_nothing(report):
    assert hands.followed(scene_at("conjugate_models").charts, report) == {}


@pytest.mark.parametrize("kind", ["rate", "count", "mean"])
def test_each_card_of_the_gallery_applies_its_prior_to_the_present_data(kind):
    s, answers = settings_at("prior_gallery", model=kind, tab="gallery"), set()
    seen = PAGES["prior_gallery"].model(s).seen(s)
    for card in range(8):
        s = after("prior_gallery", s, "pick", card)
        scene = scene_from("prior_gallery", s, "gallery")
        assert [i for i, chart in enumerate(scene.charts) if chart.pick.chosen] == [card]
        assert PAGES["prior_gallery"].model(s).seen(s) == seen
        assert not scene.alerts
        answers.add(scene.answer)
    assert len(answers) == 8


def test_kept_priors_are_compared_by_their_bayes_factor():
    page = PAGES["prior_gallery"]
    s = settings_at("prior_gallery", successes=12, trials=20)
    for alpha, beta in [(3.06, 2.56), (2.07, 7.32)]:
        s = s.changed({page.controls["alpha"]: alpha, page.controls["beta"]: beta})
        s = s.changed(kept.keep(s))
    factor = stats.betabinom.pmf(12, 20, 3.06, 2.56) / stats.betabinom.pmf(12, 20, 2.07, 7.32)
    assert f"{factor:.2f} times as well" in scene_from("prior_gallery", s, "compare").answer


def test_a_kept_prior_that_rules_the_data_out_is_named_and_the_rest_still_compare():
    scene = scene_at("prior_gallery", "compare", rate_kept2="spike(0)", rate_name2="Never")
    assert "“Never” \x02rules out" in scene.answer
    assert len(scene.tables[0].rows) == 5


def test_an_old_links_unopened_view_is_kept_as_a_prior():
    s = settings_at("prior_gallery", v=1, tab="people", ceiling=0.3)
    assert s.by_key()["rate_kept5"] == "uniform(0,0.3)"
