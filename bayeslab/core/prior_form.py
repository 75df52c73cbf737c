"""How the settings describe a prior, and the ways in which a person can state one."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bayeslab.core.controls import Choice, Number, Switch
from bayeslab.core.groups import Group, only
from bayeslab.core.rounding import tidy
from bayeslab.core.settings import Changes, Control, Settings
from bayeslab.errors import InputError
from bayeslab.inference.observations import VAGUE, Belief, Observations

SURE = 0.9
"""How sure a range that states a prior is."""


@dataclass(frozen=True)
class Statement:
    """Two numbers that state a prior, such as a guess and its worth."""

    title: str
    boxes: tuple[Number[float], Number[float]]
    read: Callable[[Belief, Settings], tuple[float, float]]
    build: Callable[[float, float, Settings], Belief]

    def belief(self, settings: Settings) -> Belief:
        first, second = self.boxes
        return self.build(settings[first], settings[second], settings)


@dataclass(frozen=True)
class PriorForm:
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

    @property
    def controls(self) -> list[Control[Any]]:
        """Whoever sets one of these has made all of them their own."""
        boxes = self.statements[0].boxes if self.statements else ()
        return [*boxes, *self.switches, *([self.terms] if self.terms else [])]

    def belief(self, settings: Settings) -> Belief:
        return VAGUE if self.is_vague(settings) else self.stated(settings)

    def is_vague(self, settings: Settings) -> bool:
        return self.vague is not None and settings[self.vague]

    @property
    def sliders(self) -> Group:
        return only(lambda settings: not self.is_vague(settings), *self.statements[0].boxes)

    @property
    def switches(self) -> list[Switch]:
        return [self.vague] if self.vague else []

    def restated(self, earlier: "PriorForm", before: Settings, after: Settings) -> Changes:
        """What keeps a prior "worth 2 readings" at that when the noise or the model changes."""
        if not self.terms or self.terms is not earlier.terms or self.is_vague(after):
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
            stated[self.terms] = list(self.terms.options)[self.statements.index(said or stored)]
        return {**stated, self.vague: False} if self.vague else stated
