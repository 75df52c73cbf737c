"""Draws from a posterior, beside the exact answer."""

from bayeslab.core.groups import is_, only
from bayeslab.core.page import Action, Example, Page, Panel
from bayeslab.core.settings import Changes, Member
from bayeslab.models import misreports, serials
from bayeslab.models.allowance import EXTRA_VARIANCE
from bayeslab.models.events import EVENTS, EXPOSURE, RATE_GUESS, WAITED, WAITS
from bayeslab.models.handles import by_hand
from bayeslab.models.intervals import INTERVAL_SETTINGS
from bayeslab.models.mean import NOISE, NOISE_WORTH, NORMAL_PRIOR, READINGS, SAMPLE_MEAN, SAMPLE_SD
from bayeslab.models.rate import SHAPE, SUCCESSES, TRIALS
from bayeslab.models.simulation import SEED, next_seed
from bayeslab.models.stories import STORY
from bayeslab.topics.sampling import chains, draws, pymc_model, walk
from bayeslab.topics.sampling.target import MODEL, MODELS, model

DATA: list[Member] = [
    MODEL,
    only(is_(MODEL, "beta", "misreported"), SUCCESSES, TRIALS),
    only(is_(MODEL, "normal", "student"), SAMPLE_MEAN, READINGS),
    only(is_(MODEL, "poisson"), EVENTS, EXPOSURE),
    only(is_(MODEL, "exponential"), WAITS, WAITED),
    only(is_(MODEL, "serials"), serials.DRAWN, serials.PRIOR_CONTROLS),
]
MORE: list[Member] = [
    *(
        only(is_(MODEL, key), each.prior_form.sliders, *each.prior_form.switches)
        for key, each in MODELS.items()
        if each is not serials.MODEL
    ),
    only(is_(MODEL, "normal"), NOISE),
    only(
        is_(MODEL, "student"),
        SAMPLE_SD,
        only(lambda s: not NORMAL_PRIOR.is_vague(s), NOISE, NOISE_WORTH),
    ),
    only(is_(MODEL, "misreported"), misreports.FALSE_YES, misreports.FALSE_NO),
    EXTRA_VARIANCE,
    *INTERVAL_SETTINGS,
    SEED,
]
AGAIN = [Action("Run again", next_seed)]
CLICKS: Changes = {STORY: "clicks", SUCCESSES: 4, TRIALS: 20}
TWO_HUMPS: Changes = {
    STORY: "coin",
    SHAPE: "0.5*beta(40,120);0.5*beta(120,40)",
    SUCCESSES: 6,
    TRIALS: 10,
    walk.STEP_SIZE: 0.2,
}

PAGE = Page(
    "sampling",
    "Sampling and MCMC",
    "Can random draws stand in for the exact posterior?",
    Panel(
        "main",
        "Random draws",
        by_hand(draws.pile, model),
        [draws.DRAWS, *DATA],
        MORE,
        actions=AGAIN,
    ),
    [
        Panel(
            "walk",
            "A random walk",
            walk.step_by_step,
            [walk.STEP, walk.STEP_SIZE],
            actions=AGAIN,
            in_report=True,
            question="How does Metropolis draw from a curve it cannot see?",
        ),
        Panel(
            "chains",
            "Four chains",
            chains.four_chains,
            [walk.STEP_SIZE, chains.LENGTH, chains.TOGETHER],
            actions=AGAIN,
            in_report=True,
            question="Can the walks be trusted?",
        ),
        Panel(
            "pymc",
            "In PyMC",
            pymc_model.in_pymc,
            DATA,
            in_report=True,
            question="How would you program this?",
        ),
    ],
    [
        Example("4 clicks in 20 visits", CLICKS),
        Example("Steps that are too short", {**CLICKS, walk.STEP_SIZE: 0.06}, "chains"),
        Example("Steps that are too long", {**CLICKS, walk.STEP_SIZE: 50.0}, "chains"),
        Example("Two humps: the chains get stuck", TWO_HUMPS, "chains"),
        Example("Two humps: R-hat is fooled", {**TWO_HUMPS, chains.TOGETHER: True}, "chains"),
        Example(
            "Deaths by horse kick",
            {MODEL: "poisson", STORY: "kicks", EVENTS: 122, EXPOSURE: 200.0, RATE_GUESS: 1.0},
            real=True,
        ),
    ],
    unseen=[STORY, only(is_(MODEL, "normal"), SAMPLE_SD)],
    models=MODELS,
    model_menu=MODEL,
)
