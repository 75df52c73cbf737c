"""The x at which to predict. Where x is time, its box and its slider speak in dates."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from bayeslab.core import spacing
from bayeslab.core.controls import Number
from bayeslab.core.rounding import round_up, rounded_pair
from bayeslab.core.settings import Changes, Settings
from bayeslab.data.timeline import Timeline
from bayeslab.errors import InputError
from bayeslab.topics.regression.controls import LARGEST
from bayeslab.topics.regression.points import Points, points_in
from bayeslab.topics.regression.words import timeline_of, words_of

# A prediction is far out beyond this share of the points' width, and beyond the next step.
_FAR = 1 / 3


@dataclass(frozen=True, eq=False)
class _Place(Number[float]):
    # In a copy that has been `spelled`.
    timeline: Timeline | None = None

    def spelled(self, settings: Settings) -> "_Place":
        return replace(self, timeline=timeline_of(settings))

    def from_box(self, text: str) -> float:
        return self.timeline.read(text) if self.timeline else super().from_box(text)

    def show(self, value: float) -> str:
        return self.timeline.show(value) if self.timeline else super().show(value)

    def rounded(self, value: float) -> str:
        return self.show(value) if self.timeline else super().rounded(value)

    def in_box(self, value: float) -> str:
        return self.show(value) if self.timeline else super().in_box(value)

    def labels(self, stops: tuple[float, ...]) -> Mapping[float, str]:
        if not self.timeline:
            return super().labels(stops)
        # A link can put x between two periods, and no two stops may read alike.
        labels: dict[float, str] = {}
        for stop in sorted(stops, key=lambda stop: stop % 1):
            date = self.show(stop)
            labels[stop] = f"{date} ({stop!r})" if date in labels.values() else date
        return labels


def outlook(s: Settings) -> tuple[float, float]:
    """The x at which a prediction can be looked at: the points', and half as far again each way."""
    low, high = 0.0, 10.0
    with suppress(InputError):
        if (found := points_in(s, None)).pairs.x_sd:
            low, high = found.span
    margin = (high - low) / 2 or abs(high) or 1
    if timeline_of(s):  # It is the future that is asked about.
        return min(low, s[AT]), max(high + max(margin, 1), s[AT])
    return min(max(low - margin, 0) if low >= 0 else low - margin, s[AT]), max(high + margin, s[AT])


def _stops(s: Settings) -> list[float]:
    low, high = outlook(s)
    if timeline_of(s):
        step = round_up(max((high - low) / spacing.MOST_STEPS, 1))
        return spacing.evenly(round(low), math.ceil(high - 0.01), step)
    return spacing.around((low + high) / 2, (high - low) / 2)


def _label(s: Settings) -> str:
    words = words_of(s)
    if timeline := words.timeline:
        return f"Predict at ({timeline.step if timeline.whole else 'date'})"
    return f"Predict at ({words.x_unit or words.x_name})"


AT: _Place = _Place("at", _label, 21.0, -LARGEST, LARGEST, placed=_stops)


def _gap(found: Points) -> float:
    low, high = found.span
    return (high - low) / max(found.pairs.count - 1, 1)


def suggested(s: Settings) -> Changes:
    """The next period, or else the greatest x."""
    found = points_in(s, None)
    low, high = found.span
    if timeline_of(s):
        # The span is rounded for the link, and so can fall just short of a whole period.
        return {AT: min(math.floor(high + 0.25) + max(math.floor(_gap(found) + 0.01), 1), LARGEST)}
    return {AT: min(rounded_pair(low, high)[1], LARGEST) if low < high else 5.0}


def is_far(found: Points, s: Settings) -> bool:
    low, high = found.span
    return max(low - s[AT], s[AT] - high) > max(_FAR * (high - low), 1.01 * _gap(found))
