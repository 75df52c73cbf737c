"""Each group's figures, and the one line of text in which a link or a person gives them.

    North: 12/40; South: 8/35          successes and trials
    North: 76 sd 19.7 n 5              a mean, its readings' sd and their number
    North: 28 se 15                    an estimate and its standard error

The colons can be left out, and commas can stand for all the semicolons.
A rate or a mean may end with "x 2.5": its weight is divided by that, as its rows vary so much.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from bayeslab.core.controls import Text, fitted
from bayeslab.data.mapping.groups import FEWEST_GROUPS, MOST_GROUPS
from bayeslab.data.typed import parse_number
from bayeslab.errors import InputError, quoted
from bayeslab.inference.numerics.arrays import Floats, floats

Form = Literal["rate", "readings", "estimate"]
_LONGEST_NAME = 40
_LARGEST, _MOST_TRIALS = 1e30, 1e12
_VARIED = r"(?: ?[x×] ?(?P<variation>\S+))?"
_PATTERNS: dict[Form, re.Pattern[str]] = {
    "rate": re.compile(rf"(?P<value>.+?)(?:/| out of | of | in )(?P<size>.+?){_VARIED}"),
    "readings": re.compile(rf"(?P<value>.+?),? sd (?P<spread>.+?),? n (?P<size>.+?){_VARIED}"),
    "estimate": re.compile(r"(?P<value>.+?)(?:,? se |±|\+/?-)(?P<spread>.+)"),
}
_SPELLINGS: dict[Form, str] = {
    "rate": "{0}/{1}",
    "readings": "{0} sd {2} n {1}",
    "estimate": "{0} se {2}",
}
_EXAMPLES: dict[Form, str] = {"rate": "12/40", "readings": "76 sd 19.7 n 5", "estimate": "28 se 15"}
# In a list with no semicolon, a comma after a number ends a group, unless its sd, se or n follows.
_COMMA = r"(?i)(?<=\d),(?=[^\d])(?!\s*(?:sd|se|n)[ =]+[\d.,]+(?:$|[,;]| n\b))"
_NAME_FIRST = re.compile(
    r"(?i)([\W\d]*[^\W\d].*?)[ =]+([-−]?[\d.,]+ ?(?:/|±|\+/?-| (?:out of|of|in|sd|se)\b).*)"
)
_SHORTEST = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?")


@dataclass(frozen=True, eq=False)
class Figures:
    form: Form
    names: tuple[str, ...]
    # Successes, means or estimates.
    values: Floats
    # Trials, readings, or 1.
    sizes: Floats
    # 0, the readings' sds, or standard errors.
    spreads: Floats
    variations: Floats

    def __str__(self) -> str:
        def entry(name: str, value: float, size: float, spread: float, variation: float) -> str:
            # A mean needs only the digits that its doubt leaves it, and a link is short of room.
            error = spread / size**0.5
            digits = 4 + int(np.log10(max(abs(value) / error, 1))) if error else 12
            numbers = _short(value, min(digits + 1, 15)), _short(size, 13), _short(spread, 5)
            varied = f" x{_short(variation, 3)}" * (variation >= 1.005)
            return f"{name}: {_SPELLINGS[self.form].format(*numbers)}{varied}"

        columns = (self.values, self.sizes, self.spreads, self.variations)
        return "; ".join(map(entry, self.names, *(column.tolist() for column in columns)))


def _short(value: float, digits: int) -> str:
    return repr(float(f"{value:.{digits}g}")).removesuffix(".0")


def usable_names(names: Iterable[str]) -> tuple[str, ...]:
    """Short, free of the sign that parts the entries, and all different."""
    found: dict[str, None] = {}
    for at, name in enumerate(names, 1):
        name = fitted(" ".join(name.replace(";", ",").split()), _LONGEST_NAME) or f"Group {at}"
        while name in found:
            name = f"{name[: _LONGEST_NAME - 8].rstrip()} ({at})"
            at += MOST_GROUPS
        found[name] = None
    return tuple(found)


def check_count(count: int) -> None:
    if count < FEWEST_GROUPS:
        raise InputError(
            f"It takes at least {FEWEST_GROUPS} groups to learn how much groups differ, not"
            f" {count}. To compare two, use the A/B test page."
        )
    if count > MOST_GROUPS:
        raise InputError(f"That is {count:,} groups. Keep to {MOST_GROUPS:,}.")


def _number(text: str | None, otherwise: float, *, whole: bool = False) -> float:
    if text is None:
        return otherwise
    is_plain = _SHORTEST.fullmatch(text.strip()) and not (whole and "." in text)
    return float(text) if is_plain else parse_number(text, whole=whole)


def _entry(text: str, forms: Sequence[Form]) -> tuple[Form, list[float]]:
    typed = " ".join(text.lower().replace("=", " ").split())[:200]
    for form in forms:
        if match := _PATTERNS[form].fullmatch(typed):
            part = match.groupdict().get
            value = _number(part("value"), 0, whole=form == "rate")
            size, spread = _number(part("size"), 1, whole=True), _number(part("spread"), 0)
            variation = _number(part("variation"), 1)
            if not (1 <= size <= _MOST_TRIALS and 1 <= variation <= _MOST_TRIALS):
                raise InputError("A group's size, and any x, must be from 1 to a trillion.")
            if form == "rate" and not 0 <= value <= size:
                raise InputError("The first number must be from 0 to the second.")
            if not (abs(value) < _LARGEST and 0 <= spread < _LARGEST):
                raise InputError("Give figures under 10³⁰, and an sd or se that is not negative.")
            if form == "estimate" and not spread:
                raise InputError("A standard error must be above 0.")
            return form, [value, size, spread if spread > 1 / _LARGEST else 0, variation]
    examples = " or ".join(f"“North: {_EXAMPLES[form]}”" for form in forms)
    raise InputError(f"Write each group like {examples}, with a semicolon after each.")


@lru_cache(maxsize=16)
def _read(text: str, forms: tuple[Form, ...]) -> Figures:
    between = "[;\n]" if re.search(r"[;\n]\s*\S", text) else _COMMA
    entries = [entry for part in re.split(between, text) if (entry := part.strip("; \n"))]
    names, rows = [], []
    for entry in entries[: MOST_GROUPS + 1]:
        name, colon, numbers = entry.rpartition(":")
        if not colon and (named := _NAME_FIRST.fullmatch(entry[:200])):
            name, numbers = named.groups()
        try:
            form, row = _entry(numbers, forms)
        except InputError as error:
            raise InputError(f"{quoted(entry)} cannot be used. {error}") from None
        forms = (form,)
        names.append(name)
        rows.append(row)
    check_count(len(entries))
    return Figures(forms[0], usable_names(names), *floats(rows).T)


@dataclass(frozen=True, eq=False)
class GroupList(Text):
    """A control that holds all the groups, in one of these forms."""

    forms: tuple[Form, ...] = ()

    def figures(self, text: str) -> Figures:
        return _read(text, self.forms)

    def from_link(self, text: str) -> str:
        tidied = super().from_link(text.replace("\n", ";"))
        self.figures(tidied)
        return tidied

    def names_in(self, value: str) -> Sequence[str]:
        return self.figures(value).names

    def show(self, value: str) -> str:
        return f"{len(self.names_in(value)):,} groups"
