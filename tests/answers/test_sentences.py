"""What polls, plans and verdicts say of their data."""

import re

import pandas as pd
from scipy import stats

from bayeslab import ask
from tests.answers.files import TEST


def test_a_poll_compares_its_top_two_and_gives_each_ones_chance_of_being_first():
    counts = [212, 120, 45, 305, 290]
    data = pd.DataFrame({"party": list("VWXYZ"), "votes": counts})
    lead = f"{100 * stats.beta(306, 291).sf(0.5):.1f}%"
    assert f"Y leads Z is {lead}" in str(ask("conjugate_models?tab=triangle", data))
    assert f"4. Y | 31.3% | {lead}" in str(ask("conjugate_models?tab=triangle", data))
    assert "Chance that Y leads Z" in str(ask("conjugate_models?tab=prior", data))
    named = "conjugate_models?model=dirichlet&tab=triangle&first=3&other=2"
    assert "Other or no opinion leads Dukakis" in str(ask(named))


def test_a_new_test_is_planned_in_visitors_and_days_and_for_a_mean_too():
    planned = str(ask("ab_test?tab=new_test&plan_rate=0.03&plan_lift=0.1&plan_daily=10000"))
    assert "about 79,000 visitors in each: 16 days at 10,000 a day" in planned
    # The same variance and lift need the same size.
    sd = ((0.03 * 0.97 + 0.033 * 0.967) / 2) ** 0.5
    assert "79,000 values" in str(
        ask(f"ab_test?tab=new_test&metric=mean&plan_mean=0.03&plan_sd={sd}")
    )


def test_a_winner_beside_a_range_that_holds_zero_says_why():
    link = "ab_test?a_successes=10000&a_trials=100000&b_successes=10320&b_trials=100000"
    assert "99% range can still hold zero" in str(ask(f"{link}&level=0.99"))
    assert "hold zero" not in str(ask(link))


def test_a_new_file_leaves_no_further_arm_of_the_last_in_the_link_and_sets_the_plan():
    link = ask("ab_test?arms=3&c_name=secret&c_trials=777", TEST).link
    assert not re.search("secret|777", link)
    assert "plan_rate=0.096" in link
