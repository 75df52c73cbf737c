"""What Bayesian updating is, and the way to every other page."""

from bayeslab.core.groups import only
from bayeslab.core.page import Example, Page, Panel
from bayeslab.models.handles import by_hand
from bayeslab.models.intervals import INTERVAL_SETTINGS
from bayeslab.models.rate import SUCCESSES, TRIALS, WORTH
from bayeslab.models.simulation import SEED
from bayeslab.models.stories import STORY
from bayeslab.topics.home import coin

PAGE = Page(
    "home",
    "BayesLab",
    "Start with a belief, see some data, and update it. That is Bayesian thinking.",
    Panel(
        "main",
        "One update",
        by_hand(coin.belief, coin.MODEL),
        [
            only(lambda s: bool(s[TRIALS] or s[SUCCESSES]), SUCCESSES, TRIALS),
            coin.MODEL.prior_form.sliders,
        ],
        INTERVAL_SETTINGS,
        question="How does data change a belief?",
    ),
    examples=[Example("A coin", {WORTH: 10.0})],
    opening={**coin.FLAT, **coin.NO_FLIPS},
    models={"rate": coin.MODEL},
    unseen=[STORY, SEED, SUCCESSES, TRIALS],
    takes_rows=False,
)
