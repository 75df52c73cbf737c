"""Dragging, adding and removing the points of a line."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PHONE

FIVE = "regression?x=1,3,5,7,9&y=2,3,6,6,8&window=0,10,0,10"


def at(tab, x, y):
    box = tab.app.locator(".bl-cloud").bounding_box()
    return box["x"] + x / 10 * box["width"], box["y"] + (1 - y / 10) * box["height"]


def points(tab):
    x, y = (map(float, tab.settle().query[key].split(",")) for key in "xy")
    return list(zip(x, y, strict=True))


def test_the_line_follows_a_point_before_the_hand_lifts_and_a_link_keeps_it(visit, new_tab):
    tab = visit(FIVE)
    before = tab.words().text_content()
    tab.page.mouse.move(*at(tab, 9, 8))
    tab.page.mouse.down()
    tab.page.mouse.move(*at(tab, 8, 2), steps=6)
    expect(tab.words()).not_to_have_text(before)
    tab.settle(dragging=True).page.mouse.move(*at(tab, 8, 1))
    tab.page.mouse.up()
    assert points(tab)[4:] == [pytest.approx((8, 1), abs=0.11)]
    fresh = new_tab(tab.page.url)
    assert (tab.words().text_content(), tab.picture()) == (
        fresh.words().text_content(),
        fresh.picture(),
    )


def test_a_click_adds_a_point_and_a_chosen_point_can_be_removed(visit):
    tab = visit(FIVE)
    tab.page.mouse.click(*at(tab, 2, 8))
    assert points(tab)[5] == pytest.approx((2, 8), abs=0.11)
    tab.page.mouse.click(*at(tab, 3, 3))
    tab.press("Remove this point")
    assert [round(x) for x, _ in points(tab)] == [1, 5, 7, 9, 2]


def test_keys_choose_move_add_and_remove(visit):
    tab = visit(FIVE)
    tab.app.locator(".bl-cloud").focus()
    for key in ("Space", "Delete", "Space", "Space", "Shift+ArrowUp", "ArrowLeft"):
        tab.page.keyboard.press(key)
    assert points(tab) == [(3, 3), (4.8, 7), (7, 6), (9, 8)]
    expect(tab.app.locator(".bl-cloud .bl-spoken")).to_have_text("Point 2 of 4: 4.8, 7")
    for key in ("Enter", "ArrowDown"):
        tab.page.keyboard.press(key)
    assert points(tab)[4] == (4.8, 6.8)


def test_a_finger_moves_a_point_and_taps_one_in_and_scrolls_between_them(visit):
    tab = visit(FIVE, **PHONE)

    def swipe(start, end):
        tab.touch("touchStart", start)
        for part in (0.25, 0.5, 0.75, 1):
            tab.touch("touchMove", [a + part * (b - a) for a, b in zip(start, end, strict=True)])
        tab.touch("touchEnd")

    swipe(at(tab, 5, 6), at(tab, 5, 4))
    assert points(tab)[2] == pytest.approx((5, 4), abs=0.3)
    tab.page.touchscreen.tap(*at(tab, 2, 6))
    assert len(moved := points(tab)) == 6
    tab.page.touchscreen.tap(*at(tab, 1, 2))
    tab.app.get_by_role("button", name="Remove this point").tap()
    assert points(tab) == moved[1:]
    top = at(tab, 0, 0)[1]
    swipe(at(tab, 8, 1), at(tab, 8, 9))
    assert points(tab) == moved[1:]
    assert at(tab, 0, 0)[1] < top - 30


def test_undo_takes_back_one_gesture_at_a_time(visit):
    tab = visit(FIVE)
    tab.page.mouse.click(*at(tab, 2, 8))
    six = points(tab)
    tab.page.mouse.move(*at(tab, 9, 8))
    tab.page.mouse.down()
    tab.page.mouse.move(*at(tab, 8, 2), steps=6)
    tab.page.mouse.up()
    assert points(tab) != six
    tab.press("Undo move")
    assert points(tab) == six
    tab.press("Undo new point")
    assert points(tab) == six[:5]


def test_on_a_phone_the_chart_stays_under_the_finger_and_clear_of_words_about_keys(visit):
    tab = visit(FIVE, **PHONE)
    cloud = tab.app.locator(".bl-cloud")
    box, start, end = cloud.bounding_box(), at(tab, 9, 8), at(tab, 9, 1)
    tab.touch("touchStart", start)
    tab.touch("touchMove", end)
    expect(tab.words()).to_contain_text("could rise or fall")
    assert cloud.bounding_box() == pytest.approx(box, abs=1)
    tab.touch("touchEnd")
    tab.settle()
    hint = "cloud => getComputedStyle(cloud, '::before').content"
    assert cloud.evaluate(hint) == "none"
    cloud.press("Space")
    assert "Arrows" in cloud.evaluate(hint)


def test_a_toast_leaves_the_toolbar_free(visit):
    tab = visit(FIVE)
    tab.press("Clear the points")
    toast = tab.app.get_by_text("The points are cleared.").bounding_box()
    reset = tab.app.get_by_role("button", name="Reset", exact=True).bounding_box()
    assert toast["y"] > reset["y"] + 200


def test_predict_at_takes_and_shows_dates(visit):
    tab = visit("regression?x=0,1,2,3,4&y=2,3,6,6,8&time=month,2026-09")
    box = tab.app.get_by_role("textbox", name="Predict at (month)")
    expect(box).to_have_value("Feb 2027")
    box.fill("2027-03-01")
    box.press("Enter")
    expect(tab.words()).to_contain_text("A new point at Mar 2027")
    expect(box).to_have_value("Mar 2027")
    assert tab.settle().query["at"] == "6"
    expect(tab.app.locator(".xtick").first).to_contain_text("2026")
