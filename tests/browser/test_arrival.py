"""What a first visit downloads, and what it shows on the way."""

import pytest
from playwright.sync_api import expect

from benchmarks.network import network_to
from benchmarks.probe import MARKS
from benchmarks.serving import BAYESLAB, serve


@pytest.fixture(scope="module")
def command():
    with serve(BAYESLAB) as server:
        yield server


def test_a_phone_gets_a_page_in_3_megabytes_without_the_icon_font(browser, command):
    with network_to(command.address) as link:
        page = browser.new_page(viewport={"width": 390, "height": 844})
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(f"{link.address}/conjugate_models")
        page.wait_for_selector(MARKS, state="attached")
        page.wait_for_selector(".bl-stage[data-missing='0']")
        page.close()
    assert [url for url in asked if "MaterialSymbols" in url] == []
    assert link.bytes < 3e6


@pytest.mark.parametrize(("scheme", "blue"), [("light", "11, 99, 182"), ("dark", "108, 180, 255")])
def test_a_picture_stands_in_until_plotly_has_come(browser, command, scheme, blue):
    page, held = browser.new_page(color_scheme=scheme), []
    page.route("**/PlotlyChart.*.js", lambda route: held.append(route))
    page.goto(f"{command.address}/conjugate_models", wait_until="commit")
    picture, slider = page.locator(".bl-picture > svg"), page.locator("input[type=range]").first
    expect(picture.get_by_text("Posterior")).to_have_css("color", f"rgb({blue})", timeout=60_000)
    slider.focus()
    expect(page.locator(".bl-stage")).to_have_attribute("data-missing", "0", timeout=60_000)
    expect(picture).to_be_visible()
    slider.press("ArrowRight")
    expect(page.locator(".bl-answer")).to_contain_text("36 clicks")
    expect(picture).to_have_count(0)
    slider.press("ArrowLeft")
    expect(picture).to_be_visible()
    for route in held:
        route.continue_()
    page.wait_for_selector(MARKS, state="attached")
    expect(picture).to_have_count(0)
    page.close()
