"""Phones, keyboards, screen readers, and a classroom with no internet."""

from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.driver import PHONE
from tests.catalogue import PAGES

ADDRESSES = [address.removeprefix("home") for address in [*PAGES, "practice", "summary"]]
SIDEWAYS = "(m => m.scrollWidth - m.clientWidth)(document.querySelector('[data-testid=stMain]'))"
RUN_AXE = """async (within) => {
  const { violations, passes } = await axe.run(within, { resultTypes: ['violations'] });
  return [violations, passes.map(rule => rule.id)];
}"""


def serious_faults(tab, within="[data-testid=stMain]"):
    if not tab.page.evaluate("'axe' in window"):
        tab.page.evaluate(Axe().axe_script)
    found, passed = tab.page.evaluate(RUN_AXE, within)
    assert "color-contrast" in passed or found
    return [
        (fault["id"], node["html"][:200], node["failureSummary"][-200:])
        for fault in found
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"][:3]
    ]


def each_tab(tab, address):
    page, names = PAGES.get(address or "home"), tab.page.get_by_role("tab").all_inner_texts()
    assert names == ([panel.title for panel in page.open_tabs(page.defaults)] if page else [])
    yield
    for name in names[1:]:
        tab.tab(name)
        yield


@pytest.mark.parametrize("address", ADDRESSES)
def test_on_a_phone_nothing_scrolls_sideways_and_a_slider_shows_with_its_chart(visit, address):
    tab = visit(address, **PHONE)
    if address not in ("practice", "summary"):
        assert tab.page.locator("[data-testid=stSlider]").first.bounding_box()["y"] < 844 - 60
    for _ in each_tab(tab, address):
        assert tab.page.evaluate(SIDEWAYS) == 0
    hosts = {
        urlsplit(url).hostname for url in tab.requests if not url.startswith(("blob:", "data:"))
    }
    assert hosts == {"127.0.0.1"}


def test_a_swipe_over_a_chart_scrolls_the_page(visit):
    tab = visit("conjugate_models", **PHONE)
    box = tab.page.locator(".bl-plot").first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.7
    tab.touch("touchStart", (x, y))
    for i in range(1, 9):
        tab.touch("touchMove", (x, y - 20 * i))
    tab.touch("touchEnd")
    tab.page.wait_for_function("document.querySelector('[data-testid=stMain]').scrollTop > 80")


@pytest.mark.parametrize("dark", [False, True], ids=["light", "dark"])
@pytest.mark.parametrize("address", ADDRESSES)
def test_axe_finds_no_serious_fault(visit, address, dark):
    tab = visit(address, dark=dark)
    assert [fault for _ in each_tab(tab, address) for fault in serious_faults(tab)] == []


@pytest.mark.parametrize("dark", [False, True], ids=["light", "dark"])
def test_axe_finds_no_serious_fault_in_the_menus(visit, dark):
    tab = visit("ab_test", dark=dark)
    for menu in ("Exact values", "Your prior", "Your data", "Share", "Teach"):
        assert serious_faults(tab.press(menu), "[role=dialog]") == [], menu
        tab.page.keyboard.press("Escape")
        expect(tab.settle().page.get_by_role("dialog")).to_have_count(0)


def test_the_keyboard_reaches_a_charts_numbers_and_its_sliders(visit):
    tab = visit("conjugate_models")
    expect(tab.page.get_by_role("img", name="After 35 clicks")).to_be_visible()
    reached = []
    for _ in range(30):
        tab.page.keyboard.press("Tab")
        reached.append(
            tab.page.evaluate(
                "document.activeElement.ariaLabel || document.activeElement.innerText"
            )
        )
        if reached[-1] == "Numbers and downloads":
            for key in ("Enter", "Escape", "Enter", "ArrowUp", "ArrowDown", "Enter"):
                tab.page.keyboard.press(key)
    assert {"Clicks", "Prior misses (β)", "Your data", "Reset", "The idea"} <= set(reached)
    expect(
        tab.page.locator(".bl-numbers").get_by_role("cell", name="Posterior").first
    ).to_be_visible()
