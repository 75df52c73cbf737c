"""Problems to answer first, then check."""

import random

from bayeslab.core.controls import Choice, count
from bayeslab.core.page import Page, Panel
from bayeslab.core.settings import Settings
from bayeslab.topics.practice.marking import Part
from bayeslab.topics.practice.problem import Numbers, Problem
from bayeslab.topics.practice.problems import KINDS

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


def new_seed() -> int:
    """A seed with which no problem can be got right by ignoring the prior.

    The seed stays when another problem is chosen, so it must suit them all.
    """
    while True:
        seed = random.randint(1, int(SEED.high))
        parts = (part for _, make in KINDS.values() for part in make(Numbers(seed)).parts)
        if all(part.is_clear for part in parts if isinstance(part, Part)):
            return seed
