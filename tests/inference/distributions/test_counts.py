"""Predicted counts, from a handful to billions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from bayeslab import Beta, Gamma
from tests.inference.strategies import betas, levels, magnitudes, seeded, shapes, sizes

negative_binomials = st.builds(
    lambda shape, mean: Gamma(shape, shape).predictive(mean), shapes, magnitudes(1e-6, 1e9)
)
predictions = st.builds(Beta.predictive, betas, sizes) | negative_binomials


@pytest.mark.parametrize(
    ("counts", "twin"),
    [
        (Beta(8, 4).predictive(10), stats.betabinom(10, 8, 4)),
        (Beta(0.5, 3).predictive(2000), stats.betabinom(2000, 0.5, 3)),
        (Gamma(65, 6).predictive(2), stats.nbinom(65, 0.75)),
    ],
)
def test_ordinary_counts_agree_with_scipy(counts, twin):
    k = [-1, 0, 2.5, 7, 10, 11]
    assert counts.pmf(k) == pytest.approx(twin.pmf(k), rel=1e-10)
    assert counts.cdf(k) == pytest.approx(twin.cdf(k), rel=1e-10)
    assert (counts.mean, counts.sd) == pytest.approx((twin.mean(), twin.std()))
    assert counts.interval(0.9) == twin.interval(0.9)
    assert counts.prob_at_most(7.5) == pytest.approx(twin.cdf(7), rel=1e-10)
    assert counts.prob_at_least(7.5) == pytest.approx(twin.sf(7), rel=1e-10)


@seeded
@given(betas, st.integers(600, 20_000), st.integers(-6, 12))
def test_sums_over_runs_equal_sums_term_by_term(belief, trials, z):
    counts = belief.predictive(trials)
    k = min(max(round(counts.mean + z * counts.sd), 0), trials)
    terms = counts.pmf(np.arange(trials + 1))
    assert terms.sum() == pytest.approx(1, rel=1e-11)
    assert counts.prob_at_most(k) == pytest.approx(terms[: k + 1].sum(), rel=1e-9, abs=1e-300)
    assert counts.prob_at_least(k) == pytest.approx(terms[k:].sum(), rel=1e-9, abs=1e-300)


@seeded
@given(negative_binomials, st.integers(-6, 12))
def test_negative_binomial_tails_equal_the_incomplete_beta(counts, z):
    k = max(round(counts.mean + z * counts.sd), 1)
    if counts.scale < 1:
        expected = special.betainc(
            k, counts.shape * (1 + 2**-52), counts.scale / (1 + counts.scale)
        )
    else:
        expected = special.betaincc(counts.shape, k * (1 + 2**-52), 1 / (1 + counts.scale))
    assert counts.prob_at_least(k) == pytest.approx(expected, rel=1e-9, abs=1e-300)


def test_the_cdf_of_many_counts_holds_from_a_far_tail_to_the_top():
    counts, k = Gamma(5000, 1).predictive(3), np.arange(10_000.5, 18_000, 7)
    assert counts.cdf(k) == pytest.approx(stats.nbinom.cdf(k, 5000, 0.25), rel=1e-10, abs=0)
    np.testing.assert_equal(counts.cdf([[np.nan, -np.inf], [np.inf, -3]]), [[np.nan, 0], [1, 0]])


def test_a_flat_prior_predicts_every_count_of_a_billion_equally():
    counts = Beta(1, 1).predictive(10**9)
    assert counts.prob_at_most(123_456_789) == pytest.approx(123_456_790 / (10**9 + 1), rel=1e-12)
    assert counts.interval(0.9) == (50_000_000, 950_000_000)


@seeded
@given(predictions, levels)
def test_the_interval_is_the_narrowest_that_leaves_each_tail(counts, level):
    low, high = counts.interval(level)
    tail = (1 - level) / 2
    assert max(counts.prob_at_most(low - 1), counts.prob_at_least(high + 1)) <= tail * (1 + 1e-9)
    assert min(counts.prob_at_most(low), counts.prob_at_least(high)) >= tail * (1 - 1e-9)


@seeded
@given(predictions, st.sampled_from([1, 7, 60]))
def test_bars_are_adjoining_equal_bins_with_nearly_all_the_chance(counts, most):
    starts, ends, chances = counts.bars(most)
    assert 1 <= len(chances) <= most
    assert (starts[1:] == ends[:-1] + 1).all()
    assert len(set((ends - starts)[:-1])) <= 1
    assert 0.9997 <= chances.sum() <= 1 + 1e-10
    first = counts.prob_at_most(ends[0]) - counts.prob_at_most(starts[0] - 1)
    assert chances[0] == pytest.approx(first, abs=1e-10)


def test_bars_are_single_counts_where_they_fit():
    starts, ends, chances = Beta(1, 1).predictive(10).bars()
    assert starts.tolist() == ends.tolist() == list(range(11))
    assert chances == pytest.approx(1 / 11)


@pytest.mark.parametrize("counts", [Beta(2, 3).predictive(0), Gamma(2, 3).predictive(0)], ids=str)
def test_no_future_data_predicts_zero(counts):
    assert counts.pmf([0, 1]) == pytest.approx([1, 0])
    assert counts.interval() == (0, 0)
    assert (counts.prob_at_most(0), counts.prob_at_least(0), counts.sd) == (1, 1, 0)
