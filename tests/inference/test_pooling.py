"""The pooled models, against plain sums over a fine grid and against simulation."""

import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

from bayeslab.errors import InputError
from bayeslab.inference.pooling import pool_means, pool_rates, pool_readings
from bayeslab.inference.pooling.mixtures import Betas
from bayeslab.inference.pooling.ranking import ranking

_draws = np.random.default_rng(3)
_sizes = _draws.integers(5, 400, 60)
RATES = {
    "three groups": ([2, 9, 5], [20, 25, 60]),
    "alike": ([50, 51, 49, 50, 52], [500] * 5),
    "rare": ([1, 0, 3, 2], [1500, 900, 2500, 1200]),
    "one event": ([1, 0, 0], [300, 200, 400]),
    "near certain": ([99, 200, 47, 310], [100, 200, 50, 311]),
    "far apart": ([1, 480, 995, 0], [1000] * 4),
    "one giant": ([3, 20_000, 1, 8], [10, 200_000, 25, 40]),
    "sixty": (_draws.binomial(_sizes, _draws.beta(8, 60, 60)), _sizes),
}
SCHOOLS = [28, 8, -3, 7, -1, 1, 18, 12], [15, 10, 16, 11, 9, 11, 10, 18]
MEANS = {
    "schools": SCHOOLS,
    "three groups": ([1.0, 4.0, 2.5], [1.0, 0.5, 2.0]),
    "the same": ([5.0] * 4, [1.0, 2.0, 3.0, 1.0]),
    "two humps": ([0, 0.01, -0.01, 0, 9, -8], [0.02] * 4 + [1.5] * 2),
}


def rate_grid(successes, trials, power=1):
    """The book's own axes, log(a / b) and log(a + b), with no care for speed."""
    k, n = np.array(successes, float), np.array(trials, float)
    odds, log_worth = np.meshgrid(np.arange(-16, 16, 0.01), np.arange(-20, 42, 0.4))
    # Past a worth of ten billion the groups are alike, and log-gammas only lose digits.
    worth = np.exp(np.minimum(log_worth, 23))
    a, b = worth * special.expit(odds), worth * special.expit(-odds)
    logs = power * np.log(a * b / worth**2) - log_worth / 2 - len(k) * special.betaln(a, b)
    for each, size in zip(k, n, strict=True):
        logs += special.betaln(a + each, b + (size - each))
    weights = np.exp(logs - logs.max())
    kept = weights > 1e-10
    return a[kept], b[kept], weights[kept] / weights[kept].sum()


@pytest.mark.parametrize("name", RATES)
def test_rates_agree_with_a_plain_grid(name):
    successes, trials = RATES[name]
    pooled, (a, b, weights) = pool_rates(successes, trials), rate_grid(successes, trials)
    means = [weights @ ((a + k) / (a + b + n)) for k, n in zip(successes, trials, strict=True)]
    assert pooled.means == pytest.approx(means, rel=1e-4)
    lows, highs = pooled.intervals(0.9)
    for j in (0, -1):
        shapes = a + successes[j], b + (trials[j] - successes[j])
        for end, chance in ((lows[j], 0.05), (highs[j], 0.95)):
            below = weights @ special.betainc(*shapes, max(end, 1e-300))
            # A group with no event can have an end that is too small for a float.
            assert below == pytest.approx(chance, abs=3e-4) or (end < 1e-300 and below > chance)
        assert pooled.posteriors[j].interval(0.9) == pytest.approx((lows[j], highs[j]))
    assert weights @ special.betainc(a, b, pooled.new_group.median) == pytest.approx(0.5, abs=3e-3)


@pytest.mark.parametrize("count", [3, 5, 8, 13, 40, 200])
@pytest.mark.parametrize("trials", [185, 9094, 10**7])
def test_a_range_is_found_though_most_of_the_chance_is_too_near_zero_for_a_float(count, trials):
    empty = pool_rates([0] * (count - 1) + [1], [trials] * count).posteriors[0]
    assert empty.sf(empty.quantile(0.999)) == pytest.approx(0.001)


def test_the_scale_free_prior_agrees_with_a_plain_grid_and_ignores_the_scale():
    k, n = map(np.array, RATES["rare"])
    a, b, weights = rate_grid(k, n, -0.5)
    found = pool_rates(k, n, scale_free=True).means
    assert found == pytest.approx(weights @ ((a[:, None] + k) / ((a + b)[:, None] + n)), rel=1e-3)
    assert 100 * pool_rates(k, 100 * n, scale_free=True).means == pytest.approx(found, rel=0.01)


def mean_grid(estimates, errors):
    y, errors = np.array(estimates, float)[:, None], np.array(errors, float)[:, None]
    spread = np.exp(np.arange(-18, 22, 0.02))
    weights = 1 / (errors**2 + spread**2)
    centre, doubt = (weights * y).sum(0) / weights.sum(0), weights.sum(0) ** -0.5
    chances = spread * doubt * stats.norm.pdf(y, centre, weights**-0.5).prod(0)
    return spread, centre, doubt, errors**2 * weights, chances / chances.sum()


@pytest.mark.parametrize("name", MEANS)
def test_means_agree_with_a_plain_grid(name):
    estimates, errors = MEANS[name]
    pooled = pool_means(estimates, errors)
    spread, centre, doubt, pulls, chances = mean_grid(estimates, errors)
    means = pulls * centre + (1 - pulls) * np.array(estimates)[:, None]
    sds = np.sqrt(pulls * spread**2 + (pulls * doubt) ** 2)
    assert pooled.means == pytest.approx(means @ chances, abs=1e-6)
    assert pooled.centre.mean == pytest.approx(centre @ chances, abs=1e-6)
    for end, chance in zip(pooled.intervals(0.95), (0.025, 0.975), strict=True):
        assert stats.norm.cdf(end[:, None], means, sds) @ chances == pytest.approx(chance, abs=1e-6)
    assert [each.prob_above(2.0) for each in pooled.posteriors] == pytest.approx(
        stats.norm.sf(2, means, sds) @ chances, abs=1e-6
    )


def above_their_mean(truths):
    return (truths > truths.mean(axis=0)).mean(axis=1)


@pytest.mark.parametrize("name", MEANS)
def test_a_means_chance_of_being_above_average_agrees_with_simulation(name):
    (estimates, errors), random = MEANS[name], np.random.default_rng(0)
    spread, centre, doubt, pulls, chances = mean_grid(estimates, errors)
    at = random.choice(len(chances), 100_000, p=chances)
    pull, own = pulls[:, at], np.array(estimates)[:, None]
    middles = pull * random.normal(centre[at], doubt[at]) + (1 - pull) * own
    expected = above_their_mean(random.normal(middles, np.sqrt(pull) * spread[at]))
    assert pool_means(estimates, errors).above_average == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("name", RATES)
def test_a_rates_chance_of_being_above_average_agrees_with_simulation(name):
    (k, n), random = (np.array(each)[:, None] for each in RATES[name]), np.random.default_rng(0)
    a, b, weights = rate_grid(*RATES[name])
    at = random.choice(len(weights), 50_000, p=weights)
    expected = above_their_mean(random.beta(a[at] + k, b[at] + (n - k)))
    assert pool_rates(*RATES[name]).above_average == pytest.approx(expected, abs=0.01)


def test_readings_agree_with_a_grid_over_the_spread_and_the_noise():
    groups = [[3.1, 4.0], [5.2, 4.4, 6.1, 5.0], [2.0], [4.1, 3.3, 4.9]]
    counts, means = np.array([len(g) for g in groups]), np.array([np.mean(g) for g in groups])
    sds = [np.std(g, ddof=1) if len(g) > 1 else 0 for g in groups]
    pooled = pool_readings(counts, means, sds)
    spread, noise = np.exp(np.meshgrid(np.arange(-16, 12, 0.1), np.arange(-3, 4, 0.05))).reshape(
        2, -1
    )
    variances = noise**2 / counts[:, None]
    weights = 1 / (variances + spread**2)
    centre, doubt = means @ weights / weights.sum(0), weights.sum(0) ** -0.5
    chances = spread * doubt * stats.norm.pdf(means[:, None], centre, weights**-0.5).prod(0)
    chances *= noise**-6 * np.exp(-(counts - 1) @ np.square(sds) / (2 * noise**2))
    chances /= chances.sum()
    pull = (variances * weights)[0]
    first = stats.norm(
        pull * centre + (1 - pull) * means[0], np.sqrt(pull * spread**2 + (pull * doubt) ** 2)
    )
    assert pooled.means[0] == pytest.approx(first.mean() @ chances)
    high = optimize.brentq(lambda x: first.cdf(x) @ chances - 0.975, 0, 20)
    assert pooled.intervals(0.95)[1][0] == pytest.approx(high)
    assert pooled.posteriors[0].pdf(3.0) == pytest.approx(first.pdf(3.0) @ chances)


def test_a_groups_density_has_its_mean_and_its_tails():
    belief = pool_rates(*RATES["three groups"]).posteriors[1]
    assert integrate.quad(lambda x: x * belief.pdf(x), 0, 1)[0] == pytest.approx(belief.mean)
    assert integrate.quad(belief.pdf, 0.3, 1)[0] == pytest.approx(belief.prob_above(0.3))


@pytest.mark.parametrize("trials", [10**6, 2 * 10**9])
def test_huge_trials_at_an_even_rate_are_normal_estimates(trials):
    error = 0.5 / trials**0.5
    successes = np.round(trials * (0.5 + error * np.array([-2, 0.5, 1, -0.3, 2.2, 0])))
    rates, means = pool_rates(successes, [trials] * 6), pool_means(successes / trials, [error] * 6)
    assert rates.means == pytest.approx(means.means, abs=1e-3 * error)
    assert np.array(rates.intervals()) == pytest.approx(
        np.array(means.intervals()), abs=2e-3 * error
    )


@pytest.mark.parametrize("worth", [3, 200, 1e9])
def test_the_ranges_of_a_thousand_groups_hold_their_true_rates(worth):
    random = np.random.default_rng(1)
    trials, truth = random.integers(1, 500, 1000), random.beta(0.2 * worth, 0.8 * worth, 1000)
    lows, highs = pool_rates(random.binomial(trials, truth), trials).intervals(0.9)
    assert np.mean((lows <= truth) & (truth <= highs)) == pytest.approx(
        0.9 if worth < 1e9 else 1, abs=0.03
    )


@pytest.mark.parametrize("name", ["three groups", "rare", "one giant", "sixty"])
@pytest.mark.parametrize("lowest_first", [False, True])
def test_ranks_agree_with_draws(name, lowest_first):
    k, n = map(np.array, RATES[name])
    a, b, weights = rate_grid(k, n)
    random = np.random.default_rng(0)
    at = random.choice(len(a), 60_000, p=weights)
    draws = random.beta(a[at, None] + k, b[at, None] + (n - k))
    ranks = stats.rankdata(draws if lowest_first else -draws, axis=1)
    found = pool_rates(k, n).ranking(lowest_first=lowest_first)
    assert found.best == pytest.approx((ranks == 1).mean(axis=0), abs=0.01)
    assert found.expected == pytest.approx(ranks.mean(axis=0), abs=0.006 * len(k))
    ends = np.quantile(ranks, [0.1, 0.9], axis=0)
    assert np.array(found.intervals(0.8)) == pytest.approx(ends, abs=1)


def test_the_best_school_agrees_with_draws():
    spread, centre, doubt, pulls, chances = mean_grid(*SCHOOLS)
    random = np.random.default_rng(0)
    at = random.choice(len(spread), 200_000, p=chances)
    means = pulls[:, at] * random.normal(centre[at], doubt[at])
    means += (1 - pulls[:, at]) * np.array(SCHOOLS[0])[:, None]
    best = random.normal(means, np.sqrt(pulls[:, at]) * spread[at]).argmax(axis=0)
    assert pool_means(*SCHOOLS).ranking().best == pytest.approx(np.bincount(best) / 2e5, abs=0.004)


def test_fixed_pooling_runs_from_the_raw_figures_to_their_total():
    pooled = pool_rates([2, 9, 5], [20, 25, 60])
    assert pooled.pulled(0)[0] == pytest.approx([0.1, 0.36, 5 / 60])
    assert pooled.pulled(1)[0] == pytest.approx(16 / 105)
    estimates, centre = pooled.pulled(0.4)
    assert estimates[1] == pytest.approx(0.36 + 0.4 * (centre - 0.36))


@pytest.mark.parametrize(
    ("fit", "data", "words"),
    [
        (pool_rates, ([0, 0, 0], [5, 9, 4]), "both outcomes"),
        (pool_rates, ([0, 9, 1], [5, 9, 1]), "both outcomes"),
        (pool_rates, ([3], [9]), "at least 2 groups"),
        (pool_rates, ([3, 12, 1], [9, 9, 9]), "at least as many trials"),
        (pool_means, ([1, 2], [1, 1]), "at least 3 groups"),
        (pool_means, ([1, 2, 3], [1, 0, 1]), "above 0"),
        (pool_means, ([1, 2, 3], [1, 1]), "all 3 groups"),
        (pool_readings, ([1, 1, 1], [1, 2, 3], [0, 0, 0]), "several readings"),
    ],
)
def test_what_has_no_posterior_says_what_is_needed(fit, data, words):
    with pytest.raises(InputError, match=words):
        fit(*data)


@pytest.mark.parametrize("lowest_first", [False, True])
def test_the_best_of_many_unequal_groups_agrees_with_a_plain_integral(lowest_first):
    random = np.random.default_rng(0)
    trials = random.lognormal(4, 1.5, 150).astype(int) + 1
    successes = random.binomial(trials, random.beta(2, 20, 150))
    a, b = 2.0 + successes[:, None], 20.0 + (trials - successes)[:, None]
    x = np.linspace(0, 1, 20001)[1:-1]
    behind = np.maximum((stats.beta.sf if lowest_first else stats.beta.cdf)(x, a, b), 1e-300)
    expected = integrate.trapezoid(stats.beta.pdf(x, a, b) * behind.prod(axis=0) / behind, x)
    found = ranking(Betas(np.ones(1), a, b), lowest_first=lowest_first)
    assert found.best == pytest.approx(expected, abs=0.002)
