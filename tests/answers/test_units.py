"""Answers count what is independent: users, stores, batches and days."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bayeslab import Beta, Question, ask, compare
from tests.answers.files import TEST, file, repeated


def test_ids_that_most_arms_share_are_asked_about_and_a_few_are_left_out():
    bought = np.tile(np.arange(200) % 10 == 0, 2)
    frame = pd.DataFrame(
        {"user_id": [*range(200)] * 2, "arm": np.repeat(["A", "B"], 200), "bought": bought}
    )
    with pytest.raises(Question, match="start again"):
        ask("ab_test", frame)
    assert ask("ab_test", frame, shared_ids="separate").posteriors == [Beta(21, 181)] * 2
    frame.loc[203:, "user_id"] += 1000
    assert "394 of 400 rows" in str(ask("ab_test", frame))
    assert "(3 in all)" in str(ask("ab_test", frame))


def test_a_log_of_events_gives_the_answer_of_a_row_for_each_user():
    draws = np.random.default_rng(0)
    day = draws.integers(0, 14, 4000)
    users = pd.DataFrame(
        {
            "user_id": range(4000),
            "date": np.datetime64("2026-03-02") + day,
            "variant": np.where(draws.random(4000) < np.where(day < 7, 0.1, 0.5), "B", "A"),
        }
    )
    bought = draws.random(4000) < np.where(day < 7, 0.05, 0.3)
    later = users[bought].assign(
        event="purchase", date=lambda rows: rows["date"] + pd.Timedelta(days=1)
    )
    answer = ask("ab_test", pd.concat([later, users.assign(event="view")]), any_row=True)
    assert answer.verdict == "wait"
    assert answer.posteriors == ask("ab_test", users.assign(bought=bought)).posteriors


def test_one_user_with_many_rows_counts_once():
    users = [*range(400), *[200] * 60]
    frame = pd.DataFrame({"user_id": users, "arm": ["AB"[u >= 200] for u in users]})
    answer = ask("ab_test", frame.assign(bought=frame["user_id"] % 10 == 0))
    assert answer.verdict == "wait"
    assert [belief.median for belief in answer.posteriors] == pytest.approx([0.1, 0.1], abs=0.005)
    assert ask(answer.link).posteriors == answer.posteriors


def test_a_changed_split_does_not_crown_the_loser_on_any_tab_or_in_the_link():
    data = file(
        "date,variant,visitors,conversions / 2026-03-01,control,19000,760 / 2026-03-01,new,1000,30"
        " / 2026-03-02,control,10000,800 / 2026-03-02,new,10000,690"
    )
    answer = ask("ab_test?tab=time", data)
    assert answer.verdict == ask(answer.link).verdict == "keep"
    assert "split between the arms changed" in str(ask(answer.link))
    drawn = {trace.name: trace.y[-1] / 100 for trace in answer.figures[1].data if trace.name}
    assert list(drawn.values()) == pytest.approx([belief.median for belief in answer.posteriors])


def test_rows_of_an_outcome_and_its_count_are_no_units():
    data = file("arm,bought,count / A,yes,480 / A,no,4520 / B,yes,630 / B,no,4370")
    assert ask("ab_test", data).posteriors == ask("ab_test", TEST).posteriors


def test_segments_that_reverse_single_rows_withhold_the_verdict():
    data = repeated(
        "arm,device,bought",
        A_phone_1=4, A_phone_0=196, A_desk_1=360, A_desk_0=1440,
        B_phone_1=72, B_phone_0=1728, B_desk_1=48, B_desk_0=152,
    )  # fmt: skip
    answer = ask("ab_test", data)
    assert answer.verdict == ask(answer.link).verdict == "wait"
    assert "Simpson" in answer.alerts[0]


@pytest.mark.parametrize(
    "page",
    [
        "conjugate_models",
        "frequentist_vs_bayesian",
        "sequential_updates",
        "prior_gallery",
        "map_vs_mle",
    ],
)
def test_every_page_allows_for_batches_that_differ_says_so_and_links_it(page):
    successes = np.array([120, 260, 180, 300, 140, 210, 150, 240])
    answer = ask(f"{page}?tab=working", pd.DataFrame({"trials": 2000, "successes": successes}))
    by_batch = stats.t.interval(0.95, 7, successes.mean() / 2000, stats.sem(successes / 2000))
    assert answer.posteriors[0].interval(0.95) == pytest.approx(by_batch, abs=0.005)
    assert "The 8 rows differ by more than chance" in str(ask(answer.link))
    assert "Divide the data's weight" in str(answer)
    assert ask(answer.link).posteriors == answer.posteriors


def test_several_answers_from_each_respondent_count_as_one():
    once = pd.DataFrame({"respondent": range(90), "choice": ["tea", "coffee", "water"] * 30})
    alone, tenfold = (ask("conjugate_models", pd.concat([once] * n)) for n in (1, 10))
    assert tenfold.posteriors[0].sd == pytest.approx(alone.posteriors[0].sd, rel=0.05)


def test_stores_are_the_units_even_when_there_are_more_days_than_stores():
    rates = np.array([70, 100, 130, 80, 120, 150])
    store, day = np.indices((6, 28)).reshape(2, -1)
    frame = pd.DataFrame(
        {"store": store, "day": day, "variant": np.where(store < 3, "A", "B"), "visitors": 1000}
    )
    answer = ask("ab_test", frame.assign(orders=rates[store]))
    by_store = 1 - stats.ttest_ind(rates[3:], rates[:3], alternative="greater").pvalue
    assert compare(answer.posteriors).best[1] == pytest.approx(by_store, abs=0.08)


def test_any_labels_that_each_belong_to_one_arm_are_its_units():
    room = np.repeat(np.arange(6), 25)
    scores = np.array([60, 70, 80, 66, 76, 84])[room] + np.tile(np.linspace(-5, 5, 25), 6)
    frame = pd.DataFrame(
        {"Class": room, "Group": np.where(room < 3, "old", "new"), "Score": scores}
    )
    assert "The 6 classes differ" in str(ask("ab_test", frame))
    assert ask("ab_test", frame).verdict == "wait"


def test_arms_that_ran_at_different_times_allow_for_drift_and_say_so():
    day = np.arange(56)
    rates = 0.1 + 0.02 * np.sin(day / 7)
    frame = pd.DataFrame(
        {"day": day, "variant": np.where(day < 28, "old", "new"), "visitors": 5000}
    )
    answer = ask("ab_test", frame.assign(orders=(5000 * rates).round()))
    assert answer.verdict == "wait"
    assert "share almost no days" in answer.alerts[0]


@pytest.mark.parametrize(
    ("link", "table", "said"),
    [
        ("conjugate_models?model=poisson", b"calls,hours\n9,3\n14,5\n", "23 calls in 8 hours"),
        ("conjugate_models?model=poisson", b"calls,days open\n9,3\n14,5\n", " a day."),
        ("conjugate_models?model=poisson", b"calls,area\n9,3\n14,5\n", "in 8 units"),
        ("conjugate_models?model=poisson", b"calls,hours (thousands)\n9,3\n14,5\n", "in 8 units"),
        ("conjugate_models?model=exponential", b"wait (min)\n3\n5\n4\n", "3 events in 12 minutes"),
    ],
)
def test_an_exposure_is_called_what_its_column_says_and_a_link_keeps_that(link, table, said):
    answer = ask(link, table)
    assert said in answer.text
    assert ask(answer.link).text == answer.text
