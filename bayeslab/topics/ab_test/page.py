"""Is B better than A, and is it time to stop?"""

from bayeslab.core.groups import is_, only
from bayeslab.core.page import Action, Example, Page, Panel
from bayeslab.core.settings import Changes
from bayeslab.models.events import COUNT_PRIOR, RATE_GUESS
from bayeslab.models.intervals import INTERVAL_SETTINGS, LEVEL
from bayeslab.models.mean import MEAN_VAGUE, NOISE, NOISE_WORTH, PRIOR_MEAN, PRIOR_SD
from bayeslab.models.money import CURRENCY
from bayeslab.models.sensitivity import prior_tab
from bayeslab.models.simulation import SEED, next_seed
from bayeslab.models.stories import OWN, STORY
from bayeslab.models.updating import working_tab
from bayeslab.topics.ab_test import arms, checks, contrasts, plans, result, setup, timing
from bayeslab.topics.ab_test.setup import (
    ARMS,
    LOWER,
    METRIC,
    SMALLEST_LIFT,
    SPLIT,
    TOLERATED_LOSS,
    TRAFFIC,
    VALUE,
)

is_mean = is_(METRIC, "mean")
RULE = [SMALLEST_LIFT, TOLERATED_LOSS]
MONEY = [only(is_mean, setup.MEAN_CURRENCY), only(is_(METRIC, "rate", "count"), VALUE, CURRENCY)]
PRIORS = [
    only(is_(METRIC, key), *model.prior_form.switches, model.prior_form.sliders)
    for key, model in arms.MODELS.items()
]
NOISE_GUESS = only(lambda s: s[METRIC] == "mean" and not s[MEAN_VAGUE], NOISE, NOISE_WORTH)
START: Changes = {
    STORY: OWN,
    setup.SUCCESSES[1]: 63,
    setup.EVENTS[1]: 58,
    setup.MEANS[1]: 55.0,
    RATE_GUESS: 0.5,
    PRIOR_MEAN: 50.0,
    PRIOR_SD: 10.0,
    NOISE: 30.0,
    MEAN_VAGUE: True,
    **dict.fromkeys(COUNT_PRIOR.switches, True),
}


def rates(a: int, of_a: int, b: int, of_b: int) -> Changes:
    return {
        **START,
        setup.SUCCESSES[0]: a,
        setup.TRIALS[0]: of_a,
        setup.SUCCESSES[1]: b,
        setup.TRIALS[1]: of_b,
    }


PAGE = Page(
    "ab_test",
    "A/B test",
    "Is B really better than A, and is it time to stop?",
    Panel(
        "main",
        "The result",
        result.headline,
        [METRIC, *setup.ARM_ROWS, LOWER, only(is_mean, setup.MEAN_CURRENCY)],
        [ARMS, *setup.ALLOWANCES, *RULE, SPLIT, *PRIORS, NOISE_GUESS, *INTERVAL_SETTINGS],
        actions=[
            Action("Add an arm", lambda s: {ARMS: s[ARMS] + 1}, lambda s: s[ARMS] < ARMS.high),
            Action("Remove the last", lambda s: {ARMS: s[ARMS] - 1}, lambda s: s[ARMS] > ARMS.low),
        ],
    ),
    [
        Panel(
            "gap", "By how much?", contrasts.gaps, in_report=True, question="How much better is it?"
        ),
        Panel(
            "decide",
            "The decision",
            result.each_arm,
            [TOLERATED_LOSS, SMALLEST_LIFT, TRAFFIC, *MONEY],
            in_report=True,
            question="Which arm should you choose?",
        ),
        Panel(
            "plan",
            "This test",
            plans.this_test,
            [plans.POWER, only(is_(METRIC, "rate"), plans.TRUE_LIFT), *RULE],
            in_report=True,
            question="How long must the test run?",
            under="How long?",
        ),
        Panel(
            "new_test",
            "A new test",
            plans.new_test,
            [METRIC, *plans.BOXES, plans.PLAN_LIFT, plans.POWER],
            [LOWER, *RULE],
            question="How large must a new test be?",
            standalone=True,
            uses_data=False,
            under="How long?",
        ),
        Panel(
            "peek",
            "Peeking",
            timing.peeking,
            [timing.DAYS, timing.DAILY, timing.BASE_RATE, *RULE],
            [SEED],
            actions=[Action("Run again", next_seed)],
            question="What if you check every day?",
            uses_data=False,
            under="How long?",
        ),
        Panel(
            "checks",
            "The data",
            checks.overview,
            [SPLIT, *setup.ARM_ROWS],
            in_report=True,
            question="Was it a fair test?",
            under="Checks",
        ),
        Panel(
            "time",
            "Over time",
            timing.over_time,
            [LEVEL],
            when=timing.has_dates,
            in_report=True,
            question="How did the test go, day by day?",
            under="Checks",
        ),
        prior_tab(result.prior_matters, under="Checks"),
        working_tab(result.steps),
    ],
    [
        Example("48 of 500 against 63 of 500", START),
        Example("A clear winner", rates(480, 5000, 630, 5000)),
        Example("No difference that matters", rates(50_000, 500_000, 50_100, 500_000)),
        Example(
            "Three arms",
            {
                **rates(120, 1000, 135, 1000),
                ARMS: 3,
                setup.SUCCESSES[2]: 141,
                setup.TRIALS[2]: 1000,
            },
        ),
        Example("A lopsided traffic split", {**rates(8502, 44_700, 8279, 45_489), SPLIT: "even"}),
        Example(
            "Faulty cans, before and after a repair",
            {
                **rates(347, 1500, 133, 1200),
                setup.NAMES[0]: "before",
                setup.NAMES[1]: "after",
                LOWER: True,
            },
            real=True,
        ),
        Example("Order value", {**START, METRIC: "mean", setup.MEAN_CURRENCY: "$"}),
        Example(
            "Crashes an hour: lower is better",
            {**START, METRIC: "count", LOWER: True, setup.EVENTS[1]: 22},
        ),
    ],
    unseen=[STORY],
    models=arms.MODELS,
    model_menu=METRIC,
)
