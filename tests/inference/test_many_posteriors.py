"""Many posteriors at once agree with one at a time, and so do the answers built on them."""

import numpy as np
import pytest
from scipy import stats

from bayeslab import Beta, Mixture, Points, Uniform
from bayeslab.inference import classical, sequences
from bayeslab.inference.estimators import rate_error, trials_to_agree
from bayeslab.inference.many_posteriors import posteriors
from bayeslab.inference.observations import Trials
from tests.inference.distributions.test_any_prior import PRIORS

every_prior = pytest.mark.parametrize("prior", [pair[0] for pair in PRIORS.values()], ids=PRIORS)
DATA = [(0, 0), (0, 3), (3, 3), (7, 10), (90, 210), (0, 10**6), (43 * 10**7, 10**9)]
RATES = np.array([0.003, 0.1, 0.45, 0.5, 0.8])


@every_prior
def test_they_agree_with_one_update_at_a_time(prior):
    successes, trials = np.transpose(DATA)
    found = posteriors(prior, successes=successes, trials=trials)
    lows, highs = found.intervals(0.9)
    for i, data in enumerate(DATA):
        one = Trials(*data).posterior(prior)
        close = {"rel": 1e-12, "abs": 1e-5 * one.sd}
        assert [found.means[i], lows[i], highs[i]] == pytest.approx(
            [one.mean, *one.interval(0.9)], **close
        )
        if data[1]:
            assert found.modes[i] == pytest.approx(one.mode, abs=1e-2 * one.sd + 1e-12)


@every_prior
def test_coverage_and_error_are_sums_over_every_outcome(prior):
    each = [Trials(k, 25).posterior(prior) for k in range(26)]
    chances = stats.binom.pmf(np.arange(26), 25, RATES[:, None])
    lows, highs = np.transpose([one.interval(0.9) for one in each])
    caught = (lows <= RATES[:, None]) & (RATES[:, None] <= highs)
    assert classical.coverage(prior, trials=25, true_rate=RATES, level=0.9) == pytest.approx(
        (chances * caught).sum(axis=1), abs=1e-10
    )
    for estimator, name in (("mean", "mean"), ("map", "mode")):
        misses = np.array([getattr(one, name) for one in each]) - RATES[:, None]
        assert rate_error(prior, estimator, trials=25, true_rate=RATES) == pytest.approx(
            np.sqrt((chances * misses**2).sum(axis=1)), rel=1e-4
        )


@pytest.mark.parametrize("trials", [40, 3000, 10**9])
def test_a_uniform_prior_answers_as_the_flat_beta_does(trials):
    flat, twin = Uniform(0, 1), Beta(1, 1)
    sample = {"trials": trials, "true_rate": RATES}
    assert classical.coverage(flat, **sample, level=0.95) == pytest.approx(
        classical.coverage(twin, **sample, level=0.95), abs=1e-8
    )
    assert rate_error(flat, "mean", **sample) == pytest.approx(
        rate_error(twin, "mean", **sample), rel=1e-5
    )
    data = {"successes": trials // 4, "trials": trials}
    assert sequences.grid_posterior(flat, **data, cells=30)[1] == pytest.approx(
        sequences.grid_posterior(twin, **data, cells=30)[1], rel=1e-6
    )
    assert classical.log_bayes_factor(flat, **data, null_rate=0.25) == pytest.approx(
        classical.log_bayes_factor(twin, **data, null_rate=0.25), rel=1e-8
    )
    assert trials_to_agree(flat, 0.705) == trials_to_agree(twin, 0.705) == 39


def test_a_prior_that_rules_out_the_share_never_agrees_with_it():
    assert trials_to_agree(Uniform(0, 0.5), 0.7) is None


def test_a_cell_holds_the_atom_on_its_upper_edge():
    prior = Mixture([Points([0, 0.3], [1, 1]), Uniform(0, 1)], [1, 1])
    _, chances = sequences.grid_posterior(prior, successes=0, trials=0, cells=10)
    assert chances == pytest.approx([0.3, 0.05, 0.3, *[0.05] * 7])
