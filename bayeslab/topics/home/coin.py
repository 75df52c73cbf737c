"""A coin of unknown bias, and the belief about it as it is flipped."""

from dataclasses import replace
from functools import lru_cache

from bayeslab.core import coins, styles
from bayeslab.core.densities import ROOM_TO_GROW, Curve, density_chart
from bayeslab.core.scene import Scene, strong
from bayeslab.core.settings import Changes, Settings
from bayeslab.inference import sequences
from bayeslab.models.handles import on_the_range
from bayeslab.models.intervals import plausible
from bayeslab.models.rate import BY_GUESS, GUESS, RATE_DATA, SHAPE, SUCCESSES, TRIALS, WORTH
from bayeslab.models.simulation import SEED, next_seed
from bayeslab.models.updating import axis_for, update_scene

# The flips that each button adds, by its key. The other button takes a new coin.
FLIPS_BY_KEY = {"F": 1, "M": 10}
NEW_COIN = "N"
# After so many the flips come round again.
_FLIPS_OF_A_COIN = 100_000
FLAT: Changes = {GUESS: 0.5, WORTH: 2.0}
NO_FLIPS: Changes = {SUCCESSES: 0, TRIALS: 0}


@lru_cache(maxsize=16)
def _faces(seed: int) -> str:
    flips = sequences.flips(rate=sequences.hidden_rate(seed), count=_FLIPS_OF_A_COIN, seed=seed)
    return "".join(coins.HEADS if up else coins.TAILS for up in flips.tolist())


def pressed(s: Settings, presses: str) -> Changes:
    """The totals after these presses. Flips add to whatever the totals are, typed ones too."""
    for key in presses:
        if key == NEW_COIN:
            s = s.changed({**next_seed(s), **NO_FLIPS})
        for _ in range(min(FLIPS_BY_KEY.get(key, 0), int(TRIALS.high) - s[TRIALS])):
            up = _faces(s[SEED])[s[TRIALS] % _FLIPS_OF_A_COIN] == coins.HEADS
            s = s.changed({SUCCESSES: min(s[SUCCESSES], s[TRIALS]) + up, TRIALS: s[TRIALS] + 1})
    return s.only([SUCCESSES, TRIALS, SEED])


def _coins(s: Settings) -> str:
    """In the order in which they fell, unless the totals have been changed since."""
    fallen = _faces(s[SEED])[: s[TRIALS]] if s[TRIALS] else ""
    if (fallen.count(coins.HEADS), len(fallen)) != (s[SUCCESSES], s[TRIALS]):
        return ""
    return coins.in_order(fallen[-coins.MOST_COINS :], len(fallen), to_come=1)


MODEL = replace(BY_GUESS, data=replace(RATE_DATA, flips=_coins))


def belief(s: Settings) -> Scene:
    scene, posterior = update_scene(MODEL, s), MODEL.posterior(s)
    prior = MODEL.seen(s).marginal(MODEL.prior(s))
    if s[TRIALS]:
        drawn = [
            Curve("Now (posterior)", posterior, styles.POSTERIOR, plausible(posterior, s), True),
            Curve("Prior", prior, styles.PRIOR, label="Before (prior)"),
        ]
    else:
        drawn = [Curve("Prior", prior, styles.PRIOR, (0, 1), True, label="Your belief (prior)")]
        if s.only(FLAT) == FLAT and not s[SHAPE] and MODEL.words(s).events == "heads":
            answer = (
                "This coin may be bent: so far, every rate of heads is equally plausible. "
                f"{strong('Flip it')} and see."
            )
            scene = replace(scene, answer=answer, facts=())
    chart = density_chart("", scene.answer, axis_for(MODEL, s, drawn), drawn, at_least=ROOM_TO_GROW)
    if s[TRIALS]:
        on_the_range(chart, posterior, s)
    return replace(scene, charts=[chart])
