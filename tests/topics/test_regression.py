"""The page about a line: its answers, its points by hand, its files and its links."""

from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bayeslab import InputError, ask
from bayeslab.core import editing, hands, links
from bayeslab.core.display import as_shown, scene_of
from bayeslab.core.scene import plain
from bayeslab.topics.map_vs_mle import penalties
from bayeslab.topics.regression.controls import MOST_POINTS, VAGUE, X, Y
from bayeslab.topics.regression.model import line_of
from benchmarks.calibration import line as calibration
from tests.catalogue import PAGES, example_of, scene_from, settings_at, text_of
from tests.topics.test_every_view import assert_sound

PAGE = PAGES["regression"]
SMALL = pd.DataFrame({"Dose (mg)": [1.25, 2.5, 3.75, 5.5], "Rise.Time (s)": [7.125, 9, 8.5, 13]})


def after(s, *report):
    return editing.edited(
        PAGE, s, hands.followed(as_shown(PAGE, PAGE.main, s)(s).charts, [*report])
    )


def offered(s):
    return {action.label.split()[0]: action for action in PAGE.main.actions if action.when(s)}


def pressed(s, word):
    return editing.edited(PAGE, s, offered(s)[word].changes(s))


def link_of(s):
    return links.address("regression", links.write(PAGE, s))


def test_the_cars_get_the_textbooks_answer():
    # As R's confint and predict give them for lm(dist ~ speed, cars).
    words = str(ask("regression"))
    for part in (
        "mph of speed goes with a rise of 3.93 ft in",
        "3.10 to 4.77",
        "33.4 to 96.6 ft",
        "Ezekiel, 1930",
    ):
        assert part in words
    assert "58.6 to 71.4 ft" in str(ask("regression?tab=predict"))


def test_points_in_a_link_get_no_words_prior_or_place_of_the_cars():
    answer = ask("regression?x=2019 2020 2021 2022 2023&y=500010,500030,500020,500060,500055")
    book = stats.linregress(range(5), [10, 30, 20, 60, 55])
    expected = stats.t.interval(0.95, 3, book.slope, book.stderr)
    assert answer.posteriors[0].interval(0.95) == pytest.approx(expected)
    assert "mph" not in str(answer)
    assert not answer.alerts
    assert str(ask(answer.link)) == str(answer)


def test_a_range_in_a_link_is_the_prior():
    prior = line_of(settings_at("regression", slope_low=0, slope_high=6)).slope_prior
    assert stats.norm.interval(0.95, prior.mean, prior.sd) == pytest.approx((0, 6), abs=1e-12)
    with pytest.raises(InputError, match="low end, 7, must be below its high end, 6"):
        ask("regression?slope_low=7")


@pytest.mark.parametrize("tab", ["main", "predict"])
def test_a_prediction_far_outside_the_data_says_so(tab):
    assert "far outside" not in text_of(
        scene_from("regression", settings_at("regression", at=27), tab)
    )
    far = text_of(scene_from("regression", settings_at("regression", at=60), tab))
    assert "60 mph you are far outside the data, which run from 4 to 25" in far


def test_a_point_is_dragged_nudged_added_and_removed_on_axes_that_hold_still():
    s = PAGE.defaults
    before = scene_from("regression", s).charts[0]
    s = after(after(s, "drag", 0, 48, 5.0123, 1e9), "nudge", 0, 48, 1, -1)
    s = after(after(s, "add", 0, 10.02, 99.8), "remove", 0, 0)
    chart = scene_from("regression", s).charts[0]
    assert (chart.x, chart.y) == (before.x, before.y)
    assert chart.cloud.points[-3:] == [(5.6, before.y.high - 2), (25, 85), (10, 100)]
    book = stats.linregress(*np.transpose(chart.cloud.points))
    assert ask(link_of(s)).posteriors[0].median == pytest.approx(book.slope)
    assert (
        scene_from("regression", pressed(s, "Put")).answer
        == scene_from("regression", PAGE.defaults).answer
    )


@pytest.mark.parametrize(
    "report",
    [
        ["drag", 0, 50, 1, 1],
        ["drag", 0, -1, 1, 1],
        ["remove", 0, 0.5],
        ["add", 0, np.nan, 1],
        ["add", 0],
    ],
)
def test_a_report_that_fits_no_point_changes_nothing(report):
    assert after(PAGE.defaults, *report) == PAGE.defaults


def test_with_too_few_points_the_chart_stays_to_take_more():
    s = pressed(PAGE.defaults.changed({VAGUE: False}), "Clear")
    for x, y, words in (
        (5, 10, "Add 3"),
        (10, 20, "Add 2"),
        (15, 30, "Add 1"),
        (20, 70, "exactly"),
    ):
        scene = scene_from("regression", s)
        assert words in scene.answer
        assert scene.charts[0].traces[0].name == "Prior"
        assert_sound(scene)
        s = after(s, "add", 0, x, y)
    assert not scene_from("regression", s).problem


def test_no_more_points_are_added_than_a_link_holds():
    full = ",".join(map(str, range(MOST_POINTS)))
    s = settings_at("regression", x=full, y=full.replace("7", "8"))
    assert after(s, "add", 0, 5, 5) == s
    assert "Paste or upload" in links.read(PAGE, {"x": full + ",1"})[1][0]


def test_uploaded_rows_enter_a_link_only_when_asked_and_can_be_brought_back():
    answer = ask("regression", SMALL)
    s = answer._settings
    assert "each extra mg of Dose goes with" in answer.text
    assert " s in Rise Time" in answer.text
    assert after(s, "drag", 0, 0, 2, 8) == after(s, "add", 0, 2, 8) == s
    assert "7.125" not in answer.link
    assert list(offered(s)) == ["Copy"]
    moved = after(pressed(s, "Copy"), "drag", 0, 1, 2, 12)
    assert (moved[X], moved[Y]) == ("1.25,2,3.75,5.5", "7.125,12,8.5,13")
    back = pressed(pressed(moved, "Clear"), "Put")
    assert "7.125" not in link_of(back)
    assert text_of(scene_from("regression", back)) == text_of(scene_from("regression", s))


def test_own_data_get_a_vague_prior_unless_the_user_stated_one():
    example = example_of("regression", "with a prior")
    rows = ask("regression", SMALL)._settings.upload
    assert editing.with_rows(PAGE, example, rows)[VAGUE]
    assert editing.with_figures(PAGE, example, {X: "1,2,3", Y: "1,3,2"})[VAGUE]
    assert not ask("regression?slope_low=0&slope_high=1", SMALL)._settings[VAGUE]


FILES = {**calibration.SLOPES, **calibration.TRENDLESS}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("prior", ["", "slope_low=-1&slope_high=3"])
def test_a_link_gives_a_files_numbers_without_its_rows(name, prior):
    frame = pd.DataFrame(FILES[name].columns(np.random.default_rng(1)))
    s = ask(f"regression?{prior}", frame, running_totals=False)._settings
    opened, problems = links.read(PAGE, links.parsed(urlsplit(link_of(s)).query))
    assert (opened[X], opened[Y], problems) == ("", "", [])
    for panel in (PAGE.main, *PAGE.tabs):
        with_rows, without = scene_of(panel.view, s), scene_of(panel.view, opened)
        assert (with_rows.answer, with_rows.facts) == (without.answer, without.facts)
        assert_sound(with_rows)
        assert_sound(without)


def test_many_rows_all_count_and_a_few_are_drawn():
    x, noise = np.random.default_rng(0).normal(size=(2, 20_000))
    noise[777] = 90
    answer = ask("regression", pd.DataFrame({"x": x, "y": x + noise}))
    assert answer.posteriors[0].median == pytest.approx(stats.linregress(x, x + noise).slope)
    (dots,) = (t for t in answer._scenes[0].charts[0].traces if t.name == "Seen")
    assert len(dots.x) < 700
    assert dots.y.max() > 80
    assert "Without row 77" in str(answer)


@pytest.mark.parametrize("uploaded", [False, True])
def test_a_mistyped_point_can_be_left_out(uploaded):
    x, y = np.array([1, 2, 3, 4, 50, 6, 7, 8]), np.array([2.1, 4.3, 5.8, 8.2, 10, 11.7, 14.4, 15.9])
    typed = f"regression?x={','.join(map(str, x))}&y={','.join(map(str, y))}"
    whole = ask("regression", pd.DataFrame({"x": x, "y": y})) if uploaded else ask(typed)
    s = pressed(whole._settings, "Leave")
    rest = stats.linregress(np.delete(x, 4), np.delete(y, 4))
    assert ask(link_of(s)).posteriors[0].median == pytest.approx(rest.slope)
    assert len(scene_from("regression", s).charts[0].traces[2].x) == 7
    assert bool(s[X]) != uploaded
    if uploaded:
        assert "1 far point was left out" in text_of(scene_from("regression", s))
        assert ask(link_of(pressed(s, "Put"))).text == whole.text


def test_a_drift_is_no_trend_unless_the_textbook_is_asked_for():
    s = example_of("regression", "Monthly")
    assert ask(link_of(s)).verdict == "unclear"
    textbook = ask(link_of(s).replace("allow=true", "allow=false"))
    assert textbook.verdict == "rises"
    assert "textbook's answer" in str(textbook)


def test_the_lead_to_ridge_carries_a_penalty_that_pulls_as_hard():
    s, there = example_of("regression", "with a prior"), PAGES["map_vs_mle"]
    opened, problems = links.followed(PAGE.tabs[0].leads[0], s, there)
    assert not problems
    assert "= 98.7" in text_of(scene_from("regression", s, "slope"))
    # The speeds' sum of squares is 1,370, and 98.7 / (98.7 + 1,370) is 6.7%.
    assert "pulls the slope 6.7% of the way to 3" in text_of(scene_from("regression", s, "slope"))
    answer = plain(there.open_tab(opened).view(opened).answer)
    assert "On made-up data" in answer
    assert float(answer.split("shrink to ")[1].split("%")[0]) == pytest.approx(93.3, abs=3)


def test_the_lead_from_ridge_carries_its_prior_and_a_weak_one_finds_its_coefficient():
    s = settings_at("map_vs_mle", tab="penalty", prior_scale=5)
    opened, problems = links.followed(PAGES["map_vs_mle"].open_tab(s).leads[0], s, PAGE)
    line = line_of(opened)
    assert not problems
    assert (line.slope_prior.mean, line.slope_prior.sd) == pytest.approx((0, 5), rel=1e-4)
    ridge = float(penalties.regularisation(s).facts[0].value)
    assert line.slope.mode == pytest.approx(ridge, abs=0.2 * line.slope.sd)


@pytest.mark.parametrize("name", calibration.SLOPES)
def test_the_range_holds_the_slope(name):
    assert calibration.SLOPES[name].share(40) >= 0.85


@pytest.mark.parametrize(
    "name", ["50 that fan out, at the wide end", "40 points on a curve, at its end"]
)
def test_the_range_holds_a_new_point(name):
    assert calibration.NEW_POINTS[name].share(40) >= 0.85


@pytest.mark.parametrize(
    "name", ["36 months, each 0.8 of the last", "two unrelated series that drift"]
)
def test_a_trendless_series_seldom_gets_a_confident_slope(name):
    assert calibration.TRENDLESS[name].share(40) <= 0.1


def test_a_trend_under_seasons_is_found_and_clean_points_are_left_alone():
    assert calibration.TRENDS["the same, with seasons"].share(30) >= 0.7
    assert calibration.CLEAN["30 points"].share(30) >= 0.8
