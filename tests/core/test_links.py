"""Links are a stored format."""

import json
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslab.core import links
from bayeslab.core.display import as_shown, scene_of
from bayeslab.core.scene import plain
from bayeslab.errors import InputError
from bayeslab.topics.practice import page as practice
from bayeslab.topics.sequential_updates import flips as sequence
from tests.catalogue import LINKABLE, PAGES, text_of

# Add to this file; change nothing in it. It is what users' saved links must go on showing.
STORED = json.loads(Path(__file__).with_name("stored_links.json").read_text(encoding="utf-8"))


def opened(link):
    address, _, query = link.partition("?")
    page = LINKABLE[address or "home"]
    found, problems = links.read(page, dict(parse_qsl(query, keep_blank_values=True)))
    assert not problems
    return page, found


@pytest.mark.parametrize("stored", STORED["answers"], ids=lambda stored: stored["link"][:60])
def test_a_stored_link_still_shows_its_numbers(stored):
    page, found = opened(stored["link"])
    if page is practice.PAGE:
        text = plain(" ".join([practice.problem(found).text, *practice.problem(found).solution]))
    else:
        panels = [p for p in (page.main, page.open_tab(found)) if p.view]
        text = " ".join(text_of(scene_of(p.view, found)) for p in panels)
    assert [number for number in stored["shows"] if number not in text] == []


@pytest.mark.parametrize("link", STORED["defaults"], ids=lambda link: link.partition("?")[0])
def test_a_parameter_that_a_link_leaves_out_keeps_its_meaning(link):
    page, found = opened(link)
    assert found.values == page.defaults.values


def test_an_unusable_value_an_unknown_name_and_a_later_format_are_each_named():
    query = {"v": "2", "successes": "7.5", "sucesses": "3", "trials": "50", "utm_source": "mail"}
    found, problems = links.read(PAGES["conjugate_models"], query)
    assert found.by_key()["trials"] == 50
    assert len(problems) == 3
    for problem, named in zip(problems, ['"2"', 'successes: "7.5"', '"sucesses"'], strict=True):
        assert named in problem


JUNK = st.text(max_size=30) | st.sampled_from(
    ["nan", "inf", "-0", "1e999", "9" * 400, "true", "pin=pin%3Dx", "١٢", "H" * 5000]
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.data())
def test_any_link_gives_a_scene_and_plain_messages(data):
    page = PAGES[data.draw(st.sampled_from(list(PAGES)))]
    query = data.draw(
        st.dictionaries(st.sampled_from(list(page.controls)) | JUNK, JUNK, max_size=5)
    )
    found, problems = links.read(page, query)
    assert as_shown(page, page.open_tab(found) if page.open_tab(found).view else page.main, found)(
        found
    ).answer
    assert all(len(problem) < 600 for problem in problems)


@settings(derandomize=True, deadline=None)
@given(st.text("HTht0129/ of,x", max_size=40))
def test_typed_flips_are_bounded_and_spelled_back_as_they_were_read(text):
    try:
        successes, trials = sequence.parse(text)
    except InputError as error:
        assert len(str(error)) < 200
        return
    assert len(trials) <= sequence.MOST_STEPS
    again = sequence.parse(sequence.spell(list(zip(successes, trials, strict=True))))
    assert [part.tolist() for part in again] == [successes.tolist(), trials.tolist()]
