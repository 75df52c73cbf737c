"""Filling a table of boxes from the keyboard, without waiting for the page."""

import pytest
from playwright.sync_api import expect


def type_with_tab(tab, first_box, entries, pause_ms):
    tab.page.get_by_role("textbox", name=first_box, exact=True).last.select_text()
    for entry in entries:
        tab.page.keyboard.type(entry, delay=pause_ms)
        tab.page.keyboard.press("Tab")
    return tab.settle()


@pytest.mark.parametrize("pause_ms", [0, 150])
def test_values_land_in_their_boxes_past_a_refusal_and_80_is_80_percent(visit, pause_ms):
    tab = visit("bayes_theorem?tab=table")
    entries = ["Butler", "2", "80", "Cook", "5", "many", "Maid", "4", "0.3"]
    type_with_tab(tab, "Hypothesis 1", entries, pause_ms)
    keys = [f"{column}{row}" for row in "123" for column in ("name", "prior", "likelihood")]
    stored = ["Butler", "2", "0.8", "Cook", "5", "1", "Maid", "4", "0.003"]
    assert [tab.query[key] for key in keys] == stored
    expect(tab.page.get_by_role("alert")).to_contain_text('hypothesis 2: "many" is not a number')


def test_the_focus_stays_in_the_next_line_as_a_refusal_comes_and_goes(visit):
    tab = visit("bayes_theorem?tab=table")
    for entry, alerts in (("180", 1), ("80", 0)):
        type_with_tab(tab, "Chance of evidence 1 under hypothesis 1", [entry], 0)
        expect(tab.page.get_by_role("alert")).to_have_count(alerts)
        expect(tab.box("Hypothesis 2")).to_be_focused()


@pytest.mark.parametrize("pause_ms", [0, 150])
def test_every_arms_figures_are_typed_in_one_go_and_the_sliders_follow(visit, pause_ms):
    tab = visit("ab_test")
    entries = ["*Old*", "1,200", "20,000", "New :smile:", "1350", "20100"]
    type_with_tab(tab, "A: name", entries, pause_ms)
    keys = [f"{arm}_{figure}" for arm in "ab" for figure in ("name", "successes", "trials")]
    stored = ["*Old*", "1200", "20000", "New :smile:", "1350", "20100"]
    assert [tab.query[key] for key in keys] == stored
    sliders = tab.page.locator("input[type=range]")
    shown = [slider.get_attribute("aria-valuetext") for slider in sliders.all()]
    assert shown == ["1,200", "20,000", "1,350", "20,100"]


def test_a_box_follows_its_slider_in_a_drag_and_then_takes_its_old_number_again(visit):
    tab = visit("conjugate_models").drag("Clicks", 0.7, release=False).settle(dragging=True)
    reached = tab.slider("Clicks").get_attribute("aria-valuetext")
    assert reached != "35"
    expect(tab.page.locator("[data-ahead]")).to_have_attribute("data-ahead", reached)
    tab.page.mouse.up()
    expect(tab.settle().box("Clicks")).to_have_value(reached)
    expect(tab.page.locator("[data-ahead]")).to_have_count(0)
    expect(tab.type("Clicks", "35").words()).to_contain_text("After 35 clicks")
