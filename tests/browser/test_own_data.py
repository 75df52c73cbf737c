"""From a user's file to an answer, a link and a report."""

import csv
import io

import openpyxl
import pytest
from playwright.sync_api import expect

from benchmarks.uploads import export as large_export
from tests.ui.test_upload_memory import cramped_server

TRICKY = ["**b** $x$ :smile:", "<img src=x onerror=alert(1)>", "=1+2"]


def upload(tab, **files):
    payloads = [
        {
            "name": name.replace("_", "."),
            "mimeType": "text/plain",
            "buffer": data if isinstance(data, bytes) else data.encode(),
        }
        for name, data in files.items()
    ]
    tab.press("Your data").page.locator("input[type=file]").set_input_files(payloads)
    expect(tab.page.locator("[role=dialog] :is(.bl-preview, .bl-alert)").first).to_be_visible()
    return tab.settle()


def download(tab, name):
    with tab.page.expect_download() as waiting:
        tab.page.get_by_role("button", name=name).first.click()
    return waiting.value


def test_a_messy_export_gives_its_totals_and_a_link_that_reproduces_the_result(visit, new_tab):
    export = (
        "Weekly"
        " report\n\nVariant;Visitors;Orders\nold;1200;96\nnew;1300;130\nnew;50;\nTotal;2550;226\n"
    )
    tab = upload(visit("ab_test"), week_csv=export.encode("utf-16"))
    tab.page.get_by_text("Not known: leave those rows out").click()
    tab.settle().press("Use these data")
    expect(tab.words()).to_contain_text("2 of 4 rows")
    assert [tab.query[k] for k in ("a_name", "a_successes", "a_trials", "b_trials")] == [
        "old",
        "96",
        "1200",
        "1300",
    ]
    expect(tab.press("Share").page.get_by_text("Your rows are not in it")).to_be_visible()
    answers = [
        t.page.locator(".bl-answer").first.inner_text() for t in (tab, new_tab(tab.page.url))
    ]
    assert answers[0] == answers[1]


def pick(tab, name, text):
    """Choose a file in the open dialog."""
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    box = tab.page.locator("input[type=file]").element_handle()
    box.set_input_files(file)
    # The box is replaced by an empty one once the file has been taken.
    tab.page.wait_for_function("box => !box.isConnected", arg=box)
    return tab.settle()


def outcomes(yes, no):
    return "converted\n" + "yes\n" * yes + "no\n" * no


def test_a_wrong_row_is_named_and_the_corrected_file_replaces_it(visit):
    rows = "arm,conversions,visitors\nA,{},50\nB,4,50\n"
    tab = upload(visit("ab_test"), test_csv=rows.format(70))
    expect(tab.page.get_by_role("alert")).to_contain_text("Row 2 has 70")
    expect(pick(tab, "test.csv", rows.format(7)).page.get_by_role("alert")).to_have_count(0)
    tab.press("Use these data")
    assert [tab.query[key] for key in ("a_successes", "b_successes")] == ["7", "4"]


def test_a_new_file_is_proposed_afresh(visit):
    rows = "lot,scrapped,rejected,inspected\n1,2,{},50\n2,3,4,50\n"
    tab = upload(visit("quality_control"), lots_csv=rows.format(7))
    proposed = tab.page.get_by_role("dialog").inner_text()
    tab.page.get_by_text("Change", exact=True).click()
    tab.settle().choose("Outcome, or count of defects", "lot")
    expect(tab.page.get_by_text('Read as a rate: "lot"')).to_be_visible()
    pick(tab, "lots.csv", rows.format(7)).page.get_by_text("Change", exact=True).click()
    expect(tab.page.get_by_role("dialog")).to_have_text(proposed, use_inner_text=True)


def test_a_file_becomes_another_arm_only_when_asked(visit):
    tab = upload(visit("ab_test"), wrong_csv=outcomes(1, 9))
    pick(tab, "old.csv", outcomes(30, 170)).press("Add a file as another arm")
    pick(tab, "new.csv", outcomes(45, 155)).press("Use these data")
    keys = ("a_name", "a_successes", "b_name", "b_successes")
    assert [tab.query[key] for key in keys] == ["old", "30", "new", "45"]
    pick(tab.press("Your data"), "other.csv", outcomes(5, 5))
    expect(tab.page.get_by_text("Open: other.csv. A new file replaces it.")).to_be_visible()


def test_files_picked_together_are_the_arms(visit):
    tab = upload(visit("ab_test"), A_csv=outcomes(30, 170), B_csv=outcomes(45, 155))
    tab.press("Use these data")
    assert [tab.query[key] for key in ("a_successes", "b_successes")] == ["30", "45"]


@pytest.mark.parametrize("button", ["Forget my data", "Reset"])
def test_the_dialog_is_empty_after_forgetting_and_after_a_reset(visit, button):
    tab = upload(visit("conjugate_models"), secret_csv=outcomes(3, 8)).press("Use these data")
    tab.press("Your data").page.get_by_text("Paste", exact=True).click()
    tab.settle().page.get_by_role("textbox", name="A list").fill("H T T H")
    tab.press("Read it")
    if button == "Reset":
        tab.press("Use these data")
    tab.press(button).press("Your data")
    expect(tab.page.get_by_role("textbox", name="A list")).to_have_value("")
    tab.page.get_by_text("A file", exact=True).click()
    expect(tab.settle().page.get_by_text("Your rows stay in this visit")).to_be_visible()
    assert "secret" not in tab.page.content()


def test_a_paste_past_the_limit_is_refused_and_a_long_one_is_read(visit):
    tab = visit("conjugate_models").press("Your data")
    tab.page.get_by_text("Paste", exact=True).click()
    box = tab.settle().page.get_by_role("textbox", name="A list")
    # As `fill` does, without having Chromium lay out 27 MB of text.
    box.evaluate("""box => {
      Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, 'value').set
        .call(box, '1, 0, '.repeat(4500000));
      box.dispatchEvent(new Event('input', {bubbles: true}));
    }""")
    expect(tab.page.get_by_text("more than 1,000,000 characters")).to_be_visible()
    expect(tab.press("Read it").page.get_by_role("textbox", name="A list")).to_have_value("")
    box.fill("1, 0, 0, 0, " * 2500)
    expect(tab.press("Read it").page.get_by_text("1,000,000 characters")).to_have_count(0)
    tab.press("Use these data")
    assert [tab.query[key] for key in ("successes", "trials")] == ["2500", "10000"]
    assert sum(url.startswith("ws") for url in tab.requests) == 1


def test_the_page_asks_what_an_ambiguous_comma_means(visit):
    tab = upload(visit("conjugate_models?model=normal"), rings_txt="weight\n1,234\n1,250\n1,198\n")
    tab.page.get_by_text("A comma, as in").click()
    expect(tab.settle().press("Use these data").words()).to_contain_text("mean of 1.227")


def test_the_dialog_proposes_the_kind_asks_about_empty_cells_and_lets_the_control_change(visit):
    rows = "arm,revenue\n" + "Plan 2,\nPlan 2,30\nPlan 1,\nPlan 1,10\n" * 20
    tab = upload(visit("ab_test"), sales_csv=rows)
    expect(tab.page.get_by_role("alert")).to_contain_text("empty in 40 of 80 rows")
    expect(tab.page.get_by_role("button", name="Use these data")).to_have_count(0)
    tab.page.get_by_text("It means zero").click()
    expect(tab.page.get_by_text('Read as measurements: "revenue", by "arm".')).to_be_visible()
    expect(tab.page.get_by_text("Plan 1: mean 5 of 40; Plan 2: mean 15 of 40")).to_be_visible()
    expect(tab.page.get_by_role("combobox", name="Kind of data")).to_be_hidden()
    tab.settle().choose("The control", "Plan 2").press("Use these data")
    expect(tab.words()).to_contain_text("Keep Plan 2")
    assert [tab.query[key] for key in ("metric", "a_name", "a_mean")] == ["mean", "Plan 2", "15"]


def test_pasted_readings_get_unknown_noise_and_are_still_there_when_the_dialog_reopens(visit):
    tab = visit("conjugate_models?model=normal").press("Your data")
    tab.page.get_by_text("Paste", exact=True).click()
    tab.settle().page.get_by_role("textbox", name="A list").fill("74.001, 74.012, 73.990, 74.003")
    tab.press("Read it").press("Use these data")
    assert (tab.query["model"], tab.query["mean_vague"]) == ("student", "true")
    assert "74.012" not in tab.page.url
    expect(tab.press("Your data").page.get_by_role("textbox", name="A list")).to_have_value(
        "74.001, 74.012, 73.990, 74.003"
    )
    expect(tab.press("Forget my data").words()).not_to_contain_text("pasted")


def test_one_sheet_for_each_arm(visit):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, yes in (("Control", 30), ("New", 45)):
        sheet = book.create_sheet(name)
        for row in [["converted"], *[["yes"]] * yes, *[["no"]] * (200 - yes)]:
            sheet.append(row)
    book.save(content)
    tab = upload(visit("ab_test"), arms_xlsx=content.getvalue()).choose(
        "Sheet, or one sheet", "New"
    )
    tab.page.keyboard.press("Tab")
    tab.press("Use these data")
    assert [tab.query[k] for k in ("a_name", "a_successes", "b_name", "b_successes")] == [
        "Control",
        "30",
        "New",
        "45",
    ]


def test_a_file_that_is_no_table_is_refused_plainly(visit):
    tab = upload(visit("ab_test"), scan_pdf=b"%PDF-1.7 ...")
    expect(tab.page.get_by_role("alert")).to_contain_text("is a PDF")


def test_labels_stay_text_on_screen_in_the_report_and_in_the_csv(visit, browser, tmp_path):
    rows = "arm,conversions,visitors\n" + "".join(
        f"{name},{40 + 9 * i},500\n" for i, name in enumerate(TRICKY)
    )
    tab = upload(visit("ab_test"), arms_csv=rows).press("Use these data")
    answer = tab.page.locator(".bl-answer").first.inner_text()
    assert f"{TRICKY[2]} is only 97.2% sure to beat {TRICKY[0]}" in answer
    for name in TRICKY:
        expect(tab.stage().locator(".textpoint").get_by_text(f"{name}: ")).to_have_count(1)
    assert tab.page.locator("img[src=x]").count() == 0

    tab.press("Share")
    cells = [
        c
        for row in csv.reader(io.StringIO(download(tab, "results").path().read_text("utf-8-sig")))
        for c in row
    ]
    assert "'=1+2" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))]

    download(tab, "report").save_as(tmp_path / "report.html")
    offline = browser.new_context(offline=True, java_script_enabled=False)
    report, requests = offline.new_page(), []
    report.on("request", lambda request: requests.append(request.url))
    report.goto((tmp_path / "report.html").as_uri())
    expect(report.locator(".bl-answer").first).to_have_text(answer)
    assert report.get_by_role("img").count() >= 3
    for name in TRICKY:
        expect(report.get_by_role("img").first.get_by_text(f"{name}: ")).to_be_visible()
    assert report.locator("img[src=x]").count() == 0
    assert [url for url in requests if not url.startswith(("file:", "data:"))] == []
    assert report.pdf().startswith(b"%PDF")
    offline.close()


def test_a_chart_saves_as_a_slide(visit):
    tab = visit("conjugate_models", dark=True)
    png = download(tab.press("Numbers and downloads"), "Save the chart as PNG").path().read_bytes()
    assert (int.from_bytes(png[16:20]), int.from_bytes(png[20:24])) == (1600, 900)
    tab.press("Numbers and downloads")
    assert "Posterior" in download(tab, "Save the chart as SVG").path().read_text()


def test_a_newcomer_to_a_full_server_is_asked_to_wait_and_then_let_in(new_tab, port):
    with cramped_server(port=port) as app:
        first = upload(new_tab(f"{app.address}/ab_test"), first_csv=large_export(34_000))
        second = new_tab(f"{app.address}/ab_test").press("Your data")
        file = {"name": "second.csv", "mimeType": "text/csv", "buffer": large_export(34_001)}
        second.page.locator("input[type=file]").set_input_files(file)
        expect(second.page.get_by_role("alert")).to_contain_text("Please wait")
        first.press("Forget my data")
        expect(second.press("Use these data").words()).to_contain_text("34,001 rows")


def test_what_is_set_beside_a_file_comes_with_it_and_goes_with_it(visit):
    def lower_is_better(tab):
        tab.page.get_by_role("dialog").get_by_text("Lower is better").click()
        return tab.settle()

    test = "arm,visitors,orders\nold,5000,480\nnew,5000,630"
    tab = lower_is_better(upload(visit("ab_test"), a_csv=test))
    tab.page.keyboard.press("Escape")
    expect(tab.settle().words()).to_contain_text("converts better")
    lower_is_better(tab.press("Your data")).press("Use these data")
    expect(tab.words()).to_contain_text("Keep old")
    upload(tab, b_csv=test.replace("630", "640")).page.get_by_text("new: 640").wait_for()
    expect(tab.settle().press("Use these data").words()).to_contain_text("Choose new")


def test_summary_figures_are_named_as_on_the_page_and_fit_a_phone(visit):
    tab = visit("ab_test", size=(390, 844)).press("Your data")
    tab.page.get_by_text("Summary figures", exact=True).click()
    expect(tab.settle().box("B: visitors")).to_be_in_viewport(ratio=1)
    tab = visit("quality_control").press("Your data")
    tab.page.get_by_text("Summary figures", exact=True).click()
    tab.settle().type("Defects", "0").type("Items", "300").type("Limit on the defect rate", "2%")
    # Under a flat prior the chance is 0.98 to the power of 301.
    expect(tab.press("Use these data").words()).to_contain_text("0.23% chance")
