import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from bayeslab.core import links
from bayeslab.topics.practice.marking import marked
from bayeslab.topics.practice.problems import KINDS, Numbers
from tests.catalogue import PAGES, scene_from, text_of


def problem(kind, seed=0):
    return KINDS[kind][1](Numbers(seed))


@pytest.mark.parametrize(
    ("kind", "answers"),
    [
        ("spam", [24 / 31]),
        ("family", ["Beta", "Gamma", "Normal"]),
        ("map", [0.3, 0.3, 34 / 108, 30 / 108, 38 / 108]),
        ("days", [13 / 32, *stats.beta(13, 19).interval(0.95)]),
        ("clean", [1 / 22, 0.9**21]),
    ],
)
def test_the_classic_problems_have_their_known_answers(kind, answers):
    assert [part.answer for part in problem(kind).parts] == pytest.approx(answers)


@pytest.mark.parametrize("typed", ["0.77", "77%", "0,77", "24/31", "77.4", " .774 "])
def test_an_answer_may_be_typed_in_any_usual_way(typed):
    assert marked(problem("spam").parts[0], typed)[0]


@pytest.mark.parametrize("typed", ["0.8", "0.76", "7.7%", "", "spam"])
def test_a_wrong_answer_is_not_accepted(typed):
    assert not marked(problem("spam").parts[0], typed)[0]


@settings(derandomize=True)
@given(st.text(max_size=200))
def test_any_typing_gets_a_short_message(typed):
    assert len(marked(problem("spam").parts[0], typed)[1]) < 300


def test_every_page_has_a_kind_of_problem():
    assert {problem(kind).address for kind in KINDS} == set(PAGES) - {"home"}


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "family"])
def test_a_seed_gives_one_problem_and_its_link_shows_an_answer(kind):
    assert len({problem(kind, seed).text for seed in range(1, 20)}) > 5
    for seed in range(12):
        task = problem(kind, seed)
        assert task == problem(kind, seed)
        found, problems = links.read(PAGES[task.address], links.query_for(task.settings))
        assert not problems
        text = text_of(scene_from(task.address, found))
        shown = [
            f"{100 * part.answer:.1f}" if part.share else f"{part.answer:.1f}"[:-1]
            for part in task.parts
        ]
        assert any(number[:3] in text for number in shown), (shown, text)
