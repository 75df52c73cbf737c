"""From a user's rows to an answer."""

from urllib.parse import urlencode

import numpy as np
import pytest
from scipy import stats

from bayeslab import ask
from bayeslab.core import editing, links
from bayeslab.core.display import scene_of
from bayeslab.errors import InputError
from bayeslab.models.mean import NOISE
from bayeslab.models.rate import SUCCESSES
from bayeslab.topics.ab_test import setup
from bayeslab.topics.conjugate_models.choice import MODEL
from tests.catalogue import PAGES, scene_from, text_of
from tests.topics.test_every_view import assert_sound


def csv(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])


def uploaded(address, text, columns=None, **query):
    page = PAGES[address]
    settings = ask(f"{address}?{urlencode(query)}", text.encode(), **columns or {})._settings
    shared, problems = links.read(page, links.write(page, settings))
    assert not problems
    assert scene_from(address, shared).answer == scene_from(address, settings).answer
    for panel in (page.main, *page.open_tabs(settings)):
        if panel.view:
            assert_sound(scene_of(panel.view, settings))
    return settings


@pytest.mark.parametrize(("centre", "sd", "places"), [(74.001, 0.01, 4), (500_000, 80_000, 0)])
def test_measurements_on_any_scale_get_the_usual_t_interval(centre, sd, places):
    values = np.random.default_rng(1).normal(centre, sd, 25).round(4)
    settings = uploaded("conjugate_models", csv("size", values), model="normal")
    low, high = stats.t.interval(0.95, 24, values.mean(), stats.sem(values))
    assert (
        f"{low:,.{places}f} and {high:,.{places}f}"
        in scene_from("conjugate_models", settings).answer
    )


def test_an_examples_prior_gives_way_to_a_flat_one_but_the_users_own_stays():
    text = csv("bought", [1, 0, 0, 1, 0])
    assert "as if 3 purchases in 7" in text_of(
        scene_from("conjugate_models", uploaded("conjugate_models", text))
    )
    assert "as if 7 purchases in 18" in text_of(
        scene_from("conjugate_models", uploaded("conjugate_models", text, alpha=5))
    )


def test_rows_stop_counting_while_a_slider_disagrees_with_them():
    settings = uploaded("conjugate_models", csv("bought", [1, 0, 0, 1, 0]))
    assert "All 5 rows" in text_of(scene_from("conjugate_models", settings))
    assert "no longer the totals" in text_of(
        scene_from("conjugate_models", settings.changed({SUCCESSES: 3}))
    )


def test_counts_that_vary_too_much_for_a_poisson_are_noticed_and_true_poisson_counts_are_not():
    draws = np.random.default_rng(2)
    for counts, verdict in (
        (draws.negative_binomial(3, 0.02, 200), "No."),
        (draws.poisson(150, 200), "Yes."),
    ):
        settings = uploaded("conjugate_models", csv("count", counts), model="poisson")
        assert text_of(scene_from("conjugate_models", settings, "fit")).startswith(verdict)


def daily(rates):
    days = [f"2026-03-{day:02}" for day in range(1, 29)] * 2
    conversions = np.random.default_rng(3).binomial(5000, rates)
    return csv(
        "date,arm,visitors,conversions", days, ["A"] * 28 + ["B"] * 28, [5000] * 56, conversions
    ), conversions


def test_swinging_days_make_the_result_as_unsure_as_a_test_on_the_days():
    text, conversions = daily(
        np.random.default_rng(4).uniform(0.04, 0.16, 56) + np.repeat([0, 0.01], 28)
    )
    scene = scene_from("ab_test", uploaded("ab_test", text))
    by_days = 1 - stats.ttest_ind(conversions[28:], conversions[:28], alternative="greater").pvalue
    assert float(scene.answer.split("\x02")[2].split("%")[0]) == pytest.approx(100 * by_days, abs=2)
    assert "56 rows differ by more than chance" in text_of(scene)


def test_steady_days_are_pooled():
    scene = scene_from("ab_test", uploaded("ab_test", daily(np.repeat([0.1, 0.11], 28))[0]))
    assert "Choose B" in scene.answer
    assert not scene.alerts


def test_a_segment_that_reverses_the_result_is_shown_beside_the_verdict():
    text = csv(
        "arm,device,visitors,conversions",
        "AABB",
        ["phone", "desk"] * 2,
        [200, 1800, 1800, 200],
        [4, 360, 72, 48],
    )
    assert "Simpson" in text_of(scene_from("ab_test", uploaded("ab_test", text)))


def test_order_values_by_arm_and_day_compare_as_welch_would():
    draws = np.random.default_rng(5)
    values = draws.gamma(4, np.repeat([12, 13], 400)).round(2)
    days = [f"2026-03-{day:02}" for day in draws.integers(1, 15, 800)]
    settings = uploaded(
        "ab_test",
        csv("date,arm,order value", days, ["A"] * 400 + ["B"] * 400, values),
        metric="mean",
    )
    welch = (
        1
        - stats.ttest_ind(values[400:], values[:400], equal_var=False, alternative="greater").pvalue
    )
    assert float(
        scene_from("ab_test", settings).answer.split("\x02")[2].split("%")[0]
    ) == pytest.approx(100 * welch, abs=0.15)


def test_eleven_arms_are_refused_with_the_limit():
    with pytest.raises(InputError, match="11 arms, and the limit is 10"):
        uploaded(
            "ab_test",
            csv("arm,visitors,conversions", "ABCDEFGHIJK", [100] * 11, [5] * 11),
            {"group": "arm"},
        )


@pytest.mark.parametrize(
    ("address", "query", "text", "expected"),
    [
        (
            "quality_control",
            {"measure": "units"},
            csv("defects,area", [3, 9, 4], [1.5, 4, 2.5]),
            "16 defects in 8 units",
        ),
        (
            "quality_control",
            {},
            csv("result", ["pass"] * 95 + ["fail"] * 5),
            "5 defects in 100 items",
        ),
        ("quality_control", {}, csv("defects,inspected", [0], [50]), "0 defects in 50 items"),
        ("sequential_updates", {}, csv("buyers,visitors", [3, 5, 4], [10] * 3), "3/10 5/10 4/10"),
        ("map_vs_mle", {}, csv("flip", "HTTH"), "alone, the best guess is 50.0%"),
        (
            "conjugate_models",
            {"model": "exponential"},
            csv("wait", [2, 7, 1, 30]),
            "4 events in 40 time units",
        ),
        (
            "conjugate_models",
            {"model": "dirichlet"},
            csv("colour", ["red", "blue", "red", "green"]),
            "red has",
        ),
        (
            "ab_test",
            {"metric": "count"},
            csv("arm,crashes,hours", "AB", [40, 10], [100.5, 99]),
            "Choose B",
        ),
    ],
)
def test_each_page_takes_its_kind_of_data(address, query, text, expected):
    assert expected in text_of(scene_from(address, uploaded(address, text, **query)))


def test_readings_that_are_all_alike_are_refused():
    with pytest.raises(InputError, match="spread of 0"):
        uploaded("conjugate_models", csv("x", [5, 5, 5, 5]), model="normal")


def test_a_known_noise_that_the_readings_contradict_is_noticed():
    text = csv("size", np.random.default_rng(6).normal(50, 5, 50).round(2))
    known = uploaded("conjugate_models", text, model="normal").changed({MODEL: "normal"})
    assert "Yes." in scene_from("conjugate_models", known, "fit").answer
    assert "not the 0.2 that you gave" in text_of(
        scene_from("conjugate_models", known.changed({NOISE: 0.2}))
    )


def test_daily_swings_lapse_when_other_sizes_are_typed():
    swinging = uploaded("ab_test", daily(np.tile([0.05, 0.15], 28))[0])
    typed = {**setup.TRIALS.filled([500, 500]), **setup.SUCCESSES.filled([48, 63])}
    assert (
        "93.4%" in scene_from("ab_test", editing.edited(PAGES["ab_test"], swinging, typed)).answer
    )


def test_a_noise_that_the_user_gave_keeps_the_known_noise_model_and_a_vague_prior():
    values = [74.001, 74.012, 73.995, 74.003]
    settings = uploaded("conjugate_models", csv("ring", values), model="normal", noise=0.01)
    low, high = stats.norm.interval(0.95, np.mean(values), 0.01 / 2)
    assert f"{low:.3f} and {high:.3f}" in scene_from("conjugate_models", settings).answer


def test_another_model_says_that_its_numbers_are_not_the_users():
    settings = uploaded("conjugate_models", csv("size", [4.5, 5.5, 6]), model="normal")
    assert "example numbers" in text_of(
        scene_from("conjugate_models", settings.changed({MODEL: "poisson"}))
    )
