"""Whatever the settings, a view gives a plain message or a finite picture that shows the peak."""

import os
import random
import re
from itertools import islice

import numpy as np
import plotly.graph_objects as go
import pytest

from bayeslab import ask
from bayeslab.core import frames, links
from bayeslab.core.controls import Number
from bayeslab.core.display import as_shown, scene_of
from bayeslab.core.groups import flatten
from tests.catalogue import EXAMPLES, PAGES, random_settings, scene_at, text_of

PANELS = [(page, p) for page in PAGES.values() for p in (page.main, *page.tabs) if p.view]
DATED = b"date,arm,visitors,conversions\n" + b"".join(
    b"2026-03-%02d,%b,%d,%d\n" % (day, arm, 200 + 9 * day, 10 + day * 7 % 13 + len(arm))
    for day in range(1, 15)
    for arm in (b"A", b"new")
)
ROUNDS = int(os.environ.get("BAYESLAB_ROUNDS", "25"))


def assert_sound(scene):
    assert scene.answer
    assert not re.search(r"\b(nan|inf|None)\b|\de[+-]\d", text_of(scene).replace("None |", "")), (
        text_of(scene)
    )
    for chart in scene.charts:
        assert chart.about
        for axis in (chart.x, chart.y):
            assert np.isfinite([axis.low, axis.high]).all()
            assert axis.low < axis.high
        for trace in chart.figure()["data"]:
            x, y = trace["x"], trace["y"]
            assert x.shape == y.shape
            # Separate strokes are parted by a gap after every two points.
            drawn = np.arange(len(x)) % 3 < 2 if "connectgaps" in trace else slice(None)
            assert np.isfinite(x[drawn]).all(), trace
            assert np.isfinite(y[drawn]).all(), trace
            if trace.get("name") in ("Posterior", "Now") and chart.y.kind == "bare":
                peak = x[np.nanargmax(y)] / chart.x.scale
                slack = 1e-6 * (chart.x.high - chart.x.low)
                assert (
                    np.ptp(y[drawn]) < 1e-9 * np.nanmax(y)
                    or chart.x.low - slack <= peak <= chart.x.high + slack
                )
    frames.pack(scene)


@pytest.mark.parametrize(("page", "example"), EXAMPLES, ids=lambda x: x.title)
def test_every_tab_of_every_example_is_a_valid_plotly_figure(page, example):
    settings = page.settings_for(example)
    for panel in (page.main, *page.open_tabs(settings)):
        if panel.view:
            scene = scene_of(panel.view, settings)
            assert not scene.problem, scene.answer
            assert_sound(scene)
            if example is page.examples[0] or panel is page.main or panel.key == example.tab:
                for chart in scene.charts:
                    assert go.Figure(chart.figure()).data


@pytest.mark.parametrize(
    ("page", "panel"), PANELS, ids=lambda x: getattr(x, "address", None) or x.key
)
def test_random_settings_give_a_picture_or_a_message(page, panel):
    draws = random.Random(f"{page.address}/{panel.key}")
    starts = [page.settings_for(example) for example in page.examples]
    if page.address == "ab_test":
        starts += [
            ask(f"ab_test?metric={metric}", DATED)._settings for metric in ("rate", "count", "mean")
        ]
    tried = (random_settings(page, panel, draws, starts) for _ in range(50 * ROUNDS))
    rounds = list(islice(filter(panel.when, tried), ROUNDS))
    assert len(rounds) == ROUNDS
    for settings in rounds:
        changed = {c.key: settings[c] for c in settings.differences(page.defaults)}
        try:
            assert_sound(as_shown(page, panel, settings)(settings))
            opened, problems = links.read(page, links.write(page, settings))
            assert (opened.values, problems) == (settings.values, [])
            for control in flatten(panel.controls, settings):
                if isinstance(control, Number):
                    stops = control.stops(settings, settings)
                    assert 2 <= len(stops) <= 125
                    assert len(set(control.labels(tuple(stops)).values())) == len(stops)
        except Exception as error:
            error.add_note(f"with {changed}")
            raise


@pytest.mark.parametrize(
    "address",
    [
        "frequentist_vs_bayesian",
        "prior_gallery",
        "conjugate_models",
        "map_vs_mle",
        "quality_control",
    ],
)
@pytest.mark.parametrize(
    ("successes", "trials"), [(0, 0), (10, 10), (0, 5), (123_456_789, 10**9), (3, 10**6)]
)
@pytest.mark.parametrize("shape", [0.01, 1])
def test_extreme_data_and_priors_still_draw_a_posterior(address, successes, trials, shape):
    prior = (
        {"alpha": shape, "beta": shape}
        if "alpha" in PAGES[address].controls
        else {"guess": 0.5, "worth": 2 * shape}
    )
    scene = scene_at(address, successes=successes, trials=trials, **prior)
    assert scene.charts
    assert_sound(scene)
