import numpy as np
import pytest
from scipy import stats

from bayeslab.data.classics import ORANGE_JUICE
from bayeslab.inference.lots.control_chart import control_chart
from bayeslab.inference.lots.counts import Lots
from bayeslab.inference.lots.process import Process
from tests.inference.lots import error_rates

TAIL = 0.00135


def lots(defects, sizes, kind="rate"):
    return Lots(*np.array(np.broadcast_arrays(defects, sizes), dtype=float), kind)


def starts(*args):
    return [phase.start for phase in control_chart(lots(*args)).phases]


@pytest.mark.parametrize(("defects", "items"), [(347, 1500), (0, 200), (20, 20), (3, 10)])
def test_limits_are_beta_binomial_quantiles(defects, items):
    process, sizes = Process(lots([defects] * 3, items)), np.array([50.0, 1, 2000, 7, 50])
    prior = process.next_lot
    for size, *found in zip(sizes, *process.limits(sizes, TAIL), strict=True):
        chances = stats.betabinom.pmf(np.arange(size + 1), size, prior.alpha, prior.beta)
        assert found == list(np.searchsorted(chances.cumsum(), [TAIL, 1 - TAIL]))


def test_thousands_of_sizes_are_exact_at_small_counts_and_within_one_at_large():
    process = Process(lots([800] * 50, 400, "count"))
    sizes, prior = np.append(np.geomspace(0.01, 500, 3000), 1e6), process.next_lot
    for found, chance in zip(process.limits(sizes, TAIL), [TAIL, 1 - TAIL], strict=True):
        exact = stats.nbinom.ppf(chance, prior.shape, prior.rate / (prior.rate + sizes))
        assert (np.abs(found - exact) <= (exact > 50)).all()


def test_the_next_lots_prior_recovers_how_unequal_lots_differ():
    random = np.random.RandomState(0)
    sizes = random.randint(20, 500, 4000)
    beta = Process(lots(random.binomial(sizes, random.beta(4, 36, 4000)), sizes)).next_lot
    events = random.poisson(sizes * random.gamma(4, 1 / 8, 4000))
    gamma = Process(lots(events, sizes, "count")).next_lot
    assert (beta.alpha, beta.beta) == pytest.approx((4, 36), rel=0.08)
    assert (gamma.shape, gamma.rate) == pytest.approx((4, 8), rel=0.08)


@pytest.mark.parametrize("kind", ["rate", "count"])
def test_lots_that_agree_are_worth_more_than_one_and_less_than_all(kind):
    few, many = (Process(lots([5] * count, 50, kind)).next_lot.worth for count in (9, 900))
    assert 50 < few < 9 * 50 < many < 900 * 50


def test_lots_that_are_all_good_or_all_bad_give_a_weak_prior():
    assert Process(lots([0, 50] * 5, 50)).next_lot.worth < 1


def test_orange_juice_has_one_shift_at_the_likeliest_split():
    defects = ORANGE_JUICE.values

    def log_likelihood(cut):
        return sum(stats.binom.logpmf(d, 50, d.mean() / 50).sum() for d in np.split(defects, [cut]))

    assert starts(defects, 50) == [0, max(range(1, 54), key=log_likelihood)]


@pytest.mark.parametrize("kind", ["rate", "count"])
def test_a_short_bad_spell_in_a_long_history_is_found(kind):
    random = np.random.RandomState(1)
    sizes = random.randint(100, 400, 3000)
    rates = np.repeat([0.05, 0.12, 0.05, 0.03], [1400, 12, 988, 600])
    found = starts(random.binomial(sizes, rates), sizes, kind)
    assert found == pytest.approx([0, 1400, 1412, 2400], abs=3)


@pytest.mark.parametrize(("size", "worth"), [(50, 1e9), (50, 20), (1, 1e9), (5000, 100)])
def test_a_steady_process_rarely_shows_a_shift_however_its_lots_scatter(size, worth):
    random = np.random.RandomState(2)
    histories = random.binomial(size, random.beta(0.1 * worth, 0.9 * worth, (200, 60)))
    assert np.mean([len(starts(defects, size)) > 1 for defects in histories]) <= 0.025


@pytest.mark.parametrize("places", [[0], [250], [499], [250, 251], [100, 498]])
def test_freak_lots_are_named_and_left_out_and_are_no_phase(places):
    defects = np.random.RandomState(3).binomial(100, 0.05, 500)
    defects[places] = 60
    chart = control_chart(lots(defects, 100))
    assert (len(chart.phases), chart.freaks.tolist()) == (1, places)
    assert chart.now.lots.rate == pytest.approx(np.delete(defects, places).mean() / 100)
    assert chart.newest_is_worse == (places == [499])


@pytest.mark.parametrize("run", [2, 3, 4])
@pytest.mark.parametrize("before", [5, 30])
def test_a_run_of_unusual_lots_at_the_end_is_a_shift(run, before):
    chart = control_chart(lots(([4, 6, 5, 3, 7] * 6)[:before] + [30, 34, 29, 31][:run], 200))
    assert chart.judged.tolist() == list(range(before, before + run))
    assert not chart.freaks.size


def test_frequent_freaks_are_part_of_the_process():
    defects = np.array([2, 4, 3, 60, 3, 2] * 6)
    chart = control_chart(lots(defects, 200))
    assert chart.freaks.tolist() == list(range(3, 36, 6))
    assert chart.now.lots.rate == pytest.approx(defects.mean() / 200)


def test_rare_defects_in_a_long_history_are_no_freaks():
    defects = np.random.RandomState(4).binomial(50, 0.001, 20_000)
    assert control_chart(lots(defects, 50)).now.lots.defects.sum() == defects.sum()


def test_a_few_lots_after_a_shift_vary_as_those_before_did():
    before = np.random.RandomState(5).normal(5000, 300, 30).round()
    chart = control_chart(lots([*before, 9000, 9010, 8990], 100_000))
    assert len(chart.now.lots) == 3
    assert chart.now.variation == pytest.approx(before.var() / (5000 * 0.95), rel=0.25)


def test_a_step_from_all_clean_to_all_bad_is_one_shift():
    assert starts([0] * 20 + [10] * 20, 10) == [0, 20]


@pytest.mark.parametrize("setting", error_rates.SETTINGS)
def test_the_page_seldom_errs_on_forty_lots(setting):
    freak, shift, accept = error_rates.steady_at_the_limit(setting, 40, 100)
    found, _, accepted = error_rates.shift_after_a_freak(setting, 40, 50)
    assert (freak <= 0.08, shift <= 0.04, accept <= 0.1) == (True, True, True)
    assert (found >= 0.85, accepted <= 0.04) == (True, True)
