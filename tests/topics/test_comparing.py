"""Groups compared with no verdict, and a prior for each."""

import re

import pytest
from scipy import integrate, optimize, stats

from bayeslab import Beta, Gamma, InputError, ask
from bayeslab.core import editing, links
from bayeslab.core.groups import flatten
from bayeslab.core.recipes import parse
from bayeslab.core.report import results_csv
from bayeslab.topics.ab_test import priors
from tests.catalogue import PAGES, example_of, scene_at, scene_from, settings_at, text_of
from tests.topics.test_every_view import DATED, assert_sound

PAGE = PAGES["ab_test"]
SHOP_TALK = re.compile(
    r"\b(ship|winner|wins?\b|risk|better|best\b(?! guess)|conver[st]|visitor|lift|traffic|loss"
    r"|keep testing|(?<!no )verdict)",
    re.IGNORECASE,
)
OWN = {"a_own_rate": "true", "a_guess": 0.2, "a_worth": 300}


def test_the_odds_ratio_of_deaths_in_a_trial():
    control, treated = stats.betaprime(40, 636), stats.betaprime(23, 659)

    def below(x):
        return integrate.quad(lambda odds: control.pdf(odds) * treated.cdf(x * odds), 0, 0.2)[0]

    low, median, high = (
        optimize.brentq(lambda x, p=p: below(x) - p, 0.1, 2) for p in (0.025, 0.5, 0.975)
    )
    text = text_of(scene_from("ab_test", example_of("ab_test", "odds ratio")))
    assert f"about {median:.3f} (95% range: {low:.3f} to {high:.3f})" in text
    assert f"above 1: {1 - below(1):.1%}" in text


@pytest.mark.parametrize("data", [None, DATED])
@pytest.mark.parametrize(
    "query",
    [
        "measure=odds&split=90/10&lower=true",
        "measure=ratio&arms=3&split=even&c_own_rate=true",
        "metric=count&amount_measure=ratio",
        "metric=mean&textbook=true",
    ],
)
def test_nothing_speaks_of_a_decision(query, data):
    # A file's own column names are quoted back.
    data = data and data.replace(b"visitors,conversions", b"trials,successes")
    first = ask(f"ab_test?compare=true&{query}", data)
    s = first._settings
    assert first.verdict is None
    for panel in (PAGE.main, *PAGE.open_tabs(s)):
        opened = s.changed({PAGE.tab: panel.key})
        scene = panel.view(opened)
        assert_sound(scene)
        said = [panel.title, panel.question, text_of(scene), results_csv(PAGE, opened).decode()]
        said += [f"{c.title(s)} {c.heading(s)} {c.help}" for c in flatten(panel.members, s)]
        assert not SHOP_TALK.findall(" ".join(said)), panel.key
    report = re.sub(r"<style>.*?</style>|<a href.*?</a>|<[^>]*>", " ", first.html(), flags=re.S)
    assert not SHOP_TALK.findall(report)


def test_a_ratio_to_a_mean_that_may_be_zero_is_refused():
    with pytest.raises(InputError, match="Compare by the difference"):
        ask("ab_test?compare=true&metric=mean&amount_measure=ratio&a_mean=1")


def test_every_view_uses_an_arms_own_prior():
    a, b = stats.beta(60 + 48, 240 + 452), stats.beta(64, 438)
    higher = f"{integrate.quad(lambda p: a.cdf(b.ppf(p)), 0, 1)[0]:.1%}"
    for tab in ("main", "gap", "prior"):
        assert higher in text_of(scene_at("ab_test", tab, **OWN)), tab
    for tab in ("main", "working", "prior"):
        assert higher in text_of(scene_at("ab_test", tab, compare="true", **OWN)), tab
    for tab in ("decide", "plan", "priors", "checks"):
        assert scene_at("ab_test", tab, **OWN).answer != scene_at("ab_test", tab).answer, tab
    assert "Beta(108, 692)" in text_of(scene_at("ab_test", "working", **OWN))
    link = "ab_test?tab=time&a_own_rate=true&a_guess=0.2&a_worth=3000"
    assert (
        str(ask(link, DATED)._scenes[1].answer) != ask("ab_test?tab=time", DATED)._scenes[1].answer
    )


def test_ask_gives_each_arms_own_posterior_and_the_report_each_prior():
    answer = ask("ab_test?a_own_rate=true&a_guess=0.2&a_worth=300")
    assert answer.posteriors == ask(answer.link).posteriors == [Beta(108, 692), Beta(64, 438)]
    low, high = stats.beta(60, 240).interval(0.9)
    assert f"A: This prior is 90% sure that the conversion rate is {low:.1%} to {high:.1%}" in (
        answer.html()
    )
    beside_vague = ask("ab_test?metric=count&b_own_count=true&b_rate_guess=0.5&b_rate_worth=20")
    assert beside_vague.posteriors == [Gamma(40.5, 100), Gamma(68, 120)]


def test_an_own_prior_starts_as_the_shared_one_and_is_kept_when_switched_off():
    switch, guess = PAGE.controls["b_own_rate"], PAGE.controls["b_guess"]
    s = editing.edited(PAGE, settings_at("ab_test", guess=0.1, worth=50), {switch: True})
    assert priors.of_each(s) == [Beta(5, 45)] * 2
    for changes in ({guess: 0.2}, {switch: False}, {switch: True}):
        s = editing.edited(PAGE, s, changes)
    assert priors.of_each(links.read(PAGE, links.write(PAGE, s))[0]) == [Beta(5, 45), Beta(10, 40)]


def test_the_prior_menu_states_any_prior_for_one_arm():
    s = settings_at("ab_test", guess=0.1, worth=50, prior_for=2)
    form = PAGE.prior_model(s).prior_form
    assert form.belief(s) == Beta(5, 45)
    s = editing.edited(PAGE, s, form.shaped(parse("triangle(0,0.1,0.3)")))
    a, b = PAGE.model(s).posteriors(links.read(PAGE, links.write(PAGE, s))[0])

    def height(rate):
        return stats.triang.pdf(rate, 1 / 3, 0, 0.3) * stats.binom.pmf(63, 500, rate)

    assert a == Beta(53, 497)
    assert b.prob_below(0.1) == pytest.approx(
        integrate.quad(height, 0, 0.1)[0] / integrate.quad(height, 0, 0.3, points=[0.1])[0]
    )
    s = editing.edited(PAGE, s, form.changes(Beta(2, 3), s))
    assert priors.of_each(s) == [Beta(5, 45), Beta(2, 3)]


@pytest.mark.parametrize("measure", ["difference", "ratio", "odds"])
def test_listed_rates_can_be_exactly_alike(measure):
    a, b = (stats.binom.pmf(k, 500, [0.1, 0.12]) for k in (48, 63))
    a, b = a / a.sum(), b / b.sum()
    scene = scene_at("ab_test", compare="true", measure=measure, prior="list(0.1,0.12)")
    assert [fact.value for fact in scene.facts[:2]] == [f"{a[0] * b[1]:.1%}", f"{a @ b:.1%}"]


def test_a_spike_leaves_no_plan_and_every_other_view_sound():
    query = {"a_own_rate": "true", "a_prior": "0.5*spike(0.1);0.5*beta(1,1)"}
    assert "needs smooth beliefs" in scene_at("ab_test", "plan", **query).answer
    for tab in ("main", "gap", "decide", "priors", "prior", "working"):
        assert_sound(scene_at("ab_test", tab, **query, b_successes=48))
