import random
import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from bayeslab.core import links
from bayeslab.core.scene import plain
from bayeslab.topics.practice.marking import marked
from bayeslab.topics.practice.page import new_seed
from bayeslab.topics.practice.problem import Numbers
from bayeslab.topics.practice.problems import KINDS
from tests.catalogue import PAGES, scene_from, text_of

NUMERICAL = [kind for kind in KINDS if kind != "family"]


def problem(kind, seed=0):
    return KINDS[kind][1](Numbers(seed))


@pytest.mark.parametrize(
    ("kind", "answers"),
    [
        ("spam", [24 / 31]),
        ("family", ["Beta", "Gamma", "Normal"]),
        ("map", [0.3, 0.3, 34 / 108, 30 / 108, 38 / 108]),
        ("days", [13 / 32, *stats.beta(13, 19).interval(0.95)]),
        ("wald", [*stats.norm.interval(0.95, 0.6, (0.24 / 50) ** 0.5), 31 / 52]),
        ("worth", [4, 16, 11 / 30]),
        ("calls", [65 / 6]),
        ("clean", [1 / 22, 0.9**21]),
        ("stores", [43 / 160, 0.4 * 16 / 40 + 0.6 * 43 / 160]),
        ("line", [4.3, 73.9]),
        ("walk", [0.4**3 * 0.6 / (0.6**3 * 0.4), 4 / 6]),
    ],
)
def test_the_classic_problems_have_their_known_answers(kind, answers):
    assert [part.answer for part in problem(kind).parts] == pytest.approx(answers)


@pytest.mark.parametrize("typed", ["0.77", "77%", "0,77", "24/31", "77.4", " .774 ", "7.742e-1"])
def test_an_answer_may_be_typed_in_any_usual_way(typed):
    assert marked(problem("spam").parts[0], typed)[0]


@pytest.mark.parametrize(
    "typed", ["0.8", "0.76", "7.7%", "0.770", "0.771", "77/100", "0", "-1", "", "spam"]
)
def test_a_wrong_answer_is_not_accepted(typed):
    assert not marked(problem("spam").parts[0], typed)[0]


@pytest.mark.parametrize(
    ("kind", "index", "typed"),
    [
        ("calls", 0, "55/5"),
        ("calls", 0, "11"),
        ("calls", 0, "11.3"),
        ("wald", 2, "30/50"),
        ("wald", 2, "60%"),
        ("ab", 0, "29/200"),
        ("ab", 0, "0.145"),
        ("clean", 0, "0"),
    ],
)
def test_an_answer_that_ignores_the_prior_is_wrong_and_is_told_why(kind, index, typed):
    right, remark = marked(problem(kind).parts[index], typed)
    assert not right
    assert "ignores the prior" in remark


def mle_and_mean(kind, text):
    """Both as fractions, from the numbers in the problem's words."""
    n = [int(digits) for digits in re.findall(r"\d+", text)]
    if kind == "calls":
        return f"{n[2]}/{n[3]}", f"{n[2] + n[0]}/{n[3] + 1}"
    return f"{n[-2]}/{n[-1]}", f"{n[-2] + 1}/{n[-1] + 2}"


MEANS = {"wald": 2, "calls": 0, "ab": 0}


@pytest.mark.parametrize("kind", MEANS)
def test_with_any_seed_the_mle_passes_only_where_it_is_the_posterior_mean(kind):
    for seed in range(1000):
        task = problem(kind, seed)
        part, (mle, mean) = task.parts[MEANS[kind]], mle_and_mean(kind, task.text)
        assert marked(part, mean)[0]
        for typed in (mle, *(f"{float(Fraction(mle)):.{digits}g}" for digits in (2, 3))):
            right = Fraction(mean) in (Fraction(mle), Fraction(typed))
            assert right or not marked(part, typed)[0], (task.text, typed)


def test_new_numbers_never_let_the_mle_pass():
    random.seed(1)
    seeds = {new_seed() for _ in range(100)}
    assert len(seeds) > 95
    for seed in seeds:
        for kind, index in MEANS.items():
            task = problem(kind, seed)
            assert not marked(task.parts[index], mle_and_mean(kind, task.text)[0])[0]


@pytest.mark.parametrize("kind", NUMERICAL)
def test_the_solution_gives_numbers_that_are_marked_right(kind):
    for seed in range(200):
        task = problem(kind, seed)
        given = re.findall(r"\d+(?:\.\d+)?", plain(" ".join(task.solution)))
        for part in task.parts:
            assert any(marked(part, number)[0] for number in given), (part, task.solution)


@settings(derandomize=True)
@given(st.text(max_size=200))
def test_any_typing_gets_a_short_message(typed):
    assert len(marked(problem("spam").parts[0], typed)[1]) < 300


def test_every_page_has_a_kind_of_problem():
    assert {problem(kind).address for kind in KINDS} == set(PAGES) - {"home"}


# The parts whose answers each problem's page shows.
SHOWN = {"map": [0, 2], "wald": [0, 1], "worth": [2], "line": [0], "walk": [1]}


@pytest.mark.parametrize("kind", NUMERICAL)
def test_a_seed_gives_one_problem_and_its_page_shows_the_answers(kind):
    assert len({problem(kind, seed).text for seed in range(1, 20)}) > 5
    for seed in range(12):
        task = problem(kind, seed)
        assert task == problem(kind, seed)
        found, problems = links.read(PAGES[task.address], task.query)
        assert not problems
        text = text_of(scene_from(task.address, found))
        shown = re.findall(r"\d+\.\d+%?", text)
        for index in SHOWN.get(kind, range(len(task.parts))):
            part = task.parts[index]
            assert any(rounds_to(part.answer, number) for number in shown), (part, text)


def rounds_to(answer, shown):
    digits = shown.removesuffix("%")
    scale = 100 if shown.endswith("%") else 1
    return abs(answer * scale - float(digits)) <= 0.500001 * 10 ** -len(digits.split(".")[1])
