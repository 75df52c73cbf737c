"""Measured parts: from a file to a verdict, and on to a second file."""

import numpy as np
from playwright.sync_api import expect

from tests.browser.test_own_data import upload


def readings(mean):
    values = np.random.default_rng(1).normal(mean, 0.1, 60)
    return "Subgroup,Bore (mm)\n" + "".join(f"{i // 5},{x:.3f}\n" for i, x in enumerate(values))


def test_each_file_is_asked_for_its_own_limits(visit):
    tab = visit("quality_control").choose("What is recorded?", "Measurements")
    expect(tab.words()).to_contain_text("Capable.")
    dialog = upload(tab, first_csv=readings(10)).page.get_by_role("dialog")
    expect(dialog.get_by_role("textbox", name="Lower limit")).to_have_value("")
    dialog.get_by_role("textbox", name="Upper limit").fill("10,2")
    expect(tab.press("Use these data").words()).to_contain_text("Not capable.")
    assert (tab.query["lower"], tab.query["upper"]) == ("none", "10.2")
    tab.drag("Upper limit", 0.95).settle()
    expect(tab.words()).to_contain_text("Capable.")
    expect(tab.tab("Over time").words()).to_contain_text("12 subgroups")
    upload(tab, second_csv=readings(10.1)).press("Use these data").tab("The verdict")
    expect(tab.words()).to_contain_text("Set a limit.")
    tab.drag("Lower limit", 0.1).settle()
    expect(tab.words()).to_contain_text("Capable.")
    expect(tab.type("Lower limit", "").words()).to_contain_text("Set a limit.")


def test_own_counts_are_asked_for_their_limit(visit):
    tab = upload(visit("quality_control"), lots_csv="lot,inspected,defects\n1,100,2\n2,100,3\n")
    box = tab.page.get_by_role("dialog").get_by_role("textbox", name="Limit on the defect rate")
    expect(box).to_have_value("")
    expect(tab.press("Use these data").words()).to_contain_text("Set a limit.")
    expect(tab.type("Limit on the defect rate", "8").words()).to_contain_text("accept")
