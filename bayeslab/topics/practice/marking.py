"""The marking of an answer, at the precision at which it was typed."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from bayeslab.core.formats import number
from bayeslab.data.typed import parse_number
from bayeslab.errors import InputError, quoted

_FEWEST_DIGITS = 2
_SOLUTION_DIGITS = 3
_SAME = 1e-4
"""Numbers this close, relatively, are one answer: 1.96 serves for 1.959964."""
_NEAR_A_MISTAKE = 0.05
_NUMERAL = re.compile(r"([\d.,]*\d[\d.,]*)(?:e[+-]?\d+)?", re.IGNORECASE)
_RIGHT = "is right"


@dataclass(frozen=True)
class Pick:
    """A part of a problem that is answered from a list."""

    label: str
    answer: str


@dataclass(frozen=True)
class Part:
    """A part of a problem that is answered with a number above 0."""

    label: str
    answer: float
    # Whether the answer is a rate or a chance, so that 77 can only mean 77%.
    share: bool = True
    # The usual mistakes: what comes of leaving the prior out.
    without_prior: Sequence[float] = ()

    @property
    def written(self) -> str:
        """The answer for the solution, with enough digits to be marked right."""
        digits = _SOLUTION_DIGITS
        while _judged(self, float(text := f"{self.answer:#.{digits}g}"), digits) != _RIGHT:
            digits += 1
        exact = math.isclose(float(text), self.answer, rel_tol=1e-12)
        return number(self.answer, digits=digits) if exact else text

    @property
    def is_clear(self) -> bool:
        """Whether the usual number of digits tells the answer from every usual mistake."""
        rounded = float(f"{self.answer:.{_SOLUTION_DIGITS}g}")
        return not any(_fits(rounded, _SOLUTION_DIGITS, x) for x in self.without_prior)


def marked(part: Part | Pick, typed: str | None) -> tuple[bool, str]:
    """Whether the answer is right, and a line that says so. 0.77, 77% and 24/31 do for 0.774."""
    if not typed or not typed.strip():
        return False, f"{part.label}: no answer yet."
    if isinstance(part, Pick):
        remark = _RIGHT if typed == part.answer else "is not it. Try again, or take the hint"
    else:
        try:
            remark = _judged(part, *_read(typed, share=part.share))
        except InputError as error:
            return False, f"{part.label}: {error}"
    return remark == _RIGHT, f"{part.label}: {quoted(typed)} {remark}."


def _read(typed: str, *, share: bool) -> tuple[float, float]:
    """The value and its significant digits, of which a fraction has infinitely many."""
    value = parse_number(typed)
    numerals = _NUMERAL.findall(unicodedata.normalize("NFKC", typed))
    if len(numerals) != 1:
        return value, math.inf
    if share and 1 < value <= 100 and "%" not in typed:
        value /= 100
    return value, len(re.sub(r"\D", "", numerals[0]).lstrip("0"))


def _judged(part: Part, value: float, digits: float) -> str:
    if _fits(value, math.inf, part.answer):
        return _RIGHT
    mistakes = [x for x in part.without_prior if not _fits(x, math.inf, part.answer)]
    if _fits(value, digits, part.answer):
        if any(_fits(value, digits, x) for x in mistakes):
            return "needs more digits, to tell it from the answer that ignores the prior"
        return _RIGHT if digits >= _FEWEST_DIGITS else "is too rough. Give another digit"
    miss = abs(value - part.answer)
    if any(abs(value - x) <= min(miss, _NEAR_A_MISTAKE * x) for x in mistakes):
        return "is not it. It is about what the data alone say, so it ignores the prior"
    return "is not it. Try again, or take the hint"


def _fits(value: float, digits: float, target: float) -> bool:
    """Whether `target`, rounded to so many significant digits, could be `value`."""
    last_place = 10.0 ** (math.floor(math.log10(value)) + 1 - digits) if value > 0 else 0.0
    return abs(value - target) <= max(last_place / 2, _SAME * target) * (1 + 1e-9)
