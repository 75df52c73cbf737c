"""What `bayeslab.ask` takes, gives and refuses."""

import re

import pandas as pd
import pytest

from bayeslab import Beta, InputError, ask
from tests.answers.files import TEST, file, repeated
from tests.catalogue import PAGES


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
    assert answer._repr_html_().count('<svg role="img"') == 2
    assert (ask("bayes_theorem").verdict, ask("bayes_theorem").posteriors) == (None, [])


@pytest.mark.parametrize("address", PAGES)
def test_every_page_has_a_report(address):
    report = ask(address).html()
    assert "bl-answer" in report
    assert re.search("<h2>Method</h2><div[^>]*><(p|ul)>", report)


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
