"""At least, at most and between, for every model; and the noise on screen."""

import pytest
from scipy import stats

from bayeslab.core import editing
from tests.catalogue import PAGES, example_of, scene_at, scene_from, settings_at, text_of

PAGE = PAGES["conjugate_models"]


def asked(**query):
    fact = scene_at("conjugate_models", "predict", **query).facts[0]
    return fact.label, pytest.approx(float(fact.value.rstrip("%")) / 100, abs=5.1e-4)


@pytest.mark.parametrize(
    ("model", "key", "exact", "low", "high"),
    [
        ("beta", "", stats.betabinom(20, 37, 73), 5, 8),
        ("beta", "", stats.betabinom(20, 37, 73), 9, 12),
        ("poisson", "_events", stats.nbinom(65, 6 / 7), 9, 12),
        ("dirichlet", "_answers", stats.betabinom(100, 728, 722), 48, 53),
    ],
)
def test_both_ends_of_a_count_are_included(model, key, exact, low, high):
    query = {"model": model, f"at_least{key}": low, f"at_most{key}": high}
    within = exact.pmf(range(low, high + 1)).sum()
    assert asked(**query) == (f"Chance of at least {low}", exact.sf(low - 1))
    assert asked(**query, count_is="at_most") == (f"Chance of at most {high}", exact.cdf(high))
    assert asked(**query, count_is="between") == (f"Chance of {low} to {high}", within)
    assert asked(**query, count_is="exactly") == (f"Chance of exactly {low}", exact.pmf(low))


@pytest.mark.parametrize(
    ("model", "key", "exact", "low", "high"),
    [
        ("normal", "value", stats.norm(37.1, 0.2 * 1.2**0.5), 37, 37.4),
        ("student", "value", stats.t(4, 37.1, (0.025 * 1.2) ** 0.5), 37, 37.4),
        ("exponential", "wait", stats.lomax(14, scale=1497), 30, 150),
    ],
)
def test_the_chance_of_a_measurement_or_a_wait(model, key, exact, low, high):
    query = {"model": model, "mean_vague": "true", f"at_least_{key}": low, f"at_most_{key}": high}
    assert asked(**query, value_is="at_least")[1] == exact.sf(low)
    assert asked(**query, value_is="at_most")[1] == exact.cdf(high)
    assert asked(**query, value_is="between")[1] == exact.cdf(high) - exact.cdf(low)


def test_at_most_none_is_a_question_and_ends_may_come_in_either_order():
    assert asked(count_is="at_most", future=3)[1] == stats.betabinom(3, 37, 73).pmf(0)
    assert asked(count_is="between", at_least=8, at_most=5)[0] == "Chance of 5 to 8"


@pytest.mark.parametrize("side", ["at_least", "at_most", "between"])
@pytest.mark.parametrize("example", PAGE.examples, ids=lambda each: each.title)
def test_a_question_starts_where_its_answer_is_in_doubt(example, side):
    s = PAGE.settings_for(example).changed({PAGE.tab: "predict"})
    s = editing.edited(PAGE, s, {PAGE.controls[key]: side for key in ("count_is", "value_is")})
    assert 5 < float(scene_from("conjugate_models", s, "predict").facts[0].value[:-1]) < 95


def test_the_noise_of_the_midges_wings():
    # A prior guess of 0.1 worth 4 readings, and one of 1.9 for the mean that is worth 1.
    wings = [1.64, 1.70, 1.72, 1.74, 1.82, 1.82, 1.82, 1.90, 2.08]
    squares = 4 * 0.01 + 8 * stats.tvar(wings) + 0.9 * (stats.tmean(wings) - 1.9) ** 2
    low, high = (x**0.5 for x in stats.invgamma(6.5, scale=squares / 2).interval(0.95))
    s = example_of("conjugate_models", "Midge")
    assert f"{low:.4f} and {high:.3f} mm" in text_of(scene_from("conjugate_models", s, "noise"))
    assert f"{(squares / 15) ** 0.5:.3f} mm" in scene_from("conjugate_models", s, "joint").answer
    assert "noise" not in [p.key for p in PAGE.open_tabs(settings_at("conjugate_models"))]
