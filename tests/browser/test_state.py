"""Links, typed values, priors and memory between pages."""

from playwright.sync_api import expect

from benchmarks.serving import serve


def test_a_typed_value_beyond_the_slider_goes_into_a_link_that_gives_the_same_picture(
    visit, new_tab
):
    tab = visit("conjugate_models").type("Visits", "44,700").type("Clicks", "8502")
    expect(tab.words()).to_contain_text("After 8,502 clicks in 44,700 visits")
    link = tab.settle().press("Share").page.locator("code").inner_text()
    assert new_tab(link).picture() == tab.picture()


def test_a_bad_entry_stays_in_its_box_until_the_slider_replaces_it(visit):
    tab = visit("conjugate_models").type("Visits", "**many**")
    expect(tab.page.get_by_role("alert")).to_contain_text('Visits: "**many**" is not a number')
    expect(tab.box("Visits")).to_have_value("**many**")
    expect(tab.words()).to_contain_text("in 100 visits")
    tab.slider("Visits").press("ArrowRight")
    expect(tab.settle().box("Visits")).to_have_value(tab.query["trials"])
    expect(tab.page.get_by_role("alert")).to_have_count(0)


def test_the_message_about_a_bad_entry_in_a_menu_outlives_the_menu(visit):
    tab = visit("conjugate_models").press("More").type("Interval level", "high")
    tab.page.keyboard.press("Escape")
    expect(tab.settle().page.get_by_role("alert")).to_contain_text('"high" is not a number')


def test_a_link_with_an_unusable_value_says_which_and_keeps_the_rest(visit):
    tab = visit("conjugate_models?v=1&alpha=-3&successes=20")
    expect(tab.page.get_by_role("alert")).to_contain_text('alpha: "-3" cannot be used')
    expect(tab.words()).to_contain_text("After 20 clicks")


def test_settings_survive_another_page_and_the_back_button_and_reset_clears_them(visit):
    tab = visit("conjugate_models?successes=20")
    tab.slider("Clicks").press("ArrowRight")
    tab.settle().page.get_by_role("link", name="Next: Best guess: MAP vs MLE").click()
    expect(tab.settle().words()).to_contain_text("7 heads in 10")
    tab.page.go_back()
    expect(tab.settle().words()).to_contain_text("After 21 clicks")
    tab.page.get_by_role("link", name="BayesLab").first.click()
    tab.settle().page.get_by_role("link", name="5. Conjugate models").click()
    expect(tab.settle().words()).to_contain_text("After 21 clicks")
    assert tab.query["successes"] == "21"
    expect(tab.press("Reset").words()).to_contain_text("After 35 clicks")
    assert tab.query["successes"] == "35"


def test_a_reload_after_a_restart_restores_the_page(new_tab, port):
    with serve(port=port) as first:
        tab = (
            new_tab(f"{first.address}/quality_control")
            .drag("Defects", 0.3)
            .settle()
            .tab("Does the prior matter?")
        )
        assert "successes" in tab.query
        words = tab.stage().inner_text()
    with serve(port=port):
        tab.page.reload()
        assert tab.settle().stage().inner_text() == words


def test_an_example_sets_the_sliders_and_closes_its_menu(visit):
    tab = visit("bayes_theorem").press("Examples")
    expect(tab.page.get_by_role("button", name="Monty Hall")).to_be_visible()
    expect(tab.press("A spam filter").words()).to_contain_text("77.4%")
    expect(tab.slider("Share that is spam")).to_have_attribute("aria-valuetext", "30%")
    expect(tab.page.get_by_role("button", name="Monty Hall")).to_have_count(0)


def test_a_prior_stated_as_a_range_is_the_same_prior_in_every_other_form(visit):
    tab = visit("quality_control").press("Your prior")
    tab.page.get_by_text("A range", exact=True).click()
    tab.settle().page.get_by_role("textbox", name="I am 90% sure").fill("2%")
    tab.type("and", "10")
    expect(
        tab.page.get_by_text("is 90% sure that the defect rate is 2.0% to 10.0%")
    ).to_be_visible()
    query = tab.query
    tab.page.locator(".st-key-prior-way").get_by_text("More", exact=True).click()
    alpha = tab.settle().choose("How", "Parameters").box("Prior defects").input_value()
    assert abs(float(alpha) - float(query["guess"]) * float(query["worth"])) < 1e-3
    assert tab.query == query


def test_a_range_the_wrong_way_round_is_refused_and_the_entries_stay(visit):
    tab = visit("quality_control").press("Your prior")
    tab.page.get_by_text("A range", exact=True).click()
    tab.settle().page.get_by_role("textbox", name="I am 90% sure").fill("30%")
    tab.type("and", "10%")
    expect(tab.page.get_by_role("alert")).to_be_visible()
    expect(tab.page.get_by_role("textbox", name="I am 90% sure")).to_have_value("30%")
    expect(tab.words()).to_contain_text("10.2%")


def test_a_restart_under_an_open_page_neither_loses_nor_repeats_a_coins_flips(new_tab, port):
    with serve(port=port) as first:
        tab = new_tab(f"{first.address}/sequential_updates?source=entered&step=0")
        tab.page.keyboard.type("hht")
        expect(tab.words()).to_contain_text("2 heads in 3 flips")
        tab.settle()
    tab.page.locator("[data-test-connection-state=CONNECTED]").wait_for(state="detached")
    tab.page.keyboard.press("t")
    with serve(port=port):
        tab.page.locator("[data-test-connection-state=CONNECTED]").wait_for(timeout=90_000)
        tab.settle().page.keyboard.press("t")
        expect(tab.words()).to_contain_text("2 heads in 5 flips")
