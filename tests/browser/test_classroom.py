"""Presenting, the real coin, and practice."""

import base64
import io
import re

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from bayeslab.models.simulation import TRUE_RATE
from bayeslab.topics.practice.page import KIND
from tests.browser.driver import PHONE
from tests.catalogue import PAGES

# What spills out of the screen or is too small to read from the back.
FAULTS = """() => {
  const main = document.querySelector('[data-testid=stMain]');
  const faults = [];
  const spill = main.scrollHeight - main.clientHeight;
  if (spill > 1) faults.push(`scrolls by ${spill}`);
  if (main.scrollWidth > main.clientWidth) faults.push('scrolls sideways');
  const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { parentElement: holder, data } = walker.currentNode;
    if (!data.trim() || !holder.checkVisibility()) continue;
    if (parseFloat(getComputedStyle(holder).fontSize) < 20) faults.push(`small: ${data}`);
  }
  for (const plot of document.querySelectorAll('.bl-plot')) {
    const height = plot.offsetHeight;
    if (plot.checkVisibility() && height < 190) faults.push(`a chart of ${height}px`);
  }
  return faults;
}"""


@pytest.mark.parametrize("address", PAGES)
def test_presenter_mode_fits_a_projector_with_large_text(visit, server, address):
    page, path = PAGES[address], address.removeprefix("home")
    demonstrations = [p for p in page.open_tabs(page.defaults) if p.question]
    tab, faults = None, {}
    for panel in [page.main, *demonstrations]:
        link = f"{path}?present=true&tab={panel.key}"
        tab = tab.open(f"{server.address}/{link}") if tab else visit(link)
        expect(tab.page.get_by_role("heading", level=1)).to_have_text(
            panel.question or page.question
        )
        expect(tab.stage()).to_be_visible()
        for width, height in ((1280, 720), (1024, 768)):
            tab.page.set_viewport_size({"width": width, "height": height})
            faults[panel.key, width] = tab.settle().page.evaluate(FAULTS)
    assert {where: found for where, found in faults.items() if found} == {}


def test_the_projector_has_room_for_its_title_beside_undo(visit):
    tab = visit("conjugate_models").press("Examples").press("Calls an hour")
    tab.press("Teach").press("Presenter mode")
    expect(tab.page.get_by_role("button", name="Undo example")).to_be_visible()
    assert tab.page.get_by_role("heading", level=1).bounding_box()["height"] < 80
    expect(tab.stage().locator(".bl-plot")).to_be_in_viewport(ratio=0.9)


def test_presenter_mode_stays_in_the_link_and_across_pages(visit):
    tab = visit("bayes_theorem").press("Teach").press("Presenter mode")
    assert tab.query["present"] == "true"
    tab.press("Menu").page.get_by_role("link", name="A/B test").last.click()
    expect(tab.settle().words()).to_contain_text("93.4%")
    assert tab.query["present"] == "true"
    assert "present" not in tab.press("Menu").press("Leave presenter mode").query


def test_the_result_is_hidden_until_one_press_reveals_it(visit):
    tab = visit("bayes_theorem?present=true&hide=true")
    assert "1.9" not in tab.stage().text_content()
    expect(tab.press("Reveal").words()).to_contain_text("1.9%")


def test_a_pinned_curve_stays_while_the_slider_moves_and_travels_in_the_link(visit, new_tab):
    tab = visit("conjugate_models?present=true").press("Pin").drag("Clicks", 0.7).settle()
    peak = (
        "(({x, y}) =>"
        " x[y.indexOf(Math.max(...y))])(document.querySelector('.js-plotly-plot').data.find(t =>"
        " t.name == 'Pinned'))"
    )
    for each in (tab, new_tab(tab.page.url)):
        assert each.page.evaluate(peak) == pytest.approx(100 * 36 / 108, abs=0.01)


def test_no_press_of_the_coin_is_lost_however_fast(visit):
    tab = visit("sequential_updates?source=entered&step=0")
    for i in range(30):
        tab.page.keyboard.press("HHT"[i % 3])
        tab.page.wait_for_timeout(i % 4 * 8)
    tab.page.get_by_role("button", name="Heads").click(click_count=6)
    tab.page.keyboard.press("u")
    expect(tab.words()).to_contain_text("After 25 heads in 35 flips")
    assert tab.settle().query["entered"] == "HHT" * 10 + " 5H"


def test_the_keys_flip_the_coin_straight_after_it_is_chosen_but_not_while_typing(visit):
    tab = visit("sequential_updates").choose("The data", "A real coin, or typed")
    tab.page.keyboard.type("hthu", delay=30)
    expect(tab.words()).to_contain_text("After 1 head in 2 flips")
    tab.box("Flips or batches").press("h")
    expect(tab.settle().words()).to_contain_text("After 1 head in 2 flips")


def test_the_keys_flip_the_coin_on_every_presented_view(visit):
    page = PAGES["sequential_updates"]
    tab = visit("sequential_updates?source=entered&step=0&present=true")
    for flips, panel in enumerate((*page.tabs, page.main), 1):
        tab.press("Menu").press(panel.title).page.keyboard.press("h")
        assert tab.settle().query["step"] == str(flips), panel.key


def test_a_projector_keeps_the_story_the_table_and_the_flaw(visit):
    tab = visit("bayes_theorem?present=true&tab=table&hide=true")
    for last_column in ("Chance of evidence 1", "Posterior"):
        expect(tab.stage().get_by_text("opened door 3")).to_be_in_viewport(ratio=1)
        table = tab.stage().get_by_role("table").first
        expect(table).to_be_in_viewport(ratio=1)
        expect(table.get_by_role("columnheader").last).to_have_text(last_column)
        tab.press(re.compile("Reveal|Hide"))
    tab = visit("frequentist_vs_bayesian?present=true&successes=0")
    expect(tab.stage().get_by_text("a known flaw")).to_be_in_viewport(ratio=1)
    expect(tab.page.get_by_role("button", name="Pin")).to_be_visible()
    tab.press("Menu").press("Repeat it 100 times")
    expect(tab.page.get_by_role("button", name="Pin")).to_have_count(0)


def test_play_runs_through_the_flips_and_pause_and_step_take_over(visit):
    tab = visit("sequential_updates")
    tab.page.get_by_role("button", name="Play").click()
    expect(tab.words()).to_contain_text(re.compile(" in [2-9] flips"))
    step = int(tab.press("Pause").query["step"])
    assert step < 20
    assert tab.press("Step").query["step"] == str(step + 1)
    assert tab.press("Back").query["step"] == str(step)


def test_home_starts_flat_and_draws_a_coin_for_each_flip_however_fast(visit, new_tab):
    tab = visit("")
    expect(tab.words()).to_contain_text("equally plausible")
    tab.page.get_by_role("button", name="Flip", exact=True).click(click_count=7)
    expect(tab.press("Flip 10").words()).to_contain_text(" in 17 flips")
    heads = int(tab.settle().query["successes"])
    for each in (tab, new_tab(tab.page.url)):
        expect(each.words().locator(".bl-coins b")).to_have_count(heads)
        expect(each.words().locator(".bl-coins i")).to_have_count(17 - heads)
    expect(tab.press("Reset").words()).to_contain_text("equally plausible")
    expect(tab.press("Flip").words()).to_contain_text(" in 1 flip,")


@pytest.mark.parametrize(("address", "button"), [("", "Flip"), ("sequential_updates", "Step")])
def test_on_a_phone_the_button_stays_under_the_finger(visit, address, button):
    tab, places = visit(address, **PHONE), set()
    for _ in range(12):
        places.add(tab.page.get_by_role("button", name=button).first.bounding_box()["y"])
        tab.press(button)
    assert len(places) == 1


def test_a_mystery_rate_shows_nowhere_until_it_is_revealed(visit):
    tab = visit("sequential_updates").press("Examples").press("A mystery coin")
    assert tab.query
    assert TRUE_RATE.key not in tab.query
    assert "True rate" not in tab.page.locator("[data-testid=stMain]").inner_text()
    expect(tab.press("Reveal the rate").stage()).to_contain_text("True rate")


def test_the_qr_code_holds_the_link_and_warns_that_phones_cannot_reach_loopback(visit):
    tab = visit("ab_test?b_successes=70").press("Share").press("Show a QR code")
    picture = base64.b64decode(tab.page.locator(".bl-qr").get_attribute("src").split(",")[1])
    link = zxingcpp.read_barcode(Image.open(io.BytesIO(picture)).convert("L")).text
    assert "/ab_test?v=1&" in link
    assert "b_successes=70" in link
    expect(tab.page.get_by_role("alert")).to_contain_text("--classroom")


@pytest.mark.parametrize(("query", "menu"), [("", "Share"), ("?present=true", "Menu")])
def test_the_qr_dialog_fits_a_projector(visit, query, menu):
    tab = visit(f"ab_test{query}", size=(1280, 720)).press(menu).press("Show a QR code")
    expect(tab.page.locator(".bl-qr")).to_be_in_viewport(ratio=1)
    expect(tab.page.locator(".st-key-qr")).to_be_in_viewport(ratio=1)
    assert tab.page.locator(".bl-qr").bounding_box()["height"] > 400


def test_the_link_is_copied_on_a_plain_http_address(new_tab, server):
    address = server.address.replace("127.0.0.1", "classroom.test")
    tab = new_tab(f"{address}/ab_test?b_successes=70")
    assert not tab.page.evaluate("isSecureContext")
    for presses, successes in ((["Share"], "70"), (["Share", "Show a QR code"], "71")):
        tab.open(f"{address}/ab_test?b_successes={successes}")
        for name in presses:
            tab.press(name)
        tab.page.locator("[data-testid=stCode]").last.hover()
        tab.page.get_by_role("button", name="Copy to clipboard").last.click()
        tab.page.goto("data:text/html,<input autofocus>")
        (box := tab.page.get_by_role("textbox")).press("ControlOrMeta+v")
        expect(box).to_have_value(re.compile(f"^{address}/ab_test.*b_successes={successes}&"))
    tab.open(address)


def test_practice_keeps_answers_through_other_problems_until_reset(visit):
    tab = visit("practice").type("The chance that it is spam", "24/31").press("Hint")
    first, second = KIND.show("spam"), KIND.show("map")
    tab.choose("Problem", second).page.get_by_role("textbox").first.fill("0.4")
    expect(tab.choose("Problem", first).page.get_by_role("textbox")).to_have_value("24/31")
    expect(tab.page.locator(".bl-marks")).to_contain_text("is right")
    expect(tab.choose("Problem", second).page.get_by_role("textbox").first).to_have_value("0.4")
    tab.choose("Problem", first).press("Reset")
    expect(tab.page.get_by_role("textbox")).to_have_value("")
    expect(tab.page.locator(".bl-marks, .bl-alert")).to_have_count(0)
    tab.press("Reset").press("Undo reset")
    expect(tab.page.get_by_role("textbox")).to_have_value("24/31")


def test_practice_marks_an_answer_and_opens_the_problem_on_its_page(visit):
    tab = visit("practice")
    assert "0.774" not in tab.page.locator("[data-testid=stMain]").inner_text()
    expect(tab.type("The chance that it is spam", "0.5").page.locator(".bl-marks")).to_contain_text(
        "not it"
    )
    expect(
        tab.type("The chance that it is spam", "24/31").page.locator(".bl-marks")
    ).to_contain_text("is right")
    expect(tab.press("Hint").page.get_by_text("Imagine 1,000 emails")).to_be_visible()
    expect(tab.press("Show the solution").page.locator("math").last).to_contain_text("=0.774")
    tab.page.get_by_role("link", name="Open this problem").click()
    expect(tab.settle().words()).to_contain_text("77.4%")
    tab.page.go_back()
    expect(tab.settle().page.get_by_role("textbox")).to_have_value("24/31")
