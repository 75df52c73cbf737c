"""Lessons are a stored format, and those that come with the app say what the pages show."""

import base64
import json
import re
import zlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslab.core import links
from bayeslab.core.display import scene_of
from bayeslab.errors import InputError
from bayeslab.lessons import stored
from bayeslab.lessons.page import PAGE, playing
from bayeslab.lessons.stored import SHIPPED, Lesson, Step
from bayeslab.rooms.rounds import ACTIVITIES
from bayeslab.topics.contents import page_at
from tests.catalogue import text_of

# Add to this file; change nothing in it. Users' lessons must go on opening.
STORED = json.loads(Path(__file__).with_name("stored_lessons.json").read_text(encoding="utf-8"))
STEPS = [step for name in SHIPPED for step in stored.shipped(name).steps]


def file_with(**content):
    return json.dumps({"format": "bayeslab-lesson", "version": 1, "steps": [], **content}).encode()


@pytest.mark.parametrize("kept", STORED)
def test_a_stored_lesson_opens_whole_from_its_file_and_from_its_link(kept):
    linked, problems = links.read(PAGE, Step(kept["link"]).query)
    assert not problems
    for lesson in (playing(linked), stored.read(json.dumps(kept["file"]).encode())):
        assert lesson.title == kept["file"]["title"]
        assert lesson.steps == tuple(Step(**step) for step in kept["file"]["steps"])


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step.prompt[:40])
def test_a_shipped_step_opens_and_shows_the_figures_that_its_point_quotes(step):
    page = page_at(step.address)
    s, problems = links.read(page, step.query)
    assert not problems
    if view := page.open_tab(s).view:
        assert page.open_tab(s).key == step.query.get("tab", "main")
        scene = scene_of(view, s)
        assert not scene.problem
        assert not step.activity or ACTIVITIES[step.activity].suits(page, s)
        assert [x for x in re.findall(r"\d[\d.]*\d", step.point) if x not in text_of(scene)] == []


WORDS = st.text(st.characters(categories=["L", "S"]), max_size=30)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(WORDS, st.lists(st.tuples(st.sampled_from(STEPS), WORDS), max_size=8))
def test_a_lesson_comes_back_from_its_file_and_its_link(title, steps):
    lesson = Lesson(title, tuple(Step(s.link, words, s.point, s.activity) for s, words in steps))
    assert stored.read(lesson.file()) == stored.unpacked(lesson.packed()) == lesson


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_has_saved_again_still_opens(encoding):
    lesson = stored.shipped("first")
    assert stored.read(lesson.file().decode().replace("\n", "\r\n").encode(encoding)) == lesson


def test_a_lesson_of_thirty_steps_fits_a_link():
    assert len(Lesson("", tuple(STEPS[:30])).packed()) < stored.LONGEST_LINK


@pytest.mark.parametrize(
    ("file", "named"),
    [
        (b"arm,visitors\nA,10", "not a BayesLab lesson"),
        (b"[" * 100_000, "not a BayesLab lesson"),
        (b" " * 600_000, "500 kB"),
        (file_with(version=2), "format 2"),
        (file_with(steps=[{"link": "summary"}, {"link": "../app"}]), r"Step 2.*\.\./app"),
        (file_with(steps=[{"link": "lesson?name=first"}]), "no page"),
        (file_with(steps=[{"prompt": "Why?"}]), "no link"),
        (file_with(steps=[{"link": "summary", "prompt": "x" * 201}]), "200 characters"),
        (file_with(steps=[{"link": "summary", "prompt": "Go to www.example.org"}]), "addresses"),
        (file_with(steps=[{"link": "summary"}] * 61), "60 steps"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_file_that_cannot_be_used_is_refused_by_name(file, named):
    with pytest.raises(InputError, match=named):
        stored.read(file)


@pytest.mark.parametrize(
    "text",
    [
        stored.shipped("first").packed()[:-30],
        "é",
        base64.urlsafe_b64encode(zlib.compress(b" " * 10**8)).decode(),
    ],
    ids=["cut short", "not base64", "huge"],
)
def test_a_damaged_link_gets_a_message_and_the_list_of_lessons(text):
    s, problems = links.read(PAGE, {"lesson": text})
    assert playing(s) is None
    assert len(problems) == 1
