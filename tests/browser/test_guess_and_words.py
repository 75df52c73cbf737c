"""Guessing a hidden result, and the form for a user's own words."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PHONE


def along(tab, share):
    box = tab.app.locator(".bl-hands:has(.bl-track:not([hidden]))").bounding_box()
    return box["x"] + share * box["width"], box["y"] + 0.8 * box["height"]


def test_a_guess_follows_a_drag_and_is_scored_once(visit, new_tab):
    tab = visit("conjugate_models?hide=true&present=true")
    tab.page.mouse.move(*along(tab, 0.2))
    tab.page.mouse.down()
    tab.page.mouse.move(*along(tab, 0.5), steps=5)
    expect(tab.stage()).to_contain_text("Your guess: 50%")
    tab.page.mouse.up()
    expect(tab.settle().box("Your guess")).to_have_value("50%")
    scored = f"50%, {50 - 3700 / 110:.1f} points too high"
    expect(tab.press("Reveal").words()).to_contain_text(scored)
    expect(new_tab(tab.page.url).words()).to_contain_text(scored)
    expect(tab.press("Hide the result").box("Your guess")).to_have_value("")


def test_a_finger_taps_a_guess_on_the_number_line(visit):
    tab = visit("bayes_theorem?hide=true", **PHONE)
    tab.page.touchscreen.tap(*along(tab, 0.5))
    assert float(tab.settle().query["my_guess"]) == pytest.approx(0.5, abs=0.011)


def test_the_keyboard_guesses_and_takes_it_back(visit):
    tab = visit("bayes_theorem?hide=true")
    tab.type("Your guess", "120")
    expect(tab.app.get_by_role("alert")).to_contain_text("guess from 0% to 100%")
    tab.type("Your guess", "80")
    tab.slider("Your guess").press("ArrowRight")
    expect(tab.stage()).to_contain_text("Your guess: 81%")
    tab.settle().type("Your guess", "")
    assert "my_guess" not in tab.query


def test_the_form_renames_the_page_and_refuses_an_address(visit):
    tab = visit("sequential_updates?source=entered&entered=HHT&step=3")
    tab.press("Teach").press("Your own words")
    typed = {"Title": "Lakes", "What is counted": "[*a*](b)", "A short note": "see example.org"}
    for label, text in typed.items():
        tab.box(label).fill(text)
    expect(tab.press("Use these words").app.get_by_role("alert")).to_contain_text("not allowed")
    tab.box("A short note").fill("<b>Week 3</b>")
    expect(tab.press("Use these words").words()).to_contain_text("2 [*a*](b) in 3 trials")
    expect(tab.page).to_have_title("Lakes · BayesLab")
    expect(tab.app.locator(".bl-own-note q")).to_have_text("<b>Week 3</b>")
    expect(tab.app.locator(".bl-buttons button").first).to_have_text("[*a*](b)")
    assert tab.choose("The data", "A mystery process").query["source"] == "mystery"
    tab.press("Teach").press("Your own words").press("Use the page's own")
    expect(tab.words()).to_contain_text("heads")
