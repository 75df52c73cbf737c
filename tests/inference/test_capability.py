"""Cpk and the share outside, against integrals taken in the other order."""

import math
from itertools import pairwise

import numpy as np
import pytest
from scipy import integrate, special, stats

from bayeslab.errors import InputError
from bayeslab.inference.capability import capability


def chance_above(target, count, lower, upper):
    """For a sample mean of 0 and sd of 1. The mean is a t, and given it the precision a Gamma."""

    def density(t):
        mean = t / math.sqrt(count)
        room = np.maximum(np.minimum(upper - mean, mean - lower), 1e-100)
        precision = (3 * target / room) ** 2
        passes = special.gammaincc(count / 2, precision * (count - 1 + t * t) / 2)
        return stats.t.pdf(t, count - 1) * passes

    ends = np.clip(np.array([lower, upper]) * math.sqrt(count), -1e13, 1e13)
    steps = np.geomspace(1e-3, 1e13, 4000)
    middle = np.clip(ends.mean(), *ends)
    cuts = np.concatenate([ends, [middle], steps, -steps, middle + steps, middle - steps])
    cuts = np.unique(np.clip(cuts, *ends))
    nodes, weights = np.polynomial.legendre.leggauss(8)
    half = np.diff(cuts)[:, None] / 2
    return float((density(cuts[:-1, None] + half * (nodes + 1)) * half * weights).sum())


def standard(count, lower, upper):
    limits = {k: x for k, x in {"lower": lower, "upper": upper}.items() if math.isfinite(x)}
    return capability(count=count, sample_mean=0, sample_sd=1, **limits)


def drawn(seed):
    random = np.random.default_rng(seed)
    count = int(random.choice([2, 3, 5, 12, 50, 400, 10**4, 10**6]))
    target = random.choice([0.3, 1, 1.33, 2])
    near = 3 * target + random.normal(0, 25) / math.sqrt(count) * random.choice([0.2, 1])
    far = abs(near) + random.choice([1e-3, 0.05, 1, 10, math.inf])
    return (target, count, -near, far) if seed % 2 else (target, count, -far, near)


@pytest.mark.parametrize("seed", range(120))
def test_the_chance_of_passing_has_all_its_digits(seed):
    target, *problem = drawn(seed)
    found = standard(*problem).cpk.prob_above(target)
    assert found == pytest.approx(chance_above(target, *problem), rel=1e-7, abs=1e-280)


@pytest.mark.parametrize("count", [2, 7, 300])
@pytest.mark.parametrize("upper", [-2, 0, 4.5, 60])
def test_with_one_limit_the_range_is_that_of_the_noncentral_t(count, upper):
    ends = standard(count, -math.inf, upper).cpk.interval(0.9)
    root = math.sqrt(count)
    above = stats.nct.cdf(upper * root, count - 1, 3 * root * np.array(ends))
    assert above == pytest.approx([0.95, 0.05], rel=1e-6)


@pytest.mark.parametrize("problem", [(2, -3, 4), (30, -4, 4), (30, 1, 5), (10**6, -4, math.inf)])
def test_the_density_adds_up_to_the_chances(problem):
    cpk = standard(*problem).cpk
    cuts = cpk.quantile([0.01, 0.3, 0.5, 0.99])
    areas = [integrate.quad(cpk.pdf, *ends)[0] for ends in pairwise(cuts)]
    assert areas == pytest.approx([0.29, 0.2, 0.49], rel=1e-6)


@pytest.mark.parametrize("problem", [(2, -3, 4), (12, 1, math.inf), (10**6, -math.inf, 30)])
def test_the_next_item_follows_a_t_and_the_sd_a_chi(problem):
    (count, lower, upper), found = problem, standard(*problem)
    next_item = stats.t(count - 1, scale=math.sqrt(1 + 1 / count))
    assert found.outside == pytest.approx(next_item.cdf(lower) + next_item.sf(upper), 1e-9, 0)
    sds = np.sqrt((count - 1) / stats.chi2.ppf([0.975, 0.025], count - 1))
    assert found.sd.interval(0.95) == pytest.approx(sds, rel=1e-9)


def test_centring_puts_the_mean_between_the_limits():
    assert standard(40, -2, 7).centred.process.sample_mean == pytest.approx(2.5)


def test_the_clearance_is_the_one_sided_tolerance_factor():
    factor = stats.nct.ppf(0.95, 39, 3 * 1.33 * math.sqrt(40)) / math.sqrt(40)
    assert factor <= standard(40, -2, math.inf).clearance(1.33) <= 1.003 * factor


def test_the_readings_that_settle_it_do_and_far_fewer_do_not():
    further = standard(30, -9, 4.5).readings_to_settle(1.33)
    verdicts = [standard(round(30 + 30 * k * further), -9, 4.5).verdict(1.33) for k in (0.7, 1)]
    assert verdicts == ["measure more", "capable"]
    assert standard(30, -9, 3.99).readings_to_settle(1.33) is None


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"count": 1}, "2 or more"),
        ({"sample_sd": 0}, "above 0"),
        ({"upper": None}, "Give a lower limit"),
        ({"lower": 3}, "must be below"),
        ({"upper": math.nan}, "finite"),
    ],
)
def test_bad_input_gets_a_plain_message(changes, message):
    with pytest.raises(InputError, match=message):
        capability(**{"count": 5, "sample_mean": 0, "sample_sd": 1, "upper": 3} | changes)
