"""The ways in which a person can state a prior. Each is a pair of numbers, and all convert."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from bayeslab import Beta, Distribution, Gamma, Normal, StudentT
from bayeslab.core import spacing
from bayeslab.core.controls import Changes, Group, Number, Settings, Switch, amount, only, share
from bayeslab.core.formats import number
from bayeslab.errors import InputError
from bayeslab.models.stories import worded

D = TypeVar("D", bound=Distribution)
SURE = 0.9
FLAT = Beta(1, 1)
HUGE = 1e12


@dataclass(frozen=True)
class Way(Generic[D]):
    title: str
    boxes: tuple[Number[float], Number[float]]
    read: Callable[[D, Settings], tuple[float, float]]
    build: Callable[[float, float, Settings], D]


@dataclass(frozen=True)
class PriorForm(Generic[D]):
    ways: Sequence[Way[D]]
    # The way whose two boxes are the page's sliders and link parameters.
    stored: Way[D]
    named: Mapping[str, D] = field(default_factory=dict)
    # For families whose vague prior lies beyond any slider.
    vague: Switch | None = None

    @property
    def sliders(self) -> Group:
        return only(lambda settings: not self.is_vague(settings), *self.stored.boxes)

    @property
    def switches(self) -> list[Switch]:
        return [self.vague] if self.vague else []

    def is_vague(self, settings: Settings) -> bool:
        return self.vague is not None and settings[self.vague]

    def stated(self, settings: Settings) -> D:
        first, second = self.stored.boxes
        return self.stored.build(settings[first], settings[second], settings)

    def changes(self, prior: D, settings: Settings) -> Changes:
        """The settings that make this the page's prior."""
        values = [spacing.tidy(value) for value in self.stored.read(prior, settings)]
        for box, value in zip(self.stored.boxes, values, strict=True):
            if not box.low <= value <= box.high:
                raise InputError(
                    f"That would set “{box.title(settings)}” to {box.show(value)}, which must lie "
                    f"from {box.show(box.low)} to {box.show(box.high)}. State a less extreme prior."
                )
        stated: Changes = dict(zip(self.stored.boxes, values, strict=True))
        return {**stated, **dict.fromkeys(self.switches, False)}


def parameter(x: float, scale: float = math.inf) -> str:
    """With no thousands separator, which would read as the comma between two parameters."""
    finer = math.ceil(math.log10(abs(x) / scale + 1)) + 2
    return number(x, digits=min(max(7 if x > 1000 else 5, finer), 15)).replace(",", "")


def notation(belief: Distribution) -> str:
    """The name that a textbook would give it."""
    if isinstance(belief, Beta):
        return f"Beta({parameter(belief.alpha)}, {parameter(belief.beta)})"
    if isinstance(belief, Gamma):
        return f"Gamma({parameter(belief.shape)}, {parameter(belief.rate)})"
    if isinstance(belief, StudentT):
        return (
            f"t({parameter(belief.df)} df, centre {parameter(belief.centre, belief.scale)}, scale"
            f" {parameter(belief.scale)})"
        )
    return f"Normal({parameter(belief.mean, belief.sd)}, sd {parameter(belief.sd)})"


def _by_range(box: Callable[[str, str], Number[float]], build: Callable[..., D]) -> Way[D]:
    boxes = box("low", f"I am {SURE:.0%} sure that it is between"), box("high", "and")
    return Way("A range", boxes, lambda prior, _: prior.interval(SURE), build)


def _shapes(anchor: float) -> list[float]:
    return spacing.evenly(0.5, 40, 0.5) if 0.5 <= anchor <= 40 else spacing.ratios(0.1, 100)(anchor)


def guess_of(key: str, label: str, default: float, top: float = 1.0) -> Number[float]:
    return share(key, label, default, spacing.shares(top))


def worth_of(key: str, label: str | Callable[[Settings], str], default: float) -> Number[float]:
    return amount(key, label, default, spacing.ratios(1, 1000), low=1e-6, high=1e9)


ALPHA = amount("alpha", worded("rate", "prior {events} (α)"), 1, _shapes, low=0.001, high=1e9)
BETA = amount("beta", "Prior failures (β)", 1, _shapes, low=0.001, high=1e9)
GUESS = guess_of("guess", "Prior guess", 0.5)
WORTH = worth_of("worth", worded("rate", "prior worth, in {sizes}"), 2)
NAMED_BETAS = {
    "Flat: every rate alike": FLAT,
    "Jeffreys: let the data speak": Beta(0.5, 0.5),
    "Probably not extreme": Beta(2, 2),
    "Probably low": Beta(3, 7),
    "Probably high": Beta(7, 3),
    "Close to a half": Beta(30, 30),
}


def guessed_beta(rate: float, worth: float) -> Beta:
    """Rounded, so that a guess of 10% worth 10 is exactly Beta(1, 9)."""
    prior = Beta.from_guess(rate, worth=worth)
    return Beta(float(f"{prior.alpha:.12g}"), float(f"{prior.beta:.12g}"))


def beta_form(guess: Number[float] | None = None) -> PriorForm[Beta]:
    """With a `guess` control the sliders are a guess and its worth; otherwise α and β."""
    by_guess = Way[Beta](
        "A best guess",
        (guess or GUESS, WORTH),
        lambda prior, _: (prior.mean, prior.worth),
        lambda rate, worth, _: guessed_beta(rate, worth),
    )
    by_range = _by_range(
        lambda key, label: share(key, label, 0.5, low=1e-12),
        lambda low, high, _: Beta.from_range(low, high, level=SURE),
    )
    raw = Way[Beta](
        "Parameters", (ALPHA, BETA), lambda p, _: (p.alpha, p.beta), lambda a, b, _: Beta(a, b)
    )
    return PriorForm([by_guess, by_range, raw], by_guess if guess else raw, NAMED_BETAS)


def _gamma_form(by_guess: Way[Gamma], vague_key: str) -> PriorForm[Gamma]:
    by_range = _by_range(
        lambda key, label: amount(key, label, 1, low=1e-12),
        lambda low, high, _: Gamma.from_range(low, high, level=SURE),
    )
    raw = Way[Gamma](
        "Parameters",
        (amount("shape", "Shape", 1, low=0.001), amount("rate", "Rate", 1)),
        lambda prior, _: (prior.shape, prior.rate),
        lambda shape, rate, _: Gamma(shape, rate),
    )
    return PriorForm([by_guess, by_range, raw], by_guess, vague=_vague(vague_key))


def _vague(key: str) -> Switch:
    return Switch(key, "Vague prior", False, help="Let the data alone decide.")


RATE_GUESS = amount("rate_guess", "Prior guess", 10, spacing.ratios(1, 100))
RATE_WORTH = amount(
    "rate_worth", worded("count", "prior worth, in {sizes}"), 1, spacing.ratios(0.1, 100)
)
COUNT_PRIOR = _gamma_form(
    Way(
        "A best guess",
        (RATE_GUESS, RATE_WORTH),
        lambda prior, _: (prior.mean, prior.rate),
        lambda rate, worth, _: Gamma.from_guess(rate, worth=worth),
    ),
    "rate_vague",
)
WAIT_GUESS = amount("wait_guess", "Prior guess of the mean wait", 100, spacing.ratios(10, 1000))
WAIT_WORTH = worth_of("wait_worth", worded("wait", "prior worth, in {events}"), 2)
WAIT_PRIOR = _gamma_form(
    Way(
        "A best guess",
        (WAIT_GUESS, WAIT_WORTH),
        lambda prior, _: (1 / prior.mean, prior.shape),
        lambda wait, worth, _: Gamma(worth, worth * wait),
    ),
    "wait_vague",
)

PRIOR_SD = amount("prior_sd", "Prior doubt (sd)", 0.5, spacing.ratios(0.02, 10))
NOISE = amount("noise", "Noise of one reading (sd)", 0.2, spacing.ratios(0.02, 10))
NOISE_WORTH = amount("noise_worth", "That noise is a guess worth, in readings", 4, low=1)
PRIOR_MEAN: Number[float] = amount(
    "prior_mean",
    "Prior guess",
    36.5,
    low=-HUGE,
    placed=lambda s: spacing.around(s[PRIOR_MEAN], 4 * max(s[PRIOR_SD], s[NOISE])),
)
MEAN_VAGUE = _vague("mean_vague")


def _mean_form(
    make: Callable[[float, float, Settings], D],
    scale: Callable[[D], float],
    from_range: Callable[[float, float, Settings], D],
) -> PriorForm[D]:
    by_guess = Way[D](
        "A best guess",
        (PRIOR_MEAN, amount("readings", "Prior worth, in readings", 1)),
        lambda prior, s: (prior.median, (s[NOISE] / scale(prior)) ** 2),
        lambda mean, worth, s: make(mean, s[NOISE] / worth**0.5, s),
    )
    by_range = _by_range(lambda key, label: amount(key, label, 0, low=-HUGE), from_range)
    raw = Way[D]("Parameters", (PRIOR_MEAN, PRIOR_SD), lambda p, _: (p.median, scale(p)), make)
    return PriorForm([by_guess, by_range, raw], raw, vague=MEAN_VAGUE)


NORMAL_PRIOR: PriorForm[Normal] = _mean_form(
    lambda mean, sd, _: Normal(mean, sd),
    lambda prior: prior.sd,
    lambda low, high, _: Normal.from_range(low, high, level=SURE),
)
# When the noise is in doubt too, the prior for the mean has the heavier tails of a t.
STUDENT_PRIOR: PriorForm[StudentT] = _mean_form(
    lambda mean, scale, s: StudentT(s[NOISE_WORTH], mean, scale),
    lambda prior: prior.scale,
    lambda low, high, s: StudentT.from_range(low, high, level=SURE, df=s[NOISE_WORTH]),
)
