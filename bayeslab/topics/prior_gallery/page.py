"""Priors, and what data do to them."""

from functools import partial

from bayeslab.core.page import Example, Page, Panel
from bayeslab.core.settings import Member
from bayeslab.core.wording import notation
from bayeslab.models.allowance import EXTRA_VARIANCE
from bayeslab.models.intervals import INTERVAL_SETTINGS
from bayeslab.models.rate import ALPHA, BETA, BY_SHAPES, SUCCESSES, TRIALS
from bayeslab.models.sensitivity import prior_matters, prior_tab
from bayeslab.models.simulation import TRUE_RATE
from bayeslab.models.stories import STORY
from bayeslab.models.updating import working_scene, working_tab
from bayeslab.topics.prior_gallery import gallery
from bayeslab.topics.prior_gallery.gallery import (
    BELIEVER,
    CEILING,
    DOUBTER,
    FAIR_WEIGHT,
    FIRMNESS,
    SHARED_TRIALS,
    TRICK_RATE,
)
from bayeslab.topics.prior_gallery.own_prior import own_prior

COIN: list[Member] = [SHARED_TRIALS, TRUE_RATE]

PAGE = Page(
    "prior_gallery",
    "Prior gallery",
    "What does a prior believe, and how much does it sway the result?",
    Panel(
        "main",
        "Your prior",
        own_prior,
        [ALPHA, BETA, SUCCESSES, TRIALS],
        [EXTRA_VARIANCE, *INTERVAL_SETTINGS],
    ),
    [
        Panel(
            "people",
            "Two people",
            gallery.two_people,
            [*COIN, DOUBTER, BELIEVER, FIRMNESS],
            question="How much data ends a disagreement?",
            uses_data=False,
            under="Stubborn priors",
        ),
        Panel(
            "humps",
            "Two humps",
            gallery.two_humps,
            [*COIN, FAIR_WEIGHT, TRICK_RATE],
            question="A fair coin or a trick coin?",
            uses_data=False,
            under="Stubborn priors",
        ),
        Panel(
            "closed",
            "A closed mind",
            gallery.ruled_out,
            [*COIN, CEILING],
            question="What if the prior rules out the truth?",
            uses_data=False,
            under="Stubborn priors",
        ),
        Panel("six", "Six priors", gallery.cards, live=False),
        Panel(
            "compare",
            "Same data",
            gallery.same_data,
            [SUCCESSES, TRIALS],
            in_report=True,
            question="What do five priors make of the same data?",
            under="Same data",
        ),
        prior_tab(partial(prior_matters, BY_SHAPES), under="Same data"),
        Panel(
            "likelihood",
            "Likelihood",
            gallery.likelihood,
            [SUCCESSES, TRIALS],
            question="Which rate fits the data best?",
        ),
        working_tab(partial(working_scene, BY_SHAPES)),
    ],
    [
        Example("7 heads in 10, from a low prior", {ALPHA: 3.0, BETA: 7.0}),
        *(
            Example(f"{name}: {notation(p)}", {ALPHA: p.alpha, BETA: p.beta}, is_prior=True)
            for p, (name, _) in gallery.CARDS.items()
        ),
        Example(
            "Placenta previa: 437 girls in 980",
            {STORY: "placenta", SUCCESSES: 437, TRIALS: 980, ALPHA: 97.0, BETA: 103.0},
            real=True,
        ),
        Example(
            "Paris births swamp any prior",
            {STORY: "paris", SUCCESSES: 251_527, TRIALS: 493_472, ALPHA: 3.0, BETA: 7.0},
            real=True,
        ),
    ],
    former_tabs={"cards": "main"},
    unseen=[STORY],
    models={"rate": BY_SHAPES},
)
