"""Bayesian updating, exact and in plain words.

>>> Beta(2, 8).update(successes=35, trials=100)
Beta(alpha=37.0, beta=73.0)
"""

from bayeslab.errors import InputError
from bayeslab.inference.beta import Beta
from bayeslab.inference.dirichlet import Dirichlet
from bayeslab.inference.distribution import Distribution
from bayeslab.inference.gamma import Gamma
from bayeslab.inference.hypotheses import bayes_rule
from bayeslab.inference.normal import Normal
from bayeslab.inference.normal_inverse_gamma import NormalInverseGamma
from bayeslab.inference.student import StudentT

__all__ = [
    "Beta",
    "Dirichlet",
    "Distribution",
    "Gamma",
    "InputError",
    "Normal",
    "NormalInverseGamma",
    "StudentT",
    "bayes_rule",
]
