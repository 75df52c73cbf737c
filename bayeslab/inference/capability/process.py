"""A process against its specification limits, from a summary of its readings."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from bayeslab.errors import InputError
from bayeslab.inference.capability.cpk import NO_LIMIT, Cpk
from bayeslab.inference.capability.shapes import NORMAL, Shape
from bayeslab.inference.distributions.noise import Noise
from bayeslab.inference.distributions.student import StudentT
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.validation import finite, positive, whole, written

Verdict = Literal["capable", "not capable", "measure more"]
# Further readings to try, as multiples of those that there are.
_FURTHER = 0.1 * 1.25 ** np.arange(32)
# Distances to a limit to try, in sds. Each is 0.3% more than the last.
_CLEARANCES = np.geomspace(0.05, 1e4, 4096)
# The score of a limit that no reading can pass.
_UNREACHABLE = 30.0


@dataclass(frozen=True)
class Process:
    """What readings say of the process that made them."""

    sample_mean: float
    sample_sd: float
    # How many independent readings the mean is worth, and the sd's degrees of freedom.
    count: float
    freedom: float
    shapes: tuple[Shape, ...] = NORMAL
    # The long-run spread over the sample's.
    widening: float = 1.0
    # Whether no reading can be under 0, as of a flatness. The process cannot then simply be moved.
    has_a_zero: bool = False

    @cached_property
    def weights(self) -> Floats:
        weights = floats([shape.weight for shape in self.shapes])
        return floats(weights / weights.sum())

    @cached_property
    def next_score(self) -> StudentT:
        """The normal score of the next reading."""
        return StudentT(self.freedom, 0, math.sqrt(1 + 1 / self.count))

    @property
    def sd(self) -> Noise:
        half = self.freedom / 2
        return Noise(half, half * (self.sample_sd * self.widening) ** 2)

    def standard(self, x: ArrayLike) -> Floats:
        return floats(np.clip((floats(x) - self.sample_mean) / self.sample_sd, -NO_LIMIT, NO_LIMIT))

    def scores(self, x: ArrayLike) -> Floats:
        """The normal scores of these values, with a row for each shape."""
        u = self.standard(x)
        scores = floats([shape.scores(u) for shape in self.shapes]) / self.widening
        if self.has_a_zero:
            scores = np.where(floats(x) <= 0, np.minimum(scores, -_UNREACHABLE), scores)
        return floats(np.where(np.isinf(x), u, np.clip(scores, -NO_LIMIT, NO_LIMIT)))

    def density(self, x: Floats) -> Floats:
        """Of the next reading."""
        each = floats([shape.scored(self.standard(x)) for shape in self.shapes])
        heights = np.exp(self.next_score.logpdf(each[:, 0] / self.widening) + each[:, 1])
        heights *= (x > 0) | (not self.has_a_zero)
        return floats(self.weights @ heights / (self.sample_sd * self.widening))


@dataclass(frozen=True)
class Capability:
    """A process and its limits, of which one may be infinite."""

    process: Process
    lower: float
    upper: float

    def __post_init__(self) -> None:
        if math.isinf(self.lower) and math.isinf(self.upper):
            raise InputError("Give a lower limit, an upper limit or both.")
        if self.lower >= self.upper:
            raise InputError(
                f"The lower limit, {written(self.lower)}, must be below the upper limit,"
                f" {written(self.upper)}. Move one of them."
            )

    @cached_property
    def margins(self) -> Floats:
        """How many sds inside the lower and the upper limit the process lies, under each shape."""
        return floats(self.process.scores([self.lower, self.upper]) * [-1, 1])

    @cached_property
    def sides(self) -> tuple[float, float]:
        """The chances that the next item is below the lower limit, and above the upper."""
        each = self.process.weights @ self.process.next_score.sf(self.margins)
        below, above = np.where(np.isinf([self.lower, self.upper]), 0, each)
        return float(below), float(above)

    @property
    def outside(self) -> float:
        """The chance that the next item is outside the limits, which is the share to expect."""
        return min(sum(self.sides), 1.0)

    @cached_property
    def cpk(self) -> Cpk:
        near, far = np.sort(self.margins).T
        return Cpk(near, far, self.process.weights, self.process.count, self.process.freedom)

    @property
    def sd(self) -> Noise:
        """The posterior of the process's sd, if its readings are normal."""
        return self.process.sd

    def verdict(self, target: float, sure: float = 0.95) -> Verdict:
        return _verdict(self.cpk.prob_above(target), sure)

    def readings_to_settle(
        self, target: float, sure: float = 0.95, readings: float | None = None
    ) -> float | None:
        """The further readings that give a verdict if the figures hold, as a multiple of those so
        far; `None` if a hundred times as many do not.

        Give the number of `readings` where they count for fewer, as those that drift do.
        """
        so_far = readings or self.process.freedom + 1
        cpk, usual = self.cpk, self.cpk.weights @ self.cpk.near

        def settles(further: float) -> bool:
            # The doubt about the shape shrinks as the rest does.
            near = usual + (cpk.near - usual) / math.sqrt(1 + further)
            count = (1 + further) * cpk.count
            freedom = cpk.freedom * ((1 + further) * so_far - 1) / (so_far - 1)
            then = Cpk(near, np.maximum(cpk.far, near), cpk.weights, count, freedom)
            return _verdict(then.prob_above(target), sure) != "measure more"

        at = bisect_left(_FURTHER, True, key=settles)
        return float(_FURTHER[at]) if at < len(_FURTHER) else None

    @cached_property
    def centred(self) -> "Capability | None":
        """The same process, moved to where both limits are as safe. That takes two limits that a
        reading can pass."""
        process = self.process
        if math.isinf(self.upper - self.lower) or process.has_a_zero:
            return None
        means = np.linspace(self.lower, self.upper, 41)
        moved = process.sample_mean - means
        scores = process.scores([self.lower + moved, self.upper + moved])
        lean = process.weights @ scores.sum(axis=1)
        mean = float(np.interp(0, -lean, means))
        return replace(self, process=replace(process, sample_mean=mean))

    @property
    def nearer(self) -> float:
        """The limit that more parts would pass."""
        below, above = self.process.weights @ self.margins
        return self.lower if below < above else self.upper

    def clearance(self, target: float, sure: float = 0.95) -> float:
        """How far the mean must be from the nearer limit, were that the only one, to be capable."""
        standard = replace(self.process, sample_mean=0, sample_sd=1, has_a_zero=False)
        sds = _sds_needed(standard, self.nearer == self.upper, target, sure)
        return sds * self.process.sample_sd


@lru_cache(maxsize=16)
def _sds_needed(standard: Process, of_upper: bool, target: float, sure: float) -> float:
    def is_enough(sds: float) -> bool:
        limits = (-math.inf, sds) if of_upper else (-sds, math.inf)
        return Capability(standard, *limits).verdict(target, sure) == "capable"

    return float(_CLEARANCES[bisect_left(_CLEARANCES[:-1], True, key=is_enough)])


def _verdict(passes: float, sure: float) -> Verdict:
    return "capable" if passes >= sure else "not capable" if passes <= 1 - sure else "measure more"


def capability(
    *,
    count: int,
    sample_mean: float,
    sample_sd: float,
    lower: float | None = None,
    upper: float | None = None,
) -> Capability:
    """For independent normal readings, under the prior that is flat in the mean and the log sd.

    >>> fill = capability(count=12, sample_mean=503.1, sample_sd=1.1, lower=500)
    >>> round(fill.outside, 4), round(fill.cpk.prob_above(1), 3)
    (0.0102, 0.347)
    """
    readings = whole("number of readings", count, least=2)
    process = Process(
        finite("mean", sample_mean), positive("sd", sample_sd), readings, readings - 1
    )
    return Capability(
        process,
        -math.inf if lower is None else finite("lower limit", lower),
        math.inf if upper is None else finite("upper limit", upper),
    )
