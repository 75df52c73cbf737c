"""How often the quality page is right about measured parts, on processes whose truth is known.

A process's true Cpk is that of a normal one with the same share beyond the limit. Each scenario
puts the limit where that is 1, 1.33 or 2.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import stats
from scipy.signal import lfilter

from bayeslab.answers import Answer
from bayeslab.inference.capability import Capability, capability
from bayeslab.topics.quality_control.parts.controls import COUNT, MEAN, SD, UPPER
from bayeslab.topics.quality_control.parts.model import judged
from benchmarks.calibration.scenario import Columns, Scenario

_NORMAL = stats.norm(50)


@dataclass(frozen=True)
class _Process:
    columns: Callable[[Generator], Columns]
    # The value that this share of its parts lie above.
    above: Callable[[float], float] = _NORMAL.isf

    def at(self, cpk: float, happens: Callable[[Answer], bool]) -> Scenario:
        link = f"quality_control?measure=readings&upper={self.above(stats.norm.sf(3 * cpk))}"
        return Scenario(link, self.columns, happens)


def _independent(shape: Any, count: int, step: float = 1e-4) -> _Process:
    def columns(random: Generator) -> Columns:
        return {"length": np.round(shape.rvs(count, random_state=random) / step) * step}

    return _Process(columns, shape.isf)


def _drifting(groups: int, size: int, share: float, memory: float = 0) -> _Process:
    """The subgroups' levels have this share of the variance, and this correlation with the last."""

    def columns(random: Generator) -> Columns:
        levels = lfilter([(1 - memory**2) ** 0.5], [1, -memory], random.normal(size=groups + 300))
        group = np.repeat(np.arange(groups), size)
        length = random.normal(50 + share**0.5 * levels[300:][group], (1 - share) ** 0.5)
        return {"length": length} | ({"subgroup": group + 1} if size > 1 else {})

    return _Process(columns)


def _cavities(random: Generator) -> Columns:
    return {"length": random.normal(46 + 4 * random.integers(2, size=125))}


_CLEAN = {
    "normal, 30": _independent(_NORMAL, 30),
    "normal, 125": _independent(_NORMAL, 125),
    "steady, 25 subgroups of 5": _drifting(25, 5, 0),
}
_UNTIDY = {
    "25 subgroups of 5 that differ": _drifting(25, 5, 0.5),
    "6 subgroups of 20 that differ": _drifting(6, 20, 0.5),
    "125 that wander, no subgroups": _drifting(125, 1, 0.5, 0.95),
    "lognormal, 30": _independent(stats.lognorm(0.5), 30),
    "lognormal, 125": _independent(stats.lognorm(0.5), 125),
    "lognormal far from zero, 125": _independent(stats.lognorm(0.5, 50), 125),
    "Rayleigh, 125": _independent(stats.rayleigh(), 125),
    "t with 5 degrees of freedom, 125": _independent(stats.t(5, 50), 125),
    "t with 5 degrees of freedom, 1,000": _independent(stats.t(5, 50), 1000),
    "two cavities 4 sds apart, 125": _Process(_cavities, lambda share: _NORMAL.isf(2 * share)),
    "rounded to 2 sds, 125": _independent(stats.norm(50.4), 125, 2),
}
PROCESSES = _CLEAN | _UNTIDY


def _found(answer: Answer) -> Capability:
    return judged(answer._settings)


def _textbook(answer: Answer) -> Capability:
    s = answer._settings
    return capability(count=s[COUNT], sample_mean=s[MEAN], sample_sd=s[SD], upper=s[UPPER])


def _holds(found: Capability) -> bool:
    return abs(found.cpk.prob_above(1.33) - 0.5) <= 0.475


def _capable(answer: Answer) -> bool:
    return answer.verdict == "capable"


def _table(cpk: float, happens: Callable[[Answer], bool]) -> dict[str, Scenario]:
    return {name: process.at(cpk, happens) for name, process in PROCESSES.items()}


_TRUE_SHARE = stats.norm.sf(3)
TABLES: dict[str, dict[str, Scenario]] = {
    "Parts: the 95% range holds a Cpk of 1.33": _table(1.33, lambda a: _holds(_found(a))),
    "Parts: the textbook's range holds it": _table(1.33, lambda a: _holds(_textbook(a))),
    "Parts: a Cpk of 1 is called capable": _table(1, _capable),
    "Parts: the textbook calls it so": _table(1, lambda a: _textbook(a).verdict(1.33) == "capable"),
    "Parts: a Cpk of 1.33 is called capable": _table(1.33, _capable),
    "Parts: a Cpk of 2 is called capable": _table(2, _capable),
    "Parts: at a Cpk of 1, under a third of the share outside is expected": _table(
        1, lambda a: _found(a).outside < _TRUE_SHARE / 3
    ),
    "Parts: at a Cpk of 1, over three times that share is expected": _table(
        1, lambda a: _found(a).outside > 3 * _TRUE_SHARE
    ),
    "Parts: clean readings get the textbook's answer": {
        name: process.at(1.33, lambda a: _found(a) == _textbook(a))
        for name, process in _CLEAN.items()
    },
}
