"""Many groups, as a visitor meets them: the slider and its way back, own data, and a lead."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from bayeslab.topics.many_groups.shipped import BATTERS
from tests.browser.driver import PHONE
from tests.browser.test_own_data import TRICKY, upload

SLIDER = "Pooling, from none to complete"


def test_the_slider_leaves_the_datas_answer_and_a_button_brings_it_back(visit):
    tab = visit("many_groups")
    words, picture = tab.words().inner_text(), tab.picture()
    tab.drag(SLIDER, 1).settle()
    expect(tab.words()).to_contain_text("complete pooling")
    assert tab.query["pooling"] == "1"
    tab.press("Let the data decide")
    assert (tab.words().inner_text(), tab.picture()) == (words, picture)
    assert tab.query["pooling"] == "data"


def test_a_file_then_typed_figures_and_a_link_to_each(visit, new_tab):
    rows = "".join(f"{name},{900 + at},{10 + 30 * at}\n" for at, name in enumerate(TRICKY))
    tab = upload(visit("many_groups"), wards_csv=f"ward,patients,deaths\n{rows}Total,2703,120\n")
    tab.press("Use these data")
    expect(tab.words()).to_contain_text(f"{TRICKY[0]} looks best")
    expect(new_tab(tab.page.url).words()).to_contain_text(f"{TRICKY[0]} looks best")
    expect(tab.tab("Each group").stage()).to_contain_text(TRICKY[1])

    tab.press("Your data").page.get_by_text("Summary figures").click()
    box = tab.settle().page.locator("[role=dialog]").get_by_label("Each group")
    box.fill("A: 5 of 100; B: 50 of 100; C: 52 of 100")
    box.press("Enter")
    tab.settle().press("Use these data")
    expect(tab.stage()).to_contain_text("All 3 groups")
    assert tab.query["rates"].startswith("A: 5 of 100")


def test_a_tests_segments_open_here_and_back_returns_to_the_test(visit):
    table = "variant,country,visitors,conversions\n" + "".join(
        f"{arm},{country},4000,{400 + gain * (arm == 'new')}\n"
        for arm in ("control", "new")
        for country, gain in (("DE", 10), ("FR", 200), ("UK", -5), ("ES", 20))
    )
    tab = upload(visit("ab_test"), test_csv=table).press("Use these data")
    before = tab.words().inner_text()
    tab.press("Which segment gains most? →")
    expect(tab.words()).to_contain_text("FR looks best, at 5.00 points")
    tab.page.go_back()
    expect(tab.settle().words()).to_have_text(before, use_inner_text=True)


def test_on_a_phone_reveal_and_the_rest_of_the_season_open_at_their_answers(visit):
    tab = visit("many_groups?hide=true&" + urlencode({"rates": BATTERS.text}), **PHONE)
    expect(tab.press("Reveal").words().locator(".bl-answer")).to_be_in_viewport(ratio=1)
    tab.page.get_by_role("button", name="See the rest").scroll_into_view_if_needed()
    tab.page.locator("[data-testid=stMain]").evaluate("main => main.scrollBy(0, 150)")
    expect(tab.press("See the rest").words()).to_contain_text("the closer for 16")
    expect(tab.words().locator(".bl-answer")).to_be_in_viewport(ratio=1)
