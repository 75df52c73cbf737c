import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from bayeslab.inference.arms.allowance import allowance
from bayeslab.inference.observations import VAGUE, Events, Trials, Waits
from bayeslab.inference.variation import Units, beyond_known_noise, variation

Z = stats.norm.ppf(0.975)


@pytest.mark.parametrize(("kind", "variance"), [("rate", 0.09), ("count", 0.1)])
def test_equal_units_that_differ_give_the_t_interval_of_their_rates(kind, variance):
    totals, sizes = np.array([60.0, 140, 90, 150, 60]), np.full(5, 1000.0)
    half_width = Z * np.sqrt(variation(totals, sizes, kind) * variance / 5000)
    assert half_width == pytest.approx(stats.t.ppf(0.975, 4) * stats.sem(totals / sizes))


def test_equal_units_are_widened_exactly_when_pearsons_test_fires():
    counts = np.random.RandomState(0).poisson(30, (300, 12)).astype(float)
    widened = [variation(row, np.ones(12), "count") > 1 for row in counts]
    assert widened == list(stats.chisquare(counts, axis=1).pvalue < 0.1)
    assert 15 < sum(widened) < 45


@pytest.mark.parametrize(("totals", "sizes"), [([5], [50]), ([0, 0], [9, 9]), ([9, 9], [9, 9])])
def test_units_that_cannot_show_a_difference_are_left_alone(totals, sizes):
    assert variation(np.array(totals), np.array(sizes), "rate") == 1


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 10**6), st.floats(1e-3, 1e6)), min_size=1, max_size=20))
def test_the_unit_of_exposure_and_the_order_of_rows_make_no_difference(rows):
    events, exposure = np.array(rows).T
    found = variation(events, exposure, "count")
    assert 1 <= found < np.inf
    assert variation(events[::-1], 60 * exposure[::-1], "count") == pytest.approx(found, rel=1e-4)


def test_a_noise_that_is_too_small_for_the_readings_gives_way_to_their_t_interval():
    factor = beyond_known_noise(count=12, sd=5, noise=0.2)
    assert Z * 0.2 * factor**0.5 == pytest.approx(stats.t.ppf(0.975, 11) * 5)
    assert beyond_known_noise(count=12, sd=0.25, noise=0.2) == 1


def by_day(totals, sizes):
    arms, days = np.indices(np.shape(totals)).reshape(2, -1)
    return Units(np.ravel(totals).astype(float), np.ravel(sizes).astype(float), arms, days)


def test_a_changed_split_gives_the_mantel_haenszel_difference():
    totals, sizes = np.array([[380, 400], [15, 350]]), np.array([[9500, 5000], [500, 5000]])
    found = allowance(by_day(totals, sizes), "rate", np.zeros(2), levels=[])
    weights = sizes.prod(axis=0) / sizes.sum(axis=0)
    expected = np.average(np.diff(totals / sizes, axis=0)[0], weights=weights)
    fair = totals.sum(axis=1) / sizes.sum(axis=1) + found.adjustments
    assert found.uneven_split
    assert np.diff(fair)[0] == pytest.approx(expected)


def test_paired_means_get_the_variance_of_their_differences():
    random = np.random.RandomState(1)
    values = random.normal(random.normal(100, 20, 200), 2, (2, 200))
    sds = values.std(axis=1, ddof=1)
    found = allowance(by_day(values, np.ones((2, 200))), "measurement", sds, levels=[])
    error = np.sqrt((found.variations * sds**2 / 200).sum())
    assert error == pytest.approx(stats.sem(values[1] - values[0]), rel=0.01)


@pytest.mark.parametrize(
    ("seen", "size", "variance"),
    [
        (Events(40_000, 1000, variation=11, units=1000), 1, 11 * 40),
        (Trials(10_000, 100_000, variation=6, units=1000), 100, 6 * 9),
        (Trials(10_000, 100_000, variation=6, units=1000), 1, 0.09),
        (Waits(10_000, 50_000, variation=3, units=10_000), 1, 3 * 25),
    ],
)
def test_a_forecast_varies_as_much_as_the_units_did(seen, size, variance):
    assert seen.forecast(seen.update(VAGUE), size).sd ** 2 == pytest.approx(variance, rel=0.02)
