"""Measurements on the quality page, from links and files to its words."""

import math
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bayeslab import InputError, Question, ask
from bayeslab.core import editing, links
from bayeslab.core.display import scene_of
from bayeslab.topics.quality_control.controls import MEASURE
from bayeslab.topics.quality_control.page import PAGE
from bayeslab.topics.quality_control.parts import findings, made_up, model, pictures
from bayeslab.topics.quality_control.parts.controls import FIGURES, LIMITS, LOWER, MEAN, UPPER
from benchmarks.calibration.parts import TABLES
from tests.catalogue import example_of, scene_from, settings_at
from tests.topics.test_every_view import assert_sound


def shuffled(shape, count=120):
    """Its quantiles, in an order with no drift."""
    places = np.arange(count) * 47 % count
    return shape.ppf((places + 0.5) / count).round(4)


CLEAN = shuffled(stats.norm(10, 0.1))
SUBGROUP = np.arange(120) // 5 + 1
LEVELS = shuffled(stats.norm(0, 0.15), 24)[SUBGROUP - 1]


def figures(query):
    return ask(f"quality_control?measure=readings&{query}")


def judged(query="", **columns):
    """The answer for a file, once every tab is found sound and its link found to say the same."""
    answer = ask(f"quality_control?measure=readings&{query}", pd.DataFrame(columns))
    assert len(PAGE.row(answer._settings)) <= 4
    for panel in (PAGE.main, *PAGE.open_tabs(answer._settings)):
        scene = scene_of(panel.view, answer._settings)
        assert not scene.problem, scene.answer
        assert_sound(scene)
    shared, own = ask(answer.link), answer._scenes[0]
    assert (shared.text, shared.verdict, shared.alerts) == (answer.text, answer.verdict, [])
    assert (shared._scenes[0].facts, shared._scenes[0].notes[0]) == (own.facts, own.notes[0])
    assert len(urlsplit(answer.link).query) < 1200
    return answer


@pytest.mark.parametrize(
    ("query", "verdict", "words"),
    [
        ("count=50&sample_mean=10&lower=4&upper=16", "capable", "Capable."),
        ("count=20&sample_mean=10&lower=4&upper=14.5", "measure more", "more would settle it"),
        ("count=50&sample_mean=13&lower=4&upper=16", "not capable", "alone would do: move the"),
        ("count=50&sample_mean=12&lower=6&upper=14", "not capable", "on 10 would raise that"),
        ("count=500&sample_mean=11&lower=7&upper=13", "not capable", "to 10 and cut the sd by 30%"),
        ("count=50&sample_mean=502&lower=500", "not capable", "504.9 or more would do"),
        ("count=50&sample_mean=510&upper=500", "not capable", "495.1 or less would do"),
        ("count=50&sample_mean=10&upper=14.5&target=1", "capable", "target of 1."),
        ("count=50&sample_mean=10", None, "Set a limit."),
    ],
)
def test_summary_figures_get_a_verdict_and_a_remedy(query, verdict, words):
    answer = figures(f"sample_sd=1&{query}")
    assert answer.verdict == verdict
    assert words in answer.text


def test_clean_readings_get_the_answer_of_their_summary():
    mean, sd = CLEAN.mean(), CLEAN.std(ddof=1)
    typed = figures(f"count=120&sample_mean={mean}&sample_sd={sd}&lower=9.6")
    answer = judged("lower=9.6", subgroup=SUBGROUP, length=CLEAN)
    assert (answer.text, answer._scenes[0].facts) == (typed.text, typed._scenes[0].facts)


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"subgroup": SUBGROUP, "length": CLEAN + LEVELS}, "drift between subgroups"),
        ({"date": np.datetime64("2026-03-01") + SUBGROUP, "length": CLEAN + LEVELS}, "drift betw"),
        ({"subgroup": range(24), "mean": 10 + LEVELS[::5], "sd": 0.1, "n": 5}, "drift between"),
        ({"length": CLEAN + np.linspace(0, 0.4, 120)}, "drift over time"),
        ({"length": shuffled(stats.lognorm(0.5))}, "are skewed"),
        ({"length": shuffled(stats.t(3, 10, 0.1))}, "heavy tails"),
        ({"length": CLEAN + 0.5 * (np.arange(120) % 2)}, "two humps"),
        ({"length": (CLEAN / 0.2).round() * 0.2}, "coarsely rounded"),
        ({"length": np.sort(CLEAN)}, "taken to be normal, and the process steady"),
        ({"length": [10.1, 10.2]}, "So few readings"),
    ],
)
def test_what_the_rows_show_is_said_and_goes_into_the_link(columns, words):
    assert words in str(judged("upper=11", **columns))


def test_a_skew_that_the_textbook_would_pass_fails():
    shape = stats.lognorm(0.5)
    answer = judged(f"lower=0&upper={shape.isf(0.00135)}", flatness=shuffled(shape))
    assert answer.verdict == "not capable"
    assert model.judged(answer._settings).sides == pytest.approx((0, 0.00135), abs=0.001)
    plain = answer._settings.changed(model.DATA.findings.anew(None)).changed({LOWER: -math.inf})
    assert scene_from("quality_control", plain).verdict == "capable"


def slipped(value):
    return pd.DataFrame({"length": np.where(np.arange(120) == 7, value, CLEAN)})


def test_a_slip_of_the_pen_is_asked_about_before_any_verdict():
    link = "quality_control?measure=readings&lower=9&upper=11"
    with pytest.raises(Question, match=r"100\.2 in row 8 lies far") as asked:
        ask(link, slipped(100.2))
    assert (asked.value.keyword, list(asked.value.options)) == ("slips", ["skip", "keep"])
    without = ask(link, slipped(100.2), slips="skip")
    assert without.text == ask(link, slipped(100.2).drop(7)).text
    assert "119 of 120 rows; row 8 is left out as a slip" in str(without)
    kept = ask(link, slipped(1002), slips="keep")
    assert kept.verdict == ask(kept.link).verdict == "not capable"
    assert "wild values" in str(kept)
    assert not kept._settings[findings.ZERO]
    assert 1 / 240 < model.judged(kept._settings).outside < 0.1


def test_limits_outlast_a_change_of_mind_about_a_slip():
    kept = ask("quality_control?measure=readings&lower=9&upper=11", slipped(100.2), slips="keep")
    without = ask("quality_control?measure=readings", slipped(100.2), slips="skip")
    after = editing.with_rows(PAGE, kept._settings, without._settings.upload)
    assert list(after.only(LIMITS).values()) == [9, 11]
    assert "three overall sds" not in str(kept)


def test_a_wild_reading_counts_unasked():
    answer = ask("quality_control?measure=readings&upper=11", slipped(11.5))
    assert "Seen outside: 11.5 in row 8" in str(answer)
    assert answer.verdict != "capable"


@pytest.mark.parametrize("shape", [stats.lognorm(1), stats.t(4, 50), stats.norm(50)])
@pytest.mark.parametrize("count", [6, 30, 3000])
def test_long_tails_are_no_slips(shape, count):
    for seed in range(4):
        readings = pd.DataFrame({"length": shape.rvs(count, random_state=seed)})
        assert ask("quality_control?measure=readings&upper=99", readings).verdict


def test_slips_in_rows_of_readings_cost_only_their_cells():
    cells = CLEAN.reshape(24, 5).copy()
    cells[2, 1], cells[9, 4] = 100.2, 1.001
    wide = pd.DataFrame(cells, columns=[f"x{i}" for i in range(1, 6)])
    with pytest.raises(Question, match="row 3 and 1 more lie far"):
        ask("quality_control?upper=11", wide)
    assert "After 118 readings" in ask("quality_control?upper=11", wide, slips="skip").text


@pytest.mark.parametrize(
    ("header", "unit"), [("Flatness (mm)", " mm"), ("Runout [µm]", " µm"), ("Flatness (raw)", "")]
)
def test_the_headers_unit_is_kept_whatever_is_measured(header, unit):
    assert f"a mean of 10{unit}, there" in judged("upper=11", **{header: CLEAN}).text


def test_the_first_screen_says_what_cpk_is_and_keeps_its_words_clear():
    scene = judged("upper=11", length=CLEAN)._scenes[0]
    assert scene.notes[0].startswith("Cpk is the room from the mean to the nearer limit")
    assert scene.facts[0].style.symbol != "x"
    chart = scene_from("quality_control", example_of("quality_control", "Flat")).charts[0]
    heights = {label.text: label.y for label in chart.labels}
    assert heights["Parts to come"] >= pictures._histogram(made_up.ROWS["plates"])[1].max()


def test_new_readings_are_never_judged_against_earlier_limits():
    first = judged("lower=9&upper=11", length=CLEAN)
    shafts = ask("quality_control?measure=readings&part=shafts&lower=24.95&upper=25.04")
    other = pd.DataFrame({"length": CLEAN + 0.01})
    assert [ask(each.link, other).verdict for each in (first, shafts)] == [None, None]
    assert ask(first.link, pd.DataFrame({"length": CLEAN})).verdict == first.verdict == "capable"
    stated = ask(first.link, other.assign(USL=10.2))
    assert list(stated._settings.only(LIMITS).values()) == [-math.inf, 10.2]


def test_typed_figures_leave_the_examples_limits_behind():
    shafts = example_of("quality_control", "Shaft")
    typed = editing.with_figures(PAGE, shafts, dict(zip(FIGURES, (30, 25.0, 0.01), strict=True)))
    assert not model.has_limit(typed)
    retyped = editing.with_figures(
        PAGE, editing.edited(PAGE, typed, {UPPER: 26}), {**typed.only(FIGURES), MEAN: 25.1}
    )
    assert retyped[UPPER] == 26
    assert not model.has_limit(editing.edited(PAGE, shafts, {MEAN: 503.1}))
    assert model.has_limit(editing.edited(PAGE, shafts, {MEAN: 25.03}))


def test_the_menu_opens_the_first_example_whose_figures_are_the_defaults():
    chosen = editing.edited(PAGE, PAGE.start, {MEASURE: "readings"})
    assert chosen.values == example_of("quality_control", "Shaft").values
    assert chosen.only(FIGURES) == PAGE.defaults.only(FIGURES)


@pytest.mark.parametrize(
    "text", ["x", "tailed:1:0:1:0:0", "normal:0", "normal:1:nan", "humps:1:0:1:3:7", "normal:1:0:0"]
)
def test_garbled_shapes_are_refused(text):
    with pytest.raises(InputError, match="no list of shapes"):
        findings.SHAPES.from_link(text)


@pytest.mark.parametrize(
    ("query", "message"), [("sample_sd=0&upper=26", "all the same"), ("lower=3&upper=2", "below")]
)
def test_what_cannot_be_judged_gets_a_plain_message(query, message):
    with pytest.raises(InputError, match=message):
        figures(query)


@pytest.mark.parametrize("measure", ["items", "units"])
def test_own_counts_wait_for_a_limit_on_the_page_and_take_the_links_in_python(measure):
    lots = pd.DataFrame({"lot": [1, 2, 3], "inspected": 100, "defects": [2, 3, 1]})
    by_default = ask(f"quality_control?measure={measure}", lots)
    assert by_default.verdict == "accept"
    start = settings_at("quality_control", measure=measure)
    on_the_page = editing.with_rows(PAGE, start, by_default._settings.upload)
    answer = ask(links.address("quality_control", links.write(PAGE, on_the_page)))
    assert answer.verdict is None
    assert answer.text.startswith("Set a limit.")
    for panel in PAGE.open_tabs(answer._settings):
        assert_sound(scene_of(panel.view, answer._settings))


def test_defects_that_already_break_the_limit_need_no_prior():
    link = "quality_control?prior=ceiling(0.08)&successes=30&trials=100"
    assert [ask(link + lot).verdict for lot in ("", "&lot_size=200")] == [None, "reject"]


@pytest.mark.parametrize(
    "process",
    ["normal, 30", "6 subgroups of 20 that differ", "lognormal, 125", "rounded to 2 sds, 125"],
)
def test_the_range_holds_the_truth_and_a_poor_process_is_not_passed(process):
    assert TABLES["Parts: the 95% range holds a Cpk of 1.33"][process].share(40) >= 0.85
    assert TABLES["Parts: a Cpk of 1 is called capable"][process].share(40) <= 0.05
