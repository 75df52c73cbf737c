"""Screen, address and downloads agree through Back, quick presses and a bad connection."""

from itertools import pairwise
from pathlib import Path

import pytest
from playwright.sync_api import expect

WAITING = "Waiting for the server"


@pytest.fixture
def far_away(new_tab, network):
    yield lambda path, **options: new_tab(f"{network.address}/{path}", **options)
    network.delay = 0
    network.mend()


def downloaded(tab):
    with tab.press("Share").page.expect_download() as download:
        tab.page.get_by_role("button", name="Download the results").click()
    return Path(download.value.path()).read_text(encoding="utf-8")


def test_back_gives_each_page_its_own_settings_however_often_it_is_pressed(visit):
    tab = visit("conjugate_models?successes=20")
    for _ in range(2):
        tab.page.get_by_role("link", name="Next: Best guess: MAP vs MLE").click()
        tab.settle().slider("Heads").press("ArrowLeft")
        tab.settle().page.go_back()
        expect(tab.settle().words()).to_contain_text("After 20 clicks in 100")
        assert tab.query["successes"] == "20"
    tab.page.go_forward()
    expect(tab.settle().words()).to_contain_text("5 heads in 10")
    tab.page.go_back()
    tab.settle().page.reload()
    expect(tab.settle().words()).to_contain_text("After 20 clicks in 100")


def test_a_slider_released_in_an_outage_has_one_value_everywhere_afterwards(far_away, network):
    tab = far_away("conjugate_models").drag("Visits", 0.8, release=False).settle(dragging=True)
    network.cut()
    expect(tab.page.get_by_text(WAITING)).to_be_visible()
    tab.page.mouse.up()
    tab.reconnect(network)
    visits = tab.slider("Visits").get_attribute("aria-valuetext")
    expect(tab.words()).to_contain_text(f"in {visits} visits")
    assert tab.query["trials"] == visits.replace(",", "")
    assert f"in {visits} visits" in downloaded(tab)


def test_an_answer_is_marked_as_waiting_while_traffic_is_held_up(far_away, network):
    tab = far_away("conjugate_models")
    network.stalled = True
    tab.drag("Prior clicks", 0.8)
    expect(tab.page.get_by_text(WAITING)).to_be_visible()
    expect(tab.words()).to_have_css("opacity", "0.35")
    network.mend()
    expect(tab.settle().words()).to_have_css("opacity", "1")
    assert tab.query["alpha"] == tab.slider("Prior clicks").get_attribute("aria-valuetext")


def test_quick_presses_on_a_slow_connection_all_reach_the_address(far_away, network):
    tab = far_away("sequential_updates?source=entered&step=0")
    network.delay = 0.1
    tab.page.keyboard.type("hhthtthhth", delay=90)
    expect(tab.settle().words()).to_contain_text("6 heads in 10 flips")
    assert (tab.query["step"], tab.query["entered"]) == ("10", "HHTHTTHHTH")
    expect(tab.press("Share").page.locator("code")).to_contain_text("step=10")


def test_a_press_right_after_reset_does_not_bring_the_old_values_back(far_away, network):
    tab = far_away("conjugate_models?successes=20").drag("Visits", 0.8).settle()
    network.delay = 0.4
    tab.page.get_by_role("button", name="Reset", exact=True).click()
    tab.page.wait_for_timeout(300)
    tab.press("Share")
    expect(tab.words()).to_contain_text("After 35 clicks in 100 visits")
    expect(tab.page.locator("code")).to_contain_text("successes=35&trials=100")


def test_presses_in_an_outage_are_kept(far_away, network):
    tab = far_away("sequential_updates?source=entered&entered=HT&step=2")
    network.stalled = True
    tab.page.keyboard.type("h")
    network.cut()
    expect(tab.page.get_by_text(WAITING)).to_be_visible()
    tab.page.keyboard.type("h")
    expect(tab.reconnect(network).words()).to_contain_text("3 heads in 4 flips")


def test_a_held_key_changes_the_address_no_faster_than_safari_allows(visit):
    counting = """{
      const replace = history.replaceState.bind(history);
      window.changes = [];
      history.replaceState = (...all) => (changes.push(performance.now()), replace(...all));
    }"""
    tab = visit("sequential_updates?source=entered&step=0", script=counting)
    tab.page.keyboard.type("ht" * 15, delay=50)
    assert tab.settle().query["step"] == "30"
    moments = tab.page.evaluate("changes")
    assert min(later - earlier for earlier, later in pairwise(moments)) > 100


def test_reset_and_examples_can_be_undone(visit):
    tab = visit("sequential_updates?source=entered&step=0")
    tab.page.keyboard.type("hht")
    tab.settle().page.get_by_role("button", name="Reset", exact=True).click()
    tab.settle().press("Examples").press("A mystery coin").slider("Prior worth, in flips").press(
        "End"
    )
    tab.settle().press("Examples").press("Buyers on").press("Undo example").press("Undo reset")
    expect(tab.words()).to_contain_text("2 heads in 3 flips")
    assert tab.query["entered"] == "HHT"
