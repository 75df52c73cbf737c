"""How the settings describe a prior, and the ways in which a person can state one."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from bayeslab.core.controls import Choice, Number, Switch
from bayeslab.core.groups import Group, Varying, only
from bayeslab.core.recipes import Part, Recipe
from bayeslab.core.rounding import tidy
from bayeslab.core.settings import Changes, Control, Member, Settings
from bayeslab.core.shape import Shape
from bayeslab.errors import InputError
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.observations import VAGUE, Belief, Observations

PARAMETERS = "Parameters"
SURE = 0.9
"""How sure a range that states a prior is."""


@dataclass(frozen=True)
class Statement:
    """A few numbers that state a prior, such as a guess and its worth."""

    title: str
    boxes: tuple[Number[float], ...]
    read: Callable[[Belief, Settings], tuple[float, ...]]
    # Takes the numbers, and then the settings.
    build: Callable[..., Belief]

    def belief(self, settings: Settings) -> Belief:
        return self.build(*(settings[box] for box in self.boxes), settings)


@dataclass(frozen=True)
class PriorForm:
    """The conjugate prior that the sliders state, and a recipe that can cut it or replace it."""

    stated: Callable[[Settings], Belief]
    # What replaces an example's prior, which was never a belief about a user's data.
    vague_for: Callable[[Observations], Changes]
    # The first is the one whose boxes are the page's sliders and link parameters.
    statements: Sequence[Statement] = ()
    named: Mapping[str, Belief] = field(default_factory=dict)
    # For families whose vague prior lies beyond any slider.
    vague: Switch | None = None
    # A prior worth about one observation that disagrees with the data, to test a vague one.
    doubter: Callable[[Observations], Belief] | None = None
    # Which statement the user made, with an option for each. Only a family whose statements mean
    # something else under another noise needs to know.
    terms: Choice | None = None
    # What keeps the prior the same when the first settings' data give way to the second's.
    matched: Callable[[Settings, Settings], Changes] = lambda _before, _after: {}
    shape: Shape | None = None
    # The whole prior, given a recipe's belief about the main unknown.
    joint: Callable[[Distribution, Settings], Belief] = lambda belief, _: belief
    # The conjugate prior, as firm as it is now, with its peak at another place.
    moved_to: Callable[[float, Settings], Belief] | None = None

    @property
    def without_widget(self) -> list[Control[Any]]:
        return [control for control in (self.terms, self.shape) if control]

    @property
    def controls(self) -> list[Control[Any]]:
        """Whoever sets one of these has made all of them their own."""
        boxes = self.statements[0].boxes if self.statements else ()
        return [*boxes, *filter(None, [self.vague]), *self.without_widget]

    def belief(self, settings: Settings) -> Belief:
        if not (self.shape and settings[self.shape]):
            return VAGUE if self.is_vague(settings) else self.stated(settings)
        recipe = self.recipe(settings)
        stated = None if recipe.parts else self.stated(settings).marginal
        return self.joint(self.shape.belief(recipe, stated), settings)

    def recipe(self, settings: Settings) -> Recipe:
        return self.shape.recipe(settings) if self.shape else Recipe()

    def as_recipe(self, settings: Settings) -> Recipe:
        """The whole of a prior that is not vague, the sliders' included."""
        if (recipe := self.recipe(settings)).parts or not self.shape:
            return recipe
        raw = next(each for each in self.statements if each.title == PARAMETERS)
        numbers = tuple(map(tidy, raw.read(self.stated(settings), settings)))
        return replace(recipe, parts=(Part(self.shape.conjugate, numbers),))

    def is_vague(self, settings: Settings) -> bool:
        return self.vague is not None and settings[self.vague] and self.recipe(settings) == Recipe()

    def on_the_sliders(self, settings: Settings) -> bool:
        return not (self.is_vague(settings) or self.recipe(settings).parts)

    @property
    def sliders(self) -> Group:
        boxes = self.statements[0].boxes if self.statements else ()
        in_recipe = [Varying(self.shape.sliders)] if self.shape else []
        return Group([only(self.on_the_sliders, *boxes), *in_recipe])

    @property
    def switches(self) -> list[Member]:
        plain = only(lambda s: self.recipe(s) == Recipe(), *filter(None, [self.vague]))
        return [plain] if self.vague else []

    def shaped(self, recipe: Recipe) -> Changes:
        """The settings that make this recipe the page's prior."""
        assert self.shape
        return {self.shape: str(recipe), **({self.vague: False} if self.vague else {})}

    def made_vague(self) -> Changes:
        assert self.vague
        return {**self.shaped(Recipe()), self.vague: True}

    def restated(self, earlier: "PriorForm", before: Settings, after: Settings) -> Changes:
        """What keeps a prior "worth 2 readings" at that when the noise or the model changes."""
        if not self.terms or self.terms is not earlier.terms or not self.on_the_sliders(after):
            return {}
        at = list(self.terms.options).index(after[self.terms])
        was, now = earlier.statements[at], self.statements[at]
        said = was.read(earlier.stated(before), before)
        if all(map(math.isclose, said, now.read(self.stated(after), after))):
            return {}
        return self.changes(now.build(*said, after), after, now)

    def changes(self, prior: Belief, settings: Settings, said: Statement | None = None) -> Changes:
        """The settings that make this the page's prior, which was `said` in those terms."""
        stored = self.statements[0]
        values = [tidy(value) for value in stored.read(prior, settings)]
        for box, value in zip(stored.boxes, values, strict=True):
            if not box.low <= value <= box.high:
                raise InputError(
                    f"That would set “{box.title(settings)}” to {box.show(value)}, which must lie "
                    f"from {box.show(box.low)} to {box.show(box.high)}. State a less extreme prior."
                )
        stated: dict[Control[Any], object] = dict(zip(stored.boxes, values, strict=True))
        if self.terms:
            # The last option stands for every further statement, all of which fix a range.
            terms = list(self.terms.options)
            stated[self.terms] = terms[min(self.statements.index(said or stored), len(terms) - 1)]
        cuts = replace(self.recipe(settings), parts=())
        return {**stated, **self.shaped(cuts)} if self.shape else stated
