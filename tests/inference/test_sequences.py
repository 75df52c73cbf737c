"""Seeded data and beliefs followed step by step."""

import numpy as np
import pytest
from hypothesis import given
from scipy import stats

from bayeslab import Beta, InputError
from bayeslab.inference.sequences import (
    belief_path,
    draws,
    flips,
    grid_posterior,
    hidden_rate,
    repeated_successes,
    shuffled,
)
from tests.inference.strategies import batches, betas, rates, seeded, sizes


def test_a_longer_run_extends_a_shorter_one():
    assert (flips(rate=0.7, count=99, seed=3)[:7] == flips(rate=0.7, count=7, seed=3)).all()
    assert (draws(mean=5, sd=2, count=99, seed=3)[:7] == draws(mean=5, sd=2, count=7, seed=3)).all()


def test_raising_the_rate_only_turns_tails_to_heads():
    runs = np.array([flips(rate=rate, count=5000, seed=1) for rate in (0, 0.3, 0.7, 1)])
    assert (np.diff(runs, axis=0) >= 0).all()
    assert runs.mean(axis=1) == pytest.approx([0, 0.3, 0.7, 1], abs=0.02)


def test_a_stored_seed_keeps_its_data():
    # These are a record, not a derivation: a change here breaks links that people have saved.
    assert flips(rate=0.7, count=10, seed=1).tolist() == [0, 1, 1, 1, 0, 1, 1, 1, 1, 0]
    assert draws(mean=0, sd=1, count=2, seed=1) == pytest.approx([-0.92356155, 0.3010065])
    assert repeated_successes(trials=10, rate=0.7, repeats=5, seed=1).tolist() == [8, 6, 7, 5, 9]
    assert shuffled(5, seed=1).tolist() == [4, 1, 2, 0, 3]
    assert [hidden_rate(seed) for seed in (0, 1, 2, 10**20)] == [0.84, 0.72, 0.51, 0.47]


def test_the_hidden_rate_follows_neither_the_seed_nor_its_flips():
    hidden = np.array([hidden_rate(seed) for seed in range(600)])
    first_flips = [flips(rate=0.5, count=1, seed=seed)[0] for seed in range(600)]
    assert (hidden.min(), hidden.max()) == (0.15, 0.85)
    assert (hidden == hidden.round(2)).all()
    for other in (np.arange(600), np.roll(hidden, 1), first_flips):
        assert abs(np.corrcoef(hidden, other)[0, 1]) < 0.15


@pytest.mark.parametrize(("trials", "rate"), [(10, 0.7), (10**9, 3e-9), (10**9, 0.3)])
def test_repeated_experiments_follow_the_binomial(trials, rate):
    counts = repeated_successes(trials=trials, rate=rate, repeats=5000, seed=2)
    marks = stats.binom.ppf([0.05, 0.3, 0.5, 0.9], trials, rate)
    seen = (counts[:, None] <= marks).mean(axis=0)
    assert seen == pytest.approx(stats.binom.cdf(marks, trials, rate), abs=0.02)


@seeded
@given(sizes, rates)
def test_repeated_successes_are_possible_counts(trials, rate):
    counts = repeated_successes(trials=trials, rate=rate, repeats=20, seed=0)
    assert ((counts >= 0) & (counts <= trials) & (counts == counts.round())).all()


def test_a_path_holds_each_posterior_mean_and_interval():
    successes, trials = np.array([0.0, 3, 8, 12]), np.array([0.0, 10, 20, 30])
    means, lows, highs = belief_path(Beta(1, 2), successes=successes, trials=trials, level=0.9)
    twin = stats.beta(1 + successes, 2 + trials - successes)
    assert np.array([means, lows, highs]) == pytest.approx(
        np.array([twin.mean(), *twin.interval(0.9)])
    )


@pytest.mark.parametrize(
    ("prior", "successes", "trials"),
    [(Beta(0.5, 0.5), 7, 10), (Beta(1, 1), 2000, 4000), (Beta(9000, 1000), 1000, 10_000)],
    ids=str,
)
def test_the_grid_finds_the_exact_posterior(prior, successes, trials):
    midpoints, chances = grid_posterior(prior, successes=successes, trials=trials, cells=5000)
    twin = stats.beta(prior.alpha + successes, prior.beta + trials - successes)
    assert np.cumsum(chances) == pytest.approx(twin.cdf(midpoints + 1e-4), abs=0.02)


@seeded
@given(betas, batches)
def test_grid_chances_sum_to_one(prior, data):
    _, chances = grid_posterior(prior, **data, cells=50)
    assert (chances >= 0).all()
    assert chances.sum() == pytest.approx(1)


def test_a_path_names_an_impossible_total():
    with pytest.raises(InputError, match="5 successes"):
        belief_path(Beta(1, 1), successes=[1, 5], trials=[2, 4], level=0.9)


def test_a_negative_seed_is_an_input_error():
    with pytest.raises(InputError, match="seed"):
        hidden_rate(-1)
