"""Gamma-Poisson and Gamma-Exponential: a rate of events, from counts or from the waits between."""

from dataclasses import dataclass

from bayeslab import Gamma
from bayeslab.core import spacing
from bayeslab.core.controls import Changes, Number, Settings, amount, count
from bayeslab.core.formats import PLAIN, Unit, brief, counted
from bayeslab.core.rows import DataForm
from bayeslab.data.sample import Sample
from bayeslab.errors import InputError
from bayeslab.models.model import Forecast, Model, Steps
from bayeslab.models.priors import COUNT_PRIOR, WAIT_PRIOR, PriorForm, notation
from bayeslab.models.stories import OWN, STORY, story, worded

EVENTS = count("events", worded("count", "{events}"), 55, spacing.counts())
EXPOSURE = amount("exposure", worded("count", "{sizes} watched"), 5, spacing.ratios(1, 100), low=0)
WAITS = count("waits", worded("wait", "{events}"), 12, spacing.counts(50))
WAITED = amount("waited", worded("wait", "{sizes} in all"), 1297, spacing.ratios(100, 1e4), low=0)


def vague_rate(exposure: float) -> Gamma:
    """Jeffreys' prior, made proper by an exposure too small to show in any result."""
    return Gamma(0.5, 1e-12 * (exposure or 1))


def _bounds(key: str, low: float, high: float) -> tuple[Number[float], Number[float]]:
    def ladder(anchor: float) -> list[float]:
        return spacing.around(anchor, anchor or 1)

    first = amount(f"{key}_from", "From", low, ladder, low=0)
    return first, amount(f"{key}_to", "To", high, ladder, low=0)


@dataclass
class EventsModel(Model[Gamma]):
    """Both models update alike: events add to the shape, and time watched to the rate."""

    form: PriorForm[Gamma]
    data: DataForm
    events: Number[int]
    exposure: Number[float]
    bounds: tuple[Number[float], Number[float]]
    future: Number[float] | Number[int]

    def vague(self, s: Settings) -> Gamma:
        return vague_rate(s[self.exposure])

    def mild(self, s: Settings) -> Gamma:
        return Gamma(1, 1 / (2 * self.learn(self.vague(s), s).mean))

    def learn(self, prior: Gamma, s: Settings) -> Gamma:
        if not s[self.exposure] and (s[self.events] or self.form.is_vague(s)):
            sizes = self.story(s).sizes
            raise InputError(
                f"A rate cannot be learned from {self.evidence(s)}. Raise the {sizes}."
            )
        return prior.update(events=s[self.events], exposure=s[self.exposure])

    def likelihood(self, s: Settings) -> Gamma | None:
        return Gamma(s[self.events] + 1, s[self.exposure]) if s[self.exposure] else None

    def evidence(self, s: Settings) -> str:
        words = self.story(s)
        return (
            f"{counted(s[self.events], words.events)} in {counted(s[self.exposure], words.sizes)}"
        )

    def observed(self, s: Settings) -> tuple[float, float]:
        return s[self.exposure], s[self.events]

    def forecast(self, belief: Gamma, size: float, s: Settings) -> Forecast:
        return belief.predictive(size)

    def outcome(self, size: float, s: Settings) -> tuple[str, Unit]:
        words = self.story(s)
        return f"number of {words.events} in {counted(size, words.sizes)}", PLAIN

    def rule(self, s: Settings) -> Steps:
        prior = Gamma(0.5, 1) if self.form.is_vague(s) else self.prior(s)
        rate = "0" if self.form.is_vague(s) else brief(prior.rate)
        posterior = self.learn(self.prior(s), s)
        events, exposure = s[self.events], brief(s[self.exposure])
        return [
            ("Prior, Gamma(shape, rate)", f"Gamma({brief(prior.shape)}, {rate})"),
            ("Likelihood", f"λ^{events} × exp(−{exposure} λ)"),
            (
                "Add the events to the shape and the time to the rate",
                f"Gamma({brief(prior.shape)} + {events:,}, {rate} + {exposure}) "
                f"= {notation(posterior)}",
            ),
            (
                "Posterior mean, shape / rate",
                f"{brief(posterior.shape)} / {brief(posterior.rate)} = "
                f"{self.unit(s).show(posterior.mean)}",
            ),
        ]


class WaitsModel(EventsModel):
    def observed(self, s: Settings) -> tuple[float, float]:
        return s[self.events], s[self.exposure]

    def forecast(self, belief: Gamma, size: float, s: Settings) -> Forecast:
        return belief.waiting_time(int(size))

    def outcome(self, size: float, s: Settings) -> tuple[str, Unit]:
        words = self.story(s)
        return f"wait for {counted(size, words.events)}", Unit(suffix=f" {words.sizes}")


def _fresh(bounds: tuple[Number[float], Number[float]], events: float, exposure: float) -> Changes:
    seen = vague_rate(exposure).update(events=events, exposure=exposure)
    ends = spacing.rounded_pair(*seen.interval(0.8))
    return {STORY: OWN, bounds[0]: ends[0], bounds[1]: ends[1]}


def open_mind(form: PriorForm[Gamma], events: float, exposure: float) -> Changes:
    """Vague, with the sliders of a stated prior waiting at the scale of the data."""
    start = Gamma(2, 2 * (exposure or 1) / max(events, 1))
    values = form.stored.read(start, Settings({}))
    stated = {b: float(f"{v:.2g}") for b, v in zip(form.stored.boxes, values, strict=True)}
    return {**stated, **dict.fromkeys(form.switches, True)}


def count_totals(sample: Sample) -> Changes:
    return {EVENTS: int(sample.values.sum()), EXPOSURE: spacing.tidy(sample.sizes.sum())}


_RATE_BOUNDS, _WAIT_BOUNDS = _bounds("rate", 10, 12), _bounds("wait", 0.005, 0.01)
COUNT_DATA = DataForm(
    "count",
    "A count in each row, with the exposure (hours, area, units) if it differs from row to row.",
    [EVENTS, EXPOSURE],
    count_totals,
    lambda sample: _fresh(_RATE_BOUNDS, sample.values.sum(), sample.sizes.sum()),
    lambda sample: open_mind(COUNT_PRIOR, sample.values.sum(), sample.sizes.sum()),
    lambda s: story(s, "count").rows,
)
WAIT_DATA = DataForm(
    "wait",
    "One waiting time in each row.",
    [WAITS, WAITED],
    lambda sample: {WAITS: len(sample.values), WAITED: spacing.tidy(sample.values.sum())},
    lambda sample: _fresh(_WAIT_BOUNDS, len(sample.values), sample.values.sum() or 1),
    lambda sample: open_mind(WAIT_PRIOR, len(sample.values), sample.values.sum()),
    lambda s: story(s, "wait").rows,
)
_FUTURE_EXPOSURE = amount(
    "future_exposure", worded("count", "{sizes} to come"), 1, spacing.ratios(0.5, 100), high=1e9
)
_FUTURE_WAITS = count(
    "future_waits", worded("wait", "{events} to wait for"), 1, spacing.counts(20), low=1, high=10**6
)
COUNTS = EventsModel(COUNT_PRIOR, COUNT_DATA, EVENTS, EXPOSURE, _RATE_BOUNDS, _FUTURE_EXPOSURE)
WAITING = WaitsModel(WAIT_PRIOR, WAIT_DATA, WAITS, WAITED, _WAIT_BOUNDS, _FUTURE_WAITS)
