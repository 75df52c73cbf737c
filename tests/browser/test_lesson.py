"""Making a lesson, playing one, and embedding a view."""

import html
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from bayeslab.lessons import stored
from tests.browser.driver import PHONE

FITS = "() => { const m = document.querySelector('[data-testid=stMain]'); return [m.scrollWidth - m.clientWidth, m.scrollHeight - m.clientHeight] }"  # noqa: E501


def heading(tab):
    return tab.app.get_by_role("heading", level=1)


def add(tab, prompt, menu="Teach"):
    tab.press(menu).press("Add to my lesson").box("What to ask").fill(prompt)
    return tab.press("Add this view")


def prompts(tab):
    boxes = tab.app.get_by_role("textbox", name="What to ask").all()
    return [box.input_value() for box in boxes]


@pytest.mark.parametrize("name", stored.SHIPPED)
def test_a_clicker_plays_a_lesson_to_its_end_and_every_chart_fits_the_projector(visit, name):
    tab = visit(f"lesson?name={name}")
    for step in stored.shipped(name).steps:
        expect(heading(tab)).to_have_text(step.prompt)
        expect(tab.app.get_by_role("alert")).to_have_count(0)
        if step.point:
            expect(tab.app.get_by_role("button", name="Reveal")).to_be_visible()
            tab.page.keyboard.press("PageDown")
            expect(heading(tab.settle())).to_have_text(step.point)
        if step.address != "summary":
            assert tab.app.evaluate(FITS) == [0, 0], step.prompt
        tab.page.keyboard.press("PageDown")
        tab.settle()


def test_a_step_keeps_what_was_done_and_a_reload_keeps_the_place(visit):
    tab = visit("lesson?name=first&step=10")
    tab.slider("Clicks").press("ArrowRight")
    expect(tab.settle().words()).to_contain_text("36 clicks")
    for key in ("PageDown", "PageDown", "PageDown", "PageUp", "PageUp"):
        tab.page.keyboard.press(key)
    expect(tab.settle().words()).to_contain_text("36 clicks")
    tab.page.keyboard.press("ArrowLeft")
    assert tab.settle().query["step"] == "9"
    assert urlsplit(tab.page.url).path == "/lesson"
    tab.page.reload()
    expect(heading(tab.settle())).to_contain_text("No heads in three")


def test_a_lesson_is_made_across_pages_and_reloads_edited_and_played_on_a_phone(
    visit, new_tab, tmp_path
):
    tab = add(visit("conjugate_models?successes=12"), "**Twelve** <b>$x$</b>")
    base = tab.page.url.partition("conjugate")[0]
    add(tab.open(f"{base}practice"), "A problem", "Share")
    add(tab.open(f"{base}quality_control"), "To be removed").open(f"{base}lesson")
    tab.app.get_by_role("button", name="Remove").last.click()
    tab.settle().press("Down").type("What to ask", "Twelve <b>$x$</b>")
    tab.page.reload()
    expect(tab.settle().app.get_by_role("textbox", name="What to ask")).to_have_count(2)
    assert prompts(tab) == ["A problem", "Twelve <b>$x$</b>"]
    with tab.press("Share").page.expect_download() as download:
        tab.press("Download the lesson")
    download.value.save_as(tmp_path / "mine.json")
    link = tab.app.locator("[data-testid=stCode] code").text_content()

    tab.open(f"{base}lesson").press("Edit a copy").open(f"{base}lesson").press("Bring back")
    assert prompts(tab) == ["A problem", "Twelve <b>$x$</b>"]
    # From then on, the server takes only the uploads that this dialog asked for.
    tab.open(f"{base}ab_test").press("Your data")

    phone = new_tab(link, **PHONE)
    expect(phone.app.get_by_text("of your email is spam")).to_be_visible()
    expect(heading(phone.press("Next"))).to_have_text("Twelve <b>$x$</b>")
    expect(phone.words()).to_contain_text("12 clicks")
    assert phone.app.evaluate(FITS)[0] == 0
    phone.app.get_by_role("button", name="Menu", exact=True).click()
    phone.settle().press("Leave the lesson").press("Open a lesson")
    phone.app.locator("input[type=file]").set_input_files(tmp_path / "mine.json")
    expect(phone.app.get_by_role("textbox", name="What to ask")).to_have_count(2)


def test_a_step_asks_the_room_and_next_reveals_and_then_ends_the_round(visit, new_tab):
    tab = visit("lesson?name=first").press("Ask the room")
    code = tab.app.locator(".bl-code").text_content().replace(" ", "")
    phone = new_tab(f"{tab.page.url.partition('lesson')[0]}join?code={code}", **PHONE)
    expect(phone.app.get_by_text("One in 1,000 is ill")).to_be_visible()
    expect(heading(tab.press("Next"))).to_contain_text("Only 1.9%")
    expect(phone.app.get_by_text("The result is on the screen")).to_be_visible()
    expect(heading(tab.press("Room").press("Reopen"))).to_contain_text("One in 1,000")
    expect(tab.press("Next").press("Next").words()).to_contain_text("After a positive test")
    expect(heading(tab.press("Next"))).to_contain_text("second positive")
    expect(phone.app.get_by_text("One in 1,000 is ill")).to_have_count(0)


def test_a_round_gives_way_to_other_settings_and_a_reminder_leads_back(visit):
    tab = visit("bayes_theorem").press("Teach").press("Guess the answer")
    tab.press("Examples").press("Testing only people with symptoms")
    expect(tab.app.locator(".bl-code")).to_have_count(0)
    expect(tab.press("Back to it").app.locator(".bl-code")).to_be_visible()
    expect(tab.press("Reveal").press("End the round").words()).to_contain_text("1.9%")


def test_the_embedding_code_gives_a_view_that_fits_800_by_600(visit, new_tab):
    tab = visit("quality_control?successes=3").press("Share")
    tab.app.get_by_text("Embed it in a course site").click()
    code = tab.settle().app.locator("[data-testid=stCode] code").last.text_content()
    framed = new_tab(html.unescape(re.search('src="(.*?)"', code)[1]), size=(800, 600))
    expect(framed.words()).to_contain_text("3 defects")
    assert framed.app.evaluate(FITS) == [0, 0]
    expect(framed.box("Limit on the defect rate")).to_be_in_viewport()
    whole = framed.app.get_by_role("link", name="Open in BayesLab").get_attribute("href")
    assert "compact=true" not in whole
