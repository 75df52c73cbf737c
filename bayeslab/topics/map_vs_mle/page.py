"""The peak of the likelihood against the peak of the posterior."""

from functools import partial

from bayeslab.core.groups import is_
from bayeslab.core.page import Example, Lead, Page, Panel
from bayeslab.core.settings import Changes
from bayeslab.models.allowance import EXTRA_VARIANCE
from bayeslab.models.handles import by_hand
from bayeslab.models.intervals import INTERVAL_SETTINGS
from bayeslab.models.rate import ALPHA, BETA, BY_SHAPES, SUCCESSES, TRIALS
from bayeslab.models.sensitivity import prior_matters, prior_tab
from bayeslab.models.simulation import SEED, TRUE_RATE
from bayeslab.models.stories import STORY
from bayeslab.models.updating import working_tab
from bayeslab.topics.map_vs_mle import estimates, penalties
from bayeslab.topics.map_vs_mle.penalties import NOISE_SD, PRIOR_MEAN, PRIOR_SD, SCALE, SHAPE

PRIOR = BY_SHAPES.prior_form.sliders
MILD: Changes = {ALPHA: 2.0, BETA: 2.0}

PAGE = Page(
    "map_vs_mle",
    "Best guess: MAP vs MLE",
    "If you must give one number, should your prior have a say?",
    Panel(
        "main",
        "The prior's pull",
        by_hand(estimates.three_guesses, BY_SHAPES),
        [SUCCESSES, TRIALS, PRIOR],
        [EXTRA_VARIANCE, *INTERVAL_SETTINGS],
    ),
    [
        Panel(
            "converge",
            "With more data",
            estimates.converging,
            question="When do the guesses agree?",
        ),
        Panel(
            "error",
            "Which errs less?",
            estimates.errors,
            [TRUE_RATE, TRIALS, PRIOR],
            question="Does a prior make the guess better?",
            uses_data=False,
        ),
        Panel(
            "penalty",
            "A prior as a penalty",
            penalties.regularisation,
            [SHAPE, SCALE, NOISE_SD],
            [SEED],
            leads=[
                Lead(
                    "See w1 as a line's slope, with the noise unknown",
                    "regression",
                    penalties.as_one_line,
                    is_(SHAPE, "normal"),
                )
            ],
            question="What has a prior to do with a penalty?",
            uses_data=False,
            under="In machine learning",
        ),
        Panel(
            "optimiser",
            "Finding the peak",
            penalties.optimiser,
            [PRIOR_MEAN, PRIOR_SD],
            [SEED],
            question="Can a computer find the peak?",
            uses_data=False,
            under="In machine learning",
        ),
        prior_tab(partial(prior_matters, BY_SHAPES)),
        working_tab(estimates.working),
    ],
    [
        Example("7 heads in 10, mild prior", MILD),
        Example("A firm prior", {ALPHA: 10.0, BETA: 10.0}, is_prior=True),
        Example("70 heads in 100", {**MILD, SUCCESSES: 70, TRIALS: 100}),
        Example("No heads in 3: the data alone mislead", {**MILD, SUCCESSES: 0, TRIALS: 3}),
        Example(
            "Lasso sets coefficients to zero", {**MILD, SHAPE: "laplace", SCALE: 0.15}, "penalty"
        ),
        Example(
            "The Euro coin: 140 in 250",
            {**MILD, STORY: "euro", SUCCESSES: 140, TRIALS: 250},
            real=True,
        ),
    ],
    former_tabs={"compare": "converge"},
    unseen=[STORY],
    models={"rate": BY_SHAPES},
)
