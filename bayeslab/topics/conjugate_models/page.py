"""Six models whose posterior has the same form as their prior, and two that need a sum."""

from bayeslab.core.groups import is_, only
from bayeslab.core.page import Example, Framing, Page, Panel
from bayeslab.core.settings import Changes, Member, Settings
from bayeslab.inference.observations import VAGUE, Events, Misreported, Readings
from bayeslab.models import misreports, sensitivity, serials
from bayeslab.models.allowance import EXTRA_VARIANCE
from bayeslab.models.events import (
    COUNT_PRIOR,
    EVENTS,
    EXPOSURE,
    RATE_GUESS,
    WAIT_PRIOR,
    WAITED,
    WAITS,
)
from bayeslab.models.handles import by_hand
from bayeslab.models.intervals import INTERVAL_SETTINGS
from bayeslab.models.mean import (
    MEAN_VAGUE,
    NOISE,
    NOISE_WORTH,
    NORMAL_PRIOR,
    PRIOR_MEAN,
    PRIOR_SD,
    READINGS,
    SAMPLE_MEAN,
    SAMPLE_SD,
    guessed_noise,
    summary,
)
from bayeslab.models.rate import ALPHA, BETA, BY_SHAPES, SUCCESSES, TRIALS
from bayeslab.models.stories import ROWS, STORY
from bayeslab.models.to_sampling import to_sampling
from bayeslab.models.updating import working_tab
from bayeslab.topics.conjugate_models import (
    categories,
    fit,
    noise,
    predictions,
    questions,
    serial_views,
    update,
)
from bayeslab.topics.conjugate_models.choice import (
    MODEL,
    MODELS,
    SECOND,
    SUCCESSES_2,
    TRIALS_2,
    either,
    near_the_result,
    of_each,
    one_number,
    when,
)

CONTROLS = [
    MODEL,
    only(
        when("beta"),
        SUCCESSES,
        TRIALS,
        only(is_(SECOND, False), BY_SHAPES.prior_form.sliders),
        only(is_(SECOND, True), SUCCESSES_2, TRIALS_2),
    ),
    only(when("normal", "student"), SAMPLE_MEAN, READINGS, NORMAL_PRIOR.sliders),
    only(NORMAL_PRIOR.is_vague, only(when("normal"), NOISE), only(when("student"), SAMPLE_SD)),
    only(when("poisson"), EVENTS, EXPOSURE, COUNT_PRIOR.sliders),
    only(when("exponential"), WAITS, WAITED, WAIT_PRIOR.sliders),
    only(when("dirichlet"), categories.COUNTS, categories.EACH),
    only(when("serials"), serials.DRAWN, serials.PRIOR_CONTROLS),
    only(when("misreported"), SUCCESSES, TRIALS, misreports.FALSE_YES, misreports.FALSE_NO),
]
MORE = [
    only(when("beta"), BY_SHAPES.prior_form.sliders, SECOND),
    only(when("misreported"), BY_SHAPES.prior_form.sliders),
    only(when("normal"), NOISE),
    only(
        when("student"), SAMPLE_SD, only(lambda s: not NORMAL_PRIOR.is_vague(s), NOISE, NOISE_WORTH)
    ),
    *of_each(lambda model: model.prior_form.switches),
    only(when("dirichlet"), *categories.TABLE),
    EXTRA_VARIANCE,
    *INTERVAL_SETTINGS,
]
NOISE_CONTROLS: list[Member] = [
    SAMPLE_SD,
    READINGS,
    *NORMAL_PRIOR.switches,
    only(lambda s: not NORMAL_PRIOR.is_vague(s), NOISE, NOISE_WORTH),
]
HOW_MANY = Framing("Numbers are drawn from 1 to N. What should you believe about N?")
CLICKS: Changes = {STORY: "clicks", ALPHA: 2.0, BETA: 8.0, SUCCESSES: 35, TRIALS: 100}


def readings(story: str) -> Changes:
    rows, model = ROWS[story], MODELS["student"]
    seen = Readings(*summary(rows.sample.values, rows.sample.sizes, None))
    return {
        **near_the_result(seen),
        **model.prior_form.vague_for(seen),
        **model.data.totals(rows),
        **guessed_noise(seen.sd),
        STORY: story,
        MODEL: "student",
    }


def answers(story: str, yeses: int, asked: int, false_yes: float, false_no: float) -> Changes:
    seen = Misreported(yeses, asked, false_yes, false_no)
    return {
        **questions.bounds_near("rate", *seen.posterior(VAGUE).interval(0.68)),
        MODEL: "misreported",
        STORY: story,
        SUCCESSES: yeses,
        TRIALS: asked,
        misreports.FALSE_YES: false_yes,
        misreports.FALSE_NO: false_no,
    }


def _proposals(s: Settings) -> Changes:
    """Where the open view starts its question, so that it suits the present data."""
    propose = {"ask": questions.worth_asking, "predict": predictions.worth_predicting}
    tab = PAGE.open_tab(s).key
    return propose[tab](MODELS[s[MODEL]], s) if tab in propose else {}


PAGE: Page = Page(
    "conjugate_models",
    "Conjugate models",
    "What should you believe about a rate, a mean or a share after seeing the data?",
    Panel(
        "main",
        "The update",
        by_hand(
            either(update.update, dirichlet=categories.update, serials=serial_views.update),
            lambda s: MODELS[s[MODEL]],
        ),
        CONTROLS,
        MORE,
    ),
    [
        Panel(
            "noise",
            "The noise",
            either(noise.alone),
            NOISE_CONTROLS,
            when=when("student"),
            under="The update",
            in_report=True,
            question="How much does one reading vary?",
        ),
        Panel(
            "joint",
            "With the mean",
            either(noise.with_the_mean),
            NOISE_CONTROLS,
            when=when("student"),
            under="The update",
            in_report=True,
            question="Which pairs of mean and noise are plausible?",
        ),
        Panel(
            "predict",
            "Predict",
            either(predictions.predict, dirichlet=categories.predict),
            [only(when(key), *predictions.controls(model)) for key, model in MODELS.items()],
            in_report=True,
            question="What will the next data look like?",
        ),
        Panel(
            "ask",
            "Ask a question",
            either(questions.ask),
            [
                questions.SIDE,
                *of_each(lambda model: questions.bounds_in_use(serials.unknown_of(model))),
            ],
            when=one_number,
            question="How likely is it to be over a value, under one, or between two?",
        ),
        Panel(
            "triangle",
            "Who leads?",
            categories.triangle,
            [
                only(categories.chooses_pair, categories.FIRST, categories.SECOND),
                only(lambda s: not categories.chooses_pair(s), categories.COUNTS),
                categories.TOP_TWO,
            ],
            when=when("dirichlet"),
            question="Which category leads?",
        ),
        Panel(
            "fit",
            "Does the model fit?",
            either(fit.check),
            when=lambda s: one_number(s) and s[MODEL] != "serials",
            in_report=True,
            question="Does the model fit the data?",
        ),
        sensitivity.prior_tab(
            either(
                sensitivity.prior_matters,
                dirichlet=categories.prior_matters,
                serials=serial_views.prior_matters,
            )
        ),
        working_tab(
            either(update.working, dirichlet=categories.steps, serials=serial_views.steps),
            to_sampling(lambda s: MODELS[s[MODEL]]),
        ),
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
                **readings("midges"),
                MEAN_VAGUE: False,
                PRIOR_MEAN: 1.9,
                PRIOR_SD: 0.1,
                NOISE: 0.1,
            },
            real=True,
        ),
        Example("Newcomb's speed of light", readings("newcomb"), real=True),
        Example(
            "Deaths by horse kick",
            {
                **near_the_result(Events(122, 200)),
                MODEL: "poisson",
                STORY: "kicks",
                EVENTS: 122,
                EXPOSURE: 200.0,
                RATE_GUESS: 1.0,
            },
            real=True,
        ),
        Example(
            "Which die was thrown?",
            {
                MODEL: "serials",
                serials.DRAWN: "6",
                serials.SHAPE: "list(4,6,8,12,20)",
                **questions.bounds_near("size", 8, 12),
            },
        ),
        Example("A locomotive numbered 60", {MODEL: "serials"}),
        Example("An imperfect test: how many are infected?", answers("swabs", 80, 1000, 0.05, 0.1)),
        Example("Randomised response: who cheats?", answers("survey", 35, 100, 0.25, 0.25)),
    ],
    unseen=[STORY, only(when("normal"), SAMPLE_SD)],
    models=MODELS,
    model_menu=MODEL,
    reframed=lambda s: HOW_MANY if s[MODEL] == "serials" else None,
    proposals=_proposals,
    consequences=categories.keep_pair_in_step,
)
