"""Bayesian updating, exact and in plain words.

>>> Beta(2, 8).update(successes=35, trials=100)
Beta(alpha=37.0, beta=73.0)
"""

from typing import TYPE_CHECKING

from bayeslab.errors import InputError
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.dirichlet import Dirichlet
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.distributions.normal import Normal
from bayeslab.inference.distributions.normal_inverse_gamma import NormalInverseGamma
from bayeslab.inference.distributions.student import StudentT
from bayeslab.inference.hypotheses import bayes_rule

__all__ = [
    "Beta",
    "Dirichlet",
    "Distribution",
    "Gamma",
    "InputError",
    "Normal",
    "NormalInverseGamma",
    "StudentT",
    "ask",
    "bayes_rule",
]

if TYPE_CHECKING:
    from bayeslab.answers import ask
else:

    def __getattr__(name: str) -> object:
        if name == "ask":
            from bayeslab.answers import ask

            return ask
        raise AttributeError(name)
