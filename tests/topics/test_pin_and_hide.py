"""Pin and Hide, on every view of every example."""

import re
from dataclasses import replace

import numpy as np
import pytest

from bayeslab.core import links, pins
from bayeslab.core.controls import Number
from bayeslab.core.display import as_shown, can_pin, scene_of
from bayeslab.core.frames import pack
from bayeslab.core.groups import flatten
from bayeslab.core.page import HIDE, PIN
from bayeslab.core.styles import PINNED
from bayeslab.models.rate import SUCCESSES, TRIALS
from tests.catalogue import EXAMPLES, PAGES, settings_at, text_of

# All that may be named on a chart whose result is hidden. It owes nothing to the styles' roles.
GIVEN = re.compile(
    r"Prior( for .*|: .*)?|Seen|Readings|Rate|Baseline|No difference|True rate.*|Draws"
    r"|No slope"
    r"|Exact posterior|Walker|(← )?Proposal( →)?|Chain \d"
    r"|Promised: .*|.*log prior|.*enalty / .*"
    r"|(Lower|Upper) limit \([LU]SL\)|Target"
    r"|Limit|Your limit|Risk you allow|Accept below|Reject above"
    r"|(Before|Your belief) \(prior\)|(← )?(Defects found|Good items)( →)?"
    r"|[\d.,]+( an?)? ?\S*|Bush|Dukakis|Other or no opinion"
    r"|Beta\(.*\)|Hopeful|Wary|Your prior believes|The \w+ that it expects in .*|Seen: [\d,]+"
)
# The views whose chart keeps a shape with no name, other than a straight line, and what that is.
UNNAMED = {
    "bayes_theorem/main": "the crowd",
    "bayes_theorem/tree": "the branches",
    "conjugate_models/main": "the lines that the rows stand on",
    "conjugate_models/triangle": "the triangle",
    "prior_gallery/gallery": "the priors",
    "prior_gallery/main": "the counts that the prior expects",
    "prior_gallery/people": "the two priors",
    "quality_control/history": "the lots",
    "quality_control/main": "the items",
    "sampling/walk": "the posterior, which is what the walker is given",
    "sequential_updates/snapshots": "the prior",
}


def views(page, example):
    settings = page.settings_for(example)
    return [(p, settings) for p in (page.main, *page.open_tabs(settings)) if p.view]


def shown(page, panel, settings):
    return as_shown(page, panel, settings)(settings)


def pinned(page, settings):
    return settings.changed({PIN: links.pin(page, settings)})


def presented(address, **query):
    page, settings = PAGES[address], settings_at(address, **query)
    return shown(page, page.open_tab(settings), settings)


def nudged(panel, settings):
    """The settings with the panel's first slider one stop along, and then its last."""
    sliders = [c for c in flatten(panel.controls, settings) if isinstance(c, Number)]
    for slider in sliders[:1] + sliders[-1:]:
        stops = slider.stops(settings, settings)
        yield settings.changed({slider: stops[abs(stops.index(settings[slider]) - 1)]})


def ghosts(scene):
    return [t for chart in scene.charts for t in chart.traces if t.style is PINNED]


@pytest.mark.parametrize(("page", "example"), EXAMPLES, ids=lambda x: x.title)
def test_pin_draws_a_labelled_ghost_that_stays_put_or_is_not_offered(page, example):
    for panel, settings in views(page, example):
        before, with_pin = shown(page, panel, settings), pinned(page, settings)
        if not can_pin(panel, settings):
            assert panel is not page.main
            assert pack(shown(page, panel, with_pin)) == pack(before), panel.key
            continue
        drawn = [trace for chart in before.charts for trace in chart.traces]
        for moved in (with_pin, *nudged(panel, with_pin)):
            scene = shown(page, panel, moved)
            if not scene.charts:
                continue
            assert ghosts(scene), panel.key
            for ghost in ghosts(scene):
                assert any(np.array_equal(ghost.y, t.y, equal_nan=True) for t in drawn), panel.key
            for chart in scene.charts:
                labelled = any(label.text.startswith("Pinned") for label in chart.labels)
                assert labelled == any(trace.style is PINNED for trace in chart.traces), panel.key


@pytest.mark.parametrize(("page", "example"), EXAMPLES, ids=lambda x: x.title)
def test_hide_leaves_only_what_was_given_even_with_a_pin(page, example):
    for panel, settings in views(page, example):
        where, hiding = f"{page.address}/{panel.key}", settings.changed({HIDE: True})
        scene, hidden = scene_of(panel.view, settings), shown(page, panel, hiding)
        assert pack(shown(page, panel, pinned(page, hiding))) == pack(hidden), where
        assert "Make your guess" in hidden.answer
        assert not (hidden.notes or hidden.alerts)
        for chart in hidden.charts:
            assert chart.about == "The result is hidden."
            for name in [*(t.name for t in chart.traces), *(each.text for each in chart.labels)]:
                assert not name or GIVEN.fullmatch(name), where
            shapes = [t for t in chart.traces if not t.name and len(t.x) > 2]
            priors = [t for t in chart.traces if t.name == "Prior"]
            assert where in UNNAMED or len(shapes) <= len(priors), where
        facts = [
            fact for fact in hidden.facts if fact.label not in ("The data", "Best guess before")
        ]
        words = text_of(replace(hidden, facts=facts))
        results = re.findall(r"\d+\.\d+%?", " ".join(re.findall("\x02(.*?)\x03", scene.answer)))
        # Before any data, the result is the prior.
        if page.model(settings) is None or page.model(settings).seen(settings).size:
            assert set(results).isdisjoint(re.findall(r"\d+\.\d+%?", words)), where


@pytest.mark.parametrize(
    ("address", "query", "given"),
    [
        ("sequential_updates", {"source": "entered", "entered": "HHTHT", "step": 5}, "3 heads in"),
        ("sequential_updates", {"source": "entered", "entered": "HHT", "tab": "time"}, "2 heads"),
        (
            "sequential_updates",
            {"source": "entered", "entered": "HT", "tab": "snapshots"},
            "1 flip",
        ),
        ("bayes_theorem", {"tab": "table"}, "opened door 3"),
        ("bayes_theorem", {"tab": "table"}, "Door 2 | 33.3% | 100% | Door 3"),
        ("bayes_theorem", {"tab": "chain", "second": "negative"}, "Test 2: Negative"),
        ("ab_test", {"tab": "gap"}, "48 conversions in 500 visitors; 63 conversions in 500"),
        ("conjugate_models", {"tab": "predict"}, "35 clicks in 100 visits"),
        ("prior_gallery", {"tab": "people"}, "True rate"),
    ],
)
def test_hide_keeps_the_data_in_view(address, query, given):
    assert given in text_of(presented(address, hide=True, **query))


@pytest.mark.parametrize("page", [p for p in PAGES.values() if p.models], ids=lambda p: p.address)
def test_hide_recites_the_data_on_just_the_charts_that_depend_on_them(page):
    s = page.defaults
    other = {"successes": 3, "a_trials": 400, "seed": 6, "slope": 2.0, "rates": "1/9; 4/9; 2/7"}
    outcome = next(page.controls[key] for key in other if key in page.controls)
    for panel, _ in views(page, page.examples[0]):
        if (scene := scene_of(panel.view, s)).charts:
            changed = scene_of(panel.view, s.changed({outcome: other[outcome.key]}))
            recited = "The data:" in text_of(shown(page, panel, s.changed({HIDE: True})))
            assert recited == (pack(changed) != pack(scene)), panel.key


def test_a_pinned_chain_of_tests_outlasts_another_result_and_a_further_test():
    scene = presented("bayes_theorem", tab="chain", second="negative", pin="third=positive")
    (ghost,), (chart,) = ghosts(scene), scene.charts
    odds = np.array([1 / 999 * (0.99 / 0.05) ** tests for tests in (1, 2, 3)])
    assert ghost.y == pytest.approx(odds / (1 + odds))
    assert len(chart.x.names) == 4
    assert "Pinned: 28.2%" in text_of(scene)


def test_a_pinned_number_stands_above_a_taller_bar_and_not_on_it():
    (chart,) = presented("bayes_theorem", tab="chain", prevalence=0.01, pin="tab=chain").charts
    (label,) = (label for label in chart.labels if label.text == "Pinned: 28.2%")
    odds = 1 / 99 * (0.99 / 0.05) ** 2
    assert label.y == pytest.approx(odds / (1 + odds))


def test_a_pin_on_other_hypotheses_is_left_out():
    scene = presented("bayes_theorem", tab="table", hypotheses=4, pin="hypotheses=3")
    assert not ghosts(scene)
    assert pins.DOES_NOT_FIT in scene.alerts


def test_a_pin_from_another_model_is_left_out_and_the_page_says_so():
    scene = presented("conjugate_models", pin="model=dirichlet")
    assert not ghosts(scene)
    assert pins.DOES_NOT_FIT in scene.alerts


@pytest.mark.parametrize("hidden", [False, True])
def test_impossible_data_raise_nothing_in_any_view_of_the_gallery(hidden):
    page = PAGES["prior_gallery"]
    settings = page.defaults.changed({SUCCESSES: 45, TRIALS: 20, HIDE: hidden})
    for panel in (page.main, *page.open_tabs(settings)):
        assert as_shown(page, panel, settings)(settings).answer
