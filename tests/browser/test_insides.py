"""The names in Streamlit's and Plotly's pages that our styles, scripts and tests rely on."""

import re
from pathlib import Path

import streamlit

from tests.browser.driver import PHONE
from tests.catalogue import ROOT

WEB = ROOT / "bayeslab/web"
NOT_OURS = re.compile(r"\[(data-testid|kind|role)|st-key-|\.textpoint")
MATCHING = "(selectors) => selectors.filter(selector => document.querySelector(selector))"


def text_of(files):
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def our_selectors():
    css = re.sub(r"/\*.*?\*/", "", text_of(WEB.glob("*.css")), flags=re.DOTALL)
    for text in re.findall(r"([^{}]+)\{", css):
        selector = ""
        for piece in text.split(","):
            selector += piece
            if selector.count("(") > selector.count(")"):
                selector += ","
            else:
                yield selector.strip()
                selector = ""


def selectors_that_need_their_markup():
    # What lies inside one of our own parts does not depend on Streamlit.
    in_styles = {re.sub(r"( \.bl-[\w-]+)+$|::\w+$", "", each) for each in our_selectors()}
    scripts = text_of(WEB.glob("scripts/*.js"))
    in_scripts = re.findall(r'(?:querySelector|closest)(?:\?\.)?\("([^"]+)"\)', scripts)
    return set(filter(NOT_OURS.search, {*in_styles, *in_scripts}))


def screens(visit):
    yield (tab := visit("conjugate_models"))
    for menu in ("Share", "Your prior", "Your data"):
        yield tab.press(menu)
        tab.page.keyboard.press("Escape")
        tab.settle()
    yield tab.press("Reset")
    yield tab.press("Share").press("Show a QR code")
    tab = visit("summary", **PHONE)
    tab.page.get_by_test_id("stExpandSidebarButton").click()
    yield tab.settle()
    for link in ("ab_test", "ab_test?tab=plan", "bayes_theorem?tab=table"):
        yield visit(link)
    yield visit("sequential_updates?tab=snapshots")
    (tab := visit("prior_gallery?tab=gallery")).page.locator(".bl-card").first.hover()
    yield tab
    tab = visit("")
    tab.page.get_by_role("link", name=re.compile(r"\d\. Practice")).hover()
    tab.page.keyboard.press("Tab")
    tab.page.get_by_role("link", name=re.compile(r"\d\. Practice")).focus()
    yield tab
    yield visit("conjugate_models").press("Teach").press("Your own words")
    yield visit("regression").press("Clear the points")
    yield visit("lesson")
    yield visit("conjugate_models?embed=true")
    yield visit("lesson?name=first&step=1")
    yield (tab := visit("bayes_theorem?present=true&hide=true", dark=True).press("Menu"))
    yield tab.press("Guess the answer")
    yield tab.open(tab.page.url.partition("bayes_theorem")[0])
    yield visit("conjugate_models?present=true")


def test_every_selector_that_needs_streamlits_markup_finds_something(visit):
    unmatched = selectors_that_need_their_markup()
    assert {"[data-testid=stSlider]", '[data-testid="stPopoverBody"]'} < unmatched
    for tab in screens(visit):
        unmatched -= set(tab.page.evaluate(MATCHING, list(unmatched)))
    assert not unmatched, "\n".join(unmatched)


def test_streamlit_sets_the_theme_variables_that_we_read(visit):
    names = set(re.findall(r"--st-[\w-]+", text_of([*WEB.glob("*.css"), *WEB.glob("*/*.js")])))
    assert names
    stage = visit("").stage()
    for name in names:
        assert stage.evaluate("(s, name) => getComputedStyle(s).getPropertyValue(name)", name), name


def test_streamlit_still_has_the_test_ids_that_the_tests_look_for():
    """A test that an element is absent would pass for ever once its name had changed."""
    folder = ROOT / "tests/browser"
    ours = text_of([*folder.glob("*.py"), *folder.glob("*.js"), *ROOT.glob("benchmarks/*.py")])
    names = set(re.findall(r"""(?:testid=|test_id\()["']?(st\w+)""", ours))
    assert {"stException", "stSkeleton", "stSidebar"} < names
    theirs = text_of((Path(streamlit.__file__).parent / "static/static/js").glob("*.js"))
    assert [name for name in names if f"`{name}`" not in theirs] == []


def test_no_style_makes_the_browser_restyle_the_page_at_each_step_of_a_drag():
    """Chromium pools what follows every :has(). Anything broad there doubles a step's cost."""
    broad = re.compile(r":has\(.*(\[class\*|\).*[ >](\*|\[[^ ]*|:(?!is)[^ ]*)$)")
    assert list(filter(broad.search, our_selectors())) == []
