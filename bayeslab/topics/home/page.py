"""What Bayesian updating is, and the way to every other page."""

from functools import partial

from bayeslab.core.page import Example, Page, Panel
from bayeslab.models.intervals import INTERVAL_SETTINGS
from bayeslab.models.rate import BY_GUESS, GUESS, SUCCESSES, TRIALS, WORTH
from bayeslab.models.stories import STORY
from bayeslab.models.updating import update_scene

PAGE = Page(
    "home",
    "BayesLab",
    "Start with a belief (the prior), see some data, and update it (the posterior). "
    "That is Bayesian updating. Drag a slider and watch it happen to a coin.",
    Panel(
        "main",
        "One update",
        partial(update_scene, BY_GUESS),
        [SUCCESSES, TRIALS, GUESS, WORTH],
        INTERVAL_SETTINGS,
        question="How does data change a belief?",
    ),
    examples=[Example("A coin", {WORTH: 10.0})],
    models={"rate": BY_GUESS},
    unseen=[STORY],
    takes_rows=False,
)
