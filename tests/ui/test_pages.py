"""Each page, run by Streamlit without a browser."""

import json
import random
import re

import pytest
from streamlit.testing.v1 import AppTest

from bayeslab.core import markup
from bayeslab.core.display import as_shown
from bayeslab.topics.practice.problems import KINDS
from bayeslab.ui import sweeps
from tests.catalogue import EXAMPLES, PAGES, ROOT


def opened(address, **query):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=60)
    app.switch_page(f"pages/{address}.py")
    app.query_params.update(query)
    return ran(app)


def ran(app):
    app.run()
    assert not app.exception, app.exception
    return app


def shown(app):
    """The words above the chart."""
    stage = next(e.proto for e in app.get("bidi_component") if "-stage-" in e.proto.id)
    return json.loads(stage.bytes)["frame"][0][0]


def press(app, label):
    next(button for button in app.button if button.label == label).click()
    return ran(app)


@pytest.mark.parametrize(
    ("page", "example"), [e for e in EXAMPLES if e[0].address != "home"], ids=lambda x: x.title
)
def test_an_example_from_the_menu_shows_its_scene(page, example):
    app = opened(page.address, v="1")
    app.session_state[f"{page.address}-examples-0"] = True
    press(ran(app), example.title)
    settings = page.settings_for(example)
    assert shown(app) == markup.above(as_shown(page, page.open_tab(settings), settings)(settings))
    assert len(app.text_input) >= 2


@pytest.mark.parametrize("address", PAGES)
def test_a_slider_changes_the_answer_and_the_link_and_reset_undoes_it(address):
    app = opened(address)
    before, slider = shown(app), app.select_slider[0]
    control = PAGES[address].controls[slider.key.rpartition("-")[2]]
    defaults = PAGES[address].start
    slider.set_value(control.stops(defaults, defaults)[2])
    assert shown(ran(app)) != before
    assert control.key in app.query_params
    assert shown(press(ran(app), "Reset")) == before


@pytest.mark.parametrize("kind", KINDS)
def test_a_practice_problem_shows_its_solution_only_when_asked(kind):
    app = opened("practice", problem=kind, seed="7")
    assert not any("<ol" in text.value for text in app.markdown)
    assert any("<ol" in text.value for text in press(app, "Show the solution").markdown)


def test_the_summary_ends_with_where_to_go_next():
    assert "MCMC" in opened("summary").markdown[-1].value


def test_a_visitors_own_rows_stay_out_of_the_shared_cache():
    app = press(opened("conjugate_models", model="normal"), "Your data")
    app.radio(key="upload-source").set_value("Paste")
    ran(app).text_area[0].set_value("7.4001 7.4012 7.3990 7.4003")
    ran(app)
    cached = set(sweeps._cache)
    assert "the pasted text" in shown(press(app, "Use these data"))
    assert set(sweeps._cache) == cached


@pytest.mark.parametrize("seed", range(4))
def test_a_random_walk_raises_nothing(seed):
    draws = random.Random(seed)
    address = draws.choice(list(PAGES))
    app = opened(address)
    for _ in range(120):
        page, move = PAGES[address], draws.randrange(8)
        visit = app.session_state["visit"]
        if move == 0 and draws.random() < 0.5:
            address = draws.choice(list(PAGES))
            app.switch_page(f"pages/{address}.py")
        elif move == 1:
            visit.choose(draws.choice(page.examples))
        elif move == 2 and page.tabs:
            visit.change({page.tab: draws.choice(page.tabs).key})
        elif move == 3 and (sliders := [s for s in app.select_slider if s.key in visit.sliders]):
            slider = draws.choice(sliders)
            slider.set_value(draws.choice(visit.sliders[slider.key][1]))
        elif move == 4:
            app.session_state[
                f"{address}-{draws.choice(['more', 'prior', 'share', 'teach'])}-0"
            ] = True
            if boxes := list(ran(app).text_input):
                draws.choice(boxes).set_value(draws.choice(["0", "1e9", "3 ppm", "x", "50%", "2"]))
        elif move == 5 and (menus := [m for m in app.selectbox if m.key.startswith(address)]):
            menu = draws.choice(menus)
            menu.set_value(draws.choice(list(page.controls[menu.key.rpartition("-")[2]].options)))
        elif move == 6 and (buttons := [button for button in app.button if not button.disabled]):
            draws.choice(buttons).click()
        ran(app)
        # A slider's run may hold its stage alone.
        assert not re.search(r"\bnan\b", shown(ran(app)))
