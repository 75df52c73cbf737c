"""How long a test will take, and what daily peeking does to it.

Both use the verdict rule for two arms in its large-sample form, where the belief about their
gap is normal. Then the rule is two thresholds on the estimated gap.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.arms.verdict import (
    TIE_CHANCE,
    WIN_CHANCE,
    Rule,
    Verdict,
    decide,
    enough_data,
)
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.kinds import Kind
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.search import first_size
from bayeslab.inference.numerics.validation import amounts, finite, inner_chance, positive, whole
from bayeslab.inference.numerics.validation import chance as any_chance
from bayeslab.inference.observations import Belief, Observations, Readings
from bayeslab.inference.variation import model_variance

_ONE_SD = math.erf(math.sqrt(0.5))
NO_PLAN = (
    "A plan needs smooth beliefs, and here a prior gives single values a chance of their own. "
    "Use a prior with no spike or list, or plan a new test."
)
SIGNIFICANCE = 0.05
MOST_LOOKS = 1_000_000
"""The limit on tests times days in the peeking demonstration."""

# The expected loss, in sds, of a leader that is ahead by z sds: φ(z) - z Φ(-z).
# The table ends at the least lead that wins, so interpolating in it applies both conditions.
_LEADS = np.linspace(20, special.ndtri(WIN_CHANCE), 1000)
_LOSSES = np.exp(-(_LEADS**2) / 2) / math.sqrt(2 * math.pi) - _LEADS * special.ndtr(-_LEADS)
_LOG_LOSSES = np.log(_LOSSES)
# Distances in sds from an estimate to the two margins that leave exactly TIE_CHANCE between them.
_FAR = np.linspace(special.ndtri((1 + TIE_CHANCE) / 2), 8, 1000)
_NEAR = special.ndtri(TIE_CHANCE + special.ndtr(-_FAR))


@dataclass(frozen=True)
class Peeking:
    """The share of tests between equal arms that had named a winner by each day."""

    bayesian: Floats
    p_value: Floats


def verdict_chance(
    *, base: float, lift: float, sizes: ArrayLike, rule: Rule, kind: Kind = "rate", sd: float = 0
) -> Floats:
    """The chance that a fresh two-arm test has a verdict when looked at with `sizes` an arm.

    `base` is the control's true rate or mean, and `sd` that of one value, for a mean.
    """
    (inner_chance if kind == "rate" else positive)("control's result", base)
    lifted = base * (1 + finite("lift", lift))
    if kind != "measurement" and not 0 <= lifted <= (1 if kind == "rate" else math.inf):
        raise InputError(
            f"A lift of {lift * 100:,.6g}% on a rate of that size is not a possible rate. "
            "Choose a smaller lift."
        )
    each = amounts("size of an arm", sizes)
    variance = model_variance(kind, base, sd) + model_variance(kind, lifted, sd)
    error = np.sqrt(positive("variance", variance) / np.maximum(each, 1))
    chances = _chance_of_verdict(lifted - base, error, error, base, rule)
    enough = enough_data(kind, np.stack([each, each]), np.stack([each * base, each * lifted]))
    return np.where(enough, chances, 0.0)


def size_needed(
    *, base: float, lift: float, chance: float, rule: Rule, kind: Kind = "rate", sd: float = 0
) -> int | None:
    """The size of each arm for that chance of a verdict; `None` past a billion."""
    inner_chance("chance of a verdict", chance)
    return first_size(
        lambda sizes: (
            verdict_chance(base=base, lift=lift, sizes=sizes, rule=rule, kind=kind, sd=sd) >= chance
        )
    )


def verdict_chance_from_here(
    arms: Sequence[Observations], prior: Belief, rule: Rule, more: ArrayLike
) -> Floats:
    """The chance of a verdict after `more` in each arm, averaged over what the arms may truly be.

    With several arms it is that of the leader against the rival that is slowest to settle.
    """
    further = amounts("further size", more)
    return _from_here(arms, rule, decide(arms, prior, rule), further)


def can_plan(verdict: Verdict) -> bool:
    """Whether the beliefs have no atoms, without which they come to be normal."""
    return not any(belief.atoms[0].size for belief in verdict.posteriors)


def more_needed(
    arms: Sequence[Observations], prior: Belief, rule: Rule, *, chance: float
) -> int | None:
    """The further size an arm for that chance of a verdict: 0 with one, `None` past a billion."""
    inner_chance("chance of a verdict", chance)
    verdict = decide(arms, prior, rule)
    if verdict.outcome != "wait":
        return 0
    return first_size(lambda more: _from_here(arms, rule, verdict, more) >= chance)


def peeking(
    *, rate: float, daily_visitors: int, days: int, tests: int = 1000, seed: int, rule: Rule
) -> Peeking:
    """Simulate tests of two equal arms, each stopped on the first day that its rule speaks.

    `daily_visitors` is for each arm. A test that stops on "same" has named no winner.
    """
    any_chance("conversion rate", rate)
    daily = int(whole("number of visitors a day", daily_visitors, least=1))
    shape = int(whole("number of days", days, least=1)), int(whole("tests", tests, least=1))
    if days * tests > MOST_LOOKS:
        raise InputError(
            f"{tests:,} tests of {days:,} days pass the limit of {MOST_LOOKS:,} looks. Use fewer."
        )
    # RandomState's stream is frozen across numpy versions, so a shared link keeps its picture.
    random = np.random.RandomState(int(whole("seed", seed)) % 2**32)
    draws = random.binomial(daily, rate, (shape[0], 2, shape[1])).cumsum(axis=0)
    first, second = floats(draws[:, 0]), floats(draws[:, 1])
    visitors = daily * np.arange(1.0, days + 1)[:, None]
    pooled = (first + second) / (2 * visitors)

    control, arm = (first + 1) / (visitors + 2), (second + 1) / (visitors + 2)
    sd = np.sqrt((control * (1 - control) + arm * (1 - arm)) / (visitors + 3))
    tie, win = _thresholds(sd, control, rule)
    enough = enough_data("rate", np.stack([visitors, visitors]), np.stack([first, second]))
    gap = np.abs(arm - control)
    stopped_as_same = np.logical_or.accumulate(enough & (gap < tie))
    winner = enough & (gap >= win) & ~stopped_as_same

    pooled_sd = np.sqrt(2 * visitors * pooled * (1 - pooled))
    significant = np.abs(second - first) > -special.ndtri(SIGNIFICANCE / 2) * pooled_sd
    return Peeking(*(np.logical_or.accumulate(hit).mean(axis=1) for hit in (winner, significant)))


def _thresholds(sd: Floats, level: Floats | float, rule: Rule) -> tuple[Floats, Floats]:
    """The estimated gap under which two arms are tied, and that from which the leader wins."""
    margin = rule.smallest_lift * level
    tie = np.maximum(margin - sd * np.interp(margin / sd, (_FAR + _NEAR) / 2, _NEAR), 0)
    log_allowed = np.log(np.maximum(rule.tolerated_loss * level / sd, 1e-300))
    return tie, np.maximum(sd * np.interp(log_allowed, _LOG_LOSSES, _LEADS), tie)


def _chance_of_verdict(gap: float, swing: Floats, sd: Floats, level: float, rule: Rule) -> Floats:
    """The estimate of the gap will be Normal(gap, swing), and the belief will have this sd."""
    tie, win = _thresholds(sd, level, rule)
    undecided = sum(
        special.ndtr((win - centre) / swing) - special.ndtr((tie - centre) / swing)
        for centre in (gap, -gap)
    )
    return floats(np.clip(1 - undecided, 0, 1))


def _from_here(arms: Sequence[Observations], rule: Rule, verdict: Verdict, more: Floats) -> Floats:
    beliefs, leader = verdict.posteriors, verdict.leader
    if not can_plan(verdict):
        raise InputError(NO_PLAN)
    left, learnt = zip(*map(_variances, arms, beliefs, [more] * len(arms)), strict=True)
    chances = []
    for rival in set(range(len(arms))) - {leader}:
        sd = np.sqrt(left[leader] + left[rival])
        swing = np.maximum(np.sqrt(learnt[leader] + learnt[rival]), 1e-12 * sd)
        gap = beliefs[leader].mean - beliefs[rival].mean
        chances.append(_chance_of_verdict(gap, swing, sd, abs(beliefs[0].mean), rule))
    sizes = np.stack([arm.size + more for arm in arms])
    events = np.stack([a.outcome + more * b.mean for a, b in zip(arms, beliefs, strict=True)])
    enough = enough_data(arms[0].kind, sizes, events)
    return np.where(more > 0, np.min(chances, axis=0) * enough, float(verdict.outcome != "wait"))


def _variances(arm: Observations, belief: Distribution, more: Floats) -> tuple[Floats, Floats]:
    """A belief's variance, split into what `more` will leave and what it will move the mean by."""
    if isinstance(arm, Readings):
        # A t from few values has no sd, so it is measured by its middle two thirds.
        variance = (np.ptp(belief.interval(_ONE_SD)) / 2) ** 2
        # A firm prior makes the belief worth more than the values that were seen.
        worth = max(arm.size, 1, arm.variation * arm.sd**2 / variance)
    else:
        variance = belief.sd**2
        worth = arm.variation * model_variance(arm.kind, belief.mean) / variance
    return variance * worth / (worth + more), variance * more / (worth + more)
