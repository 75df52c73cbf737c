"""The one number that a hidden result asks for, and the scale on which it is guessed."""

import math
from dataclasses import dataclass

from bayeslab.core.formats import PERCENT, PLAIN, Unit
from bayeslab.core.rounding import round_up, tidy
from bayeslab.data.typed import parse_number
from bayeslab.errors import InputError, quoted

_STEPS = 100


@dataclass(frozen=True)
class Guessable:
    """`label` reads within a sentence: "the chance that you are ill".

    Everything but `truth` may be shown while the result is hidden.
    """

    label: str
    truth: float
    low: float
    high: float
    unit: Unit = PLAIN
    # The title of the first chart's axis that measures it, if one does.
    axis: str = ""
    whole: bool = False

    @property
    def step(self) -> float:
        """Between the places that a hand or a slider can choose."""
        return max(round_up((self.high - self.low) / _STEPS * (1 - 1e-9)), self.whole)

    @property
    def stops(self) -> list[float]:
        first, last = (round(end / self.step) for end in (self.low, self.high))
        return sorted({self.nearest(i * self.step) for i in range(first, last + 1)})

    def nearest(self, value: float) -> float:
        within = min(max(value, self.low), self.high)
        return min(max(tidy(round(within / self.step) * self.step), self.low), self.high)

    def checked(self, value: float, text: str) -> float:
        if not self.low <= value <= self.high:
            span = " to ".join(map(self.unit.given, (self.low, self.high)))
            raise InputError(f"{quoted(text)} is off the scale: guess from {span}.")
        return value

    def from_box(self, text: str) -> float:
        text = text.strip().removesuffix(self.unit.suffix.strip()) or text
        value = parse_number(text, percent=self.unit.style == "percent", whole=self.whole)
        # Only a number that names no unit reads differently as a percentage.
        if self.unit.style == "ppm" and value != parse_number(text, percent=True):
            value /= 1e6
        return self.checked(tidy(value), text)

    def to_box(self, value: float) -> str:
        if self.unit.style == "plain":
            return f"{value:.12g}"
        return f"{1e6 * value:.12g} ppm" if self.unit.style == "ppm" else f"{100 * value:.12g}%"

    def miss(self, guess: float) -> str:
        """How far off a guess is: "12 points too high"."""
        off = guess - self.truth
        if abs(off) < self.step / 20:
            return "spot on"
        return f"{self.unit.gap(abs(off))} too {'high' if off > 0 else 'low'}"


def a_chance(label: str, truth: float, axis: str = "") -> Guessable:
    """On the whole scale from 0% to 100%, however small it is."""
    return Guessable(label, float(truth), 0, 1, PERCENT, axis)


def _coarse(size: float) -> float:
    """The next of 1, 3, 10, 30 and so on that leaves some room above it."""
    size = min(max(1.2 * size, 1e-290), 1e290)
    decade = 10.0 ** math.floor(math.log10(size))
    return tidy(next(times * decade for times in (1, 3, 10, 30) if times * decade >= size))


def an_amount(
    label: str, truth: float, unit: Unit, *given: float, axis: str = "", whole: bool = False
) -> Guessable:
    """On a scale from 0, which holds the `given` values too and tells only the order of size."""
    high = _coarse(max(x for x in (truth, *given, 0) if math.isfinite(x)) or 1)
    if unit.style != "plain" and high > 0.05:
        high = 1
    return Guessable(label, float(truth), 0, max(high, 10 * whole), unit, axis, whole)


def a_place(label: str, truth: float, unit: Unit, doubt: float, axis: str = "") -> Guessable:
    """For a value with no natural zero. The scale's ends are round, so it is not centred on it."""
    block = round_up(max(8 * doubt, 1e-6 * abs(truth), 1e-290))
    first = math.floor(truth / block - 0.25)
    return Guessable(
        label, float(truth), tidy(first * block), tidy((first + 2) * block), unit, axis
    )
