"""Is B better than A, and is it time to stop?"""

from collections.abc import Callable

from bayeslab.core.groups import is_, only
from bayeslab.core.page import Action, Example, Framing, Page, Panel, PriorChoice
from bayeslab.core.scene import View
from bayeslab.core.settings import Changes, Settings
from bayeslab.models.direction import LOWER, follow_the_name, with_direction
from bayeslab.models.events import COUNT_PRIOR, RATE_GUESS
from bayeslab.models.handles import by_hand
from bayeslab.models.intervals import INTERVAL_SETTINGS, LEVEL
from bayeslab.models.mean import MEAN_VAGUE, NOISE, NOISE_WORTH, PRIOR_MEAN, PRIOR_SD, STUDENT_PRIOR
from bayeslab.models.money import CURRENCY
from bayeslab.models.sensitivity import prior_tab
from bayeslab.models.simulation import SEED, next_seed
from bayeslab.models.stories import OWN, STORY
from bayeslab.models.updating import working_tab
from bayeslab.topics.ab_test import (
    arms,
    beliefs,
    checks,
    comparing,
    contrasts,
    plans,
    priors,
    result,
    segments,
    setup,
    timing,
)
from bayeslab.topics.ab_test.setup import (
    ARMS,
    JUST_COMPARE,
    METRIC,
    SMALLEST_LIFT,
    SPLIT,
    TOLERATED_LOSS,
    TRAFFIC,
    VALUE,
    judges,
)

is_mean, compares = is_(METRIC, "mean"), is_(JUST_COMPARE, True)
RULE = [SMALLEST_LIFT, TOLERATED_LOSS]
MONEY = [only(is_mean, setup.MEAN_CURRENCY), only(is_(METRIC, "rate", "count"), VALUE, CURRENCY)]
PRIORS = [
    only(is_(METRIC, key), *model.prior_form.switches, model.prior_form.sliders)
    for key, model in arms.MODELS.items()
]
NOISE_GUESS = only(
    lambda s: s[METRIC] == "mean" and (not STUDENT_PRIOR.is_vague(s) or any(priors.has_own(s))),
    NOISE,
    NOISE_WORTH,
)
WHOSE_PRIOR = PriorChoice(priors.WHOSE, arms.by_prior)
COMPARING = Framing("How much do the groups differ?", "idea_of_comparing", "try_of_comparing")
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
    **COUNT_PRIOR.made_vague(),
}


def rates(a: int, of_a: int, b: int, of_b: int) -> Changes:
    return {
        **START,
        setup.SUCCESSES[0]: a,
        setup.TRIALS[0]: of_a,
        setup.SUCCESSES[1]: b,
        setup.TRIALS[1]: of_b,
    }


def either(with_a_verdict: View, without: View) -> View:
    return lambda s: (with_a_verdict if judges(s) else without)(s)


def _adding(label: str, when: Callable[[Settings], bool]) -> Action:
    return Action(label, lambda s: {ARMS: s[ARMS] + 1}, lambda s: when(s) and s[ARMS] < ARMS.high)


def _consequences(before: Settings, after: Settings) -> Changes:
    return {**priors.start_from_the_shared(before, after), **follow_the_name(before, after)}


PAGE = Page(
    "ab_test",
    "A/B test",
    "Is B really better than A, and is it time to stop?",
    Panel(
        "main",
        "The result",
        by_hand(either(result.headline, comparing.headline), WHOSE_PRIOR.model),
        [
            JUST_COMPARE,
            METRIC,
            only(compares, *comparing.MEASURES),
            *setup.ARM_ROWS,
            only(judges, LOWER),
            only(is_mean, setup.MEAN_CURRENCY),
        ],
        [
            ARMS,
            *setup.ALLOWANCES,
            only(judges, *RULE),
            SPLIT,
            *PRIORS,
            *priors.CONTROLS,
            NOISE_GUESS,
            *INTERVAL_SETTINGS,
        ],
        actions=[
            _adding("Add an arm", judges),
            _adding("Add a group", compares),
            Action("Remove the last", lambda s: {ARMS: s[ARMS] - 1}, lambda s: s[ARMS] > ARMS.low),
        ],
        leads=[segments.LEAD],
    ),
    [
        Panel(
            "groups",
            "Each group",
            beliefs.before_and_after,
            priors.CONTROLS,
            when=compares,
            in_report=True,
            question="What do you believe about each group, before and after the data?",
        ),
        Panel(
            "gap",
            "By how much?",
            contrasts.gaps,
            when=judges,
            in_report=True,
            leads=[segments.LEAD],
            question="How much better is it?",
        ),
        Panel(
            "decide",
            "The decision",
            result.each_arm,
            [TOLERATED_LOSS, SMALLEST_LIFT, TRAFFIC, *MONEY],
            when=judges,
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
            when=judges,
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
            when=judges,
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
            when=judges,
            under="How long?",
        ),
        Panel(
            "checks",
            "The data",
            checks.overview,
            [SPLIT, *setup.ARM_ROWS],
            in_report=True,
            leads=[segments.LEAD],
            question="Was it a fair comparison?",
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
        Panel(
            "priors",
            "Each arm's prior",
            beliefs.before_and_after,
            priors.CONTROLS,
            when=judges,
            question="What did you believe about each arm before the test?",
            under="Checks",
        ),
        prior_tab(either(result.prior_matters, comparing.prior_matters), under="Checks"),
        working_tab(either(result.steps, comparing.steps)),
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
        Example(
            "Deaths in a clinical trial: an odds ratio",
            {
                **rates(39, 674, 22, 680),
                **setup.NAMES.filled(["Control", "Treated"]),
                JUST_COMPARE: True,
                comparing.MEASURE: "odds",
            },
        ),
    ],
    unseen=[STORY, *priors.WITHOUT_WIDGET],
    prior_choice=WHOSE_PRIOR,
    models=arms.MODELS,
    model_menu=METRIC,
    consequences=_consequences,
    upgraded=with_direction,
    reframed=lambda s: None if judges(s) else COMPARING,
)
