"""A chart drawn as SVG."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, categories
from bayeslab.core.display import scene_of
from bayeslab.core.formats import PERCENT, Unit
from bayeslab.core.svg.picture import svg, thumbnail
from tests.catalogue import PAGES

UNIT = Axis("", 0, 1, kind="bare")


def texts(chart):
    return [text.text for text in ElementTree.fromstring(svg(chart, 400)).iter("text")]


def paths(chart):
    return [path.get("d") for path in ElementTree.fromstring(svg(chart)).iter("path")]


def corners(path):
    """The points of an unbroken line, as shares of the plot from its lower left corner."""
    steps = np.array(re.findall(r"-?\d+", path), dtype=float).reshape(-1, 2)
    return steps.cumsum(axis=0) / [2000, -2000] + [0, 1]


@pytest.mark.parametrize(
    ("axis", "expected"),
    [
        (Axis("", 0, 1, PERCENT), "0% 20% 40% 60% 80% 100%"),
        (Axis("", 0, 1.2, PERCENT), "0% 20% 40% 60% 80% 100%"),
        (Axis("", 0, 1.5e-5, Unit("ppm")), "0 ppm 5 ppm 10 ppm 15 ppm"),
        (Axis("", -0.6, 2.6, kind="whole"), "0 1 2"),
        (Axis("", 5, 2000, kind="log"), "10 100 1,000"),
        (Axis("", -0.32, 0.32), "−0.3 −0.2 −0.1 0 0.1 0.2 0.3"),
        (Axis("", 0, 50, names=["May", "June"], places=[10, 40]), "May June"),
        (Axis("Height", 0, 50, kind="bare"), "Height"),
    ],
)
def test_either_axis_is_marked_in_its_own_terms(axis, expected):
    assert " ".join(texts(Chart("", "", axis, UNIT))) == expected
    assert " ".join(texts(Chart("", "", UNIT, axis))) == expected


def test_a_line_passes_through_its_points_on_a_log_axis():
    chart = Chart("", "", Axis("", 1, 10_000, kind="log"), Axis("", -1, 3))
    chart.line("", [1, 10, 10_000], [0, 2, -1], styles.PRIOR)
    assert corners(paths(chart)[0]).tolist() == [[0, 0.25], [0.25, 0.75], [1, 0]]


def test_bars_stand_on_zero_and_gaps_break_a_line():
    chart = Chart("", "", Axis("", 0, 4), Axis("", -1, 3))
    chart.bars("", [1, 3], [2, -1], styles.DATA, 1)
    chart.line("", [0, 1, 2, 3, 4], [0, 0, np.nan, 1, 1], styles.DATA)
    assert paths(chart) == [
        "M250 1500V500h500V1500zM1250 1500V2000h500V1500z",
        "M0 1500l500 0M1500 1000l500 0",
    ]


def test_a_users_words_stay_text():
    name = '<b x="1">&\x07'
    chart = Chart(name, name, categories([name]), Axis(name, 0, 1, kind="bare"))
    chart.label(name, 0, 0.5, styles.DATA)
    assert [text.split() for text in texts(chart)] == [["<b", 'x="1">&']] * 3
    assert ElementTree.fromstring(svg(chart)).get("aria-label") == '<b x="1">&'


def test_many_points_make_a_small_picture_that_keeps_the_one_spike():
    random = np.random.default_rng(1)
    x, y = np.linspace(0, 1, 100_000), random.uniform(0.2, 0.4, 100_000)
    y[61_803] = 0.9
    chart = Chart("", "", UNIT, UNIT)
    chart.line("", x, y, styles.POSTERIOR)
    assert [0.618, 0.9] in corners(paths(chart)[0]).round(3).tolist()
    chart.dots("", x, y, styles.DATA)
    assert "M1236 200h" in paths(chart)[1]
    chart.dots("", x, y, styles.ALERT)
    chart.band(x, y - 0.1, y, styles.DATA)
    chart.bars("", x, y, styles.DATA, 1e-5)
    chart.strokes("", np.column_stack([x, y]), np.column_stack([y, x]), styles.DATA)
    assert len(svg(chart)) < 100_000


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_every_chart_is_drawn_with_all_its_labels(page):
    s = page.defaults
    views = [panel.view for panel in (page.main, *page.open_tabs(s)) if panel.view]
    for chart in (chart for view in views for chart in scene_of(view, s).charts):
        words = " ".join(texts(chart))
        assert [label.text for label in chart.labels if label.text not in words] == []
        assert not re.search(r'[\d"M ]-?(nan|inf)\b', thumbnail(chart))
        assert "<text" not in thumbnail(chart)
