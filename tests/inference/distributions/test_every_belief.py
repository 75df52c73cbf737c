"""One suite for every belief. A new family joins it with a line in `BELIEFS`.

References come from `scipy.integrate` on prior times likelihood, with scipy's likelihoods.
"""

import math
import pickle
from dataclasses import dataclass
from functools import cache

import numpy as np
import pytest
from scipy import integrate, stats

from bayeslab import (
    Beta,
    Dirichlet,
    Gamma,
    InputError,
    Mixture,
    Normal,
    NormalInverseGamma,
    StudentT,
    TruncatedBeta,
    compare,
    difference,
    has_lift,
    lift,
)


@dataclass
class Data:
    """Two batches, their sum, how to predict the first, and its likelihood."""

    first: dict
    second: dict
    both: dict
    size: dict
    outcome: float
    likelihood: object = None


TRIALS = Data(
    *({"successes": k, "trials": n} for k, n in [(6, 10), (9, 30), (15, 40)]),
    {"trials": 10},
    6,
    lambda x: stats.binom.pmf(6, 10, x),
)
EVENTS = Data(
    *({"events": k, "exposure": t} for k, t in [(7, 2.5), (0, 1), (7, 3.5)]),
    {"exposure": 2.5},
    7,
    lambda x: stats.poisson.pmf(7, 2.5 * x),
)
READINGS = Data(
    *({"count": n, "sample_mean": m, "noise_sd": 2} for n, m in [(4, 1), (2, 4), (6, 2)]),
    {"count": 4, "noise_sd": 2},
    1,
    lambda x: stats.norm.pdf(1, x, 1),
)
NOISY_READINGS = Data(
    *(
        {"count": n, "sample_mean": m, "sample_sd": sd}
        for n, m, sd in [(1, 1, 0), (2, 4, 2**0.5), (3, 3, 2)]
    ),
    {"count": 1},
    1,
)
TALLIES = Data(*({"counts": c} for c in [(3, 0, 5), (1, 2, 0), (4, 2, 5)]), {"trials": 8}, 3)

HUMPS = Mixture([Beta(10, 30), Beta(30, 10)], [3, 1])
BELIEFS = {
    "Beta(2, 8)": (Beta(2, 8), TRIALS),
    "Beta(0.5, 1.5)": (Beta(0.5, 1.5), TRIALS),
    "Gamma(3, 2)": (Gamma(3, 2), EVENTS),
    "Gamma(0.5, 1)": (Gamma(0.5, 1), EVENTS),
    "Normal(5, sd 1.5)": (Normal(5, 1.5), READINGS),
    "Beta(2, 0.5) from 0.2 to 0.7": (TruncatedBeta(Beta(2, 0.5), 0.2, 0.7), TRIALS),
    "Beta(3, 1) from 0 to 0.5": (TruncatedBeta(Beta(3, 1), 0, 0.5), TRIALS),
    "0.75 × Beta(10, 30) + 0.25 × Beta(30, 10)": (HUMPS, TRIALS),
    "0.5 × Beta(1, 1) from 0.1 to 0.2 + 0.5 × (0.75 × Beta(10, 30) + 0.25 × Beta(30, 10))": (
        Mixture([TruncatedBeta(Beta(1, 1), 0.1, 0.2), HUMPS], [1, 1]),
        TRIALS,
    ),
    "0.9 × Gamma(40, 20) + 0.1 × Gamma(2, 0.5)": (
        Mixture([Gamma(40, 20), Gamma(2, 0.5)], [9, 1]),
        EVENTS,
    ),
    "0.5 × Normal(-3, sd 1) + 0.5 × Normal(2, sd 0.5)": (
        Mixture([Normal(-3, 1), Normal(2, 0.5)], [1, 1]),
        READINGS,
    ),
    "t(6 df, centre 2, scale 0.57735)": (NormalInverseGamma(2, 4, 3, 4), NOISY_READINGS),
    "Dirichlet(1, 2, 0.5)": (Dirichlet((1, 2, 0.5)), TALLIES),
}
DISTRIBUTIONS = [belief for belief, data in BELIEFS.values() if data.likelihood]
DISTRIBUTIONS += [StudentT(6, 4, 0.5), Gamma(6, 7).waiting_time(3)]
RIVALS = [Beta(4, 6), Gamma(4, 3), Normal(0.6, 0.4), TruncatedBeta(Beta(1, 1), 0.1, 0.45), HUMPS]
JUMPS = [0, 0.1, 0.2, 0.45, 0.5, 0.7, 1]

every_belief = pytest.mark.parametrize(("prior", "data"), BELIEFS.values(), ids=BELIEFS)
every_distribution = pytest.mark.parametrize("belief", DISTRIBUTIONS, ids=lambda b: b.notation())


def about_one_number(belief):
    return belief.marginal(0) if isinstance(belief, Dirichlet) else belief.marginal


def summary(belief):
    belief = about_one_number(belief)
    return belief.mean, belief.sd, *belief.interval()


@cache
def landmarks(belief):
    return (*belief.quantile([0, 0.01, 0.3, 0.7, 0.99, 1]), *JUMPS)


def integral(function, belief, cuts=()):
    """Over the belief's support, in pieces that end wherever a density here jumps."""
    ends = np.unique(np.clip([*landmarks(belief), *cuts], *belief.support).round(13))
    pieces = integrate.tanhsinh(function, ends[:-1], ends[1:], atol=1e-14, minlevel=4, maxlevel=6)
    return pieces.integral.sum()


def average(function, belief, cuts=()):
    return integral(lambda x: function(x) * belief.pdf(x), belief, cuts)


@pytest.mark.parametrize("name", BELIEFS)
def test_it_names_itself(name):
    assert BELIEFS[name][0].notation() == name


@every_belief
def test_batch_by_batch_equals_at_once(prior, data):
    stepwise = prior.update(**data.first).update(**data.second)
    assert summary(stepwise) == pytest.approx(summary(prior.update(**data.both)), rel=1e-11)
    assert summary(stepwise) != pytest.approx(summary(prior), rel=1e-3)


@every_belief
def test_the_evidence_is_the_prior_predictive(prior, data):
    forecast = prior.predictive(**data.size)
    if data is TALLIES:
        assert forecast[0].pmf(3) == pytest.approx(stats.betabinom.pmf(3, 8, 1, 2.5))
        expected = stats.dirichlet_multinomial.pmf(data.first["counts"], prior.alphas, 8)
    else:
        expected = (forecast.pmf if data in (TRIALS, EVENTS) else forecast.pdf)(data.outcome)
    assert math.exp(prior.log_evidence(**data.first)) == pytest.approx(expected, rel=1e-11)
    if data.likelihood:
        assert expected == pytest.approx(average(data.likelihood, prior), rel=1e-9)


@pytest.mark.parametrize("weight", [1, 0.37])
@pytest.mark.parametrize("name", [name for name, (_, data) in BELIEFS.items() if data.likelihood])
def test_the_posterior_is_prior_times_likelihood_to_the_power_of_the_weight(name, weight):
    prior, data = BELIEFS[name]
    x = prior.quantile([0.1, 0.5, 0.95])
    total = average(lambda x: data.likelihood(x) ** weight, prior)
    expected = prior.pdf(x) * data.likelihood(x) ** weight / total
    assert prior.update(**data.first, weight=weight).pdf(x) == pytest.approx(expected, rel=1e-8)


@every_belief
@pytest.mark.parametrize("weight", [0, -1, math.nan, math.inf])
def test_a_weight_must_be_above_zero(prior, data, weight):
    with pytest.raises(InputError, match="weight must be a number above 0"):
        prior.update(**data.first, weight=weight)


@every_belief
def test_a_fraction_of_an_observation_is_refused(prior, data):
    name = next(iter(data.first))
    with pytest.raises(InputError, match=r"whole number, not 0\.35"):
        prior.update(**data.first | {name: (0.35, 1, 1) if data is TALLIES else 0.35})


@every_belief
def test_a_firmer_belief_is_narrower(prior, data):
    assert about_one_number(prior.scaled(4)).sd < about_one_number(prior).sd
    assert summary(prior.scaled(4).scaled(0.25)) == pytest.approx(summary(prior))


@pytest.mark.parametrize("size", [0, 1, 40, 3000])
@pytest.mark.parametrize(
    "name", [n for n, (_, data) in BELIEFS.items() if data in (TRIALS, EVENTS)]
)
def test_predicted_counts_agree_with_a_sum_term_by_term(name, size):
    forecast = BELIEFS[name][0].predictive(size)
    k = np.arange(size + 1 if BELIEFS[name][1] is TRIALS else 80 * size + 1)
    pmf = forecast.pmf(k)
    assert pmf.sum() == pytest.approx(1, rel=1e-10)
    assert forecast.mean == pytest.approx(pmf @ k, rel=1e-9)
    assert forecast.sd**2 == pytest.approx(pmf @ (k - forecast.mean) ** 2, rel=1e-8)
    ends = np.searchsorted(pmf.cumsum(), [0.025, 0.975])
    assert forecast.interval() == tuple(ends)
    for end in (*ends, size // 2, 3 * size // 4):
        assert forecast.prob_at_most(end) == pytest.approx(pmf[: end + 1].sum(), rel=1e-8, abs=0)
        assert forecast.prob_at_least(end) == pytest.approx(pmf[end:].sum(), rel=1e-8, abs=0)


@every_distribution
def test_moments_and_quantiles_agree_with_quadrature(belief):
    assert belief.mean == pytest.approx(average(lambda x: x, belief), rel=1e-9)
    assert belief.sd**2 == pytest.approx(average(lambda x: (x - belief.mean) ** 2, belief), 1e-8)
    for p in (0.001, 0.4, 0.95):
        end = belief.quantile(p)
        assert belief.cdf(end) == pytest.approx(p, rel=1e-10)
        assert average(lambda x, end=end: x < end, belief, [end]) == pytest.approx(p, rel=1e-8)


@every_distribution
@pytest.mark.parametrize("rival", RIVALS, ids=lambda rival: rival.notation())
def test_any_two_beliefs_compare_as_brute_force_says(belief, rival):
    def below(factor, shift):
        cuts = (np.array(landmarks(rival)) - shift) / factor
        return average(lambda x: rival.cdf(factor * x + shift), belief, cuts)

    found = compare([belief, rival])
    assert found.best[0] == pytest.approx(below(1, 0), abs=1e-9)
    whole_line = Normal(0, 1)
    cuts = landmarks(belief) + landmarks(rival)
    loss = integral(lambda x: belief.cdf(x) * rival.sf(x), whole_line, cuts)
    assert found.loss == pytest.approx([loss, loss + belief.mean - rival.mean], abs=1e-9)
    assert compare([belief, rival], lower_is_better=True).best == pytest.approx(found.best[::-1])

    chances = [0.025, 0.6, 0.975]
    gaps = difference(belief, rival).quantile(chances)
    assert [below(1, gap) for gap in gaps] == pytest.approx(chances, abs=1e-8)
    if belief.support[0] >= 0:
        lifts = lift(belief, rival).quantile(chances)
        assert [below(1 + x, 0) for x in lifts] == pytest.approx(chances, abs=1e-8)


@every_distribution
def test_a_stored_belief_answers_as_the_original_did(belief):
    before = difference(belief, belief)
    stored = pickle.loads(pickle.dumps(belief))
    assert stored == belief
    assert difference(stored, belief).interval() == before.interval()


@every_distribution
def test_the_mean_lift_exists_only_for_a_control_that_keeps_away_from_zero(belief):
    assert has_lift(belief) == (belief.quantile(0.001) > 0)
    if has_lift(belief):
        mean = lift(belief, Beta(4, 6)).mean
        if belief.pdf(0) > 0:
            assert mean is None
        else:
            assert mean == pytest.approx(0.4 * average(lambda x: 1 / x, belief) - 1, rel=1e-8)


VARIABLES = [
    *DISTRIBUTIONS,
    *(prior.predictive(**data.size) for prior, data in BELIEFS.values() if data is not TALLIES),
    *(
        contrast(*pair)
        for contrast in (difference, lift)
        for pair in [
            (Beta(49, 453), Beta(64, 438)),
            (Gamma(50, 10), Gamma(60, 10)),
            (StudentT(30, 50, 2), StudentT(40, 53, 2)),
            (Beta(900, 900), Mixture([Beta(100, 900), Beta(900, 100)], [1, 2])),
            (Gamma(50, 100), HUMPS),
        ]
    ),
]
every_variable = pytest.mark.parametrize("variable", VARIABLES, ids=lambda v: type(v).__name__)


def has_mean(variable):
    """A ratio has none if its divisor can be 0."""
    return not repr(variable).startswith("lift(StudentT")


@every_variable
def test_plain_numbers_give_plain_numbers_and_arrays_give_arrays(variable):
    low, high = variable.interval(0.9)
    point = int if hasattr(variable, "pmf") else float
    assert {type(x) for x in (low, variable.median, high)} == {point}
    assert type(variable.cdf(high)) is float
    assert type(variable.mean) is (float if has_mean(variable) else type(None))
    assert variable.cdf([[low], [high]]) == pytest.approx(
        np.array([[variable.cdf(low)], [variable.cdf(high)]])
    )
    assert variable.cdf([-math.inf, math.inf]) == pytest.approx([0, 1], abs=1e-12)
    assert variable.cdf([]).shape == variable.sample(0).shape == (0,)
    step = 1 if point is int else 1e-6
    for x, p in ((low, 0.05), (variable.median, 0.5), (high, 0.95)):
        assert variable.cdf(x - step) < p <= variable.cdf(x) + 1e-9


@every_variable
def test_samples_follow_the_cdf_and_repeat_with_their_seed(variable):
    draws = variable.sample(20_000, seed=1)
    points = [*variable.interval(0.9), variable.median]
    # Four standard errors. The first half alone shows that the draws are in no order.
    assert [np.mean(draws[:10_000] <= x) for x in points] == pytest.approx(
        variable.cdf(points), abs=0.02
    )
    if has_mean(variable):
        assert draws.mean() == pytest.approx(variable.mean, abs=4 * draws.std() / 20_000**0.5)
    assert (variable.sample(50, seed=1) == variable.sample(50, seed=1)).all()
    assert (variable.sample(50, seed=1) != variable.sample(50, seed=2)).any()
    with pytest.raises(InputError, match="number of draws"):
        variable.sample(-1)


@every_variable
def test_a_plot_shows_all_of_the_chance(variable):
    (trace,) = variable.plot().data
    if trace.type == "bar":
        assert trace.y.sum() == pytest.approx(1, abs=0.001)
        return
    below = variable.cdf(trace.x)
    assert below[0] < 0.005 and below[-1] > 0.995
    # Straight lines cannot follow a density that is infinite at 0.
    clear = below > 0.1
    area = np.trapezoid(trace.y[clear], trace.x[clear])
    assert area == pytest.approx(np.ptp(below[clear]), abs=0.01)
