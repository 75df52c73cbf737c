"""Phones, keyboards, screen readers, and a classroom with no internet."""

from itertools import chain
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


def each_view(tab, address):
    """Opens each view by its buttons, and gives its key."""
    page = PAGES.get(address or "home")
    if not (page and page.tabs):
        yield "main"
        return
    row = page.row(page.start)
    assert tab.page.get_by_role("tab").all_inner_texts() == list(row)
    for entry, panels in row.items():
        for panel in panels:
            tab.tab(entry) if panel is panels[0] else tab.panel(panel.title)
            expect(tab.stage()).to_have_attribute("data-name", panel.key)
            yield panel.key


def lowest_edges(tab):
    """The bottom of the first chart, and of each control beside it, with nothing scrolled."""
    tab.page.evaluate("document.querySelector('[data-testid=stMain]').scrollTo(0, 0)")
    chart, controls = (
        tab.page.locator(selector).evaluate_all(
            "all => all.map(e => e.getBoundingClientRect().bottom)"
        )
        for selector in (".bl-plot", ".st-key-controls :is([data-testid=stSlider], input)")
    )
    return chart[:1], controls


@pytest.mark.parametrize("address", [address.removeprefix("home") for address in PAGES])
def test_on_a_laptop_each_view_opens_with_its_chart_and_all_its_controls_in_sight(visit, address):
    tab = visit(address)
    edges = {key: max(chain(*lowest_edges(tab))) for key in each_view(tab, address)}
    assert {key: edge for key, edge in edges.items() if edge > 768} == {}


@pytest.mark.parametrize("address", ADDRESSES)
def test_on_a_phone_nothing_scrolls_sideways_and_a_control_shows_with_its_chart(visit, address):
    tab = visit(address, **PHONE)
    for key in each_view(tab, address):
        assert tab.page.evaluate(SIDEWAYS) == 0, key
        chart, controls = lowest_edges(tab)
        assert max(chart + sorted(controls)[:2], default=0) < 844, key
    hosts = {
        urlsplit(url).hostname for url in tab.requests if not url.startswith(("blob:", "data:"))
    }
    assert hosts == {"127.0.0.1"}


def test_on_a_phone_the_side_menu_closes_once_a_page_is_chosen(visit):
    tab = visit("", **PHONE)
    tab.page.get_by_test_id("stExpandSidebarButton").click()
    tab.page.get_by_test_id("stSidebarNavLink").filter(has_text="A/B test").click()
    expect(tab.settle().page.get_by_role("heading", level=1)).to_have_text("A/B test")
    expect(tab.page.get_by_test_id("stSidebar")).not_to_be_in_viewport()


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
    assert [fault for _ in each_view(tab, address) for fault in serious_faults(tab)] == []


@pytest.mark.parametrize("dark", [False, True], ids=["light", "dark"])
def test_axe_finds_no_serious_fault_in_the_menus(visit, dark):
    tab = visit("ab_test", dark=dark)
    for menu in ("More", "Your prior", "Your data", "Share", "Teach"):
        assert serious_faults(tab.press(menu), "[role=dialog]") == [], menu
        tab.page.keyboard.press("Escape")
        expect(tab.settle().page.get_by_role("dialog")).to_have_count(0)


def test_the_keyboard_reaches_a_charts_numbers_and_its_sliders(visit):
    tab = visit("conjugate_models")
    expect(tab.page.get_by_role("img", name="After 35 clicks")).to_be_visible()
    reached = []
    for _ in range(45):
        tab.page.keyboard.press("Tab")
        reached.append(
            tab.page.evaluate(
                "document.activeElement.ariaLabel || document.activeElement.innerText"
            )
        )
        if reached[-1] == "Numbers and downloads" and reached.count(reached[-1]) == 1:
            for key in ("Enter", "Escape", "Enter", "ArrowUp", "ArrowDown", "Enter"):
                tab.page.keyboard.press(key)
    assert {"Clicks", "Prior misses", "Your data", "Reset", "The update"} <= set(reached)
    expect(
        tab.page.locator(".bl-numbers").get_by_role("cell", name="Posterior").first
    ).to_be_visible()
