"""The verdict on a process, what to do about it, and how sure its Cpk is."""

import math
from collections.abc import Callable
from functools import lru_cache, wraps

import numpy as np

from bayeslab.core import styles
from bayeslab.core.formats import capital, chance, exact, exact_percent, number
from bayeslab.core.guesses import a_chance
from bayeslab.core.rows import Rows
from bayeslab.core.scene import Fact, Scene, View, strong
from bayeslab.core.settings import Settings
from bayeslab.inference.capability.cpk import Cpk
from bayeslab.inference.capability.process import Capability
from bayeslab.inference.capability.shapes import FROM_ZERO
from bayeslab.models.intervals import LEVEL, level
from bayeslab.topics.quality_control.parts import findings, pictures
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

WHICH_CPK = "Cpk here uses the overall spread, and so is what many call Ppk."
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


def _to_settle(found: Capability, s: Settings) -> str:
    further = found.readings_to_settle(s[TARGET], s[SURE])
    if further is None:
        return "It lies so near the target that no likely number of readings would settle it."
    more = math.ceil(float(f"{further * s[COUNT]:.2g}"))
    when = ", over a longer time," * findings.drifts(s)
    return f"About {more:,} more{when} would settle it if these figures hold."


def _cut(kept: float) -> str:
    """To keep that share would only bring the estimate to the target."""
    return f"more than {min(max(math.floor(100 * (1 - kept)), 1), 99)}%"


def _with_one_side(found: Capability, s: Settings) -> str:
    needed = found.limit_for(s[TARGET])
    mean = s[MEAN] + found.nearer - needed
    # A skewed process cannot be moved to below zero.
    if found.process.has_a_zero or (s[findings.SHAPES] and mean < 0 < min(s[MEAN], s[UPPER])):
        can_shrink = found.nearer == s[UPPER] and 0 < s[UPPER] < needed
        return f"Every reading must fall by {_cut(s[UPPER] / needed)}." if can_shrink else ""
    side = "under" if found.nearer == s[UPPER] else "over"
    return f"At this spread, the mean must be {side} {words(s).unit.show(mean, s[SD])}."


def _remedy(found: Capability, s: Settings) -> str:
    """Whether moving the mean would do, and if not, by how much the spread must fall."""
    unit, target, centred = words(s).unit, s[TARGET], found.centred
    if found.nearer == 0 == s[LOWER] and not found.process.has_a_zero:
        return "If no reading can be under 0, that is no limit: leave the lower one empty."
    fails = found.verdict(target, s[SURE]) == "not capable"
    if centred is None:
        return _with_one_side(found, s) if fails else ""
    room, place = centred.room_above(target), unit.show(centred.process.sample_mean, s[SD])
    if room >= s[SURE]:
        return f"{strong('Centring alone would do')}: move the mean to {place}."
    if not fails:
        return ""
    if room > 1 - s[SURE]:
        return f"Centring on {place} may do: the chance of that is {chance(room)}."
    cut = _cut(centred.cpk.median / target)
    return f"{strong('Centring would not do')}: the spread must fall by {cut}."


def _shape_in_words(s: Settings) -> str:
    found = process(s)
    usual = found.shapes[0]
    if len(found.shapes) == 1 and usual.family == "normal":
        return ""
    if usual.family == "normal":
        return "may not be normal"
    if usual.family == "humps":
        return "have two humps or a flat top"
    if usual.family == "wild":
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


def _which_cpk(s: Settings) -> str:
    if not (findings.drifts(s) and s[SHORT_TERM]) or _shape_in_words(s):
        return WHICH_CPK
    basis = "Within subgroups" if s[SUBGROUPS] else "From one reading to the next"
    return f"{WHICH_CPK} {basis} it is {index(within_cpk(s))}."


def _reading(rows: Rows, at: int, s: Settings) -> str:
    return f"{words(s).unit.given(rows.sample.values[at])} in row {rows.sample.rows[at]:,}"


def _stray(s: Settings) -> str:
    rows = DATA.rows(s)
    if rows is None or (at := rows.once(findings.stray)) is None:
        return ""
    return (
        f"{_reading(rows, at, s)} lies far from all the rest, and is counted. If it is a slip,"
        " correct it and upload again."
    )


def _seen_outside(s: Settings) -> str:
    rows = DATA.rows(s)
    if rows is None or rows.sample.sds is not None:
        return ""
    values = rows.sample.values
    beyond = np.maximum(values - s[UPPER], s[LOWER] - values)
    if not (seen := int(np.count_nonzero(beyond > 0))):
        return ""
    which = _reading(rows, int(beyond.argmax()), s)
    return f"Seen outside: {which}" + f", and {seen - 1:,} more" * (seen > 1) + "."


def _cpk_fact(found: Capability, s: Settings, style: styles.Style | None = None) -> Fact:
    return Fact(f"Cpk ({level(s)} range)", "{} ({})".format(*estimate(found.cpk, s[LEVEL])), style)


@once_limited
def verdict(found: Capability, s: Settings) -> Scene:
    choice = found.verdict(s[TARGET], s[SURE])
    sentences = [
        f"{conclusion(found, s)} After {evidence(s)}, there is a"
        f" {strong(passes(found, s))} chance that Cpk is over the target of {exact(s[TARGET])}.",
        _to_settle(found, s) if choice == "measure more" else "",
        "" if choice == "capable" else _remedy(found, s),
    ]
    answer = " ".join(filter(None, sentences))
    return Scene(
        answer,
        [Fact("Expected outside", share(found.outside), styles.ALERT), _cpk_fact(found, s)],
        [pictures.against_the_limits(found.process, s, answer)],
        notes=[
            f"{_which_cpk(s)} {_allowed_for(s)}".strip(),
            f"{_seen_outside(s)} {DATA.provenance(s)}".strip(),
        ],
        alerts=[_stray(s)],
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
    meaning = (
        "Cpk is the distance from the mean to the nearer limit, over three sds. At"
        f" {exact(s[TARGET])}, the share beyond that limit is {share(_beyond(s[TARGET]))}."
    )
    if _shape_in_words(s):
        meaning += " These readings get the Cpk of a normal process with their share beyond it."
    chart = pictures.against_the_target(found.cpk, s, answer)
    return Scene(answer, facts, [chart], notes=[meaning, _which_cpk(s)])


def _beyond(cpk: float) -> float:
    return math.erfc(3 * cpk / math.sqrt(2)) / 2
