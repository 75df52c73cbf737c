"""Shapes, drift and rounding, against distributions and formulas that scipy or a book gives."""

import numpy as np
import pytest
from scipy import integrate, stats

from bayeslab.inference.capability import gauge
from bayeslab.inference.capability.drift import Subgroups, drift
from bayeslab.inference.capability.process import Process
from bayeslab.inference.capability.shapes import Shape
from bayeslab.inference.capability.study import study

U = np.linspace(-1.2, 4, 9)


def mixture(weights, means, sds):
    """With a mean of 0 and an sd of 1."""
    weights, means, sds = map(np.array, (weights, means, sds))
    mean = weights @ means
    sd = np.sqrt(weights @ (sds**2 + (means - mean) ** 2))
    return stats.Mixture(
        [stats.Normal(mu=(m - mean) / sd, sigma=s / sd) for m, s in zip(means, sds, strict=True)],
        weights=weights,
    )


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        (Shape("tailed", 1, 0.3, 0.7, -0.5, 1.2), stats.johnsonsu(-3 / 7, 1 / 0.7, -0.5, 1.2)),
        (Shape("bounded", 1, 0.2, 0.5, -1.5, 0), stats.lognorm(0.5, -1.5, np.exp(0.2))),
        (Shape("radial", 1, 0, 1, -1.5, 2), stats.rayleigh(-1.5, 1.5 / np.sqrt(np.pi / 2))),
        (Shape("student", 1, 0, 1, 0.8, 5), stats.t(5, 0, 0.8)),
        (Shape("humps", 1, 0, 1, 3, 0.3), mixture([0.7, 0.3], [0, 3], [1, 1])),
        (Shape("wild", 1, 0, 1, 6, 0.02), mixture([0.98, 0.02], [0, 0], [1, 6])),
    ],
    ids=lambda each: getattr(each, "family", ""),
)
def test_each_shape_is_the_distribution_that_it_is_named_for(shape, expected):
    scores, slopes = shape.scored(U)
    assert shape.is_sound
    assert stats.norm.cdf(scores) == pytest.approx(expected.cdf(U))
    assert stats.norm.pdf(scores) * np.exp(slopes) == pytest.approx(
        expected.pdf(U), rel=1e-6, abs=0
    )


def test_the_curve_of_parts_to_come_has_an_area_of_one():
    shapes = Shape("tailed", 2, 0.3, 0.7, -0.5, 1.2), Shape("humps", 1, 0, 1, 3, 0.3)
    x = np.linspace(-300, 300, 60_001)
    heights = Process(5, 2, 20, 30, shapes, 1.1).density(x)
    assert integrate.trapezoid(heights, x) == pytest.approx(1, abs=1e-4)


def test_many_subgroups_are_worth_what_the_analysis_of_variance_says():
    """With half the variance between subgroups of 5: Kish's design effect, and Satterthwaite."""
    random, places = np.random.default_rng(0), np.repeat(np.arange(4000), 5)
    values = random.normal(random.normal(size=4000)[places])
    found = drift(Subgroups.of(values, np.ones(20_000), None, places))
    assert list(found) == pytest.approx([1 + 4 / 2, 1 + 4 / 4, 1], rel=0.06)


def test_rounded_readings_give_back_the_sd_of_the_parts():
    parts = stats.norm(0.3, 0.5).ppf(np.linspace(0, 1, 2001)[1:-1])
    assert gauge.step_of(parts.round()) == 1
    assert gauge.step_of(parts) == 0
    assert gauge.unrounded(parts.round(), 1).std() == pytest.approx(parts.std(), rel=0.01)


@pytest.mark.parametrize("seed", range(100))
def test_any_readings_give_shapes_that_a_link_takes_back(seed):
    random = np.random.default_rng(seed)
    count = int(random.choice([2, 3, 8, 9, 30, 700]))
    draws = [random.normal, random.exponential, random.standard_cauchy, random.uniform]
    values = draws[seed % 4](size=count) ** random.choice([1, 3])
    values += (seed % 5 == 0) * random.choice([5, 50, 5000]) * (random.random(count) < 0.4)
    values = np.round(values, random.choice([0, 1, 9])) + random.choice([0, 0, 1e6])
    found = study(values, np.ones(count), None, np.arange(count) // random.choice([1, 4]))
    assert np.isfinite([*found.drift, found.step]).all()
    assert all(shape.is_sound for shape in found.shapes)
