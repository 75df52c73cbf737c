"""The pages say the numbers that textbooks and scipy.stats give."""

import numpy as np
import pytest
from scipy import stats

from bayeslab.topics.sequential_updates import flips as sequence
from tests.catalogue import example_of, scene_at, scene_from, settings_at, text_of


def pct(x):
    return f"{100 * x:.1f}%"


def span(distribution, level=0.95):
    return " to ".join(map(pct, distribution.interval(level)))


@pytest.mark.parametrize(
    ("address", "example", "tab", "expected"),
    [
        (
            "frequentist_vs_bayesian",
            "7 heads",
            "main",
            ["39.0% to 89.1%", "41.6% to 98.4%"],
        ),
        ("frequentist_vs_bayesian", "7 heads", "working", ["7 / 10 = 70.0%", "66.7%"]),
        ("frequentist_vs_bayesian", "7 heads", "coverage", ["84.0%"]),
        (
            "frequentist_vs_bayesian",
            "Euro",
            "factor",
            [
                f"{stats.binomtest(140, 250).pvalue:.3f}",
                f"{251 * stats.binom.pmf(140, 250, 0.5):.2g} times",
            ],
        ),
        (
            "bayes_theorem",
            "medical",
            "main",
            ["1.9%", "1 in 51 is ill", "95% of the well (its spec"],
        ),
        ("bayes_theorem", "medical", "tree", ["4,995 test positive", "99 test positive"]),
        (
            "bayes_theorem",
            "medical",
            "chain",
            [pct(0.001 * 0.99**2 / (0.001 * 0.99**2 + 0.999 * 0.05**2))],
        ),
        ("bayes_theorem", "medical", "working", ["1 to 999", "19.8"]),
        ("bayes_theorem", "spam", "main", [pct(24 / 31)]),
        ("bayes_theorem", "Monty", "table", ["Door 2 is the most likely, at 66.7%"]),
        (
            "sequential_updates",
            "Buyers",
            "main",
            ["Beta(13, 19)", span(stats.beta(13, 19)).replace("to", "and")],
        ),
        ("sequential_updates", "2,000", "grid", ["gives a mean of 50.000%"]),
        (
            "prior_gallery",
            "low prior",
            "compare",
            [span(stats.beta(a + 7, a + 3)) for a in (1, 0.5, 2, 5, 20)],
        ),
        ("prior_gallery", "low prior", "people", ["42.0 points", "390 flips"]),
        (
            "conjugate_models",
            "35 of 100",
            "main",
            [
                "33.6%",
                "as if 37 clicks in 110 visits",
                span(stats.beta(37, 73)).replace("to", "and"),
            ],
        ),
        (
            "conjugate_models",
            "second batch",
            "working",
            ["Beta(2, 8) → Beta(37, 73) → Beta(59, 101)"],
        ),
        (
            "conjugate_models",
            "temperature",
            "main",
            [f"{(4 * 36.5 + 125 * 37.1) / 129:.3f}", pct(4 / 129), "as if 5.16 readings"],
        ),
        ("conjugate_models", "Calls", "main", ["as if 65 calls in 6 hours"]),
        (
            "conjugate_models",
            "Calls",
            "predict",
            ["{:.0f} to {:.0f}".format(*stats.nbinom(65, 6 / 7).interval(0.95))],
        ),
        (
            "conjugate_models",
            "Calls",
            "ask",
            [pct(np.diff(stats.gamma(65, scale=1 / 6).cdf([10, 12]))[0])],
        ),
        ("conjugate_models", "Air-cond", "main", ["as if 14 failures in 1,497 hours", "Proschan"]),
        ("conjugate_models", "poll", "main", [span(stats.beta(728, 722)), "CBS News"]),
        ("conjugate_models", "Newcomb", "main", ["26.21", "−44 (row 6) and −2 (row 10)"]),
        ("conjugate_models", "horse", "fit", ["Yes. Nothing in the 200 rows"]),
        ("map_vs_mle", "mild", "main", ["is 70.0%", "pulls it to 66.7%", "mean): 64.3%"]),
        ("map_vs_mle", "mild", "converge", [f"{pct(79 / 198)} ({pct(80 / 200)})"]),
        ("map_vs_mle", "No heads", "main", ["guess is 0%", "heads never happen"]),
        ("ab_test", "48 of 500", "main", ["93.4% chance that B", "Keep testing", "Prior: flat"]),
        ("ab_test", "48 of 500", "gap", [f"Mean lift: +{pct(64 / 502 * 501 / 48 - 1)}"]),
        ("ab_test", "cans", "main", ["Choose after", "Montgomery"]),
        ("sequential_updates", "cans", "main", ["480 faulty cans in 2,700", "Montgomery"]),
        ("ab_test", "clear", "main", ["Choose B"]),
        ("ab_test", "No difference", "main", ["No difference that matters"]),
        ("ab_test", "lopsided", "main", ["p = 0.0086", "read the warning first"]),
        ("quality_control", "8 defects", "main", ["10.2% chance", "Inspect more"]),
        ("quality_control", "8 defects", "working", ["prior alone | 8.8%"]),
        (
            "quality_control",
            "Orange",
            "history",
            ["from 23.1% in lots 1 to 30 to 11.1% in lots 31 to 54", "lots 15 and 23"],
        ),
        ("quality_control", "Orange", "main", ["133 faulty cans in 1,200", "23.1%"]),
        ("quality_control", "clean", "rest", [f"about {900 * 2 / 140:.1f} defects in the 900"]),
    ],
)
def test_an_example_gives_the_known_answer(address, example, tab, expected):
    text = text_of(scene_from(address, example_of(address, example), tab))
    for piece in expected:
        assert piece in text


@pytest.mark.parametrize("textbook", [False, True])
def test_the_shaded_band_ends_where_the_sentence_says(textbook):
    traces = scene_at("conjugate_models", level=0.8, textbook=textbook).charts[0].traces
    (band,) = (t for t in traces if t.shape == "region" and t.style.role == "result")
    assert [band.x.min(), band.x.max()] == pytest.approx(stats.beta(37, 73).interval(0.8))


def test_the_highest_density_interval_is_kruschkes():
    scene = scene_at(
        "conjugate_models", alpha=5, beta=5, successes=1, trials=10, interval="highest"
    )
    assert "11.4% and 49.7%" in scene.answer


@pytest.mark.parametrize(
    ("address", "query", "message"),
    [
        ("conjugate_models", {"successes": 200}, "200 clicks cannot come from 100 visits"),
        ("ab_test", {"b_successes": 501}, "B: 501 conversions cannot come from 500"),
        ("bayes_theorem", {"sensitivity": 0, "false_positive": 0}, "no one could get that result"),
        ("conjugate_models", {"model": "poisson", "exposure": 0}, "55 calls in 0 hours"),
        ("quality_control", {"lot_size": 50}, "A lot of 50 cannot have 100 inspected"),
    ],
)
def test_impossible_input_gets_a_plain_message(address, query, message):
    scene = scene_at(address, **query)
    assert scene.problem
    assert message in scene.answer


def test_data_that_surprise_the_prior_raise_an_alert_but_never_under_a_flat_one():
    assert "very surprising" in text_of(scene_at("conjugate_models", alpha=2, beta=80))
    assert "surprising" not in text_of(scene_at("conjugate_models"))
    assert "surprising" not in text_of(
        scene_at("conjugate_models", alpha=1, beta=1, successes=0, trials=10**5)
    )


def test_the_prior_matters_with_few_data_and_hardly_with_many():
    assert "Yes." in scene_at("prior_gallery", "prior").answer
    assert "Hardly." in scene_at("prior_gallery", "prior", successes=7000, trials=10_000).answer


def test_the_defaults_name_no_winner_on_a_handful_of_visitors():
    scene = scene_at("ab_test", a_successes=0, a_trials=8, b_successes=8, b_trials=8)
    assert "Keep testing" in scene.answer


def test_lower_is_better_mirrors_the_chance():
    assert "6.6%" in scene_at("ab_test", lower="true").answer


def test_shuffling_changes_the_path_and_not_the_end():
    plain, shuffled = (
        sequence.history(settings_at("sequential_updates", shuffle=n)) for n in (0, 1)
    )
    assert plain.at(20) == shuffled.at(20)
    assert not np.array_equal(plain.successes, shuffled.successes)


def test_the_snapshots_are_at_the_usual_flips():
    titles = [
        chart.title.split("\n")[0] for chart in scene_at("sequential_updates", "snapshots").charts
    ]
    assert [title.split()[-2] for title in titles] == ["any", "1", "5", "10", "15", "20"]
