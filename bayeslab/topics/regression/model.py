"""The line as the framework sees it: its data, its prior and its words."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import lru_cache

from bayeslab.core import spacing
from bayeslab.core.controls import Number, amount
from bayeslab.core.data_form import DataForm, Findings
from bayeslab.core.formats import Noun, Unit, capital, counted, exact, exact_percent, number
from bayeslab.core.groups import Group
from bayeslab.core.model import Model
from bayeslab.core.nouns import noun
from bayeslab.core.own_words import QUANTITY, UNIT_NAME
from bayeslab.core.prior_form import PriorForm, Statement
from bayeslab.core.rounding import round_up, rounded_pair
from bayeslab.core.rows import Rows
from bayeslab.core.settings import Changes, Control, Settings
from bayeslab.core.wording import Wording
from bayeslab.data.nouns import singular
from bayeslab.errors import InputError
from bayeslab.inference import observations
from bayeslab.inference.distributions import learning
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.likelihoods import SampleMean
from bayeslab.inference.distributions.normal import Normal
from bayeslab.inference.line import Allowance, Line, Pairs
from bayeslab.inference.observations import Belief, Observations
from bayeslab.inference.observations.base import stated
from bayeslab.topics.regression import controls, points
from bayeslab.topics.regression.controls import ALLOW, HIGH, LARGEST, LOW, SURE, VAGUE, X, Y
from bayeslab.topics.regression.examples import CARS
from bayeslab.topics.regression.points import Points

_TIMES = ("second", "minute", "hour", "day", "week", "month", "quarter", "year")
# A drag asks for the same line in every frame.
_line = lru_cache(64)(Line)


@dataclass(frozen=True)
class _Seen(Observations):
    kind = "measurement"
    pairs: Pairs

    @property
    def size(self) -> float:
        return self.pairs.count

    @property
    def outcome(self) -> float:
        return self.pairs.y_mean

    def update(self, prior: Belief) -> Line:
        return _line(self.pairs, None if prior is observations.VAGUE else prior)

    def log_evidence(self, prior: Belief) -> float:
        """Of the slope by least squares."""
        return learning.log_evidence(stated(prior), SampleMean(self.pairs.likelihood()))

    def likelihood(self) -> Distribution | None:
        return None if self.pairs.lack else self.pairs.likelihood()

    def forecast(self, belief: Line, size: float) -> Distribution:
        """One point, in the middle of the others."""
        return belief.forecast(self.pairs.x_mean)


@dataclass(frozen=True)
class LineWords(Wording):
    """Its subject and unit are those of y."""

    x_name: str = "x"
    x_unit: str = ""

    def evidence(self, seen: Observations) -> str:
        return counted(seen.size, self.sizes)

    @property
    def y_name(self) -> str:
        return self.subject.removeprefix("the ")

    @property
    def x_axis(self) -> str:
        return _titled(self.x_name, self.x_unit)

    @property
    def axis(self) -> str:
        return _titled(self.y_name, self.suffix.strip())

    @property
    def step(self) -> str:
        """One more of x: "mph", "month" or "unit of x"."""
        if (name := singular(self.x_name).lower()) in _TIMES and not self.x_unit:
            return name
        is_a_word = self.x_unit.isalpha() and len(self.x_unit) > 3
        return singular(self.x_unit) if is_a_word else self.x_unit or f"unit of {self.x_name}"

    @property
    def extra(self) -> str:
        """The same in a sentence: "extra mph of speed"."""
        needs_name = self.x_unit and self.place == self.x_name != "x"
        return f"extra {self.step}" + (f" of {self.x_name}" if needs_name else "")

    @property
    def place(self) -> str:
        return "day" if self.x_name.startswith(points.SINCE) else self.x_name

    @property
    def slopes(self) -> Unit:
        return Unit(suffix=f"{self.suffix} per {self.step}")

    def x_value(self, x: float) -> str:
        """A year has no comma."""
        return exact(x).replace(",", "") if self.step == "year" else exact(x)

    def at(self, x: float) -> str:
        """ "21 mph", "year 2025" or "x = 3"."""
        if (start := self.x_name.removeprefix(points.SINCE)) != self.x_name:
            with suppress(ValueError, OverflowError):
                return f"day {exact(x)} ({date.fromisoformat(start) + timedelta(x)})"
        if self.x_unit:
            return f"{exact(x)} {self.x_unit}"
        if self.step in _TIMES:
            return f"{self.step} {self.x_value(x)}"
        return f"{self.x_name} = {exact(x)}"


def _titled(name: str, unit: str) -> str:
    return (capital(name) if len(name) > 1 else name) + (f" ({unit})" if unit else "")


def words_of(s: Settings) -> LineWords:
    def typed(control: Control[str]) -> str:
        """What a file's header offers there is about a mean, and the line has its own names."""
        return "" if s.origins.get(control) == "rows" else s[control]

    return LineWords(
        "measurement",
        s.nouns.subject if typed(QUANTITY) else f"the {s[controls.Y_NAME] or 'y'}",
        sizes=noun(s.nouns.trials) if s.nouns.trials else Noun("points", "point"),
        suffix=f" {typed(UNIT_NAME) or s[controls.Y_UNIT]}".rstrip(),
        x_name=s[controls.X_NAME] or "x",
        x_unit=s[controls.X_UNIT],
    )


def points_of(s: Settings) -> Points:
    return points.points_in(s, DATA.rows(s))


def _seen(s: Settings) -> _Seen:
    pairs = points.points_in(s, None).pairs
    return _Seen(pairs if s[ALLOW] else replace(pairs, allowance=Allowance()))


def prior_of(s: Settings) -> Normal | None:
    return None if s[VAGUE] else _stated(s)


def line_of(s: Settings) -> Line:
    return _line(_seen(s).pairs, prior_of(s))


def _between(low: float, high: float, _: Settings) -> Normal:
    if low >= high:
        raise InputError(
            f"The prior's low end, {exact(low)}, must be below its high end, {exact(high)}."
        )
    return Normal.from_range(low, high, level=SURE)


def _stated(s: Settings) -> Normal:
    return _between(s[LOW], s[HIGH], s)


def _vague_for(seen: Observations) -> Changes:
    """A stated prior waits round zero, as wide as any slope that x and y of this size can have."""
    assert isinstance(seen, _Seen)
    pairs = seen.pairs
    steepest = abs(pairs.slope) + pairs.noise / pairs.x_sd if pairs.x_sd else 0
    reach = min(round_up(min(max(1.5 * steepest, 1e-30), LARGEST)), LARGEST) if steepest else 2.0
    return {VAGUE: True, LOW: -reach, HIGH: reach}


def outlook(s: Settings) -> tuple[float, float]:
    """The x at which a prediction can be looked at: the points', and half as far again each way."""
    low, high = 0.0, 10.0
    with suppress(InputError):
        if (found := points.points_in(s, None)).pairs.x_sd:
            low, high = found.span
    margin = (high - low) / 2 or abs(high) or 1
    return min(max(low - margin, 0) if low >= 0 else low - margin, s[AT]), max(high + margin, s[AT])


def _places(s: Settings) -> list[float]:
    low, high = outlook(s)
    return spacing.around((low + high) / 2, (high - low) / 2)


AT: Number[float] = amount(
    "at",
    lambda s: f"Predict at this {words_of(s).place}",
    21,
    low=-LARGEST,
    high=LARGEST,
    placed=_places,
)


def _suggested(s: Settings) -> Changes:
    low, high = points.points_in(s, None).span
    return {AT: min(rounded_pair(low, high)[1], LARGEST) if low < high else 5.0}


def _digest(s: Settings) -> str:
    pairs, words = _seen(s).pairs, words_of(s)
    found = counted(pairs.count, words.sizes)
    return (
        f"{found}, with a slope of {number(pairs.slope)}{words.slopes.suffix}"
        if pairs.x_sd
        else found
    )


def completed(query: Mapping[str, str], blank: Settings) -> Mapping[str, str]:
    """For a link written by hand: what it leaves out suits what it gives."""
    full = points.with_own_data(query)
    if not query.keys().isdisjoint([LOW.key, HIGH.key]):
        full.setdefault(VAGUE.key, VAGUE.to_link(False))
    if full.keys() >= {c.key for c in points.FINDINGS} and AT.key not in query:
        with suppress(InputError):  # Reading the link will say what is wrong.
            given = (c for c in (X, Y, *points.FINDINGS) if c.key in full)
            s = blank.changed({c: c.from_link(full[c.key]) for c in given})
            suited = {**_suggested(s), **_vague_for(_seen(s))}
            return {c.key: c.to_link(value) for c, value in suited.items()} | full
    return full


class _LineData(DataForm):
    def at_hand(self, settings: Settings) -> Iterator[Rows]:
        yield from super().at_hand(settings)
        if settings.upload and not points.are_listed(settings):
            yield settings.upload.once(points.without_outliers)


DATA = _LineData(
    "measurement",
    "Two columns of numbers, or of dates and numbers: a row for each point.",
    [X, Y, Group(controls.NAMES, row=True)],
    lambda s: [_seen(s)],
    points.totals,
    Findings(points.FINDINGS, points.findings, []),
    shipped=lambda _: CARS,
    suggested=_suggested,
    digest=_digest,
    in_a_link=(
        "The link carries the totals and any pattern in the residuals, which give the same answer,"
        " and whatever points you typed or edited by hand."
    ),
    purpose="line",
)


class _LineModel(Model):
    def prior_in_words(self, s: Settings) -> str:
        if s[VAGUE]:
            return super().prior_in_words(s)
        self.prior(s)
        words = words_of(s)
        return (
            f"This prior is {exact_percent(SURE)} sure that each {words.extra} goes with"
            f" between {exact(s[LOW])} and {words.unit.given(s[HIGH])} more {words.y_name}."
        )


_BY_RANGE = Statement("A range", (LOW, HIGH), lambda prior, _: prior.interval(SURE), _between)
MODEL = _LineModel(PriorForm(_stated, _vague_for, [_BY_RANGE], vague=VAGUE), DATA, words_of)
