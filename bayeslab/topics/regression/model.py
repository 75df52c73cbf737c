"""The line as the framework sees it: its data, its prior and its words."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from bayeslab.core.data_form import DataForm, Findings
from bayeslab.core.formats import counted, exact, exact_percent
from bayeslab.core.groups import Group
from bayeslab.core.model import Model
from bayeslab.core.prior_form import PriorForm, Statement
from bayeslab.core.rounding import round_up
from bayeslab.core.rows import Rows
from bayeslab.core.settings import Changes, Control, Settings
from bayeslab.data.reading.numerals import is_number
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
from bayeslab.topics.regression.controls import (
    ALLOW,
    HIGH,
    LARGEST,
    LOW,
    NAMES,
    SURE,
    TIME,
    VAGUE,
    X,
    Y,
)
from bayeslab.topics.regression.examples import CARS
from bayeslab.topics.regression.place import AT, suggested
from bayeslab.topics.regression.points import Points
from bayeslab.topics.regression.words import timeline_of, words_of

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


def _columns(s: Settings) -> tuple[object, object]:
    """What x and y are, as the file has them if there is one: the user may have renamed them."""
    of_file = s.upload.once(points.findings) if s.upload and DATA.rows(s) is not CARS else {}
    x_name, x_unit, *y = (
        str(of_file.get(name, "" if of_file else s[name])).lower() for name in NAMES
    )
    timeline = timeline_of(s)
    return (x_name, x_unit, timeline and timeline.step), y


def _carried(before: Settings, after: Settings) -> Settings:
    """A slope and a place mean nothing in other columns, but outlast a correction of the same."""
    names = NAMES[:2]
    if not after.upload and points.are_listed(before) and before.only(names) == after.only(names):
        after = after.changed(before.only([TIME]))  # The numbers of x were only retyped.
    was, now = _columns(before if after.upload else replace(before, upload=None)), _columns(after)
    lapsed: list[Control[Any]] = [VAGUE, LOW, HIGH] if was != now else []
    if was[0] != now[0]:
        lapsed.append(AT)
    after = after.set_by("example", after.only(lapsed))
    old, new = timeline_of(before), timeline_of(after)
    # The same date is another x if the rows now start on another.
    if old and new and (moment := old.moment(before[AT])):
        return after.changed({AT: new.place(moment)})
    return after


def _digest(s: Settings) -> str:
    pairs, words = _seen(s).pairs, words_of(s)
    found = counted(pairs.count, words.sizes)
    return f"{found}, with a slope of {words.slopes.show(pairs.slope)}" if pairs.x_sd else found


def completed(query: Mapping[str, str], blank: Settings) -> Mapping[str, str]:
    """For a link written by hand: what it leaves out suits what it gives."""
    full = points.with_own_data(query)
    if not query.keys().isdisjoint([LOW.key, HIGH.key]):
        full.setdefault(VAGUE.key, VAGUE.to_link(False))
    with suppress(InputError):  # Reading the link will say what is wrong.
        if full.keys() >= {c.key for c in (*points.FINDINGS, *NAMES)} or AT.key in query:
            given = (c for c in (X, Y, *points.FINDINGS, *NAMES) if c.key in full)
            s = blank.changed({c: c.from_link(full[c.key]) for c in given})
            if AT.key not in query:
                suited = {**suggested(s), **_vague_for(_seen(s))}
                return {c.key: c.to_link(value) for c, value in suited.items()} | full
            if (timeline := timeline_of(s)) and not is_number(query[AT.key]):
                full[AT.key] = AT.to_link(timeline.read(query[AT.key]))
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
    suggested=suggested,
    carried=_carried,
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
            f"This prior is {exact_percent(SURE)} sure that each {words.extra} goes with a"
            f" change of {words.unit.given(s[LOW]).removesuffix(words.unit.suffix)} to"
            f" {words.unit.given(s[HIGH])} in {words.y_name}."
        )


_BY_RANGE = Statement("A range", (LOW, HIGH), lambda prior, _: prior.interval(SURE), _between)
MODEL = _LineModel(PriorForm(_stated, _vague_for, [_BY_RANGE], vague=VAGUE), DATA, words_of)
