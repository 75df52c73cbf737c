"""Bayesian updating, exact and in plain words.

>>> Beta(2, 8).update(successes=35, trials=100)
Beta(alpha=37.0, beta=73.0)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from bayeslab.errors import InputError, Question
from bayeslab.inference.arms import (
    Comparison,
    Contrast,
    compare,
    difference,
    has_lift,
    lift,
    odds_ratio,
    ratio,
)
from bayeslab.inference.capability import capability
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.counts import Counts
from bayeslab.inference.distributions.dirichlet import Dirichlet
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.distributions.laplace import Laplace
from bayeslab.inference.distributions.lognormal import LogNormal
from bayeslab.inference.distributions.mean_and_noise import MeanAndNoise
from bayeslab.inference.distributions.mixture import Mixture
from bayeslab.inference.distributions.normal import Normal
from bayeslab.inference.distributions.normal_inverse_gamma import NormalInverseGamma
from bayeslab.inference.distributions.piecewise import Bars, Outline, Triangle, Uniform
from bayeslab.inference.distributions.points import Points
from bayeslab.inference.distributions.product import TruncatedBeta
from bayeslab.inference.distributions.student import StudentT
from bayeslab.inference.hypotheses import bayes_rule
from bayeslab.inference.line import allowance_for, fit_line
from bayeslab.inference.observations import Events, Misreported, Readings, Serials, Trials, Waits
from bayeslab.inference.plans import Plan, smallest_plan
from bayeslab.inference.pooling import pool_means, pool_rates, pool_readings

# Names whose modules load pandas or Plotly are imported when they are first used.
_LAZY = {
    "AmbiguousDecimal": "bayeslab.data",
    "ask": "bayeslab.answers",
    "read_pasted": "bayeslab.data",
    "read_table": "bayeslab.data",
    "sheet_names": "bayeslab.data",
}

if TYPE_CHECKING:
    from bayeslab.answers import ask
    from bayeslab.data import AmbiguousDecimal, read_pasted, read_table, sheet_names
else:

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return [*globals(), *_LAZY]


__all__ = [
    "AmbiguousDecimal",
    "Bars",
    "Beta",
    "Comparison",
    "Contrast",
    "Counts",
    "Dirichlet",
    "Distribution",
    "Events",
    "Gamma",
    "InputError",
    "Laplace",
    "LogNormal",
    "MeanAndNoise",
    "Misreported",
    "Mixture",
    "Normal",
    "NormalInverseGamma",
    "Outline",
    "Plan",
    "Points",
    "Question",
    "Readings",
    "Serials",
    "StudentT",
    "Trials",
    "Triangle",
    "TruncatedBeta",
    "Uniform",
    "Waits",
    "allowance_for",
    "ask",
    "bayes_rule",
    "capability",
    "compare",
    "difference",
    "fit_line",
    "has_lift",
    "lift",
    "odds_ratio",
    "pool_means",
    "pool_rates",
    "pool_readings",
    "ratio",
    "read_pasted",
    "read_table",
    "sheet_names",
    "smallest_plan",
]
