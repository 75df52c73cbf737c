"""A confidence interval beside a credible interval."""

from functools import partial

from bayeslab.ui.layout import show
from bayeslab.views import schools
from bayeslab.views.controls import Member
from bayeslab.views.models.model import INTERVAL_SETTINGS, LEVEL
from bayeslab.views.models.rate import BY_GUESS, RATE_DATA, SUCCESSES, TRIALS
from bayeslab.views.page import IDEA, Action, Example, Page, Panel
from bayeslab.views.priors import GUESS, WORTH
from bayeslab.views.schools import METHOD, NULL_RATE, SEED, TRUE_RATE
from bayeslab.views.sensitivity import prior_matters, prior_tab
from bayeslab.views.stories import STORY
from bayeslab.views.updating import working_tab

EXPERIMENT: list[Member] = [TRUE_RATE, TRIALS, GUESS, WORTH, METHOD]

PAGE = Page(
    "frequentist_vs_bayesian",
    "Frequentist vs Bayesian",
    "What can a few flips tell you about a coin?",
    Panel(
        "main",
        "Two intervals",
        schools.side_by_side,
        [SUCCESSES, TRIALS, GUESS, WORTH, METHOD],
        INTERVAL_SETTINGS,
    ),
    [
        IDEA,
        working_tab(schools.working),
        Panel(
            "repeat",
            "Repeat it 100 times",
            schools.repeated,
            EXPERIMENT,
            [LEVEL, SEED],
            actions=[Action("Run again", schools.next_seed)],
            question="How often does each interval catch the truth?",
        ),
        Panel(
            "coverage",
            "Exact coverage",
            schools.coverage,
            EXPERIMENT,
            [LEVEL],
            question="Does a 95% interval keep its promise?",
        ),
        Panel(
            "factor",
            "p-value and Bayes factor",
            schools.p_value_and_bayes_factor,
            [SUCCESSES, TRIALS, NULL_RATE, WORTH],
            question="Is the coin fair?",
        ),
        prior_tab(partial(prior_matters, BY_GUESS)),
    ],
    [
        Example("7 heads in 10"),
        Example("70 heads in 100", {SUCCESSES: 70, TRIALS: 100}),
        Example("No heads in 10: Wald fails", {SUCCESSES: 0}),
        Example("A confident wrong prior", {GUESS: 0.3, WORTH: 50.0}, "coverage"),
        Example(
            "The Euro coin: 140 in 250",
            {STORY: "euro", SUCCESSES: 140, TRIALS: 250},
            "factor",
            real=True,
        ),
    ],
    unseen=[STORY],
    model=lambda _: BY_GUESS,
    data=lambda _: RATE_DATA,
)

if __name__ == "__main__":
    show(PAGE)
