"""Every link of the lesson plan opens, and shows what the plan says in bold."""

import re

import pytest
from playwright.sync_api import expect

from tests.catalogue import ROOT

PLAN = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
STEPS = re.findall(r"\]\(http://localhost:8501/(\S*?)\)(.*)", PLAN)


def test_no_link_of_the_plan_is_passed_over():
    assert len(STEPS) == PLAN.count("](http") > 10


@pytest.mark.parametrize(("link", "promise"), STEPS, ids=[link[:50] for link, _ in STEPS])
def test_a_step_of_the_lesson_shows_what_it_promises(visit, link, promise):
    tab = visit(link)
    expect(tab.page.get_by_role("alert")).to_have_count(0)
    if "hide=true" in link:
        tab.press("Reveal")
    promised = re.findall(r"\*\*(.+?)\*\*", promise)
    assert promised
    for words in promised:
        expect(tab.page.locator("[data-testid=stMain]")).to_contain_text(words)
