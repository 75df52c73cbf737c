"""Lists, serial numbers, an unknown noise, priors from quantiles, and refusals."""

import math

import numpy as np
import pytest
from scipy import integrate, stats

from bayeslab import (
    Bars,
    Beta,
    Gamma,
    InputError,
    Laplace,
    LogNormal,
    MeanAndNoise,
    Mixture,
    Normal,
    Outline,
    Points,
    StudentT,
    Triangle,
    Uniform,
)
from bayeslab.inference.observations import VAGUE, Events, Misreported, Readings, Serials, Trials

TWINS = [
    (Uniform(-2, 3), stats.uniform(-2, 5)),
    (Triangle(1, 2, 5), stats.triang(0.25, 1, 4)),
    (Triangle(0, 0, 1), stats.triang(0)),
    (Bars([0, 1, 3, 4], [2, 1, 3]), stats.rv_histogram(([2, 1, 3], [0, 1, 3, 4]), density=False)),
    (Outline([-1, 0, 1, 3, 4, 9], [0, 0, 5, 5, 0, 0]), stats.trapezoid(0.25, 0.75, 0, 4)),
    (Laplace(3, 2), stats.laplace(3, 2)),
    (LogNormal(5, 0.8), stats.lognorm(0.8, scale=5)),
    (Normal(0, 1).between(30, math.inf), stats.truncnorm(30, math.inf)),
    (Gamma(1, 2).between(-1, 3), stats.truncexpon(6, scale=0.5)),
]


@pytest.mark.parametrize(("belief", "twin"), TWINS, ids=[pair[0].notation() for pair in TWINS])
def test_a_family_agrees_with_scipy(belief, twin):
    p = np.array([1e-5, 0.025, 0.3, 0.6, 0.9, 0.999])
    x = twin.ppf(p)
    assert belief.quantile(p) == pytest.approx(x, rel=1e-9)
    for name in ("pdf", "cdf", "sf"):
        assert getattr(belief, name)(x) == pytest.approx(getattr(twin, name)(x), rel=1e-8)
    assert (belief.mean, belief.sd) == pytest.approx((twin.mean(), twin.std()), rel=1e-7)
    assert stats.kstest(belief.sample(4000, seed=1), twin.cdf).pvalue > 0.001
    assert belief.between(-math.inf, math.inf) is belief
    assert belief.scaled(4).sd <= belief.sd


@pytest.mark.parametrize("extra", [[], [Uniform(5, 6)]])
def test_an_atom_is_neither_above_nor_below_itself(extra):
    belief = Mixture([Points([3, 1, 2, 1], [4, 1, 2, 1]), *extra], [1, 0][: 1 + len(extra)])
    for each in (belief, belief.parts[0]):
        assert (each.prob_below(2), each.cdf(2), each.prob_above(2)) == pytest.approx(
            (0.25, 0.5, 0.5)
        )
        assert each.prob_between(1, 2) == pytest.approx(0.5)
        assert each.quantile([0.25, 0.26, 0.5, 0.75]).tolist() == [1, 2, 2, 3]
        assert each.cdf([0, 9]).tolist() == [0, 1]
        assert each.densest(0.5) == [(3, 3)]
        assert each.curve()[1].tolist() == [0, 0]
        assert not each.is_numerical


def test_a_spike_is_a_piece_of_the_densest_region():
    belief = Mixture([Points([5], [1]), Normal(0, 1)], [1, 1])
    slab, spike = belief.densest(0.95)
    assert (slab, spike) == (pytest.approx(stats.norm.interval(0.9)), (5, 5))
    assert belief.quantile([0.25, 0.6]) == pytest.approx([0, 5], abs=1e-9)


def test_two_equal_humps_give_two_equal_pieces():
    pieces = Mixture([Normal(-9, 1), Normal(9, 1)], [1, 1]).densest(0.9)
    expected = [stats.norm.interval(0.9, centre) for centre in (-9, 9)]
    assert np.array(pieces) == pytest.approx(np.array(expected), rel=1e-7)


@pytest.mark.parametrize(
    "prior", [Points([0.2, 0.8], [1, 1]), Mixture([Uniform(0.1, 0.2), Uniform(0.8, 0.9)], [1, 1])]
)
def test_a_value_recovers_from_a_chance_too_small_for_a_float(prior):
    against = Trials(0, 5000).update(prior)
    assert against.prob_above(0.5) == 0
    assert Trials(5000, 5000).update(against).prob_above(0.5) == pytest.approx(0.5, rel=1e-7)


@pytest.mark.parametrize("draws", [1, 2, 7, 60, 5000])
def test_the_largest_of_further_serial_numbers(draws):
    sizes, k = np.arange(1, 301), np.arange(301)
    weights = np.where(sizes >= 60, sizes**-4.0, 0)
    seen = Serials(60, 3)
    posterior = seen.update(Points(sizes, 1 / sizes))
    assert posterior.weights == pytest.approx(weights / weights.sum())
    upto = np.minimum(k[:, None] / sizes, 1) ** draws @ weights / weights.sum()
    pmf, forecast = np.diff(upto, prepend=0), seen.forecast(posterior, draws)
    assert forecast.pmf(k) == pytest.approx(pmf, rel=1e-8, abs=1e-15)
    assert forecast.mean == pytest.approx(pmf @ k, rel=1e-10)
    assert forecast.sd**2 == pytest.approx(pmf @ (k - pmf @ k) ** 2, rel=1e-8)
    assert forecast.interval(0.9) == tuple(upto.searchsorted([0.05, 0.95]))
    assert forecast.prob_at_least(200) == pytest.approx(1 - upto[199], rel=1e-8)


@pytest.mark.parametrize("weight", [1, 0.5])
def test_an_unknown_noise_integrates_out(weight):
    values = np.array([2.1, 3.4, 1.2, 2.9, 4.0])
    seen = Readings(5, values.mean(), values.std(ddof=1), variation=1 / weight)
    prior = MeanAndNoise(Triangle(0, 1, 4), 2, 3)
    mean = np.linspace(0, 4, 801)[:, None]
    log_sd = np.linspace(-2.5, 5.5, 1601)
    sd = np.exp(log_sd)
    # The sample mean's density is the only part that a weight changes.
    error = sd / math.sqrt(5)
    chance = np.exp(
        sum(stats.norm.logpdf(x, mean, sd) for x in values)
        + stats.norm.logpdf(seen.mean, mean, error / math.sqrt(weight))
        - stats.norm.logpdf(seen.mean, mean, error)
    )
    joint = stats.triang.pdf(mean, 0.25, 0, 4) * stats.invgamma.pdf(sd**2, 1.5, scale=6) * chance

    def total(f):
        return integrate.simpson(integrate.simpson(2 * sd**2 * joint * f, x=log_sd), dx=0.005)

    after, evidence = seen.update(prior), total(1)
    assert seen.log_evidence(prior) == pytest.approx(math.log(evidence), rel=1e-7)
    assert after.marginal.mean == pytest.approx(total(mean) / evidence, rel=1e-7)
    assert after.noise.mean == pytest.approx(total(sd) / evidence, rel=1e-7)
    assert after.noise.sd**2 == pytest.approx(total((sd - after.noise.mean) ** 2) / evidence, 1e-6)
    below = integrate.simpson(integrate.simpson(2 * sd**2 * joint, axis=0)[:601], dx=0.005) * 0.005
    assert after.noise.cdf(sd[600]) == pytest.approx(below / evidence, rel=1e-6)
    forecast = after.predictive(4)
    low, _ = forecast.interval(0.9)
    assert total(stats.norm.cdf(low, mean, sd / 2)) / evidence == pytest.approx(0.05, rel=1e-6)
    assert forecast.sd**2 == pytest.approx(
        total((mean - forecast.mean) ** 2 + sd**2 / 4) / evidence, rel=1e-6
    )
    for each in (forecast, after.noise, prior.noise, prior.predictive()):
        x, heights = each.curve()
        assert np.trapezoid(heights, x) == pytest.approx(1, abs=0.02)


def test_the_evidence_of_two_batches_of_readings_multiplies():
    prior = MeanAndNoise(StudentT(1, 0, 1), 2, 3)
    first, second, both = Readings(1, 1, 0), Readings(2, 4, 2**0.5), Readings(3, 3, 2)
    stepwise = first.log_evidence(prior) + second.log_evidence(first.update(prior))
    assert stepwise == pytest.approx(both.log_evidence(prior), rel=1e-10)


def test_a_prior_with_no_word_on_the_noise_is_flat_in_its_log():
    posterior = Readings(9, 10, 3).posterior(Uniform(-1e4, 1e4))
    assert posterior.interval() == pytest.approx(stats.t.interval(0.95, 8, 10), rel=1e-9)


@pytest.mark.parametrize("prior", [Uniform(0.1, 0.6), Points([0.1, 0.6], [1, 1])])
def test_a_forecast_holds_the_differences_between_units(prior):
    """The variance of a count, given its rate, is the model's times the variation."""
    for seen in (Trials(30, 100, variation=3), Events(30, 100, variation=3)):
        belief, is_rate = seen.update(prior), seen.kind == "rate"
        forecast = seen.forecast(belief, 200)
        given = 200 * (belief.mean - is_rate * (belief.mean**2 + belief.sd**2))
        assert forecast.mean == pytest.approx(200 * belief.mean)
        assert forecast.sd**2 == pytest.approx(3 * given + (200 * belief.sd) ** 2)


def test_a_prior_from_two_quantiles_has_them():
    found = Beta.from_quantiles((0.5, 0.55), (0.9, 0.8))
    assert (found.alpha, found.beta) == pytest.approx((3.06, 2.56), abs=0.005)
    for pairs in (
        [(0.9, 0.8), (0.5, 0.55)],
        [(0.01, 1e-6), (0.02, 1e-3)],
        [(0.6, 0.4), (0.61, 0.5)],
    ):
        chances, values = np.transpose(pairs)
        beta, gamma, normal = (family.from_quantiles(*pairs) for family in (Beta, Gamma, Normal))
        assert stats.beta.cdf(values, beta.alpha, beta.beta) == pytest.approx(chances)
        assert stats.gamma.cdf(values * gamma.rate, gamma.shape) == pytest.approx(chances)
        assert stats.norm.cdf(values, normal.mean, normal.sd) == pytest.approx(chances)


@pytest.mark.parametrize("family", [Beta, Gamma, Normal])
def test_a_prior_from_a_mean_and_an_sd_has_them(family):
    prior = family.from_mean_sd(0.2, 0.15)
    assert (prior.mean, prior.sd) == pytest.approx((0.2, 0.15))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Trials(3, 5).update(Points([0, 1], [1, 1])), "rules out these data"),
        (lambda: Events(1, 5).update(Points([0], [1])), "rules out these data"),
        (lambda: Serials(9, 1).update(Points([4, 6], [1, 1])), "at most 6"),
        (lambda: Serials(2, 1).update(Points([4.5], [1])), "whole number, not 4.5"),
        (lambda: Serials(2, 1).update(Uniform(1, 9)), "lists the values"),
        (lambda: Serials(2, 1).update(VAGUE), "lists the values"),
        (lambda: Trials(1, 2).update(Uniform(2, 3)), "no chance to any value from 0 to 1"),
        (lambda: Trials(1, 2).log_evidence(VAGUE), "vague"),
        (lambda: Bars([0, 1, 2, 3], [1, 0, 1]).between(1.2, 1.8), "no chance"),
        (lambda: Normal(0, 1).between(2, 1), "floor, 2"),
        (lambda: Misreported(1, 2, 0.3, 0.7), "say nothing"),
        (lambda: Misreported(1, 2, 1.3, 0), "from 0 to 1"),
        (lambda: Outline([0, 1], [0, 0]), "0 everywhere"),
        (lambda: Outline([0, 1, 1], [1, 1, 1]), "must rise"),
        (lambda: Bars([0, 1], [1, 1]), "one weight for each"),
        (lambda: Triangle(0, 2, 1), "peak, 2"),
        (lambda: Points(range(10_001), [1] * 10_001), "10,000"),
        (lambda: Points([1, 2], [0, 0]), "all 0"),
        (lambda: Beta.from_mean_sd(0.5, 0.5), "below 0.5"),
        (lambda: Beta.from_quantiles((0.5, 0.6), (0.9, 0.5)), "90% point"),
        (lambda: Gamma.from_quantiles((0.5, 1), (0.5, 2)), "two different"),
        (lambda: Readings(1, 3, 0).posterior(Uniform(0, 9)), "at least 2 readings"),
    ],
)
def test_a_refusal_says_why(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()


def test_data_that_are_ruled_out_have_no_evidence():
    assert Trials(3, 5).log_evidence(Points([0, 1], [1, 1])) == -math.inf


def test_the_joint_regions_under_a_flat_mean_are_those_of_the_conjugate_belief():
    seen = Readings(6, 10, 3)
    found, twin = seen.update(Uniform(-1e3, 1e3)), seen.update(VAGUE)
    assert found.peak == pytest.approx(twin.peak, rel=1e-6)
    for (outline,), (expected,) in zip(
        *(b.contours([0.5, 0.95]) for b in (found, twin)), strict=True
    ):
        assert outline.min(axis=0) == pytest.approx(expected.min(axis=0), rel=2e-3)
        assert outline.max(axis=0) == pytest.approx(expected.max(axis=0), rel=2e-3)
    humps = MeanAndNoise(Mixture([Normal(-5, 1), Normal(5, 1)], [1, 1]), 1, 4)
    assert len(humps.contours([0.8])[0]) == 2
