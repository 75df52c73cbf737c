"""The slider from no pooling to complete pooling, with one more stop where the data put it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from bayeslab.core import spacing
from bayeslab.core.controls import Number
from bayeslab.core.page import HIDE
from bayeslab.core.settings import Settings
from bayeslab.errors import InputError
from bayeslab.topics.many_groups.groups import Groups

BY_THE_DATA = -1.0
"""No one amount of pooling, but all of them, each as far as the data support it."""
_WORD = "data"


@dataclass(frozen=True, eq=False)
class _Pooling(Number[float]):
    def from_link(self, text: str) -> float:
        return BY_THE_DATA if text == _WORD else super().from_link(text)

    def to_link(self, value: float) -> str:
        return _WORD if value == BY_THE_DATA else super().to_link(value)

    def from_box(self, text: str) -> float:
        is_learnt = text.strip().lower() in ("", _WORD, self.show(BY_THE_DATA))
        return BY_THE_DATA if is_learnt else super().from_box(text)

    def show(self, value: float) -> str:
        return "auto" if value == BY_THE_DATA else super().show(value)

    def rounded(self, value: float) -> str:
        return self.show(value)

    def labels(self, stops: tuple[float, ...]) -> Mapping[float, str]:
        return {stop: self.show(stop) for stop in stops}

    def stops(self, anchors: Settings, settings: Settings) -> list[float]:
        fixed = [x for x in super().stops(anchors, settings) if x != BY_THE_DATA]
        learnt = 0.5  # While the result is hidden, the stop's place must not give it away.
        with suppress(InputError):
            learnt = learnt if settings[HIDE] else Groups.of(settings).pooled.pooling
        at = min(max(sum(x < learnt for x in fixed), 1), len(fixed) - 1)
        return [*fixed[:at], BY_THE_DATA, *fixed[at:]]


POOLING = _Pooling(
    "pooling",
    "Pooling, from none to complete",
    BY_THE_DATA,
    0,
    1,
    spacing.fixed(0, 1, 0.02),
    percent=True,
    mark=(BY_THE_DATA, "What the data say"),
    help="How much of the way to the average a group of the usual size is pulled.",
)


def is_fixed(s: Settings) -> bool:
    return s[POOLING] != BY_THE_DATA
