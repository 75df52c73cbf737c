"""Point estimates of a rate, of a mean, and of regression coefficients."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bayeslab import Beta, InputError
from bayeslab.inference.estimators import optimised_map, rate_error
from bayeslab.inference.regression import (
    coefficient_paths,
    penalised_map,
    penalty_strength,
    seeded_regression,
)
from tests.inference.strategies import betas, normals, scales, seeded, sizes

SCALES = np.geomspace(1e-3, 1e3, 25)


@seeded
@given(betas, st.integers(1, 40))
def test_the_error_is_the_sum_over_all_outcomes(prior, trials):
    k, truths = np.arange(trials + 1), np.array([0, 0.001, 0.3, 0.9, 1])
    a, b = prior.alpha + k, prior.beta + (trials - k)
    rising, falling = np.maximum(a - 1, 0), np.maximum(b - 1, 0)
    estimates = {"mle": k / trials, "mean": a / (a + b), "map": rising / (rising + falling)}
    for name, estimate in estimates.items():
        squares = stats.binom.pmf(k[:, None], trials, truths) * (estimate[:, None] - truths) ** 2
        got = rate_error(prior, name, trials=trials, true_rate=truths)
        assert got == pytest.approx(np.sqrt(squares.sum(axis=0)), rel=1e-7, abs=1e-14)


def test_with_no_data_only_a_prior_with_a_peak_has_a_map():
    assert rate_error(Beta(2, 2), "map", trials=0, true_rate=0.2) == pytest.approx(0.3)
    for estimator in ("map", "mle"):
        with pytest.raises(InputError, match="1 trial"):
            rate_error(Beta(1, 1), estimator, trials=0, true_rate=0.2)


@seeded
@given(normals, sizes, st.integers(-1000, 1000), scales)
def test_the_optimiser_finds_the_closed_form_map(prior, count, sample_mean, noise_sd):
    precisions = [prior.sd**-2, count / noise_sd**2]
    expected = np.average([prior.mean, sample_mean], weights=precisions)
    found = optimised_map(prior, count=count, sample_mean=sample_mean, noise_sd=noise_sd)
    assert found == pytest.approx(expected, abs=1e-7 * abs(prior.mean - sample_mean) + 1e-12)


@st.composite
def designs(draw):
    """Small whole numbers make ties, repeated columns and zero columns common."""
    random = np.random.RandomState(draw(st.integers(0, 10**6)))
    shape = draw(st.integers(1, 10)), draw(st.integers(1, 7))
    if draw(st.booleans()):
        return random.randint(-1, 2, shape) * 1.0, random.randint(-2, 3, shape[0]) * 1.0
    return random.normal(size=shape) + 3 * random.normal(size=(shape[0], 1)), random.rand(shape[0])


@seeded
@given(designs())
def test_the_lasso_meets_the_conditions_for_a_maximum(design):
    x, y = design
    paths = coefficient_paths(x, y, noise_sd=1, prior="laplace", scales=SCALES)
    pulls = (y - paths @ x.T) @ x * SCALES[:, None]
    assert (np.abs(pulls) <= 1 + 1e-7).all()
    assert pulls[paths != 0] == pytest.approx(np.sign(paths[paths != 0]), abs=1e-7)


@seeded
@given(designs())
def test_ridge_solves_the_penalised_normal_equations(design):
    x, y = design
    expected = np.linalg.solve(x.T @ x + 4 / 9 * np.eye(x.shape[1]), x.T @ y)
    got = penalised_map(x, y, noise_sd=2, prior="normal", prior_scale=3)
    assert got == pytest.approx(expected, rel=1e-9)


def test_the_lasso_soft_thresholds_orthogonal_features_to_exact_zeros():
    got = penalised_map(np.eye(4), [3, -3, 1, 0.5], noise_sd=1, prior="laplace", prior_scale=1)
    assert got.tolist() == [2, -2, 0, 0]


def test_the_penalty_stands_beside_the_residual_sum_of_squares():
    assert penalty_strength(noise_sd=2, prior="normal", prior_scale=4) == 0.25
    assert penalty_strength(noise_sd=2, prior="laplace", prior_scale=4) == 2


def test_seeded_rows_extend_and_recover_their_coefficients():
    x, y = seeded_regression(coefficients=(2, 0, -1), rows=2000, noise_sd=0.5, seed=1)
    few, _ = seeded_regression(coefficients=(2, 0, -1), rows=5, noise_sd=0.5, seed=1)
    assert (few == x[:5]).all()
    assert np.linalg.lstsq(x, y)[0] == pytest.approx([2, 0, -1], abs=0.05)


def test_outcomes_that_do_not_match_the_rows_are_an_input_error():
    with pytest.raises(InputError, match="each of the 3"):
        penalised_map(np.eye(2), [1, 2, 3], noise_sd=1, prior="normal", prior_scale=1)
