"""The ratio of two arms, and the ratio of their odds."""

import numpy as np

from bayeslab.errors import InputError
from bayeslab.inference.arms.atoms import AtomContrast, has_atoms
from bayeslab.inference.arms.comparison import NEGATIVE_CHANCE, lift
from bayeslab.inference.arms.contrast import AnyContrast, Contrast
from bayeslab.inference.arms.rate_contrast import RateLift
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.inference.numerics.axes import LARGEST_LOG, LINEAR, LOG_ODDS


def ratio(control: Distribution, arm: Distribution) -> Contrast:
    """The belief about arm / control. Unlike 1 + `lift`, it keeps the digits of a tiny ratio."""
    lifted = lift(control, arm)
    mean = None if lifted.mean is None else lifted.mean + 1
    if has_atoms(control, arm):
        return AtomContrast("ratio", control, arm, mean, _smooth_ratio)
    return _smooth_ratio(control, arm, mean)


def _smooth_ratio(control: Distribution, arm: Distribution, mean: float | None = None) -> Contrast:
    if control.axis is arm.axis is not LINEAR:
        return _RateRatio(control, arm, mean)
    return _AnyRatio(control, arm, mean, relative=True)


def odds_ratio(control: Distribution, arm: Distribution) -> Contrast:
    """The belief about the arm's odds, p / (1 - p), over the control's. It gives no mean.

    >>> from bayeslab import Beta
    >>> round(odds_ratio(Beta(40, 636), Beta(23, 659)).median, 2)
    0.55
    """
    if not control.axis is arm.axis is LOG_ODDS:
        raise InputError("Only rates from 0 to 1 have odds. Use the ratio or the difference.")
    if has_atoms(control, arm):
        if control.prob_at_most(0) + arm.prob_at_least(1) >= NEGATIVE_CHANCE:
            raise InputError(
                "The control's rate may be exactly 0, or the other's exactly 1, which makes the "
                "odds ratio infinite. Use the difference."
            )
        return AtomContrast("odds_ratio", control, arm, None, odds_ratio)
    return _OddsRatio(control, arm, None)


class _AnyRatio(AnyContrast):
    _name = "ratio"

    def _gap(self, x: Floats) -> Floats:
        return super()._gap(x - 1)

    def _contrast(self, gaps: Floats) -> Floats:
        return gaps + 1

    def _of(self, control: Floats, arm: Floats) -> Floats:
        return arm / control


class _RateRatio(RateLift):
    _name = "ratio"

    def _gap(self, x: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return np.clip(np.log(np.maximum(x, 0)), -1e100, 1e100)

    def _contrast(self, gaps: Floats) -> Floats:
        return np.exp(np.clip(gaps, -LARGEST_LOG, LARGEST_LOG))

    def _of(self, control: Floats, arm: Floats) -> Floats:
        return arm / control


class _OddsRatio(_RateRatio):
    """Odds have no ceiling and their log is the rates' own axis, so they compare as event rates."""

    _name = "odds_ratio"

    @property
    def _bounded(self) -> bool:
        return False

    def _of(self, control: Floats, arm: Floats) -> Floats:
        return arm * (1 - control) / (control * (1 - arm))
