"""Every family of prior with every kind of data, cut and mixed, against scipy alone.

A reference is scipy's density times scipy's likelihood, integrated by `scipy.integrate` between
cuts that come from the statement of the prior and from the data.
"""

import math
from dataclasses import dataclass, field

import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

from bayeslab import (
    Bars,
    Beta,
    Gamma,
    Laplace,
    LogNormal,
    Mixture,
    Normal,
    Outline,
    Points,
    StudentT,
    Triangle,
    Uniform,
)
from bayeslab.inference.observations import Events, Misreported, Readings, Trials, Waits

EDGES = np.linspace(0, 1, 11)
CHIPS = [0, 1, 5, 2, 0, 0, 2, 6, 3, 1]
VALUES = np.linspace(0, 1, 21)
HEIGHTS = np.maximum(np.sin(11 * VALUES), 0).round(2)


@dataclass
class Measure:
    """A density and some atoms, with the places where the density is not smooth."""

    density: object = np.zeros_like
    cuts: list = field(default_factory=list)
    atoms: dict = field(default_factory=dict)

    def total(self, f=np.ones_like, low=-math.inf, high=math.inf, cuts=()):
        """The integral of f, over atoms above `low` and up to `high` too."""
        ends = np.unique(np.clip([-math.inf, *self.cuts, *cuts, math.inf], low, high))
        ends = ends[np.append(True, np.diff(ends) > 1e-13)]

        def height(x):
            x = np.where(np.abs(x) < 1e-100, 1e-100, x)  # scipy overflows next to 0
            return np.nan_to_num(self.density(x) * f(x), posinf=0)

        with np.errstate(all="ignore"):
            pieces = integrate.tanhsinh(height, ends[:-1], ends[1:], minlevel=4, maxlevel=4)
        listed = [w * f(np.array(x)) for x, w in self.atoms.items() if low < x <= high]
        return float(pieces.integral.sum() + sum(listed))

    def times(self, f, cuts):
        """Scaled to a total of 1, and the total before that."""
        total = self.total(f, cuts=cuts)
        atoms = {x: w * float(f(np.array(x))) / total for x, w in self.atoms.items()}
        return Measure(lambda x: self.density(x) * f(x) / total, [*self.cuts, *cuts], atoms), total

    def between(self, low, high):
        return self.times(lambda x: 1.0 * ((x >= low) & (x <= high)), [low, high])[0]


def of(frozen, *cuts):
    return Measure(frozen.pdf, [*frozen.ppf([0, 1e-6, 0.05, 0.5, 0.95, 1 - 1e-6, 1]), *cuts])


def mixed(*pairs):
    """From weights, each with a belief and its measure."""
    total = sum(weight for weight, _ in pairs)
    measure = Measure(
        lambda x: sum(w * m.density(x) for w, (_, m) in pairs) / total,
        [cut for _, (_, m) in pairs for cut in m.cuts],
        {x: w * chance / total for w, (_, m) in pairs for x, chance in m.atoms.items()},
    )
    return Mixture([belief for _, (belief, _) in pairs], [w for w, _ in pairs]), measure


def cut(pair, low, high):
    return pair[0].between(low, high), pair[1].between(low, high)


PRIORS = {
    "uniform": (Uniform(-0.5, 2.5), of(stats.uniform(-0.5, 3))),
    "triangle": (Triangle(0, 0.3, 1), of(stats.triang(0.3), 0.3)),
    "bars": (Bars(EDGES, CHIPS), of(stats.rv_histogram((CHIPS, EDGES), density=False), *EDGES)),
    "outline": (
        Outline(VALUES, HEIGHTS),
        Measure(
            lambda x: np.interp(x, VALUES, HEIGHTS, 0, 0) / np.trapezoid(HEIGHTS, VALUES),
            [*VALUES],
        ),
    ),
    "laplace": (Laplace(0.4, 0.2), of(stats.laplace(0.4, 0.2), 0.4)),
    "lognormal": (LogNormal(0.5, 1.5), of(stats.lognorm(1.5, scale=0.5))),
    "cauchy": (StudentT(1, 0.2, 0.05), of(stats.cauchy(0.2, 0.05), -3, -1, 1, 3, 30, 300)),
    "normal": (Normal(0.3, 0.4), of(stats.norm(0.3, 0.4))),
    "jeffreys": (Beta(0.5, 0.5), of(stats.beta(0.5, 0.5))),
    "gamma": (Gamma(0.7, 2), of(stats.gamma(0.7, scale=0.5))),
    "points": (
        Points([1.5, 0.2, 0.5, 0.8], [1, 2, 3, 4]),
        Measure(atoms={1.5: 0.1, 0.2: 0.2, 0.5: 0.3, 0.8: 0.4}),
    ),
}
SPIKE = Points([0.5], [1]), Measure(atoms={0.5: 1})
PRIORS["spike and slab"] = mixed((1, SPIKE), (2, PRIORS["normal"]))
PRIORS["nested"] = mixed(
    (2, cut(mixed((1, PRIORS["laplace"]), (3, PRIORS["gamma"])), 0.1, 3)),
    (1, PRIORS["jeffreys"]),
    (1, SPIKE),
)
RANGES = {"whole": (-math.inf, math.inf), "floor": (0.45, math.inf), "both": (0.12, 0.65)}
# The data, their chance at each value, the values that are possible, and the likeliest.
DATA = {
    "trials": (Trials(13, 20), lambda x: stats.binom.pmf(13, 20, x), (0, 1), 0.65),
    "none of many": (Trials(0, 300), lambda x: stats.binom.pmf(0, 300, x), (0, 1), 0),
    "no trials": (Trials(0, 0), np.ones_like, (0, 1), 0.5),
    "misreported": (
        Misreported(9, 40, 0.1, 0.25),
        lambda x: stats.binom.pmf(9, 40, 0.1 + 0.65 * x),
        (0, 1),
        0.2,
    ),
    "events": (Events(7, 9.5), lambda x: stats.poisson.pmf(7, 9.5 * x), (0, math.inf), 0.7),
    "waits": (
        Waits(6, 8, variation=2),
        lambda x: stats.gamma.pdf(8, 3, scale=2 / x),
        (0, math.inf),
        0.7,
    ),
    "readings": (
        Readings(8, 0.9, 0, 0.3, variation=2),
        lambda x: stats.norm.pdf(0.9, x, 0.15),
        (-math.inf, math.inf),
        0.9,
    ),
}
STEPS = np.array([0, 0.01, 0.03, 0.1, 0.3, 1, 3])


def reference(measure, data):
    _, chance, possible, best = DATA[data]
    return measure.between(*possible).times(
        lambda x: np.nan_to_num(chance(np.clip(x, *possible))), [*best - STEPS, *best + STEPS]
    )


@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize("span", RANGES)
@pytest.mark.parametrize("name", PRIORS)
def test_a_posterior_is_prior_times_likelihood(name, span, data):
    prior, measure = cut(PRIORS[name], *RANGES[span])
    seen, (expected, evidence) = DATA[data][0], reference(measure, data)
    posterior = seen.posterior(prior)
    assert seen.log_evidence(prior) == pytest.approx(math.log(evidence), rel=1e-6, abs=1e-7)
    mean = expected.total(lambda x: x)
    sd = math.sqrt(expected.total(lambda x: (x - mean) ** 2))
    assert (posterior.mean, posterior.sd) == pytest.approx((mean, sd), rel=1e-6, abs=1e-15)
    assert posterior.prob_above(0.5) == pytest.approx(expected.total(low=0.5), rel=1e-6, abs=0)
    low, high = posterior.interval(0.9)
    for x, chance in ((low, 0.05), (posterior.median, 0.5), (high, 0.95)):
        upto = expected.total(high=x)
        assert upto - expected.atoms.get(x, 0) - 1e-7 <= chance <= upto + 1e-7

    x, heights = posterior.curve()
    assert np.isfinite([x, heights]).all()
    if pieces := posterior.densest(0.9):
        held = sum(posterior.prob_between(*piece) for piece in pieces)
        assert held >= 0.9 - 1e-6
        assert held <= 0.9 + 1e-5 or expected.atoms or data == "no trials"
        inside = np.any([(x >= a) & (x <= b) for a, b in pieces], axis=0)
        apart = np.abs(x[:, None] - np.ravel(pieces)).min(axis=1) > 1e-9
        if not expected.atoms:
            assert heights[inside & apart].min(initial=9e9) >= heights[~inside & apart].max(
                initial=0
            ) * (1 - 1e-3)


FORECASTS = {
    "trials": (30, lambda x: stats.binom(30, np.clip(x, 0, 1))),
    "many trials": (5000, lambda x: stats.binom(5000, np.clip(x, 0, 1))),
    "misreported": (700, lambda x: stats.binom(700, 0.1 + 0.65 * np.clip(x, 0, 1))),
    "events": (400.5, lambda x: stats.poisson(400.5 * np.maximum(x, 1e-300))),
    "waits": (3, lambda x: stats.gamma(1.5, scale=2 / np.maximum(x, 1e-300))),
    "readings": (1, lambda x: stats.norm(x, 0.3 * math.sqrt(2))),
}


@pytest.mark.parametrize("kind", FORECASTS)
@pytest.mark.parametrize("name", ["bars", "outline", "cauchy", "jeffreys", "points", "nested"])
def test_a_forecast_is_the_outcome_averaged_over_the_posterior(name, kind):
    data, (size, given) = kind.removeprefix("many "), FORECASTS[kind]
    seen, (expected, _) = DATA[data][0], reference(PRIORS[name][1], data)
    forecast = seen.forecast(seen.update(PRIORS[name][0]), size)
    low, high = forecast.interval(0.9)

    def average(f):
        return expected.total(lambda x: f(given(x)), cuts=np.linspace(0, 2, 41))

    assert forecast.mean == pytest.approx(average(lambda each: each.mean()), rel=1e-6)
    if hasattr(forecast, "pmf"):
        assert forecast.pmf(high) == pytest.approx(average(lambda each: each.pmf(high)), rel=1e-6)
        assert forecast.prob_at_most(low - 1) <= 0.05 < forecast.prob_at_most(low)
        assert forecast.prob_at_least(high + 1) <= 0.05 < forecast.prob_at_least(high)
        firsts, lasts, chances = forecast.bars()
        within = forecast.prob_at_most(lasts[9]) - forecast.prob_at_most(firsts[9] - 1)
        assert chances[9] == pytest.approx(within, abs=1e-7)
        above = forecast.prob_at_least(high + 1)
    else:
        assert forecast.pdf(high) == pytest.approx(average(lambda each: each.pdf(high)), rel=1e-6)
        assert forecast.cdf([low, high]) == pytest.approx([0.05, 0.95], rel=1e-8)
        above = forecast.prob_above(high)
    assert above == pytest.approx(average(lambda each: each.sf(high)), rel=1e-6)
    assert forecast.cdf(low) == pytest.approx(average(lambda each: each.cdf(low)), rel=1e-6)


@pytest.mark.parametrize("name", PRIORS)
def test_a_thousand_updates_equal_one(name):
    prior = stepwise = PRIORS[name][0]
    for step in range(1000):
        stepwise = Trials(step % 4 == 0, 1).update(stepwise)
    at_once = Trials(250, 1000).update(prior)
    assert (stepwise.mean, *stepwise.interval()) == pytest.approx(
        (at_once.mean, *at_once.interval()), rel=1e-8
    )


@pytest.mark.parametrize(
    ("prior", "share", "edge", "order"),
    [
        (Uniform(0, 0.5), 0.7, 0.5, 1),
        (Normal(0.2, 0.1).between(0.3, 1), 0.001, 0.3, 1),
        (Bars(EDGES, CHIPS), 0.45, 0.4, 1),
        (Outline([0, 0.2, 0.4, 0.8, 1], [0, 1, 0, 0, 1]), 0.5, 0.4, 2),
        (Triangle(0, 0.5, 0.99), 1, 0.99, 2),
    ],
)
def test_a_billion_trials_that_the_prior_doubts_pile_up_against_its_edge(prior, share, edge, order):
    """The distance from the edge is a Gamma, of shape 2 where the prior falls to 0 there."""
    slope = 1e9 * (share / edge - (1 - share) / (1 - edge))
    gap = stats.gamma(order, scale=1 / abs(slope))
    posterior = Trials(round(share * 1e9), 10**9).posterior(prior)
    assert abs(posterior.mean - edge) == pytest.approx(gap.mean(), rel=1e-5)
    assert posterior.sd == pytest.approx(gap.std(), rel=1e-6)
    ends = np.sort(np.abs(np.array(posterior.interval()) - edge))
    assert ends == pytest.approx(gap.ppf([0.025, 0.975]), rel=1e-5, abs=2e-16)
    x, heights = posterior.curve()
    assert np.trapezoid(heights, x) == pytest.approx(1, abs=0.01)


def test_a_cauchy_far_from_the_data_can_leave_two_humps():
    posterior = Readings(1, 5.5, 0, 1).posterior(StudentT(1, 0, 1e-6))
    # The Voigt profile is this very integral.
    evidence = special.voigt_profile(5.5, 1, 1e-6)
    assert Readings(1, 5.5, 0, 1).log_evidence(StudentT(1, 0, 1e-6)) == pytest.approx(
        math.log(evidence), rel=1e-9
    )
    near, far = posterior.densest(0.99)
    assert near[0] < 0 < near[1] < 1 < far[0] < 5 < far[1]
    assert posterior.hdi(0.99) is None
    assert abs(posterior.mode) < 1e-10


@pytest.mark.parametrize("distance", [30, 1e4, 1e9])
def test_a_cauchy_gives_way_to_distant_data(distance):
    seen, prior = Readings(1, distance, 0, 1), StudentT(1, 0, 1)
    evidence = special.voigt_profile(distance, 1, 1)
    assert seen.log_evidence(prior) == pytest.approx(math.log(evidence), rel=1e-8)
    assert seen.posterior(prior).sd == pytest.approx(1 + distance**-2, rel=1e-4)


@pytest.mark.parametrize("x", [0.31, 0.35, 0.45, 0.52])
def test_a_tiny_tail_chance_keeps_its_digits(x):
    posterior, twin = Trials(1500, 5000).posterior(Uniform(0, 1)), stats.beta(1501, 3501)
    assert posterior.prob_above(x) == pytest.approx(twin.sf(x), rel=1e-8, abs=0)
    assert posterior.prob_below(0.6 - x * 0.9) == pytest.approx(
        twin.cdf(0.6 - x * 0.9), rel=1e-8, abs=0
    )
    assert posterior.quantile(1e-200) == pytest.approx(twin.ppf(1e-200), rel=1e-9)
    forecast, twin = posterior.predictive(1000), stats.betabinom(1000, 1501, 3501)
    counts = np.arange(round(1500 * x), 1001)
    assert forecast.prob_at_least(counts[0]) == pytest.approx(
        twin.pmf(counts).sum(), rel=1e-8, abs=0
    )


@pytest.mark.parametrize(("df", "mean", "sd"), [(1, False, False), (2, True, False), (2.2, 1, 1)])
def test_half_a_t_has_the_moments_that_its_tail_allows(df, mean, sd):
    half = StudentT(df, 0, 1).between(0, math.inf)
    assert half.median == pytest.approx(stats.t.ppf(0.75, df), rel=1e-9)
    expected = 2 * df * stats.t.pdf(0, df) / (df - 1) if mean else math.inf
    assert half.mean == pytest.approx(expected, rel=1e-8)
    assert half.sd == pytest.approx(math.sqrt(df / (df - 2) - expected**2) if sd else math.inf)


def test_the_mode_is_the_highest_point_even_at_a_corner():
    assert Readings(4, 0.9, 0, 2).posterior(Laplace(0, 0.5)).mode == 0  # the lasso's zero
    assert Readings(4, 3, 0, 2).posterior(Laplace(0, 0.5)).mode == pytest.approx(1, rel=1e-6)
    assert Trials(7, 10).posterior(Uniform(0, 0.5)).mode == 0.5
    best = optimize.brentq(lambda x: 140 / x - 111 / (1 - x), 0.5, 0.9)
    assert Trials(140, 250).posterior(Triangle(0, 0.5, 1)).mode == pytest.approx(best, rel=1e-6)
    assert Uniform(0, 1).mode is Uniform(0, 1).densest() is None
