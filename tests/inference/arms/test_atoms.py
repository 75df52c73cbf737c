"""Arms whose beliefs have atoms, against sums over every pair and scipy's quadrature."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from scipy import integrate, stats

from bayeslab import Beta, InputError, Mixture, Normal, Points, compare, difference, has_lift, lift
from bayeslab.inference.arms import odds_ratio, ratio

TENTHS = [{1: 1, 2: 3, 5: 2}, {2: 2, 3: 1, 5: 1, 6: 4}, {2: 1, 5: 1}]
LISTS = [{Fraction(x, 10): Fraction(w, sum(t.values())) for x, w in t.items()} for t in TENTHS]
BELIEFS = [Points([x / 10 for x in t], list(t.values())) for t in TENTHS]
CONTRASTS = {
    difference: lambda c, a: a - c,
    lift: lambda c, a: a / c - 1,
    ratio: lambda c, a: a / c,
    odds_ratio: lambda c, a: a * (1 - c) / (c * (1 - a)),
}
ARM_AT = {
    difference: lambda c, x: c + x,
    lift: lambda c, x: c * (1 + x),
    ratio: lambda c, x: c * x,
    odds_ratio: lambda c, x: x * c / (1 - c + x * c),
}
CONTROL = Mixture([Points([0.3], [1]), Beta(6, 9)], [2, 3])
ARM = Mixture([Points([0.3, 0.6], [3, 1]), Beta(8, 7)], [1, 1])


@pytest.mark.parametrize("sign", [1, -1])
def test_arms_that_tie_share_the_chance_of_being_best(sign):
    best, loss = np.zeros(3), np.zeros(3)
    for drawn in itertools.product(*(each.items() for each in LISTS)):
        values, chances = np.array(drawn, dtype=float).T
        shortfall = (sign * values).max() - sign * values
        best += chances.prod() * (shortfall == 0) / (shortfall == 0).sum()
        loss += chances.prod() * shortfall
    found = compare(BELIEFS, lower_is_better=sign < 0)
    assert [*found.best, *found.loss] == pytest.approx([*best, *loss], rel=1e-12)


@pytest.mark.parametrize("contrast", CONTRASTS)
def test_a_contrast_of_two_lists_is_the_list_of_their_pairs(contrast):
    pairs = {}
    for (c, first), (a, second) in itertools.product(LISTS[0].items(), LISTS[1].items()):
        value = CONTRASTS[contrast](c, a)
        pairs[value] = pairs.get(value, 0) + first * second
    values = sorted(pairs)
    found, upto = contrast(*BELIEFS[:2]), np.cumsum([pairs[x] for x in values])
    assert found.atoms[0] == pytest.approx([float(x) for x in values], abs=1e-14)
    for x, chance in zip(values, upto, strict=True):
        assert found.prob_below(float(x)) == pytest.approx(float(chance - pairs[x]), abs=1e-14)
        assert found.prob_above(float(x)) == pytest.approx(float(1 - chance), abs=1e-14)
    for p in (Fraction(1, 40), Fraction(1, 2), upto[2], Fraction(39, 40)):
        expected = values[int((upto < p).sum())]
        assert found.quantile(float(p)) == pytest.approx(float(expected), abs=1e-14)


def arm_up_to(x):
    return 0.375 * (x >= 0.3 - 1e-12) + 0.125 * (x >= 0.6 - 1e-12) + stats.beta.cdf(x, 8, 7) / 2


@pytest.mark.parametrize("contrast", CONTRASTS)
def test_a_contrast_of_spikes_amid_densities(contrast):
    def up_to(x):
        def given(c):
            return arm_up_to(ARM_AT[contrast](c, x))

        grid = np.linspace(1e-9, 1 - 1e-9, 2_000_001)
        return 0.4 * given(0.3) + 0.6 * np.trapezoid(stats.beta.pdf(grid, 6, 9) * given(grid), grid)

    found, same = contrast(CONTROL, ARM), float(contrast in (ratio, odds_ratio))
    assert [up_to(x) for x in found.interval(0.9)] == pytest.approx([0.05, 0.95], abs=1e-6)
    assert found.cdf(same) == pytest.approx(up_to(same), abs=1e-6)
    assert found.cdf(same) - found.prob_below(same) == pytest.approx(0.4 * 0.375)
    assert found.quantile(found.cdf(same) - 0.05) == same
    x, density = found.curve()
    assert np.trapezoid(density, x) == pytest.approx(1 - found.atoms[1].sum(), abs=0.01)


def test_spikes_amid_densities_compare_as_their_difference_says():
    found, gap = compare([CONTROL, ARM]), difference(CONTROL, ARM)
    assert found.best[0] == pytest.approx((gap.prob_below(0) + gap.cdf(0)) / 2, abs=1e-9)
    loss = integrate.quad(
        lambda x: (0.4 * (x >= 0.3) + 0.6 * stats.beta.cdf(x, 6, 9)) * (1 - arm_up_to(x)),
        *(0, 1),
        points=[0.3, 0.6],
    )[0]
    assert found.loss == pytest.approx([loss, loss + CONTROL.mean - ARM.mean], abs=1e-9)


@pytest.mark.parametrize(("spike", "rest"), [(0, Beta(2, 2)), (1, Beta(2, 2)), (0, Normal(1, 2))])
def test_a_spike_at_the_end_of_the_range_counts_in_the_loss(spike, rest):
    found = compare([Points([spike], [1]), rest])
    assert found.best[0] == pytest.approx(rest.cdf(spike), abs=1e-9)
    assert found.loss[0] - found.loss[1] == pytest.approx(rest.mean - spike, abs=1e-9)


def test_a_control_that_may_be_exactly_zero_has_no_ratio():
    control = Mixture([Points([0], [1]), Beta(2, 2)], [1, 1])
    assert not has_lift(control)
    for contrast in (lift, ratio, odds_ratio):
        with pytest.raises(InputError, match="difference"):
            contrast(control, ARM)


def test_two_long_lists_have_the_median_of_their_pairs():
    values = np.arange(2001) / 2000
    control, arm = Points(values, values), Points(values, 1 - values)
    upto = np.convolve(arm.weights, control.weights[::-1]).cumsum()
    expected = (upto.searchsorted([0.025, 0.5]) - 2000) / 2000
    assert difference(control, arm).quantile([0.025, 0.5]) == pytest.approx(expected, abs=1e-11)
