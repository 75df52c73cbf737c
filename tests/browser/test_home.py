"""The home page's ways in."""

from playwright.sync_api import expect

from tests.browser.driver import PHONE

TEST = "variant,visitors,conversions\nold,5000,480\nnew,5000,630"


def give(tab, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    tab.page.locator("input[type=file]").set_input_files(file)
    expect(tab.page.get_by_role("dialog")).to_contain_text(f"Open: {name}")
    return tab.settle()


def test_a_cards_picture_leads_to_its_page_and_teach_to_a_lesson(visit):
    tab = visit("", **PHONE)
    tab.page.locator(".st-key-card-ab_test").tap(position={"x": 40, "y": 30})
    expect(tab.page.get_by_role("heading", name="A/B test")).to_be_visible()
    tab.settle().page.go_back()
    tab.settle().page.get_by_role("link", name="Open the lessons").tap()
    tab.settle().press("Play")
    expect(tab.page.get_by_role("button", name="Reveal")).to_be_visible()
    assert tab.settle().query["name"] == "first"


def test_a_file_leads_to_its_answer_after_a_wrong_one_and_again_after_back(visit):
    tab = give(visit("").press("Upload or paste"), "names.csv", "name\nAnn\nBob\nCy")
    dialog = tab.page.get_by_role("dialog")
    expect(dialog.get_by_role("alert")).to_contain_text("Nothing here can be counted")
    expect(give(tab, "test.csv", TEST).page.get_by_role("alert")).to_have_count(0)
    expect(tab.press("Does one group have a better rate?").words()).to_contain_text("test.csv")
    assert (tab.query["a_successes"], tab.query["b_successes"]) == ("480", "630")
    expect(dialog).to_have_count(0)

    tab.page.go_back()
    tab.settle().press("Upload or paste").press("What is the rate?")
    assert (tab.query["successes"], tab.query["trials"]) == ("1110", "10000")

    tab.page.go_back()
    lots = "lot,inspected,defects\n1,200,3\n2,200,5\n3,200,4"
    give(tab.settle().press("Upload or paste"), "lots.csv", lots).press("Is the defect rate over")
    expect(dialog).to_contain_text("Open: lots.csv")
    tab.type("Limit on the defect rate", "5%").press("Use these data")
    assert (tab.query["successes"], tab.query["limit"]) == ("12", "0.05")


def test_what_is_answered_about_pasted_cells_goes_with_them_to_the_page(visit):
    tab = visit("").press("Upload or paste")
    tab.page.get_by_role("dialog").get_by_text("Paste", exact=True).click()
    tab.settle().page.get_by_role("textbox", name="A list").fill("1.5 2.5\n3.5 4.5\n5.5 6.5")
    tab.press("Read it").page.get_by_role("dialog").get_by_text("One list").last.click()
    tab.settle().press("What is the average?").press("Your data")
    expect(tab.page.get_by_role("dialog")).to_contain_text("All 6")
