"""How the settings describe a prior, and the ways in which a person can state one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from bayeslab.core.controls import Number, Switch
from bayeslab.core.groups import Group, only
from bayeslab.core.rounding import tidy
from bayeslab.core.settings import Changes, Settings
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

    def changes(self, prior: Belief, settings: Settings) -> Changes:
        """The settings that make this the page's prior."""
        stored = self.statements[0]
        values = [tidy(value) for value in stored.read(prior, settings)]
        for box, value in zip(stored.boxes, values, strict=True):
            if not box.low <= value <= box.high:
                raise InputError(
                    f"That would set “{box.title(settings)}” to {box.show(value)}, which must lie "
                    f"from {box.show(box.low)} to {box.show(box.high)}. State a less extreme prior."
                )
        stated: Changes = dict(zip(stored.boxes, values, strict=True))
        return {**stated, self.vague: False} if self.vague else stated
