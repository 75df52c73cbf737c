"""Priors with two humps, and priors that rule rates out."""

import numpy as np
import pytest
from hypothesis import given
from scipy import integrate, stats

from bayeslab import Beta, InputError
from bayeslab.inference.distributions.mixture import Mixture
from bayeslab.inference.distributions.truncated import TruncatedBeta
from tests.inference.strategies import batches, betas, mixtures, seeded, truncations

TWO_HUMPS = Mixture((Beta(10, 30), Beta(30, 10)), (3, 1))


def assert_follows(belief, unscaled):
    """The belief's density, moments and quantiles are those of `unscaled`, by quadrature."""
    low, high = belief.support

    def area(weight, end=high):
        return integrate.quad(lambda x: weight(x) * unscaled(x), low, end, epsabs=0)[0]

    total = area(lambda x: 1)
    mean = area(lambda x: x) / total
    assert belief.mean == pytest.approx(mean, rel=1e-8)
    assert belief.sd**2 == pytest.approx(area(lambda x: (x - mean) ** 2) / total, rel=1e-7)
    assert belief.pdf(mean) == pytest.approx(unscaled(mean) / total, rel=1e-8)
    assert area(lambda x: 1, belief.interval(0.9)[1]) / total == pytest.approx(0.95, rel=1e-8)


def test_a_mixture_updates_as_prior_times_likelihood():
    def unscaled(x):
        return (3 * x**9 * (1 - x) ** 29 + x**29 * (1 - x) ** 9) * x**6 * (1 - x) ** 4

    posterior = TWO_HUMPS.update(successes=6, trials=10)
    assert_follows(posterior, unscaled)
    grid = np.linspace(0, 1, 200_001)
    assert posterior.mode == pytest.approx(grid[unscaled(grid).argmax()], abs=1e-5)


def test_a_mixture_updated_twice_equals_one_update():
    stepwise = TWO_HUMPS.update(successes=9, trials=10).update(successes=20, trials=70)
    assert stepwise.weights == pytest.approx(TWO_HUMPS.update(successes=29, trials=80).weights)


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


@pytest.mark.parametrize(("low", "high"), [(0, 0.5), (0.2, 0.3), (0.9, 1)])
def test_a_truncated_belief_updates_as_prior_times_likelihood(low, high):
    posterior = TruncatedBeta(Beta(2, 0.5), low, high).update(successes=7, trials=10)
    assert_follows(posterior, lambda x: x**8 * (1 - x) ** 2.5)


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
        lambda: Mixture((Beta(1, 1),), (1, 1)),
    ],
)
def test_an_impossible_prior_is_an_input_error(attempt):
    with pytest.raises(InputError):
        attempt()
