"""The one formatter for every number that a user reads."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_PER_MILLION_BELOW = 5e-5


def _places(x: float, digits: int) -> int:
    """The decimal places that show `digits` significant digits of x."""
    return digits - 1 - math.floor(math.log10(abs(x))) if x and math.isfinite(x) else 0


def _fixed(x: float, places: int) -> str:
    text = f"{x:,.{min(max(places, 0), 15)}f}"
    return text.replace("-", "−" if text.strip("-0.") else "")


def _trimmed(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text


def _scientific(x: float, digits: int = 2, *, trim: bool = False) -> str:
    mantissa, exponent = f"{x:.{digits - 1}e}".split("e")
    mantissa = _trimmed(mantissa) if trim else mantissa
    return f"{mantissa.replace('-', '−')} × 10{str(int(exponent)).translate(_SUPERSCRIPT)}"


def number(x: float, width: float = 0.0, digits: int = 3) -> str:
    """`digits` significant digits, or more where values a `width` apart would look alike."""
    if math.isinf(x):
        return "infinite"
    if x and not 1e-9 <= abs(x) < 1e15:
        return _scientific(x)
    if width:
        return _fixed(x, max(_places(x, digits), _places(width, 2)))
    return _trimmed(_fixed(x, _places(x, digits)))


def in_powers(x: float, width: float = 0.0, digits: int = 3) -> str:
    """As `number`, but 4.49 × 10¹² where most of the digits would only hold places."""
    if not x or math.isinf(x) or 1e-6 <= abs(x) < 1e9:
        return number(x, width, digits)
    needed = max(digits, _places(width, 2) - _places(x, 1) + 1 if width else 0)
    text = _scientific(x, needed, trim=not width)
    return min(text, number(x, width, digits), key=len) if 1e-9 <= abs(x) < 1e15 else text


def exact(x: float, digits: int = 14) -> str:
    """A value that the user set, with all its digits and no padding."""
    return number(x, digits=digits)


def brief(x: float) -> str:
    """A parameter: whole numbers in full, others to six digits."""
    return number(x, digits=6)


def percent(x: float, width: float = 0.0) -> str:
    """A rate or share. It reads 0% or 100% only when it is."""
    if x in (0, 1):
        return f"{x:.0%}"
    if abs(x) < 1e-9 or abs(x) > 1e12:
        return _scientific(100 * x) + "%"
    if abs(x) < _PER_MILLION_BELOW and width < 10 * _PER_MILLION_BELOW:
        return f"{number(x * 1e6, width * 1e6)} per million"
    if abs(x) < 1e-6:
        return _scientific(100 * x) + "%"
    if 0 < 1 - x < 1e-12:
        return "over 99.9999999999%"
    near_one = _places(100 * (1 - x), 1) if x < 1 else 0
    places = max(1, _places(100 * x, 2), _places(100 * width, 2), near_one)
    return _fixed(100 * x, places) + "%"


def exact_percent(x: float, digits: int = 12) -> str:
    """A rate that the user set: 5%, 0.25% or 3 per million."""
    if 0 < abs(x) < _PER_MILLION_BELOW:
        return f"{number(x * 1e6, digits=digits)} per million"
    return number(100 * x, digits=digits) + "%"


def chance(x: float, *lines: float) -> str:
    """A computed chance, which rounding may have pushed to 0 or 1 but which is never certain.

    It gets the digits that tell it from any of the `lines` that it is compared with.
    """
    if x > 0.999999:
        return "over 99.9999%"
    gaps = [abs(x - line) for line in lines if percent(line, 0.01) == percent(x, 0.01)]
    width = min([0.01, *(10 * gap for gap in gaps if gap > 1e-12)])
    return "under 0.0001%" if x < 1e-6 else percent(x, width)


def _in_currency(x: float, digits: str, currency: str) -> str:
    """ "−€4.50" and "4.50 kr": a sign stands first and a name last. Cents come in pairs."""
    if not currency or math.isinf(x):
        return digits
    if digits[-2:-1] == ".":
        digits = _fixed(x, 2)
    if unicodedata.category(currency[-1]) != "Sc":
        return f"{digits} {currency}"
    return "−" * digits.startswith("−") + currency + digits.removeprefix("−")


def odds(log_ratio: float) -> str:
    """A ratio given by its logarithm, which may be far too large for a float."""
    if log_ratio == math.inf:
        return "infinitely many"
    if abs(log_ratio) < 700 or log_ratio == -math.inf:
        return number(math.exp(log_ratio))
    return f"10{str(round(log_ratio / math.log(10))).translate(_SUPERSCRIPT)}"


def signed(text: str) -> str:
    return text if text.startswith("−") else "+" + text


class Noun(str):
    """A plural that knows its singular."""

    one: str

    def __new__(cls, many: str, one: str = "") -> Self:
        made = super().__new__(cls, many)
        made.one = one or many
        return made


def counted(count: float, plural: str) -> str:
    """ "7 heads", and "1 head"."""
    if count == 1 and isinstance(plural, Noun):
        plural = plural.one
    elif count == 1:
        plural = plural[:-2] if plural.endswith(("sses", "ches")) else plural.removesuffix("s")
    return f"{brief(count)} {plural}"


def listed(items: list[str], most: int = 8) -> str:
    """ "3, 5 and 8", cut short when there are many."""
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def capital(text: str) -> str:
    """ "pH" and "iPhones" stay as they are."""
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


@dataclass(frozen=True)
class Unit:
    """How the values of one quantity are written, in sentences and on an axis."""

    style: Literal["percent", "ppm", "plain"] = "plain"
    suffix: str = ""
    currency: str = ""
    # Whether a value with many zeros is written with a power of ten.
    powers: bool = False

    def _plain(self, x: float, width: float, digits: int) -> str:
        text = (in_powers if self.powers else number)(x, width, digits)
        return _in_currency(x, text, self.currency) + self.suffix

    def show(self, x: float, width: float = 0.0, digits: int = 3) -> str:
        if self.style == "percent":
            return percent(x, width)
        if self.style == "ppm":
            return f"{number(x * 1e6, width * 1e6)} ppm"
        return self._plain(x, width, digits)

    def column(self, values: Sequence[float], width: float) -> list[str]:
        """All to the same decimal place, which tells apart values a `width` apart."""
        largest = max(map(abs, values))
        if self.style == "percent" and largest >= 10 * _PER_MILLION_BELOW:
            places = max(1, _places(100 * width, 2))
            return [_fixed(100 * x, places) + "%" for x in values]
        if self.style != "plain" or not 1e-9 <= largest < 1e15:
            return [self.show(x, width) for x in values]
        places = max(_places(largest, 3), _places(width, 2))
        return [_in_currency(x, _fixed(x, places), self.currency) + self.suffix for x in values]

    def given(self, x: float) -> str:
        """A value that the user set."""
        if self.style == "percent":
            return exact_percent(x)
        if self.style == "ppm":
            return f"{exact(x * 1e6)} ppm"
        return self._plain(x, 0, 14)

    def gap(self, x: float, width: float = 0.0) -> str:
        """A difference of two values. Between rates it is in percentage points."""
        text = self.show(x, width)
        return text.replace("%", " points") if self.style == "percent" else text

    def span(self, low: float, high: float) -> str:
        start, end = self.show(low, high - low), self.show(high, high - low)
        if start.endswith(" per million") and end.endswith("%") and high < 0.01:
            end = f"{number(high * 1e6, (high - low) * 1e6)} per million"
        for shared in (self.suffix, " per million", " ppm"):
            if shared and end.endswith(shared):
                start = start.removesuffix(shared)
        return f"{start} to {end}"


PERCENT = Unit("percent")
PLAIN = Unit()
