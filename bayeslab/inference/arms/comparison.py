"""Which arm of a test is best, what choosing each would cost, and how two arms differ."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayeslab.errors import InputError
from bayeslab.inference.arms.contrast import AnyContrast, Contrast
from bayeslab.inference.arms.rate_contrast import RateDifference, RateLift
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.smooth import SmoothDensity
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.axes import LINEAR
from bayeslab.inference.numerics.panels import Panels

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
    if not 2 <= len(posteriors) <= MOST_ARMS:
        raise InputError(f"A test needs 2 to {MOST_ARMS} arms, not {len(posteriors)}.")
    _check(posteriors)
    smooth = [posterior.smooth_density() for posterior in posteriors]
    if all(each.axis is smooth[0].axis for each in smooth):
        best, loss = _on_one_axis(smooth, lower_is_better)
    else:
        best, loss = _on_own_axes(posteriors, smooth, lower_is_better)
    if not all(posterior.has_mean for posterior in posteriors):
        loss[:] = math.inf
    return Comparison(tuple((best / best.sum()).tolist()), tuple(loss.tolist()))


def difference(control: Distribution, arm: Distribution) -> Contrast:
    """The belief about arm - control."""
    _check([control, arm])
    mean = arm.mean - control.mean if control.has_mean and arm.has_mean else None
    if _are_rates(control, arm):
        return RateDifference(control, arm, mean)
    return AnyContrast(control, arm, mean, relative=False)


def lift(control: Distribution, arm: Distribution) -> Contrast:
    """The belief about arm / control - 1."""
    _check([control, arm])
    if not has_lift(control):
        raise InputError(
            f"The control's mean of {control.mean:.4g} is not clearly above zero, so a lift "
            "has no meaning. Read the difference instead."
        )
    reciprocal = control.mean_reciprocal
    mean = arm.mean * reciprocal - 1 if arm.has_mean and reciprocal < math.inf else None
    if _are_rates(control, arm):
        return RateLift(control, arm, mean)
    return AnyContrast(control, arm, mean, relative=True)


def has_lift(control: Distribution) -> bool:
    """Whether the control is clearly positive, so that a ratio to it makes sense."""
    return control.support[0] >= 0 or control.prob_below(0) < NEGATIVE_CHANCE


def _on_one_axis(arms: Sequence[SmoothDensity], lower_is_better: bool) -> tuple[Floats, Floats]:
    """The quick way: every cdf is a running integral on one set of panels."""
    axis = arms[0].axis
    edges = np.concatenate([arm.edges for arm in arms])
    if axis is not LINEAR:
        # dx/dz is exponential, so it needs narrow panels even in the gaps between arms.
        edges = np.append(edges, np.arange(max(edges.min(), -100), min(edges.max(), 100), 3))
    panels = Panels(np.unique(edges))
    density = np.array([arm.density(panels) for arm in arms])
    beats, loses = _standing(panels.up_to(density), panels.onward(density), lower_is_better)
    return panels.total(density * beats), panels.total(loses * np.exp(axis.log_slope(panels.nodes)))


def _on_own_axes(
    beliefs: Sequence[Distribution], arms: Sequence[SmoothDensity], lower_is_better: bool
) -> tuple[Floats, Floats]:
    """For a rate beside a Gamma or a Normal. Each density is integrated where it has no pole."""

    def standing(x: Floats) -> tuple[Floats, Floats]:
        below, above = floats([(each.cdf(x), each.sf(x)) for each in beliefs]).swapaxes(0, 1)
        return _standing(below, above, lower_is_better)

    values = np.unique(np.concatenate([arm.axis.value(arm.fine_edges()) for arm in arms]))
    best = []
    for i, arm in enumerate(arms):
        others = np.clip(arm.axis.place(values), arm.edges[0], arm.edges[-1])
        own = Panels(np.union1d(arm.edges, others))
        best.append(own.total(arm.density(own) * standing(arm.axis.value(own.nodes))[0][i]))
    panels = Panels(values)
    return floats(best), panels.total(standing(panels.nodes)[1])


def _standing(below: Floats, above: Floats, lower_is_better: bool) -> tuple[Floats, Floats]:
    """G and F (1 - G) for each arm, from all arms' chances below and above the same points."""
    worse, better = (above, below) if lower_is_better else (below, above)
    worse, better = np.maximum(worse, 1e-300), np.maximum(better, 0)
    log_worse = np.where(worse < 0.5, np.log(worse), np.log1p(-np.minimum(better, 0.75)))
    log_others_worse = (1 - np.eye(len(worse))) @ log_worse
    return np.exp(log_others_worse), worse * np.abs(np.expm1(log_others_worse))


def _are_rates(control: Distribution, arm: Distribution) -> bool:
    return control.axis is arm.axis is not LINEAR


def _check(beliefs: Sequence[object]) -> None:
    for belief in beliefs:
        if not isinstance(belief, Distribution):
            raise InputError(
                f"An arm needs a belief about one number, not a {type(belief).__name__}. "
                "For a belief about several, give its marginal."
            )
