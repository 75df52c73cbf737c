"""What each activity makes of a class's answers, against scipy and against simulation."""

import csv
import io
import json
import random
import re
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from scipy import integrate, stats

from bayeslab.core import frames, links
from bayeslab.core.display import as_shown
from bayeslab.core.scene import plain
from bayeslab.errors import InputError
from bayeslab.inference.observations import Trials
from bayeslab.rooms import pooling, rounds
from bayeslab.rooms.beliefs import HEIGHTS, Beliefs
from bayeslab.rooms.pooling import Pool
from bayeslab.rooms.priors import WORTHS
from bayeslab.rooms.store import Room, Tally
from tests.catalogue import EXAMPLES, PAGES, settings_at, text_of

PHONE = "a" * 32
HUMP = tuple(max(0, 90 - 15 * abs(i - 5)) for i in range(HEIGHTS))


def asked(activity, address="conjugate_models", **query):
    return rounds.ACTIVITIES[activity].ask(PAGES[address], settings_at(address, **query))


def room(question, state):
    return Room("BCDFGHJKM", 1, state, question, 1, 1)


def projected(question, answers, state="revealed"):
    return rounds.on_the_projector(Tally(room(question, state), 500, tuple(answers)), question)


def table(question, answers):
    return list(csv.DictReader(io.StringIO(rounds.as_csv(question, answers).decode("utf-8-sig"))))


def linked(question, answers):
    link = urlsplit(rounds.as_link("http://class", question, answers))
    page = PAGES[link.path.strip("/") or "home"]
    settings, problems = links.read(page, dict(parse_qsl(link.query)))
    assert not problems
    return text_of(as_shown(page, page.open_tab(settings), settings)(settings))


def any_answer(question, draws):
    form = rounds.ACTIVITIES[question.activity].form(question, PHONE)
    if question.activity == "guess":
        ends = form["low"], form["high"]
        sent = [draws.choice([*ends, draws.uniform(*ends)]) / form["scale"]]
    elif question.activity == "data":
        sent = sorted([draws.randint(0, form["most"]), draws.randint(1, form["most"])])
    elif draws.random() < 0.5:
        sent = [draws.choice([1, 99, draws.randint(1, 99)]) / 100, draws.choice(WORTHS)]
    else:
        sent = [draws.choice([0, 0, 0, 100]) for _ in range(HEIGHTS)]
        sent[draws.randrange(HEIGHTS)] = 1
    return rounds.checked(question, f"{draws.random()}", sent)


@pytest.mark.parametrize("page", PAGES.values(), ids=lambda page: page.address)
def test_every_view_that_offers_an_activity_can_hold_it(page):
    draws = random.Random(1)
    views = [(page.start, panel) for panel in page.open_tabs(page.start)]
    views += [(page.settings_for(each), None) for own, each in EXAMPLES if own is page]
    for settings, panel in views:
        settings = settings.changed({page.tab: panel.key}) if panel else settings
        for activity in rounds.ACTIVITIES.values():
            if activity.suits(page, settings):
                question = activity.ask(page, settings)
                assert page.open_tab(question.settings) is page.open_tab(settings)
                size = draws.choice([1, 3, 45])
                answers = tuple(sorted(any_answer(question, draws) for _ in range(size)))
                for state in ("open", "revealed"):
                    scene = projected(question, answers, state)
                    frames.pack(scene)
                    phone = rounds.on_a_phone(room(question, state), PHONE, answers[0], answers)
                    text = text_of(scene) + json.dumps(phone, allow_nan=False)
                    assert not re.search(r"\b(nan|inf)\b", text)
                assert len(table(question, answers)) == size
                linked(question, answers)


@pytest.mark.parametrize("state", ["open", "closed"])
@pytest.mark.parametrize("activity", rounds.ACTIVITIES)
def test_before_reveal_no_screen_depends_on_what_others_answered(activity, state):
    question, draws = asked(activity, "home", successes=7, trials=10), random.Random(0)
    own = any_answer(question, draws)
    one, other = ((own, *(any_answer(question, draws) for _ in range(9))) for _ in range(2))
    here = room(question, state)
    assert rounds.on_a_phone(here, PHONE, own, one) == rounds.on_a_phone(here, PHONE, own, other)
    assert frames.pack(projected(question, one, state)) == frames.pack(
        projected(question, other, state)
    )


def test_a_phone_gets_no_truth_and_no_seed_before_reveal():
    guess = asked("guess", "bayes_theorem")
    assert not re.search(
        r"1\.9|0\.019", str(rounds.on_a_phone(room(guess, "open"), PHONE, None, ()))
    )
    coins = [replace(asked("data", "home"), seed=seed) for seed in (1, 2)]
    screens = [rounds.on_a_phone(room(coin, "open"), PHONE, None, ()) for coin in coins]
    assert pooling.true_rate(1) != pooling.true_rate(2)
    assert screens[0]["form"].pop("flips") != screens[1]["form"].pop("flips")
    assert screens[0] == screens[1]


def test_a_phone_shows_the_teachers_words():
    words = {"title": "Lakes", "question": "Is <b> rare?", "note": "<i>Ask</i> me"}
    question = asked("data", event_name="blooms", trial_name="sites", **words)
    screen = rounds.on_a_phone(room(question, "open"), PHONE, None, ())
    assert (screen["title"], screen["question"]) == ("Lakes", "Is <b> rare?")
    assert "&lt;i&gt;Ask" in screen["note"]
    assert screen["form"]["names"][0] == "Blooms"
    assert "4 blooms in 9 sites" in text_of(projected(question, [(1, 4), (3, 5)]))
    assert "4 blooms in 9 sites" in linked(question, ((1, 4), (3, 5)))


@pytest.mark.parametrize("activity", rounds.ACTIVITIES)
@pytest.mark.parametrize(
    "sent",
    [
        *("beta(1,1)", None, {}, [], ["0.5"], [True], [[0.5]], [float("nan")], [10**400], [1.5]),
        *([0.5, 7], [0, 150], [5, 4], [-1, 2], [1, 101], [0] * HEIGHTS, [101] * HEIGHTS, [1] * 999),
    ],
    ids=lambda sent: str(sent)[:20],
)
def test_anything_but_fitting_numbers_is_refused(activity, sent):
    with pytest.raises(InputError):
        rounds.checked(asked(activity), PHONE, sent)


def test_guesses_stand_against_the_truth_on_screen_in_the_file_and_in_the_link():
    question, answers = asked("guess", "bayes_theorem"), ((0.01,), (0.8,), (0.95,))
    truth = 0.001 * 0.99 / (0.001 * 0.99 + 0.999 * 0.05)
    shown = text_of(projected(question, answers))
    assert "is 1.9%. The class's middle guess was 80%, 78.1 points too high." in shown
    assert "Too low: 1 | Too high: 2 | The closest: 1%" in shown
    assert "80%, 78.1 points too high" in linked(question, answers)
    rows = table(question, answers)
    assert [float(row["guess"]) for row in rows] == [0.01, 0.8, 0.95]
    assert float(rows[0]["answer"]) == pytest.approx(truth)


@pytest.mark.parametrize(("heads", "flips"), [(0, 0), (7, 10), (0, 40), (700, 1000)])
def test_each_students_posterior_is_prior_times_likelihood(heads, flips):
    def drawn(x):
        return np.interp(x, np.linspace(0, 1, HEIGHTS), HUMP) * stats.binom.pmf(heads, flips, x)

    def area(f):
        return integrate.quad(f, 0, 1, points=np.linspace(0, 1, HEIGHTS), epsabs=0, limit=200)[0]

    beliefs, x = Beliefs((HUMP, (0.3, 10)), Trials(heads, flips)), np.linspace(0.01, 0.99, 50)
    stated, total = stats.beta(3 + heads, 7 + flips - heads), area(drawn)
    assert beliefs.means == pytest.approx([area(lambda x: x * drawn(x)) / total, stated.mean()])
    expected = np.array([drawn(x) / total, stated.pdf(x)])
    assert beliefs.densities(x) == pytest.approx(expected, rel=1e-6, abs=1e-9)


def test_the_class_as_one_is_the_average_of_its_priors():
    x = np.linspace(0.05, 0.95, 10)
    hump = stats.triang(0.05 / 0.55 * 5, 0, 0.55)
    drawing = tuple(hump.pdf(np.linspace(0, 1, HEIGHTS)))
    average = Beliefs((drawing, (0.7, 20), (0.5, 2))).averaged().uncut()
    assert average.cdf(x) == pytest.approx(
        (hump.cdf(x) + stats.beta.cdf(x, 14, 6) + x) / 3, abs=1e-3
    )


def test_the_priors_converge_and_the_file_and_the_link_agree_with_the_screen():
    question, answers = asked("priors", successes=35, trials=100), ((0.2, 10), (0.9, 20))
    scene = projected(question, answers)
    assert plain(scene.answer).endswith(
        "were 20.0% to 90.0%. After 35 clicks in 100 visits, they are 33.6% to 44.2%."
    )
    now = [float(row["best guess now"]) for row in table(question, answers)]
    assert now == pytest.approx([37 / 110, 53 / 120])
    assert scene.facts[-1].value.replace("to", "and") in linked(question, answers)


def test_pooled_data_agree_on_screen_in_the_file_and_in_the_link():
    question, answers = asked("data"), ((1, 20), (9, 20), (10, 20), (11, 20))
    shown, (low, high) = text_of(projected(question, answers)), stats.beta.interval(0.95, 32, 50)
    assert "miss the pooled best guess: 1 of 4" in shown
    assert "true rate" not in shown
    assert f"{low:.1%} to {high:.1%}" in shown
    assert f"between {low:.1%} and {high:.1%}" in linked(question, answers)
    rows = table(question, answers)
    assert [row["misses"] for row in rows] == ["1", "0", "0", "0"]
    ends = float(rows[0]["low end"]), float(rows[0]["high end"])
    assert ends == pytest.approx(stats.beta.interval(0.95, 2, 20))


def test_a_phone_cannot_choose_its_flips():
    question = asked("data", "home")
    own = pooling.flips(question.seed, PHONE)
    assert rounds.checked(question, PHONE, [20, 20]) == (sum(own), 20)
    assert rounds.checked(question, PHONE, [0, 5]) == (sum(own[:5]), 5)


@pytest.mark.parametrize("seed", range(4))
def test_the_secret_coins_ranges_miss_as_often_as_the_screen_says(seed):
    draws, rate = random.Random(seed), pooling.true_rate(seed)
    sizes = [draws.choice([3, 20, 20]) for _ in range(6000)]
    answers = tuple((sum(pooling.flips(seed, str(i))[:n]), n) for i, n in enumerate(sizes))
    pool = Pool(answers, rate)
    assert pool.missed.sum() == pytest.approx(
        pool.expected_misses, abs=4 * pool.expected_misses**0.5
    )


@pytest.mark.parametrize(("students", "flips", "rate"), [(3, 20, 0.5), (30, 5, 0.5), (30, 1, 0.1)])
def test_real_outcomes_miss_as_often_as_the_screen_says(students, flips, rate):
    classes = np.random.default_rng(0).binomial(flips, rate, (1500, students))
    pools = [Pool(tuple((k, flips) for k in each), None) for each in classes.tolist()]
    excess = [pool.missed.sum() - pool.expected_misses for pool in pools]
    assert abs(np.mean(excess)) <= 4 * stats.sem(excess) + 1e-9


def test_twenty_flips_miss_about_one_time_in_twenty_as_the_manual_says():
    k, rates = np.arange(21), np.arange(20, 81)[:, None] / 100
    low, high = stats.beta.interval(0.95, 1 + k, 21 - k)
    exact = (stats.binom.pmf(k, 20, rates) * ((low > rates) | (high < rates))).sum(axis=1)
    assert [Pool(((0, 20),), rate).expected_misses for (rate,) in rates] == pytest.approx(exact)
    assert [f"{x:.1%}" for x in (exact.min(), exact.mean(), exact.max())] == [
        "2.5%",
        "4.6%",
        "6.8%",
    ]


def test_a_guess_states_its_problem_without_the_pages_controls():
    assert "A: 48 conversions in 500 visitors | B: 63" in text_of(
        projected(asked("guess", "ab_test"), [], "open")
    )
    given = rounds.on_a_phone(room(asked("guess", "bayes_theorem"), "open"), PHONE, None, ())[
        "given"
    ]
    assert re.findall("<dd>(.*?)</dd>", given) == ["0.1%", "99%", "5%"]
    for tab, about_a_test in (("chain", True), ("table", False)):
        shown = text_of(projected(asked("guess", "bayes_theorem", tab=tab), [], "open"))
        assert ("sensitivity" in shown) == about_a_test
