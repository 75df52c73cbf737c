"""Priors, and what data do to them."""

from bayeslab.core.groups import is_, only
from bayeslab.core.page import Action, Example, Page, Panel
from bayeslab.core.settings import Changes, Member
from bayeslab.models.allowance import EXTRA_VARIANCE
from bayeslab.models.events import RATE_GUESS
from bayeslab.models.handles import by_hand
from bayeslab.models.intervals import INTERVAL_SETTINGS
from bayeslab.models.mean import NOISE, NOISE_WORTH, PRIOR_MEAN, SAMPLE_SD
from bayeslab.models.rate import ALPHA, BETA, SHAPE, SUCCESSES, TRIALS
from bayeslab.models.sensitivity import prior_matters, prior_tab
from bayeslab.models.simulation import TRUE_RATE
from bayeslab.models.stories import STORY
from bayeslab.models.to_sampling import to_sampling
from bayeslab.models.updating import working_scene, working_tab
from bayeslab.topics.prior_gallery import cards, kept, lessons, old_links
from bayeslab.topics.prior_gallery.choice import (
    DATA,
    KIND,
    MODELS,
    NOISE_KNOWN,
    chosen,
    is_count,
    is_mean,
    is_rate,
    model,
)
from bayeslab.topics.prior_gallery.lessons import BELIEVER, DOUBTER, FIRMNESS, SHARED_TRIALS
from bayeslab.topics.prior_gallery.own_prior import own_prior

PRIORS = [only(is_(KIND, key), each.prior_form.sliders) for key, each in MODELS.items()]
MORE: list[Member] = [
    only(is_mean, NOISE_KNOWN, NOISE, only(is_(NOISE_KNOWN, False), NOISE_WORTH, SAMPLE_SD)),
    *(only(is_(KIND, key), *each.prior_form.switches) for key, each in MODELS.items()),
    EXTRA_VARIANCE,
    *INTERVAL_SETTINGS,
]
KEEP = Action("Keep this prior", kept.keep, done="Kept. Name it under “Side by side”.")
LOW: Changes = {ALPHA: 3.0, BETA: 7.0}
TYPICAL: Changes = {**LOW, SUCCESSES: 14, TRIALS: 20}

PAGE = Page(
    "prior_gallery",
    "Prior gallery",
    "What does a prior believe, and how much does it sway the result?",
    Panel(
        "main",
        "Your prior",
        by_hand(chosen(own_prior), model),
        [KIND, *PRIORS, *DATA],
        MORE,
        actions=[KEEP],
    ),
    [
        Panel(
            "gallery",
            "The gallery",
            cards.gallery,
            [KIND, *DATA, only(is_count, RATE_GUESS), only(is_mean, PRIOR_MEAN, NOISE)],
            actions=[KEEP],
        ),
        Panel(
            "compare",
            "Your kept priors",
            kept.side_by_side,
            DATA,
            table=kept.TABLE,
            in_report=True,
            question="Which prior predicted the data best?",
            under="Side by side",
        ),
        prior_tab(chosen(prior_matters), under="Side by side"),
        Panel(
            "people",
            "Two people",
            lessons.two_people,
            [SHARED_TRIALS, TRUE_RATE, DOUBTER, BELIEVER, FIRMNESS],
            when=is_rate,
            question="How much data ends a disagreement?",
            uses_data=False,
        ),
        Panel(
            "likelihood",
            "Likelihood",
            lessons.likelihood,
            [SUCCESSES, TRIALS],
            when=is_rate,
            question="Which rate fits the data best?",
        ),
        working_tab(chosen(working_scene), to_sampling(model)),
    ],
    [
        Example("7 heads in 10, from a low prior", LOW),
        Example("Two humps: a fair coin or a trick coin?", {**TYPICAL, SHAPE: cards.two_humps()}),
        Example("A closed mind: never over 50%", {**TYPICAL, SHAPE: cards.closed_mind()}),
        Example(
            "Three possible rates",
            {**LOW, SUCCESSES: 1, TRIALS: 6, SHAPE: "list(0.2:0.1,0.5:0.25,0.8:0.65)"},
        ),
        Example(
            "Two opinions, and 12 of 20",
            {
                **LOW,
                SUCCESSES: 12,
                TRIALS: 20,
                **kept.only_these(
                    "rate", {"Hopeful": "beta(3.06,2.56)", "Wary": "beta(2.07,7.32)"}
                ),
            },
            "compare",
        ),
        Example(
            "Placenta previa: 437 girls in 980",
            {STORY: "placenta", SUCCESSES: 437, TRIALS: 980, ALPHA: 97.0, BETA: 103.0},
            real=True,
        ),
        Example(
            "Paris births swamp any prior",
            {STORY: "paris", SUCCESSES: 251_527, TRIALS: 493_472, **LOW},
            real=True,
        ),
    ],
    opening=kept.only_these("rate", {"Flat": "beta(1,1)"}),
    opening_tab="gallery",
    former_tabs={"cards": "main"},
    upgraded=old_links.upgraded,
    unseen=[STORY, only(is_mean, SAMPLE_SD)],
    models=MODELS,
    model_menu=KIND,
)
