"""Accept the lot, reject it, or inspect more; or, from measurements, is the process capable?"""

from dataclasses import replace

from bayeslab.core.groups import is_, only
from bayeslab.core.page import Action, Example, Framing, Page, Panel
from bayeslab.core.scene import View
from bayeslab.core.settings import Changes, Settings
from bayeslab.models.events import COUNT_PRIOR, EVENTS, EXPOSURE, RATE_GUESS, RATE_WORTH
from bayeslab.models.handles import by_hand
from bayeslab.models.intervals import INTERVAL_SETTINGS, LEVEL
from bayeslab.models.money import CURRENCY
from bayeslab.models.rate import SUCCESSES, TRIALS, WORTH
from bayeslab.models.sensitivity import prior_tab
from bayeslab.models.stories import STORY
from bayeslab.models.updating import working_tab
from bayeslab.topics.quality_control import further, history, judgement, rule, sampling
from bayeslab.topics.quality_control.controls import (
    ALARM,
    BASIS,
    COST_ITEM,
    COST_PASSED,
    COST_SCRAPPED,
    GUESS,
    LIMIT,
    LOT_SIZE,
    MEASURE,
    SCRAP_RISK,
    SHOWN_AS,
    UNIT_LIMIT,
    suit_unit,
)
from bayeslab.topics.quality_control.judgement import once_limited
from bayeslab.topics.quality_control.lots import BASE_FROM, BASE_TO
from bayeslab.topics.quality_control.parts.controls import (
    COUNT,
    FIGURES,
    LIMITS,
    PART,
    SURE,
    TARGET,
    measured,
)
from bayeslab.topics.quality_control.parts.judgement import how_sure, verdict
from bayeslab.topics.quality_control.parts.model import READINGS, example, of_the_part
from bayeslab.topics.quality_control.parts.over_time import has_order, over_time
from bayeslab.topics.quality_control.parts.working import working
from bayeslab.topics.quality_control.sampling import (
    ACCEPT_UP_TO,
    BAD_RATE,
    CONSUMER,
    GOOD_RATE,
    OWN_PLAN,
    PRODUCER,
    SAMPLE_SIZE,
)

items, units = is_(MEASURE, "items"), is_(MEASURE, "units")
counted = is_(MEASURE, "items", "units")
CAPABLE = Framing("Can the process keep its parts within their limits?", "parts", "parts_try")


def _either(of_counts: View, of_readings: View) -> View:
    return lambda s: (of_readings if measured(s) else of_counts)(s)


def _consequences(before: Settings, after: Settings) -> Changes:
    return {**suit_unit(before, after), **of_the_part(before, after)}


THRESHOLDS = [
    only(is_(BASIS, "risks"), ALARM, SCRAP_RISK),
    only(is_(BASIS, "costs"), COST_PASSED, COST_SCRAPPED, COST_ITEM),
]
SLIDERS = [
    MEASURE,
    only(items, SUCCESSES, TRIALS, LIMIT),
    only(units, EVENTS, EXPOSURE, UNIT_LIMIT),
    only(counted, LOT_SIZE, *THRESHOLDS),
    only(measured, *FIGURES, *LIMITS),
]
PRIOR = [
    only(items, rule.ITEMS.prior_form.sliders),
    only(units, *COUNT_PRIOR.switches, COUNT_PRIOR.sliders),
]
RULE = [BASIS, *THRESHOLDS, only(is_(BASIS, "costs"), CURRENCY)]
PLAN = [
    OWN_PLAN,
    only(is_(OWN_PLAN, False), GOOD_RATE, BAD_RATE, PRODUCER, CONSUMER),
    only(is_(OWN_PLAN, True), SAMPLE_SIZE, ACCEPT_UP_TO, GOOD_RATE, BAD_RATE),
    LOT_SIZE,
]
START: Changes = {
    STORY: "defects",
    SUCCESSES: 8,
    TRIALS: 100,
    WORTH: 40.0,
    EVENTS: 14,
    EXPOSURE: 20.0,
    RATE_GUESS: 0.5,
    RATE_WORTH: 4.0,
}

PAGE = Page(
    "quality_control",
    "Quality control",
    "Is the defect rate over the limit: accept, reject or inspect more?",
    Panel(
        "main",
        "The verdict",
        _either(by_hand(once_limited(judgement.verdict), rule.model), verdict),
        SLIDERS,
        [
            only(counted, ALARM, *RULE, *PRIOR, only(items, SHOWN_AS), *INTERVAL_SETTINGS),
            only(measured, TARGET, SURE, LEVEL),
        ],
    ),
    [
        Panel(
            "next",
            "Next step",
            once_limited(further.next_step),
            [*RULE, LOT_SIZE],
            in_report=True,
            question="How much more inspection would settle it?",
            when=counted,
            under="What next?",
        ),
        Panel(
            "limits",
            "Any limit",
            once_limited(further.any_limit),
            [ALARM],
            question="Which limits does the lot meet?",
            when=counted,
            under="What next?",
        ),
        Panel(
            "rest",
            "Rest of the lot",
            once_limited(further.rest_of_the_lot),
            [LOT_SIZE],
            question="What is in the uninspected rest?",
            when=counted,
            under="What next?",
        ),
        Panel(
            "history",
            "Lot history",
            history.control_chart,
            [BASE_FROM, BASE_TO],
            actions=[
                Action(
                    "Use as the next lot's prior",
                    history.start_next_lot,
                    done="The prior is set. Enter the new lot's counts under The verdict.",
                )
            ],
            leads=[history.TO_GROUPS],
            when=lambda s: counted(s) and history.has_history(s),
            in_report=True,
            question="Has the process changed?",
        ),
        Panel(
            "plan",
            "Sampling plans",
            sampling.operating_curve,
            PLAN,
            [PRODUCER, CONSUMER],
            when=items,
            question="How many items should you inspect?",
            standalone=True,
            uses_data=False,
        ),
        Panel(
            "cpk",
            "How sure is Cpk?",
            how_sure,
            [TARGET, SURE, COUNT, *LIMITS],
            [LEVEL],
            when=measured,
            in_report=True,
            question="How sure can you be of Cpk?",
        ),
        Panel(
            "readings",
            "Over time",
            over_time,
            LIMITS,
            when=has_order,
            in_report=True,
            question="Is the process steady?",
        ),
        replace(prior_tab(once_limited(judgement.prior_matters)), controls=PRIOR, when=counted),
        working_tab(_either(once_limited(judgement.working), working)),
    ],
    [
        Example("8 defects in 100", START),
        Example("A clean sample from a lot of 1,000", {**START, SUCCESSES: 0, LOT_SIZE: 1000}),
        Example("Deciding by costs", {**START, BASIS: "costs"}),
        Example(
            "3 per million",
            {
                **START,
                SUCCESSES: 3,
                TRIALS: 10**6,
                LIMIT: 1e-5,
                GUESS: 5e-6,
                WORTH: 200_000.0,
                SHOWN_AS: "ppm",
            },
        ),
        Example("Defects per unit", {**START, MEASURE: "units"}),
        Example(
            "Orange-juice cans: 54 samples",
            {
                **START,
                STORY: "juice",
                SUCCESSES: 133,
                TRIALS: 1200,
                LIMIT: 0.15,
                GUESS: 0.5,
                WORTH: 2.0,
            },
            "history",
            real=True,
        ),
        Example("Shaft diameters, in subgroups (made up)", {**START, **example("shafts")}),
        Example("Fill weights that drift (made up)", {**START, **example("jars")}),
        Example("Flatness, which is skewed (made up)", {**START, **example("plates")}),
    ],
    unseen=[STORY, only(measured, PART)],
    models={"items": rule.ITEMS, "units": rule.UNITS, "readings": READINGS},
    consequences=_consequences,
    reframed=lambda s: CAPABLE if measured(s) else None,
    model_menu=MEASURE,
)
