"""Rates or means of many groups, each pulled towards the rest."""

from bayeslab.core.groups import is_, only
from bayeslab.core.page import Action, Example, Page, Panel
from bayeslab.core.settings import Changes, Settings
from bayeslab.models.direction import LOWER, follow_the_name, with_direction
from bayeslab.models.intervals import LEVEL
from bayeslab.topics.many_groups import pulling, shipped, standing
from bayeslab.topics.many_groups.groups import (
    CURRENCY,
    FIND,
    KIND,
    MEANS,
    NOISE,
    NOUN,
    RARE,
    RATES,
    has_readings,
    story,
)
from bayeslab.topics.many_groups.model import MODELS
from bayeslab.topics.many_groups.slider import BY_THE_DATA, POOLING

# Always there: a slider redraws the chart alone, and could not bring a button up.
BACK = Action("Let the data decide", lambda _: {POOLING: BY_THE_DATA})


def has_a_season(s: Settings) -> bool:
    return story(s) is shipped.BATTERS


def _to_the_season(_: Settings) -> Changes:
    return {PAGE.tab: "season"}


PAGE: Page = Page(
    "many_groups",
    "Many groups",
    "Which of your stores, wards or players is really the best?",
    Panel(
        "main",
        "Pulled together",
        pulling.pulled_together,
        [KIND, POOLING, LOWER, FIND],
        [
            only(is_(KIND, "rate"), RATES, RARE),
            only(is_(KIND, "mean"), MEANS, only(has_readings, NOISE), CURRENCY),
            only(lambda s: not story(s), NOUN),
            LEVEL,
        ],
        actions=[BACK, Action("See the rest of the season", _to_the_season, has_a_season)],
    ),
    [
        Panel(
            "each",
            "Each group",
            standing.each_group,
            [KIND, LOWER, FIND],
            in_report=True,
            question="Which are really above or below the average?",
        ),
        Panel(
            "ranks",
            "Ranking",
            standing.ranks,
            [KIND, LOWER, FIND],
            in_report=True,
            question="How far can you trust the league table?",
        ),
        Panel(
            "new",
            "A new group",
            standing.new_group,
            [KIND, LEVEL],
            in_report=True,
            question="What should you expect of one that you have not seen?",
            under="What next?",
        ),
        Panel(
            "season",
            "Rest of the season",
            pulling.rest_of_the_season,
            [POOLING],
            actions=[BACK],
            when=has_a_season,
            in_report=True,
            question="Which figures foretold the rest of the season better?",
            under="What next?",
        ),
    ],
    [
        Example("Twelve stores, small and large"),
        Example("18 batters in 1970", {RATES: shipped.BATTERS.text}, real=True),
        Example("Tumours in 71 groups of rats", {RATES: shipped.RATS.text, LOWER: True}, real=True),
        Example("Coaching in eight schools", {KIND: "mean"}, real=True),
        Example("Six machines", {KIND: "mean", MEANS: shipped.MACHINES.text}, real=True),
    ],
    models=MODELS,
    model_menu=KIND,
    consequences=follow_the_name,
    upgraded=with_direction,
)
