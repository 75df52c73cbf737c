"""Independent draws pile up under the exact curve, and their error shrinks."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from bayeslab.core import spacing, styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.controls import count
from bayeslab.core.formats import counted, percent
from bayeslab.core.guesses import a_place
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.core.textbook import term
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.sampling.ground import spread_of
from bayeslab.models import allowance
from bayeslab.models.intervals import held, plausible
from bayeslab.models.simulation import SEED
from bayeslab.models.updating import alerts
from bayeslab.topics.sampling import target

MOST = 10_000
_STOPS = sorted({*range(1, 11), *map(round, spacing.ratios(10, MOST)(10))})
DRAWS = count("draws", "Random draws", 200, lambda _: [*_STOPS], low=1, high=MOST)
_PILE = replace(target.DRAWN, role="given")


@lru_cache(maxsize=8)
def _drawn(belief: Distribution, seed: int, size: int) -> Floats:
    # RandomState's stream is frozen, so a link shows the same draws in every release.
    return belief.quantile(np.random.RandomState(seed).random_sample(size))


def draws_of(belief: Distribution, s: Settings) -> Floats:
    """More draws add to the same first ones."""
    return _drawn(belief, s[SEED], 10 ** math.ceil(math.log10(s[DRAWS])))[: s[DRAWS]]


def _reach(belief: Distribution, sizes: Floats) -> Floats:
    """How far off so many draws can be, 19 times in 20."""
    if target.centre_name(belief) == "mean":
        return floats(1.96 * belief.sd / np.sqrt(sizes))
    return floats(1.96 / (2 * belief.pdf(belief.median) or 1 / spread_of(belief)) / np.sqrt(sizes))


def _closing_in(s: Settings, belief: Distribution, draws: Floats) -> Chart:
    exact, name = target.centre_of(belief), target.centre_name(belief)
    sizes = floats(_STOPS)
    reach = _reach(belief, sizes)
    low = max(exact - reach[0], belief.support[0])
    high = min(exact + reach[0], belief.support[1])
    chart = Chart(
        f"Their {name} closes in",
        f"The {name} of the draws so far, in a funnel that narrows towards the exact {name}.",
        Axis("Draws so far", 1, MOST, kind="log"),
        Axis("", low, high, target.model(s).unit(s)),
        "half",
    )
    lows, highs = np.clip([exact - reach, exact + reach], low, high)
    chart.band(sizes, lows, highs, styles.ANSWER, 0.12)
    chart.level(f"Exact {name}", exact, styles.ANSWER)
    so_far = [*(size for size in _STOPS if size < len(draws)), len(draws)]
    running = np.clip([target.centre_of(belief, draws[:size]) for size in so_far], low, high)
    chart.line(f"The draws' {name}", so_far, running, target.DRAWN)
    chart.dots("", so_far[-1:], running[-1:], target.DRAWN)
    return chart


def pile(s: Settings) -> Scene:
    model, belief = target.model(s), target.target(s)
    draws, name, unit = draws_of(belief, s), target.centre_name(belief), model.unit(s)
    exact, found = target.centre_of(belief), target.centre_of(belief, draws)
    answer = (
        f"The {name} of {counted(len(draws), 'random draws')} from the posterior is"
        f" {strong(target.shown(s, belief, found))}. The exact {name} is"
        f" {strong(target.shown(s, belief, exact))}."
    )
    usual = float(_reach(belief, floats(len(draws))))
    gap = replace(unit, suffix="").gap
    span = plausible(belief, s)
    chart = target.piled(s, replace(target.exact_curve(belief), shaded=span), draws, answer, _PILE)
    inside = sum(((draws >= low) & (draws <= high)).mean() for low, high in span.pieces)
    words = model.words(s)
    return Scene(
        answer,
        [
            Fact("Off by", gap(float(f"{abs(found - exact):.2g}")), target.DRAWN),
            Fact(
                term(s, "Seldom off by more than", "1.96 Monte Carlo standard errors"),
                gap(float(f"{usual:.2g}")),
            ),
            Fact(f"Draws in the {held(belief, span, s)} plausible range", percent(inside)),
        ],
        [replace(chart, title="The draws pile up", size="half"), _closing_in(s, belief, draws)],
        notes=[
            f"{target.data_note(s)} Four times the draws halve the error.",
            allowance.note(model.seen(s), s),
            model.data.provenance(s),
        ],
        alerts=alerts(model, s),
        guessable=a_place(
            f"the exact {name} of {words.subject}", exact, unit, spread_of(belief), words.axis
        ),
    )
