"""Each conjugate family's constructors and updates."""

import doctest
import importlib
import math
import subprocess
import sys
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import bayeslab
from bayeslab import Beta, Dirichlet, Gamma, InputError, Normal, NormalInverseGamma, StudentT
from tests.inference.strategies import (
    levels,
    magnitudes,
    scales,
    seeded,
    shapes,
)

samples = st.lists(st.integers(-1000, 1000).map(float), min_size=2, max_size=8)
REFERENCE = NormalInverseGamma.reference()


def summarised(values):
    sd = np.std(values, ddof=1)
    return {"count": len(values), "sample_mean": np.mean(values), "sample_sd": sd}


@seeded
@given(scales, scales, samples)
def test_normal_readings_one_by_one_equal_the_batch(prior_sd, noise_sd, values):
    belief = prior = Normal(3, prior_sd)
    for value in values:
        belief = belief.update(count=1, sample_mean=value, noise_sd=noise_sd)
    at_once = prior.update(count=len(values), sample_mean=np.mean(values), noise_sd=noise_sd)
    assert astuple(belief) == pytest.approx(astuple(at_once), rel=1e-12)
    weight = len(values) * prior_sd**2 / (len(values) * prior_sd**2 + noise_sd**2)
    assert at_once.mean == pytest.approx(weight * np.mean(values) + (1 - weight) * 3, rel=1e-12)


@seeded
@given(st.just(REFERENCE) | st.builds(NormalInverseGamma, *[shapes] * 4), samples, samples)
def test_two_updates_with_unknown_noise_equal_one(prior, first, second):
    stepwise = prior.update(**summarised(first)).update(**summarised(second))
    at_once = prior.update(**summarised(first + second))
    assert astuple(stepwise) == pytest.approx(astuple(at_once), rel=1e-11)


@pytest.mark.parametrize("values", [[74.001, 74.012, 73.995, 74.004], [5e5, 6.1e5, 4.4e5]])
def test_the_reference_prior_gives_the_usual_t_interval_on_any_scale(values):
    posterior = REFERENCE.scaled(4).update(**summarised(values))
    usual = stats.ttest_1samp(values, 0).confidence_interval(0.95)
    assert posterior.marginal.interval() == pytest.approx(tuple(usual), rel=1e-12)
    spread = np.std(values, ddof=1) * math.sqrt(1 / len(values) + 1 / 5)
    assert posterior.predictive(5).scale == pytest.approx(spread)


@seeded
@given(magnitudes(1e-9, 0.9), magnitudes(1e-4, 1e6), levels)
def test_a_prior_from_a_range_has_that_range(low, stretch, level):
    high = low * (1 + stretch) / (1 + low * stretch)
    priors = [family.from_range(low, high, level=level) for family in (Beta, Normal)]
    priors.append(StudentT.from_range(low, high, level=level, df=3))
    if level > 0.1:  # the middle 1% of a Gamma cannot span six orders of magnitude within floats
        priors.append(Gamma.from_range(low, high, level=level))
    for prior in priors:
        assert prior.interval(level) == pytest.approx((low, high), rel=1e-9, abs=1e-15)


def test_the_evidence_with_unknown_noise_is_a_multivariate_t():
    values, prior = [1.5, 4.0, 2.2, -0.3], NormalInverseGamma(2, 0.5, 3, 4)
    joint = stats.multivariate_t([2] * 4, 4 / 3 * (np.eye(4) + 1 / 0.5), df=6)
    assert prior.log_evidence(**summarised(values)) == pytest.approx(joint.logpdf(values), 1e-12)


def test_a_guess_sets_the_mean_and_the_weight():
    assert astuple(Beta.from_guess(0.05, worth=40)) == pytest.approx((2, 38))
    assert Gamma.from_guess(10, worth=2) == Gamma(20, 2)


def test_scaling_keeps_the_mean_and_multiplies_the_weight():
    assert Beta(2, 8).scaled(4) == Beta(8, 32)
    assert Gamma(2, 8).scaled(4) == Gamma(8, 32)
    assert Normal(2, 8).scaled(4) == Normal(2, 4)
    assert Dirichlet((1, 2)).scaled(4) == Dirichlet((4, 8))
    assert NormalInverseGamma(5, 1, 2, 3).scaled(4) == NormalInverseGamma(5, 4, 8, 12)


@pytest.mark.parametrize(
    ("alpha", "beta", "mode"),
    [(1, 1, None), (0.3, 0.8, None), (1, 5, 0), (0.5, 1, 0), (1, 0.5, 1), (5, 1, 1), (3, 5, 1 / 3)],
)
def test_the_beta_mode_is_the_true_maximum(alpha, beta, mode):
    assert Beta(alpha, beta).mode == mode


def test_heavy_tails_have_infinite_moments():
    assert Gamma(1, 1).waiting_time().mean == math.inf
    assert Gamma(2, 1).waiting_time().sd == math.inf
    assert StudentT(2, 0, 1).sd == math.inf


@pytest.mark.parametrize("alphas", [(1, 1, 1), (0.5, 4, 70), (728, 584, 138), (2e6, 1e6, 3)])
def test_dirichlet_contours_hold_the_stated_part_of_the_belief(alphas):
    draws = np.random.default_rng(0).dirichlet(alphas, 40_000)
    masses = (0.5, 0.9, 0.99)
    for mass, outline in zip(masses, Dirichlet(alphas).contours(masses), strict=True):
        edge = np.median(np.log(outline) @ alphas)
        assert np.mean(np.log(draws) @ alphas >= edge) == pytest.approx(mass, abs=0.01)


def test_the_chance_of_a_lead_is_a_binomial_tail_for_whole_weights():
    poll = Dirichlet((1, 1, 1)).update(counts=(727, 583, 137))
    assert poll.prob_leads(1, 0) == pytest.approx(stats.binom.sf(727, 1311, 0.5), rel=1e-11)
    assert poll.prob_leads(0, 1) + poll.prob_leads(1, 0) == pytest.approx(1)


def test_beliefs_are_hashable_and_store_floats():
    beliefs = [Beta(1, 2), Gamma(1, 2), Normal(1, 2), StudentT(1, 2, 3), REFERENCE]
    assert all(type(value) is float for belief in beliefs for value in astuple(belief))
    assert len({*beliefs, Beta(1.0, 2.0), Dirichlet((1, 2)), Dirichlet((1.0, 2.0))}) == 6


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Beta(0, 1), "alpha must be a number above 0, not 0"),
        (lambda: Beta(1, math.nan), "beta"),
        (lambda: Beta(1, 1).update(successes=1200, trials=10), "1,200 successes need"),
        (lambda: Beta(1, 1).update(successes=-1, trials=10), "0 or more"),
        (lambda: Beta(1, 1).predictive(2.5), "whole number"),
        (lambda: Beta.from_guess(1, worth=5), "below 1"),
        (lambda: Beta.from_range(0.3, 0.3), "must be below"),
        (lambda: Gamma(1, 1).update(events=3, exposure=0), "exposure above 0"),
        (lambda: Gamma.from_range(1e-3, 1e3, level=0.001), "Narrow the range"),
        (lambda: Normal(math.inf, 1), "finite"),
        (lambda: Normal(0, 1).update(count=1, sample_mean=0, noise_sd=0), "noise sd"),
        (lambda: REFERENCE.marginal, "2 readings"),
        (lambda: REFERENCE.update(count=1, sample_mean=3, sample_sd=0).marginal, "2 readings"),
        (lambda: REFERENCE.update(count=5, sample_mean=3, sample_sd=0).predictive(), "spread of 0"),
        (lambda: REFERENCE.log_evidence(count=2, sample_mean=3, sample_sd=1), "no evidence"),
        (lambda: bayeslab.compare([REFERENCE, REFERENCE]), "give its marginal"),
        (lambda: Dirichlet((1,)), "2 categories"),
        (lambda: Dirichlet((1, 1)).update(counts=(1, 2, 3)), "one count for each"),
        (lambda: bayeslab.bayes_rule([0, 1], [[1, 1], [1, 0]]), "rules out observation 2"),
        (lambda: bayeslab.bayes_rule([0, 0], []), "all 0"),
        (lambda: bayeslab.bayes_rule([1, 1], [[1]]), "each of the 2"),
    ],
)
def test_bad_input_gets_a_plain_message(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()


def test_bayes_rule_normalises_the_priors():
    beliefs = bayeslab.bayes_rule([30, 70], [[0.8, 0.1]])
    assert (*beliefs.posteriors, beliefs.evidence) == pytest.approx((24 / 31, 7 / 31, 0.31))


@pytest.mark.parametrize(
    "module",
    [
        "beta",
        "gamma",
        "normal",
        "normal_inverse_gamma",
        "dirichlet",
        "mixture",
    ],
)
def test_the_docstring_examples_are_true(module):
    result = doctest.testmod(importlib.import_module(f"bayeslab.inference.distributions.{module}"))
    assert result.attempted and not result.failed


def test_the_example_of_bayes_rule_is_true():
    assert doctest.testmod(importlib.import_module("bayeslab.inference.hypotheses")) == (0, 1)


def test_every_public_name_can_be_imported():
    assert all(hasattr(bayeslab, name) and name in dir(bayeslab) for name in bayeslab.__all__)
    assert not hasattr(bayeslab, "read_tables")


def test_importing_the_package_loads_nothing_slow():
    slow = {"pandas", "streamlit", "plotly", "scipy.stats", "scipy.optimize"}
    code = f"import sys, bayeslab; assert not {slow} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[3])
