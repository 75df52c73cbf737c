"""The practice page's settings, and the marking of an answer."""

import math

from bayeslab.data.typed import parse_number
from bayeslab.errors import InputError, quoted
from bayeslab.views.controls import Choice, Settings, count
from bayeslab.views.page import Page, Panel
from bayeslab.views.problems import KINDS, Numbers, Part, Problem

KIND = Choice(
    "problem",
    "Problem",
    "spam",
    {key: f"{i}. {title}" for i, (key, (title, _)) in enumerate(KINDS.items(), 1)},
)
SEED = count("seed", "Seed", 0, high=999_999)
PAGE = Page(
    "practice",
    "Practice",
    "Answer first, then check. Send the link, and a whole class gets the same numbers.",
    Panel("main", "Practice", more=[KIND, SEED]),
)


def problem(s: Settings) -> Problem:
    return KINDS[s[KIND]][1](Numbers(s[SEED]))


def is_right(part: Part, typed: str) -> bool:
    """Right to two significant digits: 0.77, 77% and 24/31 all do for 0.774."""
    if isinstance(part.answer, str):
        return typed == part.answer
    value = parse_number(typed)
    if part.share and 1 < value <= 100 and "%" not in typed and "/" not in typed:
        value /= 100
    last_place = 10.0 ** (math.floor(math.log10(part.answer)) - 1)
    return abs(value - part.answer) <= 0.5001 * last_place


def marked(part: Part, typed: str | None) -> tuple[bool, str]:
    if not typed or not typed.strip():
        return False, f"{part.label}: no answer yet."
    try:
        right = is_right(part, typed)
    except InputError as error:
        return False, f"{part.label}: {error}"
    return (
        right,
        (
            f"{part.label}: {quoted(typed)} is"
            f" {'right' if right else 'not it. Try again, or take the hint'}."
        ),
    )
