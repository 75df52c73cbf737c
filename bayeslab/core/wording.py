"""The words for some data and their unknown: what is counted, in what, and how it is written."""

import math
from dataclasses import dataclass

from bayeslab.core.formats import PERCENT, PLAIN, Unit, capital, counted, number
from bayeslab.core.rounding import rounded_pair
from bayeslab.inference.distributions.counts import Counts
from bayeslab.inference.kinds import Kind
from bayeslab.inference.observations import Belief, Forecast, Observations, Readings


@dataclass(frozen=True)
class Wording:
    kind: Kind
    subject: str
    events: str = ""
    sizes: str = ""
    suffix: str = ""
    # The trials that are not events: "tails".
    others: str = "failures"
    # How a rate or a share is written.
    rates: Unit = PERCENT
    currency: str = ""

    @property
    def unit(self) -> Unit:
        plain = Unit(suffix=self.suffix, currency=self.currency)
        return self.rates if self.kind in ("rate", "category") else plain

    @property
    def axis(self) -> str:
        unit = self.currency or self.suffix.strip()
        return capital(self.subject.removeprefix("the ")) + (f" ({unit})" if unit else "")

    def evidence(self, seen: Observations) -> str:
        """The data in words: "7 heads in 10 flips"."""
        if isinstance(seen, Readings):
            error = (seen.sd or seen.noise or 1) / math.sqrt(seen.count or 1)
            mean = self.unit.given(rounded_pair(seen.mean, seen.mean + error / 10)[0])
            return f"{counted(seen.count, self.sizes)} with a mean of {mean}"
        if self.kind == "category":
            return counted(seen.size, self.sizes)
        events, size = seen.outcome, seen.size
        if self.kind == "wait":
            events, size = size, events
        return f"{counted(events, self.events)} in {counted(size, self.sizes)}"

    def outcome(self, size: float) -> tuple[str, Unit]:
        """What a forecast is about, such as "number of heads in 10 flips", and its unit."""
        if self.kind == "wait":
            return f"wait for {counted(size, self.events)}", Unit(suffix=f" {self.sizes}")
        if self.kind == "measurement":
            return "next value" if size == 1 else f"mean of {counted(size, self.sizes)}", self.unit
        return f"number of {self.events} in {counted(size, self.sizes)}", PLAIN


def likely(forecast: Forecast, unit: Unit, coverage: float) -> str:
    """The range that a forecast expects."""
    low, high = forecast.interval(coverage)
    if isinstance(forecast, Counts):
        return f"{low:,}" if low == high else f"{low:,} to {high:,}"
    return unit.span(low, high)


def notation(belief: Belief) -> str:
    """The name that a textbook would give it."""
    return str(belief.notation(_parameter))


def _parameter(x: float, scale: float) -> str:
    """With no thousands separator, which would read as the comma between two parameters."""
    finer = math.ceil(math.log10(abs(x) / scale + 1)) + 2
    return number(x, digits=min(max(7 if x > 1000 else 5, finer), 15)).replace(",", "")
