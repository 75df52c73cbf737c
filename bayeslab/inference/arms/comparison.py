"""Which arm of a test is best, what choosing each would cost, and how two arms differ."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayeslab.errors import InputError
from bayeslab.inference.arms.contrast import Contrast, MeanContrast, RateDifference, RateLift
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.panels import Panels, bell_of
from bayeslab.inference.distributions.student import StudentT

__all__ = ["MOST_ARMS", "Comparison", "Contrast", "compare", "difference", "has_lift", "lift"]

MOST_ARMS = 10
NEGATIVE_CHANCE = 0.001
"""A control whose mean is likelier than this to be negative has no lift."""


@dataclass(frozen=True)
class Comparison:
    """For each arm, the chance that it is best and the expected shortfall from choosing it."""

    best: tuple[float, ...]
    loss: tuple[float, ...]


def compare(posteriors: Sequence[Distribution], *, lower_is_better: bool = False) -> Comparison:
    """Compare independent arms. A loss is infinite when some arm's belief has no mean.

    With G the product of the other arms' cdfs, an arm is best with chance ∫ f G, and its
    expected loss is ∫ F (1 - G) dx.
    """
    _check(posteriors)
    bells = [bell_of(posterior) for posterior in posteriors]
    edges = np.concatenate([bell.edges for bell in bells])
    if not isinstance(posteriors[0], StudentT):
        # dx/dz is exponential, so it needs narrow panels even in the gaps between arms.
        edges = np.append(edges, np.arange(max(edges.min(), -100), min(edges.max(), 100), 3))
    panels = Panels(np.unique(edges))
    density = np.array([bell.density(panels) for bell in bells])
    worse, better = panels.up_to(density), panels.onward(density)
    if lower_is_better:
        worse, better = better, worse
    worse, better = np.maximum(worse, 1e-300), np.maximum(better, 0)
    log_worse = np.where(worse < 0.5, np.log(worse), np.log1p(-np.minimum(better, 0.75)))
    log_others_worse = (1 - np.eye(len(bells))) @ log_worse
    best = panels.total(density * np.exp(log_others_worse))
    slope = np.exp(bells[0].log_slope(panels.nodes))
    loss = panels.total(worse * np.abs(np.expm1(log_others_worse)) * slope)
    if any(_has_no_mean(posterior) for posterior in posteriors):
        loss[:] = math.inf
    return Comparison(tuple((best / best.sum()).tolist()), tuple(loss.tolist()))


def difference(control: Distribution, arm: Distribution) -> Contrast:
    """The belief about arm - control."""
    _check([control, arm])
    mean = None if _has_no_mean(control) or _has_no_mean(arm) else arm.mean - control.mean
    if isinstance(control, StudentT):
        return MeanContrast(control, arm, mean, relative=False)
    return RateDifference(control, arm, mean)


def lift(control: Distribution, arm: Distribution) -> Contrast:
    """The belief about arm / control - 1."""
    _check([control, arm])
    if not has_lift(control):
        raise InputError(
            f"The control's mean of {control.mean:.4g} is not clearly above zero, so a lift "
            "has no meaning. Read the difference instead."
        )
    if isinstance(control, StudentT):
        return MeanContrast(control, arm, None, relative=True)
    return RateLift(control, arm)


def has_lift(control: Distribution) -> bool:
    """Whether the control is clearly positive, so that a ratio to it makes sense."""
    return not isinstance(control, StudentT) or control.prob_below(0) < NEGATIVE_CHANCE


def _has_no_mean(belief: Distribution) -> bool:
    return isinstance(belief, StudentT) and belief.df <= 1


def _check(posteriors: Sequence[Distribution]) -> None:
    if not 2 <= len(posteriors) <= MOST_ARMS:
        raise InputError(f"A test needs 2 to {MOST_ARMS} arms, not {len(posteriors)}.")
    if len({type(posterior) for posterior in posteriors}) > 1:
        raise InputError("The arms measure different kinds of thing. Use one metric for all.")
