"""The rule that turns the arms of a test into a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bayeslab.inference.arms.comparison import Comparison, compare, difference
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.kinds import Kind
from bayeslab.inference.numerics.arrays import Floats, Mask
from bayeslab.inference.numerics.validation import not_negative
from bayeslab.inference.observations import Belief, Observations

Outcome = Literal["switch", "keep", "same", "wait"]
Need = Literal["data", "loss", "lift", "balance"]

WIN_CHANCE = 0.99
"""How sure a winner must be. At 0.95, daily looks would crown one of two equal arms too often."""
TIE_CHANCE = 0.95
"""How sure it must be that two arms differ by less than the smallest lift, to call them tied."""
MIN_VISITORS = 100
"""The fewest visitors in every arm before any verdict on a rate."""
MIN_EVENTS = 10
"""The conversions or events that every arm must have, or expect at the pooled rate."""
MIN_VALUES = 30
"""The fewest values in every arm before any verdict on a mean."""


@dataclass(frozen=True)
class Rule:
    """The smallest lift worth having and the tolerated loss, as shares of the control's level."""

    smallest_lift: float = 0.02
    tolerated_loss: float = 0.00005
    lower_is_better: bool = False

    def __post_init__(self) -> None:
        not_negative("smallest lift worth having", self.smallest_lift)
        not_negative("tolerated loss", self.tolerated_loss)


@dataclass(frozen=True)
class Verdict:
    """The outcome, with what it rests on.

    `leader` is the arm with the least expected loss. `tied` lists the arms that are sure to lie
    within the smallest lift of it, and `loss` is the leader's expected loss against the others.
    `sure` is its chance of beating the control, or all those others if the control is not one.
    """

    outcome: Outcome
    leader: int
    posteriors: tuple[Distribution, ...]
    comparison: Comparison
    allowed_loss: float
    waiting_for: Need | None
    tied: tuple[int, ...]
    loss: float
    sure: float


def decide(arms: Sequence[Observations], prior: Belief, rule: Rule) -> Verdict:
    """Judge a test whose first arm is the control, under one prior or a list of one for each arm.

    The leader wins once it is sure to beat the control (or, being the control, to be best) and
    its expected loss is tolerable. Arms tied with it are left out of both conditions, and a tie
    that includes the control is "same".
    """
    priors = prior if isinstance(prior, list) else [prior] * len(arms)
    beliefs = tuple(arm.posterior(own) for arm, own in zip(arms, priors, strict=True))
    comparison = compare(beliefs, lower_is_better=rule.lower_is_better)
    sign = -1 if rule.lower_is_better else 1
    leader = max(range(len(arms)), key=lambda i: sign * beliefs[i].mean)
    level = abs(beliefs[0].mean)
    allowed_loss, margin = rule.tolerated_loss * level, rule.smallest_lift * level

    sizes, outcomes = np.array([(arm.size, arm.outcome) for arm in arms], dtype=float).T
    enough = bool(enough_data(arms[0].kind, sizes, outcomes))
    others = [i for i in range(len(arms)) if i != leader]
    tied = tuple(i for i in others if enough and _are_tied(beliefs[leader], beliefs[i], margin))
    rivals = [i for i in others if i not in tied]

    def against(chosen: list[int]) -> tuple[float, float]:
        """The leader's chance of beating all of these arms, and its expected loss to them."""
        if chosen == others:
            return comparison.best[leader], comparison.loss[leader]
        if not chosen:
            return 1.0, 0.0
        among = compare(
            [beliefs[i] for i in (leader, *chosen)], lower_is_better=rule.lower_is_better
        )
        return among.best[0], among.loss[0]

    sure, loss = against(rivals)
    if 0 in rivals[:-1]:
        sure = against([0])[0]
    waiting_for: Need | None = None
    if not enough:
        waiting_for = "data"
    elif loss > allowed_loss:
        waiting_for = "loss"
    elif sure < WIN_CHANCE:
        waiting_for = "lift"
    outcome: Outcome = "switch" if 0 in rivals else "same" if tied else "keep"
    outcome = "wait" if waiting_for else outcome
    return Verdict(
        outcome, leader, beliefs, comparison, allowed_loss, waiting_for, tied, loss, sure
    )


def enough_data(kind: Kind, sizes: Floats, events: Floats) -> Mask:
    """Whether every arm, along the first axis, is past the floor under every verdict."""
    if kind == "measurement":
        return np.asarray((sizes >= MIN_VALUES).all(axis=0))
    expected = sizes * events.sum(axis=0) / np.maximum(sizes.sum(axis=0), 1e-300)
    has_events = np.maximum(events, expected) >= MIN_EVENTS * (1 - 1e-12)
    return np.asarray((has_events & (sizes >= (MIN_VISITORS if kind == "rate" else 0))).all(axis=0))


def _are_tied(first: Distribution, second: Distribution, margin: float) -> bool:
    # Most pairs are plainly too far apart or too uncertain, and need no integral.
    if max(abs(first.mean - second.mean), first.sd, second.sd) >= margin:
        return False
    gap = difference(first, second)
    return gap.prob_above(margin) + gap.prob_below(-margin) <= 1 - TIE_CHANCE
