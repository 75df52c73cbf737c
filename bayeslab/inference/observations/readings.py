"""Readings of a mean, with the noise known or not."""

import math
from dataclasses import dataclass

from bayeslab.errors import InputError
from bayeslab.inference.distributions import forecasting, learning
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.mean_and_noise import MeanAndNoise
from bayeslab.inference.distributions.normal import Normal
from bayeslab.inference.distributions.normal_inverse_gamma import NormalInverseGamma
from bayeslab.inference.observations.base import (
    VAGUE,
    Belief,
    Forecast,
    Observations,
    after,
    stated,
)


@dataclass(frozen=True)
class Readings(Observations):
    """`noise` is the sd of one reading where that is known. Otherwise `sd` tells of it."""

    kind = "measurement"
    count: int
    mean: float
    sd: float
    noise: float | None = None

    @property
    def size(self) -> float:
        return self.count

    @property
    def outcome(self) -> float:
        return self.mean

    def update(self, prior: Belief) -> Belief:
        if self.noise is None:
            return _with_noise(prior).update(**self._keywords)
        if prior is not VAGUE:
            return after(prior, learning.likelihood_of(self._keywords))
        if not self.count:
            raise InputError("A vague prior needs at least 1 reading. Add one, or state a prior.")
        return Normal(self.mean, self.noise * math.sqrt(self.variation / self.count))

    def log_evidence(self, prior: Belief) -> float:
        """Of the density of the sample mean; with the noise unknown, of all the readings."""
        if self.noise is None:
            return float(_with_noise(stated(prior)).log_evidence(**self._keywords))
        return learning.log_evidence(stated(prior), learning.likelihood_of(self._keywords))

    @property
    def _keywords(self) -> dict[str, float]:
        noise = {"sample_sd": self.sd} if self.noise is None else {"noise_sd": self.noise}
        return {"count": self.count, "sample_mean": self.mean, "weight": 1 / self.variation} | noise

    def likelihood(self) -> Distribution | None:
        try:
            return self.posterior(VAGUE)
        except InputError:
            return None

    def forecast(self, belief: Belief, size: float) -> Forecast:
        # Readings from one unit are alike, so a mean of several settles more slowly.
        unit_size = self.count / self.units if self.units else 1
        alike = min((size - 1) / (unit_size - 1), 1) if unit_size > 1 else 1
        count = int(size) / (1 + (self.variation - 1) * alike)
        if self.noise is not None:
            return forecasting.sample_mean(belief, self.noise, count)
        forecast: Distribution = _with_noise(belief).predictive(count=count)
        return forecast


def _with_noise(prior: Belief) -> Belief:
    """A prior that says nothing of the noise is flat in its log."""
    if prior is VAGUE:
        return NormalInverseGamma.reference()
    return MeanAndNoise(prior, 1, 0) if isinstance(prior, Distribution) else prior
