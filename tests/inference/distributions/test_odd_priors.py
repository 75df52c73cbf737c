"""Priors with two humps, and priors that rule rates out."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bayeslab import Beta, Dirichlet, InputError, Mixture, TruncatedBeta
from tests.inference.strategies import batches, betas, mixtures, seeded, truncations

TWO_HUMPS = Mixture((Beta(10, 30), Beta(30, 10)), (3, 1))


def test_the_mode_of_a_mixture_is_its_highest_point():
    x = np.linspace(0, 1, 200_001)
    unscaled = (3 * x**9 * (1 - x) ** 29 + x**29 * (1 - x) ** 9) * x**6 * (1 - x) ** 4
    mode = TWO_HUMPS.update(successes=6, trials=10).mode
    assert mode == pytest.approx(x[unscaled.argmax()], abs=1e-5)


def test_two_humps_have_no_single_hdi_until_the_data_choose_one():
    assert TWO_HUMPS.hdi() is None
    assert TWO_HUMPS.update(successes=700, trials=1000).hdi() == pytest.approx(
        Beta(730, 310).hdi(), abs=1e-4
    )


@seeded
@given(mixtures | truncations, batches)
def test_any_data_leave_a_belief_that_can_be_drawn(prior, data):
    posterior = prior.update(**data)
    low, high = posterior.interval()
    assert prior.support[0] <= low <= high <= prior.support[1]
    assert np.isfinite(posterior.curve()).all()


@seeded
@given(mixtures | truncations, st.sampled_from([600, 10**5, 10**9]))
def test_predictions_hold_all_of_the_chance_at_any_size(prior, trials):
    forecast = prior.predictive(trials)
    firsts, lasts, chances = forecast.bars()
    assert 0.9997 <= chances.sum() <= 1 + 1e-6
    assert chances @ firsts - 2e-4 * trials <= forecast.mean <= chances @ lasts + 2e-4 * trials


@seeded
@given(betas)
def test_truncating_nothing_keeps_the_moments(base):
    whole = TruncatedBeta(base, 0, 1)
    assert (whole.mean, whole.sd) == pytest.approx((base.mean, base.sd), rel=1e-6, abs=0)


def test_data_far_outside_the_range_pile_up_against_its_end():
    posterior = TruncatedBeta(Beta(1, 1), 0, 0.5).update(successes=700_000, trials=1_000_000)
    gap = stats.expon(scale=1 / 800_000)  # the log density's slope at 0.5 is 800,000
    assert posterior.mode == 0.5
    assert (0.5 - posterior.mean, posterior.sd) == pytest.approx([gap.mean()] * 2, rel=1e-4)
    assert 0.5 - np.array(posterior.interval()) == pytest.approx(gap.ppf([0.975, 0.025]), rel=1e-4)
    assert posterior.prob_above(0.5) == 0


@pytest.mark.parametrize(("low", "high", "mode"), [(0.1, 0.4, 0.1), (0.6, 1, 1), (0.1, 0.9, None)])
def test_a_piece_of_a_u_has_a_mode_only_on_one_side(low, high, mode):
    assert TruncatedBeta(Beta(0.5, 0.5), low, high).mode == mode


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: TruncatedBeta(Beta(1, 1), 0.5, 0.5),
        lambda: TruncatedBeta(Beta(1, 1), 0, 2),
        lambda: Mixture((Beta(1, 1),), (0,)),
        lambda: Mixture((Beta(1, 1), Dirichlet((1, 1))), (1, 1)),
        lambda: Mixture((Beta(1, 1),), (1, 1)),
    ],
)
def test_an_impossible_prior_is_an_input_error(attempt):
    with pytest.raises(InputError):
        attempt()
