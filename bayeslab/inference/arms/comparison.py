"""Which arm of a test is best, what choosing each would cost, and how two arms differ."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import legendre

from bayeslab.errors import InputError
from bayeslab.inference.arms.atoms import AtomContrast, has_atoms
from bayeslab.inference.arms.contrast import AnyContrast, Contrast
from bayeslab.inference.arms.rate_contrast import RateDifference, RateLift
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.mixture import without_atoms
from bayeslab.inference.distributions.smooth import SmoothDensity
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.axes import LINEAR, Axis, axis_for
from bayeslab.inference.numerics.panels import Panels

MOST_ARMS = 10
NEGATIVE_CHANCE = 0.001
"""A control whose mean is likelier than this to be negative has no lift."""
_NODES, _WEIGHTS = legendre.leggauss(MOST_ARMS // 2)
_DRAWS, _DRAW_SHARES = (_NODES + 1) / 2, _WEIGHTS / 2


@dataclass(frozen=True)
class Comparison:
    """For each arm, the chance that it is best and the expected shortfall from choosing it."""

    best: tuple[float, ...]
    loss: tuple[float, ...]


def compare(posteriors: Sequence[Distribution], *, lower_is_better: bool = False) -> Comparison:
    """Compare independent arms. A loss is infinite when some arm's belief has no mean.

    With G the product of the other arms' cdfs, an arm is best with chance ∫ f G, and its
    expected loss is ∫ F (1 - G) dx. Arms that tie at an atom share its chance of being best.
    """
    if not 2 <= len(posteriors) <= MOST_ARMS:
        raise InputError(f"A test needs 2 to {MOST_ARMS} arms, not {len(posteriors)}.")
    _check(posteriors)
    if has_atoms(*posteriors):
        best, loss = _with_atoms(posteriors, lower_is_better)
    elif all(posterior.axis is posteriors[0].axis for posterior in posteriors):
        best, loss = _on_one_axis([each.smooth_density() for each in posteriors], lower_is_better)
    else:
        smooth = [posterior.smooth_density() for posterior in posteriors]
        best, loss = _on_own_axes(posteriors, smooth, lower_is_better)
    if not all(posterior.has_mean for posterior in posteriors):
        loss[:] = math.inf
    return Comparison(tuple((best / best.sum()).tolist()), tuple(loss.tolist()))


def difference(control: Distribution, arm: Distribution) -> Contrast:
    """The belief about arm - control."""
    _check([control, arm])
    mean = arm.mean - control.mean if control.has_mean and arm.has_mean else None
    if has_atoms(control, arm):
        return AtomContrast("difference", control, arm, mean, difference)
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
    if has_atoms(control, arm):
        return AtomContrast("lift", control, arm, mean, smooth_lift)
    return smooth_lift(control, arm, mean)


def smooth_lift(control: Distribution, arm: Distribution, mean: float | None = None) -> Contrast:
    if _are_rates(control, arm):
        return RateLift(control, arm, mean)
    return AnyContrast(control, arm, mean, relative=True)


def has_lift(control: Distribution) -> bool:
    """Whether the control is clearly positive, so that a ratio to it makes sense."""
    if control.support[0] >= 0 and not has_atoms(control):
        return True
    return control.prob_at_most(0) < NEGATIVE_CHANCE


def _on_one_axis(arms: Sequence[SmoothDensity], lower_is_better: bool) -> tuple[Floats, Floats]:
    """The quick way: every cdf is a running integral on one set of panels."""
    axis = arms[0].axis
    panels = _shared_panels(axis, np.concatenate([arm.edges for arm in arms]))
    density = np.array([arm.density(panels) for arm in arms])
    beats, loses = _standing(panels.up_to(density), panels.onward(density), lower_is_better)
    return panels.total(density * beats), panels.total(loses * np.exp(axis.log_slope(panels.nodes)))


def _shared_panels(axis: Axis, edges: Floats) -> Panels:
    if axis is not LINEAR:
        # dx/dz is exponential, so it needs narrow panels even in the gaps between arms.
        edges = np.append(edges, np.arange(max(edges.min(), -100), min(edges.max(), 100), 3))
    return Panels(np.unique(edges))


def _with_atoms(beliefs: Sequence[Distribution], lower_is_better: bool) -> tuple[Floats, Floats]:
    """Each cdf steps at the atoms, so those are edges, and each adds its own chance of winning."""
    values = np.unique(np.concatenate([belief.atoms[0] for belief in beliefs]))
    chances = np.zeros((len(beliefs), values.size))
    for row, belief in zip(chances, beliefs, strict=True):
        row[values.searchsorted(belief.atoms[0])] = belief.atoms[1]
    steps = np.zeros((2, len(beliefs), values.size + 1))  # below and above, between the atoms
    steps[0, :, 1:], steps[1, :, -2::-1] = chances.cumsum(axis=1), chances[:, ::-1].cumsum(axis=1)
    rests = [without_atoms(belief) for belief in beliefs]
    if any(rests):
        lows, highs = zip(*(belief.support for belief in beliefs), strict=True)
        axis = axis_for(min(lows), max(highs))
        smooth = {
            i: (rest[0], rest[1].smooth_density(axis)) for i, rest in enumerate(rests) if rest
        }
        places = axis.place(values)
        edges = np.concatenate([places, *(each.edges for _, each in smooth.values())])
        known = edges[np.isfinite(edges)]
        # An atom at an end of the range lies at infinity, and this is as good as that.
        panels = _shared_panels(
            axis, edges.clip(min(known.min(), 0) - 40, max(known.max(), 0) + 40)
        )
        density = np.zeros((len(beliefs), panels.nodes.size))
        for i, (weight, each) in smooth.items():
            density[i] = weight * each.density(panels)
        below, above = steps[..., places.searchsorted(panels.nodes)]
        below, above = below + panels.up_to(density), above + panels.onward(density)
        beats, loses = _standing(below, above, lower_is_better)
        best = panels.total(density * beats)
        loss = panels.total(loses * np.exp(axis.log_slope(panels.nodes)))
    else:
        best = np.zeros(len(beliefs))
        loss = _standing(steps[0, :, 1:-1], steps[1, :, 1:-1], lower_is_better)[1] @ np.diff(values)

    worse = steps[1, :, 1:] if lower_is_better else steps[0, :, :-1]
    for row, rest in zip(worse, rests, strict=True):
        if rest:
            row += rest[0] * (rest[1].sf if lower_is_better else rest[1].cdf)(values)
    # A tie is settled by a uniform draw t for each arm, and the mean over t is of a polynomial.
    logs = np.log(np.maximum(worse + _DRAWS[:, None, None] * chances, 1e-300))
    wins = np.tensordot(_DRAW_SHARES, np.exp(logs.sum(axis=1, keepdims=True) - logs), axes=1)
    return best + (wins * chances).sum(axis=1), loss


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
