"""The page about a line on people's own files: dates, units, a second file, and Undo."""

import math
import tracemalloc
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

from bayeslab import InputError, Normal, allowance_for, ask, fit_line
from bayeslab.core import editing, links, report
from bayeslab.core.formats import in_powers
from bayeslab.data.timeline import Timeline
from bayeslab.topics.regression.controls import HIGH, LOW, NAMES, TIME, VAGUE, X, Y
from bayeslab.topics.regression.place import AT
from bayeslab.ui.visit import Visit
from tests.answers.files import file
from tests.answers.test_offers import offered as offers_for
from tests.catalogue import scene_from, settings_at, text_of
from tests.topics.test_every_view import assert_sound
from tests.topics.test_regression import PAGE, link_of, offered, pressed

SALES = [10, 14, 13, 19, 18, 25, 24, 27]
BOOK = stats.linregress(range(8), SALES)
LAB = file(
    "Probe,Konz (mol/L),Fläche (µV·s) / Std 1,0,16343 / Std 2,2E-07,930811 / Std 3,4E-07,1858702"
    " / Std 4,6E-07,2714608 / Std 5,8E-07,3615129 / Std 6,1E-06,4540046"
)
UNITS = file(
    "Sample,Absorbance,Concentration / ,AU,mg/L / S0,0.002,0 / S1,0.051,0.5 / S2,0.103,1"
    " / S3,0.198,2 / S4,0.405,4 / S5,0.797,8"
)


def dated(start, step, spelling="%Y-%m-%d"):
    return list(pd.date_range(start, periods=8, freq=step).strftime(spelling))


def table(times, name="When"):
    return pd.DataFrame({name: times, "Sales": SALES}).to_csv(index=False).encode()


def with_file(s, content):
    return editing.with_rows(PAGE, s, ask("regression", content)._settings.upload)


QUARTERS = [(2024 + i // 4, i % 4 + 1) for i in range(8)]
MONTHLY = table(dated("2025-06", "MS"))


@pytest.mark.parametrize(
    ("name", "times", "step", "following"),
    [
        ("Quarter", [f"Q{q} {year}" for year, q in QUARTERS], "quarter", "Q1 2026"),
        ("Season", [f"{year}-Q{q}" for year, q in QUARTERS], "quarter", "Q1 2026"),
        ("Quarter", [f"{year}{q}" for year, q in QUARTERS], "quarter", "Q1 2026"),
        ("When", dated("2024-03-31", "QE"), "quarter", "Q1 2026"),
        ("Month", dated("2025-09", "MS", "%Y%m"), "month", "May 2026"),
        ("When", dated("2025-09", "MS", "%b %Y"), "month", "May 2026"),
        ("When", dated("2025-01", "BME"), "month", "Sep 2025"),
        ("When", dated("2025-01-06", "7D"), "week", "3 Mar 2025"),
        ("Week", dated("2024-12-09", "7D", "%G%V"), "week", "3 Feb 2025"),
        ("When", dated("2025-01-28", "D"), "day", "5 Feb 2025"),
        ("When", dated("2025-01-28 20:00", "h", "%Y-%m-%d %H:%M"), "hour", "29 Jan 2025 04:00"),
        ("When", dated("2018", "YE"), "year", "2026"),
        ("Year", range(2018, 2026), "year", "2026"),
        ("Season", [f"{year}-{year - 1999}" for year in range(2018, 2026)], "year", "2026"),
    ],
)
def test_time_is_counted_in_the_rows_own_step(name, times, step, following):
    answer = ask("regression", table(times, name))
    s = answer._settings
    assert answer.posteriors[0].median == pytest.approx(BOOK.slope)
    assert f"Each extra {step} goes" in answer.text
    assert f"A new point at {following}:" in str(answer)
    assert f" + {BOOK.slope:.2f} × {step}s since" in str(answer)
    assert float(str(answer).split("Sales = ")[1].split()[0]) == pytest.approx(
        BOOK.intercept, abs=0.06
    )
    assert not answer.alerts
    assert ask(answer.link)._scenes[0].facts == answer._scenes[0].facts
    box, stops = AT.spelled(s), AT.stops(s, s)
    assert box.in_box(s[AT]) == following
    assert {box.from_box(text): text for text in box.labels(tuple(stops)).values()}.keys() == {
        *stops
    }
    for tab in ("main", "predict", "residuals"):
        assert_sound(scene := scene_from("regression", s, tab))
        ticks = scene.charts[0].x
        assert 2 <= len(ticks.names) <= 6
        assert not any("," in text for text in ticks.names)


def test_missing_months_and_uneven_dates_keep_their_distances():
    months = np.array(["2025-01-31", "2025-02-28", "2025-06-30"], "datetime64[s]")
    assert list(Timeline.of(months).places(months)) == [0, 1, 5]
    uneven = np.array(["2020-01-10", "2020-02-27", "2020-07-01", "2020-08-20"], "datetime64[s]")
    timeline = Timeline.from_link(Timeline.of(uneven).to_link())
    assert timeline.places(uneven) == pytest.approx(np.array([0, 48, 173, 223]) / (365.25 / 12))
    assert timeline.show(timeline.read("2020-07-01")) == "1 Jul 2020"


def test_figures_that_only_start_like_months_stay_figures():
    assert not ask("regression", table([*range(202501, 202508), 202599], "Cost"))._settings[TIME]


@pytest.mark.parametrize("typed", ["2027-03-01", "March 2027", "31/03/2027", "2027-03", "202703"])
def test_a_date_is_typed_in_any_usual_way(typed):
    assert Timeline("month", datetime(2025, 1, 1), whole=True).read(typed) == 26


@pytest.mark.parametrize("typed", ["", "26", "March", "03/04/2027", "2027-13-45", "9" * 400])
def test_what_is_no_one_date_is_refused(typed):
    with pytest.raises(InputError, match="2027-03-01"):
        Timeline.from_link("day,2025-01-01").read(typed)


@pytest.mark.parametrize("time", ["year,0001-01", "second,9999-12-31T23:59", "week,2025-01-06"])
@pytest.mark.parametrize("at", [-1e15, 0.3, 9000, 1e15])
def test_a_place_beyond_the_calendar_still_has_a_picture(time, at):
    s = settings_at("regression", x="0,1,2,3", y="1,3,2,5", time=time, at=at)
    stops = AT.stops(s, s)
    assert len(set(AT.spelled(s).labels(tuple(stops)).values())) == len(stops)
    for tab in ("main", "predict"):
        assert_sound(scene_from("regression", s, tab))


def test_a_link_takes_a_date_and_retyped_points_keep_theirs():
    link = "regression?x=0,1,2,3&y=1,3,2,5&time=quarter,2026-01&at="
    assert str(ask(link + "Q1 2027")) == str(ask(link + "4"))
    assert "give a step and a start" in links.read(PAGE, {"time": "moon,2025"})[1][0]
    s = pressed(with_file(PAGE.defaults, MONTHLY), "Copy")
    assert (
        editing.with_figures(PAGE, s, {**s.only(NAMES), X: "0,1,2", Y: "1,5,4"})[TIME]
        == "month,2025-06"
    )


def test_a_prior_and_a_place_lapse_with_other_columns():
    s = editing.edited(PAGE, PAGE.defaults, {VAGUE: False, LOW: 2.0, HIGH: 5.0, AT: 12.0})
    fresh = ask("regression", LAB)
    assert str(ask(link_of(with_file(s, LAB)))) == str(ask(fresh.link))
    assert str(ask(link_of(s), LAB)) == str(fresh)


def test_they_outlast_a_correction_of_the_same_columns():
    s = with_file(PAGE.defaults, MONTHLY)
    place = AT.spelled(s).from_box("March 2026")
    s = editing.edited(PAGE, s, {VAGUE: False, LOW: 2.0, HIGH: 5.0, AT: place})
    again = with_file(s, table(dated("2025-08", "MS")))
    assert (again[VAGUE], again[LOW], AT.spelled(again).show(again[AT])) == (False, 2, "Mar 2026")
    assert with_file(s, table(dated("2025-08-01", "D")))[VAGUE]


@pytest.mark.parametrize("tab", ["main", "slope", "predict"])
def test_a_prior_that_the_data_contradict_is_called_out(tab):
    for low, is_told in ((2, False), (20, True)):
        s = settings_at("regression", slope_low=low, slope_high=low + 3)
        assert ("very surprising" in text_of(scene_from("regression", s, tab))) == is_told


@pytest.mark.parametrize(("mean", "sd"), [(2, 1), (5, 0.1), (-20, 4), (9, 0.5)])
def test_the_surprise_is_a_tail_of_the_prior_plus_the_slopes_error(mean, sd):
    gap = abs(BOOK.slope - mean)
    tail = integrate.quad(
        lambda z: stats.norm.pdf(z) * stats.t.sf((gap - sd * z) / BOOK.stderr, 6), -9, 9, epsabs=0
    )[0]
    found = fit_line(range(8), SALES, slope_prior=Normal(mean, sd)).surprise
    assert found == pytest.approx(2 * tail, rel=1e-4)


def test_a_link_says_that_far_points_were_left_out():
    frame = pd.DataFrame({"x": range(8), "y": [*SALES[:3], 900, *SALES[4:]]})
    whole = ask("regression", frame)._settings
    s = pressed(whole, "Leave")
    assert list(offered(whole)).index("Copy") == list(offered(s)).index("Copy")
    for settings in (s, pressed(s, "Copy")):
        opened = ask(link_of(settings))._settings
        for tab in PAGE.tab.options:
            assert "1 far point was left out" in text_of(scene_from("regression", opened, tab))
    assert "left out" not in str(ask(link_of(pressed(s, "Put"))))


def test_each_new_point_move_and_removal_is_one_step_of_undo():
    s = settings_at("regression", x="1,3,5", y="2,3,6", window="0,10,0,10")
    visit, seen = Visit(PAGE, s, s), []
    drags = [[["drag", 0, 0, x, 5] for x in xs] + [["release", 0]] for xs in ((2, 3, 4), (6, 7))]
    for gesture in ([["add", 0, 7, 6]], [["add", 0, 9, 8]], *drags, [["remove", 0, 1]]):
        seen.append(visit.settings[X])
        for each in gesture:
            visit.follow(scene_from("regression", visit.settings).charts, each)
    for before in reversed(seen):
        visit.undo()
        assert visit.settings[X] == before
    assert not visit.earlier


def test_the_equation_and_the_intercepts_range_are_in_the_downloads():
    # As R's confint gives them for lm(dist ~ speed, cars).
    for text in (report.results_csv(PAGE, PAGE.defaults).decode(), ask("regression").html()):
        assert "stopping distance = −17.6 + 3.93 × speed" in text
        assert "−31.2 to −3.99 ft" in text


@pytest.mark.parametrize(
    ("x", "width", "text"),
    [
        (4.4871e12, 0, "4.49 × 10¹²"),
        (4.4871e12, 7e10, "4.487 × 10¹²"),
        (2e-8, 0, "2 × 10⁻⁸"),
        (1e9 + 12, 30, "1,000,000,012"),
        (math.inf, 0, "infinite"),
    ],
)
def test_powers_of_ten_stand_for_digits_that_only_hold_places(x, width, text):
    assert in_powers(x, width) == text


def test_units_and_money_read_as_people_write_them():
    answer = ask("regression", UNITS)
    assert "mg/L of Concentration goes with a rise of 0.0996 AU in Absorbance" in answer.text
    assert AT.title(answer._settings) == "Predict at (mg/L)"
    money = str(ask("regression", pd.DataFrame({"spend ($)": range(8), "sales (£)": SALES})))
    assert f"extra $1 of spend goes with a rise of £{BOOK.slope:.2f} in sales" in money
    assert "× 10¹² µV·s in Fläche" in ask("regression", LAB).text


def test_a_few_clean_points_are_never_said_to_fan_out():
    draws = np.random.default_rng(0)
    for count in [6, 7, 8, 9] * 30:
        assert "fan" not in allowance_for(range(count), draws.normal(size=count)).patterns


def test_the_next_x_is_not_far_out_and_its_prediction_is_in_sight():
    scene = ask("regression?x=1,2,3,4,5&y=52,58,59,66,70&at=6")._scenes[0]
    chart, new = scene.charts[0], scene.charts[0].traces[-2]
    assert not any(scene.alerts)
    assert chart.x.high > 6
    assert chart.y.low < new.y.min() < new.y.max() < chart.y.high


def test_no_slope_is_marked_only_where_it_is_on_the_chart():
    steep = settings_at("regression", x="1,2,3,4,5,6", y="100,200.1,300,400.2,500,600")
    for s, is_marked in ((steep, False), (PAGE.defaults, True)):
        labels = scene_from("regression", s, "slope").charts[0].labels
        assert any(label.text == "No slope" for label in labels) == is_marked


@pytest.mark.parametrize(
    "content", [LAB, UNITS, pd.DataFrame({"Foo": np.arange(8) + 0.5, "Bar": np.add(SALES, 0.5)})]
)
def test_two_measured_columns_are_offered_the_line_first(content):
    assert offers_for(content)[0].page is PAGE


def test_an_offer_names_the_files_own_columns():
    first = offers_for(file("old,new / 3.1,4.2 / 2.7,3.9 / 3.6,3.3 / 2.2,4.8 / 3,4.1"))[0]
    assert (first.page.address, first.columns) == ("ab_test", '"old" and "new", by column')


def test_a_long_drifting_series_is_examined_in_little_memory():
    noise = np.random.default_rng(0).normal(size=200_000)
    x, y = np.arange(200_000.0), noise.cumsum() / 20 + noise
    tracemalloc.start()
    found = allowance_for(x, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "drift" in found.patterns
    # An upload is allowed 220 bytes a row, of which its table and its sample take nearly half.
    assert peak < 120 * len(x)
