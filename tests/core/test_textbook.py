"""The "Textbook terms" switch: the usual words, true densities, and users' own words untouched."""

import re

import numpy as np
import pytest
from scipy import stats

from bayeslab import ask
from bayeslab.core import links
from bayeslab.core.display import as_shown, scene_of
from bayeslab.core.page import PIN, TEXTBOOK
from bayeslab.core.scene import Scene
from bayeslab.core.styles import LIKELIHOOD, PINNED
from tests.catalogue import EXAMPLES, PAGES, scene_at, settings_at, text_of


def translated(text):
    return scene_of(lambda _: Scene(text), settings_at("conjugate_models", textbook=True)).answer


@pytest.mark.parametrize(
    ("everyday", "textbook"),
    [
        ("A 5% chance. Chances differ.", "A 5% probability. Probabilities differ."),
        ("Plausible range, give or take 4", "Credible interval, standard deviation 4"),
        ("They differ by more than chance.", "They differ by more than chance."),
        ("95 chances in 100", "95 chances in 100"),
        ("By chance alone, a chancellor", "By chance alone, a chancellor"),
        ('The column "last chance"', 'The column "last chance"'),
    ],
)
def test_everyday_words_become_the_textbooks(everyday, textbook):
    assert translated(everyday) == textbook


def test_notation_and_the_usual_terms_come_with_the_switch_and_only_then():
    terms = ["credible interval", "Posterior mean", "Standard deviation", "Beta(37, 73)"]
    off, on = (text_of(scene_at("conjugate_models", textbook=t)) for t in (False, True))
    assert [term for term in terms if term in off] == []
    assert [term for term in terms if term in on] == terms


def test_a_name_that_a_user_typed_or_uploaded_stays():
    typed = ask("conjugate_models?model=dirichlet&name1=Last+chance&textbook=true")
    uploaded = ask(
        "conjugate_models?model=dirichlet&textbook=true",
        {"give or take.csv": b"offer,count\nLast chance,30\nOther,5\n"},
    )
    for answer in (typed, uploaded):
        assert "Last chance has" in answer.text
        assert "with a probability of 95%" in answer.text
    assert "From give or take.csv" in str(uploaded)


def test_the_link_and_the_report_keep_the_switch():
    answer = ask("conjugate_models?textbook=true")
    assert "credible interval" in ask(answer.link).text
    assert re.search("credible interval.*>Density<", answer.html(), re.DOTALL)


def test_the_density_axis_is_numbered_and_its_numbers_are_scipys():
    (chart,) = scene_at("conjugate_models", textbook=True).charts
    assert (chart.y.title, chart.y.kind) == ("Density", "linear")
    curves = {trace.name: trace for trace in chart.traces}
    for name, shapes in {"Posterior": (37, 73), "Likelihood (rescaled)": (36, 66)}.items():
        assert curves[name].y == pytest.approx(stats.beta(*shapes).pdf(curves[name].x))


def test_a_pin_made_in_everyday_words_fits_the_numbered_axis():
    page, before = PAGES["conjugate_models"], settings_at("conjugate_models")
    now = before.changed({PIN: links.pin(page, before), TEXTBOOK: True})
    (chart,) = as_shown(page, page.main, now)(now).charts
    (ghost,) = (trace for trace in chart.traces if trace.style is PINNED)
    assert ghost.y == pytest.approx(stats.beta(37, 73).pdf(ghost.x))


def numbered_charts(page, settings):
    for panel in (page.main, *page.open_tabs(settings)):
        scene = scene_of(panel.view, settings.changed({TEXTBOOK: True}))
        assert not re.search("plausible range|give or take", text_of(scene), re.IGNORECASE)
        assert all("More plausible" not in chart.y.title for chart in scene.charts), panel.key
        yield from ((panel.key, chart) for chart in scene.charts if chart.y.measures)


@pytest.mark.parametrize(
    ("page", "settings"),
    [
        *(pytest.param(p, p.settings_for(each), id=each.title) for p, each in EXAMPLES),
        pytest.param(
            PAGES["quality_control"], settings_at("quality_control", lot_size=500), id="a lot"
        ),
    ],
)
def test_every_curve_on_a_density_axis_has_an_area_of_one(page, settings):
    for where, chart in numbered_charts(page, settings):
        for curve in (t for t in chart.traces if t.shape == "line" and t.name and len(t.x) > 10):
            # A spike that runs off the top is cut short.
            if curve.y.max() < chart.y.high:
                area = np.trapezoid(curve.y, curve.x)
                assert area == pytest.approx(1, abs=0.03), (where, curve.name)
            if curve.style.colour == LIKELIHOOD.colour and "ikelihood" in curve.name:
                labels = [label.text for label in chart.labels]
                assert "rescaled" in " ".join([chart.y.title, *labels]), where
