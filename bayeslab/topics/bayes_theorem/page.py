"""Bayes' theorem, for a test and for a table of hypotheses."""

from bayeslab.core.page import Example, Page, Panel
from bayeslab.models.updating import working_tab
from bayeslab.topics.bayes_theorem import crowd, hypotheses, screening
from bayeslab.topics.bayes_theorem.screening import (
    CASE,
    FALSE_ALARMS,
    PREVALENCE,
    RESULTS,
    SENSITIVITY,
)

TEST = [PREVALENCE, SENSITIVITY, FALSE_ALARMS]

PAGE = Page(
    "bayes_theorem",
    "Bayes' theorem",
    "The test came back positive. How much should that move you?",
    Panel("main", "One test", crowd.one_test, TEST),
    [
        Panel(
            "chain",
            "More tests",
            screening.chained,
            [*RESULTS, PREVALENCE],
            [SENSITIVITY, FALSE_ALARMS],
            question="What if you test again?",
        ),
        Panel(
            "prevalence",
            "Rare or common",
            screening.by_prevalence,
            TEST,
            question="How much does the prior matter?",
        ),
        Panel(
            "table",
            "Many hypotheses",
            hypotheses.compare,
            table=hypotheses.TABLE,
            question="Which hypothesis does the evidence favour?",
        ),
        Panel("tree", "As a tree", screening.tree, TEST, in_report=True),
        working_tab(screening.steps),
    ],
    [
        Example("A medical test"),
        Example(
            "A spam filter", {CASE: "spam", PREVALENCE: 0.3, SENSITIVITY: 0.8, FALSE_ALARMS: 0.1}
        ),
        Example("Testing only people with symptoms", {PREVALENCE: 0.2}),
        Example("Monty Hall", tab="table"),
        Example("Which die rolled a 5?", hypotheses.dice(5), "table"),
        Example("Which die rolled 5, 9 and 2?", hypotheses.dice(5, 9, 2), "table"),
    ],
    unseen=[CASE],
    nouns=screening.nouns,
)
