import numpy as np
import pytest
from scipy import stats

from bayeslab.errors import InputError
from bayeslab.inference.lots.control_chart import Phase, control_limits, fit_lots, phases

# Faulty orange-juice cans in samples of 50 (Montgomery, Introduction to Statistical Quality
# Control). The machine was adjusted after sample 30.
BEFORE = [12, 15, 8, 10, 4, 7, 16, 9, 14, 10, 5, 6, 17, 12, 22]
BEFORE += [8, 10, 5, 13, 11, 20, 18, 24, 15, 9, 12, 7, 13, 9, 6]
AFTER = [9, 6, 12, 5, 6, 4, 6, 3, 7, 6, 2, 4, 3, 6, 5, 4, 8, 5, 6, 7, 5, 6, 3, 5]
TAIL = 0.00135


def test_limits_mark_the_new_cardboard_and_the_new_operator():
    limits = control_limits(BEFORE, [50] * 30, [50] * 30, kind="rate")
    rates = np.array(BEFORE) / 50
    assert limits.centre == 347 / 1500
    assert (np.flatnonzero((rates > limits.highs) | (rates < limits.lows)) + 1).tolist() == [15, 23]


@pytest.mark.parametrize(("defects", "items"), [(347, 1500), (0, 200), (20, 20), (3, 10)])
def test_limits_are_beta_binomial_quantiles(defects, items):
    sizes = np.array([50, 1, 2000, 7, 50])
    limits = control_limits([defects], [items], sizes, kind="rate")
    for size, low, high in zip(sizes, limits.lows, limits.highs, strict=True):
        chances = stats.betabinom.pmf(range(size + 1), size, defects + 0.5, items - defects + 0.5)
        assert [low, high] == list(np.searchsorted(chances.cumsum(), [TAIL, 1 - TAIL]) / size)


def test_thousands_of_sizes_are_exact_at_small_counts_and_within_one_at_large():
    sizes = np.append(np.geomspace(0.01, 500, 3000), 1e6)
    limits = control_limits([800], [400], sizes, kind="count")
    for found, chance in [(limits.lows, TAIL), (limits.highs, 1 - TAIL)]:
        exact = stats.nbinom.ppf(chance, 800.5, 400 / (400 + sizes))
        assert (np.abs(np.round(found * sizes) - exact) <= (exact > 50)).all()


def test_fitted_prior_recovers_the_spread_of_unequal_lots():
    random = np.random.RandomState(0)
    sizes = random.randint(20, 500, 4000)
    beta = fit_lots(random.binomial(sizes, random.beta(4, 36, 4000)), sizes, kind="rate")
    gamma = fit_lots(random.poisson(sizes * random.gamma(4, 1 / 8, 4000)), sizes, kind="count")
    assert (beta.alpha, beta.beta) == pytest.approx((4, 36), rel=0.08)
    assert (gamma.shape, gamma.rate) == pytest.approx((4, 8), rel=0.08)


@pytest.mark.parametrize(
    ("defects", "sizes"),
    [([5] * 9, [50] * 9), ([0] * 9, [50] * 9), ([3], [40]), ([0, 1, 0], [1] * 3), ([7, 7], [7, 7])],
)
def test_lots_that_show_no_spread_are_worth_the_items_seen(defects, sizes):
    assert fit_lots(defects, sizes, kind="rate").worth == pytest.approx(sum(sizes))
    assert fit_lots(defects, sizes, kind="count").rate == pytest.approx(sum(sizes))


def test_lots_that_are_all_good_or_all_bad_give_a_weak_prior():
    assert fit_lots([0, 50] * 5, [50] * 10, kind="rate").worth < 1


def test_orange_juice_has_one_shift_at_the_likeliest_split():
    defects = np.array(BEFORE + AFTER)

    def log_likelihood(cut):
        return sum(stats.binom.logpmf(d, 50, d.mean() / 50).sum() for d in np.split(defects, [cut]))

    cut = max(range(1, 54), key=log_likelihood)
    assert cut == 33
    assert phases(defects, [50] * 54, kind="rate") == [
        Phase(0, cut, 374 / 1650),
        Phase(cut, 54, 106 / 1050),
    ]


@pytest.mark.parametrize("kind", ["rate", "count"])
def test_a_short_bad_spell_in_a_long_history_is_found(kind):
    random = np.random.RandomState(1)
    sizes = random.randint(100, 400, 3000)
    rates = np.repeat([0.05, 0.12, 0.05, 0.03], [1400, 12, 988, 600])
    found = phases(random.binomial(sizes, rates), sizes, kind=kind)
    assert [phase.start for phase in found] == pytest.approx([0, 1400, 1412, 2400], abs=3)


@pytest.mark.parametrize(("size", "worth"), [(50, 1e9), (50, 20), (1, 1e9), (5000, 100)])
def test_a_steady_process_rarely_shows_a_shift_however_its_lots_scatter(size, worth):
    random = np.random.RandomState(2)
    histories = random.binomial(size, random.beta(0.1 * worth, 0.9 * worth, (200, 60)))
    alarms = [len(phases(lots, [size] * 60, kind="rate")) > 1 for lots in histories]
    assert np.mean(alarms) <= 0.025


@pytest.mark.parametrize("place", [0, 250, 499])
def test_one_freak_lot_is_not_a_phase(place):
    defects = np.random.RandomState(3).binomial(100, 0.05, 500)
    defects[place] = 60
    assert len(phases(defects, [100] * 500, kind="rate")) == 1


def test_a_step_from_all_clean_to_all_bad_is_one_shift():
    found = phases([0] * 20 + [10] * 20, [10] * 40, kind="rate")
    assert found == [Phase(0, 20, 0), Phase(20, 40, 1)]


@pytest.mark.parametrize(
    ("defects", "sizes", "message"),
    [([1, 9], [5, 5], "Lot 2 has 9"), ([1, 0], [5, 0], "size of 0"), ([], [], "at least one lot")],
)
def test_impossible_lots_are_named(defects, sizes, message):
    with pytest.raises(InputError, match=message):
        fit_lots(defects, sizes, kind="rate")
