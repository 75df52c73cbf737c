"""Any prior as a line of text, which is how links, examples and kept priors hold one.

    0.5*spike(0.5);0.5*beta(1,1);floor(0.2)

A recipe has up to three parts, and perhaps a floor and a ceiling. It is part of the link format.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from bayeslab.core.families import FAMILIES, FULL_HEIGHT
from bayeslab.core.rounding import tidy
from bayeslab.errors import InputError, quoted
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.mixture import Mixture

MOST_PARTS = 3
MOST_HEIGHTS = 201
LARGEST = 1e12
_CLAUSE = re.compile(r"(?:([^*×()]+)[*×])?([a-z]+)\(([^()]*)\)")
_ENDS = ("floor", "ceiling")


class Part(NamedTuple):
    family: str
    numbers: tuple[float, ...]
    weight: float = 1.0

    def with_number(self, index: int, value: float) -> "Part":
        return self._replace(numbers=(*self.numbers[:index], value, *self.numbers[index + 1 :]))

    def __str__(self) -> str:
        numbers = list(map(_spelled, self.numbers))
        if self.family == "list":
            pairs = zip(numbers[::2], numbers[1::2], strict=True)
            numbers = [value if weight == "1" else f"{value}:{weight}" for value, weight in pairs]
        return f"{self.family}({','.join(numbers)})"


@dataclass(frozen=True)
class Recipe:
    """With no parts, the floor and the ceiling cut the prior that a page's sliders state."""

    parts: tuple[Part, ...] = ()
    floor: float = -math.inf
    ceiling: float = math.inf

    def __str__(self) -> str:
        mixed = len(self.parts) > 1
        parts = (f"{_spelled(p.weight)}*{p}" if mixed else str(p) for p in self.parts)
        ends = zip(_ENDS, (self.floor, self.ceiling), strict=True)
        cuts = (f"{end}({_spelled(at)})" for end, at in ends if math.isfinite(at))
        return ";".join([*parts, *cuts])

    @property
    def by_hand(self) -> Part | None:
        """The drawing or the chips, if the prior is just that."""
        return (
            self.parts[0] if len(self.parts) == 1 and self.parts[0].family in FULL_HEIGHT else None
        )

    def chance_of(self, index: int) -> float:
        return tidy(self.parts[index].weight / (sum(part.weight for part in self.parts) or 1))

    def with_part(self, index: int, part: Part) -> "Recipe":
        return replace(self, parts=(*self.parts[:index], part, *self.parts[index + 1 :]))

    def with_end(self, end: str, at: float) -> "Recipe":
        return replace(self, floor=at) if end == "floor" else replace(self, ceiling=at)

    def with_chance(self, index: int, chance: float) -> "Recipe":
        """The other parts share the rest as they did before."""
        others = [part.weight * (i != index) for i, part in enumerate(self.parts)]
        if not any(others):
            others = [float(i != index) for i in range(len(others))]
        weights = [tidy((1 - chance) * weight / sum(others)) for weight in others]
        weights[index] = chance
        parts = (part._replace(weight=w) for part, w in zip(self.parts, weights, strict=True))
        return replace(self, parts=tuple(parts))

    def uncut(self) -> Distribution:
        beliefs = [FAMILIES[part.family].build(*part.numbers) for part in self.parts]
        weights = tuple(part.weight for part in self.parts)
        return Mixture(tuple(beliefs), weights) if len(beliefs) > 1 else beliefs[0]


def single(family: str, *numbers: float) -> Recipe:
    return Recipe((Part(family, tuple(map(float, numbers))),))


@lru_cache(maxsize=64)
def parse(text: str) -> Recipe:
    """Only the form is checked: a slider may pass through numbers that make no belief."""
    parts, ends = [], {}
    for clause in filter(None, re.split(r";|(?<=\))\+", "".join(text.lower().split()))):
        match = _CLAUSE.fullmatch(clause)
        if not match or match[2] not in (*FAMILIES, *_ENDS):
            raise InputError(
                f"{quoted(clause)} is not a prior. Write one such as beta(3, 7), normal(10, 2) or"
                " triangle(0, 0.5, 1)."
            )
        weight, name, items = match[1] or "1", match[2], match[3].split(",")
        if name == "list":
            items = [each for item in items for each in [*item.split(":", 1), "1"][:2]]
        numbers = tuple(map(_number, items))
        _check_count(name, numbers)
        if name in _ENDS:
            ends[name] = numbers[0]
        else:
            parts.append(Part(name, numbers, _number(weight)))
    if len(parts) > MOST_PARTS:
        raise InputError(f"A mixture has up to {MOST_PARTS} parts, not {len(parts)}. Remove some.")
    return Recipe(tuple(parts), **ends)


def _check_count(name: str, numbers: Sequence[float]) -> None:
    family = FAMILIES.get(name)
    labels = [parameter.label for parameter in family.parameters] if family else ["value"]
    more = len(numbers) - len(labels)
    if name in FULL_HEIGHT and not 2 <= more <= MOST_HEIGHTS:
        raise InputError(f"Give {name}() two ends, and then from 2 to {MOST_HEIGHTS} heights.")
    if more < 0 or (more and not (family and family.has_more)):
        raise InputError(f"Give {name}() its {', '.join(labels)}, with commas between them.")


def _number(text: str) -> float:
    try:
        number = float(text[:-1]) / 100 if text.endswith("%") else float(text.replace("−", "-"))
    except ValueError:
        number = math.nan
    if not abs(number) <= LARGEST:
        raise InputError(f"{quoted(text)} cannot be used: give a number such as 0.25 or 25%.")
    return number


def _spelled(number: float) -> str:
    return f"{number + 0.0:.15g}".replace("e+", "e")
