"""The sampling page: its verdicts, the way to it from other pages, and its programs."""

import ast
import random

import numpy as np
import pytest
from scipy import stats

from bayeslab import InputError, ask
from bayeslab.core import links
from bayeslab.core.own_words import NOUNS
from bayeslab.models.simulation import SEED
from benchmarks.pymc_programs import PROGRAMS
from tests.catalogue import (
    PAGES,
    example_of,
    random_settings,
    scene_at,
    scene_from,
    settings_at,
    text_of,
)

SAMPLING = PAGES["sampling"]
LEADS = [
    (page, panel, lead)
    for page in PAGES.values()
    for panel in page.tabs
    for lead in panel.leads
    if lead.address == "sampling"
]


def verdicts(title):
    settings = example_of("sampling", title)
    runs = (settings.changed({SEED: seed}) for seed in range(1, 21))
    return [scene_from("sampling", each, "chains").verdict for each in runs]


def test_the_draws_are_the_quantiles_of_the_seeded_uniforms():
    mean = stats.beta(5, 17).ppf(np.random.RandomState(9).random_sample(37)).mean()
    answer = text_of(scene_at("sampling", seed=9, draws=37))
    assert f"37 random draws from the posterior is {mean:.1%}" in answer
    assert f"exact mean is {5 / 22:.1%}" in answer


def test_with_no_mean_to_settle_on_the_draws_are_judged_by_their_median():
    scene = scene_at("sampling", model="student", mean_vague=True, count=2, sample_mean=37)
    assert "exact median is 37.0" in text_of(scene)


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("4 clicks", "mixed"),
        ("too short", "unmixed"),
        ("get stuck", "unmixed"),
        ("is fooled", "fooled"),
    ],
)
def test_each_example_shows_what_its_title_says(title, expected):
    found = verdicts(title)
    assert found[0] == expected
    assert found.count(expected) >= 15


@pytest.mark.parametrize("title", ["4 clicks", "horse kick", "too long", "too short"])
def test_chains_on_one_hump_are_never_said_to_have_missed_a_part(title):
    assert "fooled" not in verdicts(title)


@pytest.mark.parametrize(("page", "panel", "lead"), LEADS, ids=[x[0].address for x in LEADS])
def test_the_way_from_another_page_keeps_the_posterior(page, panel, lead):
    draws, starts = random.Random(page.address), list(map(page.settings_for, page.examples))
    others = [random_settings(page, panel, draws, starts) for _ in range(60)]
    compared = 0
    for settings in filter(lead.when, [*starts, *others]):
        try:
            here = page.model(settings).posterior(settings)
            there, problems = links.followed(lead, settings, SAMPLING)
        except InputError:
            continue
        if not problems:
            found = SAMPLING.model(there).posterior(there)
            assert found.interval(0.9) == pytest.approx(here.interval(0.9), rel=1e-6, abs=1e-12)
            compared += 1
    assert compared >= 35


@pytest.mark.parametrize("query", PROGRAMS.values(), ids=list(PROGRAMS))
def test_each_program_is_python_that_defines_every_name_that_it_uses(query):
    settings = settings_at("sampling", **links.parsed(query))
    scene = scene_from("sampling", settings, "pymc")
    nodes = list(ast.walk(ast.parse(scene.code)))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    defined = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    defined |= {node.asname for node in nodes if isinstance(node, ast.alias)}
    assert {node.id for node in names} <= defined | {"print", "__name__"}


def test_no_word_of_a_link_reaches_the_program():
    words = dict.fromkeys((noun.key for noun in NOUNS), 'x"+evil()+"')
    assert "evil" not in scene_at("sampling", "pymc", **words).code


def test_the_program_is_in_the_report_and_follows_a_file():
    answer = ask("sampling?tab=pymc", b"bought\nyes\nno\nno\nyes\nno\n")
    assert "n=5, p=rate, observed=2" in str(answer)
    assert "n=5, p=rate, observed=2" in answer.html()
