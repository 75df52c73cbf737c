"""What the rows of a capability study show beyond their count, mean and sd."""

from dataclasses import dataclass

import numpy as np

from bayeslab.inference.capability import gauge
from bayeslab.inference.capability.drift import Subgroups, Worth, drift
from bayeslab.inference.capability.fitting import NEAR_ZERO, fitted_shapes
from bayeslab.inference.capability.process import Process
from bayeslab.inference.capability.shapes import NORMAL, Shape
from bayeslab.inference.numerics.arrays import Floats, Indices, floats

_STEADY = Worth()


@dataclass(frozen=True)
class Study:
    """With no arguments, that of independent normal readings. Lengths are in sample sds."""

    drift: Worth = _STEADY
    shapes: tuple[Shape, ...] = NORMAL
    # The gauge's step, where it is coarse.
    step: float = 0.0
    has_a_zero: bool = False

    def process(self, count: int, sample_mean: float, sample_sd: float) -> Process:
        # Rounding adds a twelfth of its step squared to the variance, and that part tells nothing.
        kept = max(1 - self.step**2 / 12, 0.4)
        return Process(
            sample_mean,
            sample_sd,
            max(count * kept / self.drift.for_mean, 1),
            max((count - 1) * kept**2 / self.drift.for_sd, 1),
            self.shapes,
            self.drift.widening,
            self.has_a_zero and sample_mean > 0,
        )


def study(values: Floats, sizes: Floats, sds: Floats | None, places: Indices | None) -> Study:
    """Of rows that are readings, or means of several with their sds.

    `places` are the rows' subgroups, counted from the oldest; `None` if their order says nothing.
    """

    def drift_in(scaled: Floats) -> Worth:
        return _STEADY if places is None else drift(Subgroups.of(scaled, sizes, sds, places))

    worth = drift_in(values - values[0])
    if sds is not None or len(values) < 3 or not np.ptp(values):
        return Study(worth)
    mean, sd = float(values.mean()), float(values.std(ddof=1))
    standard, zero = (values - mean) / sd, -mean / sd
    low, high = np.quantile(values, [0.1, 0.9])
    # One wild reading can swell the sd until zero seems near, so the rest must come near it too.
    near_zero = values.min() >= 0 and zero > -NEAR_ZERO and low <= NEAR_ZERO * (high - low)
    ordered = np.sort(standard)
    step = gauge.step_of(ordered)
    # A reading of 0 is one too small to show, and the power of a true 0 would be infinite.
    if near_zero and not (step or values.min()):
        ordered[ordered <= ordered[0]] = (ordered[0] + ordered[ordered > ordered[0]][0]) / 2
    if step:
        ordered = gauge.unrounded(ordered, step, zero if near_zero else -np.inf)
    step *= step > gauge.COARSE
    readings = Study(worth, step=step).process(len(values), 0, 1).freedom + 1
    shapes, has_a_zero = fitted_shapes(ordered, readings, zero if near_zero else None)
    if shapes[0].family != "normal":
        # Wild readings can hide a drift, or pass for one.
        scores = shapes[0].scores(np.clip(standard, ordered[0], ordered[-1]))
        worth = drift_in(floats(scores))
    elif len(shapes) == 1 and not step:
        shapes = NORMAL
    return Study(worth, shapes, step, has_a_zero)
