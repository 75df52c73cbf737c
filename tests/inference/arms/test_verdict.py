import pytest

from bayeslab.errors import InputError
from bayeslab.inference.arms.verdict import Rule, decide
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.distributions.normal_inverse_gamma import NormalInverseGamma
from bayeslab.inference.distributions.student import StudentT
from bayeslab.inference.observations import Events, Readings, Trials

FLAT = Beta(1, 1)
REFERENCE = NormalInverseGamma.reference()


def judge(*counts, **rule):
    return decide([Trials(*pair) for pair in counts], FLAT, Rule(**rule))


@pytest.mark.parametrize(
    "counts", [[(0, 0), (0, 0)], [(0, 5), (5, 5)], [(1, 20), (8, 20)], [(0, 9000), (9, 9000)]]
)
def test_a_handful_of_visitors_or_conversions_names_no_winner(counts):
    verdict = judge(*counts, tolerated_loss=1)
    assert (verdict.outcome, verdict.waiting_for) == ("wait", "data")


def test_a_promising_lead_waits_for_its_loss_to_fall():
    verdict = judge((48, 500), (63, 500))
    assert (verdict.outcome, verdict.leader, verdict.waiting_for) == ("wait", 1, "loss")
    assert verdict.loss == verdict.comparison.loss[1]
    assert verdict.allowed_loss == pytest.approx(Rule().tolerated_loss * 49 / 502)


def test_a_tolerable_loss_still_waits_until_the_lead_is_sure():
    assert judge((48, 500), (63, 500), tolerated_loss=0.01).waiting_for == "lift"


def test_tolerating_more_loss_ends_a_test_sooner():
    counts = (480, 5000), (555, 5000)
    assert judge(*counts).outcome == "wait"
    assert judge(*counts, tolerated_loss=0.001).outcome == "switch"


def test_a_clear_lead_wins_in_the_chosen_direction():
    low, high = (480, 5000), (630, 5000)
    assert judge(low, high).outcome == "switch"
    assert judge(high, low).outcome == "keep"
    assert judge(low, high, lower_is_better=True).outcome == "keep"
    assert judge(high, low, lower_is_better=True).outcome == "switch"


def test_large_equal_arms_are_the_same():
    verdict = judge((100_000, 1e6), (100_000, 1e6))
    assert (verdict.outcome, verdict.waiting_for) == ("same", None)


def test_a_certain_lift_wins_only_if_it_is_worth_having():
    counts = (1e8, 1e9), (1.01e8, 1e9)
    assert judge(*counts).outcome == "same"
    assert judge(*counts, smallest_lift=0.005).outcome == "switch"


def test_two_tied_challengers_do_not_hold_up_a_switch():
    verdict = judge((100_000, 1e6), (120_000, 1e6), (120_001, 1e6))
    assert (verdict.outcome, verdict.leader, verdict.tied) == ("switch", 2, (1,))
    assert verdict.loss <= verdict.allowed_loss < verdict.comparison.loss[2]


def test_a_tie_with_the_control_waits_for_an_undecided_third_arm():
    tied = (100_000, 1e6), (100_010, 1e6)
    assert judge(*tied, (19, 200)).outcome == "wait"
    assert judge(*tied, (500, 10_000)).outcome == "same"


def test_event_rates_and_means_reach_verdicts():
    events = [Events(200, 10), Events(120, 10)]
    assert decide(events, Gamma(0.5, 0.01), Rule()).outcome == "keep"
    for count, outcome in [(2, "wait"), (29, "wait"), (30, "switch")]:
        orders = [Readings(count, 50, 5), Readings(count, 70, 5)]
        assert decide(orders, REFERENCE, Rule()).outcome == outcome


def test_a_negative_control_mean_is_judged_by_its_size():
    verdict = decide([Readings(400, -50, 10), Readings(400, -45, 10)], REFERENCE, Rule())
    assert verdict.outcome == "switch"
    assert verdict.allowed_loss == pytest.approx(50 * Rule().tolerated_loss)


def test_variation_divides_the_weight_of_the_data():
    assert Trials(40, 400, variation=4).posterior(FLAT) == Beta(11, 91)
    assert Events(40, 8, variation=4).posterior(Gamma(1, 1)) == Gamma(11, 3)
    assert Readings(100, 50, 10, variation=4).posterior(REFERENCE) == StudentT(99, 50, 2)
    informed = NormalInverseGamma(40, 25, 2, 100)
    assert Readings(100, 50, 10, variation=4).posterior(informed).mean == pytest.approx(45)


def test_impossible_arms_are_reported_in_the_users_numbers():
    with pytest.raises(InputError, match="600 successes"):
        Trials(600, 500, variation=4).posterior(FLAT)
    with pytest.raises(InputError, match="variation"):
        Trials(1, 2, variation=0)


def test_a_small_arm_with_conversions_of_its_own_does_not_wait_for_data():
    assert judge((48, 500), (63, 12_500)).outcome == "keep"
