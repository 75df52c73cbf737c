"""One suite of checks for every model on every page, and for a prior that no page knows of."""

import itertools
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

from bayeslab import Beta, Normal, Outline, Points, Uniform, ask
from bayeslab.core import editing
from bayeslab.core.controls import count
from bayeslab.core.display import scene_of
from bayeslab.core.groups import flatten
from bayeslab.core.page import Page, Panel
from bayeslab.core.prior_form import PriorForm
from bayeslab.inference.distributions.mixture import Mixture
from bayeslab.models.rate import SUCCESSES
from bayeslab.models.sensitivity import alternatives
from bayeslab.models.working import steps
from tests.catalogue import PAGES, settings_at
from tests.topics.test_every_view import assert_sound

QUERIES = [
    (address, {page.model_menu.key: option} if page.model_menu else {})
    for address, page in PAGES.items()
    if address != "many_groups"  # Its prior is learnt from the data. See test_many_groups.py.
    for option in (page.model_menu.options if page.model_menu else page.models)
    # A line has two columns, and its prior is on the slope alone. See test_regression.py.
    if address != "regression"
]
every_model = pytest.mark.parametrize(("address", "query"), QUERIES, ids=str)
# N is a whole number with a listed prior, and its rows have no findings. See test_more_data.py.
# Measured parts have no prior to state. See test_measured_parts.py.
_APART = [{"model": "serials"}, {"measure": "readings"}]
every_smooth_model = pytest.mark.parametrize(
    ("address", "query"), [q for q in QUERIES if q[1] not in _APART], ids=str
)
_draws = np.random.default_rng(0)
COLUMNS = {
    "rate": {"defects": _draws.binomial(300, _draws.beta(5, 45, 40)), "inspected": 300},
    "count": {"defects": _draws.poisson(_draws.gamma(3, 5, 40)), "hours": 2.5},
    "wait": {"wait": _draws.exponential(4, 40)},
    "measurement": {"weight": _draws.normal(70, 9, 40)},
    "category": {"colour": _draws.choice(["red", "green", "blue"], 40)},
}


def opened(address, query):
    settings = settings_at(address, **query)
    return PAGES[address].model(settings), settings


@every_model
def test_a_model_words_its_own_data_and_shows_its_working(address, query):
    model, settings = opened(address, query)
    seen = model.seen(settings)
    assert seen.kind == model.data.kind == model.words(settings).kind
    assert f"{seen.size:,.0f} " in model.evidence(settings)
    assert "prior" in model.prior_in_words(settings)
    assert len(steps(model.prior(settings), seen, model.words(settings))) >= 3


@every_smooth_model
def test_the_posterior_is_the_prior_times_the_likelihood(address, query):
    model, settings = opened(address, query)
    seen = model.seen(settings)
    for prior in alternatives(model, settings).values():
        posterior = seen.posterior(prior)
        assert posterior.prob_between(*posterior.interval(0.9)) == pytest.approx(0.9)
    prior = model.prior_form.stated(settings)
    # With the noise unknown, or more than two shares, the identity holds only jointly.
    if seen.marginal(prior) is prior:
        x = seen.posterior(prior).quantile([0.1, 0.5, 0.9])
        logs = seen.posterior(prior).logpdf(x) - prior.logpdf(x) - seen.likelihood().logpdf(x)
        assert np.ptp(logs) < 1e-8


@every_smooth_model
def test_every_way_of_stating_a_prior_gives_the_same_prior_back(address, query):
    model, settings = opened(address, query)
    form = model.prior_form
    prior = form.stated(settings)
    assert form.statements or model.data.kind == "category"
    for way in form.statements:
        rebuilt = way.build(*way.read(prior, settings), settings)
        again = form.stated(settings.changed(form.changes(rebuilt, settings)))
        assert again.marginal.interval(0.8) == pytest.approx(prior.marginal.interval(0.8), rel=1e-7)


@pytest.mark.parametrize(("address", "query"), [q for q in QUERIES if q[0] != "home"], ids=str)
def test_rows_give_every_tab_a_scene_and_a_link_with_the_same_answer(address, query):
    page, kind = PAGES[address], opened(address, query)[0].data.kind
    frame = pd.DataFrame(COLUMNS[kind] | ({"arm": ["A", "B"] * 20} if address == "ab_test" else {}))
    answer = ask(f"{address}?{'&'.join(map('='.join, query.items()))}", frame)
    assert (ask(answer.link).text, ask(answer.link).posteriors) == (answer.text, answer.posteriors)
    for panel in page.open_tabs(answer._settings):
        if panel.view:
            scene = scene_of(panel.view, answer._settings)
            assert not scene.problem, scene.answer
            assert_sound(scene)


@every_smooth_model
def test_findings_lapse_when_a_size_is_typed_anew(address, query):
    model, settings = opened(address, query)
    findings = model.data.findings
    factor = flatten(findings.controls)[0]
    varied, size = settings.changed({factor: 9}), flatten(findings.sizes, settings)[-1]
    other = "H" if isinstance(size.default, str) else varied[size] + 1
    assert editing.edited(PAGES[address], varied, {size: other})[factor] == 1


RATES = np.linspace(0, 1, 101)
DRAWING = np.maximum(np.sin(14 * RATES), 0).round(2)
LISTED = [0.02, 0.05, 0.1, 0.2, 0.4]
# Each prior, with its density and its atoms as scipy and numpy alone give them.
ODD_PRIORS = {
    "two humps": (
        Mixture([Beta(20, 380), Beta(40, 160)], [0.5, 0.5]),
        lambda x: stats.beta.pdf(x, 20, 380) + stats.beta.pdf(x, 40, 160),
        {},
    ),
    "drawn": (Outline(RATES, DRAWING), lambda x: np.interp(x, RATES, DRAWING), {}),
    "points": (Points(LISTED, [1] * 5), lambda x: 0, dict.fromkeys(LISTED, 1)),
    "a spike": (
        Mixture([Points([0.1], [1]), Uniform(0, 1)], [1, 3]),
        lambda x: 3,
        {0.1: 1},
    ),
    "cut": (
        Normal(0.1, 0.2).between(0.05, 0.6),
        lambda x: stats.norm.pdf(x, 0.1, 0.2) * (0.05 < x < 0.6),
        {},
    ),
}


def chance_below(x, density, atoms, successes, trials):
    def up_to(end):
        cuts = RATES[: round(100 * end) + 1]
        pieces = (
            integrate.quad(lambda r: density(r) * stats.binom.pmf(successes, trials, r), *ends)[0]
            for ends in itertools.pairwise(cuts)
        )
        listed = (w * stats.binom.pmf(successes, trials, r) for r, w in atoms.items() if r < end)
        return sum(pieces) + sum(listed)

    return up_to(x) / up_to(1)


@cache
def expected_below(name):
    return chance_below(0.1, *ODD_PRIORS[name][1:], 6, 50)


@pytest.mark.parametrize("name", ODD_PRIORS)
@pytest.mark.parametrize(
    "link",
    [
        "conjugate_models?successes=6&trials=50",
        "ab_test?a_successes=6&a_trials=50&b_successes=9&b_trials=50",
        "quality_control?successes=6&trials=50",
        "quality_control?successes=6&trials=50&lot_size=400&basis=costs",
        "map_vs_mle?successes=6&trials=50",
        "frequentist_vs_bayesian?successes=6&trials=50&interval=highest",
        "sequential_updates?source=entered&step=50&entered=" + "H" * 6 + "T" * 44,
        "prior_gallery?successes=6&trials=50",
    ],
    ids=lambda link: link[:60],
)
def test_any_prior_works_on_every_tab_with_no_code_for_it(monkeypatch, link, name):
    monkeypatch.setattr(PriorForm, "belief", lambda _form, _settings: ODD_PRIORS[name][0])
    answer = ask(link)
    assert answer.posteriors[0].prob_below(0.1) == pytest.approx(expected_below(name), rel=1e-6)
    assert answer.html()
    for panel in answer._page.open_tabs(answer._settings):
        if panel.view:
            scene = scene_of(panel.view, answer._settings)
            assert not scene.problem or "No prior is kept" in scene.answer, scene.answer
            assert_sound(scene)


def test_a_control_that_a_page_has_not_declared_cannot_be_read_or_set():
    settings = PAGES["ab_test"].defaults
    with pytest.raises(KeyError):
        settings[SUCCESSES]
    with pytest.raises(KeyError):
        settings.changed({SUCCESSES: 3})
    with pytest.raises(TypeError):
        PAGES["home"].defaults.changed({SUCCESSES: 2.5})


def test_two_controls_cannot_share_a_key():
    page = Page("x", "", "", Panel("main", "", controls=[SUCCESSES, count("successes", "", 1)]))
    with pytest.raises(ValueError, match="share the key successes"):
        page.defaults  # noqa: B018
