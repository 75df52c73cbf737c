"""Presenting, the real coin, and practice."""

import base64
import io
import re

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from bayeslab.models.simulation import TRUE_RATE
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


def test_play_runs_through_the_flips_and_pause_and_step_take_over(visit):
    tab = visit("sequential_updates")
    tab.page.get_by_role("button", name="Play").click()
    expect(tab.words()).to_contain_text(re.compile("Step [2-9] of 20"))
    step = int(tab.press("Pause").query["step"])
    assert step < 20
    assert tab.press("Step").query["step"] == str(step + 1)
    assert tab.press("Back").query["step"] == str(step)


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
    expect(tab.press("Show the solution").page.get_by_text("= 0.774")).to_be_visible()
    tab.page.get_by_role("link", name="Open this problem").click()
    expect(tab.settle().words()).to_contain_text("77.4%")
    tab.page.go_back()
    expect(tab.settle().page.get_by_role("textbox")).to_have_value("24/31")
