"""The page for many groups: its sentences, its figures as text, files, links and the slider."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslab import ask
from bayeslab.core import editing, links
from bayeslab.core.display import scene_of
from bayeslab.core.report import results_csv
from bayeslab.core.scene import plain
from bayeslab.errors import InputError
from bayeslab.inference.pooling import noise, pool_readings
from bayeslab.topics.ab_test.segments import LEAD
from bayeslab.topics.many_groups.groups import MEANS, NOISE, RATES, Groups
from bayeslab.topics.many_groups.page import BACK, PAGE
from bayeslab.topics.many_groups.slider import BY_THE_DATA, POOLING
from benchmarks.calibration.groups import TABLES
from tests.catalogue import example_of, scene_at, scene_from, settings_at, text_of
from tests.topics.test_every_view import assert_sound

ADDRESS = "many_groups"
WARDS = {"ward": ["East", "West", "North"], "patients": [900, 1000, 950], "deaths": [9, 80, 70]}


def every_scene(s):
    return [scene_of(panel.view, s) for panel in (PAGE.main, *PAGE.open_tabs(s))]


def stores(count, seed=0):
    random = np.random.default_rng(seed)
    visitors = random.integers(1, 400, count)
    orders = random.binomial(visitors, random.beta(10, 60, count))
    return pd.DataFrame(
        {"store": [f"S{at}" for at in range(count)], "visitors": visitors, "orders": orders}
    )


def test_the_shipped_data_keep_the_answers_of_the_book():
    """Bayesian Data Analysis: the medians of table 5.3, and the rats' mean of about 2.4 / 16.7."""
    schools = Groups.of(example_of(ADDRESS, "schools")).pooled
    medians = [each.median for each in schools.posteriors]
    assert medians == pytest.approx([10, 8, 7, 7, 5, 6, 10, 8], abs=1)
    assert Groups.of(example_of(ADDRESS, "rats")).pooled.average == pytest.approx(0.144, abs=0.002)
    assert Groups.of(example_of(ADDRESS, "machines")).allowance == "same"


def test_the_season_scores_both_sets_of_figures():
    batters = example_of(ADDRESS, "batters")
    words = text_of(scene_from(ADDRESS, batters, "season"))
    assert "closer for 16 of the 18 players" in words
    assert "3.5 times" in words  # As Efron and Morris found for their own estimates.
    assert "season" not in [panel.key for panel in PAGE.open_tabs(PAGE.defaults)]


def test_no_event_yet_among_three_rare_rates_is_no_proof_unless_the_textbook_is_asked_for():
    link = f"{ADDRESS}?lower=true&rates=a:3/2000;b:0/2000;c:3/2000"
    assert (ask(link).verdict, ask(f"{link}&rare=book").verdict) == ("unclear", "clear")
    assert "scale-free" in str(ask(link))
    assert {Groups.of(PAGE.settings_for(each)).allowance for each in PAGE.examples} == {"same"}


def test_fewer_deaths_are_better():
    found = ask(ADDRESS, pd.DataFrame(WARDS))
    assert (found.verdict, found.text[:16]) == ("clear", "East looks best,")
    assert "East is clearly better" in str(ask(f"{ADDRESS}?tab=each", pd.DataFrame(WARDS)))
    assert ask(f"{ADDRESS}?lower=false", pd.DataFrame(WARDS)).text.startswith("West looks best")
    assert ask(f"{ADDRESS}?event_name=deaths").text.startswith("Pier looks best")


def test_the_slider_runs_from_the_raw_figures_to_one_figure_by_way_of_the_datas_own():
    s = settings_at(ADDRESS, rates="a: 1/10; b: 6/20; c: 13/70")
    stops, learnt = POOLING.stops(s, s), Groups.of(s).pooled.pooling
    at = stops.index(BY_THE_DATA)
    assert stops[at - 1] < learnt <= stops[at + 1]

    def pooled(stop):
        (chart,) = scene_from(ADDRESS, s.changed({POOLING: stop})).charts
        return next(trace.x for trace in chart.traces if trace.name == "Pooled")

    assert pooled(stops[0]) == pytest.approx([0.1, 0.3, 13 / 70])
    assert pooled(stops[-1]) == pytest.approx(0.2)
    moved = editing.slid(PAGE, s, POOLING, 0.3)
    assert editing.edited(PAGE, moved, BACK.changes(moved)).values == s.values
    assert POOLING.from_box(POOLING.in_box(BY_THE_DATA)) == POOLING.from_box("") == BY_THE_DATA


@pytest.mark.parametrize("count", [3, 21, 1000])
def test_a_link_gives_the_same_answer_and_the_download_lists_every_group(count):
    found = ask(ADDRESS, stores(count))
    again = ask(found.link)
    assert links.fitted(links.parsed(found.link.partition("?")[2]))["rates"] != links.TOO_LONG
    assert (again.text, len(again.posteriors)) == (found.text, count)
    for scene in every_scene(again._settings):
        assert_sound(scene)
    rows = csv.reader(io.StringIO(results_csv(PAGE, again._settings).decode("utf-8-sig")))
    assert {f"S{at}" for at in range(count)} <= {row[0] for row in rows if row}


def test_a_link_owns_up_when_names_past_ascii_make_it_too_long():
    table = stores(500).assign(store=[f"Магазин на улице {at}" for at in range(500)])
    s = ask(ADDRESS, table)._settings
    assert links.fitted(links.write(PAGE, s))["rates"] == links.TOO_LONG
    assert "Send the file" in PAGE.link_caveat(s)


def test_new_data_take_the_slider_back_to_the_datas_own_answer():
    assert "pooling=data" in ask(f"{ADDRESS}?pooling=0.2", pd.DataFrame(WARDS)).link


def test_names_stay_text_and_are_not_reworded():
    names = ["<img src=x>", "=1+1", "Last chance; no: 2", "All visitors"]
    table = stores(4).assign(store=names)
    found = ask(ask(f"{ADDRESS}?textbook=true&trial_name=sites&tab=each", table).link)
    assert "<img" not in found.html()
    assert "\n'=1+1" in results_csv(PAGE, found._settings).decode().replace('"', "")
    assert "Last chance, no: 2 |" in str(found)
    assert "All visitors |" in str(found)


@pytest.mark.parametrize(
    ("control", "typed", "expected"),
    [
        (RATES, "A: 1,200 of 5,000\nB: 3 in 9; 4/10 x2;", "A: 1200/5000; B: 3/9; Group 3: 4/10 x2"),
        (MEANS, "a: 2.5 ± 1; a: -3 +- 2; b: 0 se 1", "a: 2.5 se 1; a (2): -3 se 2; b: 0 se 1"),
        (MEANS, "a: 7, SD=2, n=5;" * 3, "a: 7 sd 2 n 5; a (2): 7 sd 2 n 5; a (3): 7 sd 2 n 5"),
    ],
)
def test_figures_are_read_as_people_type_them(control, typed, expected):
    assert str(control.figures(control.from_box(typed))) == expected


@pytest.mark.parametrize(
    ("control", "typed", "words"),
    [
        (RATES, "A: 1/5; B: 2/5", "at least 3 groups"),
        (RATES, "A: 1/5; B: 7/5; C: 1/5", '"B: 7/5" cannot be used'),
        (RATES, "A: 1/5; B: 0/0; C: 1/5", "must be from 1"),
        (RATES, "A 12", "like “North: 12/40”"),
        (RATES, "1/2;" * 1001, "Keep to 1,000"),
        (MEANS, "A: 1 se 1; B: 2 sd 1 n 4; C: 1 se 1", "like “North: 28 se 15”"),
        (MEANS, "A: 1 se 0; B: 2 se 1; C: 1 se 1", "above 0"),
    ],
)
def test_figures_that_cannot_be_used_say_why(control, typed, words):
    with pytest.raises(InputError, match=words):
        control.from_box(typed)


_sizes = st.sampled_from([1, 2, 3, 10, 1000, 10**6, 10**12])
_amounts = st.sampled_from([0, 1e-25, 1e-6, 0.5, 1, 1.5, 1e9, 1e9 + 0.001, 1e25])
_rates = st.builds(
    lambda n, share: f"{round(n * share)}/{n}", _sizes, st.sampled_from([0, 1e-6, 0.01, 0.5, 1])
)
_queries = st.one_of(
    st.lists(entries, min_size=3, max_size=5).map(
        lambda each, kind=kind: {"kind": kind, f"{kind}s": ";".join(each)}
    )
    for kind, entries in [
        ("rate", _rates),
        ("mean", st.builds("{} sd {} n {}".format, _amounts, _amounts, _sizes)),
        ("mean", st.builds("{} se {}".format, _amounts, _amounts)),
    ]
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(_queries, st.sampled_from(list(NOISE.options)))
def test_any_figures_give_a_picture_or_a_message(query, chosen):
    for scene in every_scene(links.read(PAGE, {**query, "noise": chosen})[0]):
        assert_sound(scene)


def test_a_group_can_be_looked_up_on_every_view():
    assert plain(scene_at(ADDRESS, find="mall").answer).startswith("Mall shows 17.0%.")
    assert plain(scene_at(ADDRESS, "each", find="mall").answer).startswith("Mall is plausibly")
    assert "rank of Mall" in scene_at(ADDRESS, "ranks", find="mall").answer
    assert scene_at(ADDRESS, find="moon").alerts == ['No store has "moon" in its name.']


def test_what_rows_show_of_the_noise_goes_into_the_link_and_lapses_with_new_figures():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"shop": np.tile(list("abcd"), 80), "spend": random.lognormal(3, 1, 320)})
    found = ask(ADDRESS, table)
    assert "noise=skewed" in found.link
    assert ask(found.link).text == found.text
    typed = {MEANS: "a: 1 sd 1 n 5; b: 2 sd 1 n 5; c: 3 sd 1 n 5"}
    assert editing.edited(PAGE, found._settings, typed)[NOISE] == "auto"


def test_rows_that_vary_are_discounted_as_the_design_effect_says():
    """Beta-binomial rows of n with worth w have 1 + (n - 1) / (w + 1) times the variance."""
    random = np.random.default_rng(0)
    totals = random.binomial(201, random.beta(5, 44, 4000)).astype(float)
    groups, variances = np.arange(4000) % 4, np.full(4, 5 * 44 / 49**2)
    found = noise.variations(totals, np.full(4000, 201.0), groups, variances)
    assert found == pytest.approx(5, rel=0.07)


def test_days_that_lift_every_group_alike_are_no_noise_between_groups():
    random, (groups, days) = np.random.default_rng(1), np.indices((10, 30)).reshape(2, -1)
    levels = np.linspace(0.05, 0.15, 10)
    totals = random.binomial(500, levels[groups] * random.lognormal(0, 0.3, 30)[days])
    units = totals.astype(float), np.full(300, 500.0), groups, levels * (1 - levels)
    assert noise.variations(*units).min() > 3
    assert noise.variations(*units, days, units[-1]).max() < 1.3


def test_a_tests_segments_open_here_as_gaps_with_their_errors():
    table = pd.DataFrame(
        {
            "variant": ["control"] * 3 + ["new"] * 3,
            "country": ["DE", "FR", "UK"] * 2,
            "visitors": [4000, 1000, 500] * 2,
            "conversions": [400, 100, 50, 440, 105, 60],
        }
    )
    test = ask("ab_test", table)._settings
    assert LEAD.when(test)
    assert not LEAD.when(ask("ab_test")._settings)
    s, problems = links.followed(LEAD, test, PAGE)
    seen = Groups.of(s).seen
    assert (seen.names, problems) == (("DE", "FR", "UK"), [])
    assert seen.values == pytest.approx([1, 0.5, 2])
    assert seen.spreads[0] == pytest.approx(100 * (2 * 0.105 * 0.895 / 4000) ** 0.5, rel=0.01)
    assert "new minus control" in text_of(scene_from(ADDRESS, s))


@pytest.mark.parametrize("name", list(TABLES["One of some equal groups is called the best"])[2:])
def test_equal_groups_with_awkward_noise_get_no_winner(name):
    assert TABLES["One of some equal groups is called the best"][name].share(8) == 0


def _leaders_held(readings, pool):
    """How often the range of the group that looks best holds its true mean."""
    random, held = np.random.default_rng(0), []
    for _ in range(1000):
        truths = 50 * random.lognormal(0, 0.5, 12)
        values = readings(random, truths[:, None])
        means = values.mean(axis=1)
        pooled = pool(np.full(12, float(values.shape[1])), means, values.std(axis=1, ddof=1))
        held.append(abs(pooled.posteriors[means.argmax()].cdf(truths[means.argmax()]) - 0.5))
    return np.mean(np.array(held) < 0.475)


def test_skewed_spend_misleads_the_textbook_model_about_its_leader_and_not_this_one():
    def spend(random, truths):
        return truths * random.lognormal(-0.5, 1, (12, 60))

    assert _leaders_held(spend, pool_readings) < 0.8
    assert _leaders_held(spend, noise.pool_amounts) > 0.9


def test_with_unequal_noise_the_noisiest_group_gets_an_honest_range():
    random, noises, held = np.random.default_rng(0), np.array([30, *[5] * 11]), []
    for _ in range(200):
        truths = random.normal(0, 10, 12)
        values = random.normal(truths, noises, (15, 12))
        figures = np.full(12, 15.0), values.mean(axis=0), values.std(axis=0, ddof=1)
        fits = pool_readings(*figures), noise.pool_unequal(*figures)
        held.append([abs(each.posteriors[0].cdf(truths[0]) - 0.5) < 0.475 for each in fits])
    textbook, mended = np.mean(held, axis=0)
    assert textbook < 0.7
    assert mended > 0.88


def test_a_tie_for_the_lead_is_called_one():
    answer = ask("many_groups?rates=North:12/100;South:30/120;East:3/10;West:45/150")
    assert answer.text.startswith("West looks joint best, at 30.0%.")
