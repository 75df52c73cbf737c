"""Gamma-Poisson and Gamma-Exponential: a rate of events, from counts or from the waits between."""

from collections.abc import Callable
from dataclasses import replace

from bayeslab.core import spacing
from bayeslab.core.controls import Number, amount, count
from bayeslab.core.data_form import DataForm
from bayeslab.core.model import Model
from bayeslab.core.prior_form import PARAMETERS, SURE, PriorForm, Statement
from bayeslab.core.rounding import tidy
from bayeslab.core.settings import Changes, Settings
from bayeslab.core.shape import Shape
from bayeslab.errors import InputError
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.observations import VAGUE, Events, Observations, Waits
from bayeslab.models import allowance
from bayeslab.models.priors import (
    HUGE,
    by_mean_and_sd,
    by_quantiles,
    by_range,
    vague_switch,
    worth_of,
)
from bayeslab.models.stories import own_words, rows_for, story, worded, words_for

EVENTS = count("events", worded("count", "{events}"), 55, spacing.counts())
EXPOSURE = amount("exposure", worded("count", "{sizes} watched"), 5, spacing.ratios(1, 100), low=0)
WAITS = count("waits", worded("wait", "{events}"), 12, spacing.counts(50))
WAITED = amount("waited", worded("wait", "{sizes} in all"), 1297, spacing.ratios(100, 1e4), low=0)
RATE_GUESS = amount("rate_guess", "Prior guess", 10, spacing.ratios(1, 100))
RATE_WORTH = amount(
    "rate_worth", worded("count", "prior worth, in {sizes}"), 1, spacing.ratios(0.1, 100)
)
WAIT_GUESS = amount("wait_guess", "Prior guess of the mean wait", 100, spacing.ratios(10, 1000))
WAIT_WORTH = worth_of("wait_worth", worded("wait", "prior worth, in {events}"), 2)


def _end(key: str, label: str) -> Number[float]:
    return amount(key, label, 1, low=1e-12)


def _gamma_form(
    by_guess: Statement, ranged: Statement, name: str, moved_to: Callable[[float, Settings], Gamma]
) -> PriorForm:
    """`name` begins the keys of its controls."""
    vague = vague_switch(f"{name}_vague")
    raw = Statement(
        PARAMETERS,
        (amount("shape", "Shape", 1, low=0.001), amount("rate", "Rate", 1)),
        lambda prior, _: (prior.shape, prior.rate),
        lambda shape, rate, _: Gamma(shape, rate),
    )

    def vague_for(seen: Observations) -> Changes:
        """With the sliders of a stated prior waiting at the scale of the data."""
        values = by_guess.read(Gamma(2, 2 / seen.posterior(VAGUE).mean), Settings({}))
        stated = zip(by_guess.boxes, values, strict=True)
        waiting: Changes = {b: min(max(float(f"{v:.2g}"), b.low), b.high) for b, v in stated}
        return {**waiting, vague: True}

    return PriorForm(
        by_guess.belief,
        vague_for,
        [
            by_guess,
            ranged,
            raw,
            by_mean_and_sd(_end, lambda mean, sd, _: Gamma.from_mean_sd(mean, sd)),
            by_quantiles(_end, lambda lower, upper, _: Gamma.from_quantiles(lower, upper)),
        ],
        shape=Shape(f"{name}_prior", "The prior's shape", "", low=0),
        moved_to=moved_to,
        vague=vague,
        doubter=lambda seen: Gamma(1, 1 / (2 * seen.posterior(VAGUE).mean)),
    )


def _count_peak_at(place: float, s: Settings) -> Gamma:
    guess = float(f"{place + 1 / s[RATE_WORTH]:.3g}")
    return Gamma.from_guess(guess, worth=s[RATE_WORTH])


def _wait_peak_at(place: float, s: Settings) -> Gamma:
    """With a shape of 1 or less there is no peak to move, and the mean moves instead."""
    shape = s[WAIT_WORTH]
    wait = (1 - 1 / shape if shape > 1 else 1) / max(place, 1 / HUGE)
    return Gamma(shape, shape * float(f"{wait:.3g}"))


def _from_waits(low: float, high: float, _: Settings) -> Gamma:
    return Gamma.from_range(1 / high, 1 / low, level=SURE)


def _as_waits(prior: Gamma, _: Settings) -> tuple[float, float]:
    slowest, fastest = prior.interval(SURE)
    return 1 / max(fastest, 1 / HUGE), 1 / max(slowest, 1 / HUGE)


COUNT_PRIOR = _gamma_form(
    Statement(
        "A guess",
        (RATE_GUESS, RATE_WORTH),
        lambda prior, _: (prior.mean, prior.rate),
        lambda rate, worth, _: Gamma.from_guess(rate, worth=worth),
    ),
    by_range(_end, lambda low, high, _: Gamma.from_range(low, high, level=SURE)),
    "rate",
    _count_peak_at,
)
WAIT_PRIOR = _gamma_form(
    Statement(
        "A guess",
        (WAIT_GUESS, WAIT_WORTH),
        lambda prior, _: (1 / prior.mean, prior.shape),
        lambda wait, worth, _: Gamma(worth, worth * wait),
    ),
    replace(by_range(_end, _from_waits, "the mean wait"), read=_as_waits),
    "wait",
    _wait_peak_at,
)


def _checked(seen: Events | Waits, s: Settings) -> list[Observations]:
    if seen.events and not seen.exposure:
        words = story(s, seen.kind)
        raise InputError(
            f"A rate cannot be learned from {words.evidence(seen)}. Raise the {words.sizes}."
        )
    return [seen]


COUNT_DATA = DataForm(
    "count",
    "A count in each row, with the exposure (hours, area, units) if it differs from row to row.",
    [EVENTS, EXPOSURE],
    lambda s: _checked(Events(s[EVENTS], s[EXPOSURE], **allowance.trust(s)), s),
    lambda rows: {EVENTS: int(rows.sample.values.sum()), EXPOSURE: tidy(rows.sample.sizes.sum())},
    allowance.findings(EXPOSURE),
    own_words,
    rows_for("count"),
)
WAIT_DATA = DataForm(
    "wait",
    "One waiting time in each row.",
    [WAITS, WAITED],
    lambda s: _checked(Waits(s[WAITS], s[WAITED], **allowance.trust(s)), s),
    lambda rows: {WAITS: len(rows.sample.values), WAITED: tidy(rows.sample.values.sum())},
    allowance.findings(WAITS),
    own_words,
    rows_for("wait"),
)
COUNTS = Model(COUNT_PRIOR, COUNT_DATA, words_for("count"))
WAITING = Model(WAIT_PRIOR, WAIT_DATA, words_for("wait"))
