"""Which columns hold the numbers, for each kind of data, and how well the table suits that kind."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping.outcomes import are_usual, names_the_bad, names_the_good
from bayeslab.data.mapping.profile import Profile, named
from bayeslab.inference.kinds import Kind

#: Bounds the search for a pair of successes and trials in a very wide table.
_PAIRED = 30


class Sign(IntEnum):
    """What speaks for a reading of a table, from nothing to the surest."""

    NONE = 0
    FAR_FETCHED = 1
    POSSIBLE = 2
    SHAPE = 3
    CONTENTS = 4
    COUNT_NAMED = 5
    ONE_OF_TWO_NAMED = 6
    NAMED = 7
    UNMISTAKABLE = 8
    # The table says so itself, as by giving the limits of a measurement.
    STATED = 9


@dataclass(frozen=True)
class Measured:
    sign: Sign
    value: Profile
    size: Profile | None = None
    # The count of the other outcome, where no column holds the total.
    others: Profile | None = None
    sd: Profile | None = None
    # The label that counts, among more than two.
    positive: str | None = None


@dataclass(frozen=True)
class Candidates:
    """The columns that may be the `values`, all that may go with them, and the names to prefer."""

    values: list[Profile]
    columns: list[Profile]
    wanted: Sequence[str]
    arms: int = 1

    def counts(self, among: list[Profile]) -> list[Profile]:
        return [column for column in among if column.is_count][:_PAIRED]

    @property
    def numeric(self) -> list[Profile]:
        return [column for column in self.values if column.is_numeric]


def _rate(found: Candidates) -> Measured:
    values, counts, wanted = found.counts(found.values), found.counts(found.columns), found.wanted
    pairs = [(v, size) for v in values for size in counts if v is not size and is_out_of(v, size)]

    def merit(pair: tuple[Profile, Profile]) -> tuple[bool, float, bool, float]:
        # Defects are out of the sample, not out of the lot that it came from.
        whole_lot = bool({"lot", "batch"} & set(known.words(pair[1].name)))
        value, size = pair
        return (
            not known.denies(value.name),
            value.fit(wanted),
            not whole_lot,
            size.fit(known.TRIALS),
        )

    usual = [column for column in found.values if are_usual(column.outcomes)]
    outcome = max(
        usual, key=lambda c: (c.fit(wanted) > 0, len(c.outcomes), c.fit(wanted)), default=None
    )
    tally = _tally(outcome, counts, found.arms) if outcome else None
    if outcome and tally:
        return Measured(
            Sign.UNMISTAKABLE, outcome, tally, positive="1" if outcome.is_numeric else None
        )
    sure = [(v, size) for v, size in pairs if v.fit(wanted) and size.fit(known.TRIALS)]
    opposed = [(a, b) for a in values for b in counts if are_opposite(a.name, b.name)]
    if sure and not (opposed and all(size.fit(("lot", "batch")) for _, size in sure)):
        return Measured(Sign.UNMISTAKABLE, *max(sure, key=merit))
    if opposed:
        value, others = max(opposed, key=merit)
        return Measured(Sign.UNMISTAKABLE, value, others=others)
    shares = [column for column in found.values if column.is_share]
    total, share = named(counts, known.TRIALS), named(shares, known.SHARES)
    if total and share and total.numbers.min() > 1:
        return Measured(Sign.UNMISTAKABLE, share, total)
    if outcome:
        return Measured(Sign.UNMISTAKABLE if outcome.fit(wanted) else Sign.CONTENTS, outcome)
    for column in found.values if found.arms > 1 else ():
        # A log of events, one of which is the conversion.
        labels = () if column.is_numeric else column.labels.names
        goal = max(labels, key=lambda name: known.fit(name, known.CONVERSIONS), default="")
        if 2 < len(labels) <= 20 and known.fit(goal, known.CONVERSIONS) and not known.denies(goal):
            return Measured(Sign.NAMED, column, _tally(column, counts, found.arms), positive=goal)
    if pairs:
        value, size = max(pairs, key=merit)
        bare = len(counts) == 2 and value.name.startswith("Column ")
        is_named = value.fit(wanted) or size.fit(known.TRIALS)
        sign = Sign.ONE_OF_TWO_NAMED if is_named else Sign.CONTENTS if bare else Sign.FAR_FETCHED
        return Measured(sign, value, size)
    if two := [column for column in found.values if len(column.outcomes) == 2]:
        value = max(two[::-1], key=lambda column: (column.fit(wanted), -column.fit(known.GROUPS)))
        if found.arms > 1 and (tally := _tally(value, counts, found.arms)):
            return Measured(Sign.NAMED, value, tally)
        alone = not any(column.is_numeric for column in found.columns)
        return Measured(Sign.CONTENTS if alone or value.fit(wanted) else Sign.FAR_FETCHED, value)
    return Measured(Sign.NONE, named(values, wanted) or (values or found.values)[-1])


def _tally(outcome: Profile, counts: list[Profile], arms: int) -> Profile | None:
    """The column that says how many had each outcome: by its name, or as each has just one row."""
    counts = [column for column in counts if column is not outcome]
    by_name = [c for c in counts if c.name.casefold() in known.TALLIES + known.HEADCOUNTS]
    is_summary = len(counts) == 1 and len(outcome.cells) == len(outcome.labels.names) * arms
    # A 0 or 1 can also be successes out of that column, but would hardly be 1 in half the rows.
    if outcome.is_numeric and not (
        outcome.numbers.mean() == 0.5 and (arms > 1 or (by_name and is_summary))
    ):
        return None
    return by_name[0] if by_name else counts[0] if is_summary else None


def is_out_of(value: Profile, size: Profile) -> bool:
    """A wrong row must not hide an obvious pair: it is for extraction to name that row."""
    if are_usual(value.outcomes) and np.median(size.numbers) < 10:
        return False  # Whether each customer bought, beside their number of visits.
    obvious = value.fit(known.SUCCESSES + known.DEFECTS) and size.fit(known.TRIALS)
    over = np.count_nonzero(value.values > size.values)
    return bool(over <= (0.5 if obvious else 0.1) * len(value.numbers))


def are_opposite(first: str, second: str) -> bool:
    """Such as passed and failed, wins and losses, or converted and not converted."""
    for one, other in ((first, second), (second, first)):
        # "Not converted" is "conversions" denied: their words begin alike.
        stems = [
            {word[:5] for word in known.words(name) if word not in known.DENIALS}
            for name in (one, other)
        ]
        denied = known.denies(other) and not known.denies(one) and stems[0] <= stems[1]
        if (
            (names_the_good(one) and names_the_bad(other))
            or denied
            or any(known.fit(one, [a]) and known.fit(other, [b]) for a, b in _WORDED_PAIRS)
        ):
            return one != other
    return False


_WORDED_PAIRS = [pair for pair in known.YES_NO + known.GOOD_BAD if len(pair[0]) > 1]


def _count(found: Candidates) -> Measured:
    def merit(column: Profile) -> tuple[bool, float, bool]:
        exposure = column.fit((*known.EXPOSURES, *known.SAMPLE_SIZES, "size", "n")) > 0
        return (
            not exposure,
            column.fit((*known.EVENTS, *found.wanted)),
            not are_usual(column.outcomes),
        )

    counts = found.counts(found.values)
    value = max(counts or found.numeric or found.values, key=merit)
    others = [
        c for c in found.columns if c.is_numeric and c is not value and not c.fit(known.DERIVED)
    ]
    size = named(others, known.EXPOSURES + known.TRIALS)
    sign = Sign.POSSIBLE if counts else Sign.NONE
    if counts and size and size.fit(known.EXPOSURES):
        sign = Sign.UNMISTAKABLE if merit(value)[1] else Sign.CONTENTS
    elif counts and merit(value)[1]:
        sign = Sign.COUNT_NAMED
    return Measured(sign, value, size)


def _likeliest(found: Candidates, names: Sequence[str], *, signed: bool) -> Profile:
    def merit(column: Profile) -> tuple[bool, float, bool, bool]:
        possible = signed or (column.numbers >= 0).mean() > 0.7
        return (
            possible and not are_usual(column.outcomes),
            column.fit(names),
            not column.is_count,
            not column.fit(known.TRIALS),
        )

    return max(found.numeric, key=merit, default=found.values[0])


def _wait(found: Candidates) -> Measured:
    value = _likeliest(found, known.WAITS, signed=False)
    sign = Sign.UNMISTAKABLE if value.fit(known.GAPS) else Sign.POSSIBLE
    return Measured(sign if value.is_numeric else Sign.NONE, value)


def _measurement(found: Candidates) -> Measured:
    numeric = [column for column in found.columns if column.is_numeric]
    mean, sd = named(found.numeric, known.MEANS), named(numeric, known.SDS)
    size = named(found.counts(numeric), known.FREQUENCIES + known.TRIALS)
    if mean and sd and size and mean is not sd:
        return Measured(Sign.UNMISTAKABLE, mean, size, sd=sd)
    value = _likeliest(found, known.MEASUREMENTS, signed=True)
    if not value.is_numeric or are_usual(value.outcomes):
        return Measured(Sign.POSSIBLE if value.is_numeric else Sign.NONE, value)
    if 1 < len(value.cells) <= found.arms:
        return Measured(Sign.FAR_FETCHED, value)  # One total for each arm tells of no spread.
    if value.fit(known.MEASUREMENTS) and not (value.is_count and known.counts_things(value.name)):
        return Measured(Sign.NAMED, value)
    return Measured(Sign.POSSIBLE if value.is_count else Sign.SHAPE, value)


def _category(found: Candidates) -> Measured:
    def merit(column: Profile) -> tuple[bool, bool, float, float]:
        few = 2 <= len(column.labels.names) <= 50 and not column.holds_dates
        return (
            few,
            not column.is_numeric,
            column.fit(known.CATEGORIES),
            -column.fit(known.FREQUENCIES),
        )

    value = max(found.values, key=merit)
    few, worded, *_ = merit(value)
    numeric = [column for column in found.columns if column.is_numeric and column is not value]
    counts = found.counts(numeric)
    # A column of percentages beside the counts says nothing more.
    numeric = [column for column in numeric if not (counts and column.is_share)]
    size = named(counts, known.TALLIES)
    if len(value.labels.names) == value.cells.count() and numeric:
        size = named(counts, known.FREQUENCIES) or (counts or numeric)[0]
    sign = Sign.POSSIBLE if few else Sign.NONE
    if few and worded and size and len(numeric) == 1:
        is_tally = size.fit(known.FREQUENCIES)
        shares = not size.is_count and abs(size.numbers.sum() - 1) < 0.05
        sign = Sign.NAMED if is_tally else Sign.CONTENTS if size.is_count or shares else sign
    elif few and worded and not numeric and len(value.labels.names) > 2:
        sign = Sign.COUNT_NAMED
    return Measured(sign, value, size)


_READINGS: dict[Kind, Callable[[Candidates], Measured]] = {
    "rate": _rate,
    "count": _count,
    "wait": _wait,
    "measurement": _measurement,
    "category": _category,
}


def measured(found: Candidates, kind: Kind) -> Measured:
    return _READINGS[kind](found)
