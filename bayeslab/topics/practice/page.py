"""Problems to answer first, then check."""

from bayeslab.core.controls import Choice, Settings, count
from bayeslab.core.page import Page, Panel
from bayeslab.topics.practice.problems import KINDS, Numbers, Problem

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
