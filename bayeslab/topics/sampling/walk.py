"""One Metropolis chain, a step at a time."""

import math
from dataclasses import replace

import numpy as np

from bayeslab.core import spacing, styles
from bayeslab.core.charts import Chart
from bayeslab.core.controls import amount, count
from bayeslab.core.densities import Curve
from bayeslab.core.formats import number, percent
from bayeslab.core.guesses import a_chance
from bayeslab.core.page import HIDE
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.sampling.ground import spread_of
from bayeslab.inference.sampling.metropolis import Chain, metropolis
from bayeslab.models.simulation import SEED
from bayeslab.topics.sampling import target

_STEPS = [*range(50), *range(50, 200, 10), *range(200, 1000, 50), *range(1000, 5001, 250)]
STEP = count("step", "Steps taken", 1, lambda _: [*_STEPS], high=_STEPS[-1])
STEP_SIZE = amount(
    "step_size",
    "Step size",
    2.0,
    spacing.ratios(0.02, 50),
    low=0.001,
    high=1000,
    help="The typical length of a proposed move. At 1 it is the posterior's own spread (its sd).",
)
# How much of the belief lies below the start. It is off to one side, so that the chain must climb.
_START = 0.02
_LATEST = 25
# The depth of the strip that holds the trail, as a share of the curve's room.
_STRIP = 0.6
_MARGIN = 0.008
_WALKER = replace(target.DRAWN, role="given")
_ACCEPTED, _REJECTED = styles.Style(styles.GREEN), styles.ALERT


def chains_of(s: Settings, belief: Distribution, starts: list[float], steps: int) -> list[Chain]:
    """Each start is given as the share of the belief that lies below it."""
    size = s[STEP_SIZE] * spread_of(belief)
    values = belief.quantile(starts).tolist()
    return metropolis(belief, values, step_size=size, steps=steps, seed=s[SEED])


def _told(s: Settings, belief: Distribution, chain: Chain) -> str:
    """The latest step, in words."""

    def show(value: float) -> str:
        return target.model(s).unit(s).show(value, 2 * spread_of(belief))

    if not s[STEP]:
        return (
            f"The walker starts at {strong(show(chain.values[0]))}. Press Step to propose a move."
        )
    here, there, log_ratio = chain.values[-2], chain.proposals[-1], chain.log_ratios[-1]
    tries, moves, stays = f"The walker tries {show(there)}", strong("it moves"), strong("it stays")
    if here == there:
        return f"The walker's move is too short to reach another value, so {stays} at {show(here)}."
    if log_ratio >= 0:
        times = f"{number(math.exp(min(log_ratio, 700)), digits=2)} times"
        more = times if log_ratio > 0.05 else "at least"
        return f"{tries}, which is {more} as plausible as {show(here)}. So {moves}."
    if log_ratio < math.log(1e-6):
        nearly = "all but " if belief.logpdf(there) > -math.inf or there in belief.atoms[0] else ""
        return f"{tries}, which is {nearly}impossible. So {stays} at {show(here)}."
    ratio, roll = math.exp(log_ratio), chain.rolls[-1]
    times, drawn = (number(x, 10 * abs(ratio - roll), digits=2) for x in (ratio, roll))
    outcome = f"less: {moves}" if chain.accepted[-1] else f"more: {stays}"
    compared = f"{tries}: {times} times as plausible as {show(here)}."
    return f"{compared} A random {drawn} is {outcome}."


def _height(curve: Curve, value: float) -> float:
    x, y = curve.points
    on_it = y[x == value]
    return float(on_it.max() if len(on_it) else np.interp(value, x, y, left=0, right=0))


def _trail(chart: Chart, chain: Chain) -> None:
    """The latest steps run down from the axis, with a cross at each rejected proposal."""
    values = chain.values[-_LATEST - 1 :]
    depth = chart.y.low * (0.04 + 0.92 * np.arange(len(values))[::-1] / _LATEST)
    refused = ~chain.accepted[-_LATEST:]
    tried = chart.x.within(chain.proposals[-_LATEST:][refused], _MARGIN)
    chart.dots("Rejected", tried, depth[1:][refused], _REJECTED, 6, 0.55)
    chart.line("The latest steps", chart.x.within(values, _MARGIN), depth, target.DRAWN, 2)
    chart.level("", 0, styles.DERIVED)
    emptier = chart.x.high if chart.x.along(values.mean()) < 0.5 else chart.x.low
    chart.label("Earlier steps ↓", emptier, 0.25 * chart.y.low, target.DRAWN)


def _proposal(chart: Chart, curve: Curve, chain: Chain, *, hidden: bool) -> None:
    """The two heights that are compared. Before the first step, the start alone."""
    values = np.append(chain.values[-2:][:1], chain.proposals[-1:])
    x = chart.x.within(values, _MARGIN)
    y = np.minimum([_height(curve, value) for value in values], 0.92 * chart.y.high)
    if hidden or len(values) == 1:
        words, style = ["Walker", "Proposal"], styles.DATA
    elif chain.accepted[-1]:
        words, style = ["Was here", "Accepted"], _ACCEPTED
    else:
        words, style = ["Stays here", "Rejected"], _REJECTED
    if values[-1] != x[-1]:
        words[1] = f"← {words[1]}" if values[-1] < x[-1] else f"{words[1]} →"
    # Only the words change colour, since a drag can move shapes but must redraw to restyle them.
    looks = (_WALKER, _WALKER), (styles.DATA, style)
    for place, height, text, (of_shape, of_text) in zip(x, y, words, looks, strict=False):
        chart.line("", [place, place], [0, height], of_shape, 2)
        chart.dots(text, [place], [height], of_shape, 13)
        chart.label(text, place, height + 0.02 * chart.y.high, of_text)


def step_by_step(s: Settings) -> Scene:
    belief = target.target(s)
    (chain,), curve = (
        chains_of(s, belief, [_START], s[STEP]),
        target.exact_curve(belief, target.GROUND),
    )
    answer, visited = _told(s, belief, chain), chain.values[1:]
    chart = target.piled(s, replace(curve, label=""), visited, answer)
    chart.y = replace(chart.y, title="", low=-_STRIP * chart.y.high, measures="")
    _trail(chart, chain)
    _proposal(chart, curve, chain, hidden=s[HIDE])
    moves = math.exp(chain.log_ratios[-1:].min(initial=0))
    so_far = target.shown(s, belief, target.centre_of(belief, visited)) if s[STEP] else "none yet"
    return Scene(
        answer,
        [
            Fact(f"The steps' {target.centre_name(belief)}", so_far, target.DRAWN),
            target.exact_fact(s, belief),
            Fact("Moves accepted", percent(chain.accepted.mean()) if s[STEP] else "none yet"),
        ],
        [chart],
        notes=[f"{target.data_note(s)} The walker only ever compares two heights."],
        guessable=a_chance("the chance that the walker moves", moves) if s[STEP] else None,
    )
