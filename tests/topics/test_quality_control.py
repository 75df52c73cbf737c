"""The quality page, from links and files to its words."""

import re
from dataclasses import replace
from datetime import date
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bayeslab import ask
from bayeslab.core import links
from bayeslab.core.display import scene_of
from bayeslab.core.formats import capital
from bayeslab.core.report import results_csv
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.mixture import Mixture
from bayeslab.inference.distributions.product import TruncatedBeta
from bayeslab.models.rate import SUCCESSES, TRIALS
from bayeslab.topics.quality_control import history, rule
from bayeslab.topics.quality_control.controls import LIMIT
from bayeslab.topics.quality_control.page import PAGE
from tests.catalogue import PAGES, example_of, scene_from, settings_at, text_of
from tests.topics.test_every_view import assert_sound

STEADY = [4, 6, 5, 3, 7, 5, 4, 6, 5, 5]


def at(query):
    return ask(f"quality_control?{query}")


def judged(query="", **columns):
    """The answer for a file, once every tab is found sound and its link found to say the same."""
    file = pd.DataFrame(columns).to_csv(index=False).encode()
    answer = ask(f"quality_control?{query}", file)
    for panel in (PAGE.main, *PAGE.open_tabs(answer._settings)):
        if panel.view:
            scene = scene_of(panel.view, answer._settings)
            assert not scene.problem, scene.answer
            assert_sound(scene)
    shared = ask(answer.link)
    assert (shared.text, shared.verdict, shared.alerts) == (
        answer.text,
        answer.verdict,
        answer.alerts,
    )
    assert shared._scenes[0].notes[:2] == answer._scenes[0].notes[:2]
    assert len(urlsplit(answer.link).query) < 1200
    return answer


def outcomes(failed):
    return np.where(failed, "fail", "pass")


@pytest.mark.parametrize(
    ("query", "words"),
    [
        (
            "successes=3&trials=200&limit=0.025&lot_size=5000&tab=next",
            ["Inspect 2,680 more", "645 more", "115 more"],
        ),
        ("successes=1&trials=32&limit=0.01&lot_size=500&tab=next", ["Inspect 50 more"]),
        (
            "successes=9&trials=450&limit=0.025&lot_size=500&basis=costs&tab=next",
            ["inspecting 50 more costs $100 on average", "$327 for accepting and $1,935 for rej"],
        ),
        (
            "successes=9&trials=450&limit=0.025&lot_size=500&tab=next",
            ["No more inspection is needed"],
        ),
        ("successes=9&trials=450&limit=0.025&lot_size=500&tab=prior", ["3.3% | Accept"]),
        (
            "successes=9&trials=450&limit=0.025&lot_size=500&tab=working",
            ["50 items | P(defects > 3 | data) = 3.3%"],
        ),
    ],
)
def test_every_tab_is_about_a_finite_lots_own_count(query, words):
    assert [word for word in words if word not in str(at(query))] == []


@pytest.mark.parametrize(("size", "within"), [(130, 2e-4), (5000, 1e-3)])
def test_the_bold_chance_and_the_shaded_area_are_of_the_lots_own_count(size, within):
    answer = at(f"lot_size={size}")
    expected = stats.betabinom(size - 100, 10, 130).sf(size // 10 - 8)
    assert f"{100 * expected:.1f}% chance that this lot of {size:,}" in answer.text
    assert "for the process: 10.2%" in str(answer)
    shaded, whole = (np.trapezoid(t.y, t.x) for t in answer._scenes[0].charts[0].traces[:2])
    assert shaded / whole == pytest.approx(expected, abs=within)


@pytest.mark.parametrize(
    ("defects", "trials", "verdict"),
    [(11, 99, "reject"), (9, 99, "accept"), (10, 100, "accept"), (10, 99, "inspect")],
)
def test_counting_settles_a_finite_lot_where_it_can(defects, trials, verdict):
    answer = at(f"successes={defects}&trials={trials}&lot_size=100")
    assert answer.verdict == verdict
    assert ("chance" in answer.text) == (verdict == "inspect")


@pytest.mark.parametrize(
    "query",
    ["", "unit=ppm&successes=3&trials=1000000", "lot_size=777", "lot_size=900&variation=2.5"],
)
def test_the_lowest_limit_is_accepted_when_typed_and_one_a_little_lower_is_not(query):
    shown = re.search(r"lowest limit .* is (.+)\.", str(at(f"{query}&tab=limits")))[1]
    limit = LIMIT.from_box(shown.replace(",", ""))
    assert at(f"{query}&limit={limit}").verdict == "accept"
    assert at(f"{query}&limit={limit * 0.99}").verdict == "inspect"


def test_rates_are_typed_and_shown_in_parts_per_million_once_that_is_chosen():
    box = LIMIT.spelled(settings_at("quality_control", unit="ppm"))
    typed = ["50", "50 ppm", "0.005%", "1 in 20,000", "2,000"]
    assert [box.from_box(text) for text in typed] == [5e-5] * 4 + [0.002]
    assert box.to_box(5e-5) == box.labels((5e-5, 1e-4))[5e-5] == "50 ppm"
    assert "<td>50 ppm</td>" in at("unit=ppm&limit=0.00005").html()
    assert LIMIT.spelled(PAGE.defaults).from_box("50") == 0.5


def test_downloads_are_dated_and_hold_only_what_there_is_to_show():
    plan = results_csv(PAGE, settings_at("quality_control", tab="plan")).decode()
    assert "inspect 110" in plan
    assert "8 defects" not in plan
    report = at("").html()
    assert "This needs a row" not in report
    assert str(date.today()) in plan
    assert f"Made on {date.today()}" in report
    tabs = PAGE.open_tabs(settings_at("quality_control", measure="units"))
    assert "plan" not in [tab.key for tab in tabs]


@pytest.mark.parametrize(
    "prior", [Mixture([Beta(2, 38), Beta(20, 80)], [4, 1]), TruncatedBeta(Beta(2, 38), 0.01, 0.2)]
)
@pytest.mark.parametrize("query", [{}, {"lot_size": 900}, {"basis": "costs", "lot_size": 900}])
def test_any_belief_serves_as_the_prior(prior, query, monkeypatch):
    form = replace(rule.ITEMS.prior_form, stated=lambda _: prior)
    monkeypatch.setattr(rule, "ITEMS", replace(rule.ITEMS, prior_form=form))
    s = settings_at("quality_control", **query)
    for panel in (PAGE.main, *PAGE.open_tabs(s)):
        assert_sound(panel.view(s))
    rates = np.linspace(0, 1, 200_001)[1:-1]
    weights = prior.pdf(rates) * stats.binom.pmf(8, 100, rates)
    bad = stats.binom.sf(82, 800, rates) if query else rates > 0.1
    assert f" {100 * weights @ bad / weights.sum():.1f}% " in text_of(PAGE.main.view(s))


def test_lots_since_a_shift_are_judged_without_their_freak():
    defects = [20, 22, 19, 21, 18, 20, 23, 17, *STEADY[:4], 40, *STEADY[4:]]
    answer = judged(lot=[f"L{100 + i}" for i in range(19)], defects=defects, inspected=100)
    assert answer.text.startswith(
        "The process (lots L108 to L118): accept. After 50 defects in 1,0"
    )
    assert "20.0% in lots L100 to L107. Unusual, and left out: lot L112." in str(answer)
    assert "The newest, lot L118, is usual" in str(answer)
    assert "a cross: lot L112." in text_of(
        scene_from("quality_control", answer._settings, "history")
    )


def test_a_bad_newest_lot_takes_the_headline_and_stays_out_of_the_next_prior():
    answer = judged(lot=range(1, 12), defects=[*STEADY, 30], inspected=100)
    assert answer.text.startswith("Lot 11, the newest and unusually bad: reject. After 30 defects")
    assert answer.verdict == "reject"
    assert "The process (lots 1 to 10) has 50 defects in 1,000 items" in str(answer)
    fresh = answer._settings.changed(history.start_next_lot(answer._settings))
    assert rule.ITEMS.prior(fresh).mean == pytest.approx(0.05, abs=0.001)
    scene = scene_from("quality_control", fresh.changed({SUCCESSES: 5, TRIALS: 500}))
    assert (scene.verdict, scene.notes[:2]) == ("accept", ["", ""])


def test_a_freakishly_clean_newest_lot_does_not_pass_a_bad_process():
    answer = judged("limit=0.04", defects=[10 * n for n in STEADY] + [0], inspected=500)
    assert answer.verdict == "reject"
    assert "lot 11, is unusually good" in str(answer)


def test_a_lot_size_is_that_of_each_lot():
    answer = judged("lot_size=100", defects=STEADY, inspected=100)
    assert answer.text.startswith("Lot 10, the newest: accept. After 5 defects in 100 items")
    assert "The sliders hold the whole process (lots 1 to 10)" in str(answer)
    assert "all of this lot of 100 is counted" in answer.text


def test_large_lots_that_wobble_are_as_unsure_as_a_t_test_on_the_lots():
    defects = np.random.default_rng(1).normal(5000, 300, 12).round()
    answer = judged("limit=0.052", defects=defects, inspected=100_000)
    expected = stats.t.interval(0.95, 11, defects.mean() / 1e5, stats.sem(defects) / 1e5)
    assert answer.posteriors[0].interval(0.95) == pytest.approx(expected, rel=0.002)
    assert "The 12 lots differ by more than chance" in str(answer)


DAYS = [f"2026-03-{day:02}" for day in range(1, 13)]
TWELVE = list(range(12))


@pytest.mark.parametrize(
    ("columns", "rows", "newest"),
    [
        ({"lot": range(1, 13)}, TWELVE[::-1], "lot 12"),
        ({"lot": range(1, 13)}, [0, 9, 10, 11, *range(1, 9)], "lot 12"),
        ({"lot": range(1, 13)}, [*range(1, 12), 0], "lot 12"),
        (
            {"batch": [f"B-{i}" for i in range(5, 17)]},
            [3, 11, 0, 7, 1, 2, 10, 9, 4, 5, 6, 8],
            "batch B-16",
        ),
        ({"lot": [f"Lot {i}" for i in range(1, 13)]}, TWELVE, "lot 12"),
        (
            {"lot": ["25-51", "25-52", *(f"26-{i}" for i in range(1, 11))]},
            TWELVE[::-1],
            "lot 26-10",
        ),
        ({"lot": [*range(95, 100), *range(1, 8)]}, TWELVE, "lot 7"),
        ({"lot": [527, 807, 445, 120, 990, 314, 702, 268, 655, 133, 871, 409]}, TWELVE, "lot 409"),
        ({"lot": [f"MAR-{i:02}" for i in range(1, 13)]}, TWELVE, "lot MAR-12"),
        ({"roll": [f"R{i}" for i in range(1, 13)]}, TWELVE, "roll R12"),
        ({"lot": [1, 2, 3, 4, 5, 6] * 2}, TWELVE, "lot 6 in row 13"),
        (
            {"lot": [1, 2, 3] * 4, "date": np.repeat(DAYS[:4], 3)},
            TWELVE[::-1],
            "lot 3 of 2026-03-04",
        ),
        ({"lot": range(12, 0, -1), "date": DAYS}, TWELVE, "lot 1"),
        ({"lot": ["1", "", *range(3, 13)]}, TWELVE, "lot 12"),
        ({"date": DAYS}, TWELVE[::-1], "the lot of 2026-03-12"),
        ({"date": np.repeat(DAYS[:6], 2)}, TWELVE[::-1], "lot 12"),
    ],
)
def test_lots_go_by_the_files_own_names_and_order(columns, rows, newest):
    table = pd.DataFrame({**columns, "defects": [*STEADY, 5, 30], "inspected": 100})
    text = judged(**table.iloc[rows]).text
    assert text.startswith(f"{capital(newest)}, the newest and unusually bad: reject. After 30 def")


def test_rows_that_share_a_lot_are_one_lot():
    lot, day = np.repeat(range(1, 6), 2), [DAYS[i] for i in (0, 0, 0, 1, 1, 2, 2, 2, 3, 4)]
    for columns in ({"lot": lot}, {"lot": lot, "date": day}):
        answer = judged(**columns, defects=STEADY, inspected=100)
        assert "lot 5, is usual. It has 10 defects in 200 items" in str(answer)


@pytest.mark.parametrize("by", ["lot", "date", "nothing"])
def test_pass_fail_rows_are_judged_since_the_last_shift(by):
    random, group = np.random.default_rng(2), np.repeat(TWELVE, 500)
    failed = random.random(6000) < np.where(group < 8, 0.01, 0.07)
    column = {"lot": {"lot": group + 1}, "date": {"date": np.array(DAYS)[group]}, "nothing": {}}
    rows = random.permutation(6000) if column[by] else slice(None)
    table = pd.DataFrame({**column[by], "result": outcomes(failed)}).iloc[rows]
    answer = judged("limit=0.04", **table)
    assert answer.verdict == "reject"
    assert f"After {failed[4000:].sum()} defects in 2,000 items" in answer.text


def test_defects_before_a_shift_still_count_in_their_own_lot():
    failed = np.random.default_rng(3).random(3000) < np.repeat([0.2, 0.005], 1500)
    assert judged("limit=0.05", result=outcomes(failed)).verdict == "accept"
    assert judged("limit=0.05&lot_size=4000", result=outcomes(failed)).verdict == "reject"


@pytest.mark.parametrize("blocks", [[0, 40, 960], [960, 40], [480, 20, 480, 20]])
def test_rows_sorted_by_outcome_are_one_inspection(blocks):
    failed = np.repeat(np.arange(len(blocks)) % 2 == 1, blocks)
    assert judged(result=outcomes(failed)).text.startswith("Accept. After 40 defects in 1,000 ")


def test_a_baseline_sets_the_limits_of_the_stretch_that_it_lies_in():
    juice = example_of("quality_control", "Orange")
    limits = [
        next(t.y for t in chart.traces if t.name == "Upper limit")
        for s in (juice, juice.changed({history.BASE_TO: 12}))
        for chart in scene_from("quality_control", s, "history").charts
    ]
    assert (limits[1][:60] < limits[0][:60]).all()
    assert (limits[1][60:] == limits[0][60:]).all()
    assert limits[0][-1] < limits[0][0]


def test_the_lots_open_as_many_groups_of_which_the_fewest_defects_are_best():
    cans, page = example_of("quality_control", "Orange"), PAGES["many_groups"]
    assert history.TO_GROUPS.when(cans)
    there, problems = links.followed(history.TO_GROUPS, cans, page)
    assert not problems
    assert "Lot 41" in scene_from("many_groups", there).answer  # 2 faulty cans in 50.
