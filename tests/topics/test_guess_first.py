"""A guess at a hidden result."""

import random
from dataclasses import replace

import pytest

from bayeslab.core import editing, hands, links
from bayeslab.core.display import as_shown, scene_of
from bayeslab.core.frames import pack
from bayeslab.core.guessing import guessed
from bayeslab.core.page import HIDE, MY_GUESS, TEXTBOOK
from tests.catalogue import EXAMPLES, PAGES, random_settings, settings_at, text_of


def shown(page, s):
    return as_shown(page, page.open_tab(s), s)(s)


@pytest.mark.parametrize(("page", "example"), EXAMPLES, ids=lambda x: x.title)
def test_a_guess_is_marked_on_the_scale_and_drawn_beside_the_answer(page, example):
    start = page.settings_for(example)
    for panel in (page.main, *page.open_tabs(start)):
        s = start.changed({page.tab: panel.key, HIDE: True, TEXTBOOK: len(example.title) % 2 == 1})
        asked = scene_of(panel.view, s).guessable
        model = page.model(s)
        if asked is None:
            assert panel is not page.main or not model.seen(s).size
            continue
        assert asked.low <= asked.truth <= asked.high
        hidden = shown(page, s)
        assert hidden.guessable is None
        assert "Your guess" not in text_of(hidden) + text_of(shown(page, s.changed({HIDE: False})))
        chart, place = hidden.charts[0], asked.stops[2]
        scale = (chart.y if chart.track.upright else chart.x).scale
        s = editing.edited(page, s, hands.followed(hidden.charts, ["mark", 0, place * scale]))
        assert float(s[MY_GUESS]) == place == asked.from_box(asked.to_box(place))
        s = links.read(page, links.write(page, editing.edited(page, s, {HIDE: False})))[0]
        assert {"Your guess", "The answer"} <= {x.text for x in shown(page, s).charts[0].labels}


@pytest.mark.parametrize("page", PAGES.values(), ids=lambda page: page.address)
def test_any_settings_give_a_scale_that_holds_the_truth(page):
    draw, starts = random.Random(1), [page.settings_for(example) for example in page.examples]
    for _ in range(25):
        s = random_settings(page, page.main, draw, starts).changed({page.tab: "main"})
        if asked := scene_of(page.main.view, s).guessable:
            assert asked.low <= asked.truth <= asked.high
            assert 2 < len(asked.stops) <= 102
            s = s.changed(guessed(page, s, asked.high))
            assert pack(shown(page, s)) != pack(shown(page, s.changed({HIDE: True})))


def test_what_is_sent_while_hidden_does_not_depend_on_the_truth():
    page, s = PAGES["bayes_theorem"], settings_at("bayes_theorem", hide=True, my_guess=0.8)

    def with_truth(truth):
        def view(at):
            scene = page.main.view(at)
            return replace(scene, guessable=replace(scene.guessable, truth=truth))

        return pack(as_shown(page, replace(page.main, view=view), s)(s))

    assert with_truth(0.1) == with_truth(0.9)


def test_reveal_says_how_far_off_the_guess_was():
    off = 80 - 100 * 0.00099 / (0.00099 + 0.999 * 0.05)
    scene = shown(PAGES["bayes_theorem"], settings_at("bayes_theorem", my_guess=0.8))
    assert f"Your guess: 80%, {off:.1f} points too high" in text_of(scene)


@pytest.mark.parametrize("changes", [{"tab": "chain"}, {"prevalence": 0.2}, {"hide": True}])
def test_a_guess_does_not_follow_to_another_view_question_or_round(changes):
    page, s = PAGES["bayes_theorem"], settings_at("bayes_theorem", my_guess=0.8)
    s = editing.edited(page, s, {page.controls[key]: value for key, value in changes.items()})
    assert "Your guess" not in text_of(shown(page, s))
