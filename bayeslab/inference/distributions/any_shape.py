"""What a belief of any shape can do with data of any kind."""

from abc import abstractmethod
from typing import Any

from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.uneven import Uneven


class AnyShape(Uneven):
    """A belief with no data of its own kind. The keywords say which kind it is given.

    They are those of `Beta.update`, `Gamma.update` or `Normal.update`. The belief is first cut to
    the range that such data allow. The modules that do the work build on the families, so they
    are imported late.
    """

    def update(self, **data: float) -> Distribution:
        from bayeslab.inference.distributions import learning

        return learning.learn(self, learning.likelihood_of(data))[0]

    def log_evidence(self, **data: float) -> float:
        """The log chance of these data, averaged over this belief."""
        from bayeslab.inference.distributions import learning

        return learning.log_evidence(self, learning.likelihood_of(data))

    def predictive(self, size: float | None = None, **named: float) -> Any:
        """What to expect of further `trials`, an `exposure`, or a `count` with a `noise_sd`.

        A bare `size` means trials if the belief lies from 0 to 1, and otherwise an exposure.
        """
        from bayeslab.inference.distributions import forecasting

        if size is not None:
            named["trials" if self.support[0] >= 0 and self.support[1] <= 1 else "exposure"] = size
        return forecasting.predictive(self, **named)

    def waiting_time(self, events: float = 1, *, variation: float = 1) -> Distribution:
        """The total time to expect until `events` more have happened, at this rate."""
        from bayeslab.inference.distributions import forecasting

        return forecasting.total_wait(self, events, variation)

    @abstractmethod
    def scaled(self, factor: float) -> Distribution:
        """Much the same belief, held `factor` times as firmly."""
