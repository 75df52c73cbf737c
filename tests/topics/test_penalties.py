import numpy as np
import pytest

from bayeslab.inference.regression import seeded_regression
from tests.catalogue import scene_at


def solved(strength):
    """Ridge by the normal equations, on the page's default data."""
    x, y = seeded_regression(coefficients=(3, -2, 1, 0, 0), rows=40, noise_sd=2, seed=1)
    return np.linalg.solve(x.T @ x + strength * np.eye(5), x.T @ y)


def test_ridge_claims_only_that_the_coefficients_shrink_together():
    ridge, plain = solved(2**2 / 0.3**2), solved(0)
    assert abs(ridge[3]) > abs(plain[3])
    kept = np.linalg.norm(ridge) / np.linalg.norm(plain)
    answer = scene_at("map_vs_mle", "penalty").answer
    assert f"made-up data, the coefficients taken together shrink to {kept:.1%}" in answer


@pytest.mark.parametrize("scale", [0.001, 0.005, 0.3, 10])
def test_ridge_coefficients_are_rounded_once_and_never_to_zero(scale):
    scene = scene_at("map_vs_mle", "penalty", prior_scale=scale)
    for fact, row, value in zip(
        scene.facts, scene.tables[0].rows, solved(2**2 / scale**2), strict=True
    ):
        assert float(row[2].replace("−", "-")) == round(value, len(row[2].split(".")[1])) != 0
        assert float(fact.value.replace("−", "-")) == float(f"{value:.3g}")
