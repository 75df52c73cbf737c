"""Drawing a prior, dragging it, and picking one."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PHONE


def start(tab, way="Draw a curve"):
    tab.press("Your prior").app.get_by_text("Draw it").click()
    return tab.settle().press(way)


def on_pad(tab, across, up):
    box = tab.app.locator(".bl-pad").bounding_box()
    return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]


def heights(tab):
    return [float(x) for x in tab.query["prior"].rstrip(")").split(",")[2:]]


def test_the_posterior_follows_a_stroke_before_the_hand_lifts_and_a_link_keeps_it(visit, new_tab):
    tab = start(visit("conjugate_models?successes=7&trials=10"))
    before = tab.words().text_content()
    tab.page.mouse.move(*on_pad(tab, 0.5, -0.02))
    tab.page.mouse.down()
    tab.page.mouse.move(*on_pad(tab, 1.005, -0.02), steps=5)
    expect(tab.words()).not_to_have_text(before)
    tab.page.mouse.up()
    assert heights(tab.settle())[25:] == [0] * 26
    shown = tab.press("Done drawing").words().text_content()
    assert shown == new_tab(tab.page.url).words().text_content()
    expect(tab.app.locator(".bl-pad")).to_be_hidden()


def test_a_finger_draws_and_does_not_scroll(visit):
    tab = start(visit("conjugate_models", **PHONE))
    top = tab.app.locator(".bl-pad").bounding_box()["y"]
    tab.touch("touchStart", on_pad(tab, 0.5, 0.1))
    for up in (0.3, 0.6, 0.9):
        tab.touch("touchMove", on_pad(tab, 0.5, up))
    tab.touch("touchEnd")
    assert heights(tab.settle())[25] == pytest.approx(90, abs=1)
    assert tab.app.locator(".bl-pad").bounding_box()["y"] == top


def test_quick_clicks_and_keys_all_place_their_chips(visit):
    tab = start(visit("conjugate_models"), "Stack chips").press("Clear")
    for column in range(1, 10):
        tab.page.mouse.click(*on_pad(tab, (column + 0.5) / 10, column / 10))
    for key in ("ArrowUp", "ArrowUp", "ArrowRight", "ArrowDown"):
        tab.page.keyboard.press(key)
    assert heights(tab.settle()) == [2, 0, 2, 3, 4, 5, 6, 7, 8, 9]


def test_boxes_and_sliders_follow_a_dragged_peak_and_still_work_afterwards(visit):
    tab = visit("frequentist_vs_bayesian?guess=0.3&worth=20")
    handle = tab.app.get_by_title("The prior's peak").bounding_box()
    x, y = handle["x"] + handle["width"] / 2, handle["y"] + handle["height"] / 2
    thumb = tab.spot("Prior guess")[0]
    tab.page.mouse.move(x, y)
    tab.page.mouse.down()
    tab.page.mouse.move(x + 300, y, steps=8)
    tab.settle(dragging=True)
    expect(tab.box("Prior guess")).not_to_have_value("30%")
    assert tab.spot("Prior guess")[0] > thumb + 30
    assert tab.app.get_by_title("The prior's peak").bounding_box()["x"] == pytest.approx(
        handle["x"] + 300, abs=5
    )
    tab.page.mouse.up()
    guess = tab.settle().query["guess"]
    assert tab.query["worth"] == "20"
    tab.drag("Heads", 0.2).settle()
    assert (tab.query["guess"], tab.query["successes"]) == (guess, "2")


def test_a_number_within_a_recipe_has_a_slider_that_the_chart_follows(visit):
    tab = visit("conjugate_models?prior=triangle(0,0.2,1)")
    before = tab.picture()
    assert tab.drag("Prior's peak", 0.7, release=False).settle(dragging=True).picture() != before
    tab.page.mouse.up()
    assert tab.settle().query["prior"].startswith("triangle(0,0.7")


def test_a_floor_counts_whichever_button_follows_it(visit):
    tab = visit("conjugate_models").press("Your prior")
    tab.app.get_by_text("Add a floor or a ceiling").click()
    tab.settle().box("Prior worth, in visits").fill("20")
    tab.box("Floor").fill("15%")
    tab.press("Use this prior")
    assert (tab.query["prior"], tab.query["alpha"]) == ("floor(0.15)", "4")


def test_a_card_is_picked_by_click_or_key_and_can_be_kept(visit):
    tab = visit("prior_gallery").press("Two humps")
    expect(tab.words()).to_contain_text("With “Two humps”")
    tab.app.get_by_role("button", name="Firm").press("Enter")
    assert tab.settle().query["alpha"] == "30"
    assert "prior" not in tab.query or not tab.query["prior"]
    tab.press("Keep this prior").tab("Side by side")
    expect(tab.words()).to_contain_text("“Firm”")
