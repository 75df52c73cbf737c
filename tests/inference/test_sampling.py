"""Metropolis against the textbook's loop, and its diagnostics against ArviZ 0.23."""

import math

import numpy as np
import pytest
from scipy import stats
from scipy.signal import lfilter

from bayeslab import Beta, Gamma, Mixture, Points, StudentT
from bayeslab.inference.sampling.diagnostics import mixing
from bayeslab.inference.sampling.metropolis import luck, metropolis


def two_humps(x):
    return np.log(0.3 * stats.beta(8, 30).pdf(x) + 0.7 * stats.beta(30, 8).pdf(x))


@pytest.mark.parametrize(
    ("belief", "log_height", "start", "size"),
    [
        (Beta(8, 4), stats.beta(8, 4).logpdf, 0.3, 0.25),
        (Gamma(3, 1e-4), stats.gamma(3, scale=1e4).logpdf, 5e3, 4e4),
        (StudentT(3, 1e6, 0.01), stats.t(3, 1e6, 0.01).logpdf, 1e6, 0.03),
        (Mixture([Beta(8, 30), Beta(30, 8)], [0.3, 0.7]), two_humps, 0.2, 0.3),
    ],
)
def test_the_chain_is_that_of_the_plain_algorithm_with_the_same_luck(
    belief, log_height, start, size
):
    path = [start]
    with np.errstate(divide="ignore"):
        for move, roll in zip(*luck(7, 0, 150), strict=True):
            there = path[-1] + size * move
            moves = math.log(roll) < log_height(there) - log_height(path[-1])
            path.append(there if moves else path[-1])
    (chain,) = metropolis(belief, [start], step_size=size, steps=150, seed=7)
    assert chain.values == pytest.approx(path, rel=1e-12)
    assert list(chain.accepted) == list(np.diff(path) != 0)


@pytest.mark.parametrize(
    ("belief", "size", "chances"),
    [
        (Points((4, 6, 20), (0.2, 0.5, 0.3)), 10, {4: 0.2, 6: 0.5, 20: 0.3}),
        (Mixture([Points((0.5,), (1,)), Beta(2, 2)], [0.35, 0.65]), 0.4, {0.5: 0.35}),
    ],
)
def test_a_chain_stands_on_single_values_as_often_as_they_are_likely(belief, size, chances):
    (chain,) = metropolis(belief, [belief.median], step_size=size, steps=60_000, seed=1)
    found = {value: np.mean(chain.values == value) for value in chances}
    assert found == pytest.approx(chances, abs=0.02)
    assert chain.values.mean() == pytest.approx(belief.mean, abs=0.04 * belief.sd)


def test_more_steps_leave_the_earlier_ones_alone():
    (short,), (long,) = (
        metropolis(Beta(2, 5), [0.5], step_size=0.3, steps=steps, seed=3) for steps in (20, 500)
    )
    assert list(long.values[:21]) == list(short.values)


@pytest.mark.parametrize(
    ("memory", "shift", "scale", "r_hat", "size"),
    [
        (0, 0, 1, 1.001968, 2430.0),
        (0.8, 0, 1, 1.029846, 167.7),
        (0.95, 0, 1, 1.121532, 28.7),
        (0.5, 1, 1, 1.097461, 29.5),
        (0.5, 0, 3, 1.133481, 801.4),
    ],
)
def test_r_hat_and_the_effective_size_agree_with_arviz(memory, shift, scale, r_hat, size):
    chains = lfilter([1], [1, -memory], np.random.RandomState(5).standard_normal((4, 600)), axis=1)
    chains[0] = chains[0] * scale + shift
    found = mixing(chains.round(1))
    assert found.r_hat == pytest.approx(r_hat, abs=1e-6)
    # ArviZ also counts the first half of the pair at which the sum stops.
    assert found.effective_size == pytest.approx(size, rel=0.03)


def test_chains_that_never_move_have_not_mixed():
    assert mixing(np.ones((4, 50))).r_hat == math.inf
