"""Four chains: whether they agree with each other, and with the exact answer."""

from dataclasses import replace

import numpy as np

from bayeslab.core import spacing, styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.controls import Switch, count
from bayeslab.core.formats import number, percent
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.core.textbook import term
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.inference.sampling.diagnostics import Mixing, mixing
from bayeslab.topics.sampling import target
from bayeslab.topics.sampling.walk import chains_of

LENGTH = count("length", "Steps in each chain", 1000, spacing.ratios(20, 5000), low=20, high=5000)
TOGETHER = Switch("together", "Start all four at one place", False)
_STARTS = [0.002, 0.998, 0.25, 0.75]
_WARM_UP = 0.1
# The thresholds of Vehtari et al., 2021.
_AGREED, _ENOUGH = 1.01, 400
_APART = 1.05
_POINTS = 200
_STRETCHES = 25
_COLOURS = styles.PURPLE, styles.ORANGE, styles.GREEN, styles.PINK


def _missed_a_part(belief: Distribution, draws: Floats, worth: float) -> bool:
    """Whether some stretch has far more of the belief than of the draws, given their worth."""
    ordered = np.sort(draws)
    edges = ordered[np.linspace(0, len(draws) - 1, _STRETCHES).astype(int)]
    shares, exact = (
        np.diff(below, prepend=0, append=1)
        for below in (ordered.searchsorted(edges, "right") / len(draws), belief.cdf(edges))
    )
    return bool((exact - shares > 5 * np.sqrt(shares / worth) + 12 / worth).any())


def _remedy(belief: Distribution, accepted: float) -> str:
    if accepted < 0.15:
        return "They reject most moves: take shorter steps."
    if len(belief.densest(0.99) or ()) > 1:
        return "They seldom cross from hump to hump: take longer steps."
    if accepted > 0.6:
        return "They accept most moves but creep: take longer steps."
    return "Run them for longer."


def _verdict(
    belief: Distribution, draws: Floats, found: Mixing, accepted: float
) -> tuple[str, str]:
    """A word for programs, and the sentence."""
    if found.r_hat > _APART:
        remedy = _remedy(belief, accepted)
        return "unmixed", f"{strong('The chains disagree')}, so do not trust them. {remedy}"
    if _missed_a_part(belief, draws, found.effective_size):
        return "fooled", (
            f"{strong('The chains agree, but they are wrong')}: they have all missed part of the"
            " posterior, which no check of the chains can show. Start them apart, or take longer"
            " steps."
        )
    if round(found.r_hat, 3) > _AGREED or round(found.effective_size) < _ENOUGH:
        remedy = _remedy(belief, accepted)
        return "short", f"{strong('The chains nearly agree')}, but it is too soon. {remedy}"
    return "mixed", f"{strong('The chains agree')} with each other, and with the exact answer."


def _traces(paths: Floats, warm_up: int, axis: Axis) -> Chart:
    length = paths.shape[1] - 1
    chart = Chart(
        "Each chain's path",
        "The value of each of four chains at each step. Chains that agree overlap.",
        Axis("Step", 0, length),
        axis,
        "half",
    )
    chart.band([0, warm_up], axis.low, axis.high, styles.DERIVED, 0.15)
    steps = np.unique(np.linspace(0, length, _POINTS).round().astype(int))
    for i, (path, colour) in enumerate(zip(paths, _COLOURS, strict=True), 1):
        values = np.clip(path[steps], axis.low, axis.high)
        chart.line(f"Chain {i}", steps, values, styles.Style(colour, role="given"), 1.3, 0.8)
    return chart


def four_chains(s: Settings) -> Scene:
    belief = target.target(s)
    chains = chains_of(s, belief, _STARTS[:1] * 4 if s[TOGETHER] else _STARTS, s[LENGTH])
    paths, warm_up = np.stack([chain.values for chain in chains]), int(_WARM_UP * s[LENGTH])
    kept = paths[:, warm_up + 1 :]
    found, draws = mixing(kept), kept.ravel()
    accepted = float(np.mean([chain.accepted for chain in chains]))
    verdict, answer = _verdict(belief, draws, found, accepted)
    pile = target.piled(s, target.exact_curve(belief, target.GROUND), draws, answer, styles.DERIVED)
    r_hat = f"{found.r_hat:.3f}" if found.r_hat < 2 else number(found.r_hat, digits=2)
    worth = term(s, "Worth, in independent draws", "Effective sample size")
    estimate = target.shown(s, belief, target.centre_of(belief, draws))
    return Scene(
        answer,
        [
            Fact("R-hat", r_hat),
            Fact(worth, f"{found.effective_size:,.0f} of {len(draws):,}"),
            Fact("Moves accepted", percent(accepted)),
            Fact(f"Their {target.centre_name(belief)}", estimate, styles.DERIVED),
            target.exact_fact(s, belief),
        ],
        [_traces(paths, warm_up, pile.x), replace(pile, title="All four together", size="half")],
        notes=[
            f"R-hat compares the chains. Look for {_AGREED} or less, and a worth of {_ENOUGH} or"
            " more. The grey warm-up is left out."
        ],
        verdict=verdict,
    )
