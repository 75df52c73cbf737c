"""The pages in teaching order."""

from dataclasses import dataclass
from importlib import import_module

from bayeslab.core.page import Page

HOME, LESSONS = "home", "lesson"


@dataclass(frozen=True)
class Entry:
    address: str
    section: str
    title: str
    blurb: str


CONTENTS = (
    Entry(
        "frequentist_vs_bayesian",
        "Learn",
        "Frequentist vs Bayesian",
        "Two ways to read the same ten flips.",
    ),
    Entry(
        "bayes_theorem", "Learn", "Bayes' theorem", "Why a positive test is often a false alarm."
    ),
    Entry(
        "sequential_updates", "Learn", "Sequential updates", "Watch a belief sharpen, flip by flip."
    ),
    Entry(
        "prior_gallery", "Learn", "Prior gallery", "What each prior believes, and when it matters."
    ),
    Entry(
        "conjugate_models", "Learn", "Conjugate models", "Rates, means, counts, waits and shares."
    ),
    Entry(
        "map_vs_mle", "Learn", "Best guess: MAP vs MLE", "Three best guesses, and why they differ."
    ),
    Entry("ab_test", "Decide", "A/B test", "Is B better, and is it time to stop?"),
    Entry(
        "quality_control",
        "Decide",
        "Quality control",
        "Accept the lot, reject it, or inspect more?",
    ),
    Entry("many_groups", "Go further", "Many groups", "Which store or player is really best?"),
    Entry("regression", "Go further", "A straight line", "How steep is it, and what comes next?"),
    Entry("sampling", "Go further", "Sampling and MCMC", "Finding a posterior by wandering in it."),
    Entry("practice", "Review", "Practice", "Problems with hints and worked solutions."),
    Entry("summary", "Review", "Summary and glossary", "The key ideas on one screen."),
)
# Pages that are in no menu, by their titles.
UNLISTED = {LESSONS: "Lessons", "join": "Join a room"}
# The pages to which a table can lead, the one with the most particular question first.
FOR_A_FILE = ("ab_test", "quality_control", "many_groups", "regression", "conjugate_models")


def page_at(address: str) -> Page:
    """The page's declaration, which is loaded only when it is wanted."""
    page: Page = import_module(f"bayeslab.topics.{address}.page").PAGE
    return page
