"""From one page to another and back, and the sampling page's buttons."""

from playwright.sync_api import expect

from tests.browser.test_own_data import upload


def test_a_problem_is_carried_to_the_sampler_as_it_stands_each_time(visit):
    tab = visit("conjugate_models?tab=working&successes=12&trials=40")
    expect(tab.press("Find it by sampling").words()).to_contain_text("exact mean is 28.0%")
    tab.page.go_back()
    tab.settle().type("Clicks", "22")
    expect(tab.press("Find it by sampling").words()).to_contain_text("exact mean is 48.0%")


def test_forgetting_a_file_reaches_the_page_that_its_totals_were_carried_to(visit):
    tab = upload(visit("conjugate_models"), own_csv="bought\n" + "yes\n" * 13 + "no\n" * 4)
    tab.press("Use these data").tab("The working").press("Find it by sampling")
    expect(tab.words()).to_contain_text("in 17")
    tab.page.go_back()
    tab.settle().press("Your data").press("Forget my data").page.go_forward()
    expect(tab.settle().words()).to_contain_text("4 clicks in 20 visits")


def test_a_lead_that_replaces_a_file_can_be_undone(visit):
    wards = "ward,patients,deaths\nEast,400,9\nWest,350,30\nNorth,90,4\nSouth,500,21\n"
    tab = upload(visit("many_groups"), wards_csv=wards).press("Use these data")
    tab.page.get_by_text("Decide", exact=True).first.click()
    tab.page.get_by_role("link", name="Quality control").first.click()
    tab.settle().press("Examples").press("juice").press("Which lot is really best?")
    expect(tab.words()).to_contain_text("the quality page")
    expect(tab.press("Undo link").words()).to_contain_text("wards.csv")


def test_undo_after_a_second_file_brings_back_the_answer_for_the_first(visit):
    tab = upload(visit("conjugate_models"), first_csv="bought\nyes\nno\nno\nno\n")
    first = tab.press("Use these data").words().locator(".bl-answer").inner_text()
    upload(tab, second_csv="bought\nyes\nyes\nyes\nno\nno\n").press("Use these data")
    expect(tab.press("Undo new data").words()).to_contain_text(first)
    expect(tab.words()).to_contain_text("The rows are gone")


def test_the_walk_steps_and_its_program_is_copied_as_the_sliders_stand(visit):
    tab = visit("sampling?tab=walk&step=0")
    expect(tab.press("Step").words()).to_contain_text("The walker tries")
    tab.tab("In PyMC").drag("Clicks", 1).settle().press("Copy")
    expect(tab.stage().get_by_role("button", name="Copied")).to_be_visible()
    tab.page.goto("data:text/html,<textarea autofocus></textarea>")
    (box := tab.page.get_by_role("textbox")).press("ControlOrMeta+v")
    assert "n=20, p=rate, observed=20" in box.input_value()
