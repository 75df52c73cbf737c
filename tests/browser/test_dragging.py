"""Charts follow the sliders, and never show anything but what the link says."""

import random

import pytest
from playwright.sync_api import expect

from bayeslab.core.scene import plain
from tests.browser.driver import CURVES, PHONE
from tests.catalogue import PAGES, scene_at

HOLD_BACK = """(() => { const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (m) { setTimeout(() => send.call(this, m), 300); }; })()"""
RANGE = "document.querySelector('.js-plotly-plot').layout.xaxis.range"
# The corner points of everything drawn, whether Plotly drew it or it was moved there.
EXTENTS = """(curves) => [...document.querySelectorAll('.bl-stage :is(' + curves + ')')]
  .map(s => s.getBoundingClientRect()).filter(b => b.width + b.height)
  .flatMap(b => [b.left, b.right, b.top, b.bottom])"""
COUNT_REDRAWS = """() => { const { react } = Plotly; window.redraws = 0;
  Plotly.react = (...given) => (window.redraws++, react(...given)); }"""
RECORD_WORDS = """(words) => { window.shown = [];
  new MutationObserver(() => shown.push(words.textContent))
    .observe(words, { childList: true }); }"""


def all_frames_there(tab):
    tab.settle(dragging=True)
    expect(tab.stage()).to_have_attribute("data-missing", "0")
    return tab.settle(dragging=True)


def clicks_sentence(clicks, **more):
    return plain(scene_at("conjugate_models", successes=clicks, **more).answer)


def test_curve_numbers_and_sentence_follow_the_mouse_before_it_is_released(visit):
    tab = visit("conjugate_models")
    before, axis = tab.picture(), tab.page.evaluate(RANGE)
    tab.drag("Clicks", 0.8, release=False)
    clicks = int(tab.slider("Clicks").get_attribute("aria-valuetext"))
    assert clicks > 70
    expect(tab.words()).to_contain_text(f"After {clicks} clicks")
    expect(tab.words()).to_contain_text(clicks_sentence(clicks))
    assert tab.picture() != before
    assert tab.page.evaluate(RANGE) == axis
    assert "successes" not in tab.query
    tab.page.mouse.up()
    assert tab.settle().query["successes"] == str(clicks)


@pytest.mark.parametrize(
    ("address", "slider"),
    [
        ("conjugate_models", "Clicks"),
        ("bayes_theorem", "Well who test positive (false alarms)"),
        ("frequentist_vs_bayesian", "Heads"),
    ],
)
def test_shapes_moved_in_mid_drag_lie_where_plotly_would_draw_them(visit, address, slider):
    tab = all_frames_there(visit(address).drag(slider, 0.4, release=False))
    before = tab.picture()
    tab.page.evaluate(COUNT_REDRAWS)
    tab.page.mouse.move(*tab.spot(slider, 0.5))
    assert tab.settle(dragging=True).picture() != before
    # If Plotly's SVG has changed, the shapes are not found and Plotly redraws, which is slow.
    assert tab.page.evaluate("redraws") == 0
    moved = tab.page.evaluate(EXTENTS, CURVES)
    tab.page.mouse.up()
    assert moved == pytest.approx(tab.settle().page.evaluate(EXTENTS, CURVES), abs=1.5)
    assert tab.page.evaluate("redraws") > 0


def test_a_finger_drags_with_no_hover_first(visit):
    tab = visit("conjugate_models", **PHONE)
    (x, y), (end, _) = tab.spot("Visits"), tab.spot("Visits", 0.9)
    tab.touch("touchStart", (x, y))
    for i in range(1, 6):
        tab.touch("touchMove", (x + (end - x) * i / 5, y))
    all_frames_there(tab)
    visits = tab.slider("Visits").get_attribute("aria-valuetext")
    assert visits != "100"
    expect(tab.words()).to_contain_text(f"in {visits} visits")
    assert "trials" not in tab.query
    tab.touch("touchEnd")
    assert tab.settle().query["trials"] == visits


def test_arrow_keys_move_the_answer_and_add_nothing_to_the_back_button(visit):
    tab = visit("conjugate_models")
    entries = tab.page.evaluate("history.length")
    assert entries < 50  # Chromium counts no further.
    for clicks in (36, 37, 38):
        tab.slider("Clicks").press("ArrowRight")
        expect(tab.words()).to_contain_text(clicks_sentence(clicks))
    assert tab.settle().query["successes"] == "38"
    assert tab.page.evaluate("history.length") == entries


def test_a_frame_never_comes_from_stale_settings(visit):
    tab = visit("conjugate_models", script=HOLD_BACK)
    expect(tab.stage()).to_have_attribute("data-missing", "0")
    tab.words().evaluate(RECORD_WORDS)
    # The server has not heard of the new prior when the first slider is dragged again.
    tab.drag("Prior clicks", 0.9).drag("Clicks", 0.6, release=False)
    alpha, clicks = (
        tab.slider(s).get_attribute("aria-valuetext") for s in ("Prior clicks", "Clicks")
    )
    stale, fresh = clicks_sentence(clicks), clicks_sentence(clicks, alpha=alpha)
    assert stale != fresh
    expect(tab.words()).to_contain_text(fresh)
    shown = " ".join(tab.page.evaluate("shown"))
    assert fresh in shown
    assert stale not in shown


@pytest.mark.parametrize("address", [a for a in PAGES if a != "home"])
def test_after_quick_drags_the_page_equals_a_fresh_load_of_its_link(visit, new_tab, address):
    tab, draws = visit(address), random.Random(address)
    labels = [s.get_attribute("aria-label") for s in tab.page.locator("input[type=range]").all()]
    before = tab.words().inner_text()
    for _ in range(7):
        tab.drag(draws.choice(labels), draws.uniform(0.2, 0.7))
    # Drags can end on impossible data, such as more heads than flips, for which there is no chart.
    for _ in range(20):
        if tab.settle().page.locator(".bl-plot").first.is_visible():
            break
        tab.drag(draws.choice(labels), draws.uniform(0.2, 0.7))
    fresh = new_tab(tab.page.url)
    assert tab.words().inner_text() == fresh.words().inner_text() != before
    assert tab.picture() == fresh.picture()
    for label in labels:
        shown = [t.slider(label).get_attribute("aria-valuetext") for t in (tab, fresh)]
        assert shown[0] == shown[1]


def test_a_conflict_in_mid_drag_gives_a_message_and_dragging_back_mends_it(visit):
    tab = visit("conjugate_models").drag("Visits", 0.1, release=False)
    expect(tab.words()).to_contain_text("35 clicks cannot come from")
    tab.page.mouse.move(*tab.spot("Visits", 0.9))
    expect(tab.words()).to_contain_text("After 35 clicks")


def test_zoom_survives_a_slider_and_can_be_reset(visit):
    tab = visit("conjugate_models")
    box = tab.page.locator(".bl-plot").first.bounding_box()
    y = box["y"] + box["height"] / 2
    tab.page.mouse.move(box["x"] + 200, y)
    tab.page.mouse.down()
    tab.page.mouse.move(box["x"] + 500, y, steps=4)
    tab.page.mouse.up()
    zoomed = tab.settle().page.evaluate(RANGE)
    assert zoomed[1] - zoomed[0] < 50
    assert tab.drag("Clicks", 0.4).settle().page.evaluate(RANGE) == zoomed
    assert tab.press("Reset zoom").page.evaluate(RANGE) == [0, 100]


def test_a_pointer_that_only_crosses_the_sliders_asks_for_nothing(visit):
    counting = """(() => { const send = WebSocket.prototype.send; window.sent = 0;
      WebSocket.prototype.send = function (m) { window.sent++; send.call(this, m); }; })()"""
    tab = visit("conjugate_models", script=counting)
    expect(tab.stage()).to_have_attribute("data-missing", "0")
    sent = tab.settle().page.evaluate("sent")
    tab.page.evaluate(
        """() => [...document.querySelectorAll('input[type=range]'), document.body].forEach(
          e => e.dispatchEvent(new PointerEvent('pointerover', {bubbles: true})))"""
    )
    assert tab.settle().page.evaluate("sent") == sent
    tab.page.mouse.move(*tab.spot("Visits"))
    tab.page.wait_for_function(f"sent > {sent}")


def test_the_page_updates_on_release_when_the_sliders_cannot_be_followed(visit):
    blind = """(() => { const find = document.querySelector.bind(document);
      document.querySelector = s => s.includes('input[type=range]') ? null : find(s); })()"""
    tab = visit("conjugate_models", script=blind).drag("Clicks", 0.8, release=False)
    clicks = tab.slider("Clicks").get_attribute("aria-valuetext")
    assert clicks != "35"
    expect(tab.settle(dragging=True).words()).to_contain_text("After 35 clicks")
    tab.page.mouse.up()
    expect(tab.words()).to_contain_text(f"After {clicks} clicks")


def test_no_frames_are_asked_for_behind_a_dialog(visit):
    """A request sent together with a file or a press in the dialog would take its place."""
    tab = all_frames_there(visit("conjugate_models")).press("Your data")
    tab.slider("Visits").dispatch_event("pointerover")
    assert tab.settle().stage().get_attribute("data-missing") != "0"
    tab.page.keyboard.press("Escape")
    all_frames_there(tab)


def test_the_numbers_after_a_drag_are_those_of_a_fresh_load_and_never_rounded_ones(visit, new_tab):
    def numbers(tab):
        return tab.page.locator(".bl-numbers").first.text_content()

    def opened(tab):
        tab.page.get_by_text("Show the numbers").first.dispatch_event("click")
        return tab

    tab = all_frames_there(opened(visit("conjugate_models", script=HOLD_BACK)))
    before = numbers(tab)
    tab.page.locator(".bl-numbers").first.evaluate(RECORD_WORDS)
    after = numbers(tab.drag("Clicks", 0.6).settle())
    assert before != after == numbers(opened(new_tab(tab.page.url)))
    assert set(tab.page.evaluate("shown")) <= {before, after}
