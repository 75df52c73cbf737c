"""A belief that sharpens flip by flip."""

from functools import partial

from bayeslab.core.groups import is_, only
from bayeslab.core.page import Action, Example, Page, Panel
from bayeslab.models.allowance import EXTRA_VARIANCE
from bayeslab.models.handles import by_hand
from bayeslab.models.intervals import INTERVAL_SETTINGS
from bayeslab.models.rate import GUESS, WORTH
from bayeslab.models.sensitivity import prior_matters, prior_tab
from bayeslab.models.simulation import SEED, TRUE_RATE, next_seed
from bayeslab.models.stories import STORY
from bayeslab.models.to_sampling import to_sampling
from bayeslab.models.updating import working_tab
from bayeslab.topics.sequential_updates import beliefs
from bayeslab.topics.sequential_updates.flips import (
    ENTERED,
    FLIPS,
    MODEL,
    REVEALED,
    SHUFFLE,
    SOURCE,
    STEP,
    keep_step,
    new_mystery,
)

simulated, mystery, entered = (is_(SOURCE, source) for source in SOURCE.options)
ACTIONS = [
    Action("Flip again", next_seed, simulated),
    Action(
        "Reveal the rate",
        lambda _: {REVEALED: True},
        lambda s: mystery(s) and not s[REVEALED],
    ),
    Action("New mystery", new_mystery, mystery),
    Action("Shuffle", lambda s: {SHUFFLE: s[SHUFFLE] % SHUFFLE.high + 1}),
]

PAGE = Page(
    "sequential_updates",
    "Sequential updates",
    "How does a belief change as the data come in?",
    Panel(
        "main",
        "Step by step",
        by_hand(beliefs.scrub, MODEL),
        [
            SOURCE,
            only(entered, ENTERED),
            STEP,
            only(simulated, TRUE_RATE),
            MODEL.prior_form.sliders,
        ],
        [
            only(lambda s: not entered(s), FLIPS, SEED),
            EXTRA_VARIANCE,
            *INTERVAL_SETTINGS,
        ],
        actions=ACTIONS,
    ),
    [
        Panel("time", "Over time", beliefs.over_time, in_report=True),
        # These span all the steps, whichever the other views have reached.
        Panel(
            "snapshots",
            "Snapshots",
            beliefs.snapshots,
            [SOURCE, only(entered, ENTERED), only(simulated, TRUE_RATE), MODEL.prior_form.sliders],
            actions=ACTIONS,
        ),
        Panel(
            "grid",
            "On a grid",
            beliefs.on_a_grid,
            [STEP, beliefs.CELLS],
            question="Can a grid match the formula?",
        ),
        prior_tab(partial(prior_matters, MODEL)),
        working_tab(beliefs.table_of_steps, to_sampling(lambda _: MODEL)),
    ],
    [
        Example("Twenty flips of a 70% coin"),
        Example("A real coin in the room", {SOURCE: "entered", STEP: 0}),
        Example("A mystery coin", {SOURCE: "mystery", FLIPS: 50, STEP: 0}),
        Example(
            "Buyers on three days",
            {SOURCE: "entered", ENTERED: "3/10 5/10 4/10", STEP: 3, STORY: "buyers"},
        ),
        Example(
            "Faulty cans in 54 samples",
            {SOURCE: "entered", ENTERED: "480/2700", STEP: 54, STORY: "juice"},
            real=True,
        ),
        Example("A Jeffreys prior on a grid", {GUESS: 0.5, WORTH: 1.0}, "grid", is_prior=True),
        Example(
            "2,000 heads, then 2,000 tails",
            {SOURCE: "entered", ENTERED: "2000H 2000T", STEP: 4000, beliefs.CELLS: 400},
        ),
    ],
    opening={STEP: 0},
    unseen=[STORY, SHUFFLE, REVEALED],
    models={"rate": MODEL},
    consequences=keep_step,
)
