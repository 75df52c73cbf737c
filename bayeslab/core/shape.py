"""The control that holds a prior's recipe, and the sliders for the numbers in it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

from bayeslab.core import recipes, spacing
from bayeslab.core.controls import Number, Text
from bayeslab.core.families import FAMILIES, Parameter
from bayeslab.core.formats import capital, listed, percent
from bayeslab.core.recipes import LARGEST, Part, Recipe
from bayeslab.core.settings import Control, Settings, Within
from bayeslab.errors import InputError
from bayeslab.inference.distributions.distribution import Distribution

_MOST_SLIDERS = 3
# Enough for 10,000 values with their weights.
_LONGEST = 400_000
_PLACE = Parameter("", "place")


class _Place(Number[float]):
    """A value that the unknown could have."""


@dataclass(frozen=True, eq=False)
class Shape(Text):
    """Empty, it leaves the prior to the sliders of the conjugate family."""

    longest: int = _LONGEST
    # What the unknown can be.
    low: float = -math.inf
    high: float = math.inf
    in_ppm: Callable[[Settings], bool] | None = None
    help: str = field(default="[a recipe](priors.md#recipes)", kw_only=True)

    @property
    def is_rate(self) -> bool:
        return (self.low, self.high) == (0, 1)

    @property
    def conjugate(self) -> str:
        return "beta" if self.is_rate else "gamma" if self.low == 0 else "normal"

    def from_link(self, text: str) -> str:
        return str(recipes.parse(super().from_link(text)))

    def recipe(self, s: Settings) -> Recipe:
        return recipes.parse(s[self])

    def loses_work(self, before: str, after: str) -> bool:
        """Whether a drawing or a list gives way to something else. A stroke only changes it."""
        old, new = recipes.parse(before), recipes.parse(after)
        if old.by_hand and new.by_hand and old.by_hand.family == new.by_hand.family:
            return any(old.by_hand.numbers[2:]) and not any(new.by_hand.numbers[2:])
        return any(FAMILIES[part.family].has_more and part not in new.parts for part in old.parts)

    def show(self, value: str) -> str:
        """In words, for a report."""
        recipe = recipes.parse(value)
        spell = self.box("", _PLACE).rounded
        parts = [self.name_of(part) for part in recipe.parts]
        if len(parts) > 1:
            parts = [f"{percent(recipe.chance_of(i))} {name}" for i, name in enumerate(parts)]
        ends = (("at least", recipe.floor), ("at most", recipe.ceiling))
        cuts = [f"{words} {spell(at)}" for words, at in ends if math.isfinite(at)]
        return ", ".join(filter(None, [listed(parts), *cuts]))

    def name_of(self, part: Part) -> str:
        family = FAMILIES[part.family]
        boxes = (self.box("", parameter) for parameter in family.parameters)
        numbers = [box.rounded(x) for box, x in zip(boxes, part.numbers, strict=False)]
        if family.has_more:
            return family.title
        return (
            f"Exactly {numbers[0]}"
            if part.family == "spike"
            else f"{family.title}({', '.join(numbers)})"
        )

    def belief(self, recipe: Recipe, stated: Distribution | None = None) -> Distribution:
        """`stated` stands in for a recipe that has no parts."""
        if recipe.floor >= recipe.ceiling:
            floor, ceiling = map(self.box("", _PLACE).show, (recipe.floor, recipe.ceiling))
            raise InputError(f"The prior's floor, {floor}, must be below its ceiling, {ceiling}.")
        for part in recipe.parts:
            self._check_order(part)
        return _cut(recipe, stated, *self.ends(recipe))

    def _check_order(self, part: Part) -> None:
        """A family's places are listed from left to right."""
        numbers = zip(FAMILIES[part.family].parameters, part.numbers, strict=False)
        places = [(each.label, x) for each, x in numbers if each.means == "place"]
        for (lower, low), (higher, high) in pairwise(places):
            if low > high:
                start, end = map(self.box("", _PLACE).rounded, (low, high))
                raise InputError(
                    f"The prior's {lower}, {start}, must be below its {higher}, {end}."
                )

    def ends(self, recipe: Recipe) -> tuple[float, float]:
        return max(recipe.floor, self.low), min(recipe.ceiling, self.high)

    def box(self, label: str, parameter: Parameter, key: str = "") -> Number[float]:
        """What such a number may be, and how it is typed."""
        in_unit = parameter.means != "plain"
        low, high = (self.low, self.high) if parameter.means == "place" else (1e-12, LARGEST)
        return (_Place if parameter.means == "place" else Number)(
            f"{self.key}_{key}",
            label,
            float(min(max(1, low), high)),
            max(low, -LARGEST),
            min(high, LARGEST),
            percent=self.is_rate and in_unit,
            in_ppm=self.in_ppm if in_unit else None,
        )

    def numbers(self, s: Settings) -> list[Number[float]]:
        """A control for each number of the recipe that is worth moving, the likeliest first."""
        recipe = self.recipe(s)
        families = tuple(part.family for part in recipe.parts)
        cuts = math.isfinite(recipe.floor), math.isfinite(recipe.ceiling)
        return list(_numbers(self, families, cuts))

    def places(self, s: Settings) -> list[Number[float]]:
        """Those that are places on the unknown's axis."""
        return [number for number in self.numbers(s) if isinstance(number, _Place)]

    def sliders(self, s: Settings) -> list[Control[Any]]:
        return [*self.numbers(s)[:_MOST_SLIDERS]]


@lru_cache(maxsize=256)
def _cut(recipe: Recipe, stated: Distribution | None, low: float, high: float) -> Distribution:
    whole = recipe.uncut() if recipe.parts else stated
    assert whole
    return whole.between(low, high)


@lru_cache(maxsize=512)
def _numbers(
    shape: Shape, families: tuple[str, ...], cuts: tuple[bool, bool]
) -> tuple[Number[float], ...]:
    """Cached, as controls are told apart by their identity."""
    ends = [_end(shape, end) for end, cut in zip(("floor", "ceiling"), cuts, strict=True) if cut]
    # Only one chance, since a second would move whenever the first did.
    chances = [_first_chance(shape, families)] if len(families) > 1 else []
    parts = reversed(range(len(families)))
    return (*ends, *chances, *(n for i in parts for n in _parameters(shape, i, families)))


def _within(
    shape: Shape,
    families: tuple[str, ...] | None,
    read: Callable[[Recipe], float],
    write: Callable[[Recipe, float], Recipe],
) -> Within:
    """A slider that was released just as the families changed finds nothing to move."""

    def written(text: str, value: float) -> str:
        recipe = recipes.parse(text)
        same = families in (None, tuple(part.family for part in recipe.parts))
        return str(write(recipe, value)) if same else text

    return Within(shape, lambda text: read(recipes.parse(text)), written)


def _slider(shape: Shape, box: Number[float], means: str, within: Within) -> Number[float]:
    def stops(anchors: Settings) -> list[float]:
        anchor = anchors[control]
        if means != "place":
            return spacing.ratios(*((0.01, 1) if box.percent else (0.1, 100)))(anchor)
        if shape.is_rate:
            return spacing.shares()(anchor)
        return spacing.around(anchor, _reach(shape.recipe(anchors)) or abs(anchor) or 1)

    control = replace(box, placed=stops, within=within)
    return control


def _reach(recipe: Recipe) -> float:
    """How far a slider should be able to move a place."""
    places, widths = [end for end in (recipe.floor, recipe.ceiling) if math.isfinite(end)], [0.0]
    for part in recipe.parts:
        for parameter, number in zip(FAMILIES[part.family].parameters, part.numbers, strict=False):
            if parameter.means != "plain":
                (places if parameter.means == "place" else widths).append(number)
    return max(max(places) - min(places), 6 * max(widths))


def _end(shape: Shape, end: str) -> Number[float]:
    within = _within(
        shape,
        None,
        lambda recipe: getattr(recipe, end),
        lambda recipe, at: recipe.with_end(end, at),
    )
    return _slider(shape, shape.box(f"The prior's {end}", _PLACE, end), "place", within)


def _first_chance(shape: Shape, families: tuple[str, ...]) -> Number[float]:
    within = _within(
        shape, families, lambda r: r.chance_of(0), lambda r, chance: r.with_chance(0, chance)
    )
    key, label = f"{shape.key}_chance", "Prior chance of part 1"
    return Number(key, label, 0.5, 0, 1, spacing.shares(), percent=True, within=within)


def _parameters(shape: Shape, i: int, families: tuple[str, ...]) -> Iterator[Number[float]]:
    def control(j: int, parameter: Parameter) -> Number[float]:
        start = f"Part {i + 1}:" if len(families) > 1 else "prior's"
        label = capital(f"{start} {parameter.label}")
        within = _within(
            shape,
            families,
            lambda recipe: recipe.parts[i].numbers[j],
            lambda recipe, value: recipe.with_part(i, recipe.parts[i].with_number(j, value)),
        )
        box = shape.box(label, parameter, f"{families[i]}{i}_{j}")
        return _slider(shape, box, parameter.means, within)

    return (control(j, each) for j, each in enumerate(FAMILIES[families[i]].parameters))
