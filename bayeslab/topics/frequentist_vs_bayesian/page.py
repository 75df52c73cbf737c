"""A confidence interval beside a credible interval."""

from functools import partial

from bayeslab.core.page import Action, Example, Page, Panel
from bayeslab.core.settings import Member
from bayeslab.models.allowance import EXTRA_VARIANCE
from bayeslab.models.handles import by_hand
from bayeslab.models.intervals import INTERVAL_SETTINGS, LEVEL
from bayeslab.models.rate import BY_GUESS, GUESS, SUCCESSES, TRIALS, WORTH
from bayeslab.models.sensitivity import prior_matters, prior_tab
from bayeslab.models.simulation import SEED, TRUE_RATE, next_seed
from bayeslab.models.stories import STORY
from bayeslab.models.updating import working_tab
from bayeslab.topics.frequentist_vs_bayesian import intervals, long_run
from bayeslab.topics.frequentist_vs_bayesian.intervals import METHOD, NULL_RATE

PRIOR = BY_GUESS.prior_form.sliders
EXPERIMENT: list[Member] = [TRUE_RATE, TRIALS, PRIOR, METHOD]

PAGE = Page(
    "frequentist_vs_bayesian",
    "Frequentist vs Bayesian",
    "Two ways to say how sure you are about a coin. What does each promise?",
    Panel(
        "main",
        "Two answers",
        by_hand(intervals.side_by_side, BY_GUESS),
        [SUCCESSES, TRIALS, PRIOR, METHOD],
        [EXTRA_VARIANCE, *INTERVAL_SETTINGS],
    ),
    [
        Panel(
            "repeat",
            "Repeat it 100 times",
            long_run.repeated,
            EXPERIMENT,
            [LEVEL, SEED],
            actions=[Action("Run again", next_seed)],
            question="How often does each range catch the truth?",
            uses_data=False,
        ),
        Panel(
            "coverage",
            "In the long run",
            long_run.coverage,
            EXPERIMENT,
            [LEVEL],
            question="Does a 95% range keep its promise?",
            uses_data=False,
        ),
        Panel(
            "factor",
            "Is the coin fair?",
            intervals.p_value_and_bayes_factor,
            [SUCCESSES, TRIALS, NULL_RATE, PRIOR],
            question="Do the flips speak against one exact rate?",
        ),
        prior_tab(partial(prior_matters, BY_GUESS)),
        working_tab(intervals.working),
    ],
    [
        Example("7 heads in 10"),
        Example("70 heads in 100", {SUCCESSES: 70, TRIALS: 100}),
        Example("No heads in 10: Wald fails", {SUCCESSES: 0}),
        Example("A confident wrong prior", {GUESS: 0.3, WORTH: 50.0}, "coverage", is_prior=True),
        Example(
            "The Euro coin: 140 in 250",
            {STORY: "euro", SUCCESSES: 140, TRIALS: 250},
            "factor",
            real=True,
        ),
    ],
    unseen=[STORY],
    models={"rate": BY_GUESS},
)
