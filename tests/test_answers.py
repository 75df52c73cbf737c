"""`bayeslab.ask`, on files as people really make them."""

import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import stats

from bayeslab import Beta, InputError, Question, ask, compare
from tests.catalogue import PAGES


def file(text):
    return text.replace(" / ", "\n").encode()


def repeated(header, **rows):
    """A file in which each row, written with _ for a comma, stands so many times."""
    lines = [row.replace("_", ",") for row, times in rows.items() for _ in range(times)]
    return "\n".join([header, *lines]).encode()


TEST = file("variant,visitors,conversions / old,5000,480 / new,5000,630")


def test_a_path_bytes_and_a_frame_give_one_answer_and_its_link_gives_it_again(tmp_path):
    (path := tmp_path / "test.csv").write_bytes(TEST)
    answers = [ask("ab_test", data) for data in (TEST, path, str(path), pd.read_csv(path))]
    for answer in [*answers, ask(answers[0].link)]:
        assert (answer.verdict, answer.posteriors) == ("switch", [Beta(481, 4521), Beta(631, 4371)])
        assert answer.text == answers[0].text


def test_a_whole_address_keeps_its_host_and_the_home_page_needs_no_name():
    assert ask("https://x.example/app/ab_test?arms=3#top").link.startswith(
        "https://x.example/app/ab_test?v=1"
    )
    assert (
        ask("?successes=3").posteriors
        == ask("https://x.example/?successes=3").posteriors
        == [Beta(8, 12)]
    )


def test_the_answer_comes_as_words_figures_and_a_report():
    answer = ask("quality_control?tab=limits&sucesses=3")
    assert str(answer).startswith(answer.text)
    assert "lowest limit" in str(answer)
    assert ["sucesses" in alert for alert in answer.alerts] == [True]
    assert [len(figure.data) > 2 for figure in answer.figures] == [True, True]
    assert answer.text.partition(",")[0] in answer.html()
    assert "Plotly.newPlot" in answer._repr_html_()
    assert (ask("bayes_theorem").verdict, ask("bayes_theorem").posteriors) == (None, [])


@pytest.mark.parametrize("address", PAGES)
def test_every_page_has_a_report(address):
    report = ask(address).html()
    assert "bl-answer" in report
    assert re.search("<h2>Method</h2><(p|ul)>", report)


@pytest.mark.parametrize(
    ("link", "data", "choices", "message"),
    [
        ("ab_tst", None, {}, '"ab_tst" is no page'),
        ("ab_test?b_successes=501", None, {}, "501 conversions cannot come from 500"),
        ("bayes_theorem", TEST, {}, "takes no data"),
        ("ab_test", 7, {}, "not int"),
        ("ab_test", TEST, {"value": "orders"}, 'no column "orders"'),
        ("ab_test", TEST, {"control": "C"}, 'No arm is called "C"'),
        ("ab_test", TEST, {"filter_values": ["old"]}, "needs a filter_column"),
        ("ab_test", TEST, {"empty": "yes"}, "'zero' or 'skip'"),
        ("ab_test", TEST, {"kind": "wait"}, "give rate, count, measurement"),
        ("ab_test", file("user_id,arm / 7,A / 9,B / 4,A / 3,B"), {}, "not look like a result"),
        ("quality_control", file("lot,inspected / 1,50 / 2,60"), {}, '"inspected" does not look'),
        ("map_vs_mle", file("kg / 71.5 / 80.25 / 64.5"), {}, "Conjugate models page"),
        (
            "quality_control",
            file("lot,inspected,defects / 1,50, / 2,60,"),
            {},
            '"defects" is empty',
        ),
        ("ab_test", repeated("arm,revenue", A_0=40, B_0=39, B_5=1), {}, "A are 0: it has no sale"),
    ],
)
def test_what_the_page_would_refuse_is_raised(link, data, choices, message):
    with pytest.raises(InputError, match=message):
        ask(link, data, **choices)


@pytest.mark.parametrize(
    ("link", "text", "setting"),
    [
        ("conjugate_models", "calls / 8 / 12 / 15", "model=poisson"),
        ("conjugate_models", "mm / 74.01 / 73.98 / 74.03", "model=student"),
        ("conjugate_models", "wait (min) / 3.5 / 12 / 0.4", "model=exponential"),
        ("conjugate_models", "colour / red / blue / green / red", "model=dirichlet"),
        ("conjugate_models", "party,votes / Red,312 / Blue,330", "model=dirichlet"),
        ("conjugate_models", "CO(GT) / 2.6 / 2.2", "model=student"),
        ("conjugate_models?model=student", "calls / 8 / 12 / 15", "model=student"),
        ("conjugate_models?v=1&model=beta", "calls / 8 / 12 / 15", "model=poisson"),
        ("ab_test", "arm,revenue / A,0 / A,9.5 / B,3 / B,0", "metric=mean"),
        ("ab_test", "arm,crashes,shift length / A,4,7.5 / B,9,8", "a_exposure=7.5"),
        ("ab_test", "arm,crashes,hours / A,4,100 / B,9,80", "metric=count&lower=true"),
        ("quality_control", "lot,defects,units / 1,10,5 / 2,12,5", "measure=units"),
    ],
)
def test_the_kind_of_data_comes_from_the_file_unless_the_link_chose_it(link, text, setting):
    assert set(setting.split("&")) <= set(re.split("[?&]", ask(link, file(text)).link))


@pytest.mark.parametrize(
    "text",
    [
        "lot,inspected,defects / 1,200,5 / 2,200,3",
        "lot,inspected,passed / 1,200,195 / 2,200,197",
        "Lot,OK,Not OK / 1,195,5 / 2,197,3",
        "Lot,Passed,Failed,Lot size / 1,195,5,9000 / 2,197,3,9000",
        "Lot,Lot size,Sample size,No. of defects / 1,9000,200,5 / 2,9000,200,3",
    ],
)
def test_defects_can_be_counted_in_any_usual_way(text):
    assert ask("quality_control", file(text)).posteriors == [Beta(9, 393)]


@pytest.mark.parametrize(
    ("link", "data", "keyword", "answer", "medians"),
    [
        (
            "ab_test",
            repeated("arm,bought", A_yes=9, A_=91, B_yes=19, B_=81),
            "empty",
            "zero",
            [0.1, 0.2],
        ),
        (
            "ab_test",
            repeated("arm,revenue", A_10=50, A_=50, B_30=50, B_=50),
            "empty",
            "zero",
            [5, 15],
        ),
        (
            "quality_control",
            file("lot,n,count / 1,500,490 / 2,500,490"),
            "counts",
            "good",
            [0.0206],
        ),
        (
            "ab_test?metric=rate",
            file("arm,kg / A,1.5 / A,2.5 / B,3.5 / B,4.5"),
            "kind",
            "measurement",
            [2, 4],
        ),
        (
            "conjugate_models",
            file("party\tshare / Red\t40% / Blue\t60%"),
            "total",
            1000,
            [0.4, 0.6],
        ),
    ],
)
def test_what_the_file_does_not_settle_is_asked(link, data, keyword, answer, medians):
    with pytest.raises(Question) as asked:
        ask(link, data)
    assert asked.value.keyword == keyword
    found = [belief.median for belief in ask(link, data, **{keyword: answer}).posteriors]
    assert found == pytest.approx(medians, rel=0.06)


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
    ("labels", "choices", "names"),
    [
        ("2.10 2.1 2.9", {}, "2.1 2.10 2.9"),
        ("20% 0% 10%", {}, "0% 20% 10%"),
        ("02 01", {}, "01 02"),
        ("Variant_2 Variant_1", {}, "Variant_1 Variant_2"),
        ("red blue", {"control": "Blue"}, "blue red"),
    ],
)
def test_arms_keep_their_spelling_and_the_control_comes_first(labels, choices, names):
    rows = "".join(f" / {label},1000,50" for label in labels.split())
    answer = ask("ab_test", file(f"variant,visitors,conversions{rows}"), **choices)
    assert re.findall(r"Estimate for (\S+)", str(answer)) == names.split()


def test_a_stray_label_is_set_aside_but_a_small_holdout_is_not():
    assert '"(not set)", with next to no' in str(ask("ab_test", TEST + b"\n(not set),3,0"))
    assert len(ask("ab_test", TEST + b"\nholdout,120,9").posteriors) == 3


def test_each_arm_can_have_its_own_table_or_sheet():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    for name, conversions in (("old", 480), ("new", 630)):
        sheet = book.create_sheet(name)
        sheet.append(["visitors", "conversions"])
        sheet.append([5000, conversions])
    book.save(content)
    apart = {
        name: file(f"visitors,conversions / 5000,{k}") for name, k in (("old", 480), ("new", 630))
    }
    assert (
        ask("ab_test", content.getvalue(), sheet=["old", "new"]).text == ask("ab_test", TEST).text
    )
    assert ask("ab_test", apart).text == ask("ab_test", TEST).text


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


def answered(link, data, **answers):
    """The answer, once each of these questions has been put in turn."""
    given = {}
    for keyword, value in answers.items():
        with pytest.raises(Question) as asked:
            ask(link, data, **given)
        assert (asked.value.keyword, value in asked.value.options) == (keyword, True)
        given[keyword] = value
    return ask(link, data, **given)


RUNNING = "day,arm,visitors,orders" + "".join(
    f" / {day},{arm},{1000 * day},{daily * day}"
    for day in range(1, 6)
    for arm, daily in (("old", 96), ("new", 126))
)
EVENT_LOG = "user_id,variant,event" + "".join(
    f" / {arm}{user},{arm},{event}"
    for arm, buyers in (("old", 480), ("new", 630))
    for user in range(5000)
    for event in ("view", "scroll", *["purchase"] * (user < buyers))
)


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        (
            "Grupo,Visitas,Compras / old,5000,480 / new,5000,630",
            {"value": "Compras", "size": "Visitas"},
        ),
        ("variant,sessions,conversion rate / old,5000,9.6% / new,5000,12.6%", {}),
        ("variant,sessions,conversion rate (%) / old,5000,9.6 / new,5000,12.6", {}),
        ("figure,Control,Variant / Visitors,5000,5000 / Orders,480,630", {}),
        (
            "arm,tier,users / old,red,4520 / old,gold,480 / new,red,4370 / new,gold,630",
            {"positive": "gold"},
        ),
        ("arm,converted,count / old,0,4520 / old,1,480 / new,0,4370 / new,1,630", {}),
        ("arm,converted,users / old,0,4520 / old,1,480 / new,0,4370 / new,1,630", {}),
        ("arm,Sum of bought,Count of bought / old,480,5000 / new,630,5000", {}),
        ("arm,sum,count / old,480,5000 / new,630,5000", {"value": "sum", "size": "count"}),
        ("grp,c1,c2 / old,5000,480 / new,5000,630", {"value": "c2", "size": "c1"}),
        ("group,x,y / old,5000,480 / new,5000,630", {"value": "y", "size": "x"}),
        (RUNNING, {"running_totals": True}),
        (EVENT_LOG, {"any_row": True}),
    ],
    ids=lambda given: str(given)[:30],
)
def test_one_test_gives_one_answer_however_it_was_exported(text, answers):
    assert answered("ab_test", file(text), **answers).posteriors == ask("ab_test", TEST).posteriors


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("lot,tested,defect % / 1,1000,0.5 / 2,1000,0.7", {"percent": True}),
        ("lot,tested,defect % / 1,1000,0.5% / 2,1000,0.7%", {}),
        ("lot,tested,defects ppm / 1,1000,5000 / 2,1000,7000", {}),
        ("lot,tested,defect free / 1,1000,995 / 2,1000,993", {}),
        ("lot,sample,defects / 1,1000,5 / 2,1000,7", {}),
        ("lot,sample,found,result / 1,1000,5,accept / 2,1000,7,reject", {"value": "found"}),
        (
            "lot,tested,minor defects,total defects / 1,1000,1,5 / 2,1000,0,7",
            {"value": "total defects"},
        ),
        ("lot,date,result, / ,,good,bad / L1,2026-03-01,995,5 / L2,2026-03-02,993,7", {}),
        (
            "expires,made,n,defects / 2028-05-09,2026-03-01,1000,5 / 2027-01-01,2026-03-02,1000,7",
            {"date": "made"},
        ),
    ],
    ids=lambda given: str(given)[:40],
)
def test_an_inspection_sheet_gives_its_defects_or_asks(text, answers):
    answer = answered("quality_control", file(text), **answers)
    assert answer.posteriors == [Beta(1 + 12, 1 + 1988)]
    assert "It has 7 defects in 1,000 items" in str(answer)


def test_a_column_for_each_arm_can_be_paired_by_its_id():
    before = np.arange(40) % 13 * 5.0 + 40
    after = before + 2 + np.arange(40) % 3 - 1
    frame = pd.DataFrame({"student": range(40), "before": before, "after": after})
    assert answered("ab_test", frame, shared_ids="paired").verdict == "switch"
    assert ask("ab_test", frame[["before", "after"]]).verdict == "wait"


def test_two_labels_with_their_counts_are_a_rate():
    assert ask("conjugate_models", file("Yes\t520 / No\t480")).posteriors == [Beta(521, 481)]


def test_arms_that_ran_at_different_times_allow_for_drift_and_say_so():
    day = np.arange(56)
    rates = 0.1 + 0.02 * np.sin(day / 7)
    frame = pd.DataFrame(
        {"day": day, "variant": np.where(day < 28, "old", "new"), "visitors": 5000}
    )
    answer = ask("ab_test", frame.assign(orders=(5000 * rates).round()))
    assert answer.verdict == "wait"
    assert "share almost no days" in answer.alerts[0]


def test_a_new_file_leaves_no_further_arm_of_the_last_in_the_link_and_sets_the_plan():
    link = ask("ab_test?arms=3&c_name=secret&c_trials=777", TEST).link
    assert not re.search("secret|777", link)
    assert "plan_rate=0.096" in link


def test_lots_that_are_named_only_by_their_week_go_in_its_order():
    weeks = np.arange(30, 0, -1)
    frame = pd.DataFrame({"week": weeks, "inspected": 500, "defects": np.where(weeks > 20, 30, 8)})
    assert ask("quality_control?limit=0.04", frame).verdict == "reject"
