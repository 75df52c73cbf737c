"""The verdict on a process, what to do about it, and how sure its Cpk is."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, wraps

import numpy as np

from bayeslab.core import styles
from bayeslab.core.formats import capital, chance, exact, exact_percent, number
from bayeslab.core.guesses import a_chance
from bayeslab.core.scene import Fact, Scene, View, strong
from bayeslab.core.settings import Settings
from bayeslab.inference.capability.cpk import Cpk
from bayeslab.inference.capability.process import Capability
from bayeslab.inference.capability.shapes import FROM_ZERO
from bayeslab.models.intervals import LEVEL, level
from bayeslab.topics.quality_control.parts import findings, pictures, remedies
from bayeslab.topics.quality_control.parts.controls import (
    COUNT,
    LOWER,
    MEAN,
    SD,
    SURE,
    TARGET,
    UPPER,
)
from bayeslab.topics.quality_control.parts.findings import SHORT_TERM, STEP, SUBGROUPS
from bayeslab.topics.quality_control.parts.model import (
    DATA,
    evidence,
    has_limit,
    judged,
    process,
    words,
)

# The legend for the chart's red areas. A cross would read as a failure.
_OUTSIDE = replace(styles.ALERT, symbol="square")
# Under this many readings, a shape that is not normal often goes unnoticed.
_FEW = 50


def once_limited(view: Callable[[Capability, Settings], Scene]) -> View:
    """With no limit there is no verdict: only the readings, and what is needed."""

    @wraps(view)
    def shown(s: Settings) -> Scene:
        if has_limit(s):
            return view(judged(s), s)
        answer = (
            f"{strong('Set a limit.')} There are {evidence(s)}. To judge them, give the"
            " specification's lower limit, its upper limit or both."
        )
        chart = pictures.against_the_limits(process(s), s, answer)
        return Scene(answer, charts=[chart], notes=[_allowed_for(s), DATA.provenance(s)])

    return shown


def share(x: float) -> str:
    """Of parts, in the units of the shop floor."""
    if x < 1e-3:
        return "under 0.01 per million" if x < 1e-8 else f"{number(x * 1e6, digits=2)} per million"
    return chance(x)


def index(x: float, width: float = 1.0) -> str:
    """To two decimals, or to more within so narrow a range."""
    places = min(max(2, 1 - math.floor(math.log10(max(width, 1e-9)))), 6)
    return number(x) if abs(x) >= 100 else f"{x:z.{places}f}".replace("-", "−")


@lru_cache(maxsize=16)
def estimate(cpk: Cpk, level: float) -> tuple[str, str]:
    """The median, and the range."""
    low, middle, high = cpk.quantile([(1 - level) / 2, 0.5, (1 + level) / 2])
    return index(middle, high - low), f"{index(low, high - low)} to {index(high, high - low)}"


def passes(found: Capability, s: Settings) -> str:
    return chance(found.cpk.prob_above(s[TARGET]), s[SURE], 1 - s[SURE])


def conclusion(found: Capability, s: Settings) -> str:
    return strong(f"{capital(found.verdict(s[TARGET], s[SURE]))}.")


def _shape_in_words(s: Settings) -> str:
    found = process(s)
    usual = found.shapes[0]
    if len(found.shapes) == 1 and usual.family == "normal":
        return ""
    if usual.family == "normal":
        return "may not be normal"
    if usual.family == "humps":
        return "have two humps or a flat top"
    # Whether two thirds of the readings lie within a small part of their own sd.
    crowded = np.mean(np.abs(usual.scores(np.linspace(-1, 1, 101))) < 1) < 0.1
    if usual.family == "wild" or crowded:
        return "have a few wild values"
    below, middle, above = usual.scores([-2, 0, 2])
    skewed = usual.family in FROM_ZERO or abs(math.log((middle - below) / (above - middle))) > 0.2
    return "are skewed" if skewed else "have heavy tails"


def _allowed_for(s: Settings) -> str:
    """What the rows showed, on one line."""
    traits = []
    if findings.drifts(s):
        traits.append("drift between subgroups" if s[SUBGROUPS] else "drift over time")
    if shape := _shape_in_words(s):
        traits.append(shape)
    if s[STEP]:
        traits.append("are coarsely rounded")
    if traits:
        return f"The readings {strong(' and '.join(traits))}, which these figures allow for."
    if not s[SHORT_TERM]:
        return "The readings are taken to be normal, and the process steady."
    return "So few readings could hide a skew or a drift." * (s[COUNT] < _FEW)


def within_cpk(s: Settings) -> float:
    """The textbook's, from the short-term sd."""
    return min(s[UPPER] - s[MEAN], s[MEAN] - s[LOWER]) / (3 * s[SHORT_TERM] * s[SD])


def _without_drift(s: Settings) -> str:
    if not (findings.drifts(s) and s[SHORT_TERM]) or _shape_in_words(s):
        return ""
    return f"Without the drift, Cpk would be {index(within_cpk(s))}."


def _seen_outside(s: Settings) -> str:
    rows = DATA.rows(s)
    if rows is None or rows.sample.sds is not None:
        return ""
    values = rows.sample.values
    beyond = np.maximum(values - s[UPPER], s[LOWER] - values)
    if not (seen := int(np.count_nonzero(beyond > 0))):
        return ""
    at = beyond.argmax()
    which = f"{words(s).unit.given(values[at])} in row {rows.sample.rows[at]:,}"
    return f"Seen outside: {which}" + f", and {seen - 1:,} more" * (seen > 1) + "."


def _cpk_fact(found: Capability, s: Settings, style: styles.Style | None = None) -> Fact:
    return Fact(f"Cpk ({level(s)} range)", "{} ({})".format(*estimate(found.cpk, s[LEVEL])), style)


@once_limited
def verdict(found: Capability, s: Settings) -> Scene:
    choice = found.verdict(s[TARGET], s[SURE])
    sentences = [
        f"{conclusion(found, s)} After {evidence(s)}, there is a"
        f" {strong(passes(found, s))} chance that Cpk is over the target of {exact(s[TARGET])}.",
        remedies.to_settle(found, s) if choice == "measure more" else "",
        "" if choice == "capable" else remedies.advice(found, s),
    ]
    answer = " ".join(filter(None, sentences))
    return Scene(
        answer,
        [Fact("Expected outside", share(found.outside), _OUTSIDE), _cpk_fact(found, s)],
        [pictures.against_the_limits(found.process, s, answer)],
        notes=[
            " ".join(filter(None, [_what_cpk_is(s), _allowed_for(s), _without_drift(s)])),
            f"{_seen_outside(s)} {DATA.provenance(s)}".strip(),
        ],
        verdict=choice,
        guessable=a_chance("the chance of passing the target", found.cpk.prob_above(s[TARGET])),
    )


@once_limited
def how_sure(found: Capability, s: Settings) -> Scene:
    least = float(found.cpk.quantile(1 - s[SURE]))
    places = 100 if abs(least) < 1e6 else 1
    answer = (
        f"You can be {exact_percent(s[SURE])} sure that Cpk is over"
        f" {strong(index(math.floor(least * places) / places))}. Its chance of passing"
        f" {exact(s[TARGET])} is {strong(passes(found, s))}."
    )
    facts = [_cpk_fact(found, s, styles.POSTERIOR)]
    if centred := found.centred:
        facts.append(Fact("If centred", index(centred.cpk.median)))
    beyond = f"At {exact(s[TARGET])}, the share beyond that limit is {share(_beyond(s[TARGET]))}."
    meaning = f"{_what_cpk_is(s)} {beyond}"
    chart = pictures.against_the_target(found.cpk, s, answer)
    return Scene(answer, facts, [chart], notes=[meaning, _without_drift(s)])


def _what_cpk_is(s: Settings) -> str:
    if _shape_in_words(s):
        return "Cpk here is that of a normal process with the same share beyond the nearer limit."
    return "Cpk is the room from the mean to the nearer limit, over three overall sds (or Ppk)."


def _beyond(cpk: float) -> float:
    return math.erfc(3 * cpk / math.sqrt(2)) / 2
