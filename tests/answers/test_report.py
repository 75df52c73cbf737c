"""A report is one small file whose charts need no script."""

import re

import numpy as np
import pandas as pd
import pytest

from bayeslab import ask
from bayeslab.core.report import report_html
from tests.catalogue import EXAMPLES, PAGES

ROWS = 20_000


def check(report):
    assert len(report.encode()) < 500_000
    assert not re.search(r"<script|<link(?![^>]*data:)|<img|url\(", report)
    assert report.count("<figure") == report.count('<svg role="img"')


@pytest.mark.parametrize(("page", "example"), EXAMPLES, ids=[each.title for _, each in EXAMPLES])
def test_the_report_of_every_example_is_small_and_has_no_script(page, example):
    report = report_html(page, page.settings_for(example), "")
    check(report)
    assert "<figure" in report


def large_tables():
    random = np.random.default_rng(0)
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(ROWS) // 20, "D")
    visits = {
        "date": days,
        "variant": random.choice(list("ABCDEF"), ROWS),
        "country": random.choice([f"Country {n}" for n in range(60)], ROWS),
        "converted": random.integers(0, 2, ROWS),
    }
    defects = random.binomial(200, np.where(random.random(ROWS) < 0.05, 0.3, 0.02))
    lots = {"lot": np.arange(ROWS), "inspected": 200, "defects": defects}
    return [
        ("ab_test", visits),
        ("quality_control", lots),
        ("conjugate_models", {"weight": random.standard_t(2, ROWS)}),
        ("conjugate_models", {"successes": defects, "trials": 200}),
        ("sequential_updates", {"flip": random.choice(["H", "T"], 5000)}),
    ]


@pytest.mark.parametrize(("address", "columns"), large_tables())
def test_the_report_of_a_large_upload_is_small_on_every_view(address, columns):
    page, settings = PAGES[address], ask(address, pd.DataFrame(columns))._settings
    for panel in page.open_tabs(settings):
        check(report_html(page, settings.changed({page.tab: panel.key}), ""))
