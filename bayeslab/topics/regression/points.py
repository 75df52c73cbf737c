"""The points in the settings, whether typed, moved by hand, uploaded or known only by totals."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, cast

import numpy as np

from bayeslab.core.own_words import Words
from bayeslab.core.rounding import tidy
from bayeslab.core.rows import Rows
from bayeslab.core.settings import Changes, Control, Settings
from bayeslab.data.sample import Sample
from bayeslab.errors import InputError
from bayeslab.inference.line import Allowance, Pairs, allowance_for
from bayeslab.inference.line.allowance import Pattern
from bayeslab.inference.line.patterns import outliers
from bayeslab.inference.numerics.arrays import Floats, Indices
from bayeslab.topics.regression.controls import (
    ALLOWED,
    COUNT,
    LEFT_OUT,
    NAMES,
    PATTERNS,
    REACH,
    SPREADS,
    TIME,
    TOTALS,
    WINDOW,
    X,
    Y,
    listing,
    numbers,
)

_MOST_DRAWN, _MOST_OUTLIERS_DRAWN = 600, 40
_UNIT = re.compile(r"(.*\S)\s*[(\[]\s*([^()\[\]]{1,12})[)\]]\s*")
FINDINGS: tuple[Control[Any], ...] = (
    *TOTALS,
    *REACH,
    PATTERNS,
    *ALLOWED,
    SPREADS,
    WINDOW,
    TIME,
    LEFT_OUT,
)
"""All that describes some data, and gives way to the next."""


@dataclass(frozen=True, eq=False)
class Dots:
    """The points to draw, in their own order: all of them, or a fair sample and the extremes."""

    x: Floats
    y: Floats
    # Of the outliers: which of the dots they are, how many there are in all, and their rows.
    far: Indices
    far_count: int
    far_rows: list[int]
    # The slope by least squares without them.
    slope_of_rest: float


@dataclass(frozen=True, eq=False)
class Points:
    """What is known of the points. With only their totals, there are no `dots`."""

    pairs: Pairs
    reach: tuple[float, float]
    dots: Dots | None = None

    @property
    def has_outliers(self) -> bool:
        """Whether there are some to point at. In a fan or a bend, far points are no outliers."""
        return bool(
            self.dots and self.dots.far_count and "outliers" in self.pairs.allowance.patterns
        )

    @cached_property
    def span(self) -> tuple[float, float]:
        """Of x."""
        low, high = sorted(self.pairs.x_mean + self.pairs.x_sd * z for z in self.reach)
        return low, high


def _short(value: float) -> float:
    return float(f"{value:.5g}")


def _dots(x: Floats, y: Floats, rows: Indices) -> Dots:
    far, drawn = outliers(x, y), np.arange(len(x))
    shown = far[:_MOST_OUTLIERS_DRAWN]
    if len(x) > _MOST_DRAWN:
        ends = [x.argmin(), x.argmax(), y.argmin(), y.argmax()]
        fair = np.random.default_rng(0).choice(len(x), _MOST_DRAWN, replace=False)
        drawn = np.unique(np.concatenate([fair, ends, shown]))
    rest = Pairs.of(np.delete(x, far), np.delete(y, far)).slope if far.size else 0
    return Dots(x[drawn], y[drawn], drawn.searchsorted(shown), len(far), rows[shown].tolist(), rest)


def _measured(x: Floats, y: Floats, rows: Indices) -> Points:
    pairs = replace(Pairs.of(x, y), allowance=allowance_for(x, y))
    low, high = (np.array([x.min(), x.max()]) - pairs.x_mean) / pairs.x_sd if pairs.x_sd else (0, 0)
    return Points(pairs, (float(low), float(high)), _dots(x, y, rows))


def columns(sample: Sample) -> tuple[Floats, Floats]:
    if sample.predictor is None:
        raise InputError("A line needs two columns of numbers: an x and a y for each point.")
    return sample.predictor, sample.values


def _of_rows(rows: Rows) -> Points:
    return _measured(*columns(rows.sample), rows.sample.rows)


@lru_cache(maxsize=64)
def _of_lists(across: str, up: str) -> Points:
    x = numbers(across)
    return _measured(x, numbers(up), np.arange(1, len(x) + 1))


def totals(rows: Rows) -> Changes:
    """Rounded past any use, so that another machine's sums give the same link."""
    pairs = rows.once(_of_rows).pairs

    def placed(mean: float, sd: float) -> float:
        return round(mean, 11 - math.floor(math.log10(sd))) if sd else mean

    found = {control.key: tidy(getattr(pairs, control.key)) for control in TOTALS}
    found["x_mean"] = placed(pairs.x_mean, pairs.x_sd)
    found["y_mean"] = placed(pairs.y_mean, pairs.noise)
    return {X: "", Y: "", **{control: found[control.key] for control in TOTALS}}


def _named(header: str, name: Words, unit: Words) -> dict[Control[Any], str]:
    """From a header such as "Sepal.Length (cm)". What a link would refuse is left out."""
    parts = found.groups() if (found := _UNIT.fullmatch(header[:200])) else (header, "")
    named: dict[Control[Any], str] = {}
    for control, part in zip((name, unit), parts, strict=True):
        with suppress(InputError):
            named[control] = control.from_link(control.fitted(re.sub(r"[._!?:;]", " ", part)))
    return named


def findings(rows: Rows) -> Changes:
    points, sample = rows.once(_of_rows), rows.sample
    allowed = points.pairs.allowance
    return {
        **rows.once(totals),
        **dict(zip(REACH, map(_short, points.reach), strict=True)),
        PATTERNS: ",".join(allowed.patterns),
        **{control: _short(getattr(allowed, control.key)) for control in ALLOWED},
        SPREADS: listing([_short(value) for pair in allowed.spreads for value in pair]),
        TIME: sample.timeline.to_link() if sample.timeline else "",
        **_named(sample.predictor_name, *NAMES[:2]),
        **_named(sample.value_name, *NAMES[2:]),
    }


def without_outliers(rows: Rows) -> Rows:
    sample = rows.sample
    far = outliers(*columns(sample))
    kept = sample.at(np.delete(np.arange(len(sample.values)), far))
    return Rows(kept, rows.source, rows.columns)


def are_listed(s: Settings) -> bool:
    return bool(s[X] or s[Y])


def points_in(s: Settings, rows: Rows | None) -> Points:
    """`rows` are those behind the totals. They add the dots, and the answer owes them nothing."""
    if are_listed(s) or not s[COUNT]:
        return _of_lists(s[X], s[Y])
    spreads = numbers(s[SPREADS]).tolist()
    allowance = Allowance(
        cast(tuple[Pattern, ...], tuple(filter(None, s[PATTERNS].split(",")))),
        spreads=tuple(
            sorted(dict(zip(spreads[::2], map(abs, spreads[1::2]), strict=False)).items())
        ),
        **{control.key: s[control] for control in ALLOWED},
    )
    pairs = Pairs(**{control.key: s[control] for control in TOTALS}, allowance=allowance)
    return Points(pairs, (s[REACH[0]], s[REACH[1]]), rows.once(_of_rows).dots if rows else None)


def with_own_data(query: Mapping[str, str]) -> dict[str, str]:
    """A link that states its own points inherits none of the first example's names or totals."""
    if query.keys().isdisjoint([X.key, Y.key, COUNT.key]):
        return dict(query)
    return {
        control.key: control.to_link(control.default) for control in (*FINDINGS, *NAMES)
    } | dict(query)
