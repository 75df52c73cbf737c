"""The marking of an answer."""

import math

from bayeslab.data.typed import parse_number
from bayeslab.errors import InputError, quoted
from bayeslab.topics.practice.problems import Part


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
