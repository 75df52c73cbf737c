"""Six models whose posterior has the same form as their prior."""

from bayeslab.core.controls import Changes, is_, only
from bayeslab.core.page import IDEA, Example, Page, Panel
from bayeslab.data import classics
from bayeslab.data.sample import Sample
from bayeslab.models import fit, questions, sensitivity
from bayeslab.models.events import COUNTS, EVENTS, EXPOSURE, WAITED, WAITS
from bayeslab.models.mean import MEAN_DATA, READINGS, SAMPLE_MEAN, SAMPLE_SD, guessed_noise
from bayeslab.models.model import INTERVAL_SETTINGS
from bayeslab.models.priors import (
    ALPHA,
    BETA,
    COUNT_PRIOR,
    MEAN_VAGUE,
    NOISE,
    NOISE_WORTH,
    NORMAL_PRIOR,
    PRIOR_MEAN,
    PRIOR_SD,
    RATE_GUESS,
    WAIT_PRIOR,
)
from bayeslab.models.rate import SUCCESSES, TRIALS
from bayeslab.models.stories import STORY
from bayeslab.models.updating import working_tab
from bayeslab.topics.conjugate_models import categories as shares
from bayeslab.topics.conjugate_models import update as conjugate
from bayeslab.topics.conjugate_models.update import (
    MODEL,
    SECOND,
    SUCCESSES_2,
    TRIALS_2,
    either,
    of_each,
    one_number,
    when,
)

CONTROLS = [
    only(
        when("beta"),
        SUCCESSES,
        TRIALS,
        only(is_(SECOND, False), ALPHA, BETA),
        only(is_(SECOND, True), SUCCESSES_2, TRIALS_2),
    ),
    only(when("normal", "student"), SAMPLE_MEAN, READINGS, NORMAL_PRIOR.sliders),
    only(is_(MEAN_VAGUE, True), only(when("normal"), NOISE), only(when("student"), SAMPLE_SD)),
    only(when("poisson"), EVENTS, EXPOSURE, COUNT_PRIOR.sliders),
    only(when("exponential"), WAITS, WAITED, WAIT_PRIOR.sliders),
    only(when("dirichlet"), *shares.SLIDERS),
    MODEL,
]
MORE = [
    only(when("beta"), ALPHA, BETA, SECOND),
    only(when("normal"), NOISE),
    only(when("student"), SAMPLE_SD, only(is_(MEAN_VAGUE, False), NOISE, NOISE_WORTH)),
    *of_each(lambda model: model.form.switches),
    only(when("dirichlet"), *shares.TABLE),
    *INTERVAL_SETTINGS,
]
CLICKS = {STORY: "clicks", ALPHA: 2.0, BETA: 8.0, SUCCESSES: 35, TRIALS: 100}


def readings(story: str, sample: Sample) -> Changes:
    return {
        **MEAN_DATA.fresh(sample),
        **MEAN_DATA.open_mind(sample),
        **MEAN_DATA.totals(sample),
        **guessed_noise(sample),
        STORY: story,
        MODEL: "student",
    }


PAGE = Page(
    "conjugate_models",
    "Conjugate models",
    "What should you believe about a rate, a mean or a share after seeing the data?",
    Panel("main", "The update", conjugate.update, CONTROLS, MORE),
    [
        IDEA,
        working_tab(conjugate.working),
        Panel(
            "predict",
            "Predict",
            either(questions.predict, shares.predict),
            [*of_each(lambda model: [model.future]), only(when("dirichlet"), shares.FUTURE)],
            in_report=True,
            question="What will the next data look like?",
        ),
        Panel(
            "ask",
            "Ask a question",
            either(questions.ask),
            of_each(lambda model: model.bounds),
            when=one_number,
            question="How likely is a given range?",
        ),
        Panel(
            "triangle",
            "Who leads?",
            shares.triangle,
            [shares.FIRST, shares.SECOND, *shares.SLIDERS[:3]],
            when=when("dirichlet"),
            question="Which category leads?",
        ),
        Panel(
            "fit",
            "Does the model fit?",
            either(fit.check),
            when=one_number,
            in_report=True,
            question="Does the model fit the data?",
        ),
        sensitivity.prior_tab(either(sensitivity.prior_matters, shares.prior_matters)),
    ],
    [
        Example("Click rate: 35 of 100", CLICKS),
        Example("Click rate, with a second batch", {**CLICKS, SECOND: True}),
        Example("Body temperature: five readings", {MODEL: "normal", STORY: "fever"}),
        Example("Calls an hour", {MODEL: "poisson", STORY: "calls"}),
        Example("Air-conditioner failures", {MODEL: "exponential", STORY: "aircon"}, real=True),
        Example("The 1988 US poll", {MODEL: "dirichlet"}, real=True),
        Example(
            "Midge wings",
            {
                **readings("midges", classics.MIDGES),
                MEAN_VAGUE: False,
                PRIOR_MEAN: 1.9,
                PRIOR_SD: 0.1,
                NOISE: 0.1,
            },
            real=True,
        ),
        Example("Newcomb's speed of light", readings("newcomb", classics.NEWCOMB), real=True),
        Example(
            "Deaths by horse kick",
            {
                **COUNTS.data.fresh(classics.HORSE_KICKS),
                MODEL: "poisson",
                STORY: "kicks",
                EVENTS: 122,
                EXPOSURE: 200.0,
                RATE_GUESS: 1.0,
            },
            real=True,
        ),
    ],
    unseen=[STORY, only(when("normal"), SAMPLE_SD)],
    model=conjugate.model,
    data=conjugate.data,
    data_kind=MODEL,
)
